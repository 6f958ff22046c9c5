//! Reading a text that an editor holds, as if it were the file that it came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, File};
use super::read::{Diagnostic, Diagnostics, Report, Source};
use super::scenario::{LEVEL_FILE_ENDINGS, Levels, Reading, builtin_name, locate, stems};
use super::sculpture::Companions;
use super::{Content, Definition, Level, Loaded, Particles, WorldMap, builtin_path, is_builtin};

pub(crate) struct Unsaved<'a> {
    pub path: &'a Path,
    /// Of the file.
    pub name: String,
    pub text: &'a str,
    pub content: &'a Arc<Content>,
}

/// The file that a path opens, and its bytes. One of the game's own can be named by its whole file name.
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

impl Unsaved<'_> {
    pub fn load(&self, diagnostics: &mut Diagnostics) -> Option<Loaded> {
        let draft = File::Unsaved {
            path: self.shown_path(),
            text: self.text.into(),
            is_own: is_builtin(self.path),
        };
        let levels = || Levels::of(self.folder(), &files::override_roots()).with(&draft);
        let (scenario, rooms) =
            Reading::new(self.content, &mut Vec::new()).scenario(&draft, levels, diagnostics)?;
        Some(Loaded {
            rooms,
            ..Loaded::new(self.content.clone(), scenario, self.path)
        })
    }

    /// To be looked at, and never played: whatever is wrong in it is left out.
    pub fn sketch_of_level(&self) -> Option<Level> {
        let mut companions = Companions {
            folder: self.folder(),
            asked_for: &mut Vec::new(),
        };
        Level::sketch(&self.source(), self.content, &mut companions)
    }

    /// The same, with none of its levels.
    pub fn sketch_of_world(&self) -> Option<WorldMap> {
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

    /// Those that a location or a door of it could name.
    pub fn level_names(&self) -> Vec<String> {
        let own = stems(
            &files::builtin_levels(&files::override_roots()),
            &LEVEL_FILE_ENDINGS,
        );
        let beside = self.folder().map_or(Vec::new(), |folder| {
            stems(&files::in_folder(folder, 0), &LEVEL_FILE_ENDINGS)
        });
        beside
            .into_iter()
            .chain(
                own.iter()
                    .map(|name| builtin_path(name).display().to_string()),
            )
            .collect()
    }

    /// Where the level is that it calls `name`.
    pub fn path_of_level(&self, name: &str) -> PathBuf {
        match self.folder().filter(|_| builtin_name(name).is_none()) {
            Some(folder) => Levels::of(Some(folder), &[])
                .find(name)
                .map_or(folder.join(format!("{name}.level.ron")), |file| {
                    file.path().to_owned()
                }),
            None => builtin_path(builtin_name(name).unwrap_or(name)),
        }
    }

    /// As its own diagnostics name it.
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
