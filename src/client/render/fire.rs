//! The parts of a burst of fire: its tongues, its wisps, its flash and its smoke.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::mesh::circle;
use super::palette::{WHITE, linear};
use super::{Finish, MeshBuilder};
use crate::content::{Particles, Rgb};

/// A tongue's rings from its foot to its tip, each with its middle, its radius and its colour.
const RINGS: [(Vec3, f32, Rgb); 4] = [
    (Vec3::new(0.0, -0.5, 0.0), 0.3, Rgb::hex(0xfff6d0)),
    (Vec3::new(-0.08, -0.26, 0.0), 0.56, Rgb::hex(0xffc838)),
    (Vec3::new(0.2, 0.1, 0.0), 0.3, Rgb::hex(0xff6a14)),
    (Vec3::new(-0.16, 0.55, 0.0), 0.0, Rgb::hex(0xc41e10)),
];

/// Returns a tongue of flame, which swells above its foot and curls at its tip.
pub(super) fn tongue() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    for pair in RINGS.windows(2) {
        let [low, high] = [0, 1].map(|i| Vec::from_iter(circle(pair[i].0, pair[i].1, 4)));
        for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            let mut corners = vec![low[side], low[next], high[next], high[side]];
            corners.dedup();
            mesh.face(&corners, |at| {
                let (.., color) = pair[usize::from(at.y > pair[0].0.y)];
                linear(color).extend(Finish::flame((at.y + 0.5).min(1.0)))
            });
        }
    }
    mesh
}

/// Returns a soft flame with a pale core, which faces +z.
pub(super) fn wisp() -> MeshBuilder {
    const OUTLINE: [(f32, f32); 6] = [
        (0.0, -0.45),
        (0.42, -0.24),
        (0.3, 0.16),
        (0.1, 0.8),
        (-0.26, 0.2),
        (-0.44, -0.2),
    ];

    let mut mesh = MeshBuilder::default();
    let heart = Vec3::NEG_Y * 0.16;
    for (scale, color) in [(1.15, 0xff5a10), (0.85, 0xffa020), (0.55, 0xfff2b0)] {
        let rim = OUTLINE.map(|(x, y)| heart.lerp(Vec3::new(x, y, 0.0), scale));
        mesh.fading_fan(
            heart,
            rim.into_iter(),
            linear(Rgb::hex(color)).extend(1.0),
            0.0,
        );
    }
    mesh
}

/// Returns a cloud of a few soft lobes, which faces +z.
pub(super) fn cloud() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    let upright = Quat::from_rotation_x(FRAC_PI_2);
    for (lobe, brightness) in circle(Vec3::ZERO, 0.17, 3).zip([0.6, 0.8, 1.0]) {
        let rim = circle(lobe, 0.42, 7).map(|at| upright * at);
        mesh.fading_fan(
            upright * lobe,
            rim,
            Vec3::splat(brightness).extend(0.9),
            0.0,
        );
    }
    mesh
}

/// Returns the smoke of a fire, which has the colour that its tongues end in. A wider blast has more.
pub(super) fn smoke_of(fire: &Particles) -> Particles {
    let mut smoke = fire.clone();
    smoke.colors = vec![fire.color_at(fire.colors[0], 1.0)];
    smoke.gradient = vec![(1.0, Rgb::hex(0x74727c))];
    smoke.sizes = vec![(0.0, 0.2), (0.35, 0.8), (1.0, 1.4)];
    (smoke.count, smoke.size) = (1 + fire.ring as u32, 0.7 + 0.3 * fire.ring);
    (smoke.stretch, smoke.spread, smoke.swirl) = (1.0, 0.5, 0.0);
    (smoke.speed, smoke.gravity, smoke.drag) = (1.8, -0.9, 1.0);
    (smoke.lift, smoke.seconds) = (fire.lift + 0.7, 2.4 * fire.seconds);
    smoke
}

/// Returns the glare that a burst of fire opens with. A wider blast has a wider one.
pub(super) fn flash_of(fire: &Particles) -> Particles {
    let mut flash = fire.clone();
    (flash.colors, flash.gradient, flash.flame) = (vec![WHITE], Vec::new(), false);
    flash.sizes = vec![(0.0, 0.6), (0.25, 1.0), (1.0, 0.9)];
    (flash.count, flash.size) = (1, 0.7 + 0.75 * fire.ring);
    (flash.stretch, flash.radius, flash.lift) = (1.0, 0.0, 0.3);
    (flash.speed, flash.gravity, flash.seconds) = (0.0, 0.0, 0.7 * fire.seconds);
    flash
}
