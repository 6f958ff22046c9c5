//! The level editor's ground overlays: baked cells, cliffs, leaders, and what a probe finds.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::Editor;
use super::level_tools::Tool;
use super::probes::ProbeTool;
use super::scene::EditorScene;
use crate::client::battle::{LIFT, cell_ground, persistent_overlays, region};
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, OverlayPainter, palette};
use crate::content::Level;
use crate::grid::{Cell, SIDES};
use crate::tactics::Battlefield;

/// Everything that the overlays depend on, besides the scene.
type Inputs = (Tool, Option<Cell>, Option<String>, BTreeSet<Cell>, bool);

pub(super) fn draw(
    mut editor: ResMut<Editor>,
    mut painter: OverlayPainter,
    mut drawn: Local<Option<Inputs>>,
) {
    let place = editor.pointer.place.map(|at| editor.on_map(at));
    let Editor {
        scene,
        tools,
        selection,
        selected,
        document,
        ..
    } = &mut *editor;
    let EditorScene::Level(level, field) = scene else {
        return;
    };
    let cursor = place
        .map(Cell::containing)
        .filter(|&cell| tools.tool != Tool::Select && level.grid.contains(cell));
    let inputs = Some((
        tools.tool.clone(),
        cursor,
        selected.clone(),
        selection.ground.clone(),
        tools.hides_baked_cells,
    ));
    // A new scene has no overlay, so it is drawn even if the inputs are the same.
    if *drawn == inputs && painter.has_overlay() {
        return;
    }
    *drawn = inputs;

    let mut mesh = persistent_overlays(field, &document.content);
    if !tools.hides_baked_cells {
        baked_cells(&mut mesh, level);
    }
    packs(
        &mut mesh,
        field,
        selected
            .as_deref()
            .is_some_and(|path| path.starts_with("enemies")),
    );
    let ground = Vec::from_iter(
        selection
            .ground
            .iter()
            .copied()
            .filter(|&cell| level.grid.contains(cell)),
    );
    region(&mut mesh, &level.grid, &ground, palette::FIRE, 0.25);
    tools.reading.clear();
    if let (Tool::Probe(probe), Some(cell)) = (&tools.tool, cursor) {
        let hero = selected
            .as_deref()
            .and_then(|path| path.strip_prefix("party.")?.split('.').next()?.parse().ok());
        let (cells, words) = probe.read(field, &document.content, hero.unwrap_or(0), cell);
        let color = match probe {
            ProbeTool::Range => palette::RANGE,
            ProbeTool::Sight => palette::AIM,
            ProbeTool::Slots => palette::HARM,
        };
        region(&mut mesh, &level.grid, &cells, color, 0.3);
        tools.reading = words;
    }
    region(
        &mut mesh,
        &level.grid,
        cursor.as_slice(),
        palette::NIGHT,
        0.15,
    );
    painter.replace(mesh);
}

/// Draws the walls that props make, which their models do not fill, and each edge that is a cliff.
fn baked_cells(mesh: &mut MeshBuilder, level: &Level) {
    let grid = &level.grid;
    region(
        mesh,
        grid,
        &Vec::from_iter(level.under_props.iter().copied()),
        palette::ROCK,
        0.4,
    );
    for (cell, side) in grid.cells().flat_map(|cell| SIDES.map(|side| (cell, side))) {
        let below = cell + side;
        if grid.contains(below)
            && grid.height(cell) > grid.height(below)
            && grid.has_cliff_between(cell, below)
        {
            let end = |along: IVec2| {
                cell_ground(grid, cell)
                    + LIFT
                    + (side.as_vec2() * 0.45 + along.as_vec2() * 0.5)
                        .extend(0.0)
                        .xzy()
            };
            mesh.stroke(
                &[end(side.perp()), end(-side.perp())],
                0.1,
                linear(palette::HARM).extend(1.0),
            );
        }
    }
}

fn packs(mesh: &mut MeshBuilder, field: &Battlefield, with_followers: bool) {
    let foot = |cell| cell_ground(&field.grid, cell) + LIFT;
    for unit in field.enemies() {
        if unit.leader == unit.id {
            mesh.ring(foot(unit.cell()), 0.48, 0.08, palette::TELEGRAPH);
        } else if with_followers {
            mesh.stroke(
                &[foot(unit.cell()), foot(field[unit.leader].cell())],
                0.05,
                linear(palette::TELEGRAPH).extend(0.7),
            );
        }
    }
}
