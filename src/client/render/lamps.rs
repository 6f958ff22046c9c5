//! Lamps: point lights, spotlights and fires, and the walls that stop their light.

use bevy::prelude::*;

use super::material::LampUniform;
use super::palette::{self, linear};
use crate::grid::{Cell, Grid};

/// A lamp's shadow is kept as how far its light gets along this many rays, a byte for each.
const RAYS: usize = 64;
pub(super) const SHADOW_VECTORS: usize = RAYS / 16;
/// A lamp that is higher than this above the ground shines over walls.
const WALL_HEIGHT: f32 = 2.2;
/// Light gets this far into a wall's cell, so that the face towards it is lit.
const DEPTH_IN_WALL: f32 = 0.5;

/// A point light or a spotlight. Only those nearest to the camera's focus are lit.
#[derive(Component, Clone, Copy)]
pub(crate) struct Lamp {
    pub color: Vec3,
    pub range: f32,
    pub cone: Option<Cone>,
    pub flickers: bool,
}

/// A spotlight's direction, and the angles across its cone and its bright middle, in degrees.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub direction: Vec3,
    pub angle: f32,
    pub inner_angle: Option<f32>,
}

impl Lamp {
    /// Returns firelight. It subtracts blue, or snow in daylight could look no warmer.
    pub fn fire() -> Self {
        let color = linear(palette::FIRE) * Vec3::new(0.36, 0.16, 0.0) - Vec3::Z * 0.2;
        Self {
            color,
            range: 3.0,
            cone: None,
            flickers: true,
        }
    }

    /// Returns the lamp as it looks in that much darkness, in which a fire lights far more.
    pub(super) fn in_darkness(self, darkness: f32) -> Self {
        if !self.flickers {
            return self;
        }
        Self {
            color: self.color.lerp(linear(palette::FIRE) * 0.85, darkness),
            range: self.range * (1.0 + 0.5 * darkness),
            ..self
        }
    }

    pub(super) fn uniform(self, at: Vec3, has_a_shadow: bool) -> LampUniform {
        let cosine = |degrees: f32| (degrees / 2.0).to_radians().cos();
        // A cosine below -1 takes in every direction.
        let cone = self.cone.map_or(Vec3::Y.extend(-4.0), |it| {
            it.direction.extend(cosine(it.angle))
        });
        let fade = self
            .cone
            .and_then(|it| it.inner_angle)
            .map_or(0.45 * (1.0 - cone.w), |inner| cosine(inner) - cone.w);
        LampUniform {
            place: at.extend(self.range.powi(-2)),
            color: self.color.extend(if self.flickers { 0.45 } else { 0.0 }),
            cone,
            edges: Vec4::new(
                1.0 / fade.max(1e-4),
                if has_a_shadow { self.range } else { 0.0 },
                0.0,
                0.0,
            ),
        }
    }

    /// Returns the share of its range that the light gets along each ray, unless no wall stops any.
    pub(super) fn shadow(self, at: Vec3, grid: &Grid) -> Option<[UVec4; SHADOW_VECTORS]> {
        (at.y - super::drawn_height(grid, at.xz()) < WALL_HEIGHT).then_some(())?;
        let shares: [u8; RAYS] = std::array::from_fn(|ray| {
            (255.0 * reach(at.xz(), direction_of(ray), self.range, grid) / self.range) as u8
        });
        let word = |i: usize| u32::from_le_bytes(shares.as_chunks().0[i]);
        shares.iter().any(|&share| share < u8::MAX).then(|| {
            std::array::from_fn(|i| {
                UVec4::from(std::array::from_fn::<_, 4, _>(|j| word(4 * i + j)))
            })
        })
    }
}

/// The rays are spread evenly round a diamond and not a circle, which spares the shader an arc tangent.
fn direction_of(ray: usize) -> Vec2 {
    let turn = (ray as f32 + 0.5) * 4.0 / RAYS as f32;
    let (x, side) = if turn < 2.0 {
        (1.0 - turn, 1.0)
    } else {
        (turn - 3.0, -1.0)
    };
    Vec2::new(x, side * (1.0 - x.abs())).normalize()
}

/// Returns how far light gets. A brazier is a wall itself, so the lamp's own cell does not count.
fn reach(from: Vec2, direction: Vec2, range: f32, grid: &Grid) -> f32 {
    let stops = |distance: &f32| {
        let cell = Cell::containing(from + direction * *distance);
        cell != Cell::containing(from) && grid.contains(cell) && grid.is_wall(cell)
    };
    let mut distances = (1..)
        .map(|i| i as f32 * 0.2)
        .take_while(|&distance| distance < range);
    distances
        .find(stops)
        .map_or(range, |distance| distance + DEPTH_IN_WALL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_reaches_the_face_of_a_wall_and_not_the_floor_behind_it() {
        let grid = Grid::from_picture("...#.#...").unwrap();
        let [west, east] =
            [Vec2::NEG_X, Vec2::X].map(|way| reach(Vec2::new(3.0, 0.0), way, 5.0, &grid));
        assert!(west == 5.0 && (1.5..2.5).contains(&east), "{west}, {east}");
    }
}
