//! Draws the plan on the ground: range, path, slots, and a skill's reach and area.

use std::collections::HashSet;

use bevy::prelude::*;

use crate::client::battle::scene::UnitEntities;
use crate::client::battle::scene::land::{LEVEL_HEIGHT, cell_ground, ground_at};
use crate::client::battle::{Plan, Playback, Selection};
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, OverlayPainter, palette};
use crate::content::{Affects, Combat, Content, GameContent, Rgb};
use crate::grid::{Cell, Grid, Jump, SIDES};
use crate::tactics::{Battlefield, Checkpoints};

/// Overlays are lifted by this much to stay clear of the ground.
pub(crate) const LIFT: Vec3 = Vec3::new(0.0, 0.025, 0.0);

pub(crate) fn draw(
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (entities, models): (Res<UnitEntities>, Query<Ref<Transform>>),
    mut painter: OverlayPainter,
    mut was_shown: Local<bool>,
    mut lasting: Local<MeshBuilder>,
) {
    // The plan describes the rules' state, which the view matches only once the playback has caught
    // up.
    let shown = playback.is_caught_up();
    let animated = selection
        .actor()
        .and_then(|hero| models.get(entities.of(hero)).ok())
        .filter(|_| playback.is_live);
    let has_moved = animated.as_ref().is_some_and(Ref::is_changed);
    if shown == std::mem::replace(&mut *was_shown, shown)
        && !(shown && (plan.is_changed() || has_moved || painter.has_new_colours()))
    {
        return;
    }
    if !shown {
        return painter.replace(lasting.clone());
    }
    *lasting = persistent_overlays(&field, &content);
    let mut mesh = lasting.clone();
    let grid = &field.grid;
    let at = |cell| cell_ground(grid, cell) + LIFT;

    region(&mut mesh, grid, &plan.watched, palette::TELEGRAPH, 0.22);
    region(&mut mesh, grid, &plan.threatened, palette::HARM, 0.16);
    hatch(&mut mesh, grid, &plan.threatened, palette::HARM);

    // Friends can be walked through, so their cells are not drawn as holes in the range.
    let enclosed = |cell: &Cell| {
        SIDES
            .iter()
            .filter(|&&side| plan.range.contains(&(*cell + side)))
            .count()
            >= 2
    };
    let range: Vec<_> = plan
        .range
        .iter()
        .copied()
        .chain(field.heroes().map(|hero| hero.cell()).filter(enclosed))
        .collect();
    region(&mut mesh, grid, &range, palette::RANGE, 0.3);
    region(&mut mesh, grid, &plan.aims, palette::AIM, 0.16);
    let helps = selection
        .skill
        .as_ref()
        .is_some_and(|skill| content.skills[skill].affects == Affects::Friends);
    region(
        &mut mesh,
        grid,
        &plan.area,
        if helps { palette::HELP } else { palette::HARM },
        0.5,
    );

    region(&mut mesh, grid, &plan.chain_area, palette::AIM, 0.4);
    hatch(&mut mesh, grid, &plan.chain_area, palette::HARM);
    for &slot in &plan.slots {
        mesh.disc(at(slot), 0.17, 4, palette::NIGHT, 0.85);
        mesh.disc(at(slot), 0.12, 4, palette::DANGER, 1.0);
    }
    if let Some(path) = &plan.path {
        arrow(
            &mut mesh,
            over_steps(path.cells.iter().map(|&cell| at(cell))),
            0.11,
            palette::FIRE,
        );
    }
    for &waypoint in &selection.waypoints {
        mesh.disc(at(waypoint), 0.21, 12, palette::NIGHT, 1.0);
        mesh.disc(at(waypoint), 0.15, 12, palette::FIRE, 1.0);
    }
    for (&unit, forecast) in &plan.forecast {
        if let Some(to) = forecast.moved_to {
            arrow(
                &mut mesh,
                over_steps([at(field[unit].cell()), at(to)].into_iter()),
                0.07,
                palette::WHITE,
            );
        }
    }
    if let Some(hero) = selection
        .actor()
        .map(|id| &field[id])
        .filter(|hero| hero.is_alive())
    {
        let feet = animated.map_or(at(hero.cell()), |animated| {
            ground_at(grid, animated.translation.xz()) + LIFT
        });
        mesh.ring(feet, 0.45, 0.14, palette::NIGHT);
        mesh.ring(feet, 0.45, 0.08, palette::FIRE);
        if let Some(&goal) = hero
            .motion
            .waypoints
            .first()
            .filter(|_| !field.phase.is_over())
        {
            mesh.disc(ground_at(grid, goal) + LIFT, 0.21, 12, palette::NIGHT, 1.0);
            mesh.disc(ground_at(grid, goal) + LIFT, 0.15, 12, palette::FIRE, 1.0);
        }
    }
    if let Some(cursor) = selection
        .cursor
        .filter(|&cell| !grid.is_wall(cell) && selection.thing.is_none())
    {
        region(&mut mesh, grid, &[cursor], palette::NIGHT, 0.0);
    }
    painter.replace(mesh);
}

/// Builds the overlays that stay while orders are being shown: the objectives' places, checkpoints, jump markers,
/// hazards, telegraphs and announced waves.
pub(crate) fn persistent_overlays(field: &Battlefield, content: &Content) -> MeshBuilder {
    let (mut mesh, grid) = (MeshBuilder::default(), &field.grid);
    for (at, radius) in field.objectives().filter_map(|(_, entry)| entry.is.area()) {
        let exit: Vec<_> = grid.around(at, radius).collect();
        region(&mut mesh, grid, &exit, palette::HELP, 0.3);
    }
    let checkpoints = field
        .checkpoints
        .ahead
        .iter()
        .chain(&field.checkpoints.last);
    for &at in checkpoints.filter(|_| field.combat == Combat::Live) {
        let cells: Vec<_> = grid.around(at, Checkpoints::RADIUS).collect();
        let color = if field.checkpoints.last == Some(at) {
            palette::AIM
        } else {
            palette::HELP
        };
        region(&mut mesh, grid, &cells, color, 0.18);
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
                    Vec3::new(at.x, height * LEVEL_HEIGHT, at.y) + LIFT,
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
            0.8,
        );
    }
    let telegraphed: Vec<_> = field
        .telegraphs
        .iter()
        .flat_map(|telegraph| telegraph.cells.iter().copied())
        .collect();
    region(&mut mesh, grid, &telegraphed, palette::TELEGRAPH, 0.45);
    hatch(&mut mesh, grid, &telegraphed, palette::TELEGRAPH);
    for telegraph in &field.telegraphs {
        let (from, to) = (
            cell_ground(grid, telegraph.from),
            cell_ground(grid, telegraph.at),
        );
        let dashes = (from.distance(to) * 2.0) as u32;
        for dash in 1..dashes {
            let ends = [0.0, 0.55].map(|end| {
                from.lerp(to, (dash as f32 + end) / dashes as f32)
                    .with_y(from.y.max(to.y))
                    + LIFT
            });
            mesh.ribbon(&ends, 0.08, linear(palette::TELEGRAPH).extend(1.0));
        }
    }
    for entry in field.announced_waves().flat_map(|wave| &wave.enemies) {
        for radius in [0.55, 0.95] {
            mesh.ring(
                cell_ground(grid, entry.at) + LIFT,
                radius,
                0.1,
                palette::TELEGRAPH,
            );
        }
    }
    mesh
}

/// Draws stripes on cells, so that danger is not shown by colour alone.
fn hatch(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb) {
    let diagonal = Vec3::new(0.5, 0.0, -0.5);
    for centre in cells.iter().map(|&cell| cell_ground(grid, cell) + LIFT) {
        mesh.ribbon(
            &[centre - diagonal, centre + diagonal],
            0.05,
            linear(color).extend(0.8),
        );
    }
}

/// Draws cells with a soft fill and a crisp outline.
pub(crate) fn region(
    mesh: &mut MeshBuilder,
    grid: &Grid,
    cells: &[Cell],
    color: Rgb,
    opacity: f32,
) {
    const OUTLINE: f32 = 0.06;

    let inside: HashSet<Cell> = cells.iter().copied().collect();
    for &cell in &inside {
        let centre = cell_ground(grid, cell) + LIFT;
        if opacity > 0.0 {
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            mesh.patch(
                &corners.map(|(x, z)| centre + Vec3::new(x, 0.0, z)),
                color,
                opacity,
            );
        }
        for side in SIDES
            .into_iter()
            .filter(|&side| !inside.contains(&(cell + side)))
        {
            let out = Vec3::new(side.x as f32, 0.0, side.y as f32);
            let (middle, along) = (
                centre + out * (0.5 - OUTLINE / 2.0),
                out.cross(Vec3::Y) / 2.0,
            );
            mesh.ribbon(
                &[middle - along, middle + along],
                OUTLINE,
                linear(color).extend(1.0),
            );
        }
    }
}

/// Adds points where the height changes, so that a line goes over a step and not through it.
fn over_steps(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut line: Vec<Vec3> = Vec::new();
    for point in points {
        if let Some(&last) = line.last().filter(|last| last.y != point.y) {
            line.extend(
                [0.42, 0.58].map(|share| last.lerp(point, share).with_y(last.y.max(point.y))),
            );
        }
        line.push(point);
    }
    line
}

/// Draws an arrow with a dark edge, so that it shows on snow and without colour.
fn arrow(mesh: &mut MeshBuilder, line: Vec<Vec3>, width: f32, color: Rgb) {
    let [.., before, end] = line[..] else { return };
    for (edge, color) in [(0.06, palette::NIGHT), (0.0, color)] {
        mesh.ribbon(&line, width + edge, linear(color).extend(1.0));
        mesh.arrowhead(end, end - before, 2.4 * width + 1.3 * edge, color);
    }
}
