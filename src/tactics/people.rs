//! The bodies of `Person` things: allies who cannot be hurt or moved, and who are walls to all others.
//!
//! A person holds a cell only while it takes its own step, so no skill, slot or search meets one. Its
//! id follows every id that a battle can give out, so that a wave is numbered as if it were not there.

use std::sync::Arc;

use bevy::math::Vec2;

use crate::content::{Character, Side, limits};
use crate::grid::{Cell, Grid};
use crate::tactics::{Battlefield, Unit, UnitId};

const FIRST_ID: u32 = limits::UNITS as u32;
const SPEED: u32 = 4;

impl UnitId {
    pub(super) fn person_index(self) -> usize {
        self.0.wrapping_sub(FIRST_ID) as usize
    }
}

impl Unit {
    pub fn is_a_person(&self) -> bool {
        self.id.0 >= FIRST_ID
    }

    /// Takes up the walk of a person who was read from a save, as far as it lies on `grid`.
    pub fn resume_walk(&mut self, saved: &Self, grid: &Grid) {
        if saved.position.distance(self.cell.centre()) < 2.0 {
            self.position = saved.position;
        }
        self.goes_to = saved.goes_to.filter(|&goal| grid.contains(goal));
        let is_on_the_map =
            |&point: &Vec2| point.is_finite() && grid.contains(Cell::containing(point));
        self.motion.waypoints = saved
            .motion
            .waypoints
            .iter()
            .copied()
            .filter(is_on_the_map)
            .collect();
    }

    /// Returns the cell that a person holds, and the one that its body is over while it walks.
    pub fn cells_filled(&self) -> [Cell; 2] {
        [self.cell, Cell::containing(self.position)]
    }
}

impl Battlefield {
    pub fn people(&self) -> &[Unit] {
        &self.people
    }

    /// Removes the people, so that those of a save can be checked as they are put back.
    pub fn take_people(&mut self) -> Vec<Unit> {
        std::mem::take(&mut self.people)
    }

    /// Adds the body of the thing with this index, at `offset` from the centre of `cell`.
    pub fn add_person(&mut self, thing: usize, cell: Cell, offset: Vec2) -> &mut Unit {
        let id = UnitId(FIRST_ID + self.people.len() as u32);
        self.people.push(Unit {
            id,
            // No unit file defines this kind, so the character has skills and health of its own.
            character: Character {
                kind: "person".into(),
                health: 1,
                own_skills: Some(Vec::new()),
                own_health: Some(1),
                ..Character::default()
            },
            side: Side::Ally,
            speed: SPEED,
            cell,
            position: cell.centre() + offset,
            max_health: 1,
            moves_left: 1,
            leader: id,
            alert: true,
            thing: Some(thing),
            ..Unit::default()
        });
        &mut self[id]
    }

    /// Returns everyone who can be talked to, each with its index among the level's things.
    pub fn talkers(&self) -> impl Iterator<Item = (usize, &Unit)> {
        self.people
            .iter()
            .chain(self.allies())
            .filter_map(|unit| Some((unit.thing?, unit)))
    }

    pub fn body_of(&self, thing: usize) -> Option<&Unit> {
        self.talkers()
            .find(|&(own, _)| own == thing)
            .map(|(_, unit)| unit)
    }

    /// Runs `walk` while `walkers` stand on the floor of `bare` like any other unit. If one of them
    /// gets to another cell, the caller must make the walls anew.
    pub fn with_people_afoot(
        &mut self,
        walkers: &[UnitId],
        bare: &Grid,
        walk: impl FnOnce(&mut Self, &[UnitId]),
    ) {
        let (walled, solid) = (self.grid.clone(), self.solid_cells.clone());
        let mut afoot = Vec::new();
        for &id in walkers {
            if self.unit_at(self[id].cell).is_some() {
                continue;
            }
            for cell in self[id].cells_filled() {
                if self.solid_cells.remove(&cell) {
                    Arc::make_mut(&mut self.grid).set_terrain(cell, bare.terrain(cell));
                }
            }
            if self.grid.carries(self[id].cell, self[id].mover) {
                self.occupy(id, self[id].cell);
                afoot.push(id);
            }
        }
        let filled =
            |field: &Self| -> Vec<_> { afoot.iter().map(|&id| field[id].cells_filled()).collect() };
        let before = filled(self);
        walk(self, &afoot);
        afoot.iter().for_each(|&id| self.vacate(id));
        // Putting the same grid back keeps the searches that have been cached for it.
        if filled(self) == before {
            (self.grid, self.solid_cells) = (walled, solid);
        }
    }
}
