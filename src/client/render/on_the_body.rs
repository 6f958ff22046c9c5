//! Keeps what a model wears, such as flames, on its body, which may stand aside from the middle of its cell.

use bevy::prelude::*;

use super::AnimatedModel;

/// Marks a child of an [`AnimatedModel`] that stays over its body, at its own height.
#[derive(Component, Default)]
pub(crate) struct OnTheBody;

pub(super) fn follow_bodies(
    models: Query<(&AnimatedModel, &Transform), Without<OnTheBody>>,
    mut worn: Query<(&ChildOf, &mut Transform), With<OnTheBody>>,
) {
    for (child_of, mut transform) in &mut worn {
        if let Ok((model, place)) = models.get(child_of.parent()) {
            let at = model.body_offset(place).with_y(transform.translation.y);
            transform.set_if_neq(transform.with_translation(at));
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::client::render::stance::Stance;

    #[test]
    fn flames_follow_a_body_that_moves_aside_and_keep_their_height() {
        let mut world = World::new();
        let model = AnimatedModel::new(Vec::new(), Stance::UPRIGHT, false, Vec3::ZERO);
        let unit = world.spawn((model, Transform::IDENTITY)).id();
        let place = Transform::from_xyz(0.0, 0.5, 0.0);
        let flames = world.spawn((OnTheBody, place, ChildOf(unit))).id();
        for x in [0.2, -0.1] {
            world.get_mut::<AnimatedModel>(unit).unwrap().stance.shift.x = x;
            world.run_system_once(follow_bodies).unwrap();
            let found = world.get::<Transform>(flames).unwrap().translation;
            assert_eq!(found, Vec3::new(x, 0.5, 0.0));
        }
    }
}
