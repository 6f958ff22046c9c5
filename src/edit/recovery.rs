//! A copy of unsaved edits in the data folder, which outlives a crash.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Document;
use crate::campaign::DataFolder;
use crate::content::{Source, Version, limits, to_ron, write_atomic};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Recovery", deny_unknown_fields)]
pub(crate) struct RecoveryDraft {
    #[serde(default)]
    version: Version,
    pub path: PathBuf,
    #[serde(default)]
    is_unnamed: bool,
    /// A hash of the text that the edits were made to.
    #[serde(default)]
    based_on: u64,
    lines: Vec<String>,
}

impl RecoveryDraft {
    /// Writes the recovery draft of `document`, or removes it if there is nothing unsaved.
    pub fn write(document: &Document, data: &DataFolder) -> io::Result<()> {
        if !document.has_unsaved_edits() {
            Self::discard(&document.path, data);
            return Ok(());
        }
        let recovery = Self {
            version: Version::LATEST,
            path: document.path.to_string_lossy().into_owned().into(),
            is_unnamed: document.is_unnamed,
            based_on: xxh3_64(document.saved.as_bytes()),
            lines: document.tree().text.lines().map(str::to_owned).collect(),
        };
        write_atomic(
            &file_for(&document.path, data),
            to_ron(&recovery, 2).as_bytes(),
        )
    }

    pub fn discard(path: &Path, data: &DataFolder) {
        // A recovery draft that cannot be removed is only offered again.
        let _ = fs::remove_file(file_for(path, data));
    }

    pub(super) fn exists(path: &Path, data: &DataFolder) -> bool {
        file_for(&std::path::absolute(path).unwrap_or(path.to_owned()), data).exists()
    }

    /// Returns the document's recovery draft, if it differs from the document as it was opened.
    pub fn of(document: &Document, data: &DataFolder) -> Option<Self> {
        Self::read(&file_for(&document.path, data))
            .filter(|recovery| recovery.text() != document.tree().text)
    }

    pub fn all(data: &DataFolder) -> Vec<Self> {
        let files = fs::read_dir(data.drafts_folder())
            .into_iter()
            .flatten()
            .flatten();
        let mut all: Vec<_> = files.filter_map(|file| Self::read(&file.path())).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all.dedup_by(|a, b| a.path == b.path);
        all
    }

    /// Whether the file has been written since, so that recovering would take that back.
    pub fn is_outdated(&self, document: &Document) -> bool {
        self.based_on != xxh3_64(document.saved.as_bytes())
    }

    /// Puts the recovered text in the document, as a step that can be undone.
    pub fn restore(&self, document: &mut Document) {
        document.is_unnamed = self.is_unnamed;
        document.draft.replace(self.text());
    }

    fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn read(file: &Path) -> Option<Self> {
        Source::open(file, limits::SAVE_BYTES).ok()?.parse().ok()
    }
}

fn file_for(path: &Path, data: &DataFolder) -> PathBuf {
    data.drafts_folder().join(format!(
        "{:016x}.draft.ron",
        xxh3_64(path.as_os_str().as_encoded_bytes())
    ))
}
