//! Dijkstra's search, run only as far as its caller reads it. With a [`Heuristic`] it is A*.

use bevy::math::IVec2;

use super::frontier::Frontier;
use crate::grid::exits::directions_in;
use crate::grid::{Cell, CellMap, Cost, CostMap, DIRECTIONS, Grid, Mover};

/// The grid as one mover meets it, with some cells blocked, such as those of its foes.
#[derive(Clone, Copy)]
pub(crate) struct SearchSpace<'a, Blocked> {
    pub grid: &'a Grid,
    pub mover: Mover,
    pub blocked: Blocked,
}

impl Grid {
    /// Returns a search space of terrain alone, with no cell blocked by a unit.
    pub(crate) fn search_space(
        &self,
        mover: Mover,
    ) -> SearchSpace<'_, impl Fn(Cell) -> bool + Copy + use<>> {
        SearchSpace {
            grid: self,
            mover,
            blocked: |_| false,
        }
    }

    /// Returns the rectangle that no path from `start` can leave within `limit`, as its first cell
    /// and one past its last.
    pub(super) fn bounds_within(&self, start: Cell, limit: Cost) -> (IVec2, IVec2) {
        let size = self.size();
        let reach = (limit.0 / self.rules().straight).min(size.max_element() as u32) as i32;
        let centre = IVec2::new(start.x, start.y).clamp(IVec2::NEG_ONE, size);
        let low = (centre - reach).max(IVec2::ZERO);
        (low, (centre + reach + 1).min(size).max(low))
    }

    /// A distance field: the cost of getting to `goal` from every cell that has a way there.
    pub fn distances_to(&self, goal: Cell, mover: Mover) -> CostMap {
        Search::towards(self.search_space(mover), [(goal, Cost::ZERO)]).finish()
    }
}

impl<Blocked: Fn(Cell) -> bool> SearchSpace<'_, Blocked> {
    /// Whether the mover's body would cover a blocked cell, with `cell` as its top left.
    #[inline(always)]
    pub(super) fn is_blocked(&self, cell: Cell) -> bool {
        match self.mover.size {
            1 => (self.blocked)(cell),
            _ => self.is_any_part_blocked(cell),
        }
    }

    #[cold]
    fn is_any_part_blocked(&self, cell: Cell) -> bool {
        cell.footprint(self.mover.size).any(&self.blocked)
    }
}

/// The A* heuristic, which leads a search towards one target cell.
pub(crate) trait Heuristic {
    /// Returns a lower bound on the cost between `cell` and the target. It must be consistent: over
    /// one step, it falls by no more than the step costs.
    fn estimate(&self, cell: Cell) -> Cost;
}

pub(crate) struct NoHeuristic;

impl Heuristic for NoHeuristic {
    #[inline(always)]
    fn estimate(&self, _: Cell) -> Cost {
        Cost::ZERO
    }
}

/// A lazy search. As an iterator it yields each reachable cell with its cost, cheapest first, with
/// ties in the order of [`Cell`].
pub(crate) struct Search<'a, Blocked, H = NoHeuristic> {
    space: SearchSpace<'a, Blocked>,
    /// Whether costs are those of moving towards the start. Difficult ground is paid for on
    /// entering it, so the two directions differ.
    inward: bool,
    limit: Cost,
    heuristic: H,
    /// The extra cost of each cell that has one.
    tolls: Option<&'a CellMap<Cost>>,
    costs: CostMap,
    /// The open set, ordered by cost plus estimate. Stale entries stay in it, and are skipped when
    /// popped.
    frontier: Frontier<(Cell, Cost)>,
}

impl<'a, Blocked: Fn(Cell) -> bool> Search<'a, Blocked> {
    /// Starts a search for the costs of going from `start`, up to `limit`. The work follows the
    /// limit, not the map's size.
    pub fn from(space: SearchSpace<'a, Blocked>, start: Cell, limit: Cost) -> Self {
        Self::astar_from(space, start, limit, NoHeuristic)
    }

    /// Starts a search for the costs of getting to the nearest of `goals`, each of which adds a
    /// cost of its own.
    pub fn towards(
        space: SearchSpace<'a, Blocked>,
        goals: impl IntoIterator<Item = (Cell, Cost)>,
    ) -> Self {
        Self::astar_towards(space, goals, NoHeuristic)
    }

    /// Adds its toll to the cost of each cell that has one, such as the time to break what is on it.
    pub fn with_tolls(self, tolls: Option<&'a CellMap<Cost>>) -> Self {
        Self { tolls, ..self }
    }

    /// Runs the search to its end, and returns the cost of every reachable cell.
    pub fn finish(mut self) -> CostMap {
        self.search_while(|_, _| true);
        self.costs
    }
}

impl<'a, Blocked: Fn(Cell) -> bool, H: Heuristic> Search<'a, Blocked, H> {
    pub(super) fn astar_from(
        space: SearchSpace<'a, Blocked>,
        start: Cell,
        limit: Cost,
        heuristic: H,
    ) -> Self {
        let (low, high) = space.grid.bounds_within(start, limit);
        let mut search = Self::new(space, false, limit, heuristic, CostMap::new(low, high));
        search.offer(start, Cost::ZERO);
        search
    }

    pub(super) fn astar_towards(
        space: SearchSpace<'a, Blocked>,
        goals: impl IntoIterator<Item = (Cell, Cost)>,
        heuristic: H,
    ) -> Self {
        let costs = CostMap::new(IVec2::ZERO, space.grid.size());
        let mut search = Self::new(space, true, Cost::UNLIMITED, heuristic, costs);
        for (goal, cost) in goals {
            search.offer(goal, cost);
        }
        search
    }

    fn new(
        space: SearchSpace<'a, Blocked>,
        inward: bool,
        limit: Cost,
        heuristic: H,
        costs: CostMap,
    ) -> Self {
        // A key grows by at most the costliest step, and as much again through the heuristic.
        let frontier = Frontier::new(4 * space.grid.rules().diagonal);
        Self {
            space,
            inward,
            limit,
            heuristic,
            tolls: None,
            costs,
            frontier,
        }
    }

    /// Searches until the cost of `cell` is final. Without a heuristic, every cheaper cell's cost
    /// is then final too.
    pub fn settle(&mut self, cell: Cell) -> Option<Cost> {
        self.search_while(|costs, key| costs.get(cell).is_none_or(|cost| key < cost));
        self.costs.get(cell)
    }

    /// Does as [`settle`](Self::settle) does, but gives up on a cell that costs more than `limit`.
    pub fn settle_within(&mut self, cell: Cell, limit: Cost) -> Option<Cost> {
        self.search_while(|costs, key| {
            key <= limit && costs.get(cell).is_none_or(|cost| key < cost)
        });
        self.costs.get(cell).filter(|&cost| cost <= limit)
    }

    /// Whether every reachable cell has its final cost.
    pub fn is_finished(&mut self) -> bool {
        self.frontier.least_key().is_none()
    }

    /// Searches until the cost of every cell on every cheapest path to `cell` is final.
    pub(super) fn settle_all_paths(&mut self, cell: Cell) -> Option<Cost> {
        self.search_while(|costs, key| costs.get(cell).is_none_or(|cost| key <= cost));
        self.costs.get(cell)
    }

    /// Searches until the cost of every cell is final whose cost and estimate come to at most
    /// `bound`. Returns that bound, or no limit if the search has come to its end.
    pub(super) fn settle_up_to(&mut self, bound: Cost) -> Cost {
        self.search_while(|_, key| key <= bound);
        if self.is_finished() {
            Cost::UNLIMITED
        } else {
            bound
        }
    }

    /// Returns the costs so far. Those beyond the last cell yielded may still be too high.
    pub fn costs(&self) -> &CostMap {
        &self.costs
    }

    pub fn into_costs(self) -> CostMap {
        self.costs
    }

    /// Makes `cell` reachable at `cost`, which must be no less than that of the last cell yielded.
    pub fn offer(&mut self, cell: Cell, cost: Cost) {
        let is_cheaper = self.costs.get(cell).is_none_or(|known| cost < known);
        if is_cheaper && cost <= self.limit && self.costs.index(cell).is_some() {
            self.reach(cell, cost);
        }
    }

    #[inline(always)]
    fn search_while(&mut self, should_continue: impl Fn(&CostMap, Cost) -> bool) {
        while let Some(key) = self.frontier.least_key()
            && should_continue(&self.costs, Cost(key))
            && let Some((cell, cost)) = self.frontier.pop()
        {
            self.expand(cell, cost);
        }
    }

    /// Relaxes the neighbours of `cell`. Returns `false` for a stale entry, to which a cheaper path
    /// has been found since.
    #[inline(always)]
    fn expand(&mut self, cell: Cell, cost: Cost) -> bool {
        if self.costs.at(cell) != cost {
            return false;
        }
        let SearchSpace { grid, mover, .. } = self.space;
        let steps = match self.inward {
            true => grid.steps_into(cell, mover),
            false => grid.steps_out_of(cell, mover),
        };
        // A lower bound on each step's total rules most neighbours out at once.
        let (rules, all_are_costly) = (grid.rules(), u32::from(steps.legal & !steps.costly == 0));
        let least = [
            cost + Cost(rules.straight << all_are_costly),
            cost + Cost(rules.diagonal << all_are_costly),
        ];
        if least[0] > self.limit {
            return true;
        }
        for direction in directions_in(self.costs.improvable_neighbours(cell, least) & steps.legal)
        {
            let (next, cost) = (
                cell + DIRECTIONS[direction],
                cost + grid.cost_of(steps, direction),
            );
            let cost = self
                .tolls
                .and_then(|tolls| tolls.get(next))
                .map_or(cost, |toll| cost + toll);
            if cost < self.costs.at(next) && cost <= self.limit {
                self.reach(next, cost);
            }
        }
        true
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: Cost) {
        if !self.space.is_blocked(cell) {
            self.costs.set(cell, cost);
            self.frontier
                .push((cost + self.heuristic.estimate(cell)).0, (cell, cost));
        }
    }
}

impl<Blocked: Fn(Cell) -> bool> Iterator for Search<'_, Blocked> {
    type Item = (Cell, Cost);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (cell, cost) = self.frontier.pop_in_order()?;
            if self.expand(cell, cost) {
                return Some((cell, cost));
            }
        }
    }
}
