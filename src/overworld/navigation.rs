//! The navigation state machine: which orders each state takes, and where they lead.
//!
//! The changes that time brings about (arrival, an ambush, the end of a rest) are in `journey`.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Atlas, Journey, Leg, PartyPlace};
use crate::content::LocationId;

/// The hours that one order to wait lets pass.
pub(crate) const WAIT_HOURS: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Navigation {
    #[default]
    OnLocation,
    /// The party travels along one road.
    TravelingConnection,
    /// The party travels along a route of several roads.
    TravelingPath,
    /// The party stands on a road, and remembers its goal.
    Stopped,
    PartyResting {
        #[serde(default)]
        until: f64,
    },
    /// The party lets time pass, on its feet.
    Waiting {
        #[serde(default)]
        until: f64,
    },
}

impl Navigation {
    /// Whether the party waits for an order, so that no time passes.
    pub fn is_halted(self) -> bool {
        matches!(self, Self::OnLocation | Self::Stopped)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TravelOrder {
    TakeRoad(Leg),
    GoTo(LocationId),
    Stop,
    GoOn,
    TurnBack,
    Camp,
    /// Skips to whatever ends the present stretch of travel or rest.
    Skip,
    Wait,
}

/// Why a travel order was refused. The text of each variant is shown to the player.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub(crate) enum TravelRefusal {
    #[error("No road leads there")]
    NoRoad,
    #[error("The party is already there")]
    AlreadyThere,
    #[error("The party is resting")]
    Resting,
    #[error("The party cannot do that now")]
    NotNow,
    #[error("The party has no provisions left to camp on")]
    NoProvisions,
}

impl Journey {
    /// Applies a travel order. A refused order changes nothing.
    pub fn apply_order(
        &mut self,
        atlas: &Atlas,
        order: TravelOrder,
        camp_hours: f64,
    ) -> Result<(), TravelRefusal> {
        use Navigation::*;
        use TravelOrder::*;

        self.navigation = match (self.navigation, order) {
            (navigation, Skip) => navigation,
            (PartyResting { .. }, _) => return Err(TravelRefusal::Resting),
            (Waiting { .. }, _) => return Err(TravelRefusal::NotNow),
            (OnLocation, TakeRoad(leg)) => {
                let starts_here = matches!(self.place, PartyPlace::At(here) if atlas.legs_from(here).any(|from_here| from_here == leg));
                if !starts_here {
                    return Err(TravelRefusal::NoRoad);
                }
                self.set_out(atlas, vec![leg])
            }
            (OnLocation, GoTo(goal)) if self.place == PartyPlace::At(goal) => {
                return Err(TravelRefusal::AlreadyThere);
            }
            (OnLocation | TravelingConnection | TravelingPath | Stopped, GoTo(goal)) => {
                let known = goal.0 < atlas.world.locations.len();
                let route = known.then(|| atlas.route(self.place, goal)).flatten();
                self.set_out(atlas, route.ok_or(TravelRefusal::NoRoad)?.legs)
            }
            (TravelingConnection | TravelingPath, Stop) => Stopped,
            (Stopped, GoOn) => self.set_out(atlas, self.legs.clone()),
            (Stopped, TurnBack) => self.set_out(atlas, vec![self.legs[0].reversed()]),
            (OnLocation | Stopped, Camp) if self.provisions == Some(0) => {
                return Err(TravelRefusal::NoProvisions);
            }
            (OnLocation | Stopped, Camp) => PartyResting {
                until: self.hours + camp_hours,
            },
            (OnLocation | Stopped, Wait) => Waiting {
                until: self.hours + WAIT_HOURS,
            },
            (OnLocation, Stop | GoOn | TurnBack)
            | (TravelingConnection | TravelingPath, TakeRoad(_) | GoOn | TurnBack | Camp | Wait)
            | (Stopped, TakeRoad(_) | Stop) => return Err(TravelRefusal::NotNow),
        };
        // A party that goes on has turned its back on the event.
        self.event.take_if(|_| order != Skip);
        Ok(())
    }

    /// Returns the state in which the party waits for an order.
    fn halted(&self) -> Navigation {
        if self.legs.is_empty() {
            Navigation::OnLocation
        } else {
            Navigation::Stopped
        }
    }

    pub(super) fn halt(&mut self) {
        self.navigation = self.halted();
    }

    pub(super) fn set_out(&mut self, atlas: &Atlas, legs: Vec<Leg>) -> Navigation {
        self.legs = legs;
        self.step_onto_road(atlas);
        if self.legs.len() == 1 {
            Navigation::TravelingConnection
        } else {
            Navigation::TravelingPath
        }
    }
}
