//! The small things that lie on open ground: tufts, pebbles and bones. They gather in patches, and
//! along the feet of walls and steps.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::land::Land;
use crate::content::{Id, Model, ModelRole};
use crate::grid::{Cell, SIDES, Terrain};

/// The chance of a piece on any cell, and what the middle of a patch and an edge add to that.
const ANYWHERE: f32 = 0.04;
const IN_A_PATCH: f32 = 0.5;
const BY_AN_EDGE: f32 = 0.22;

impl Land {
    pub(super) fn litter_on(&self, cell: Cell) -> Vec<(&Id<Model>, Transform)> {
        let ((land, own), column) = (self.nearest(cell), self.column(cell));
        let is_open = land.level.grid.contains(own)
            && land.level.grid.terrain(own) == Terrain::Floor
            && column.0 == Terrain::Floor
            && !land.props.contains_key(&own);
        if !is_open {
            return Vec::new();
        }
        let edge = SIDES.into_iter().find(|&side| {
            let (terrain, height) = self.column(cell + side);
            terrain == Terrain::Wall || height > column.1 + 0.15
        });
        let piece = |((model, density), kind): ((_, f32), u8)| {
            let random = |salt| self.random(cell, 70 + 8 * u64::from(kind) + salt);
            let patch = self.noise_at(cell.centre() + 37.0 * f32::from(kind + 1), Vec2::splat(1.7));
            let chance =
                ANYWHERE + IN_A_PATCH * (patch - 0.2).max(0.0) + edge.map_or(0.0, |_| BY_AN_EDGE);
            if random(0) >= chance * density || land.level.things.iter().any(|it| it.at == own) {
                return None;
            }
            let stray = 0.44 * (Vec2::new(random(1), random(2)) - 0.5);
            let at = cell.centre() + edge.map_or(stray, |side| 0.25 * side.as_vec2() + stray / 2.0);
            let place = Transform::from_xyz(at.x, self.height_at(at), at.y)
                .with_rotation(Quat::from_rotation_y(TAU * random(3)))
                .with_scale(Vec3::splat(0.75 + 0.5 * random(4)));
            Some((model, place))
        };
        let kinds = match &land.level.scenery.litter {
            Some(own) => own.iter().map(|it| (&it.model, it.density)).collect(),
            None => vec![(self.content.model_for(ModelRole::Litter), 1.0)],
        };
        kinds.into_iter().zip(0..).filter_map(piece).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn litter_keeps_to_open_floor_and_follows_its_density() {
        let map = format!(
            "W{}d {}",
            ".".repeat(18),
            "....~...,...#..._... ".repeat(30)
        );
        let count = |fields: &str| {
            let level = level(&TestGame::level_text(&map, fields));
            let land = Land::new(level.clone(), level.grid.clone(), content());
            let pieces = Vec::from_iter(level.grid.cells().flat_map(|cell| land.litter_on(cell)));
            for (_, place) in &pieces {
                let under = Cell::containing(place.translation.xz());
                assert_eq!(level.grid.terrain(under), Terrain::Floor);
            }
            pieces.len()
        };
        let thick = count(r#"scenery: (litter: [(model: "bones", density: 3)])"#);
        assert!((20..thick / 2).contains(&count("")), "{thick}");
        assert_eq!(count("scenery: (litter: [])"), 0);
    }
}
