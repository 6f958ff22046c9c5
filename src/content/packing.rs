//! Gathers all that a campaign needs into one zip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive::{Unpacked, zip_of};
use super::files::{self, DataFile, canonical, file_name};
use super::read::{Diagnostic, Diagnostics};
use super::{Confinement, EmbeddedSources, FileKind, LoadedScenario, WatchedScenario};

/// Files with these endings are packed too, since they carry credits and licences.
const NOTES: [&str; 2] = [".txt", ".md"];

/// Returns a zip of every level and world in a folder, or of the one at `path`, with all the files
/// that they use. It is unpacked and loaded again, so a zip that would play differently is an error.
pub(crate) fn pack(path: &Path, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let refuse = |fault: String| Diagnostic::about(&path.display().to_string(), fault);
    let original = LoadedScenario::open(path, diagnostics)?;
    let (folder, scenarios) = match path.is_dir() {
        true => (path, files::playable_in(path)),
        false => (path.parent()?, vec![path.to_owned()]),
    };
    let mut contents = Contents {
        bounds: Confinement::of(folder),
        files: BTreeMap::new(),
    };
    for scenario in scenarios {
        // A world comes before its levels, which may not open without its party.
        if !contents.files.contains_key(&contents.name_of(&scenario)?) {
            contents.add_scenario(&scenario, diagnostics)?;
        }
    }

    let bytes =
        zip_of(&contents.files).map_err(|error| refuse(format!("it cannot be packed: {error}")));
    let bytes = diagnostics.keep(bytes)?;
    let unpacked = diagnostics.keep(Unpacked::of_bytes(path, &bytes))?;
    let copy = LoadedScenario::open(unpacked.folder(), &mut Diagnostics::default());
    if copy.as_ref().map(EmbeddedSources::of) != Some(EmbeddedSources::of(&original)) {
        let fault = "a zip of this would not play as it does. A zip begins with its first world by \
            name, or else its first level, and holds no links";
        diagnostics.0.push(refuse(fault.into()));
        return None;
    }
    Some(bytes)
}

struct Contents {
    bounds: Confinement,
    /// The path on disk of each file, by its name in the zip.
    files: BTreeMap<String, PathBuf>,
}

impl Contents {
    fn name_of(&self, file: &Path) -> Option<String> {
        let path = canonical(file.parent()?).join(file.file_name()?);
        Some(files::with_slashes(
            path.strip_prefix(self.bounds.folder()).ok()?,
        ))
    }

    fn add_scenario(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<()> {
        let (mut watched, mut found) = (WatchedScenario::new(path), Diagnostics::default());
        let Some(loaded) = watched.open(&mut found) else {
            diagnostics.0.extend(found.0);
            return None;
        };
        let is_wanted = |file: &DataFile| {
            let name = file_name(file.path()).to_lowercase();
            matches!(file, DataFile::OnDisk(_))
                && (FileKind::of(file.path()) == FileKind::Asset
                    || NOTES.iter().any(|ending| name.ends_with(ending)))
        };
        let assets = files::asset_layers(&[], path.parent())
            .into_iter()
            .flatten();
        let assets = assets.filter(is_wanted).map(|file| file.path().to_owned());
        let levels = loaded.levels().into_iter();
        let levels = levels.map(|level| PathBuf::from(&level.origin.source.name));
        for file in assets
            .chain(levels)
            .chain(watched.referenced_files)
            .chain([path.to_owned()])
        {
            // The game's own levels and assets are not in the folder, and are left out.
            if let Some(name) = self.name_of(&file).filter(|_| file.is_file()) {
                self.files.insert(name, file);
            }
        }
        Some(())
    }
}
