//! Level of detail. At low quality, the common enemies of a large crowd are each drawn as one rough
//! mesh.
//!
//! A software renderer's time grows with triangles and with entities, and this saves most of both.

use bevy::prelude::*;

use crate::client::{FrameSystems, Quality};

/// A crowd of no more than this is drawn in full.
const SMALL_CROWD: usize = 80;
/// In a larger crowd, this many units nearest to the middle of the view are drawn in full.
const DRAWN_IN_FULL: usize = 40;
/// This hysteresis, in cells, keeps units on the border from switching back and forth.
const MARGIN: f32 = 0.6;

pub(crate) fn plugin(app: &mut App) {
    let has_moved = any_match_filter::<(Changed<Transform>, Or<(With<Detail>, With<Camera3d>)>)>;
    let is_due = has_moved
        .or_eager(resource_changed::<Quality>)
        .or_eager(any_component_removed::<Detail>);
    app.add_systems(Update, choose.run_if(is_due).in_set(FrameSystems::Camera));
}

/// Marks an animated model that may be drawn in low detail.
#[derive(Component)]
pub(crate) struct Detail {
    pub is_rough: bool,
    pub body: Entity,
    /// The mesh that the body is not using at the moment.
    pub other_mesh: Handle<Mesh>,
    /// The limbs and the shadow, which are hidden in low detail.
    pub trimmings: Vec<Entity>,
}

fn choose(
    quality: Res<Quality>,
    camera: Single<&Transform, With<Camera3d>>,
    mut figures: Query<(&mut Detail, &Transform)>,
    mut parts: Query<(&mut Mesh3d, &mut Visibility)>,
) {
    let view = Ray3d::new(camera.translation, camera.forward());
    let middle = view.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y));
    let middle = middle.unwrap_or(camera.translation).xz();
    let distance = |transform: &Transform| transform.translation.xz().distance(middle);
    let mut distances: Vec<f32> = figures
        .iter()
        .map(|(_, transform)| distance(transform))
        .collect();
    let border = if distances.len() > SMALL_CROWD && *quality == Quality::Low {
        *distances
            .select_nth_unstable_by(DRAWN_IN_FULL, f32::total_cmp)
            .1
    } else {
        f32::INFINITY
    };
    for (mut detail, transform) in &mut figures {
        let is_rough = distance(transform) > border + if detail.is_rough { 0.0 } else { MARGIN };
        if is_rough == detail.is_rough {
            continue;
        }
        detail.is_rough = is_rough;
        if let Ok((mut mesh, _)) = parts.get_mut(detail.body) {
            std::mem::swap(&mut mesh.0, &mut detail.other_mesh);
        }
        let mut trimmings = parts.iter_many_mut(&detail.trimmings);
        while let Some((_, mut visibility)) = trimmings.fetch_next() {
            *visibility = if is_rough {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            };
        }
    }
}
