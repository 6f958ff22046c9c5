//! Steering: moves each unit one tick along its waypoints, and round the bodies in its path.
//!
//! Steering only bends and slows a walk. Who may enter which cell is settled elsewhere, so it never has
//! to break a tie, and a unit at rest is never pushed.

use bevy::prelude::*;

use crate::ai::{TICKS_PER_DECISION, is_decision_tick};
use crate::content::{Content, GameContent, Side};
use crate::grid::{Body, Cell, SpatialGrid};
use crate::tactics::{Battlefield, Outcome, REST_ZONE, Resolver, Unit, UnitId};

/// The longest move in one tick, in cells. Any longer, and it could skip a cell.
const MAX_MOVE_PER_TICK: f32 = 0.45;
/// The gap that a unit keeps behind whoever has yet to leave the cell that it is heading for.
const FOLLOWING_GAP: f32 = 0.25;
/// The share of its speed that a unit keeps while it squeezes between bodies.
const SQUEEZE: f32 = 0.3;
/// A hero or an ally that nears its waypoint by less than this share of its speed is stuck.
const STUCK: f32 = SQUEEZE / 3.0;

/// Units rest a little inside the rest zone, so that rounding leaves nobody just outside it.
pub(crate) const SETTLED: f32 = REST_ZONE - 0.01;

/// Enemies within this many cells of the party, about the widest view, move in every tick. Those
/// beyond move only on decision ticks, by several ticks' distance at once.
const SMOOTH_WITHIN: f32 = 36.0;

/// The spatial grid of the units that were steered in the last tick in which anyone moved.
#[derive(Resource, Default, Deref)]
pub(crate) struct Crowd(SpatialGrid<UnitId>);

impl Crowd {
    pub(in crate::ai) fn gather<'a>(&mut self, units: impl Iterator<Item = &'a Unit>) {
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

pub(crate) fn steer(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut crowd: ResMut<Crowd>,
    mut outcomes: MessageWriter<Outcome>,
) {
    let driven = field
        .heroes()
        .filter(|hero| hero.motion.direct_control.is_some());
    for id in driven.map(|hero| hero.id).collect::<Vec<_>>() {
        let mut resolver = Resolver::new(&mut field, &content);
        resolver.tick_direct_control(id);
        outcomes.write_batch(resolver.finish());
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
    let due = || field.living().filter(|unit| moves_all || is_near(unit));
    let walkers: Vec<_> = due()
        .filter(|unit| unit.motion.direct_control.is_none())
        .filter_map(|unit| Some((unit.id, next_point(unit)?)))
        .collect();
    if walkers.is_empty() {
        return;
    }
    let exploring = !field.is_anyone_alert();
    crowd.gather(due());
    for (id, goal) in walkers {
        let unit = &field[id];
        // An earlier hero or ally has swapped places with this one.
        if unit.side != Side::Enemy && next_point(unit) != Some(goal) {
            continue;
        }
        let ticks = if is_near(unit) { 1 } else { TICKS_PER_DECISION };
        let length = ticks as f32 * field.cells_per_tick(&content, unit, exploring);
        outcomes.write_batch(advance(&mut field, &content, &crowd, id, goal, length));
    }
}

/// Moves one unit by one tick, apart from the rest of the crowd.
pub(in crate::ai) fn steer_unit(
    field: &mut Battlefield,
    content: &Content,
    crowd: &Crowd,
    id: UnitId,
) -> Vec<Outcome> {
    let length = field.cells_per_tick(content, &field[id], false);
    next_point(&field[id]).map_or(Vec::new(), |goal| {
        advance(field, content, crowd, id, goal, length)
    })
}

/// Moves a unit towards `goal` by at most `length`.
fn advance(
    field: &mut Battlefield,
    content: &Content,
    crowd: &Crowd,
    id: UnitId,
    goal: Vec2,
    length: f32,
) -> Vec<Outcome> {
    let (unit, length) = (&field[id], length.min(MAX_MOVE_PER_TICK));
    let before = unit.position().distance(goal);
    let wish = (goal - unit.position()).clamp_length_max(length);
    let movement = avoid_neighbours(field, crowd, unit, goal, wish);
    let mut resolver = Resolver::new(field, content);
    resolver.move_by(id, movement);
    let outcomes = resolver.finish_without_responses();

    let unit = &mut field[id];
    let left = unit.position().distance(goal);
    if left < length / 2.0 {
        unit.motion.waypoints.pop();
    } else if unit.side != Side::Enemy && before - left < length * STUCK {
        // The walker is stuck, and must find another path.
        unit.motion.waypoints.clear();
    }
    outcomes
}

/// Returns where a unit heads next. With no waypoints, a unit that is off its cell's centre goes
/// back to rest there.
fn next_point(unit: &Unit) -> Option<Vec2> {
    let (offset, waypoints) = (unit.offset(), &unit.motion.waypoints);
    let rest =
        || unit.position() - offset + offset.clamp(Vec2::splat(-SETTLED), Vec2::splat(SETTLED));
    waypoints
        .last()
        .copied()
        .or_else(|| (offset.abs().max_element() > REST_ZONE).then(rest))
}

/// Returns as much of the movement `wish` as closes on no neighbour, with the rest turned aside.
fn avoid_neighbours(
    field: &Battlefield,
    crowd: &Crowd,
    unit: &Unit,
    goal: Vec2,
    wish: Vec2,
) -> Vec2 {
    let (at, length) = (unit.position(), wish.length());
    let next_cell: Cell = unit.mover.cell_under(goal);
    let ahead = field.obstructing(unit, next_cell);
    if let Some(ahead) = ahead.filter(|_| unit.side == Side::Enemy) {
        let room = at.distance(ahead.position()) - unit.radius() - ahead.radius() - FOLLOWING_GAP;
        return wish.clamp_length_max(room.max(0.0));
    }

    let mut only_friends = true;
    let (movement, safe_share) = crowd.deflect(&body_of(unit), wish, |other| {
        only_friends &= !field[other.owner].blocks(unit.side)
    });
    // A hero presses on between its friends, who then stand aside.
    let movement = movement
        * if unit.side == Side::Enemy {
            safe_share
        } else {
            1.0
        };
    // A legal step is always made in the end, however narrow the gap, so nothing ever jams.
    let is_a_step = ahead.is_none() && next_cell.distance_squared(unit.cell()) <= 2;
    if !is_a_step && !only_friends {
        return movement;
    }
    let least = wish * SQUEEZE;
    let falls_short = (movement * wish.signum()).cmplt(least.abs());
    // Only the lesser axis of a straight walk is left free, for sidestepping.
    let counts = wish.abs().cmpge(Vec2::splat(length / 8.0));
    let squeezed = Vec2::select(falls_short & counts, least, movement);
    // A wide sidestep can undo all of that progress, and a hero would then turn back for ever.
    let progress = at.distance(goal) - (at + squeezed).distance(goal);
    match unit.side != Side::Enemy && progress < length * STUCK {
        true => least,
        false => squeezed,
    }
}
