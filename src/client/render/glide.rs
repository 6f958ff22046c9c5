//! Moves an entity along a path, on foot or through the air.

use std::f32::consts::{PI, TAU};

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
    /// Whether a blow has sent the model flying, so that it tumbles.
    pub is_flung: bool,
}

impl Glide {
    pub fn thrown(from: Vec3, to: Vec3, seconds: f32, arc: f32) -> Self {
        Self {
            points: vec![from, to],
            seconds,
            arc,
            on_foot: false,
            elapsed: 0.0,
            is_flung: false,
        }
    }

    pub fn flung(from: Vec3, to: Vec3, seconds: f32, arc: f32) -> Self {
        Self {
            is_flung: true,
            ..Self::thrown(from, to, seconds, arc)
        }
    }

    /// Returns how a flung body is turned in the world. It reels from a short flight, and goes head over heels in a long one.
    pub(super) fn tumble(&self) -> Option<Quat> {
        const LONG_FLIGHT: f32 = 1.7;

        let way = (self.points[self.points.len() - 1] - self.points[0]).with_y(0.0);
        let axis = Vec3::Y
            .cross(way)
            .try_normalize()
            .filter(|_| self.is_flung)?;
        let angle = match way.length() < LONG_FLIGHT {
            true => 0.8 * (PI * self.done()).sin(),
            false => TAU * self.done(),
        };
        Some(Quat::from_axis_angle(axis, angle))
    }

    fn done(&self) -> f32 {
        (self.elapsed / self.seconds.max(0.001)).min(1.0)
    }

    pub fn walk(points: Vec<Vec3>, seconds: f32) -> Self {
        Self {
            points,
            seconds,
            arc: 0.0,
            on_foot: true,
            elapsed: 0.0,
            is_flung: false,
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
        let done = glide.done();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flung_body_leads_with_its_head_turns_over_only_in_a_long_flight_and_lands_upright() {
        let head = |cells: f32, elapsed| {
            let glide = Glide::flung(Vec3::ZERO, Vec3::X * cells, 1.0, 1.0);
            Glide { elapsed, ..glide }.tumble().unwrap() * Vec3::Y
        };
        for cells in [1.0, 3.0] {
            assert!(head(cells, 0.2).x > 0.3 && head(cells, 1.0).y > 0.999);
        }
        assert!(head(1.0, 0.5).y > 0.5 && head(3.0, 0.5).y < -0.9);
        assert_eq!(Glide::thrown(Vec3::ZERO, Vec3::X, 1.0, 1.0).tumble(), None);
    }
}
