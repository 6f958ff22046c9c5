//! Tints the ground by its height, so that each tier of a hill has a shade of its own.

use bevy::prelude::*;

use super::land::cell_ground;
use crate::client::render::palette::linear;
use crate::client::render::{Daylight, level_height};
use crate::content::Level;

/// High ground is warmer than the rest, as if it alone caught the sun.
const WARMTH: Vec3 = Vec3::new(1.1, 1.0, 0.86);
/// The most that high ground is brightened, where the light is dim or the ground is dark.
const MAX_GAIN: f32 = 1.9;
/// A road or a floor on the highest tier keeps a little of its own colour.
const UPLAND_SHARE: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct HeightTint {
    /// The height that most of the map lies at.
    pub usual: f32,
    /// How far the map's ground reaches below and above that. Each is at least one level.
    below: f32,
    above: f32,
    /// The light on level ground.
    light: Vec3,
    upland: Option<Vec3>,
}

impl HeightTint {
    pub fn of(level: &Level) -> Self {
        let grid = &level.grid;
        let open = grid
            .cells()
            .filter(|&it| grid.terrain(it).is_passable(false));
        let mut heights = Vec::from_iter(open.map(|cell| cell_ground(grid, cell).y));
        heights.sort_by(f32::total_cmp);
        let usual = heights.get(heights.len() / 2).copied().unwrap_or(0.0);
        let reach = |end: Option<&f32>| {
            end.map_or(0.0, |it| (it - usual).abs())
                .max(level_height(grid))
        };
        Self {
            usual,
            below: reach(heights.first()),
            above: reach(heights.last()),
            light: Daylight::of(level).on_level_ground(),
            upland: level.scenery.upland.map(linear),
        }
    }

    /// Returns the colour at a height of ground that is `albedo` in full sun. At the usual height it has
    /// `dimness` of the `shade`. The map's own heights share out the range, so that no two look alike.
    pub fn apply(&self, albedo: Vec3, (shade, dimness): (Vec3, f32), height: f32) -> Vec3 {
        let usual = albedo * Vec3::ONE.lerp(shade, dimness);
        let rise = height - self.usual;
        let (extreme, share) = if rise < 0.0 {
            (albedo * shade * 0.8, -rise / self.below)
        } else if let Some(upland) = self.upland {
            (albedo.lerp(upland, UPLAND_SHARE), rise / self.above)
        } else {
            let headroom = 0.8 / (albedo * WARMTH * self.light).max_element();
            (
                albedo * WARMTH * headroom.clamp(0.96, MAX_GAIN),
                rise / self.above,
            )
        };
        // The eye sees ratios, so the shades are evenly spaced in their logarithms.
        let ratio = extreme.max(Vec3::splat(1e-4)) / usual.max(Vec3::splat(1e-4));
        usual * ratio.powf(share.powf(0.8).min(1.25))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::battle::scene::land::Land;
    use crate::grid::Cell;

    #[test]
    fn each_tier_of_a_hill_is_brighter_than_the_last_by_day_and_more_so_at_night_or_with_an_upland()
    {
        let night = r##"lights: [Directional(bearing: 215, elevation: 38, color: "#c8f0e6", strength: 0.42)], environment: (above: "#66749c")"##;
        let moor = r##"scenery: (ground: "#748a50", upland: "#f0eee0")"##;
        for (look, least_ratio) in [("", 1.07), (night, 1.18), (moor, 1.3)] {
            let land = Land::of_map("W...... 1234... ......d", look);
            let shades = [4, 0, 1, 2, 3].map(|x| {
                let height = land.column(Cell::new(x, 1)).1;
                land.snow_color(&land, Vec2::ZERO, height).y
            });
            assert!(
                shades.is_sorted_by(|low, high| high / low > least_ratio),
                "{shades:?}"
            );
        }
    }
}
