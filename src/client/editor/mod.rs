//! The editors' screen. [`crate::edit`] changes the file; this shows it with the game's own view.

mod bar;
mod chooser;
mod comings_and_goings;
mod findings;
mod form;
mod handles;
mod level_marks;
mod level_tools;
mod panels;
mod particles;
mod pointing;
mod probes;
mod scene;
mod trial;
mod upkeep;
mod world_tools;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub(crate) use chooser::Choices;
pub(crate) use comings_and_goings::{Errand, carry_out, intercept};
pub(crate) use scene::enter;
use serde_json::{Value, json};

use super::FrameSystems;
use super::camera::{Rig, Viewer};
use super::runs::Request;
use super::screens::{Screen, screen_is_current};
use super::ui::{HudSystems, Menu, in_play};
use crate::content::Content;
use crate::edit::{Document, DocumentKind, Handle, RecoveryDraft};
use crate::grid::Cell;

pub(crate) fn plugin(app: &mut App) {
    let is_up = || in_state(Screen::Editor).and_then(screen_is_current);
    let edits =
        |kind| move |editor: Option<Res<Editor>>| editor.is_some_and(|it| it.document.kind == kind);
    app.add_systems(OnEnter(Screen::Editor), enter)
        .add_systems(
            Update,
            (
                comings_and_goings::take_keys.in_set(FrameSystems::Menus),
                chooser::keep_listed.in_set(FrameSystems::Leftovers),
                (
                    (bar::take_keys, pointing::obey).run_if(in_play.and_then(is_unprompted)),
                    upkeep::follow_files,
                    upkeep::check_and_keep,
                    scene::rebuild,
                    level_marks::draw.run_if(edits(DocumentKind::Level)),
                    particles::emit.run_if(edits(DocumentKind::Particles)),
                )
                    .chain()
                    .run_if(is_up())
                    .in_set(FrameSystems::Command),
            ),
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
                    findings::draw,
                    bar::draw,
                )
                    .chain()
                    .run_if(is_up())
                    .in_set(HudSystems),
                chooser::draw.run_if(
                    resource_equals(Menu::Editors).and_then(not(in_state(Screen::Starting))),
                ),
                bar::ask.run_if(is_up()).after(HudSystems),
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
    upkeep: upkeep::Upkeep,
    scene: scene::Scene,
    /// The revision that the scene shows.
    shown: Option<u64>,
    /// The editor's view, kept while another scene has the camera.
    view: Option<Rig>,
    pointing: pointing::Pointing,
    tools: level_tools::Tools,
    route: world_tools::RouteTest,
    preview: particles::Preview,
    trial: Option<trial::Trial>,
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
            upkeep: upkeep::Upkeep::new(&document),
            document,
            outer: None,
            selected: None,
            letter: None,
            handles: Vec::new(),
            prompt: None,
            scene: default(),
            shown: None,
            view: None,
            pointing: default(),
            tools: default(),
            route: default(),
            preview: default(),
            trial: None,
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
        let outline = self.document.tree();
        // Undoing can take away what was selected.
        self.selected.take_if(|path| {
            outline
                .get(crate::edit::MapPosition::owner_of(path))
                .is_none()
        });
        self.handles = outline.handles(self.document.kind.fields(), self.selected.as_deref());
    }

    fn delete_selected(&mut self) {
        let (path, letter) = (self.selected.take(), self.letter);
        self.document.draft.edit(|outline| match (letter, path) {
            (Some(cell), _) => _ = outline.move_letter(cell, None),
            (None, Some(path)) => outline.delete(&path),
            (None, None) => {}
        });
        self.select(None);
    }
}

fn is_unprompted(editor: Option<Res<Editor>>) -> bool {
    editor.is_some_and(|editor| editor.prompt.is_none())
}

/// Returns the editor's state for `--probe`.
pub(super) fn describe(editor: Res<Editor>, viewer: Viewer) -> Value {
    const MOST: usize = 400;

    let pixel = |at| viewer.pixel_of(editor.scene.point(at));
    let handles = editor.handles.iter().take(MOST);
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
        "settled": editor.upkeep.checked == Some(editor.revision()) && editor.shown == Some(editor.revision()),
        "selected": editor.selected,
        "findings": editor.upkeep.findings.0,
        "handles": handles.collect::<Value>(),
        "pixels": (0..size.y).map(row).collect::<Vec<_>>(),
        "trial": editor.trial.as_ref().map(trial::Trial::words),
        "route": editor.route.words,
    })
}
