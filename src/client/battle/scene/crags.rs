//! Crags in the wilderness, which break up the straight edge of a map. On the camera's side the land falls
//! away instead, since a crag would hide the map.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;

use super::land::{Land, SURROUND};
use super::paving::MAX_BEND;
use crate::grid::{Cell, Terrain, disc};

/// Each tier of crags has a height, and begins where the wilderness rises past a threshold. The highest is first.
const TIERS: [(f32, f32); 3] = [(0.85, 2.6), (0.25, 1.8), (-0.1, 1.1)];

/// How far the land falls before the map.
const FALL: f32 = 1.5;

impl Land {
    pub(super) fn has_rugged_wilderness(&self) -> bool {
        let level = &self.level;
        !level.scenery.flat && !level.is_joined() && level.sculpture.is_none()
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

    /// Returns the cells round the map that rise or fall as cliffs, with their heights. Roads and props keep their ground.
    pub(super) fn find_crags(&self) -> HashMap<Cell, f32> {
        let level = &self.level;
        if !self.has_rugged_wilderness() {
            return HashMap::new();
        }
        let size = level.grid.size();
        let outer_props = self
            .props
            .keys()
            .filter(|&&cell| !level.grid.contains(cell));
        let kept_clear: HashSet<_> = outer_props.flat_map(|&cell| disc(cell, 3)).collect();
        let is_paved = |at: Vec2| {
            let mut roads = level.paving.iter().filter(|it| it.size.min_element() < 5.0);
            roads.any(|it| Rect::from_center_size(it.at, it.size + 2.0 + MAX_BEND).contains(at))
        };
        // Water that leaves the map must lie level, so the land round it does not fall.
        let is_a_coast =
            (0..size.x).any(|x| level.grid.terrain(Cell::new(x, size.y - 1)) == Terrain::Water);
        self.wilderness()
            .filter_map(|cell| {
                let at = cell.centre();
                let is_clear = kept_clear.contains(&cell) || is_paved(at);
                if cell.y >= size.y - 2 {
                    // A ledge is left along the map, so that its edge does not look like a cliff to be pushed over.
                    let ledge = 1.4 + 1.2 * self.noise_at(at + 31.0, Vec2::splat(2.4)).max(0.0);
                    return (self.distance_outside(at) > ledge && !is_clear && !is_a_coast)
                        .then_some((cell, -FALL));
                }
                let rise = 0.14 * self.distance_outside(at).min(5.0)
                    + self.noise_at(at + 31.0, Vec2::splat(1.5));
                let (_, height) = TIERS.into_iter().find(|&(least, _)| rise > least)?;
                (!is_clear).then_some((cell, height))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn crags_stand_round_a_map_and_the_land_falls_before_it_but_neither_on_it_or_on_its_road() {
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
            assert_eq!(rise < 0.0, y >= 8, "{x}, {y}");
        }
        assert_eq!(found[&Cell::new(10, 14)], -FALL);
        assert!(crags("scenery: (flat: true)").is_empty());
    }

    #[test]
    fn the_land_does_not_fall_where_water_leaves_the_map() {
        let falls = |last_row: &str| {
            let level = level(&TestGame::level_text(
                &format!("W....d ...... {last_row}"),
                "",
            ));
            let crags = Land::new(level.clone(), level.grid.clone(), content()).find_crags();
            crags.values().any(|&rise| rise < 0.0)
        };
        assert_eq!(["......", "..~~.."].map(falls), [true, false]);
    }
}
