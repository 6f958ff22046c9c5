//! Cheapest paths through waypoints, and the straightest among equals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use bevy::platform::collections::HashSet;
use serde::Serialize;

use super::{Cell, Cost, CostMap, DIRECTIONS, Grid, Ground, Mover, Search};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Path {
    pub cost: Cost,
    /// Both ends included.
    pub cells: Vec<Cell>,
}

impl Path {
    pub fn standing_on(cell: Cell) -> Self {
        Self {
            cost: Cost::ZERO,
            cells: vec![cell],
        }
    }

    pub fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// Searches on from its end, with what is left of `limit`, and never back onto itself.
    pub(super) fn search_on<'a, Barred: Fn(Cell) -> bool>(
        &self,
        ground: Ground<'a, Barred>,
        limit: Cost,
    ) -> Search<'a, impl Fn(Cell) -> bool + use<'a, Barred>> {
        let Ground {
            grid,
            mover,
            barred,
        } = ground;
        // A large body overlaps its own track, so only cells that it has left count as used.
        let left = |cell: &Cell| !self.end().body(mover.size).any(|part| part == *cell);
        let used: HashSet<Cell> = self.cells.iter().copied().filter(left).collect();
        let barred = move |cell| barred(cell) || used.contains(&cell);
        Search::from(
            Ground {
                grid,
                mover,
                barred,
            },
            self.end(),
            Cost(limit.0 - self.cost.0),
        )
    }
}

/// The path from `start` through each of `stops` in turn, if one costs at most `limit`.
/// It never enters a cell twice.
pub(crate) fn find_path(
    ground: Ground<impl Fn(Cell) -> bool>,
    start: Cell,
    stops: &[Cell],
    limit: Cost,
) -> Option<Path> {
    let (grid, mover) = (ground.grid, ground.mover);
    let mut path = Path::standing_on(start);
    for &stop in stops {
        let mut search = path.search_on(
            Ground {
                grid,
                mover,
                barred: &ground.barred,
            },
            limit,
        );
        path.cost = path.cost + search.settle(stop)?;
        path.cells
            .extend(straightest(grid, mover, search.costs(), path.end(), stop).skip(1));
    }
    Some(path)
}

/// Of all the cheapest paths, the one with the fewest bends, and then the nearest to a ruled line.
fn straightest(
    grid: &Grid,
    mover: Mover,
    costs: &CostMap,
    start: Cell,
    goal: Cell,
) -> impl Iterator<Item = Cell> + use<> {
    let stray = |cell: Cell| u64::from((cell - start).perp_dot(goal - start).unsigned_abs());
    // The search runs back from the goal, so following the links runs forward along the path.
    let mut links: Vec<(Cell, Option<usize>)> = Vec::new();
    let mut seen: HashSet<(Cell, Option<usize>)> = HashSet::new();
    let mut frontier = BinaryHeap::from([Reverse((0, 0, goal, None, None))]);
    while let Some(Reverse((bends, strayed, cell, onward, next))) = frontier.pop() {
        if !seen.insert((cell, onward)) {
            continue;
        }
        links.push((cell, next));
        if cell == start {
            break;
        }
        for direction in 0..DIRECTIONS.len() {
            let before = cell + DIRECTIONS[direction ^ 1];
            let through = costs
                .get(before)
                .and_then(|cost| Some(cost + grid.step_in(before, direction, mover)?));
            if through == costs.get(cell) {
                let bends = bends + u32::from(onward.is_some_and(|onward| onward != direction));
                frontier.push(Reverse((
                    bends,
                    strayed + stray(before),
                    before,
                    Some(direction),
                    Some(links.len() - 1),
                )));
            }
        }
    }
    successors(links.last().copied(), move |&(_, next)| Some(links[next?])).map(|(cell, _)| cell)
}
