//! Crags in the wilderness, which break up the straight edge of a map. None stands on the camera's side, where
//! it would hide the map.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;

use super::land::{Land, SURROUND};
use crate::content::{Model, Prop};
use crate::grid::{Cell, disc};

/// Each tier of crags has a height, and begins where the wilderness rises past a threshold. The highest is first.
const TIERS: [(f32, f32); 3] = [(0.85, 2.6), (0.25, 1.8), (-0.1, 1.1)];

impl Land {
    pub(super) fn has_rugged_wilderness(&self) -> bool {
        let level = &self.level;
        !level.scenery.flat
            && !level.scenery.underground
            && !level.is_joined()
            && level.sculpture.is_none()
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

    /// Returns the cells round the map that rise as cliffs, with their heights. Roads and props keep their ground.
    pub(super) fn find_crags(&self) -> HashMap<Cell, f32> {
        if !self.has_rugged_wilderness() {
            return HashMap::new();
        }
        let kept_clear = self.round_outer_props(2);
        let crag = |cell: Cell| {
            let at = cell.centre();
            let rise = 0.14 * self.distance_outside(at).min(5.0)
                + self.noise_at(at + 31.0, Vec2::splat(1.5));
            let (_, height) = TIERS.into_iter().find(|&(least, _)| rise > least)?;
            let is_clear = cell.y >= self.grid.size().y - 2
                || kept_clear.contains(&cell)
                || self.lowland.contains_key(&cell)
                || self.is_by_a_road(cell);
            (!is_clear).then_some((cell, height))
        };
        self.wilderness().filter_map(crag).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn crags_stand_behind_and_beside_a_map_but_not_on_it_or_before_it_or_on_its_road() {
        let crags = |fields: &str| {
            let map = format!(
                "W{}d {}",
                ".".repeat(18),
                format!("{} ", ".".repeat(20)).repeat(9)
            );
            let level = level(&TestGame::level_text(&map, fields));
            Land::new(level.clone(), level.grid.clone(), content()).find_crags()
        };
        let found = crags(r##"paving: [(at: (10, 4), size: (60, 1), color: "#a8957e")]"##);
        assert!(found.len() > 100);
        for (&Cell { x, y }, &rise) in &found {
            assert!(
                !((0..20).contains(&x) && (0..=10).contains(&y)) && y != 4,
                "{x}, {y}"
            );
            assert!(rise > 0.0 && y < 8, "{x}, {y}");
        }
        assert!(crags("scenery: (flat: true)").is_empty());
    }
}
