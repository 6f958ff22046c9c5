//! The panel that says how a battle ended, and what can be done next.

use crate::campaign::{Fight, Order};
use crate::client::input::Action;
use crate::client::widgets;
use crate::client::widgets::hud::BattleSummary;
use crate::client::widgets::{Button, theme};
use crate::content::{Combat, Content, Interactable, InteractableKind, Objective, Side, counted};
use crate::step::Ticks;
use crate::tactics::{BattleOrder, Battlefield, Verdict};

/// Returns the order that the main button gives. The party stays if an altar or a crystal has yet
/// to be used.
pub(crate) fn order_after(verdict: Verdict, field: &Battlefield, has_a_reward: bool) -> Order {
    match verdict {
        Verdict::Defeat if field.may_respawn() => Order::Battle(BattleOrder::Respawn),
        Verdict::Defeat => Order::Retry,
        Verdict::Victory if has_a_reward => Order::Battle(BattleOrder::StayAfterVictory),
        Verdict::Victory => Order::MoveOn,
    }
}

pub(super) fn summarise(
    (verdict, fight): (Verdict, Fight),
    field: &Battlefield,
    (may_stay, reward): (bool, Option<&Interactable>),
    content: &Content,
) -> BattleSummary {
    let slain = field
        .all_units()
        .iter()
        .filter(|unit| unit.side == Side::Enemy && !unit.is_alive())
        .count();
    let rounds = match field.combat {
        Combat::Turns => counted(field.round_of_battle(), "round"),
        Combat::Live => counted(field.now.seconds_after(Ticks(0)) as u32, "second"),
    };
    let reward = reward.filter(|_| verdict == Verdict::Victory);
    let onward = reward.map_or(Button::new("footprints", "Continue"), |_| {
        Button::new("binoculars", "Look around")
    });
    let (title, text, button) = match verdict {
        Verdict::Victory if field.objective == Objective::Roam => (
            "It is done",
            "The party has done what it came for.".into(),
            onward,
        ),
        Verdict::Victory => (
            "The field is yours",
            format!("{slain} laid to rest in {rounds}."),
            onward,
        ),
        Verdict::Defeat if field.heroes().next().is_some() => (
            "The party is cut off",
            "The enemy holds the field, and there is no way back.".into(),
            Button::new("arrow_counter_clockwise", "Try again"),
        ),
        Verdict::Defeat if field.may_respawn() => (
            "The party has fallen",
            "The slain stay slain, but the wounded mend.".into(),
            Button::new("flag_checkered", "Rise again"),
        ),
        Verdict::Defeat => (
            "The party has fallen",
            "Walls and friends close slots. Choose your ground.".into(),
            Button::new("arrow_counter_clockwise", "Try again"),
        ),
    };

    let main = button
        .primary(true)
        .key(Action::Confirm)
        .wide()
        .orders(order_after(verdict, field, reward.is_some()));
    let other = match (verdict, reward) {
        (Verdict::Victory, _) if !may_stay => None,
        (Verdict::Victory, Some(_)) => Some(
            Button::new("footprints", "Leave it")
                .wide()
                .orders(Order::MoveOn),
        ),
        (Verdict::Victory, None) => Some(
            Button::new("binoculars", "Stay and look around")
                .wide()
                .orders(Order::Battle(BattleOrder::StayAfterVictory)),
        ),
        (Verdict::Defeat, _) => {
            (fight != Fight::Level).then(|| widgets::fall_back_button().orders(Order::FallBack))
        }
    };
    BattleSummary {
        title,
        color: if verdict == Verdict::Victory {
            theme::AMBER
        } else {
            theme::DANGER
        },
        text,
        reward: reward.map(|reward| match &reward.is {
            InteractableKind::Altar { skill } => {
                format!("An altar here teaches {}.", content.skills[skill].name)
            }
            _ => "A crystal here holds a feat point.".into(),
        }),
        actions: [main].into_iter().chain(other).collect(),
    }
}
