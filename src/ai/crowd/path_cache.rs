//! A cache of searches over the terrain alone, kept until the terrain changes. Each gives what a
//! fresh search would, so the cache is not part of the game's state.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;

use crate::ai::AiCounters;
use crate::grid::{Cell, Cost, CostMap, Grid, Mover, Regions, Route, Search, SearchSpace};

/// The cells of costs that all routes together keep. With more routes each keeps less of its way,
/// and is searched again sooner.
const CELLS_KEPT: usize = 64 << 20;

/// The side of the squares of cells that share an anchor for the far field.
const TILE: i32 = 16;

pub(crate) type RouteKey = (Cell, Mover);

/// The units that need one route.
#[derive(Default)]
pub(crate) struct RouteUsers {
    pub cells: Vec<Cell>,
    /// The speed of the fastest of them.
    pub speed: u32,
}

#[derive(Resource, Default)]
pub(crate) struct PathCache {
    /// The grid that the cache is for. Holding it makes any change to the battle's grid a copy,
    /// which is how a change is noticed.
    grid: Option<Arc<Grid>>,
    regions: BTreeMap<Mover, Regions>,
    routes: BTreeMap<RouteKey, Route>,
    /// For each mover, the anchors that were last asked for, and the costs to them.
    far_fields: BTreeMap<Mover, (BTreeSet<Cell>, Arc<CostMap>)>,
}

impl PathCache {
    pub fn regions(&mut self, grid: &Arc<Grid>, mover: Mover) -> &Regions {
        self.clear_if_grid_changed(grid);
        self.regions
            .entry(mover)
            .or_insert_with(|| Regions::of(grid, mover))
    }

    /// Returns the costs from all over the map to places near `goals`. Those places change only
    /// when a goal leaves its tile, so a party on the move seldom needs a new search.
    pub fn far_field(
        &mut self,
        grid: &Arc<Grid>,
        mover: Mover,
        goals: impl Iterator<Item = Cell>,
        counters: &mut AiCounters,
    ) -> Arc<CostMap> {
        self.clear_if_grid_changed(grid);
        let anchors: BTreeSet<_> = goals.map(|goal| anchor_of(grid, mover, goal)).collect();
        if self
            .far_fields
            .get(&mover)
            .is_none_or(|(known, _)| *known != anchors)
        {
            counters.path_searches += 1;
            let goals = anchors.iter().map(|&anchor| (anchor, Cost::ZERO));
            let costs = Search::towards(grid.search_space(mover), goals).finish();
            self.far_fields.insert(mover, (anchors, Arc::new(costs)));
        }
        self.far_fields[&mover].1.clone()
    }

    /// Makes sure that each goal has a route from each of its cells, and drops all other routes.
    pub fn find_routes(
        &mut self,
        grid: &Arc<Grid>,
        wanted: &BTreeMap<RouteKey, RouteUsers>,
        counters: &mut AiCounters,
    ) {
        self.clear_if_grid_changed(grid);
        self.routes.retain(|goal, _| wanted.contains_key(goal));
        let radius = (CELLS_KEPT / wanted.len().max(1)).isqrt() as u32 / 2;
        for (&(goal, mover), RouteUsers { cells, speed }) in wanted {
            let serves = |route: &Route| cells.iter().all(|&cell| route.serves(grid, cell, *speed));
            if !self.routes.get(&(goal, mover)).is_some_and(serves) {
                counters.path_searches += 1;
                self.routes.insert(
                    (goal, mover),
                    Route::find(grid, mover, goal, cells, *speed, radius),
                );
            }
        }
    }

    pub fn route(&self, goal: RouteKey) -> Option<&CostMap> {
        self.routes.get(&goal).map(|route| &route.costs)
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

/// Returns the first cell of `cell`'s tile that is a short walk away within that tile.
fn anchor_of(grid: &Grid, mover: Mover, cell: Cell) -> Cell {
    let tile = |cell: Cell| (cell.x / TILE, cell.y / TILE);
    let space = SearchSpace {
        grid,
        mover,
        blocked: |other| tile(other) != tile(cell),
    };
    let near = Search::from(space, cell, grid.straight_cost(3 * TILE as u32));
    near.map(|(other, _)| other).min().unwrap_or(cell)
}
