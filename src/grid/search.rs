//! Dijkstra's search, run only as far as its caller reads it. With a [`Guide`] it is A*.

use bevy::math::IVec2;

use super::exits::directions_in;
use super::frontier::Frontier;
use super::{Cell, Cost, CostMap, DIRECTIONS, Grid, Mover};

/// The grid as one mover meets it: with some cells, such as those of its foes, barred.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a, Barred> {
    pub grid: &'a Grid,
    pub mover: Mover,
    pub barred: Barred,
}

impl Grid {
    /// Terrain alone, with nobody on it.
    pub(crate) fn ground(&self, mover: Mover) -> Ground<'_, impl Fn(Cell) -> bool + Copy + use<>> {
        Ground {
            grid: self,
            mover,
            barred: |_| false,
        }
    }

    /// The rectangle that no way from `start` can leave within `limit`: its first cell, and one past its last.
    pub(super) fn bounds_within(&self, start: Cell, limit: Cost) -> (IVec2, IVec2) {
        let size = self.size();
        let reach = (limit.0 / self.rules().straight).min(size.max_element() as u32) as i32;
        let centre = IVec2::new(start.x, start.y).clamp(IVec2::NEG_ONE, size);
        let low = (centre - reach).max(IVec2::ZERO);
        (low, (centre + reach + 1).min(size).max(low))
    }

    /// A distance field: the cost of getting to `goal` from every cell that has a way there.
    pub fn distances_to(&self, goal: Cell, mover: Mover) -> CostMap {
        Search::towards(self.ground(mover), [(goal, Cost::ZERO)]).finish()
    }
}

impl<Barred: Fn(Cell) -> bool> Ground<'_, Barred> {
    /// Whether a body may not have this for its top left cell.
    #[inline(always)]
    pub(super) fn bars(&self, cell: Cell) -> bool {
        match self.mover.size {
            1 => (self.barred)(cell),
            _ => self.bars_any_part(cell),
        }
    }

    #[cold]
    fn bars_any_part(&self, cell: Cell) -> bool {
        cell.body(self.mover.size).any(&self.barred)
    }
}

/// Leads a search to one cell.
pub(crate) trait Guide {
    /// Never more than what lies between `cell` and that one. Over a step, it falls by no more than
    /// the step costs.
    fn still_to_go(&self, cell: Cell) -> Cost;
}

pub(crate) struct Unguided;

impl Guide for Unguided {
    #[inline(always)]
    fn still_to_go(&self, _: Cell) -> Cost {
        Cost::ZERO
    }
}

/// Yields each reachable cell with its cost, cheapest first, and ties in the order of [`Cell`].
pub(crate) struct Search<'a, Barred, G = Unguided> {
    ground: Ground<'a, Barred>,
    /// Difficult ground is paid for on entering it, so the way there and the way back differ.
    inward: bool,
    limit: Cost,
    guide: G,
    costs: CostMap,
    /// By cost and what is still to go. A cell is left in when a cheaper way to it is found.
    frontier: Frontier<(Cell, Cost)>,
}

impl<'a, Barred: Fn(Cell) -> bool> Search<'a, Barred> {
    /// Costs of going from `start`, up to `limit`. The work follows the limit, not the map's size.
    pub fn from(ground: Ground<'a, Barred>, start: Cell, limit: Cost) -> Self {
        Self::guided_from(ground, start, limit, Unguided)
    }

    /// Costs of getting to the nearest of `goals`, each of which adds a cost of its own.
    pub fn towards(
        ground: Ground<'a, Barred>,
        goals: impl IntoIterator<Item = (Cell, Cost)>,
    ) -> Self {
        Self::guided_towards(ground, goals, Unguided)
    }

    /// The costs of all that can be reached.
    pub fn finish(mut self) -> CostMap {
        self.search_while(|_, _| true);
        self.costs
    }
}

impl<'a, Barred: Fn(Cell) -> bool, G: Guide> Search<'a, Barred, G> {
    pub(super) fn guided_from(
        ground: Ground<'a, Barred>,
        start: Cell,
        limit: Cost,
        guide: G,
    ) -> Self {
        let (low, high) = ground.grid.bounds_within(start, limit);
        let mut search = Self::new(ground, false, limit, guide, CostMap::new(low, high));
        search.offer(start, Cost::ZERO);
        search
    }

    pub(super) fn guided_towards(
        ground: Ground<'a, Barred>,
        goals: impl IntoIterator<Item = (Cell, Cost)>,
        guide: G,
    ) -> Self {
        let costs = CostMap::new(IVec2::ZERO, ground.grid.size());
        let mut search = Self::new(ground, true, Cost::UNLIMITED, guide, costs);
        for (goal, cost) in goals {
            search.offer(goal, cost);
        }
        search
    }

    fn new(
        ground: Ground<'a, Barred>,
        inward: bool,
        limit: Cost,
        guide: G,
        costs: CostMap,
    ) -> Self {
        // The dearest step, and as much again by a guide's reckoning.
        let frontier = Frontier::new(4 * ground.grid.rules().diagonal);
        Self {
            ground,
            inward,
            limit,
            guide,
            costs,
            frontier,
        }
    }

    /// Searches on until the cost of `cell` is final. Without a guide, so is that of every cheaper cell.
    pub fn settle(&mut self, cell: Cell) -> Option<Cost> {
        self.search_while(|costs, key| costs.get(cell).is_none_or(|cost| key < cost));
        self.costs.get(cell)
    }

    /// Searches on until the cost of every cell on every cheapest way to `cell` is final.
    pub(super) fn settle_all_ways(&mut self, cell: Cell) -> Option<Cost> {
        self.search_while(|costs, key| costs.get(cell).is_none_or(|cost| key <= cost));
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
        let is_cheaper = self.costs.get(cell).is_none_or(|known| cost < known);
        if is_cheaper && cost <= self.limit && self.costs.index(cell).is_some() {
            self.reach(cell, cost);
        }
    }

    #[inline(always)]
    fn search_while(&mut self, goes_on: impl Fn(&CostMap, Cost) -> bool) {
        while let Some(key) = self.frontier.least_key()
            && goes_on(&self.costs, Cost(key))
            && let Some((cell, cost)) = self.frontier.pop()
        {
            self.expand(cell, cost);
        }
    }

    /// Offers each neighbour the way through `cell`, unless a cheaper way to that has been found since.
    #[inline(always)]
    fn expand(&mut self, cell: Cell, cost: Cost) -> bool {
        if self.costs.at(cell) != cost {
            return false;
        }
        let Ground { grid, mover, .. } = self.ground;
        let steps = match self.inward {
            true => grid.steps_into(cell, mover),
            false => grid.steps_out_of(cell, mover),
        };
        // The least that a step can come to rules most neighbours out at once.
        let (rules, all_are_dear) = (grid.rules(), u32::from(steps.legal & !steps.dear == 0));
        let least = [
            cost + Cost(rules.straight << all_are_dear),
            cost + Cost(rules.diagonal << all_are_dear),
        ];
        if least[0] > self.limit {
            return true;
        }
        for direction in directions_in(self.costs.dearer_around(cell, least) & steps.legal) {
            let (next, cost) = (
                cell + DIRECTIONS[direction],
                cost + grid.cost_of(steps, direction),
            );
            if cost < self.costs.at(next) && cost <= self.limit {
                self.reach(next, cost);
            }
        }
        true
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: Cost) {
        if !self.ground.bars(cell) {
            self.costs.set(cell, cost);
            self.frontier
                .push((cost + self.guide.still_to_go(cell)).0, (cell, cost));
        }
    }
}

impl<Barred: Fn(Cell) -> bool> Iterator for Search<'_, Barred> {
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
