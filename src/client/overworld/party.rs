//! The party's models on the map, and its camp.

use bevy::prelude::*;

use super::MapProjection;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::render::{
    AnimatedModel, InScene, Lamp, Materials, ModelInstance, Models, Outlined, Rim,
    spawn_animated_model,
};
use crate::content::{GameContent, ModelRole};
use crate::overworld::{Atlas, Journey, Navigation};

const ABREAST: usize = 4;

/// A hero on the map, with its offset from the middle of the party.
#[derive(Component)]
pub(crate) struct Traveller(Vec3);

#[derive(Component)]
#[require(InScene)]
pub(crate) struct Camp;

/// The party's light by night.
#[derive(Component)]
#[require(InScene)]
pub(crate) struct Lantern;

pub(crate) fn spawn(world: &mut World, at: Vec3) {
    let (content, party) = (
        world.resource::<GameContent>().clone(),
        world.resource::<Atlas>().world.party.clone(),
    );
    let mut outlined = Outlined::default();
    for (i, kind) in party.iter().enumerate() {
        // The heroes stand abreast, so that none hides another.
        let (row, abreast) = ((i / ABREAST) as f32, party.len().min(ABREAST) as f32);
        let across = (i % ABREAST) as f32 - (abreast - 1.0) / 2.0;
        let offset = Vec3::new(1.5 * across, 0.06, 0.7 - 0.25 * across.abs() - 1.2 * row);
        let mut animated =
            spawn_animated_model(world, &content.units[kind], None, at + offset, Vec2::Y);
        animated
            .get_mut::<Transform>()
            .expect("it was just made")
            .scale *= 1.8;
        let hero = animated.insert(Traveller(offset)).id();
        // A hero is lit and outlined as in a battle, or the party would be lost among the landmarks.
        let late = world.resource::<Materials>().late.clone();
        let limbs = world
            .entity(hero)
            .get::<ModelInstance>()
            .map(|it| it.limbs.clone());
        world.insert_batch(limbs.into_iter().flatten().map(|limb| (limb, late.clone())));
        outlined.0.insert(hero, Rim::THIN);
    }
    world.insert_resource(outlined);
    let unlit = Lamp {
        color: Vec3::ZERO,
        range: 5.5,
        ..Lamp::fire()
    };
    world.spawn((Lantern, unlit, Transform::from_translation(at)));
}

pub(crate) fn follow_journey(
    time: Res<Time>,
    (journey, atlas, projection): (Res<Journey>, Res<Atlas>, Res<MapProjection>),
    mut travellers: Query<(&Traveller, &mut AnimatedModel, &mut Transform)>,
    mut lantern: Single<&mut Transform, (With<Lantern>, Without<Traveller>)>,
    rig: Option<Single<&mut CameraRig, Without<FreeCamera>>>,
) {
    let at = projection.point(atlas.position(journey.place));
    lantern.set_if_neq(Transform::from_translation(at + Vec3::Y * 1.8));
    for (Traveller(offset), mut animated, mut transform) in &mut travellers {
        let to_go = at + *offset - transform.translation;
        animated.walking = journey.is_travelling();
        if to_go.length() > 0.03 {
            animated.face(to_go.xz());
        } else if !animated.walking {
            animated.face(Vec2::Y);
        }
        // The rules move in ticks, and this easing hides them at any frame rate.
        if to_go.length() > 1e-3 {
            transform
                .translation
                .smooth_nudge(&(at + *offset), 14.0, time.delta_secs());
        }
    }
    if let Some(mut rig) = rig.filter(|_| journey.is_travelling()) {
        rig.keep_in_view(at);
    }
}

pub(crate) fn pitch_camp(
    mut commands: Commands,
    (journey, atlas, projection): (Res<Journey>, Res<Atlas>, Res<MapProjection>),
    (content, models, materials): (Res<GameContent>, Res<Models>, Res<Materials>),
    pitched: Query<Entity, With<Camp>>,
) {
    if !matches!(journey.navigation, Navigation::PartyResting { .. }) {
        return pitched
            .iter()
            .for_each(|entity| commands.entity(entity).despawn());
    }
    if pitched.is_empty() {
        let camp = &models[content.model_for(ModelRole::Camp)];
        let place = Transform::from_translation(
            projection.point(atlas.position(journey.place)) + Vec3::new(-1.5, 0.05, 1.0),
        )
        .with_scale(Vec3::splat(1.4));
        commands.spawn((
            Camp,
            Mesh3d(camp.limbs[0].2.clone()),
            materials.solid.clone(),
            place,
        ));
        commands.spawn_batch(camp.light.map(|light| {
            (
                Camp,
                Lamp::fire(),
                Transform::from_translation(place.transform_point(light)),
            )
        }));
    }
}
