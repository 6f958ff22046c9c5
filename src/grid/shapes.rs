//! Discs, lines and cones, in whole numbers.

use bevy::math::{IVec2, ops};
use line_drawing::Bresenham;

use super::Cell;

/// Whether `offset` lies in a disc. Adding `radius` rounds the disc off, where `radius²` alone
/// would leave four spikes.
pub(crate) fn in_disc(offset: IVec2, radius: u32) -> bool {
    let radius = i64::from(radius);
    offset.as_i64vec2().length_squared() <= radius * radius + radius
}

pub(crate) fn disc(centre: Cell, radius: u32) -> impl Iterator<Item = Cell> {
    let span = -(radius as i32)..=radius as i32;
    span.clone()
        .flat_map(move |y| span.clone().map(move |x| IVec2::new(x, y)))
        .filter(move |&offset| in_disc(offset, radius))
        .map(move |offset| centre + offset)
}

/// The Bresenham cells from `from` to `to`, both included.
pub(crate) fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    Bresenham::new(from.into(), to.into()).map(Cell::from)
}

pub(crate) struct Cone {
    apex: Cell,
    axis: IVec2,
    /// The sine and cosine of half the angle, in units of 1/[`Cone::SCALE`].
    sin: i64,
    cos: i64,
}

impl Cone {
    const SCALE: i64 = 1 << 12;

    /// `degrees` is the whole angle, at most 180.
    pub fn new(apex: Cell, aim: Cell, degrees: u32) -> Self {
        let (sin, cos) = ops::sin_cos((degrees as f32 / 2.0).to_radians());
        let fixed = |ratio: f32| (ratio * Self::SCALE as f32).round() as i64;
        Self {
            apex,
            axis: aim - apex,
            sin: fixed(sin),
            cos: fixed(cos),
        }
    }

    /// Whether a round body touches the cone. The test uses the point of the body that is nearest
    /// to the cone's axis.
    pub fn touches(&self, corner: Cell, size: u8) -> bool {
        let (axis, size) = (self.axis.as_i64vec2(), i64::from(size));
        // The offset is doubled, because the centre of an even-sized body lies between cells.
        let centre = (corner - self.apex).as_i64vec2() * 2 + (size - 1);
        let axis_length = (axis.length_squared() * Self::SCALE * Self::SCALE).isqrt();
        let along = axis.dot(centre) * Self::SCALE;
        let across = (axis.perp_dot(centre).abs() * Self::SCALE - size * axis_length).max(0);
        along >= 0 && across * self.cos <= along * self.sin
    }
}
