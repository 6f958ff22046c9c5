//! The move range: a disc or the shape of the step costs on open ground, which obstacles bite into.

use bevy::math::IVec2;

use super::flood::flood;
use crate::grid::{Cell, Cost, Grid, Mover, Path, SearchSpace, in_disc};
use crate::grid::{RangeShape, disc};

/// No grid is large enough for a greater speed, in cells, to make a difference.
const MAX_SPEED: u32 = 2 * Grid::MAX_SIDE as u32;

/// Returns the most that a move may cost. For a disc, that is its costliest cell over open floor.
pub(crate) fn budget(grid: &Grid, speed: u32) -> Cost {
    if grid.rules().shape == RangeShape::Ratio {
        return Cost(grid.straight_cost(speed + 1).0 - 1);
    }
    let radius = speed as i32;
    let rim = (0..=radius).map(|y| IVec2::new((radius * radius + radius - y * y).isqrt(), y));
    rim.map(|offset| grid.open_cost(offset))
        .max()
        .unwrap_or_default()
}

/// Where one move can end. See [`Grid::range`].
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// The most that the move may cost.
    pub budget: Cost,
    /// The reachable cells with their costs. The cheapest come first, so the start is first.
    pub cells: Vec<(Cell, Cost)>,
}

impl Grid {
    /// Where a move from `start` can end: over open floor, within a circle of `speed` cells.
    pub fn range(&self, start: Cell, mover: Mover, speed: u32) -> Range {
        Range::new(self.search_space(mover), start, speed.min(MAX_SPEED))
    }

    /// Whether a move over open floor could end `offset` from where it began.
    #[inline]
    pub(crate) fn is_in_range(&self, offset: IVec2, speed: u32) -> bool {
        match self.rules().shape {
            RangeShape::Disc => in_disc(offset, speed),
            RangeShape::Ratio => self.open_cost(offset) < self.straight_cost(speed + 1),
        }
    }

    /// Returns the cells that a move from `start` could end on, if all were open floor.
    pub(crate) fn open_range(&self, start: Cell, speed: u32) -> impl Iterator<Item = Cell> {
        let is_a_disc = self.rules().shape == RangeShape::Disc;
        disc(start, if is_a_disc { speed } else { 2 * speed })
            .filter(move |&cell| is_a_disc || self.is_in_range(cell - start, speed))
    }
}

impl Range {
    pub(crate) fn new(space: SearchSpace<impl Fn(Cell) -> bool>, start: Cell, speed: u32) -> Self {
        Self::continued(space, start, (start, Cost::ZERO), speed)
    }

    /// Returns where a move can still end after `walked`. The costs include that of `walked`.
    pub(crate) fn after(
        space: SearchSpace<impl Fn(Cell) -> bool>,
        walked: &Path,
        speed: u32,
    ) -> Self {
        Self::continued(
            walked.without_own_cells(space),
            walked.cells[0],
            (walked.end(), walked.cost),
            speed,
        )
    }

    /// Returns the range of a move that began on `centre`, and has reached `from` at a cost of
    /// `spent`.
    fn continued(
        space: SearchSpace<impl Fn(Cell) -> bool>,
        centre: Cell,
        (from, spent): (Cell, Cost),
        speed: u32,
    ) -> Self {
        let (grid, budget) = (space.grid, budget(space.grid, speed));
        let side = space.grid.size().min(IVec2::splat(2 * speed as i32 + 1));
        let mut cells = Vec::with_capacity(side.element_product() as usize);
        flood(space, from, Cost(budget.0 - spent.0), |cell, cost| {
            if grid.is_in_range(cell - centre, speed) {
                cells.push((cell, spent + cost));
            }
        });
        Self { budget, cells }
    }
}
