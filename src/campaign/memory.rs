//! What has become of the things in levels, from one visit to the next.
//!
//! A thing is known by its kind and where it spawns, so a level's maker gives it no id.

use std::collections::BTreeMap;

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{Id, Level, Spawn, Thing, ThingKind, Wave};
use crate::grid::{Cell, Mover};
use crate::site::{Site, Story};
use crate::tactics::Battlefield;

/// For what has no cell.
const NOWHERE: Cell = Cell::new(-1, -1);

/// A thing that is not in it is as its level made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Memory(BTreeMap<Object, ObjectState>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Object(Ground, Kind, Cell);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Ground {
    /// Shared by every level that declares it.
    Area(Id),
    /// A location's own.
    Site(Id),
    /// A level behind a location's doors.
    Room(Id, Id),
    /// A level of an ambush or of a level played by itself, until the party moves on.
    Passed(Id),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Kind {
    Enemy(Id),
    /// With its number among those that land there.
    Wave(usize),
    /// By its noun.
    Thing(Id),
    /// With its number among those that have that cell.
    Trigger(usize),
    /// One with no cell lies in no overlap, so it goes by its level's key as well.
    LevelTrigger(Id, usize),
    /// By its key.
    Level(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ObjectState {
    Slain,
    Landed,
    /// Taken, spent, pulled, lit, burnt, opened or set off.
    Used,
    /// By this much.
    Moved(IVec2),
    /// Moved by the first, and bound for the second.
    Walking(IVec2, IVec2),
    Won,
}

/// A level, as one place in a world.
pub(super) struct Visit<'a> {
    pub level: &'a Level,
    /// An ambush has none, and so is new each time unless it declares an area.
    pub site: Option<&'a Id>,
    /// The level that the party came in by, which may be this one.
    pub entrance: &'a Level,
}

impl Visit<'_> {
    fn object(&self, kind: Kind, cell: Cell) -> Option<Object> {
        let (ground, offset) = match (&self.level.area, self.site) {
            (Some(area), _) => (Ground::Area(area.id.clone()), area.offset),
            (None, Some(site)) if self.level.is(self.entrance) => {
                (Ground::Site(site.clone()), IVec2::ZERO)
            }
            (None, Some(site)) => (Ground::Room(site.clone(), self.level.key()), IVec2::ZERO),
            (None, None) if self.entrance.is_inhabited() => {
                (Ground::Passed(self.level.key()), IVec2::ZERO)
            }
            (None, None) => return None,
        };
        Some(Object(ground, kind, cell + offset))
    }

    fn enemy(&self, spawn: &Spawn) -> Option<Object> {
        self.object(Kind::Enemy(spawn.kind.clone()), spawn.cell)
    }

    fn wave(&self, wave: &Wave) -> Option<Object> {
        self.object(Kind::Wave(wave.number), wave.landing())
    }

    /// Plates and platforms keep nothing from one visit to the next.
    fn things(&self) -> impl Iterator<Item = (usize, Object)> {
        let lasts = |thing: &Thing| {
            !matches!(
                thing.is,
                ThingKind::Plate { .. } | ThingKind::Platform { .. }
            )
        };
        let things = self
            .level
            .things
            .iter()
            .enumerate()
            .filter(move |(_, thing)| lasts(thing));
        things.filter_map(|(i, thing)| {
            Some((
                i,
                self.object(Kind::Thing(thing.is.noun().into()), thing.at)?,
            ))
        })
    }

    fn triggers(&self) -> impl Iterator<Item = (usize, Object)> {
        let triggers = &self.level.triggers;
        triggers.iter().enumerate().filter_map(move |(i, trigger)| {
            let number = triggers[..i]
                .iter()
                .filter(|other| other.at == trigger.at)
                .count();
            let object = match trigger.at {
                Some(cell) => self.object(Kind::Trigger(number), cell),
                None => self.object(Kind::LevelTrigger(self.level.key(), number), NOWHERE),
            };
            Some((i, object?))
        })
    }

    /// A site that cannot be come back to needs no record of it.
    fn victory(&self) -> Option<Object> {
        self.object(Kind::Level(self.level.key()), NOWHERE)
            .filter(|_| self.entrance.is_inhabited())
    }
}

impl Memory {
    pub(super) fn enemies_left(&self, visit: &Visit) -> Vec<Spawn> {
        let enemies = visit.level.enemies.iter();
        enemies
            .filter(|enemy| self.is_untouched(visit.enemy(enemy)))
            .cloned()
            .collect()
    }

    pub(super) fn waves_left(&self, visit: &Visit) -> Vec<Wave> {
        let waves = visit.level.waves.iter();
        waves
            .filter(|wave| self.is_untouched(visit.wave(wave)))
            .cloned()
            .collect()
    }

    pub(super) fn is_won(&self, visit: &Visit) -> bool {
        visit.level.is_won_from_the_start || !self.is_untouched(visit.victory())
    }

    pub(super) fn site(&self, visit: &Visit, story: Story) -> Site {
        let mut site = Site::new(visit.level, story);
        for (i, object) in visit.things() {
            let (thing, is_a_person) = (
                &mut site.things[i],
                matches!(visit.level.things[i].is, ThingKind::Person { .. }),
            );
            let home = thing.cell;
            // In another level of the area, or after an edit, there may be no ground there.
            let ground = |by: IVec2| {
                let cell = Cell::new(home.x.saturating_add(by.x), home.y.saturating_add(by.y));
                visit
                    .level
                    .grid
                    .carries(cell, Mover::WALKER)
                    .then_some(cell)
            };
            match self.0.get(&object) {
                Some(&ObjectState::Moved(by)) if is_a_person => {
                    thing.cell = ground(by).unwrap_or(home)
                }
                Some(&ObjectState::Walking(by, goal)) if is_a_person => {
                    (thing.cell, thing.bound_for) = (ground(by).unwrap_or(home), ground(goal));
                }
                state => thing.on = state.is_some(),
            }
        }
        site.fired = visit
            .triggers()
            .filter(|(_, object)| self.0.contains_key(object))
            .map(|(i, _)| i)
            .collect();
        site
    }

    pub(super) fn forget_what_was_passed(&mut self) {
        self.0
            .retain(|Object(ground, ..), _| !matches!(ground, Ground::Passed(_)));
    }

    fn take_in_site(&mut self, visit: &Visit, site: &Site) {
        for (i, object) in visit.things() {
            let (thing, home) = (site.things[i], visit.level.things[i].at);
            match (thing.cell - home, thing.bound_for) {
                (by, Some(goal)) => self.0.insert(object, ObjectState::Walking(by, goal - home)),
                (IVec2::ZERO, None) if thing.on => self.0.insert(object, ObjectState::Used),
                (IVec2::ZERO, None) => self.0.remove(&object),
                (by, None) => self.0.insert(object, ObjectState::Moved(by)),
            };
        }
        let fired = visit.triggers().filter(|(i, _)| site.fired.contains(i));
        self.0
            .extend(fired.map(|(_, object)| (object, ObjectState::Used)));
    }

    /// As the party leaves. The field began with [`Self::enemies_left`], in that order.
    pub(super) fn take_in(
        &mut self,
        visit: &Visit,
        field: &Battlefield,
        site: Option<&Site>,
        is_won: bool,
    ) {
        site.inspect(|site| self.take_in_site(visit, site));
        self.0.extend(
            visit
                .victory()
                .filter(|_| is_won)
                .map(|object| (object, ObjectState::Won)),
        );
        let enemies = &field.everyone()[field.party().count()..];
        for (spawn, unit) in self.enemies_left(visit).iter().zip(enemies) {
            let slain = visit.enemy(spawn).filter(|_| !unit.is_standing());
            self.0
                .extend(slain.map(|object| (object, ObjectState::Slain)));
        }
        let to_come: Vec<_> = field
            .waves
            .iter()
            .filter_map(|wave| visit.wave(wave))
            .collect();
        let waves = visit.level.waves.iter().filter_map(|wave| visit.wave(wave));
        let landed = waves.filter(|wave| !to_come.contains(wave));
        self.0
            .extend(landed.map(|object| (object, ObjectState::Landed)));
    }

    fn is_untouched(&self, object: Option<Object>) -> bool {
        object.is_none_or(|object| !self.0.contains_key(&object))
    }
}
