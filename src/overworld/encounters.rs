//! What the party meets on a road. It depends on distance and daylight, never on step length.

use std::collections::BTreeSet;

use bevy::math::ops;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Atlas;
use crate::content::RoadId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EncounterId {
    pub road: RoadId,
    /// Among that road's encounters.
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Fortune {
    dice: Xoshiro256PlusPlus,
    /// Distance times danger that is left before the next rolled encounter. It is rolled once for
    /// each encounter, not for each step.
    pub luck: f64,
    /// The placed encounters that have been met.
    pub spent: BTreeSet<EncounterId>,
}

impl Default for Fortune {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Fortune {
    pub fn new(seed: u64) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            luck: roll_luck(&mut dice),
            dice,
            spent: BTreeSet::new(),
        }
    }

    /// Goes from one distance along a road to another, and gives the first encounter on the way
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
        if risk <= self.luck {
            self.luck -= risk;
            self.spent.extend(placed.map(|(id, _)| id));
            return placed;
        }

        let at = from + (self.luck / (danger * darkness)).copysign(to - from);
        self.luck = roll_luck(&mut self.dice);
        let mut pick = self.dice.random::<f64>() * danger;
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

/// Exponential with a mean of 1, which makes every stretch of a road as dangerous as any other.
fn roll_luck(dice: &mut Xoshiro256PlusPlus) -> f64 {
    f64::from(-ops::ln(1.0 - dice.random::<f32>()))
}
