//! The small things that lie on open ground: tufts, pebbles and bones. They gather in patches, and
//! along the feet of walls and steps. Stones lie in the water off a rocky shore.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use crate::content::{Id, Model, ModelRole};
use crate::grid::{Cell, SIDES, Terrain};

/// The chance of a piece on any cell and on high ground, and what the middle of a patch and an edge add to that.
const ANYWHERE: f32 = 0.01;
const ON_HIGH_GROUND: f32 = 0.06;
const IN_A_PATCH: f32 = 0.5;
const BY_AN_EDGE: f32 = 0.22;
/// The chance of a stone on a cell of water by a rocky shore.
const SHORE_STONES: f32 = 0.5;

impl Land {
    /// Whether a cell of the map is floor, as it was at the start, with no prop on it.
    pub(super) fn is_open_floor(&self, cell: Cell) -> bool {
        let (land, own) = self.nearest(cell);
        self.is_on_map(cell)
            && self.column(cell).0 == Terrain::Floor
            && land.level.grid.terrain(own) == Terrain::Floor
            && !land.props.contains_key(&own)
    }

    pub(super) fn litter_on(&self, cell: Cell) -> Vec<(&Id<Model>, Transform)> {
        let ((land, own), column) = (self.nearest(cell), self.column(cell));
        if !self.is_open_floor(cell) {
            return Vec::new();
        }
        let edge = SIDES.into_iter().find(|&side| {
            let (terrain, height) = self.column(cell + side);
            terrain == Terrain::Wall || height > column.1 + 0.15
        });
        // Bare high ground is the palest, and would look blank.
        let anywhere = if column.1 > self.height_tint.usual && self.is_bare(cell) {
            ON_HIGH_GROUND
        } else {
            ANYWHERE
        };
        let piece = |((model, density), kind): ((_, f32), u8)| {
            let random = |salt| self.random(cell, 70 + 8 * u64::from(kind) + salt);
            let patch = self.noise_at(cell.centre() + 37.0 * f32::from(kind + 1), Vec2::splat(1.7));
            let chance =
                anywhere + IN_A_PATCH * (patch - 0.2).max(0.0) + edge.map_or(0.0, |_| BY_AN_EDGE);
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

    /// The stone is small and keeps to the shore, so that it is not taken for a place to stand.
    pub(super) fn shore_stone_on(&self, cell: Cell) -> Option<(&Id<Model>, Transform)> {
        let (random, (terrain, height)) = (|salt| self.random(cell, salt), self.column(cell));
        if terrain != Terrain::Water
            || random(60) > SHORE_STONES
            || !self.is_on_map(cell)
            || self.grid.is_sculpted()
        {
            return None;
        }
        let is_a_shore = |&side: &IVec2| {
            self.column(cell + side).0.is_passable(false) && self.shallows(cell + side).is_none()
        };
        let side = SIDES.into_iter().find(is_a_shore)?.as_vec2();
        let at = cell.centre() + 0.36 * side + 0.6 * (random(61) - 0.5) * side.perp();
        let place = Transform::from_xyz(at.x, height, at.y)
            .with_rotation(Quat::from_rotation_y(TAU * random(62)))
            .with_scale(Vec3::splat(0.42 + 0.26 * random(63)));
        let model = self.own_or(&self.level.scenery.boulder, ModelRole::Rock);
        (self.beach_at(at) < 0.5).then_some((model, place))
    }

    /// Returns stones for the corners of a small pit, which would otherwise look like a missing tile.
    pub(super) fn corner_stones_on(
        &self,
        cell: Cell,
    ) -> impl Iterator<Item = (&Id<Model>, Transform)> {
        let terrain = self.column(cell).0;
        let is_a_hole =
            terrain == Terrain::Chasm && self.is_on_map(cell) && !self.grid.is_sculpted();
        let is_ground = move |offset: IVec2| self.column(cell + offset).0 != terrain;
        let corners = QUARTERS.into_iter().zip(64..).filter(move |_| is_a_hole);
        corners.filter_map(move |(quarter, salt)| {
            let (way, random) = (quarter.signum().as_ivec2(), self.random(cell, salt));
            let is_a_corner = [way * IVec2::X, way * IVec2::Y].into_iter().all(|side| {
                self.column(cell + side).0.is_passable(false)
                    && (is_ground(-side) || is_ground(-2 * side))
            });
            let at = cell.centre() + 0.34 * way.as_vec2();
            let place = Transform::from_xyz(at.x, self.column(cell + way * IVec2::X).1 - 0.2, at.y)
                .with_rotation(Quat::from_rotation_y(40.0 * random))
                .with_scale(Vec3::splat(0.45 + 0.45 * random));
            let model = self.own_or(&self.level.scenery.boulder, ModelRole::Rock);
            (is_a_corner && random < 0.8).then_some((model, place))
        })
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

    #[test]
    fn stones_lie_only_in_the_water_by_a_shore() {
        let map = format!("W......d {}", "..~~~~.. ".repeat(40));
        let level = level(&TestGame::level_text(&map, ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let cells = level.grid.cells().filter(|cell| cell.y > 1);
        let stones = cells.filter_map(|cell| land.shore_stone_on(cell));
        let places = Vec::from_iter(stones.map(|(_, place)| place.translation.x));
        assert!(places.len() > 5);
        assert!(
            places.iter().all(|x| (1.8..2.0).contains(&(x - 3.5).abs())),
            "{places:?}"
        );
    }

    #[test]
    fn a_small_pit_has_stones_in_its_corners_and_a_long_chasm_has_none() {
        let level = level(&TestGame::level_text(
            "W....... .__..__. .__..__. .....__. .......d",
            "",
        ));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let stones = level.grid.cells().flat_map(|it| land.corner_stones_on(it));
        let from_the_middle =
            Vec::from_iter(stones.map(|(_, at)| (at.translation.xz() - 1.5).abs()));
        assert!((2..=4).contains(&from_the_middle.len()));
        assert!(
            from_the_middle
                .iter()
                .all(|it| it.distance(Vec2::splat(0.84)) < 0.01)
        );
    }
}
