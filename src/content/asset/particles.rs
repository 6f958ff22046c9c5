//! A burst of shards: sparks, snow, bone dust.

use serde::Deserialize;

use super::{Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Particles {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id,
    /// For each cell that it is shown on.
    pub count: u32,
    pub colors: Vec<Rgb>,
    pub size: f32,
    /// Cells a second.
    pub speed: f32,
    /// Negative for things that rise.
    pub gravity: f32,
    pub seconds: f32,
}

impl Definition for Particles {
    const NOUN: &str = "particles";

    fn id(&self) -> &Id {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        report.within("count", self.count, 1..=200);
        report.within("size", self.size, 0.01..=2.0);
        report.within("speed", self.speed, 0.0..=50.0);
        report.within("gravity", self.gravity, -50.0..=50.0);
        report.within("seconds", self.seconds, 0.05..=10.0);
        if self.colors.is_empty() {
            report.error("colors", "particles need at least one colour");
        }
    }
}
