//! The atlas: a world with its roads measured, and the quickest routes over them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;
use petgraph::algo::{astar, dijkstra};
use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Deserialize, Serialize};

use super::spline::Spline;
use crate::content::{Flag, Id, LocationId, RoadId, WorldMap};

/// Where the party is. This is what it returns to after a fight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum PartyPlace {
    At(LocationId),
    /// A point on a road. `t` is the spline's parameter: 0 at the road's `from`, and one more at
    /// each point after it.
    OnRoad {
        road: RoadId,
        #[serde(default)]
        t: f64,
    },
}

/// A road, in one of its two directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Leg {
    pub road: RoadId,
    #[serde(default)]
    pub forward: bool,
}

impl Leg {
    pub fn reversed(self) -> Self {
        Self {
            forward: !self.forward,
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// The roads to travel. From the middle of a road, the first leg is the rest of that road.
    pub legs: Vec<Leg>,
    pub hours: f64,
}

#[derive(Resource, Debug)]
pub(crate) struct Atlas {
    pub world: Arc<WorldMap>,
    splines: Vec<Spline>,
    graph: DiGraph<(), Leg>,
    locked: BTreeSet<RoadId>,
    top_speed: f64,
}

impl Atlas {
    pub fn new(world: Arc<WorldMap>) -> Self {
        Self {
            splines: world
                .roads
                .iter()
                .map(|road| Spline::through(&road.points))
                .collect(),
            top_speed: world
                .roads
                .iter()
                .map(|road| road.speed)
                .fold(f64::MIN_POSITIVE, f64::max),
            graph: graph_of(&world, &BTreeSet::new()),
            locked: BTreeSet::new(),
            world,
        }
    }

    /// Closes each road whose `locked` flag is not among `flags`.
    pub fn lock_roads(&mut self, flags: &BTreeSet<Id<Flag>>) {
        let is_locked = |&road: &RoadId| {
            self.world[road]
                .locked
                .as_ref()
                .is_some_and(|key| !flags.contains(key))
        };
        let locked: BTreeSet<_> = self.world.road_ids().filter(is_locked).collect();
        if locked != self.locked {
            (self.graph, self.locked) = (graph_of(&self.world, &locked), locked);
        }
    }

    pub fn is_locked(&self, road: RoadId) -> bool {
        self.locked.contains(&road)
    }

    pub fn spline(&self, road: RoadId) -> &Spline {
        &self.splines[road.0]
    }

    pub fn position(&self, place: PartyPlace) -> Vec2 {
        match place {
            PartyPlace::At(location) => self.world[location].at,
            PartyPlace::OnRoad { road, t } => self.spline(road).position(t),
        }
    }

    pub fn legs_from(&self, location: LocationId) -> impl Iterator<Item = Leg> {
        self.graph.edges(node(location)).map(|edge| *edge.weight())
    }

    pub fn end_of(&self, leg: Leg) -> LocationId {
        let road = &self.world[leg.road];
        if leg.forward { road.to } else { road.from }
    }

    /// Returns the distances along its road at which `leg` starts and ends, for a party at `place`.
    pub fn span(&self, leg: Leg, place: Option<PartyPlace>) -> (f64, f64) {
        let spline = self.spline(leg.road);
        let (start, end) = if leg.forward {
            (0.0, spline.length())
        } else {
            (spline.length(), 0.0)
        };
        match place {
            Some(PartyPlace::OnRoad { road, t }) if road == leg.road => {
                (spline.distance_at(t), end)
            }
            _ => (start, end),
        }
    }

    /// The time that `legs` take from `place`.
    pub fn hours(&self, place: PartyPlace, legs: &[Leg]) -> f64 {
        let hours = legs
            .iter()
            .enumerate()
            .map(|(i, &leg)| self.leg_hours(leg, (i == 0).then_some(place)));
        hours.fold(0.0, |sum, hours| sum + hours)
    }

    /// Finds the quickest route. From the middle of a road, the party can set out in either
    /// direction.
    pub fn route(&self, from: PartyPlace, goal: LocationId) -> Option<Route> {
        let candidates = match from {
            PartyPlace::At(start) => vec![self.quickest_legs(start, goal)],
            PartyPlace::OnRoad { road, .. } => [true, false]
                .map(|forward| {
                    let first = Leg { road, forward };
                    Some([vec![first], self.quickest_legs(self.end_of(first), goal)?].concat())
                })
                .into(),
        };
        let routes = candidates.into_iter().flatten().map(|legs| Route {
            hours: self.hours(from, &legs),
            legs,
        });
        routes.min_by(|a, b| a.hours.total_cmp(&b.hours))
    }

    /// Returns the hours of the quickest route to each location that there is one to.
    pub fn hours_from(&self, from: PartyPlace) -> BTreeMap<LocationId, f64> {
        let starts = match from {
            PartyPlace::At(start) => vec![(start, 0.0)],
            PartyPlace::OnRoad { road, .. } => [true, false]
                .map(|forward| {
                    let first = Leg { road, forward };
                    (self.end_of(first), self.leg_hours(first, Some(from)))
                })
                .into(),
        };
        let mut least = BTreeMap::new();
        for (start, before) in starts {
            for (end, hours) in dijkstra(&self.graph, node(start), None, |edge| {
                self.leg_hours(*edge.weight(), None)
            }) {
                let known = least
                    .entry(LocationId(end.index()))
                    .or_insert(f64::INFINITY);
                *known = known.min(before + hours);
            }
        }
        least
    }

    fn leg_hours(&self, leg: Leg, place: Option<PartyPlace>) -> f64 {
        let (start, end) = self.span(leg, place);
        (end - start).abs() / self.world[leg.road].speed
    }

    fn quickest_legs(&self, start: LocationId, goal: LocationId) -> Option<Vec<Leg>> {
        let hours = |leg: &Leg| self.leg_hours(*leg, None);
        // No road is shorter than a straight line or faster than the fastest, so this heuristic
        // never overestimates.
        let at_best = |from: NodeIndex| {
            f64::from(
                self.world[LocationId(from.index())]
                    .at
                    .distance(self.world[goal].at),
            ) / self.top_speed
        };
        let (_, stops) = astar(
            &self.graph,
            node(start),
            |at| at == node(goal),
            |edge| hours(edge.weight()),
            at_best,
        )?;
        // Two roads may join the same two places.
        let quickest = |pair: &[NodeIndex]| {
            self.graph
                .edges_connecting(pair[0], pair[1])
                .map(|edge| *edge.weight())
                .min_by(|a, b| hours(a).total_cmp(&hours(b)))
        };
        stops.windows(2).map(quickest).collect()
    }
}

fn graph_of(world: &WorldMap, locked: &BTreeSet<RoadId>) -> DiGraph<(), Leg> {
    let mut graph = DiGraph::new();
    for _ in &world.locations {
        graph.add_node(());
    }
    for road in world.road_ids().filter(|road| !locked.contains(road)) {
        let (leg, from, to) = (
            Leg {
                road,
                forward: true,
            },
            node(world[road].from),
            node(world[road].to),
        );
        graph.add_edge(from, to, leg);
        graph.add_edge(to, from, leg.reversed());
    }
    graph
}

fn node(location: LocationId) -> NodeIndex {
    NodeIndex::new(location.0)
}
