//! The file formats, their validation and their diagnostics.
//!
//! Text becomes a serde type that mirrors the file, and validation turns that into the only thing
//! that the simulation accepts. Bad data is a [`Diagnostic`], never a panic.

mod asset;
mod files;
mod id;
mod level;
mod library;
pub(crate) mod limits;
mod read;
mod scenario;
#[cfg(test)]
mod tests;
mod wording;
mod world;

pub(crate) use asset::*;
pub(crate) use id::Id;
pub(crate) use level::{Combat, Level, Objective, Prop, Spawn, Wave, When, nearest_free};
pub(crate) use library::{Content, Rulebook};
pub(crate) use read::Diagnostics;
#[cfg(test)]
pub(crate) use read::Source;
pub(crate) use scenario::{Loaded, Scenario};
pub(crate) use wording::{counted, unknown};
pub(crate) use world::{Feature, LocationId, RoadId, WorldMap};
