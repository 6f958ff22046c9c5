//! A world: checked, with every place and level resolved.

mod encounters;
mod events;
mod file;
mod reader;
mod warbands;

use std::collections::BTreeMap;
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use bevy::math::Vec2;
use encounters::Encounter;
pub(crate) use events::{EventChoice, RoadAction, RoadEvent};
pub(crate) use file::{Generated, RoadKind, SceneryFeature, WorldFile};
use image::RgbImage;
use serde::{Deserialize, Serialize};
pub(crate) use warbands::Warband;

use super::gltf::{ReferencedFiles, decode_image, portable_path};
use super::read::{Diagnostics, Source};
use super::{Flag, Id, Level, Model, Relic, Skill, UnitKind};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(transparent)]
pub(crate) struct LocationId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct RoadId(pub usize);

#[derive(Debug)]
pub(crate) struct WorldMap {
    pub name: String,
    pub author: String,
    pub about: String,
    pub picture: Option<String>,
    pub opening: String,
    pub ending: String,
    pub start: LocationId,
    pub party: Vec<Id<UnitKind>>,
    pub unlearnt: Vec<Id<Skill>>,
    pub relics: Vec<Id<Relic>>,
    /// The hours that pass in a second of travel.
    pub pace: f64,
    pub growth: u32,
    pub night_danger: f64,
    pub locations: Vec<Location>,
    pub roads: Vec<Road>,
    pub scenery: Vec<SceneryFeature>,
    pub provisions: Option<u32>,
    pub rewards: Vec<Id<Relic>>,
    pub warbands: Vec<Warband>,
    pub events: Vec<RoadEvent>,
    pub permadeath: bool,
    pub generated: Option<Generated>,
    /// The world's levels, keyed by the names that it gives them.
    pub levels: BTreeMap<String, Arc<Level>>,
    pub source: Source,
}

#[derive(Debug)]
pub(crate) struct Location {
    pub id: Id<Location>,
    pub name: String,
    pub about: String,
    pub at: Vec2,
    /// A location with a level is a site.
    pub level: Option<Arc<Level>>,
    pub landmark: Id<Model>,
    pub optional: bool,
    pub after: Vec<LocationId>,
    /// The index among the world's events.
    pub event: Option<usize>,
    pub is_a_village: bool,
}

#[derive(Debug)]
pub(crate) struct Road {
    pub from: LocationId,
    pub to: LocationId,
    /// The control points of the spline, with both ends.
    pub points: Vec<Vec2>,
    pub kind: RoadKind,
    pub speed: f64,
    pub encounters: Vec<Encounter>,
    pub locked: Option<Id<Flag>>,
}

/// Finds and reads a level by the name that a world gives it. `Ok(None)` is a level with errors of
/// its own, and `Err` says why there is none.
pub(crate) type FindLevel<'a> =
    dyn FnMut(&str, &mut Diagnostics) -> Result<Option<Arc<Level>>, String> + 'a;

impl WorldMap {
    /// Reads the world's picture from its folder, if it names one.
    pub(super) fn read_picture(
        &self,
        files: &mut ReferencedFiles,
    ) -> Option<Result<RgbImage, String>> {
        let name = portable_path(self.picture.as_ref()?);
        let decode =
            |bytes: Vec<u8>| decode_image(&bytes).map_err(|fault| format!("`{name}` {fault}"));
        Some(files.read(name.as_ref()).and_then(decode))
    }

    /// Returns the picture of a world whose file is still where it was read from.
    pub fn picture(&self) -> Option<RgbImage> {
        let mut files = ReferencedFiles {
            folder: Path::new(&self.source.name).parent(),
            requested: &mut Vec::new(),
        };
        self.read_picture(&mut files)?.ok()
    }

    pub fn find(&self, id: &Id<Location>) -> Option<LocationId> {
        self.location_ids()
            .find(|&location| self[location].id == *id)
    }

    pub fn road_ids(&self) -> impl Iterator<Item = RoadId> + use<> {
        (0..self.roads.len()).map(RoadId)
    }

    pub fn location_ids(&self) -> impl Iterator<Item = LocationId> + use<> {
        (0..self.locations.len()).map(LocationId)
    }

    /// Returns the sites that must be cleared to win.
    pub fn required_sites(&self) -> impl Iterator<Item = LocationId> {
        self.sites().filter(|&id| !self[id].optional)
    }

    pub fn sites(&self) -> impl Iterator<Item = LocationId> {
        self.location_ids().filter(|&id| self[id].level.is_some())
    }
}

impl Index<LocationId> for WorldMap {
    type Output = Location;

    fn index(&self, id: LocationId) -> &Location {
        &self.locations[id.0]
    }
}

impl Index<RoadId> for WorldMap {
    type Output = Road;

    fn index(&self, id: RoadId) -> &Road {
        &self.roads[id.0]
    }
}
