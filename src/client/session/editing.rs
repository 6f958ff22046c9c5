//! Switches the session between playing and editing.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::runs::{replace_run, show_open_error};
use super::{hot_reload, saving};
use crate::campaign::{self, DataFolder, RunConfig};
use crate::client::editor::{self, Editor, Intercepted};
use crate::client::state::{Alert, Alerts, Editing, EditorRequest, LaunchOptions, Menu, Request};
use crate::client::widgets::Notice;
use crate::content::{
    Confinement, Diagnostics, Scenario, builtin_path, file_name, is_archive, is_builtin,
};
use crate::edit::Document;
use crate::site::CurrentLevel;

/// Returns the request if an open editor lets it go ahead.
pub(super) fn filter_request(world: &mut World, request: Request) -> Option<Request> {
    match editor::intercept(world, request) {
        Intercepted::Allowed(request) => Some(request),
        Intercepted::Dropped => None,
        Intercepted::StillEditing => {
            show_editor(world);
            None
        }
        Intercepted::Closed(request) => {
            replace_run(world, campaign::stop);
            hot_reload::watch_title(world);
            Some(request)
        }
    }
}

pub(super) fn handle_request(world: &mut World, request: EditorRequest) {
    match request {
        EditorRequest::EditCurrent if is_from_elsewhere(world) => {
            let advice = ["To edit the level or world, open its own file.".into()];
            world.resource_mut::<Alerts>().message =
                Some(Alert::note("This run has only a copy of its files", advice));
        }
        EditorRequest::EditCurrent => match file_in_play(world) {
            Some(path) => open(world, &path, |found| Document::open(&path, found)),
            None => world.insert_resource(Menu::Editors),
        },
        EditorRequest::New(kind) | EditorRequest::NewNested(kind) => {
            let (data, folder) = (
                world.resource::<DataFolder>().clone(),
                folder_for_new_files(world),
            );
            open(world, kind.noun().as_ref(), |found| {
                Document::new(kind, &folder, &data, found)
            });
        }
        EditorRequest::Open(path) | EditorRequest::OpenNested(path) => {
            let folder = folder_for_new_files(world);
            open(world, &path, |found| {
                Some(Document::open(&path, found)?.copied_to(&folder))
            })
        }
        EditorRequest::CloseNested => {}
        EditorRequest::Playtest => toggle_playtest(world),
    }
}

/// Returns the folder of the file that is being edited, or else the player's own.
fn folder_for_new_files(world: &World) -> PathBuf {
    let edited = world.get_resource::<Editor>().and_then(Editor::folder);
    edited.unwrap_or_else(|| world.resource::<DataFolder>().levels())
}

/// Whether the run's `origin` is only what a save or a replay claims.
fn is_from_elsewhere(world: &World) -> bool {
    let run = world.get_resource::<RunConfig>();
    run.is_some_and(|run| !world.resource::<DataFolder>().trusts(&run.loaded.origin))
}

fn file_in_play(world: &World) -> Option<PathBuf> {
    let loaded = &world.get_resource::<RunConfig>()?.loaded;
    let is_the_whole =
        |level: &CurrentLevel| matches!(&loaded.scenario, Scenario::Level(own) if own.is(level));
    let Some(level) = world
        .get_resource::<CurrentLevel>()
        .filter(|level| !is_the_whole(level) && !is_archive(&loaded.origin))
    else {
        return Some(loaded.origin.clone());
    };
    let beside = loaded
        .origin
        .with_file_name(&*file_name(level.origin.source.name.as_ref()));
    let is_own = || {
        beside.is_file()
            && beside
                .parent()
                .is_some_and(|folder| Confinement::of(folder).contains(&beside))
    };
    Some(if !is_builtin(&loaded.origin) && is_own() {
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
        editor::open(world, document);
        show_editor(world);
    }
}

fn show_editor(world: &mut World) {
    hot_reload::stop(world);
    replace_run(world, campaign::stop);
}

fn toggle_playtest(world: &mut World) {
    if world.contains_resource::<Editing>() && world.contains_resource::<RunConfig>() {
        replace_run(world, campaign::stop);
    } else if let Some(loaded) = editor::prepare_playtest(world) {
        let seed = world
            .resource::<LaunchOptions>()
            .seed
            .unwrap_or_else(rand::random);
        let _ = world
            .resource::<DataFolder>()
            .remember_opened(&loaded.origin);
        replace_run(world, |world| campaign::start(world, &loaded, seed));
        world
            .resource_mut::<Notice>()
            .tell("Playtest. F6 goes back to the editor.");
    }
}
