//! The move range: a disc or the shape of the step costs on open ground, which obstacles bite into.

use bevy::math::IVec2;

use super::flood::flood;
use crate::grid::{Cell, Cost, Grid, Mover, Path, RangeShape, SearchSpace, in_disc};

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

    /// Returns the rows that a move could end in, if all were open floor. Each is given by its offset
    /// from the start, with how far it reaches to either side.
    pub(crate) fn open_range(&self, speed: u32) -> impl Iterator<Item = (i32, i32)> {
        let (radius, mut reach) = (speed as i32, 0);
        (-radius..=radius).map(move |y| {
            // A range is convex, so each row is found from the one before it.
            while self.is_in_range(IVec2::new(reach + 1, y), speed) {
                reach += 1;
            }
            while !self.is_in_range(IVec2::new(reach, y), speed) {
                reach -= 1;
            }
            (y, reach)
        })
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
