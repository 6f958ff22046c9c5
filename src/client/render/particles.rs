//! Particles: bursts of tumbling shards, and projectiles that trail them.

use std::f32::consts::PI;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::blast_light::BlastLight;
use super::fire;
use super::ground_flash::{self, GroundFlash};
use super::material::tint;
use super::sweep::{Sweep, start_due_bursts};
use super::{Glide, InScene, Materials, Models};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::{Particles, Rgb};

/// A whole horde can die at once, and past this many particles nobody could tell that there were
/// more.
const MAX_PARTICLES: usize = 400;
/// Firelight and rings are slow to draw, so a burst has them in no more places than this.
const MAX_FLASHES: usize = 24;
/// Bursts begin at the height of a chest, and their flashes lie this far below.
const FLASH_DROP: f32 = 0.42;

pub(crate) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::Animate,
        (
            start_due_bursts,
            update_particles,
            ground_flash::update_flashes,
        )
            .chain(),
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Shard,
    Tongue,
    Ball,
    /// This and those after it are translucent sprites, which face the camera.
    Cloud,
    Wisp,
    Flash,
}

impl Shape {
    fn of(effect: &Particles) -> Self {
        match (effect.flame, effect.puff) {
            (true, _) => Self::Tongue,
            (_, true) => Self::Ball,
            _ => Self::Shard,
        }
    }
}

#[derive(Component)]
#[require(InScene, NotShadowCaster)]
pub(crate) struct Particle {
    shape: Shape,
    velocity: Vec3,
    size: f32,
    /// How far a streak is turned about its own length, or a cloud in the picture.
    roll: f32,
    /// The point that the particle swirls about.
    middle: Vec3,
    color: Rgb,
    life: Timer,
    effect: Arc<Particles>,
}

/// Marks a particle that does not keep the game at its full frame rate.
#[derive(Component, Clone, Copy)]
pub(crate) struct Ambient;

#[derive(SystemParam)]
pub(crate) struct ParticleEmitter<'w, 's> {
    commands: Commands<'w, 's>,
    models: Res<'w, Models>,
    paints: Res<'w, Materials>,
    alive: Query<'w, 's, (), With<Particle>>,
}

impl ParticleEmitter<'_, '_> {
    pub fn burst(&mut self, particles: &Particles, places: impl IntoIterator<Item = Vec3>) {
        let places = Vec::from_iter(places);
        self.scatter(particles, Shape::of(particles), &places, ());
        if self.room(particles) == 0 {
            return;
        }
        let step = places.len().div_ceil(MAX_FLASHES).max(1);
        let few = Vec::from_iter(places.into_iter().step_by(step));
        let mut flash = |flash: GroundFlash, mesh: &Handle<Mesh>| {
            for at in &few {
                let place = Transform::from_translation(at - Vec3::Y * FLASH_DROP)
                    .with_scale(Vec3::splat(0.01));
                self.commands.spawn((
                    flash.clone(),
                    place,
                    Mesh3d(mesh.clone()),
                    self.paints.overlay.clone(),
                ));
            }
        };
        if particles.ring > 0.0 {
            flash(
                GroundFlash::ring(
                    particles.seconds,
                    particles.ring,
                    particles.color_at(particles.colors[0], 0.2),
                ),
                &self.models.ring,
            );
        }
        if particles.flame {
            let radius = 1.15 + particles.radius + particles.ring / 2.0;
            flash(
                GroundFlash::glow(1.3 * particles.seconds, radius),
                &self.models.fire_glow,
            );
            self.scatter(&fire::smoke_of(particles), Shape::Cloud, &few, ());
            self.scatter(&fire::flash_of(particles), Shape::Flash, &few, ());
            let light = BlastLight::of(&few, particles.ring, 1.3 * particles.seconds);
            self.commands.insert_resource(light);
        }
    }

    /// Emits a skill's bursts, which spread `from` its user if the effect has a sweep.
    pub fn sweep(&mut self, particles: &Particles, from: Vec3, places: Vec<Vec3>) {
        match particles.sweep > 0.0 {
            true => _ = self.commands.spawn(Sweep::new(particles, from, places)),
            false => self.burst(particles, places),
        }
    }

    /// Emits a little of something that goes on and on, with nothing on the ground.
    pub fn give_off(&mut self, particles: &Particles, at: Vec3) {
        let shape = if particles.flame {
            Shape::Wisp
        } else {
            Shape::of(particles)
        };
        self.scatter(particles, shape, &[at], Ambient);
        // The smoke is thin and begins high, or it would veil the flames of whoever burns behind.
        if particles.flame && rand::random_bool(0.3) {
            let above = [at + Vec3::Y * 0.6];
            self.scatter(&fire::smoke_of(particles), Shape::Cloud, &above, Ambient);
        }
    }

    fn scatter(
        &mut self,
        particles: &Particles,
        shape: Shape,
        places: &[Vec3],
        extra: impl Bundle + Copy,
    ) {
        let (effect, room) = (Arc::new(particles.clone()), self.room(particles));
        // A burst takes at most half of the room, so that the rest of its chain is seen too.
        let each = (room / 2 / places.len().max(1)).clamp(1, particles.count as usize);
        let shards = places
            .iter()
            .enumerate()
            .flat_map(|(place, &at)| (0..each).map(move |i| (at, place + i)));
        for (at, i) in shards.take(room) {
            let aside = Vec3::new(jitter(), 0.0, jitter());
            let velocity =
                (aside * effect.spread + Vec3::Y * (0.7 + 0.4 * jitter())) * effect.speed;
            let shard = Particle::new(
                &effect,
                i,
                velocity,
                effect.seconds * (1.0 + 0.3 * jitter()),
            );
            self.spawn(
                Particle {
                    shape,
                    middle: at,
                    ..shard
                },
                at + aside * effect.radius + Vec3::Y * effect.lift,
            )
            .insert(extra);
        }
    }

    /// Emits a projectile's head and its tail, in which each particle is a little later and
    /// smaller.
    pub fn projectile(&mut self, particles: &Particles, from: Vec3, to: Vec3, seconds: f32) {
        let mut weightless = particles.clone();
        (weightless.gravity, weightless.swirl) = (0.0, 0.0);
        let effect = Arc::new(weightless);
        for i in 0..6 {
            let seconds = seconds + 0.025 * i as f32;
            let shard = Particle {
                size: effect.size * (2.6 - 0.3 * i as f32),

                // The glide moves the particle, so this velocity only orients it.
                ..Particle::new(&effect, i, (to - from).normalize_or_zero() * 0.01, seconds)
            };
            self.spawn(shard, from)
                .insert(Glide::thrown(from, to, seconds, 0.5));
        }
    }

    /// Emits one puff of a jet, which spreads as it goes.
    pub fn puff(&mut self, particles: &Particles, from: Vec3, to: Vec3) {
        let effect = Arc::new(particles.clone());
        for i in 0..(effect.count as usize).min(self.room(particles)) {
            let (aside, head_start) = (
                Vec3::new(jitter(), jitter(), jitter()),
                0.15 * jitter().abs(),
            );
            let velocity = (to - from) / effect.seconds + aside * effect.speed * effect.spread;
            self.spawn(
                Particle {
                    middle: from,
                    ..Particle::new(&effect, i, velocity, effect.seconds * (1.0 - head_start))
                },
                from.lerp(to, head_start),
            );
        }
    }

    /// A centred burst has room of its own, or the dust of those that one blast kills would crowd out the next.
    fn room(&self, particles: &Particles) -> usize {
        (MAX_PARTICLES * if particles.centred { 2 } else { 1 }).saturating_sub(self.alive.count())
    }

    fn spawn(&mut self, shard: Particle, at: Vec3) -> EntityCommands<'_> {
        let (models, materials) = (&self.models, &self.paints);
        // A ball stays nearly upright, since its shading is part of its mesh.
        let (mesh, material, lean) = match shard.shape {
            Shape::Shard => (&models.shard, &materials.solid, 3.0),
            Shape::Tongue => (&models.tongue, &materials.solid, 3.0),
            Shape::Ball => (&models.puff, &materials.solid, 0.5),
            Shape::Cloud => (&models.cloud, &materials.overlay, 0.0),
            Shape::Wisp => (&models.wisp, &materials.overlay, 0.0),
            Shape::Flash => (&models.halo, &materials.on_top, 0.0),
        };
        let transform = Transform {
            translation: at,
            rotation: Quat::from_scaled_axis(Vec3::new(jitter(), jitter(), jitter()) * lean),
            scale: shard.scale(),
        };
        self.commands.spawn((
            shard.tint(),
            shard,
            transform,
            Mesh3d(mesh.clone()),
            material.clone(),
        ))
    }
}

impl Particle {
    fn new(effect: &Arc<Particles>, index: usize, velocity: Vec3, seconds: f32) -> Self {
        Self {
            shape: Shape::of(effect),
            velocity,
            middle: Vec3::ZERO,
            size: effect.size * (1.4 + if effect.flame { 0.85 } else { 0.4 } * jitter()),
            roll: PI * jitter(),
            color: effect.colors[index % effect.colors.len()],
            life: Timer::from_seconds(seconds, TimerMode::Once),
            effect: effect.clone(),
        }
    }

    fn scale(&self) -> Vec3 {
        Vec3::new(1.0, self.effect.stretch, 1.0)
            * self.size
            * self.effect.size_at(self.life.fraction()).max(0.01)
    }

    fn tint(&self) -> MeshTag {
        let age = self.life.fraction();
        // A tongue shows its own colours until it turns to smoke, a ball shows some of its shading, and a sprite thins out.
        let share = match self.shape {
            Shape::Shard => 1.0,
            Shape::Tongue => (age.powi(3) * 1.3).min(1.0),
            Shape::Ball => 0.88,
            Shape::Cloud => 0.85 * (4.0 * age).min(1.0) * (1.0 - age * age),
            Shape::Wisp => 1.0 - age.powi(3),
            Shape::Flash => 1.0 - age * age,
        };
        tint(self.effect.color_at(self.color, age), share)
    }
}

fn jitter() -> f32 {
    rand::random_range(-1.0..1.0)
}

fn update_particles(
    mut commands: Commands,
    time: Res<Time>,
    camera: Single<&Transform, (With<Camera3d>, Without<Particle>)>,
    mut shards: Query<(Entity, &mut Particle, &mut Transform, &mut MeshTag)>,
) {
    let seconds = time.delta_secs();
    for (entity, mut shard, mut transform, mut tag) in &mut shards {
        if shard.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
        shard.velocity = (shard.velocity - Vec3::Y * shard.effect.gravity * seconds)
            * (-shard.effect.drag * seconds).exp();
        let (before, swirl) = (
            transform.translation,
            Quat::from_rotation_y(shard.effect.swirl * seconds),
        );
        shard.velocity = swirl * shard.velocity;
        transform.translation =
            shard.middle + swirl * (before - shard.middle) + shard.velocity * seconds;
        if matches!(shard.shape, Shape::Cloud | Shape::Flash) {
            transform.rotation = camera.rotation * Quat::from_rotation_z(shard.roll);
        } else if shard.shape == Shape::Wisp {
            transform.rotation = camera.rotation * Quat::from_rotation_z(0.08 * shard.roll);
        } else if shard.effect.stretch == 1.0 {
            transform.rotate_local_x(shard.effect.spin * seconds);
        } else if let Some(way) = (transform.translation - before).try_normalize() {
            transform.rotation =
                Quat::from_rotation_arc(Vec3::Y, way) * Quat::from_rotation_y(shard.roll);
        }
        transform.scale = shard.scale();
        tag.set_if_neq(shard.tint());
    }
}
