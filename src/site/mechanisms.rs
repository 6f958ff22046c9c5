//! Pressure plates, gates and platforms, and the walls that solid interactables make.

use std::collections::BTreeSet;

use super::{Site, SiteResolver};
use crate::content::{Content, Footprint, Interactable, InteractableKind, Level};
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::{Battlefield, Unit};

/// How long a platform waits at each end, which is long enough for a party to board.
const PLATFORM_WAIT: Ticks = Ticks(90);

impl Level {
    /// Returns the pressure plates, with their indices among the things.
    pub(super) fn plates(&self) -> impl Iterator<Item = (usize, &Interactable)> {
        let things = self.things.iter().enumerate();
        things.filter(|(_, thing)| matches!(thing.is, InteractableKind::Plate { .. }))
    }

    /// Returns the platforms with their indices among the things, in the order of the battle's own
    /// list.
    pub fn platforms(&self) -> impl Iterator<Item = (usize, &Interactable)> {
        let things = self.things.iter().enumerate();
        things.filter(|(_, thing)| matches!(thing.is, InteractableKind::Platform { .. }))
    }
}

impl Site {
    /// Puts the site's interactables on a battlefield that has just been made from the level.
    pub fn place_on_battlefield(
        &mut self,
        level: &Level,
        field: &mut Battlefield,
        content: &Content,
    ) {
        for thing in &level.things {
            if let InteractableKind::Platform { size, .. } = thing.is {
                field.add_platform(thing.at, size);
            }
            match thing.is.footprint() {
                Footprint::SolidForNow | Footprint::MovingFloor => {
                    field.openable.extend(thing.cells())
                }
                Footprint::Passable | Footprint::Solid => {}
            }
        }
        self.embody_people(level, field);
        field
            .armed_triggers
            .retain(|trigger| !self.fired.contains(trigger));
        let mut resolver = SiteResolver::new(self, level, field, content);
        resolver.follow_bodies();
        resolver.update_switches();
        resolver.share_flags();
    }
}

impl SiteResolver<'_> {
    /// Updates the plates, and the cells that are solid. Returns whether the grid changed.
    pub(super) fn update_switches(&mut self) -> bool {
        let (level, field) = (self.level, &*self.rules.field);

        let people: BTreeSet<Cell> = field.people().iter().flat_map(Unit::cells_filled).collect();
        for (i, plate) in level.plates() {
            let walker = field
                .unit_at(plate.at)
                .filter(|unit| !unit.mover.flies && unit.altitude().is_none());
            let is_walled = field.grid.is_wall(plate.at) || people.contains(&plate.at);
            self.site.things[i].on = walker.is_some() || is_walled;
        }
        let is_solid = |&(i, thing): &(usize, &Interactable)| match thing.is {
            InteractableKind::Gate => {
                !self.site.things[i].on
                    && (thing.when.is_empty() || !self.site.holds(level, &thing.when))
            }
            InteractableKind::Brambles => !self.site.things[i].on,
            InteractableKind::Crystal { .. }
            | InteractableKind::Altar { .. }
            | InteractableKind::Lever { .. }
            | InteractableKind::Plate { .. }
            | InteractableKind::Brazier { .. }
            | InteractableKind::Platform { .. }
            | InteractableKind::Door { .. } => thing.is.is_solid(),
            InteractableKind::Person { .. } => false,
        };
        let things = level.things.iter().enumerate();
        let solid: BTreeSet<Cell> = things
            .filter(is_solid)
            .map(|(_, thing)| thing.at)
            .chain(people)
            .collect();
        let has_changed = self.rules.set_solid_cells(&solid, &level.grid);
        if has_changed {
            self.rules.field.clear_hero_paths();
        }
        has_changed
    }

    pub(super) fn move_platforms(&mut self) {
        let now = self.rules.field.now;
        for (platform, (i, thing)) in self.level.platforms().enumerate() {
            let InteractableKind::Platform {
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
            if !self
                .rules
                .move_platform(platform, goal, speed, &self.level.grid)
                || !runs
            {
                (state.on, state.rests_until) = (is_outbound, now + PLATFORM_WAIT);
            } else if now >= state.rests_until && shuttles {
                state.on ^= true;
            }
        }
    }
}
