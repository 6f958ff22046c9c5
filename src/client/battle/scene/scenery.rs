//! What stands on the land: walls, props, reeds, the wilderness's trees, and lamps.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::land::{IN_THICK_FOG, Land};
use crate::client::render::palette::linear;
use crate::client::render::{Cone, Halo, Lamp, Models, StaticModel};
use crate::content::{Id, Light, Model, ModelRole, Prop};
use crate::grid::{Cell, Terrain};

/// The share of its height that a wall has where it would hide a gap.
pub(super) const LOW_WALL: f32 = 0.38;
/// Trees in front of the map are short of their full height up to this far from it.
const SAPLINGS: f32 = 3.2;

impl Land {
    /// Returns the glTF prop of that id, which keeps its file's size, or else the variant of the game's model that suits `place`.
    pub fn static_model<'a>(
        &'a self,
        model: &Id<Model>,
        place: &Transform,
        models: &'a Models,
    ) -> &'a StaticModel {
        let cell = Cell::containing(place.translation.xz());
        let (land, own) = self.nearest(cell);
        let prop = land
            .gltf_models
            .get(model)
            .filter(|_| land.props.contains_key(&own));
        prop.unwrap_or_else(|| &models.variant(model, self.random(cell, 13)).static_model)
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

    /// Returns the halos of the props that burn, each with its prop's place.
    pub fn halos(&self, models: &Models) -> Vec<(Halo, Transform)> {
        let cells = self.parts().flat_map(|(at, land)| {
            let shown = land.props.keys().map(move |&cell| cell + at);
            shown.filter(move |&cell| std::ptr::eq(self.nearest(cell).0, land))
        });
        let props = cells
            .filter(|cell| self.distance_outside(cell.centre()) < IN_THICK_FOG)
            .flat_map(|cell| self.standing_on(cell));
        let built = props.filter(|(model, _)| self.content.models.get(model).is_some());
        Vec::from_iter(built.filter_map(|(model, place)| Some((models[&model].halo?, place))))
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
                .filter(|prop| !destroyed && self.flagstones_of(prop).is_none())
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
                // The game's own walls fill their cells, but a maker's is a slab along x.
                let squared = match self.content.models[model].figure() {
                    Some(_) => on_cell.with_rotation(self.run_of_wall(cell)),
                    None => squared,
                };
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
            Terrain::Difficult if self.is_churned(cell) => {
                vec![(self.content.model_for(ModelRole::Rubble).clone(), squared)]
            }
            Terrain::Difficult => vec![(
                self.own_or(&self.level.scenery.reeds, ModelRole::DifficultGround)
                    .clone(),
                // A bed is tall in some reaches and low in others, so that it is more than one tuft repeated.
                squared.with_scale(Vec3::new(
                    1.0,
                    0.85 + 0.3 * random(6) + 0.6 * self.noise_at(cell.centre(), Vec2::splat(2.8)),
                    1.0,
                )),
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

    /// Whether a cell's difficult ground was made by a skill.
    pub(super) fn is_churned(&self, cell: Cell) -> bool {
        self.level.grid.terrain(cell) != Terrain::Difficult
    }

    pub(super) fn own_or<'a>(
        &'a self,
        own: &'a Option<Id<Model>>,
        role: ModelRole,
    ) -> &'a Id<Model> {
        own.as_ref().unwrap_or(self.content.model_for(role))
    }

    /// Returns the rotation that lays x along the walls beside a cell.
    fn run_of_wall(&self, cell: Cell) -> Quat {
        let walls_along = |way: IVec2| {
            [way, -way]
                .into_iter()
                .filter(|&way| self.column(cell + way).0 == Terrain::Wall)
                .count()
        };
        Quat::from_rotation_y(FRAC_PI_2 * f32::from(walls_along(IVec2::Y) > walls_along(IVec2::X)))
    }

    /// Whether a wall stands between the usual camera and a doorway or another narrow gap.
    fn would_hide_a_gap(&self, wall: Cell) -> bool {
        let (grid, behind) = (&self.level.grid, |rows| wall + IVec2::NEG_Y * rows);
        grid.contains(behind(2)) && !grid.is_wall(behind(1)) && grid.is_wall(behind(2))
    }

    fn wilderness_prop(&self, cell: Cell, mut place: Transform) -> Option<(Id<Model>, Transform)> {
        let random = |salt| self.random(cell, salt);
        let distance_outside = self.distance_outside(cell.centre());
        // A skerry before the map is too low to be seen under a tree.
        let is_a_skerry = cell.y >= self.level.grid.size().y && self.is_a_far_shore(cell);
        if distance_outside >= IN_THICK_FOG || self.level.scenery.underground || is_a_skerry {
            return None;
        }
        let has_fallen = self.is_in_the_valley(cell);
        let woods = if has_fallen { 0.2 } else { 0.38 }
            + 0.36 * self.noise_at(cell.centre() - 70.0 * Vec2::X, Vec2::ONE);
        let scenery = &self.level.scenery;
        // Trees keep back from the map. On the camera's side the nearest are saplings, which do not hide it.
        let has_saplings =
            !has_fallen && cell.y >= self.level.grid.size().y && distance_outside < SAPLINGS;
        let (growth, thicket) = match has_saplings {
            true => (distance_outside / SAPLINGS, 0.08),
            false => (1.0, 0.0),
        };
        let (model, scale) = if distance_outside >= 1.0 && random(7) < woods + thicket {
            (
                self.own_or(&scenery.tree, ModelRole::Tree),
                growth * (0.85 + 0.6 * random(8)),
            )
        } else if self.is_a_headland(cell) {
            (
                self.own_or(&scenery.boulder, ModelRole::Rock),
                0.7 + 0.8 * random(8),
            )
        } else if random(9) < 0.28 / (1.0 + distance_outside) && !self.is_a_crag(cell) {
            (
                self.own_or(&scenery.boulder, ModelRole::Rock),
                0.4 + 1.1 * random(8).powi(2) * (distance_outside / 2.0).min(1.0),
            )
        } else {
            return None;
        };
        let near_prop = crate::grid::disc(cell, 2)
            .any(|near| self.props.contains_key(&near) && !self.level.grid.contains(near));
        place.translation += self.roughness(cell.centre() + 0.5) * Vec3::new(0.5, 0.8, 0.5);
        place.translation.y += 0.92 * self.crag_on(cell);
        (!near_prop).then(|| {
            (
                model.clone(),
                place
                    .with_rotation(Quat::from_rotation_y(random(4) * TAU))
                    .with_scale(Vec3::splat(scale)),
            )
        })
    }

    fn place(&self, prop: &Prop) -> Transform {
        let stepped = || self.column(Cell::containing(prop.at)).1 + self.roughness(prop.at).y * 0.8;
        let height = self.sculpted_height(prop.at).unwrap_or_else(stepped) + prop.lift;
        let random = |salt| self.random(Cell::containing(prop.at), salt);
        let is_scattered = self
            .content
            .models
            .get(&prop.model)
            .is_some_and(|it| it.scattered)
            && (prop.turn, prop.scale) == (0.0, 1.0);
        let (turn, scale) = match is_scattered {
            true => (
                TAU * random(4),
                Vec3::ONE.with_y(0.85 + 0.3 * random(5)) * (0.8 + 0.3 * random(6)),
            ),
            false => (prop.turn.to_radians(), Vec3::splat(prop.scale)),
        };
        Transform::from_xyz(prop.at.x, height, prop.at.y)
            .with_rotation(Quat::from_rotation_y(turn))
            .with_scale(scale)
    }
}
