//! The whole state of a run. Counters and caches are no part of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::campaign::TurnStart;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_start: Option<Box<TurnStart>>,
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        Self {
            campaign: world.resource::<Campaign>().clone(),
            journey: world.get_resource().cloned(),
            battle: world.get_resource().cloned(),
            site: world.get_resource().cloned(),
            turn_start: world.get_resource().cloned().map(Box::new),
        }
    }
}
