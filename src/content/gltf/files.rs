//! Reads the models, buffers and images that a level refers to.

use std::path::{Component, Path, PathBuf};

use crate::content::confinement::{Confinement, LEADS_OUT};
use crate::content::files::beside_builtin_levels;
use crate::content::files::{file_name, folded};
use crate::content::read::read_bytes;
use crate::content::{limits, unknown};

pub(crate) struct ReferencedFiles<'a> {
    /// The level's folder, which paths are relative to.
    pub folder: Option<&'a Path>,
    /// Every path that was requested, found or not, so that hot reload can watch it.
    pub requested: &'a mut Vec<PathBuf>,
}

impl ReferencedFiles<'_> {
    /// Reads a file by a path whose names are compared [folded], so that a level made on one system
    /// works on another.
    pub(in crate::content) fn read(&mut self, name: &Path) -> Result<Vec<u8>, String> {
        let shown = name.display();
        let Some(folder) = self.folder else {
            let none = || format!("a built-in level has no folder to find `{shown}` in");
            return beside_builtin_levels(name).map(Vec::from).ok_or_else(none);
        };
        let (bounds, mut path) = (Confinement::of(folder), Path::new(".").join(folder));
        let outside = format!("`{shown}` must lie in the level's folder or below it");
        for part in name.components() {
            match part {
                Component::CurDir => continue,
                Component::Prefix(_) | Component::RootDir => return Err(outside),
                Component::ParentDir => path.push(part),
                Component::Normal(part) => {
                    path = self.entry(&path, &part.to_string_lossy(), name)?
                }
            }
            // Each step is checked, or a message could list the names in a folder outside.
            if !bounds.contains(&path) {
                return Err(if path.is_symlink() {
                    format!("`{shown}`: {LEADS_OUT}")
                } else {
                    outside
                });
            }
        }
        self.requested.push(path.clone());
        read_bytes(&path, limits::FILE_BYTES)
            .map_err(|fault| format!("`{shown}`: {}", fault.message))
    }

    /// Finds the entry called `part` in `folder`, on the way to the file `name`.
    fn entry(&mut self, folder: &Path, part: &str, name: &Path) -> Result<PathBuf, String> {
        let listing = folder.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<_> = listing.map(|entry| entry.path()).collect();
        paths.sort();
        let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
        let wanted = folded(part);
        if let Some(index) = names.iter().position(|name| folded(name) == wanted) {
            return Ok(paths[index].clone());
        }
        // The folder is watched, since its time changes when the missing file is put in it.
        self.requested.push(folder.to_owned());
        let known = names.iter().map(AsRef::as_ref);
        Err(if name.ends_with(part) {
            unknown("file", part, known)
        } else {
            format!(
                "`{}` is missing: {}",
                name.display(),
                unknown("folder", part, known)
            )
        })
    }
}

/// Returns a path as a file gives it, with Windows's backslashes made slashes, which every system takes.
pub(in crate::content) fn portable_path(written: &str) -> String {
    written.replace('\\', "/")
}
