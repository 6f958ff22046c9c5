//! Keeps what a folder's files refer to inside that folder.
//!
//! A folder may come from a stranger. Its links and paths must not make the game show the player's
//! other files in a message, or copy them into a save.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{DataFile, canonical};

pub(super) const LEADS_OUT: &str =
    "this is a link that leads out of its folder, and is not followed; put a copy in its place";

/// The folder that some files may read within.
pub(crate) struct Confinement(PathBuf);

impl Confinement {
    /// Returns the bounds of the files in `folder`: that folder or, for a `levels/` beside an
    /// `assets/`, the one that holds them both.
    pub fn of(folder: &Path) -> Self {
        let folder = canonical(folder);
        let above = folder
            .parent()
            .filter(|above| folder.ends_with("levels") && above.join("assets").is_dir());
        Self(above.unwrap_or(&folder).to_owned())
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    /// Whether `path` is inside, with all links followed. A link that leads nowhere is not.
    pub fn contains(&self, path: &Path) -> bool {
        fs::canonicalize(Path::new(".").join(path)).is_ok_and(|path| path.starts_with(&self.0))
    }

    /// Lists the files in `folder` and down to `depth` below it. They are sorted, because the order
    /// of a listing differs between systems.
    pub(super) fn list(&self, folder: &Path, depth: usize) -> Vec<DataFile> {
        if !self.contains(folder) {
            return Vec::from_iter(
                folder
                    .exists()
                    .then(|| DataFile::LinkOut(folder.to_owned())),
            );
        }
        let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
        let mut folders = vec![folder.to_owned()];
        for _ in 0..=depth {
            folders.sort_by_key(|folder| (folder.is_symlink(), folder.clone()));
            // Links can lead to a folder by any number of ways, so each is listed only once.
            folders.retain(|folder| seen.insert(canonical(folder)));
            for (path, is_link) in std::mem::take(&mut folders)
                .iter()
                .flat_map(|folder| entries(folder))
            {
                if is_link && path.exists() && !self.contains(&path) {
                    files.push(DataFile::LinkOut(path));
                } else if path.is_dir() {
                    folders.push(path);
                } else {
                    files.push(DataFile::OnDisk(path));
                }
            }
        }
        files.sort();
        files
    }
}

/// Returns the path of each entry in a folder, and whether it is a link.
fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
    let listing = fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten()
        .flatten();
    // Editors and archivers leave hidden companions, such as `._a.skill.ron`.
    listing
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| {
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            (folder.join(entry.file_name()), is_link)
        })
}
