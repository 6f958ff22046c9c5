//! What the horde is thinking, as debug shapes. Each layer costs nothing while it is off.

use std::collections::BTreeMap;
use std::iter::once;

use bevy::prelude::*;

use super::Mind;
use super::approach::Approach;
use super::slots::Slot;
use super::steering::Crowd;
use crate::content::{Content, Intent, Reach, Rulebook};
use crate::debug_draw::{BLUE, GREEN, GREY, Layer, MAGENTA, ORANGE, RED, Shape, debug_draw};
use crate::grid::Cell;
use crate::tactics::{Battlefield, Unit, UnitId, open_slots, slots_around, watched};

/// How much of the way to the party is drawn for a leader, in cells.
const WAY_SHOWN: usize = 80;
const PACK_COLORS: [u32; 5] = [BLUE, RED, GREEN, MAGENTA, ORANGE];

/// For a view to run each frame, so that the overlays stay while the game is paused.
pub(crate) fn draw_overlays(world: &mut World) {
    _ = world.run_system_cached(draw);
}

fn draw(
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    approach: Res<Approach>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
    mut crowd: Local<Crowd>,
) {
    // Entities are a step behind a battle that has just begun.
    let minds = || {
        minds.iter().filter_map(|(&id, mind, slot)| {
            Some((field.get(id).filter(|unit| unit.is_standing())?, mind, slot))
        })
    };
    if Layer::Packs.is_on() {
        packs(&field);
    }
    if Layer::Slots.is_on() {
        slots(
            &field,
            &content,
            minds().filter_map(|(unit, _, slot)| Some((unit, slot?))),
        );
    }
    if Layer::Sight.is_on() {
        sight(&field, &content);
    }
    if Layer::Paths.is_on() {
        for (unit, mind, slot) in minds() {
            paths(&field, &content, &approach, unit, &mind.intent, slot);
        }
    }
    if Layer::SpatialGrid.is_on() {
        crowd.gather(field.standing());
        for (bucket, bodies) in crowd.buckets() {
            debug_draw!(
                SpatialGrid,
                Shape::cuboid(bucket.center(), bucket.size(), 0.0).color(BLUE)
            );
            debug_draw!(
                SpatialGrid,
                Shape::label(bucket.center(), bodies).color(BLUE)
            );
        }
        for unit in field.standing() {
            debug_draw!(
                SpatialGrid,
                Shape::ring(unit.position(), unit.radius()).color(ORANGE)
            );
        }
    }
}

fn packs(field: &Battlefield) {
    let mut packs: BTreeMap<UnitId, Vec<&Unit>> = BTreeMap::new();
    for unit in field.enemies() {
        packs.entry(unit.leader).or_default().push(unit);
    }
    for ((leader, members), color) in packs.into_iter().zip(PACK_COLORS.into_iter().cycle()) {
        let (leader, size) = (&field[leader], members.len());
        let head = (leader.position(), 1.6 * f32::from(leader.mover.size));
        debug_draw!(Packs, Shape::sphere(head, 0.35).color(color));
        debug_draw!(
            Packs,
            Shape::label(head, format!("{:?}, {size}", field.state_of(leader))).color(color)
        );
        for member in members {
            debug_draw!(
                Packs,
                Shape::line(head, (member.position(), 0.9)).color(color)
            );
        }
    }
}

/// Red is struck from, orange has a holder on its way, green is empty, and grey is out of reach.
fn slots<'a>(
    field: &Battlefield,
    content: &Content,
    holders: impl Iterator<Item = (&'a Unit, &'a Slot)>,
) {
    let on_their_way: BTreeMap<Cell, &Unit> = holders
        .filter(|(unit, slot)| unit.cell() != slot.cell)
        .map(|(unit, slot)| (slot.cell, unit))
        .collect();
    for hero in field.heroes() {
        let open = open_slots(field, hero, &mut 0);

        for (cell, reach) in slots_around(field, hero) {
            let strikes = field
                .unit_at(cell)
                .is_some_and(|unit| unit.mover.size == 1 && unit.reach(content) >= Some(reach));
            let color = match on_their_way.get(&cell) {
                _ if !open.contains(&(cell, reach)) => GREY,
                _ if strikes => RED,
                Some(holder) => {
                    debug_draw!(Slots, Shape::arrow(holder.position(), cell).color(ORANGE));
                    ORANGE
                }
                None => GREEN,
            };

            debug_draw!(Slots, Shape::square(cell, 0.86).color(color));
            if reach == Reach::Short {
                debug_draw!(Slots, Shape::square(cell, 0.62).color(color));
            }
        }
    }
}

fn sight(field: &Battlefield, content: &Content) {
    for cell in watched(field, content) {
        debug_draw!(Sight, Shape::square(cell, 0.25).color(MAGENTA));
    }
    for leader in field.enemies().filter(|unit| unit.is_leader()) {
        let color = if leader.alert { RED } else { MAGENTA };
        debug_draw!(
            Sight,
            Shape::ring(leader.position(), leader.brain(content).sight as f32 + 0.5).color(color)
        );
        if let Some(sighting) = leader.sighting {
            debug_draw!(
                Sight,
                Shape::cuboid(sighting.cell, Vec2::splat(0.8), 1.2).color(RED)
            );
            debug_draw!(
                Sight,
                Shape::label((sighting.cell.centre(), 1.5), "last seen").color(RED)
            );
        }
    }
}

fn paths(
    field: &Battlefield,
    content: &Content,
    approach: &Approach,
    unit: &Unit,
    intent: &Intent,
    slot: Option<&Slot>,
) {
    let course = unit.motion.course.iter().rev().copied();
    polyline(once(unit.position()).chain(course), BLUE);

    let to_slot = slot.and_then(|slot| Some(&slot.way.as_ref()?.costs));
    let to_party = || {
        Some(
            approach
                .costs(unit, content)
                .filter(|_| unit.is_leader() && unit.alert && *intent != Intent::Walk)?
                .0,
        )
    };
    if let Some(costs) = to_slot.or_else(to_party) {
        let way = costs
            .downhill(&field.grid, unit.mover, unit.cell())
            .take(WAY_SHOWN);
        polyline(way.map(|cell| unit.mover.position_on(cell)), ORANGE);
    }
    if let Some(goal) = field.goal_of(unit).filter(|_| unit.is_leader()) {
        debug_draw!(Paths, Shape::arrow(unit.position(), goal).color(GREEN));
    }
    if let Some(patrol) = unit.patrol.as_ref().filter(|_| unit.is_leader()) {
        polyline(
            patrol
                .stops
                .iter()
                .chain(&patrol.stops[..1])
                .map(|stop| stop.centre()),
            GREY,
        );
    }
}

fn polyline(points: impl Iterator<Item = Vec2>, color: u32) {
    let points: Vec<_> = points.collect();
    for (i, leg) in points.windows(2).enumerate() {
        let draw = if i + 2 == points.len() {
            Shape::arrow
        } else {
            Shape::line
        };
        debug_draw!(Paths, draw(leg[0], leg[1]).color(color));
    }
}
