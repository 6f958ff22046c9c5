//! What a burst lays on the ground for a moment: firelight, and a ring that spreads.

use std::f32::consts::PI;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::mesh::circle;
use super::palette::linear;
use super::{InScene, MeshBuilder};
use crate::content::Rgb;

const GLOW_COLOR: Rgb = Rgb::hex(0xffa818);

#[derive(Component, Clone)]
#[require(InScene, NotShadowCaster)]
pub(super) struct GroundFlash {
    life: Timer,
    /// The mesh's scale at each age from 0 to 1.
    curve: fn(f32) -> f32,
    radius: f32,
}

impl GroundFlash {
    /// Firelight swells and dies.
    pub fn glow(seconds: f32, radius: f32) -> Self {
        Self {
            life: Timer::from_seconds(seconds, TimerMode::Once),
            curve: |age| (PI * age.sqrt()).sin(),
            radius,
        }
    }

    /// A ring leaps out and slows.
    pub fn ring(seconds: f32, radius: f32) -> Self {
        Self {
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

/// Returns a white ring, and a fainter one within it.
pub(super) fn ring_mesh() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    for (radius, width, opacity) in [(0.96, 0.08, 0.85), (0.66, 0.06, 0.5)] {
        let points = Vec::from_iter(circle(Vec3::ZERO, radius, 18).cycle().take(19));
        mesh.stroke(&points, width, Vec3::ONE.extend(opacity));
    }
    mesh
}

pub(super) fn update_flashes(
    mut commands: Commands,
    time: Res<Time>,
    mut flashes: Query<(Entity, &mut GroundFlash, &mut Transform)>,
) {
    for (entity, mut flash, mut transform) in &mut flashes {
        if flash.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
        let scale = flash.radius * (flash.curve)(flash.life.fraction());
        transform.scale = Vec3::splat(scale.max(0.01));
    }
}
