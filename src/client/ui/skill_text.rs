//! A skill in words. The numbers come from its data, so they cannot go stale.

use super::counted;
use crate::content::{ActionEvent, Content, KnockDirection, Reach, Skill, StatusEffect, Targeting};

/// Its name, then one fact a line.
pub(crate) fn describe(skill: &Skill, content: &Content) -> String {
    let mut lines = vec![targeting(&skill.targeting)];
    lines.extend(
        skill
            .sequence
            .iter()
            .filter_map(|event| effect(event, content)),
    );
    if skill.cooldown > 1 {
        lines.push(format!("Once in {}", counted(skill.cooldown, "round")));
    }
    lines.extend(
        skill
            .uses
            .map(|uses| format!("{} between camps", counted(uses, "use"))),
    );
    format!("{}\n{}\n• {}", skill.name, skill.about, lines.join("\n• "))
}

fn targeting(targeting: &Targeting) -> String {
    match targeting {
        Targeting::Oneself => "On yourself".into(),
        Targeting::Melee {
            reach: Reach::Short,
        } => "One neighbour".into(),
        Targeting::Melee { reach: Reach::Long } => "One target, up to two cells away".into(),
        Targeting::Unit { range } => format!("One target within {range}"),
        Targeting::Around { radius } => format!("All within {radius} of you"),
        Targeting::Burst { range, radius } => {
            format!("All within {radius} of a cell up to {range} away")
        }
        Targeting::Cone { range, angle } => format!("A {angle}° cone, {range} long"),
        Targeting::Line { range, .. } => format!("A line up to {range} long"),
        Targeting::Landing { range, radius } => {
            format!("Land up to {range} away, on all within {radius}")
        }
    }
}

fn effect(event: &ActionEvent, content: &Content) -> Option<String> {
    Some(match event {
        ActionEvent::Damage { amount } => format!("{amount} damage"),
        ActionEvent::Heal { amount } => format!("Heals {amount}"),
        ActionEvent::Knock { cells, direction } => {
            format!(
                "Knocks {} {}",
                counted(*cells, "cell"),
                if *direction == KnockDirection::Away {
                    "back"
                } else {
                    "aside"
                }
            )
        }
        ActionEvent::Status { id, rounds } => {
            let status = &content.statuses[id];
            let effects: Vec<_> = status
                .effects
                .iter()
                .map(|&effect| status_effect(effect))
                .collect();
            format!(
                "{} for {}: {}",
                status.name,
                counted(*rounds, "round"),
                effects.join(", ")
            )
        }
        _ => return None,
    })
}

fn status_effect(effect: StatusEffect) -> String {
    match effect {
        StatusEffect::NoMove => "cannot move".into(),
        StatusEffect::NoAction => "cannot attack".into(),
        StatusEffect::Burn(amount) => format!("{amount} damage a round"),
        StatusEffect::Guard(amount) => format!("{amount} less from each blow"),
    }
}
