//! All that acts by itself: leaders, senses, attack slots, behaviour trees, the one system that acts
//! on intents, and steering.
//!
//! Each standing unit has an entity with its [`UnitId`](crate::tactics::UnitId), a [`Mind`] and
//! perhaps a slot. Both are worked out afresh from the [`Battlefield`] whenever the unit decides, so
//! neither needs saving.

mod actor;
mod approach;
mod behaviour;
mod choices;
mod controllers;
mod leaders;
mod mind;
mod overlays;
mod polling_station;
mod senses;
mod slots;
mod steering;
mod surveys;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use serde::Serialize;

pub(crate) use behaviour::{Verdict as NodeVerdict, retrace};
pub(crate) use choices::best_use;
pub(crate) use controllers::Controller;
pub(crate) use leaders::muster;
pub(crate) use mind::{Mind, dismiss_all};
pub(crate) use overlays::draw_overlays;

use crate::content::Side;
use crate::step::{Step, StepSystems, Ticks};
use crate::tactics::{Battlefield, EnemyState, Phase, Unit};

/// On the live clock, the ticks from one decision to the next. It divides a round.
const TICKS_PER_DECISION: u32 = 5;

pub(crate) fn plugin(app: &mut App) {
    let when = |holds: fn(&Battlefield) -> bool| {
        move |field: Option<Res<Battlefield>>| field.is_some_and(|field| holds(&field))
    };
    // In turns the horde takes in each order at once, and in real time only as it decides.
    let takes_stock = || {
        resource_exists_and_changed::<Battlefield>.and_then(when(|field| {
            field.phase.side().is_some() || is_decision_tick(field)
        }))
    };
    app.init_resource::<Effort>()
        .init_resource::<slots::Screened>()
        .init_resource::<approach::Approach>()
        .init_resource::<steering::Crowd>()
        .init_resource::<surveys::Surveys>()
        .add_systems(
            Step,
            (
                (
                    mind::enlist.run_if(
                        resource_changed_or_removed::<Battlefield>
                            .and_then(not(when(is_between_decisions))),
                    ),
                    leaders::replace_fallen.run_if(takes_stock()),
                )
                    .chain()
                    .in_set(StepSystems::Regroup),
                senses::look
                    .run_if(takes_stock())
                    .in_set(StepSystems::Sense),
                (approach::survey, slots::assign)
                    .chain()
                    .distributive_run_if(when(horde_is_due))
                    .in_set(StepSystems::AssignSlots),
                (
                    controllers::decide.in_set(StepSystems::Decide),
                    actor::act.in_set(StepSystems::Act),
                )
                    .distributive_run_if(when(anyone_is_due)),
                leaders::bring_waves
                    .run_if(when(Battlefield::round_is_ending))
                    .after(actor::act)
                    .in_set(StepSystems::Act),
                steering::steer
                    .run_if(when(|field| field.phase == Phase::Live))
                    .in_set(StepSystems::Steer),
            ),
        );
}

/// The horde's costly work. It follows the number of heroes and leaders, never that of minions.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Effort {
    /// Searches across the map. A unit's look at its own move range is bounded, and not counted.
    pub path_searches: u64,
    /// Looks for a hero.
    pub sight_checks: u64,
}

pub(crate) fn is_decision_tick(field: &Battlefield) -> bool {
    field.phase == Phase::Live && field.now.0.is_multiple_of(TICKS_PER_DECISION)
}

fn is_between_decisions(field: &Battlefield) -> bool {
    field.phase == Phase::Live && !is_decision_tick(field) && !anyone_is_due(field)
}

/// Once a pack is alerted, nothing acts by itself before the turns begin.
fn horde_is_due(field: &Battlefield) -> bool {
    field.phase.side() == Some(Side::Enemy) || (is_decision_tick(field) && !field.turns_are_due())
}

fn anyone_is_due(field: &Battlefield) -> bool {
    let has_errand = |hero: &Unit| hero.motion.errand.is_some();
    horde_is_due(field) || (field.phase == Phase::Live && field.heroes().any(has_errand))
}

/// Tells who decides and acts in this step. A player's order waits for no decision tick.
fn who_is_due(field: &Battlefield) -> impl Fn(&Unit) -> bool {
    let horde = horde_is_due(field);
    let followers = horde && field.phase == Phase::Live;
    // In real time a sleeper that lies still decides only once a round.
    let sleepers = field.phase != Phase::Live || field.now.0.is_multiple_of(Ticks::ROUND.0);
    let lies_still = |unit: &Unit| {
        let is_astir =
            unit.waiting || unit.motion.bound_for.is_some() || !unit.motion.course.is_empty();
        field.state_of(unit) == EnemyState::Dormant && !is_astir
    };
    move |unit| {
        unit.is_standing()
            && match unit.side {
                Side::Enemy => horde && (sleepers || !lies_still(unit)),
                Side::Party => followers || unit.motion.errand.is_some(),
            }
    }
}
