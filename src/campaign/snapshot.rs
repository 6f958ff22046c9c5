//! The whole state of a run, and its hash. Counters and caches are no part of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Campaign;
use crate::overworld::Journey;
use crate::tactics::Battlefield;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub campaign: Campaign,
    pub journey: Option<Journey>,
    pub battle: Option<Battlefield>,
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        Self {
            campaign: world.resource::<Campaign>().clone(),
            journey: world.get_resource().cloned(),
            battle: world.get_resource().cloned(),
        }
    }

    /// Both the encoding and the hash function are fixed, so it is the same on every machine.
    pub fn hash(&self) -> String {
        let bytes = postcard::to_allocvec(self).expect("a snapshot holds only plain data");
        format!("{:016x}", xxh3_64(&bytes))
    }
}
