//! Cheapest paths through waypoints, and the straightest among equals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use serde::Serialize;

use super::exits::directions_in;
use super::search::Guide;
use super::{Cell, Cost, CostMap, DIRECTIONS, Grid, Ground, Mover, Search};

/// A way over the grid, a step at a time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Path {
    /// Of all its steps.
    pub cost: Cost,
    /// Both ends included.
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

    /// `ground` for going on from its end, which is never back onto itself.
    pub(super) fn ground_ahead<'a, Barred: Fn(Cell) -> bool>(
        &self,
        ground: Ground<'a, Barred>,
    ) -> Ground<'a, impl Fn(Cell) -> bool + use<'a, Barred>> {
        let Ground {
            grid,
            mover,
            barred,
        } = ground;
        // A large body overlaps its own track, so only cells that it has left count as used.
        let left = |cell: &Cell| !self.end().body(mover.size).any(|part| part == *cell);
        let mut used: Vec<Cell> = self.cells.iter().copied().filter(left).collect();
        used.sort_unstable();
        let barred = move |cell| barred(cell) || used.binary_search(&cell).is_ok();
        Ground {
            grid,
            mover,
            barred,
        }
    }
}

impl Grid {
    /// The straightest of the cheapest paths, if there is a way. For many long ones, a
    /// [`Wayfinder`](super::Wayfinder) is quicker.
    pub fn path(&self, start: Cell, goal: Cell, mover: Mover) -> Option<Path> {
        self.carries(start, mover)
            .then(|| find_path(self.ground(mover), start, &[goal], Cost::UNLIMITED))?
    }
}

struct AsTheCrowFlies<'a>(&'a Grid, Cell);

impl Guide for AsTheCrowFlies<'_> {
    #[inline]
    fn still_to_go(&self, cell: Cell) -> Cost {
        self.0.open_cost(self.1 - cell)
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
    if !stops.iter().all(|&stop| grid.contains(stop)) {
        return None;
    }
    if let &[goal] = stops
        && let Some(path) = Path::direct(&ground, start, goal).filter(|_| !ground.bars(start))
    {
        return Some(path).filter(|path| path.cost <= limit);
    }
    let mut path = Path::standing_on(start);
    for &stop in stops {
        let ahead = path.ground_ahead(Ground {
            grid,
            mover,
            barred: &ground.barred,
        });
        let left = Cost(limit.0 - path.cost.0);
        let mut search = Search::guided_from(ahead, path.end(), left, AsTheCrowFlies(grid, stop));
        path.cost = path.cost + search.settle_all_ways(stop)?;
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
    // For each cell, the directions in which a best way on from it is known.
    let mut seen = vec![0_u8; costs.len()];
    let mut frontier = BinaryHeap::from([Reverse((0, 0, goal, None, None))]);
    while let Some(Reverse((bends, strayed, cell, onward, next))) = frontier.pop() {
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
