//! The panel that says how a battle ended, and what can be done next.

use super::objectives;
use crate::campaign::Order;
use crate::client::input::Action;
use crate::client::widgets;
use crate::client::widgets::Button;
use crate::client::widgets::hud::BattleSummary;
use crate::content::{Combat, Content, Interactable, Level, Reward, Scenario, counted};
use crate::step::Ticks;
use crate::tactics::{BattleOrder, Battlefield, Decider, Verdict};

/// Returns the order that the main button gives. The party stays if an altar or a crystal has yet
/// to be used.
pub(crate) fn order_after(
    verdict: Verdict,
    field: &Battlefield,
    scenario: &Scenario,
    has_a_reward: bool,
) -> Order {
    match verdict {
        Verdict::Defeat if field.may_respawn() => Order::Battle(BattleOrder::Respawn),
        Verdict::Defeat => Order::after_defeat(scenario)[0].clone(),
        Verdict::Victory if has_a_reward => Order::Battle(BattleOrder::StayAfterVictory),
        Verdict::Victory => Order::MoveOn,
    }
}

pub(super) fn summarise(
    verdict: Verdict,
    (level, field): (&Level, &Battlefield),
    (may_stay, reward): (bool, Option<&Interactable>),
    (scenario, content): (&Scenario, &Content),
) -> BattleSummary {
    let (slain, ending) = (
        field.enemies_slain(),
        objectives::ending(verdict, level, field, content),
    );
    let rounds = match field.combat {
        Combat::Turns => counted(field.round_of_battle(), "round"),
        Combat::Live => counted(field.now.seconds_after(Ticks(0)) as u32, "second"),
    };
    let reward = reward.filter(|_| verdict == Verdict::Victory);
    let onward = reward.map_or(Button::new("footprints", "Continue"), |_| {
        Button::new("eye", "Look around")
    });
    let after_defeat = Order::after_defeat(scenario);
    let try_again = if after_defeat.contains(&Order::Retry) {
        Button::new("arrow_counter_clockwise", "Try again")
    } else {
        Button::new("skull", "It ends here")
    };
    let (title, text, button) = match verdict {
        Verdict::Victory if level.is_for_roaming() => (
            "It is done",
            ending.unwrap_or("The party has done what it came for.".into()),
            onward,
        ),
        Verdict::Victory => (
            "The field is yours",
            ending
                .into_iter()
                .chain([format!("{slain} defeated in {rounds}.")])
                .collect::<Vec<_>>()
                .join("\n"),
            onward,
        ),
        Verdict::Defeat
            if matches!(
                field.progress.decided_by,
                Some(
                    Decider::Objective(_)
                        | Decider::Trigger(_)
                        | Decider::Dialogue
                        | Decider::Stranded
                )
            ) =>
        {
            ("The battle is lost", ending.unwrap_or_default(), try_again)
        }
        Verdict::Defeat if field.heroes().next().is_some() => (
            "The party is cut off",
            ending.unwrap_or("The enemy holds the field, and there is no way back.".into()),
            try_again,
        ),
        Verdict::Defeat if field.may_respawn() => (
            "The party has fallen",
            "The slain stay slain, but the wounded mend.".into(),
            Button::new("banner", "Rise again"),
        ),
        Verdict::Defeat => (
            "The party has fallen",
            ending.unwrap_or("Walls and friends close slots. Choose your ground.".into()),
            try_again,
        ),
    };

    let main = button
        .primary(true)
        .key(Action::Confirm)
        .wide()
        .orders(order_after(verdict, field, scenario, reward.is_some()));
    let other = match (verdict, reward) {
        (Verdict::Victory, _) if !may_stay => None,
        (Verdict::Victory, Some(_)) => Some(
            Button::new("footprints", "Leave it")
                .wide()
                .orders(Order::MoveOn),
        ),
        (Verdict::Victory, None) => Some(
            Button::new("eye", "Stay and look around")
                .wide()
                .orders(Order::Battle(BattleOrder::StayAfterVictory)),
        ),
        (Verdict::Defeat, _) => after_defeat
            .contains(&Order::FallBack)
            .then(|| widgets::fall_back_button().orders(Order::FallBack)),
    };
    let earned = (verdict == Verdict::Victory).then(|| objectives::rewards(level, field, content));
    let waiting = reward.and_then(|thing| match thing.is.reward()? {
        Reward::Skill(skill) => Some(format!(
            "An altar here teaches {}.",
            content.skills[&skill].name
        )),
        Reward::Points(points) => Some(format!(
            "A crystal here holds {}.",
            counted(points, "feat point")
        )),
        Reward::Relic(_) | Reward::Health => None,
    });
    BattleSummary {
        title,
        is_a_defeat: verdict == Verdict::Defeat,
        text,
        rewards: earned.into_iter().flatten().chain(waiting).collect(),
        actions: [main].into_iter().chain(other).collect(),
    }
}
