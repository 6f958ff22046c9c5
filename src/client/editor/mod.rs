//! The editors' screen. [`crate::edit`] changes the file; this shows it with the game's own view.

mod background;
mod bot_runs;
mod chooser;
mod diagnostics;
mod form;
mod handles;
mod level_overlay;
mod level_tools;
mod lifecycle;
mod panels;
mod particles;
mod pointer;
mod probes;
mod scene;
mod toolbar;
mod world_tools;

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
use crate::edit::{Document, DocumentKind, Handle, RecoveryDraft};
use crate::grid::Cell;

pub(crate) fn plugin(app: &mut App) {
    let is_up = || in_state(Screen::Editor).and_then(screen_is_current);
    let edits =
        |kind| move |editor: Option<Res<Editor>>| editor.is_some_and(|it| it.document.kind == kind);
    app.add_systems(OnEnter(Screen::Editor), enter)
        .add_frame_systems(FrameSystems::Menus, lifecycle::handle_keys)
        .add_frame_systems(FrameSystems::UnusedInput, chooser::update_list)
        .add_frame_systems(
            FrameSystems::Input,
            (
                (toolbar::handle_keys, pointer::handle_pointer_input)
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
                    level_tools::draw.run_if(edits(DocumentKind::Level)),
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
    /// The path in the file of the selected value.
    selected: Option<String>,
    /// The cell of the selected legend letter, if a letter is selected.
    letter: Option<Cell>,
    handles: Vec<Handle>,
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
            letter: None,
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

    fn select(&mut self, path: Option<String>) {
        (self.selected, self.letter) = (path, None);
        self.find_handles();
    }

    fn find_handles(&mut self) {
        let tree = self.document.tree();
        // Undoing can take away what was selected.
        self.selected
            .take_if(|path| tree.get(crate::edit::MapPosition::owner_of(path)).is_none());
        self.handles = tree.handles(self.document.kind.fields(), self.selected.as_deref());
    }

    fn delete_selected(&mut self) {
        let (path, letter) = (self.selected.take(), self.letter);
        self.document.draft.edit(|tree| match (letter, path) {
            (Some(cell), _) => _ = tree.move_letter(cell, None),
            (None, Some(path)) => tree.delete(&path),
            (None, None) => {}
        });
        self.select(None);
    }
}

fn is_unprompted(editor: Option<Res<Editor>>) -> bool {
    editor.is_some_and(|editor| editor.prompt.is_none())
}

/// Returns the editor's state for `--probe`.
pub(super) fn describe(editor: Res<Editor>, viewer: ScreenProjection) -> Value {
    const MAX_HANDLES: usize = 400;

    let pixel = |at| viewer.pixel_of(editor.scene.point(at));
    let handles = editor.handles.iter().take(MAX_HANDLES);
    let handles = handles.map(
        |it| json!({ "path": it.path, "grip": format!("{:?}", it.kind), "pixel": pixel(it.at) }),
    );
    let size = editor.document.tree().map_size().min(IVec2::splat(40));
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
        "findings": editor.background.diagnostics.0,
        "handles": handles.collect::<Value>(),
        "pixels": (0..size.y).map(row).collect::<Vec<_>>(),
        "trial": editor.bot_runs.as_ref().map(bot_runs::BotRuns::summary),
        "route": editor.route.words,
    })
}
