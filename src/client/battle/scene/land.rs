//! The shape of a level's ground and of the wilderness round it, and the scenery that stands on
//! both.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use bevy::prelude::*;
use fastnoise_lite::FastNoiseLite;

use super::sculpted::triangles_by_cell;
use crate::client::render::Cone;
use crate::client::render::palette::linear;
use crate::client::render::{Lamp, Models, StaticModel, hash_noise, palette};
use crate::content::{Content, Id, Level, Light, Model, ModelRole, Prop};
use crate::content::{DoorLevels, Join, Sculpture, Triangle};
use crate::grid::{Cell, Edge, Grid, Terrain};

/// The cells of wilderness on each side of the map. The fog is opaque beyond them.
pub(crate) const SURROUND: i32 = 13;
/// The share of its height that a wall has where it would hide a gap.
const LOW_WALL: f32 = 0.38;
const WATER_DEPTH: f32 = 0.2;
pub(crate) const CHASM_FLOOR: f32 = -2.6;
/// The map lies in a hollow, so that its edge looks like the wall that it is.
const BANK: f32 = 0.16;

/// Returns the point on the ground at the centre of a cell.
pub(crate) fn cell_ground(grid: &Grid, cell: Cell) -> Vec3 {
    ground_at(grid, cell.centre())
}

/// Returns the point on the ground at any position.
pub(crate) fn ground_at(grid: &Grid, position: Vec2) -> Vec3 {
    Vec3::new(position.x, grid.ground_height(position), position.y)
}

/// Returns the point on the ground under the centre of a body whose top left cell is `cell`.
pub(crate) fn body_ground(grid: &Grid, cell: Cell, size: u8) -> Vec3 {
    cell_ground(grid, cell) + Vec3::new(1.0, 0.0, 1.0) * f32::from(size - 1) / 2.0
}

pub(crate) struct Land {
    pub level: Arc<Level>,
    content: Arc<Content>,
    /// The level's grid, with the changes that have been shown so far.
    pub grid: Arc<Grid>,
    props: HashMap<Cell, Vec<Prop>>,
    gltf_models: HashMap<Id<Model>, StaticModel>,
    noise: FastNoiseLite,
    /// The level's place in its area, if it is joined. Noise is read there, so that both sides of a join agree.
    origin: IVec2,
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
        let gltf_models = level
            .gltf_meshes
            .iter()
            .filter(|(id, _)| level.props.iter().any(|prop| prop.model == **id))
            .map(|(id, it)| (id.clone(), StaticModel::of_gltf(it)));
        Self {
            gltf_models: gltf_models.collect(),
            origin: area.map_or(IVec2::ZERO, |area| area.offset),
            neighbours: Vec::new(),
            sculpted: triangles_by_cell(&level),
            grid,
            level,
            content,
            props,
            noise,
        }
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

    /// Returns this land and its neighbours, each with the place of its (0, 0).
    fn parts(&self) -> impl Iterator<Item = (IVec2, &Self)> {
        [(IVec2::ZERO, self)]
            .into_iter()
            .chain(self.neighbours.iter().map(|(at, land)| (*at, land)))
    }

    /// Returns the land that a cell is in or nearest to, and what that land calls the cell.
    fn nearest(&self, cell: Cell) -> (&Self, Cell) {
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

    pub fn is_a_dark_square(&self, cell: Cell) -> bool {
        (cell.x + cell.y + self.origin.element_sum()) % 2 == 0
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
                level.paving.clone(),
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
        (is_plain(self) && is_plain(old) && whole(self) == whole(old)).then(|| {
            let with_props = self.props.keys().chain(old.props.keys()).copied();
            let reshaped = self
                .grid
                .cells()
                .filter(|&cell| look(self, cell) != look(old, cell));
            reshaped
                .chain(with_props.filter(|cell| self.props.get(cell) != old.props.get(cell)))
                .collect()
        })
    }

    /// Returns the colour of the snow on a cell, or of the paving that shows through it.
    pub fn floor_color(&self, cell: Cell) -> Vec3 {
        let (land, own) = self.nearest(cell);
        land.own_floor_color(own)
    }

    fn own_floor_color(&self, cell: Cell) -> Vec3 {
        let (at, snow) = (cell.centre(), linear(palette::SNOW));
        let paving = self
            .level
            .paving
            .iter()
            .rfind(|it| Rect::from_center_size(it.at, it.size).contains(at));
        paving.map_or(snow, |paving| {
            let at = at + self.origin.as_vec2();
            let depth = 0.55
                + 0.3 * self.noise.get_noise_2d(2.0 * at.x, 2.0 * at.y)
                + 0.1 * self.random(cell, 11);
            linear(paving.color).lerp(snow, (1.6 * paving.drift * depth).clamp(0.0, 1.0))
        })
    }

    /// Returns the level's own glTF model of that id, or else the game's model.
    pub fn static_model<'a>(&'a self, model: &Id<Model>, models: &'a Models) -> &'a StaticModel {
        self.parts()
            .find_map(|(_, land)| land.gltf_models.get(model))
            .unwrap_or_else(|| &models[model].static_model)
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
            _ if distance_outside > 0.0 && grid.edge() == Edge::Cliff => {
                (Terrain::Chasm, CHASM_FLOOR)
            }
            Terrain::Chasm => (Terrain::Chasm, CHASM_FLOOR),
            Terrain::Water => (Terrain::Water, height - WATER_DEPTH),
            _ if distance_outside > 0.0 => (Terrain::Floor, height + BANK),
            terrain => (terrain, height),
        }
    }

    /// Returns how far a corner of the wilderness is displaced from its place on the grid.
    pub fn roughness(&self, corner: Vec2) -> Vec3 {
        let wild = (self.distance_outside(corner) / 2.5).min(1.0);
        let corner = corner + self.origin.as_vec2();
        let stray = |salt| hash_noise(corner.x.ceil() as i32, corner.y.ceil() as i32, salt) - 0.5;
        let swell = 0.3 + 0.3 * self.noise.get_noise_2d(corner.x + 90.0, corner.y) + 0.2 * stray(1);
        Vec3::new(stray(2) * 0.6, swell, stray(3) * 0.6) * wild
    }

    /// Returns the levels' own lamps and the fires of their props, each with its position.
    pub fn lamps(&self, models: &Models) -> Vec<(Lamp, Vec3)> {
        let placed = self.parts().flat_map(|(at, land)| {
            let lamps = land
                .own_lamps(models)
                .into_iter()
                .map(move |(lamp, place)| (lamp, place + at.extend(0).xzy().as_vec3()));
            lamps.filter(move |(_, place)| {
                std::ptr::eq(self.nearest(Cell::containing(place.xz())).0, land)
            })
        });
        placed.collect()
    }

    fn own_lamps(&self, models: &Models) -> Vec<(Lamp, Vec3)> {
        let above =
            |at: Vec2, lift| Vec3::new(at.x, self.column(Cell::containing(at)).1 + lift, at.y);
        let own = self.level.lights.iter().filter_map(|light| match *light {
            Light::Directional { .. } => None,
            Light::Point {
                at,
                lift,
                range,
                color,
                strength,
            } => Some((
                Lamp {
                    color: linear(color) * strength,
                    range,
                    cone: None,
                    flickers: false,
                },
                above(at, lift),
            )),
            Light::Spot {
                at,
                lift,
                aim,
                angle,
                inner_angle,
                range,
                color,
                strength,
            } => {
                let direction = (above(aim, 0.0) - above(at, lift)).normalize_or(Vec3::NEG_Y);
                Some((
                    Lamp {
                        color: linear(color) * strength,
                        range,
                        cone: Some(Cone {
                            direction,
                            angle,
                            inner_angle,
                        }),
                        flickers: false,
                    },
                    above(at, lift),
                ))
            }
        });
        let props = self
            .level
            .props
            .iter()
            .filter(|prop| !self.gltf_models.contains_key(&prop.model));
        let fires = props
            .filter_map(|prop| Some(self.place(prop).transform_point(models[&prop.model].light?)));
        own.chain(fires.map(|at| (Lamp::fire(), at))).collect()
    }

    /// Returns the models that stand on a cell.
    pub fn standing_on(&self, cell: Cell) -> Vec<(Id<Model>, Transform)> {
        let (land, own) = self.nearest(cell);
        let mut models = land.standing_on_own(own);
        for (_, place) in &mut models {
            place.translation += (cell - own).extend(0).xzy().as_vec3();
        }
        models
    }

    fn standing_on_own(&self, cell: Cell) -> Vec<(Id<Model>, Transform)> {
        if let Some(props) = self.props.get(&cell) {
            // A prop that made a wall disappears when that wall is destroyed.
            let destroyed = self.level.under_props.contains(&cell) && !self.grid.is_wall(cell);
            return props
                .iter()
                .filter(|_| !destroyed)
                .map(|prop| (prop.model.clone(), self.place(prop)))
                .collect();
        }
        let random = |salt| self.random(cell, salt);
        let (terrain, height) = self.column(cell);
        let on_cell = Transform::from_xyz(cell.x as f32, height, cell.y as f32);
        let squared =
            on_cell.with_rotation(Quat::from_rotation_y((random(4) * 4.0).floor() * FRAC_PI_2));
        match terrain {
            Terrain::Wall if self.level.under_props.contains(&cell) => Vec::new(),
            Terrain::Wall => {
                let model = &self.level.walls[(random(5) * self.level.walls.len() as f32) as usize];
                vec![(
                    model.clone(),
                    squared.with_scale(Vec3::new(
                        1.0,
                        if self.would_hide_a_gap(cell) {
                            LOW_WALL
                        } else {
                            0.88 + 0.28 * random(6)
                        },
                        1.0,
                    )),
                )]
            }
            Terrain::Difficult => vec![(
                self.content.model_for(ModelRole::DifficultGround).clone(),
                squared,
            )],
            Terrain::Floor
                if !self.level.grid.contains(cell)
                    && self.sculpted_height(cell.centre()).is_none() =>
            {
                self.wilderness_prop(cell, on_cell).into_iter().collect()
            }
            Terrain::Floor | Terrain::Water | Terrain::Chasm => Vec::new(),
        }
    }

    /// Whether a wall stands between the usual camera and a doorway or another narrow gap.
    fn would_hide_a_gap(&self, wall: Cell) -> bool {
        let (grid, behind) = (&self.level.grid, |rows| wall + IVec2::NEG_Y * rows);
        grid.contains(behind(2)) && !grid.is_wall(behind(1)) && grid.is_wall(behind(2))
    }

    fn wilderness_prop(&self, cell: Cell, mut place: Transform) -> Option<(Id<Model>, Transform)> {
        let random = |salt| self.random(cell, salt);
        let distance_outside = self.distance_outside(cell.centre());
        let woods = 0.1
            + 0.3
                * self.noise.get_noise_2d(
                    (cell + self.origin).x as f32 - 70.0,
                    (cell + self.origin).y as f32,
                );
        // Trees keep back from the map, and farther on the camera's side, where they would hide it.
        let tree_line = if cell.y >= self.level.grid.size().y {
            3.0
        } else {
            1.0
        };
        let (model, scale) = if (tree_line..9.0).contains(&distance_outside) && random(7) < woods {
            (ModelRole::Tree, 0.85 + 0.6 * random(8))
        } else if random(9) < if distance_outside < 1.0 { 0.2 } else { 0.02 } {
            (ModelRole::Rock, 0.35 + 0.45 * random(8))
        } else {
            return None;
        };
        let near_prop = crate::grid::disc(cell, 2)
            .any(|near| self.props.contains_key(&near) && !self.level.grid.contains(near));
        place.translation += self.roughness(cell.centre() + 0.5) * Vec3::new(0.5, 0.8, 0.5);
        (!near_prop).then(|| {
            (
                self.content.model_for(model).clone(),
                place
                    .with_rotation(Quat::from_rotation_y(random(4) * TAU))
                    .with_scale(Vec3::splat(scale)),
            )
        })
    }

    fn place(&self, prop: &Prop) -> Transform {
        let stepped = || self.column(Cell::containing(prop.at)).1 + self.roughness(prop.at).y * 0.8;
        let height = self.sculpted_height(prop.at).unwrap_or_else(stepped) + prop.lift;
        Transform::from_xyz(prop.at.x, height, prop.at.y)
            .with_rotation(Quat::from_rotation_y(prop.turn.to_radians()))
            .with_scale(Vec3::splat(prop.scale))
    }
}
