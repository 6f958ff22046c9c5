//! What a generated battle asks for, and how many enemies that takes.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Side, UnitKind};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mission {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub is: Task,
    /// A sentence for the map and for the briefing.
    pub about: String,
    /// The enemies that are there from the start, in a region whose `strength` is 100.
    pub horde: u32,
    /// The enemies that land in each round from the second to `until`.
    pub stream: u32,
    pub until: u32,
    /// The first and the last round in which a party that does nothing may be beaten.
    pub idle_rounds: (u32, u32),
    /// The chance, in percent, that half of the horde comes from a second field behind the camp.
    #[serde(default)]
    pub surrounded: u32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Task {
    Banners,
    Survive(u32),
    Hold(u32),
    /// An ally of this kind must outlast these rounds.
    Defend(Id<UnitKind>, u32),
    /// An ally of this kind must cross the map. It sets out in this round.
    Escort(Id<UnitKind>, u32),
    /// The region's boss must fall. Only its last battle asks this.
    Boss,
}

impl Definition for Mission {
    const NOUN: &str = "mission";
    const ROLE: AssetRole = AssetRole::Template;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.within("surrounded", self.surrounded, 0..=100);
        report.within("horde", self.horde, 4..=200);
        report.within("stream", self.stream, 1..=50);
        report.within("until", self.until, 2..=30);
        report.within("idle_rounds", self.idle_rounds.1, self.idle_rounds.0..=60);
        if let Task::Defend(kind, _) | Task::Escort(kind, _) = &self.is {
            content.resolve_kind(kind, Side::Ally, "is", report);
        }
        if let Task::Survive(rounds)
        | Task::Hold(rounds)
        | Task::Defend(_, rounds)
        | Task::Escort(_, rounds) = self.is
        {
            report.within("is", rounds, 1..=30);
        }
    }
}
