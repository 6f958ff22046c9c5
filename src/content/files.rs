//! Finding files: the game's own, which are embedded, and those on disk that add to them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, fs};

use include_dir::{Dir, include_dir};
use unicode_normalization::UnicodeNormalization;

use super::confinement::{Confinement, LEADS_OUT};
use super::read::{Diagnostic, Source, read_bytes};
use super::{AssetRole, Content, FileKind, is_archive, limits};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");
/// The rule files of the release whose saves and replays hold no copy of them. They never change.
static VERSION_1_RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/released/v1/assets");

/// Folders are searched this deep, which suits any layout.
const MAX_FOLDER_DEPTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DataFile {
    /// A file that is embedded in the program or in a save.
    Embedded {
        name: String,
        bytes: Cow<'static, [u8]>,
    },
    OnDisk(PathBuf),
    /// A link that leads out of its folder. Reading it is an error.
    LinkOut(PathBuf),
    /// Text that is open in an editor. `is_builtin` says whether it came from one of the game's own
    /// files.
    Unsaved {
        path: PathBuf,
        text: String,
        is_builtin: bool,
    },
}

pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Returns a file name as it is compared. Systems differ in letter case, and in whether an accent
/// is stored as a character of its own.
pub(super) fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

impl DataFile {
    pub fn path(&self) -> &Path {
        match self {
            Self::Embedded { name, .. } => Path::new(name),
            Self::OnDisk(path) | Self::LinkOut(path) | Self::Unsaved { path, .. } => path,
        }
    }

    /// Returns the file name in lower case, so that `SHOUTED.LEVEL.RON` is a level too.
    pub fn lowercase_name(&self) -> String {
        folded(&file_name(self.path()))
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Embedded { .. }
            | Self::Unsaved {
                is_builtin: true, ..
            } => None,
            Self::OnDisk(path) | Self::LinkOut(path) | Self::Unsaved { path, .. } => path.parent(),
        }
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self {
            Self::Embedded { bytes, .. } => Ok(Cow::Borrowed(bytes)),
            Self::Unsaved { text, .. } => Ok(Cow::Borrowed(text.as_bytes())),
            Self::OnDisk(path) => read_bytes(path, limits::FILE_BYTES).map(Cow::Owned),
            Self::LinkOut(path) => Err(Diagnostic::about(&path.display().to_string(), LEADS_OUT)),
        }
    }

    /// Returns a warning if this is a link that is not followed.
    pub(super) fn link_warning(&self) -> Option<Diagnostic> {
        let Self::LinkOut(path) = self else {
            return None;
        };
        Some(Diagnostic::about(&path.display().to_string(), LEADS_OUT).into_warning())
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

pub(crate) fn embedded_assets() -> Vec<DataFile> {
    embedded(&ASSETS, "assets")
}

/// Lists the game's own art: models, animations, particles, sounds, icons and the style.
pub(super) fn embedded_art() -> Vec<DataFile> {
    let is_art = |file: &DataFile| {
        file.lowercase_name()
            .rsplit('.')
            .nth(1)
            .and_then(Content::role_of)
            == Some(AssetRole::Art)
    };
    embedded_assets().into_iter().filter(is_art).collect()
}

pub(super) fn version_1_rules() -> Vec<DataFile> {
    embedded(&VERSION_1_RULES, "released/v1/assets")
}

/// Lists every asset file in layers, each of which overrides those before it. The last layers are
/// those that the folder `own` brings for its levels: from the `assets/` beside a `levels/`, from
/// its own `assets/`, and from the folder itself.
pub(crate) fn asset_layers(roots: &[PathBuf], own: Option<&Path>) -> Vec<Vec<DataFile>> {
    let roots = asset_roots(roots, own);
    // A folder that was listed twice would have each of its mistakes reported twice.
    let comes_again = |i: usize| {
        roots[i + 1..]
            .iter()
            .any(|root| canonical(root) == canonical(&roots[i]))
    };
    let on_disk = (0..roots.len())
        .filter(|&i| !comes_again(i))
        .map(|i| Confinement::of(&roots[i]).list(&roots[i].join("assets"), MAX_FOLDER_DEPTH));
    [embedded_assets()]
        .into_iter()
        .chain(on_disk)
        .chain(own.map(in_folder))
        .collect()
}

/// Returns the folders whose `assets/` the levels in `own` play by, in the order of their layers.
pub(super) fn asset_roots(roots: &[PathBuf], own: Option<&Path>) -> Vec<PathBuf> {
    let above = own.filter(|own| canonical(own).ends_with("levels"));
    let own = above
        .map(parent_of)
        .into_iter()
        .chain(own.map(Path::to_owned));
    roots.iter().cloned().chain(own).collect()
}

/// Returns the folder whose levels use the asset file at `path`.
pub(crate) fn owner_of_asset(path: &Path) -> PathBuf {
    let folder = path.parent().unwrap_or(path);
    let mut above = std::iter::successors(Some(folder.to_owned()), |at| Some(parent_of(at)))
        .take(MAX_FOLDER_DEPTH + 1);
    let assets = above.find(|at| {
        canonical(at)
            .file_name()
            .is_some_and(|name| name == "assets")
    });
    assets.map_or(folder.to_owned(), |assets| parent_of(&assets))
}

fn parent_of(folder: &Path) -> PathBuf {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => folder.join(".."),
    }
}

pub(super) fn canonical(folder: &Path) -> PathBuf {
    fs::canonicalize(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned())
}

/// Lists the game's own levels and worlds. An override comes before the file that it hides.
pub(crate) fn builtin_levels(roots: &[PathBuf]) -> Vec<DataFile> {
    let on_disk = roots
        .iter()
        .rev()
        .flat_map(|root| Confinement::of(root).list(&root.join("levels"), 0));
    on_disk.chain(embedded(&LEVELS, "levels")).collect()
}

/// Returns a model or an image that is embedded with the game's own levels.
pub(crate) fn beside_builtin_levels(name: &Path) -> Option<&'static [u8]> {
    Some(LEVELS.get_file(name)?.contents())
}

/// Lists the game's files in a folder and those below it. A plain `.ron` file is judged by its
/// text.
pub(crate) fn scan_folder(folder: &Path) -> Vec<(FileKind, PathBuf)> {
    under_folder(folder)
        .into_iter()
        .filter(|file| matches!(file, DataFile::OnDisk(_)))
        .map(|file| (FileKind::of_contents(file.path()), file.path().to_owned()))
        .filter(|(sort, _)| !matches!(sort, FileKind::Other | FileKind::OtherRon))
        .collect()
}

/// Lists the levels and worlds that [`scan_folder`] finds. Upper folders come first, and within a
/// folder the worlds.
pub(crate) fn playable_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = scan_folder(folder);
    found.retain(|(sort, _)| matches!(sort, FileKind::World | FileKind::Level | FileKind::Baked));
    found.sort_by_key(|(sort, path)| (path.parent().map(Path::to_owned), *sort));
    found.into_iter().map(|(_, path)| path).collect()
}

/// Lists the zips in a folder and those below it.
pub(crate) fn archives_in(folder: &Path) -> Vec<PathBuf> {
    paths_on_disk(under_folder(folder))
        .filter(|path| is_archive(path))
        .collect()
}

/// Lists the files in a folder and those below it, by their paths from there.
pub(crate) fn paths_under(folder: &Path) -> Vec<String> {
    paths_on_disk(under_folder(folder))
        .filter_map(|path| Some(with_slashes(path.strip_prefix(folder).ok()?)))
        .collect()
}

/// Writes a relative path as files write it, whatever the system.
pub(super) fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

/// Lists a folder's own files.
pub(super) fn in_folder(folder: &Path) -> Vec<DataFile> {
    Confinement::of(folder).list(folder, 0)
}

pub(super) fn under_folder(folder: &Path) -> Vec<DataFile> {
    Confinement::of(folder).list(folder, MAX_FOLDER_DEPTH)
}

/// Returns a warning for each level, world or folder that [`scan_folder`] leaves out, because it is
/// a link that leads elsewhere.
pub(crate) fn links_out_of(folder: &Path) -> Vec<Diagnostic> {
    let is_missed = |path: &Path| path.is_dir() || FileKind::of(path) != FileKind::Other;
    under_folder(folder)
        .iter()
        .filter_map(|file| file.link_warning().filter(|_| is_missed(file.path())))
        .collect()
}

fn embedded(folder: &'static Dir, root: &str) -> Vec<DataFile> {
    let own = folder.files().map(|file| DataFile::Embedded {
        name: format!("{root}/{}", file.path().display()),
        bytes: file.contents().into(),
    });
    own.chain(folder.dirs().flat_map(|inner| embedded(inner, root)))
        .collect()
}

pub(super) fn paths_on_disk(
    files: impl IntoIterator<Item = DataFile>,
) -> impl Iterator<Item = PathBuf> {
    files.into_iter().filter_map(|file| match file {
        DataFile::OnDisk(path) => Some(path),
        _ => None,
    })
}

pub(super) fn game_files_on_disk(
    files: impl IntoIterator<Item = DataFile>,
) -> impl Iterator<Item = PathBuf> {
    paths_on_disk(files).filter(|path| FileKind::of(path) != FileKind::Other)
}
