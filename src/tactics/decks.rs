//! Floors that move over water and chasms.
//!
//! In the grid a deck moves a whole cell at a time, and its riders with it, so every other rule
//! takes it for plain floor. Its `drift` is the rest of the way, which jumps and the view add.

use std::sync::Arc;

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Battlefield, Resolver, Unit, UnitId};
use crate::content::Side;
use crate::grid::{Cell, Grid, Terrain};
use crate::step::TICK_SECONDS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Deck {
    /// The top left one of its cells.
    pub corner: Cell,
    pub size: u8,
    /// At most half a cell.
    pub drift: Vec2,
    pub velocity: Vec2,
}

impl Deck {
    pub fn covers(&self, cell: Cell) -> bool {
        let inside = cell - self.corner;
        inside.min_element() >= 0 && inside.max_element() < self.size.into()
    }

    pub(super) fn carries(&self, point: Vec2) -> bool {
        self.covers(Cell::containing(point - self.drift))
    }
}

impl Battlefield {
    pub fn deck_on(&self, cell: Cell) -> Option<&Deck> {
        self.decks.iter().find(|deck| deck.covers(cell))
    }

    pub(super) fn drift_on(&self, cell: Cell) -> Vec2 {
        self.deck_on(cell).map_or(Vec2::ZERO, |deck| deck.drift)
    }

    /// Its position, with the drift of a deck that it stands on.
    pub fn true_position(&self, unit: &Unit) -> Vec2 {
        match unit.altitude() {
            Some(_) => unit.position(),
            None => unit.position() + self.drift_on(unit.cell()),
        }
    }

    /// The cell that is under a true position.
    pub(super) fn cell_beneath(&self, point: Vec2) -> Cell {
        let deck = self.decks.iter().find(|deck| deck.carries(point));
        Cell::containing(point - deck.map_or(Vec2::ZERO, |deck| deck.drift))
    }

    pub fn add_deck(&mut self, corner: Cell, size: u8) {
        self.decks.push(Deck {
            corner,
            size,
            ..Deck::default()
        });
        for cell in corner.body(size) {
            Arc::make_mut(&mut self.grid).set_terrain(cell, Terrain::Floor);
        }
    }
}

impl Resolver<'_> {
    /// One tick's way along its row or column. `bare` has what lies under it. Says whether it is there.
    pub fn slide_deck(&mut self, index: usize, goal: Cell, speed: f32, bare: &Grid) -> bool {
        let mut deck = self.field.decks[index];
        let (way, whole) = (
            (goal - deck.corner).signum(),
            (goal - deck.corner).as_vec2(),
        );
        let mut drift = deck.drift.move_towards(whole, speed * TICK_SECONDS);
        deck.velocity = (drift - deck.drift) / TICK_SECONDS;
        if drift.dot(way.as_vec2()) > 0.5 {
            if self.shift_deck(deck, way, bare) {
                (deck.corner, drift) = (deck.corner + way, drift - way.as_vec2());
            } else {
                (drift, deck.velocity) = (deck.drift, Vec2::ZERO);
            }
        }
        self.field.decks[index] = Deck { drift, ..deck };
        deck.corner == goal && drift == Vec2::ZERO
    }

    /// It waits for a walker who stands on ice in its way, and for a body that is larger than a cell.
    fn shift_deck(&mut self, deck: Deck, way: IVec2, bare: &Grid) -> bool {
        let next = Deck {
            corner: deck.corner + way,
            ..deck
        };
        let ahead = || {
            next.corner
                .body(deck.size)
                .filter(|&cell| !deck.covers(cell))
        };
        let mut moves: Vec<(UnitId, IVec2)> = Vec::new();
        for unit in deck
            .corner
            .body(deck.size)
            .chain(ahead())
            .filter_map(|cell| self.field.unit_at(cell))
        {
            match deck.covers(unit.cell()) {
                _ if unit.mover.size > 1 => return false,
                true => moves.push((unit.id, way)),
                // A flyer in its way takes a cell that it leaves.
                false if unit.mover.flies => moves.push((unit.id, -way * i32::from(deck.size))),
                false => return false,
            }
        }
        let grid = Arc::make_mut(&mut self.field.grid);
        deck.corner
            .body(deck.size)
            .for_each(|cell| grid.set_terrain(cell, bare.terrain(cell)));
        next.corner
            .body(deck.size)
            .for_each(|cell| grid.set_terrain(cell, Terrain::Floor));
        moves.iter().for_each(|&(id, _)| self.field.lift(id));
        for (id, by) in moves {
            self.field.set_down(id, self.field[id].cell() + by);
            let unit = &mut self.field[id];
            if by == way && unit.altitude().is_none() {
                unit.position += by.as_vec2();
            }
            if unit.side == Side::Enemy {
                unit.motion.course.clear();
            }
        }
        self.field.rethink_courses();
        true
    }
}
