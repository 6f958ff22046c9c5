//! Dead enemies and broken objects shatter or sink away. A hero or an ally lies where it fell.

use bevy::prelude::*;

use crate::client::battle::scene::UnitView;
use crate::client::battle::scene::decals::Decals;
use crate::client::render::ParticleEmitter;
use crate::content::{GameContent, ModelRole, ParticlesRole};
use crate::grid::{Cell, Terrain};
use crate::tactics::Battlefield;

/// The unit's view is despawned when the timer ends.
#[derive(Component)]
pub(crate) struct Corpse {
    life: Timer,
    end: CorpseEnd,
}

#[derive(Clone, Copy)]
pub(crate) enum CorpseEnd {
    /// It sheds shards where it stood, and sinks away.
    Sinks { leaves_bones: bool },
    /// It drops into a chasm or water at once.
    Plunges,
    /// It flies to this point, and breaks into shards and bones there, or splashes.
    Shatters(Vec3),
}

impl Corpse {
    pub const FLIGHT_SECONDS: f32 = 0.62;

    pub fn new(end: CorpseEnd) -> Self {
        let seconds = match end {
            CorpseEnd::Shatters(_) => Self::FLIGHT_SECONDS,
            CorpseEnd::Sinks { .. } | CorpseEnd::Plunges => 1.0,
        };
        Self {
            life: Timer::from_seconds(seconds, TimerMode::Once),
            end,
        }
    }
}

pub(crate) fn despawn_corpses(
    mut commands: Commands,
    (time, content, field): (Res<Time>, Res<GameContent>, Res<Battlefield>),
    mut corpses: Query<(Entity, &UnitView, &mut Corpse, &mut Transform)>,
    (mut emitter, mut decals): (ParticleEmitter, Single<&mut Decals>),
) {
    for (entity, view, mut corpse, mut transform) in &mut corpses {
        let (is_new, is_gone) = (
            corpse.is_added(),
            corpse.life.tick(time.delta()).is_finished(),
        );
        let mut break_up = |at: Vec3, leaves_bones: bool| {
            let role = match field.grid.terrain(Cell::containing(at.xz())) {
                Terrain::Water => ParticlesRole::Splashed,
                _ => ParticlesRole::EnemyDied,
            };
            if let Some(unit) = field.get(view.id) {
                let shards = content.particles_of(&unit.kind, role);
                emitter.burst(shards, [at + Vec3::Y * 0.5]);
            }
            if leaves_bones {
                decals.scatter(content.model_for(ModelRole::Remains), &field.grid, at.xz());
            }
        };
        match corpse.end {
            CorpseEnd::Plunges => {
                transform.translation.y -= 7.0 * corpse.life.elapsed_secs() * time.delta_secs()
            }
            CorpseEnd::Sinks { leaves_bones } if is_new => {
                break_up(transform.translation, leaves_bones)
            }
            CorpseEnd::Sinks { .. } if corpse.life.fraction() > 0.5 => {
                transform.translation.y -= 0.9 * time.delta_secs()
            }
            CorpseEnd::Shatters(at) if is_gone => break_up(at, true),
            CorpseEnd::Sinks { .. } | CorpseEnd::Shatters(_) => {}
        }
        if is_gone {
            commands.entity(entity).despawn();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::client::battle::scene::{UnitEntities, spawn_unit_view};
    use crate::client::render::tests::{particle_places, world_with_models};
    use crate::testing::TestGame;

    #[test]
    fn a_flying_body_is_whole_until_it_lands_and_shatters_there() {
        let (battle, mut world) = (TestGame::from_picture("W.d....."), world_with_models());
        let (field, landing) = (battle.field(), Vec3::X * 6.0);
        world.insert_resource(field.clone());
        world.insert_resource(UnitEntities(Vec::new()));
        world.spawn(Decals::default());
        let mut view = spawn_unit_view(&mut world, field, &field[battle.at(2, 0)]);
        let body = view.insert(Corpse::new(CorpseEnd::Shatters(landing))).id();
        let step = Duration::from_secs_f32(0.6 * Corpse::FLIGHT_SECONDS);
        world.resource_mut::<Time>().advance_by(step);

        world.run_system_cached(despawn_corpses).unwrap();
        assert!(world.get_entity(body).is_ok() && particle_places(&mut world).is_empty());

        world.run_system_cached(despawn_corpses).unwrap();
        let shards = particle_places(&mut world);
        assert!(world.get_entity(body).is_err() && !shards.is_empty());
        assert!(shards.iter().all(|at| at.distance(landing.xz()) < 1.0));
    }
}
