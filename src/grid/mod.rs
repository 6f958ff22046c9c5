//! Cells, terrain and the geometry on them: ranges, paths, sight and shapes. There is no ECS here.

mod any_angle;
mod cell;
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

pub(crate) use any_angle::pull_taut;
pub(crate) use cell::{Cell, Cost, DIRECTIONS, SIDES, heading};
pub(crate) use jump::{
    Footing, Gait, Jump, JumpArc, Physics, Runner, Stride, Surface, TOP_SPEED, Urge,
};
pub(crate) use map::{Edge, Grid, Mover, StepRules};
pub(crate) use path::{Path, find_path};
pub(crate) use range::{Range, budget};
pub(crate) use regions::Regions;
pub(crate) use search::{CostMap, Ground, Search};
pub(crate) use shapes::{Cone, disc, in_disc, line};
pub(crate) use sparse::CellMap;
pub(crate) use spatial::{Body, SpatialGrid};
pub(crate) use terrain::Terrain;
