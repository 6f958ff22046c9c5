//! Checks a level's script: that every id names something, and every cell and number is in range.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeSet;

use super::file::LevelFile;
use super::interactables::within_limit;
use super::objectives::{check_area, check_reinforcements};
use crate::content::{Content, Report, Reward, ScriptAction, Side, Trigger, TriggerEvent, limits};
use crate::grid::{Cell, Grid, Mover};

/// Checks the dialogue and triggers. `units` is how many units the level starts with.
pub(super) fn check(
    file: &LevelFile,
    grid: Option<&Grid>,
    mut units: u64,
    content: &Content,
    report: &mut Report,
) {
    let lines: BTreeSet<_> = within_limit(&file.dialogue, "dialogue", report)
        .map(|(_, line)| &line.id)
        .collect();
    for (path, id) in file.line_references() {
        if !lines.contains(id) {
            report.unknown_id(path, "line", id, lines.iter().copied());
        }
    }
    for (i, line) in file.dialogue.iter().enumerate() {
        let most = format!("a line offers at most {} choices", limits::CHOICES);
        report.require(
            line.choices.len() <= limits::CHOICES,
            format!("dialogue.{i}.choices"),
            &most,
        );
    }
    for (i, trigger) in within_limit(&file.triggers, "triggers", report) {
        check_trigger(trigger, &format!("triggers.{i}"), grid, report);
    }
    let labels = file.labels();
    for (path, id) in file.label_references() {
        if !labels.contains_key(&id) {
            report.unknown_id(path, "unit id", &id, labels.keys().copied());
        }
    }
    let placed: BTreeSet<_> = file
        .things
        .iter()
        .map(|thing| (thing.is.noun(), thing.at))
        .collect();
    for (path, action) in file.script_actions() {
        let mut names = |noun, at: Cell| {
            report.require(
                placed.contains(&(noun, at)),
                &path,
                &format!("there is no {noun} on {at}"),
            )
        };
        match action {
            ScriptAction::Open(gate) => _ = names("gate", *gate),
            ScriptAction::Walk { person, to } => {
                names("person", *person);
                if let Some(fault) = grid.and_then(|grid| grid.why_cannot_stand(*to, Mover::WALKER))
                {
                    report.error(format!("{path}.to"), fault);
                }
            }
            ScriptAction::Give(Reward::Points(points)) => {
                _ = report.within(format!("{path}.points"), *points, 0..=limits::POINTS)
            }
            ScriptAction::Give(Reward::Skill(skill)) => {
                content.check_teachable(skill, &path, report)
            }
            ScriptAction::Fight(enemies) => {
                if !check_reinforcements(
                    enemies,
                    &format!("{path}.0"),
                    grid,
                    &mut units,
                    content,
                    report,
                ) {
                    return;
                }
            }
            ScriptAction::Give(Reward::Relic(relic)) => {
                _ = content.relics.resolve(relic, &path, report)
            }
            ScriptAction::Damage { amount, .. } => {
                _ = report.within(format!("{path}.amount"), *amount, 0..=limits::HEALTH)
            }
            ScriptAction::Status { id, rounds, .. } => {
                content.statuses.resolve(id, format!("{path}.id"), report);
                report.within(
                    format!("{path}.rounds"),
                    rounds.unwrap_or(1),
                    1..=limits::ROUNDS,
                );
            }
            ScriptAction::Cure { id, .. } => {
                _ = content.statuses.resolve(id, format!("{path}.id"), report)
            }
            ScriptAction::Send { unit, to } => {
                let is_an_ally = labels
                    .get(unit)
                    .is_none_or(|sides| sides.contains(&Side::Ally));
                report.require(
                    is_an_ally,
                    format!("{path}.unit"),
                    "only an ally can be sent",
                );
                let sent = file
                    .allies
                    .iter()
                    .filter(|ally| ally.id.as_ref() == Some(unit));
                let mut movers =
                    sent.filter_map(|ally| Some(content.units.get(&ally.kind)?.mover()));
                if let Some(fault) = movers.find_map(|mover| grid?.why_cannot_stand(*to, mover)) {
                    report.error(format!("{path}.to"), fault);
                }
            }
            ScriptAction::Lose
            | ScriptAction::Set(_)
            | ScriptAction::Clear(_)
            | ScriptAction::Unlock(_)
            | ScriptAction::Give(Reward::Health)
            | ScriptAction::Talk(_)
            | ScriptAction::Win => {}
        }
    }
}

fn check_trigger(trigger: &Trigger, path: &str, grid: Option<&Grid>, report: &mut Report) {
    if let Some(at) = trigger.at {
        check_area(grid, at, trigger.radius, path, report);
        report.require(
            trigger.on.is_none(),
            format!("{path}.at"),
            "a trigger has an `on` or an `at`, not both; `on: Reaches(…)` has a cell of its own",
        );
    }
    let on = &format!("{path}.on");
    match trigger.on {
        Some(TriggerEvent::Round(round)) => _ = report.within(on, round, 1..=limits::ROUNDS),
        Some(TriggerEvent::Wounded { below, .. }) => {
            _ = report.within(format!("{on}.below"), below, 1..=100)
        }
        Some(TriggerEvent::Reaches { at, radius, .. }) => {
            _ = check_area(grid, at, radius, on, report)
        }
        Some(TriggerEvent::Falls(_) | TriggerEvent::Victory) | None => {}
    }
}
