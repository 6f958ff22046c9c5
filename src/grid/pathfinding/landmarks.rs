//! Landmarks: an A* heuristic (ALT) for long paths over terrain that seldom changes.
//!
//! No path between two cells is cheaper than the difference of their costs from a landmark. Unlike
//! straight-line distance, that bound accounts for walls and difficult ground.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use wide::i16x8;

use crate::grid::{Cell, Cost, Grid, Mover, Regions, Search};

/// Each landmark takes two of a vector's eight lanes.
const VECTORS: usize = 4;
const LANDMARKS: usize = 4 * VECTORS;
/// A larger grid never places landmarks by itself, since that would stall a frame for too long.
const MAX_CELLS: usize = 512 * 512;

/// One cell's cost from each landmark, and its negated cost to it. A step raises neither by more
/// than it costs, even when they are capped.
type LandmarkCosts = [i16x8; VECTORS];

/// Placing these takes as long as 33 distance fields, and 68 bytes for each cell.
pub(in crate::grid) struct Landmarks {
    pub regions: Regions,
    width: i32,
    costs: Vec<LandmarkCosts>,
}

impl Landmarks {
    /// Places the landmarks in the largest region, each as far as possible from the earlier ones.
    pub fn place(grid: &Grid, mover: Mover) -> Self {
        let regions = Regions::of(grid, mover);
        let cells: Vec<Cell> = grid.cells().collect();
        let mut costs = vec![LandmarkCosts::default(); cells.len()];

        let first = grid.distances_to(regions.largest(), mover);
        let mut apart: Vec<_> = cells.iter().map(|&cell| first.get(cell)).collect();
        for i in 0..LANDMARKS {
            let farthest = apart.iter().zip(&cells).max();
            let landmark = farthest.map_or(Cell::default(), |(_, &cell)| cell);
            let from = Search::from(grid.search_space(mover), landmark, Cost::UNLIMITED).finish();
            let to = grid.distances_to(landmark, mover);
            for ((&cell, costs), apart) in cells.iter().zip(&mut costs).zip(&mut apart) {
                if let Some((from, to)) = from.get(cell).zip(to.get(cell)) {
                    let capped = |cost: Cost| i16::try_from(cost.0).unwrap_or(i16::MAX);
                    let lanes = &mut costs[i % VECTORS].as_mut_array()[i / VECTORS * 2..];
                    (lanes[0], lanes[1]) = (capped(from), -capped(to));
                    *apart = if i == 0 {
                        Some(to)
                    } else {
                        Some(to).min(*apart)
                    };
                }
            }
        }
        Self {
            regions,
            width: grid.width(),
            costs,
        }
    }

    /// Returns a lower bound on the cost of going between two cells of one region.
    #[inline(always)]
    pub fn least_cost(&self, from: Cell, to: Cell) -> Cost {
        let costs_at = |cell: Cell| &self.costs[(cell.y * self.width + cell.x) as usize];
        let ([a, b, c, d], [e, f, g, h]) = (*costs_at(from), *costs_at(to));
        let bounds = (e - a).max(f - b).max((g - c).max(h - d));
        Cost(bounds.reduce_max().max(0) as u32)
    }
}

/// A walker's landmarks, which are placed once long searches have taken about as much time as placing
/// them does. So a grid that is seldom searched never pays for them. They change no result.
#[derive(Default)]
pub(in crate::grid) struct LazyLandmarks {
    /// The number of cells that long searches have expanded.
    work: AtomicUsize,
    placed: OnceLock<Landmarks>,
}

impl LazyLandmarks {
    pub fn get(&self) -> Option<&Landmarks> {
        self.placed.get()
    }

    pub fn count_work(&self, grid: &Grid, expanded: usize) {
        let cells = grid.size().element_product() as usize;
        let work = self.work.fetch_add(expanded, Ordering::Relaxed);
        if cells <= MAX_CELLS && work > LANDMARKS * cells {
            self.placed
                .get_or_init(|| Landmarks::place(grid, Mover::WALKER));
        }
    }
}
