//! What a level holds that nobody can get to or set off, and the jumps that do not land.

use std::collections::{BTreeMap, BTreeSet};

use super::playthrough::{Playthrough, Visit};
use super::script::{FlagSources, switched_flags};
use super::{dialogue, objectives, trees};
use crate::content::{
    Content, Diagnostics, Flags, InteractableKind, Level, Objective, Report, UnitGroup, WaveTiming,
};
use crate::grid::{Cell, Jump, Regions};
use crate::site::StoryOutlook;
use crate::tactics::{Battlefield, Checkpoints};

pub(super) fn check(
    level: &Level,
    playthrough: &Playthrough,
    flags: &FlagSources,
    content: &Content,
    diagnostics: &mut Diagnostics,
) {
    let (visit, story) = (playthrough.visit(level), &playthrough.story);
    let mut linter = LevelLinter {
        level,
        visit,
        story,
        content,
        report: level.origin.report(),
    };
    linter.jumps();
    objectives::check(level, visit, content, &mut linter.report);
    linter.enemies();
    linter.places();
    linter.things();
    linter.conditions(flags);
    linter.tree_flags(flags);
    dialogue::check(level, &visit.outlook, story, &mut linter.report);
    linter.report.finish(&level.origin.source, diagnostics);
}

struct LevelLinter<'a> {
    level: &'a Level,
    visit: &'a Visit<'a>,
    story: &'a StoryOutlook,
    content: &'a Content,
    report: Report,
}

impl LevelLinter<'_> {
    fn jumps(&mut self) {
        let Self { level, content, .. } = *self;
        let field = Battlefield::new(level, level.combat, &self.visit.party, &[], content);
        for (i, marker) in level.jumps.iter().enumerate() {
            let falls_short = |jump: Jump| {
                let mut walkers = field.heroes().filter(|hero| !hero.mover.flies);
                Some((
                    jump,
                    walkers.find(|hero| !field.arc(content, hero, jump).lands)?,
                ))
            };
            if let Some((Jump(from, to), hero)) = marker.directions().find_map(falls_short) {
                let hint = if from == marker.to {
                    "; `one_way: true` leaves out the way back"
                } else {
                    ""
                };
                let message = format!(
                    "the arc of `{}` from {from} does not land on {to}{hint}",
                    hero.kind
                );
                self.report.warning(format!("jumps.{i}"), message);
            }
        }
    }

    fn enemies(&mut self) {
        let (level, mut regions) = (self.level, BTreeMap::new());
        let entries = level.origin.file.enemies.iter().enumerate();
        for (i, entry) in entries.filter(|(_, entry)| entry.count > 0) {
            self.enemy(entry.group(), format!("enemies.{i}.at"));
            let mover = self.content.units[&entry.kind].mover();
            for (j, &stop) in entry.patrol.iter().enumerate() {
                let regions = regions
                    .entry(mover)
                    .or_insert_with(|| Regions::of(&level.grid, mover));
                if !regions.connects(entry.at, stop) {
                    let message = format!("the patrol has no way from {} to {stop}", entry.at);
                    self.report
                        .warning(format!("enemies.{i}.patrol.{j}"), message);
                }
            }
        }
        for (i, wave) in level.origin.file.waves.iter().enumerate() {
            for (j, entry) in wave.enemies.iter().enumerate() {
                self.enemy(entry.group(), format!("waves.{i}.enemies.{j}.at"));
            }
        }
    }

    fn enemy(&mut self, UnitGroup { kind, at, id, .. }: UnitGroup, path: String) {
        let must_fall = |objective: &Objective| match objective {
            Objective::Slay(label) => id == Some(label),
            // Bearers are chosen only as the battle begins, so any enemy may be one.
            Objective::DefeatAll | Objective::Banners => true,
            Objective::Survive { .. }
            | Objective::ReachExit { .. }
            | Objective::Roam
            | Objective::Protect(_)
            | Objective::Escort { .. }
            | Objective::Hold { .. } => false,
        };
        let body = at.footprint(self.content.units[kind].size);
        // Enemies that are only there to be got past may be out of reach.
        if self.level.required().any(must_fall)
            && !self.report.is_full()
            && !self.visit.outlook.reach.can_hurt(body)
        {
            self.report
                .warning(path, format!("no hero can get at the `{kind}` on {at}"));
        }
    }

    fn places(&mut self) {
        let level = self.level;
        for (i, wave) in level.origin.file.waves.iter().enumerate() {
            if let WaveTiming::Entering { at, radius } = wave.when {
                self.place(at, radius, "trigger", format!("waves.{i}.when"));
            }
        }
        for (i, &at) in level.checkpoints.iter().enumerate() {
            self.place(
                at,
                Checkpoints::RADIUS,
                "checkpoint",
                format!("checkpoints.{i}"),
            );
        }
        for (i, trigger) in level.triggers.iter().enumerate() {
            if let Some(at) = trigger.at {
                self.place(at, trigger.radius, "trigger", format!("triggers.{i}.at"));
            }
        }
    }

    fn place(&mut self, at: Cell, radius: u32, noun: &str, path: String) {
        if !self.visit.outlook.reach.comes_within(at, radius) {
            self.report
                .warning(path, format!("no hero can get to this {noun}"));
        }
    }

    fn things(&mut self) {
        let outlook = &self.visit.outlook;
        for (i, thing) in self.level.things.iter().enumerate() {
            let (noun, at) = (thing.is.noun(), thing.at);
            let is_for_deeds = thing.is == InteractableKind::Gate && thing.when.is_empty();
            let fault = match thing.is.burns() {
                _ if outlook.may_use(i) => continue,
                _ if is_for_deeds => format!(
                    "the gate on {at} never opens: it has no `when`, and the story never leads to an `Open` for it"
                ),
                _ if outlook.gets_to(i) => continue,
                true if !outlook.reach.has_fire() => {
                    format!("no hero has fire for the {noun} on {at}")
                }
                _ => format!("no hero can get to the {noun} on {at}"),
            };
            self.report.warning(format!("things.{i}.at"), fault);
        }
    }

    /// Warns of the flags that the trees of the level's units test, and that nothing sets.
    fn tree_flags(&mut self, flags: &FlagSources) {
        let (file, switched) = (&self.level.origin.file, switched_flags(self.level));
        let mut seen = BTreeSet::new();
        for (path, group) in file
            .groups()
            .chain(file.reinforcements())
            .filter(|(_, group)| seen.insert(group.kind))
        {
            for flag in trees::flags_tested(&self.content.units[group.kind], self.content) {
                flags.check(
                    flag.as_str(),
                    &switched,
                    &format!("{path}.kind"),
                    &mut self.report,
                );
            }
        }
    }

    /// Warns of the flags that nothing sets, and of the things and triggers that wait for ever on
    /// others.
    fn conditions(&mut self, flags: &FlagSources) {
        let (level, outlook) = (self.level, &self.visit.outlook);
        let switched = switched_flags(level);
        for (path, when) in level.origin.file.conditions() {
            for (i, (flag, _)) in when.terms().enumerate() {
                flags.check(flag, &switched, &format!("{path}.{i}"), &mut self.report);
            }
        }

        let things = level
            .things
            .iter()
            .enumerate()
            .filter(|&(i, _)| !outlook.may_use(i));
        let things =
            things.map(|(i, thing)| (format!("things.{i}.when"), thing.is.noun(), &thing.when));
        let triggers = level.triggers.iter().enumerate();
        let triggers =
            triggers.map(|(i, trigger)| (format!("triggers.{i}.when"), "trigger", &trigger.when));
        let never_holds = |when: &Flags| {
            flags.are_all_set(when, &switched) && !outlook.may_hold(when, self.story)
        };
        for (path, noun, _) in things
            .chain(triggers)
            .filter(|(.., when)| never_holds(when))
        {
            let message =
                format!("this {noun} waits for ever: the party cannot get to what sets its flags");
            self.report.warning(path, message);
        }
    }
}
