//! The shape of a level's ground and of the wilderness round it.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use fastnoise_lite::FastNoiseLite;

use super::height_tint::HeightTint;
use super::paving::{MAX_BEND, is_narrow};
use super::sculpted::triangles_by_cell;
use super::stairs::WaysUp;
use crate::client::render::{StaticModel, TextureArray, drawn_height, hash_noise};
use crate::content::{
    Content, DoorLevels, Id, Join, Level, Model, Paving, Prop, Sculpture, Triangle,
};
use crate::grid::{Cell, Edge, Grid, SIDES, Terrain};

/// The cells of wilderness on each side of the map. The fog is opaque beyond them.
pub(crate) const SURROUND: i32 = 11;
/// Farther than this outside the map, nothing small would show, and so nothing small is built.
pub(super) const IN_THICK_FOG: f32 = 8.0;
/// Water lies this far under the land, whose shore then has a face to show.
pub(super) const WATER_DEPTH: f32 = 0.36;
pub(crate) const CHASM_FLOOR: f32 = -2.6;
/// The map lies in a hollow, so that its edge looks like the wall that it is.
const BANK: f32 = 0.7;
/// The bank is lower on the camera's side, where it would hide the last row, and where a road crosses it.
const FRONT_BANK: f32 = 0.2;
/// Under the ground, rock stands this high against the outer walls, or a room would look like a tray. On the
/// camera's side it is only a bank.
const ROCK_ROUND_A_ROOM: f32 = 1.3;
/// The steps from a point into each of the cells that may touch it.
pub(super) const QUARTERS: [Vec2; 4] = [
    Vec2::new(-0.2, -0.2),
    Vec2::new(-0.2, 0.2),
    Vec2::new(0.2, 0.2),
    Vec2::new(0.2, -0.2),
];

/// Returns the point on the ground at the centre of a cell.
pub(crate) fn cell_ground(grid: &Grid, cell: Cell) -> Vec3 {
    ground_at(grid, cell.centre())
}

/// Returns the point on the ground at any position.
pub(crate) fn ground_at(grid: &Grid, position: Vec2) -> Vec3 {
    Vec3::new(position.x, drawn_height(grid, position), position.y)
}

/// Returns the point on the ground under the centre of a body whose top left cell is `cell`.
pub(crate) fn body_ground(grid: &Grid, cell: Cell, size: u8) -> Vec3 {
    cell_ground(grid, cell) + Vec3::new(1.0, 0.0, 1.0) * f32::from(size - 1) / 2.0
}

/// Whether the water on a cell runs on into the wilderness. A trickle of one cell's width would break into puddles.
fn flows_out(grid: &Grid, cell: Cell) -> bool {
    let is_on_the_rim = |it: Cell| SIDES.iter().any(|&side| !grid.contains(it + side));
    let mut beside = SIDES.into_iter().map(|side| cell + side);
    beside.any(|it| grid.contains(it) && is_on_the_rim(it) && grid.terrain(it) == Terrain::Water)
}

/// A road is a narrow paving that reaches past the map's edge.
fn roads_of(level: &Level) -> Vec<Rect> {
    let map = Rect::from_corners(Vec2::splat(-0.5), level.grid.size().as_vec2() - 0.5);
    let narrow = level.paving.iter().filter(|it| is_narrow(it));
    let roads = narrow
        .map(Paving::bounds)
        .filter(|&it| map.union(it) != map);
    roads.map(|it| it.inflate(1.0 + MAX_BEND / 2.0)).collect()
}

pub(crate) struct Land {
    pub level: Arc<Level>,
    pub(super) content: Arc<Content>,
    /// The level's grid, with the changes that have been shown so far.
    pub grid: Arc<Grid>,
    pub(super) props: HashMap<Cell, Vec<Prop>>,
    pub(super) gltf_models: HashMap<Id<Model>, StaticModel>,
    /// The ground that each road needs on its way out of the map, with its verges.
    pub(super) roads: Vec<Rect>,
    /// The cells of the wilderness that rise as crags, each with how many cells it lies from their foot.
    pub(super) crags: HashMap<Cell, u8>,
    /// The cells of the wilderness that lie far under the map or under the sea, each with its terrain and its height.
    pub(super) valley: HashMap<Cell, (Terrain, f32)>,
    /// The cells of the wilderness that stand out of its water and its chasms, each with its height.
    pub(super) far_shores: HashMap<Cell, f32>,
    pub(super) ways_up: WaysUp,
    pub(super) height_tint: HeightTint,
    pub(super) noise: FastNoiseLite,
    /// The level's place in its area, if it is joined. Noise is read there, so that both sides of a join agree.
    pub(super) origin: IVec2,
    /// The levels that this one is joined to, each with the place of its (0, 0).
    neighbours: Vec<(IVec2, Self)>,
    /// The triangles of sculpted ground by the cell under their middle, each with whether it is water.
    sculpted: HashMap<Cell, Vec<(Triangle, bool)>>,
}

impl Land {
    pub fn new(level: Arc<Level>, grid: Arc<Grid>, content: Arc<Content>) -> Self {
        let mut props: HashMap<Cell, Vec<Prop>> = HashMap::new();
        for prop in &level.props {
            props
                .entry(Cell::containing(prop.at))
                .or_default()
                .push(prop.clone());
        }
        let area = level.area.as_ref().filter(|area| area.joined);
        let mut noise = FastNoiseLite::with_seed(
            area.map_or(level.name.len(), |area| area.id.as_str().len()) as i32,
        );
        noise.set_frequency(Some(0.13));
        let mut land = Self {
            height_tint: HeightTint::of(&level),
            roads: roads_of(&level),
            crags: HashMap::new(),
            valley: HashMap::new(),
            far_shores: HashMap::new(),
            ways_up: WaysUp::default(),
            gltf_models: HashMap::new(),
            origin: area.map_or(IVec2::ZERO, |area| area.offset),
            neighbours: Vec::new(),
            sculpted: triangles_by_cell(&level),
            grid,
            level,
            content,
            props,
            noise,
        };
        land.valley = land.find_valley();
        land.far_shores = land.find_far_shores();
        land.crags = land.find_crags();
        land.ways_up = land.find_ways_up();
        land
    }

    /// Adds the land of the levels that are joined to this one, in place of the wilderness there.
    pub fn with_neighbours(mut self, door_levels: &DoorLevels) -> Self {
        let land = |(_, other, join): (_, &Arc<Level>, Join)| {
            (
                join.offset(),
                Self::new(other.clone(), other.grid.clone(), self.content.clone()),
            )
        };
        self.neighbours = door_levels.joined_to(&self.level).map(land).collect();
        self
    }

    /// Builds the glTF props of this land and its neighbours.
    pub fn build_props(&mut self, textures: &mut TextureArray) {
        let meshes = self.level.gltf_meshes.iter();
        let placed =
            meshes.filter(|(id, _)| self.level.props.iter().any(|prop| prop.model == **id));
        self.gltf_models = placed
            .map(|(id, it)| (id.clone(), StaticModel::of_gltf(it, textures)))
            .collect();
        for (_, neighbour) in &mut self.neighbours {
            neighbour.build_props(textures);
        }
    }

    /// Returns this land and its neighbours, each with the place of its (0, 0).
    pub(super) fn parts(&self) -> impl Iterator<Item = (IVec2, &Self)> {
        [(IVec2::ZERO, self)]
            .into_iter()
            .chain(self.neighbours.iter().map(|(at, land)| (*at, land)))
    }

    /// Returns the land that a cell is in or nearest to, and what that land calls the cell.
    pub(super) fn nearest(&self, cell: Cell) -> (&Self, Cell) {
        let parts = self.parts().map(|(at, land)| (land, cell + -at));
        let gap = |(land, cell): &(&Self, Cell)| land.distance_outside_own(cell.centre());
        parts
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or((self, cell))
    }

    /// Returns the bounds of the map and its neighbours.
    pub fn bounds(&self) -> Rect {
        self.parts().fold(Rect::EMPTY, |all, (at, land)| {
            all.union(Rect::from_corners(
                at.as_vec2() - 0.5,
                (at + land.grid.size()).as_vec2() - 0.5,
            ))
        })
    }

    /// Returns the grids of the map and its neighbours, each with the place of its (0, 0).
    pub fn grids(&self) -> Vec<(Vec3, Arc<Grid>)> {
        self.parts()
            .map(|(at, land)| (at.extend(0).xzy().as_vec3(), land.grid.clone()))
            .collect()
    }

    pub fn is_on_map(&self, cell: Cell) -> bool {
        self.parts()
            .any(|(at, land)| land.grid.contains(cell + -at))
    }

    /// Returns a number from 0 to 1 that is fixed for a cell.
    pub fn random(&self, cell: Cell, salt: u64) -> f32 {
        hash_noise(cell.x + self.origin.x, cell.y + self.origin.y, salt)
    }

    /// Returns the height of the sculpted ground at a point, if there is any.
    pub fn sculpted_height(&self, point: Vec2) -> Option<f32> {
        let cell = Cell::containing(point);
        let (land, own) = self.nearest(cell);
        land.level
            .sculpture
            .as_ref()?
            .surface
            .height_at(point + (own - cell).as_vec2())
    }

    /// Returns the height of the surface at a point, whether that is sculpted or stepped.
    pub fn height_at(&self, point: Vec2) -> f32 {
        let cell = Cell::containing(point);
        self.sculpted_height(point)
            .unwrap_or_else(|| self.column(cell).1 + self.crag_on(cell))
    }

    /// Returns the sculpted triangles that belong to a cell, each with whether it is water.
    pub fn sculpted_on(&self, cell: Cell) -> impl Iterator<Item = (Triangle, bool)> {
        let (land, own) = self.nearest(cell);
        let by = (cell - own).extend(0).xzy().as_vec3();
        let triangles = land.sculpted.get(&own).into_iter().flatten();
        triangles.map(move |&(it, is_water)| {
            (
                Triangle {
                    corners: it.corners.map(|at| at + by),
                    ..it
                },
                is_water,
            )
        })
    }

    /// Whether sculpted ground shows a cell as it is. It does not show what a skill has changed, or water and
    /// chasms that only the map has.
    pub fn is_shown_by_sculpture(&self, cell: Cell) -> bool {
        let (land, own) = self.nearest(cell);
        let (now, baked) = (&land.grid, &land.level.grid);
        let is_true = |sculpture: &Sculpture| match now.terrain(own) {
            Terrain::Water => sculpture.water_surface.height_at(own.centre()).is_some(),
            Terrain::Chasm => false,
            _ => {
                now.height(own) == baked.height(own)
                    && !matches!(baked.terrain(own), Terrain::Water | Terrain::Chasm)
            }
        };
        self.sculpted_height(cell.centre()).is_some()
            && land.level.sculpture.as_ref().is_some_and(is_true)
    }

    /// Returns the cells that look different from `old`'s, or `None` if the whole land must be
    /// rebuilt.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<Cell>> {
        let whole = |Self { level, grid, .. }: &Self| {
            (
                grid.size(),
                grid.edge(),
                grid.rules().cliff,
                level.name.len(),
                level.walls.clone(),
                level.lights.clone(),
                (level.paving.clone(), level.scenery.clone()),
            )
        };
        let look = |land: &Self, cell| {
            (
                land.grid.terrain(cell),
                land.level.grid.terrain(cell),
                land.grid.height(cell),
                land.level.under_props.contains(&cell),
            )
        };
        let is_plain = |land: &Self| land.level.sculpture.is_none() && !land.level.is_joined();
        (is_plain(self)
            && is_plain(old)
            && whole(self) == whole(old)
            && (&self.crags, &self.valley) == (&old.crags, &old.valley)
            && self.height_tint == old.height_tint)
            .then(|| {
                let with_props = self.props.keys().chain(old.props.keys()).copied();
                let reshaped = self
                    .grid
                    .cells()
                    .filter(|&cell| look(self, cell) != look(old, cell));
                reshaped
                    .chain(self.ways_up.changes_since(&old.ways_up))
                    .chain(with_props.filter(|cell| self.props.get(cell) != old.props.get(cell)))
                    .collect()
            })
    }

    /// Returns how far outside the map a point lies.
    pub fn distance_outside(&self, point: Vec2) -> f32 {
        self.parts()
            .map(|(at, land)| land.distance_outside_own(point - at.as_vec2()))
            .fold(f32::MAX, f32::min)
    }

    fn distance_outside_own(&self, point: Vec2) -> f32 {
        point.distance(point.clamp(Vec2::splat(-0.5), self.level.grid.size().as_vec2() - 0.5))
    }

    /// Returns a cell's terrain and the height of its surface. Rivers and chasms wind on past the
    /// map's edge.
    pub fn column(&self, cell: Cell) -> (Terrain, f32) {
        let (land, own) = self.nearest(cell);
        land.own_column(own)
    }

    fn own_column(&self, cell: Cell) -> (Terrain, f32) {
        match self.sculpted_height(cell.centre()) {
            Some(_) if self.grid.contains(cell) => {
                return (self.grid.terrain(cell), cell_ground(&self.grid, cell).y);
            }
            Some(height) => return (Terrain::Floor, height),
            None => {}
        }
        let grid = &self.level.grid;
        let distance_outside = self.distance_outside(cell.centre());
        let (x, y) = (cell + self.origin).centre().into();
        let drift = Vec2::new(
            self.noise.get_noise_2d(x * 0.2, y),
            self.noise.get_noise_2d(x, y * 0.2 + 40.0),
        );
        let source = Cell::containing(
            (cell.centre() + drift * (distance_outside * 0.6).min(2.5))
                .clamp(Vec2::ZERO, grid.size().as_vec2() - 1.0),
        );
        let height = cell_ground(
            if distance_outside > 0.0 {
                grid
            } else {
                &self.grid
            },
            source,
        )
        .y;
        match if distance_outside > 0.0 {
            grid.terrain(source)
        } else {
            self.grid.terrain(cell)
        } {
            _ if let Some(&shore) = self.far_shores.get(&cell) => (Terrain::Floor, shore),
            _ if let Some(&column) = self.valley.get(&cell) => column,
            _ if distance_outside > 0.0 && grid.edge() == Edge::Cliff => {
                (Terrain::Chasm, CHASM_FLOOR)
            }
            Terrain::Chasm => (Terrain::Chasm, CHASM_FLOOR),
            Terrain::Water if distance_outside == 0.0 || flows_out(grid, source) => {
                (Terrain::Water, height - WATER_DEPTH)
            }
            _ if distance_outside > 0.0 && self.level.scenery.underground => {
                let is_in_front = cell.y >= grid.size().y;
                (
                    Terrain::Floor,
                    height + if is_in_front { BANK } else { ROCK_ROUND_A_ROOM },
                )
            }
            _ if cell.y >= grid.size().y || (distance_outside > 0.0 && self.is_by_a_road(cell)) => {
                (Terrain::Floor, height + FRONT_BANK)
            }
            _ if distance_outside > 0.0 => (Terrain::Floor, height + BANK),
            terrain => (terrain, height),
        }
    }

    /// Whether a cell lies on a road that leaves the map, or on its verge.
    pub(super) fn is_by_a_road(&self, cell: Cell) -> bool {
        self.roads.iter().any(|it| it.contains(cell.centre()))
    }

    /// Returns smooth noise from -1 to 1. `scale` is its frequency along each axis.
    pub fn noise_at(&self, point: Vec2, scale: Vec2) -> f32 {
        let at = (point + self.origin.as_vec2()) * scale;
        self.noise.get_noise_2d(at.x, at.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    impl Land {
        /// Returns the land of a level with these rows, which spaces part, and these other fields.
        pub(crate) fn of_map(map: &str, fields: &str) -> Self {
            let level = level(&TestGame::level_text(map, fields));
            Self::new(level.clone(), level.grid.clone(), content())
        }

        /// Returns the land of an open map of 12 by 8 cells with this last row.
        pub(crate) fn with_last_row(last_row: &str, fields: &str) -> Self {
            let map = format!("W..........d {} {last_row}", "............ ".repeat(6));
            Self::of_map(&map, fields)
        }
    }

    #[test]
    fn rock_stands_against_a_room_and_not_against_a_walled_yard() {
        let outside = |field: &str| {
            let fields = format!(r#"walls: ["vault"], scenery: ({field}: true), snowfall: 0"#);
            Land::of_map("##### #W.d# #####", &fields)
                .column(Cell::new(2, -1))
                .1
        };
        assert_eq!(
            ["underground", "flat"].map(outside),
            [ROCK_ROUND_A_ROOM, BANK]
        );
    }

    #[test]
    fn a_river_runs_on_past_the_edge_of_the_map_and_a_trickle_does_not() {
        let has_water_outside = |map| {
            let land = Land::of_map(map, "");
            (0..7).any(|x| land.column(Cell::new(x, 3)).0 == Terrain::Water)
        };
        assert!(has_water_outside("W.....d ..~~... ..~~~.."));
        assert!(!has_water_outside("W.....d ..~~... ...~..."));
    }
}
