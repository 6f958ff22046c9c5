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

mod cell;
mod cell_map;
mod exits;
mod map;
mod motion;
mod pathfinding;
mod relief;
mod serialization;
mod shapes;
mod sight;
mod terrain;
#[cfg(test)]
mod tests;

pub use cell::{Cell, Cost};
pub(crate) use cell::{DIRECTIONS, SIDES, nearest_direction};
pub(crate) use cell_map::CellMap;
pub(crate) use map::{Edge, RangeShape, StepRules};
pub use map::{Grid, Mover};
pub(crate) use motion::crossing::{Crossing, Takeoff};
pub(crate) use motion::jump::{
    Footing, Jump, JumpArc, Kinematics, MoveInput, MoveParams, MoveResult, Physics, Surface,
    TOP_SPEED,
};
pub use motion::spatial::{Body, SpatialGrid};
pub(crate) use pathfinding::any_angle::{any_angle_path, length_of};
pub use pathfinding::costs::CostMap;
pub use pathfinding::navmesh::Navmesh;
pub use pathfinding::path::Path;
pub(crate) use pathfinding::path::find_path;
pub use pathfinding::range::Range;
pub(crate) use pathfinding::range::budget;
pub(crate) use pathfinding::regions::Regions;
pub(crate) use pathfinding::route::Route;
pub(crate) use pathfinding::search::{Search, SearchSpace};
pub use pathfinding::wayfinder::Wayfinder;
pub(crate) use relief::{LEVEL_HEIGHT, Relief, height_over};
pub(crate) use shapes::{Cone, disc, in_disc, line};
pub use terrain::Terrain;
