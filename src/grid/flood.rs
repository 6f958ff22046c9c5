//! Every cell within a limit of one, which is all that a range needs of a search.
//!
//! A step has one of four prices: it is straight or diagonal, and plain or dear. Cells are reached
//! in order of cost, so the cheapest new step at each price leads on from the first cell that has not
//! yet been left at that price. So a cell's first cost is its last, and nothing has to be sorted.
//!
//! On rough ground most branches would be toss-ups, so steps are sifted as bits.

use super::exits::Steps;
use super::{Cell, Cost, DIRECTIONS, Ground, SIDES};

/// How many steps a cell can have at one price.
const WAYS: usize = SIDES.len();
/// So many cells' steps fit in one word.
const BATCH: usize = u64::BITS as usize / WAYS;

#[derive(Clone, Copy)]
struct Reached {
    cell: Cell,
    cost: Cost,
    /// Those of its steps that its queue is for.
    steps: u8,
}

struct Flood<'a, Barred, Visit> {
    ground: Ground<'a, Barred>,
    visit: Visit,
    limit: Cost,
    /// Of the rectangle of marks, which has a border that is never reached.
    corner: Cell,
    width: usize,
    /// All ones for each cell that is still to be reached.
    marks: &'a mut [u8],
    /// The cells that have plain steps, and those that have dear ones.
    queues: &'a mut [Vec<Reached>; 2],
    prices: [Cost; 4],
    /// For each price, where in its queue the next cell to be left is.
    heads: [usize; 4],
}

/// Calls `visit` with each cell and its cost, cheapest first.
#[inline(always)]
pub(super) fn flood(
    ground: Ground<impl Fn(Cell) -> bool>,
    start: Cell,
    limit: Cost,
    visit: impl FnMut(Cell, Cost),
) {
    if !ground.grid.contains(start) {
        return;
    }
    let (rules, (low, high)) = (ground.grid.rules(), ground.grid.bounds_within(start, limit));
    let size = (high - low + 2).as_usizevec2();
    let mut flood = Flood {
        ground,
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
    while let Some(cost) = flood.least_due() {
        // Spelt out, so that each is compiled with its own directions.
        flood.step_at(0, cost);
        flood.step_at(1, cost);
        flood.step_at(2, cost);
        flood.step_at(3, cost);
    }
}

impl<Barred: Fn(Cell) -> bool, Visit: FnMut(Cell, Cost)> Flood<'_, Barred, Visit> {
    /// The next cell to be left at a price, and what such a step from it comes to.
    #[inline(always)]
    fn head(&self, price: usize) -> Option<(Reached, Cost)> {
        let &from = self.queues[price / 2].get(self.heads[price])?;
        Some((from, from.cost + self.prices[price]))
    }

    #[inline(always)]
    fn least_due(&self) -> Option<Cost> {
        let due = |price| self.head(price).map_or(Cost::UNLIMITED, |(_, due)| due);
        Some((0..4).map(due).fold(Cost::UNLIMITED, Cost::min)).filter(|&least| least <= self.limit)
    }

    /// Takes a batch of the steps at one price that come to `cost`.
    #[inline(always)]
    fn step_at(&mut self, price: usize, cost: Cost) {
        let (first, batch, mut steps) = (price % 2 * WAYS, self.heads[price], 0_u64);
        for i in 0..BATCH {
            let Some((from, _)) = self.head(price).filter(|&(_, due)| due == cost) else {
                break;
            };
            self.heads[price] += 1;

            steps |= u64::from((from.steps & self.unreached_around(from.cell, first)) >> first)
                << (WAYS * i);
        }
        while steps != 0 {
            let step = steps.trailing_zeros() as usize;
            steps &= steps - 1;
            let cell =
                self.queues[price / 2][batch + step / WAYS].cell + DIRECTIONS[first + step % WAYS];
            if self.marks[self.index(cell)] != 0 {
                self.reach(cell, cost);
            }
        }
    }

    /// Among the [`WAYS`] directions from `first` on.
    #[inline(always)]
    fn unreached_around(&self, cell: Cell, first: usize) -> u8 {
        let around = &self.marks[self.index(cell) - self.width - 1..][..2 * self.width + 3];
        (first..first + WAYS).fold(0, |set, direction| {
            let at = (DIRECTIONS[direction] + 1).as_usizevec2();
            set | around[at.y * self.width + at.x] & 1 << direction
        })
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: Cost) {
        self.marks[self.index(cell)] = 0;
        if self.ground.bars(cell) {
            return;
        }
        (self.visit)(cell, cost);
        if cost + self.prices[0] <= self.limit {
            let Steps { legal, dear } = self.ground.grid.steps_out_of(cell, self.ground.mover);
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
