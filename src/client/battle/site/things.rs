//! The views of a site's interactables and people. Each eases towards the state that the rules give
//! it.

use std::f32::consts::FRAC_PI_2;

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::client::audio::{OwnSound, Speaker};
use crate::client::battle::floaters::Floaters;
use crate::client::battle::land::{footing, stance};
use crate::client::diorama::{
    Emitter, Figure, InScene, Lamp, Look, Models, Paints, Wearing, palette, spawn_figure,
};
use crate::client::ui::Notice;
use crate::content::{GameContent, Interactable, InteractableKind, Level, Limb, counted};
use crate::grid::{Grid, SIDES};
use crate::site::{CurrentLevel, Site, SiteOutcome};
use crate::tactics::Battlefield;

/// How fast a view switches on or off, in whole switches a second.
const SWITCHING: f32 = 3.0;
const FOLLOWING: f32 = 18.0;

#[derive(Component)]
#[require(InScene, Visibility)]
pub(crate) struct Fixture {
    /// The index into the level's `things`.
    pub index: usize,
    /// The entity and joint of the part that moves, which is the model's `RightArm`.
    moving_part: Option<(Entity, Vec3)>,
    /// How far on the view is shown, from 0 to 1, or `None` before its first frame.
    shown: Option<f32>,
}

/// Spawns a view of each interactable, in its initial state.
pub(crate) fn spawn(world: &mut World, level: &Level) {
    for (index, thing) in level.things.iter().enumerate() {
        let (model, place) = (thing.model(), place_of(thing, &level.grid));
        if let InteractableKind::Person { .. } = thing.is {
            let look = Look {
                model,
                size: 1,
                flies: false,
                is_common: false,
            };
            let towards = (place.rotation * Vec3::Z).xz();
            spawn_figure(world, look, None, place.translation, towards).insert(Fixture {
                index,
                moving_part: None,
                shown: None,
            });
            continue;
        }
        let (solid, parts) = (
            world.resource::<Paints>().solid.clone(),
            world.resource::<Models>()[&model].limbs.clone(),
        );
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
            moving_part = moving_part.or(moves.then_some((entity, joint)));
            limbs.push(entity);
        }
        world.entity_mut(root).insert((
            Fixture {
                index,
                moving_part,
                shown: None,
            },
            Wearing { model, limbs },
        ));
    }
}

fn place_of(thing: &Interactable, grid: &Grid) -> Transform {
    if let InteractableKind::Platform { size, .. } = thing.is {
        return Transform::from_translation(stance(grid, thing.at, size)).with_scale(Vec3::new(
            size.into(),
            1.0,
            size.into(),
        ));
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
    Transform::from_translation(footing(grid, thing.at)).with_rotation(Quat::from_rotation_y(turn))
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

pub(crate) fn follow(
    mut commands: Commands,
    time: Res<Time>,
    (site, level, field): (Res<Site>, Res<CurrentLevel>, Res<Battlefield>),
    mut fixtures: Query<(&mut Fixture, &mut Transform, Option<&mut Figure>)>,
    mut parts: Query<&mut Transform, Without<Fixture>>,
) {
    let talker = site.current_line(&level).and_then(|speech| speech.with);
    for (mut fixture, mut transform, figure) in &mut fixtures {
        let (thing, state) = (&level.things[fixture.index], site.things[fixture.index]);
        let on = f32::from(if thing.is == InteractableKind::Gate {
            !field.grid.is_wall(thing.at)
        } else {
            state.on
        });
        let before = fixture.shown;
        let most = SWITCHING * time.delta_secs();
        let shown = before.map_or(on, |before| before + (on - before).clamp(-most, most));
        fixture.shown = Some(shown);
        if let Some((Ok(mut part), joint)) = fixture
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

        let mut decks = level.platforms().zip(&field.platforms);
        let (due, drift) = match decks.find(|((i, _), _)| *i == fixture.index) {
            Some((_, deck)) => (stance(&field.grid, deck.corner, deck.size), deck.drift),
            None => (footing(&field.grid, state.cell), state.drift),
        };
        let (due, mut at) = (
            due + Vec3::new(drift.x, 0.0, drift.y),
            transform.translation,
        );
        at.smooth_nudge(
            &due,
            FOLLOWING,
            before.map_or(f32::MAX, |_| time.delta_secs()),
        );
        if at.distance_squared(transform.translation) > 1e-8 {
            transform.translation = at;
        }
        if let Some(mut figure) = figure {
            figure.marching = state.drift != Vec2::ZERO;
            let listener = field.led_hero.filter(|_| talker == Some(fixture.index));
            figure.face(listener.map_or(-state.drift, |led| field[led].position() - at.xz()));
        }
    }
}

pub(crate) fn tell_of_stirs(
    mut outcomes: MessageReader<SiteOutcome>,
    (level, field, content): (Res<CurrentLevel>, Res<Battlefield>, Res<GameContent>),
    (mut notice, mut floaters): (ResMut<Notice>, ResMut<Floaters>),
    (mut emitter, mut speaker): (Emitter, ResMut<Speaker>),
) {
    for outcome in outcomes.read() {
        match outcome.clone() {
            SiteOutcome::Changed(index) => {
                let thing = &level.things[index];
                let (particles, sound) = match thing.is {
                    InteractableKind::Crystal { .. } => ("frost", OwnSound::Crystal),
                    InteractableKind::Altar { .. } => ("mending", OwnSound::Hum),
                    InteractableKind::Brazier { .. } | InteractableKind::Brambles => {
                        ("flames", OwnSound::Fire)
                    }
                    _ => ("sparks", OwnSound::Lever),
                };
                speaker.play(sound);
                emitter.burst(
                    &content.particles[&particles.into()],
                    [footing(&field.grid, thing.at) + Vec3::Y * 0.7; 3],
                );
            }
            SiteOutcome::Found { points } => notice.tell(format!(
                "{} to spend on the map",
                counted(points, "more feat point")
            )),
            SiteOutcome::Learnt { unit, skill } => {
                let (hero, skill) = (&field[unit], &content.skills[&skill]);
                floaters.words(
                    footing(&field.grid, hero.cell()),
                    &skill.name,
                    palette::FIRE,
                );
                notice.tell(format!(
                    "{} learns {}",
                    content.units[&hero.kind].name, skill.name
                ));
            }
            SiteOutcome::RoadOpened => notice.tell("A road has opened on the map"),
        }
    }
}
