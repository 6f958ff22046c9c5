//! Objectives that can never be met, and triggers that can never do anything.

use super::playthrough::Visit;
use crate::content::{
    Content, Id, Level, Objective, Report, ScriptAction, Side, StatusEffect, TriggerEvent,
    UnitLabel,
};
use crate::grid::{Cell, Regions};

pub(super) fn check(level: &Level, visit: &Visit, content: &Content, report: &mut Report) {
    let file = &level.origin.file;
    for (path, entry) in file.all_objectives() {
        match entry.is {
            // A `Win` can stand in for an objective that is required.
            _ if visit.outlook.may_win && !entry.optional => {}
            Objective::Slay(ref label) => check_target(level, label, visit, content, &path, report),
            Objective::Escort {
                ref unit,
                at,
                radius,
            } => check_escort(level, unit, (at, radius), &path, report),
            ref objective if visit.may_meet(objective) => {}
            Objective::ReachExit { at, radius } => {
                for hero in visit.outlook.reach.kept_from(at, radius) {
                    report.warning(
                        &path,
                        format!(
                            "`{}` has no way to the exit",
                            visit.party[hero].character.kind
                        ),
                    );
                }
            }
            Objective::Hold { at, .. } => report.warning(path, format!("no hero can get to {at}")),
            _ => {
                let win = file
                    .script_actions()
                    .find(|(_, deed)| **deed == ScriptAction::Win);
                report.warning(
                    win.map_or(path, |(path, _)| path),
                    "the level cannot be won: the story never leads to a `Win`",
                );
            }
        }
    }
    let on_victory = level
        .triggers
        .iter()
        .enumerate()
        .filter(|(_, trigger)| trigger.on == Some(TriggerEvent::Victory));
    let on_victory = on_victory.map(|(i, trigger)| (format!("triggers.{i}.deeds"), &trigger.deeds));
    let rewards = file
        .objectives
        .iter()
        .enumerate()
        .map(|(i, entry)| (format!("objectives.{i}.reward"), &entry.reward));
    for (path, deeds) in on_victory.chain(rewards) {
        for (i, deed) in deeds.iter().enumerate() {
            if matches!(
                deed,
                ScriptAction::Fight(_)
                    | ScriptAction::Damage { .. }
                    | ScriptAction::Win
                    | ScriptAction::Lose
            ) {
                report.warning(
                    format!("{path}.{i}"),
                    "this does nothing, since the battle is over by then",
                );
            }
        }
    }
}

/// Warns of a unit that must be slain, and that is warded for good or is an object out of reach.
fn check_target(
    level: &Level,
    label: &Id<UnitLabel>,
    visit: &Visit,
    content: &Content,
    path: &str,
    report: &mut Report,
) {
    let actions = || {
        level
            .origin
            .file
            .script_actions()
            .map(|(_, action)| action)
            .filter(|action| action.label() == Some(label))
    };
    for action in actions() {
        if let ScriptAction::Status {
            id, rounds: None, ..
        } = action
            && content.statuses[id].effects.contains(&StatusEffect::Immune)
            && !actions()
                .any(|other| matches!(other, ScriptAction::Cure { id: cured, .. } if cured == id))
        {
            report.warning(
                path,
                format!("`{label}` is made immune by `{id}`, and no `Cure` takes that away"),
            );
        }
    }
    let mut objects = level
        .units
        .iter()
        .filter(|unit| unit.side == Side::Object && unit.label.as_ref() == Some(label));
    if let Some(object) = objects.find(|object| !visit.outlook.reach.can_hurt(object.footprint())) {
        report.warning(
            path,
            format!("no hero can get at `{label}` on {}", object.cell),
        );
    }
}

/// Warns of an ally that must be escorted, and that is never sent to the place or has no way there.
fn check_escort(
    level: &Level,
    label: &Id<UnitLabel>,
    (at, radius): (Cell, u32),
    path: &str,
    report: &mut Report,
) {
    let is_there = |cell: Cell| level.grid.is_around(at, radius, cell);
    let sent_to = level
        .origin
        .file
        .script_actions()
        .filter_map(|(_, action)| match action {
            ScriptAction::Send { unit, to } if unit == label => Some(*to),
            _ => None,
        });
    let sent_to: Vec<_> = sent_to.collect();
    let Some(ally) = level
        .units
        .iter()
        .find(|unit| unit.side == Side::Ally && unit.label.as_ref() == Some(label))
    else {
        return;
    };
    // Platforms and skills can make a way, so the ground is judged only where the level has no things.
    let has_a_way = |goal| {
        !level.things.is_empty() || Regions::of(&level.grid, ally.mover).connects(ally.cell, goal)
    };
    match ally
        .goes_to
        .into_iter()
        .chain(sent_to)
        .find(|&goal| is_there(goal))
    {
        None if is_there(ally.cell) => {}
        None => report.warning(
            path,
            format!("nothing sends `{label}` to {at}: give it a `goes_to`, or a `Send` deed"),
        ),
        Some(goal) if !has_a_way(goal) => report.warning(
            path,
            format!("`{label}` has no way from {} to {goal}", ally.cell),
        ),
        Some(_) => {}
    }
}
