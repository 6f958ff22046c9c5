//! The horde: leaders, senses, attack slots, behaviour trees, and the one system that acts on them.
//!
//! Each standing enemy has an entity with its [`UnitId`], a [`Mind`] and perhaps a slot. Both are
//! worked out afresh from the [`Battlefield`] whenever the horde acts, so neither needs saving.

mod actor;
mod approach;
mod behaviour;
mod leaders;
mod polling_station;
mod senses;
mod slots;
#[cfg(test)]
mod tests;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::Serialize;

pub(crate) use leaders::muster;

use crate::content::{Intent, Side};
use crate::step::{Step, StepSystems};
use crate::tactics::{Battlefield, UnitId};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Effort>()
        .init_resource::<slots::Screened>()
        .init_resource::<approach::Approach>()
        .add_systems(
            Step,
            (
                (
                    enlist.run_if(resource_changed_or_removed::<Battlefield>),
                    leaders::replace_fallen.run_if(resource_exists_and_changed::<Battlefield>),
                )
                    .chain()
                    .in_set(StepSystems::Regroup),
                senses::wake_packs
                    .run_if(resource_exists_and_changed::<Battlefield>)
                    .in_set(StepSystems::Sense),
                (
                    (approach::survey, slots::assign)
                        .chain()
                        .in_set(StepSystems::AssignSlots),
                    behaviour::decide.in_set(StepSystems::Decide),
                    (actor::act, leaders::bring_waves)
                        .chain()
                        .in_set(StepSystems::Act),
                )
                    .distributive_run_if(in_horde_phase),
            ),
        );
}

/// What an enemy means to do, as its behaviour tree last chose.
#[derive(Component, Default)]
struct Mind {
    intent: Intent,
}

/// The horde's costly work. It follows the number of heroes and leaders, never that of minions.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Effort {
    /// Searches across the map. A unit's look at its own move range is bounded, and not counted.
    pub path_searches: u64,
    /// Looks for a hero.
    pub sight_checks: u64,
}

fn in_horde_phase(field: Option<Res<Battlefield>>) -> bool {
    field.is_some_and(|field| field.phase.side() == Some(Side::Enemy))
}

/// Keeps one entity for each standing enemy.
fn enlist(
    mut commands: Commands,
    field: Option<Res<Battlefield>>,
    minds: Query<(Entity, &UnitId), With<Mind>>,
) {
    let enemies = || {
        field
            .iter()
            .flat_map(|field| field.enemies())
            .map(|unit| unit.id)
    };
    let mut lacking: HashSet<UnitId> = enemies().collect();
    for (entity, id) in &minds {
        if !lacking.remove(id) {
            commands.entity(entity).despawn();
        }
    }
    let recruits: Vec<_> = enemies()
        .filter(|id| lacking.contains(id))
        .map(|id| (id, Mind::default()))
        .collect();
    commands.spawn_batch(recruits);
}
