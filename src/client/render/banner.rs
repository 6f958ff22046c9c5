//! The banner that a pack's leader carries.

use bevy::prelude::*;

use super::AnimatedModel;

/// Beyond this distance a banner keeps its size on the screen, until it has grown by `MAX_GROWTH`.
const NEAR: f32 = 38.0;
const MAX_GROWTH: f32 = 1.8;

/// A carried banner. It would vanish when seen edge on, so it turns to the camera whichever way its
/// bearer faces. It grows with distance, or it would be lost in a horde.
#[derive(Component)]
pub(crate) struct CarriedBanner {
    /// Its scale when it is near.
    pub(super) scale: f32,
}

pub(super) fn turn_banners(
    camera: Single<&Transform, (With<Camera>, Without<CarriedBanner>)>,
    bearers: Query<(&AnimatedModel, &Transform), Without<CarriedBanner>>,
    mut banners: Query<(&CarriedBanner, &ChildOf, &mut Transform)>,
) {
    let (yaw, ..) = camera.rotation.to_euler(EulerRot::YXZ);
    for (banner, child_of, mut transform) in &mut banners {
        let Ok((animated, bearer)) = bearers.get(child_of.parent()) else {
            continue;
        };
        let growth = camera.translation.distance(bearer.translation) / NEAR;
        transform.scale =
            Vec3::splat(banner.scale * growth.clamp(1.0, MAX_GROWTH) / animated.growth);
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
