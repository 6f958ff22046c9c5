//! Level of detail. At low quality, the common enemies of a large crowd are each drawn as one rough
//! mesh.
//!
//! A software renderer's time grows with triangles and with entities, and this saves most of both.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::client::graphics::Quality;
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::{Id, Model};

/// A crowd of no more than this is drawn in full.
const SMALL_CROWD: usize = 80;
/// In a larger crowd, this many units nearest to the middle of the view are drawn in full.
const DRAWN_IN_FULL: usize = 40;
/// A model of which a crowd has no more than this is drawn in full, since its outline is what tells it apart.
const FEW_OF_A_KIND: usize = 20;
/// From higher than this, no member of a larger crowd is drawn in full.
const OVERVIEW_HEIGHT: f32 = 32.0;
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
    app.add_frame_systems(FrameSystems::AfterCamera, choose_detail.run_if(is_due));
}

/// Marks an animated model that may be drawn in low detail.
#[derive(Component)]
pub(crate) struct LevelOfDetail {
    pub model: Id<Model>,
    pub is_low: bool,
    /// Whether the quality is low and the model is common, so that an imported one is always simplified.
    pub is_one_of_many: bool,
    pub body: Entity,
    /// The mesh that the body is not using at the moment.
    pub other_mesh: Handle<Mesh>,
    /// The limbs and the shadow, which are hidden in low detail.
    pub extra_parts: Vec<Entity>,
}

fn choose_detail(
    quality: Res<Quality>,
    camera: Single<&Transform, With<Camera3d>>,
    mut models: Query<(&mut LevelOfDetail, &Transform)>,
    mut parts: Query<(&mut Mesh3d, &mut Visibility)>,
) {
    let view = Ray3d::new(camera.translation, camera.forward());
    let middle = view.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y));
    let middle = middle.unwrap_or(camera.translation).xz();
    let distance = |transform: &Transform| transform.translation.xz().distance(middle);
    let mut distances: Vec<f32> = models
        .iter()
        .map(|(_, transform)| distance(transform))
        .collect();
    let border = if distances.len() <= SMALL_CROWD || *quality != Quality::Low {
        f32::INFINITY
    } else if camera.translation.y > OVERVIEW_HEIGHT {
        f32::NEG_INFINITY
    } else {
        *distances
            .select_nth_unstable_by(DRAWN_IN_FULL, f32::total_cmp)
            .1
    };
    let mut counts = HashMap::<_, usize>::new();
    for (detail, _) in &models {
        *counts.entry(&detail.model).or_default() += 1;
    }
    let few = counts
        .into_iter()
        .filter(|&(_, count)| count <= FEW_OF_A_KIND);
    let rare: Vec<_> = few.map(|(model, _)| model.clone()).collect();
    for (mut detail, transform) in &mut models {
        detail.is_one_of_many = *quality == Quality::Low && !rare.contains(&detail.model);
        let is_low = detail.is_one_of_many
            && distance(transform) > border + if detail.is_low { 0.0 } else { HYSTERESIS };
        if is_low == detail.is_low {
            continue;
        }
        detail.is_low = is_low;
        if let Ok((mut mesh, _)) = parts.get_mut(detail.body) {
            std::mem::swap(&mut mesh.0, &mut detail.other_mesh);
        }
        let mut extra_parts = parts.iter_many_mut(&detail.extra_parts);
        while let Some((_, mut visibility)) = extra_parts.fetch_next() {
            *visibility = if is_low {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            };
        }
    }
}
