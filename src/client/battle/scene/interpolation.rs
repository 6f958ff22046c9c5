//! In real time, each unit's view is interpolated between its positions on one tick and the next.

use bevy::prelude::*;

use super::UnitView;
use super::decals::{Decals, leaves_tracks};
use super::land::ground_at;
use crate::client::battle::Playback;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::render::level_height;
use crate::client::render::{AnimatedModel, Glide};
use crate::content::{GameContent, Side};
use crate::grid::Cell;
use crate::tactics::{Battlefield, EnemyState};

/// The speed, in cells a second, of a view that has fallen behind its unit or is settling on a
/// cell.
const CATCH_UP_SPEED: f32 = 16.0;
/// How quickly a view eases to a new height.
const HEIGHT_EASING: f32 = 14.0;
/// How fast a searching enemy looks round once it has stopped, in radians a second.
const LOOK_ROUND_SPEED: f32 = 2.2;

/// Each unit's position before the last step, indexed by its id.
#[derive(Resource, Default)]
pub(crate) struct PositionsBeforeStep(Vec<Vec2>);

pub(crate) fn record_positions(field: Res<Battlefield>, mut before: ResMut<PositionsBeforeStep>) {
    before.0.clear();
    before.0.extend(
        field
            .all_units()
            .iter()
            .map(|unit| field.true_position(unit)),
    );
}

pub(crate) fn interpolate_units(
    (time, ticks): (Res<Time>, Res<Time<Fixed>>),
    (field, before): (Res<Battlefield>, Res<PositionsBeforeStep>),
    playback: Res<Playback>,
    mut models: Query<(&UnitView, &mut AnimatedModel, &mut Transform), Without<Glide>>,
    mut rig: Query<&mut CameraRig, Without<FreeCamera>>,
    (mut decals, content): (Query<&mut Decals>, Res<GameContent>),
) {
    let seconds = time.delta_secs();
    for (view, mut animated, mut transform) in &mut models {
        let unit = &field[view.id];
        if !playback.is_caught_up() || !unit.is_alive() || playback.has_yet_to_move(unit.id) {
            animated.walking = false;
            continue;
        }
        let position = field.true_position(unit);
        // A move of a cell or more in one tick is a leap or a new battle, and is not interpolated.
        let was = before
            .0
            .get(unit.id.0 as usize)
            .copied()
            .filter(|was| was.distance(position) < 1.0);
        let was = was.filter(|_| playback.is_live).unwrap_or(position);
        let (here, due) = (
            transform.translation,
            was.lerp(position, ticks.overstep_fraction()),
        );
        let at = here.xz().move_towards(due, CATCH_UP_SPEED * seconds);
        let mut height = here.y;
        match unit.altitude() {
            Some(levels) => height.smooth_nudge(
                &(levels * level_height(&field.grid)),
                3.0 * HEIGHT_EASING,
                seconds,
            ),
            None => height.smooth_nudge(&ground_at(&field.grid, at).y, HEIGHT_EASING, seconds),
        }
        let next = Vec3::new(at.x, height, at.y);
        if next.distance_squared(here) > 1e-8 {
            transform.translation = next;
        }

        let stride = position - was;
        let is_carried = field.platform_on(unit.cell()).is_some() && !unit.is_moving();
        let state = (unit.side == Side::Enemy).then(|| field.state_of(unit));
        animated.walking = stride != Vec2::ZERO && !is_carried;
        animated.asleep = !animated.is_rigid && state == Some(EnemyState::Dormant);
        if animated.walking
            && Cell::containing(at) != Cell::containing(here.xz())
            && leaves_tracks(unit, true)
            && let Ok(mut decals) = decals.single_mut()
        {
            decals.add_tracks(&content, &field.grid, at, stride);
        }
        match state {
            _ if animated.is_acting() => {}
            _ if animated.walking => animated.face(stride),
            Some(EnemyState::Searching) if playback.is_live => {
                animated.facing += LOOK_ROUND_SPEED * seconds
            }
            Some(EnemyState::Engaged | EnemyState::Waiting) if playback.is_live => {
                let heroes = field.heroes().map(|hero| hero.position() - at);
                animated.face(
                    heroes
                        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
                        .unwrap_or_default(),
                );
            }
            _ => {}
        }
        if field.led_hero == Some(unit.id)
            && stride != Vec2::ZERO
            && let Ok(mut rig) = rig.single_mut()
        {
            rig.follow(next);
        }
    }
}
