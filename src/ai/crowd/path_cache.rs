//! A cache of searches over the terrain alone, kept until the terrain changes. Each gives what a
//! fresh search would, so the cache is not part of the game's state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use crate::ai::AiCounters;
use crate::grid::{Cell, Cost, CostMap, Grid, Mover, Regions, Search};

/// A route is searched this many steps beyond the farthest unit that needs it, so that a straggler
/// needs no new search.
const MARGIN: u32 = 12;

pub(crate) type RouteKey = (Cell, Mover);

#[derive(Resource, Default)]
pub(crate) struct PathCache {
    /// The grid that the cache is for. Holding it makes any change to the battle's grid a copy,
    /// which is how a change is noticed.
    grid: Option<Arc<Grid>>,
    regions: BTreeMap<Mover, Regions>,
    /// The costs to each goal, with the cost up to which they are exact.
    routes: BTreeMap<RouteKey, (CostMap, Cost)>,
}

impl PathCache {
    pub fn regions(&mut self, grid: &Arc<Grid>, mover: Mover) -> &Regions {
        self.clear_if_grid_changed(grid);
        self.regions
            .entry(mover)
            .or_insert_with(|| Regions::of(grid, mover))
    }

    /// Makes sure that each goal has a route from each of its cells, and drops all other routes.
    pub fn find_routes(
        &mut self,
        grid: &Arc<Grid>,
        wanted: &BTreeMap<RouteKey, Vec<Cell>>,
        counters: &mut AiCounters,
    ) {
        self.clear_if_grid_changed(grid);
        self.routes.retain(|goal, _| wanted.contains_key(goal));
        for (&(goal, mover), starts) in wanted {
            let covers = |(costs, exact_to): &(CostMap, Cost)| {
                starts
                    .iter()
                    .all(|&start| costs.get(start).unwrap_or(Cost::UNLIMITED) <= *exact_to)
            };
            if self.routes.get(&(goal, mover)).is_some_and(covers) {
                continue;
            }
            counters.path_searches += 1;
            let corners = mover
                .corners_covering(goal)
                .filter(|&corner| grid.carries(corner, mover));
            let mut search = Search::towards(
                grid.search_space(mover),
                corners.map(|corner| (corner, Cost::ZERO)),
            );
            let farthest = starts
                .iter()
                .filter_map(|&start| search.settle(start))
                .max()
                .unwrap_or_default();
            let beyond = search.find(|&(_, cost)| cost > farthest + grid.straight_cost(MARGIN));
            self.routes.insert(
                (goal, mover),
                (
                    search.into_costs(),
                    beyond.map_or(Cost::UNLIMITED, |(_, cost)| cost),
                ),
            );
        }
    }

    pub fn route(&self, goal: RouteKey) -> Option<&CostMap> {
        self.routes.get(&goal).map(|(costs, _)| costs)
    }

    fn clear_if_grid_changed(&mut self, grid: &Arc<Grid>) {
        if !self
            .grid
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, grid))
        {
            *self = Self {
                grid: Some(grid.clone()),
                ..default()
            };
        }
    }
}
