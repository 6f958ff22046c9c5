//! A flood fill of every cell within a cost limit, which is all that a move range needs.
//!
//! A step has one of four prices: it is straight or diagonal, and plain or costly. Cells are
//! reached in order of cost, so the cheapest new step at each price starts from the first cell that
//! has not yet been expanded at that price. A cell's first cost is therefore final, and nothing has
//! to be sorted.
//!
//! On rough ground most branches would be unpredictable, so steps are filtered as bit sets.

use crate::grid::exits::StepSet;
use crate::grid::{Cell, Cost, DIRECTIONS, SIDES, SearchSpace};

/// How many steps a cell can have at one price.
const STEPS_PER_PRICE: usize = SIDES.len();
/// The number of cells whose steps fit in one machine word.
const BATCH: usize = u64::BITS as usize / STEPS_PER_PRICE;

#[derive(Clone, Copy)]
struct Reached {
    cell: Cell,
    cost: Cost,
    /// The cell's plain steps or its costly ones, depending on which queue holds it.
    steps: u8,
}

struct Flood<'a, Blocked, Visit> {
    space: SearchSpace<'a, Blocked>,
    visit: Visit,
    limit: Cost,
    /// The top left cell of the `marks` rectangle, which has a border that is never reached.
    corner: Cell,
    width: usize,
    /// A byte for each cell, which is all ones until the cell is reached.
    marks: &'a mut [u8],
    /// One queue holds the cells that have plain steps, and the other those that have costly ones.
    queues: &'a mut [Vec<Reached>; 2],
    prices: [Cost; 4],
    /// For each price, the position in its queue of the next cell to expand.
    heads: [usize; 4],
}

/// Calls `visit` with each cell and its cost, cheapest first.
#[inline(always)]
pub(crate) fn flood(
    space: SearchSpace<impl Fn(Cell) -> bool>,
    start: Cell,
    limit: Cost,
    visit: impl FnMut(Cell, Cost),
) {
    if !space.grid.contains(start) {
        return;
    }
    let (rules, (low, high)) = (space.grid.rules(), space.grid.bounds_within(start, limit));
    let size = (high - low + 2).as_usizevec2();
    let mut flood = Flood {
        space,
        visit,
        limit,
        corner: Cell::new(low.x - 1, low.y - 1),
        width: size.x,
        marks: &mut vec![u8::MAX; size.element_product()],
        queues: &mut [(); 2].map(|()| Vec::with_capacity(size.element_product() / 2)),
        prices: [
            rules.straight,
            rules.diagonal,
            2 * rules.straight,
            2 * rules.diagonal,
        ]
        .map(Cost),
        heads: [0; 4],
    };
    flood.reach(start, Cost::ZERO);
    while let Some(cost) = flood.next_cost() {
        // The calls are unrolled, so that each is compiled with its own directions.
        flood.step_at(0, cost);
        flood.step_at(1, cost);
        flood.step_at(2, cost);
        flood.step_at(3, cost);
    }
}

impl<Blocked: Fn(Cell) -> bool, Visit: FnMut(Cell, Cost)> Flood<'_, Blocked, Visit> {
    /// Returns the next cell to expand at `price`, and the total cost after such a step from it.
    #[inline(always)]
    fn head(&self, price: usize) -> Option<(Reached, Cost)> {
        let &from = self.queues[price / 2].get(self.heads[price])?;
        Some((from, from.cost + self.prices[price]))
    }

    #[inline(always)]
    fn next_cost(&self) -> Option<Cost> {
        let due = |price| self.head(price).map_or(Cost::UNLIMITED, |(_, due)| due);
        Some((0..4).map(due).fold(Cost::UNLIMITED, Cost::min)).filter(|&least| least <= self.limit)
    }

    /// Takes a batch of the steps at `price` that give a total of `cost`.
    #[inline(always)]
    fn step_at(&mut self, price: usize, cost: Cost) {
        let (first, batch, mut steps) = (price % 2 * STEPS_PER_PRICE, self.heads[price], 0_u64);
        for i in 0..BATCH {
            let Some((from, _)) = self.head(price).filter(|&(_, due)| due == cost) else {
                break;
            };
            self.heads[price] += 1;

            steps |= u64::from((from.steps & self.unreached_around(from.cell, first)) >> first)
                << (STEPS_PER_PRICE * i);
        }
        while steps != 0 {
            let step = steps.trailing_zeros() as usize;
            steps &= steps - 1;
            let cell = self.queues[price / 2][batch + step / STEPS_PER_PRICE].cell
                + DIRECTIONS[first + step % STEPS_PER_PRICE];
            if self.marks[self.index(cell)] != 0 {
                self.reach(cell, cost);
            }
        }
    }

    /// Returns the unreached neighbours of `cell`, among the [`STEPS_PER_PRICE`] directions that
    /// start at `first`.
    #[inline(always)]
    fn unreached_around(&self, cell: Cell, first: usize) -> u8 {
        let around = &self.marks[self.index(cell) - self.width - 1..][..2 * self.width + 3];
        (first..first + STEPS_PER_PRICE).fold(0, |set, direction| {
            let at = (DIRECTIONS[direction] + 1).as_usizevec2();
            set | around[at.y * self.width + at.x] & 1 << direction
        })
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: Cost) {
        self.marks[self.index(cell)] = 0;
        if self.space.is_blocked(cell) {
            return;
        }
        (self.visit)(cell, cost);
        if cost + self.prices[0] <= self.limit {
            let StepSet {
                legal,
                costly: dear,
            } = self.space.grid.steps_out_of(cell, self.space.mover);
            for (queue, steps) in self.queues.iter_mut().zip([legal & !dear, legal & dear]) {
                queue.push(Reached { cell, cost, steps });
                queue.truncate(queue.len() - usize::from(steps == 0));
            }
        }
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        let at = (cell - self.corner).as_usizevec2();
        at.y * self.width + at.x
    }
}
