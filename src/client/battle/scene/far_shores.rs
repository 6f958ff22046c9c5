//! Land beyond the water and the chasms round a map. Open sea and open air would leave half of the picture empty,
//! and a chasm shows its depth only by its far wall.

use std::collections::HashMap;
use std::ops::Range;

use bevy::prelude::*;

use super::land::{CHASM_FLOOR, Land};
use super::sides::lit;
use crate::client::render::{MeshBuilder, Shade};
use crate::grid::{Cell, DIRECTIONS, Edge, SIDES, Terrain, disc};

/// No skerry or far wall is nearer to the map than this many cells, or it would seem to be in reach.
const GAP: f32 = 2.5;
/// Farther out than this, a skerry would be a stain in the fog.
const SKERRY_RANGE: Range<f32> = GAP + 0.1..7.0;
/// Water that is narrower than twice this many cells is a river, which has no skerries.
const OPEN_WATER: i32 = 3;
/// Each tier of a skerry begins where the noise passes a threshold, and has a height over the water. The highest is first.
const SKERRY_TIERS: [(f32, f32); 2] = [(0.7, 1.15), (0.47, 0.55)];
/// The least height of a far wall, and the height of a bank over its water.
const FAR_WALL: f32 = 0.4;
const BANK: f32 = 0.6;
/// The share of the cells of a wide chasm that a pinnacle rises from.
const PINNACLE_SHARE: f32 = 0.11;

impl Land {
    /// Returns the cells of water and chasm round the map that are land instead, with their heights.
    pub(super) fn find_far_shores(&self) -> HashMap<Cell, f32> {
        if !self.has_rugged_wilderness() || self.grid.edge() == Edge::Cliff {
            return HashMap::new();
        }
        let shore = |cell: Cell| match self.column(cell) {
            (Terrain::Chasm, _) => self.bank(cell).or_else(|| self.far_wall(cell)),
            (Terrain::Water, surface) if !self.is_in_the_valley(cell) => {
                Some(surface + self.skerry(cell)?)
            }
            _ => None,
        };
        self.wilderness()
            .filter_map(|cell| Some((cell, shore(cell)?)))
            .collect()
    }

    /// Whether a cell is land that lies clear of the map, beyond water or a chasm.
    pub(super) fn is_a_far_shore(&self, cell: Cell) -> bool {
        self.far_shores.contains_key(&cell) && self.distance_outside(cell.centre()) > GAP
    }

    pub(super) fn is_a_skerry(&self, cell: Cell) -> bool {
        let mut near = disc(cell, 2).filter(|_| self.far_shores.contains_key(&cell));
        near.any(|it| self.column(it).0 == Terrain::Water)
    }

    /// A bank holds water back from a chasm. On the map there is no room for one, so a thin ridge does that.
    fn bank(&self, cell: Cell) -> Option<f32> {
        let near = disc(cell, 2)
            .filter(|&it| !self.is_in_the_valley(it))
            .map(|it| self.column(it));
        let mut surfaces = near.filter(|&(terrain, _)| terrain == Terrain::Water);
        surfaces.next().map(|(_, surface)| surface + BANK)
    }

    /// The wall draws away along the map's sides, since on the camera's side it would hide the map's own cliffs.
    fn far_wall(&self, cell: Cell) -> Option<f32> {
        let at = cell.centre();
        let gap =
            GAP + 0.5 + 1.5 * self.noise_at(at - 47.0, Vec2::splat(2.0)) + 0.6 * at.y.max(0.0);
        (self.distance_outside(at) > gap.max(GAP) && cell.y < self.grid.size().y - 2)
            .then_some(FAR_WALL)
    }

    fn skerry(&self, cell: Cell) -> Option<f32> {
        let noise = self.noise_at(cell.centre() - 83.0, Vec2::new(1.7, 2.3));
        let (_, height) = SKERRY_TIERS.into_iter().find(|&(least, _)| noise > least)?;
        let is_open = |&side: &IVec2| self.column(cell + side * OPEN_WATER).0 == Terrain::Water;
        let is_near = SKERRY_RANGE.contains(&self.distance_outside(cell.centre()));
        (is_near && SIDES.iter().all(is_open)).then_some(height)
    }
}

/// Adds a broken pillar to some cells of a wide chasm. Its top slants, far under the brink, and is no place to stand.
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
    let (top, girth) = (
        CHASM_FLOOR * (0.3 + 0.3 * random(47)),
        0.5 + 0.5 * random(43),
    );
    let corners = [0, 1, 2, 3, 4].map(|i: u8| {
        let way = Vec2::from_angle(-1.257 * f32::from(i) + 6.0 * random(48));
        let out = way * girth * (0.7 + 0.5 * random(49 + u64::from(i)));
        let slant = 0.7 * out.dot(Vec2::from_angle(6.0 * random(42)));
        [(0.62, top + slant), (1.1, CHASM_FLOOR)]
            .map(|(share, y)| (middle + out * share).extend(y).xzy())
    });
    let color = |tone: f32| lit(land, shade, land.rock_color() * tone);
    mesh.face(&corners.map(|[head, _]| head), color(1.1));
    for ([head, foot], [next_head, next_foot]) in (0..5).map(|i| (corners[i], corners[(i + 1) % 5]))
    {
        mesh.face(&[head, foot, next_foot, next_head], color(0.9));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the far shores of a map that is 30 cells wide, with this `rim` for its first and last rows.
    fn far_shores(rim: &str) -> Vec<Cell> {
        let map = format!("{rim} W{}d {rim}", ".".repeat(28));
        let land = Land::of_map(&map, "");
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
    fn no_water_meets_a_chasm_outside_the_map() {
        let land = Land::of_map("____~~~~ W......d", "");
        let terrain = |cell| land.column(cell).0;
        let mut chasms = land
            .wilderness()
            .filter(|&it| terrain(it) == Terrain::Chasm && it.y > -9)
            .peekable();
        assert!(chasms.peek().is_some());
        assert!(chasms.all(|cell| {
            SIDES
                .iter()
                .all(|&side| terrain(cell + side) != Terrain::Water)
        }));
    }

    #[test]
    fn the_sea_has_a_few_skerries_and_a_river_has_none() {
        let skerries = far_shores(&"~".repeat(30)).len();
        assert!((10..250).contains(&skerries), "{skerries}");
        assert_eq!(far_shores(&format!("{0}~~{0}", ".".repeat(14))), []);
    }
}
