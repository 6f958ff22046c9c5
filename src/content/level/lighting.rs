//! A level's own lights, sky and environment light. They change how it looks, and no rule.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::file::{LevelFile, one};
use super::interactables::within_limit;
use super::shaping::MAX_COORDINATE;
use crate::content::read::Report;
use crate::content::{Rgb, limits};

const MAX_STRENGTH: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Light {
    /// A sun or a moon. The first takes the place of the usual sun, and casts the shadows.
    Directional {
        /// The direction of the light, in degrees clockwise from the top of the map.
        bearing: f32,
        /// The angle above the horizon, in degrees.
        elevation: f32,
        #[serde(default = "white")]
        color: Rgb,
        #[serde(default = "one")]
        strength: f32,
    },
    Point {
        at: Vec2,
        /// The height above the ground, in cells.
        #[serde(default = "one")]
        lift: f32,
        /// The distance at which the light has faded to nothing.
        #[serde(default = "lamp_range")]
        range: f32,
        #[serde(default = "white")]
        color: Rgb,
        #[serde(default = "one")]
        strength: f32,
    },
    Spot {
        at: Vec2,
        #[serde(default = "spot_lift")]
        lift: f32,
        /// The point on the ground that the light shines at.
        aim: Vec2,
        /// The full angle of the cone, in degrees.
        #[serde(default = "spot_angle")]
        angle: f32,
        /// The full angle of the cone's bright middle, beyond which it fades to its rim.
        #[serde(default)]
        inner_angle: Option<f32>,
        #[serde(default = "spot_range")]
        range: f32,
        #[serde(default = "white")]
        color: Rgb,
        #[serde(default = "one")]
        strength: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sky {
    /// The colour at the horizon, which is also that of the fog round the map.
    pub horizon: Rgb,
    #[serde(default)]
    pub zenith: Option<Rgb>,
}

/// Ambient light, which comes from all round and is all that reaches the shade.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Environment {
    pub above: Rgb,
    #[serde(default)]
    pub below: Option<Rgb>,
    #[serde(default = "one")]
    pub strength: f32,
}

fn white() -> Rgb {
    Rgb::hex(0xffffff)
}

fn lamp_range() -> f32 {
    5.0
}

fn spot_lift() -> f32 {
    4.0
}

fn spot_angle() -> f32 {
    45.0
}

fn spot_range() -> f32 {
    14.0
}

pub(super) fn check(file: &LevelFile, report: &mut Report) {
    report.within("snowfall", file.snowfall, 0.0..=1.0);
    for (i, paving) in within_limit(&file.paving, "paving", report) {
        paving.check(i, report);
    }
    if let Some(environment) = file.environment {
        report.within(
            "environment.strength",
            environment.strength,
            0.0..=MAX_STRENGTH,
        );
    }
    let mut suns = 0;
    for (i, light) in file.lights.iter().enumerate() {
        let mut within = |field: &str, value, range| {
            report.within(format!("lights.{i}.{field}"), value, range);
        };
        let (Light::Directional { strength, .. }
        | Light::Point { strength, .. }
        | Light::Spot { strength, .. }) = *light;
        within("strength", strength, 0.0..=MAX_STRENGTH);
        if let Light::Point {
            at, lift, range, ..
        }
        | Light::Spot {
            at, lift, range, ..
        } = *light
        {
            within("at.0", at.x, -MAX_COORDINATE..=MAX_COORDINATE);
            within("at.1", at.y, -MAX_COORDINATE..=MAX_COORDINATE);
            within("lift", lift, -16.0..=limits::REACH as f32);
            within("range", range, 0.5..=limits::REACH as f32);
        }
        match *light {
            Light::Point { .. } => {}
            Light::Spot {
                aim,
                angle,
                inner_angle,
                ..
            } => {
                if let Some(inner) = inner_angle {
                    within("inner_angle", inner, 0.0..=angle);
                }
                within("aim.0", aim.x, -MAX_COORDINATE..=MAX_COORDINATE);
                within("aim.1", aim.y, -MAX_COORDINATE..=MAX_COORDINATE);
                within("angle", angle, 1.0..=179.0);
            }
            Light::Directional {
                bearing, elevation, ..
            } => {
                within("bearing", bearing, -360.0..=360.0);
                within("elevation", elevation, 1.0..=90.0);
                suns += 1;
                if suns == limits::SUNS + 1 {
                    let most = limits::SUNS;
                    let message =
                        format!("this makes more directional lights than the limit of {most}");
                    report.error(format!("lights.{i}"), message);
                }
            }
        }
    }
}
