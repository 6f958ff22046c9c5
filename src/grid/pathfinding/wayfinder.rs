//! Pathfinding for a caller that wants many long paths, and takes any of the cheapest.

use super::landmarks::Landmarks;
use crate::grid::{Cell, Cost, Grid, Mover, Path, Search};

/// Finds cheapest paths on one grid, many times as fast as a search with no preparation.
///
/// Making one takes as long as 33 distance fields, and 68 bytes for each cell.
pub struct Wayfinder {
    grid: Grid,
    mover: Mover,
    landmarks: Landmarks,
}

impl Wayfinder {
    /// Places landmarks on the grid, for one sort of mover.
    pub fn new(grid: Grid, mover: Mover) -> Self {
        Self {
            landmarks: Landmarks::place(&grid, mover),
            grid,
            mover,
        }
    }

    /// Finds a cheapest path, if there is one. Among equals it picks the same one every time, but
    /// unlike [`Grid::path`] not the straightest.
    pub fn path(&self, start: Cell, goal: Cell) -> Option<Path> {
        let Self {
            grid,
            mover,
            landmarks,
        } = self;
        if !(grid.carries(start, *mover)
            && grid.carries(goal, *mover)
            && landmarks.regions.connects(start, goal))
        {
            return None;
        }

        let from_start = |cell| {
            landmarks
                .least_cost(start, cell)
                .max(grid.open_cost(cell - start))
        };
        let may_be_open = from_start(goal) == grid.open_cost(goal - start);
        if may_be_open && let Some(path) = Path::interleaved(grid, *mover, start, goal) {
            return Some(path);
        }
        let mut search =
            Search::astar_towards(grid.search_space(*mover), [(goal, Cost::ZERO)], from_start);
        Some(Path {
            cost: search.settle_one_path(start)?,
            cells: search.costs().downhill(grid, *mover, start).collect(),
        })
    }
}
