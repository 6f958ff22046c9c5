//! Joins: the overlap in which the party walks from one level of an area into another.

use bevy::math::{IRect, IVec2};

use super::Level;
use crate::grid::Cell;

/// The party must be this many cells nearer to the far side of an overlap than to the near one. So a
/// hero who stands in the middle does not cross back and forth.
const HYSTERESIS: i32 = 2;

/// How another level lies against this one. All cells are this level's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Join {
    /// The cells of this level and of the other, with their last rows and columns.
    own: IRect,
    other: IRect,
}

impl Level {
    pub fn is_joined(&self) -> bool {
        self.area.as_ref().is_some_and(|area| area.joined)
    }

    pub fn join_to(&self, other: &Self) -> Option<Join> {
        let (own_area, other_area) = (self.area.as_ref()?, other.area.as_ref()?);
        let cells = |level: &Self, min: IVec2| IRect {
            min,
            max: min + level.grid.size() - 1,
        };
        let join = Join {
            own: cells(self, IVec2::ZERO),
            other: cells(other, other_area.offset - own_area.offset),
        };
        let is_a_pair =
            own_area.joined && other_area.joined && own_area.id == other_area.id && !self.is(other);
        (is_a_pair && join.overlap().next().is_some()).then_some(join)
    }
}

impl Join {
    /// Returns where the other level's (0, 0) lies.
    pub fn offset(self) -> IVec2 {
        self.other.min
    }

    pub fn overlap(self) -> impl Iterator<Item = Cell> {
        let (min, max) = (
            self.own.min.max(self.other.min),
            self.own.max.min(self.other.max),
        );
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Cell::new(x, y)))
    }

    /// Returns what the other level calls `cell`, if it has it.
    pub fn in_other(self, cell: Cell) -> Option<Cell> {
        self.other
            .contains(IVec2::new(cell.x, cell.y))
            .then(|| cell + -self.offset())
    }

    /// Returns the cell of the other level that a party on `cell` crosses into, if it is far enough over.
    pub fn crossing(self, cell: Cell) -> Option<Cell> {
        let at = IVec2::new(cell.x, cell.y);
        let (ahead, behind) = (
            steps_out(at, self.own, self.other)?,
            steps_out(at, self.other, self.own),
        );
        self.in_other(cell)
            .filter(|_| ahead + HYSTERESIS <= behind.unwrap_or(i32::MAX))
    }
}

/// Returns how far it is from `at` to the nearest side of `from` past which `into` goes on.
fn steps_out(at: IVec2, from: IRect, into: IRect) -> Option<i32> {
    let sides = (0..2).flat_map(|axis| {
        [
            (into.min[axis] < from.min[axis]).then(|| at[axis] - from.min[axis]),
            (into.max[axis] > from.max[axis]).then(|| from.max[axis] - at[axis]),
        ]
    });
    sides.flatten().min()
}
