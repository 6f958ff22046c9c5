//! Land beyond the water and the chasms round a map. Open sea and open air would leave half of the picture empty,
//! and a chasm shows its depth only by its far wall.

use std::collections::HashMap;

use bevy::prelude::*;

use super::land::{CHASM_FLOOR, Land};
use super::sides::lit;
use crate::client::render::{MeshBuilder, Shade};
use crate::grid::{Cell, DIRECTIONS, Edge, SIDES, Terrain};

/// No far shore is nearer to the map than this many cells, or it would seem to be in reach.
const GAP: f32 = 2.5;
/// Farther out than this, a skerry would be a stain in the fog.
const FARTHEST_SKERRY: f32 = 7.0;
/// Water that is narrower than twice this many cells is a river, which has no skerries.
const OPEN_WATER: i32 = 3;
/// Each tier of a skerry begins where the noise passes a threshold, and has a height over the water. The highest is first.
const SKERRY_TIERS: [(f32, f32); 2] = [(0.7, 1.15), (0.47, 0.55)];
const FAR_WALL: f32 = 0.4;
/// The share of the cells of a wide chasm that a pinnacle rises from.
const PINNACLE_SHARE: f32 = 0.2;

impl Land {
    /// Returns the cells of water and chasm round the map that are land instead, with their heights.
    pub(super) fn find_far_shores(&self) -> HashMap<Cell, f32> {
        if !self.has_rugged_wilderness() || self.grid.edge() == Edge::Cliff {
            return HashMap::new();
        }
        let shore = |cell: Cell| match self.column(cell) {
            (Terrain::Chasm, _) => self.far_wall(cell),
            (Terrain::Water, surface) => Some(surface + self.skerry(cell)?),
            _ => None,
        };
        self.wilderness()
            .filter(|cell| self.distance_outside(cell.centre()) > GAP)
            .filter_map(|cell| Some((cell, shore(cell)?)))
            .collect()
    }

    /// The wall draws away along the map's sides, since on the camera's side it would hide the map's own cliffs.
    fn far_wall(&self, cell: Cell) -> Option<f32> {
        let at = cell.centre();
        let gap =
            GAP + 0.5 + 1.5 * self.noise_at(at - 47.0, Vec2::splat(2.0)) + 0.6 * at.y.max(0.0);
        let crag = self.crags.get(&cell).map_or(0.0, |rise| 0.5 * rise);
        (self.distance_outside(at) > gap && cell.y < self.grid.size().y - 2)
            .then_some(FAR_WALL + crag)
    }

    fn skerry(&self, cell: Cell) -> Option<f32> {
        let noise = self.noise_at(cell.centre() - 83.0, Vec2::new(1.7, 2.3));
        let (_, height) = SKERRY_TIERS.into_iter().find(|&(least, _)| noise > least)?;
        let is_open = |&side: &IVec2| self.column(cell + side * OPEN_WATER).0 == Terrain::Water;
        let is_near = self.distance_outside(cell.centre()) < FARTHEST_SKERRY;
        (is_near && SIDES.iter().all(is_open)).then_some(height)
    }
}

/// Adds a spike of rock to some cells of a wide chasm. Its tip is far under the brink, so that it is no place to stand.
pub(super) fn add_pinnacle(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell) {
    let random = |salt| land.random(cell, salt);
    let is_open = |way: IVec2| land.column(cell + way).0 == Terrain::Chasm;
    if random(44) > PINNACLE_SHARE
        || land.distance_outside(cell.centre()) > 2.0 * GAP
        || land.grid.edge() == Edge::Cliff
        || !is_open(IVec2::ZERO)
        || !DIRECTIONS.into_iter().all(is_open)
    {
        return;
    }
    let middle = cell.centre() + Vec2::new(random(45), random(46)) - 0.5;
    let tip = middle
        .extend(CHASM_FLOOR * (0.15 + 0.35 * random(47)))
        .xzy();
    let foot = |i: u8| {
        let way = Vec2::from_angle(-1.571 * f32::from(i % 4) + 6.0 * random(48));
        (middle + way * (0.55 + 0.4 * random(49 + u64::from(i % 4))))
            .extend(CHASM_FLOOR)
            .xzy()
    };
    for i in 0..4 {
        mesh.face(
            &[foot(i), foot(i + 1), tip],
            lit(land, shade, land.rock_color() * 1.4),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    /// Returns the far shores of a map that is 30 cells wide, with this `rim` for its first and last rows.
    fn far_shores(rim: &str) -> Vec<Cell> {
        let map = format!("{rim} W{}d {rim}", ".".repeat(28));
        let level = level(&TestGame::level_text(&map, ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        for &cell in land.far_shores.keys() {
            assert_eq!(land.column(cell).0, Terrain::Floor);
            assert!(land.distance_outside(cell.centre()) > GAP);
        }
        land.far_shores.into_keys().collect()
    }

    #[test]
    fn a_chasm_has_a_far_wall_behind_the_map_and_none_before_it() {
        let wall = far_shores(&"_".repeat(30));
        assert!((5..25).all(|x| wall.contains(&Cell::new(x, -6))));
        assert!(wall.iter().all(|cell| cell.y < 1));
    }

    #[test]
    fn the_sea_has_a_few_skerries_and_a_river_has_none() {
        let skerries = far_shores(&"~".repeat(30)).len();
        assert!((10..250).contains(&skerries), "{skerries}");
        assert_eq!(far_shores(&format!("{0}~~{0}", ".".repeat(14))), []);
    }
}
