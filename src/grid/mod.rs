//! The grid and its geometry: move ranges, pathfinding, line of sight and steering. There is no ECS
//! here.
//!
//! Costs are whole numbers, so every answer is exact, and the same on every machine.
//!
//! ```
//! use barrowmarch::grid::{Cell, Cost, Grid, Mover};
//!
//! let grid = Grid::from_picture(
//!     ".~.
//!      ...",
//! )?;
//! let (west, east) = (Cell::new(0, 0), Cell::new(2, 0));
//! let cost = |mover| grid.path(west, east, mover).map(|path| path.cost);
//! assert_eq!(cost(Mover::FLYER), Some(Cost(6)));
//! assert_eq!(cost(Mover::WALKER), Some(Cost(12)));
//! # Ok::<(), &str>(())
//! ```

mod any_angle;
mod avoidance;
mod beeline;
mod cell;
mod costs;
mod exits;
mod flood;
mod frontier;
mod jump;
mod map;
mod path;
mod range;
mod regions;
mod rows;
mod search;
mod shapes;
mod sight;
mod sparse;
mod spatial;
mod terrain;
#[cfg(test)]
mod tests;
mod wayfinder;

pub use cell::{Cell, Cost};
pub use costs::CostMap;
pub use map::{Grid, Mover};
pub use path::Path;
pub use range::Range;
pub use spatial::{Body, SpatialGrid};
pub use terrain::Terrain;
pub use wayfinder::Wayfinder;

pub(crate) use any_angle::smooth_path;
pub(crate) use cell::{DIRECTIONS, SIDES, nearest_direction};
pub(crate) use jump::{
    Footing, Jump, JumpArc, Kinematics, MoveInput, MoveParams, MoveResult, Physics, Surface,
    TOP_SPEED,
};
pub(crate) use map::{Edge, StepRules};
pub(crate) use path::find_path;
pub(crate) use range::budget;
pub(crate) use regions::Regions;
pub(crate) use search::{Search, SearchSpace};
pub(crate) use shapes::{Cone, disc, in_disc, line};
pub(crate) use sparse::CellMap;
