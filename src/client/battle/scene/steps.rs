//! A rise that can be walked. It is a low riser over a sloping bank, in the ground's own colour, so that nobody takes it for a cliff.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::Land;
use super::sides::is_turned_away;
use crate::client::render::{MeshBuilder, Shade};
use crate::grid::Cell;

/// The points of a step's profile from its top to its foot, each as its shares of the run and of the drop.
const PROFILE: [(f32, f32); 4] = [(0.0, 0.0), (0.14, 0.03), (0.3, 0.62), (1.0, 1.0)];
/// How dark each band between two of those points is, at its top and at its foot. They are the lip, the riser and the bank.
const DARKNESS: [[f32; 2]; 3] = [[0.0, 0.0], [0.85, 1.0], [0.1, 0.4]];
/// The darkest part of a riser has this share of the ground's shade, and this share of the sun whatever shades it.
const RISER_TONE: f32 = 0.56;
const RISER_SUN: f32 = 0.45;

/// Adds the bands between two cells. They are lit as level ground is, so that each is one band all round its hill.
pub(super) fn add_step(
    mesh: &mut MeshBuilder,
    (land, shade): (&Land, &Shade),
    (cell, side): (Cell, IVec2),
    [top_left, bottom_left, bottom_right, top_right]: [Vec3; 4],
) {
    let edge = |(run, drop): (f32, f32)| {
        [(top_left, bottom_left), (top_right, bottom_right)].map(|(top, bottom)| {
            // The top of the bank wanders up and down, or a hill would look like a stack of plates.
            let stray = 1.5 * drop * (1.0 - drop) * land.noise_at(top.xz(), Vec2::splat(4.5));
            top.lerp(bottom, run)
                .with_y(top.y.lerp(bottom.y, drop + stray))
        })
    };
    // A road runs on over the step.
    let cover = land.cover_at(cell, top_left.midpoint(top_right).xz());
    let ground = land.surface_color(
        cell,
        cell.centre(),
        cover.filter(|it| matches!(it, Cover::Paving(_))),
    );
    let lit = |at: Vec3, darkness: f32| {
        let tint = Vec3::splat(1.1).lerp(land.shade_tint() * RISER_TONE, darkness);
        (
            at,
            (ground * tint).extend(shade.sunlight(at, 0.3).lerp(RISER_SUN, darkness)),
        )
    };
    for (pair, [high, low]) in PROFILE.windows(2).zip(DARKNESS) {
        let ([left, right], [low_left, low_right]) = (edge(pair[0]), edge(pair[1]));
        // The usual camera cannot see a riser that is turned away, so the lip darkens towards it.
        let low = if is_turned_away(side) { 1.0 } else { low };
        mesh.polygon(
            [
                lit(left, high),
                lit(low_left, low),
                lit(low_right, low),
                lit(right, high),
            ]
            .into_iter(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_has_a_dark_riser_over_a_pale_bank() {
        let land = Land::of_map("11111 W...d", "");
        let shade = Shade::of_ground(Vec3::ONE.normalize(), land.bounds(), 0.25, |at| {
            land.height_at(at)
        });
        let corners = [
            (1.5, 0.6, 0.3),
            (1.5, 0.0, 0.8),
            (2.5, 0.0, 0.8),
            (2.5, 0.6, 0.3),
        ];
        let mut mesh = MeshBuilder::default();
        add_step(
            &mut mesh,
            (&land, &shade),
            (Cell::new(2, 0), IVec2::Y),
            corners.map(Vec3::from),
        );
        let bands = Vec::from_iter(
            mesh.triangles()
                .step_by(2)
                .map(|([at, ..], _, color)| (at.y, color.y)),
        );
        let [_, (_, riser), (height, bank)] = bands[..] else {
            panic!("{bands:?}");
        };
        assert!(
            (0.0..0.45).contains(&height) && bank > 2.0 * riser,
            "{bands:?}"
        );
    }
}
