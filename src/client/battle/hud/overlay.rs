//! Draws the plan and the forecast on the ground: ranges, paths, slots, marks and intents.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::entrance::Entrance;
use super::ground::{
    LIFT, arrow, brackets, circle, dashed_line, flight, hatch, outline, range, region, route, tint,
    wash,
};
use super::landings::Landings;
use crate::campaign::Order;
use crate::client::battle::scene::UnitEntities;
use crate::client::battle::{Forecasts, Plan, Playback, Selection, cell_ground, ground_at};
use crate::client::render::{MeshBuilder, OverlayPainter, hash_noise, level_height, palette};
use crate::client::widgets::HealthForecast;
use crate::content::{Affects, Combat, Content, GameContent, Side};
use crate::grid::{Cell, Grid, Jump, SIDES, Terrain, in_disc};
use crate::step::Queue;
use crate::tactics::{Battlefield, Checkpoints, Unit};

pub(crate) fn draw(
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
    (field, content, forecasts): (Res<Battlefield>, Res<GameContent>, Res<Forecasts>),
    (entities, models, landings): (Res<UnitEntities>, Query<Ref<Transform>>, Res<Landings>),
    (orders, entrance): (Res<Queue<Order>>, Res<Entrance>),
    mut painter: OverlayPainter,
    mut was_shown: Local<bool>,
    mut lasting: Local<MeshBuilder>,
) {
    // The plan describes the rules' state, which the view matches only once the playback has caught up.
    // In turns, an order that is still queued is about to outdate it.
    let shown =
        playback.is_caught_up() && (playback.is_live || orders.is_empty()) && !entrance.is_staged();
    let animated = selection
        .actor()
        .and_then(|hero| models.get(entities.of(hero)).ok())
        .filter(|_| playback.is_live);
    let has_moved = animated.as_ref().is_some_and(Ref::is_changed);
    let has_changed =
        plan.is_changed() || forecasts.is_changed() || has_moved || painter.has_new_colours();
    if shown == std::mem::replace(&mut *was_shown, shown) && !(shown && has_changed) {
        return;
    }
    if !shown {
        let kept = (!entrance.is_staged()).then(|| lasting.clone());
        return painter.replace(kept.unwrap_or_default());
    }
    if field.phase.is_over() {
        *lasting = MeshBuilder::default();
        return painter.replace(MeshBuilder::default());
    }
    *lasting = persistent_overlays(&field, &content);
    let (mut ground, mut top, grid) = (lasting.clone(), MeshBuilder::default(), &field.grid);
    let landings = landings.cells();
    draw_arrivals(&mut lasting, grid, &landings);
    draw_ranges(&mut ground, &field, &content, &plan, &selection, &forecasts);
    draw_orders(&mut top, grid, &plan, &selection);
    draw_warnings(&mut top, &field, &forecasts);
    let arrivals = forecasts.shown.as_ref().map(|it| &it.arrivals);
    draw_arrivals(&mut ground, grid, arrivals.unwrap_or(&landings));
    // The damage on each cell takes the place of the slots.
    if !selection.shows_threat() {
        draw_slots(&mut ground, grid, &plan.slots);
    }
    draw_shields(&mut ground, &field, &content, &selection);
    if let Some(unit) = selection.cursor.and_then(|cell| field.unit_at(cell)) {
        draw_intents((&mut ground, &mut top), &field, unit, &plan, &forecasts);
    }

    // A thin ring tells each hero from the props round it. In real time the rings would lag behind.
    for hero in field.heroes().filter(|_| !playback.is_live) {
        ground.ring(
            ground_at(grid, hero.position()) + LIFT,
            0.43,
            0.035,
            palette::FIRE,
        );
    }
    if let Some(hero) = selection
        .actor()
        .map(|id| &field[id])
        .filter(|hero| hero.is_alive())
    {
        let feet = animated.map_or(hero.position(), |animated| animated.translation.xz());
        ground.ring(ground_at(grid, feet) + LIFT, 0.45, 0.14, palette::NIGHT);
        ground.ring(ground_at(grid, feet) + LIFT, 0.45, 0.08, palette::FIRE);
        if let Some(&goal) = hero.motion.waypoints.first() {
            waypoint(&mut ground, ground_at(grid, goal));
        }
    }
    if let Some(cursor) = selection
        .cursor
        .filter(|&cell| !grid.is_wall(cell) && selection.thing.is_none())
    {
        brackets(&mut ground, grid, cursor);
    }
    drape(&mut ground, grid);
    drape(&mut lasting, grid);
    painter.replace_both(ground, top);
}

/// Draws where the hero can move and aim, and what its skill would cover.
fn draw_ranges(
    mesh: &mut MeshBuilder,
    field: &Battlefield,
    content: &Content,
    plan: &Plan,
    selection: &Selection,
    forecasts: &Forecasts,
) {
    let grid = &field.grid;
    wash(mesh, grid, &plan.watched, palette::TELEGRAPH);
    // Friends can be walked through, so their cells are not drawn as holes in the range.
    let enclosed = |cell: &Cell| {
        SIDES
            .iter()
            .filter(|&&side| plan.range.contains(&(*cell + side)))
            .count()
            >= 2
    };
    let moves: Vec<_> = plan
        .range
        .iter()
        .copied()
        .chain(field.heroes().map(Unit::cell).filter(enclosed))
        .collect();
    range(mesh, grid, &moves, palette::RANGE);
    for (&cell, &forecast) in &forecasts.by_cell {
        let (color, opacity) = match forecast {
            HealthForecast::Hurt { damage, left } => (
                palette::HARM,
                0.35 + 0.6 * (damage as f32 / (damage as f32 + left as f32)).sqrt(),
            ),
            HealthForecast::Falls { .. } => (palette::NIGHT, 0.9),
            HealthForecast::None | HealthForecast::Pending | HealthForecast::Unhurt => continue,
        };
        region(mesh, grid, &[cell], color, opacity);
    }
    range(mesh, grid, &plan.aims, palette::AIM);
    let helps = selection
        .skill
        .as_ref()
        .is_some_and(|skill| content.skills[skill].affects == Affects::Friends);
    region(
        mesh,
        grid,
        &plan.preview.area,
        if helps { palette::HELP } else { palette::HARM },
        0.5,
    );
    // The outline of a long chain would tangle with its route.
    match plan.preview.is_a_long_chain() {
        true => tint(mesh, grid, &plan.preview.chain_area, palette::HARM, 0.12),
        false => outline(mesh, grid, &plan.preview.chain_area, palette::HARM),
    }
}

fn draw_objective_areas(mesh: &mut MeshBuilder, field: &Battlefield) {
    let grid = &field.grid;
    for (at, radius) in field.objectives().filter_map(|(_, entry)| entry.is.area()) {
        circle(mesh, grid, at, radius, palette::HELP);
    }
}

fn draw_slots(mesh: &mut MeshBuilder, grid: &Grid, slots: &[Cell]) {
    for at in slots.iter().map(|&slot| cell_ground(grid, slot) + LIFT) {
        mesh.disc(at, 0.18, 4, palette::WHITE, 0.9);
        mesh.disc(at, 0.13, 4, palette::HARM, 1.0);
    }
}

/// Draws the hero's path, the route of a chain, and where its skill would throw units.
fn draw_orders(mesh: &mut MeshBuilder, grid: &Grid, plan: &Plan, selection: &Selection) {
    arrow(mesh, grid, &plan.preview.walk, 0.11, palette::FIRE);
    for link in &plan.preview.chain_links {
        route(mesh, grid, link, 0.08, palette::FIRE);
    }
    for &cell in &selection.waypoints {
        waypoint(mesh, cell_ground(grid, cell));
    }
    for (from, to) in plan
        .preview
        .units
        .values()
        .filter_map(|change| change.thrown)
    {
        flight(mesh, grid, [from, to], palette::WHITE);
    }
}

/// Draws the edges of marked cells, and who will be shoved.
fn draw_warnings(mesh: &mut MeshBuilder, field: &Battlefield, forecasts: &Forecasts) {
    let grid = &field.grid;
    let marked: Vec<_> = field
        .telegraphs
        .iter()
        .flat_map(|mark| &mark.cells)
        .copied()
        .collect();
    outline(mesh, grid, &marked, palette::TELEGRAPH);
    let fates = forecasts
        .shown
        .iter()
        .flat_map(|forecast| forecast.fates.values());
    for (from, to) in fates
        .filter(|fate| fate.side.is_with(Side::Party))
        .filter_map(|fate| fate.knocked)
    {
        arrow(mesh, grid, &[from, to], 0.1, palette::TELEGRAPH);
    }
}

/// Draws an arc on the side of each unit that its shield covers, while the player aims or points near it.
fn draw_shields(
    mesh: &mut MeshBuilder,
    field: &Battlefield,
    content: &Content,
    selection: &Selection,
) {
    let is_pointed_near = |unit: &Unit| {
        selection
            .cursor
            .is_some_and(|cell| in_disc(cell - unit.cell(), 3))
    };
    for (unit, facing) in field
        .living()
        .filter(|unit| selection.skill.is_some() || is_pointed_near(unit))
        .filter_map(|unit| Some((unit, unit.raised_shield(content)?)))
    {
        let (centre, ahead) = (
            cell_ground(&field.grid, unit.cell()) + LIFT,
            facing.as_vec2().normalize(),
        );
        let arc = [-1.1, -0.55, 0.0, 0.55, 1.1]
            .map(|angle| centre + 0.48 * Vec2::from_angle(angle).rotate(ahead).extend(0.0).xzy());
        for (width, color) in [(0.14, palette::NIGHT), (0.08, palette::WHITE)] {
            mesh.stroke(&arc, width, palette::linear(color).extend(1.0));
        }
    }
}

/// Draws a cracked hole that glows on each cell. A flyer that lands over a chasm has a sign instead.
fn draw_arrivals(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell]) {
    const CRACKS: u8 = 5;

    for &cell in cells
        .iter()
        .filter(|&&it| grid.terrain(it) != Terrain::Chasm)
    {
        let middle = cell_ground(grid, cell) + LIFT;
        let random =
            |crack: u8, salt: u8| hash_noise(cell.x, cell.y, (crack + CRACKS * salt).into());
        let point = |crack: u8, along: f32, reach: f32| {
            let turn = random(0, 3)
                + (f32::from(crack) + 0.4 * random(crack, 0) + along) / f32::from(CRACKS);
            middle + Quat::from_rotation_y(TAU * turn) * Vec3::Z * reach
        };
        let rim = |reach: f32| {
            (0..CRACKS).map(move |crack| point(crack, 0.0, reach * (0.7 + 0.6 * random(crack, 1))))
        };
        let [dark, violet, pale] = [palette::NIGHT, palette::TELEGRAPH, palette::PALE_TELEGRAPH]
            .map(|it| palette::linear(it).extend(1.0));
        mesh.fading_fan(middle, rim(0.66), violet, 0.0);
        for (crack, root) in (0..CRACKS).zip(rim(0.26)) {
            let tip = point(crack, 0.5 * random(crack, 2) - 0.25, 0.48);
            mesh.stroke(&[root, tip], 0.03, dark.with_w(0.7));
        }
        // The hole's dark lip shows it on snow, and its pale heart on dark ground.
        mesh.fading_fan(middle, rim(0.29), dark, 0.9);
        mesh.fading_fan(middle, rim(0.2), violet.lerp(pale, 0.4), 0.25);
    }
}

/// Draws where the unit under the pointer will go and strike, and the same for those who will strike it.
fn draw_intents(
    (ground, mesh): (&mut MeshBuilder, &mut MeshBuilder),
    field: &Battlefield,
    unit: &Unit,
    plan: &Plan,
    forecasts: &Forecasts,
) {
    let Some(forecast) = forecasts.intent_of(unit.id, plan) else {
        return;
    };
    let attackers = forecast
        .blows_on(unit.id)
        .filter_map(|(attacker, _)| attacker)
        .filter(|_| unit.side.is_with(Side::Party));
    for id in attackers.chain([unit.id]) {
        let (Some(fate), Some(actor)) = (forecast.fates.get(&id), field.get(id)) else {
            continue;
        };
        arrow(
            mesh,
            &field.grid,
            &fate.path,
            0.07,
            palette::of_side(actor.side),
        );
        let from = fate.path.last().copied().unwrap_or(actor.cell());
        match &fate.action {
            Some((_, cells)) if fate.is_marking => {
                region(mesh, &field.grid, cells, palette::TELEGRAPH, 0.25)
            }
            Some((_, cells)) if cells[0] != from => {
                // An arrow between neighbours would cover both of them, so it lies under them.
                let is_melee = from.distance_squared(cells[0]) <= 2;
                let layer = if is_melee { &mut *ground } else { &mut *mesh };
                arrow(layer, &field.grid, &[from, cells[0]], 0.08, palette::DANGER)
            }
            _ => {}
        }
    }
}

fn drape(mesh: &mut MeshBuilder, grid: &Grid) {
    mesh.drape(|at| grid.is_sculpted().then(|| grid.ground_height(at)));
}

fn waypoint(mesh: &mut MeshBuilder, at: Vec3) {
    mesh.disc(at + LIFT, 0.21, 12, palette::NIGHT, 1.0);
    mesh.disc(at + LIFT, 0.15, 12, palette::FIRE, 1.0);
}

/// Builds the overlays that stay while orders are being shown: the objectives' places, checkpoints, jump markers,
/// hazards and telegraphs.
pub(crate) fn persistent_overlays(field: &Battlefield, content: &Content) -> MeshBuilder {
    let (mut mesh, grid) = (MeshBuilder::default(), &field.grid);
    draw_objective_areas(&mut mesh, field);
    let checkpoints = field
        .checkpoints
        .ahead
        .iter()
        .chain(&field.checkpoints.last);
    for &at in checkpoints.filter(|_| field.combat == Combat::Live) {
        let color = if field.checkpoints.last == Some(at) {
            palette::AIM
        } else {
            palette::HELP
        };
        circle(&mut mesh, grid, at, Checkpoints::RADIUS, color);
    }
    let walker = field.party().find(|hero| !hero.mover.flies);
    for (&jump, walker) in field.jumps.iter().filter_map(|jump| Some((jump, walker?))) {
        let (from, to) = (cell_ground(grid, jump.0) + LIFT, cell_ground(grid, jump.1));
        mesh.disc(from, 0.4, 12, palette::RANGE, 0.35);
        mesh.ring(from, 0.4, 0.07, palette::RANGE);
        mesh.arrowhead(from, (to - from).with_y(0.0), 0.26, palette::NIGHT);
        // A two-way jump draws one arc, because both directions have much the same one.
        if jump.0 < jump.1 || !field.jumps.contains(&Jump(jump.1, jump.0)) {
            for &(at, height) in field
                .arc(content, walker, jump)
                .points
                .iter()
                .skip(4)
                .step_by(2)
            {
                mesh.disc(
                    Vec3::new(at.x, height * level_height(grid), at.y) + LIFT,
                    0.07,
                    6,
                    palette::FIRE,
                    1.0,
                );
            }
        }
    }
    for post in field.heroes().filter_map(|hero| hero.motion.post) {
        mesh.ring(cell_ground(grid, post) + LIFT, 0.36, 0.06, palette::AIM);
    }
    for goal in field.allies().filter_map(|ally| ally.goes_to) {
        mesh.ring(cell_ground(grid, goal) + LIFT, 0.36, 0.06, palette::HELP);
    }
    for hazard in &field.hazards {
        mesh.disc(
            cell_ground(grid, hazard.cell) + LIFT,
            0.44,
            7,
            content.statuses[&hazard.status].color,
            0.6,
        );
    }
    let telegraphed: Vec<_> = field
        .telegraphs
        .iter()
        .flat_map(|telegraph| telegraph.cells.iter().copied())
        .collect();
    region(&mut mesh, grid, &telegraphed, palette::TELEGRAPH, 0.45);
    hatch(&mut mesh, grid, &telegraphed, palette::WHITE);
    for telegraph in &field.telegraphs {
        dashed_line(
            &mut mesh,
            grid,
            [telegraph.from, telegraph.at],
            palette::TELEGRAPH,
        );
    }
    mesh
}
