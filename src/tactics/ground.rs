//! What skills do to the ground, and what the ground does to those who tread on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::movement::Seal;
use super::skills::Use;
use super::{Battlefield, Outcome, Resolver, UnitId};
use crate::content::{Id, Side};
use crate::grid::{Cell, Grid, Terrain, line};
use crate::step::Ticks;

/// A cell that gives a status to the foes of whoever laid it, such as one that is on fire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hazard {
    pub cell: Cell,
    pub status: Id,
    /// Of the status that it gives.
    pub rounds: u32,
    pub laid_by: Side,
    pub until: Ticks,
}

impl Battlefield {
    /// The grid without what things and decks make of it. `bare` is the level's own.
    pub fn scenery(&self, bare: &Grid) -> Arc<Grid> {
        let mut grid = self.grid.clone();
        let decks = self
            .decks
            .iter()
            .flat_map(|deck| deck.corner.body(deck.size));
        for cell in self.filled.iter().copied().chain(decks) {
            Arc::make_mut(&mut grid).set_terrain(cell, bare.terrain(cell));
        }
        grid
    }
}

impl Resolver<'_> {
    /// A cell is left as it is if the change would leave someone without footing.
    pub(super) fn change_terrain(&mut self, area: &[Cell], from: Terrain, to: Terrain) {
        let field = &*self.field;
        let changes = |&cell: &Cell| {
            field.grid.terrain(cell) == from
                && field
                    .unit_at(cell)
                    .is_none_or(|unit| to.carries(unit.mover.flies))
        };
        let cells: Vec<_> = area.iter().copied().filter(changes).collect();
        for &cell in &cells {
            Arc::make_mut(&mut self.field.grid).set_terrain(cell, to);
        }
        if !cells.is_empty() {
            self.field.rethink_courses();
            self.outcomes
                .push(Outcome::TerrainChanged { cells, terrain: to });
        }
    }

    /// Makes walls of the cells that solid things are on, each as soon as nobody stands there, and gives
    /// the others back the terrain of `bare`. Says whether any changed.
    pub fn fill(&mut self, solid: &BTreeSet<Cell>, bare: &Grid) -> bool {
        let field = &mut *self.field;
        let changes = solid.symmetric_difference(&field.filled).copied();
        let changes: Vec<_> = changes
            .filter(|&cell| field.unit_at(cell).is_none())
            .collect();
        for &cell in &changes {
            let is_filled = !field.filled.remove(&cell) && field.filled.insert(cell);
            let terrain = if is_filled {
                Terrain::Wall
            } else {
                bare.terrain(cell)
            };
            Arc::make_mut(&mut field.grid).set_terrain(cell, terrain);
            field.history.seal(Seal::Trigger);
        }
        !changes.is_empty()
    }

    /// Something has been set off that undoing a move would not put back.
    pub fn seal_moves(&mut self) {
        self.field.history.seal(Seal::Trigger);
    }

    pub(super) fn lay_trail(&mut self, using: &Use, status: &Id, rounds: u32) {
        let (laid_by, until) = (
            self.field[using.user].side,
            self.field.now + Ticks::rounds(rounds),
        );
        let on_ground =
            |&cell: &Cell| cell != using.at && self.field.grid.terrain(cell).carries(false);
        let cells: Vec<_> = line(using.from, using.at).filter(on_ground).collect();
        self.field
            .hazards
            .retain(|hazard| !cells.contains(&hazard.cell));
        self.field.hazards.extend(cells.iter().map(|&cell| Hazard {
            cell,
            status: status.clone(),
            rounds,
            laid_by,
            until,
        }));
        self.outcomes.push(Outcome::TrailLaid {
            cells: cells.clone(),
            status: status.clone(),
        });
        for cell in cells {
            if let Some(unit) = self.field.unit_at(cell).filter(|unit| unit.side != laid_by) {
                self.tread(unit.id, &[cell]);
            }
        }
    }

    /// A unit has come by these cells. However long a trail it crosses, it gets one dose.
    pub(super) fn tread(&mut self, id: UnitId, cells: &[Cell]) {
        self.meet_hazards(id, cells);
        if self.field[id].side == Side::Party {
            self.fire_triggers(cells);
        }
    }

    /// The same for one step on the live clock, where a trail is crossed a cell at a time.
    pub(super) fn tread_on_from(&mut self, id: UnitId, left: Cell) {
        let entered = [self.field[id].cell()];
        if !self.field.hazards.iter().any(|hazard| hazard.cell == left) {
            self.meet_hazards(id, &entered);
        }
        if self.field[id].side == Side::Party {
            self.fire_triggers(&entered);
        }
    }

    fn meet_hazards(&mut self, id: UnitId, cells: &[Cell]) {
        let unit = &self.field[id];
        let side = unit.side;
        let harmful = |hazard: &&Hazard| {
            hazard.laid_by != side && !unit.mover.flies && cells.contains(&hazard.cell)
        };
        if let Some(hazard) = self.field.hazards.iter().find(harmful).cloned() {
            self.disturb(id);
            self.afflict(id, &hazard.status, hazard.rounds);
            self.field.history.seal(Seal::Trigger);
        }
    }
}
