//! The marks that a battle leaves on the ground: bones, scorch marks and tracks.

use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::land::ground_at;
use crate::client::render::{Finish, InScene, Materials, MeshBuilder, Models};
use crate::content::{Content, Id, Model, ModelRole, Side};
use crate::grid::{Cell, DIRECTIONS, Grid, Terrain};
use crate::tactics::Unit;

/// Past this many decals of one model, the oldest goes.
const MOST_OF_A_KIND: usize = 300;

/// All of a scene's decals, which are drawn as one solid mesh and one of stains.
#[derive(Component, Default)]
#[require(InScene, Transform, Visibility)]
pub(crate) struct Decals(BTreeMap<Id<Model>, VecDeque<Decal>>);

struct Decal {
    place: Transform,
    /// Which variant of the model it is, from 0 to 1.
    pick: f32,
    /// The scale of its stains. They are small beside a brink, or they would hang in the air.
    spread: f32,
}

/// Whether a unit leaves tracks. Only half of a horde do, or they would be a carpet. In real time only its leaders do,
/// since each track has all the decals meshed again.
pub(crate) fn leaves_tracks(unit: &Unit, is_live: bool) -> bool {
    let is_chosen = if is_live {
        unit.banner
    } else {
        unit.id.0.is_multiple_of(2)
    };
    !unit.mover.flies && (unit.side != Side::Enemy || is_chosen)
}

impl Decals {
    /// Adds the tracks of a step, behind the point where it ends.
    pub fn add_tracks(&mut self, content: &Content, grid: &Grid, end: Vec2, step: Vec2) {
        let behind = end - 0.75 * step.normalize_or_zero();
        self.add(content.model_for(ModelRole::Tracks), grid, behind, step);
    }

    /// Drops a decal near a point, turned any way.
    pub fn scatter(&mut self, model: &Id<Model>, grid: &Grid, near: Vec2) {
        let stray = Vec2::from_angle(rand::random_range(0.0..TAU));
        self.add(
            model,
            grid,
            near + rand::random_range(0.0..0.4) * stray,
            stray,
        );
    }

    /// Adds a decal, unless there is no dry ground at that point.
    pub fn add(&mut self, model: &Id<Model>, grid: &Grid, at: Vec2, facing: Vec2) {
        if !grid.terrain(Cell::containing(at)).is_passable(false) {
            return;
        }
        // Each lies at a height of its own, so that two that overlap do not flicker.
        let lift = Vec3::Y * rand::random_range(0.002..0.012);
        let place = Transform::from_translation(ground_at(grid, at) + lift)
            .with_rotation(Quat::from_rotation_y(facing.x.atan2(facing.y)))
            .with_scale(Vec3::splat(rand::random_range(0.8..1.25)));
        let places = self.0.entry(model.clone()).or_default();
        if places.len() == MOST_OF_A_KIND {
            places.pop_front();
        }
        let cell = Cell::containing(at);
        let is_a_brink = |near: Cell| {
            !grid.contains(near)
                || matches!(grid.terrain(near), Terrain::Water | Terrain::Chasm)
                || grid.height(near) < grid.height(cell)
        };
        let is_by_a_brink = DIRECTIONS.iter().any(|&way| is_a_brink(cell + way));
        places.push_back(Decal {
            place,
            pick: rand::random(),
            spread: if is_by_a_brink { 0.5 } else { 1.0 },
        });
    }
}

pub(super) fn mesh_decals(
    mut commands: Commands,
    decals: Single<(Entity, &Decals), Changed<Decals>>,
    (models, materials): (Res<Models>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (entity, decals) = *decals;
    let (mut solid, mut stains) = (MeshBuilder::default(), MeshBuilder::default());
    for (model, places) in &decals.0 {
        for &Decal {
            place,
            pick,
            spread,
        } in places
        {
            let model = models.variant(model, pick);
            solid.append_baked(&model.static_model.mesh, place, |_| 0.6 * Finish::SUNLIT);
            let place = place.with_scale(place.scale * spread);
            stains.append_baked(&model.stains, place, |_| 1.0);
        }
    }
    commands.entity(entity).despawn_children();
    for (mesh, material) in [(solid, &materials.scenery), (stains, &materials.overlay)] {
        if !mesh.is_empty() {
            let mesh = Mesh3d(meshes.add(mesh.build()));
            commands.spawn((mesh, material.clone(), NotShadowCaster, ChildOf(entity)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestGame;

    #[test]
    fn tracks_are_left_by_heroes_on_foot_by_half_of_a_horde_and_in_real_time_by_its_leaders() {
        let battle = TestGame::from_picture("W...dddddd");
        let field = battle.field();
        let horde = |is_live| field.enemies().filter(move |it| leaves_tracks(it, is_live));
        assert_eq!(horde(false).count(), 3);
        let leaders = field.enemies().filter(|it| it.banner);
        assert!(horde(true).map(|it| it.id).eq(leaders.map(|it| it.id)));
        let mut hero = field.heroes().next().unwrap().clone();
        assert!(leaves_tracks(&hero, true) && leaves_tracks(&hero, false));
        hero.mover.flies = true;
        assert!(!leaves_tracks(&hero, true) && !leaves_tracks(&hero, false));
    }

    #[test]
    fn decals_lie_only_on_dry_ground_and_the_oldest_make_way() {
        let (battle, model) = (TestGame::from_picture("W~_#d"), Id::from("remains"));
        let mut decals = Decals::default();
        for x in [0].into_iter().chain([4; MOST_OF_A_KIND]).chain(1..4) {
            decals.scatter(&model, &battle.field().grid, Vec2::new(x as f32, 0.0));
        }
        let cells: Vec<_> = decals.0[&model]
            .iter()
            .map(|decal| decal.place.translation.x.round())
            .collect();
        assert_eq!(cells, [4.0; MOST_OF_A_KIND]);
    }
}
