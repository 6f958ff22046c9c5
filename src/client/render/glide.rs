//! Moves an entity along a path, on foot or through the air.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::AnimatedModel;

#[derive(Component)]
pub(crate) struct Glide {
    pub points: Vec<Vec3>,
    pub seconds: f32,
    /// The height of the jump that spans the whole path.
    pub arc: f32,
    /// Whether the model faces the way that it goes and plays its walk.
    pub on_foot: bool,
    pub elapsed: f32,
}

impl Glide {
    pub fn thrown(from: Vec3, to: Vec3, seconds: f32, arc: f32) -> Self {
        Self {
            points: vec![from, to],
            seconds,
            arc,
            on_foot: false,
            elapsed: 0.0,
        }
    }

    pub fn walk(points: Vec<Vec3>, seconds: f32) -> Self {
        Self {
            points,
            seconds,
            arc: 0.0,
            on_foot: true,
            elapsed: 0.0,
        }
    }
}

pub(super) fn glide(
    mut commands: Commands,
    time: Res<Time>,
    mut gliders: Query<(
        Entity,
        &mut Glide,
        &mut Transform,
        Option<&mut AnimatedModel>,
    )>,
) {
    for (entity, mut glide, mut transform, animated) in &mut gliders {
        glide.elapsed += time.delta_secs();
        let done = (glide.elapsed / glide.seconds.max(0.001)).min(1.0);
        let last = glide.points.len() - 1;
        let along = done * last as f32;
        let (from, to) = (
            glide.points[along as usize],
            glide.points[(along as usize + 1).min(last)],
        );
        transform.translation =
            from.lerp(to, along.fract()) + Vec3::Y * glide.arc * (done * PI).sin();
        if let Some(mut animated) = animated.filter(|_| glide.on_foot) {
            animated.face((to - from).xz());
        }
        if done == 1.0 {
            commands.entity(entity).try_remove::<Glide>();
        }
    }
}
