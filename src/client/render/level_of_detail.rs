//! Level of detail. The distant common enemies of a large crowd are each drawn as one rough mesh.
//!
//! A frame's time grows with triangles and with entities, even hidden ones. So a model in low detail
//! has no entities for its limbs and its shadow.

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::blob_shadow::BlobShadow;
use super::{AnimatedModel, Materials, ModelInstance, Models, crowd_shadows};
use crate::client::camera::{FreeCamera, ground_in_view};
use crate::client::graphics::Quality;
use crate::client::state::{AddFrameSystems, FrameSystems};

/// At high quality, this many units nearest to the middle of the view are drawn in full.
const DRAWN_IN_FULL_AT_HIGH: usize = 1500;
/// At low quality, a crowd of no more than this is drawn in full.
const SMALL_CROWD: usize = 32;
/// In a larger crowd, this many units nearest to the middle of the view are drawn in full.
const DRAWN_IN_FULL: usize = 14;
/// That number falls to none as the camera rises from the first of these heights to the second.
const OVERVIEW_HEIGHTS: [f32; 2] = [21.0, 30.0];
/// From under this height faces show, and little of a crowd is in view, so this many are drawn in full.
const CLOSE_UP: f32 = 11.0;
const DRAWN_IN_FULL_CLOSE_UP: usize = 80;
/// A model of which a crowd has no more than this is drawn in full, since its outline is what tells it apart.
const FEW_OF_A_KIND: usize = 20;
/// The cosine of the widest angle from the camera's axis at which a unit counts as in front of it.
const IN_FRONT: f32 = 0.8;
/// Any other unit counts as this many cells farther away.
const OUT_OF_SIGHT: f32 = 1000.0;
/// This hysteresis, in cells, keeps units on the border from switching back and forth.
const HYSTERESIS: f32 = 0.6;

pub(crate) fn plugin(app: &mut App) {
    let has_moved = any_match_filter::<(
        Changed<Transform>,
        Or<(With<LevelOfDetail>, With<Camera3d>)>,
    )>;
    let is_due = has_moved
        .or_eager(resource_changed::<Quality>)
        .or_eager(any_component_removed::<LevelOfDetail>);
    let crowd_has_changed = any_match_filter::<(
        With<LevelOfDetail>,
        Or<(Changed<Transform>, Changed<ModelInstance>)>,
    )>
        .or_eager(any_component_removed::<LevelOfDetail>);
    app.add_frame_systems(
        FrameSystems::AfterCamera,
        (
            choose_detail.run_if(is_due),
            crowd_shadows::rebuild.run_if(crowd_has_changed),
        ),
    );
}

/// Marks an animated model that may be drawn in low detail, which is how it starts.
#[derive(Component, Default)]
pub(crate) struct LevelOfDetail {
    /// Whether the quality is low and the model is common, so that an imported one is always simplified.
    pub is_one_of_many: bool,
    /// The entity of the blob shadow, which only full detail has.
    shadow: Option<Entity>,
}

impl LevelOfDetail {
    pub fn is_low(&self) -> bool {
        self.shadow.is_none()
    }
}

/// Gives an animated model its full body, its other limbs and its shadow.
pub(super) fn add_details(root: &mut EntityWorldMut) {
    let (Some(instance), Some(animated)) =
        (root.get::<ModelInstance>(), root.get::<AnimatedModel>())
    else {
        return;
    };
    let (models, materials) = (root.resource::<Models>(), root.resource::<Materials>());
    let (body, solid) = (instance.limbs[0], materials.solid.clone());
    let variant = models.variant(&instance.model, instance.pick);
    let mut parts: Vec<_> = variant
        .limbs
        .iter()
        .zip(&animated.joints)
        .map(|((.., mesh), &(_, joint))| (mesh.clone(), joint))
        .collect();
    let (whole_body, _) = parts.remove(0);
    let shadow = (
        Mesh3d(models.blob_shadow.clone()),
        materials.overlay.clone(),
        NotShadowCaster,
        BlobShadow::round(variant.static_model.base_radius),
        ChildOf(root.id()),
    );
    let (shadow, limbs) = root.world_scope(|world| {
        let tag = world
            .entity_mut(body)
            .insert(Mesh3d(whole_body))
            .get::<MeshTag>()
            .cloned()
            .unwrap_or_default();
        let limbs = parts.into_iter().map(|(mesh, joint)| {
            (
                Mesh3d(mesh),
                solid.clone(),
                tag.clone(),
                Transform::from_translation(joint),
                ChildOf(body),
            )
        });
        let limbs = Vec::from_iter(limbs.map(|limb| world.spawn(limb).id()));
        (world.spawn(shadow).id(), limbs)
    });
    if let Some(mut instance) = root.get_mut::<ModelInstance>() {
        instance.limbs.extend(limbs);
    }
    if let Some(mut detail) = root.get_mut::<LevelOfDetail>() {
        detail.shadow = Some(shadow);
    }
}

/// Returns the measure of how far a unit is from what the player is looking at.
fn distance_from(camera: Transform, is_free: bool) -> impl Fn(&Transform) -> f32 {
    let middle = ground_in_view(&camera).unwrap_or(camera.translation).xz();
    move |unit| {
        if !is_free {
            return unit.translation.xz().distance(middle);
        }
        // The free camera can stand among the crowd, where those just in front of it are the largest.
        let (way, length) = (unit.translation - camera.translation).normalize_and_length();
        match way.dot(*camera.forward()) > IN_FRONT {
            true => length,
            false => length + OUT_OF_SIGHT,
        }
    }
}

fn choose_detail(
    mut commands: Commands,
    (quality, built): (Res<Quality>, Res<Models>),
    camera: Single<(&Transform, Has<FreeCamera>), With<Camera3d>>,
    mut models: Query<(Entity, &mut LevelOfDetail, &mut ModelInstance, &Transform)>,
) {
    let (camera, is_free) = *camera;
    let distance = distance_from(*camera, is_free);
    let mut distances: Vec<f32> = models
        .iter()
        .map(|(.., transform)| distance(transform))
        .collect();
    let in_full = match *quality {
        Quality::High => DRAWN_IN_FULL_AT_HIGH,
        Quality::Low if camera.translation.y < CLOSE_UP => DRAWN_IN_FULL_CLOSE_UP,
        Quality::Low if distances.len() <= SMALL_CROWD => SMALL_CROWD,
        Quality::Low => {
            let [low, high] = OVERVIEW_HEIGHTS;
            let share = f32::inverse_lerp(high, low, camera.translation.y).clamp(0.0, 1.0);
            (share * DRAWN_IN_FULL as f32) as usize
        }
    };
    let border = match in_full {
        0 => f32::NEG_INFINITY,
        _ if distances.len() <= in_full => f32::INFINITY,
        _ => *distances.select_nth_unstable_by(in_full, f32::total_cmp).1,
    };
    let mut counts = HashMap::<_, usize>::new();
    for (_, _, instance, _) in &models {
        *counts.entry(&instance.model).or_default() += 1;
    }
    let few = counts
        .into_iter()
        .filter(|&(_, count)| count <= FEW_OF_A_KIND);
    let rare: Vec<_> = few.map(|(model, _)| model.clone()).collect();
    for (entity, mut detail, mut instance, transform) in &mut models {
        let is_common = !rare.contains(&instance.model);
        detail.is_one_of_many = *quality == Quality::Low && is_common;
        let margin = if detail.is_low() { 0.0 } else { HYSTERESIS };
        let should_be_low = is_common && distance(transform) > border + margin;
        match (should_be_low, detail.shadow) {
            (false, None) => {
                _ = commands
                    .entity(entity)
                    .queue_silenced(|mut root: EntityWorldMut| add_details(&mut root))
            }
            (true, Some(shadow)) => {
                let rough = built
                    .variant(&instance.model, instance.pick)
                    .low_detail
                    .clone();
                commands.entity(instance.limbs[0]).try_insert(Mesh3d(rough));
                for part in instance.limbs.drain(1..).chain([shadow]) {
                    commands.entity(part).try_despawn();
                }
                detail.shadow = None;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detail_goes_to_the_middle_of_the_view_or_to_those_just_before_the_free_camera() {
        let camera = Transform::from_xyz(0.0, 2.0, 20.0).looking_at(Vec3::ZERO, Vec3::Y);
        let [middle, before, behind] = [0.0, 15.0, 22.0].map(|z| Transform::from_xyz(0.0, 0.0, z));
        let (usual, free) = (distance_from(camera, false), distance_from(camera, true));
        assert!([middle, before, behind].is_sorted_by_key(usual));
        assert!([before, middle, behind].is_sorted_by_key(free));
    }
}
