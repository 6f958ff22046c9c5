//! Flags that nothing sets, and lines that are never said.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{Diagnostics, Id, Level, Report, Reward, Scenario, Skill, unknown};

pub(super) fn taught_skills(level: &Level) -> impl Iterator<Item = Id<Skill>> {
    let of_things = level.things.iter().filter_map(|thing| thing.is.reward());
    let actions = level.origin.file.script_actions();
    let of_actions = actions.filter_map(|(_, action)| action.reward().cloned());
    of_things.chain(of_actions).filter_map(Reward::skill)
}

pub(super) fn check(scenario: &Scenario, levels: &[Arc<Level>], diagnostics: &mut Diagnostics) {
    let deeds = levels
        .iter()
        .flat_map(|level| level.origin.file.script_actions());
    let story: BTreeSet<&str> = deeds
        .filter_map(|(_, action)| action.flag_set().map(Id::as_str))
        .collect();
    let check_flag = |flag: &str, known: &BTreeSet<&str>, path: String, report: &mut Report| {
        if !known.contains(flag) && !report.is_full() {
            report.warning(
                path,
                format!(
                    "nothing sets this: {}",
                    unknown("flag", flag, known.iter().copied())
                ),
            );
        }
    };
    for level in levels {
        let (file, mut report) = (&level.origin.file, level.origin.report());
        let switches = level.things.iter().filter_map(|thing| thing.is.sets());
        let known = switches
            .map(Id::as_str)
            .chain(story.iter().copied())
            .collect();
        for (path, flags) in file.conditions() {
            for (i, (flag, _)) in flags.terms().enumerate() {
                check_flag(flag, &known, format!("{path}.{i}"), &mut report);
            }
        }
        let cued: BTreeSet<_> = file.line_references().map(|(_, line)| line).collect();
        for (i, line) in level
            .dialogue
            .iter()
            .enumerate()
            .filter(|(_, line)| !cued.contains(&line.id))
        {
            report.warning(
                format!("dialogue.{i}.id"),
                format!("nothing leads to the line `{}`", line.id),
            );
        }
        report.finish(&level.origin.source, diagnostics);
    }
    if let Scenario::World(world) = scenario {
        let mut report = Report::default();
        for (i, road) in world.roads.iter().enumerate() {
            road.locked.as_ref().inspect(|key| {
                check_flag(
                    key.as_str(),
                    &story,
                    format!("roads.{i}.locked"),
                    &mut report,
                )
            });
        }
        report.finish(&world.source, diagnostics);
    }
}
