//! Describes skills, reactions, feats, relics and statuses in words. The numbers come from their data, so they cannot
//! go stale.

use crate::content::{
    ActionEvent, Affects, Content, KnockDirection, MeleeReach, Modifiers, Reaction, ReactionEvent,
    Relic, Skill, SkillModifier, Stacking, Status, StatusEffect, Targeting, counted,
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
        with_places_summed(&skill.sequence)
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
    all_in_brief(&skill.sequence, content)
}

fn all_in_brief(events: &[ActionEvent], content: &Content) -> String {
    let events = with_places_summed(events);
    let effects = events
        .iter()
        .filter_map(|event| brief_effect(event, content));
    effects.collect::<Vec<_>>().join(", ").to_lowercase()
}

/// Returns the events with one `Place` for each kind, since a relic may add more of what its skill places.
fn with_places_summed(events: &[ActionEvent]) -> Vec<ActionEvent> {
    let mut summed = Vec::new();
    for event in events {
        let earlier = summed.iter_mut().find_map(|it| match (it, event) {
            (
                ActionEvent::Place { kind, count },
                ActionEvent::Place {
                    kind: same,
                    count: more,
                },
            ) if kind == same => Some((count, more)),
            _ => None,
        });
        match earlier {
            Some((count, more)) => *count += more,
            None => summed.push(event.clone()),
        }
    }
    summed
}

/// Only names a status, since a status may describe a skill that gives it in its turn.
fn brief_effect(event: &ActionEvent, content: &Content) -> Option<String> {
    match event {
        ActionEvent::Status { id, .. } => Some(content.statuses[id].name.clone()),
        ActionEvent::Kindle => None,
        ActionEvent::Trail { status, .. } => Some(format!(
            "Leaves a trail ({})",
            content.statuses[status].name
        )),
        other => effect(other, content),
    }
}

/// Says when a reaction comes, and what its `skill` does.
pub(crate) fn reaction(reaction: &Reaction, skill: &Skill, content: &Content) -> String {
    let when = match reaction.on {
        ReactionEvent::Falls => "On falling".into(),
        ReactionEvent::Hit => "When hurt".into(),
        ReactionEvent::Kills => "On a kill".into(),
        ReactionEvent::Collides => "When knocked into something".into(),
        ReactionEvent::FoeMoves { within } => {
            format!("When a foe moves within {}", counted(within, "cell"))
        }
        ReactionEvent::PhaseStart => "Each round".into(),
    };
    let whom = match (skill.targeting.radius(), skill.affects) {
        (Some(0), _) => ", on that cell".into(),
        (Some(radius), Affects::All) => format!(", to everyone within {}", counted(radius, "cell")),
        (Some(radius), Affects::Foes) => format!(", to foes within {}", counted(radius, "cell")),
        (Some(radius), Affects::Friends) => {
            format!(", to friends within {}", counted(radius, "cell"))
        }
        (None, Affects::Friends) => String::new(),
        (None, _) if skill.targeting == Targeting::Oneself => String::new(),
        (None, _) => match reaction.on {
            ReactionEvent::Hit => ", to the attacker".into(),
            ReactionEvent::FoeMoves { .. } => ", to that foe".into(),
            ReactionEvent::Falls
            | ReactionEvent::Kills
            | ReactionEvent::Collides
            | ReactionEvent::PhaseStart => String::new(),
        },
    };
    let how_often = match (reaction.on, reaction.per_round) {
        (ReactionEvent::Falls | ReactionEvent::PhaseStart, _) => String::new(),
        (_, 1) => " (once a round)".into(),
        (_, 2) => " (twice a round)".into(),
        (_, times) => format!(" ({times} times a round)"),
    };
    format!("{when}{whom}{how_often}: {}", in_brief(skill, content))
}

pub(crate) fn relic(relic: &Relic, content: &Content) -> String {
    format!("{}: {}", relic.name, modifiers(relic.modifiers(), content))
}

/// Says all that a feat, a relic or a status does.
pub(crate) fn modifiers(modifiers: Modifiers, content: &Content) -> String {
    let skill = modifiers.skill.map(|id| &content.skills[id]);
    let changes: Vec<_> = modifiers
        .changes
        .iter()
        .filter_map(|it| change(it, skill, content))
        .collect();
    let changes = (!changes.is_empty()).then(|| {
        format!(
            "{}: {}",
            skill.map_or("Every skill", |skill| &skill.name),
            changes.join(", ").to_lowercase()
        )
    });
    let reactions = modifiers
        .reactions
        .iter()
        .map(|it| reaction(it, &content.skills[&it.skill], content));
    modifiers
        .effects()
        .map(status_effect)
        .chain(changes)
        .chain(reactions)
        .collect::<Vec<_>>()
        .join("; ")
}

fn change(change: &SkillModifier, skill: Option<&Skill>, content: &Content) -> Option<String> {
    Some(match change {
        SkillModifier::Range(by) => format!("{by:+} range"),
        SkillModifier::Radius(by) => format!("{by:+} radius"),
        SkillModifier::Angle(by) => format!(
            "{}° {}",
            by.abs(),
            if *by < 0 { "narrower" } else { "wider" }
        ),
        SkillModifier::Cooldown(by) => format!(
            "ready {} {}",
            counted(by.unsigned_abs(), "round"),
            if *by < 0 { "sooner" } else { "later" }
        ),
        SkillModifier::Uses(by) => format!("{by:+} uses"),
        SkillModifier::Amount(by) => format!(
            "{by:+} {}",
            match skill.map(|skill| skill.affects) {
                Some(Affects::Friends) => "healing",
                Some(_) => "damage",
                None => "damage and healing",
            }
        ),
        SkillModifier::Knock(by) => format!(
            "knocks {} {}",
            counted(by.unsigned_abs(), "cell"),
            if *by < 0 { "less" } else { "farther" }
        ),
        SkillModifier::Add(ActionEvent::Status { id, rounds }) => format!(
            "{} for {}",
            content.statuses[id].name,
            counted(*rounds, "round")
        ),
        SkillModifier::Add(ActionEvent::Place { kind, count }) => {
            format!("also places {} × {count}", content.units[kind].name)
        }
        SkillModifier::Add(event) => return brief_effect(event, content),
    })
}

pub(crate) fn active_status(
    active: &ActiveStatus,
    field: &Battlefield,
    content: &Content,
) -> String {
    let own = &content.statuses[&active.id];
    match active.is_lasting() {
        true => format!(
            "{}: {}",
            own.name,
            modifiers(own.modifiers(active.stacks), content)
        ),
        false => status(
            own,
            &time_until(active.until, field),
            active.stacks,
            content,
        ),
    }
}

fn status(status: &Status, lasting: &str, doses: u32, content: &Content) -> String {
    let stacking = match status.stacking {
        Stacking::Refresh => "does not stack".into(),
        Stacking::Extend => "rounds add up".into(),
        Stacking::Stack(most) => format!("stacks: {doses} of {most}"),
    };
    format!(
        "{} for {}: {} ({stacking})",
        status.name,
        lasting,
        modifiers(status.modifiers(doses), content)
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
        Targeting::Burst { range, radius: 0 } => format!("One cell up to {range} away"),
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
        ActionEvent::Knock { cells, direction } => match direction {
            KnockDirection::Away => format!("Knocks {} back", counted(*cells, "cell")),
            KnockDirection::Aside => format!("Knocks {} aside", counted(*cells, "cell")),
            KnockDirection::Toward => format!("Pulls {}", counted(*cells, "cell")),
        },
        ActionEvent::Swap => "Trades places".into(),
        ActionEvent::Place { kind, count: 1 } => format!("Places {}", content.units[kind].name),
        ActionEvent::Place { kind, count } => {
            format!("Places {} × {count}", content.units[kind].name)
        }
        ActionEvent::ChangeHeight { by } => format!(
            "{} the ground {}",
            if *by < 0 { "Sinks" } else { "Raises" },
            counted(by.unsigned_abs().into(), "level")
        ),
        ActionEvent::Only(whom, events) => format!(
            "To {}: {}",
            if *whom == Affects::Friends {
                "friends"
            } else {
                "foes"
            },
            all_in_brief(events, content)
        ),
        ActionEvent::Status { id, rounds } => status(
            &content.statuses[id],
            &counted(*rounds, "round"),
            1,
            content,
        ),
        ActionEvent::Trail { status: id, rounds } => format!(
            "Leaves a trail. {}",
            status(
                &content.statuses[id],
                &counted(*rounds, "round"),
                1,
                content
            )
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
        StatusEffect::Immune => "cannot be hurt".into(),
        StatusEffect::Power(amount) => format!("{amount:+} damage"),
        StatusEffect::Haste(amount) => format!("+{amount} speed"),
        StatusEffect::Health(amount) => format!("+{amount} health"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::content;

    #[test]
    fn what_a_relic_adds_to_a_skill_that_places_things_is_told_as_one_number() {
        let content = content();
        let mut skill = Skill::clone(&content.skills[&"palisade".into()]);
        skill.sequence.push(ActionEvent::Place {
            kind: "stakes".into(),
            count: 3,
        });
        assert_eq!(in_brief(&skill, &content), "places stakes × 5");
        assert_eq!(describe(&skill, &content, false).matches('×').count(), 1);
    }
}
