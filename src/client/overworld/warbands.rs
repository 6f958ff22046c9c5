//! The warbands' models on the map.

use bevy::prelude::*;

use super::MapProjection;
use crate::client::render::{AnimatedModel, spawn_animated_model};
use crate::content::{GameContent, ModelRole};
use crate::overworld::{Atlas, Journey};

/// Where the members of a warband stand round its bearer.
const RANKS: [Vec2; 6] = [
    Vec2::ZERO,
    Vec2::new(-0.8, 0.3),
    Vec2::new(0.8, 0.3),
    Vec2::new(-0.5, -0.7),
    Vec2::new(0.5, -0.7),
    Vec2::new(0.0, 0.9),
];

/// One of the models of the warband with this index, and its offset from the bearer.
#[derive(Component)]
pub(crate) struct Marcher(usize, Vec3);

pub(super) fn spawn(world: &mut World) {
    let (content, map) = (
        world.resource::<GameContent>().clone(),
        world.resource::<Atlas>().world.clone(),
    );
    for (i, warband) in map.warbands.iter().enumerate() {
        for (offset, company) in RANKS.into_iter().zip(warband.enemies.iter().cycle()) {
            let banner = (offset == Vec2::ZERO).then(|| content.model_for(ModelRole::Banner));
            spawn_animated_model(
                world,
                &content.units[&company.kind],
                banner,
                Vec3::ZERO,
                Vec2::Y,
            )
            .insert((Marcher(i, offset.extend(0.06).xzy()), Visibility::Hidden));
        }
    }
}

pub(super) fn follow_marches(
    (journey, atlas, projection): (Res<Journey>, Res<Atlas>, Res<MapProjection>),
    mut marchers: Query<(
        &Marcher,
        &mut AnimatedModel,
        &mut Transform,
        &mut Visibility,
    )>,
) {
    let places: Vec<_> = journey.warbands(&atlas).collect();
    for (&Marcher(warband, offset), mut animated, mut transform, mut visibility) in &mut marchers {
        let place = places.iter().find(|(i, _)| *i == warband);
        visibility.set_if_neq(if place.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some(&(_, place)) = place else { continue };
        let step = projection.point(atlas.position(place)) + offset - transform.translation;
        animated.walking = !journey.navigation.is_halted();
        if step.length() > 1e-3 {
            animated.face(step.xz());
            transform.translation += step;
        }
    }
}
