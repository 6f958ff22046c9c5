//! The rules of battle: units, orders, movement, skills and the two clocks.
//!
//! [`Battlefield`] is the one owner of their state, and [`apply`] the one way that an order changes
//! it, whether the order comes from the player, a behaviour tree, the bot or a preview.

mod deployment;
mod entering;
mod events;
mod live;
mod objectives;
mod order;
mod outcome;
mod people;
mod reachability;
mod reactions;
mod reinforcements;
mod resolver;
mod routing;
mod shields;
mod skills;
mod slots;
mod state;
#[cfg(test)]
mod tests;
mod triggers;
mod turns;

use bevy::prelude::*;
pub(crate) use live::checkpoints::Checkpoints;
pub(crate) use live::direct_control::{Controls, DirectControl};
pub(crate) use live::movement::{Meeting, Motion, REST_ZONE, StandingOrder, Target};
pub(crate) use objectives::Decider;
pub(crate) use order::{BattleOrder, Refusal, apply, preview};
pub(crate) use outcome::{Cue, DeathCause, Outcome};
pub(crate) use reachability::{Abilities, Reachability};
pub(crate) use resolver::Resolver;
pub(crate) use skills::targeting::{aim_candidates, resolve_aim, targets_of};
pub(crate) use slots::{open_slots, slots_around};
pub(crate) use state::awareness::{EnemyState, Patrol, Sighting};
pub(crate) use state::battlefield::Battlefield;
pub use state::unit::UnitId;
pub(crate) use state::unit::{ActiveStatus, Unit};
pub(crate) use state::validate::fill;
pub(crate) use state::watch::watched_cells;
pub(crate) use turns::rounds::Phase;
pub use turns::rounds::Verdict;

use crate::content::{GameContent, Side};
use crate::step::{Queue, Step, StepSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (
            (
                open_battle.run_if(|field: Option<Res<Battlefield>>| {
                    field.is_some_and(|it| it.is_opening)
                }),
                apply_party_order,
            )
                .chain()
                .in_set(StepSystems::Orders),
            advance_clock.in_set(StepSystems::AdvanceClock),
        )
            .run_if(resource_exists::<Battlefield>),
    );
}

fn open_battle(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut outcomes: MessageWriter<Outcome>,
) {
    let mut resolver = Resolver::new(&mut field, &content);
    resolver.open_battle();
    outcomes.write_batch(resolver.finish());
}

/// One order a step, so that the horde senses each before the next is carried out.
fn apply_party_order(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut orders: ResMut<Queue<BattleOrder>>,
    mut outcomes: MessageWriter<Outcome>,
) {
    let Some(order) = orders.pop_front() else {
        return;
    };
    match apply(&mut field, &content, Side::Party, &order) {
        Ok(results) => _ = outcomes.write_batch(results),
        Err(refusal) => _ = outcomes.write(Outcome::Refused(refusal)),
    }
}

fn advance_clock(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut outcomes: MessageWriter<Outcome>,
) {
    // The party's phase waits for the player. The battlefield must not be marked as changed
    // meanwhile, or the HUD would rebuild.
    let is_waiting = field.phase.is_over() || (field.phase == Phase::Party && !field.is_calm());
    if is_waiting && field.responses.is_empty() {
        return;
    }
    let mut resolver = Resolver::new(&mut field, &content);
    resolver.settle();
    resolver.advance_clock();
    outcomes.write_batch(resolver.finish());
}
