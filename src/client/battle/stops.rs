//! The cells that a gamepad's pointer can snap to in a battle, and where it jumps by itself.

use bevy::prelude::*;

use super::{Plan, Playback, Selection, footing};
use crate::client::camera::Viewer;
use crate::client::input::Stops;
use crate::client::ui::Menu;
use crate::grid::{Cell, disc};
use crate::tactics::{Battlefield, Phase, UnitId};

pub(crate) fn offer(
    viewer: Viewer,
    (field, menu): (Res<Battlefield>, Res<Menu>),
    (selection, plan, playback): (Res<Selection>, Res<Plan>, Res<Playback>),
    mut stops: ResMut<Stops>,
    mut last_hero: Local<Option<UnitId>>,
) {
    let is_in_play = *menu == Menu::Closed && playback.verdict.is_none();
    let pixel = |cell: Cell| {
        viewer
            .pixel_of(footing(&field.grid, cell))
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
    stops.on_map = cells.into_iter().filter_map(pixel).collect();

    let hero = selection
        .actor()
        .filter(|_| is_in_play && !playback.horde_is_unseen());
    if std::mem::replace(&mut *last_hero, hero) != hero && field.phase != Phase::Live {
        stops.invitation = hero
            .and_then(|hero| pixel(field[hero].cell()))
            .or(stops.invitation);
    }
}
