//! A flood fill of every cell within a cost limit, which is all that a move range needs.
//!
//! A step has one of four prices: it is straight or diagonal, and plain or costly. Cells are
//! reached in order of cost, so the cheapest new step at each price starts from the first cell that
//! has not yet been expanded at that price. A cell's first cost is therefore final, and nothing has
//! to be sorted.
//!
//! On rough ground most branches would be unpredictable, so steps are filtered as bit sets.

use crate::grid::exits::{StepSet, StepTable};
use crate::grid::{Cell, Cost, DIRECTIONS, SIDES, SearchSpace};

/// How many steps a cell can have at one price.
const STEPS_PER_PRICE: usize = SIDES.len();
/// The number of cells whose steps fit in one machine word.
const BATCH: usize = u64::BITS as usize / STEPS_PER_PRICE;

#[derive(Clone, Copy)]
struct Reached {
    cell: Cell,
    cost: Cost,
    /// The cell's index in `marks`.
    mark: u32,
    /// The cell's plain steps or its costly ones, depending on which queue holds it.
    steps: u8,
}

struct Flood<'a, Blocked, Visit> {
    space: SearchSpace<'a, Blocked>,
    steps: StepTable<'a>,
    visit: Visit,
    limit: Cost,
    width: u32,
    /// How far the neighbour in each of the [`DIRECTIONS`] is from a cell in `marks`.
    offsets: [i32; DIRECTIONS.len()],
    /// A byte for each cell and for a border of one cell, which is all ones until the cell is reached.
    marks: &'a mut [u8],
    /// The first queue holds the cells with their plain steps, and the second those that have costly ones.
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
    let (size, first) = (high - low + 2, start - Cell::new(low.x - 1, low.y - 1));
    let area = size.element_product() as usize;
    let mut flood = Flood {
        steps: space.grid.step_table(space.mover, false),
        space,
        visit,
        limit,
        width: size.x as u32,
        offsets: DIRECTIONS.map(|step| step.y * size.x + step.x),
        marks: &mut vec![u8::MAX; area],
        queues: &mut [(); 2].map(|()| Vec::with_capacity(area / 2)),
        prices: [
            rules.straight,
            rules.diagonal,
            2 * rules.straight,
            2 * rules.diagonal,
        ]
        .map(Cost),
        heads: [0; 4],
    };
    flood.reach(start, (first.y * size.x + first.x) as u32, Cost::ZERO);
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

            steps |= u64::from((from.steps & self.unreached_around(from.mark, first)) >> first)
                << (STEPS_PER_PRICE * i);
        }
        while steps != 0 {
            let step = steps.trailing_zeros() as usize;
            steps &= steps - 1;
            let (from, direction) = (
                self.queues[price / 2][batch + step / STEPS_PER_PRICE],
                first + step % STEPS_PER_PRICE,
            );
            let mark = from.mark.wrapping_add_signed(self.offsets[direction]);
            if self.marks[mark as usize] != 0 {
                self.reach(from.cell + DIRECTIONS[direction], mark, cost);
            }
        }
    }

    /// Returns the unreached neighbours of a cell, among the [`STEPS_PER_PRICE`] directions that
    /// start at `first`.
    #[inline(always)]
    fn unreached_around(&self, mark: u32, first: usize) -> u8 {
        let (corner, width) = ((mark - self.width - 1) as usize, self.width as usize);
        let around = &self.marks[corner..corner + 2 * width + 3];
        (first..first + STEPS_PER_PRICE).fold(0, |set, direction| {
            let at = (DIRECTIONS[direction] + 1).as_usizevec2();
            set | around[at.y * width + at.x] & 1 << direction
        })
    }

    #[inline(always)]
    fn reach(&mut self, cell: Cell, mark: u32, cost: Cost) {
        self.marks[mark as usize] = 0;
        if self.space.is_blocked(cell) {
            return;
        }
        (self.visit)(cell, cost);
        if cost + self.prices[0] <= self.limit {
            let StepSet { legal, costly } = self.steps.at(cell);
            let reached = |steps| Reached {
                cell,
                cost,
                mark,
                steps,
            };
            self.queues[0].push(reached(legal & !costly));
            if costly != 0 {
                self.queues[1].push(reached(legal & costly));
            }
        }
    }
}
