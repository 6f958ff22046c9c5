//! The state of the objects in levels, which persists from one visit to the next.
//!
//! An object is known by its kind and the cell where it spawns, so a level's maker need give it no
//! id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{Area, Id, InteractableKind, Level, Location, Spawn, UnitKind, Wave};
use crate::grid::{Cell, Mover, Terrain};
use crate::site::{Site, Story};
use crate::tactics::Battlefield;

/// The cell in the key of an object that has no cell of its own.
const NO_CELL: Cell = Cell::new(-1, -1);

/// The objects that have changed. An object that is not listed is as its level made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct PersistentObjects(BTreeMap<ObjectKey, ObjectState>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Object")]
struct ObjectKey(ObjectScope, ObjectKind, Cell);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum ObjectScope {
    /// An area, shared by every level that declares it.
    Area(Id<Area>),
    /// A location's own level.
    Site(Id<Location>),
    /// A level behind a location's doors.
    Room(Id<Location>, Id<Level>),
    /// An ambush's level, or a level played by itself. Its objects are forgotten when the party
    /// moves on.
    Passed(Id<Level>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum ObjectKind {
    Enemy(Id<UnitKind>),
    /// A wave, with its index among those that land on the same cell.
    Wave(usize),
    /// An interactable, by its [noun](InteractableKind::noun).
    Thing(Id<InteractableKind>),
    /// A trigger, with its index among those on the same cell.
    Trigger(usize),
    /// A trigger with no cell. It lies in no overlap between levels, so its level's key is part of
    /// its own.
    LevelTrigger(Id<Level>, usize),
    /// A level's victory, by the level's key.
    Level(Id<Level>),
    /// The ground of one cell.
    Ground,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ObjectState {
    Slain,
    Landed,
    /// The object is taken, spent, pulled, lit, burnt, opened or set off.
    Used,
    /// The person has moved by this offset.
    Moved(IVec2),
    /// The person has moved by the first offset, and is heading for the second.
    Walking(IVec2, IVec2),
    Won,
    /// A skill has turned the first terrain into the second.
    Changed(Terrain, Terrain),
}

/// A level, as one place in a world.
pub(super) struct Visit<'a> {
    pub level: &'a Level,
    /// The location's id. An ambush has none, and so is new each time unless it declares an area.
    pub site: Option<&'a Id<Location>>,
    /// The level that the party came in by, which may be this one.
    pub entrance: &'a Level,
}

impl Visit<'_> {
    fn object(&self, kind: ObjectKind, cell: Cell) -> Option<ObjectKey> {
        let (ground, offset) = match (&self.level.area, self.site) {
            (Some(area), _) => (ObjectScope::Area(area.id.clone()), area.offset),
            (None, Some(site)) if self.level.is(self.entrance) => {
                (ObjectScope::Site(site.clone()), IVec2::ZERO)
            }
            (None, Some(site)) => (
                ObjectScope::Room(site.clone(), self.level.key()),
                IVec2::ZERO,
            ),
            (None, None) if self.entrance.is_explorable() => {
                (ObjectScope::Passed(self.level.key()), IVec2::ZERO)
            }
            (None, None) => return None,
        };
        Some(ObjectKey(ground, kind, cell + offset))
    }

    fn enemy(&self, spawn: &Spawn) -> Option<ObjectKey> {
        self.object(ObjectKind::Enemy(spawn.kind.clone()), spawn.cell)
    }

    fn wave(&self, wave: &Wave) -> Option<ObjectKey> {
        self.object(ObjectKind::Wave(wave.number), wave.landing())
    }

    /// Returns the key of each interactable that persists. Plates and platforms keep nothing from
    /// one visit to the next.
    fn things(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
        let things = self
            .level
            .things
            .iter()
            .enumerate()
            .filter(|(_, thing)| thing.is.persists());
        things.filter_map(|(i, thing)| {
            Some((
                i,
                self.object(ObjectKind::Thing(thing.is.noun().into()), thing.at)?,
            ))
        })
    }

    fn triggers(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
        let triggers = &self.level.triggers;
        triggers.iter().enumerate().filter_map(move |(i, trigger)| {
            let number = triggers[..i]
                .iter()
                .filter(|other| other.at == trigger.at)
                .count();
            let object = match trigger.at {
                Some(cell) => self.object(ObjectKind::Trigger(number), cell),
                None => self.object(ObjectKind::LevelTrigger(self.level.key(), number), NO_CELL),
            };
            Some((i, object?))
        })
    }

    /// Returns the key that records this level's victory. A site that cannot be revisited needs
    /// none.
    fn victory(&self) -> Option<ObjectKey> {
        self.object(ObjectKind::Level(self.level.key()), NO_CELL)
            .filter(|_| self.entrance.is_explorable())
    }
}

impl PersistentObjects {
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

    pub(super) fn restore_site(&self, visit: &Visit, story: Story) -> Site {
        let mut site = Site::new(visit.level, story);
        for (i, object) in visit.things() {
            let (thing, is_a_person) = (
                &mut site.things[i],
                matches!(visit.level.things[i].is, InteractableKind::Person { .. }),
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
                    (thing.cell, thing.destination) = (ground(by).unwrap_or(home), ground(goal));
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

    /// Puts back the terrain that skills have changed, except where that would take the ground from
    /// under a unit that has just arrived.
    pub(super) fn restore_terrain(&self, visit: &Visit, field: &mut Battlefield) {
        for (cell, _, terrain) in self.terrain_changes(visit) {
            if field
                .unit_at(cell)
                .is_none_or(|unit| terrain.is_passable(unit.mover.flies))
            {
                Arc::make_mut(&mut field.grid).set_terrain(cell, terrain);
            }
        }
    }

    /// Returns each recorded change that fits the level, with its key. In another level of the
    /// area, or after an edit, the cell may have had other terrain to begin with.
    fn terrain_changes(&self, visit: &Visit) -> Vec<(Cell, ObjectKey, Terrain)> {
        let grid = &visit.level.grid;
        let corners = [Cell::new(0, 0), Cell::new(0, 0) + grid.size()];
        let [Some(first), Some(last)] = corners.map(|cell| visit.object(ObjectKind::Ground, cell))
        else {
            return Vec::new();
        };
        let origin = first.2;
        let change = |(key, state): (&ObjectKey, &ObjectState)| {
            let cell = Cell::new(key.2.x - origin.x, key.2.y.saturating_sub(origin.y));
            match *state {
                ObjectState::Changed(from, to)
                    if grid.contains(cell) && grid.terrain(cell) == from =>
                {
                    Some((cell, key.clone(), to))
                }
                _ => None,
            }
        };
        self.0.range(first..last).filter_map(change).collect()
    }

    fn record_terrain(&mut self, visit: &Visit, field: &Battlefield) {
        for (_, key, _) in self.terrain_changes(visit) {
            self.0.remove(&key);
        }
        let bare = &visit.level.grid;
        let now = field.terrain_only(bare);
        for cell in bare
            .cells()
            .filter(|&cell| now.terrain(cell) != bare.terrain(cell))
        {
            let change = ObjectState::Changed(bare.terrain(cell), now.terrain(cell));
            self.0.extend(
                visit
                    .object(ObjectKind::Ground, cell)
                    .map(|key| (key, change)),
            );
        }
    }

    pub(super) fn forget_temporary_levels(&mut self) {
        self.0
            .retain(|ObjectKey(ground, ..), _| !matches!(ground, ObjectScope::Passed(_)));
    }

    fn record_site(&mut self, visit: &Visit, site: &Site) {
        for (i, object) in visit.things() {
            let (thing, home) = (site.things[i], visit.level.things[i].at);
            match (thing.cell - home, thing.destination) {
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

    /// Records what changed, as the party leaves. The battle must have begun with
    /// [`Self::enemies_left`], in that order.
    pub(super) fn record_visit(
        &mut self,
        visit: &Visit,
        field: &Battlefield,
        site: Option<&Site>,
        is_won: bool,
    ) {
        site.inspect(|site| self.record_site(visit, site));
        self.record_terrain(visit, field);
        self.0.extend(
            visit
                .victory()
                .filter(|_| is_won)
                .map(|object| (object, ObjectState::Won)),
        );
        let enemies = &field.all_units()[field.party().count()..];
        for (spawn, unit) in self.enemies_left(visit).iter().zip(enemies) {
            let slain = visit.enemy(spawn).filter(|_| !unit.is_alive());
            self.0
                .extend(slain.map(|object| (object, ObjectState::Slain)));
        }
        let to_come: BTreeSet<_> = field
            .waves
            .iter()
            .filter_map(|wave| visit.wave(wave))
            .collect();
        let waves = visit.level.waves.iter().filter_map(|wave| visit.wave(wave));
        let landed = waves.filter(|wave| !to_come.contains(wave));
        self.0
            .extend(landed.map(|object| (object, ObjectState::Landed)));
    }

    fn is_untouched(&self, object: Option<ObjectKey>) -> bool {
        object.is_none_or(|object| !self.0.contains_key(&object))
    }
}
