//! The editor's pointer input: selecting, dragging, and drawing with the chosen tool.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use leafwing_input_manager::prelude::*;

use super::commands::{Clipboard, Command};
use super::context_menu::ContextMenu;
use super::level_tools::{Brush, Tool};
use super::scene::EditorScene;
use super::{Editor, world_tools};
use crate::client::camera::{CameraRig, ScreenProjection};
use crate::client::input::{Action, Pointer, Taps};
use crate::client::widgets::Notice;
use crate::edit::map::BrushValue;
use crate::edit::{DocumentKind, Handle, HandleKind, MapPosition, Selection, map};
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
    pub menu: Option<ContextMenu>,
    pub drag: Option<Drag>,
}

pub(super) struct Drag {
    pub of: Dragged,
    pressed_on: Vec2,
    /// The height of the plane that the drag keeps to, if it changes the ground or leaves it.
    height: Option<f32>,
    pub from: Vec2,
    pub to: Vec2,
    /// The path and all that was selected as the drag began.
    selected: String,
    selection: Selection,
}

pub(super) enum Dragged {
    Handle(Handle),
    Group,
    Marquee,
    /// The chosen tool draws.
    Tool,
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
    (viewer, clipboard): (ScreenProjection, Res<Clipboard>),
    mut rig: Single<&mut CameraRig>,
) -> Result {
    let editor = &mut *editor;
    let pixel = pointer
        .on_map()
        .filter(|_| editor.document.tree().is_valid && !editor.document.kind.is_an_asset());
    let under = pixel.and_then(|pixel| editor.place_under(&viewer, pixel));
    editor.pointer.place = under.map(|(at, _)| at);
    editor.pointer.hovered = pixel.and_then(|pixel| handle_near(editor, &viewer, pixel));

    // A click that closes a list or a menu does nothing else.
    let ctx = egui.ctx_mut()?;
    let is_busy = egui::Popup::is_any_open(ctx) || editor.pointer.menu.is_some();
    let (clicked, cancelled) = (taps.take(Action::Click), taps.take(Action::Cancel));
    let escaped = taps.take(Action::Escape);
    if escaped {
        egui::Popup::close_all(ctx);
    }
    if clicked || cancelled || escaped {
        (editor.pointer.menu, editor.pointer.beacon) = (None, None);
    }
    if let Some(mut drag) = editor.pointer.drag.take() {
        let moved = pointer
            .at
            .filter(|now| drag.to != drag.from || now.distance(drag.pressed_on) > DRAG_THRESHOLD);
        let to = moved.and_then(|pixel| match drag.height {
            Some(height) => editor.place_at_height(&viewer, pixel, height),
            None => editor.place_under(&viewer, pixel).map(|(at, _)| at),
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
    } else if let (true, Some(pixel), Some((at, _))) =
        (cancelled && editor.tools.tool == Tool::Select, pixel, under)
    {
        // In a world the menu is about what is pointed at and what is selected, which may differ.
        let pointed_at = editor
            .pointer
            .hovered
            .clone()
            .filter(|_| editor.document.kind == DocumentKind::Level);
        if let Some(handle) =
            pointed_at.filter(|it| it.is_a_position() && !editor.selection.has(it))
        {
            select_handle(editor, &handle);
        }
        editor.pointer.menu = Some(ContextMenu::new(editor, &clipboard, &viewer, pixel, at));
    } else if (cancelled || escaped) && !is_busy {
        step_back(editor);
    } else if let (true, Some(pixel), Some(under)) = (clicked && !is_busy, pixel, under) {
        let before = editor.revision();
        begin_drag(
            editor,
            &viewer,
            (pixel, actions.pressed(&Action::Modify)),
            under,
        );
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

/// Puts the tool down, or else closes the dialogue, selects nothing, or leaves the prefab.
fn step_back(editor: &mut Editor) {
    if editor.tools.tool != Tool::Select {
        editor.tools.tool = Tool::Select;
    } else if editor.shows_dialogue {
        editor.shows_dialogue = false;
    } else if editor.selection.is_empty() && editor.placing.is_some() {
        editor.commands.push((Command::LeavePrefab, None));
    } else {
        editor.select(None);
    }
}

/// Returns the handle near the pointer, or else the handle that places the unit or prop under it.
fn handle_near(editor: &Editor, viewer: &ScreenProjection, pixel: Vec2) -> Option<Handle> {
    let is_selecting = editor.tools.tool == Tool::Select;
    let is_offered = |handle: &&Handle| match editor.tools.tool {
        Tool::Select => true,
        Tool::Place(_) => editor.selection.has(handle),
        _ => matches!(handle.kind, HandleKind::Edge(_)),
    };
    let pixel_distance = |handle: &Handle| {
        let foot = editor.point(handle.at);
        let at_height = |lift: f32| {
            viewer
                .pixel_of(foot + Vec3::Y * lift)
                .map_or(f32::INFINITY, |at| at.distance(pixel))
        };
        let has_a_body = is_selecting && handle.is_a_position();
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
        let kind = field
            .unit_at(Cell::containing(editor.on_map(at)))?
            .kind
            .as_str();
        let is_its = |handle: &&Handle| {
            let entry = editor.tree().get(MapPosition::owner_of(&handle.path));
            !handle.path.contains("patrol")
                && entry.is_some_and(|it| it.get("kind").unwrap_or(it).word == kind)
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

fn select_handle(editor: &mut Editor, handle: &Handle) {
    match handle.kind {
        HandleKind::Letter => editor.select_all_of(Selection {
            letters: [Cell::containing(handle.at)].into(),
            ..default()
        }),
        _ => editor.select(Some(handle.path.clone())),
    }
}

/// Selects what a press is on, and returns what a drag from there would move. With `adds`, which is
/// Shift, what was selected stays so.
fn press(
    editor: &mut Editor,
    viewer: &ScreenProjection,
    (pixel, adds): (Vec2, bool),
    at: Vec2,
) -> Option<Dragged> {
    let is_on_the_group = editor.selection.is_a_group()
        && editor.pointer.hovered.as_ref().map_or(
            editor.selection.ground.contains(&Cell::containing(at)),
            |handle| editor.selection.has(handle),
        );
    Some(match editor.pointer.hovered.clone() {
        Some(handle) if !handle.is_a_position() => Dragged::Handle(handle),
        Some(handle) if adds => {
            let mut selection = editor.selection.clone();
            selection.toggle(&handle);
            editor.select_all_of(selection);
            return None;
        }
        None if editor.tools.tool != Tool::Select => Dragged::Tool,
        None if adds => Dragged::Marquee,
        _ if is_on_the_group => Dragged::Group,
        Some(handle) => {
            select_handle(editor, &handle);
            if handle.kind == HandleKind::Letter {
                Dragged::Group
            } else {
                Dragged::Handle(handle)
            }
        }
        None => {
            editor.select(
                world_tools::road_near(editor, viewer, pixel).map(|road| format!("roads.{road}")),
            );
            Dragged::Marquee
        }
    })
}

fn begin_drag(
    editor: &mut Editor,
    viewer: &ScreenProjection,
    (pixel, adds): (Vec2, bool),
    (at, height): (Vec2, f32),
) {
    editor.document.draft.end_gesture();
    let Some(of) = press(editor, viewer, (pixel, adds), at) else {
        return;
    };
    let follows_the_ground = match (&of, &editor.tools.tool) {
        (Dragged::Handle(handle), _) => {
            handle.is_a_position() && !handle.path.starts_with("ground.")
        }
        (Dragged::Group, _) => editor.selection.ground.is_empty(),
        (Dragged::Marquee, _) => true,
        (Dragged::Tool, Tool::Paint(value)) => matches!(value, BrushValue::Terrain(_)),
        (Dragged::Tool, tool) => matches!(tool, Tool::Place(item) if !item.shapes_the_ground()),
    };
    let height = (!follows_the_ground).then_some(height);
    let from = height
        .filter(|_| !matches!(of, Dragged::Tool))
        .and_then(|height| editor.place_at_height(viewer, pixel, height))
        .unwrap_or(at);
    // A route or a goal belongs to one unit, and not to every letter like it.
    if matches!((&of, &editor.tools.tool), (Dragged::Tool, Tool::Place(item)) if item.is_for_the_selected())
    {
        editor.write_out_letter("letter");
    }
    let drag = Drag {
        of,
        pressed_on: pixel,
        height,
        from,
        to: from,
        selected: editor.selected.clone().unwrap_or_default(),
        selection: editor.selection.clone(),
    };
    if matches!(drag.of, Dragged::Tool) {
        continue_drag(editor, &drag, from);
    }
    editor.pointer.drag = Some(drag);
}

fn continue_drag(editor: &mut Editor, drag: &Drag, last: Vec2) {
    let context = editor.context();
    let (fields, draft) = (context.fields, &mut editor.document.draft);
    let [first, last, now] = [drag.from, last, drag.to].map(Cell::containing);
    match (&drag.of, &editor.tools.tool) {
        // A map edge is resized only when it is released, or the map would move under the pointer.
        (Dragged::Handle(handle), _) if matches!(handle.kind, HandleKind::Edge(_)) => {}
        (Dragged::Handle(handle), _) => {
            let to = handle.at + drag.to - drag.from;
            draft.restart_gesture(GESTURE, |tree| tree.drag_handle(fields, handle, to));
        }
        (Dragged::Group, _) => {
            let moved = draft.restart_gesture(GESTURE, |tree| {
                tree.move_selection(fields, &drag.selection, drag.to - drag.from)
            });
            editor.select_all_of(moved);
        }
        (Dragged::Marquee, _) => {
            let (area, mut selection) = (
                Rect::from_corners(drag.from, drag.to),
                drag.selection.clone(),
            );
            draft
                .part()
                .select_within(fields, area, !editor.tools.leaves_ground, &mut selection);
            editor.select_all_of(selection);
        }
        (Dragged::Tool, &Tool::Paint(value)) => match editor.tools.brush {
            Brush::Pencil => draft.continue_gesture(GESTURE, |tree| {
                tree.paint(value, line(last, now).chain([last, now]))
            }),
            Brush::Rectangle => draft.restart_gesture(GESTURE, |tree| {
                tree.paint(value, map::rectangle(first, now))
            }),
            Brush::Fill => draft.restart_gesture(GESTURE, |tree| tree.fill(value, first)),
        },
        (Dragged::Tool, Tool::Place(item)) => {
            let path = draft.restart_gesture(GESTURE, |tree| {
                tree.place_item(item, drag.from, drag.to, &drag.selected, &context)
            });
            editor.select(path);
        }
        (Dragged::Tool, _) => {}
    }
}

/// Ends a drag, and returns how far the map has moved.
fn finish_drag(editor: &mut Editor, drag: &Drag) -> Vec2 {
    let (fields, draft) = (editor.context().fields, &mut editor.document.draft);
    draft.end_gesture();
    match &drag.of {
        Dragged::Handle(edge) if matches!(edge.kind, HandleKind::Edge(_)) => {
            let shift =
                draft.edit(|tree| tree.drag_handle(fields, edge, edge.at + drag.to - drag.from));
            editor.select(editor.selected.clone());
            shift
        }
        _ => Vec2::ZERO,
    }
}
