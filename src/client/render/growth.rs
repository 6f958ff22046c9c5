//! Draws figures larger than life from far off, where a horde at its true size is a speckle and not a mass.

use bevy::prelude::*;

use super::AnimatedModel;

/// Figures keep their size on the screen as the camera rises past this height, until they have grown by `MAX_GROWTH`.
const TRUE_UP_TO: f32 = 32.0;
const MAX_GROWTH: f32 = 1.5;

#[derive(Component)]
pub(crate) struct GrowsWithDistance {
    /// The share of the full growth that the figure takes.
    pub share: f32,
}

pub(super) fn may_have_grown(
    changed: Query<
        (),
        Or<(
            (With<Camera3d>, Changed<Transform>),
            Added<GrowsWithDistance>,
        )>,
    >,
) -> bool {
    !changed.is_empty()
}

/// The growth depends on the camera's height alone, so that a pan does not move a whole horde.
pub(super) fn grow(
    camera: Single<&Transform, With<Camera3d>>,
    mut figures: Query<(&GrowsWithDistance, &mut AnimatedModel, &mut Transform), Without<Camera3d>>,
) {
    let full = (camera.translation.y / TRUE_UP_TO).clamp(1.0, MAX_GROWTH);
    for (grows, mut model, mut transform) in &mut figures {
        let growth = 1.0.lerp(full, grows.share);
        if (model.growth - growth).abs() > 0.005 {
            transform.scale *= growth / model.growth;
            model.growth = growth;
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::client::render::stance::Stance;

    #[test]
    fn a_figure_grows_to_a_limit_as_the_camera_rises_and_shrinks_back_as_it_sinks() {
        let mut world = World::new();
        let camera = world.spawn(Camera3d::default()).id();
        let model = AnimatedModel::new(Vec::new(), Stance::UPRIGHT, false, Vec3::ZERO);
        let place = Transform::from_scale(Vec3::splat(2.0));
        let figure = world
            .spawn((model, place, GrowsWithDistance { share: 1.0 }))
            .id();
        for (height, scale) in [(20.0, 2.0), (40.0, 2.5), (200.0, 3.0), (10.0, 2.0)] {
            world
                .entity_mut(camera)
                .insert(Transform::from_xyz(0.0, height, 0.0));
            world.run_system_once(grow).unwrap();
            let found = world.get::<Transform>(figure).unwrap().scale.x;
            assert!((found - scale).abs() < 1e-4, "{height}: {found}");
        }
    }
}
