//! The banner that a pack's leader carries.

use bevy::prelude::*;

use super::AnimatedModel;

/// A carried banner. It would vanish when seen edge on, so it turns to the camera whichever way its
/// bearer faces.
#[derive(Component)]
pub(crate) struct CarriedBanner {
    /// Its scale beside its bearer, as seen from near.
    pub(super) scale: f32,
}

pub(super) fn turn_banners(
    camera: Single<&Transform, (With<Camera>, Without<CarriedBanner>)>,
    bearers: Query<(&AnimatedModel, &Transform), Without<CarriedBanner>>,
    mut banners: Query<(&ChildOf, &CarriedBanner, &mut Transform)>,
) {
    let (yaw, ..) = camera.rotation.to_euler(EulerRot::YXZ);
    for (child_of, banner, mut transform) in &mut banners {
        let Ok((animated, bearer)) = bearers.get(child_of.parent()) else {
            continue;
        };
        // From far off it grows more than its bearer, since it is what the party must reach.
        transform.scale = Vec3::splat(banner.scale * animated.growth);
        let toppled = (4.0 * animated.seconds_down().powi(2)).min(1.5);
        transform.rotation = bearer.rotation.inverse()
            * Quat::from_euler(
                EulerRot::YXZ,
                yaw,
                -0.3,
                0.04 * animated.clock.sin() - toppled,
            );
    }
}
