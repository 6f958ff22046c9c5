//! Direct control: keys and sticks steer the led hero. This module also shows the hero's flame.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use crate::campaign::Order;
use crate::client::battle::scene::UnitEntities;
use crate::client::battle::scene::land::{cell_ground, ground_at};
use crate::client::battle::{Playback, Selection};
use crate::client::camera::{CameraRig, FreeCamera, ScreenProjection};
use crate::client::input::{Action, Pointer, Steering, Sticks, Taps};
use crate::client::render::{AnimatedModel, ParticleEmitter};
use crate::client::state::Menu;
use crate::content::GameContent;
use crate::grid::LEVEL_HEIGHT;
use crate::site::{CurrentLevel, Site};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Controls, Phase};

const SECONDS_BETWEEN_PUFFS: f32 = 0.05;

#[derive(Default)]
pub(crate) struct Presses {
    /// A jump is kept until an order can carry it.
    jump: bool,
    fire: bool,
}

/// Sends the controls whenever they differ from those that the rules have.
pub(crate) fn handle_steering_input(
    (mut taps, mut steering, mut orders): (ResMut<Taps>, ResMut<Steering>, ResMut<Queue<Order>>),
    (field, content, playback, selection): (
        Res<Battlefield>,
        Res<GameContent>,
        Res<Playback>,
        Res<Selection>,
    ),
    (site, level, menu): (Option<Res<Site>>, Res<CurrentLevel>, Res<Menu>),
    (viewer, pointer, pad): (ScreenProjection, Res<Pointer>, Res<Sticks>),
    (actions, rig): (
        Single<&ActionState<Action>>,
        Single<(&CameraRig, Has<FreeCamera>)>,
    ),
    mut presses: Local<Presses>,
) {
    let (rig, flies_free) = *rig;
    let has_input = *menu == Menu::Closed
        && !flies_free
        && site
            .as_ref()
            .is_none_or(|site| site.current_line(&level).is_none());
    let hero = selection
        .hero
        .map(|id| &field[id])
        .filter(|hero| hero.is_alive() && field.phase == Phase::Live && playback.is_live);
    steering.is_chosen ^= hero.is_some() && has_input && taps.take(Action::Steer);
    steering.has_the_keys = steering.is_chosen && hero.is_some();
    steering.has_the_stick = hero.is_some() && has_input;
    let Some(hero) = hero else {
        return *presses = default();
    };

    let flame = content.units[&hero.kind].flame.as_ref();
    presses.jump |= has_input && taps.take(Action::Jump);
    let is_pressed = flame.is_some() && has_input && taps.take(Action::Cancel);
    presses.fire = is_pressed || (presses.fire && actions.pressed(&Action::Cancel));

    let at = field.true_position(hero);
    let pointed_at = || match site.as_ref().zip(selection.thing) {
        Some((site, thing)) if level.things[thing].is.burns() => {
            Some(site.things[thing].cell.centre())
        }
        _ => Some(
            viewer
                .point_under(
                    pointer.at?,
                    cell_ground(&field.grid, selection.cursor.unwrap_or(hero.cell())).y,
                )?
                .xz(),
        ),
    };
    let aim = flame
        .and_then(|_| pointed_at())
        .filter(|aim| presses.fire && aim.distance(at) < 200.0);
    // The controls are rounded, because coarse numbers change less often and keep a replay short.
    let coarse = |value: Vec2, steps: f32| (value * steps).trunc() / steps;
    let keys = actions.clamped_axis_pair(&Action::Pan) * f32::from(steering.has_the_keys);
    let heading = along_the_grid(rig.along_the_ground(keys)) + rig.along_the_ground(pad.run);
    let heading = heading.clamp_length_max(1.0);
    let controls = Controls {
        heading: if has_input {
            coarse(heading, 64.0)
        } else {
            Vec2::ZERO
        },
        jump: presses.jump,
        fire: aim.filter(|_| has_input).map(|aim| coarse(aim, 16.0)),
    };
    let held = hero
        .motion
        .direct_control
        .as_ref()
        .map_or_else(default, |direct| direct.controls);
    // Letting go of the stick must not cancel an order that was given in the same moment.
    let is_released = controls == Controls::default() && hero.motion.standing_order.is_some();
    if orders.is_empty() && controls != held && !is_released {
        orders.push_back(Order::Battle(BattleOrder::Steer {
            unit: hero.id,
            controls,
        }));
        presses.jump = false;
    }
}

pub(crate) fn show_flames(
    (time, field, content, entities): (
        Res<Time>,
        Res<Battlefield>,
        Res<GameContent>,
        Res<UnitEntities>,
    ),
    mut models: Query<(&mut AnimatedModel, &Transform)>,
    mut emitter: ParticleEmitter,
    mut wait: Local<f32>,
) {
    *wait -= time.delta_secs();
    for (hero, jet) in field
        .heroes()
        .filter_map(|hero| Some((hero, field.jet(&content, hero)?)))
    {
        let Ok((mut animated, transform)) = models.get_mut(entities.of(hero.id)) else {
            continue;
        };
        animated.face(jet.end - transform.translation.xz());
        if *wait <= 0.0 && !field.phase.is_over() {
            let (from, to) = (
                transform.translation + Vec3::Y * 0.6,
                ground_at(&field.grid, jet.end),
            );
            let to = to.with_y((to.y + LEVEL_HEIGHT).min(from.y + LEVEL_HEIGHT));
            emitter.puff(&content.particles[&jet.flame.particles], from, to);
            *wait = SECONDS_BETWEEN_PUFFS;
        }
    }
}

/// Turns a heading to the nearest of the grid's eight, so that one key follows a corridor however the view is turned.
fn along_the_grid(heading: Vec2) -> Vec2 {
    let way = Vec2::from_angle((heading.to_angle() / FRAC_PI_4).round() * FRAC_PI_4);
    way.round().normalize() * heading.length()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_steers_exactly_along_the_grid_in_a_view_that_is_turned_a_little() {
        for way in crate::grid::DIRECTIONS.map(|it| it.as_vec2().normalize()) {
            let heading = along_the_grid(Vec2::from_angle(0.26).rotate(way));
            assert!(
                heading.abs_diff_eq(way, 1e-6) && (heading.x == 0.0) == (way.x == 0.0),
                "{way} {heading}"
            );
        }
        assert_eq!(along_the_grid(Vec2::ZERO), Vec2::ZERO);
    }
}
