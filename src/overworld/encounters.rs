//! Encounters on the road. They depend on distance and daylight, never on the length of a step.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::ops;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Atlas;
use crate::content::{Level, RoadId, WorldMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EncounterId {
    pub road: RoadId,
    /// The index among that road's encounters.
    pub index: usize,
}

impl EncounterId {
    pub fn level(self, world: &WorldMap) -> Option<&Arc<Level>> {
        world
            .roads
            .get(self.road.0)?
            .encounters
            .get(self.index)?
            .level
            .as_ref()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Fortune", default, deny_unknown_fields)]
pub(super) struct EncounterRng {
    #[serde(rename = "dice")]
    rng: Xoshiro256PlusPlus,
    /// The distance times danger that is left before the next rolled encounter. It is rolled once
    /// for each encounter, not for each step.
    #[serde(rename = "luck")]
    pub risk_left: f64,
    /// The placed encounters that have been met.
    pub spent: BTreeSet<EncounterId>,
}

impl Default for EncounterRng {
    fn default() -> Self {
        Self::new(0)
    }
}

impl EncounterRng {
    pub fn new(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            risk_left: roll_risk(&mut rng),
            rng,
            spent: BTreeSet::new(),
        }
    }

    /// Travels from one distance along a road to another. Returns the first encounter on the way,
    /// with the distance at which it is met. `darkness` multiplies the chance of a rolled one.
    pub fn cross(
        &mut self,
        atlas: &Atlas,
        road: RoadId,
        (from, to): (f64, f64),
        darkness: f64,
    ) -> Option<(EncounterId, f64)> {
        let encounters = &atlas.world[road].encounters;
        let placed = encounters
            .iter()
            .enumerate()
            .filter_map(|(index, encounter)| {
                Some((
                    EncounterId { road, index },
                    encounter.at? * atlas.spline(road).length(),
                ))
            })
            .filter(|(id, at)| {
                !self.spent.contains(id) && (from.min(to)..=from.max(to)).contains(at)
            })
            .min_by(|(_, a), (_, b)| (a - from).abs().total_cmp(&(b - from).abs()));

        let danger: f64 = encounters.iter().map(|encounter| encounter.rate).sum();
        let risk = danger * darkness * (placed.map_or(to, |(_, at)| at) - from).abs();
        if risk <= self.risk_left {
            self.risk_left -= risk;
            self.spent.extend(placed.map(|(id, _)| id));
            return placed;
        }

        let at = from + (self.risk_left / (danger * darkness)).copysign(to - from);
        self.risk_left = roll_risk(&mut self.rng);
        let mut pick = self.rng.random::<f64>() * danger;
        let mut index = 0;
        for (i, encounter) in encounters
            .iter()
            .enumerate()
            .filter(|(_, encounter)| encounter.rate > 0.0)
        {
            if pick >= 0.0 {
                index = i;
            }
            pick -= encounter.rate;
        }
        Some((EncounterId { road, index }, at))
    }
}

/// Rolls an exponential distribution with a mean of 1, which makes every stretch of a road as
/// dangerous as any other.
fn roll_risk(rng: &mut Xoshiro256PlusPlus) -> f64 {
    f64::from(-ops::ln(1.0 - rng.random::<f32>()))
}
