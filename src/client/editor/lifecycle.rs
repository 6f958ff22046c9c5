//! Opens and closes the editor, and readies it for a playtest. Every way out asks about unsaved
//! edits.

use bevy::prelude::*;

use super::{Editor, Prompt};
use crate::campaign::RunConfig;
use crate::client::camera::CameraRig;
use crate::client::input::{Action, Taps};
use crate::client::state::{Editing, EditorRequest, Request};
use crate::client::widgets::Notice;
use crate::content::LoadedScenario;
use crate::edit::{Document, RecoveryDraft};
use crate::step::Queue;

pub(super) fn handle_keys(mut taps: ResMut<Taps>, mut requests: ResMut<Queue<Request>>) {
    for (action, request) in [
        (Action::Edit, EditorRequest::EditCurrent),
        (Action::Playtest, EditorRequest::Playtest),
    ] {
        requests.extend(taps.take(action).then_some(Request::Edit(request)));
    }
}

/// What the editor made of a request.
pub(crate) enum Intercepted {
    /// This request may go ahead, and the editor is as it was.
    Allowed(Request),
    Dropped,
    /// The editor must be shown, because it asks about unsaved edits or is back in the outer file.
    StillEditing,
    /// The editor has closed, so that this request can go ahead.
    Closed(Request),
}

/// Lets the editor, if one is open, look at a request before it is carried out.
pub(crate) fn intercept(world: &mut World, request: Request) -> Intercepted {
    let Some(editor) = world.get_resource::<Editor>() else {
        return Intercepted::Allowed(request);
    };
    let is_a_playtest = world.contains_resource::<RunConfig>();
    match request {
        Request::Quit => close(world, request),
        _ if editor.prompt.is_some() => Intercepted::Dropped,
        Request::Reload(_) => Intercepted::Dropped,
        Request::Save(_) => {
            world
                .resource_mut::<Notice>()
                .warn("A playtest is not saved. In the editor, {SaveFile} saves the file.");
            Intercepted::Dropped
        }
        Request::Leave | Request::LeaveUnsaved | Request::Edit(EditorRequest::EditCurrent)
            if is_a_playtest =>
        {
            Intercepted::Allowed(Request::Edit(EditorRequest::Playtest))
        }
        Request::Edit(
            EditorRequest::EditCurrent
            | EditorRequest::Playtest
            | EditorRequest::OpenNested(_)
            | EditorRequest::NewNested(_),
        ) => Intercepted::Allowed(request),
        _ => close(world, request),
    }
}

/// Closes nested editors from the inside out, and stops at one that has unsaved edits.
fn close(world: &mut World, request: Request) -> Intercepted {
    let mut next = take_editor(world);
    let mut has_closed_one = false;
    while let Some(mut editor) = next {
        if has_closed_one && matches!(request, Request::Edit(EditorRequest::CloseNested)) {
            insert_editor(world, editor);
            return Intercepted::StillEditing;
        }
        if editor.document.has_unsaved_edits() {
            editor.prompt = Some(Prompt::Leaving(request));
            insert_editor(world, editor);
            return Intercepted::StillEditing;
        }
        (next, has_closed_one) = (editor.outer.map(|outer| *outer), true);
    }
    world.remove_resource::<Editing>();
    Intercepted::Closed(request)
}

/// Opens a document, in front of the one that is being edited if there is one.
pub(crate) fn open(world: &mut World, document: Document) {
    let prompt = RecoveryDraft::of(&document, world.resource()).map(Prompt::Recovering);
    let outer = take_editor(world).map(Box::new);
    insert_editor(
        world,
        Editor {
            prompt,
            outer,
            ..Editor::new(document)
        },
    );
}

/// Takes the editor out of the world, after storing its view and updating its recovery draft.
fn take_editor(world: &mut World) -> Option<Editor> {
    let mut editor = world.remove_resource::<Editor>()?;
    editor.pointer = default();
    editor.document.draft.end_gesture();
    if editor.shown.take().is_some() {
        CameraRig::edit(world, |rig| editor.view = Some(rig.clone()));
    }
    // A recovery draft that is being offered must not be overwritten before the player answers.
    if !matches!(editor.prompt, Some(Prompt::Recovering(_))) {
        super::background::write_recovery_draft(&editor.document, world.resource());
    }
    Some(editor)
}

fn insert_editor(world: &mut World, mut editor: Editor) {
    // The files that the document names may have been edited meanwhile, so it is checked again.
    editor.background.checked = None;
    if !editor.document.kind.is_an_asset() {
        editor.document.reload_content();
    }
    world.insert_resource(editor);
    world.insert_resource(Editing);
}

/// Returns the draft as a scenario to play, or tells the player why it cannot be played.
pub(crate) fn prepare_playtest(world: &mut World) -> Option<LoadedScenario> {
    let document = &world.get_resource::<Editor>()?.document;
    let Some(loaded) = document.check().0 else {
        let words = match document.kind.is_an_asset() {
            true => "An asset is played in its preview, as you edit it",
            false => "It cannot be played until its errors are mended",
        };
        world.resource_mut::<Notice>().warn(words);
        return None;
    };
    let editor = take_editor(world)?;
    world.insert_resource(editor);
    Some(loaded)
}
