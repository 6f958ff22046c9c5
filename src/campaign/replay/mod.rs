//! `*.replay.ron`: how a run began, the orders that it was given, and checks of what came of them.

mod checksum;
mod player;
mod recorder;
mod version_1;

use bevy::prelude::*;
pub(super) use checksum::full_hash;
pub(crate) use player::{Divergence, ReplayPlayer};
pub(crate) use recorder::Recorder;
use ron::value::RawValue;
use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};

use super::save::{LATEST_VERSION, SavedConfig};
use super::{Campaign, Order, RunFile, Snapshot};
use crate::content::{Report, Version};
use crate::step::{Step, StepSystems};

pub(super) fn plugin(app: &mut App) {
    let (is_replaying, is_recorded) =
        (resource_exists::<ReplayPlayer>, resource_exists::<Recorder>);
    app.add_systems(
        Step,
        (
            (
                player::give_order.run_if(is_replaying),
                recorder::record_order.run_if(is_recorded),
            )
                .chain()
                .in_set(StepSystems::Replay),
            (
                player::compare_checksums.run_if(is_replaying),
                version_1::check_order.run_if(version_1::is_playing),
                recorder::record_result.run_if(is_recorded),
            )
                .chain()
                .in_set(StepSystems::Record),
        )
            .run_if(resource_exists::<Campaign>),
    );
}

/// A recorded run. Steps count from 1, and those in which the game only went on waiting for the
/// player are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replay {
    #[serde(default)]
    version: Version<LATEST_VERSION>,
    #[serde(default)]
    pub title: String,
    /// The panic message, if the game crashed in the step after the last check.
    #[serde(default)]
    pub panic: Option<String>,
    /// The orders, each with the step that took it.
    #[serde(serialize_with = "one_to_a_line")]
    pub orders: Vec<(usize, Order)>,
    /// The [digest](checksum::step_digest) after each step.
    #[serde(default)]
    checks: Checks,
    /// The [full hash](checksum::full_hash), stored every few steps.
    #[serde(default)]
    hashes: Vec<(usize, String)>,
    /// The state at the start, for a run that began from a save or a reload.
    #[serde(default)]
    pub start: Option<Snapshot>,
    pub setup: SavedConfig,
}

impl Replay {
    pub fn has_checks(&self) -> bool {
        !self.checks.0.is_empty()
    }

    /// Whether today's game can compare its states with the recorded ones.
    pub fn has_comparable_checks(&self) -> bool {
        self.version != Version::FIRST
    }

    /// Returns the step of the first order that sends heroes walking in real time. Version 1 walked over
    /// cells and not the navmesh, and its replays cannot show whether that matters.
    pub fn first_walk_in_real_time(&self) -> Option<usize> {
        use crate::tactics::BattleOrder::{GiveStandingOrder, HoldPosition, Lead, Steer};
        let walks = |order: &Order| {
            matches!(
                order,
                Order::Battle(
                    GiveStandingOrder { .. } | HoldPosition { .. } | Lead(_) | Steer { .. }
                )
            )
        };
        self.orders
            .iter()
            .find(|(_, order)| walks(order))
            .map(|&(step, _)| step)
    }

    pub fn steps(&self) -> usize {
        let last_order = self.orders.last().map_or(0, |&(step, _)| step);
        last_order.max(self.checks.0.len() + usize::from(self.panic.is_some()))
    }
}

impl RunFile for Replay {
    const STATE: &str = "start";
    const NAME: &str = "Replay";

    fn version(&self) -> Version<LATEST_VERSION> {
        self.version
    }

    fn parts(&mut self) -> (&SavedConfig, Option<&mut Snapshot>) {
        (&self.setup, self.start.as_mut())
    }

    fn check(&self, report: &mut Report) {
        // A replay that was written by hand has no checks, but it must still come to an end.
        const MAX_UNCHECKED_WAIT: usize = 10_000;
        let mut before = 0;
        for (i, &(step, _)) in self.orders.iter().enumerate() {
            let latest = before.max(self.checks.0.len()) + MAX_UNCHECKED_WAIT;
            if !(before + 1..=latest).contains(&step) {
                let message = format!("this order's step must be from {} to {latest}", before + 1);
                return report.error(format!("orders.{i}.0"), message);
            }
            before = step;
        }
    }
}

fn one_to_a_line<S: Serializer>(orders: &[(usize, Order)], writer: S) -> Result<S::Ok, S::Error> {
    let line = |order| RawValue::from_boxed_ron(crate::content::to_ron(order, 0).trim().into());
    let lines: Result<Vec<_>, _> = orders.iter().map(line).collect();
    lines.map_err(S::Error::custom)?.serialize(writer)
}

/// The per-step digests, written as lines of hex digits with four to a step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
struct Checks(Vec<u16>);

impl From<Checks> for Vec<String> {
    fn from(checks: Checks) -> Self {
        let line = |checks: &[u16]| checks.iter().map(|check| format!("{check:04x}")).collect();
        checks.0.chunks(25).map(line).collect()
    }
}

impl TryFrom<Vec<String>> for Checks {
    type Error = &'static str;

    fn try_from(lines: Vec<String>) -> Result<Self, Self::Error> {
        let check = |digits: &[u8]| {
            let digits = str::from_utf8(digits)
                .ok()
                .filter(|digits| digits.len() == 4)?;
            u16::from_str_radix(digits, 16).ok()
        };
        let checks = lines
            .iter()
            .flat_map(|line| line.as_bytes().chunks(4))
            .map(check);
        let checks = checks.collect::<Option<_>>().map(Self);
        checks.ok_or("`checks` must be hex digits, four to a step")
    }
}
