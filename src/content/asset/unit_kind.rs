//! A kind of hero or enemy.

use serde::{Deserialize, Serialize};

use super::Definition;
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};
use crate::grid::Mover;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Party,
    Enemy,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Unit", deny_unknown_fields)]
pub(crate) struct UnitKind {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub icon: String,
    pub model: Id,
    pub health: u32,
    pub speed: u32,
    #[serde(default = "one_cell")]
    pub size: u8,
    #[serde(default)]
    pub flies: bool,
    pub skills: Vec<Id>,
    /// Those that it can spend points on.
    #[serde(default)]
    pub feats: Vec<Id>,
    /// A kind with a brain is an enemy, and one without is a hero.
    #[serde(default)]
    pub brain: Option<Brain>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Brain {
    /// How far it sees while it leads a dormant pack, in cells.
    pub sight: u32,
    /// The behaviour tree for each state.
    pub dormant: Id,
    pub engaged: Id,
}

fn one_cell() -> u8 {
    1
}

impl UnitKind {
    pub fn mover(&self) -> Mover {
        Mover {
            size: self.size,
            flies: self.flies,
        }
    }

    pub fn side(&self) -> Side {
        if self.brain.is_some() {
            Side::Enemy
        } else {
            Side::Party
        }
    }
}

impl Definition for UnitKind {
    const NOUN: &str = "unit";

    fn id(&self) -> &Id {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        content.models.resolve(&self.model, "model", report);
        report.within("health", self.health, 1..=limits::HEALTH);
        report.within("speed", self.speed, 0..=limits::REACH);
        // Attack slots surround one cell, so a hero cannot be larger.
        report.within(
            "size",
            self.size,
            1..=if self.brain.is_some() { 4 } else { 1 },
        );
        for (i, skill) in self.skills.iter().enumerate() {
            content.skills.resolve(skill, format!("skills.{i}"), report);
        }
        for (i, feat) in self.feats.iter().enumerate() {
            content.feats.resolve(feat, format!("feats.{i}"), report);
        }
        if let Some(brain) = &self.brain {
            report.within("brain.sight", brain.sight, 0..=limits::REACH);
            content
                .trees
                .resolve(&brain.dormant, "brain.dormant", report);
            content
                .trees
                .resolve(&brain.engaged, "brain.engaged", report);
        }
    }
}
