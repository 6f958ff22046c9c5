//! The level editor's tools, and the panel that chooses one.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::Ui;

use super::probes::ProbeTool;
use super::{Editor, bot_runs, panels};
use crate::client::input::Pointer;
use crate::client::widgets;
use crate::client::widgets::{paint, theme};
use crate::edit::map::BrushValue;
use crate::edit::{PaletteItem, title};
use crate::grid::Terrain;

#[derive(Clone, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Select,
    Paint(BrushValue),
    Place(PaletteItem),
    Probe(ProbeTool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Brush {
    #[default]
    Pencil,
    Rectangle,
    Fill,
}

#[derive(Default)]
pub(super) struct Tools {
    pub tool: Tool,
    pub brush: Brush,
    pub hides_baked_cells: bool,
    /// What the probe under the pointer has found.
    pub reading: String,
    /// The open group of tools. Only one is open at a time, so that the panel stays short.
    group: &'static str,
}

impl Tools {
    pub fn hint(&self) -> &'static str {
        match (&self.tool, self.brush) {
            (Tool::Select, _) => {
                "Choose a tool on the left, or drag what is on the map. WASD pans, and the wheel zooms."
            }
            (Tool::Paint(_), Brush::Fill) => {
                "Click a patch to fill it. Right-click puts the brush down."
            }
            (Tool::Paint(_), _) => "Drag to paint. Right-click puts the brush down.",
            (Tool::Place(item), _) => item.hint(),
            (Tool::Probe(_), _) => {
                "Point at a cell. It is tried with the selected hero, or else the first."
            }
        }
    }
}

pub(super) fn draw(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    pointer: Res<Pointer>,
) -> Result {
    let (ctx, editor) = (egui.ctx_mut()?, &mut *editor);
    let items = PaletteItem::all(editor.content());
    panels::left(ctx, |ui| {
        let tools = &mut editor.tools;
        panels::chips(ui, &mut tools.tool, [("Select and move", Tool::Select)]);
        if is_open(ui, tools, "Terrain") {
            brushes(
                ui,
                tools,
                Terrain::ALL.map(|it| (format!("{it:?}"), BrushValue::Terrain(it))),
            );
        }
        if is_open(ui, tools, "Height") {
            brushes(
                ui,
                tools,
                (0..=9).map(|it: u8| (it.to_string(), BrushValue::Height(it))),
            );
        }
        for group in items.chunk_by(|a, b| a.group == b.group) {
            if is_open(ui, tools, group[0].group) {
                panels::chips(
                    ui,
                    &mut tools.tool,
                    group.iter().map(|it| (&it.label, Tool::Place(it.clone()))),
                );
            }
        }
        if is_open(ui, tools, "Probes") {
            panels::chips(
                ui,
                &mut tools.tool,
                ProbeTool::ALL.map(|it| (format!("{it:?}"), Tool::Probe(it))),
            );
        }
        let mut shows = !tools.hides_baked_cells;
        widgets::checkbox(ui, "Baked cells and cliffs", &mut shows);
        tools.hides_baked_cells = !shows;
        bot_runs::draw(ui, editor);
    });
    if let (Tool::Probe(_), Some(at)) = (&editor.tools.tool, pointer.on_map()) {
        let at = paint::pos(at - Vec2::Y * 30.0);
        paint::outlined(
            &paint::under_panels(ctx),
            at,
            &editor.tools.reading,
            theme::bold(15.0),
            theme::TEXT,
            1.0,
        );
    }
    Ok(())
}

fn is_open(ui: &mut Ui, tools: &mut Tools, group: &'static str) -> bool {
    let is_open = tools.group == group;
    if panels::fold(ui, &title(group), is_open) {
        tools.group = if is_open { "" } else { group };
    }
    is_open
}

fn brushes(ui: &mut Ui, tools: &mut Tools, values: impl IntoIterator<Item = (String, BrushValue)>) {
    panels::chips(
        ui,
        &mut tools.tool,
        values
            .into_iter()
            .map(|(label, value)| (label, Tool::Paint(value))),
    );
    panels::chips(
        ui,
        &mut tools.brush,
        [Brush::Pencil, Brush::Rectangle, Brush::Fill].map(|it| (format!("{it:?}"), it)),
    );
}
