//! Warbands on the march: where each is, when something next happens to one, and what that is.
//!
//! A warband's place follows from the hour, so nothing depends on how time is cut into steps.

use serde::{Deserialize, Serialize};

use super::{Atlas, EncounterId, Journey, Leg, Navigation, PartyPlace, TravelOutcome};
use crate::content::{LocationId, Warband};

/// A warband with nowhere to go looks again after at least this many hours.
const IDLE_HOURS: f64 = 24.0;
/// A meeting that rounding has put this many hours in the past is still due.
const SLACK_HOURS: f64 = 1e-6;

/// One warband's progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct March {
    /// The last place that the warband has been at.
    pub from: LocationId,
    /// The road that it is on, if it has set out from there.
    pub leg: Option<Leg>,
    /// How far along that road it was at the hour `since`. Until that hour it stands still.
    pub covered: f64,
    pub since: f64,
    /// How many of its raids it has made.
    pub raids_made: usize,
    pub is_beaten: bool,
}

/// The party's meeting with a warband, which is known by its index among the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Meeting {
    pub warband: usize,
    /// Whether the party was on its feet, and so has chosen the fight.
    pub is_chosen: bool,
}

/// What happens next to a warband.
#[derive(Clone, Copy)]
pub(super) enum MarchEvent {
    Meets(usize),
    /// It goes on along its road after a delay.
    Resumes(usize),
    /// It sets out, or comes to the end of its road.
    Turns(usize),
}

impl March {
    pub(super) fn of(warband: &Warband) -> Self {
        Self {
            from: warband.from,
            since: warband.leaves,
            ..Self::default()
        }
    }
}

impl Journey {
    /// Returns the warbands that have set out and are not beaten, each with its index and its place.
    pub fn warbands<'a>(
        &'a self,
        atlas: &'a Atlas,
    ) -> impl Iterator<Item = (usize, PartyPlace)> + 'a {
        let is_out = |&(i, march): &(usize, &March)| {
            !march.is_beaten && self.hours + SLACK_HOURS >= atlas.world.warbands[i].leaves
        };
        self.marches
            .iter()
            .enumerate()
            .filter(is_out)
            .map(|(i, march)| {
                let on_road = |leg: Leg| PartyPlace::OnRoad {
                    road: leg.road,
                    t: atlas.spline(leg.road).t_at(self.distance_of(i, leg, atlas)),
                };
                (i, march.leg.map_or(PartyPlace::At(march.from), on_road))
            })
    }

    /// Returns the place that a warband means to raid next. Without one, it hunts the party.
    pub fn next_raid(&self, warband: usize, atlas: &Atlas) -> Option<LocationId> {
        atlas.world.warbands[warband]
            .raids
            .get(self.marches[warband].raids_made)
            .copied()
    }

    /// Returns the hours until a place is lost, if nobody stops the warbands and the party stays away.
    pub fn hours_until_raided(&self, place: LocationId, atlas: &Atlas) -> Option<f64> {
        let hours = |(i, at): (usize, PartyPlace)| {
            let route = atlas
                .route(at, place)
                .filter(|_| self.next_raid(i, atlas) == Some(place))?;
            Some(
                route.hours / atlas.world.warbands[i].pace
                    + (self.marches[i].since - self.hours).max(0.0),
            )
        };
        self.warbands(atlas)
            .filter_map(hours)
            .min_by(f64::total_cmp)
    }

    pub fn delay_warbands(&mut self, hours: f64, atlas: &Atlas) {
        for i in 0..self.marches.len() {
            if self.hours >= atlas.world.warbands[i].leaves {
                self.marches[i].covered = self.marches[i]
                    .leg
                    .map_or(0.0, |leg| self.covered_by(i, leg, atlas));
                self.marches[i].since = self.marches[i].since.max(self.hours) + hours;
            }
        }
    }

    fn speed_of(&self, warband: usize, leg: Leg, atlas: &Atlas) -> f64 {
        atlas.world[leg.road].speed * atlas.world.warbands[warband].pace
    }

    fn covered_by(&self, warband: usize, leg: Leg, atlas: &Atlas) -> f64 {
        let march = &self.marches[warband];
        let covered = march.covered
            + (self.hours - march.since).max(0.0) * self.speed_of(warband, leg, atlas);
        covered.min(atlas.spline(leg.road).length())
    }

    /// Returns a warband's distance from its road's `from`.
    fn distance_of(&self, warband: usize, leg: Leg, atlas: &Atlas) -> f64 {
        let (start, end) = atlas.span(leg, None);
        start + self.covered_by(warband, leg, atlas).copysign(end - start)
    }

    /// Returns what happens next to any warband, and in how many hours, if the party goes on as it is.
    pub(super) fn next_march_event(&self, atlas: &Atlas) -> Option<(f64, MarchEvent)> {
        let events = (0..self.marches.len())
            .filter(|&i| !self.marches[i].is_beaten)
            .flat_map(|i| {
                let meeting = self
                    .hours_to_meeting(i, atlas)
                    .map(|hours| (hours, MarchEvent::Meets(i)));
                meeting.into_iter().chain([self.next_turn(i, atlas)])
            });
        events
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(hours, event)| (hours.max(0.0), event))
    }

    fn next_turn(&self, warband: usize, atlas: &Atlas) -> (f64, MarchEvent) {
        let march = &self.marches[warband];
        match march.leg {
            None => (march.since - self.hours, MarchEvent::Turns(warband)),
            Some(_) if march.since > self.hours => {
                (march.since - self.hours, MarchEvent::Resumes(warband))
            }
            Some(leg) => {
                let to_go = atlas.spline(leg.road).length() - self.covered_by(warband, leg, atlas);
                (
                    to_go / self.speed_of(warband, leg, atlas),
                    MarchEvent::Turns(warband),
                )
            }
        }
    }

    /// Returns the hours until the party and a warband are at one point of the warband's road.
    fn hours_to_meeting(&self, warband: usize, atlas: &Atlas) -> Option<f64> {
        let (march, velocity) = (&self.marches[warband], |leg: Leg, speed: f64| {
            if leg.forward { speed } else { -speed }
        });
        let leg = march.leg?;
        let (party_at, party_velocity) = match self.place {
            PartyPlace::At(here) if here == atlas.end_of(leg) => (atlas.span(leg, None).1, 0.0),
            PartyPlace::OnRoad { road, t } if road == leg.road => {
                let speed = if self.is_travelling() {
                    atlas.world[road].speed
                } else {
                    0.0
                };
                (
                    atlas.spline(road).distance_at(t),
                    velocity(self.legs[0], speed),
                )
            }
            _ => return None,
        };
        let speed = if march.since <= self.hours {
            self.speed_of(warband, leg, atlas)
        } else {
            0.0
        };
        let hours = (party_at - self.distance_of(warband, leg, atlas))
            / (velocity(leg, speed) - party_velocity);
        // A meeting at the end of the road must come before the warband's turning there.
        (hours.is_finite() && hours >= -SLACK_HOURS).then_some(hours - SLACK_HOURS)
    }

    pub(super) fn apply_march_event(
        &mut self,
        event: MarchEvent,
        atlas: &Atlas,
    ) -> Option<TravelOutcome> {
        match event {
            MarchEvent::Meets(warband) => self.meet(warband, atlas),
            MarchEvent::Turns(warband) => self.turn(warband, atlas),
            MarchEvent::Resumes(warband) => {
                self.marches[warband].since = self.hours;
                None
            }
        }
    }

    /// The warband counts as beaten at once. A party that loses either tries again, or falls back to an
    /// earlier journey.
    fn meet(&mut self, warband: usize, atlas: &Atlas) -> Option<TravelOutcome> {
        self.marches[warband].is_beaten = true;
        let leg @ Leg { road, .. } = self.marches[warband].leg?;
        let index = atlas.world[road]
            .ground_near(self.distance_of(warband, leg, atlas) / atlas.spline(road).length())?;
        let is_chosen = !matches!(self.navigation, Navigation::PartyResting { .. });
        self.halt();
        Some(TravelOutcome::Ambushed(
            EncounterId { road, index },
            Some(Meeting { warband, is_chosen }),
        ))
    }

    fn turn(&mut self, warband: usize, atlas: &Atlas) -> Option<TravelOutcome> {
        let (mut march, plan) = (self.marches[warband], &atlas.world.warbands[warband]);
        let is_setting_out = march.leg.is_none() && march.since == plan.leaves;
        let arrival = march.leg.map(|leg| atlas.end_of(leg));
        march.from = arrival.unwrap_or(march.from);
        let here = PartyPlace::At(march.from);
        let first_leg = |goal| atlas.route(here, goal)?.legs.first().copied();
        // A raid is over once the warband is there, or if no road leads there.
        while plan
            .raids
            .get(march.raids_made)
            .is_some_and(|&goal| first_leg(goal).is_none())
        {
            march.raids_made += 1;
        }
        let raid = plan
            .raids
            .get(march.raids_made)
            .and_then(|&goal| first_leg(goal));
        let leg = raid.or_else(|| self.way_to_the_party(march.from, atlas));
        let since = self.hours
            + if leg.is_some() {
                0.0
            } else {
                IDLE_HOURS.max(self.hours / 2.0)
            };
        self.marches[warband] = March {
            leg,
            covered: 0.0,
            since,
            ..march
        };

        match arrival
            .filter(|&place| atlas.world[place].is_a_village && !self.visited.contains(&place))
        {
            Some(village) => self
                .lost
                .insert(village)
                .then_some(TravelOutcome::VillageLost(village)),
            None => is_setting_out.then_some(TravelOutcome::WarbandSetOut(warband)),
        }
    }

    /// Returns the first leg of a hunt. A warband that has risen where the party stands leaves by any road,
    /// and comes back.
    fn way_to_the_party(&self, from: LocationId, atlas: &Atlas) -> Option<Leg> {
        match atlas.route(self.place, from)?.legs.last() {
            Some(leg) => Some(leg.reversed()),
            None => atlas.legs_from(from).next(),
        }
    }
}
