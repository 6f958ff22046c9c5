//! Finds a level or a world by the name that a file or a command gives it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Level;
use super::files::{self, DataFile, folded};
use super::scenario::{BUILTIN, LEVEL_FILE_ENDINGS, builtin_name};
use super::unknown;

const LEVEL_ENDINGS: [&str; 4] = [".level.ron", ".level.bin", ".ron", ""];

/// Files by their [folded] names. Of two with one name, the first is kept.
#[derive(Clone)]
pub(super) struct FileIndex(BTreeMap<String, DataFile>);

impl FileIndex {
    pub fn of(files: Vec<DataFile>) -> Self {
        Self(
            files
                .into_iter()
                .rev()
                .map(|file| (file.lowercase_name(), file))
                .collect(),
        )
    }

    /// Finds the file called `name`. An earlier entry of `endings` is preferred.
    pub fn find(&self, name: &str, endings: &[&str], noun: &str) -> Result<DataFile, String> {
        let name = folded(name.trim());
        let file = endings
            .iter()
            .find_map(|ending| self.0.get(&format!("{name}{ending}")));
        let known = || stems(self.0.values(), endings);
        file.cloned()
            .ok_or_else(|| unknown(noun, &name, known().iter().map(String::as_str)))
    }
}

/// Lists the files that have one of the double `endings`, by their names without it.
pub(super) fn stems<'a>(
    files: impl IntoIterator<Item = &'a DataFile>,
    endings: &[&str],
) -> Vec<String> {
    let stem = |name: String| {
        let mut double = endings.iter().filter(|ending| ending.len() > ".ron".len());
        double.find_map(|ending| Some(name.strip_suffix(ending)?.to_owned()))
    };
    let names = files.into_iter().map(DataFile::lowercase_name);
    let mut stems: Vec<_> = names.filter_map(stem).collect();
    stems.sort();
    stems.dedup();
    stems
}

/// The levels that a world or a door can name.
pub(super) enum LevelLookup {
    Found {
        beside: FileIndex,
        builtin: FileIndex,
    },
    Embedded(BTreeMap<String, DataFile>),
}

impl LevelLookup {
    pub fn of(folder: Option<&Path>, roots: &[PathBuf]) -> Self {
        let builtin = FileIndex::of(files::builtin_levels(roots));
        Self::Found {
            beside: folder.map_or_else(
                || builtin.clone(),
                |folder| FileIndex::of(files::in_folder(folder)),
            ),
            builtin,
        }
    }

    /// Adds an editor's text in place of its file, for a door that leads back to it.
    pub fn with(mut self, draft: &DataFile) -> Self {
        if let Self::Found { beside, builtin } = &mut self {
            beside.0.insert(draft.lowercase_name(), draft.clone());
            if draft.folder().is_none() {
                builtin.0.insert(draft.lowercase_name(), draft.clone());
            }
        }
        self
    }

    /// Lists the names of the levels in the same folder as `level`, its own included.
    pub fn names_beside(&self, level: &Level) -> Vec<String> {
        let names = |index: &FileIndex| stems(index.0.values(), &LEVEL_FILE_ENDINGS);
        let is_it = |file: &DataFile| file.path().display().to_string() == level.origin.source.name;
        match self {
            Self::Embedded(copies) => copies.keys().cloned().collect(),
            Self::Found { beside, builtin }
                if !beside.0.values().any(is_it) && builtin.0.values().any(is_it) =>
            {
                names(builtin)
                    .iter()
                    .map(|name| format!("{BUILTIN}{name}"))
                    .collect()
            }
            Self::Found { beside, .. } => names(beside),
        }
    }

    pub fn find(&self, name: &str) -> Result<DataFile, String> {
        let (beside, builtin) = match self {
            Self::Found { beside, builtin } => (beside, builtin),
            Self::Embedded(copies) => {
                let none = || format!("there is no copy of the level `{name}`");
                return copies.get(name).cloned().ok_or_else(none);
            }
        };
        let own = |name| builtin.find(name, &LEVEL_FILE_ENDINGS, "built-in level");
        let explain = |fault| match own(name) {
            Ok(_) => format!(
                "there is no `{name}.level.ron` beside this file; did you mean `{BUILTIN}{name}`?"
            ),
            Err(_) => format!("{fault} (a level is a `.level.ron` file beside this one)"),
        };
        match builtin_name(name) {
            Some(name) => own(name),
            None => beside.find(name, &LEVEL_ENDINGS, "level").map_err(explain),
        }
    }
}
