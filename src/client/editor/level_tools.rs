//! The level editor's tools, and the panel that chooses one.

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::commands::Command;
use super::palette::{self, Choice, Palette};
use super::probes::ProbeTool;
use super::{Editor, bot_runs, panels};
use crate::client::input::{Pointer, Taps};
use crate::client::state::{EditorRequest, Request};
use crate::client::widgets::{paint, theme};
use crate::edit::PaletteItem;
use crate::edit::map::BrushValue;
use crate::step::Queue;

/// The height of the window that the palette's page of tiles leaves to all else.
const ROUND_THE_TILES: f32 = 446.0;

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
    /// Whether a marquee selects only what stands on the ground.
    pub leaves_ground: bool,
    palette: Palette,
}

impl Tools {
    pub fn hint(&self) -> &'static str {
        match (&self.tool, self.brush) {
            (Tool::Select, _) => {
                "Choose a tile on the left, or drag to select and to move. Shift adds, and a right click has more."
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
    (mut taps, mut requests): (ResMut<Taps>, ResMut<Queue<Request>>),
) -> Result {
    let (ctx, editor) = (egui.ctx_mut()?, &mut *editor);
    let context = editor.context();
    let tiles = palette::tiles(
        PaletteItem::all(editor.document.tree(), &context),
        editor.placing.is_none(),
    );
    panels::left(ctx, |ui| {
        ui.horizontal(|ui| {
            panels::chips(ui, &mut editor.tools.tool, [("Select", Tool::Select)]);
            if editor.placing.is_none() && panels::chip(ui, "Dialogue", editor.shows_dialogue) {
                editor.shows_dialogue ^= true;
            }
        });
        let tools = &mut editor.tools;
        let page = (
            (ctx.content_rect().height() - ROUND_THE_TILES).max(70.0),
            tools.tool != Tool::Select,
        );
        tools.palette.thumbnails.begin_frame(&context.content);
        match tools.palette.draw(ui, &tiles, page, &mut taps) {
            Some(Choice::NewAsset(kind)) => {
                requests.push_back(Request::Edit(EditorRequest::NewNested(kind)))
            }
            Some(Choice::Tool(tool)) => {
                editor.shows_dialogue = false;
                tools.tool = match tool {
                    Tool::Place(item) => Tool::Place(item.fitted(&context.content)),
                    tool => tool,
                }
            }
            None => {}
        }
        let brushes = [Brush::Pencil, Brush::Rectangle, Brush::Fill];
        panels::chips(
            ui,
            &mut tools.brush,
            brushes.map(|it| (format!("{it:?}"), it)),
        );
        for (label, is_off) in [
            ("Select terrain too", &mut tools.leaves_ground),
            ("Baked cells and cliffs", &mut tools.hides_baked_cells),
        ] {
            let mut is_on = !*is_off;
            panels::named(ui.checkbox(&mut is_on, label), ui, label);
            *is_off = !is_on;
        }
        panels::command(ui, editor, Command::Pack);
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
