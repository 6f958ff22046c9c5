//! How high the ground is drawn.

use bevy::math::Vec2;

use crate::grid::{Grid, LEVEL_HEIGHT};

/// A step of the ground is drawn this high, which is more than it measures, so that it reads from above.
pub(crate) const STEP_HEIGHT: f32 = 0.6;

/// Returns how high one level is drawn. Sculpted ground keeps the shape that it was given.
pub(crate) fn level_height(grid: &Grid) -> f32 {
    if grid.is_sculpted() {
        LEVEL_HEIGHT
    } else {
        STEP_HEIGHT
    }
}

/// Returns how high the ground is drawn at a point.
pub(crate) fn drawn_height(grid: &Grid, point: Vec2) -> f32 {
    grid.ground_height(point) * (level_height(grid) / LEVEL_HEIGHT)
}
