//! Carries each unit a tick's way along its course, and round the bodies in its path.
//!
//! Steering only bends and slows a walk. Who may enter which cell is settled elsewhere, so it never has
//! to break a tie, and a unit at rest is never pushed.

use bevy::prelude::*;

use super::{TICKS_PER_DECISION, is_decision_tick};
use crate::content::{Rulebook, Side};
use crate::grid::{Body, Cell, SpatialGrid};
use crate::step::Queue;
use crate::tactics::{Battlefield, Outcome, REST_ZONE, Resolver, Unit, UnitId};

/// Cells a tick. Any longer, and a stride could skip a cell.
const LONGEST_STRIDE: f32 = 0.45;
/// Kept behind whoever has yet to leave the cell that a unit is making for.
const FOLLOWING_GAP: f32 = 0.25;
/// The share of a stride that one squeezing between bodies still makes.
const SQUEEZE: f32 = 0.3;

/// A little inside the rest zone, so that rounding leaves nobody just outside it.
pub(super) const SETTLED: f32 = REST_ZONE - 0.01;

/// Cells from the party, which is about what the widest view shows. An enemy beyond this moves only
/// as it decides, by all those ticks' strides at once.
const SMOOTH_WITHIN: f32 = 36.0;

/// The bodies that mattered in the last tick in which anyone moved.
#[derive(Resource, Default, Deref)]
pub(crate) struct Crowd(SpatialGrid<UnitId>);

impl Crowd {
    pub(super) fn gather<'a>(&mut self, units: impl Iterator<Item = &'a Unit>) {
        self.0 = units.map(body_of).collect();
    }
}

fn body_of(unit: &Unit) -> Body<UnitId> {
    Body {
        owner: unit.id,
        position: unit.position(),
        radius: unit.radius(),
    }
}

pub(super) fn steer(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut crowd: ResMut<Crowd>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    let driven = field.heroes().filter(|hero| hero.motion.drive.is_some());
    for id in driven.map(|hero| hero.id).collect::<Vec<_>>() {
        let mut resolver = Resolver::new(&mut field, &content);
        resolver.drive(id);
        outcomes.extend(resolver.finish());
    }

    let party = field.heroes().fold(Rect::EMPTY, |party, hero| {
        party.union_point(hero.position())
    });
    let smooth = Rect {
        min: party.min - SMOOTH_WITHIN,
        max: party.max + SMOOTH_WITHIN,
    };

    let is_near = |unit: &Unit| smooth.contains(unit.cell().centre());
    let moves_all = is_decision_tick(&field);
    let due = || field.standing().filter(|unit| moves_all || is_near(unit));
    let walkers: Vec<_> = due()
        .filter(|unit| unit.motion.drive.is_none())
        .filter_map(|unit| Some((unit.id, next_point(unit)?)))
        .collect();
    if walkers.is_empty() {
        return;
    }
    let exploring = !field.is_anyone_alert();
    crowd.gather(due());
    for (id, goal) in walkers {
        let unit = &field[id];
        // An earlier hero has traded places with it.
        if unit.side == Side::Party && next_point(unit) != Some(goal) {
            continue;
        }
        let ticks = if is_near(unit) { 1 } else { TICKS_PER_DECISION };
        let length =
            (ticks as f32 * field.cells_a_tick(&content, unit, exploring)).min(LONGEST_STRIDE);
        let before = unit.position().distance(goal);
        let wish = (goal - unit.position()).clamp_length_max(length);
        let stride = avoiding(&field, &crowd, unit, goal, wish);

        let mut resolver = Resolver::new(&mut field, &content);
        resolver.stride(id, stride);
        outcomes.extend(resolver.finish());

        let unit = &mut field[id];
        let left = unit.position().distance(goal);
        if left < length / 2.0 {
            unit.motion.course.pop();
        } else if unit.side == Side::Party && before - left < length * SQUEEZE / 3.0 {
            // It is held up, and must find another way.
            unit.motion.course.clear();
        }
    }
}

/// With no course, a unit that has strayed goes back to rest on its cell.
fn next_point(unit: &Unit) -> Option<Vec2> {
    let (stray, course) = (unit.stray(), &unit.motion.course);
    let rest =
        || unit.position() - stray + stray.clamp(Vec2::splat(-SETTLED), Vec2::splat(SETTLED));
    course
        .last()
        .copied()
        .or_else(|| (stray.abs().max_element() > REST_ZONE).then(rest))
}

/// As much of `wish` as closes on no neighbour, with the rest turned aside.
fn avoiding(field: &Battlefield, crowd: &Crowd, unit: &Unit, goal: Vec2, wish: Vec2) -> Vec2 {
    let (at, length) = (unit.position(), wish.length());
    let making_for: Cell = unit.mover.cell_under(goal);
    let ahead = field.obstructing(unit, making_for);
    if let Some(ahead) = ahead.filter(|_| unit.side == Side::Enemy) {
        let room = at.distance(ahead.position()) - unit.radius() - ahead.radius() - FOLLOWING_GAP;
        return wish.clamp_length_max(room.max(0.0));
    }

    let mut only_friends = true;
    let (stride, safe_share) = crowd.bend(&body_of(unit), wish, |other| {
        only_friends &= field[other.owner].side == unit.side
    });
    // A hero presses on between its friends, who then stand aside.
    let stride = stride
        * if unit.side == Side::Enemy {
            safe_share
        } else {
            1.0
        };
    // A legal step is always made in the end, however narrow the gap. So nothing ever jams.
    let is_a_step = ahead.is_none() && making_for.distance_squared(unit.cell()) <= 2;
    if !is_a_step && !only_friends {
        return stride;
    }
    let least = wish * SQUEEZE;
    let falls_short = (stride * wish.signum()).cmplt(least.abs());
    // Only the lesser axis of a straight walk is left free, to step aside along.
    let counts = wish.abs().cmpge(Vec2::splat(length / 8.0));
    Vec2::select(falls_short & counts, least, stride)
}
