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

/// The path from `start` through each of `stops` in turn, if one costs at most `limit`.
/// It never enters a cell twice.
pub(crate) fn find_path(
    ground: Ground<impl Fn(Cell) -> bool>,
    start: Cell,
    stops: &[Cell],
    limit: Cost,
) -> Option<Path> {
    let Ground {
        grid,
        mover,
        barred,
    } = ground;
    let mut path = Path {
        cost: Cost::ZERO,
        cells: vec![start],
    };
    let mut from = start;
    for &stop in stops {
        // A large body overlaps its own track, so only cells that it has left count as used.
        let used: HashSet<Cell> = path
            .cells
            .iter()
            .copied()
            .filter(|&cell| !from.body(mover.size).any(|part| part == cell))
            .collect();
        let leg = Ground {
            grid,
            mover,
            barred: |cell| barred(cell) || used.contains(&cell),
        };
        let mut search = Search::from(leg, from, Cost(limit.0 - path.cost.0));
        path.cost = path.cost + search.settle(stop)?;
        path.cells
            .extend(straightest(grid, mover, search.costs(), from, stop).skip(1));
        from = stop;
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
