//! Drifts on open ground, round trees and rocks, and against crags, and the terraces that show how sculpted ground rises.
//!
//! In the open each is a sharp crest with shade that fades below it. It lies flat, so that it hides no overlay.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use super::stones::{CORNERS, point_on};
use crate::client::render::{MeshBuilder, Shade, between_heights, clip};
use crate::grid::{Cell, LEVEL_HEIGHT, Terrain};

const LIFT: Vec3 = Vec3::new(0.0, 0.002, 0.0);
/// The crests of drifts run across this direction, and lie this many cells apart.
const WIND: Vec2 = Vec2::new(0.28, 0.96);
const CREST_SPACING: f32 = 2.6;
/// A drift's face is at most this share of that spacing wide.
const MAX_WIDTH: f32 = 0.36;

/// Adds the parts of drifts that lie on a cell. Their shapes depend on the cell's corners alone, so that each
/// winds on over many cells, and tapers to nothing before any ground that is not bare and level.
pub(super) fn add_drifts(mesh: &mut MeshBuilder, land: &Land, shade: &Shade, cell: Cell) {
    if !land.is_bare(cell) {
        return;
    }
    let height = land.column(cell).1;
    let is_clear = |it: Cell| land.is_bare(it) && land.column(it).1 == height;
    let corners = CORNERS.map(|offset| {
        let at = cell.centre() + offset;
        let downwind = (at + land.origin.as_vec2()).dot(WIND) / CREST_SPACING
            + 0.4 * land.noise_at(at - 19.0, Vec2::new(1.5, 0.9));
        let has_room = QUARTERS
            .iter()
            .all(|way| is_clear(Cell::containing(at + way)));
        (at, downwind, has_room)
    });
    let lee = land.shade_tint() * Vec3::new(0.85, 0.95, 1.1);
    // No cell is wide enough to touch two crests.
    let crest = corners.iter().map(|it| it.1 / 4.0).sum::<f32>().round();
    let widths = corners.map(|(at, _, has_room)| {
        let swell = 0.25 + 1.3 * land.noise_at(at + 37.0 * crest, Vec2::new(1.3, 0.3));
        Vec3::splat(MAX_WIDTH * swell.clamp(0.0, 1.0) * f32::from(has_room))
    });
    let width = |point: Vec3| point_on(widths, point.xz() - cell.centre() + 0.5).x;
    for (way, tint) in [(1.0, lee), (-1.0, Vec3::splat(1.3))] {
        // A point's y holds its distance from the crest.
        let square = corners.map(|(at, downwind, _)| at.extend(way * (downwind - crest)).xzy());
        let face = clip(&clip(&square, |it| it.y), |it| width(it) - it.y.abs());
        mesh.polygon(face.into_iter().map(|point| {
            let at = point.with_y(height) + LIFT;
            // A drift fades as it narrows, or its tips would look like scratches.
            let strength = (1.6 * (width(point) - point.y) / MAX_WIDTH).clamp(0.0, 1.0);
            let color = land.surface_color(cell, at.xz(), None) * Vec3::ONE.lerp(tint, strength);
            (at, color.extend(shade.sunlight(at, 0.0)))
        }));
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

    #[test]
    fn a_drift_lies_only_on_bare_floor() {
        let map = format!(
            "W{}d {}",
            ".".repeat(28),
            "......~.....,.....#....._..... ".repeat(60)
        );
        let land = Land::of_map(&map, "");
        let shade = Shade::of_ground(Vec3::ONE.normalize(), land.bounds(), 0.25, |at| {
            land.height_at(at)
        });
        let mut mesh = MeshBuilder::default();
        land.grid
            .cells()
            .for_each(|cell| add_drifts(&mut mesh, &land, &shade, cell));
        let middles = mesh
            .triangles()
            .map(|(corners, ..)| corners.iter().sum::<Vec3>() / 3.0);
        let cells = Vec::from_iter(middles.map(|at| Cell::containing(at.xz())));
        assert!(cells.len() > 100);
        assert!(
            cells
                .into_iter()
                .all(|cell| land.grid.terrain(cell) == Terrain::Floor)
        );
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
