//! Tells a level from a world, an asset, a save or a replay.

use std::path::Path;

use super::read::Source;
use super::{Content, file_name, limits};

/// What a file holds, judging by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    World,
    Level,
    Baked,
    Asset,
    Save,
    Replay,
    /// A plain `.ron` file, whose kind only its text can tell.
    OtherRon,
    Other,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        let name = file_name(path).to_lowercase();
        let mut parts = name.rsplit('.');
        // A file called just `level.ron` has no double ending.
        let (ending, noun) = (
            parts.next(),
            parts.next().filter(|_| parts.next().is_some()),
        );
        match (ending, noun.unwrap_or_default()) {
            (Some("ron"), "world") => Self::World,
            (Some("ron"), "level") => Self::Level,
            (Some("bin"), "level") => Self::Baked,
            (Some("ron"), "save") => Self::Save,
            (Some("ron"), "replay") => Self::Replay,
            (Some("ron"), noun) if Content::role_of(noun).is_some() => Self::Asset,
            (Some("ron"), _) => Self::OtherRon,
            _ => Self::Other,
        }
    }

    /// Judges by the name as [`of`](Self::of) does, but reads a plain `.ron` file to find out.
    pub fn of_contents(path: &Path) -> Self {
        let by_text = || Source::open(path, limits::FILE_BYTES).ok()?.file_kind();
        match Self::of(path) {
            Self::OtherRon => by_text().unwrap_or(Self::OtherRon),
            sort => sort,
        }
    }
}
