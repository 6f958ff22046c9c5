//! What a search leaves behind: a cost for each cell that it reached.

use std::iter::successors;

use bevy::math::IVec2;

use super::exits::directions_in;
use super::{Cell, Cost, DIRECTIONS, Grid, Mover, SIDES};

/// A cost for each cell that a search reached. See [`Grid::distances_to`].
#[derive(Clone, Debug)]
pub struct CostMap {
    /// Of a rectangle that is one cell wider on each side than any that can be reached.
    corner: Cell,
    size: IVec2,
    /// Costs with their bits flipped, so that zeroed pages mean "not reached" and stay untouched.
    marks: Vec<u32>,
}

impl CostMap {
    /// For the cells from `low` up to, but not including, `high`.
    pub(super) fn new(low: IVec2, high: IVec2) -> Self {
        let size = high - low + 2;
        Self {
            corner: Cell::new(low.x - 1, low.y - 1),
            size,
            marks: vec![0; size.element_product() as usize],
        }
    }

    /// `None` for a cell that was not reached.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<Cost> {
        let mark = self.marks[self.index(cell)?];
        (mark != 0).then_some(Cost(!mark))
    }

    /// A cheapest way from `from` to the goal that these costs lead to, both included.
    pub fn downhill(&self, grid: &Grid, mover: Mover, from: Cell) -> impl Iterator<Item = Cell> {
        successors(Some(from), move |&cell| {
            let (cost, steps) = (self.get(cell)?, grid.steps_out_of(cell, mover));
            directions_in(steps.legal).find_map(|direction| {
                let next = cell + DIRECTIONS[direction];
                (self.get(next)? + grid.cost_of(steps, direction) == cost).then_some(next)
            })
        })
    }

    /// How many cells it has room for, each with an [`index`](Self::index).
    pub(super) fn len(&self) -> usize {
        self.marks.len()
    }

    /// `None` on the border and beyond it.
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

    /// [`Cost::UNLIMITED`] if it has none. This and the next two are for a cell that has an index.
    #[inline(always)]
    pub(super) fn at(&self, cell: Cell) -> Cost {
        Cost(!self.marks[self.index_within(cell)])
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cell: Cell, cost: Cost) {
        let index = self.index_within(cell);
        self.marks[index] = !cost.0;
    }

    /// The set of [`DIRECTIONS`] whose neighbours have no cost, or a higher one than is offered for a
    /// straight step or a diagonal one. It never branches, since each branch would be a toss-up.
    #[inline(always)]
    pub(super) fn dearer_around(&self, cell: Cell, offers: [Cost; 2]) -> u8 {
        let (index, width) = (self.index_within(cell), self.size.x as usize);
        let around = &self.marks[index - width - 1..][..2 * width + 3];
        let rows = [&around[..3], &around[width..][..3], &around[2 * width..]];
        (0..DIRECTIONS.len()).rev().fold(0, |set, direction| {
            let IVec2 { x, y } = DIRECTIONS[direction] + 1;
            let is_dearer = rows[y as usize][x as usize] < !offers[direction / SIDES.len()].0;
            set + set + u8::from(is_dearer)
        })
    }
}
