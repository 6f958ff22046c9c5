//! The editor's background work: validating the draft, autosaving a recovery copy, and watching its
//! files.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Editor, Prompt};
use crate::campaign::DataFolder;
use crate::client::screens::{self, View};
use crate::client::ui::Notice;
use crate::client::watching::Watch;
use crate::content::{Diagnostics, WatchedScenario};
use crate::edit::{Document, RecoveryDraft};

/// Slow work waits until the edits have paused for this long.
const PAUSE: Duration = Duration::from_millis(200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

pub(super) struct Upkeep {
    pub findings: Diagnostics,
    /// The revision that the diagnostics belong to.
    pub checked: Option<u64>,
    /// The levels that a location or a door could name.
    pub level_names: Vec<String>,
    last_edit: (u64, Instant),
    last_look: Instant,
    neighbours: Watch<()>,
}

impl Upkeep {
    pub fn new(document: &Document) -> Self {
        Self {
            findings: default(),
            checked: None,
            level_names: Vec::new(),
            last_edit: (0, Instant::now()),
            last_look: Instant::now(),
            neighbours: Watch::new(
                WatchedScenario::new(&document.path),
                WatchedScenario::file_times,
                |_, tell| tell(()),
            ),
        }
    }
}

pub(super) fn check_and_keep(
    mut editor: ResMut<Editor>,
    data: Res<DataFolder>,
    mut notice: ResMut<Notice>,
) {
    let revision = editor.revision();
    let Editor {
        document,
        upkeep,
        prompt,
        trial,
        ..
    } = &mut *editor;
    if upkeep.last_edit.0 != revision {
        (upkeep.last_edit, *trial) = ((revision, Instant::now()), None);
    }
    if upkeep
        .checked
        .is_some_and(|checked| checked == revision || upkeep.last_edit.1.elapsed() < PAUSE)
    {
        return;
    }
    if !matches!(prompt, Some(Prompt::Recovering(_))) && !keep_draft(document, &data) {
        notice.warn("No recovery draft can be written, so save often");
    }
    (upkeep.findings, upkeep.checked) = (document.check().1, Some(revision));
    upkeep.level_names = document.as_unsaved().level_names();
}

/// Writes the recovery draft, and returns whether that worked.
pub(super) fn keep_draft(document: &Document, data: &DataFolder) -> bool {
    RecoveryDraft::write(document, data)
        .inspect_err(|error| {
            eprintln!(
                "warning: cannot write in {}: {error}",
                data.drafts_folder().display()
            )
        })
        .is_ok()
}

pub(super) fn follow_files(
    mut commands: Commands,
    mut editor: ResMut<Editor>,
    mut notice: ResMut<Notice>,
) {
    let Editor {
        document,
        upkeep,
        prompt,
        ..
    } = &mut *editor;
    if upkeep.last_look.elapsed() < BETWEEN_LOOKS || prompt.is_some() {
        return;
    }
    upkeep.last_look = Instant::now();
    match (document.has_changed_on_disk(), document.has_unsaved_edits()) {
        (false, _) => {}
        (true, true) => *prompt = Some(Prompt::ChangedOnDisk),
        (true, false) => {
            document.sync_with_disk(false);
            notice.tell("Reloaded");
        }
    }
    if std::iter::from_fn(|| upkeep.neighbours.next()).count() > 0 {
        upkeep.checked = None;
        if document.reload_content() {
            commands.queue(|world: &mut World| screens::show_afresh(world, View::Kept));
        }
    }
}
