//! The panel at the foot of the screen: what `check` says about the draft, and a hint for the
//! current tool.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use super::{Editor, panels};
use crate::client::camera::CameraRig;
use crate::client::state::{EditorRequest, Request};
use crate::client::widgets;
use crate::client::widgets::theme;
use crate::content::{Diagnostic, Severity, file_name};
use crate::edit::{DocumentKind, MapPosition};
use crate::grid::Cell;
use crate::step::Queue;

const MAX_SHOWN: usize = 50;

pub(super) fn draw(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    mut rig: Single<&mut CameraRig>,
    mut requests: ResMut<Queue<Request>>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let (own, mut clicked) = (editor.document.as_unsaved().shown_path(), None);
    let width = ctx.content_rect().width() - panels::TOP_LEFT.x - panels::BOTTOM_RIGHT.x - 38.0;
    widgets::panel(
        ctx,
        "findings",
        Align2::LEFT_BOTTOM,
        vec2(panels::TOP_LEFT.x + 8.0, -10.0),
        |ui| {
            // A tiling window manager can make the window narrower than the panels.
            ui.set_width(width.max(100.0));
            panels::compact(ui.style_mut());
            let diagnostics = &editor.background.diagnostics.0;
            let rows = egui::ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(84.0);
            if diagnostics.is_empty() {
                return panels::muted_text(ui, hint(&editor));
            }
            rows.min_scrolled_height(84.0).show(ui, |ui| {
                for (i, diagnostic) in diagnostics.iter().take(MAX_SHOWN).enumerate() {
                    let (word, tint) = match diagnostic.severity {
                        Severity::Error => ("Error", theme::DANGER),
                        _ => ("Warning", theme::AMBER),
                    };
                    let file = Path::new(&diagnostic.file);
                    let place = if file == own {
                        format!("line {}", diagnostic.line)
                    } else {
                        file_name(file).to_string()
                    };
                    let text = RichText::new(format!("{word}, {place}: {}", diagnostic.message))
                        .color(tint);
                    let row = ui.add(egui::Button::selectable(false, text).wrap());
                    if panels::named(row, ui, &format!("finding {i}")).clicked() {
                        clicked = Some(diagnostic.clone());
                    }
                }
            });
            panels::muted_text(ui, hint(&editor));
        },
    );
    match clicked {
        Some(diagnostic) if Path::new(&diagnostic.file) == own => {
            go_to(&mut editor, &diagnostic, &mut rig)
        }
        Some(diagnostic) => {
            let name = file_name(Path::new(&diagnostic.file)).to_string();
            let level = name
                .strip_suffix(".level.ron")
                .and_then(|name| editor.document.as_unsaved().path_of_level(name));
            let asset = Some(PathBuf::from(&diagnostic.file))
                .filter(|path| DocumentKind::named_by(path).is_some_and(DocumentKind::is_an_asset));
            let path = level
                .or(asset)
                .filter(|path| path.exists())
                .unwrap_or(crate::content::builtin_path(&name));
            requests.push_back(Request::Edit(EditorRequest::OpenNested(path)));
        }
        None => {}
    }
    Ok(())
}

fn hint(editor: &Editor) -> &'static str {
    match editor.document.kind {
        _ if !editor.document.tree().is_valid => {
            "This file is not whole RON. Mend it in a text editor, and it shows here."
        }
        DocumentKind::Level if editor.shows_dialogue => {
            "Click a line to edit it. Click a + for the line that follows, or drag it to another. A right click cuts a link."
        }
        DocumentKind::Level => editor.tools.hint(),
        DocumentKind::World => {
            "Right-click for a new place, road or bend. Drag to move one, and click to edit it."
        }
        DocumentKind::Particles => {
            "Drag a number, or click it to type. On a curve, click to add a point and right-click to remove one."
        }
        _ => "Drag a number, or click it to type. The preview plays again after each edit.",
    }
}

fn go_to(editor: &mut Editor, diagnostic: &Diagnostic, rig: &mut CameraRig) {
    editor.document.draft.set_scope(None);
    editor.placing = None;
    let tree = editor.document.tree();
    let (path, column) = tree.path_at(diagnostic.line, diagnostic.column);
    let row = ["map.", "heights."]
        .iter()
        .find_map(|rows| path.strip_prefix(rows)?.parse().ok());
    // The first character of a row's text is its quotation mark.
    let cell = row.map(|y| Cell::new((column as i32 - 1).max(0), y));
    let places = tree.positions(editor.document.kind.fields());
    let within = |path: &str| {
        places
            .iter()
            .find(|place| place.is_within(path))
            .map(|place| place.at)
    };
    let on_road = || {
        Some(
            tree.curve(
                MapPosition::owner_of(&path)
                    .strip_prefix("roads.")?
                    .parse()
                    .ok()?,
            )?
            .middle(),
        )
    };
    let at = cell
        .map(Cell::centre)
        .or(within(&path))
        .or(within(MapPosition::owner_of(&path)))
        .or_else(on_road);
    if let Some(at) = at {
        rig.glide_to(editor.point(at));
    }
    editor.select(Some(path).filter(|path| !path.is_empty() && cell.is_none()));
    editor.pointer.beacon = at;
}
