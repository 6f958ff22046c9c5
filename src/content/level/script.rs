//! A level's script: dialogue, triggers, the flags that they test and the actions that they run.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::file::{LevelFile, one};
use super::interactables::within_limit;
use super::objectives::{Reinforcement, check_area, check_reinforcements};
use crate::content::read::Report;
use crate::content::{Content, Id, Skill, limits, unknown};
use crate::grid::{Cell, Grid, Mover};

/// What the id of a flag names. A flag has no definition: it is only set or clear.
pub(crate) enum Flag {}

/// A condition on flags. Every listed flag must be set, except those that begin with `!`, which
/// must be clear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Flags(Vec<Id<Flag>>);

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns each flag, and whether it must be set.
    pub fn terms(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0
            .iter()
            .map(|flag| match flag.as_str().strip_prefix('!') {
                Some(flag) => (flag.trim(), false),
                None => (flag.as_str(), true),
            })
    }
}

/// A line of dialogue. Several may share an id, and the first whose flags hold is said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Line", deny_unknown_fields)]
pub(crate) struct DialogueLine {
    pub id: Id<DialogueLine>,
    #[serde(default)]
    pub when: Flags,
    /// The speaker's name. The default is the person who is talked to.
    #[serde(default)]
    pub speaker: Option<String>,
    pub text: String,
    /// The actions that run as the player moves on from the line.
    #[serde(default)]
    pub deeds: Vec<ScriptAction>,
    #[serde(default)]
    pub choices: Vec<DialogueChoice>,
    /// The line that follows, when this one offers no choice.
    #[serde(default)]
    pub next: Option<Id<DialogueLine>>,
}

impl DialogueLine {
    /// Whether some choice needs no flag, so that the line's own `next` is never followed.
    pub fn always_offers_a_choice(&self) -> bool {
        self.choices.iter().any(|choice| choice.when.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Choice", deny_unknown_fields)]
pub(crate) struct DialogueChoice {
    pub text: String,
    #[serde(default)]
    pub when: Flags,
    #[serde(default)]
    pub deeds: Vec<ScriptAction>,
    #[serde(default)]
    pub next: Option<Id<DialogueLine>>,
}

/// A trigger fires once: when its flags hold and, if it has a cell, a hero is near that cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trigger {
    #[serde(default)]
    pub at: Option<Cell>,
    #[serde(default = "one")]
    pub radius: u32,
    #[serde(default)]
    pub when: Flags,
    pub deeds: Vec<ScriptAction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum ScriptAction {
    Set(Id<Flag>),
    Clear(Id<Flag>),
    /// Sets the flag that a road is `locked` by, and tells the player.
    Unlock(Id<Flag>),
    /// Opens the gate on this cell for good.
    Open(Cell),
    /// Sends a person walking. `person` is the cell that the level puts them on.
    Walk {
        person: Cell,
        to: Cell,
    },
    Give(Reward),
    /// Spawns these enemies, alert. With an empty list, every enemy wakes.
    Fight(Vec<Reinforcement>),
    Talk(Id<DialogueLine>),
    Win,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reward {
    Points(u32),
    Skill(Id<Skill>),
    Health,
}

impl ScriptAction {
    /// Returns the dialogue line that the action begins.
    pub fn first_line(&self) -> Option<&Id<DialogueLine>> {
        match self {
            Self::Talk(line) => Some(line),
            Self::Set(_)
            | Self::Clear(_)
            | Self::Unlock(_)
            | Self::Open(_)
            | Self::Walk { .. }
            | Self::Give(_)
            | Self::Fight(_)
            | Self::Win => None,
        }
    }

    /// Returns the flag that the action sets.
    pub fn flag_set(&self) -> Option<&Id<Flag>> {
        match self {
            Self::Set(flag) | Self::Unlock(flag) => Some(flag),
            Self::Clear(_)
            | Self::Open(_)
            | Self::Walk { .. }
            | Self::Give(_)
            | Self::Fight(_)
            | Self::Talk(_)
            | Self::Win => None,
        }
    }
}

impl Reward {
    pub fn skill(self) -> Option<Id<Skill>> {
        match self {
            Self::Skill(skill) => Some(skill),
            Self::Points(_) | Self::Health => None,
        }
    }
}

impl LevelFile {
    /// Returns every script action, with its field path.
    pub fn script_actions(&self) -> impl Iterator<Item = (String, &ScriptAction)> {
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
                .map(move |(i, action)| (format!("{path}.deeds.{i}"), action))
        })
    }

    /// Returns the story flags that the level's deeds set.
    pub fn flags_set(&self) -> impl Iterator<Item = &Id<Flag>> {
        self.script_actions()
            .filter_map(|(_, action)| action.flag_set())
    }

    /// Returns every `when` condition, with its field path.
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

    /// Returns every reference to a dialogue line, with its field path.
    pub fn line_references(&self) -> impl Iterator<Item = (String, &Id<DialogueLine>)> {
        let people =
            self.things.iter().enumerate().filter_map(|(i, thing)| {
                Some((format!("things.{i}.is.talk"), thing.is.first_line()?))
            });
        let deeds = self
            .script_actions()
            .filter_map(|(path, action)| Some((path, action.first_line()?)));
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
            ScriptAction::Set(_)
            | ScriptAction::Clear(_)
            | ScriptAction::Unlock(_)
            | ScriptAction::Give(Reward::Health)
            | ScriptAction::Talk(_)
            | ScriptAction::Win => {}
        }
    }
}
