//! Opens the editor, starts and ends playtests, and closes the editor. Every way out asks about
//! unsaved edits.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{Editor, Prompt};
use crate::campaign::{self, DataFolder, RunConfig};
use crate::client::camera::CameraRig;
use crate::client::input::{Action, Taps};
use crate::client::runs::{Request, replace_run, show_open_error};
use crate::client::ui::{Menu, Notice};
use crate::client::{LaunchOptions, reload, saving};
use crate::content::{Diagnostics, Scenario, builtin_path, file_name, is_builtin};
use crate::edit::{Document, DocumentKind, RecoveryDraft};
use crate::site::CurrentLevel;
use crate::step::Queue;

pub(crate) enum EditorRequest {
    /// Edits what is being played, or else offers a choice of files.
    EditCurrent,
    New(DocumentKind),
    Open(PathBuf),
    /// Opens a file, and keeps the file that is being edited open behind it.
    OpenNested(PathBuf),
    CloseNested,
    /// Begins a playtest, or comes back from one.
    Playtest,
}

pub(super) fn handle_keys(mut taps: ResMut<Taps>, mut requests: ResMut<Queue<Request>>) {
    for (action, editor_request) in [
        (Action::Edit, EditorRequest::EditCurrent),
        (Action::Playtest, EditorRequest::Playtest),
    ] {
        requests.extend(taps.take(action).then_some(Request::Edit(editor_request)));
    }
}

/// Returns the request if it may go ahead. If the request leaves the editor, the editor has been
/// closed by then.
pub(crate) fn intercept(world: &mut World, request: Request) -> Option<Request> {
    let Some(editor) = world.get_resource::<Editor>() else {
        return Some(request);
    };
    let is_a_playtest = world.contains_resource::<RunConfig>();
    match request {
        Request::Quit => {}
        _ if editor.prompt.is_some() => return None,
        Request::Reload(_) => return None,
        Request::Save(_) => {
            world
                .resource_mut::<Notice>()
                .warn("A playtest is not saved. In the editor, Ctrl+S saves the file.");
            return None;
        }
        Request::Leave | Request::LeaveUnsaved | Request::Edit(EditorRequest::EditCurrent)
            if is_a_playtest =>
        {
            return Some(Request::Edit(EditorRequest::Playtest));
        }
        Request::Edit(
            EditorRequest::EditCurrent | EditorRequest::Playtest | EditorRequest::OpenNested(_),
        ) => {
            return Some(request);
        }
        _ => {}
    }

    let mut editor = take_editor(world)?;
    let request = loop {
        if editor.document.has_unsaved_edits() {
            editor.prompt = Some(Prompt::Leaving(request));
            break None;
        }
        match (editor.outer.take(), &request) {
            (None, _) => break Some(request),
            (Some(outer), Request::Edit(EditorRequest::CloseNested)) => {
                editor = *outer;
                break None;
            }
            (Some(outer), _) => editor = *outer,
        }
    };
    match request {
        None => show(world, editor),
        Some(_) => {
            replace_run(world, campaign::stop);
            reload::watch_title(world);
        }
    }
    request
}

pub(crate) fn handle_request(world: &mut World, editor_request: EditorRequest) {
    match editor_request {
        EditorRequest::EditCurrent => match file_in_play(world) {
            Some(path) => open(world, &path, |found| Document::open(&path, found)),
            None => world.insert_resource(Menu::Editors),
        },
        EditorRequest::New(kind) => {
            let data = world.resource::<DataFolder>().clone();
            open(world, kind.noun().as_ref(), |found| {
                Document::new(kind, &data, found)
            });
        }
        EditorRequest::Open(path) | EditorRequest::OpenNested(path) => {
            open(world, &path, |found| Document::open(&path, found))
        }
        EditorRequest::CloseNested => {}
        EditorRequest::Playtest => playtest(world),
    }
}

fn file_in_play(world: &World) -> Option<PathBuf> {
    let loaded = &world.get_resource::<RunConfig>()?.loaded;
    let is_the_whole =
        |level: &CurrentLevel| matches!(&loaded.scenario, Scenario::Level(own) if own.is(level));
    let Some(level) = world
        .get_resource::<CurrentLevel>()
        .filter(|level| !is_the_whole(level))
    else {
        return Some(loaded.origin.clone());
    };
    let beside = loaded
        .origin
        .with_file_name(&*file_name(level.origin.source.name.as_ref()));
    Some(if !is_builtin(&loaded.origin) && beside.is_file() {
        beside
    } else {
        builtin_path(level.key().as_str())
    })
}

fn open(world: &mut World, path: &Path, read: impl FnOnce(&mut Diagnostics) -> Option<Document>) {
    let mut found = Diagnostics::default();
    let Some(document) = read(&mut found) else {
        return show_open_error(world, path, &found);
    };
    if saving::autosave_on_leaving(world) {
        let prompt = RecoveryDraft::of(&document, world.resource()).map(Prompt::Recovering);
        let outer = take_editor(world).map(Box::new);
        show(
            world,
            Editor {
                prompt,
                outer,
                ..Editor::new(document)
            },
        );
    }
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
        super::upkeep::write_recovery_draft(&editor.document, world.resource());
    }
    Some(editor)
}

fn show(world: &mut World, mut editor: Editor) {
    // The files that the document names may have been edited meanwhile, so it is checked again.
    editor.background.checked = None;
    world.insert_resource(editor);
    reload::stop(world);
    replace_run(world, campaign::stop);
}

fn playtest(world: &mut World) {
    let Some(editor) = world.get_resource::<Editor>() else {
        return;
    };
    if world.contains_resource::<RunConfig>() {
        return replace_run(world, campaign::stop);
    }
    let Some(loaded) = editor.document.check().0 else {
        let words = match editor.document.kind {
            DocumentKind::Particles => "Particles are played all the time, in the preview",
            _ => "It cannot be played until its errors are mended",
        };
        return world.resource_mut::<Notice>().warn(words);
    };
    if let Some(editor) = take_editor(world) {
        world.insert_resource(editor);
    }
    let seed = world
        .resource::<LaunchOptions>()
        .seed
        .unwrap_or_else(rand::random);
    replace_run(world, |world| campaign::start(world, &loaded, seed));
    world
        .resource_mut::<Notice>()
        .tell("Playtest. F6 goes back to the editor.");
}
