//! The keys of persistent objects. An object is known by its kind and the cell where it spawns, so a
//! level's maker need give it no id.

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{
    Area, Id, InteractableKind, Level, Location, Objective, ScriptAction, Spawn, Status, UnitKind,
    Wave,
};
use crate::grid::Cell;

/// The cell in the key of an object that has no cell of its own.
const NO_CELL: Cell = Cell::new(-1, -1);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Object")]
pub(super) struct ObjectKey(pub ObjectScope, pub ObjectKind, pub Cell);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum ObjectScope {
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
pub(super) enum ObjectKind {
    /// An enemy, an ally or an object.
    #[serde(rename = "Enemy")]
    Unit(Id<UnitKind>),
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
    /// The height of one cell.
    Height,
    /// A lasting status, on the unit of this kind.
    Status(Id<UnitKind>, Id<Status>),
    /// An objective, by its level's key and its index.
    Objective(Id<Level>, usize),
}

/// A level, as one place in a world.
pub(in crate::campaign) struct Visit<'a> {
    pub level: &'a Level,
    /// The location's id. An ambush has none, and so is new each time unless it declares an area.
    pub site: Option<&'a Id<Location>>,
    /// The level that the party came in by, which may be this one.
    pub entrance: &'a Level,
}

impl Visit<'_> {
    pub(super) fn object(&self, kind: ObjectKind, cell: Cell) -> Option<ObjectKey> {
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

    pub(super) fn unit(&self, spawn: &Spawn) -> Option<ObjectKey> {
        self.object(ObjectKind::Unit(spawn.character.kind.clone()), spawn.cell)
    }

    /// Returns the key of each status that the level's deeds could leave on a unit for good.
    pub(super) fn lasting_statuses(&self, spawn: &Spawn) -> Vec<(&Id<Status>, ObjectKey)> {
        let actions = spawn
            .label
            .iter()
            .flat_map(|_| self.level.origin.file.script_actions());
        let key = |(_, action)| match action {
            &ScriptAction::Status {
                ref unit,
                ref id,
                rounds: None,
            } if spawn.label.as_ref() == Some(unit) => Some((
                id,
                self.object(
                    ObjectKind::Status(spawn.character.kind.clone(), id.clone()),
                    spawn.cell,
                )?,
            )),
            _ => None,
        };
        actions.filter_map(key).collect()
    }

    pub(super) fn objectives(&self) -> impl Iterator<Item = (usize, &Objective, ObjectKey)> {
        self.level
            .objectives
            .iter()
            .enumerate()
            .filter_map(|(i, entry)| {
                Some((
                    i,
                    &entry.is,
                    self.object(ObjectKind::Objective(self.level.key(), i), NO_CELL)?,
                ))
            })
    }

    pub(super) fn wave(&self, wave: &Wave) -> Option<ObjectKey> {
        self.object(ObjectKind::Wave(wave.number), wave.landing())
    }

    /// Returns the key of each interactable that persists. Plates and platforms keep nothing from
    /// one visit to the next.
    pub(super) fn things(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
        let things = self
            .level
            .things
            .iter()
            .enumerate()
            .filter(|&(i, thing)| thing.is.persists() && !self.level.is_an_ally(i));
        things.filter_map(|(i, thing)| {
            Some((
                i,
                self.object(ObjectKind::Thing(thing.is.noun().into()), thing.at)?,
            ))
        })
    }

    pub(super) fn triggers(&self) -> impl Iterator<Item = (usize, ObjectKey)> {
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
    pub(super) fn victory(&self) -> Option<ObjectKey> {
        self.object(ObjectKind::Level(self.level.key()), NO_CELL)
            .filter(|_| self.entrance.is_explorable())
    }
}
