//! Finding files: the game's own, which are embedded, and those on disk that add to them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use include_dir::{Dir, include_dir};

use super::read::{Diagnostic, Source, read_bytes};
use super::{ASSET_NOUNS, limits};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// Deep enough for any sorting into folders, and an end to links that lead in a circle.
const DEEPEST_FOLDER: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum File {
    /// Embedded in the program, or in a save.
    Held {
        name: String,
        bytes: Cow<'static, [u8]>,
    },
    OnDisk(PathBuf),
    /// In an editor. `is_own` is whether it is one of the game's.
    Unsaved {
        path: PathBuf,
        text: String,
        is_own: bool,
    },
}

/// What a file's name says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sort {
    World,
    Level,
    Baked,
    Asset,
    Save,
    Replay,
    /// Only its text can say.
    OtherRon,
    Other,
}

impl Sort {
    pub fn of(path: &Path) -> Self {
        let name = file_name(path).to_lowercase();
        let mut parts = name.rsplit('.');
        // `level.ron` is a name of its own, with a plain ending.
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
            (Some("ron"), noun) if ASSET_NOUNS.contains(&noun) => Self::Asset,
            (Some("ron"), _) => Self::OtherRon,
            _ => Self::Other,
        }
    }

    /// The same, but the text of a plain `.ron` is asked.
    pub fn of_contents(path: &Path) -> Self {
        let by_text = || Source::open(path, limits::FILE_BYTES).ok()?.sort();
        match Self::of(path) {
            Self::OtherRon => by_text().unwrap_or(Self::OtherRon),
            sort => sort,
        }
    }
}

pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

impl File {
    pub fn path(&self) -> &Path {
        match self {
            Self::Held { name, .. } => Path::new(name),
            Self::OnDisk(path) | Self::Unsaved { path, .. } => path,
        }
    }

    /// In lower case, so that `SHOUTED.LEVEL.RON` is a level too.
    pub fn lowercase_name(&self) -> String {
        file_name(self.path()).to_lowercase()
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Held { .. } | Self::Unsaved { is_own: true, .. } => None,
            Self::OnDisk(path) | Self::Unsaved { path, .. } => path.parent(),
        }
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self {
            Self::Held { bytes, .. } => Ok(Cow::Borrowed(bytes)),
            Self::Unsaved { text, .. } => Ok(Cow::Borrowed(text.as_bytes())),
            Self::OnDisk(path) => read_bytes(path, limits::FILE_BYTES).map(Cow::Owned),
        }
    }

    pub fn read(&self) -> Result<Source, Diagnostic> {
        Source::decode(&self.path().display().to_string(), &self.bytes()?)
    }
}

/// The folders whose `assets/` and `levels/` override the embedded ones. A later one wins.
pub(crate) fn override_roots() -> Vec<PathBuf> {
    let beside_program = env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    beside_program.into_iter().chain([PathBuf::new()]).collect()
}

pub(crate) fn embedded_assets() -> Vec<File> {
    embedded(&ASSETS, "assets")
}

/// Every asset file, in layers: each overrides those before it. The last are those that the folder
/// `own` brings for its levels: in it, in its `assets/`, and in the `assets/` beside a `levels/`.
pub(crate) fn asset_layers(roots: &[PathBuf], own: Option<&Path>) -> Vec<Vec<File>> {
    let above = own
        .filter(|own| real(own).file_name().is_some_and(|name| name == "levels"))
        .map(parent_of);
    let mut roots: Vec<PathBuf> = roots.iter().cloned().chain(above).collect();
    roots.extend(own.map(Path::to_owned));
    // A folder that comes twice would have each of its mistakes named twice.
    let comes_again = |i: usize| {
        roots[i + 1..]
            .iter()
            .any(|root| real(root) == real(&roots[i]))
    };
    let on_disk = (0..roots.len())
        .filter(|&i| !comes_again(i))
        .map(|i| in_folder(&roots[i].join("assets"), DEEPEST_FOLDER));
    [embedded_assets()]
        .into_iter()
        .chain(on_disk)
        .chain(own.map(|own| in_folder(own, 0)))
        .collect()
}

/// The folder whose levels an asset file is for.
pub(crate) fn owner_of_asset(path: &Path) -> PathBuf {
    let folder = path.parent().unwrap_or(path);
    let mut above = std::iter::successors(Some(folder.to_owned()), |at| Some(parent_of(at)))
        .take(DEEPEST_FOLDER + 1);
    let assets = above.find(|at| real(at).file_name().is_some_and(|name| name == "assets"));
    assets.map_or(folder.to_owned(), |assets| parent_of(&assets))
}

fn parent_of(folder: &Path) -> PathBuf {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => folder.join(".."),
    }
}

fn real(folder: &Path) -> PathBuf {
    fs::canonicalize(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned())
}

/// The game's own levels and worlds, each override before the file that it hides.
pub(crate) fn builtin_levels(roots: &[PathBuf]) -> Vec<File> {
    let on_disk = roots
        .iter()
        .rev()
        .flat_map(|root| in_folder(&root.join("levels"), 0));
    on_disk.chain(embedded(&LEVELS, "levels")).collect()
}

/// The game's files in a folder and those below it. A plain `.ron` counts as what its text is.
pub(crate) fn survey(folder: &Path) -> Vec<(Sort, PathBuf)> {
    let files = in_folder(folder, DEEPEST_FOLDER).into_iter();
    files
        .map(|file| (Sort::of_contents(file.path()), file.path().to_owned()))
        .filter(|(sort, _)| !matches!(sort, Sort::Other | Sort::OtherRon))
        .collect()
}

/// The levels and worlds of [`survey`]: the uppermost first, and among those the worlds.
pub(crate) fn playable_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = survey(folder);
    found.retain(|(sort, _)| matches!(sort, Sort::World | Sort::Level | Sort::Baked));
    found.sort_by_key(|(sort, path)| (path.parent().map(Path::to_owned), *sort));
    found.into_iter().map(|(_, path)| path).collect()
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
    let own = folder.files().map(|file| File::Held {
        name: format!("{root}/{}", file.path().display()),
        bytes: file.contents().into(),
    });
    own.chain(folder.dirs().flat_map(|inner| embedded(inner, root)))
        .collect()
}

/// When some files were last written, and their sizes. It goes by path, so it makes no difference
/// whether an editor writes a file in place or renames another over it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |path: &Path| {
            let facts = fs::metadata(path).ok()?;
            Some((facts.modified().ok()?, facts.len()))
        };
        let stamped = paths.into_iter().map(|path| (stamp(&path), path));
        Self(stamped.map(|(stamp, path)| (path, stamp)).collect())
    }

    /// Of everything in a folder that [`survey`] would look at.
    pub fn of_folders(folders: &[PathBuf]) -> Self {
        let files = folders.iter().flat_map(|at| in_folder(at, DEEPEST_FOLDER));
        Self::of(ours_on_disk(files))
    }
}

pub(super) fn ours_on_disk(files: impl IntoIterator<Item = File>) -> impl Iterator<Item = PathBuf> {
    files.into_iter().filter_map(|file| match file {
        File::OnDisk(path) if Sort::of(&path) != Sort::Other => Some(path),
        _ => None,
    })
}
