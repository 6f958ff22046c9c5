//! The flags that the levels beside a level set, since a world may play any of them before it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::files::{self, DataFile};
use super::level::{LevelFile, baked_fields, is_baked};
use super::{FileKind, Flag, Id, Source, is_builtin};

/// The flags of each folder that has been read. The game's own levels have no folder.
#[derive(Default)]
pub(crate) struct NeighbourFlags(BTreeMap<Option<PathBuf>, BTreeSet<Id<Flag>>>);

impl NeighbourFlags {
    /// Returns the flags that any level in the folder of `level` sets.
    pub fn set_beside(&mut self, level: &Path) -> &BTreeSet<Id<Flag>> {
        let folder = level.parent().filter(|_| !is_builtin(level));
        self.0.entry(folder.map(Path::to_owned)).or_insert_with(|| {
            let files = match folder {
                Some(folder) => files::in_folder(folder),
                None => files::builtin_levels(&files::override_roots()),
            };
            let levels = files.iter().filter_map(fields_of);
            levels
                .flat_map(|level| level.flags_set().cloned().collect::<Vec<_>>())
                .collect()
        })
    }
}

/// Parses a level, and checks nothing. Its mistakes are reported when it is checked itself.
pub(super) fn fields_of(file: &DataFile) -> Option<LevelFile> {
    let (FileKind::Level | FileKind::OtherRon | FileKind::Baked) = FileKind::of(file.path()) else {
        return None;
    };
    // A save keeps a sculpted level baked under the name of its text, so the bytes decide.
    let bytes = file.bytes().ok()?;
    let source = match is_baked(&bytes) {
        true => Source::decode("", baked_fields(&bytes)?.as_bytes()),
        false => Source::decode("", &bytes),
    };
    source.ok()?.parse().ok()
}
