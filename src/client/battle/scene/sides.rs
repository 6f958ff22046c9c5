//! The sides of one cell of land: steps, cliffs, shores and waterfalls.

use bevy::prelude::*;

use super::ground_mesh::corner;
use super::land::{CHASM_FLOOR, Land};
use super::stones::point_on;
use crate::client::render::palette::{self, linear};
use crate::client::render::{Finish, MeshBuilder, Shade, level_height};
use crate::grid::{Cell, Terrain};

/// How far down a step or a cliff its snow hangs.
const LIP: f32 = 0.09;
/// In the wilderness, any step higher than this is a rock face.
const CRAG: f32 = 0.5;
/// A side rises this far over its cell's top, so that the rim which joins it lies clear of the ground.
const RIM_LIFT: Vec3 = Vec3::new(0.0, 0.012, 0.0);

/// Adds the face between a cell and a lower neighbour. A cliff is paler than a step, and more rugged.
pub(super) fn add_side(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    side: IVec2,
) {
    let ((terrain, top), (terrain_below, bottom)) = (land.column(cell), land.column(cell + side));
    if bottom >= top {
        return;
    }
    let ends =
        [side.perp(), -side.perp()].map(|along| cell.centre() + (side + along).as_vec2() / 2.0);
    let [top_left, top_right] = ends.map(|end| corner(land, end, terrain, top) + RIM_LIFT);
    let [bottom_left, bottom_right] = ends.map(|end| corner(land, end, terrain_below, bottom));
    let outward = Vec3::new(side.x as f32, 0.0, side.y as f32);
    if terrain == Terrain::Water {
        return add_waterfall(
            mesh,
            land,
            cell,
            [top_left, bottom_left, bottom_right, top_right],
        );
    }
    let is_cliff = terrain_below == Terrain::Chasm
        || (!land.is_on_map(cell) && top - bottom > CRAG)
        || top - bottom > (land.level.grid.rules().cliff as f32 + 0.9) * level_height(&land.grid);
    let shaded = land.ground_color() * land.shade_tint();
    let color = match terrain_below {
        _ if is_cliff => land.rock_color(),
        Terrain::Water => land.rock_color().lerp(shaded, 0.25),
        _ => (shaded * land.shade_tint()).lerp(land.rock_color() * 0.8, 0.92),
    };
    let color = color * if land.is_on_map(cell) { 1.0 } else { 0.7 };
    let lit = |color: Vec3| {
        move |point: Vec3| {
            let depth = (point.y / CHASM_FLOOR).clamp(0.0, 1.0).sqrt();
            color
                .lerp(land.abyss_color(point.xz()), depth)
                .extend(shade.sunlight(point, 0.3))
        }
    };
    if terrain_below == Terrain::Water {
        add_shore_ice(mesh, land, [bottom_left, bottom_right], outward);
    } else if terrain.is_passable(false) && (land.is_on_map(cell) || land.is_on_map(cell + side)) {
        // A face that is turned from the usual camera has a dark rim in its place. Any other has a pale lip.
        let (width, rim_color) = match (side.y < 0, land.is_on_map(cell)) {
            (true, true) => (0.045, color),
            (true, false) => (0.13, color * 0.5),
            (false, _) => (0.07, land.surface_color(cell, cell.centre(), None) * 1.18),
        };
        let inward = -outward * width;
        let rim = [top_left + inward, top_left, top_right, top_right + inward];
        mesh.face(&rim, |at| rim_color.extend(shade.sunlight(at, 0.3)));
    }
    if !is_cliff && (terrain_below == Terrain::Water || top - bottom < CRAG) {
        return mesh.face(
            &[top_left, bottom_left, bottom_right, top_right],
            lit(color),
        );
    }
    let [lip_left, lip_right] = [top_left, top_right].map(|corner| corner - Vec3::Y * LIP);
    let random = |salt| land.random(cell + side * 7, salt);
    let eave = lip_left.lerp(lip_right, 0.2 + 0.6 * random(13)) + outward * 0.1
        - Vec3::Y * 0.2 * random(14);
    let overhang = match land.is_on_map(cell) {
        true => shaded * 1.25,
        false => land.surface_color(cell, cell.centre(), None),
    };
    mesh.face(
        &[top_left, lip_left, eave, lip_right, top_right],
        lit(overhang),
    );
    // Four facets meet at a knob, which makes a rock face of a flat one.
    let knob = lip_left.lerp(lip_right, 0.25 + 0.5 * random(10))
        + outward * (0.08 + 0.12 * random(11))
        - Vec3::Y * (top - bottom).min(1.4) * (0.3 + 0.4 * random(12));
    let round = [lip_left, bottom_left, bottom_right, lip_right, lip_left];
    for (edge, salt) in round.windows(2).zip(30..) {
        mesh.face(
            &[edge[0], edge[1], knob],
            lit(color * (0.7 + 0.8 * random(salt))),
        );
    }
}

/// Adds a sheet of falling water, with white streaks from its brink and spray at its foot.
fn add_waterfall(mesh: &mut MeshBuilder, land: &Land, cell: Cell, side: [Vec3; 4]) {
    const STREAKS: u8 = 3;

    let water = land.surface_color(cell, cell.centre(), None);
    let foam = water.lerp(linear(palette::SNOW), 0.7);
    let fading = |color: Vec3| {
        move |at: Vec3| {
            let fallen = (side[0].y - at.y - 1.5).clamp(0.0, 1.0);
            color
                .lerp(land.abyss_color(at.xz()), fallen)
                .extend(Finish::WATER)
        }
    };
    let out = (side[3] - side[0]).cross(Vec3::Y).normalize_or_zero();
    for streak in (0..STREAKS).map(f32::from) {
        let random = |salt| land.random(cell, salt + 4 * streak as u64);
        let on_the_sheet = |across: f32, down: f32| {
            point_on(
                side,
                Vec2::new((streak + across) / f32::from(STREAKS), down),
            ) + out * 0.03
        };
        let mut add_foam = |[left, right]: [Vec3; 2], away: Vec3| {
            let [far_left, far_right] = [0.25, 0.75].map(|it| left.lerp(right, it) + away);
            mesh.face(&[left, far_left, far_right, right], fading(foam));
        };
        let at = |across: [f32; 2], down: f32| across.map(|it| on_the_sheet(it, down) + RIM_LIFT);
        add_foam(at([1.1, -0.1], 0.0), -out * (0.1 + 0.14 * random(24)));
        let length = 0.35 + 0.6 * random(25);
        add_foam(
            at([0.25, 0.7], 0.0),
            on_the_sheet(0.5, length) - on_the_sheet(0.5, 0.0),
        );
        let spray = 0.15 + 0.25 * random(26);
        add_foam(at([1.3, -0.3], 0.96), Vec3::Y * spray + out * 0.05);
        add_foam(at([-0.3, 1.3], 0.96), out * spray);
    }
    mesh.face(&side, fading(water * 1.7));
}

/// Adds a ragged shelf of ice along a shore, with a line of foam beyond it.
fn add_shore_ice(mesh: &mut MeshBuilder, land: &Land, [left, right]: [Vec3; 2], outward: Vec3) {
    let width = |at: Vec3| 0.1 + 0.1 * land.noise_at(at.xz(), Vec2::splat(7.0)).max(-0.6);
    for (extra, lift, color) in [
        (
            0.05,
            0.015,
            linear(palette::WHITE).lerp(land.ground_color(), 0.75),
        ),
        (0.0, 0.03, linear(palette::ICE) * land.ground_color()),
    ] {
        let out = |at: Vec3, share: f32| at + outward * (share * width(at) + extra);
        let middle = left.midpoint(right);
        let corners = [
            middle,
            left,
            out(left, 0.6),
            out(middle, 1.3),
            out(right, 0.6),
            right,
        ];
        mesh.face(&corners.map(|at| at + Vec3::Y * lift), |_| {
            color.extend(Finish::WATER)
        });
    }
}
