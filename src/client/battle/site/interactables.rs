//! The views of a site's interactables and people. Each eases towards the state that the rules give
//! it.

// No wildcard arms here, so that the compiler lists each place that a new interactable needs.
#![warn(clippy::wildcard_enum_match_arm)]

use std::f32::consts::FRAC_PI_2;

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::client::audio::SoundQueue;
use crate::client::battle::OutcomeInbox;
use crate::client::battle::hud::floaters::Floaters;
use crate::client::battle::scene::UnitView;
use crate::client::battle::scene::land::{body_ground, cell_ground};
use crate::client::render::{
    AnimatedModel, Appearance, InScene, Lamp, Materials, ModelInstance, Models, ParticleEmitter,
    palette, spawn_animated_model,
};
use crate::client::widgets::Notice;
use crate::content::{
    GameContent, Interactable, InteractableKind, Level, Limb, ParticlesRole, Side, SoundRole,
    counted,
};
use crate::grid::{Grid, SIDES};
use crate::site::{CurrentLevel, Site, SiteOutcome};
use crate::tactics::{Battlefield, Phase, Unit};

/// How fast a view switches on or off, in whole switches a second.
const SWITCH_SPEED: f32 = 3.0;
const POSITION_EASING: f32 = 18.0;

#[derive(Component)]
#[require(InScene, Visibility)]
pub(crate) struct InteractableView {
    /// The index into the level's `things`.
    pub index: usize,
    /// The entity and joint of the part that moves, which is the model's `RightArm`.
    moving_part: Option<(Entity, Vec3)>,
    /// How far on the view is shown, from 0 to 1, or `None` before its first frame.
    shown: Option<f32>,
}

/// Spawns a view of each interactable, in its initial state.
pub(crate) fn spawn(world: &mut World, level: &Level) {
    // An ally who talks is shown as the unit that it is.
    for (index, thing) in level
        .things
        .iter()
        .enumerate()
        .filter(|&(i, _)| !level.is_an_ally(i))
    {
        let model = thing.model(world.resource::<GameContent>()).clone();
        let place = transform_of(thing, &level.grid);
        if let InteractableKind::Person { .. } = thing.is {
            let look = Appearance {
                model,
                scale: 1.0,
                size: 1,
                flies: false,
                is_common: false,
            };
            let towards = (place.rotation * Vec3::Z).xz();
            spawn_animated_model(world, look, None, place.translation, towards).insert(
                InteractableView {
                    index,
                    moving_part: None,
                    shown: None,
                },
            );
            continue;
        }
        let (solid, parts) = (
            world.resource::<Materials>().solid.clone(),
            world.resource::<Models>()[&model].limbs.clone(),
        );
        let halo = world.resource::<Models>()[&model].halo;
        let root = world.spawn((place, Visibility::default())).id();
        let (mut limbs, mut moving_part) = (Vec::new(), None);
        for (limb, joint, mesh) in parts {
            let moves = limb == Limb::RightArm;
            let pose = if moves {
                pose(&thing.is, joint, 0.0, 0.0)
            } else {
                Transform::from_translation(joint)
            };
            let entity = world
                .spawn((Mesh3d(mesh), solid.clone(), MeshTag(0), pose, ChildOf(root)))
                .id();
            if let Some(halo) = halo.filter(|it| it.limb == limb) {
                halo.attach_to(world.entity_mut(entity), joint);
            }
            moving_part = moving_part.or(moves.then_some((entity, joint)));
            limbs.push(entity);
        }
        world.entity_mut(root).insert((
            InteractableView {
                index,
                moving_part,
                shown: None,
            },
            ModelInstance {
                model,
                pick: 0.0,
                limbs,
            },
        ));
    }
}

fn transform_of(thing: &Interactable, grid: &Grid) -> Transform {
    if let InteractableKind::Platform { size, .. } = thing.is {
        return Transform::from_translation(body_ground(grid, thing.at, size))
            .with_scale(Vec3::new(size.into(), 1.0, size.into()));
    }
    // A gate or door with no `turn` lines up with the wall that it is in.
    let [east, west, south, north] = SIDES.map(|side| grid.is_wall(thing.at + side));
    let is_across = matches!(
        thing.is,
        InteractableKind::Gate | InteractableKind::Door { .. }
    ) && south
        && north
        && !(east && west);
    let turn = if thing.turn == 0.0 && is_across {
        FRAC_PI_2
    } else {
        thing.turn.to_radians()
    };
    Transform::from_translation(cell_ground(grid, thing.at))
        .with_rotation(Quat::from_rotation_y(turn))
}

fn pose(kind: &InteractableKind, joint: Vec3, on: f32, seconds: f32) -> Transform {
    let (rest, sized) = (Transform::from_translation(joint), |share: f32| {
        Vec3::splat(share.max(0.001))
    });
    match kind {
        InteractableKind::Crystal { .. } | InteractableKind::Altar { .. } => Transform {
            translation: joint + Vec3::Y * (0.06 * (2.0 * seconds).sin() + on),
            rotation: Quat::from_rotation_y(1.3 * seconds),
            scale: sized(1.0 - on),
        },
        InteractableKind::Lever { .. } => {
            rest.with_rotation(Quat::from_rotation_z(0.65 - 1.3 * on))
        }
        InteractableKind::Plate { .. } => rest.with_translation(joint - Vec3::Y * 0.07 * on),
        InteractableKind::Gate => rest.with_translation(joint - Vec3::Y * 1.2 * on),
        InteractableKind::Brazier { .. } => rest.with_scale(sized(on)),
        InteractableKind::Brambles => rest.with_scale(sized(1.0 - on)),
        InteractableKind::Platform { .. }
        | InteractableKind::Door { .. }
        | InteractableKind::Person { .. } => rest,
    }
}

pub(crate) fn update_views(
    mut commands: Commands,
    time: Res<Time>,
    (site, level, field): (Res<Site>, Res<CurrentLevel>, Res<Battlefield>),
    mut views: Query<(
        &mut InteractableView,
        &mut Transform,
        Option<&mut AnimatedModel>,
    )>,
    mut parts: Query<&mut Transform, Without<InteractableView>>,
) {
    let talker = site.current_line(&level).and_then(|speech| speech.with);
    for (mut view, mut transform, animated) in &mut views {
        let (thing, state) = (&level.things[view.index], site.things[view.index]);
        let on = f32::from(if thing.is == InteractableKind::Gate {
            !field.grid.is_wall(thing.at)
        } else {
            state.on
        });
        let before = view.shown;
        let most = SWITCH_SPEED * time.delta_secs();
        let shown = before.map_or(on, |before| before + (on - before).clamp(-most, most));
        view.shown = Some(shown);
        if let Some((Ok(mut part), joint)) = view
            .moving_part
            .map(|(part, joint)| (parts.get_mut(part), joint))
        {
            part.set_if_neq(pose(&thing.is, joint, shown, time.elapsed_secs_wrapped()));
        }
        if matches!(thing.is, InteractableKind::Brazier { .. })
            && shown > 0.0
            && before.unwrap_or(0.0) == 0.0
        {
            commands.spawn((
                Lamp::fire(),
                InScene,
                Transform::from_translation(transform.translation + Vec3::Y * 1.2),
            ));
        }

        let body = thing
            .is
            .first_line()
            .and_then(|_| field.body_of(view.index));
        let mut platforms = level.platforms().zip(&field.platforms);
        let (due, drift) = match platforms.find(|((i, _), _)| *i == view.index) {
            Some((_, platform)) => (
                body_ground(&field.grid, platform.corner, platform.size),
                platform.drift,
            ),
            None => (
                cell_ground(&field.grid, state.cell),
                body.map_or(Vec2::ZERO, Unit::offset),
            ),
        };
        let (due, mut at) = (
            due + Vec3::new(drift.x, 0.0, drift.y),
            transform.translation,
        );
        at.smooth_nudge(
            &due,
            POSITION_EASING,
            before.map_or(f32::MAX, |_| time.delta_secs()),
        );
        if at.distance_squared(transform.translation) > 1e-8 {
            transform.translation = at;
        }
        if let Some(mut animated) = animated {
            let next = body.and_then(|body| Some(*body.motion.waypoints.last()? - body.position()));
            animated.walking = next.is_some() && field.phase == Phase::Live;
            let listener = field.led_hero.filter(|_| talker == Some(view.index));
            animated.face(listener.map_or(next.unwrap_or_default(), |led| {
                field[led].position() - at.xz()
            }));
        }
    }
}

pub(crate) fn show_site_outcomes(
    mut inbox: ResMut<OutcomeInbox>,
    (level, field, content): (Res<CurrentLevel>, Res<Battlefield>, Res<GameContent>),
    (mut notice, mut floaters): (ResMut<Notice>, ResMut<Floaters>),
    (mut emitter, mut sounds): (ParticleEmitter, ResMut<SoundQueue>),
    mut views: Query<&mut UnitView>,
) {
    for outcome in inbox.take_site_outcomes() {
        match outcome {
            SiteOutcome::Changed(index) => {
                let thing = &level.things[index];
                let (particles, sound) = match thing.is {
                    InteractableKind::Crystal { .. } => {
                        (ParticlesRole::CrystalTaken, SoundRole::CrystalTaken)
                    }
                    InteractableKind::Altar { .. } => {
                        (ParticlesRole::AltarUsed, SoundRole::AltarUsed)
                    }
                    InteractableKind::Brazier { .. } | InteractableKind::Brambles => {
                        (ParticlesRole::Ignited, SoundRole::Ignited)
                    }
                    InteractableKind::Lever { .. }
                    | InteractableKind::Plate { .. }
                    | InteractableKind::Gate
                    | InteractableKind::Platform { .. }
                    | InteractableKind::Door { .. }
                    | InteractableKind::Person { .. } => {
                        (ParticlesRole::Switched, SoundRole::Switched)
                    }
                };
                sounds.play(sound);
                emitter.burst(
                    content.particles_for(particles),
                    [cell_ground(&field.grid, thing.at) + Vec3::Y * 0.7; 3],
                );
            }
            SiteOutcome::Found { points } => notice.tell(format!(
                "{} to spend on the map",
                counted(points, "more feat point")
            )),
            SiteOutcome::Learnt { unit, skill } => {
                let (hero, skill) = (&field[unit], &content.skills[&skill]);
                floaters.words(
                    cell_ground(&field.grid, hero.cell()),
                    &skill.name,
                    palette::FIRE,
                );
                notice.tell(format!("{} learns {}", hero.name(&content), skill.name));
            }
            SiteOutcome::FoundRelic { relic, holder } => {
                // A relic can add to full health.
                for mut view in views.iter_mut().filter(|view| view.side == Side::Party) {
                    let gained = field[view.id].max_health.saturating_sub(view.max_health);
                    (view.health, view.max_health) = (
                        view.health + if view.health > 0 { gained } else { 0 },
                        view.max_health + gained,
                    );
                }
                sounds.play(SoundRole::CrystalTaken);
                notice.tell(format!(
                    "{} gains the {}",
                    holder.map_or("The party", |id| field[id].name(&content)),
                    content.relics[&relic].name
                ));
            }
            SiteOutcome::RoadOpened => notice.tell("A road has opened on the map"),
        }
    }
}
