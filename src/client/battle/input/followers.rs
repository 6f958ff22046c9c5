//! Input for followers in real time: picking one for an order, and telling them to wait or follow.

use bevy::prelude::*;

use crate::campaign::Order;
use crate::client::battle::{Playback, Selection};
use crate::client::input::{Action, Device, Taps};
use crate::client::widgets::Button;
use crate::client::widgets::hud::HudButton;
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Unit, UnitId};

/// Returns the follower who is asked, or else every follower.
fn addressed_followers<'a>(
    field: &'a Battlefield,
    selection: &'a Selection,
) -> impl Iterator<Item = &'a Unit> {
    let followers = field
        .heroes()
        .filter(|hero| Some(hero.id) != selection.hero);
    followers.filter(|hero| selection.asked.is_none_or(|asked| asked == hero.id))
}

fn are_waiting(field: &Battlefield, selection: &Selection) -> bool {
    addressed_followers(field, selection).any(|hero| hero.motion.post.is_some())
}

/// Returns the orders that pass the lead to `next`. If all the followers wait, so does the hero who led.
pub(super) fn pass_the_lead(
    field: &Battlefield,
    next: UnitId,
) -> impl Iterator<Item = BattleOrder> {
    let all_wait = |leader: &UnitId| {
        field
            .heroes()
            .all(|hero| hero.id == *leader || hero.motion.post.is_some())
    };
    let last = field
        .led_hero
        .filter(|&last| last != next && field[last].is_alive())
        .filter(all_wait);
    let wait = last.map(|unit| BattleOrder::HoldPosition {
        unit,
        at: Some(field[unit].cell()),
    });
    [BattleOrder::Lead(next)].into_iter().chain(wait)
}

pub(crate) fn handle_follower_input(
    mut taps: ResMut<Taps>,
    (field, playback): (Res<Battlefield>, Res<Playback>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
) {
    let is_live = field.phase == Phase::Live && playback.is_live;
    if selection
        .asked
        .is_some_and(|asked| !is_live || !field[asked].is_alive())
    {
        selection.cancel();
    }
    let Some(leader) = selection.hero.filter(|_| is_live) else {
        return;
    };
    if taps.take(Action::Ask) {
        let next = field.hero_after(selection.asked.unwrap_or(leader));
        selection.cancel();
        selection.asked = next.filter(|&next| next != leader);
    }
    if taps.take(Action::Wait) {
        let waits = !are_waiting(&field, &selection);
        let posts = addressed_followers(&field, &selection).map(|hero| BattleOrder::HoldPosition {
            unit: hero.id,
            at: waits.then_some(hero.cell()),
        });
        orders.extend(
            field
                .led_hero
                .is_none()
                .then_some(BattleOrder::Lead(leader))
                .into_iter()
                .chain(posts)
                .map(Order::Battle),
        );
        selection.cancel();
    }
}

/// Returns the buttons that go under the party's cards.
pub(crate) fn buttons(
    field: &Battlefield,
    selection: &Selection,
    is_steering: bool,
    device: Device,
) -> Vec<HudButton> {
    let mut row = Vec::new();
    if field.heroes().nth(1).is_some() {
        let ask = "Ask a follower\nIt has the cursor for one order: go there and wait, use a thing, or use a skill. Press again for the next follower.";
        let (icon, label) = if are_waiting(field, selection) {
            ("footprints", "Follow")
        } else {
            ("hand_palm", "Wait")
        };
        row.extend([
            Button::new("chat_circle_dots", "Ask")
                .primary(selection.asked.is_some())
                .tooltip(ask)
                .taps(Action::Ask),
            Button::new(icon, label)
                .tooltip("For the follower who is asked, or else for all.")
                .taps(Action::Wait),
        ]);
    }
    // A gamepad needs no Steer button, because its stick always steers.
    if device == Device::Keyboard {
        let steer = "Steer directly\n{Pan} runs, {Jump} jumps, and {UseNearest} uses what is near.";
        row.extend([Button::new("steer", "Steer")
            .primary(is_steering)
            .tooltip(steer)
            .taps(Action::Steer)]);
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestGame;

    #[test]
    fn a_leader_who_passes_the_lead_waits_only_if_all_the_others_do() {
        for (waiting, stays) in [(&[1][..], false), (&[1, 2], true)] {
            let mut battle = TestGame::roaming("WRE....", "");
            for unit in waiting.iter().copied().map(UnitId) {
                let at = Some(battle.field()[unit].cell());
                battle
                    .order(BattleOrder::HoldPosition { unit, at })
                    .unwrap();
            }
            for order in Vec::from_iter(pass_the_lead(battle.field(), UnitId(2))) {
                battle.order(order).unwrap();
            }
            assert_eq!(battle.field()[UnitId(0)].motion.post.is_some(), stays);
        }
    }
}
