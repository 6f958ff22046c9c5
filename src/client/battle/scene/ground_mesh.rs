//! The faces of one cell of land: its top, its sides, and the ice along its shore.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::{CHASM_FLOOR, Land};
use super::stones::{CORNERS, point_on};
use crate::client::render::palette::{self, linear};
use crate::client::render::{Finish, MeshBuilder, Shade, clip, level_height};
use crate::grid::{Cell, DIRECTIONS, Terrain};

/// Each cover lies this far over the last, and under any track or overlay.
const COVER_LIFT: f32 = 0.0006;
/// How far down a step or a cliff its snow hangs.
const LIP: f32 = 0.09;
/// In the wilderness, any step higher than this is a rock face.
const CRAG: f32 = 0.5;
/// A side rises this far over its cell's top, so that the rim which joins it lies clear of the ground.
const RIM_LIFT: Vec3 = Vec3::new(0.0, 0.012, 0.0);

pub(super) fn add_top(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    subdivisions: u32,
) {
    let (terrain, height) = land.column(cell);
    // A tile on sculpted ground lies just over it.
    let height = height + land.sculpted_height(cell.centre()).map_or(0.0, |_| 0.1);
    let finish = |point: Vec3| match terrain {
        Terrain::Water => Finish::WATER,
        _ => shade.sunlight(point, 0.0),
    };
    let [a, b, c, d] = CORNERS.map(|offset| corner(land, cell.centre() + offset, terrain, height));
    if terrain == Terrain::Water {
        add_floe(mesh, land, cell, a.midpoint(c));
        add_ripple(mesh, land, cell, a.midpoint(c));
    }
    let covers = land.covers(cell);
    let lit = |position: Vec3, share: Vec2, cover| {
        let color = land.surface_color(cell, cell.centre() + share - 0.5, cover);
        color.extend(finish(position))
    };
    if !land.is_on_map(cell) {
        // The wilderness is faceted, so each of its triangles is covered wholly or not at all.
        for (corners, middle) in [
            ([a, b, c], Vec2::new(-0.2, 0.2)),
            ([a, c, d], Vec2::new(0.2, -0.2)),
        ] {
            let is_over = |&cover: &Cover| {
                land.is_solid(cover, cell)
                    && land.depth_in(cover, cell, cell.centre() + middle) > 0.0
            };
            let cover = covers.iter().copied().rfind(is_over);
            mesh.face(&corners, |point| {
                let share = (point - a.midpoint(c)).xz().signum() / 2.0 + 0.5;
                lit(point, share, cover)
            });
        }
        return;
    }
    // Small triangles are slow on a software renderer, so a cell is subdivided only if its colour
    // must change within it.
    let centre = Vec3::new(cell.x as f32, height, cell.y as f32);
    let is_unlike = |offset: &IVec2| {
        let edge = centre + Vec3::new(offset.x as f32, 0.0, offset.y as f32) / 2.0;
        (finish(edge) - finish(centre)).abs() > 0.1
    };
    let is_detailed = match terrain {
        Terrain::Floor | Terrain::Difficult => DIRECTIONS.iter().any(is_unlike),
        Terrain::Water | Terrain::Wall | Terrain::Chasm => false,
    };
    let position = |share: Vec2| point_on([a, b, c, d], share);
    let depth = |cover, share: Vec2| land.depth_in(cover, cell, cell.centre() + share - 0.5);
    let samples = || (0..9).map(|i| UVec2::new(i % 3, i / 3).as_vec2() / 2.0);
    let whole = covers.iter().rposition(|&cover| {
        land.is_solid(cover, cell) && samples().all(|share| depth(cover, share) > 0.0)
    });
    // The top layer is built first, so that the depth test spares what it hides.
    for (layer, &cover) in covers.iter().enumerate().skip(whole.unwrap_or(0)).rev() {
        let lift = Vec3::Y * COVER_LIFT * (layer + 1 - whole.unwrap_or(0)) as f32;
        let pieces = match cover {
            Cover::Paving(index) if land.joined_stonework(cell).is_none() => {
                land.pattern(index, cell)
            }
            _ => Vec::new(),
        };
        let hides_all = pieces.iter().map(|(piece, _)| piece.area()).sum::<f32>() > 0.999;
        for (piece, tone) in pieces {
            // Pieces that take the ground's place lie level with it, or a crack would show round them.
            let lift = if hides_all {
                Vec3::ZERO
            } else {
                lift + Vec3::Y * COVER_LIFT / 2.0
            };
            mesh.polygon(piece.shares.iter().map(|&share| {
                let (at, tone) = (position(share), tone * piece.relief(cell, share));
                (
                    at + lift,
                    lit(at, share, Some(cover)) * Vec3::splat(tone).extend(1.0),
                )
            }));
        }
        if hides_all {
            return;
        }
        if whole == Some(layer) || !land.is_solid(cover, cell) {
            continue;
        }
        for quarter in CORNERS {
            // The corners are shares of the cell, with no height.
            let square = CORNERS.map(|offset| (0.5 + (quarter + offset) / 2.0).extend(0.0));
            let shares = clip(&square, |share| depth(cover, share.xy()));
            if shares.len() >= 3 {
                mesh.polygon(shares.iter().map(|share| {
                    let at = position(share.xy());
                    (at + lift, lit(at, share.xy(), Some(cover)))
                }));
            }
        }
    }
    mesh.tile(subdivisions.max(1 + u32::from(is_detailed)), |share| {
        let at = position(share);
        (at, lit(at, share, whole.map(|i| covers[i])))
    });
}

/// Adds a sliver of drifting ice to some cells. It is too small to be taken for a place to stand.
pub(super) fn add_floe(mesh: &mut MeshBuilder, land: &Land, cell: Cell, centre: Vec3) {
    if land.random(cell, 14) > 0.16 {
        return;
    }
    let stray = |salt| land.random(cell, salt) - 0.5;
    let middle = centre + Vec3::new(0.4 * stray(15), 0.03, 0.4 * stray(16));
    let corners = [0, 1, 2, 3, 4].map(|i| {
        let way = Vec2::from_angle(-1.257 * i as f32 + 6.0 * stray(17));
        middle + Vec3::new(1.3 * way.x, 0.0, way.y) * (0.12 + 0.1 * stray(20 + i))
    });
    mesh.face(&corners, |_| linear(palette::ICE).extend(Finish::WATER));
}

/// Adds the pale crest of a wavelet to some cells.
fn add_ripple(mesh: &mut MeshBuilder, land: &Land, cell: Cell, centre: Vec3) {
    if land.random(cell, 14) < 0.62 {
        return;
    }
    let stray = |salt| land.random(cell, salt) - 0.5;
    let middle = centre + Vec3::new(0.2 * stray(15), 0.03, 0.7 * stray(16));
    let half = Vec3::X * (0.26 + 0.2 * stray(17));
    let corners = [middle - half, middle + half, middle - Vec3::Z * 0.07];
    let water = land.surface_color(cell, middle.xz(), None);
    mesh.face(&corners, |_| {
        water.lerp(linear(palette::ICE), 0.22).extend(Finish::WATER)
    });
}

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
    } else if !land.is_on_map(cell) && land.is_on_map(cell + side) && !is_cliff {
        // The map's edge is an outcrop, which shows even where its face is turned away.
        return add_outcrop(mesh, land, cell, [bottom_left, bottom_right], lit);
    } else if land.is_on_map(cell) && terrain.is_passable(false) {
        // A face that is turned from the usual camera has a dark rim in its place. Any other has a pale lip.
        let (width, rim_color) = match side.y < 0 || terrain_below == Terrain::Water {
            true => (0.045, color),
            false => (0.07, land.surface_color(cell, cell.centre(), None) * 1.18),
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
    mesh.face(
        &[top_left, lip_left, eave, lip_right, top_right],
        lit(shaded * 1.25),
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

/// Adds a sheet of falling water, in streaks that are white at the brink.
fn add_waterfall(mesh: &mut MeshBuilder, land: &Land, cell: Cell, side: [Vec3; 4]) {
    const STREAKS: u8 = 3;

    let back = (side[3] - side[0]).cross(Vec3::NEG_Y) * 0.14;
    let brink = [side[0] + back, side[0], side[3], side[3] + back].map(|at| at + RIM_LIFT);
    mesh.face(&brink, |_| linear(palette::SNOW).extend(Finish::WATER));
    for streak in 0..STREAKS {
        let corners = CORNERS.map(|it| {
            point_on(
                side,
                (it + 0.5 + Vec2::X * f32::from(streak)) / Vec2::new(STREAKS.into(), 1.0),
            )
        });
        let foam = linear(palette::ICE) * (0.6 + 0.7 * land.random(cell, 24 + u64::from(streak)));
        mesh.face(&corners, |at| {
            let fallen = ((side[0].y - at.y) / 2.0).min(1.0);
            foam.lerp(land.abyss_color(at.xz()), fallen)
                .extend(Finish::WATER)
        });
    }
}

/// Adds a rock with snow on its top, behind the edge from `left` to `right`. `lit` colours a face.
fn add_outcrop<F: Fn(Vec3) -> Vec4>(
    mesh: &mut MeshBuilder,
    land: &Land,
    cell: Cell,
    [left, right]: [Vec3; 2],
    lit: impl Fn(Vec3) -> F,
) {
    let random = |salt| land.random(cell, salt);
    let back = (right - left).cross(Vec3::NEG_Y).normalize_or_zero() * (0.5 + 0.7 * random(18));
    let along = (right - left) * 0.15;
    let foot = [
        left - along,
        right + along,
        right + back * (0.7 + 0.5 * random(19)),
        left + back,
    ];
    let middle = foot.iter().sum::<Vec3>() / 4.0;
    let height = 0.26 + 0.4 * random(20).powi(2);
    let top = [0, 1, 2, 3].map(|i| {
        let salt = 2 * i as u64;
        foot[i].lerp(middle, 0.5 + 0.4 * random(21 + salt))
            + Vec3::Y * height * (0.9 + 0.2 * random(22 + salt))
    });
    for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let rock = land.rock_color() * (0.8 + 0.6 * random(30 + i as u64));
        mesh.face(&[top[i], foot[i], foot[next], top[next]], lit(rock));
    }
    mesh.face(&top, lit(land.ground_color() * 0.75));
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

/// Returns a corner of a cell's surface. Water and the floors of chasms stay level, however rough
/// the land beside them is.
fn corner(land: &Land, at: Vec2, terrain: Terrain, height: f32) -> Vec3 {
    let lift = if terrain.is_passable(false) { 1.0 } else { 0.0 };
    let rounded = at + land.rounding(at) + land.flare(at, height);
    Vec3::new(rounded.x, height, rounded.y) + land.roughness(at) * Vec3::new(1.0, lift, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn shores_are_rounded_but_each_corner_stays_near_its_place_and_a_wall_stays_square() {
        let level = level(&TestGame::level_text("W..~~.. ..~~._. .~~..#. ...~..d", ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let rounding = |cell: Cell| land.rounding(cell.centre() + 0.5);
        assert!(
            level
                .grid
                .cells()
                .all(|cell| rounding(cell).abs().max_element() < 0.25)
        );
        assert!(rounding(Cell::new(2, 0)).cmplt(Vec2::ZERO).all());
        assert_eq!(rounding(Cell::new(4, 1)), Vec2::ZERO);
    }

    #[test]
    fn a_step_slopes_but_each_cell_still_shows_its_own_height_at_its_middle() {
        let level = level(&TestGame::level_text("W.... .1.3. .911_ ....d", ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        for cell in level.grid.cells() {
            let (terrain, height) = land.column(cell);
            let corners = CORNERS
                .map(|it| corner(&land, cell.centre() + it, terrain, height).xz() - cell.centre());
            assert!(
                (0..4).all(|i| corners[(i + 1) % 4].perp_dot(corners[i]) > 0.0),
                "{cell:?}"
            );
        }
        let west = |height| land.flare(Vec2::new(0.5, 0.5), height).x;
        assert!(west(0.0) < 0.0 && 0.0 < west(0.6));
    }
}
