//! Bursts of particles that spread from a skill's user, one cell after another.

use bevy::prelude::*;

use super::InScene;
use super::particles::ParticleEmitter;
use crate::content::Particles;

/// The bursts of a sweep that have yet to begin, each with the second at which it does.
#[derive(Component)]
#[require(InScene)]
pub(super) struct Sweep {
    effect: Particles,
    seconds: f32,
    waiting: Vec<(f32, Vec3)>,
}

impl Sweep {
    /// The nearest place begins at once.
    pub fn new(effect: &Particles, from: Vec3, places: Vec<Vec3>) -> Self {
        let due = |at: Vec3| effect.seconds_to_sweep(at.distance(from));
        Self {
            effect: effect.clone(),
            seconds: places.iter().copied().map(due).fold(f32::MAX, f32::min),
            waiting: places.into_iter().map(|at| (due(at), at)).collect(),
        }
    }

    /// Lets time pass, and returns the places whose bursts are due.
    fn advance(&mut self, seconds: f32) -> Vec<Vec3> {
        self.seconds += seconds;
        let due = self
            .waiting
            .extract_if(.., |&mut (due, _)| due <= self.seconds);
        due.map(|(_, at)| at).collect()
    }
}

pub(super) fn start_due_bursts(
    mut commands: Commands,
    time: Res<Time>,
    mut sweeps: Query<(Entity, &mut Sweep)>,
    mut emitter: ParticleEmitter,
) {
    for (entity, mut sweep) in &mut sweeps {
        let places = sweep.advance(time.delta_secs());
        if !places.is_empty() {
            emitter.burst(&sweep.effect, places);
        }
        if sweep.waiting.is_empty() {
            commands.entity(entity).despawn();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_begins_at_its_nearest_place_and_reaches_each_other_once() {
        let mut flames = crate::testing::content().particles[&"flames".into()].clone();
        flames.sweep = 10.0;
        let [near, middle, far] = [3.0, 4.0, 6.0].map(|x| Vec3::X * x);
        let mut sweep = Sweep::new(&flames, Vec3::ZERO, vec![far, near, middle]);
        let begun = [0.0, 0.15, 0.1, 0.1].map(|seconds| sweep.advance(seconds));
        assert_eq!(begun, [vec![near], vec![middle], vec![], vec![far]]);
    }
}
