//! What has become of the things in levels, from one visit to the next.
//!
//! A thing is known by its kind and where it spawns, so a level's maker gives it no id.

use std::collections::BTreeMap;

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{Id, Level, Spawn, Wave};
use crate::grid::Cell;
use crate::tactics::Battlefield;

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
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Kind {
    Enemy(Id),
    /// With its number among those that land there.
    Wave(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ObjectState {
    Slain,
    Landed,
}

/// A level, as one place in a world.
pub(super) struct Visit<'a> {
    pub level: &'a Level,
    /// An ambush has none, and so is new each time unless it declares an area.
    pub site: Option<&'a Id>,
}

impl Visit<'_> {
    fn object(&self, kind: Kind, cell: Cell) -> Option<Object> {
        let (ground, offset) = match &self.level.area {
            Some(area) => (Ground::Area(area.id.clone()), area.offset),
            None => (Ground::Site(self.site?.clone()), IVec2::ZERO),
        };
        Some(Object(ground, kind, cell + offset))
    }

    fn enemy(&self, spawn: &Spawn) -> Option<Object> {
        self.object(Kind::Enemy(spawn.kind.clone()), spawn.cell)
    }

    fn wave(&self, wave: &Wave) -> Option<Object> {
        self.object(Kind::Wave(wave.number), wave.landing())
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

    /// As the party leaves. The field began with [`Self::enemies_left`], in that order.
    pub(super) fn take_in(&mut self, visit: &Visit, field: &Battlefield) {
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
