//! Rendering: the one material, flat-shaded meshes, models, animation and particles that every
//! scene is made of.

mod animation;
mod banner;
mod blast_light;
mod blob_shadow;
mod crowd_shadows;
mod cubemap;
mod fire;
mod flipbook;
mod glide;
mod ground_flash;
mod growth;
mod halo;
mod height;
mod lamps;
mod level_of_detail;
mod lighting;
mod low_detail;
mod material;
mod mesh;
mod models;
mod on_the_body;
mod outline;
mod overlay;
pub(crate) mod palette;
mod part_colors;
mod part_shapes;
mod particles;
mod shade;
mod simplify;
mod snow;
mod spawn;
mod stance;
mod sweep;
mod swoosh;
#[cfg(test)]
pub(crate) mod tests;
mod textures;

pub(crate) use animation::{AnimatedModel, WalkerCount, models_have_moved};
pub(crate) use banner::CarriedBanner;
use bevy::prelude::*;
pub(crate) use glide::Glide;
pub(crate) use growth::GrowsWithDistance;
pub(crate) use halo::Halo;
pub(crate) use height::{STEP_HEIGHT, drawn_height, level_height};
pub(crate) use lamps::{Cone, Lamp};
pub(crate) use lighting::{Atmosphere, Daylight};
pub(crate) use material::{Materials, SceneMaterial, silhouette};
pub(crate) use mesh::{Finish, MeshBuilder, between_heights, clip, normal_of};
pub(crate) use models::{Models, StaticModel, posed_mesh, untextured_mesh};
pub(crate) use on_the_body::OnTheBody;
pub(crate) use outline::{ModelInstance, Outlined, Rim};
pub(crate) use overlay::{Overlay, OverlayPainter};
pub(crate) use particles::{Ambient, ParticleEmitter};
pub(crate) use shade::Shade;
pub(crate) use spawn::{Appearance, spawn_animated_model};
pub(crate) use swoosh::SwooshTrail;
pub(crate) use textures::TextureArray;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        material::plugin,
        lighting::plugin,
        models::plugin,
        animation::plugin,
        level_of_detail::plugin,
        outline::plugin,
        particles::plugin,
        snow::plugin,
        textures::plugin,
    ));
}

/// Marks an entity that is despawned when the next scene is built.
#[derive(Component, Default)]
pub(crate) struct InScene;

pub(crate) fn clear_scene(world: &mut World) {
    let old: Vec<Entity> = world
        .query_filtered::<Entity, With<InScene>>()
        .iter(world)
        .collect();
    for entity in old {
        world.despawn(entity);
    }
}

/// Returns a number from 0 to 1 that is always the same for a position and a `salt`, so that
/// scenery never shifts.
pub(crate) fn hash_noise(x: i32, y: i32, salt: u64) -> f32 {
    let place = (u64::from(x as u32) << 32 | u64::from(y as u32)).to_le_bytes();
    (xxhash_rust::xxh3::xxh3_64_with_seed(&place, salt) >> 40) as f32 / (1 << 24) as f32
}
