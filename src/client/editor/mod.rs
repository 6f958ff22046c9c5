//! The editors' screen. [`crate::edit`] changes the file; this shows it with the game's own view.

mod asset_preview;
mod asset_tiles;
mod background;
mod bot_runs;
mod chooser;
mod commands;
mod context_menu;
mod diagnostics;
mod dialogue_graph;
mod form;
mod handles;
mod level_overlay;
mod level_tools;
mod lifecycle;
mod packing;
mod palette;
mod panels;
mod particles;
mod pointer;
mod probes;
mod scene;
mod thumbnails;
mod toolbar;
mod world_tools;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub(crate) use chooser::EditorChoices;
pub(crate) use lifecycle::{Intercepted, intercept, open, prepare_playtest};
pub(crate) use scene::enter;
use serde_json::{Value, json};

use super::camera::{CameraRig, ScreenProjection};
use super::state::{AddFrameSystems, FrameSystems, Menu, Request, Screen, screen_is_current};
use super::widgets::{UiSystems, game_has_input};
use crate::content::Content;
use crate::edit::{
    Document, DocumentKind, EditContext, Handle, HandleKind, Link, RecoveryDraft, RonTree,
    Selection, schema,
};
use crate::grid::Cell;

pub(crate) fn plugin(app: &mut App) {
    let is_up = || in_state(Screen::Editor).and_then(screen_is_current);
    let edits =
        |kind| move |editor: Option<Res<Editor>>| editor.is_some_and(|it| it.document.kind == kind);
    let edits_rules = |editor: Option<Res<Editor>>| editor.is_some_and(|it| it.edits_rules());
    app.init_resource::<commands::Clipboard>()
        .add_systems(OnEnter(Screen::Editor), enter)
        .add_frame_systems(FrameSystems::Menus, lifecycle::handle_keys)
        .add_frame_systems(FrameSystems::UnusedInput, chooser::update_list)
        .add_frame_systems(
            FrameSystems::Input,
            (
                (
                    toolbar::handle_keys,
                    commands::handle_keys,
                    pointer::handle_pointer_input,
                    commands::run,
                )
                    .chain()
                    .run_if(game_has_input.and_then(is_unprompted)),
                background::watch_files,
                background::validate_and_autosave,
                scene::rebuild,
                level_overlay::draw.run_if(edits(DocumentKind::Level)),
                particles::emit.run_if(edits(DocumentKind::Particles)),
            )
                .run_if(is_up()),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                (
                    world_tools::draw.run_if(edits(DocumentKind::World)),
                    handles::draw,
                    world_tools::draw_names.run_if(edits(DocumentKind::World)),
                    (level_tools::draw, dialogue_graph::draw)
                        .chain()
                        .run_if(edits(DocumentKind::Level)),
                    asset_preview::draw.run_if(edits_rules),
                    context_menu::draw,
                    particles::draw.run_if(edits(DocumentKind::Particles)),
                    form::draw,
                    diagnostics::draw,
                    toolbar::draw,
                )
                    .chain()
                    .run_if(is_up())
                    .in_set(UiSystems::Hud),
                chooser::draw
                    .run_if(
                        resource_equals(Menu::Editors).and_then(not(in_state(Screen::Starting))),
                    )
                    .in_set(UiSystems::Menus),
                toolbar::draw_prompt
                    .run_if(is_up())
                    .in_set(UiSystems::Menus),
            ),
        );
}

/// The open editor. It lasts through a playtest, which is any run that is played while it exists.
#[derive(Resource)]
pub(crate) struct Editor {
    document: Document,
    /// The editor of the world that this level was opened from, with its own edits and undo
    /// history.
    outer: Option<Box<Editor>>,
    selection: Selection,
    /// The path of the value that was picked last, unless a group is selected.
    selected: Option<String>,
    /// What the keys, the menu and the panels have asked for, each with the point that it is for.
    commands: Vec<(commands::Command, Option<Vec2>)>,
    /// The path of the placing whose prefab is being edited in place.
    placing: Option<String>,
    handles: Vec<Handle>,
    links: Vec<Link>,
    shows_dialogue: bool,
    prompt: Option<Prompt>,
    background: background::Background,
    scene: scene::EditorScene,
    /// The revision that the scene shows.
    shown: Option<u64>,
    /// The editor's view, kept while another scene has the camera.
    view: Option<CameraRig>,
    pointer: pointer::EditorPointer,
    tools: level_tools::Tools,
    route: world_tools::RouteTest,
    preview: particles::Preview,
    stage: asset_preview::Stage,
    bot_runs: Option<bot_runs::BotRuns>,
}

enum Prompt {
    /// The editor is being left with unsaved edits. The request is carried out once they are saved
    /// or discarded.
    Leaving(Request),
    Recovering(RecoveryDraft),
    ChangedOnDisk,
}

impl Editor {
    fn new(document: Document) -> Self {
        Self {
            background: background::Background::new(&document),
            document,
            outer: None,
            selected: None,
            selection: default(),
            commands: Vec::new(),
            placing: None,
            links: Vec::new(),
            shows_dialogue: false,
            stage: default(),
            handles: Vec::new(),
            prompt: None,
            scene: default(),
            shown: None,
            view: None,
            pointer: default(),
            tools: default(),
            route: default(),
            preview: default(),
            bot_runs: None,
        }
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.document.content
    }

    fn revision(&self) -> u64 {
        self.document.draft.revision()
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.document.folder()
    }

    /// Whether the file is a unit, a skill, a status, a feat or a relic.
    fn edits_rules(&self) -> bool {
        self.document.kind.is_an_asset() && self.document.kind != DocumentKind::Particles
    }

    /// Returns what the handles and the form show: the file, or the prefab that is being edited in it.
    fn tree(&self) -> &RonTree {
        self.document.draft.part()
    }

    fn context(&self) -> EditContext {
        EditContext {
            fields: self
                .document
                .draft
                .scope()
                .map_or(self.document.kind.fields(), |_| schema::PREFAB),
            content: self.content().clone(),
            folder: self.background.folder.clone(),
        }
    }

    /// Returns the cell of the selected letter, if that is all that is selected.
    fn letter(&self) -> Option<Cell> {
        self.selection
            .letters
            .first()
            .copied()
            .filter(|_| !self.selection.is_a_group())
    }

    fn select(&mut self, path: Option<String>) {
        self.selection = path.as_deref().map(Selection::of_entry).unwrap_or_default();
        self.selected = path;
        self.find_handles();
    }

    fn select_all_of(&mut self, selection: Selection) {
        self.selected = selection
            .entries
            .first()
            .cloned()
            .filter(|_| !selection.is_a_group());
        self.selection = selection;
        self.find_handles();
    }

    /// Writes the selected letter out as an entry of its own, and selects that. It joins the gesture `name`.
    fn write_out_letter(&mut self, name: &str) {
        if let Some(cell) = self.letter() {
            let content = self.content().clone();
            let path = self
                .document
                .draft
                .continue_gesture(name, |tree| tree.write_out_letter(cell, &content));
            self.select(path);
        }
    }

    fn find_handles(&mut self) {
        let (fields, tree) = (self.context().fields, self.document.draft.part());
        // Undoing can take away what was selected, or the prefab that is being edited.
        self.placing
            .take_if(|_| self.document.draft.scope().is_none());
        self.selection
            .entries
            .retain(|path| tree.get(path).is_some());
        self.selected.take_if(|_| self.selection.entries.is_empty());
        self.handles = tree.handles(fields, self.selected.as_deref());
        let letters = self
            .handles
            .iter()
            .filter(|it| it.kind == HandleKind::Letter);
        let letters: BTreeSet<_> = letters.map(|it| Cell::containing(it.at)).collect();
        self.selection.letters.retain(|cell| letters.contains(cell));
        self.links = tree.links(fields);
    }
}

fn is_unprompted(editor: Option<Res<Editor>>) -> bool {
    editor.is_some_and(|editor| editor.prompt.is_none())
}

/// Returns the editor's state for `--probe`.
pub(super) fn describe(editor: Res<Editor>, viewer: ScreenProjection) -> Value {
    const MAX_HANDLES: usize = 400;

    let pixel = |at| viewer.pixel_of(editor.point(at));
    let handles = editor.handles.iter().take(MAX_HANDLES);
    let handles = handles.map(
        |it| json!({ "path": it.path, "grip": format!("{:?}", it.kind), "pixel": pixel(it.at) }),
    );
    let size = editor.tree().map_size().min(IVec2::splat(40));
    let row = |y| {
        (0..size.x)
            .map(|x| pixel(Cell::new(x, y).centre()))
            .collect::<Vec<_>>()
    };
    json!({
        "path": editor.document.path.to_string_lossy(),
        "text": editor.document.tree().text,
        "unsaved": editor.document.has_unsaved_edits(),
        "settled": editor.background.checked == Some(editor.revision()) && editor.shown == Some(editor.revision()),
        "selected": editor.selected,
        "selection": { "entries": editor.selection.entries, "cells": editor.selection.ground.len() },
        "findings": editor.background.diagnostics.0,
        "handles": handles.collect::<Value>(),
        "pixels": (0..size.y).map(row).collect::<Vec<_>>(),
        "trial": editor.bot_runs.as_ref().map(bot_runs::BotRuns::summary),
        "route": editor.route.words,
    })
}
