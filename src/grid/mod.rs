//! Cells, terrain and the geometry on them: ranges, paths, sight and shapes. There is no ECS here.

mod cell;
mod map;
mod path;
mod range;
mod search;
mod shapes;
mod sight;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use cell::{Cell, Cost, DIRECTIONS, SIDES, heading};
pub(crate) use map::{Edge, Grid, Mover, StepRules};
pub(crate) use path::{Path, find_path};
pub(crate) use range::{Range, budget};
pub(crate) use search::{CostMap, Ground, Search};
pub(crate) use shapes::{Cone, disc, in_disc, line};
pub(crate) use terrain::Terrain;
