//! Follows the outline of a set of cells, from one side of a cell to the next.

use bevy::math::IVec2;

use crate::grid::Cell;

/// Returns the side that follows one side of a cell that `is_inside`. `turn` is 1 or -1, for the way round.
pub(crate) fn next_side(
    (cell, out): (Cell, IVec2),
    turn: i32,
    is_inside: impl Fn(Cell) -> bool,
) -> (Cell, IVec2) {
    let along = out.perp() * turn;
    let beside = cell + along;
    match (is_inside(beside), is_inside(beside + out)) {
        (false, _) => (cell, along),
        (true, true) => (beside + out, -along),
        (true, false) => (beside, out),
    }
}
