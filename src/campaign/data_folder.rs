//! The player's own folder: save slots, replays, levels and settings.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use bevy::prelude::Resource;
use directories::ProjectDirs;
use xxhash_rust::xxh3::xxh3_64;

use super::{Record, Save};
use crate::content::{Diagnostic, Loaded, Sort, Source, file_name, limits, write_new, write_whole};

const AUTOSAVES_KEPT: usize = 3;
const REPLAYS_KEPT: usize = 30;

#[derive(Resource, Clone, Debug)]
pub(crate) struct DataFolder(PathBuf);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    Named(String),
    Quick,
    /// Each world and level has its own few, so that trying a level pushes out no campaign.
    Auto,
}

impl Slot {
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::Quick => "Quick save",
            Self::Auto => "Autosave",
        }
    }
}

impl DataFolder {
    /// The platform's data folder, unless one is `chosen`.
    pub fn new(chosen: Option<PathBuf>) -> Self {
        let usual = || {
            Some(
                ProjectDirs::from("", "", "Barrowmarch")?
                    .data_dir()
                    .to_owned(),
            )
        };
        Self(chosen.or_else(usual).unwrap_or("barrowmarch-data".into()))
    }

    pub fn levels(&self) -> PathBuf {
        self.0.join("levels")
    }

    pub fn settings(&self) -> PathBuf {
        self.0.join("settings.ron")
    }

    pub fn saves_folder(&self) -> PathBuf {
        self.0.join("saves")
    }

    pub fn drafts_folder(&self) -> PathBuf {
        self.0.join("drafts")
    }

    pub fn replays_folder(&self) -> PathBuf {
        self.0.join("replays")
    }

    /// An autosave has no one file.
    pub fn path_of(&self, slot: &Slot) -> Option<PathBuf> {
        let stem = match slot {
            Slot::Named(name) => format!("slot-{}", slug(name)),
            Slot::Quick => "quick".into(),
            Slot::Auto => return None,
        };
        Some(self.saves_folder().join(format!("{stem}.save.ron")))
    }

    /// If it fails, every earlier save is as it was.
    pub fn write_save(&self, slot: &Slot, save: &Save, of: &Loaded) -> io::Result<()> {
        let text = save.to_text();
        if let Some(path) = self.path_of(slot) {
            return write_whole(&path, text.as_bytes());
        }
        let origin = xxh3_64(of.origin.as_os_str().as_encoded_bytes()) as u16;
        let prefix = format!(
            "auto-{}-{origin:04x}-",
            slug(&file_name(&of.origin).replace("builtin:", ""))
        );
        add_to_series(
            &self.saves_folder(),
            (&prefix, ".save.ron"),
            AUTOSAVES_KEPT,
            &text,
        )
        .map(drop)
    }

    /// `sort` is `run` or `crash`. Each sort keeps its own newest, so playing on pushes out no crash.
    pub fn add_replay(&self, sort: &str, text: &str) -> io::Result<PathBuf> {
        add_to_series(
            &self.replays_folder(),
            (&format!("{sort}-"), ".replay.ron"),
            REPLAYS_KEPT,
            text,
        )
    }

    pub fn saves(&self) -> Vec<(PathBuf, SystemTime)> {
        newest_first(&self.saves_folder(), Sort::Save)
    }

    pub fn replays(&self) -> Vec<(PathBuf, SystemTime)> {
        newest_first(&self.replays_folder(), Sort::Replay)
    }
}

/// A record as it is written, to be listed. It has not been checked, and cannot be resumed.
pub(crate) fn peek<T: Record>(path: &Path) -> Result<T, Diagnostic> {
    Source::open(path, limits::RECORD_BYTES)?.parse()
}

fn newest_first(folder: &Path, sort: Sort) -> Vec<(PathBuf, SystemTime)> {
    let written = |path: &Path| fs::metadata(path).and_then(|facts| facts.modified());
    let mut files: Vec<_> = listing(folder)
        .filter(|path| Sort::of(path) == sort && !file_name(path).starts_with('.'))
        .map(|path| (written(&path).unwrap_or(SystemTime::UNIX_EPOCH), path))
        .collect();
    files.sort();
    files
        .into_iter()
        .rev()
        .map(|(written, path)| (path, written))
        .collect()
}

fn listing(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Writes the next numbered file, and only then drops the oldest.
fn add_to_series(
    folder: &Path,
    (prefix, suffix): (&str, &str),
    kept: usize,
    text: &str,
) -> io::Result<PathBuf> {
    let number = |path: PathBuf| {
        let number = file_name(&path)
            .strip_prefix(prefix)?
            .strip_suffix(suffix)?
            .parse::<u32>()
            .ok()?;
        Some((u64::from(number), path))
    };
    let mut earlier: Vec<_> = listing(folder).filter_map(number).collect();
    earlier.sort();
    let next = earlier.last().map_or(1, |(last, _)| last + 1);
    let path = folder.join(format!("{prefix}{next}{suffix}"));
    write_new(&path, text.as_bytes())?;
    for (_, old) in earlier.iter().rev().skip(kept - 1) {
        // One that stays takes only room, and is tried again the next time.
        let _ = fs::remove_file(old);
    }
    Ok(path)
}

/// Fit for a file's name on every system.
pub(crate) fn slug(name: &str) -> String {
    const LONGEST: usize = 40;
    let keep = |letter: char| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '-'
        }
    };
    name.trim()
        .to_lowercase()
        .chars()
        .take(LONGEST)
        .map(keep)
        .collect()
}
