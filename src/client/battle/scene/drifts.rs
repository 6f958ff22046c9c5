//! Drifts on open ground, round trees and rocks, and against crags, and the terraces that show how sculpted ground rises.
//!
//! In the open each is a sharp crest with shade that fades below it. It lies flat, so that it hides no overlay.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::land::Land;
use crate::client::render::{MeshBuilder, Shade, between_heights};
use crate::grid::{Cell, LEVEL_HEIGHT, Terrain};

/// The share of cells that may have a drift, where drifts lie thickest.
const DRIFT_SHARE: f32 = 0.34;
const LIFT: Vec3 = Vec3::new(0.0, 0.002, 0.0);
/// The points of a drift's crest, each with its distance from the middle and its share of the drift's depth.
const CREST: [(f32, f32); 7] = [
    (-1.0, 0.0),
    (-0.8, 0.5),
    (-0.4, 0.88),
    (0.0, 1.0),
    (0.4, 0.85),
    (0.8, 0.45),
    (1.0, 0.0),
];

/// One crest of a drift, with the place of its middle from the cell's, its half length and its breadth.
type Ridge = (Vec2, f32, f32);

/// A drift is a long bank, a deep crescent, or two or three short banks that overlap.
const SHAPES: [&[Ridge]; 4] = [
    &[(Vec2::new(0.3, 0.55), 0.85, 1.0)],
    &[
        (Vec2::new(0.7, -0.05), 0.6, 0.4),
        (Vec2::new(-0.1, 0.45), 1.0, 0.55),
        (Vec2::new(-0.75, 1.0), 0.65, 0.42),
    ],
    &[(Vec2::new(0.0, 0.6), 1.45, 0.85)],
    &[
        (Vec2::new(-0.35, 0.2), 1.1, 0.6),
        (Vec2::new(0.45, 0.85), 1.0, 0.55),
    ],
];

/// Adds blown snow to some cells. It reaches over the cells to the left and the right, and the row in front.
pub(super) fn add_drift(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell) {
    if land.has_a_drift(cell) {
        let shape = SHAPES[(land.random(cell, 41) * SHAPES.len() as f32) as usize % SHAPES.len()];
        for &ridge in shape {
            add_ridge(mesh, (land, shade), cell, ridge);
        }
    }
}

fn add_ridge(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    cell: Cell,
    (middle, length, breadth): Ridge,
) {
    let (random, height) = (|salt| land.random(cell, salt), land.column(cell).1);
    let (slant, bow, wave) = (
        0.4 * random(42) - 0.15,
        0.35 * random(43),
        0.2 * (random(44) - 0.5),
    );
    let point = |(x, depth): (f32, f32), across: f32| {
        let z = wave * (PI * x).sin() - slant * x + (across - bow) * breadth * depth;
        let at = cell.centre() + middle + Vec2::new(x * length, z);
        at.extend(height).xzy() + LIFT
    };
    // Both faces are broad, or the drift would look like a cut in the snow.
    let lee = land.shade_tint() * Vec3::new(0.9, 1.0, 1.15);
    let sides = [(0.85, lee), (-1.0, Vec3::splat(1.42))];
    for (pair, (across, tint)) in CREST.windows(2).flat_map(|it| sides.map(|side| (it, side))) {
        let crest = [point(pair[0], 0.0), point(pair[1], 0.0)];
        let mut corners = vec![
            crest[0],
            point(pair[0], across),
            point(pair[1], across),
            crest[1],
        ];
        if across < 0.0 {
            corners.reverse();
        }
        corners.dedup();
        mesh.face(&corners, |at| {
            let ground = land.surface_color(cell, at.xz(), None);
            let is_high = crest
                .iter()
                .zip(pair)
                .any(|(&top, (_, depth))| top == at && *depth > 0.0);
            (if is_high { ground * tint } else { ground }).extend(shade.sunlight(at, 0.0))
        });
    }
}

/// Heaps the ground round a tree or a rock, with a tail in its lee. The tail stops short of the next cell's middle.
pub(super) fn add_mound(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell) {
    const SPOKES: u8 = 7;

    let (terrain, height) = land.column(cell);
    if terrain != Terrain::Wall
        || !land.is_on_map(cell)
        || land.is_a_square_wall(cell)
        || !land.is_bare(cell + IVec2::X)
    {
        return;
    }
    let point = |offset: Vec2, rise: f32| (cell.centre() + offset).extend(height + rise).xzy();
    let rim = |spoke: u8| {
        let way = Vec2::from_angle(-TAU * f32::from(spoke % SPOKES) / f32::from(SPOKES));
        let reach = 0.52
            + 0.12 * land.random(cell, 110 + u64::from(spoke % SPOKES))
            + 0.3 * way.x.max(0.0).powi(3);
        let is_level = land.column(Cell::containing(cell.centre() + way * reach)).1 == height;
        point(way * if is_level { reach } else { 0.36 }, 0.0)
    };
    let top = point(Vec2::X * 0.16, 0.26 + 0.12 * land.random(cell, 109));
    for spoke in 0..SPOKES {
        mesh.face(&[top, rim(spoke), rim(spoke + 1)], |at| {
            (land.surface_color(cell, at.xz(), None) * if at == top { 1.6 } else { 1.05 })
                .extend(shade.sunlight(at, 0.3))
        });
    }
}

/// Banks snow against the face of a cliff, in long waves. The bank leaves the middle of its cell clear.
pub(super) fn add_snowbank(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    cell: Cell,
    [top_left, left, right, top_right]: [Vec3; 4],
) {
    let drop = top_left.y - left.y;
    // Each end is sized by its place alone, so that the bank runs on from cell to cell.
    let size = |at: Vec3| {
        let next = cell
            + (2.0 * at - left - right)
                .xz()
                .normalize_or_zero()
                .round()
                .as_ivec2();
        // A bank dies away before ground that has none, or it would end square, like a card.
        let runs_on = land.is_bare(next) || land.column(next).1 > land.column(cell).1;
        f32::from(runs_on)
            * (0.3 + 1.5 * land.noise_at(at.xz() - 19.0, Vec2::splat(2.6))).clamp(0.0, 1.0)
    };
    if drop < 0.5 || !land.is_bare(cell) || size(left) + size(right) == 0.0 {
        return;
    }
    let out = (right - left).cross(Vec3::Y).normalize_or_zero();
    // Two banks overlap at their ends, or a corner of the cliff would show between them as a crack.
    let overlap = (right - left).normalize_or_zero() * 0.07;
    let [(left_crest, left_foot), (right_crest, right_foot)] =
        [(left, top_left, -overlap), (right, top_right, overlap)].map(|(foot, top, on)| {
            let crest =
                foot.lerp(top, size(foot) * (0.55 / drop).min(0.7)) + out * 0.12 * size(foot);
            (crest + on, foot + on + out * 0.38 * size(foot) + LIFT)
        });
    let ground = land.surface_color(cell, cell.centre(), None);
    let [left_back, right_back] = [left_crest, right_crest].map(|at| at - out * 0.3);
    let color = |at: Vec3| {
        (ground * (1.0 + 0.5 * (at.y - left.y))).extend(shade.sunlight(at, 0.3).max(0.4))
    };
    let faces: [&[Vec3]; 4] = [
        &[left_crest, left_foot, right_foot, right_crest],
        &[left_back, left_crest, right_crest, right_back],
        &[left_back, left, left_foot, left_crest],
        &[right_crest, right_foot, right, right_back],
    ];
    for face in faces {
        mesh.polygon(face.iter().map(|&at| (at, color(at))));
    }
}

impl Land {
    /// Whether a cell is open floor on the map, with nothing laid on it.
    pub(super) fn is_bare(&self, cell: Cell) -> bool {
        let shows = |cover| self.is_solid(cover, cell) || !self.pattern(cover, cell).is_empty();
        self.is_open_floor(cell) && !self.covers(cell).into_iter().any(shows)
    }

    /// A drift needs six cells of bare, level floor, and keeps clear of the drifts near it.
    fn has_a_drift(&self, cell: Cell) -> bool {
        let is_picked = |cell: Cell| {
            let shelter = 0.2 + 1.6 * self.noise_at(cell.centre() - 19.0, Vec2::splat(1.2));
            self.random(cell, 40) < DRIFT_SHARE * shelter.min(1.0)
        };
        let is_bare =
            |other: Cell| self.is_bare(other) && self.column(other).1 == self.column(cell).1;
        is_picked(cell)
            && [(1, 0), (2, 0), (-1, 1), (0, 1), (1, 1)]
                .iter()
                .all(|&by| !is_picked(cell + IVec2::from(by)))
            && (0..6).all(|i| is_bare(cell + IVec2::new(i % 3 - 1, i / 3)))
    }
}

/// Shades a triangle of sculpted ground under each level that it crosses, as a map's contours would.
/// `color` is given a point, and how deep the shade is there, from 0 to 1.
pub(super) fn add_terraces(
    mesh: &mut MeshBuilder,
    corners: [Vec3; 3],
    color: impl Fn(Vec3, f32) -> Vec4,
) {
    /// The shade fades out over this height.
    const FADE: f32 = 0.26 * LEVEL_HEIGHT;

    let [a, b, c] = corners.map(|at| at.y / LEVEL_HEIGHT);
    for level in a.min(b).min(c).floor() as i32..=a.max(b).max(c).ceil() as i32 {
        let top = (level as f32 + 0.5) * LEVEL_HEIGHT;
        let band = between_heights(&corners, top - FADE, top);
        if band.len() >= 3 {
            let lifted = Vec::from_iter(band.into_iter().map(|at| at + LIFT));
            mesh.face(&lifted, |at| {
                color(at, (1.0 - (top - at.y) / FADE).clamp(0.0, 1.0))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_drift_lies_only_on_bare_floor() {
        let map = format!(
            "W{}d {}",
            ".".repeat(28),
            "......~.....,.....#....._..... ".repeat(60)
        );
        let level = level(&TestGame::level_text(&map, ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let drifts = Vec::from_iter(level.grid.cells().filter(|&cell| land.has_a_drift(cell)));
        assert!(drifts.len() > 3);
        for (cell, by) in drifts
            .into_iter()
            .flat_map(|cell| [-1, 0, 1].map(|by| (cell, by)))
        {
            assert_eq!(level.grid.terrain(cell + IVec2::X * by), Terrain::Floor);
        }
    }

    #[test]
    fn snow_is_banked_against_a_cliff_and_leaves_the_middles_of_cells_clear() {
        let map = format!("{} W{}d", "4".repeat(30), ".".repeat(28));
        let land = Land::of_map(&map, "");
        let area = land.bounds();
        let shade = Shade::of_ground(Vec3::ONE.normalize(), area, 0.25, |at| land.height_at(at));
        let mut mesh = MeshBuilder::default();
        for x in 0..30u8 {
            let face = [(-0.5, 2.4), (-0.5, 0.0), (0.5, 0.0), (0.5, 2.4)]
                .map(|(along, y)| Vec3::new(f32::from(x) + along, y, 0.5));
            add_snowbank(&mut mesh, (&land, &shade), Cell::new(x.into(), 1), face);
        }
        let corners = Vec::from_iter(mesh.triangles().flat_map(|(corners, ..)| corners));
        assert!(corners.iter().any(|at| at.y > 0.4));
        assert!(corners.iter().all(|at| at.z < 0.9));
    }

    #[test]
    fn a_slope_has_a_terrace_for_each_level_and_flat_ground_has_none() {
        let terraces = |levels: f32| {
            let (mut mesh, top) = (
                MeshBuilder::default(),
                Vec3::new(9.0, levels * LEVEL_HEIGHT, 0.0),
            );
            add_terraces(&mut mesh, [Vec3::ZERO, Vec3::Z * 4.0, top], |_, _| {
                Vec4::ONE
            });
            assert!(mesh.triangles().all(|(_, normal, _)| normal.y > 0.5));
            BTreeSet::from_iter(
                mesh.triangles()
                    .map(|([at, ..], ..)| (at.y / LEVEL_HEIGHT) as i32),
            )
            .len()
        };
        assert_eq!([terraces(0.0), terraces(3.0)], [0, 3]);
    }
}
