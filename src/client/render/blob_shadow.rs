//! The shadow of a figure at low quality, which lies away from the sun as those of trees do.

use bevy::prelude::*;

use super::mesh::circle;
use super::{AnimatedModel, Atmosphere, MeshBuilder, palette};
use crate::client::graphics::Quality;

pub(super) const RADIUS: f32 = 0.33;
pub(super) const LIFT: Vec3 = Vec3::new(0.0, 0.02, 0.0);
/// A shadow reaches at most this far beyond its round shape, or it would hang over the next brink.
const MAX_REACH: f32 = 0.55;

#[derive(Component)]
pub(super) struct BlobShadow {
    scale: f32,
}

impl BlobShadow {
    /// Returns a shadow that shows round a figure with a base this wide.
    pub fn round(base_radius: f32) -> Self {
        Self {
            scale: (1.5 * base_radius / RADIUS).clamp(1.0, 2.0),
        }
    }
}

pub(super) fn shadow_color(opacity: f32) -> Vec4 {
    palette::linear(palette::NIGHT).extend(opacity)
}

pub(super) fn mesh() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    // The rim is faint, or the shadows of a crowd would stack as polygons.
    mesh.fading_fan(
        Vec3::ZERO,
        circle(Vec3::ZERO, RADIUS, 8),
        shadow_color(0.9),
        0.16,
    );
    mesh
}

/// At high quality the shadow maps give a shadow its direction, so the blob stays round.
pub(super) fn aim_shadows(
    (atmosphere, quality): (Res<Atmosphere>, Res<Quality>),
    models: Query<(&AnimatedModel, &Transform), Without<BlobShadow>>,
    mut shadows: Query<(&ChildOf, &BlobShadow, &mut Transform)>,
) {
    let to_sun = match *quality {
        Quality::Low => atmosphere.daylight.to_sun(),
        Quality::High => Vec3::Y,
    };
    for (child_of, blob, mut shadow) in &mut shadows {
        if let Ok((model, place)) = models.get(child_of.parent()) {
            let mut cast = cast_from(place.rotation.inverse() * to_sun);
            cast.scale *= blob.scale;
            shadow.set_if_neq(cast.with_translation(cast.translation + model.body_offset(place)));
        }
    }
}

/// Returns the place of the shadow of a figure at the origin.
pub(super) fn cast_from(to_sun: Vec3) -> Transform {
    let reach = (-0.5 * to_sun.xz() / to_sun.y.max(0.1)).clamp_length_max(MAX_REACH);
    Transform {
        translation: LIFT + reach.extend(0.0).xzy() / 2.0,
        rotation: Quat::from_rotation_y(reach.x.atan2(reach.y)),
        scale: Vec3::new(1.0, 1.0, 1.0 + reach.length() / (2.0 * RADIUS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shadow_begins_at_the_feet_and_reaches_away_from_a_low_sun() {
        let cast = cast_from(Vec3::new(-0.95, 0.3, 0.0));
        let [near, far] = [-RADIUS, RADIUS].map(|z| cast.transform_point(Vec3::Z * z).x);
        assert!((near + RADIUS).abs() < 1e-4 && (far - RADIUS - MAX_REACH).abs() < 1e-4);
        assert_eq!(cast_from(Vec3::Y).scale, Vec3::ONE);
    }
}
