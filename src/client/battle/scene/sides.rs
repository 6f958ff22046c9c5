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
/// A face has at most this share of the ground's brightness.
const MAX_FACE_SHARE: f32 = 0.24;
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
        // A fall that faces away shows only as its brink, so ice marks that as it does a shore.
        if terrain_below == Terrain::Chasm {
            add_shore_ice(mesh, land, [top_right, top_left], -outward);
        }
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
    let color = match land.is_on_map(cell) {
        // On dark ground a face is darker still, or terraces would run together.
        true => {
            color * (MAX_FACE_SHARE * land.ground_color().y / color.y.max(1e-3)).clamp(0.45, 1.0)
        }
        false => color * 0.7,
    };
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
        // A brink has a pale lip. Where its face is turned from the usual camera, a dark rim takes the face's place.
        let (rim, lip) = match (side.y < 0 || side.x > 0, land.is_on_map(cell)) {
            (true, true) => (0.07, 0.07),
            (true, false) => (0.1, 0.0),
            (false, _) => (0.0, 0.08),
        };
        let pale = land.surface_color(cell, cell.centre(), None) * 1.3;
        for (from, width, color) in [(0.0, rim, color * 0.7), (rim, lip, pale)] {
            let [outer, inner] = [from, from + width].map(|depth| outward * depth);
            let strip = [
                top_left - inner,
                top_left - outer,
                top_right - outer,
                top_right - inner,
            ];
            if width > 0.0 {
                mesh.face(&strip, |at| color.extend(shade.sunlight(at, 0.3)));
            }
        }
    }
    // A rugged face would stick out through stairs.
    let is_low = !is_cliff && (terrain_below == Terrain::Water || top - bottom < CRAG);
    if is_low || land.has_stairs(cell, side) {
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

/// Adds a sheet of falling water, which whitens towards its brink and its foot.
fn add_waterfall(mesh: &mut MeshBuilder, land: &Land, cell: Cell, side: [Vec3; 4]) {
    const STRIPS: u8 = 3;

    let water = land.surface_color(cell, cell.centre(), None);
    let out = (side[3] - side[0]).cross(Vec3::Y).normalize_or_zero();
    // A line runs from upstream to the pool below, and each of its points has a share of foam.
    let line = |strip: u8| {
        let on_the_sheet =
            |down| point_on(side, Vec2::new(f32::from(strip) / f32::from(STRIPS), down));
        let [top, foot] = [0.0, 1.0].map(|down| on_the_sheet(down) + Vec3::Y * 0.03);
        let random = |salt: f32| 0.5 + 0.6 * land.noise_at(top.xz() + salt, Vec2::splat(19.0));
        [
            (top - out * (0.1 + 0.2 * random(0.0)), 0.0),
            (top, 0.25 + 0.5 * random(7.0)),
            (on_the_sheet(0.5) + out * 0.12, 0.05 + 0.25 * random(13.0)),
            (foot + out * 0.15, 0.85),
            (foot + out * (0.45 + 0.5 * random(29.0)), 0.0),
        ]
    };
    for strip in 0..STRIPS {
        let (left, right) = (line(strip), line(strip + 1));
        for row in 1..left.len() {
            let corners = [left[row - 1], left[row], right[row], right[row - 1]];
            mesh.face_by_corner(&corners.map(|(at, _)| at), |i| {
                let (at, foam) = corners[i];
                let fallen = (side[0].y - at.y - 1.5).clamp(0.0, 1.0);
                let color = water.lerp(linear(palette::SNOW), foam);
                color
                    .lerp(land.abyss_color(at.xz()), fallen)
                    .extend(Finish::WATER)
            });
        }
    }
}

/// Adds a ragged shelf of ice along a shore, with a line of foam beyond it.
fn add_shore_ice(mesh: &mut MeshBuilder, land: &Land, [left, right]: [Vec3; 2], outward: Vec3) {
    let width = |at: Vec3| 0.1 + 0.1 * land.noise_at(at.xz(), Vec2::splat(7.0)).max(-0.6);
    let surf = |at: Vec3| (0.8 + 2.6 * land.noise_at(at.xz() + 31.0, Vec2::splat(9.0))).max(0.1);
    for (extra, lift, color) in [
        (
            0.09,
            0.015,
            Vec3::splat(0.55 + 0.75 * land.ground_color().max_element()),
        ),
        (
            0.0,
            0.03,
            linear(palette::ICE) * (0.3 + 0.7 * land.ground_color().max_element()),
        ),
    ] {
        let out = |at: Vec3, share: f32| at + outward * (share * width(at) + extra * surf(at));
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
