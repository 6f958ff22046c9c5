//! Dijkstra's search, run only as far as its caller reads it. With a [`Heuristic`] it is A*.

use bevy::math::IVec2;

use super::frontier::Frontier;
use crate::grid::exits::{StepTable, directions_in};
use crate::grid::{Cell, CellMap, Cost, CostMap, DIRECTIONS, Grid, Mover, SIDES};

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

impl<F: Fn(Cell) -> Cost> Heuristic for F {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Cost {
        self(cell)
    }
}

pub(crate) struct NoHeuristic;

impl Heuristic for NoHeuristic {
    #[inline(always)]
    fn estimate(&self, _: Cell) -> Cost {
        Cost::ZERO
    }
}

/// A cell of the map and its cost, in one machine word. Entries sort as their cells do.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    #[inline(always)]
    fn new(cell: Cell, cost: Cost) -> Self {
        Self(u64::from((cell.x << 16 | cell.y) as u32) << 32 | u64::from(cost.0))
    }

    #[inline(always)]
    fn cell(self) -> Cell {
        Cell::new((self.0 >> 48) as i32, i32::from((self.0 >> 32) as u16))
    }

    #[inline(always)]
    fn cost(self) -> Cost {
        Cost(self.0 as u32)
    }
}

/// A lazy search. As an iterator it yields each reachable cell with its cost, cheapest first, with
/// ties in the order of [`Cell`].
pub(crate) struct Search<'a, Blocked, H = NoHeuristic> {
    space: SearchSpace<'a, Blocked>,
    /// The steps into each cell if costs are those of moving towards the start, and else out of it.
    /// Difficult ground is paid for on entering it, so the two directions differ.
    steps: StepTable<'a>,
    /// The costs of a straight and a diagonal step over floor.
    prices: [u32; 2],
    limit: Cost,
    heuristic: H,
    /// The extra cost of each cell that has one.
    tolls: Option<&'a CellMap<Cost>>,
    costs: CostMap,
    /// The open set, ordered by cost plus estimate. Stale entries stay in it, and are skipped when
    /// popped.
    frontier: Frontier<Entry>,
    /// The entries that are being expanded. The list is kept for its allocation.
    batch: Vec<Entry>,
    /// The number of entries that have been expanded in batches.
    pub(super) work: usize,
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
        // A key grows by at most the costliest step, and seldom by more than a plain one through the
        // heuristic.
        let frontier = Frontier::new(3 * space.grid.rules().diagonal);
        Self {
            steps: space.grid.step_table(space.mover, inward),
            prices: [space.grid.rules().straight, space.grid.rules().diagonal],
            space,
            limit,
            heuristic,
            tolls: None,
            costs,
            frontier,
            batch: Vec::with_capacity(32),
            work: 0,
        }
    }

    /// Searches until the cost of `cell` is final. Without a heuristic, every cheaper cell's cost
    /// is then final too.
    pub fn settle(&mut self, cell: Cell) -> Option<Cost> {
        self.search_while(|costs, key| costs.get(cell).is_none_or(|cost| key < cost));
        self.costs.get(cell)
    }

    /// Searches until one cheapest path to `cell` is known. Among equally promising cells it goes on
    /// from the newest, and so leaves most of them alone.
    pub(super) fn settle_one_path(&mut self, cell: Cell) -> Option<Cost> {
        while let Some(key) = self.frontier.least_key()
            && self.costs.get(cell).is_none_or(|cost| Cost(key) < cost)
            && let Some(entry) = self.frontier.pop()
        {
            self.expand(entry.cell(), entry.cost());
        }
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
        if let Some(index) = self.costs.index(cell) {
            self.relax(cell, index, cost);
        }
    }

    #[inline(always)]
    fn search_while(&mut self, should_continue: impl Fn(&CostMap, Cost) -> bool) {
        while let Some(key) = self.frontier.least_key()
            && should_continue(&self.costs, Cost(key))
        {
            let mut batch = std::mem::take(&mut self.batch);
            self.frontier.take_least(&mut batch);
            for entry in &batch {
                self.expand(entry.cell(), entry.cost());
            }
            self.work += batch.len();
            self.batch = batch;
        }
    }

    /// Relaxes the neighbours of `cell`. Returns `false` for a stale entry, to which a cheaper path
    /// has been found since.
    #[inline(always)]
    fn expand(&mut self, cell: Cell, cost: Cost) -> bool {
        let index = self.costs.index_within(cell);
        if self.costs.at(index) != cost {
            return false;
        }
        let steps = self.steps.at(cell);
        // A lower bound on each step's total rules most neighbours out at once.
        let all_are_costly = u32::from(steps.legal & !steps.costly == 0);
        let least = self
            .prices
            .map(|price| cost + Cost(price << all_are_costly));
        if least[0] > self.limit {
            return true;
        }
        for direction in directions_in(self.costs.improvable_neighbours(index, least) & steps.legal)
        {
            let (next, cost) = (
                cell + DIRECTIONS[direction],
                cost + Cost(
                    self.prices[usize::from(direction >= SIDES.len())]
                        << (steps.costly >> direction & 1),
                ),
            );
            let cost = self
                .tolls
                .and_then(|tolls| tolls.get(next))
                .map_or(cost, |toll| cost + toll);
            self.relax(next, self.costs.index_beside(index, direction), cost);
        }
        true
    }

    /// Gives a cell a new cost, if that is lower than the one it has.
    #[inline(always)]
    fn relax(&mut self, cell: Cell, index: usize, cost: Cost) {
        if cost < self.costs.at(index) && cost <= self.limit && !self.space.is_blocked(cell) {
            self.costs.set(index, cost);
            self.frontier.push(
                (cost + self.heuristic.estimate(cell)).0,
                Entry::new(cell, cost),
            );
        }
    }
}

impl<Blocked: Fn(Cell) -> bool> Iterator for Search<'_, Blocked> {
    type Item = (Cell, Cost);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let entry = self.frontier.pop_in_order()?;
            let (cell, cost) = (entry.cell(), entry.cost());
            if self.expand(cell, cost) {
                return Some((cell, cost));
            }
        }
    }
}
