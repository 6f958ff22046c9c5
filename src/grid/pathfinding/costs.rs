//! The result of a search: a cost for each cell that it reached.

use std::iter::successors;

use bevy::math::{IRect, IVec2};

use crate::grid::exits::directions_in;
use crate::grid::{Cell, Cost, DIRECTIONS, Grid, Mover, SIDES};

/// A cost for each cell that a search reached. See [`Grid::distances_to`].
#[derive(Clone, Debug)]
pub struct CostMap {
    /// The top left cell of the stored rectangle, which has a border of one cell that is never
    /// reached.
    corner: Cell,
    size: IVec2,
    /// The costs with their bits flipped, so that zeroed pages mean "not reached" and stay
    /// untouched.
    flipped_costs: Vec<u32>,
}

impl CostMap {
    /// Makes an empty map for the cells from `low` up to, but not including, `high`.
    pub(super) fn new(low: IVec2, high: IVec2) -> Self {
        let size = high - low + 2;
        Self {
            corner: Cell::new(low.x - 1, low.y - 1),
            size,
            flipped_costs: vec![0; size.element_product() as usize],
        }
    }

    /// Returns the cost of `cell`, or `None` if the search did not reach it.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<Cost> {
        let mark = self.flipped_costs[self.index(cell)?];
        (mark != 0).then_some(Cost(!mark))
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
    fn index_within(&self, cell: Cell) -> usize {
        let at = cell - self.corner;
        (at.y * self.size.x + at.x) as usize
    }

    /// Returns the cost of `cell`, or [`Cost::UNLIMITED`] if it has none. This method and the next
    /// two need a cell that has an index.
    #[inline(always)]
    pub(super) fn at(&self, cell: Cell) -> Cost {
        Cost(!self.flipped_costs[self.index_within(cell)])
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cell: Cell, cost: Cost) {
        let index = self.index_within(cell);
        self.flipped_costs[index] = !cost.0;
    }

    /// Returns the set of [`DIRECTIONS`] whose neighbours have no cost yet, or a higher one than
    /// `offers` gives for a straight or a diagonal step. It never branches, since each branch would
    /// be unpredictable.
    #[inline(always)]
    pub(super) fn improvable_neighbours(&self, cell: Cell, offers: [Cost; 2]) -> u8 {
        let (index, width) = (self.index_within(cell), self.size.x as usize);
        let around = &self.flipped_costs[index - width - 1..][..2 * width + 3];
        let rows = [&around[..3], &around[width..][..3], &around[2 * width..]];
        (0..DIRECTIONS.len()).rev().fold(0, |set, direction| {
            let IVec2 { x, y } = DIRECTIONS[direction] + 1;
            let is_improvable = rows[y as usize][x as usize] < !offers[direction / SIDES.len()].0;
            set + set + u8::from(is_improvable)
        })
    }
}
