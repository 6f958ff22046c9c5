//! Tells whether any of some files has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{paths_on_disk, under_folder};
use super::{FileKind, is_archive};

/// The modification times and sizes of some files, for hot reload. They are looked up by path, so
/// it makes no difference whether an editor writes a file in place or renames another over it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FileTimes(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl FileTimes {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |path: &Path| {
            let facts = fs::metadata(path).ok()?;
            Some((facts.modified().ok()?, facts.len()))
        };
        let stamped = paths.into_iter().map(|path| (stamp(&path), path));
        Self(stamped.map(|(stamp, path)| (path, stamp)).collect())
    }

    /// Reads the times of every file that [`scan_folder`] or [`archives_in`] would look at in `folders`.
    pub fn of_folders(folders: &[PathBuf]) -> Self {
        let files = paths_on_disk(folders.iter().flat_map(|at| under_folder(at)));
        Self::of(files.filter(|path| FileKind::of(path) != FileKind::Other || is_archive(path)))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(|(path, _)| path.clone())
    }
}
