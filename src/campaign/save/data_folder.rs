//! The player's own folder: save slots, replays, levels and settings.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use bevy::prelude::Resource;
use directories::ProjectDirs;
use xxhash_rust::xxh3::xxh3_64;

use super::{LATEST_VERSION, migrate};
use crate::campaign::{RunFile, Save};
use crate::content::{
    Diagnostic, FileKind, LoadedScenario, Source, file_name, limits, write_atomic, write_new,
};

const AUTOSAVES_KEPT: usize = 3;
const REPLAYS_KEPT: usize = 30;

#[derive(Resource, Clone, Debug)]
pub(crate) struct DataFolder(PathBuf);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SaveSlot {
    Named(String),
    Quick,
    /// An autosave. Each world and level has its own few, so that trying a level pushes out no
    /// campaign.
    Auto,
    /// The one save of a world with permadeath, which takes the place of all others.
    Only,
}

impl SaveSlot {
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::Quick => "Quick save",
            Self::Auto | Self::Only => "Autosave",
        }
    }
}

impl DataFolder {
    /// Uses the folder `chosen`, or else the platform's data folder.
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

    pub(super) fn opened_list(&self) -> PathBuf {
        self.0.join("opened.ron")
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

    pub fn packs_folder(&self) -> PathBuf {
        self.0.join("packs")
    }

    pub fn marches_folder(&self) -> PathBuf {
        self.0.join("marches")
    }

    /// Returns a slot's file, or `None` for autosaves, which are named by their world.
    pub fn path_of(&self, slot: &SaveSlot) -> Option<PathBuf> {
        let stem = match slot {
            SaveSlot::Named(name) => format!("slot-{}", slug(name)),
            SaveSlot::Quick => "quick".into(),
            SaveSlot::Auto | SaveSlot::Only => return None,
        };
        Some(self.saves_folder().join(format!("{stem}.save.ron")))
    }

    /// Writes a save. If it fails, every earlier save is as it was.
    pub fn write_save(
        &self,
        slot: &SaveSlot,
        save: &Save,
        of: &LoadedScenario,
    ) -> io::Result<PathBuf> {
        let text = save.to_text();
        if let Some(path) = self.path_of(slot) {
            return write_atomic(&path, text.as_bytes()).map(|()| path);
        }
        let origin = xxh3_64(of.origin.as_os_str().as_encoded_bytes());
        let name = slug(&file_name(&of.origin).replace("builtin:", ""));
        let prefix = format!("auto-{name}-{:04x}-", origin as u16);
        if *slot == SaveSlot::Only {
            let path = self
                .saves_folder()
                .join(format!("only-{name}-{origin:016x}.save.ron"));
            return write_atomic(&path, text.as_bytes()).map(|()| path);
        }
        add_to_series(
            &self.saves_folder(),
            (&prefix, ".save.ron"),
            AUTOSAVES_KEPT,
            &text,
        )
    }

    /// Writes a replay whose `kind` is `run` or `crash`. Each kind keeps its own newest, so playing
    /// on pushes out no crash.
    pub fn add_replay(&self, kind: &str, text: &str) -> io::Result<PathBuf> {
        add_to_series(
            &self.replays_folder(),
            (&format!("{kind}-"), ".replay.ron"),
            REPLAYS_KEPT,
            text,
        )
    }

    pub fn saves(&self) -> Vec<(PathBuf, SystemTime)> {
        newest_first(&self.saves_folder(), |path| {
            FileKind::of(path) == FileKind::Save
        })
    }

    pub fn replays(&self) -> Vec<(PathBuf, SystemTime)> {
        newest_first(&self.replays_folder(), |path| {
            FileKind::of(path) == FileKind::Replay
        })
    }
}

/// Parses a save or a replay for a list. The result has not been validated, and cannot be resumed.
pub(crate) fn read_unchecked<T: RunFile>(path: &Path) -> Result<T, Diagnostic> {
    let source = Source::open(path, limits::SAVE_BYTES)?;
    migrate::rewrite(&source, T::STATE).parse_up_to::<_, LATEST_VERSION>()
}

pub(in crate::campaign) fn newest_first(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Vec<(PathBuf, SystemTime)> {
    let written = |path: &Path| fs::metadata(path).and_then(|facts| facts.modified());
    let mut files: Vec<_> = listing(folder)
        .filter(|path| is_wanted(path) && !file_name(path).starts_with('.'))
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

/// Writes the next numbered file, and only then deletes the oldest.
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
        // A file that cannot be deleted only takes room, and is tried again the next time.
        let _ = fs::remove_file(old);
    }
    Ok(path)
}

/// Turns a name into something that is fit for a file name on every system.
pub(crate) fn slug(name: &str) -> String {
    const MAX_CHARS: usize = 40;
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
        .take(MAX_CHARS)
        .map(keep)
        .collect()
}
