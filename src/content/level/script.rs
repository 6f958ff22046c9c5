//! A level's dialogue and triggers, the flags that they go by, and the deeds that they do.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::file::{LevelFile, one};
use super::goals::{Reinforcement, check_area, check_reinforcements};
use super::things::{ThingKind, within_limit};
use crate::content::read::Report;
use crate::content::{Content, Id, limits, unknown};
use crate::grid::{Cell, Grid, Mover};

/// All must hold. One that begins with `!` must not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Flags(Vec<Id>);

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each flag, and whether it is wanted.
    pub fn terms(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0
            .iter()
            .map(|flag| match flag.as_str().strip_prefix('!') {
                Some(flag) => (flag.trim(), false),
                None => (flag.as_str(), true),
            })
    }
}

/// Several may share an id. The first whose flags hold is the one that is said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line {
    pub id: Id,
    #[serde(default)]
    pub when: Flags,
    /// Without one, it is the person who is talked to.
    #[serde(default)]
    pub speaker: Option<String>,
    pub text: String,
    /// Done as the player moves on from it.
    #[serde(default)]
    pub deeds: Vec<Deed>,
    #[serde(default)]
    pub choices: Vec<Choice>,
    /// For when it offers no choice.
    #[serde(default)]
    pub next: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub text: String,
    #[serde(default)]
    pub when: Flags,
    #[serde(default)]
    pub deeds: Vec<Deed>,
    #[serde(default)]
    pub next: Option<Id>,
}

/// Goes off once: when its flags hold, and a hero is near its cell if it has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trigger {
    #[serde(default)]
    pub at: Option<Cell>,
    #[serde(default = "one")]
    pub radius: u32,
    #[serde(default)]
    pub when: Flags,
    pub deeds: Vec<Deed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Deed {
    Set(Id),
    Clear(Id),
    /// Sets the flag that a road is `locked` by, and says so.
    Unlock(Id),
    /// The gate on this cell, for good.
    Open(Cell),
    /// `person` is the cell that the level puts them on.
    Walk {
        person: Cell,
        to: Cell,
    },
    Give(Gift),
    /// These come, and are alert. With none, every enemy wakes.
    Fight(Vec<Reinforcement>),
    Talk(Id),
    Win,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gift {
    Points(u32),
    Skill(Id),
    Health,
}

impl LevelFile {
    /// Each with its path.
    pub fn deeds(&self) -> impl Iterator<Item = (String, &Deed)> {
        let lines = self.dialogue.iter().enumerate().flat_map(|(i, line)| {
            let choices = line.choices.iter().enumerate();
            let choices = choices
                .map(move |(j, choice)| (format!("dialogue.{i}.choices.{j}"), &choice.deeds));
            [(format!("dialogue.{i}"), &line.deeds)]
                .into_iter()
                .chain(choices)
        });
        let triggers = self
            .triggers
            .iter()
            .enumerate()
            .map(|(i, trigger)| (format!("triggers.{i}"), &trigger.deeds));
        lines.chain(triggers).flat_map(|(path, deeds)| {
            deeds
                .iter()
                .enumerate()
                .map(move |(i, deed)| (format!("{path}.deeds.{i}"), deed))
        })
    }

    /// Every `when`, with its path.
    pub fn conditions(&self) -> impl Iterator<Item = (String, &Flags)> {
        let things = self
            .things
            .iter()
            .enumerate()
            .map(|(i, it)| (format!("things.{i}.when"), &it.when));
        let triggers = self
            .triggers
            .iter()
            .enumerate()
            .map(|(i, it)| (format!("triggers.{i}.when"), &it.when));
        let lines = self.dialogue.iter().enumerate().flat_map(|(i, line)| {
            let choices = line.choices.iter().enumerate();
            let choices =
                choices.map(move |(j, it)| (format!("dialogue.{i}.choices.{j}.when"), &it.when));
            [(format!("dialogue.{i}.when"), &line.when)]
                .into_iter()
                .chain(choices)
        });
        things.chain(triggers).chain(lines)
    }

    /// Every mention of a line's id, with its path.
    pub fn cues(&self) -> impl Iterator<Item = (String, &Id)> {
        let people = self
            .things
            .iter()
            .enumerate()
            .filter_map(|(i, thing)| match &thing.is {
                ThingKind::Person { talk } => Some((format!("things.{i}.is.talk"), talk)),
                _ => None,
            });
        let deeds = self.deeds().filter_map(|(path, deed)| match deed {
            Deed::Talk(line) => Some((path, line)),
            _ => None,
        });
        let lines = self.dialogue.iter().enumerate().flat_map(|(i, line)| {
            let choices = line.choices.iter().enumerate();
            let choices =
                choices.map(move |(j, it)| (format!("dialogue.{i}.choices.{j}.next"), &it.next));
            [(format!("dialogue.{i}.next"), &line.next)]
                .into_iter()
                .chain(choices)
        });
        people
            .chain(deeds)
            .chain(lines.filter_map(|(path, next)| Some((path, next.as_ref()?))))
    }
}

/// `units` is how many the level starts with.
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
    for (path, id) in file.cues() {
        if !lines.contains(id) && !report.is_full() {
            report.error(
                path,
                unknown("line", id.as_str(), lines.iter().map(|id| id.as_str())),
            );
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
        if let Some(at) = trigger.at {
            check_area(grid, at, trigger.radius, &format!("triggers.{i}"), report);
        }
    }
    let placed: BTreeSet<_> = file
        .things
        .iter()
        .map(|thing| (thing.is.noun(), thing.at))
        .collect();
    for (path, deed) in file.deeds() {
        let mut names = |noun, at: Cell| {
            report.require(
                placed.contains(&(noun, at)),
                &path,
                &format!("there is no {noun} on {at}"),
            )
        };
        match deed {
            Deed::Open(gate) => _ = names("gate", *gate),
            Deed::Walk { person, to } => {
                names("person", *person);
                if let Some(fault) = grid.and_then(|grid| grid.why_not_carried(*to, Mover::WALKER))
                {
                    report.error(format!("{path}.to"), fault);
                }
            }
            Deed::Give(Gift::Points(points)) => {
                _ = report.within(format!("{path}.points"), *points, 0..=limits::POINTS)
            }
            Deed::Give(Gift::Skill(skill)) => content.resolve_lesson(skill, &path, report),
            Deed::Fight(enemies) => {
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
            Deed::Set(_)
            | Deed::Clear(_)
            | Deed::Unlock(_)
            | Deed::Give(Gift::Health)
            | Deed::Talk(_)
            | Deed::Win => {}
        }
    }
}
