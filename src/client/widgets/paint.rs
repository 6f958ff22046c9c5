//! Helpers that paint over the scene. What they paint takes no clicks.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::math::Vec2;
use bevy_egui::egui::{self, Galley};
use bevy_egui::egui::{
    Align2, Color32, Context, FontId, LayerId, Painter, Pos2, Rect, Stroke, StrokeKind, pos2, vec2,
};

use super::token::overlap;
use super::{frames, theme};
use crate::client::input::Prompts;

const TOOLTIP_WIDTH: f32 = 290.0;
const PADDING: f32 = 9.0;
/// The height that the top bar usually takes.
const TOP_BAR: f32 = 64.0;
/// The forecast's tabs stand out this far beside the party's panel.
const FORECAST_TAB: f32 = 40.0;

pub(crate) fn under_panels(ctx: &Context) -> Painter {
    ctx.layer_painter(LayerId::background())
}

pub(crate) fn pos(pixel: Vec2) -> Pos2 {
    pos2(pixel.x, pixel.y)
}

pub(crate) fn bar(painter: &Painter, rect: Rect, value: u32, max: u32, color: Color32) {
    painter.rect_filled(rect.expand(1.5), 2.0, Color32::from_rgb(0x0c, 0x11, 0x18));
    painter.rect_filled(
        rect.with_max_x(rect.left() + rect.width() * value as f32 / max as f32),
        1.0,
        color,
    );
}

/// Paints text with a dark outline, so that it is readable on snow and on water alike.
pub(crate) fn outlined(
    painter: &Painter,
    at: Pos2,
    text: &str,
    font: FontId,
    color: Color32,
    opacity: f32,
) {
    let galley = painter.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
    let corner = at - galley.size() / 2.0;
    for side in crate::grid::DIRECTIONS {
        let offset = side.as_vec2().normalize() * 2.0;
        painter.galley(
            corner + vec2(offset.x, offset.y),
            galley.clone(),
            // The eight copies add up, so they must fade sooner than the text, or it would turn brown.
            theme::SLATE.gamma_multiply(opacity.powi(5)),
        );
    }
    painter.galley(corner, galley, color.gamma_multiply(opacity));
}

/// Paints an ellipse whose colour changes outwards. Each stop has a share of the `radii`, and the colour there.
pub(crate) fn radial_gradient(
    painter: &Painter,
    centre: Pos2,
    radii: egui::Vec2,
    stops: &[(f32, Color32)],
) {
    const STEPS: u32 = 24;

    let mut mesh = egui::Mesh::default();
    for pair in stops.windows(2) {
        let first = mesh.vertices.len() as u32;
        for step in 0..=STEPS {
            let way = egui::Vec2::angled(TAU * step as f32 / STEPS as f32) * radii;
            for &(share, color) in pair {
                mesh.colored_vertex(centre + way * share, color);
            }
        }
        (first..first + 2 * STEPS).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
    }
    painter.add(mesh);
}

pub(crate) fn badge(painter: &Painter, at: Pos2, text: String, fill: Color32) {
    let galley = painter.layout_no_wrap(text, theme::figures(13.0), Color32::WHITE);
    let rect = Rect::from_center_size(at, vec2(galley.size().x + 7.0, 19.0));
    painter.rect(
        rect,
        9.0,
        fill,
        Stroke::new(1.0, Color32::WHITE),
        StrokeKind::Outside,
    );
    painter.galley(at - galley.size() / 2.0, galley, Color32::WHITE);
}

pub(crate) struct TooltipLine(String, FontId, Color32);

impl TooltipLine {
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn title(text: impl Into<String>) -> Self {
        Self(text.into(), theme::bold(14.0), theme::TEXT)
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self(text.into(), theme::body(13.0), theme::MUTED)
    }

    pub fn accent(text: impl Into<String>) -> Self {
        Self(text.into(), theme::bold(13.0), theme::AMBER)
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self(text.into(), theme::bold(13.0), theme::DANGER)
    }
}

/// Paints a tooltip beside the pointer, on the side where it is on the screen and hides the least of
/// `keep_clear`. It keeps out from under the panels, which are drawn over it, and off the `card`.
pub(crate) fn tooltip(
    painter: &Painter,
    pointer: Pos2,
    lines: &[TooltipLine],
    keep_clear: &[Rect],
    card: Rect,
) {
    const GAP: f32 = 40.0;
    let (galleys, size) = lay_out(painter, lines);
    let (screen, mut panels) = (painter.clip_rect(), panel_rects(painter.ctx()));
    panels.push(card);
    let corners = [
        Align2::LEFT_BOTTOM,
        Align2::RIGHT_BOTTOM,
        Align2::LEFT_TOP,
        Align2::RIGHT_TOP,
        Align2::CENTER_BOTTOM,
        Align2::CENTER_TOP,
    ];
    let rects = [1.0, 1.6, 2.5, 3.6]
        .map(|gaps| gaps * GAP)
        .into_iter()
        .flat_map(|gap| {
            corners.map(|corner| corner.anchor_size(pointer - corner.to_sign() * gap, size))
        });
    let best = rects.min_by_key(|&rect| cost(rect, screen, &panels, keep_clear));
    paint_tooltip(painter, best.unwrap_or(screen), galleys);
}

/// Paints a card in the corner where it hides least, and never under the pointer. Returns where it is.
pub(super) fn corner_card(
    painter: &Painter,
    pointer: Pos2,
    lines: &[TooltipLine],
    keep_clear: &[Rect],
) -> Rect {
    let (galleys, size) = lay_out(painter, lines);
    let (screen, mut panels) = (painter.clip_rect(), panel_rects(painter.ctx()));
    panels.push(Rect::from_center_size(pointer, vec2(80.0, 80.0)));
    let room = screen.shrink2(vec2(10.0, 100.0));
    let corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
    let rects = corners
        .into_iter()
        .map(|corner| corner.align_size_within_rect(size, room));
    let best = rects
        .min_by_key(|&rect| cost(rect, screen, &panels, keep_clear))
        .unwrap_or(room);
    paint_tooltip(painter, best, galleys);
    best
}

/// Returns how much of a tooltip could not be seen, and then how much of `keep_clear` it would hide.
fn cost(rect: Rect, screen: Rect, panels: &[Rect], keep_clear: &[Rect]) -> [u32; 2] {
    let shared = |others: &[Rect]| others.iter().map(|&it| overlap(rect, it)).sum::<f32>();
    let unseen = shared(panels) + rect.area() - overlap(rect, screen);
    [unseen, shared(keep_clear)].map(|area| area.round() as u32)
}

pub(super) fn panel_rects(ctx: &Context) -> Vec<Rect> {
    ctx.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter();
        layers
            .filter(|layer| layer.order == egui::Order::Middle)
            .filter_map(|layer| memory.area_rect(layer.id))
            .map(|rect| rect.expand2(vec2(FORECAST_TAB, 0.0)))
            .collect()
    })
}

/// Paints a tooltip with the given corner on `at`, unless that would put it under the top bar.
pub(crate) fn tooltip_at(painter: &Painter, at: Pos2, corner: Align2, lines: &[TooltipLine]) {
    let (galleys, size) = lay_out(painter, lines);
    let rect = corner.anchor_size(at, size);
    let rect = rect.translate(vec2(0.0, (TOP_BAR - rect.top()).max(0.0)));
    paint_tooltip(painter, rect, galleys);
}

/// Lays a tooltip's lines out, and returns them with the size of its box.
fn lay_out(painter: &Painter, lines: &[TooltipLine]) -> (Vec<Arc<Galley>>, egui::Vec2) {
    let prompts = Prompts::of(painter.ctx());
    let galley = |TooltipLine(text, font, color): &TooltipLine| {
        painter.layout(
            prompts.fill(text),
            font.clone(),
            *color,
            TOOLTIP_WIDTH - 2.0 * PADDING,
        )
    };
    let galleys: Vec<_> = lines.iter().map(galley).collect();
    let size = galleys.iter().fold(vec2(0.0, -2.0), |size, galley| {
        vec2(size.x.max(galley.size().x), size.y + galley.size().y + 2.0)
    });
    (galleys, size + vec2(2.0, 2.0) * PADDING)
}

fn paint_tooltip(painter: &Painter, rect: Rect, galleys: Vec<Arc<Galley>>) {
    if galleys.is_empty() {
        return;
    }
    painter.rect_filled(rect, 0.0, theme::SLATE);
    frames::fittings(painter, rect);
    let mut at = rect.min + vec2(PADDING, PADDING);
    for galley in galleys {
        let height = galley.size().y;
        painter.galley(at, galley, theme::TEXT);
        at.y += height + 2.0;
    }
}
