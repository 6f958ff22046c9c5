//! The level editor's ground overlays: baked cells, cliffs, leaders, and what a probe finds.

use bevy::prelude::*;

use super::Editor;
use super::level_tools::Tool;
use super::probes::Probe;
use super::scene::Scene;
use crate::client::battle::{LIFT, footing, lasting_marks, region};
use crate::client::diorama::palette::{self, linear};
use crate::client::diorama::{MarkPainter, MeshBuilder};
use crate::content::Level;
use crate::grid::{Cell, SIDES};
use crate::tactics::Battlefield;

/// Everything that the overlays depend on, besides the scene.
type Inputs = (Tool, Option<Cell>, Option<String>, bool);

pub(super) fn draw(
    mut editor: ResMut<Editor>,
    mut painter: MarkPainter,
    mut drawn: Local<Option<Inputs>>,
) {
    let Editor {
        scene,
        tools,
        pointing,
        selected,
        document,
        ..
    } = &mut *editor;
    let Scene::Level(level, field) = scene else {
        return;
    };
    let cursor = pointing
        .place
        .map(Cell::containing)
        .filter(|&cell| tools.tool != Tool::Select && level.grid.contains(cell));
    let inputs = Some((
        tools.tool.clone(),
        cursor,
        selected.clone(),
        tools.hides_baked_cells,
    ));
    // A new scene has no overlay, so it is drawn even if the inputs are the same.
    if *drawn == inputs && painter.has_marks() {
        return;
    }
    *drawn = inputs;

    let mut marks = lasting_marks(field, &document.content);
    if !tools.hides_baked_cells {
        baked_cells(&mut marks, level);
    }
    packs(
        &mut marks,
        field,
        selected
            .as_deref()
            .is_some_and(|path| path.starts_with("enemies")),
    );
    tools.reading.clear();
    if let (Tool::Probe(probe), Some(cell)) = (&tools.tool, cursor) {
        let hero = selected
            .as_deref()
            .and_then(|path| path.strip_prefix("party.")?.split('.').next()?.parse().ok());
        let (cells, words) = probe.read(field, &document.content, hero.unwrap_or(0), cell);
        let color = match probe {
            Probe::Range => palette::RANGE,
            Probe::Sight => palette::AIM,
            Probe::Slots => palette::HARM,
        };
        region(&mut marks, &level.grid, &cells, color, 0.3);
        tools.reading = words;
    }
    region(
        &mut marks,
        &level.grid,
        cursor.as_slice(),
        palette::NIGHT,
        0.15,
    );
    painter.replace(marks);
}

/// Draws the walls that props make, which their models do not fill, and each edge that is a cliff.
fn baked_cells(marks: &mut MeshBuilder, level: &Level) {
    let grid = &level.grid;
    region(
        marks,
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
                footing(grid, cell)
                    + LIFT
                    + (side.as_vec2() * 0.45 + along.as_vec2() * 0.5)
                        .extend(0.0)
                        .xzy()
            };
            marks.ribbon(
                &[end(side.perp()), end(-side.perp())],
                0.1,
                linear(palette::HARM).extend(1.0),
            );
        }
    }
}

fn packs(marks: &mut MeshBuilder, field: &Battlefield, with_followers: bool) {
    let foot = |cell| footing(&field.grid, cell) + LIFT;
    for unit in field.enemies() {
        if unit.leader == unit.id {
            marks.ring(foot(unit.cell()), 0.48, 0.08, palette::OMEN);
        } else if with_followers {
            marks.ribbon(
                &[foot(unit.cell()), foot(field[unit.leader].cell())],
                0.05,
                linear(palette::OMEN).extend(0.7),
            );
        }
    }
}
