//! Roads, floors and ice that cover a level's ground. They change how it looks, and no rule.

use bevy::math::{Rect, Vec2, Vec2Swizzles};
use serde::{Deserialize, Serialize};

use super::shaping::MAX_COORDINATE;
use crate::content::Rgb;
use crate::content::read::Report;

/// A rectangle in which floor cells show stone, earth or ice, in place of snow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paving {
    pub at: Vec2,
    pub size: Vec2,
    pub color: Rgb,
    /// How much snow has drifted over the paving, from 0 to 1.
    #[serde(default)]
    pub drift: f32,
    #[serde(default)]
    pub pattern: PavingPattern,
    /// The rotation of a plain paving, in degrees, as a prop's.
    #[serde(default, skip_serializing_if = "crate::content::is_default")]
    pub turn: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum PavingPattern {
    #[default]
    Plain,
    /// Plain, with the ruts of wheels along its longer side.
    Road,
    Flagstones,
    /// Large cracked sheets.
    Ice,
    /// Planks that lie across its longer side.
    Boards,
    /// Shallow water, which has no shore where it meets the deep.
    Shallows,
}

impl Paving {
    pub fn check(&self, index: usize, report: &mut Report) {
        for axis in 0..2 {
            report.within(
                format!("paving.{index}.at.{axis}"),
                self.at[axis],
                -MAX_COORDINATE..=MAX_COORDINATE,
            );
            report.within(
                format!("paving.{index}.size.{axis}"),
                self.size[axis],
                0.0..=MAX_COORDINATE,
            );
        }
        report.within(format!("paving.{index}.drift"), self.drift, 0.0..=1.0);
        let turn = format!("paving.{index}.turn");
        report.within(&turn, self.turn, -360.0..=360.0);
        report.require(
            self.turn == 0.0 || self.pattern == PavingPattern::Plain,
            turn,
            "only a `Plain` paving can be turned",
        );
    }

    /// Returns a point as the paving's own axes measure it from its middle.
    pub fn local(&self, point: Vec2) -> Vec2 {
        Vec2::from_angle(self.turn.to_radians()).rotate(point - self.at)
    }

    /// Returns the upright rectangle that holds it.
    pub fn bounds(&self) -> Rect {
        let way = Vec2::from_angle(self.turn.to_radians()).abs();
        Rect::from_center_size(self.at, way.x * self.size + way.y * self.size.yx())
    }
}
