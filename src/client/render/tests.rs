//! A world in which tests can spawn models and particles, with no renderer.

use bevy::prelude::*;

use super::particles::Particle;
use super::{Materials, Models, SceneMaterial};
use crate::content::GameContent;

pub(crate) fn world_with_models() -> World {
    let mut world = World::new();
    world.insert_resource(GameContent(crate::testing::content()));
    world.init_resource::<Time>();
    world.init_resource::<Assets<Mesh>>();
    world.init_resource::<Assets<SceneMaterial>>();
    world.init_resource::<Materials>();
    world.init_resource::<Models>();
    world
}

/// Returns where each particle is on the ground.
pub(crate) fn particle_places(world: &mut World) -> Vec<Vec2> {
    let mut particles = world.query_filtered::<&Transform, With<Particle>>();
    particles
        .iter(world)
        .map(|it| it.translation.xz())
        .collect()
}
