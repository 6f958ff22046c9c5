//! The most that a file may ask for. Past these, input is refused before any work is done on it.

use crate::grid::Grid;

pub(crate) const FILE_BYTES: u64 = 16 << 20;
pub(crate) const NESTING: usize = 128;
pub(crate) const MAP_SIDE: usize = Grid::MAX_SIDE;
pub(crate) const UNITS: u64 = 20_000;
pub(crate) const HEROES: usize = 16;
pub(crate) const HEALTH: u32 = 1_000_000;
pub(crate) const LOCATIONS: usize = 10_000;
/// The limit on points over all roads, their ends included.
pub(crate) const ROAD_POINTS: usize = 200_000;
/// How far from the origin a point of a world may lie.
pub(crate) const COORDINATE: f32 = 1_000_000.0;
/// The limit on any speed, range or radius, in cells.
pub(crate) const REACH: u32 = 64;
/// Cells that props, volumes and ground shapes may cover, summed over all of them.
pub(crate) const SHAPED_CELLS: usize = 50_000_000;
pub(crate) const ROUNDS: u32 = 1_000;
/// The limit on the cells of one patrol, and on a level's checkpoints.
pub(crate) const STOPS: usize = 256;
/// The size limit of a save or a replay, which holds a whole battle and a copy of its files.
pub(crate) const SAVE_BYTES: u64 = 256 << 20;
/// The limit on the legend letters in a map, and on the entries that prefabs place.
pub(crate) const PIECES: usize = 100_000;
pub(crate) const SUNS: usize = 3;
/// The limit on triangles in one glTF file.
pub(crate) const TRIANGLES: usize = 100_000;
/// The limit on triangles over all of a level's glTF props, counting each placement.
pub(crate) const PLACED_TRIANGLES: usize = 2_000_000;
/// The limit on nodes in a behaviour tree, with all the trees that it runs.
pub(crate) const TREE_NODES: usize = 10_000;
/// The limit on the side of an enemy's body, in cells.
pub(crate) const BODY: u8 = 4;
/// The limit on each of a level's lists of things, jump markers, triggers and dialogue lines.
pub(crate) const THINGS: usize = 2_000;
/// The limit on choices in one dialogue line, which is as many as there are keys for.
pub(crate) const CHOICES: usize = 6;
/// The limit on models in an event's picture, which has no room for more.
pub(crate) const EVENT_MODELS: usize = 4;
/// The limit on feat points from one crystal or reward.
pub(crate) const POINTS: u32 = 100;

/// The limit on a reaction's `per_round`.
pub(crate) const REACTIONS_PER_ROUND: u32 = 100;
/// The limit on a level's objectives, all of which the top bar must have room for.
pub(crate) const OBJECTIVES: usize = 8;

/// The limit on a world's warbands, each of which is looked at in every step of travel.
pub(crate) const WARBANDS: usize = 64;
pub(crate) const PROVISIONS: u32 = 1_000;

/// The limit on a zip, and on all that it unpacks to.
pub(crate) const ARCHIVE_BYTES: u64 = 256 << 20;
pub(crate) const ARCHIVE_FILES: usize = 10_000;
