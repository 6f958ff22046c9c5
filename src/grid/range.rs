//! The circular move range: a disc on open ground, which obstacles bite into.

use bevy::math::IVec2;

use super::{Cell, Cost, Grid, Ground, Path, in_disc};

/// The cost of reaching the dearest cell of the disc over open floor.
pub(crate) fn budget(grid: &Grid, speed: u32) -> Cost {
    let radius = speed as i32;
    let rim = (0..=radius).map(|y| IVec2::new((radius * radius + radius - y * y).isqrt(), y));
    rim.map(|offset| grid.open_cost(offset))
        .max()
        .unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Range {
    pub budget: Cost,
    /// Cheapest first, so the start leads.
    pub cells: Vec<(Cell, Cost)>,
}

impl Range {
    pub fn new(ground: Ground<impl Fn(Cell) -> bool>, start: Cell, speed: u32) -> Self {
        Self::after(ground, &Path::standing_on(start), speed)
    }

    /// What is left of a range once `walked` has been: where it can still end, with the whole cost.
    pub fn after(ground: Ground<impl Fn(Cell) -> bool>, walked: &Path, speed: u32) -> Self {
        let budget = budget(ground.grid, speed);
        let onward = walked
            .search_on(ground, budget)
            .map(|(cell, cost)| (cell, walked.cost + cost));
        Self {
            budget,
            cells: onward
                .filter(|&(cell, _)| in_disc(cell - walked.cells[0], speed))
                .collect(),
        }
    }
}
