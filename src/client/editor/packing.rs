//! The button that packs the edited world or level as one zip.

use std::path::absolute;

use super::Editor;
use super::toolbar::Saver;
use crate::client::state::Alert;
use crate::content::{Diagnostics, pack, write_atomic};

pub(super) fn pack_document(editor: &mut Editor, saver: &mut Saver) {
    let is_saved = editor.document.is_on_disk() && !editor.document.has_unsaved_edits();
    if !is_saved && !saver.save(editor) {
        return;
    }
    let (name, mut found) = (editor.document.file_name(), Diagnostics::default());
    let out = saver.data.packs_folder().join(format!(
        "{}.zip",
        name.split('.').next().unwrap_or_default()
    ));
    let out = absolute(&out).unwrap_or(out);
    let written = pack(&editor.document.path, &mut found).map(|bytes| write_atomic(&out, &bytes));
    saver.alerts.message = Some(match written {
        None => Alert::of_errors("It was not packed".into(), &found),
        Some(Err(error)) => Alert {
            is_error: true,
            ..Alert::note("It was not packed", [format!("{}: {error}", out.display())])
        },
        Some(Ok(())) => {
            let advice =
                "A friend drops it on the game's window, or puts it in their levels folder.";
            Alert::note("It is packed", [out.display().to_string(), advice.into()])
        }
    });
}
