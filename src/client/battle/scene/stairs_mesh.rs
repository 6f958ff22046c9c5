//! Builds a flight of stairs: its treads, and the beams and rails down its sides.

use bevy::prelude::*;

use super::land::Land;
use super::stones::CORNERS;
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, Shade};
use crate::content::Rgb;
use crate::grid::Cell;

const TIMBER: Rgb = Rgb::hex(0xb98a58);
const STONE: Rgb = Rgb::hex(0xc4ccd6);
const TREADS: u8 = 3;
const TREAD_DEPTH: f32 = 0.22;
/// The height of a rail over its beam.
const RAIL: f32 = 0.3;
/// The lowest tread begins this far into the lower cell.
const OVERHANG: f32 = 0.48;
/// The top tread begins this far from its cell's middle, which is where a flight from above would end.
const LANDING: f32 = OVERHANG - 0.5;

/// Adds a flight down one side of a cell, if that side needs one. In the open it is of timber, which no ground looks like.
pub(super) fn add_stairs(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    side: IVec2,
) {
    if !land.has_stairs(cell, side) {
        return;
    }
    let [top, bottom] = [cell, cell + side].map(|it| land.column(it).1);
    let out = side.as_vec2();
    // Flights side by side join as one, so only the outer hand of each has a beam.
    let hands = [side.perp(), -side.perp()].map(|hand| {
        let is_joined = land.has_stairs(cell + hand, side) && land.column(cell + hand).1 == top;
        (
            hand.as_vec2() * if is_joined { 0.5 } else { 0.42 },
            is_joined,
        )
    });
    let [(one, _), (other, _)] = hands;
    let outer = hands.into_iter().filter(|&(_, is_joined)| !is_joined);
    // In a gateway, timber between rails would look like a bridge.
    let is_of_stone = (1..=2).any(|by| {
        [by, -by]
            .iter()
            .any(|&by| land.joined_stonework(cell + side.perp() * by).is_some())
    });
    let outer = outer.filter(|_| !is_of_stone);
    let material = linear(if is_of_stone { STONE } else { TIMBER });
    let lit = |color: Vec3, at: Vec3| color.extend(shade.sunlight(at, 0.6));
    for tread in (0..TREADS).map(f32::from) {
        let front = cell.centre() + out * (0.5 + OVERHANG - TREAD_DEPTH * tread);
        // The top tread is a deep landing, which shows even if the rest leads away from the camera.
        let back = match tread + 1.0 == f32::from(TREADS) {
            true => cell.centre() + out * LANDING,
            false => front - out * TREAD_DEPTH,
        };
        let height = bottom.lerp(top + 0.016, (tread + 1.0) / f32::from(TREADS));
        let corners = [back + one, front + one, front + other, back + other];
        let [upper, lower] = [height, bottom].map(|y| corners.map(|at| at.extend(y).xzy()));
        // A dark strip parts a tread from the next, even where the risers are turned away.
        let [left, right] =
            [(0, 1), (3, 2)].map(|(back, front)| upper[back].lerp(upper[front], 0.22));
        let tone = 0.95 + 0.12 * tread;
        mesh.face(&[left, upper[1], upper[2], right], |at| {
            lit(material * tone, at)
        });
        mesh.face(&[upper[0], left, right, upper[3]], |at| {
            lit(material * 0.25, at)
        });
        for i in 0..3 {
            let face = [upper[i], lower[i], lower[i + 1], upper[i + 1]];
            mesh.face(&face, |at| lit(material * 0.4, at));
        }
    }
    // A beam down each side holds the treads together as one shape, from whichever way they are seen.
    let [head, foot] = [(LANDING, top + 0.12), (0.5 + OVERHANG, bottom + 0.12)]
        .map(|(along, y)| (cell.centre() + out * along).extend(y).xzy());
    for hand in outer.map(|(hand, _)| hand.extend(0.0).xzy()) {
        mesh.ribbon(
            &[head + hand, foot + hand],
            0.11,
            lit(material * 0.42, head),
        );
        // A rail shows the slope, where treads that are turned away look like planks on level ground.
        let [head, foot] = [head, foot].map(|it| it + hand);
        mesh.ribbon(
            &[head, foot].map(|it| it + Vec3::Y * RAIL),
            0.07,
            lit(material * 0.9, head),
        );
        for post in [head, foot] {
            add_post(mesh, post - Vec3::Y * 0.14, |at| lit(material * 0.4, at));
        }
    }
}

fn add_post(mesh: &mut MeshBuilder, foot: Vec3, color: impl Fn(Vec3) -> Vec4) {
    let [lower, upper] =
        [0.0, RAIL + 0.22].map(|y| CORNERS.map(|it| foot + (0.11 * it).extend(y).xzy()));
    mesh.face(&upper, &color);
    for (i, next) in (0..4).map(|i| (i, (i + 1) % 4)) {
        mesh.face(&[upper[i], lower[i], lower[next], upper[next]], &color);
    }
}
