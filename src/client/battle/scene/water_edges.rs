//! What lies where water ends: a waterfall, or ice and foam along a shore.

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use super::stones::point_on;
use crate::client::render::palette::{self, linear};
use crate::client::render::{Finish, MeshBuilder};
use crate::grid::{Cell, Terrain};

/// Adds a sheet of falling water, which whitens towards its brink and its foot.
pub(super) fn add_waterfall(mesh: &mut MeshBuilder, land: &Land, water: Vec3, side: [Vec3; 4]) {
    const STRIPS: u8 = 3;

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

/// Adds a ragged shelf of ice along the foot of a shore.
pub(super) fn add_shore_ice(mesh: &mut MeshBuilder, land: &Land, [left, right]: [Vec3; 2]) {
    let outward = (right - left).cross(Vec3::Y).normalize_or_zero();
    // The ice is wide in some reaches and nearly gone in others, or every pool would have one rim.
    let out = |at: Vec3, share: f32| {
        let reach = 1.05 + 2.0 * land.noise_at(at.xz() + 67.0, Vec2::splat(2.6));
        let width = 0.12 + 0.1 * land.noise_at(at.xz(), Vec2::splat(7.0)).max(-0.6);
        at + outward * share * width * reach.clamp(0.4, 1.8)
    };
    let middle = left.midpoint(right);
    let corners = [
        middle,
        left,
        out(left, 0.6),
        out(middle, 1.3),
        out(right, 0.6),
        right,
    ];
    let ice = linear(palette::ICE).lerp(Vec3::ONE, 0.45);
    let color = ice * (0.35 + 0.75 * land.ground_color().max_element());
    mesh.face(&corners.map(|at| at + Vec3::Y * 0.03), |_| {
        color.extend(Finish::WATER)
    });
}

/// Adds a line of foam off one side of a shore. `ends` are that side's corners on the grid, and `feet` are
/// where they meet the water. Each end is placed by its corner alone, so that the line runs on round the coast.
pub(super) fn add_foam(mesh: &mut MeshBuilder, land: &Land, ends: [Vec2; 2], feet: [Vec3; 2]) {
    let is_wet = |at: Vec2| land.column(Cell::containing(at)).0 == Terrain::Water;
    let [left, right] = [0, 1].map(|i| {
        let wet = QUARTERS.into_iter().filter(|&way| is_wet(ends[i] + way));
        let seaward = wet.sum::<Vec2>().normalize_or_zero();
        let surf = land.noise_at(ends[i] + 31.0, Vec2::splat(4.0));
        // The lines of two shores would cross in a brook.
        let is_open = is_wet(ends[i] + 1.6 * seaward);
        let width = (0.1 + 0.22 * surf).max(0.0) * f32::from(is_open);
        [0.42, 0.42 + width].map(|out| feet[i] + (seaward * out).extend(0.02).xzy())
    });
    if left[0] != left[1] || right[0] != right[1] {
        let white = Vec3::splat(0.3 + 0.55 * land.ground_color().max_element());
        let corners = [left[0], left[1], right[1], right[0]];
        mesh.polygon(
            corners
                .map(|at| (at, white.extend(Finish::WATER)))
                .into_iter(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn foam_lies_off_open_water_and_not_in_a_brook() {
        let foam_off = |rows_of_water: usize| {
            let [dry, wet] = [".", "~"].map(|glyph| glyph.repeat(20) + " ");
            let map = format!(
                "W{}d {}{dry}{dry}",
                ".".repeat(18),
                wet.repeat(rows_of_water)
            );
            let level = level(&TestGame::level_text(&map, ""));
            let land = Land::new(level.clone(), level.grid.clone(), content());
            let mut mesh = MeshBuilder::default();
            for x in (2..18u8).map(f32::from) {
                let ends = [x - 0.5, x + 0.5].map(|x| Vec2::new(x, 0.5));
                add_foam(&mut mesh, &land, ends, ends.map(|it| it.extend(0.0).xzy()));
            }
            Vec::from_iter(mesh.triangles().flat_map(|(corners, ..)| corners))
        };
        let foam = foam_off(3);
        assert!(foam.len() > 30 && foam.iter().all(|at| (0.9..1.3).contains(&at.z)));
        assert_eq!(foam_off(1), []);
    }
}
