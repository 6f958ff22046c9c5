//! Checks a replay of version 1 by its orders alone.
//!
//! Its checksums were made from the layout of the state in that release, so they cannot be computed
//! again. But a run that goes another way soon meets an order that no longer fits. The catch is that
//! players also gave orders that were refused at the time, and those must not count.

use bevy::prelude::*;

use super::ReplayPlayer;
use crate::campaign::Order;
use crate::campaign::progress::OrderDropped;
use crate::overworld::{Journey, TravelOutcome};
use crate::tactics::{Battlefield, Outcome, Phase, Refusal};

/// Why the rules turned an order down.
struct Rejection {
    reason: String,
    /// Whether the released game sent such orders unchecked, so that a misclick can have caused it.
    may_be_misclick: bool,
}

/// Whether a replay is playing that has checks, but only those of version 1.
pub(super) fn is_playing(player: Option<Res<ReplayPlayer>>) -> bool {
    player.is_some_and(|it| it.replay.has_checks() && !it.replay.has_comparable_checks())
}

pub(super) fn check_order(
    mut player: ResMut<ReplayPlayer>,
    (mut battle, mut travel): (MessageReader<Outcome>, MessageReader<TravelOutcome>),
    dropped: Res<OrderDropped>,
    (field, journey): (Option<Res<Battlefield>>, Option<Res<Journey>>),
) {
    let in_battle = battle.read().filter_map(battle_rejection).last();
    let on_road = travel.read().filter_map(travel_rejection).last();
    let (replay, step) = (&player.replay, player.step);
    let Some((_, order)) = player.last_order().filter(|(given, _)| *given == step) else {
        return;
    };
    let by_campaign = dropped.0.then(|| Rejection {
        reason: "It does not belong to this stage of the game".into(),
        may_be_misclick: *order == Order::EnterSite && field.is_none(),
    });
    let Some(rejection) = by_campaign.or(in_battle).or(on_road) else {
        return;
    };

    // While the game waits, a refused order leaves the digest as it was. While time runs, every step
    // changes the digest, which then says nothing about the order.
    let digest = |step: usize| replay.checks.0.get(step.checked_sub(1)?);
    let was_refused_then = digest(step - 1) == digest(step);
    let is_time_running = match (&field, &journey) {
        (Some(field), _) => field.phase == Phase::Live,
        (None, Some(journey)) => !journey.navigation.is_halted(),
        (None, None) => false,
    };
    let cannot_tell = is_time_running || digest(step - 1).is_none();
    let is_excused = was_refused_then || (cannot_tell && rejection.may_be_misclick);
    if !is_excused {
        player.diverge(Some(rejection.reason));
    }
}

fn battle_rejection(outcome: &Outcome) -> Option<Rejection> {
    let &Outcome::Refused(refusal) = outcome else {
        return None;
    };
    // The window only ever ordered a living hero to use its own skills, on the clock that ran, and
    // gave an answer that was shown.
    let was_checked = matches!(
        refusal,
        Refusal::OutOfTurn
            | Refusal::NotInTurns
            | Refusal::NotLive
            | Refusal::NotYours
            | Refusal::UnknownSkill
            | Refusal::NotOnOffer
    );
    Some(Rejection {
        reason: refusal.to_string(),
        may_be_misclick: !was_checked,
    })
}

fn travel_rejection(outcome: &TravelOutcome) -> Option<Rejection> {
    let TravelOutcome::Refused(refusal) = outcome else {
        return None;
    };
    Some(Rejection {
        reason: refusal.to_string(),
        may_be_misclick: true,
    })
}
