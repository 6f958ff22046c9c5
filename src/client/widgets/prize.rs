//! The choice of a prize, which takes the whole screen: a banner for each, with its heroes beneath it.

use bevy_egui::egui::{
    self, Align, Align2, Color32, Context, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui,
    pos2, vec2,
};

use super::drawn_buttons::focus;
use super::portrait::{self, Crop};
use super::prompt::{ChoiceCard, Prompt};
use super::{frames, icons, paint, record_button, theme};
use crate::campaign::Order;
use crate::client::input::{Action, Prompts};
use crate::client::render::{hash_noise, palette};

const BANNER: egui::Vec2 = vec2(244.0, 392.0);
const GAP: f32 = 44.0;
/// The height of the beam that the banners hang from, below the top of the stage.
const BEAM: f32 = 104.0;
const STAGE_HEIGHT: f32 = 720.0;
const MEDALLION: f32 = 54.0;
const FIGURE: f32 = 190.0;

/// Draws the prizes, and returns the order of the one that was clicked.
pub(super) fn draw<'a>(ctx: &Context, prompt: &'a Prompt) -> Option<&'a Order> {
    let screen = ctx.content_rect();
    let width = prompt.cards.len() as f32 * (BANNER.x + GAP) - GAP;
    let top = (screen.center().y - STAGE_HEIGHT / 2.0).max(0.0);
    let banners =
        Align2::CENTER_TOP.anchor_size(pos2(screen.center().x, top + BEAM), vec2(width, BANNER.y));
    let painter = paint::under_panels(ctx);
    paint_night(&painter, screen, banners.bottom() + 0.62 * FIGURE);
    for (words, font, color, y) in [
        (&prompt.title, theme::bold(40.0), theme::AMBER, 38.0),
        (&prompt.text, theme::body(16.0), theme::TEXT, 76.0),
    ] {
        let at = pos2(screen.center().x, top + y);
        painter.text(at, Align2::CENTER_CENTER, words, font, color);
    }
    let mut chosen = None;
    egui::Area::new("prizes".into())
        .fixed_pos(banners.min)
        .fade_in(false)
        .show(ctx, |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            ui.horizontal_top(|ui| {
                for (card, index) in prompt.cards.iter().zip(0..) {
                    let is_clicked = add_banner(ui, card, index);
                    chosen = chosen.or(card.order.as_ref().filter(|_| is_clicked));
                }
            });
            frames::headed_beam(
                &ctx.layer_painter(ui.layer_id()),
                banners.expand2(vec2(24.0, 0.0)),
            );
        });
    chosen
}

/// Paints the northern lights over mountains, and snow from `horizon` down.
fn paint_night(painter: &Painter, screen: Rect, horizon: f32) {
    const COLUMNS: i32 = 32;

    let x = |i: i32| screen.left() + screen.width() * i as f32 / COLUMNS as f32;
    // Each band is a row of strips, from a colour at one height to a colour at another.
    let band = |edges: &dyn Fn(i32) -> [(f32, Color32); 2]| {
        let mut mesh = Mesh::default();
        for i in 0..=COLUMNS {
            for (y, color) in edges(i) {
                mesh.colored_vertex(pos2(x(i), y), color);
            }
        }
        (0..2 * COLUMNS as u32).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
        painter.add(mesh);
    };
    let [night, shadow, snow, glow] = [
        palette::NIGHT,
        palette::SHADOW,
        palette::SNOW,
        palette::GLOW,
    ]
    .map(theme::color);
    let dusk = night.lerp_to_gamma(shadow, 0.35);
    band(&|_| [(screen.top(), night), (horizon, dusk)]);
    let hem = |i: i32| horizon * (0.5 + 0.13 * (0.33 * i as f32).sin());
    let light = |i: i32| {
        glow.gamma_multiply(0.3 + 0.3 * hash_noise(i, 0, 1))
            .additive()
    };
    band(&|i| {
        [
            (hem(i) - 0.45 * horizon, Color32::TRANSPARENT),
            (hem(i), light(i)),
        ]
    });
    band(&|i| [(hem(i), light(i)), (hem(i) + 16.0, Color32::TRANSPARENT)]);
    let peak = |i: i32| horizon - 30.0 - 70.0 * hash_noise(i / 2, 0, 2) - 30.0 * (i % 2) as f32;
    band(&|i| [(peak(i), shadow), (horizon + 12.0, dusk)]);
    let drift = |i: i32| horizon + 8.0 * (0.4 * i as f32).sin();
    band(&|i| {
        [
            (drift(i), shadow.lerp_to_gamma(snow, 0.6)),
            (screen.bottom(), shadow),
        ]
    });
}

fn add_banner(ui: &mut Ui, card: &ChoiceCard, index: u8) -> bool {
    let (rect, response) = ui.allocate_exact_size(BANNER, Sense::CLICK);
    record_button(ui, &card.heading, rect);
    focus(ui, false);
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let (icon, tint) = card.icon.clone().unwrap_or_default();
    let (dye, hem) = match response.hovered() {
        true => (0.3, Stroke::new(3.5, theme::AMBER)),
        false => (0.18, Stroke::new(2.0, theme::BRONZE)),
    };
    let point = vec2(0.0, 34.0);
    let cloth = vec![
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom() - point,
        rect.center_bottom(),
        rect.left_bottom() - point,
    ];
    painter.add(Shape::convex_polygon(
        cloth,
        theme::SLATE.lerp_to_gamma(tint, dye),
        hem,
    ));
    let centre = rect.center_top() + vec2(0.0, 1.9 * MEDALLION);
    frames::glow(&painter, centre, 1.6 * MEDALLION, tint);
    frames::medallion(&painter, centre, MEDALLION, tint);
    icons::paint(&painter, centre, &icon, 1.45 * MEDALLION, tint);

    let lines = card
        .lines
        .iter()
        .map(|(line, color)| (line, theme::body(14.0), *color));
    let mut at = centre + vec2(0.0, 1.7 * MEDALLION);
    for (words, font, color) in [(&card.heading, theme::bold(22.0), theme::TEXT)]
        .into_iter()
        .chain(lines)
    {
        let mut job = egui::text::LayoutJob::simple(words.clone(), font, color, BANNER.x - 24.0);
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let height = galley.size().y;
        painter.galley(at, galley, color);
        at.y += height + 5.0;
    }
    let key = Prompts::of(ui.ctx()).name(Action::Skill(index));
    let stud = rect.center_bottom() - vec2(0.0, 18.0);
    painter.text(
        stud,
        Align2::CENTER_CENTER,
        key,
        theme::bold(15.0),
        theme::AMBER,
    );
    paint_heroes(
        &painter,
        rect.center_bottom() + vec2(0.0, FIGURE + 6.0),
        card,
    );
    response.clicked()
}

/// Paints those who gain by a prize side by side, with their feet on a level with `at`.
fn paint_heroes(painter: &Painter, at: Pos2, card: &ChoiceCard) {
    let count = card.heroes.len() as f32;
    let side = FIGURE / count.powf(0.35);
    for (i, model) in card.heroes.iter().enumerate() {
        let feet = at + vec2((i as f32 - (count - 1.0) / 2.0) * BANNER.x / count, 0.0);
        let shade = Color32::from_black_alpha(110);
        painter.add(Shape::ellipse_filled(
            feet - vec2(0.0, 8.0),
            vec2(0.3, 0.07) * side,
            shade,
        ));
        let picture = Align2::CENTER_BOTTOM.anchor_size(feet, vec2(side, side));
        portrait::paint(painter, picture, model, Crop::WholeFigure, Color32::WHITE);
    }
}
