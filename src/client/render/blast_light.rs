//! The light of the latest burst of fire, on the ground and on the bodies round it.
//!
//! It is no [`Lamp`](super::Lamp), because one more lamp can need another shader, whose build would stall the blast.

use bevy::prelude::*;

use super::material::BlastUniform;

const COLOR: Vec3 = Vec3::new(1.0, 0.48, 0.1);
/// The light reaches this many cells past the flames.
const REACH: f32 = 3.4;
/// The light's strength by day, and what it gains in the dark.
const STRENGTH: [f32; 2] = [0.7, 2.0];

#[derive(Resource, Default)]
pub(super) struct BlastLight {
    at: Vec3,
    range: f32,
    life: Timer,
}

impl BlastLight {
    /// Returns the light of flames that burn for some seconds within `radius` of each of these places.
    pub fn of(places: &[Vec3], radius: f32, seconds: f32) -> Self {
        let middle = places.iter().sum::<Vec3>() / places.len().max(1) as f32;
        let gaps = places.iter().map(|at| at.distance(middle));
        Self {
            at: middle,
            range: gaps.reduce(f32::max).map_or(0.0, |it| it + radius + REACH),
            life: Timer::from_seconds(seconds, TimerMode::Once),
        }
    }

    fn is_lit(&self) -> bool {
        self.range > 0.0 && !self.life.is_finished()
    }

    pub fn uniform(&self, darkness: f32) -> BlastUniform {
        if !self.is_lit() {
            return default();
        }
        let strength = (STRENGTH[0] + STRENGTH[1] * darkness) * self.life.fraction_remaining();
        BlastUniform {
            place: (self.at + Vec3::Y).extend(self.range.powi(-2)),
            color: COLOR * strength,
        }
    }
}

/// A light that is out must not be marked as changed, or all the lighting would be worked out in every frame.
pub(super) fn fade(time: Res<Time>, mut light: ResMut<BlastLight>) {
    if light.is_lit() {
        light.life.tick(time.delta());
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::client::render::ParticleEmitter;
    use crate::client::render::tests::world_with_models;
    use crate::content::GameContent;

    #[test]
    fn a_burst_of_fire_lights_its_place_for_a_moment_and_a_splash_does_not() {
        let mut world = world_with_models();
        let burst =
            |In(id): In<&'static str>, content: Res<GameContent>, mut it: ParticleEmitter| {
                it.burst(
                    &content.particles[&id.into()],
                    [Vec3::X * 4.0, Vec3::X * 6.0],
                );
            };
        let light = |world: &World| world.resource::<BlastLight>().uniform(1.0);
        world.init_resource::<BlastLight>();
        world.run_system_cached_with(burst, "splash").unwrap();
        assert_eq!(light(&world).color, Vec3::ZERO);

        world.run_system_cached_with(burst, "oil_blast").unwrap();
        assert!(light(&world).color.x > 1.0);
        assert_eq!(light(&world).place.xz(), Vec2::X * 5.0);

        let mut time = world.resource_mut::<Time>();
        time.advance_by(Duration::from_secs(2));
        world.run_system_cached(fade).unwrap();
        assert_eq!(light(&world).color, Vec3::ZERO);
    }
}
