//! The rules of battle: units, orders, movement, skills and the two clocks.
//!
//! [`Battlefield`] is the one owner of their state, and [`apply`] the one way that an order changes
//! it, whether the order comes from the player, a behaviour tree, the bot or a preview.

mod aim;
mod awareness;
mod battlefield;
mod checkpoints;
mod clocks;
mod controls;
mod decks;
mod fire;
mod ground;
mod knocks;
mod marks;
mod movement;
mod objectives;
mod order;
mod outcome;
mod reinforcements;
mod resolver;
mod restore;
mod rounds;
mod skills;
mod slots;
mod strides;
#[cfg(test)]
mod tests;
mod threat;
mod unit;

use bevy::prelude::*;

pub(crate) use aim::{aim_candidates, resolve_aim};
pub(crate) use awareness::{EnemyState, Patrol, Sighting};
pub(crate) use battlefield::Battlefield;
pub(crate) use checkpoints::Checkpoints;
pub(crate) use controls::{Controls, DirectControl};
pub(crate) use order::{BattleOrder, Refusal, apply, preview};
pub(crate) use outcome::{Cue, DeathCause, Outcome};
pub(crate) use resolver::Resolver;
pub(crate) use restore::fill;
pub(crate) use rounds::Phase;
pub use rounds::Verdict;
pub(crate) use slots::{open_slots, slots_around};
pub(crate) use strides::{Motion, REST_ZONE, StandingOrder, Target};
pub(crate) use threat::{threatened_cells, watched_cells};
pub use unit::UnitId;
pub(crate) use unit::{ActiveStatus, KnownSkill, Unit};

use crate::content::{GameContent, Side};
use crate::step::{Queue, Step, StepSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Queue<BattleOrder>>()
        .init_resource::<Queue<Outcome>>()
        .add_systems(
            Step,
            (
                apply_party_order.in_set(StepSystems::Orders),
                advance_clock.in_set(StepSystems::CheckObjectives),
            )
                .run_if(resource_exists::<Battlefield>),
        );
}

/// One order a step, so that the horde senses each before the next is carried out.
fn apply_party_order(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut orders: ResMut<Queue<BattleOrder>>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    let Some(order) = orders.pop_front() else {
        return;
    };
    match apply(&mut field, &content, Side::Party, &order) {
        Ok(results) => outcomes.extend(results),
        Err(refusal) => outcomes.push_back(Outcome::Refused(refusal)),
    }
}

fn advance_clock(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    // The party's phase waits for the player. The battlefield must not be marked as changed
    // meanwhile, or the HUD would rebuild.
    if field.phase.is_over() || (field.phase == Phase::Party && !field.is_calm()) {
        return;
    }
    let mut resolver = Resolver::new(&mut field, &content);
    resolver.advance_clock();
    outcomes.extend(resolver.finish());
}

/// A field that is skipped while this holds is left out of saves, and changes no hash.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
