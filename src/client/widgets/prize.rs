//! The choice of a prize, which takes the whole screen: a banner for each, over the party.

use bevy_egui::egui::{self, Align, Align2, Context, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::drawn_buttons::focus;
use super::prompt::{ChoiceCard, Prompt};
use super::{frames, paint, portrait, record_button, stage, theme};
use crate::campaign::Order;
use crate::client::input::{Action, Prompts};

pub(super) const BANNER: egui::Vec2 = vec2(244.0, 392.0);
const GAP: f32 = 44.0;
/// The height of the beam that the banners hang from, below the top of the stage.
const BEAM: f32 = 104.0;
const STAGE_HEIGHT: f32 = 720.0;
pub(super) const MEDALLION: f32 = 54.0;
/// The radius of the portrait, on a banner's point, of each hero who gains by it.
const BUST: f32 = 22.0;
pub(super) const FIGURE: f32 = 190.0;

/// Draws the prizes, and returns the order of the one that was clicked.
pub(super) fn draw<'a>(ctx: &Context, prompt: &'a Prompt) -> Option<&'a Order> {
    let screen = ctx.content_rect();
    let width = prompt.cards.len() as f32 * (BANNER.x + GAP) - GAP;
    let top = (screen.center().y - STAGE_HEIGHT / 2.0).max(0.0);
    let banners =
        Align2::CENTER_TOP.anchor_size(pos2(screen.center().x, top + BEAM), vec2(width, BANNER.y));
    let painter = paint::under_panels(ctx);
    stage::paint_night(&painter, screen, banners.bottom() + 0.62 * FIGURE);
    let feet = banners.center_bottom() + vec2(0.0, FIGURE + 22.0);
    stage::paint_figures(
        &painter,
        feet,
        3.0 * BANNER.x,
        0.92 * FIGURE,
        &prompt.party,
        stage::Pose::AtRest,
    );
    for (words, font, color, y) in [
        (&prompt.title, theme::carved(42.0), theme::AMBER, 38.0),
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
    frames::medallion(&painter, centre, MEDALLION, (&icon, tint));

    let lines = card
        .lines
        .iter()
        .map(|(line, color)| (line, theme::body(14.0), *color));
    let mut at = centre + vec2(0.0, 1.7 * MEDALLION);
    for (words, font, color) in [(&card.heading, theme::carved(23.0), theme::TEXT)]
        .into_iter()
        .chain(lines)
    {
        // The last two words stay together, or a number could have a line to itself.
        let words = words
            .rsplit_once(' ')
            .map_or(words.clone(), |(most, last)| format!("{most}\u{a0}{last}"));
        let mut job = egui::text::LayoutJob::simple(words, font, color, BANNER.x - 24.0);
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let height = galley.size().y;
        painter.galley(at, galley, color);
        at.y += height + 5.0;
    }
    let key = Prompts::of(ui.ctx()).name(Action::Skill(index));
    let stud = rect.center_bottom() - vec2(0.0, 32.0);
    painter.text(
        stud,
        Align2::CENTER_CENTER,
        key,
        theme::bold(15.0),
        theme::AMBER,
    );
    let last = card.heroes.len() as f32 - 1.0;
    for (i, model) in card.heroes.iter().enumerate() {
        let centre = rect.center_bottom() + vec2((i as f32 - last / 2.0) * 1.9 * BUST, 6.0);
        portrait::paint_framed(&painter, centre, BUST, model);
    }
    response.clicked()
}
