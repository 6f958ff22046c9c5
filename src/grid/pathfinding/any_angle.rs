//! The path that a unit walks in real time: the quickest over the navmesh.

use bevy::math::{Rect, Vec2};
use bevy::platform::collections::HashSet;

use super::navmesh::Navmesh;
use crate::grid::{Cell, SearchSpace, Terrain, disc};

const SAMPLES_PER_CELL: f32 = 8.0;

/// Returns the waypoints from `start` to the end of `cells`, which is a cheapest path over the grid
/// from the cell that the mover holds. That path bounds the search, and says which difficult ground is
/// worth crossing.
pub(crate) fn any_angle_path(
    space: &SearchSpace<impl Fn(Cell) -> bool>,
    start: Vec2,
    cells: &[Cell],
) -> Vec<Vec2> {
    let &SearchSpace {
        grid,
        mover,
        ref blocked,
    } = space;
    let by_cells: Vec<_> = cells[1..].iter().map(|cell| cell.centre()).collect();
    let Some(&goal) = cells[1..].last() else {
        return by_cells;
    };
    let is_slow = |cell| !mover.flies && grid.terrain(cell) == Terrain::Difficult;
    let time = |path: &[Vec2]| length_of(start, path) + length_over(start, path, is_slow);

    let window = ellipse_bounds([start, goal.centre()], length_of(start, &by_cells) + 1.0);
    let shortest = |is_avoided: &dyn Fn(Cell) -> bool| {
        let blocked =
            |cell| cell != cells[0] && cell != goal && (blocked(cell) || is_avoided(cell));
        Navmesh::build(
            &SearchSpace {
                grid,
                mover,
                blocked,
            },
            window,
        )
        .path(start, goal)
    };
    let straightest = shortest(&|_| false);
    let round_the_marsh = straightest
        .as_ref()
        .filter(|path| length_over(start, path, is_slow) > 0.0)
        .and_then(|_| {
            let crossed: HashSet<_> = cells
                .iter()
                .filter(|&&cell| is_slow(cell))
                .flat_map(|&cell| disc(cell, 1))
                .collect();
            shortest(&|cell| is_slow(cell) && !crossed.contains(&cell))
        });
    // The cells themselves can be quicker, since they slip diagonally between two units or two bogs.
    let paths = straightest.into_iter().chain(round_the_marsh);
    let best = paths.min_by(|a, b| time(a).total_cmp(&time(b)));
    best.filter(|best| time(best) < time(&by_cells) + 0.01)
        .unwrap_or(by_cells)
}

pub(crate) fn length_of(start: Vec2, path: &[Vec2]) -> f32 {
    legs(start, path).map(|(from, to)| from.distance(to)).sum()
}

/// Returns how much of a path lies on the cells that `counts` accepts.
fn length_over(start: Vec2, path: &[Vec2], counts: impl Fn(Cell) -> bool) -> f32 {
    let part = |(from, to): (Vec2, Vec2)| {
        let samples = (from.distance(to) * SAMPLES_PER_CELL).ceil().max(1.0);
        let cells = (0..samples as u32)
            .map(|i| Cell::containing(from.lerp(to, (i as f32 + 0.5) / samples)));
        cells.filter(|&cell| counts(cell)).count() as f32 * from.distance(to) / samples
    };
    legs(start, path).map(part).sum()
}

fn legs(start: Vec2, path: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    [start]
        .into_iter()
        .chain(path.iter().copied())
        .zip(path.iter().copied())
}

/// Returns the bounds of every path between two points that is at most `length` long.
fn ellipse_bounds([a, b]: [Vec2; 2], length: f32) -> Rect {
    let side = |across: f32| (length * length - across * across).max(0.0).sqrt();
    Rect::from_center_size(a.midpoint(b), Vec2::new(side(b.y - a.y), side(b.x - a.x)))
}
