//! The editor's pointer input: picking handles, dragging them, and drawing with the chosen tool.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use leafwing_input_manager::prelude::*;

use super::level_tools::{Brush, Tool};
use super::scene::EditorScene;
use super::{Editor, world_tools};
use crate::client::camera::{CameraRig, ScreenProjection};
use crate::client::input::{Action, Pointer, Taps};
use crate::client::widgets::Notice;
use crate::edit::map::BrushValue;
use crate::edit::{DocumentKind, Handle, HandleKind, MapPosition, map};
use crate::grid::{Cell, line};

/// How near a handle the pointer must be, and how far it must move to begin a drag, in pixels.
const PICK_RADIUS: f32 = 14.0;
const DRAG_THRESHOLD: f32 = 4.0;
const GESTURE: &str = "drag";

#[derive(Default)]
pub(super) struct EditorPointer {
    pub place: Option<Vec2>,
    pub hovered: Option<Handle>,
    /// The position of the diagnostic that was last clicked.
    pub beacon: Option<Vec2>,
    pub menu: Option<world_tools::ContextMenu>,
    pub drag: Option<Drag>,
}

pub(super) struct Drag {
    pub handle: Option<Handle>,
    pressed_on: Vec2,
    /// The height of the plane that the drag keeps to, if it changes the ground or leaves it.
    height: Option<f32>,
    pub from: Vec2,
    pub to: Vec2,
    /// The path that was selected before the drag began.
    selected: String,
}

impl EditorPointer {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

pub(super) fn handle_pointer_input(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    (pointer, mut taps, mut notice): (Res<Pointer>, ResMut<Taps>, ResMut<Notice>),
    actions: Single<&ActionState<Action>>,
    viewer: ScreenProjection,
    mut rig: Single<&mut CameraRig>,
) -> Result {
    let editor = &mut *editor;
    let pixel = pointer.on_map().filter(|_| editor.document.tree().is_valid);
    let under = pixel.and_then(|pixel| editor.scene.place_under(&viewer, pixel));
    editor.pointer.place = under.map(|(at, _)| at);
    editor.pointer.hovered = pixel.and_then(|pixel| handle_near(editor, &viewer, pixel));

    // A click that closes a list or a menu does nothing else.
    let is_busy = egui::Popup::is_any_open(egui.ctx_mut()?) || editor.pointer.menu.is_some();
    let (clicked, cancelled) = (taps.take(Action::Click), taps.take(Action::Cancel));
    let escaped = taps.take(Action::Escape);
    if clicked || cancelled || escaped {
        (editor.pointer.menu, editor.pointer.beacon) = (None, None);
    }
    if let Some(mut drag) = editor.pointer.drag.take() {
        let moved = pointer
            .at
            .filter(|now| drag.to != drag.from || now.distance(drag.pressed_on) > DRAG_THRESHOLD);
        let to = moved.and_then(|pixel| match drag.height {
            Some(height) => editor.scene.place_at_height(&viewer, pixel, height),
            None => editor.scene.place_under(&viewer, pixel).map(|(at, _)| at),
        });
        if let Some(to) = to.filter(|&to| to != drag.to) {
            let last = std::mem::replace(&mut drag.to, to);
            continue_drag(editor, &drag, last);
        }
        if actions.pressed(&Action::Click) {
            editor.pointer.drag = Some(drag);
        } else {
            rig.focus += finish_drag(editor, &drag).extend(0.0).xzy();
        }
    } else if let (true, Some(pixel), Some((at, _))) = (
        cancelled && editor.document.kind == DocumentKind::World,
        pixel,
        under,
    ) {
        editor.pointer.menu = Some(world_tools::ContextMenu::new(editor, &viewer, pixel, at));
    } else if (cancelled || escaped) && !is_busy {
        match editor.tools.tool {
            Tool::Select => editor.select(None),
            _ => editor.tools.tool = Tool::Select,
        }
    } else if let (true, Some(pixel), Some(under)) = (clicked && !is_busy, pixel, under) {
        let before = editor.revision();
        begin_drag(editor, &viewer, pixel, under);
        if let (Tool::Place(item), None, true) = (
            &editor.tools.tool,
            &editor.pointer.hovered,
            before == editor.revision(),
        ) {
            notice.warn(item.hint());
        }
    }
    Ok(())
}

/// Returns the handle near the pointer, or else the handle that places the unit or prop under it.
fn handle_near(editor: &Editor, viewer: &ScreenProjection, pixel: Vec2) -> Option<Handle> {
    let is_selecting = editor.tools.tool == Tool::Select;
    let is_offered = |handle: &&Handle| match editor.tools.tool {
        Tool::Select => true,
        Tool::Place(_) => is_selected(editor, handle),
        _ => matches!(handle.kind, HandleKind::Edge(_)),
    };
    let pixel_distance = |handle: &Handle| {
        let foot = editor.scene.point(handle.at);
        let at_height = |lift: f32| {
            viewer
                .pixel_of(foot + Vec3::Y * lift)
                .map_or(f32::INFINITY, |at| at.distance(pixel))
        };
        let has_a_body = is_selecting
            && matches!(
                handle.kind,
                HandleKind::Cell | HandleKind::Point | HandleKind::Letter
            );
        at_height(0.0).min(if has_a_body {
            at_height(0.7) + DRAG_THRESHOLD
        } else {
            f32::INFINITY
        })
    };
    let offered = editor
        .handles
        .iter()
        .filter(is_offered)
        .map(|handle| (handle, pixel_distance(handle)));
    let nearest = offered
        .filter(|&(_, pixel_distance)| pixel_distance < PICK_RADIUS)
        .min_by(|a, b| a.1.total_cmp(&b.1));
    let of_a_pack = || {
        let (EditorScene::Level(_, field), at) = (
            &editor.scene,
            editor.pointer.place.filter(|_| is_selecting)?,
        ) else {
            return None;
        };
        let kind = field.unit_at(Cell::containing(at))?.kind.as_str();
        let is_its = |handle: &&Handle| {
            !handle.path.contains("patrol")
                && editor
                    .document
                    .tree()
                    .root
                    .word_at(&format!("{}.kind", MapPosition::owner_of(&handle.path)))
                    == kind
        };
        editor
            .handles
            .iter()
            .filter(is_its)
            .min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
    };
    nearest
        .map(|(handle, _)| handle)
        .or_else(of_a_pack)
        .cloned()
}

pub(super) fn is_selected(editor: &Editor, handle: &Handle) -> bool {
    match handle.kind {
        HandleKind::Letter => editor.letter == Some(Cell::containing(handle.at)),
        _ => editor
            .selected
            .as_deref()
            .is_some_and(|path| MapPosition::owner_of(path) == MapPosition::owner_of(&handle.path)),
    }
}

fn begin_drag(
    editor: &mut Editor,
    viewer: &ScreenProjection,
    pixel: Vec2,
    (at, height): (Vec2, f32),
) {
    let handle = editor.pointer.hovered.clone();
    let follows_the_ground = match (&handle, &editor.tools.tool) {
        (Some(handle), _) => {
            matches!(
                handle.kind,
                HandleKind::Cell | HandleKind::Point | HandleKind::Letter
            ) && !handle.path.starts_with("ground.")
        }
        (None, Tool::Paint(value)) => matches!(value, BrushValue::Terrain(_)),
        (None, tool) => matches!(tool, Tool::Place(item) if !item.shapes_the_ground()),
    };
    let height = (!follows_the_ground).then_some(height);
    let from = height
        .filter(|_| handle.is_some())
        .and_then(|height| editor.scene.place_at_height(viewer, pixel, height))
        .unwrap_or(at);
    let drag = Drag {
        handle,
        pressed_on: pixel,
        height,
        from,
        to: from,
        selected: editor.selected.clone().unwrap_or_default(),
    };
    editor.document.draft.end_gesture();
    match &drag.handle {
        Some(Handle {
            kind: HandleKind::Edge(_),
            ..
        }) => {}
        Some(handle) => {
            editor.select(Some(handle.path.clone()));
            editor.letter =
                (handle.kind == HandleKind::Letter).then(|| Cell::containing(handle.at));
        }
        None if editor.tools.tool == Tool::Select => editor.select(
            world_tools::road_near(editor, viewer, pixel).map(|road| format!("roads.{road}")),
        ),
        None => continue_drag(editor, &drag, from),
    }
    editor.pointer.drag = Some(drag);
}

fn continue_drag(editor: &mut Editor, drag: &Drag, last: Vec2) {
    let (fields, draft) = (editor.document.kind.fields(), &mut editor.document.draft);
    let [first, last, now] = [drag.from, last, drag.to].map(Cell::containing);
    match (&drag.handle, &editor.tools.tool) {
        // A map edge is resized only when it is released, or the map would move under the pointer.
        (
            Some(Handle {
                kind: HandleKind::Edge(_),
                ..
            }),
            _,
        ) => {}
        (Some(handle), _) => {
            let to = handle.at + drag.to - drag.from;
            draft.restart_gesture(GESTURE, |tree| tree.drag_handle(fields, handle, to));
            if handle.kind == HandleKind::Letter {
                let has_gone = draft
                    .tree()
                    .letters()
                    .iter()
                    .all(|&(cell, _)| cell != Cell::containing(handle.at));
                editor.letter = Some(Cell::containing(if has_gone { to } else { handle.at }));
            }
        }
        (None, &Tool::Paint(value)) => match editor.tools.brush {
            Brush::Pencil => draft.continue_gesture(GESTURE, |tree| {
                tree.paint(value, line(last, now).chain([last, now]))
            }),
            Brush::Rectangle => draft.restart_gesture(GESTURE, |tree| {
                tree.paint(value, map::rectangle(first, now))
            }),
            Brush::Fill => draft.restart_gesture(GESTURE, |tree| tree.fill(value, first)),
        },
        (None, Tool::Place(item)) => {
            let path = draft.restart_gesture(GESTURE, |tree| {
                tree.place_item(item, drag.from, drag.to, &drag.selected)
            });
            editor.select(path);
        }
        (None, _) => {}
    }
}

/// Ends a drag, and returns how far the map has moved.
fn finish_drag(editor: &mut Editor, drag: &Drag) -> Vec2 {
    let (fields, draft) = (editor.document.kind.fields(), &mut editor.document.draft);
    draft.end_gesture();
    let edge = drag
        .handle
        .as_ref()
        .filter(|handle| matches!(handle.kind, HandleKind::Edge(_)));
    edge.map_or(Vec2::ZERO, |edge| {
        draft.edit(|tree| tree.drag_handle(fields, edge, edge.at + drag.to - drag.from))
    })
}
