//! The entity of each standing unit, and what it last decided.

use bevy::prelude::*;

use crate::content::{Id, Intent};
use crate::tactics::{Battlefield, Target, UnitId};

/// What a unit means to do, as its controller last chose.
#[derive(Component, Default)]
pub(crate) struct Mind {
    pub intent: Intent,
    /// Only a player names one.
    pub(super) target: Option<Target>,
    /// The tree that chose, if one did.
    pub tree: Option<Id>,
    /// A bit for each condition that the tree asked, in order: enough to retrace its way.
    pub answers: u64,
}

/// Keeps one entity for each standing unit.
pub(super) fn enlist(
    mut commands: Commands,
    field: Option<Res<Battlefield>>,
    minds: Query<(Entity, &UnitId), With<Mind>>,
) {
    let everyone = field.as_ref().map_or(&[][..], |field| field.everyone());
    let mut lacking: Vec<bool> = everyone.iter().map(|unit| unit.is_standing()).collect();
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

/// As a run ends. The next may not have the trees that these minds name.
pub(crate) fn dismiss_all(world: &mut World) {
    let minds: Vec<_> = world
        .query_filtered::<Entity, With<Mind>>()
        .iter(world)
        .collect();
    for mind in minds {
        world.despawn(mind);
    }
}
