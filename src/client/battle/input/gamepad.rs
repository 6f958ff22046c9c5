//! The cells that a gamepad's pointer can snap to in a battle, and where it jumps by itself.

use bevy::prelude::*;

use crate::client::battle::{Plan, Playback, Selection, cell_ground};
use crate::client::camera::ScreenProjection;
use crate::client::input::SnapTargets;
use crate::client::state::Menu;
use crate::grid::{Cell, disc};
use crate::tactics::{Battlefield, Phase, UnitId};

pub(crate) fn update_snap_targets(
    viewer: ScreenProjection,
    (field, menu): (Res<Battlefield>, Res<Menu>),
    (selection, plan, playback): (Res<Selection>, Res<Plan>, Res<Playback>),
    mut targets: ResMut<SnapTargets>,
    mut last_hero: Local<Option<UnitId>>,
) {
    let is_in_play = *menu == Menu::Closed && playback.verdict.is_none();
    let pixel = |cell: Cell| {
        viewer
            .pixel_of(cell_ground(&field.grid, cell))
            .filter(|_| is_in_play && field.grid.contains(cell))
    };
    let cells: Vec<Cell> = match selection.cursor {
        Some(cursor) => disc(cursor, 1).collect(),
        // When the pointer is on a button, these cells are its way back to the map.
        None => field
            .heroes()
            .map(|hero| hero.cell())
            .chain(plan.range.iter().copied())
            .collect(),
    };
    targets.on_map = cells.into_iter().filter_map(pixel).collect();

    let hero = selection
        .actor()
        .filter(|_| is_in_play && !playback.horde_is_unseen());
    if std::mem::replace(&mut *last_hero, hero) != hero && field.phase != Phase::Live {
        targets.jump_to = hero
            .and_then(|hero| pixel(field[hero].cell()))
            .or(targets.jump_to);
    }
}
