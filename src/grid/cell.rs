//! Places on the grid, and the cost of moving between them.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The eight neighbours, straight ones first. `DIRECTIONS[i ^ 1]` is the opposite of `DIRECTIONS[i]`.
pub(crate) const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// The four [`DIRECTIONS`] that are not diagonal.
pub(crate) const SIDES: [IVec2; 4] = *DIRECTIONS.first_chunk().unwrap();

/// A cell of the grid. `x` runs to the right and `y` down, from the first character of a map's
/// first row.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds a continuous position.
    pub fn containing(position: Vec2) -> Self {
        Self::new(position.x.round() as i32, position.y.round() as i32)
    }

    /// The middle of the cell, as a continuous position.
    pub fn centre(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }

    pub(crate) fn distance_squared(self, other: Self) -> i32 {
        (self - other).length_squared()
    }

    /// Returns the cells that a body of `size` covers when this is its top left cell.
    #[inline(always)]
    pub(crate) fn footprint(self, size: u8) -> impl Iterator<Item = Self> {
        let size = i32::from(size);
        // Most bodies are one cell large, and a horde asks too often to afford a division.
        (0..size * size).map(move |i| match i {
            0 => self,
            _ => self + IVec2::new(i % size, i / size),
        })
    }
}

/// Returns whichever of the eight directions is nearest to `offset`.
pub(crate) fn nearest_direction(offset: IVec2) -> IVec2 {
    // 12/29 is tan 22.5°, the border between a straight direction and a diagonal one.
    let keep = |own: i32, other: i32| {
        if 29 * own.abs() >= 12 * other.abs() {
            own.signum()
        } else {
            0
        }
    };
    IVec2::new(keep(offset.x, offset.y), keep(offset.y, offset.x))
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl Add<IVec2> for Cell {
    type Output = Self;

    #[inline]
    fn add(self, offset: IVec2) -> Self {
        Self::new(self.x + offset.x, self.y + offset.y)
    }
}

impl Sub for Cell {
    type Output = IVec2;

    #[inline]
    fn sub(self, other: Self) -> IVec2 {
        IVec2::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A cost in movement points. The costliest path over the largest map fits in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cost(pub u32);

impl Cost {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const UNLIMITED: Self = Self(u32::MAX);
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<u32> for Cost {
    type Output = Self;

    fn mul(self, times: u32) -> Self {
        Self(self.0 * times)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
