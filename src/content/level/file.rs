//! `*.level.ron`, field for field as it is written.

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::cubemap::CubemapSource;
use super::entries::{AllyEntry, EnemyEntry, HeroEntry, ObjectEntry};
use super::interactables::{Interactable, JumpMarker};
use super::legend::Legend;
use super::lighting::{Environment, Light, Sky};
use super::objectives::{Objective, WaveEntry};
use super::paving::Paving;
use super::prefabs::{Placement, Prefab};
use super::scenery::Scenery;
use super::script::{DialogueLine, Trigger};
use super::shaping::{GroundShape, Volume};
use super::tips::Tip;
use crate::content::read::Version;
use crate::content::{Id, Model, ObjectiveEntry};
use crate::grid::RangeShape;
use crate::grid::{Cell, Edge};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Level", deny_unknown_fields)]
pub(crate) struct LevelFile {
    #[serde(default, rename = "version")]
    pub(super) _version: Version,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub briefing: String,
    pub map: Vec<String>,
    #[serde(default)]
    pub heights: Option<Vec<String>>,
    #[serde(default, skip_serializing)]
    pub legend: Legend,
    #[serde(default)]
    pub party: Vec<HeroEntry>,
    #[serde(default)]
    pub enemies: Vec<EnemyEntry>,
    #[serde(default)]
    pub allies: Vec<AllyEntry>,
    #[serde(default)]
    pub objects: Vec<ObjectEntry>,
    #[serde(default)]
    pub rules: RulesEntry,
    #[serde(default)]
    pub combat: Combat,
    #[serde(default)]
    pub edge: Edge,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walls: Option<Vec<Id<Model>>>,
    #[serde(default)]
    pub props: Vec<Prop>,
    #[serde(default)]
    pub ground: Vec<GroundShape>,
    #[serde(default)]
    pub volumes: Vec<Volume>,
    #[serde(default)]
    pub objective: Option<Objective>,
    #[serde(default)]
    pub objectives: Vec<ObjectiveEntry>,
    /// The words for a victory, if what decided it has none of its own. The next field is the same for
    /// a defeat.
    #[serde(default)]
    pub won: String,
    #[serde(default)]
    pub lost: String,
    #[serde(default)]
    pub waves: Vec<WaveEntry>,
    #[serde(default)]
    pub checkpoints: Vec<Cell>,
    #[serde(default, skip_serializing)]
    pub prefabs: Vec<Prefab>,
    #[serde(default, skip_serializing)]
    pub place: Vec<Placement>,
    #[serde(default)]
    pub lights: Vec<Light>,
    #[serde(default)]
    pub sky: Option<Sky>,
    #[serde(default)]
    pub environment: Option<Environment>,
    #[serde(default)]
    pub skybox: Option<CubemapSource>,
    /// The cubemap that gives the ambient light, and that water reflects.
    #[serde(default)]
    pub environment_map: Option<CubemapSource>,
    #[serde(default)]
    pub area: Option<Area>,
    /// What a `Roam` level asks for, in a few words.
    #[serde(default)]
    pub goal: String,
    #[serde(default)]
    pub things: Vec<Interactable>,
    #[serde(default)]
    pub jumps: Vec<JumpMarker>,
    #[serde(default)]
    pub jumping: Jumping,
    #[serde(default)]
    pub dialogue: Vec<DialogueLine>,
    #[serde(default)]
    pub triggers: Vec<Trigger>,
    #[serde(default)]
    pub tips: Vec<Tip>,
    #[serde(default)]
    pub paving: Vec<Paving>,
    #[serde(default, skip_serializing_if = "crate::content::is_default")]
    pub scenery: Scenery,
    /// How hard it snows, from 0 for not at all to 1 for a blizzard.
    #[serde(default = "default_snowfall")]
    pub snowfall: f32,
}

/// Levels of one area remember what happened in each other, where they overlap.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Area {
    pub id: Id<Area>,
    /// Where in the area the level's own (0, 0) lies.
    #[serde(default)]
    pub offset: IVec2,
    /// Whether the party walks from this level into an overlapping one that is joined too.
    #[serde(default)]
    pub joined: bool,
}

/// A level's own rules. A step cost that is left out comes from the tuning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename = "Rules", default, deny_unknown_fields)]
pub(crate) struct RulesEntry {
    pub straight: Option<u32>,
    pub diagonal: Option<u32>,
    pub cliff: Option<u32>,
    pub shape: Option<RangeShape>,
    /// The steps within which heroes may deploy. A level that has it gives no second move.
    pub deployment: Option<u32>,
    /// Whether lone bearers and the last stragglers flee.
    pub routing: bool,
}

/// Where a hero that walks by itself, as a follower does, may jump or drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Jumping {
    #[default]
    AtMarkers,
    Anywhere,
}

/// The clock that fights run on: turns or real time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Combat {
    #[default]
    Turns,
    Live,
}

/// A model placed freely. On a wall cell it stands in place of the wall's own model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prop {
    /// A model's id, or the path of a glTF file beside the level.
    pub model: Id<Model>,
    /// The position in cells, which need not be whole numbers.
    pub at: Vec2,
    /// The rotation, in degrees.
    #[serde(default)]
    pub turn: f32,
    #[serde(default = "one")]
    pub scale: f32,
    /// The height above the ground, in cells.
    #[serde(default)]
    pub lift: f32,
    /// Whether the cells under the prop are baked as walls.
    #[serde(default = "yes")]
    pub blocks: bool,
}

impl Prop {
    pub(super) fn new(model: Id<Model>, at: Vec2) -> Self {
        Self {
            model,
            at,
            turn: 0.0,
            scale: one(),
            lift: 0.0,
            blocks: yes(),
        }
    }
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn one<T: From<u8>>() -> T {
    1.into()
}

fn default_snowfall() -> f32 {
    0.3
}
