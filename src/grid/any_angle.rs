//! Pulls a path of cells taut, so that it is walked in straight lines at any angle.

use bevy::math::Vec2;

use super::{Cell, Ground, Terrain};

/// Kept between a line and any cell that it must not enter.
const CLEARANCE: f32 = 0.3;
const SAMPLES_PER_CELL: f32 = 5.0;
/// A cap on the cells that one line skips, since each try checks the whole line.
const LONGEST_LINE: usize = 48;

/// The corners of a way from `start` along `cells`, the first of which it stands on. For a mover of
/// one cell.
pub(crate) fn pull_taut(
    ground: &Ground<impl Fn(Cell) -> bool>,
    start: Vec2,
    cells: &[Cell],
) -> Vec<Vec2> {
    let (mut corners, mut from, mut rest) = (Vec::new(), start, &cells[1..]);
    while !rest.is_empty() {
        let clear = |skipped: &usize| is_clear(ground, from, &rest[..=*skipped]);
        let tries = 1..rest.len().min(LONGEST_LINE);
        let skipped = tries.rev().find(clear).unwrap_or(0);
        from = rest[skipped].centre();
        corners.push(from);
        rest = &rest[skipped + 1..];
    }
    corners
}

/// Whether a straight line to the end of `path` can be walked in its place.
fn is_clear(ground: &Ground<impl Fn(Cell) -> bool>, from: Vec2, path: &[Cell]) -> bool {
    let Ground {
        grid,
        mover,
        barred,
    } = ground;
    let is_slow = |cell: Cell| !mover.flies && grid.terrain(cell) == Terrain::Difficult;
    // A path that went round difficult ground did so for a reason.
    let wades = path.iter().copied().any(is_slow);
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
                    && !barred(cell)
                    && (wades || !is_slow(cell)))
        })
    })
}
