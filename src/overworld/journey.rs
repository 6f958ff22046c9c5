//! Where the party is and where it is bound, and how time moves it.

use bevy::prelude::{Message, Resource};
use serde::{Deserialize, Serialize};

use super::encounters::EncounterRng;
use super::navigation::TravelRefusal;
use super::{Atlas, Daytime, EncounterId, Leg, Navigation, PartyPlace};
use crate::content::LocationId;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Journey {
    pub place: PartyPlace,
    pub navigation: Navigation,
    /// The roads still to travel. On a road, that road is always the first.
    pub legs: Vec<Leg>,
    /// The hours since the journey began.
    pub hours: f64,
    #[serde(rename = "fortune")]
    pub(super) encounters: EncounterRng,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) enum TravelOutcome {
    Arrived(LocationId),
    Ambushed(EncounterId),
    Rested,
    Refused(TravelRefusal),
}

impl Default for Journey {
    fn default() -> Self {
        Self::new(LocationId(0), 0)
    }
}

impl Journey {
    pub fn new(start: LocationId, seed: u64) -> Self {
        Self {
            place: PartyPlace::At(start),
            navigation: Navigation::OnLocation,
            legs: Vec::new(),
            hours: 0.0,
            encounters: EncounterRng::new(seed),
        }
    }

    pub fn goal(&self, atlas: &Atlas) -> Option<LocationId> {
        self.legs.last().map(|&leg| atlas.end_of(leg))
    }

    pub fn daytime(&self) -> Daytime {
        Daytime::after(self.hours)
    }

    pub fn is_travelling(&self) -> bool {
        matches!(
            self.navigation,
            Navigation::TravelingConnection | Navigation::TravelingPath
        )
    }

    /// Lets up to `hours` go by. Time stops at the first event that the player must answer, so
    /// nothing depends on how it is cut into steps.
    pub fn advance_time(&mut self, atlas: &Atlas, hours: f64) -> Option<TravelOutcome> {
        match self.navigation {
            Navigation::OnLocation | Navigation::Stopped => None,
            Navigation::TravelingConnection | Navigation::TravelingPath => {
                self.travel(atlas, hours)
            }
            Navigation::PartyResting { until } => {
                self.hours = until.min(self.hours + hours);
                (self.hours == until).then(|| {
                    self.navigation = if self.legs.is_empty() {
                        Navigation::OnLocation
                    } else {
                        Navigation::Stopped
                    };
                    TravelOutcome::Rested
                })
            }
        }
    }

    fn travel(&mut self, atlas: &Atlas, mut hours: f64) -> Option<TravelOutcome> {
        loop {
            let leg = self.legs[0];
            let speed = atlas.world[leg.road].speed;
            let (from, end) = atlas.span(leg, Some(self.place));
            let to_go = (end - from).abs();
            let (darkness, period) = self.danger_period(atlas, to_go / speed);
            let stretch = hours.min(period) * speed;
            let (reaches_end, goes_on) = (stretch >= to_go, period < hours);
            let to = if reaches_end {
                end
            } else {
                from + stretch.copysign(end - from)
            };
            let met = self.encounters.cross(atlas, leg.road, (from, to), darkness);
            let to = met.map_or(to, |(_, at)| at);

            let spent = (to - from).abs() / speed;
            self.hours += spent;
            hours = (hours - spent).max(0.0);
            self.place = PartyPlace::OnRoad {
                road: leg.road,
                t: atlas.spline(leg.road).t_at(to),
            };
            if let Some((encounter, _)) = met {
                self.navigation = Navigation::Stopped;
                return Some(TravelOutcome::Ambushed(encounter));
            }
            match (reaches_end, goes_on) {
                (true, _) => {}
                (false, true) => continue,
                (false, false) => return None,
            }
            self.legs.remove(0);
            self.place = PartyPlace::At(atlas.end_of(leg));
            if self.legs.is_empty() {
                self.navigation = Navigation::OnLocation;
                return Some(TravelOutcome::Arrived(atlas.end_of(leg)));
            }
            self.step_onto_road(atlas);
        }
    }

    /// Returns the current multiplier on encounters, and for how many hours it holds.
    fn danger_period(&self, atlas: &Atlas, hours_to_go: f64) -> (f64, f64) {
        /// A road that takes longer than this is not followed night by night, which could take for
        /// ever.
        const A_YEAR: f64 = 365.0 * 24.0;
        let (now, night_danger) = (self.daytime(), atlas.world.night_danger);
        match now.is_night() {
            _ if night_danger == 1.0 || hours_to_go > A_YEAR || self.hours > 1000.0 * A_YEAR => {
                (1.0, f64::INFINITY)
            }
            true => (night_danger, now.hours_left()),
            false => (1.0, now.hours_left()),
        }
    }

    /// Moves the party from a location onto the start of its first leg.
    pub(super) fn step_onto_road(&mut self, atlas: &Atlas) {
        if let PartyPlace::At(_) = self.place {
            let leg = self.legs[0];
            self.place = PartyPlace::OnRoad {
                road: leg.road,
                t: atlas.spline(leg.road).t_at(atlas.span(leg, None).0),
            };
        }
    }
}
