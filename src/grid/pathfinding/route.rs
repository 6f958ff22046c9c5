//! The way from a group of cells to a goal, kept small enough that every pack can have its own.

use bevy::math::{IRect, IVec2};

use super::search::{Heuristic, Search};
use crate::grid::{Cell, Cost, CostMap, Grid, Mover};

/// A route is searched this many steps to the sides of the cheapest paths, so that a straggler
/// needs no new search.
const MARGIN: u32 = 6;

/// The costs to a goal, along the cheapest paths from some cells and near those cells.
pub(crate) struct Route {
    pub costs: CostMap,
    /// The bounding box of the cells that the route was searched for.
    starts: IRect,
    /// A cell's cost is exact if, with its distance from `starts`, it comes to no more than this.
    exact_to: Cost,
    /// The cells whose costs were kept.
    window: IRect,
}

impl Route {
    /// Searches for units on `starts` that move up to `speed` cells at once. Costs are kept for at
    /// least `radius` cells round them.
    pub fn find(
        grid: &Grid,
        mover: Mover,
        goal: Cell,
        starts: &[Cell],
        speed: u32,
        radius: u32,
    ) -> Self {
        let bounds = starts.iter().fold(IRect::EMPTY, |bounds, &cell| {
            bounds.union_point(point(cell))
        });
        let corners = mover
            .corners_covering(goal)
            .filter(|&corner| grid.carries(corner, mover));
        let goals = corners.map(|corner| (corner, Cost::ZERO));
        let mut search =
            Search::astar_towards(grid.search_space(mover), goals, DistanceToBox(grid, bounds));
        let farthest = starts
            .iter()
            .filter_map(|&start| search.settle(start))
            .max()
            .unwrap_or_default();
        let exact_to =
            search.settle_up_to(farthest + move_cost(grid, speed) + grid.straight_cost(MARGIN));
        let window = bounds.inflate((radius + speed) as i32);
        Self {
            costs: search.costs().cropped(window),
            starts: bounds,
            exact_to,
            window,
        }
    }

    /// Whether the route gives a unit on `cell` what a new search would: the exact cost of its own
    /// cell, and of each cheaper one within `speed` cells.
    pub fn serves(&self, grid: &Grid, cell: Cell, speed: u32) -> bool {
        let around = DistanceToBox(grid, self.starts).estimate(cell) + move_cost(grid, speed);
        let is_exact = |cost| cost + around <= self.exact_to;
        self.window.inflate(-(speed as i32)).contains(point(cell))
            && self
                .costs
                .get(cell)
                .map_or(self.exact_to == Cost::UNLIMITED, is_exact)
    }
}

/// Returns the most that a move of `speed` cells adds to a distance over open floor.
fn move_cost(grid: &Grid, speed: u32) -> Cost {
    Cost(grid.rules().diagonal) * speed
}

fn point(cell: Cell) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

struct DistanceToBox<'a>(&'a Grid, IRect);

impl Heuristic for DistanceToBox<'_> {
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Cost {
        let at = point(cell);
        self.0.open_cost(at - at.max(self.1.min).min(self.1.max))
    }
}
