//! Pathfinding over long distances on terrain that seldom changes: A* with a landmark (ALT)
//! heuristic.
//!
//! No path between two cells is cheaper than the difference of their costs from a landmark. Unlike
//! straight-line distance, that bound accounts for walls and difficult ground.

use super::search::Heuristic;
use crate::grid::{Cell, Cost, Grid, Mover, Path, Regions, Search};

const LANDMARKS: usize = 16;

/// One cell's cost from each landmark, and its negated cost to it. A step raises neither by more
/// than it costs, even when they are capped. They are 16-bit so that eight can be compared at a
/// time.
type LandmarkCosts = [i16; 2 * LANDMARKS];

/// Finds cheapest paths on one grid, many times as fast as a search with no preparation.
///
/// Making one takes as long as 33 distance fields, and 68 bytes for each cell.
pub struct Wayfinder {
    grid: Grid,
    mover: Mover,
    regions: Regions,
    landmark_costs: Vec<LandmarkCosts>,
}

impl Wayfinder {
    /// Places landmarks on the grid, for one sort of mover.
    pub fn new(grid: Grid, mover: Mover) -> Self {
        let regions = Regions::of(&grid, mover);
        let cells: Vec<Cell> = grid.cells().collect();
        let mut landmark_costs = vec![[0; _]; cells.len()];

        // The landmarks all lie in the largest region, each as far as possible from the earlier
        // ones.
        let first = grid.distances_to(regions.largest(), mover);
        let mut apart: Vec<_> = cells.iter().map(|&cell| first.get(cell)).collect();
        for i in 0..LANDMARKS {
            let farthest = apart.iter().zip(&cells).max();
            let landmark = farthest.map_or(Cell::default(), |(_, &cell)| cell);
            let from = Search::from(grid.search_space(mover), landmark, Cost::UNLIMITED).finish();
            let to = grid.distances_to(landmark, mover);
            for ((&cell, landmark_costs), apart) in
                cells.iter().zip(&mut landmark_costs).zip(&mut apart)
            {
                if let Some((from, to)) = from.get(cell).zip(to.get(cell)) {
                    let capped = |cost: Cost| i16::try_from(cost.0).unwrap_or(i16::MAX);
                    (landmark_costs[2 * i], landmark_costs[2 * i + 1]) =
                        (capped(from), -capped(to));
                    *apart = if i == 0 {
                        Some(to)
                    } else {
                        Some(to).min(*apart)
                    };
                }
            }
        }
        Self {
            grid,
            mover,
            regions,
            landmark_costs,
        }
    }

    /// Finds a cheapest path, if there is one. Among equals it picks the same one every time, but
    /// unlike [`Grid::path`] not the straightest.
    pub fn path(&self, start: Cell, goal: Cell) -> Option<Path> {
        let Self { grid, mover, .. } = self;
        if !(grid.carries(start, *mover)
            && grid.carries(goal, *mover)
            && self.regions.connects(start, goal))
        {
            return None;
        }

        let heuristic = LandmarkHeuristic {
            finder: self,
            start,
            landmark_costs: *self.landmark_costs_at(start),
        };
        let may_be_open = heuristic.estimate(goal) == grid.open_cost(goal - start);
        if may_be_open && let Some(path) = Path::interleaved(grid, *mover, start, goal) {
            return Some(path);
        }
        let mut search =
            Search::astar_towards(grid.search_space(*mover), [(goal, Cost::ZERO)], heuristic);
        Some(Path {
            cost: search.settle(start)?,
            cells: search.costs().downhill(grid, *mover, start).collect(),
        })
    }

    #[inline]
    fn landmark_costs_at(&self, cell: Cell) -> &LandmarkCosts {
        &self.landmark_costs[(cell.y * self.grid.width() + cell.x) as usize]
    }
}

/// The heuristic of a search that runs back from the goal to `start`.
struct LandmarkHeuristic<'a> {
    finder: &'a Wayfinder,
    start: Cell,
    landmark_costs: LandmarkCosts,
}

impl Heuristic for LandmarkHeuristic<'_> {
    #[inline]
    fn estimate(&self, cell: Cell) -> Cost {
        let bounds = self
            .finder
            .landmark_costs_at(cell)
            .iter()
            .zip(&self.landmark_costs);
        let best = bounds.fold(0, |best, (here, there)| best.max(here.wrapping_sub(*there)));
        Cost(best as u32).max(self.finder.grid.open_cost(cell - self.start))
    }
}
