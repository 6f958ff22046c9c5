//! How a level is won, and the reinforcements that come against it.

use std::collections::BTreeMap;

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};

use super::file::{EnemyEntry, LevelFile, one};
use super::units::{check_standable, check_stops, place_enemies};
use crate::content::read::Report;
use crate::content::{Content, Id, UnitKind, limits};
use crate::grid::{Cell, Grid, Mover};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
}

impl Objective {
    /// Whether the level is won only by beating enemies.
    pub fn is_to_beat_enemies(self) -> bool {
        match self {
            Self::DefeatAll | Self::Banners => true,
            Self::Survive { .. } | Self::ReachExit { .. } | Self::Roam => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WaveEntry {
    pub when: WaveTiming,
    pub enemies: Vec<Reinforcement>,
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
}

fn default_timing() -> WaveTiming {
    WaveTiming::Round(0)
}

impl Wave {
    pub(super) fn numbered(entries: &[WaveEntry]) -> Vec<Self> {
        let mut landed = BTreeMap::new();
        let number = |entry: &WaveEntry| {
            let mut wave = Self {
                when: entry.when,
                enemies: entry.enemies.clone(),
                number: 0,
            };
            let before = landed.entry(wave.landing()).or_default();
            (wave.number, *before) = (*before, *before + 1);
            wave
        };
        entries.iter().map(number).collect()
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Enemy", deny_unknown_fields)]
pub(crate) struct Reinforcement {
    pub kind: Id<UnitKind>,
    pub at: Cell,
    #[serde(default = "one")]
    pub count: u64,
}

/// Checks the objective, checkpoints and waves. `units` is how many units the level starts with.
pub(crate) fn check(
    file: &LevelFile,
    grid: Option<&Grid>,
    mut units: u64,
    content: &Content,
    report: &mut Report,
) {
    match file.objective {
        Objective::DefeatAll | Objective::Banners | Objective::Roam => {}
        Objective::Survive { rounds } => {
            report.within("objective.rounds", rounds, 1..=limits::ROUNDS);
        }
        Objective::ReachExit { at, radius } => {
            let grid = grid.filter(|_| check_area(grid, at, radius, "objective", report));
            let room = grid.map(|grid| exit_room(grid, at, radius));
            if let Some(room) = room.filter(|&room| room < file.party.len()) {
                report.error(
                    "objective",
                    format!(
                        "the exit has room for only {room} of the party; give it a larger `radius`"
                    ),
                );
            }
        }
    }
    check_stops(
        &file.checkpoints,
        "checkpoints",
        grid,
        Mover::WALKER,
        report,
    );
    let last_round = match file.objective {
        Objective::Survive { rounds } => rounds.min(limits::ROUNDS),
        Objective::DefeatAll
        | Objective::Banners
        | Objective::ReachExit { .. }
        | Objective::Roam => limits::ROUNDS,
    };
    for (i, wave) in file.waves.iter().enumerate() {
        match wave.when {
            // Round 2 is the first that can be announced a round ahead.
            WaveTiming::Round(round) => {
                report.within(format!("waves.{i}.when"), round, 2..=last_round)
            }
            WaveTiming::Entering { at, radius } => {
                check_area(grid, at, radius, &format!("waves.{i}.when"), report)
            }
        };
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
        let entry = EnemyEntry {
            kind: entry.kind.clone(),
            at: entry.at,
            count: entry.count,
            alert: true,
            patrol: Vec::new(),
        };
        place_enemies(
            &entry,
            None,
            &format!("{path}.{i}"),
            grid,
            content,
            units,
            &mut HashSet::new(),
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
