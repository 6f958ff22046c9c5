//! The enemies, exits, checkpoints, triggers, patrol stops and things that nobody can get to, and
//! the jumps that do not land.

use std::collections::BTreeMap;

use super::reachability::Reachability;
use crate::content::{
    Content, Diagnostics, Id, InteractableKind, Level, Objective, Report, Spawn, UnitKind,
    WaveTiming,
};
use crate::grid::{Cell, Jump, Regions};
use crate::tactics::{Battlefield, Checkpoints};

pub(super) fn check(
    level: &Level,
    party: &[Spawn],
    arrivals: &[Cell],
    content: &Content,
    diagnostics: &mut Diagnostics,
) {
    let (file, mut report) = (&level.origin.file, level.origin.report());
    let jumps = check_jumps(level, party, content, &mut report);
    let reaches = Reachability::of_party(level, party, arrivals, &jumps, content);
    let anyone_gets = |at, radius| reaches.iter().any(|reach| reach.comes_within(at, radius));
    let check_enemy = |kind: &Id<UnitKind>, at: Cell, path: String, report: &mut Report| {
        if !report.is_full() && !reaches.iter().any(|reach| reach.can_strike(at)) {
            report.warning(path, format!("no hero can get at the `{kind}` on {at}"));
        }
    };

    if let Objective::ReachExit { at, radius } = level.objective {
        let stranded = party
            .iter()
            .zip(&reaches)
            .filter(|(_, it)| !it.comes_within(at, radius));
        for (hero, _) in stranded {
            report.warning(
                "objective",
                format!("`{}` has no way to the exit", hero.kind),
            );
        }
    }
    let mut regions = BTreeMap::new();
    for (i, entry) in file
        .enemies
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.count > 0)
    {
        // Enemies that are only there to be got past may be out of reach.
        if matches!(level.objective, Objective::DefeatAll | Objective::Banners) {
            check_enemy(
                &entry.kind,
                entry.at,
                format!("enemies.{i}.at"),
                &mut report,
            );
        }
        let mover = content.units[&entry.kind].mover();
        for (j, &stop) in entry.patrol.iter().enumerate() {
            let regions = regions
                .entry(mover)
                .or_insert_with(|| Regions::of(&level.grid, mover));
            if !regions.connects(entry.at, stop) {
                let message = format!("the patrol has no way from {} to {stop}", entry.at);
                report.warning(format!("enemies.{i}.patrol.{j}"), message);
            }
        }
    }
    for (i, wave) in level.waves.iter().enumerate() {
        if matches!(wave.when, WaveTiming::Entering { at, radius } if !anyone_gets(at, radius)) {
            report.warning(format!("waves.{i}.when"), "no hero can get to this trigger");
        }
        for (j, entry) in wave.enemies.iter().enumerate() {
            check_enemy(
                &entry.kind,
                entry.at,
                format!("waves.{i}.enemies.{j}.at"),
                &mut report,
            );
        }
    }
    for (i, &at) in level.checkpoints.iter().enumerate() {
        if !anyone_gets(at, Checkpoints::RADIUS) {
            report.warning(
                format!("checkpoints.{i}"),
                "no hero can get to this checkpoint",
            );
        }
    }
    for (i, thing) in level.things.iter().enumerate() {
        let is_reached = match thing.is {
            InteractableKind::Gate | InteractableKind::Platform { .. } => true,
            InteractableKind::Brazier { .. } | InteractableKind::Brambles => {
                reaches.iter().any(|reach| reach.can_strike(thing.at))
            }
            InteractableKind::Crystal { .. }
            | InteractableKind::Altar { .. }
            | InteractableKind::Lever { .. }
            | InteractableKind::Plate { .. }
            | InteractableKind::Door { .. }
            | InteractableKind::Person { .. } => anyone_gets(thing.at, 1),
        };
        if !is_reached {
            report.warning(
                format!("things.{i}.at"),
                format!("no hero can get to the {} on {}", thing.is.noun(), thing.at),
            );
        }
    }
    for (i, trigger) in level.triggers.iter().enumerate() {
        if trigger
            .at
            .is_some_and(|at| !anyone_gets(at, trigger.radius))
        {
            report.warning(
                format!("triggers.{i}.at"),
                "no hero can get to this trigger",
            );
        }
    }
    report.finish(&level.origin.source, diagnostics);
}

/// Warns of jumps that do not land, and returns those that some walker of the party can make.
fn check_jumps(
    level: &Level,
    party: &[Spawn],
    content: &Content,
    report: &mut Report,
) -> Vec<Jump> {
    let (field, mut valid) = (
        Battlefield::new(level, level.combat, party, &[], content),
        Vec::new(),
    );
    for (i, marker) in level.jumps.iter().enumerate() {
        for jump @ Jump(from, to) in marker.directions() {
            let walkers = field.heroes().filter(|hero| !hero.mover.flies);
            let (landing, missing): (Vec<_>, Vec<_>) =
                walkers.partition(|hero| field.arc(content, hero, jump).lands);
            valid.extend(landing.first().map(|_| jump));
            if let Some(hero) = missing.first() {
                let hint = if from == marker.to {
                    "; `one_way: true` leaves out the way back"
                } else {
                    ""
                };
                report.warning(
                    format!("jumps.{i}"),
                    format!(
                        "the arc of `{}` from {from} does not land on {to}{hint}",
                        hero.kind
                    ),
                );
                break;
            }
        }
    }
    valid
}
