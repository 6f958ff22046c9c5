//! Path smoothing: turns a path of cells into straight lines at any angle.

use bevy::math::Vec2;

use crate::grid::{Cell, SearchSpace, Terrain};

/// The gap, in cells, between a smoothed line and any cell that it must not enter.
const CLEARANCE: f32 = 0.3;
const SAMPLES_PER_CELL: f32 = 5.0;
/// One line skips at most this many cells, because each attempt checks the whole line.
const MAX_LINE_CELLS: usize = 48;

/// Returns the waypoints of a smoothed path from `start` along `cells`. The mover must be one cell
/// large, and stand on the first of `cells`.
pub(crate) fn smooth_path(
    space: &SearchSpace<impl Fn(Cell) -> bool>,
    start: Vec2,
    cells: &[Cell],
) -> Vec<Vec2> {
    let (mut waypoints, mut from, mut rest) = (Vec::new(), start, &cells[1..]);
    while !rest.is_empty() {
        let clear = |skipped: &usize| is_walkable_line(space, from, &rest[..=*skipped]);
        let tries = 1..rest.len().min(MAX_LINE_CELLS);
        let skipped = tries.rev().find(clear).unwrap_or(0);
        from = rest[skipped].centre();
        waypoints.push(from);
        rest = &rest[skipped + 1..];
    }
    waypoints
}

/// Whether a straight line from `from` to the end of `path` can be walked instead of `path`.
fn is_walkable_line(space: &SearchSpace<impl Fn(Cell) -> bool>, from: Vec2, path: &[Cell]) -> bool {
    let SearchSpace {
        grid,
        mover,
        blocked,
    } = space;
    let is_slow = |cell: Cell| !mover.flies && grid.terrain(cell) == Terrain::Difficult;
    // A line may cross difficult ground only if the path did, since a detour round it was cheaper.
    let crosses_difficult = path.iter().copied().any(is_slow);
    let to = path[path.len() - 1].centre();
    let samples = (from.distance(to) * SAMPLES_PER_CELL).ceil().max(1.0);
    let aside = (to - from).normalize_or_zero().perp() * CLEARANCE;
    [Vec2::ZERO, aside, -aside].into_iter().all(|offset| {
        let mut last = Cell::containing(from);
        (1..=samples as u32).all(|i| {
            let cell = Cell::containing(from.lerp(to, i as f32 / samples) + offset);
            let before = std::mem::replace(&mut last, cell);
            before == cell
                || (grid.step(before, cell, *mover).is_some()
                    && !blocked(cell)
                    && (crosses_difficult || !is_slow(cell)))
        })
    })
}
