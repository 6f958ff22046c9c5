//! Long paths over terrain that seldom changes: A*, guided by the costs to and from a few landmarks.
//!
//! No way between two cells is cheaper than the difference of their costs from a landmark. Unlike
//! the distance as the crow flies, that bound knows of walls and of difficult ground.

use super::search::Guide;
use super::{Cell, Cost, Grid, Mover, Path, Regions, Search};

const LANDMARKS: usize = 16;

/// For each landmark, the cost from it and the negated cost to it. A step raises neither by more
/// than it costs, and capping them keeps that so. Small numbers can be compared eight at a time.
type Bearings = [i16; 2 * LANDMARKS];

/// Finds cheapest paths on one grid, many times as fast as a search that knows nothing of it.
///
/// Making one takes as long as 33 distance fields, and 68 bytes for each cell.
pub struct Wayfinder {
    grid: Grid,
    mover: Mover,
    regions: Regions,
    bearings: Vec<Bearings>,
}

impl Wayfinder {
    /// Surveys the grid for one sort of mover.
    pub fn new(grid: Grid, mover: Mover) -> Self {
        let regions = Regions::of(&grid, mover);
        let cells: Vec<Cell> = grid.cells().collect();
        let mut bearings = vec![[0; _]; cells.len()];

        // They all lie in the largest region, each as far as it can be from those before it.
        let first = grid.distances_to(regions.largest(), mover);
        let mut apart: Vec<_> = cells.iter().map(|&cell| first.get(cell)).collect();
        for i in 0..LANDMARKS {
            let farthest = apart.iter().zip(&cells).max();
            let landmark = farthest.map_or(Cell::default(), |(_, &cell)| cell);
            let from = Search::from(grid.ground(mover), landmark, Cost::UNLIMITED).finish();
            let to = grid.distances_to(landmark, mover);
            for ((&cell, bearings), apart) in cells.iter().zip(&mut bearings).zip(&mut apart) {
                if let Some((from, to)) = from.get(cell).zip(to.get(cell)) {
                    let capped = |cost: Cost| i16::try_from(cost.0).unwrap_or(i16::MAX);
                    (bearings[2 * i], bearings[2 * i + 1]) = (capped(from), -capped(to));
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
            bearings,
        }
    }

    /// A cheapest path, if there is a way. Of several it gives the same one every time, but not the
    /// straightest, as [`Grid::path`] does.
    pub fn path(&self, start: Cell, goal: Cell) -> Option<Path> {
        let Self { grid, mover, .. } = self;
        if !(grid.carries(start, *mover)
            && grid.carries(goal, *mover)
            && self.regions.joins(start, goal))
        {
            return None;
        }

        let guide = BackTo {
            finder: self,
            start,
            bearings: *self.bearings_of(start),
        };
        let may_be_open = guide.still_to_go(goal) == grid.open_cost(goal - start);
        if may_be_open && let Some(path) = Path::weaving(grid, *mover, start, goal) {
            return Some(path);
        }
        let mut search = Search::guided_towards(grid.ground(*mover), [(goal, Cost::ZERO)], guide);
        Some(Path {
            cost: search.settle(start)?,
            cells: search.costs().downhill(grid, *mover, start).collect(),
        })
    }

    #[inline]
    fn bearings_of(&self, cell: Cell) -> &Bearings {
        &self.bearings[(cell.y * self.grid.width() + cell.x) as usize]
    }
}

/// For a search that runs back from the goal.
struct BackTo<'a> {
    finder: &'a Wayfinder,
    start: Cell,
    bearings: Bearings,
}

impl Guide for BackTo<'_> {
    #[inline]
    fn still_to_go(&self, cell: Cell) -> Cost {
        let bounds = self.finder.bearings_of(cell).iter().zip(&self.bearings);
        let best = bounds.fold(0, |best, (here, there)| best.max(here.wrapping_sub(*there)));
        Cost(best as u32).max(self.finder.grid.open_cost(cell - self.start))
    }
}
