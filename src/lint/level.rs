//! The enemies, exits, checkpoints, triggers and patrol stops that nobody can get to.

use std::collections::BTreeMap;

use super::reach::Reach;
use crate::content::{Content, Diagnostics, Id, Level, Objective, Report, Spawn, When};
use crate::grid::{Cell, Regions};
use crate::tactics::Checkpoints;

pub(super) fn check(
    level: &Level,
    party: &[Spawn],
    content: &Content,
    diagnostics: &mut Diagnostics,
) {
    let (file, mut report) = (&level.provenance.file, level.provenance.report());
    let reaches = Reach::of_party(&level.grid, party, content);
    let anyone_gets = |at, radius| reaches.iter().any(|reach| reach.comes_within(at, radius));
    let check_enemy = |kind: &Id, at: Cell, path: String, report: &mut Report| {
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
            if !regions.joins(entry.at, stop) {
                let message = format!("the patrol has no way from {} to {stop}", entry.at);
                report.warning(format!("enemies.{i}.patrol.{j}"), message);
            }
        }
    }
    for (i, wave) in level.waves.iter().enumerate() {
        if matches!(wave.when, When::Entering { at, radius } if !anyone_gets(at, radius)) {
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
    report.finish(&level.provenance.source, diagnostics);
}
