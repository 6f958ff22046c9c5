//! The glTF files that a set of assets and its levels name as models. Each is read when it is first
//! named, and kept so that a save can hold a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::files::{self, folded, with_slashes};
use super::gltf::ReferencedFiles;
use super::{FileTimes, Id, Model};

#[derive(Default)]
pub(super) struct ModelFiles {
    /// The levels' folder.
    own: Option<PathBuf>,
    /// The folders that assets lie in or under.
    roots: Vec<PathBuf>,
    /// The root of each file that an asset names.
    named_from: BTreeMap<Id<Model>, PathBuf>,
    /// The folder under its root of each asset that names a file, by the name of the asset's source.
    asset_folders: BTreeMap<String, String>,
    read: Mutex<FilesRead>,
}

#[derive(Default)]
struct FilesRead {
    bytes: BTreeMap<String, Vec<u8>>,
    times: Vec<FileTimes>,
}

impl std::fmt::Debug for ModelFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl ModelFiles {
    pub fn on_disk(roots: &[PathBuf], own: Option<&Path>) -> Self {
        Self {
            own: own.map(Path::to_owned),
            roots: files::asset_roots(roots, own),
            ..Self::default()
        }
    }

    /// Returns files that come from a save, and never from the disk.
    pub fn of_copies(bytes: BTreeMap<String, Vec<u8>>) -> Self {
        let times = Vec::new();
        Self {
            read: Mutex::new(FilesRead { bytes, times }),
            ..Self::default()
        }
    }

    /// Returns the same folder with nothing read, for a look at a file that may not be used.
    pub fn unread(&self) -> Self {
        Self {
            own: self.own.clone(),
            ..Self::default()
        }
    }

    /// Turns a path that an asset gives from its own folder into one from that asset's root.
    pub fn path_from_root(&mut self, asset: &Path, written: &Id<Model>) -> Id<Model> {
        let folder = asset.parent().unwrap_or(asset);
        let inside = self.roots.iter().rev();
        let inside = inside.filter_map(|root| Some((root, folder.strip_prefix(root).ok()?)));
        let (root, folder) = match inside.min_by_key(|(_, rest)| rest.iter().count()) {
            Some((root, rest)) => (Some(root.clone()), with_slashes(rest)),
            None => (None, with_slashes(folder)),
        };
        let path = Id::from(normalised(&format!("{folder}/{written}")));
        self.named_from
            .extend(root.map(|root| (path.clone(), root)));
        self.asset_folders
            .insert(asset.display().to_string(), folder);
        path
    }

    pub fn folder_of_asset(&self, source_name: &str) -> &str {
        self.asset_folders
            .get(source_name)
            .map_or("", String::as_str)
    }

    /// Reads the file of `model`, or a buffer or an image of it.
    pub fn read(&self, model: &Id<Model>, path: &Path) -> Result<Vec<u8>, String> {
        let key = normalised(&path.to_string_lossy());
        let mut read = self.lock();
        if let Some(bytes) = read.bytes.get(&key) {
            return Ok(bytes.clone());
        }
        let mut requested = Vec::new();
        let bytes = ReferencedFiles {
            folder: self
                .named_from
                .get(model)
                .or(self.own.as_ref())
                .map(PathBuf::as_path),
            requested: &mut requested,
        }
        .read(if path.has_root() { path } else { key.as_ref() });
        read.times.push(FileTimes::of(requested));
        read.bytes.insert(key, bytes.clone()?);
        bytes
    }

    pub fn copies(&self) -> BTreeMap<String, Vec<u8>> {
        self.lock().bytes.clone()
    }

    /// Returns every path that was asked for, found or not, so that hot reload can watch it.
    pub fn requested(&self) -> Vec<PathBuf> {
        self.lock()
            .times
            .iter()
            .flat_map(FileTimes::paths)
            .collect()
    }

    pub fn have_changed(&self) -> bool {
        let read = self.lock();
        read.times
            .iter()
            .any(|then| *then != FileTimes::of(then.paths()))
    }

    fn lock(&self) -> MutexGuard<'_, FilesRead> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Writes a path in one way, so that each file has one name.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    folded(&parts.join("/"))
}
