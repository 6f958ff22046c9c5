//! Bursts of tumbling shards, and projectiles that trail them.

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::material::tint;
use super::{Glide, InScene, Models, Paints};
use crate::client::FrameSystems;
use crate::content::{Particles, Rgb};

/// A whole horde can fall at once, and past this nobody could tell that there were more.
const MOST_ALIVE: usize = 400;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, fly.in_set(FrameSystems::Animate));
}

#[derive(Component)]
#[require(InScene, NotShadowCaster)]
pub(crate) struct Shard {
    velocity: Vec3,
    gravity: f32,
    size: f32,
    life: Timer,
}

#[derive(SystemParam)]
pub(crate) struct Emitter<'w, 's> {
    commands: Commands<'w, 's>,
    models: Res<'w, Models>,
    paints: Res<'w, Paints>,
    alive: Query<'w, 's, (), With<Shard>>,
}

impl Emitter<'_, '_> {
    pub fn burst(&mut self, particles: &Particles, places: impl IntoIterator<Item = Vec3>) {
        let room = MOST_ALIVE.saturating_sub(self.alive.count());
        let shards = places
            .into_iter()
            .flat_map(|at| (0..particles.count as usize).map(move |i| (at, i)));
        for (at, i) in shards.take(room) {
            let aside = Vec3::new(jitter(), 0.0, jitter());
            let shard = Shard {
                velocity: (aside + Vec3::Y * (0.7 + 0.4 * jitter())) * particles.speed,
                gravity: particles.gravity,
                size: particles.size * (1.4 + 0.4 * jitter()),
                life: Timer::from_seconds(
                    particles.seconds * (1.0 + 0.3 * jitter()),
                    TimerMode::Once,
                ),
            };
            self.spawn(
                shard,
                particles.colors[i % particles.colors.len()],
                at + aside * 0.35,
            );
        }
    }

    /// A head and its tail, each of the tail a little later and smaller.
    pub fn projectile(&mut self, particles: &Particles, from: Vec3, to: Vec3, seconds: f32) {
        for i in 0..6 {
            let seconds = seconds + 0.025 * i as f32;
            let life = Timer::from_seconds(seconds, TimerMode::Once);
            let shard = Shard {
                velocity: Vec3::ZERO,
                gravity: 0.0,
                size: particles.size * (2.6 - 0.3 * i as f32),
                life,
            };
            self.spawn(shard, particles.colors[i % particles.colors.len()], from)
                .insert(Glide::thrown(from, to, seconds, 0.5));
        }
    }

    /// One puff of a jet, which spreads as it goes.
    pub fn puff(&mut self, particles: &Particles, from: Vec3, to: Vec3) {
        for i in 0..(particles.count as usize).min(MOST_ALIVE.saturating_sub(self.alive.count())) {
            let (spread, head_start) = (
                Vec3::new(jitter(), jitter(), jitter()) * particles.speed,
                0.15 * jitter().abs(),
            );
            let shard = Shard {
                velocity: (to - from) / particles.seconds + spread,
                gravity: particles.gravity,
                size: particles.size * (1.4 + 0.4 * jitter()),
                life: Timer::from_seconds(particles.seconds * (1.0 - head_start), TimerMode::Once),
            };
            self.spawn(
                shard,
                particles.colors[i % particles.colors.len()],
                from.lerp(to, head_start),
            );
        }
    }

    fn spawn(&mut self, shard: Shard, color: Rgb, at: Vec3) -> EntityCommands<'_> {
        let transform = Transform {
            translation: at,
            rotation: Quat::from_scaled_axis(Vec3::new(jitter(), jitter(), jitter()) * 3.0),
            scale: Vec3::splat(shard.size),
        };
        self.commands.spawn((
            shard,
            transform,
            tint(color, 1.0),
            Mesh3d(self.models.shard.clone()),
            self.paints.solid.clone(),
        ))
    }
}

fn jitter() -> f32 {
    rand::random_range(-1.0..1.0)
}

fn fly(
    mut commands: Commands,
    time: Res<Time>,
    mut shards: Query<(Entity, &mut Shard, &mut Transform)>,
) {
    let seconds = time.delta_secs();
    for (entity, mut shard, mut transform) in &mut shards {
        if shard.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
        shard.velocity.y -= shard.gravity * seconds;
        transform.translation += shard.velocity * seconds;
        transform.rotate_local_x(6.0 * seconds);
        transform.scale = Vec3::splat(shard.size * (1.0 - shard.life.fraction().powi(4)).max(0.01));
    }
}
