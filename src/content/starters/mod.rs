//! The commented, playable level and world that `barrowmarch new` writes.

use std::io;
use std::path::{Path, PathBuf};

use super::{file_name, write_new};

#[derive(Clone, Copy)]
pub(crate) enum Starter {
    Level,
    World,
}

impl Starter {
    /// Returns `name` with the proper ending, whether it came with that, with `.ron` or with none.
    pub fn path_for(self, name: &Path) -> PathBuf {
        name.with_file_name(format!("{}{}.ron", self.stem(name), self.ending()))
    }

    /// Writes the starter to `path`, and never over another file.
    pub fn write(self, path: &Path) -> io::Result<()> {
        let text = match self {
            Self::Level => include_str!("start.level.ron"),
            Self::World => include_str!("start.world.ron"),
        };
        let title = self.stem(path).replace(['_', '-'], " ");
        let mut letters = title.chars();
        let title: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .collect();
        let title = ron::to_string(&(title + letters.as_str())).map_err(io::Error::other)?;
        write_new(path, text.replace("\"NAME\"", &title).as_bytes())
    }

    pub fn stem(self, name: &Path) -> String {
        let mut stem = file_name(name).into_owned();
        for ending in [".ron", self.ending()] {
            if stem.to_ascii_lowercase().ends_with(ending) {
                stem.truncate(stem.len() - ending.len());
            }
        }
        stem
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Level => ".level",
            Self::World => ".world",
        }
    }
}
