//! The circular move range: a disc on open ground, which obstacles bite into.

use bevy::math::IVec2;

use super::flood::flood;
use super::{Cell, Cost, Grid, Ground, Mover, Path, in_disc};

/// Cells. No range on any grid gains by more.
const WIDEST_RANGE: u32 = 2 * Grid::LONGEST_SIDE as u32;

/// The cost of reaching the dearest cell of the disc over open floor.
pub(crate) fn budget(grid: &Grid, speed: u32) -> Cost {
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
    /// Each with its cost. Cheapest first, so the start leads.
    pub cells: Vec<(Cell, Cost)>,
}

impl Grid {
    /// Where a move from `start` can end: over open floor, within a circle of `speed` cells.
    pub fn range(&self, start: Cell, mover: Mover, speed: u32) -> Range {
        Range::new(self.ground(mover), start, speed.min(WIDEST_RANGE))
    }
}

impl Range {
    pub(crate) fn new(ground: Ground<impl Fn(Cell) -> bool>, start: Cell, speed: u32) -> Self {
        Self::onward(ground, start, (start, Cost::ZERO), speed)
    }

    /// What is left of a range once `walked` has been: where it can still end, with the whole cost.
    pub(crate) fn after(ground: Ground<impl Fn(Cell) -> bool>, walked: &Path, speed: u32) -> Self {
        Self::onward(
            walked.ground_ahead(ground),
            walked.cells[0],
            (walked.end(), walked.cost),
            speed,
        )
    }

    /// Of a move that began on `centre`, and has come to `from` for what is `spent`.
    fn onward(
        ground: Ground<impl Fn(Cell) -> bool>,
        centre: Cell,
        (from, spent): (Cell, Cost),
        speed: u32,
    ) -> Self {
        let budget = budget(ground.grid, speed);
        let side = ground.grid.size().min(IVec2::splat(2 * speed as i32 + 1));
        let mut cells = Vec::with_capacity(side.element_product() as usize);
        flood(ground, from, Cost(budget.0 - spent.0), |cell, cost| {
            if in_disc(cell - centre, speed) {
                cells.push((cell, spent + cost));
            }
        });
        Self { budget, cells }
    }
}
