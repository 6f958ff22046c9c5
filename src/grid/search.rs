//! Dijkstra's search, run only as far as its caller reads it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use bevy::math::IVec2;

use super::{Cell, Cost, DIRECTIONS, Grid, Mover};

/// The grid as one mover meets it: with some cells, such as those of its foes, barred.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a, Barred> {
    pub grid: &'a Grid,
    pub mover: Mover,
    pub barred: Barred,
}

impl Grid {
    /// Terrain alone, with nobody on it.
    pub fn ground(&self, mover: Mover) -> Ground<'_, impl Fn(Cell) -> bool + Copy + use<>> {
        Ground {
            grid: self,
            mover,
            barred: |_| false,
        }
    }
}

/// The costs that a search found, over the part of the map that it could reach.
#[derive(Clone, Debug)]
pub(crate) struct CostMap {
    corner: Cell,
    size: IVec2,
    /// One more than the cost, so that zeroed pages mean "not reached" and stay untouched.
    marks: Vec<u32>,
}

impl CostMap {
    fn new(corner: Cell, size: IVec2) -> Self {
        Self {
            corner,
            size,
            marks: vec![0; size.element_product() as usize],
        }
    }

    pub fn get(&self, cell: Cell) -> Option<Cost> {
        self.marks[self.index(cell)?].checked_sub(1).map(Cost)
    }

    /// A cheapest way from `from` to a goal of [`Search::towards`], `from` included.
    pub fn downhill(&self, grid: &Grid, mover: Mover, from: Cell) -> impl Iterator<Item = Cell> {
        successors(Some(from), move |&cell| {
            let through = |next: Cell| Some(self.get(next)? + grid.step(cell, next, mover)?);
            let cost = self.get(cell)?;
            DIRECTIONS
                .into_iter()
                .map(|offset| cell + offset)
                .find(|&next| through(next) == Some(cost))
        })
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let at = cell - self.corner;
        let inside = at.x >= 0 && at.y >= 0 && at.x < self.size.x && at.y < self.size.y;
        inside.then(|| (at.y * self.size.x + at.x) as usize)
    }
}

/// Yields each reachable cell with its cost, cheapest first, and ties in the order of [`Cell`].
pub(crate) struct Search<'a, Barred> {
    ground: Ground<'a, Barred>,
    /// Difficult ground is paid for on entering it, so the way there and the way back differ.
    inward: bool,
    limit: Cost,
    costs: CostMap,
    frontier: BinaryHeap<Reverse<(Cost, Cell)>>,
}

impl<'a, Barred: Fn(Cell) -> bool> Search<'a, Barred> {
    /// Costs of going from `start`, up to `limit`. The work follows the limit, not the map's size.
    pub fn from(ground: Ground<'a, Barred>, start: Cell, limit: Cost) -> Self {
        let size = ground.grid.size();
        let reach = (limit.0 / ground.grid.rules().straight).min(size.max_element() as u32) as i32;
        let centre = IVec2::new(start.x, start.y);
        let low = (centre - reach).clamp(IVec2::ZERO, size);
        let high = (centre + reach + 1).clamp(low, size);
        let costs = CostMap::new(Cell::new(low.x, low.y), high - low);
        let mut search = Self {
            ground,
            inward: false,
            limit,
            costs,
            frontier: BinaryHeap::new(),
        };
        search.offer(start, Cost::ZERO);
        search
    }

    /// Costs of getting to the nearest of `goals`, each of which adds a cost of its own.
    pub fn towards(
        ground: Ground<'a, Barred>,
        goals: impl IntoIterator<Item = (Cell, Cost)>,
    ) -> Self {
        let costs = CostMap::new(Cell::new(0, 0), ground.grid.size());
        let mut search = Self {
            ground,
            inward: true,
            limit: Cost::UNLIMITED,
            costs,
            frontier: BinaryHeap::new(),
        };
        for (goal, cost) in goals {
            search.offer(goal, cost);
        }
        search
    }

    /// Searches on until the cost of `cell`, and so of every cheaper cell, is final.
    pub fn settle(&mut self, cell: Cell) -> Option<Cost> {
        while let Some(&Reverse((next, _))) = self.frontier.peek() {
            if self.costs.get(cell).is_some_and(|cost| cost <= next) {
                break;
            }
            self.next();
        }
        self.costs.get(cell)
    }

    /// Costs beyond the last cell yielded may still be too high.
    pub fn costs(&self) -> &CostMap {
        &self.costs
    }

    pub fn into_costs(self) -> CostMap {
        self.costs
    }

    /// Makes `cell` reachable at `cost`, which is no less than that of the last cell yielded.
    pub fn offer(&mut self, cell: Cell, cost: Cost) {
        let Some(index) = self.costs.index(cell) else {
            return;
        };
        let mark = &mut self.costs.marks[index];
        let cheaper = *mark == 0 || cost.0 + 1 < *mark;
        if cheaper
            && cost <= self.limit
            && !cell.body(self.ground.mover.size).any(&self.ground.barred)
        {
            *mark = cost.0 + 1;
            self.frontier.push(Reverse((cost, cell)));
        }
    }
}

impl<Barred: Fn(Cell) -> bool> Iterator for Search<'_, Barred> {
    type Item = (Cell, Cost);

    fn next(&mut self) -> Option<Self::Item> {
        let (cost, cell) = loop {
            let Reverse((cost, cell)) = self.frontier.pop()?;
            if self.costs.get(cell) == Some(cost) {
                break (cost, cell);
            }
        };
        let Ground { grid, mover, .. } = self.ground;
        for (direction, offset) in DIRECTIONS.into_iter().enumerate() {
            let step = if self.inward {
                grid.step_in(cell + offset, direction ^ 1, mover)
            } else {
                grid.step_in(cell, direction, mover)
            };
            if let Some(step) = step {
                self.offer(cell + offset, cost + step);
            }
        }
        Some((cell, cost))
    }
}
