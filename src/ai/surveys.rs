//! Searches of the terrain alone, kept until it changes. Each gives what a fresh one would, so none is
//! part of the game's state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::Effort;
use crate::grid::{Cell, Cost, CostMap, Grid, Mover, Regions, Search};

/// Steps beyond the last who needs it that a route is searched, so that a straggler needs no new one.
const MARGIN: u32 = 12;

pub(super) type Goal = (Cell, Mover);

#[derive(Resource, Default)]
pub(super) struct Surveys {
    /// Holding it makes any change to the battle's grid a copy, which is how one is noticed.
    grid: Option<Arc<Grid>>,
    regions: BTreeMap<Mover, Regions>,
    /// Each with the cost up to which it is exact.
    routes: BTreeMap<Goal, (CostMap, Cost)>,
}

impl Surveys {
    pub fn regions(&mut self, grid: &Arc<Grid>, mover: Mover) -> &Regions {
        self.forget_unless(grid);
        self.regions
            .entry(mover)
            .or_insert_with(|| Regions::of(grid, mover))
    }

    /// Makes sure of the way to each goal from each of its cells, and forgets all other routes.
    pub fn find_routes(
        &mut self,
        grid: &Arc<Grid>,
        wanted: &BTreeMap<Goal, Vec<Cell>>,
        effort: &mut Effort,
    ) {
        self.forget_unless(grid);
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
            effort.path_searches += 1;
            let corners = mover
                .corners_covering(goal)
                .filter(|&corner| grid.carries(corner, mover));
            let mut search = Search::towards(
                grid.ground(mover),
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

    pub fn route(&self, goal: Goal) -> Option<&CostMap> {
        self.routes.get(&goal).map(|(costs, _)| costs)
    }

    fn forget_unless(&mut self, grid: &Arc<Grid>) {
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
