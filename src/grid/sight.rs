//! Line of sight.

use std::cmp::Ordering;

use bevy::math::IVec2;

use super::{Cell, Grid, disc, in_disc};

impl Grid {
    /// Whether `cell` is within `radius` of `centre`, with no wall between.
    pub(crate) fn is_around(&self, centre: Cell, radius: u32, cell: Cell) -> bool {
        in_disc(cell - centre, radius) && self.in_sight(centre, cell)
    }

    pub(crate) fn around(&self, centre: Cell, radius: u32) -> impl Iterator<Item = Cell> {
        disc(centre, radius).filter(move |&cell| self.in_sight(centre, cell))
    }

    /// Whether the line between the two cells' centres is clear of walls.
    ///
    /// The line is followed exactly, so sight is symmetric. It grazes one wall's corner, but does
    /// not slip between two walls that touch there.
    pub fn in_sight(&self, from: Cell, to: Cell) -> bool {
        !self.is_wall(from) && !self.is_wall(to) && self.is_clear_up_to(from, to)
    }

    /// Whether a unit on `from` can use what stands on `to`, which may be solid. At a `range` of 1
    /// it uses its hands, which do not reach over a cliff.
    pub(crate) fn can_reach(&self, from: Cell, to: Cell, range: u32) -> bool {
        in_disc(to - from, range)
            && self.is_clear_up_to(from, to)
            && (range > 1 || !self.has_cliff_between(from, to))
    }

    fn is_clear_up_to(&self, from: Cell, to: Cell) -> bool {
        let (span, step) = ((to - from).abs(), (to - from).signum());
        let mut cell = from;
        while cell != to && !self.is_wall(cell) {
            let done = (cell - from).abs();
            let (across, down) = (cell + IVec2::new(step.x, 0), cell + IVec2::new(0, step.y));
            cell = match ((2 * done.x + 1) * span.y).cmp(&((2 * done.y + 1) * span.x)) {
                Ordering::Less => across,
                Ordering::Greater => down,
                Ordering::Equal if self.is_wall(across) && self.is_wall(down) => return false,
                Ordering::Equal => cell + step,
            };
        }
        cell == to
    }
}
