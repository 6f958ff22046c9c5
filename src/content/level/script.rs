//! A level's script: dialogue, triggers, the flags that they test and the actions that they run.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use serde::{Deserialize, Serialize};

use super::entries::Reinforcement;
use super::file::{LevelFile, one};
use crate::content::{Id, Relic, Skill, Status, UnitLabel};
use crate::grid::Cell;
use std::collections::BTreeMap;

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

    /// Returns the same condition, with each flag that is a key of `names` called by its value.
    pub(super) fn renamed(&self, names: &BTreeMap<String, String>) -> Self {
        let term = |(flag, wanted): (&str, bool)| {
            let name = names.get(flag).map_or(flag, String::as_str);
            format!("{}{name}", if wanted { "" } else { "!" })
                .as_str()
                .into()
        };
        Self(self.terms().map(term).collect())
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

/// A trigger fires once, while its flags hold: on its event or, if it has a cell instead, when a
/// hero is near that cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trigger {
    #[serde(default)]
    pub on: Option<TriggerEvent>,
    #[serde(default)]
    pub at: Option<Cell>,
    #[serde(default = "one")]
    pub radius: u32,
    #[serde(default)]
    pub when: Flags,
    pub deeds: Vec<ScriptAction>,
    /// The words for a victory or a defeat that the trigger's deeds decide.
    #[serde(default)]
    pub ending: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum TriggerEvent {
    /// This round of the battle begins.
    Round(u32),
    /// The last unit with this id falls.
    Falls(Id<UnitLabel>),
    /// Damage leaves a unit with less than this percentage of its health.
    Wounded {
        unit: Id<UnitLabel>,
        below: u32,
    },
    Reaches {
        unit: Id<UnitLabel>,
        at: Cell,
        #[serde(default = "one")]
        radius: u32,
    },
    Victory,
}

impl TriggerEvent {
    /// Returns the id of the units that the event is about.
    pub fn label(&self) -> Option<&Id<UnitLabel>> {
        match self {
            Self::Falls(unit) | Self::Wounded { unit, .. } | Self::Reaches { unit, .. } => {
                Some(unit)
            }
            Self::Round(_) | Self::Victory => None,
        }
    }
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
    Lose,
    /// Damages every unit with this id, whatever its guard.
    Damage {
        unit: Id<UnitLabel>,
        amount: u32,
    },
    /// Gives a status, which lasts until it is cured unless it has `rounds`.
    Status {
        unit: Id<UnitLabel>,
        id: Id<Status>,
        #[serde(default)]
        rounds: Option<u32>,
    },
    Cure {
        unit: Id<UnitLabel>,
        id: Id<Status>,
    },
    /// Sends allies walking, as their `goes_to` would.
    Send {
        unit: Id<UnitLabel>,
        to: Cell,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reward {
    Points(u32),
    Skill(Id<Skill>),
    Health,
    Relic(Id<Relic>),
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
            | Self::Win
            | Self::Lose
            | Self::Damage { .. }
            | Self::Status { .. }
            | Self::Cure { .. }
            | Self::Send { .. } => None,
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
            | Self::Win
            | Self::Lose
            | Self::Damage { .. }
            | Self::Status { .. }
            | Self::Cure { .. }
            | Self::Send { .. } => None,
        }
    }

    /// Returns the id of the units that the action is done to.
    pub fn label(&self) -> Option<&Id<UnitLabel>> {
        match self {
            Self::Damage { unit, .. }
            | Self::Status { unit, .. }
            | Self::Cure { unit, .. }
            | Self::Send { unit, .. } => Some(unit),
            Self::Set(_)
            | Self::Clear(_)
            | Self::Unlock(_)
            | Self::Open(_)
            | Self::Walk { .. }
            | Self::Give(_)
            | Self::Fight(_)
            | Self::Talk(_)
            | Self::Win
            | Self::Lose => None,
        }
    }
}

impl Reward {
    pub fn skill(self) -> Option<Id<Skill>> {
        match self {
            Self::Skill(skill) => Some(skill),
            Self::Points(_) | Self::Health | Self::Relic(_) => None,
        }
    }
}

impl LevelFile {
    /// Returns every script action, with its field path.
    pub fn script_actions(&self) -> impl Iterator<Item = (String, &ScriptAction)> {
        let lines = self.dialogue.iter().enumerate().flat_map(|(i, line)| {
            let choices = line.choices.iter().enumerate();
            let choices = choices
                .map(move |(j, choice)| (format!("dialogue.{i}.choices.{j}.deeds"), &choice.deeds));
            [(format!("dialogue.{i}.deeds"), &line.deeds)]
                .into_iter()
                .chain(choices)
        });
        let triggers = self
            .triggers
            .iter()
            .enumerate()
            .map(|(i, trigger)| (format!("triggers.{i}.deeds"), &trigger.deeds));
        let rewards = self.objectives.iter().enumerate();
        let rewards = rewards.map(|(i, entry)| (format!("objectives.{i}.reward"), &entry.reward));
        lines
            .chain(triggers)
            .chain(rewards)
            .flat_map(|(path, deeds)| {
                deeds
                    .iter()
                    .enumerate()
                    .map(move |(i, action)| (format!("{path}.{i}"), action))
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
        let allies = self.allies.iter().enumerate();
        let allies =
            allies.filter_map(|(i, ally)| Some((format!("allies.{i}.talk"), ally.talk.as_ref()?)));
        people
            .chain(allies)
            .chain(deeds)
            .chain(lines.filter_map(|(path, next)| Some((path, next.as_ref()?))))
    }

    /// Returns every reference to a unit's id, with its field path.
    pub(super) fn label_references(&self) -> Vec<(String, Id<UnitLabel>)> {
        let objectives = self.all_objectives().into_iter();
        let objectives =
            objectives.filter_map(|(path, entry)| Some((path, entry.is.label()?.clone())));
        let triggers = self.triggers.iter().enumerate();
        let triggers = triggers.filter_map(|(i, it)| {
            Some((format!("triggers.{i}.on"), it.on.as_ref()?.label()?.clone()))
        });
        let deeds = self
            .script_actions()
            .filter_map(|(path, action)| Some((format!("{path}.unit"), action.label()?.clone())));
        objectives.chain(triggers).chain(deeds).collect()
    }
}
