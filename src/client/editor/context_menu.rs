//! The menu that a right click opens on the map.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Area};

use super::commands::{Clipboard, Command};
use super::{Editor, panels, world_tools};
use crate::client::camera::ScreenProjection;
use crate::client::input::Prompts;
use crate::client::widgets::{paint, theme};
use crate::edit::{DocumentKind, RonTree};

/// An edit, which returns the path of the value to select afterwards.
pub(super) type MenuEdit = Box<dyn Fn(&mut RonTree) -> Option<String> + Send + Sync>;

pub(super) struct ContextMenu {
    pixel: Vec2,
    at: Vec2,
    /// The revision that the menu was made for. After an edit its indexes would mean other things.
    revision: u64,
    edits: Vec<(String, MenuEdit)>,
    commands: Vec<Command>,
}

impl ContextMenu {
    pub fn new(
        editor: &Editor,
        clipboard: &Clipboard,
        viewer: &ScreenProjection,
        pixel: Vec2,
        at: Vec2,
    ) -> Self {
        let is_for_a_world =
            editor.document.kind == DocumentKind::World && !editor.selection.is_a_group();
        let (edits, mut commands) = match is_for_a_world {
            true => (
                world_tools::menu_choices(editor, viewer, pixel, at),
                Vec::new(),
            ),
            false => (Vec::new(), Command::for_selection(editor)),
        };
        commands.extend(clipboard.0.is_some().then_some(Command::Paste));
        commands.extend((!is_for_a_world).then_some(Command::SelectAll));
        commands.extend(editor.placing.is_some().then_some(Command::LeavePrefab));
        Self {
            pixel,
            at,
            revision: editor.revision(),
            edits,
            commands,
        }
    }
}

pub(super) fn draw(mut egui: EguiContexts, mut editor: ResMut<Editor>) -> Result {
    let (ctx, revision) = (egui.ctx_mut()?, editor.revision());
    let Some(menu) = editor
        .pointer
        .menu
        .take()
        .filter(|menu| menu.revision == revision)
    else {
        return Ok(());
    };
    let (mut edit, mut command) = (None, None);
    let id = egui::Id::new(("context", menu.pixel.to_array().map(f32::to_bits)));
    let area = Area::new(id)
        .order(egui::Order::Foreground)
        .fixed_pos(paint::pos(menu.pixel));
    area.fade_in(false).show(ctx, |ui| {
        theme::panel_frame().inner_margin(5).show(ui, |ui| {
            panels::compact(ui.style_mut());
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                ui.set_max_width(220.0);
                let mut is_clicked = |label: &str, key: String| {
                    let row = egui::Button::selectable(false, label).shortcut_text(key);
                    panels::named(ui.add(row.wrap_mode(egui::TextWrapMode::Extend)), ui, label)
                        .clicked()
                };
                for (label, choice) in &menu.edits {
                    edit = is_clicked(label, String::new()).then_some(choice).or(edit);
                }
                for &choice in &menu.commands {
                    let key = choice
                        .key()
                        .map(|key| Prompts::of(ctx).name(key))
                        .unwrap_or_default();
                    command = is_clicked(choice.label(), key)
                        .then_some(choice)
                        .or(command);
                }
            });
        });
    });
    match (edit, command) {
        (Some(edit), _) => {
            let path = editor.document.draft.edit(edit);
            editor.select(path);
        }
        (_, Some(command)) => editor.commands.push((command, Some(menu.at))),
        (None, None) => editor.pointer.menu = Some(menu),
    }
    Ok(())
}
