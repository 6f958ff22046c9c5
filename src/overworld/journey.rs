//! Where the party is and where it is bound, and how time moves it.

use std::collections::BTreeSet;

use bevy::prelude::{Message, Resource};
use serde::{Deserialize, Serialize};

use super::encounters::EncounterRng;
use super::navigation::TravelRefusal;
use super::warbands::{March, Meeting};
use super::{Atlas, Daytime, EncounterId, Leg, Navigation, PartyPlace};
use crate::content::{LocationId, WorldMap};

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
    /// The camps that are left, in a world that counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisions: Option<u32>,
    /// The progress of each of the world's warbands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) marches: Vec<March>,
    /// The villages and the places with an event that the party has come to. The next field holds the villages
    /// that a warband came to first.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub visited: BTreeSet<LocationId>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub lost: BTreeSet<LocationId>,
    /// The index among the world's of the event that waits for a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<usize>,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) enum TravelOutcome {
    Arrived(LocationId),
    /// A fight begins in the level of this encounter, with a warband or else by surprise.
    Ambushed(EncounterId, Option<Meeting>),
    /// The party has halted for the event with this index.
    EventBegan(usize),
    WarbandSetOut(usize),
    VillageLost(LocationId),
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
            provisions: None,
            marches: Vec::new(),
            visited: BTreeSet::new(),
            lost: BTreeSet::new(),
            event: None,
        }
    }

    /// Begins a journey through a world, with its provisions, its warbands and the event at its start.
    pub fn through(world: &WorldMap, seed: u64) -> Self {
        let mut journey = Self {
            provisions: world.provisions,
            marches: world.warbands.iter().map(March::of).collect(),
            ..Self::new(world.start, seed)
        };
        journey.visit(world.start, world);
        journey
    }

    /// Notes that the party has come to a place, and opens the event there if it is still to be had.
    fn visit(&mut self, place: LocationId, world: &WorldMap) -> Option<TravelOutcome> {
        let matters = (world[place].is_a_village || world[place].event.is_some())
            && !self.lost.contains(&place);
        let is_first = matters && self.visited.insert(place);
        self.event = world[place].event.filter(|_| is_first);
        self.event.map(TravelOutcome::EventBegan)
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
            Navigation::PartyResting { until } | Navigation::Waiting { until } => {
                self.stay(atlas, until, hours)
            }
        }
    }

    fn stay(&mut self, atlas: &Atlas, until: f64, hours: f64) -> Option<TravelOutcome> {
        let end = until.min(self.hours + hours);
        while let Some((wait, event)) = self
            .next_march_event(atlas)
            .filter(|&(wait, _)| self.hours + wait <= end)
        {
            self.hours += wait;
            if let Some(outcome) = self.apply_march_event(event, atlas) {
                return Some(outcome);
            }
        }
        self.hours = end;
        (end == until).then_some(())?;
        let has_rested = matches!(self.navigation, Navigation::PartyResting { .. });
        self.halt();
        // A camp that is broken up heals nobody, and so costs nothing.
        self.provisions = self
            .provisions
            .map(|left| left.saturating_sub(has_rested.into()));
        has_rested.then_some(TravelOutcome::Rested)
    }

    fn travel(&mut self, atlas: &Atlas, mut hours: f64) -> Option<TravelOutcome> {
        loop {
            let leg = self.legs[0];
            let speed = atlas.world[leg.road].speed;
            let (from, end) = atlas.span(leg, Some(self.place));
            let to_go = (end - from).abs();
            let (darkness, period) = self.danger_period(atlas, to_go / speed);
            let march_event = self
                .next_march_event(atlas)
                .filter(|&(wait, _)| wait <= hours.min(period).min(to_go / speed));
            let period = march_event.map_or(period, |(wait, _)| wait);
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
            if let Some((encounter, at)) = met {
                self.navigation = Navigation::Stopped;
                return self.begin_encounter(encounter, at, atlas);
            }
            if let Some(outcome) =
                march_event.and_then(|(_, event)| self.apply_march_event(event, atlas))
            {
                return Some(outcome);
            }
            match (reaches_end, goes_on) {
                (true, _) => {}
                (false, true) => continue,
                (false, false) => return None,
            }
            self.legs.remove(0);
            self.place = PartyPlace::At(atlas.end_of(leg));
            let event = self.visit(atlas.end_of(leg), &atlas.world);
            if self.legs.is_empty() {
                self.navigation = Navigation::OnLocation;
                return Some(TravelOutcome::Arrived(atlas.end_of(leg)));
            }
            self.step_onto_road(atlas);
            if event.is_some() {
                self.navigation = Navigation::Stopped;
                return event;
            }
        }
    }

    /// Opens an event, or begins an ambush at the distance `at` along its road.
    fn begin_encounter(
        &mut self,
        id: EncounterId,
        at: f64,
        atlas: &Atlas,
    ) -> Option<TravelOutcome> {
        let road = &atlas.world[id.road];
        let encounter = &road.encounters[id.index];
        self.event = encounter.event;
        let index = match (encounter.event, &encounter.level) {
            (Some(event), _) => return Some(TravelOutcome::EventBegan(event)),
            (None, Some(_)) => id.index,
            (None, None) => road.ground_near(at / atlas.spline(id.road).length())?,
        };
        Some(TravelOutcome::Ambushed(EncounterId { index, ..id }, None))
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
