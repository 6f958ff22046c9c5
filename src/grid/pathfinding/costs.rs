//! The result of a search: a cost for each cell that it reached.

use std::iter::successors;

use bevy::math::{IRect, IVec2};
use wide::i32x4;

use crate::grid::exits::directions_in;
use crate::grid::{Cell, Cost, DIRECTIONS, Grid, Mover};

/// A cost for each cell that a search reached. See [`Grid::distances_to`].
#[derive(Clone, Debug)]
pub struct CostMap {
    /// The top left cell of the stored rectangle, which has a border of one cell that is never
    /// reached.
    corner: Cell,
    size: IVec2,
    /// The index that `corner` would have, were the stored rectangle to start on cell `(0, 0)`.
    corner_index: i32,
    /// How far the neighbour in each of the [`DIRECTIONS`] is stored from a cell.
    offsets: [i32; DIRECTIONS.len()],
    /// The costs with their bits flipped, so that zeroed pages mean "not reached" and stay
    /// untouched.
    flipped_costs: Vec<i32>,
}

impl CostMap {
    /// Makes an empty map for the cells from `low` up to, but not including, `high`.
    pub(super) fn new(low: IVec2, high: IVec2) -> Self {
        let size = high - low + 2;
        Self {
            corner: Cell::new(low.x - 1, low.y - 1),
            size,
            corner_index: (low.y - 1) * size.x + low.x - 1,
            offsets: DIRECTIONS.map(|step| step.y * size.x + step.x),
            // A row is read four cells at a time, so the last row needs one more.
            flipped_costs: vec![0; size.element_product() as usize + 1],
        }
    }

    /// Returns the cost of `cell`, or `None` if the search did not reach it.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<Cost> {
        let mark = self.flipped_costs[self.index(cell)?];
        (mark != 0).then_some(flip_back(mark))
    }

    /// Returns a cheapest path from `from` to the goal that these costs lead to, with both ends.
    pub fn downhill(&self, grid: &Grid, mover: Mover, from: Cell) -> impl Iterator<Item = Cell> {
        successors(Some(from), move |&cell| {
            let (cost, steps) = (self.get(cell)?, grid.steps_out_of(cell, mover));
            directions_in(steps.legal).find_map(|direction| {
                let next = cell + DIRECTIONS[direction];
                (self.get(next)? + grid.cost_of(steps, direction) == cost).then_some(next)
            })
        })
    }

    /// Returns a copy that holds only the cells in `window`, with its edges.
    pub(crate) fn cropped(&self, window: IRect) -> Self {
        let first = IVec2::new(self.corner.x, self.corner.y) + 1;
        let low = window.min.max(first);
        let high = (window.max + 1).min(first + self.size - 2).max(low);
        let (mut part, width) = (Self::new(low, high), (high.x - low.x) as usize);
        for start in (low.y..high.y)
            .filter(|_| width > 0)
            .map(|y| Cell::new(low.x, y))
        {
            let (from, to) = (self.index_within(start), part.index_within(start));
            part.flipped_costs[to..][..width].copy_from_slice(&self.flipped_costs[from..][..width]);
        }
        part
    }

    /// Returns the number of stored cells, which is the bound of [`index`](Self::index).
    pub(super) fn len(&self) -> usize {
        self.flipped_costs.len()
    }

    /// Returns where `cell` is stored, or `None` for a cell on the border or beyond it.
    #[inline(always)]
    pub(super) fn index(&self, cell: Cell) -> Option<usize> {
        let inner = |at: i32, first: i32, length: i32| {
            (at.wrapping_sub(first + 1) as u32) < (length - 2) as u32
        };
        (inner(cell.x, self.corner.x, self.size.x) & inner(cell.y, self.corner.y, self.size.y))
            .then(|| self.index_within(cell))
    }

    #[inline(always)]
    pub(super) fn index_within(&self, cell: Cell) -> usize {
        (cell.y * self.size.x + cell.x - self.corner_index) as u32 as usize
    }

    /// Returns where the neighbour in a direction is stored.
    #[inline(always)]
    pub(super) fn index_beside(&self, index: usize, direction: usize) -> usize {
        index.wrapping_add_signed(self.offsets[direction % DIRECTIONS.len()] as isize)
    }

    /// Returns the cost at an index. A cell that has none reads as costlier than any path.
    #[inline(always)]
    pub(super) fn at(&self, index: usize) -> Cost {
        flip_back(self.flipped_costs[index])
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, cost: Cost) {
        self.flipped_costs[index] = flip(cost);
    }

    /// Returns the set of [`DIRECTIONS`] whose neighbours have no cost yet, or a higher one than
    /// `offers` gives for a straight or a diagonal step.
    #[inline(always)]
    pub(super) fn improvable_neighbours(&self, index: usize, offers: [Cost; 2]) -> u8 {
        self.compare_neighbours(index, offers, i32x4::simd_lt)
    }

    /// Returns the set of [`DIRECTIONS`] whose neighbours have exactly the cost that `wanted` gives
    /// for a straight or a diagonal step.
    #[inline(always)]
    pub(super) fn neighbours_costing(&self, index: usize, wanted: [Cost; 2]) -> u8 {
        self.compare_neighbours(index, wanted, i32x4::simd_eq)
    }

    /// Compares a row of neighbours at a time with SIMD, since eight branches would each be unpredictable.
    #[inline(always)]
    fn compare_neighbours(
        &self,
        index: usize,
        [straight, diagonal]: [Cost; 2],
        compare: impl Fn(i32x4, i32x4) -> i32x4,
    ) -> u8 {
        let width = self.size.x as u32 as usize;
        let first = (index as u32).wrapping_sub(width as u32 + 1) as usize;
        let around = &self.flipped_costs[first..first + 2 * width + 4];
        let beside = i32x4::splat(flip(straight));
        let over = i32x4::from_array([flip(diagonal), flip(straight), flip(diagonal), 0]);
        let row = |y: usize, others: i32x4| {
            let costs: [i32; 4] = around[y * width..][..4].try_into().expect("there are four");
            (compare(i32x4::from_array(costs), others).to_bitmask() as usize & 0b111) << (3 * y)
        };
        DIRECTIONS_IN_SQUARE[row(0, over) | row(1, beside) | row(2, over)]
    }
}

/// For each set of cells in a square of 3 × 3, with a bit for each row by row, the set of
/// [`DIRECTIONS`] in which they lie from its middle.
static DIRECTIONS_IN_SQUARE: [u8; 512] = {
    let (mut sets, mut i) = ([0; 512], 0);
    while i < 512 * DIRECTIONS.len() {
        let (square, direction) = (i / DIRECTIONS.len(), i % DIRECTIONS.len());
        let IVec2 { x, y } = DIRECTIONS[direction];
        sets[square] |= ((square >> (3 * y + x + 4)) as u8 & 1) << direction;
        i += 1;
    }
    sets
};

/// Every cost is under 2³¹, so a flipped one is positive, and SIMD's signed comparison orders them.
#[inline(always)]
fn flip(cost: Cost) -> i32 {
    cost.0 as i32 ^ i32::MAX
}

#[inline(always)]
fn flip_back(flipped: i32) -> Cost {
    Cost((flipped ^ i32::MAX) as u32)
}
