//! Warbands: enemies that march on a world's roads.

use serde::Deserialize;

use super::reader::WorldReader;
use super::{Location, LocationId};
use crate::content::{Id, Side, UnitKind, limits};

#[derive(Debug, Deserialize)]
#[serde(rename = "Warband", deny_unknown_fields)]
pub(crate) struct WarbandEntry {
    name: String,
    from: Id<Location>,
    /// The hours from the start of the journey until it sets out.
    #[serde(default)]
    leaves: f64,
    /// The places that it marches on, in order. After the last it hunts the party.
    #[serde(default)]
    raids: Vec<Id<Location>>,
    /// Its speed, as a share of the party's.
    #[serde(default = "default_pace")]
    pace: f64,
    enemies: Vec<Company>,
}

/// Enemies of one kind, who join those of the level that their warband is fought in.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Company {
    pub kind: Id<UnitKind>,
    pub count: u64,
}

fn default_pace() -> f64 {
    0.5
}

#[derive(Debug)]
pub(crate) struct Warband {
    pub name: String,
    pub from: LocationId,
    pub leaves: f64,
    pub raids: Vec<LocationId>,
    pub pace: f64,
    pub enemies: Vec<Company>,
}

impl WorldReader<'_, '_> {
    pub(super) fn warband(&mut self, i: usize, entry: WarbandEntry) -> Option<Warband> {
        let at = |field: &str| format!("warbands.{i}.{field}");
        self.report.within(at("leaves"), entry.leaves, 0.0..=1e6);
        self.report.within(at("pace"), entry.pace, 0.05..=10.0);
        for (j, Company { kind, count }) in entry.enemies.iter().enumerate() {
            self.content.resolve_kind(
                kind,
                Side::Enemy,
                at(&format!("enemies.{j}.kind")),
                &mut self.report,
            );
            self.report
                .within(at(&format!("enemies.{j}.count")), *count, 1..=limits::UNITS);
        }
        let raids = entry.raids.iter().enumerate();
        Some(Warband {
            raids: raids
                .filter_map(|(j, id)| self.location_id(at(&format!("raids.{j}")), id))
                .collect(),
            from: self.location_id(at("from"), &entry.from)?,
            name: entry.name,
            leaves: entry.leaves,
            pace: entry.pace,
            enemies: entry.enemies,
        })
    }
}
