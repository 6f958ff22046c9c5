//! The file formats, their validation and their diagnostics.
//!
//! Text becomes a serde type that mirrors the file, and validation turns that into the only thing
//! that the simulation accepts. Bad data is a [`Diagnostic`], never a panic.

mod asset;
mod cycles;
mod edition;
mod files;
mod id;
mod level;
mod library;
pub(crate) mod limits;
mod read;
mod scenario;
mod sculpture;
mod starters;
#[cfg(test)]
mod tests;
mod unsaved;
mod wording;
mod world;
mod write;

pub(crate) use asset::*;
pub(crate) use edition::Edition;
pub(crate) use files::{Sort, Stamps, file_name, owner_of_asset, playable_in, survey};
pub(crate) use id::Id;
pub(crate) use level::{
    Choice, Combat, Deed, Flags, Gift, Level, Light, Line, Moment, Objective, Prop, Reinforcement,
    Sky, Spawn, Thing, ThingKind, Tip, Trigger, Wave, When, nearest_free,
};
pub(crate) use library::{Content, Rulebook};
pub(crate) use read::{Diagnostic, Diagnostics, Omissions, Report, Severity, Source, Version};
pub(crate) use scenario::{
    Loaded, Rooms, Scenario, Watched, builtin_path, builtin_paths, check_builtin_names, is_builtin,
};
pub(crate) use sculpture::Sculpture;
pub(crate) use starters::Starter;
pub(crate) use unsaved::{Unsaved, read_original};
pub(crate) use wording::{counted, unknown};
pub(crate) use world::{Feature, Location, LocationId, RoadId, RoadKind, WorldMap};
pub(crate) use write::{to_ron, write_new, write_whole};
