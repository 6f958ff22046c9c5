//! What the horde is thinking, as debug shapes. Each layer costs nothing while it is off.

use std::collections::BTreeMap;
use std::iter::once;

use bevy::prelude::*;

use super::Mind;
use super::crowd::flow_field::FlowField;
use super::crowd::steering::Crowd;
use super::slots::Slot;
use crate::content::{Content, GameContent, Intent, MeleeReach};
use crate::debug_draw::{
    BLUE, DebugLayer, DebugShape, GREEN, GREY, MAGENTA, ORANGE, RED, debug_draw,
};
use crate::grid::Cell;
use crate::grid::Navmesh;
use crate::tactics::{Battlefield, Unit, UnitId, open_slots, slots_around, watched_cells};

/// How many cells of a leader's path to the party are drawn.
const PATH_CELLS_SHOWN: usize = 80;
/// How far to each side of the leader the navmesh is drawn.
const NAVMESH_CELLS_SHOWN: f32 = 40.0;
const PACK_COLORS: [u32; 5] = [BLUE, RED, GREEN, MAGENTA, ORANGE];

/// Draws the enabled overlays. A view calls it each frame, so that they stay while the game is
/// paused.
pub(crate) fn draw_overlays(world: &mut World) {
    _ = world.run_system_cached(draw);
}

fn draw(
    field: Res<Battlefield>,
    content: Res<GameContent>,
    flow_field: Res<FlowField>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
    mut crowd: Local<Crowd>,
) {
    // Entities are a step behind a battle that has just begun.
    let minds = || {
        minds.iter().filter_map(|(&id, mind, slot)| {
            Some((field.get(id).filter(|unit| unit.is_alive())?, mind, slot))
        })
    };
    if DebugLayer::Packs.is_on() {
        draw_packs(&field);
    }
    if DebugLayer::Slots.is_on() {
        draw_slots(
            &field,
            &content,
            minds().filter_map(|(unit, _, slot)| Some((unit, slot?))),
        );
    }
    if DebugLayer::Sight.is_on() {
        draw_sight(&field, &content);
    }
    if DebugLayer::Paths.is_on() {
        for (unit, mind, slot) in minds() {
            draw_paths(&field, &content, &flow_field, unit, &mind.intent, slot);
        }
    }
    if DebugLayer::Navmesh.is_on() {
        draw_navmesh(&field);
    }
    if DebugLayer::SpatialGrid.is_on() {
        crowd.gather(field.living());
        for (bucket, bodies) in crowd.buckets() {
            debug_draw!(
                SpatialGrid,
                DebugShape::cuboid(bucket.center(), bucket.size(), 0.0).color(BLUE)
            );
            debug_draw!(
                SpatialGrid,
                DebugShape::label(bucket.center(), bodies).color(BLUE)
            );
        }
        for unit in field.living() {
            debug_draw!(
                SpatialGrid,
                DebugShape::ring(unit.position(), unit.radius()).color(ORANGE)
            );
        }
    }
}

/// Draws the navmesh round the hero who leads, which is a flyer's if that hero flies.
fn draw_navmesh(field: &Battlefield) {
    let Some(hero) = field
        .led_hero
        .map(|led| &field[led])
        .or(field.heroes().next())
    else {
        return;
    };
    let window =
        Rect::from_center_half_size(hero.cell().centre(), Vec2::splat(NAVMESH_CELLS_SHOWN));
    for Rect { min, max } in Navmesh::build(&field.grid.search_space(hero.mover), window).polygons()
    {
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
        for side in corners.windows(2) {
            // A side is drawn in short pieces, so that it follows the ground.
            let pieces = side[0].distance(side[1]).ceil();
            let point = |i: u32| side[0].lerp(side[1], i as f32 / pieces);
            for i in 0..pieces as u32 {
                debug_draw!(
                    Navmesh,
                    DebugShape::line(point(i), point(i + 1)).color(BLUE)
                );
            }
        }
    }
}

fn draw_packs(field: &Battlefield) {
    let mut packs: BTreeMap<UnitId, Vec<&Unit>> = BTreeMap::new();
    for unit in field.enemies() {
        packs.entry(unit.leader).or_default().push(unit);
    }
    for ((leader, members), color) in packs.into_iter().zip(PACK_COLORS.into_iter().cycle()) {
        let (leader, size) = (&field[leader], members.len());
        let head = (leader.position(), 1.6 * f32::from(leader.mover.size));
        debug_draw!(Packs, DebugShape::sphere(head, 0.35).color(color));
        debug_draw!(
            Packs,
            DebugShape::label(head, format!("{:?}, {size}", field.state_of(leader))).color(color)
        );
        for member in members {
            debug_draw!(
                Packs,
                DebugShape::line(head, (member.position(), 0.9)).color(color)
            );
        }
    }
}

/// Draws the slots. Red has an attacker in it, orange has a holder on its way, green is empty, and
/// grey is out of reach.
fn draw_slots<'a>(
    field: &Battlefield,
    content: &Content,
    holders: impl Iterator<Item = (&'a Unit, &'a Slot)>,
) {
    let on_their_way: BTreeMap<Cell, &Unit> = holders
        .filter(|(unit, slot)| unit.cell() != slot.cell)
        .map(|(unit, slot)| (slot.cell, unit))
        .collect();
    for hero in field.defenders() {
        let open = open_slots(field, hero, &mut 0);

        for (cell, reach) in slots_around(field, hero) {
            let strikes = field
                .unit_at(cell)
                .is_some_and(|unit| unit.mover.size == 1 && unit.reach(content) >= Some(reach));
            let color = match on_their_way.get(&cell) {
                _ if !open.contains(&(cell, reach)) => GREY,
                _ if strikes => RED,
                Some(holder) => {
                    debug_draw!(
                        Slots,
                        DebugShape::arrow(holder.position(), cell).color(ORANGE)
                    );
                    ORANGE
                }
                None => GREEN,
            };

            debug_draw!(Slots, DebugShape::square(cell, 0.86).color(color));
            if reach == MeleeReach::Short {
                debug_draw!(Slots, DebugShape::square(cell, 0.62).color(color));
            }
        }
    }
}

fn draw_sight(field: &Battlefield, content: &Content) {
    for cell in watched_cells(field, content) {
        debug_draw!(Sight, DebugShape::square(cell, 0.25).color(MAGENTA));
    }
    for leader in field.enemies().filter(|unit| unit.is_leader()) {
        let color = if leader.alert { RED } else { MAGENTA };
        debug_draw!(
            Sight,
            DebugShape::ring(leader.position(), leader.sight(content) as f32 + 0.5).color(color)
        );
        if let Some(sighting) = leader.sighting {
            debug_draw!(
                Sight,
                DebugShape::cuboid(sighting.cell, Vec2::splat(0.8), 1.2).color(RED)
            );
            debug_draw!(
                Sight,
                DebugShape::label((sighting.cell.centre(), 1.5), "last seen").color(RED)
            );
        }
    }
}

fn draw_paths(
    field: &Battlefield,
    content: &Content,
    flow_field: &FlowField,
    unit: &Unit,
    intent: &Intent,
    slot: Option<&Slot>,
) {
    let waypoints = unit.motion.waypoints.iter().rev().copied();
    polyline(once(unit.position()).chain(waypoints), BLUE);

    let to_slot = slot.and_then(|slot| Some(&slot.path.as_ref()?.costs));
    let to_party = || {
        Some(
            flow_field
                .costs(unit, content)
                .filter(|_| unit.is_leader() && unit.alert && *intent != Intent::Walk)?
                .0,
        )
    };
    if let Some(costs) = to_slot.or_else(to_party) {
        let way = costs
            .downhill(&field.grid, unit.mover, unit.cell())
            .take(PATH_CELLS_SHOWN);
        polyline(way.map(|cell| unit.mover.position_on(cell)), ORANGE);
    }
    if let Some(goal) = field.goal_of(unit).filter(|_| unit.is_leader()) {
        debug_draw!(Paths, DebugShape::arrow(unit.position(), goal).color(GREEN));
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
            DebugShape::arrow
        } else {
            DebugShape::line
        };
        debug_draw!(Paths, draw(leg[0], leg[1]).color(color));
    }
}
