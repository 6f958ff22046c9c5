//! The AI of enemies, allies and followers: leaders, senses, attack slots, behaviour trees, the one system
//! that acts on intents, and steering.
//!
//! Each living unit has an entity with its [`UnitId`](crate::tactics::UnitId), a [`Mind`] and
//! perhaps a slot. Both are computed afresh from the [`Battlefield`] whenever the unit decides, so
//! neither needs saving.

mod actor;
mod behaviour;
mod controllers;
mod crowd;
mod danger;
mod leaders;
mod mind;
mod overlays;
mod polling_station;
mod senses;
mod skill_choice;
mod slots;
#[cfg(test)]
mod tests;

pub(crate) use actor::walk_people;
pub(crate) use behaviour::{NodeResult as NodeVerdict, retrace};
use bevy::prelude::*;
pub(crate) use controllers::Controller;
pub(crate) use crowd::path_cache::PathCache;
pub(crate) use danger::{can_get_at_a_hero, has_a_shot};
pub(crate) use leaders::form_initial_packs;
pub(crate) use mind::{Mind, despawn_ai_entities};
pub(crate) use overlays::draw_overlays;
use serde::Serialize;
pub(crate) use skill_choice::{best_skill_use, has_a_useful_action};

use crate::content::Side;
use crate::step::{Step, StepSystems, Ticks};
use crate::tactics::{Battlefield, EnemyState, Phase, Unit};

/// On the live clock, the ticks from one decision to the next. It divides a round.
const TICKS_PER_DECISION: u32 = 5;

/// What every battle needs: packs, the heroes' orders and trees, the actor, and steering.
pub(crate) fn plugin(app: &mut App) {
    let is_worth_syncing =
        resource_changed_or_removed::<Battlefield>.and_then(not(when(is_between_decisions)));
    init_resources(app).add_systems(
        Step,
        (
            (
                mind::sync_ai_entities.run_if(is_worth_syncing),
                leaders::replace_dead_leaders.run_if(should_react()),
            )
                .chain()
                .in_set(StepSystems::UpdatePacks),
            (
                controllers::decide.in_set(StepSystems::Decide),
                actor::act.in_set(StepSystems::Act),
            )
                .distributive_run_if(when(anyone_is_due)),
            leaders::spawn_due_waves
                .run_if(when(Battlefield::round_is_ending))
                .after(actor::act)
                .in_set(StepSystems::Act),
            crowd::steering::steer
                .run_if(when(|field| field.phase == Phase::Live))
                .in_set(StepSystems::Steer),
        ),
    );
}

/// What makes enemies act: their senses, the flow field, attack slots and behaviour trees.
pub(crate) fn enemy_plugin(app: &mut App) {
    init_resources(app)
        .insert_resource(EnemyAiEnabled)
        .add_systems(
            Step,
            (
                senses::update_senses
                    .run_if(should_react())
                    .in_set(StepSystems::Sense),
                (crowd::flow_field::update_flow_field, slots::assign_slots)
                    .chain()
                    .distributive_run_if(when(horde_is_due))
                    .in_set(StepSystems::AssignSlots),
            ),
        );
}

fn init_resources(app: &mut App) -> &mut App {
    app.init_resource::<AiCounters>()
        .init_resource::<slots::ScreenedBearers>()
        .init_resource::<crowd::flow_field::FlowField>()
        .init_resource::<crowd::steering::Crowd>()
        .init_resource::<crowd::path_cache::PathCache>()
}

/// Marks an app that has [`enemy_plugin`]. Without it, no enemy runs its behaviour tree.
#[derive(Resource)]
struct EnemyAiEnabled;

/// Makes a run condition that holds while there is a battle of which `holds` is true.
fn when(holds: fn(&Battlefield) -> bool) -> impl Fn(Option<Res<Battlefield>>) -> bool + Clone {
    move |field| field.is_some_and(|field| holds(&field))
}

/// In turns the horde reacts to each order at once. In real time it reacts only on a decision tick.
fn should_react() -> impl SystemCondition<()> {
    IntoSystem::into_system(
        resource_exists_and_changed::<Battlefield>.and_then(when(|field| {
            field.phase.side().is_some() || is_decision_tick(field)
        })),
    )
}

/// Counts the horde's costly work, which follows the number of heroes and leaders, never that of
/// minions.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct AiCounters {
    /// The number of searches across the map. A unit's look at its own move range is bounded, and
    /// not counted.
    pub path_searches: u64,
    /// The number of line-of-sight checks for a hero.
    pub sight_checks: u64,
}

pub(crate) fn is_decision_tick(field: &Battlefield) -> bool {
    field.phase == Phase::Live && field.now.0.is_multiple_of(TICKS_PER_DECISION)
}

fn is_between_decisions(field: &Battlefield) -> bool {
    field.phase == Phase::Live && !is_decision_tick(field) && !anyone_is_due(field)
}

/// Whether the horde decides in this step. Once a pack is alerted, the AI does nothing until the
/// turns begin.
fn horde_is_due(field: &Battlefield) -> bool {
    field.phase.side() == Some(Side::Enemy) || (is_decision_tick(field) && !field.turns_are_due())
}

fn anyone_is_due(field: &Battlefield) -> bool {
    let has_order = |hero: &Unit| hero.motion.standing_order.is_some();
    horde_is_due(field)
        || field.phase.side() == Some(Side::Ally)
        || (field.phase == Phase::Live && field.heroes().any(has_order))
}

/// Returns a test of whether a unit decides and acts in this step. A player's order waits for no
/// decision tick.
fn who_is_due(field: &Battlefield) -> impl Fn(&Unit) -> bool {
    let horde = horde_is_due(field);
    let followers = horde && field.phase == Phase::Live;
    // In real time a dormant enemy that is not moving decides only once a round.
    let sleepers = field.phase != Phase::Live || field.now.0.is_multiple_of(Ticks::ROUND.0);
    let is_asleep = |unit: &Unit| {
        let is_moving =
            unit.waiting || unit.motion.target_slot.is_some() || !unit.motion.waypoints.is_empty();
        field.state_of(unit) == EnemyState::Dormant && !is_moving
    };
    move |unit| {
        unit.is_alive()
            && match unit.side {
                Side::Enemy => horde && (sleepers || !is_asleep(unit)),
                Side::Ally => followers || field.phase.side() == Some(Side::Ally),
                Side::Object => false,
                Side::Party => followers || unit.motion.standing_order.is_some(),
            }
    }
}
