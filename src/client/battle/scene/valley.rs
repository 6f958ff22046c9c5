//! The land before a map, which falls away to a misty valley or to the sea. A summit has the valley all round it.
//!
//! A bank there would turn its face from the camera, and nobody could tell whether it was above the map or below it.

use std::collections::HashMap;

use bevy::prelude::*;

use super::land::{CHASM_FLOOR, Land, WATER_DEPTH, cell_ground};
use crate::grid::{Cell, DIRECTIONS, Edge, Terrain, disc};

const VALLEY_FLOOR: f32 = CHASM_FLOOR - 1.0;
/// The land between a chasm and the sea is this many cells wide, and stands this far over the water.
const HEADLAND: u32 = 2;
const RIM: f32 = 0.45;
/// Beside the map, the valley begins at this share of the way from its back to its front.
const BEGINS: f32 = 0.55;
/// A map with this many cells of water in its last row lies by the sea. Less is a river, which falls into the valley.
const COAST: usize = 6;
/// The mist begins at this height, and has this share of the colour on the valley's floor.
const MIST_TOP: f32 = -1.3;
const THICKEST_MIST: f32 = 0.5;
/// The wilderness has this share of mist beside the map, and this share from so many cells away.
const NEAR_MIST: f32 = 0.04;
const FAR_MIST: f32 = 0.5;
const FAR: f32 = 7.0;

impl Land {
    /// Returns the cells of the valley, each with its terrain and its height.
    pub(super) fn find_valley(&self) -> HashMap<Cell, (Terrain, f32)> {
        let grid = &self.level.grid;
        if !self.has_rugged_wilderness() {
            return HashMap::new();
        }
        if grid.edge() == Edge::Cliff {
            let valley = |cell| (cell, (Terrain::Floor, VALLEY_FLOOR));
            return self.wilderness().map(valley).collect();
        }
        let last_row = (0..grid.size().x).map(|x| Cell::new(x, grid.size().y - 1));
        let wet = Vec::from_iter(last_row.filter(|&it| grid.terrain(it) == Terrain::Water));
        let sea = (wet.len() >= COAST).then(|| cell_ground(grid, wet[0]).y - WATER_DEPTH);
        let kept_clear = self.round_outer_props(1);
        let lowered = |cell: Cell| {
            let at = cell.centre();
            let noise = self.noise_at(at + 31.0, Vec2::splat(2.4));
            let is_behind_a_road = self
                .roads
                .iter()
                .any(|it| (it.min.x..it.max.x).contains(&at.x) && at.y < it.max.y - 0.5);
            if at.y < BEGINS * grid.size().y as f32 + 2.0 * noise.min(0.0)
                || is_behind_a_road
                || kept_clear.contains(&cell)
            {
                return None;
            }
            let is_a_chasm = |it: Cell| grid.contains(it) && grid.terrain(it) == Terrain::Chasm;
            match (self.column(cell).0, sea) {
                // A headland keeps the sea out of a chasm.
                (_, Some(sea)) if disc(cell, HEADLAND).any(is_a_chasm) => {
                    Some((Terrain::Floor, sea + RIM))
                }
                (Terrain::Chasm, None) | (Terrain::Water, Some(_)) => None,
                (_, Some(sea)) => Some((Terrain::Water, sea)),
                (Terrain::Water, None) => Some((Terrain::Water, VALLEY_FLOOR - WATER_DEPTH)),
                _ => Some((Terrain::Floor, VALLEY_FLOOR)),
            }
        };
        self.wilderness()
            .filter_map(|cell| Some((cell, lowered(cell)?)))
            .collect()
    }

    pub(super) fn is_a_headland(&self, cell: Cell) -> bool {
        let is_high =
            |&(terrain, height): &(_, f32)| terrain == Terrain::Floor && height > VALLEY_FLOOR;
        self.valley.get(&cell).is_some_and(is_high)
    }

    pub(super) fn is_in_the_valley(&self, cell: Cell) -> bool {
        self.valley
            .get(&cell)
            .is_some_and(|it| it.1 <= VALLEY_FLOOR)
    }

    /// Returns what gives the share of the fog's colour at each point of a cell. It thickens away from the map, so that
    /// the wilderness is a quiet backdrop, and the valley has most.
    pub(super) fn mist_on(&self, cell: Cell) -> impl Fn(Vec3) -> f32 {
        // The sea has no mist, so a misty skerry would look like a ghost on it.
        let is_wild = !self.is_on_map(cell)
            && self.has_rugged_wilderness()
            && self.column(cell).0 == Terrain::Floor
            && !self.is_a_skerry(cell);
        // Falling water takes little mist, or it would look like glass.
        let is_falling = self.column(cell).0 == Terrain::Water && !self.is_in_the_valley(cell);
        let thickest = THICKEST_MIST * if is_falling { 0.4 } else { 1.0 };
        let depth = self.depth_in_the_valley(cell);
        move |at| {
            let farness = (self.distance_outside(at.xz()) / FAR).min(1.0);
            let least = NEAR_MIST.lerp(FAR_MIST, farness.powf(1.5)) * f32::from(is_wild);
            least.lerp(least.max(thickest), depth(at))
        }
    }

    /// Returns what gives how deep each point of a cell lies in the valley's mist, from 0 to 1.
    fn depth_in_the_valley(&self, cell: Cell) -> impl Fn(Vec3) -> f32 {
        let valley = DIRECTIONS.map(|way| Some(cell + way).filter(|&it| self.is_in_the_valley(it)));
        // The mist thins out over the floor of a chasm, or each cell beside the valley would be a grey tile.
        let reach = match self.column(cell).0 {
            Terrain::Chasm => 0.9,
            _ => f32::INFINITY,
        };
        move |at| {
            let nearness = |it: &Cell| 1.0 - (it.centre().distance(at.xz()) - 0.7) / reach;
            let nearest = valley.iter().flatten().map(nearness).fold(0.0, f32::max);
            let depth = at.y.remap(MIST_TOP, VALLEY_FLOOR + 0.5, 0.0, 1.0);
            depth.clamp(0.0, 1.0) * nearest.min(1.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_land_before_a_map_is_a_valley_that_a_river_falls_into_or_else_the_sea() {
        let (river, coast) = (
            Land::with_last_row("....~~~.....", ""),
            Land::with_last_row("...~~~~~~...", ""),
        );
        let (terrain, height) = river.column(Cell::new(5, 8));
        assert!(terrain == Terrain::Water && height < VALLEY_FLOOR);
        assert!((-3..15).all(|x| river.is_in_the_valley(Cell::new(x, 8))));
        let sea = coast.column(Cell::new(5, 7));
        assert!((-3..15).all(|x| coast.column(Cell::new(x, 8)) == sea));
    }

    #[test]
    fn a_chasm_by_the_sea_ends_at_a_headland() {
        let land = Land::with_last_row("~~~~~~..___.", "");
        assert_eq!(
            [7, 9, 10].map(|y| land.column(Cell::new(9, y)).0),
            [Terrain::Chasm, Terrain::Floor, Terrain::Water]
        );
        assert_eq!(land.column(Cell::new(7, 8)).0, Terrain::Floor);
    }

    #[test]
    fn a_road_and_a_prop_keep_their_ground_and_a_flat_map_has_no_valley() {
        let fields = r##"paving: [(at: (6, 6), size: (40, 1), color: "#a8957e")], props: [(model: "cart", at: (4, 10))]"##;
        let kept = Land::with_last_row("............", fields);
        for cell in [Cell::new(-4, 6), Cell::new(4, 10)] {
            assert!(kept.column(cell).1 > 0.0, "{cell:?}");
        }
        assert!(kept.is_in_the_valley(Cell::new(9, 10)));
        assert!(
            Land::with_last_row("............", "scenery: (flat: true)")
                .valley
                .is_empty()
        );
    }

    #[test]
    fn a_large_prop_keeps_all_the_ground_that_it_covers() {
        let land = Land::with_last_row(
            "............",
            r#"props: [(model: "boulder", at: (5, 13), scale: 6)]"#,
        );
        assert!((1..=9).all(|x| !land.is_in_the_valley(Cell::new(x, 13))));
    }

    #[test]
    fn a_summit_has_the_valley_all_round_it_and_no_rocks_on_its_brink() {
        let land = Land::with_last_row("............", "edge: Cliff");
        assert!(land.wilderness().all(|it| land.is_in_the_valley(it)));
        assert_eq!(land.edge_rocks_on(Cell::new(5, 7)).count(), 0);
    }

    #[test]
    fn mist_thickens_away_from_the_map_and_down_into_the_valley_but_never_lies_on_the_map() {
        let land = Land::with_last_row("............", "");
        let mist = |y, z| land.mist_on(Cell::new(5, z))(Vec3::new(5.0, y, z as f32));
        assert_eq!(mist(VALLEY_FLOOR, 10), THICKEST_MIST);
        let behind = [-1, -4, -9].map(|z| mist(2.0, z));
        assert!(
            behind.is_sorted_by(|near, far| 2.0 * near < *far),
            "{behind:?}"
        );
        assert_eq!(behind[2], FAR_MIST);
        assert_eq!([mist(0.0, 7), mist(CHASM_FLOOR, 4)], [0.0; 2]);
    }
}
