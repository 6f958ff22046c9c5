//! A* pathfinding through waypoints, which picks the straightest among the cheapest paths.

use serde::Serialize;

use super::search::Heuristic;
use super::straightest::straightest;
use crate::grid::{Cell, Cost, Grid, Mover, Search, SearchSpace};

/// A search that may go this many steps is a long one, which landmarks can speed up.
const LONG_SEARCH: u32 = 32;

/// A path over the grid, a step at a time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Path {
    /// The total cost of the steps.
    pub cost: Cost,
    /// The cells in order, with both ends.
    pub cells: Vec<Cell>,
}

impl Path {
    pub(crate) fn standing_on(cell: Cell) -> Self {
        Self {
            cost: Cost::ZERO,
            cells: vec![cell],
        }
    }

    pub(crate) fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// Returns `space` with this path's own cells blocked, so that a continuation never crosses it.
    pub(super) fn without_own_cells<'a, Blocked: Fn(Cell) -> bool>(
        &self,
        space: SearchSpace<'a, Blocked>,
    ) -> SearchSpace<'a, impl Fn(Cell) -> bool + use<'a, Blocked>> {
        let SearchSpace {
            grid,
            mover,
            blocked,
        } = space;
        // A large body overlaps its own track, so only cells that it has left count as used.
        let left = |cell: &Cell| !self.end().footprint(mover.size).any(|part| part == *cell);
        let mut used: Vec<Cell> = self.cells.iter().copied().filter(left).collect();
        used.sort_unstable();
        let blocked = move |cell| blocked(cell) || used.binary_search(&cell).is_ok();
        SearchSpace {
            grid,
            mover,
            blocked,
        }
    }
}

impl Grid {
    /// Finds the straightest of the cheapest paths, if there is one. Where any cheapest path will
    /// do, a [`Wayfinder`](crate::grid::Wayfinder) is quicker.
    pub fn path(&self, start: Cell, goal: Cell, mover: Mover) -> Option<Path> {
        self.carries(start, mover)
            .then(|| find_path(self.search_space(mover), start, &[goal], Cost::UNLIMITED))?
    }
}

/// Finds the path from `start` through each of `stops` in turn, if one costs at most `limit`. The
/// path never enters a cell twice.
pub(crate) fn find_path(
    space: SearchSpace<impl Fn(Cell) -> bool>,
    start: Cell,
    stops: &[Cell],
    limit: Cost,
) -> Option<Path> {
    let (grid, mover) = (space.grid, space.mover);
    if !stops.iter().all(|&stop| grid.contains(stop)) {
        return None;
    }
    if let &[goal] = stops
        && let Some(path) = Path::direct(&space, start, goal).filter(|_| !space.is_blocked(start))
    {
        return Some(path).filter(|path| path.cost <= limit);
    }
    let mut path = Path::standing_on(start);
    for &stop in stops {
        let ahead = path.without_own_cells(SearchSpace {
            grid,
            mover,
            blocked: &space.blocked,
        });
        let leg = find_leg(ahead, path.end(), stop, Cost(limit.0 - path.cost.0))?;
        path.cost = path.cost + leg.cost;
        path.cells.extend(&leg.cells[1..]);
    }
    Some(path)
}

/// Searches for the path between two stops, with the best heuristic that the grid has.
fn find_leg(
    space: SearchSpace<impl Fn(Cell) -> bool>,
    start: Cell,
    goal: Cell,
    limit: Cost,
) -> Option<Path> {
    let grid = space.grid;
    let over_open_floor = |cell| grid.open_cost(goal - cell);
    let is_long = space.mover == Mover::WALKER && limit > grid.straight_cost(LONG_SEARCH);
    if let Some(landmarks) = grid
        .landmarks()
        .get()
        .filter(|_| is_long && grid.contains(start))
    {
        let estimate = |cell| landmarks.least_cost(cell, goal).max(over_open_floor(cell));
        return landmarks
            .regions
            .connects(start, goal)
            .then(|| search(space, start, goal, limit, estimate).0)?;
    }
    let (path, work) = search(space, start, goal, limit, over_open_floor);
    if is_long {
        grid.landmarks().count_work(grid, work);
    }
    path
}

/// Returns the straightest cheapest path, and how many cells the search for it expanded.
fn search(
    space: SearchSpace<impl Fn(Cell) -> bool>,
    start: Cell,
    goal: Cell,
    limit: Cost,
    heuristic: impl Heuristic,
) -> (Option<Path>, usize) {
    let (grid, mover) = (space.grid, space.mover);
    let mut search = Search::astar_from(space, start, limit, heuristic);
    let path = search.settle_all_paths(goal).map(|cost| Path {
        cost,
        cells: straightest(grid, mover, search.costs(), start, goal),
    });
    (path, search.work)
}
