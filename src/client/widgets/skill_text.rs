//! Describes skills, feats and statuses in words. The numbers come from their data, so they cannot
//! go stale.

use crate::content::{
    ActionEvent, Affects, Content, Feat, KnockDirection, MeleeReach, Skill, SkillModifier,
    Stacking, Status, StatusEffect, Targeting, counted,
};
use crate::step::Ticks;
use crate::tactics::{ActiveStatus, Battlefield, Phase};

/// Describes a wait in seconds or in rounds, according to the clock that is running.
pub(crate) fn time_until(time: Ticks, field: &Battlefield) -> String {
    if field.phase == Phase::Live {
        format!("{:.1}\u{a0}s", time.seconds_after(field.now))
    } else {
        counted(time.rounds_after(field.now), "round")
    }
}

/// Returns a skill's tooltip: its name, and then one fact a line.
pub(crate) fn describe(skill: &Skill, content: &Content, in_seconds: bool) -> String {
    let lasting = |rounds| {
        if in_seconds {
            format!("{} s", Ticks::rounds(rounds).seconds_after(Ticks(0)))
        } else {
            counted(rounds, "round")
        }
    };
    let mut lines = vec![targeting(&skill.targeting)];
    lines.extend(
        skill
            .sequence
            .iter()
            .filter_map(|event| effect(event, content)),
    );
    if skill.delay > 0 {
        lines.push(format!("Marks its cells {} ahead", lasting(skill.delay)));
    }
    if skill.cooldown > u32::from(!in_seconds) {
        lines.push(format!("Once in {}", lasting(skill.cooldown)));
    }
    lines.extend(
        skill
            .uses
            .map(|uses| format!("{} between camps", counted(uses, "use"))),
    );
    format!("{}\n{}\n• {}", skill.name, skill.about, lines.join("\n• "))
}

/// Returns a skill's effects in a few words each.
pub(crate) fn in_brief(skill: &Skill, content: &Content) -> String {
    let effects = skill.sequence.iter().filter_map(|event| match event {
        ActionEvent::Status { id, .. } => Some(content.statuses[id].name.clone()),
        ActionEvent::Kindle => None,
        ActionEvent::Trail { .. } => Some("Leaves a trail".into()),
        other => effect(other, content),
    });
    effects.collect::<Vec<_>>().join(", ").to_lowercase()
}

pub(crate) fn feat(feat: &Feat, content: &Content) -> String {
    let skill = &content.skills[&feat.skill];
    let changes = feat.changes.iter().filter_map(|change| match change {
        SkillModifier::Range(by) => Some(format!("{by:+} range")),
        SkillModifier::Radius(by) => Some(format!("{by:+} radius")),
        SkillModifier::Angle(by) => Some(format!(
            "{}° {}",
            by.abs(),
            if *by < 0 { "narrower" } else { "wider" }
        )),
        SkillModifier::Cooldown(by) => Some(format!(
            "ready {} {}",
            counted(by.unsigned_abs(), "round"),
            if *by < 0 { "sooner" } else { "later" }
        )),
        SkillModifier::Uses(by) => Some(format!("{by:+} uses")),
        SkillModifier::Amount(by) => Some(format!(
            "{by:+} {}",
            if skill.affects == Affects::Friends {
                "healing"
            } else {
                "damage"
            }
        )),
        SkillModifier::Knock(by) => Some(format!(
            "knocks {} {}",
            counted(by.unsigned_abs(), "cell"),
            if *by < 0 { "less" } else { "farther" }
        )),
        SkillModifier::Add(ActionEvent::Status { id, rounds }) => Some(format!(
            "{} for {}",
            content.statuses[id].name,
            counted(*rounds, "round")
        )),
        SkillModifier::Add(event) => effect(event, content),
    });
    format!(
        "{}: {}",
        skill.name,
        changes.collect::<Vec<_>>().join(", ").to_lowercase()
    )
}

pub(crate) fn active_status(
    active: &ActiveStatus,
    field: &Battlefield,
    content: &Content,
) -> String {
    status(
        &content.statuses[&active.id],
        &time_until(active.until, field),
        active.stacks,
    )
}

fn status(status: &Status, lasting: &str, doses: u32) -> String {
    let effects: Vec<_> = status
        .effects
        .iter()
        .map(|effect| status_effect(effect.times(doses)))
        .collect();
    let stacking = match status.stacking {
        Stacking::Refresh => "does not stack".into(),
        Stacking::Extend => "rounds add up".into(),
        Stacking::Stack(most) => format!("stacks: {doses} of {most}"),
    };
    format!(
        "{} for {}: {} ({stacking})",
        status.name,
        lasting,
        effects.join(", ")
    )
}

fn targeting(targeting: &Targeting) -> String {
    match targeting {
        Targeting::Oneself => "On yourself".into(),
        Targeting::Melee {
            reach: MeleeReach::Short,
        } => "One neighbour".into(),
        Targeting::Melee {
            reach: MeleeReach::Long,
        } => "One target, up to two cells away".into(),
        Targeting::Unit { range } => format!("One target within {range}"),
        Targeting::Around { radius } => format!("All within {radius} of you"),
        Targeting::Burst { range, radius } => {
            format!("All within {radius} of a cell up to {range} away")
        }
        Targeting::Cone { range, angle } => format!("A {angle}° cone, {range} long"),
        Targeting::Line { range, .. } => format!("A line up to {range} long"),
        Targeting::Ledge { range } => {
            format!("The top of a cliff within {range}, and the friend at its foot")
        }
        Targeting::Landing {
            range, radius: 0, ..
        } => format!("Land up to {range} away"),
        Targeting::Landing { range, radius, .. } => {
            format!("Land up to {range} away, on all within {radius}")
        }
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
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
            status(&content.statuses[id], &counted(*rounds, "round"), 1)
        }
        ActionEvent::Trail { status: id, rounds } => format!(
            "Leaves a trail. {}",
            status(&content.statuses[id], &counted(*rounds, "round"), 1)
        ),
        ActionEvent::Lift => "Lifts a friend".into(),
        ActionEvent::Kindle => "Lights braziers, burns brambles".into(),
        ActionEvent::Summon { kind, count } => {
            format!("Raises {} × {count}", content.units[kind].name)
        }
        ActionEvent::ChangeTerrain { from, to } => {
            format!("Turns {} to {}", from.name(), to.name())
        }
        ActionEvent::Dash
        | ActionEvent::Leap
        | ActionEvent::Projectile(_)
        | ActionEvent::Animate(_)
        | ActionEvent::Sound(_)
        | ActionEvent::Particles(_)
        | ActionEvent::Shake(_)
        | ActionEvent::Wait(_) => return None,
    })
}

fn status_effect(effect: StatusEffect) -> String {
    match effect {
        StatusEffect::NoMove => "cannot move".into(),
        StatusEffect::NoAction => "cannot attack".into(),
        StatusEffect::Burn(amount) => format!("{amount} damage a round"),
        StatusEffect::Slow(amount) => format!("{amount} less speed"),
        StatusEffect::Guard(amount) => format!("{amount} less from each blow"),
    }
}
