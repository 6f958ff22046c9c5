//! Picks the cell, the unit or the interactable that the pointer is on.

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::selection::Selection;
use crate::client::battle::scene::land::{LEVEL_HEIGHT, cell_ground, ground_at};
use crate::client::battle::site::picking::interactable_under;
use crate::client::camera::{FreeCamera, ScreenProjection};
use crate::client::input::{Action, Device, Pointer};
use crate::content::Side;
use crate::grid::{Cell, disc};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{Battlefield, Phase, Unit};

/// Picks the cell under a pixel, by following its ray down to the ground. If the ray passes through
/// units on the way, this returns the cell of the unit whose middle is nearest to the pixel.
pub(crate) fn cell_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> Option<Cell> {
    let (body, ground) = body_and_ground_under(viewer, field, pixel);
    body.or(ground)
}

fn body_and_ground_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> (Option<Cell>, Option<Cell>) {
    const STEP: f32 = LEVEL_HEIGHT / 4.0;
    /// A body's radius and height, for each cell of the unit's size.
    const BODY: Vec2 = Vec2::new(0.26, 1.05);
    /// Within this distance of a free cell's centre, the cell wins over a hero in front of it. A
    /// hero's head covers the cell behind, where a friend often wants to stand.
    const CENTRE_RADIUS: f32 = 0.25;

    let top = ((9.0 * LEVEL_HEIGHT + 4.0 * BODY.y) / STEP) as u32;
    let mut bodies = Vec::new();
    let mut ray = (0..=top)
        .rev()
        .filter_map(|i| viewer.point_under(pixel, i as f32 * STEP));
    let ground = ray.find_map(|point| {
        let cell = Cell::containing(point.xz());
        let above = point.y - cell_ground(&field.grid, cell).y;
        let landed = field.grid.contains(cell) && above < STEP / 2.0;
        let in_body = |unit: &Unit| {
            let body = BODY * f32::from(unit.mover.size);
            above < body.y && unit.position().distance(point.xz()) < body.x
        };
        // On the live clock a body can stand partly over its neighbour's cell.
        let near = disc(cell, 1).filter_map(|near| field.unit_at(near));
        bodies.extend(
            near.filter(|unit| in_body(unit))
                .map(|unit| (unit.part_nearest(cell), unit.position())),
        );
        bodies.extend(
            field
                .unit_at(cell)
                .filter(|_| landed)
                .map(|unit| (cell, unit.position())),
        );
        if landed
            && field.unit_at(cell).is_none()
            && point.xz().distance(cell.centre()) < CENTRE_RADIUS
        {
            bodies.retain(|&(body, _)| field.side_at(body) != Some(Side::Party));
        }
        landed.then_some(cell)
    });
    let pixel_distance = |&(_, position): &(Cell, Vec2)| {
        let middle = viewer.pixel_of(ground_at(&field.grid, position) + Vec3::Y * 0.4);
        middle.map(|middle| middle.distance(pixel) as u32)
    };
    (
        bodies
            .into_iter()
            .min_by_key(pixel_distance)
            .map(|(cell, _)| cell),
        ground,
    )
}

pub(crate) fn update_cursor(
    (pointer, device): (Res<Pointer>, Res<Device>),
    viewer: ScreenProjection,
    (field, site, level): (Res<Battlefield>, Option<Res<Site>>, Res<CurrentLevel>),
    free: Query<(), With<FreeCamera>>,
    actions: Single<&ActionState<Action>>,
    mut selection: ResMut<Selection>,
    mut last_input: Local<(Option<Vec2>, bool)>,
) {
    let is_talking = site
        .as_ref()
        .is_some_and(|site| site.current_line(&level).is_some());
    let pixel = pointer.on_map().filter(|_| free.is_empty() && !is_talking);
    let threat_held = actions.pressed(&Action::ShowThreat) && free.is_empty();
    let has_input =
        std::mem::replace(&mut *last_input, (pixel, threat_held)) != (pixel, threat_held);
    if !(has_input
        || viewer.has_moved()
        || field.is_changed()
        || selection.is_changed()
        || device.is_changed())
    {
        return;
    }
    let cursor = pixel.and_then(|pixel| match *device {
        // A gamepad steps from cell to cell, and must be able to reach the cell behind a unit.
        Device::Gamepad if field.phase != Phase::Live => {
            body_and_ground_under(&viewer, &field, pixel).1
        }
        _ => cell_under(&viewer, &field, pixel),
    });

    let is_taken =
        selection.skill.is_some() || cursor.is_some_and(|cell| field.unit_at(cell).is_some());
    let thing = site
        .zip(pixel)
        .filter(|_| !is_taken)
        .and_then(|(site, pixel)| {
            interactable_under(&viewer, &site, &level, &field, pixel, cursor)
        });
    let talker = cursor.and_then(|cell| field.unit_at(cell)?.thing);
    let thing = thing.or(talker.filter(|_| selection.skill.is_none() && field.is_calm()));
    if (selection.cursor, selection.thing, selection.threat_held) != (cursor, thing, threat_held) {
        (selection.cursor, selection.thing, selection.threat_held) = (cursor, thing, threat_held);
    }
}
