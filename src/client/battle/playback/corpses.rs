//! Dead enemies and broken objects shatter or sink away. A hero or an ally lies where it fell.

use bevy::prelude::*;

use crate::client::battle::scene::UnitView;
use crate::client::battle::scene::decals::Decals;
use crate::client::render::ParticleEmitter;
use crate::content::{GameContent, ModelRole, ParticlesRole};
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
    /// It flies to this point, and breaks into shards and bones there.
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
            if let Some(unit) = field.get(view.id) {
                let shards = content.particles_of(&unit.kind, ParticlesRole::EnemyDied);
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
