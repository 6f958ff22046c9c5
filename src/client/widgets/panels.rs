//! The panels that every screen is made of, and what goes in them.
//!
//! Panels are egui areas, since only those can be told from the map beneath them.

use bevy_egui::egui::{
    self, Align, Align2, Area, Color32, Context, Rect, RichText, Ui, Vec2, vec2,
};

use super::drawn_buttons::{focus, record_button};
use super::icons;
use super::{Button, Hud, frames, paint, portrait, shields, theme};
use crate::client::input::Prompts;
use crate::client::render::palette;
use crate::content::{Id, Model};

const EDGE: f32 = 10.0;
const HINT_HEIGHT: f32 = 22.0;
const PAGE_MARGIN: f32 = 22.0;
/// About how much of its corner a tip takes up, with the buttons under it.
pub(super) const TIP_ROOM: Vec2 = vec2(305.0, 220.0);

pub(crate) fn panel(
    ctx: &Context,
    id: &str,
    anchor: Align2,
    offset: Vec2,
    contents: impl FnOnce(&mut Ui),
) {
    Area::new(egui::Id::new(id))
        .anchor(anchor, offset)
        .fade_in(false)
        .show(ctx, |ui| {
            let rect = theme::panel_frame().show(ui, contents).response.rect;
            frames::fittings(&ui.ctx().layer_painter(ui.layer_id()), rect);
        });
}

/// Draws the panel of a dialogue, with the speaker's face on a shield beside the contents.
pub(crate) fn speech_panel(
    ctx: &Context,
    face: Option<&Id<Model>>,
    contents: impl FnOnce(&mut Ui),
) {
    const RADIUS: f32 = 52.0;
    const MARGIN: f32 = 16.0;

    let area = Area::new("talk".into()).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -16.0));
    area.fade_in(false).show(ctx, |ui| {
        let face = face.filter(|model| portrait::exists(ctx, model));
        theme::panel_frame().inner_margin(MARGIN).show(ui, |ui| {
            on_boards(ui, MARGIN, |ui| {
                ui.horizontal_top(|ui| {
                    if let Some(model) = face {
                        let centre = ui.cursor().min + Vec2::splat(RADIUS);
                        portrait::paint_framed(ui.painter(), centre, RADIUS, model);
                        ui.add_space(2.0 * RADIUS + 10.0);
                    }
                    ui.vertical(contents);
                });
            });
        });
    });
}

/// Draws a read-only panel in the lower left corner, or in the right one if that would hide any of the `heroes`.
pub(crate) fn tip_panel(ctx: &Context, hud: &Hud, heroes: &[Rect], contents: impl FnOnce(&mut Ui)) {
    const BUTTONS: f32 = Button::SHIELD_HEIGHT + HINT_HEIGHT + EDGE;
    /// In a narrower window, the corners are too near to the skills and the hint.
    const WIDE: f32 = 1260.0;

    let screen = ctx.content_rect();
    let is_in_the_way = |corner: Align2| {
        let room = corner.align_size_within_rect(TIP_ROOM, screen);
        heroes.iter().any(|hero| hero.intersects(room))
    };
    let (corner, inward, buttons) =
        match is_in_the_way(Align2::LEFT_BOTTOM) && !is_in_the_way(Align2::RIGHT_BOTTOM) {
            true => (Align2::RIGHT_BOTTOM, -EDGE, &hud.right),
            false => (Align2::LEFT_BOTTOM, EDGE, &hud.left),
        };
    let gap = match screen.width() > WIDE && buttons.is_empty() {
        true => EDGE,
        false => BUTTONS,
    };
    let area = Area::new("board".into()).anchor(corner, [inward, -gap]);
    read_only(area, "board", ctx, |ui| {
        let rect = theme::panel_frame().show(ui, contents).response.rect;
        frames::fittings(&ui.painter().with_clip_rect(rect), rect);
    });
}

/// Shows the area of this `id`. Clicks go through it, and it fades under the pointer.
fn read_only(area: Area, id: &str, ctx: &Context, contents: impl FnOnce(&mut Ui)) {
    let own = ctx.memory(|memory| memory.area_rect(egui::Id::new(id)));
    let under_pointer = own.zip(ctx.pointer_hover_pos());
    area.fade_in(false).interactable(false).show(ctx, |ui| {
        if under_pointer.is_some_and(|(own, pointer)| own.contains(pointer)) {
            ui.set_opacity(0.3);
        }
        contents(ui);
    });
}

/// Draws a modal page, which dims the scene and takes every click.
pub(crate) fn modal(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let modal = egui::Modal::new(egui::Id::new(title))
        .frame(theme::panel_frame().inner_margin(PAGE_MARGIN));
    modal
        .backdrop_color(Color32::from_black_alpha(110))
        .show(ctx, |ui| {
            page(ui, (title, theme::AMBER), width, |ui| {
                _ = ui.vertical_centered(contents)
            });
        });
}

/// Draws a page in an area, which leaves the rest of the screen in use.
pub(crate) fn page_in(
    area: Area,
    ctx: &Context,
    title: (&str, Color32),
    width: f32,
    contents: impl FnOnce(&mut Ui),
) {
    let frame = theme::panel_frame().inner_margin(PAGE_MARGIN);
    area.fade_in(false).show(ctx, |ui| {
        frame.show(ui, |ui| page(ui, title, width, contents))
    });
}

/// Fills a frame that has a margin of [`PAGE_MARGIN`] with boards, a heading and the contents.
fn page(ui: &mut Ui, title: (&str, Color32), width: f32, contents: impl FnOnce(&mut Ui)) {
    on_boards(ui, PAGE_MARGIN, |ui| {
        ui.set_width(width);
        ui.vertical_centered(|ui| heading(ui, title));
        contents(ui);
    });
}

/// Adds contents to a frame that has this `margin`, over boards and between beams.
fn on_boards(ui: &mut Ui, margin: f32, contents: impl FnOnce(&mut Ui)) {
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let boards = painter.add(egui::Shape::Noop);
    contents(ui);
    let rect = ui.min_rect().expand(margin);
    if ui.is_visible() {
        painter.set(boards, frames::boards(rect));
        frames::beams(&painter, rect);
    }
}

/// Adds the title of a page, over a braid.
fn heading(ui: &mut Ui, (title, color): (&str, Color32)) {
    let title = ui.label(RichText::new(title).font(theme::carved(30.0)).color(color));
    let (row, _) = ui.allocate_exact_size(vec2(title.rect.width(), 6.0), egui::Sense::hover());
    frames::braid(ui.painter(), row.translate(vec2(0.0, -4.0)));
}

pub(super) fn party_panel(ctx: &Context, cards: impl FnOnce(&mut Ui)) {
    Area::new("party".into())
        .anchor(Align2::LEFT_TOP, vec2(EDGE, EDGE))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            cards(ui);
        });
}

/// Draws the line that says what can be done next, under the buttons. Clicks go through it, and it fades under the pointer.
pub(crate) fn hint(ctx: &Context, text: &str, warning: bool) {
    let area = Area::new("hint".into()).anchor(Align2::CENTER_BOTTOM, Vec2::ZERO);
    read_only(area, "hint", ctx, |ui| {
        let text = RichText::new(Prompts::of(ctx).fill(text)).size(14.0);
        let fill = match warning {
            true => theme::DANGER_FILL,
            false => theme::SLATE,
        };
        let cloth = ui.painter().add(egui::Shape::Noop);
        let frame = egui::Frame::new().inner_margin(vec2(26.0, 3.0));
        let label = frame.show(ui, |ui| ui.add(egui::Label::new(text).extend()));
        ui.painter()
            .set(cloth, shields::sill(label.response.rect, fill));
    });
}

/// Draws buttons side by side, against an edge of the screen. Those in the middle hang on a longship.
pub(crate) fn button_row(ctx: &Context, anchor: Align2, buttons: impl FnOnce(&mut Ui)) {
    let gap = match anchor.y() {
        Align::BOTTOM => HINT_HEIGHT + 4.0,
        _ => 4.0,
    };
    let offset = -anchor.to_sign() * vec2(EDGE, gap);
    Area::new(egui::Id::new(("buttons", anchor)))
        .anchor(anchor, offset)
        .fade_in(false)
        .show(ctx, |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let row = ui.horizontal(buttons).response.rect;
            if anchor == Align2::CENTER_BOTTOM && ui.is_visible() {
                let hull = row.expand2(vec2(26.0, 4.0)).with_min_y(row.top() + 30.0);
                shields::longship(&paint::under_panels(ctx), hull);
            }
        });
}

/// Adds shields side by side, on a plank that bears their labels.
pub(crate) fn rack(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let slot = painter.add(egui::Shape::Noop);
    let row = ui.horizontal(buttons).response.rect;
    if ui.is_visible() {
        let plank = row.expand(4.0).with_min_y(row.top() + 34.0);
        painter.set(slot, shields::plank(plank));
    }
}

/// Adds a numbered dialogue answer, as tall as its words need.
pub(crate) fn choice(ui: &mut Ui, number: u8, text: &str) -> egui::Response {
    const INDENT: f32 = 32.0;

    let words = ui.painter().layout(
        text.to_owned(),
        theme::body(15.0),
        theme::TEXT,
        ui.available_width() - INDENT - 8.0,
    );
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), words.size().y + 12.0),
        egui::Sense::CLICK,
    );
    record_button(ui, text, rect);
    focus(ui, false);
    let border = if response.hovered() {
        theme::AMBER
    } else {
        theme::BORDER
    };
    let painter = ui.painter();
    painter.rect(
        rect,
        5.0,
        theme::RAISED,
        (1.0, border),
        egui::StrokeKind::Inside,
    );
    painter.text(
        rect.min + vec2(12.0, 6.0),
        Align2::LEFT_TOP,
        number,
        theme::bold(15.0),
        theme::AMBER,
    );
    painter.galley(rect.min + vec2(INDENT, 6.0), words, theme::TEXT);
    response
}

/// Adds a small checkbox row.
pub(crate) fn checkbox(ui: &mut Ui, label: &str, on: &mut bool) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 20.0), egui::Sense::CLICK);
    record_button(ui, label, rect);
    *on ^= response.clicked();
    let (icon, tint) = if *on {
        ("check_square", theme::AMBER)
    } else {
        ("square", theme::BORDER)
    };
    let ink = if response.hovered() {
        theme::AMBER
    } else {
        theme::TEXT
    };
    let (painter, left) = (ui.painter(), rect.left_center());
    icons::paint(painter, left + vec2(8.5, 0.0), icon, 17.0, tint);
    painter.text(
        left + vec2(23.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        theme::body(13.5),
        ink,
    );
}

pub(crate) fn fall_back_button() -> Button {
    Button::new("signpost", "Fall back")
        .wide()
        .tooltip("Return to the last place where the party stopped, as it was then.")
}

/// Adds an icon with words beside it that wrap.
pub(crate) fn fact(ui: &mut Ui, icon: &str, words: RichText) {
    ui.horizontal_top(|ui| {
        icons::add(ui, icon, 20.0, theme::AMBER);
        ui.add(egui::Label::new(words).wrap());
    });
}

/// Draws a heading and a column of text, on a shadow that fades into the scene on its right.
pub(crate) fn side_page(
    ctx: &Context,
    (heading, ink): (&str, Color32),
    contents: impl FnOnce(&mut Ui),
) {
    const WIDTH: f32 = 760.0;
    const STOPS: u32 = 24;

    let screen = ctx.content_rect();
    let mut shadow = egui::Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        let color =
            theme::color(palette::NIGHT).gamma_multiply(0.985 * (1.0 - share.powi(8)).powi(3));
        shadow.colored_vertex(screen.left_top() + vec2(WIDTH * share, 0.0), color);
        shadow.colored_vertex(screen.left_bottom() + vec2(WIDTH * share, 0.0), color);
    }
    for corner in 0..2 * STOPS {
        shadow.add_triangle(corner, corner + 1, corner + 2);
    }
    paint::under_panels(ctx).add(shadow);
    Area::new(egui::Id::new(heading))
        .anchor(Align2::LEFT_CENTER, vec2(56.0, -10.0))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.set_width(380.0);
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.add(
                egui::Label::new(
                    RichText::new(heading)
                        .font(theme::carved(if heading.chars().count() > 12 {
                            40.0
                        } else {
                            56.0
                        }))
                        .color(ink),
                )
                .extend(),
            );
            contents(ui);
        });
}
