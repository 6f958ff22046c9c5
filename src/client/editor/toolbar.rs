//! The toolbar and keys that all the editors share, and their prompts.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use super::{Editor, Prompt};
use crate::campaign::DataFolder;
use crate::client::input::{Action, Taps, Typing};
use crate::client::state::{Alert, Alerts, ContentChanged, EditorRequest, Request};
use crate::client::widgets;
use crate::client::widgets::{Button, Notice, theme};
use crate::edit::{Draft, RecoveryDraft};
use crate::step::Queue;

#[derive(SystemParam)]
pub(super) struct Saver<'w, 's> {
    commands: Commands<'w, 's>,
    pub data: Res<'w, DataFolder>,
    pub notice: ResMut<'w, Notice>,
    pub alerts: ResMut<'w, Alerts>,
}

impl Saver<'_, '_> {
    /// Saves the document, and returns whether it was written.
    pub fn save(&mut self, editor: &mut Editor) -> bool {
        if editor.document.has_changed_on_disk() {
            editor.prompt = Some(Prompt::ChangedOnDisk);
            return false;
        }
        let was_on_disk = editor.document.is_on_disk();
        if let Err(error) = editor.document.save(&self.data) {
            self.report_failure(&error);
            return false;
        }
        let place = if was_on_disk {
            ""
        } else {
            " in your levels folder"
        };
        let is_in_own_folder = editor
            .document
            .path
            .starts_with(std::path::absolute(self.data.levels()).unwrap_or_default());
        self.notice.tell(format!(
            "Saved {}{}",
            editor.document.file_name(),
            if is_in_own_folder { place } else { "" }
        ));
        self.alerts.message = None;
        if !was_on_disk {
            editor.background = super::background::Background::new(&editor.document);
        }
        true
    }

    /// Moves one of the level's own prefabs to a file in its folder.
    pub fn share_prefab(&mut self, id: &str, editor: &mut Editor) {
        if !editor.document.is_on_disk() && !self.save(editor) {
            return;
        }
        if let Err(error) = editor.document.share_prefab(id) {
            return self.report_failure(&error);
        }
        editor.document.reload_content();
        self.commands.trigger(ContentChanged);
        self.notice
            .tell(format!("Every level of this folder can now place {id}"));
    }

    pub fn report_failure(&mut self, error: &std::io::Error) {
        let cause = match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                "Your folder has a file of that id already. Edit that one, or change the id.".into()
            }
            _ => error.to_string(),
        };
        let lines = [
            cause,
            "Your edits are still here, and the file is as it was.".into(),
        ];
        self.alerts.message = Some(Alert {
            is_error: true,
            ..Alert::note("The file was not saved", lines)
        });
    }
}

/// Undoes or redoes a step. A group is let go of, since its cells would no longer be where its things are.
fn step_history(editor: &mut Editor, step: fn(&mut Draft)) {
    step(&mut editor.document.draft);
    if editor.selection.is_a_group() {
        editor.select(None);
    }
}

pub(super) fn handle_keys(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    (mut taps, typing): (ResMut<Taps>, Res<Typing>),
    mut saver: Saver,
) -> Result {
    if typing.0 && (taps.take(Action::Confirm) || taps.take(Action::Escape)) {
        egui.ctx_mut()?.memory_mut(egui::Memory::stop_text_input);
    }
    if editor.pointer.is_dragging() {
        return Ok(());
    }
    if taps.take(Action::UndoEdit) {
        step_history(&mut editor, Draft::undo);
    }
    if taps.take(Action::Redo) {
        step_history(&mut editor, Draft::redo);
    }
    if taps.take(Action::SaveFile) {
        saver.save(&mut editor);
    }
    Ok(())
}

pub(super) fn draw(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    mut requests: ResMut<Queue<Request>>,
    mut saver: Saver,
) -> Result {
    let (ctx, editor) = (egui.ctx_mut()?, &mut *editor);
    let is_unsaved = editor.document.has_unsaved_edits();
    widgets::panel(ctx, "file", Align2::LEFT_TOP, vec2(10.0, 10.0), |ui| {
        ui.set_width(ctx.content_rect().width().clamp(800.0, 1150.0) - 730.0);
        let name = format!(
            "{}{}",
            if is_unsaved { "• " } else { "" },
            editor.document.file_name()
        );
        ui.add(
            egui::Label::new(
                RichText::new(name)
                    .font(theme::bold(18.0))
                    .color(theme::AMBER),
            )
            .truncate(),
        )
        .on_hover_text(editor.document.path.display().to_string());
    });
    widgets::button_row(ctx, Align2::RIGHT_TOP, |ui| {
        let mut is_clicked = |button: Button| ui.add(button).clicked();
        if is_clicked(
            Button::new("floppy_disk", "Save")
                .key(Action::SaveFile)
                .primary(is_unsaved),
        ) {
            saver.save(editor);
        }
        if is_clicked(
            Button::new("arrow_u_up_left", "Undo")
                .key(Action::UndoEdit)
                .dimmed(!editor.document.draft.can_undo()),
        ) {
            step_history(editor, Draft::undo);
        }
        if is_clicked(
            Button::new("arrow_u_up_right", "Redo")
                .key(Action::Redo)
                .dimmed(!editor.document.draft.can_redo()),
        ) {
            step_history(editor, Draft::redo);
        }
        if !editor.document.kind.is_an_asset()
            && is_clicked(Button::new("play", "Playtest").key(Action::Playtest))
        {
            requests.push_back(Request::Edit(EditorRequest::Playtest));
        }
        if is_clicked(Button::new("folder_open", "Open").key(Action::Edit)) {
            requests.push_back(Request::Edit(EditorRequest::EditCurrent));
        }
        match &editor.outer {
            Some(outer) => {
                let label = format!("To the {}", outer.document.kind.noun());
                requests.extend(
                    is_clicked(Button::new("arrow_left", &label))
                        .then_some(Request::Edit(EditorRequest::CloseNested)),
                );
            }
            None => requests
                .extend(is_clicked(Button::new("sign_out", "Leave")).then_some(Request::Leave)),
        }
    });
    Ok(())
}

pub(super) fn draw_prompt(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    (mut requests, mut taps): (ResMut<Queue<Request>>, ResMut<Taps>),
    mut saver: Saver,
) -> Result {
    let name = editor.document.file_name();
    let (title, words, answers): (_, _, &[_]) = match editor.prompt {
        None => return Ok(()),
        Some(Prompt::Leaving(_)) => (
            "Save your edits?",
            format!("{name} has edits that are not saved."),
            &[
                ("floppy_disk", "Save and go on"),
                ("trash", "Discard them"),
                ("arrow_left", "Keep editing"),
            ],
        ),
        Some(Prompt::Recovering(ref recovery)) => (
            "Recover your edits?",
            match recovery.is_outdated(&editor.document) {
                true => format!(
                    "The editor stopped while {name} had unsaved edits. The file has changed since, and they do not have that change. Undo brings it back."
                ),
                false => format!("The editor stopped while {name} had unsaved edits."),
            },
            &[("first_aid", "Recover them"), ("trash", "Discard them")],
        ),
        Some(Prompt::ChangedOnDisk) => (
            "The file has changed",
            format!(
                "Another program wrote {name} while you had unsaved edits. If you load it, Undo brings yours back."
            ),
            &[
                ("pencil_simple", "Keep my edits"),
                ("folder_open", "Load the file"),
            ],
        ),
    };
    let mut answer = taps
        .take(Action::Confirm)
        .then_some(0)
        .or((answers.len() > 2 && taps.take(Action::Escape)).then_some(2));
    widgets::modal(egui.ctx_mut()?, title, 330.0, |ui| {
        ui.label(words);
        ui.add_space(6.0);
        for (i, &(icon, label)) in answers.iter().enumerate() {
            answer = ui
                .add(Button::new(icon, label).primary(i == 0).wide())
                .clicked()
                .then_some(i)
                .or(answer);
        }
    });
    let (Some(answer), Some(prompt)) = (answer, editor.prompt.take_if(|_| answer.is_some())) else {
        return Ok(());
    };
    match (prompt, answer) {
        (Prompt::Leaving(request), 0) => {
            requests.extend(saver.save(&mut editor).then_some(request))
        }
        (Prompt::Leaving(request), 1) => {
            editor.document.revert(&saver.data);
            requests.push_back(request);
        }
        (Prompt::Leaving(_), _) => {}
        (Prompt::Recovering(recovery), 0) => recovery.restore(&mut editor.document),
        (Prompt::Recovering(recovery), _) => RecoveryDraft::discard(&recovery.path, &saver.data),
        (Prompt::ChangedOnDisk, answer) => editor.document.sync_with_disk(answer == 0),
    }
    Ok(())
}
