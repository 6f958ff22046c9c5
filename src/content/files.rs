//! Finding files: the game's own, which are embedded, and those on disk that override them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use include_dir::{Dir, include_dir};

use super::read::{Diagnostic, Source};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// Deep enough for any sorting into folders, and an end to links that lead in a circle.
const DEEPEST_FOLDER: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum File {
    Embedded { name: String, bytes: &'static [u8] },
    OnDisk(PathBuf),
}

impl File {
    /// In lower case, so that `SHOUTED.LEVEL.RON` is a level too.
    pub fn lowercase_name(&self) -> String {
        let path = match self {
            Self::Embedded { name, .. } => Path::new(name),
            Self::OnDisk(path) => path,
        };
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    pub fn read(&self) -> Result<Source, Diagnostic> {
        match self {
            Self::Embedded { name, bytes } => Source::decode(name, bytes),
            Self::OnDisk(path) => Source::open(path),
        }
    }
}

/// The folders whose `assets/` and `levels/` override the embedded ones. A later one wins.
pub(crate) fn override_roots() -> Vec<PathBuf> {
    let beside_program = env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    beside_program.into_iter().chain([PathBuf::new()]).collect()
}

/// Every asset file, in layers: each layer overrides those before it.
pub(crate) fn asset_layers(roots: &[PathBuf]) -> Vec<Vec<File>> {
    let on_disk = roots
        .iter()
        .map(|root| in_folder(&root.join("assets"), DEEPEST_FOLDER));
    [embedded(&ASSETS, "assets")]
        .into_iter()
        .chain(on_disk)
        .collect()
}

/// The game's own levels and worlds, each override before the file that it hides.
pub(crate) fn builtin_levels(roots: &[PathBuf]) -> Vec<File> {
    let on_disk = roots
        .iter()
        .rev()
        .flat_map(|root| in_folder(&root.join("levels"), 0));
    on_disk.chain(embedded(&LEVELS, "levels")).collect()
}

/// Sorted, because the order of a listing differs between systems.
pub(crate) fn in_folder(folder: &Path, depth: usize) -> Vec<File> {
    let listing = fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten()
        .flatten();
    let mut files = Vec::new();
    for entry in listing {
        let path = folder.join(entry.file_name());
        // Editors and archivers leave hidden companions, such as `._a.skill.ron`.
        if entry.file_name().to_string_lossy().starts_with('.') {
            continue;
        }
        if !path.is_dir() {
            files.push(File::OnDisk(path));
        } else if depth > 0 {
            files.extend(in_folder(&path, depth - 1));
        }
    }
    files.sort();
    files
}

fn embedded(folder: &'static Dir, root: &str) -> Vec<File> {
    let own = folder.files().map(|file| File::Embedded {
        name: format!("{root}/{}", file.path().display()),
        bytes: file.contents(),
    });
    own.chain(folder.dirs().flat_map(|inner| embedded(inner, root)))
        .collect()
}
