//! A burst of shards: sparks, snow, bone dust.

use serde::Deserialize;

use super::{Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id};

#[derive(Clone, Debug, Deserialize)]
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
    /// How much of its speed goes sideways.
    #[serde(default = "usual_spread")]
    pub spread: f32,
    /// Of the patch that they start in.
    #[serde(default = "usual_radius")]
    pub radius: f32,
    /// How quickly they slow down.
    #[serde(default)]
    pub drag: f32,
    /// Radians a second.
    #[serde(default = "usual_spin")]
    pub spin: f32,
    /// Radians a second, about the middle of the burst.
    #[serde(default)]
    pub swirl: f32,
    /// Over 1, a shard is a streak this many times as long as it is wide, which points where it flies.
    #[serde(default = "unstretched")]
    pub stretch: f32,
    /// Cells above the usual place that they start at.
    #[serde(default)]
    pub lift: f32,
    /// What `size` is multiplied by, at shares of a shard's life.
    #[serde(default = "usual_sizes")]
    pub sizes: Vec<(f32, f32)>,
    /// The colours that a shard turns to from its own, at shares of its life.
    #[serde(default)]
    pub gradient: Vec<(f32, Rgb)>,
}

fn usual_spread() -> f32 {
    1.0
}

fn unstretched() -> f32 {
    1.0
}

fn usual_radius() -> f32 {
    0.35
}

fn usual_spin() -> f32 {
    6.0
}

fn usual_sizes() -> Vec<(f32, f32)> {
    vec![(0.0, 1.0), (0.5, 0.94), (0.8, 0.6), (1.0, 0.0)]
}

impl Particles {
    /// In `sizes`.
    pub const LARGEST_SHARE: f32 = 3.0;

    pub fn size_at(&self, age: f32) -> f32 {
        let (from, to, share) = between(
            (0.0, self.sizes.first().map_or(1.0, |it| it.1)),
            &self.sizes,
            age,
        );
        from + (to - from) * share
    }

    pub fn color_at(&self, own: Rgb, age: f32) -> Rgb {
        let (from, to, share) = between((0.0, own), &self.gradient, age);
        Rgb([0, 1, 2].map(|i| {
            (f32::from(from.0[i]) * (1.0 - share) + f32::from(to.0[i]) * share).round() as u8
        }))
    }
}

/// The values on each side of `age`, and how far it is from the one to the other. The stops may be in any order.
fn between<T: Copy>(first: (f32, T), stops: &[(f32, T)], age: f32) -> (T, T, f32) {
    let by_age = |a: &&(f32, T), b: &&(f32, T)| a.0.total_cmp(&b.0);
    let before = stops
        .iter()
        .filter(|stop| stop.0 <= age)
        .max_by(by_age)
        .unwrap_or(&first);
    let after = stops
        .iter()
        .filter(|stop| stop.0 > age)
        .min_by(by_age)
        .unwrap_or(before);
    (
        before.1,
        after.1,
        ((age - before.0) / (after.0 - before.0).max(1e-6)).clamp(0.0, 1.0),
    )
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
        report.within("spread", self.spread, 0.0..=4.0);
        report.within("radius", self.radius, 0.0..=8.0);
        report.within("drag", self.drag, 0.0..=20.0);
        report.within("spin", self.spin, 0.0..=50.0);
        report.within("swirl", self.swirl, -50.0..=50.0);
        report.within("stretch", self.stretch, 1.0..=12.0);
        report.within("lift", self.lift, -1.0..=8.0);
        for (i, &(age, size)) in self.sizes.iter().enumerate() {
            report.within(format!("sizes.{i}.0"), age, 0.0..=1.0);
            report.within(format!("sizes.{i}.1"), size, 0.0..=Self::LARGEST_SHARE);
        }
        for (i, &(age, _)) in self.gradient.iter().enumerate() {
            report.within(format!("gradient.{i}.0"), age, 0.0..=1.0);
        }
        if self.colors.is_empty() {
            report.error("colors", "particles need at least one colour");
        }
    }
}
