//! A third of a generated march: its look, its enemies, its boss and its events.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::level::{Environment, Scenery};
use crate::content::read::{Report, Version};
use crate::content::{
    Content, Id, Light, Model, Paving, Rgb, RoadEvent, RoadKind, SceneryFeature, Sky, UnitKind,
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Region {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    /// Which third of a march it can be, from 1.
    pub stage: u8,
    /// The words that its battles' names begin with.
    pub names: Vec<String>,
    pub villages: Vec<String>,
    pub warband: String,
    /// The size of its hordes, in percent.
    pub strength: u32,
    /// The kind that makes up its hordes.
    pub horde: Id<UnitKind>,
    /// The other kinds that it has, each with how many come together.
    pub foes: BTreeMap<Id<UnitKind>, u32>,
    /// The enemies that an optional objective asks for, each with its name.
    pub champions: Vec<(Id<UnitKind>, String)>,
    pub boss: Id<UnitKind>,
    pub walls: Vec<Id<Model>>,
    /// The terrain glyphs that a battle's north and south sides each take one of. A `.` is no border.
    #[serde(default)]
    pub borders: Vec<char>,
    /// The models that stand in for those of the pieces, so that one piece looks at home in each region.
    #[serde(default)]
    pub stand_ins: BTreeMap<Id<Model>, Id<Model>>,
    /// The landmarks of its sites. The last is the boss's.
    pub landmarks: Vec<Id<Model>>,
    #[serde(default)]
    pub roads: RoadKind,
    /// What stands on the overworld, measured from where the region begins.
    #[serde(default)]
    pub land: Vec<SceneryFeature>,
    #[serde(default)]
    pub scenery: Scenery,
    #[serde(default)]
    pub paving: Vec<Paving>,
    /// The colour of the footpaths that lead from the horde to the party in its battles, if it has any.
    #[serde(default)]
    pub footpath: Option<Rgb>,
    /// The model that lies off a battle's northern shore.
    #[serde(default)]
    pub offshore: Option<Id<Model>>,
    pub looks: Vec<Look>,
    /// The first is its village's, and the rest are met on its roads.
    pub events: Vec<RoadEvent>,
}

/// The light of one time of day.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    #[serde(default)]
    pub lights: Vec<Light>,
    #[serde(default)]
    pub sky: Option<Sky>,
    #[serde(default)]
    pub environment: Option<Environment>,
    #[serde(default)]
    pub snowfall: f32,
}

impl Region {
    pub const STAGES: u8 = 3;
}

impl Definition for Region {
    const NOUN: &str = "region";
    const ROLE: AssetRole = AssetRole::Template;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.within("stage", self.stage, 1..=Self::STAGES);
        report.within("strength", self.strength, 25..=400);
        for (field, length) in [
            ("names", self.names.len()),
            ("villages", self.villages.len()),
            ("foes", self.foes.len()),
            ("champions", self.champions.len()),
            ("walls", self.walls.len()),
            ("landmarks", self.landmarks.len()),
            ("looks", self.looks.len()),
            ("events", self.events.len()),
        ] {
            report.require(length > 0, field, "this needs at least one entry");
        }
        report.require(
            self.borders.iter().all(|it| "~_#.".contains(*it)),
            "borders",
            "a border is '~', '_' or '#', or '.' for none",
        );
        content.units.resolve(&self.horde, "horde", report);
        content.units.resolve(&self.boss, "boss", report);
        for (kind, &count) in &self.foes {
            content.units.resolve(kind, "foes", report);
            report.within("foes", count, 1..=50);
        }
        for (i, (kind, _)) in self.champions.iter().enumerate() {
            content
                .units
                .resolve(kind, format!("champions.{i}.0"), report);
        }
        content.models.resolve_each(&self.walls, "walls", report);
        content
            .models
            .resolve_each(&self.landmarks, "landmarks", report);
        if let Some(model) = &self.offshore {
            content.models.resolve(model, "offshore", report);
        }
        for model in self.stand_ins.iter().flat_map(|(usual, own)| [usual, own]) {
            content.models.resolve(model, "stand_ins", report);
        }
        self.scenery.check(content, report);
        for (i, paving) in self.paving.iter().enumerate() {
            paving.check(i, report);
        }
    }
}
