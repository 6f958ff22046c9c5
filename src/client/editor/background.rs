//! The editor's background work: validating the draft, autosaving a recovery copy, and watching its
//! files.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Editor, Prompt};
use crate::campaign::DataFolder;
use crate::client::file_watcher::FileWatcher;
use crate::client::state::ContentChanged;
use crate::client::widgets::Notice;
use crate::content::{Diagnostics, WatchedScenario};
use crate::edit::{Document, FolderIndex, RecoveryDraft};

/// Slow work waits until the edits have paused for this long.
const DEBOUNCE: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Background {
    pub diagnostics: Diagnostics,
    /// The revision that the diagnostics belong to.
    pub checked: Option<u64>,
    pub folder: Arc<FolderIndex>,
    last_edit: (u64, Instant),
    last_poll: Instant,
    neighbours: FileWatcher<()>,
    indexes: FileWatcher<FolderIndex>,
}

impl Background {
    pub fn new(document: &Document) -> Self {
        Self {
            diagnostics: default(),
            checked: None,
            folder: default(),
            indexes: FileWatcher::new(
                (document.folder(), document.path.clone()),
                |(folder, _)| FolderIndex::file_times(folder.as_deref()),
                |(folder, path), send| send(FolderIndex::read(folder.as_deref(), path)),
            ),
            last_edit: (0, Instant::now()),
            last_poll: Instant::now(),
            neighbours: FileWatcher::new(
                WatchedScenario::new(&document.path),
                WatchedScenario::file_times,
                |_, send| send(()),
            ),
        }
    }
}

pub(super) fn validate_and_autosave(
    mut commands: Commands,
    mut editor: ResMut<Editor>,
    data: Res<DataFolder>,
    mut notice: ResMut<Notice>,
) {
    let (revision, edits_rules) = (editor.revision(), editor.edits_rules());
    let Editor {
        document,
        background,
        prompt,
        bot_runs,
        ..
    } = &mut *editor;
    if background.last_edit.0 != revision {
        (background.last_edit, *bot_runs) = ((revision, Instant::now()), None);
    }
    if background
        .checked
        .is_some_and(|checked| checked == revision || background.last_edit.1.elapsed() < DEBOUNCE)
    {
        return;
    }
    if !matches!(prompt, Some(Prompt::Recovering(_))) && !write_recovery_draft(document, &data) {
        notice.warn("No recovery draft can be written, so save often");
    }
    background.checked = Some(revision);
    if !edits_rules {
        background.diagnostics = document.check().1;
        return;
    }
    // The preview plays by the assets as they would be with the draft saved.
    background.diagnostics = default();
    if let Some(content) = document.content_with_draft(&mut background.diagnostics) {
        document.content = Arc::new(content);
        commands.trigger(ContentChanged);
    }
}

/// Writes the recovery draft, and returns whether that worked.
pub(super) fn write_recovery_draft(document: &Document, data: &DataFolder) -> bool {
    RecoveryDraft::write(document, data)
        .inspect_err(|error| {
            eprintln!(
                "warning: cannot write in {}: {error}",
                data.drafts_folder().display()
            )
        })
        .is_ok()
}

pub(super) fn watch_files(
    mut commands: Commands,
    mut editor: ResMut<Editor>,
    mut notice: ResMut<Notice>,
) {
    let Editor {
        document,
        background,
        prompt,
        ..
    } = &mut *editor;
    let index = std::iter::from_fn(|| background.indexes.next()).last();
    let has_new_files = index
        .map(|index| background.folder = Arc::new(index))
        .is_some();
    if has_new_files || std::iter::from_fn(|| background.neighbours.next()).count() > 0 {
        background.checked = None;
        if !document.kind.is_an_asset() && document.reload_content() {
            commands.trigger(ContentChanged);
        }
    }
    if background.last_poll.elapsed() < POLL_INTERVAL || prompt.is_some() {
        return;
    }
    background.last_poll = Instant::now();
    match (document.has_changed_on_disk(), document.has_unsaved_edits()) {
        (false, _) => {}
        (true, true) => *prompt = Some(Prompt::ChangedOnDisk),
        (true, false) => {
            document.sync_with_disk(false);
            notice.tell("Reloaded");
        }
    }
}
