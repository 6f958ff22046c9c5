//! `*.world.ron`, field for field as it is written.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::events::RoadEvent;
use super::warbands::WarbandEntry;
use crate::content::read::Version;
use crate::content::{Flag, Id, Location, Model, Relic, Skill, UnitKind, Winter};

#[derive(Debug, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
pub(crate) struct WorldFile {
    #[serde(default, rename = "version")]
    _version: Version,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub author: String,
    /// The blurb on the Levels screen.
    #[serde(default)]
    pub about: String,
    /// The path of a PNG or a JPEG for the Levels screen.
    #[serde(default)]
    pub picture: Option<String>,
    #[serde(default)]
    pub opening: String,
    #[serde(default)]
    pub ending: String,
    pub start: Id<Location>,
    #[serde(default)]
    pub party: Option<Vec<Id<UnitKind>>>,
    /// Skills that the party starts without.
    #[serde(default)]
    pub unlearnt: Vec<Id<Skill>>,
    /// Relics that the party starts with.
    #[serde(default)]
    pub relics: Vec<Id<Relic>>,
    #[serde(default)]
    pub pace: Option<f64>,
    /// The percentage by which the packs of the world's levels grow each day.
    #[serde(default)]
    pub growth: u32,
    /// The multiplier on the chance of a rolled encounter at night.
    #[serde(default)]
    pub night_danger: Option<f64>,
    pub locations: Vec<LocationEntry>,
    #[serde(default)]
    pub roads: Vec<RoadEntry>,
    #[serde(default)]
    pub scenery: Vec<SceneryFeature>,
    /// The camps that the party starts with. Without it, camping is free.
    #[serde(default)]
    pub provisions: Option<u32>,
    /// The relics of which each victory offers three.
    #[serde(default)]
    pub rewards: Vec<Id<Relic>>,
    #[serde(default)]
    pub warbands: Vec<WarbandEntry>,
    /// The level in which a warband is fought, on a road with no ground of its own.
    #[serde(default)]
    pub battleground: Option<String>,
    #[serde(default)]
    pub events: Vec<RoadEvent>,
    /// Whether a defeat ends the run.
    #[serde(default)]
    pub permadeath: bool,
    #[serde(default)]
    pub generated: Option<Generated>,
}

/// What the generator made a world from, which is shown when a run of it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Generated {
    pub seed: u64,
    /// It is not resolved, so that the world opens without the assets that made it.
    pub winter: Id<Winter>,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Location", deny_unknown_fields)]
pub(crate) struct LocationEntry {
    pub id: Id<Location>,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub about: String,
    pub at: Vec2,
    #[serde(default)]
    pub level: Option<String>,
    #[serde(default)]
    pub landmark: Option<Id<Model>>,
    /// Whether the world can be won without clearing this site.
    #[serde(default)]
    pub optional: bool,
    /// The sites that must be cleared before this one can be entered.
    #[serde(default)]
    pub after: Vec<Id<Location>>,
    /// The event that the party meets when it first arrives.
    #[serde(default)]
    pub event: Option<Id<RoadEvent>>,
    /// Whether the place and its event are lost to a warband that gets there first.
    #[serde(default)]
    pub village: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Road", deny_unknown_fields)]
pub(crate) struct RoadEntry {
    pub from: Id<Location>,
    pub to: Id<Location>,
    #[serde(default)]
    pub via: Vec<Vec2>,
    #[serde(default)]
    pub kind: RoadKind,
    #[serde(default)]
    pub speed: Option<f64>,
    #[serde(default)]
    pub encounters: Vec<EncounterEntry>,
    /// The flag that opens the road.
    #[serde(default)]
    pub locked: Option<Id<Flag>>,
}

/// How a road looks. Its speed is a separate field.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) enum RoadKind {
    #[default]
    Dirt,
    Paved,
    Trail,
    Ice,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum EncounterEntry {
    /// An encounter that is met once, at this fraction of the road's length.
    Placed { at: f64, level: String },
    /// A random encounter that is met once in this distance, on average.
    /// Without a level, it is fought on the road's nearest ground.
    Rolled {
        every: f64,
        #[serde(default)]
        level: Option<String>,
    },
    /// The level for whatever is fought near this fraction of the road's length.
    Ground { at: f64, level: String },
    /// An event that is met once.
    Event { at: f64, id: Id<RoadEvent> },
}

/// Scenery on the overworld map, which changes no rule.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum SceneryFeature {
    Mountain { at: Vec2, radius: f32 },
    Forest { at: Vec2, radius: f32 },
    Water { at: Vec2, radius: f32 },
}

impl SceneryFeature {
    pub fn circle(self) -> (Vec2, f32) {
        let (Self::Mountain { at, radius }
        | Self::Forest { at, radius }
        | Self::Water { at, radius }) = self;
        (at, radius)
    }

    pub fn moved(mut self, by: Vec2) -> Self {
        let (Self::Mountain { at, .. } | Self::Forest { at, .. } | Self::Water { at, .. }) =
            &mut self;
        *at += by;
        self
    }
}
