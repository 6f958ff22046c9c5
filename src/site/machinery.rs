//! Plates, gates and platforms, and the walls that solid things make.

use std::collections::BTreeSet;

use super::{Keeper, Site};
use crate::content::{Content, Level, Thing, ThingKind};
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::Battlefield;

/// For which a platform waits at each end: long enough for a party to board.
const DOCKING: Ticks = Ticks(90);

impl Level {
    /// Each with its index among the things, in the order of the field's decks.
    pub fn platforms(&self) -> impl Iterator<Item = (usize, &Thing)> {
        let things = self.things.iter().enumerate();
        things.filter(|(_, thing)| matches!(thing.is, ThingKind::Platform { .. }))
    }
}

impl Site {
    /// Puts its things on a field that has just been made from the level.
    pub fn furnish(&mut self, level: &Level, field: &mut Battlefield, content: &Content) {
        for thing in &level.things {
            if let ThingKind::Platform { size, .. } = thing.is {
                field.add_deck(thing.at, size);
            }
            if let ThingKind::Gate
            | ThingKind::Brambles
            | ThingKind::Platform { .. }
            | ThingKind::Person { .. } = thing.is
            {
                field.openable.extend(thing.cells());
            }
        }
        Keeper::new(self, level, field, content).work_switches();
    }
}

impl Keeper<'_> {
    /// Says whether the grid changed.
    pub(super) fn work_switches(&mut self) -> bool {
        let (level, field) = (self.level, &*self.rules.field);
        let things = || level.things.iter().enumerate();
        for (i, plate) in things().filter(|(_, it)| matches!(it.is, ThingKind::Plate { .. })) {
            let walker = field
                .unit_at(plate.at)
                .filter(|unit| !unit.mover.flies && unit.altitude().is_none());
            // Only a person can make its cell a wall.
            self.site.things[i].on = walker.is_some() || field.grid.is_wall(plate.at);
        }
        let is_solid = |&(i, thing): &(usize, &Thing)| match thing.is {
            ThingKind::Gate => {
                !self.site.things[i].on
                    && (thing.when.is_empty() || !self.site.holds(level, &thing.when))
            }
            ThingKind::Brambles => !self.site.things[i].on,
            _ => thing.is.is_solid(),
        };
        let solid: BTreeSet<Cell> = things()
            .filter(is_solid)
            .map(|(i, _)| self.site.things[i].cell)
            .collect();
        let has_changed = self.rules.fill(&solid, &level.grid);
        if has_changed {
            self.rules.field.rethink_courses();
        }
        has_changed
    }

    pub(super) fn move_platforms(&mut self) {
        let now = self.rules.field.now;
        for (deck, (i, thing)) in self.level.platforms().enumerate() {
            let ThingKind::Platform {
                by,
                speed,
                shuttles,
                ..
            } = thing.is
            else {
                continue;
            };
            let runs = self.site.holds(self.level, &thing.when);
            let state = &mut self.site.things[i];
            let is_outbound = runs && (state.on || !shuttles);
            let goal = if is_outbound { thing.at + by } else { thing.at };
            if !self.rules.slide_deck(deck, goal, speed, &self.level.grid) || !runs {
                (state.on, state.rests_until) = (is_outbound, now + DOCKING);
            } else if now >= state.rests_until && shuttles {
                state.on ^= true;
            }
        }
    }
}
