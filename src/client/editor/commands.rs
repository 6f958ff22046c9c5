//! What can be done with the selection. Keys, the context menu and the panels all ask for the same commands.

use bevy::prelude::*;

use super::Editor;
use super::level_tools::Tool;
use super::toolbar::Saver;
use crate::client::input::{Action, Taps};
use crate::edit::{Clip, DocumentKind, MapPosition, Selection};

/// What was copied last. It outlasts the editor, so that it can be pasted into another level.
#[derive(Resource, Default)]
pub(super) struct Clipboard(pub Option<Clip>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Copy,
    Cut,
    Paste,
    Duplicate,
    Turn,
    Delete,
    SelectAll,
    MakePrefab,
    EditPrefab,
    LeavePrefab,
    SharePrefab,
    Pack,
    Redraw,
}

const KEYS: [(Action, Command); 7] = [
    (Action::Copy, Command::Copy),
    (Action::Cut, Command::Cut),
    (Action::Paste, Command::Paste),
    (Action::Duplicate, Command::Duplicate),
    (Action::TurnSelection, Command::Turn),
    (Action::Delete, Command::Delete),
    (Action::SelectAll, Command::SelectAll),
];

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::Copy => "Copy",
            Self::Cut => "Cut",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Turn => "Turn",
            Self::Delete => "Delete",
            Self::SelectAll => "Select all",
            Self::MakePrefab => "Make a prefab of this",
            Self::EditPrefab => "Edit the prefab in place",
            Self::LeavePrefab => "Done with the prefab",
            Self::SharePrefab => "Save the prefab to the folder",
            Self::Pack => "Pack it as a zip",
            Self::Redraw => "Redraw",
        }
    }

    pub fn key(self) -> Option<Action> {
        KEYS.into_iter()
            .find(|&(_, it)| it == self)
            .map(|(action, _)| action)
    }

    /// Returns the commands that the selection allows.
    pub fn for_selection(editor: &Editor) -> Vec<Self> {
        if editor
            .tree()
            .bounds_of(editor.context().fields, &editor.selection)
            .is_none()
        {
            return Vec::from_iter((!editor.selection.is_empty()).then_some(Self::Delete));
        }
        let is_a_level = editor.document.kind == DocumentKind::Level && editor.placing.is_none();
        let placed = placed_prefab(editor).filter(|_| is_a_level);
        let is_own = placed
            .as_ref()
            .is_some_and(|id| editor.tree().own_prefab(id).is_some());
        let extras = [
            (Self::MakePrefab, is_a_level && placed.is_none()),
            (Self::EditPrefab, placed.is_some()),
            (Self::SharePrefab, is_own),
        ];
        let extras = extras
            .into_iter()
            .filter(|&(_, applies)| applies)
            .map(|(command, _)| command);
        [
            Self::Copy,
            Self::Cut,
            Self::Duplicate,
            Self::Turn,
            Self::Delete,
        ]
        .into_iter()
        .chain(extras)
        .collect()
    }
}

/// Returns the id of the prefab that the one selected entry or letter places.
fn placed_prefab(editor: &Editor) -> Option<String> {
    let of_letter = |cell| {
        editor
            .tree()
            .letters()
            .into_iter()
            .find(|&(at, _)| at == cell)
    };
    let letter = editor
        .letter()
        .and_then(of_letter)
        .map(|(_, entry)| format!("legend.{entry}"));
    let entry = letter
        .as_deref()
        .or(editor.selected.as_deref().map(MapPosition::owner_of))?;
    Some(editor.tree().get(entry)?.get("prefab")?.word.clone())
}

pub(super) fn handle_keys(mut editor: ResMut<Editor>, mut taps: ResMut<Taps>) {
    for (action, command) in KEYS {
        if taps.take(action) && !editor.pointer.is_dragging() {
            let at = editor.pointer.place;
            editor.commands.push((command, at));
        }
    }
}

pub(super) fn run(mut editor: ResMut<Editor>, mut clipboard: ResMut<Clipboard>, mut saver: Saver) {
    for (command, at) in std::mem::take(&mut editor.commands) {
        if let Err(reason) = carry_out(command, at, &mut editor, &mut clipboard, &mut saver) {
            saver.notice.warn(reason);
        }
    }
}

fn carry_out(
    command: Command,
    at: Option<Vec2>,
    editor: &mut Editor,
    clipboard: &mut Clipboard,
    saver: &mut Saver,
) -> Result<(), &'static str> {
    const NOTHING: &str = "Select something on the map first";

    let (context, mut selection) = (editor.context(), editor.selection.clone());
    let draft = &mut editor.document.draft;
    match command {
        Command::Copy | Command::Cut => {
            clipboard.0 = Some(draft.part().copy(&selection, &context).ok_or(NOTHING)?);
            match command {
                Command::Cut => carry_out(Command::Delete, at, editor, clipboard, saver)?,
                _ => saver
                    .notice
                    .tell("Copied. {Paste} pastes it at the pointer, here or in another level."),
            }
        }
        Command::Paste | Command::Duplicate => {
            let (clip, at) = match command {
                Command::Paste => (clipboard.0.clone().ok_or("Nothing has been copied")?, at),
                _ => (
                    draft.part().copy(&selection, &context).ok_or(NOTHING)?,
                    None,
                ),
            };
            let beside =
                clip.bounds.center().round() + Vec2::X * (clip.bounds.width().ceil() + 1.0);
            let pasted = draft.edit(|tree| tree.paste(&clip, at.unwrap_or(beside), &context));
            editor.tools.tool = Tool::Select;
            editor.select_all_of(pasted);
        }
        Command::Turn => {
            draft
                .part()
                .bounds_of(context.fields, &selection)
                .ok_or(NOTHING)?;
            let turned = draft.edit(|tree| tree.turn_selection(&selection, &context));
            editor.select_all_of(turned.ok_or("There is no room to turn it")?);
        }
        Command::Delete => {
            // A patrol's stop or a road's point goes without the rest of its entry.
            draft.edit(|tree| match &editor.selected {
                Some(path) => tree.delete(path),
                None => tree.delete_selection(context.fields, &selection),
            });
            editor.select(None);
        }
        Command::SelectAll => {
            let all = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(1e6));
            draft.part().select_within(
                context.fields,
                all,
                !editor.tools.leaves_ground,
                &mut selection,
            );
            editor.tools.tool = Tool::Select;
            editor.select_all_of(selection);
        }
        Command::MakePrefab => {
            let placing = draft.edit(|tree| tree.make_prefab(&selection, &context));
            editor.select(Some(placing.ok_or(
                "A prefab holds ground, props, lights, things, and units but for heroes",
            )?));
        }
        Command::EditPrefab => {
            const GESTURE: &str = "prefab";
            let id = placed_prefab(editor).ok_or(NOTHING)?;
            editor.write_out_letter(GESTURE);
            let draft = &mut editor.document.draft;
            let prefab =
                draft.continue_gesture(GESTURE, |tree| tree.editable_prefab(&id, &context.content));
            draft.end_gesture();
            draft.set_scope(Some(prefab.ok_or("There is no such prefab")?));
            editor.placing = editor.selection.entries.first().cloned();
            editor.tools.tool = Tool::Select;
            editor.select_all_of(Selection::default());
        }
        Command::LeavePrefab => {
            draft.set_scope(None);
            let placing = editor.placing.take();
            editor.tools.tool = Tool::Select;
            editor.select(placing);
        }
        Command::SharePrefab => saver.share_prefab(&placed_prefab(editor).ok_or(NOTHING)?, editor),
        Command::Pack => super::packing::pack_document(editor, saver),
        Command::Redraw => editor.shown = editor.shown.map(|_| u64::MAX),
    }
    Ok(())
}
