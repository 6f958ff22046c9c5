//! What a burst lays on the ground for a moment: firelight, and a ring that spreads.

use std::f32::consts::PI;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::material::tint;
use super::mesh::circle;
use super::palette::{WHITE, linear};
use super::{InScene, MeshBuilder};
use crate::content::Rgb;

const GLOW_COLOR: Rgb = Rgb::hex(0xffa818);

#[derive(Component, Clone)]
#[require(InScene, NotShadowCaster, MeshTag)]
pub(super) struct GroundFlash {
    life: Timer,
    /// The mesh's scale at each age from 0 to 1.
    curve: fn(f32) -> f32,
    radius: f32,
    /// What multiplies the colours of the mesh.
    color: Rgb,
}

impl GroundFlash {
    /// Firelight swells and dies.
    pub fn glow(seconds: f32, radius: f32) -> Self {
        Self {
            life: Timer::from_seconds(seconds, TimerMode::Once),
            curve: |age| (PI * age.sqrt()).sin(),
            radius,
            color: WHITE,
        }
    }

    /// A ring leaps out and slows.
    pub fn ring(seconds: f32, radius: f32, color: Rgb) -> Self {
        Self {
            color,
            curve: |age| 1.0 - (1.0 - age).powi(3),
            ..Self::glow(seconds, radius)
        }
    }
}

/// Returns a disc of firelight, which fades towards its rim.
pub(super) fn glow_mesh() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    let rim = circle(Vec3::ZERO, 1.0, 8);
    mesh.fading_fan(Vec3::ZERO, rim, linear(GLOW_COLOR).extend(0.85), 0.0);
    mesh
}

/// Returns a shock wave: a white band with a sharp front, which fades towards its middle.
pub(super) fn ring_mesh() -> MeshBuilder {
    const SIDES: u32 = 18;

    let circles = [(0.62, 0.0), (0.96, 0.8), (1.0, 0.0)].map(|(radius, opacity)| {
        let points = circle(Vec3::ZERO, radius, SIDES)
            .cycle()
            .take(SIDES as usize + 1);
        Vec::from_iter(points.map(|at| (at, Vec3::ONE.extend(opacity))))
    });
    let mut mesh = MeshBuilder::default();
    for band in circles.windows(2) {
        for (inner, outer) in band[0].windows(2).zip(band[1].windows(2)) {
            mesh.polygon([inner[0], outer[0], outer[1], inner[1]].into_iter());
        }
    }
    mesh
}

pub(super) fn update_flashes(
    mut commands: Commands,
    time: Res<Time>,
    mut flashes: Query<(Entity, &mut GroundFlash, &mut Transform, &mut MeshTag)>,
) {
    for (entity, mut flash, mut transform, mut tag) in &mut flashes {
        if flash.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
        let age = flash.life.fraction();
        transform.scale = Vec3::splat((flash.radius * (flash.curve)(age)).max(0.01));
        *tag = tint(flash.color, 1.0 - age * age);
    }
}
