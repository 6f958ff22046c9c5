//! Dead enemies and broken objects sink away. A hero or an ally lies where it fell.

use bevy::prelude::*;

/// The unit's view is despawned when this timer ends.
#[derive(Component)]
pub(crate) struct Corpse(Timer);

impl Default for Corpse {
    fn default() -> Self {
        Self(Timer::from_seconds(1.0, TimerMode::Once))
    }
}

/// Marks a dead unit that drops into a chasm or water at once.
#[derive(Component)]
pub(crate) struct Plunging;

pub(crate) fn despawn_corpses(
    mut commands: Commands,
    time: Res<Time>,
    mut corpses: Query<(Entity, &mut Corpse, &mut Transform, Has<Plunging>)>,
) {
    for (entity, mut corpse, mut transform, plunging) in &mut corpses {
        if corpse.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        } else if plunging {
            transform.translation.y -= 7.0 * corpse.0.elapsed_secs() * time.delta_secs();
        } else if corpse.0.fraction() > 0.5 {
            transform.translation.y -= 0.9 * time.delta_secs();
        }
    }
}
