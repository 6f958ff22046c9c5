//! Key poses for a model's limbs. Any animation fits any model.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use serde::Deserialize;

use super::model::check_vector;
use super::{AssetRole, Definition, Limb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Animation {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub seconds: f32,
    /// The share of the animation that plays before a skill's next event is shown.
    #[serde(default)]
    pub impact: f32,
    /// The keyframes of each limb. A limb starts and ends at rest, unless it has a key at 0 or at
    /// 1.
    pub limbs: BTreeMap<Limb, Vec<Keyframe>>,
    #[serde(default)]
    pub swoosh: Option<Swoosh>,
}

/// The bright arc that a weapon leaves in the air. It sweeps from the model's right to its left.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Swoosh {
    /// The shares of the animation between which the arc sweeps.
    pub from: f32,
    pub to: f32,
    pub radius: f32,
    /// The degrees that it sweeps through, evenly about straight ahead.
    pub angle: f32,
    /// The degrees by which its right end is raised: 0 is level, and 90 comes from overhead.
    #[serde(default)]
    pub tilt: f32,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename = "Key", deny_unknown_fields)]
pub(crate) struct Keyframe {
    /// The time of the keyframe, from 0 to 1.
    pub at: f32,
    /// The rotation, in degrees about x, y and z.
    #[serde(default)]
    pub turn: Vec3,
    #[serde(default)]
    pub shift: Vec3,
}

impl Definition for Animation {
    const NOUN: &str = "animation";
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        report.within("seconds", self.seconds, 0.05..=10.0);
        report.within("impact", self.impact, 0.0..=1.0);
        if let Some(swoosh) = self.swoosh {
            if report.within("swoosh.from", swoosh.from, 0.0..=1.0) {
                report.within("swoosh.to", swoosh.to, swoosh.from..=1.0);
            }
            report.within("swoosh.radius", swoosh.radius, 0.1..=8.0);
            report.within("swoosh.angle", swoosh.angle, -1440.0..=1440.0);
            report.within("swoosh.tilt", swoosh.tilt, -90.0..=90.0);
        }
        for (limb, keys) in &self.limbs {
            let mut earliest = 0.0;
            for (i, key) in keys.iter().enumerate() {
                if report.within(format!("limbs.{limb:?}.{i}.at"), key.at, earliest..=1.0) {
                    earliest = key.at;
                }
                check_vector(
                    &format!("limbs.{limb:?}.{i}.turn"),
                    key.turn,
                    1440.0,
                    report,
                );
                check_vector(
                    &format!("limbs.{limb:?}.{i}.shift"),
                    key.shift,
                    16.0,
                    report,
                );
            }
        }
    }
}
