//! The whole state of a run, and its hash. Counters and caches are no part of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::campaign::Campaign;
use crate::overworld::Journey;
use crate::site::Site;
use crate::tactics::Battlefield;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Snapshot {
    pub campaign: Campaign,
    pub journey: Option<Journey>,
    /// The battle under way. If it is missing while the campaign is in a battle, that battle begins
    /// anew.
    pub battle: Option<Battlefield>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        Self {
            campaign: world.resource::<Campaign>().clone(),
            journey: world.get_resource().cloned(),
            battle: world.get_resource().cloned(),
            site: world.get_resource().cloned(),
        }
    }

    /// Both the encoding and the hash function are fixed, so it is the same on every machine.
    pub fn hash(&self) -> String {
        format!("{:016x}", xxh3_64(&encode(self)))
    }

    /// A short hash of what changes most, cheap enough to take at every step.
    pub(in crate::campaign) fn digest(world: &World) -> u16 {
        let (campaign, mut hasher) = (world.resource::<Campaign>(), Xxh3Default::new());
        let journey = world.get_resource::<Journey>();
        hasher.update(&encode(&(
            campaign.stage,
            &campaign.party,
            campaign.tally,
            journey,
        )));
        if let Some(field) = world.get_resource::<Battlefield>() {
            hasher.update(&encode(&(
                field.phase,
                field.now,
                field.led_hero,
                &field.telegraphs,
            )));
            for unit in field.living() {
                let flags = [
                    unit.moves_left,
                    unit.has_acted.into(),
                    unit.alert.into(),
                    unit.statuses.len() as u8,
                ];
                let [x, y] = unit.position().to_array().map(f32::to_bits);
                let words = [x, y, unit.health, unit.leader.0, u32::from_le_bytes(flags)];
                hasher.update(words.map(u32::to_le_bytes).as_flattened());
            }
        }
        if let Some(site) = world.get_resource::<Site>() {
            hasher.update(&encode(site));
        }
        hasher.digest() as u16
    }
}

fn encode(state: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(state).expect("a snapshot holds only plain data")
}
