//! The file formats, their validation and their diagnostics.
//!
//! Text becomes a serde type that mirrors the file, and validation turns that into the only thing
//! that the simulation accepts. Bad data is a [`Diagnostic`], never a panic.

mod archive;
mod asset;
mod batch;
mod catalog;
mod character;
mod confinement;
mod cycles;
mod embedded_sources;
mod file_kind;
mod file_times;
mod files;
mod gltf;
mod id;
mod level;
mod library;
pub(crate) mod limits;
mod lookup;
mod model_files;
mod neighbours;
mod packing;
mod read;
mod scenario;
mod scenario_reader;
mod starters;
#[cfg(test)]
mod tests;
mod unsaved;
mod wording;
mod world;
mod write;

pub(crate) use archive::{Unpacked, is_archive};
pub(crate) use asset::*;
pub(crate) use batch::open_together;
pub(crate) use character::Character;
pub(crate) use confinement::Confinement;
pub(crate) use embedded_sources::EmbeddedSources;
pub(crate) use file_kind::FileKind;
pub(crate) use file_times::FileTimes;
pub(crate) use files::{
    archives_in, beside_builtin_levels, file_name, links_out_of, owner_of_asset, paths_under,
    playable_in, scan_folder,
};
pub(crate) use gltf::{ClipRole, Figure, GltfMesh, Triangle, decode_image};
pub(crate) use id::Id;
#[cfg(test)]
pub(crate) use level::LevelFile;
pub(crate) use level::{
    Area, Combat, Cubemap, CubemapSource, DialogueChoice, DialogueLine, Flag, Flags, Footprint,
    Interactable, InteractableKind, Join, Jumping, Level, Light, Objective, ObjectiveEntry, Paving,
    PavingPattern, Prop, Reinforcement, Reward, ScriptAction, Sculpture, Sky, Spawn, Tip,
    TipCondition, Trigger, TriggerEvent, UnitGroup, UnitLabel, Usage, Wave, WaveTiming,
    claim_own_cells, nearest_free,
};
pub(crate) use library::{Content, GameContent};
pub(crate) use neighbours::NeighbourFlags;
pub(crate) use packing::pack;
pub(crate) use read::{
    Diagnostic, Diagnostics, MissingFields, RawValue, Report, Severity, Source, Version,
};
pub(crate) use scenario::{
    DoorLevels, LoadedScenario, Scenario, WatchedScenario, builtin_path, builtin_paths,
    check_builtin_names, is_builtin,
};
pub(crate) use starters::Starter;
pub(crate) use unsaved::{UnsavedFile, level_names, read_original};
pub(crate) use wording::{counted, printable, unknown};
#[cfg(test)]
pub(crate) use world::WorldFile;
pub(crate) use world::{
    EventChoice, Generated, Location, LocationId, RoadAction, RoadEvent, RoadId, RoadKind,
    SceneryFeature, Warband, WorldMap,
};
pub(crate) use write::{is_default, to_ron, write_atomic, write_new};
