//! Crags in the wilderness. They slope up from the map's edge and have no level tops, which would look like more of the map.
//! On the camera's side they would hide the map, so only a room has any there.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;

use super::land::{Land, QUARTERS, SURROUND};
use crate::content::{Model, Prop};
use crate::grid::{Cell, SIDES, Terrain, disc};

/// A crag rises by this much for each cell from its foot, up to this many cells.
const SLOPE: f32 = 0.55;
const BREADTH: u8 = 5;
/// A ridge rises by this much more for each of its first cells.
const RIDGE: f32 = 0.34;
/// The rock before a room has this share of its height, so that it hides nothing.
const BEFORE_A_ROOM: f32 = 0.4;

impl Land {
    /// Whether the land round the map is made up here. That of a joined or a sculpted map is its own.
    pub(super) fn stands_alone(&self) -> bool {
        !self.level.is_joined() && self.level.sculpture.is_none()
    }

    pub(super) fn has_rugged_wilderness(&self) -> bool {
        self.stands_alone() && !self.level.scenery.flat && !self.level.scenery.underground
    }

    /// Returns the cells round the map.
    pub(super) fn wilderness(&self) -> impl Iterator<Item = Cell> {
        let size = self.level.grid.size();
        (-SURROUND..size.y + SURROUND).flat_map(move |y| {
            let gap = if (0..size.y).contains(&y) {
                0..size.x
            } else {
                0..0
            };
            (-SURROUND..gap.start)
                .chain(gap.end..size.x + SURROUND)
                .map(move |x| Cell::new(x, y))
        })
    }

    /// Returns the cells that the props outside the map cover, and those within a `margin` of them.
    pub(super) fn round_outer_props(&self, margin: u32) -> HashSet<Cell> {
        /// A prop of a glTF file is taken to reach this far.
        const UNKNOWN_REACH: f32 = 2.0;

        let reach = |prop: &Prop| {
            let bounds = self.content.models.get(&prop.model).map(Model::part_bounds);
            let reaches = bounds
                .into_iter()
                .flatten()
                .map(|(at, half)| (at.abs() + half).xz().max_element());
            (reaches.reduce(f32::max).unwrap_or(UNKNOWN_REACH) * prop.scale).min(SURROUND as f32)
        };
        let outer = self
            .props
            .iter()
            .filter(|(cell, _)| !self.grid.contains(**cell));
        let each = outer.flat_map(|(&cell, props)| props.iter().map(move |prop| (cell, prop)));
        each.flat_map(|(cell, prop)| disc(cell, reach(prop) as u32 + margin))
            .collect()
    }

    /// Returns the cells of the crags, each with how many cells it lies from their foot. Roads and props keep their ground.
    pub(super) fn find_crags(&self) -> HashMap<Cell, u8> {
        let is_a_room = self.level.scenery.underground && self.stands_alone();
        if !self.has_rugged_wilderness() && !is_a_room {
            return HashMap::new();
        }
        let kept_clear = self.round_outer_props(0);
        let is_a_crag = |&cell: &Cell| {
            (cell.y < self.grid.size().y || is_a_room)
                && !kept_clear.contains(&cell)
                && !self.valley.contains_key(&cell)
                && !self.is_by_a_road(cell)
                && self.column(cell).0 == Terrain::Floor
        };
        let mut inner = Vec::from_iter(self.wilderness().filter(is_a_crag));
        let mut crags = HashMap::new();
        for depth in 1..=BREADTH {
            crags.extend(inner.iter().map(|&cell| (cell, depth)));
            inner.retain(|&cell| {
                SIDES
                    .iter()
                    .all(|&side| crags.get(&(cell + side)) == Some(&depth))
            });
        }
        crags
    }

    pub(super) fn is_a_crag(&self, cell: Cell) -> bool {
        self.crags.contains_key(&cell)
    }

    /// Returns the colour of the facet of a crag at a point. It is rock, with streaks of the ground's colour where it is gentle.
    pub(super) fn crag_color(&self, cell: Cell, point: Vec2, normal: Vec3) -> Vec3 {
        /// A facet is bare if its normal rises less than this, or more where the streaks are thin.
        const STEEP: f32 = 0.2;

        let is_a_room = self.level.scenery.underground;
        let streak = self.noise_at(point + 57.0, Vec2::new(2.4, 1.5));
        // The first cell is always bare, so that the edge of the map has a dark line.
        let is_covered = !is_a_room && self.crags[&cell] > 1 && normal.y > STEEP - 0.6 * streak;
        // In the mist only its colour shows which way a facet leans.
        let lean = (normal.x * if is_a_room || is_covered { -0.7 } else { -1.0 }).exp();
        match is_covered {
            true => self.surface_color(cell, point, None) * 1.7 * lean,
            false => self.wild_rock_color() * lean,
        }
    }

    /// Returns how far the crags lift a corner between four cells.
    pub(super) fn crag_at(&self, corner: Vec2) -> f32 {
        let depth = |way: Vec2| self.crags.get(&Cell::containing(corner + way)).copied();
        let Some(depth) = QUARTERS.into_iter().map(depth).min().flatten() else {
            return 0.0;
        };
        // Folded noise has sharp ridges, and broad faces between them.
        let ridge = (1.0 - 2.0 * self.noise_at(corner + 31.0, Vec2::new(1.6, 1.2)).abs()).max(-0.3);
        let rise = SLOPE * f32::from(depth) + RIDGE * f32::from(depth.min(3)) * ridge;
        rise * if corner.y > self.grid.size().y as f32 {
            BEFORE_A_ROOM
        } else {
            1.0
        }
    }

    /// Returns how far the crags lift the middle of a cell.
    pub(super) fn crag_on(&self, cell: Cell) -> f32 {
        let ends = [-0.5, 0.5].map(|by| self.crag_at(cell.centre() + by));
        ends[0].midpoint(ends[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crags_stand_behind_and_beside_a_map_but_not_on_it_or_before_it_or_on_its_road() {
        let crags = |fields: &str| {
            let map = format!(
                "W{}d {}",
                ".".repeat(18),
                format!("{} ", ".".repeat(20)).repeat(9)
            );
            Land::of_map(&map, fields).find_crags()
        };
        let found = crags(r##"paving: [(at: (10, 4), size: (60, 1), color: "#a8957e")]"##);
        assert!(found.len() > 100);
        for &Cell { x, y } in found.keys() {
            assert!(
                !((0..20).contains(&x) && y >= 0) && y != 4 && y < 8,
                "{x}, {y}"
            );
        }
        assert!(crags("scenery: (flat: true)").is_empty());
        assert!(crags("scenery: (underground: true)").contains_key(&Cell::new(5, 10)));
        assert!(crags(r#"scenery: (underground: true), area: (id: "a", joined: true)"#).is_empty());
    }

    #[test]
    fn a_crag_begins_at_the_edge_of_the_map_and_rises_even_between_its_ridges() {
        let rows = format!("{} ", ".".repeat(30)).repeat(9);
        let land = Land::of_map(&format!("{rows} W{}d", ".".repeat(28)), "");
        for x in 0..29u8 {
            let rises = [-0.5, -1.5, -3.5].map(|y| land.crag_at(Vec2::new(f32::from(x) + 0.5, y)));
            assert!(
                rises[0] == 0.0 && rises[1] > 0.35 && rises[2] > 1.1,
                "{rises:?}"
            );
        }
    }
}
