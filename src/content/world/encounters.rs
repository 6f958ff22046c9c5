//! What can be met on a road, and the ground that it is fought on.

use std::sync::Arc;

use super::Road;
use super::file::{EncounterEntry, RoadEntry};
use super::reader::WorldReader;
use crate::content::Level;

#[derive(Debug, Default)]
pub(crate) struct Encounter {
    /// The fraction of the road's length at which a placed encounter or an event is met.
    pub at: Option<f64>,
    /// The mean number of times that a rolled encounter is met, for each unit of distance.
    pub rate: f64,
    /// For a ground, which is never met by itself, the fraction of the road's length that it lies at.
    pub ground_at: Option<f64>,
    /// An event has no level, and nor has an encounter that is fought on the nearest ground.
    pub level: Option<Arc<Level>>,
    /// The index among the world's events.
    pub event: Option<usize>,
}

impl Road {
    /// Returns the index among the encounters of the ground nearest to a fraction of the road's length.
    pub fn ground_near(&self, fraction: f64) -> Option<usize> {
        let gaps = self
            .encounters
            .iter()
            .enumerate()
            .filter_map(|(i, it)| Some((i, (it.ground_at? - fraction).abs())));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(i, _)| i)
    }
}

impl WorldReader<'_, '_> {
    /// Reads a road's encounters. The world's battleground is added to a road with no ground.
    pub(super) fn encounters(
        &mut self,
        road: &str,
        entry: &RoadEntry,
        heroes: usize,
    ) -> Vec<Encounter> {
        let has_a_ground = entry
            .encounters
            .iter()
            .any(|it| matches!(it, EncounterEntry::Ground { .. }));
        let usual = self.battleground.clone().filter(|_| !has_a_ground);
        let usual = usual.map(|level| Encounter {
            ground_at: Some(0.5),
            level: Some(level),
            ..Encounter::default()
        });
        let can_be_fought = has_a_ground || self.names_a_battleground;
        let read = |(i, entry)| {
            self.encounter(
                &format!("{road}.encounters.{i}"),
                entry,
                heroes,
                can_be_fought,
            )
        };
        entry
            .encounters
            .iter()
            .enumerate()
            .filter_map(read)
            .chain(usual)
            .collect()
    }

    fn encounter(
        &mut self,
        path: &str,
        entry: &EncounterEntry,
        heroes: usize,
        has_a_ground: bool,
    ) -> Option<Encounter> {
        let (mut encounter, field) = (Encounter::default(), |name| format!("{path}.{name}"));
        let level = match entry {
            EncounterEntry::Placed { at, level } => {
                encounter.at = Some(*at);
                Some(level)
            }
            EncounterEntry::Ground { at, level } => {
                encounter.ground_at = Some(*at);
                Some(level)
            }
            EncounterEntry::Event { at, id } => {
                (encounter.at, encounter.event) =
                    (Some(*at), Some(self.event_index(field("id"), id)?));
                None
            }
            EncounterEntry::Rolled { every, level } => {
                self.report.within(field("every"), *every, 0.001..=1e9);
                let fault = "this needs a `level`, a `Ground` on its road, or a `battleground` in the world";
                self.report
                    .require(level.is_some() || has_a_ground, path, fault);
                encounter.rate = every.recip();
                level.as_ref()
            }
        };
        if let Some(at) = encounter.at.or(encounter.ground_at) {
            self.report.within(field("at"), at, 0.0..=1.0);
        }
        if let Some(name) = level {
            encounter.level = Some(self.level(field("level"), name, heroes)?);
        }
        Some(encounter)
    }
}
