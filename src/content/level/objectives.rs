//! How a level is won, and the reinforcements that come against it.

use std::collections::BTreeMap;

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};

use super::entries::Reinforcement;
use super::file::{LevelFile, one};
use super::units::{check_standable, check_stops, place_group};
use crate::content::read::Report;
use crate::content::{Content, Id, ScriptAction, UnitLabel, limits};
use crate::grid::{Cell, Grid, Mover};

/// One item of a level's `objectives`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Objective", deny_unknown_fields)]
pub(crate) struct ObjectiveEntry {
    pub is: Objective,
    #[serde(default)]
    pub optional: bool,
    /// The actions that run at the victory, if the objective is met by then.
    #[serde(default)]
    pub reward: Vec<ScriptAction>,
    /// The words in the top bar, in place of the objective's own.
    #[serde(default)]
    pub text: String,
    /// The words for a victory that this objective decides. The next field is the same for a
    /// defeat.
    #[serde(default)]
    pub won: String,
    #[serde(default)]
    pub lost: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Objective {
    #[default]
    DefeatAll,
    Banners,
    Survive {
        rounds: u32,
    },
    /// Every living hero must be within `radius` of `at`.
    ReachExit {
        at: Cell,
        #[serde(default = "one")]
        radius: u32,
    },
    /// Only a `Win` action ends the level. A level that has none is won from the start.
    Roam,
    /// Every unit with this id must fall.
    Slay(Id<UnitLabel>),
    /// This is met for as long as a unit with this id stands.
    Protect(Id<UnitLabel>),
    /// Every living unit with this id must come within `radius` of `at`.
    Escort {
        unit: Id<UnitLabel>,
        at: Cell,
        #[serde(default = "one")]
        radius: u32,
    },
    /// This many rounds must end with a hero within `radius` of `at`.
    Hold {
        at: Cell,
        #[serde(default = "one")]
        radius: u32,
        rounds: u32,
    },
}

impl Objective {
    /// Returns the centre and the radius of the place that the objective is about.
    pub fn area(&self) -> Option<(Cell, u32)> {
        match *self {
            Self::ReachExit { at, radius }
            | Self::Escort { at, radius, .. }
            | Self::Hold { at, radius, .. } => Some((at, radius)),
            Self::DefeatAll
            | Self::Banners
            | Self::Survive { .. }
            | Self::Roam
            | Self::Slay(_)
            | Self::Protect(_) => None,
        }
    }

    /// Returns the id of the units that the objective is about.
    pub fn label(&self) -> Option<&Id<UnitLabel>> {
        match self {
            Self::Slay(unit) | Self::Protect(unit) | Self::Escort { unit, .. } => Some(unit),
            Self::DefeatAll
            | Self::Banners
            | Self::Survive { .. }
            | Self::ReachExit { .. }
            | Self::Roam
            | Self::Hold { .. } => None,
        }
    }

    /// Returns the id of the units that must not all fall.
    pub fn protects(&self) -> Option<&Id<UnitLabel>> {
        self.label().filter(|_| !matches!(self, Self::Slay(_)))
    }

    /// Returns the rounds that the objective takes.
    pub fn rounds(&self) -> Option<u32> {
        match *self {
            Self::Survive { rounds } | Self::Hold { rounds, .. } => Some(rounds),
            Self::DefeatAll
            | Self::Banners
            | Self::ReachExit { .. }
            | Self::Roam
            | Self::Slay(_)
            | Self::Protect(_)
            | Self::Escort { .. } => None,
        }
    }

    /// Returns the exit that the whole party must get to.
    pub fn exit(&self) -> Option<(Cell, u32)> {
        self.area()
            .filter(|_| matches!(self, Self::ReachExit { .. }))
    }

    /// Whether the objective is met by getting past the enemy.
    pub fn is_an_escape(&self) -> bool {
        matches!(self, Self::ReachExit { .. } | Self::Escort { .. })
    }
}

impl LevelFile {
    /// Returns all the level's objectives, each with the field path of its `is`. A level that would
    /// otherwise be won before it began is to `DefeatAll` as well.
    pub fn all_objectives(&self) -> Vec<(String, ObjectiveEntry)> {
        let takes_doing =
            |entry: &ObjectiveEntry| !entry.optional && !matches!(entry.is, Objective::Protect(_));
        let entry = |is| {
            (
                "objective".to_owned(),
                ObjectiveEntry {
                    is,
                    ..ObjectiveEntry::default()
                },
            )
        };
        let listed = self.objectives.iter().cloned().enumerate();
        let listed = listed.map(|(i, entry)| (format!("objectives.{i}.is"), entry));
        let mut all: Vec<_> = self
            .objective
            .clone()
            .map(entry)
            .into_iter()
            .chain(listed)
            .collect();
        if !all.iter().any(|(_, entry)| takes_doing(entry)) {
            all.insert(0, entry(Objective::DefeatAll));
        }
        all
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WaveEntry {
    pub when: WaveTiming,
    /// The last round of a stream, which is a wave that comes again and again.
    #[serde(default)]
    pub until: Option<u32>,
    /// The rounds between two landings of a stream.
    #[serde(default = "one")]
    pub every: u32,
    pub enemies: Vec<Reinforcement>,
}

impl WaveEntry {
    /// Returns the timings of a stream's landings after the first.
    fn repeats(&self) -> impl Iterator<Item = WaveTiming> {
        let rounds = match (self.when, self.until) {
            (WaveTiming::Round(first), Some(last)) => first..last.min(limits::ROUNDS) + 1,
            _ => 0..0,
        };
        rounds
            .step_by(self.every.max(1) as usize)
            .skip(1)
            .map(WaveTiming::Round)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wave {
    #[serde(default = "default_timing")]
    pub when: WaveTiming,
    #[serde(default)]
    pub enemies: Vec<Reinforcement>,
    /// The wave's index among those that land on the same cell, which tells them apart.
    #[serde(default)]
    pub number: usize,
    /// Whether the wave is one landing of a stream, and so carries no banner.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_a_stream: bool,
}

fn default_timing() -> WaveTiming {
    WaveTiming::Round(0)
}

impl Wave {
    /// Returns a wave for each entry, and then the streams' later landings.
    pub(super) fn numbered(entries: &[WaveEntry]) -> Vec<Self> {
        let mut landed = BTreeMap::new();
        let number = |(entry, when): (&WaveEntry, WaveTiming)| {
            let mut wave = Self {
                when,
                enemies: entry.enemies.clone(),
                number: 0,
                is_of_a_stream: entry.until.is_some(),
            };
            let before = landed.entry(wave.landing()).or_default();
            (wave.number, *before) = (*before, *before + 1);
            wave
        };
        let later = entries
            .iter()
            .flat_map(|entry| entry.repeats().map(move |when| (entry, when)));
        let first = entries.iter().map(|entry| (entry, entry.when));
        first
            .chain(later.take(limits::UNITS as usize))
            .map(number)
            .collect()
    }

    pub fn landing(&self) -> Cell {
        self.enemies
            .first()
            .map_or(Cell::new(0, 0), |entry| entry.at)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum WaveTiming {
    /// The wave arrives as this round begins.
    Round(u32),
    /// The wave arrives in the round after a hero first comes within `radius` of `at`.
    Entering {
        at: Cell,
        #[serde(default = "one")]
        radius: u32,
    },
}

/// Checks the objective, checkpoints and waves. `units` is how many units the level starts with.
pub(crate) fn check(
    file: &LevelFile,
    grid: Option<&Grid>,
    mut units: u64,
    content: &Content,
    report: &mut Report,
) {
    if let Some(steps) = file.rules.deployment {
        report.within("rules.deployment", steps, 0..=limits::REACH);
    }
    let objectives = file.all_objectives();
    let most = format!("a level has at most {} objectives", limits::OBJECTIVES);
    report.require(objectives.len() <= limits::OBJECTIVES, "objectives", &most);
    for (path, ObjectiveEntry { is: objective, .. }) in &objectives {
        if let Some(rounds) = objective.rounds() {
            report.within(format!("{path}.rounds"), rounds, 1..=limits::ROUNDS);
        }
        let is_placed = objective
            .area()
            .is_some_and(|(at, radius)| check_area(grid, at, radius, path, report));
        let exit = objective.exit().zip(grid).filter(|_| is_placed);
        let room = exit.map(|((at, radius), grid)| exit_room(grid, at, radius));
        if let Some(room) = room.filter(|&room| room < file.party.len()) {
            report.error(
                path,
                format!(
                    "the exit has room for only {room} of the party; give it a larger `radius`"
                ),
            );
        }
    }
    check_stops(
        &file.checkpoints,
        "checkpoints",
        grid,
        Mover::WALKER,
        report,
    );
    // A level that only asks the party to survive is over by that round.
    let last_round = |(_, entry): &(_, ObjectiveEntry)| match entry.is {
        _ if entry.optional => 0,
        Objective::Protect(_) => 0,
        Objective::Survive { rounds } => rounds.min(limits::ROUNDS),
        Objective::DefeatAll
        | Objective::Banners
        | Objective::ReachExit { .. }
        | Objective::Roam
        | Objective::Slay(_)
        | Objective::Escort { .. }
        | Objective::Hold { .. } => limits::ROUNDS,
    };
    let last_round = objectives
        .iter()
        .map(last_round)
        .max()
        .unwrap_or(limits::ROUNDS);
    for (i, wave) in file.waves.iter().enumerate() {
        match wave.when {
            WaveTiming::Round(round) if round > last_round && last_round < limits::ROUNDS => {
                let fault =
                    format!("the battle ends with round {last_round}, before this wave lands");
                report.error(format!("waves.{i}.when"), fault);
                false
            }
            // Round 2 is the first that can be announced a round ahead.
            WaveTiming::Round(round) => {
                report.within(format!("waves.{i}.when"), round, 2..=last_round)
            }
            WaveTiming::Entering { at, radius } => {
                check_area(grid, at, radius, &format!("waves.{i}.when"), report)
            }
        };
        check_stream(wave, &format!("waves.{i}"), last_round, &mut units, report);
        if !check_reinforcements(
            &wave.enemies,
            &format!("waves.{i}.enemies"),
            grid,
            &mut units,
            content,
            report,
        ) {
            return;
        }
    }
}

/// Checks a wave's `until` and `every`, and adds the enemies of its later landings to `units`.
fn check_stream(
    wave: &WaveEntry,
    path: &str,
    last_round: u32,
    units: &mut u64,
    report: &mut Report,
) {
    report.within(format!("{path}.every"), wave.every, 1..=limits::ROUNDS);
    match (wave.when, wave.until) {
        (WaveTiming::Round(first), Some(last)) => {
            _ = report.within(format!("{path}.until"), last, first..=last_round.max(first))
        }
        (WaveTiming::Entering { .. }, Some(_)) => {
            report.error(format!("{path}.until"), "a stream needs `when: Round(…)`")
        }
        (_, None) => {
            _ = report.require(
                wave.every == 1,
                format!("{path}.every"),
                "a wave comes again only if it has an `until`",
            )
        }
    }
    let each = wave
        .enemies
        .iter()
        .fold(0, |sum, entry| entry.count.saturating_add(sum));
    *units = units.saturating_add(each.saturating_mul(wave.repeats().count() as u64));
}

/// Checks `entries` and adds their count to `units`. Returns whether the total is still within the
/// limit.
pub(super) fn check_reinforcements(
    entries: &[Reinforcement],
    path: &str,
    grid: Option<&Grid>,
    units: &mut u64,
    content: &Content,
    report: &mut Report,
) -> bool {
    entries.iter().enumerate().all(|(i, entry)| {
        // The units that will be in a wave's way cannot be known, but the ground must have room for
        // it.
        place_group(
            entry.group(),
            None,
            &format!("{path}.{i}"),
            grid,
            content,
            units,
            (&mut HashSet::new(), &HashSet::new()),
            report,
        )
        .is_some()
    })
}

pub(crate) fn exit_room(grid: &Grid, at: Cell, radius: u32) -> usize {
    grid.around(at, radius)
        .filter(|&cell| grid.carries(cell, Mover::WALKER))
        .count()
}

pub(super) fn check_area(
    grid: Option<&Grid>,
    at: Cell,
    radius: u32,
    path: &str,
    report: &mut Report,
) -> bool {
    report.within(format!("{path}.radius"), radius, 0..=limits::REACH)
        && check_standable(grid, at, None, path, report)
}
