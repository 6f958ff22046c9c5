//! Loads the text in an editor as if it were the file that it came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, DataFile};
use super::gltf::ReferencedFiles;
use super::lookup::{LevelLookup, stems};
use super::read::{Diagnostic, Diagnostics, Report, Source};
use super::scenario::{LEVEL_FILE_ENDINGS, builtin_name, locate};
use super::scenario_reader::ScenarioReader;
use super::{
    Confinement, Content, Definition, Level, LoadedScenario, Particles, WorldMap, builtin_path,
    is_builtin,
};

pub(crate) struct UnsavedFile<'a> {
    pub path: &'a Path,
    /// The file name.
    pub name: String,
    pub text: &'a str,
    pub content: &'a Arc<Content>,
}

/// Returns the file that `path` opens, and its bytes. A built-in file can be named by its whole
/// file name.
pub(crate) fn read_original(path: &Path) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
    let (roots, given) = (files::override_roots(), path.to_string_lossy());
    let own = builtin_name(&given).and_then(|name| {
        let mut own = files::builtin_levels(&roots)
            .into_iter()
            .chain(files::embedded_assets());
        own.find(|file| file.lowercase_name() == name.to_lowercase())
    });
    let file = own.map_or_else(|| locate(path, &roots), Ok)?;
    Ok((file.path().to_owned(), file.bytes()?.into_owned()))
}

/// Lists the levels that a location or a door in `folder` could name.
pub(crate) fn level_names(folder: Option<&Path>) -> Vec<String> {
    let own = stems(
        &files::builtin_levels(&files::override_roots()),
        &LEVEL_FILE_ENDINGS,
    );
    let beside = folder.map_or(Vec::new(), |folder| {
        stems(&files::in_folder(folder), &LEVEL_FILE_ENDINGS)
    });
    let own = own
        .iter()
        .map(|name| builtin_path(name).display().to_string());
    beside.into_iter().chain(own).collect()
}

impl UnsavedFile<'_> {
    pub fn load(&self, diagnostics: &mut Diagnostics) -> Option<LoadedScenario> {
        let draft = self.as_file();
        let levels = || LevelLookup::of(self.folder(), &files::override_roots()).with(&draft);
        let (scenario, door_levels) =
            ScenarioReader::new(self.content, levels).scenario(&draft, diagnostics)?;
        Some(LoadedScenario {
            door_levels,
            ..LoadedScenario::new(self.content.clone(), scenario, self.path)
        })
    }

    /// Builds a level for the editor to draw, with invalid entries left out. It must never be
    /// played.
    pub fn preview_level(&self) -> Option<Level> {
        let mut referenced_files = ReferencedFiles {
            folder: self.folder(),
            requested: &mut Vec::new(),
        };
        Level::preview(&self.source(), self.content, &mut referenced_files)
    }

    /// Builds a world for the editor to draw, with none of its levels loaded.
    pub fn preview_world(&self) -> Option<WorldMap> {
        WorldMap::read(
            &self.source(),
            self.content,
            &mut |_, _| Ok(None),
            &mut Diagnostics::default(),
        )
    }

    pub fn particles(&self, diagnostics: &mut Diagnostics) -> Option<Particles> {
        let (source, mut report) = (self.source(), Report::default());
        let particles: Particles = diagnostics.keep(source.parse())?;
        particles.validate(self.content, &mut report);
        report.finish(&source, diagnostics).then_some(particles)
    }

    /// Loads the assets of `folder` with this one among them, and with `others`, which are names and texts.
    pub fn among_assets(
        &self,
        folder: Option<&Path>,
        others: &[(&str, &'static str)],
        diagnostics: &mut Diagnostics,
    ) -> Option<Content> {
        let others = others.iter().map(|&(name, text)| DataFile::Embedded {
            name: name.into(),
            bytes: text.as_bytes().into(),
        });
        Content::with_files(
            folder,
            others.chain([self.as_file()]).collect(),
            diagnostics,
        )
    }

    fn as_file(&self) -> DataFile {
        DataFile::Unsaved {
            path: self.shown_path(),
            text: self.text.into(),
            is_builtin: is_builtin(self.path),
        }
    }

    /// Returns the path of the level that this file calls `name`, or would give a new one. There is
    /// none for a name or a link that leads out of the folder, so that no editor writes there.
    pub fn path_of_level(&self, name: &str) -> Option<PathBuf> {
        let Some(folder) = self.folder().filter(|_| builtin_name(name).is_none()) else {
            return Some(builtin_path(builtin_name(name).unwrap_or(name)));
        };
        let path = match LevelLookup::of(Some(folder), &[]).find(name) {
            Ok(file) => file.path().to_owned(),
            Err(_) => folder.join(format!("{name}.level.ron")),
        };
        let is_inside = !path.is_symlink() || Confinement::of(folder).contains(&path);
        (path.parent() == Some(folder) && is_inside).then_some(path)
    }

    /// Returns the path by which diagnostics name this file.
    pub fn shown_path(&self) -> PathBuf {
        self.folder().unwrap_or("".as_ref()).join(&self.name)
    }

    fn folder(&self) -> Option<&Path> {
        self.path.parent().filter(|_| !is_builtin(self.path))
    }

    fn source(&self) -> Source {
        Source {
            name: self.shown_path().display().to_string(),
            text: self.text.into(),
        }
    }
}
