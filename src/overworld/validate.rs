//! Validates a journey that was read from a save, and carries one over an edit of its world.

use super::warbands::March;
use super::{EncounterId, Journey, Leg, Navigation, PartyPlace};
use crate::content::{LocationId, Report, RoadId, Warband, WorldMap, limits};

/// Beyond this many hours, a tick would be lost in the rounding.
const MAX_HOURS: f64 = 1e12;

impl Journey {
    /// Fills the fields that a save lacks from `initial`, or from what follows from the rest.
    pub fn fill_missing(&mut self, lacks: impl Fn(&str) -> bool, initial: &Self, world: &WorldMap) {
        if lacks("fortune") {
            self.encounters = initial.encounters.clone();
        }

        if lacks("place") {
            (self.place, self.navigation) = (initial.place, initial.navigation);
            self.legs.clear();
        }
        if let PartyPlace::OnRoad { road, .. } = self.place {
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
            Navigation::PartyResting { until } | Navigation::Waiting { until }
                if lacks("navigation.until") =>
            {
                *until = self.hours
            }
            Navigation::PartyResting { until } | Navigation::Waiting { until }
                if lacks("hours") =>
            {
                self.hours = *until
            }
            _ => {}
        }
    }

    /// Validates all that travel takes for granted. `path` is the journey's field path in its file.
    pub fn validate(&self, path: &str, world: &WorldMap, report: &mut Report) {
        let at = |field| format!("{path}.{field}");
        report.within(at("hours"), self.hours, 0.0..=MAX_HOURS);
        report.within(at("fortune.luck"), self.encounters.risk_left, 0.0..=100.0);
        let are_roads = self.legs.iter().all(|leg| leg.road.0 < world.roads.len());
        report.require(are_roads, at("legs"), "the world has no such road");
        let is_somewhere = match (self.place, self.legs.first()) {
            (PartyPlace::At(location), None) => location.0 < world.locations.len(),
            (PartyPlace::OnRoad { road, t }, Some(leg)) => {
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
            Navigation::PartyResting { until } | Navigation::Waiting { until } => {
                (0.0..=241.0).contains(&(until - self.hours))
            }
            navigation => (navigation == Navigation::OnLocation) == self.legs.is_empty(),
        };
        report.require(
            suits,
            at("navigation"),
            "this does not suit the party's place or hour",
        );
        report.within(
            at("provisions"),
            self.provisions.unwrap_or(0),
            0..=limits::PROVISIONS,
        );
        report.require(
            self.event.is_none_or(|event| event < world.events.len()),
            at("event"),
            "the world has no such event",
        );
        let is_a_place = |place: &LocationId| place.0 < world.locations.len();
        report.require(
            self.visited.iter().all(is_a_place),
            at("visited"),
            "the world has no such location",
        );
        report.require(
            self.lost.iter().all(is_a_place),
            at("lost"),
            "the world has no such location",
        );
        let is_possible = |march: &March| {
            is_a_place(&march.from)
                && march.leg.is_none_or(|leg| leg.road.0 < world.roads.len())
                && [march.covered, march.since]
                    .iter()
                    .all(|number| (0.0..=MAX_HOURS).contains(number))
        };
        let are_the_worlds =
            self.marches.len() <= world.warbands.len() && self.marches.iter().all(is_possible);
        report.require(
            are_the_worlds,
            at("marches"),
            "the world's warbands cannot be marching so",
        );
    }

    /// Carries the provisions, the villages, the open event and the warbands over an edit. A warband whose road
    /// is gone begins its march again.
    fn carry_stakes(&mut self, edit: &WorldEdit) {
        let (before, after) = (edit.before, edit.after);
        self.provisions = after
            .provisions
            .map(|first| self.provisions.unwrap_or(first));
        for places in [&mut self.visited, &mut self.lost] {
            *places = places
                .iter()
                .filter_map(|&place| edit.location(place))
                .collect();
        }
        self.event = self.event.and_then(|i| {
            after
                .events
                .iter()
                .position(|it| it.id == before.events[i].id)
        });
        let carry = |warband: &Warband| {
            let march = *self.marches.get(
                before
                    .warbands
                    .iter()
                    .position(|it| it.name == warband.name)?,
            )?;
            let leg = march.leg.filter(|_| !march.is_beaten).map(|leg| {
                Some(Leg {
                    road: edit.road(leg.road)?,
                    ..leg
                })
            });
            let is_out = march.is_beaten || leg.is_some();
            let march = March {
                from: edit.location(march.from)?,
                leg: leg.map_or(Some(None), |leg| leg.map(Some))?,
                ..march
            };
            is_out.then_some(march)
        };
        self.marches = after
            .warbands
            .iter()
            .map(|it| carry(it).unwrap_or(March::of(it)))
            .collect();
    }

    /// Returns the same journey on the edited world. A party whose road is gone is put back where
    /// it set out.
    pub fn carried_over(&self, edit: &WorldEdit) -> Self {
        let carry = |&leg: &Leg| {
            Some(Leg {
                road: edit.road(leg.road)?,
                ..leg
            })
        };
        let legs: Option<Vec<_>> = self.legs.iter().map(carry).collect();
        let mut journey = self.clone();
        journey.carry_stakes(edit);
        let spent = self.encounters.spent.iter();
        journey.encounters.spent = spent.filter_map(|&id| edit.encounter(id)).collect();
        let stand = match (self.place, legs) {
            (PartyPlace::OnRoad { road, t }, Some(legs)) => {
                let (before, after) = (last_t(edit.before, road), last_t(edit.after, legs[0].road));
                let t = (t * (after / before)).min(after);
                (journey.place, journey.legs) = (
                    PartyPlace::OnRoad {
                        road: legs[0].road,
                        t,
                    },
                    legs,
                );
                return journey;
            }
            (PartyPlace::OnRoad { road, .. }, None) if self.legs[0].forward => {
                edit.before[road].from
            }
            (PartyPlace::OnRoad { road, .. }, None) => edit.before[road].to,
            (PartyPlace::At(location), _) => location,
        };
        journey.place = PartyPlace::At(edit.location(stand).unwrap_or(edit.after.start));
        journey.legs.clear();
        if !matches!(
            self.navigation,
            Navigation::PartyResting { .. } | Navigation::Waiting { .. }
        ) {
            journey.navigation = Navigation::OnLocation;
        }
        journey
    }
}

fn last_t(world: &WorldMap, road: RoadId) -> f64 {
    (world[road].points.len() - 1) as f64
}

/// Maps ids in a world to those in its edited form: locations by their id, and roads by their ends.
pub(crate) struct WorldEdit<'a> {
    pub before: &'a WorldMap,
    pub after: &'a WorldMap,
}

impl WorldEdit<'_> {
    pub fn location(&self, id: LocationId) -> Option<LocationId> {
        self.after.find(&self.before.locations.get(id.0)?.id)
    }

    /// Returns the encounter as a fight's, which must have a level.
    pub fn fight(&self, id: EncounterId) -> Option<EncounterId> {
        self.encounter(id)
            .filter(|&id| id.level(self.after).is_some())
    }

    fn encounter(&self, id: EncounterId) -> Option<EncounterId> {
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
        let ids = self.after.road_ids();
        ids.filter(|&it| (self.after[it].from, self.after[it].to) == ends)
            .nth(twins.count())
    }
}
