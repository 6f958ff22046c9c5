//! The entity of each living unit, and what the unit last decided.

use bevy::prelude::*;

use crate::content::{BehaviourTree, Id, Intent};
use crate::tactics::{Battlefield, Target, UnitId};

/// What a unit means to do, as its controller last chose.
#[derive(Component, Default)]
pub(crate) struct Mind {
    pub intent: Intent,
    /// The target of the intent. Only a player's order names one.
    pub(super) target: Option<Target>,
    /// The behaviour tree that chose the intent, if one did.
    pub tree: Option<Id<BehaviourTree>>,
    /// A bit for each condition that the tree tested, in order, which is enough to retrace its run.
    pub answers: u64,
}

/// Spawns and despawns entities, so that there is one for each living unit.
pub(super) fn sync_ai_entities(
    mut commands: Commands,
    field: Option<Res<Battlefield>>,
    minds: Query<(Entity, &UnitId), With<Mind>>,
) {
    let everyone = field.as_ref().map_or(&[][..], |field| field.all_units());
    let mut lacking: Vec<bool> = everyone.iter().map(|unit| unit.is_alive()).collect();
    for (entity, id) in &minds {
        if !lacking.get_mut(id.0 as usize).is_some_and(std::mem::take) {
            commands.entity(entity).despawn();
        }
    }
    let recruits = (0..).zip(lacking).filter(|&(_, lacks)| lacks);
    let recruits: Vec<_> = recruits
        .map(|(id, _)| (UnitId(id), Mind::default()))
        .collect();
    commands.spawn_batch(recruits);
}

/// Despawns every AI entity as a run ends. The next run may not have the trees that these minds
/// name.
pub(crate) fn despawn_ai_entities(world: &mut World) {
    let minds: Vec<_> = world
        .query_filtered::<Entity, With<Mind>>()
        .iter(world)
        .collect();
    for mind in minds {
        world.despawn(mind);
    }
}
