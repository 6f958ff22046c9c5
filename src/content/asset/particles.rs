//! A burst of shards: sparks, snow, bone dust.

use serde::Deserialize;

use super::{AssetRole, Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Model};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Particles {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    /// The number of particles for each cell that the effect is shown on.
    pub count: u32,
    pub colors: Vec<Rgb>,
    pub size: f32,
    /// The starting speed, in cells a second.
    pub speed: f32,
    /// The downward acceleration. It is negative for particles that rise.
    pub gravity: f32,
    pub seconds: f32,
    /// How much of a particle's speed goes sideways.
    #[serde(default = "default_spread")]
    pub spread: f32,
    /// The radius of the patch that particles start in.
    #[serde(default = "default_radius")]
    pub radius: f32,
    /// How quickly particles slow down.
    #[serde(default)]
    pub drag: f32,
    /// How fast each particle tumbles, in radians a second.
    #[serde(default = "default_spin")]
    pub spin: f32,
    /// How fast particles circle the middle of the burst, in radians a second.
    #[serde(default)]
    pub swirl: f32,
    /// Above 1, a particle is a streak this many times as long as it is wide, which points where it
    /// flies.
    #[serde(default = "default_stretch")]
    pub stretch: f32,
    /// Whether each is a tongue of fire, yellow at its foot and red at its tip.
    #[serde(default)]
    pub flame: bool,
    /// Whether each is a round puff, as of smoke.
    #[serde(default)]
    pub puff: bool,
    /// Whether a skill shows one burst in the middle of its cells, in place of one on each.
    #[serde(default)]
    pub centred: bool,
    /// How fast a skill's bursts spread from its user, in cells a second. At 0 they all begin at once.
    #[serde(default)]
    pub sweep: f32,
    /// The radius of the ring that spreads over the ground from a burst. There is none at 0.
    #[serde(default)]
    pub ring: f32,
    /// How many cells above the usual height particles start.
    #[serde(default)]
    pub lift: f32,
    /// The size curve: pairs of an age from 0 to 1, and a multiplier of `size`.
    #[serde(default = "default_sizes")]
    pub sizes: Vec<(f32, f32)>,
    /// The colour curve: pairs of an age from 0 to 1, and the colour that a particle has turned to
    /// by then.
    #[serde(default)]
    pub gradient: Vec<(f32, Rgb)>,
    /// The model that a burst leaves on the ground, such as a scorch mark.
    #[serde(default)]
    pub leaves: Option<Id<Model>>,
}

fn default_spread() -> f32 {
    1.0
}

fn default_stretch() -> f32 {
    1.0
}

fn default_radius() -> f32 {
    0.35
}

fn default_spin() -> f32 {
    6.0
}

fn default_sizes() -> Vec<(f32, f32)> {
    vec![(0.0, 1.0), (0.5, 0.94), (0.8, 0.6), (1.0, 0.0)]
}

impl Particles {
    /// The largest multiplier that `sizes` may hold.
    pub const MAX_SIZE_MULTIPLIER: f32 = 3.0;

    /// Returns how long the effect takes to spread over a distance.
    pub fn seconds_to_sweep(&self, distance: f32) -> f32 {
        if self.sweep > 0.0 {
            distance / self.sweep
        } else {
            0.0
        }
    }

    pub fn size_at(&self, age: f32) -> f32 {
        let (from, to, share) = surrounding_stops(
            (0.0, self.sizes.first().map_or(1.0, |it| it.1)),
            &self.sizes,
            age,
        );
        from + (to - from) * share
    }

    pub fn color_at(&self, own: Rgb, age: f32) -> Rgb {
        let (from, to, share) = surrounding_stops((0.0, own), &self.gradient, age);
        Rgb([0, 1, 2].map(|i| {
            (f32::from(from.0[i]) * (1.0 - share) + f32::from(to.0[i]) * share).round() as u8
        }))
    }
}

/// Returns the stops on each side of `age`, and the share of the way from the first to the second.
/// The stops may be in any order.
fn surrounding_stops<T: Copy>(first: (f32, T), stops: &[(f32, T)], age: f32) -> (T, T, f32) {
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
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn models_mut(&mut self) -> Vec<&mut Id<Model>> {
        self.leaves.iter_mut().collect()
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        if let Some(model) = &self.leaves {
            content.resolve_model(model, "leaves", report);
        }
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
        report.within("sweep", self.sweep, 0.0..=100.0);
        report.within("ring", self.ring, 0.0..=8.0);
        report.within("lift", self.lift, -1.0..=8.0);
        for (i, &(age, size)) in self.sizes.iter().enumerate() {
            report.within(format!("sizes.{i}.0"), age, 0.0..=1.0);
            report.within(
                format!("sizes.{i}.1"),
                size,
                0.0..=Self::MAX_SIZE_MULTIPLIER,
            );
        }
        for (i, &(age, _)) in self.gradient.iter().enumerate() {
            report.within(format!("gradient.{i}.0"), age, 0.0..=1.0);
        }
        if self.colors.is_empty() {
            report.error("colors", "particles need at least one colour");
        }
    }
}
