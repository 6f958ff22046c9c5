//! Crags in the wilderness, which break up the straight edge of a map.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;

use super::land::{Land, SURROUND};
use crate::grid::{Cell, disc};

/// Each tier of crags has a height, and begins where the wilderness rises past a threshold. The highest is first.
const TIERS: [(f32, f32); 3] = [(0.85, 2.6), (0.25, 1.6), (-0.1, 0.8)];

impl Land {
    /// Returns the cells round the map that rise as cliffs, with their heights. Roads and props keep their ground, and so
    /// does the camera's side, where a crag would hide the map.
    pub(super) fn find_crags(&self) -> HashMap<Cell, f32> {
        let level = &self.level;
        if level.scenery.flat || level.is_joined() || level.sculpture.is_some() {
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
            roads.any(|it| Rect::from_center_size(it.at, it.size + 2.0).contains(at))
        };
        let round = (-SURROUND..size.y - 2).flat_map(|y| {
            let gap = if y < 0 { 0..0 } else { 0..size.x };
            (-SURROUND..gap.start)
                .chain(gap.end..size.x + SURROUND)
                .map(move |x| Cell::new(x, y))
        });
        round
            .filter_map(|cell| {
                let at = cell.centre();
                let rise = 0.14 * self.distance_outside(at).min(5.0)
                    + self.noise_at(at + 31.0, Vec2::splat(1.5));
                let (_, height) = TIERS.into_iter().find(|&(least, _)| rise > least)?;
                (!kept_clear.contains(&cell) && !is_paved(at)).then_some((cell, height))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn crags_stand_round_a_map_but_not_on_it_or_before_it_or_on_its_road() {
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
        for Cell { x, y } in found.into_keys() {
            assert!(
                (y < 0 || !(0..20).contains(&x)) && y < 10 && y != 4,
                "{x}, {y}"
            );
        }
        assert!(crags("scenery: (flat: true)").is_empty());
    }
}
