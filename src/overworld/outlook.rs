//! What a route holds in store, as far as the party can know before it sets out.

use super::{Atlas, EncounterId, Journey, Leg, PartyPlace, TravelOutcome};
use crate::content::{Level, LocationId};

/// More risk than any route has, so that no encounter is rolled in a trial.
const NO_LUCK_RUNS_OUT: f64 = 1e6;
/// A trial ends after this many stops, however long its route.
const MAX_STOPS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RouteOutlook {
    /// The chance of at least one rolled ambush, from 0 to 1.
    pub risk: f64,
    /// The first warband that would be met: its index, the hours until then, and the ground.
    pub warband: Option<(usize, f64, EncounterId)>,
    /// The villages that would be lost on the way.
    pub lost: Vec<LocationId>,
}

impl Journey {
    /// Returns the ground on which the party would fight, where it is on a road.
    pub fn ground<'a>(&self, atlas: &'a Atlas) -> Option<&'a Level> {
        let PartyPlace::OnRoad { road, t } = self.place else {
            return None;
        };
        let (spline, road) = (atlas.spline(road), &atlas.world[road]);
        road.encounters[road.ground_near(spline.distance_at(t) / spline.length())?]
            .level
            .as_deref()
    }

    /// Travels `legs` on a copy, with the real rules and without a stop. It gives away no placed encounter.
    pub fn outlook(&self, atlas: &Atlas, legs: &[Leg]) -> RouteOutlook {
        let (mut trial, mut outlook) = (self.clone(), RouteOutlook::default());
        (trial.legs, trial.encounters.risk_left) = (legs.to_vec(), NO_LUCK_RUNS_OUT);
        for _ in 0..MAX_STOPS {
            if trial.legs.is_empty() {
                break;
            }
            trial.navigation = trial.set_out(atlas, trial.legs.clone());
            match trial.advance_time(atlas, f64::INFINITY) {
                Some(TravelOutcome::Ambushed(ground, Some(meeting))) => {
                    outlook.warband.get_or_insert((
                        meeting.warband,
                        trial.hours - self.hours,
                        ground,
                    ));
                }
                Some(TravelOutcome::VillageLost(village)) => outlook.lost.push(village),
                _ => {}
            }
        }
        outlook.risk = 1.0 - (trial.encounters.risk_left - NO_LUCK_RUNS_OUT).exp();
        outlook
    }
}
