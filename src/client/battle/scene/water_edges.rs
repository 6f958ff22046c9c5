//! What lies where water ends: a waterfall, or the beach, the ice and the foam of a shore.

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use super::stones::point_on;
use crate::client::render::palette::{self, linear};
use crate::client::render::{Finish, MeshBuilder, Shade};
use crate::grid::{Cell, Terrain};

/// Foam and ice in the wilderness have this share of their brightness.
const WILD_FOAM: f32 = 0.42;
/// Foam is a little blue, since a low sun would turn white to grey.
const FOAM: Vec3 = Vec3::new(0.82, 1.0, 1.12);

/// Adds a sheet of falling water, which foams at its lip and at its foot. Its streaks depend on their places alone, so that
/// the sheet runs on from cell to cell.
pub(super) fn add_waterfall(
    mesh: &mut MeshBuilder,
    land: &Land,
    (water, way): (Vec3, IVec2),
    side: [Vec3; 4],
) {
    const STREAKS: u8 = 4;

    // The sheet leaps straight out whichever way its lip is rounded, or it would part between two cells.
    let out = way.extend(0).xzy().as_vec3();
    let random = |at: Vec3, salt| land.random(Cell::containing(9.0 * at.xz()), salt);
    // A line runs from upstream to the pool below, and each of its points has a share of foam.
    let line = |streak: u8| {
        let across = f32::from(streak) / f32::from(STREAKS);
        let on_the_sheet = |down| point_on(side, Vec2::new(across, down)) + Vec3::Y * 0.05;
        let [top, foot] = [0.0, 1.0].map(on_the_sheet);
        [
            (top - out * (0.15 + 0.6 * random(top, 0)), 0.0),
            (top + out * 0.04, 0.45),
            (on_the_sheet(0.06 + 0.14 * random(top, 1)) + out * 0.14, 0.0),
            (
                on_the_sheet(0.28 + 0.24 * random(top, 5)) + out * 0.18,
                0.05,
            ),
            (on_the_sheet(0.58 + 0.28 * random(top, 2)) + out * 0.2, 0.15),
            (foot + out * 0.24, 1.0),
            (foot + out * (0.5 + 0.6 * random(top, 3)), 0.2),
        ]
    };
    let color = |foam| {
        (1.2 * water)
            .lerp(linear(palette::SNOW), foam)
            .extend(Finish::WATER)
    };
    for [left, right] in (0..STREAKS).map(|streak| [streak, streak + 1].map(line)) {
        for row in 1..left.len() {
            let corners = [left[row - 1], left[row], right[row], right[row - 1]];
            mesh.polygon(corners.map(|(at, foam)| (at, color(foam))).into_iter());
        }
        // A thin white jet runs down each streak, and widens as it falls.
        let aside = (right[1].0 - left[1].0) * (0.14 + 0.2 * random(left[1].0, 6));
        let [top, foot] = [[1, 3], [2, 4], [1, 4], [3, 5]][(4.0 * random(left[1].0, 7)) as usize]
            .map(|row| left[row].0.midpoint(right[row].0).with_y(left[row].0.y) + out * 0.1);
        mesh.face(&[top, foot - aside, foot + aside], |_| color(0.85));
    }
}

impl Land {
    /// Returns what a shore is like at a point: 0 where it is a face of rock, and 1 where it is a beach.
    pub(super) fn beach_at(&self, point: Vec2) -> f32 {
        (0.5 + 3.0 * self.noise_at(point + 11.0, Vec2::splat(2.6))).clamp(0.0, 1.0)
    }
}

/// Adds the face of a shore. It is `rock` in some reaches and its cell's ground in others, or a pool would have
/// the rim of a tub. `ends` are that side's corners on the grid.
pub(super) fn add_beach(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    (cell, ends): (Cell, [Vec2; 2]),
    corners: [Vec3; 4],
    rock: Vec3,
) {
    let middle = ends[0].midpoint(ends[1]);
    let damp = land.surface_color(cell, middle, None) * land.shade_tint() * 0.75;
    let color = (rock * 0.8).lerp(damp, 0.3.lerp(1.0, land.beach_at(middle)));
    // Each facet has one tone, since a smooth bank would look like a hose.
    for (facet, salt) in [([0, 1, 2], 70), ([0, 2, 3], 71)] {
        let tone = 0.7 + 0.6 * land.random(Cell::containing(3.0 * corners[1].xz()), salt);
        mesh.face(&facet.map(|i| corners[i]), |at| {
            (color * tone).extend(shade.sunlight(at, 0.3))
        });
    }
}

/// The surf at one end of a shore's side.
struct Surf {
    foot: Vec3,
    /// The way out to sea, which is as long as the surf is wide.
    seaward: Vec3,
    white: Vec3,
    water: Vec3,
    /// Whether the water is wide enough there for waves and ice.
    is_open: bool,
}

/// Adds what lies off one side of a shore: pale shallows, a line of foam, and in some reaches a shelf of ice over it. `ends` are
/// that side's corners on the grid, and `feet` are where they meet the water of `cell`.
pub(super) fn add_shore(
    mesh: &mut MeshBuilder,
    land: &Land,
    cell: Cell,
    ends: [Vec2; 2],
    feet: [Vec3; 2],
) {
    let brightness = |at: Vec2| {
        let wildness = (land.distance_outside(at) / 1.5).min(1.0);
        (0.35 + 0.75 * land.ground_color().max_element()) * 1.0.lerp(WILD_FOAM, wildness)
    };
    // Each end is placed by its corner alone, so that the band runs on round the coast.
    let [left, right] = [0, 1].map(|i| {
        let (corner, foot) = (ends[i], feet[i] + Vec3::Y * 0.015);
        let is_wet = |&way: &Vec2| land.column(Cell::containing(corner + way)).0 == Terrain::Water;
        let seaward = QUARTERS
            .into_iter()
            .filter(is_wet)
            .sum::<Vec2>()
            .normalize_or_zero();
        let surf = 0.5 + 0.7 * land.noise_at(corner + 31.0, Vec2::splat(5.0));
        // A pool or a brook has little surf, which would hide most of its water.
        let is_open = is_wet(&(1.8 * seaward));
        let width = if is_open { 1.0 } else { 0.5 } * (0.22 + 0.3 * surf.clamp(0.0, 1.0));
        let water = land.surface_color(cell, corner + seaward / 2.0, None);
        let white = FOAM * brightness(corner);
        Surf {
            foot,
            seaward: (seaward * width).extend(0.0).xzy(),
            white,
            water,
            is_open,
        }
    });
    // A point is `along` the side, and `out` from it in widths of the surf. `thinness` mixes its foam with water.
    let point = |along: f32, out: f32, thinness: f32| {
        let at = left.foot.lerp(right.foot, along) + left.seaward.lerp(right.seaward, along) * out;
        let color = left
            .white
            .lerp(right.white, along)
            .lerp(left.water.lerp(right.water, along), thinness);
        (at, color.extend(Finish::WATER))
    };
    let random = |salt| land.random(Cell::containing(2.0 * ends[0].midpoint(ends[1])), salt);
    let (lobe, reach) = (0.3 + 0.4 * random(90), 0.6 + 0.2 * random(91));
    let mut add = |corners: &[(f32, f32)], thinness: f32, lift: f32| {
        let points = corners
            .iter()
            .map(|&(along, out)| point(along, out, thinness));
        mesh.polygon(points.map(|(at, color)| (at + Vec3::Y * lift, color)));
    };
    // Each band has one flat colour, since a shaded one would look like a rope.
    let shallows = [
        (lobe, reach + 0.2),
        (1.0, 0.7),
        (1.0, 0.0),
        (0.0, 0.0),
        (0.0, 0.7),
    ];
    add(&shallows, 0.86, 0.0);
    // Foam would not show in the wilderness.
    if land.distance_outside(cell.centre()) < 2.0 {
        let foam = [
            (1.0 - lobe, 0.5 * reach),
            (1.0, 0.14),
            (1.0, -0.1),
            (0.0, -0.1),
            (0.0, 0.14),
        ];
        add(&foam, 0.1, 0.012);
    }
    // A thin wave runs in ahead of it.
    if random(92) < 0.7 && land.is_on_map(cell) && left.is_open {
        add(&[(0.1, 0.86), (lobe, 1.04), (0.9, 0.86)], 0.3, 0.012);
    }

    let middle = ends[0].midpoint(ends[1]);
    if left.is_open && right.is_open {
        add_shelf(mesh, land, feet, linear(palette::ICE) * brightness(middle));
    }
}

/// Adds a ragged shelf of ice. It is wide in some reaches and gone in others, or every pool would have one rim.
fn add_shelf(mesh: &mut MeshBuilder, land: &Land, [left, right]: [Vec3; 2], color: Vec3) {
    let outward = (right - left).cross(Vec3::Y).normalize_or_zero();
    let width = |at: Vec3| (0.6 * land.noise_at(at.xz() + 67.0, Vec2::splat(2.2))).clamp(0.0, 0.3);
    let out = |at: Vec3, share: f32| at + outward * share * width(at);
    let middle = left.midpoint(right);
    if width(middle) > 0.0 {
        let corners = [
            middle,
            left,
            out(left, 0.7),
            out(middle, 1.2),
            out(right, 0.7),
            right,
        ];
        mesh.face(&corners.map(|at| at + Vec3::Y * 0.03), |_| {
            color.extend(Finish::WATER)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foam_and_ice_keep_to_the_shore_and_are_dim_in_the_wilderness() {
        let sea = format!("{} ", "~".repeat(20)).repeat(3);
        let land = Land::of_map(&format!("W{}d {sea}", ".".repeat(18)), "");
        let brightest = |columns: std::ops::Range<i32>| {
            let mut mesh = MeshBuilder::default();
            for cell in columns.map(|x| Cell::new(x, 1)) {
                let ends = [-0.5, 0.5].map(|x| cell.centre() + Vec2::new(x, -0.5));
                add_shore(
                    &mut mesh,
                    &land,
                    cell,
                    ends,
                    ends.map(|it| it.extend(0.0).xzy()),
                );
            }
            let mut corners = mesh.triangles().flat_map(|(corners, ..)| corners);
            assert!(corners.all(|at| (at.z - 0.5).abs() < 0.55));
            mesh.triangles()
                .map(|(.., color)| color.y)
                .fold(0.0, f32::max)
        };
        let [on_the_map, outside] = [2..18, 24..30].map(brightest);
        assert!(on_the_map > 2.0 * outside, "{on_the_map} {outside}");
    }
}
