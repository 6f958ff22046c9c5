//! A* pathfinding through waypoints, which picks the straightest among the cheapest paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use serde::Serialize;

use super::search::Heuristic;
use crate::grid::exits::directions_in;
use crate::grid::{Cell, Cost, CostMap, DIRECTIONS, Grid, Mover, Search, SearchSpace};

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
    /// Finds the straightest of the cheapest paths, if there is one. For many long paths, a
    /// [`Wayfinder`](crate::grid::Wayfinder) is quicker.
    pub fn path(&self, start: Cell, goal: Cell, mover: Mover) -> Option<Path> {
        self.carries(start, mover)
            .then(|| find_path(self.search_space(mover), start, &[goal], Cost::UNLIMITED))?
    }
}

struct OctileDistance<'a>(&'a Grid, Cell);

impl Heuristic for OctileDistance<'_> {
    #[inline]
    fn estimate(&self, cell: Cell) -> Cost {
        self.0.open_cost(self.1 - cell)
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
        let left = Cost(limit.0 - path.cost.0);
        let mut search = Search::astar_from(ahead, path.end(), left, OctileDistance(grid, stop));
        path.cost = path.cost + search.settle_all_paths(stop)?;
        path.cells
            .extend(straightest(grid, mover, search.costs(), path.end(), stop).skip(1));
    }
    Some(path)
}

/// Picks, among all the cheapest paths, the one with the fewest bends, and then the one nearest to
/// the straight line.
fn straightest(
    grid: &Grid,
    mover: Mover,
    costs: &CostMap,
    start: Cell,
    goal: Cell,
) -> impl Iterator<Item = Cell> + use<> {
    let deviation = |cell: Cell| u64::from((cell - start).perp_dot(goal - start).unsigned_abs());
    // The search runs back from the goal, so following the links runs forward along the path.
    let mut links: Vec<(Cell, Option<usize>)> = Vec::new();
    // Each cell has a bit for each direction in which its best continuation is known.
    let mut seen = vec![0_u8; costs.len()];
    let mut frontier = BinaryHeap::from([Reverse((0, 0, goal, None, None))]);
    while let Some(Reverse((bends, total_deviation, cell, onward, next))) = frontier.pop() {
        let seen = &mut seen[costs.index(cell).expect("it has a cost")];
        let direction = onward.map_or(0, |onward: u8| 1 << onward);
        if std::mem::replace(seen, *seen | direction) & direction != 0 {
            continue;
        }
        links.push((cell, next));
        if cell == start {
            break;
        }
        let steps = grid.steps_into(cell, mover);
        for back in directions_in(steps.legal) {
            let (before, direction) = (cell + DIRECTIONS[back], back as u8 ^ 1);
            let through = costs
                .get(before)
                .map(|cost| cost + grid.cost_of(steps, back));
            if through == costs.get(cell) {
                let bends = bends + u32::from(onward.is_some_and(|onward| onward != direction));
                frontier.push(Reverse((
                    bends,
                    total_deviation + deviation(before),
                    before,
                    Some(direction),
                    Some(links.len() - 1),
                )));
            }
        }
    }
    successors(links.last().copied(), move |&(_, next)| Some(links[next?])).map(|(cell, _)| cell)
}
