//! A journey from elsewhere: read from a file, or made on an earlier form of its world.

use super::{EncounterId, Journey, Leg, Navigation, Place};
use crate::content::{LocationId, Report, RoadId, WorldMap};

/// Beyond this, a tick's hours would be lost in the rounding.
const MOST_HOURS: f64 = 1e12;

impl Journey {
    /// What a file lacks is as it is at the `outset`, or as follows from the rest.
    pub fn fill_in(&mut self, lacks: impl Fn(&str) -> bool, outset: &Self, world: &WorldMap) {
        if lacks("fortune") {
            self.fortune = outset.fortune.clone();
        }
        if lacks("place") {
            (self.place, self.navigation) = (outset.place, outset.navigation);
            self.legs.clear();
        }
        if let Place::OnRoad { road, .. } = self.place {
            if lacks("legs") && road.0 < world.roads.len() {
                self.legs = vec![Leg {
                    road,
                    forward: true,
                }];
            }
            if lacks("navigation") {
                self.navigation = Navigation::Stopped;
            }
        }
        match &mut self.navigation {
            Navigation::PartyResting { until } if lacks("navigation.until") => *until = self.hours,
            Navigation::PartyResting { until } if lacks("hours") => self.hours = *until,
            _ => {}
        }
    }

    /// All that travel takes for granted. `path` is where it stands in its file.
    pub fn check(&self, path: &str, world: &WorldMap, report: &mut Report) {
        let at = |field| format!("{path}.{field}");
        report.within(at("hours"), self.hours, 0.0..=MOST_HOURS);
        report.within(at("fortune.luck"), self.fortune.luck, 0.0..=100.0);
        let are_roads = self.legs.iter().all(|leg| leg.road.0 < world.roads.len());
        report.require(are_roads, at("legs"), "the world has no such road");
        let is_somewhere = match (self.place, self.legs.first()) {
            (Place::At(location), None) => location.0 < world.locations.len(),
            (Place::OnRoad { road, t }, Some(leg)) => {
                are_roads && leg.road == road && (0.0..=last_t(world, road)).contains(&t)
            }
            _ => false,
        };
        report.require(
            is_somewhere,
            at("place"),
            "this is neither a location, nor on the first of `legs`",
        );
        let suits = match self.navigation {
            Navigation::PartyResting { until } => (0.0..=241.0).contains(&(until - self.hours)),
            navigation => (navigation == Navigation::OnLocation) == self.legs.is_empty(),
        };
        report.require(
            suits,
            at("navigation"),
            "this does not suit the party's place or hour",
        );
    }

    /// The same journey on the edited world. A party whose road is gone is put back where it set out.
    pub fn carried_over(&self, edit: &WorldEdit) -> Self {
        let carry = |&leg: &Leg| {
            Some(Leg {
                road: edit.road(leg.road)?,
                ..leg
            })
        };
        let legs: Option<Vec<_>> = self.legs.iter().map(carry).collect();
        let mut journey = self.clone();
        let spent = self.fortune.spent.iter();
        journey.fortune.spent = spent.filter_map(|&id| edit.encounter(id)).collect();
        let stand = match (self.place, legs) {
            (Place::OnRoad { road, t }, Some(legs)) => {
                let (before, after) = (last_t(edit.before, road), last_t(edit.after, legs[0].road));
                let t = (t * (after / before)).min(after);
                (journey.place, journey.legs) = (
                    Place::OnRoad {
                        road: legs[0].road,
                        t,
                    },
                    legs,
                );
                return journey;
            }
            (Place::OnRoad { road, .. }, None) if self.legs[0].forward => edit.before[road].from,
            (Place::OnRoad { road, .. }, None) => edit.before[road].to,
            (Place::At(location), _) => location,
        };
        journey.place = Place::At(edit.location(stand).unwrap_or(edit.after.start));
        journey.legs.clear();
        if !matches!(self.navigation, Navigation::PartyResting { .. }) {
            journey.navigation = Navigation::OnLocation;
        }
        journey
    }
}

fn last_t(world: &WorldMap, road: RoadId) -> f64 {
    (world[road].points.len() - 1) as f64
}

/// Finds the things of a world again after an edit: locations by id, and roads by their ends.
pub(crate) struct WorldEdit<'a> {
    pub before: &'a WorldMap,
    pub after: &'a WorldMap,
}

impl WorldEdit<'_> {
    pub fn location(&self, id: LocationId) -> Option<LocationId> {
        self.after.find(&self.before.locations.get(id.0)?.id)
    }

    pub fn encounter(&self, id: EncounterId) -> Option<EncounterId> {
        let road = self.road(id.road)?;
        (id.index < self.after[road].encounters.len()).then_some(EncounterId { road, ..id })
    }

    fn road(&self, id: RoadId) -> Option<RoadId> {
        let road = self.before.roads.get(id.0)?;
        let earlier = &self.before.roads[..id.0];
        let twins = earlier
            .iter()
            .filter(|it| (it.from, it.to) == (road.from, road.to));
        let ends = (self.location(road.from)?, self.location(road.to)?);
        let ids = (0..self.after.roads.len()).map(RoadId);
        ids.filter(|&it| (self.after[it].from, self.after[it].to) == ends)
            .nth(twins.count())
    }
}
