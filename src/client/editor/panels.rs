//! Where the editors' panels lie, and the small widgets that fill them.

use bevy::math::Vec2;
use bevy_egui::egui::{
    self, Align2, Context, Label, Response, RichText, ScrollArea, TextStyle, Ui, vec2,
};

use super::Editor;
use super::commands::Command;
use crate::client::widgets;
use crate::client::widgets::icons;
use crate::client::widgets::theme;

/// How far the panels reach in from each corner of the window.
pub(super) const TOP_LEFT: Vec2 = Vec2::new(226.0, 66.0);
pub(super) const BOTTOM_RIGHT: Vec2 = Vec2::new(306.0, 60.0);
/// The width of the gap at the window's edge and a frame's margins together.
const BORDERS: f32 = 32.0;

pub(super) fn left(ctx: &Context, contents: impl FnOnce(&mut Ui)) {
    side(ctx, "tools", Align2::LEFT_TOP, TOP_LEFT.x, contents);
}

pub(super) fn right(ctx: &Context, contents: impl FnOnce(&mut Ui)) {
    side(ctx, "form", Align2::RIGHT_TOP, BOTTOM_RIGHT.x, contents);
}

fn side(ctx: &Context, id: &str, anchor: Align2, reach: f32, contents: impl FnOnce(&mut Ui)) {
    let height = ctx.content_rect().height() - TOP_LEFT.y - BORDERS;
    widgets::panel(
        ctx,
        id,
        anchor,
        vec2(-10.0 * anchor.x().to_sign(), TOP_LEFT.y),
        |ui| {
            ui.set_width(reach - BORDERS);
            ui.set_max_height(height);
            compact(ui.style_mut());
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(height)
                .show(ui, contents);
        },
    );
}

pub(super) fn compact(style: &mut egui::Style) {
    for text in [TextStyle::Body, TextStyle::Button] {
        style.text_styles.insert(text, theme::body(13.5));
    }
    style.spacing.item_spacing = vec2(4.0, 4.0);
    style.spacing.button_padding = vec2(6.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.indent = 12.0;
    style.visuals.selection.bg_fill = theme::BORDER;
    let widgets = &mut style.visuals.widgets;
    widgets.inactive.weak_bg_fill = theme::RAISED;
    for lit in [&mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        (lit.weak_bg_fill, lit.bg_stroke.color, lit.expansion) = (theme::BORDER, theme::AMBER, 0.0);
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add(
        Label::new(
            RichText::new(text)
                .font(theme::bold(15.0))
                .color(theme::AMBER),
        )
        .truncate(),
    );
}

pub(super) fn muted_text(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).size(13.0).color(theme::MUTED)).wrap());
}

/// Adds a small button that is lit if it is chosen, and returns whether it was clicked.
pub(super) fn chip(ui: &mut Ui, label: &str, is_chosen: bool) -> bool {
    let button = match is_chosen {
        true => egui::Button::new(RichText::new(label).color(theme::SLATE)).fill(theme::AMBER),
        false => egui::Button::new(label),
    };
    named(ui.add(button), ui, label).clicked()
}

/// Adds a chip that asks for a command.
pub(super) fn command(ui: &mut Ui, editor: &mut Editor, command: Command) {
    if chip(ui, command.label(), false) {
        editor.commands.push((command, None));
    }
}

/// Adds chips side by side, of which one is `chosen`.
pub(super) fn chips<T: PartialEq>(
    ui: &mut Ui,
    chosen: &mut T,
    all: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) {
    ui.horizontal_wrapped(|ui| {
        for (label, value) in all {
            if chip(ui, label.as_ref(), *chosen == value) {
                *chosen = value;
            }
        }
    });
}

/// Adds a drop-down list, and returns the index of the item that was picked.
pub(super) fn drop_down(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    all: &[impl AsRef<str>],
) -> Option<usize> {
    let list = egui::ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(ui.available_width())
        .height(330.0)
        .truncate();
    let picked = list.popup_style(compact.into()).show_ui(ui, |ui| {
        let mut row =
            |label: &str| named(ui.selectable_label(label == shown, label), ui, label).clicked();
        all.iter().enumerate().fold(None, |picked, (i, label)| {
            row(label.as_ref()).then_some(i).or(picked)
        })
    });
    named(picked.response, ui, name);
    picked.inner.flatten()
}

/// Paints a name along the foot of a tile, cut to its width.
pub(super) fn caption(painter: &egui::Painter, tile: egui::Rect, name: &str) {
    let mut job =
        egui::text::LayoutJob::simple_singleline(name.into(), theme::body(11.5), theme::TEXT);
    job.wrap = egui::text::TextWrapping::truncate_at_width(tile.width() - 2.0);
    let label = painter.layout_job(job);
    let corner = tile.center_bottom() - label.size() * egui::vec2(0.5, 1.0) - egui::vec2(0.0, 2.0);
    painter.galley(corner, label, theme::TEXT);
}

/// Registers a widget under a name, so that a test can find it.
pub(super) fn named(response: Response, ui: &Ui, name: &str) -> Response {
    if ui.clip_rect().contains(response.rect.center()) {
        widgets::record_button(ui, name, response.rect);
    }
    response
}

/// Adds the heading of a collapsible section, and returns whether it was clicked.
pub(super) fn fold(ui: &mut Ui, label: &str, is_open: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 22.0), egui::Sense::CLICK);
    let ink = if is_open || response.hovered() {
        theme::AMBER
    } else {
        theme::TEXT
    };
    let caret = if is_open { "caret_down" } else { "caret_right" };
    icons::paint(
        ui.painter(),
        rect.left_center() + vec2(6.5, 0.0),
        caret,
        13.0,
        theme::MUTED,
    );
    ui.painter().text(
        rect.left_center() + vec2(18.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        theme::bold(14.0),
        ink,
    );
    named(response, ui, label).clicked()
}
