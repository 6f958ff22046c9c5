//! A choice that the game waits for, as cards side by side: a reward, or an event on the road.

use bevy_egui::egui::{self, Align2, Color32, Context, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::drawn_buttons::focus;
use super::icons;
use super::panels::page_in;
use super::portrait::{self, Crop};
use super::{frames, paint, record_button, theme};
use crate::campaign::Order;
use crate::client::input::{Action, Prompts};
use crate::content::{Id, Model};

const CARD_WIDTH: f32 = 226.0;
const CARDS_IN_A_ROW: usize = 3;
const GAP: f32 = 10.0;
const PADDING: f32 = 12.0;
/// The radius of the medallion that holds a card's icon.
const MEDALLION: f32 = 46.0;
const PORTRAIT: f32 = 44.0;

pub(crate) struct Prompt {
    pub title: String,
    pub text: String,
    pub cards: Vec<ChoiceCard>,
}

pub(crate) struct ChoiceCard {
    /// A prize's icon, with its colour.
    pub icon: Option<(String, Color32)>,
    pub heading: String,
    /// What the choice does, a line at a time.
    pub lines: Vec<(String, Color32)>,
    /// The heroes who gain by the choice, whose portraits stand at the foot of the card.
    pub heroes: Vec<Id<Model>>,
    /// A card with no order cannot be chosen.
    pub order: Option<Order>,
}

/// Draws the prompt, and returns the order of the card that was clicked.
pub(super) fn draw<'a>(ctx: &Context, prompt: &'a Prompt) -> Option<&'a Order> {
    let columns = prompt.cards.len().clamp(2, CARDS_IN_A_ROW) as f32;
    let mut chosen = None;
    let is_a_prize = prompt.cards.iter().any(|card| card.icon.is_some());
    let area = egui::Area::new(egui::Id::new(&prompt.title));
    // An event leaves the road in view, and a prize takes the whole stage.
    let area = if is_a_prize {
        let (painter, screen) = (paint::under_panels(ctx), ctx.content_rect());
        painter.rect_filled(screen, 0.0, Color32::from_black_alpha(242));
        frames::glow(
            &painter,
            screen.center(),
            0.42 * screen.width(),
            theme::BORDER,
        );
        area.anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
    } else {
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -76.0))
    };
    let width = columns * (CARD_WIDTH + GAP) - GAP;
    page_in(area, ctx, (&prompt.title, theme::AMBER), width, |ui| {
        chosen = add_contents(ui, prompt)
    });
    chosen
}

fn add_contents<'a>(ui: &mut Ui, prompt: &'a Prompt) -> Option<&'a Order> {
    let mut chosen = None;
    let words = egui::Label::new(RichText::new(&prompt.text).size(16.0)).wrap();
    egui::ScrollArea::vertical()
        .id_salt(&prompt.title)
        .max_height(160.0)
        .min_scrolled_height(160.0)
        .show(ui, |ui| ui.add(words));
    ui.add_space(6.0);
    for (row, cards) in prompt.cards.chunks(CARDS_IN_A_ROW).enumerate() {
        let heights = cards.iter().map(|card| paint_card(ui, card, Rect::NOTHING));
        let size = vec2(CARD_WIDTH, heights.fold(0.0, f32::max));
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (i, card) in cards.iter().enumerate() {
                let is_clicked = add_card(ui, card, size, (row * CARDS_IN_A_ROW + i) as u8);
                chosen = chosen.or(card.order.as_ref().filter(|_| is_clicked));
            }
        });
    }
    chosen
}

fn add_card(ui: &mut Ui, card: &ChoiceCard, size: egui::Vec2, index: u8) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    record_button(ui, &card.heading, rect);
    focus(ui, false);
    let (fill, border) = match (card.order.is_some(), response.hovered()) {
        (true, true) => (theme::RAISED, Stroke::new(2.0, theme::AMBER)),
        (true, false) if card.icon.is_some() => (theme::SLATE, Stroke::new(1.0, theme::BRONZE)),
        (true, false) => (theme::RAISED, Stroke::new(1.0, theme::BORDER)),
        (false, _) => (theme::SLATE, Stroke::new(1.0, theme::BORDER)),
    };
    frames::plate(ui.painter(), rect, fill, border);
    let key = Prompts::of(ui.ctx()).name(Action::Skill(index));
    ui.painter().text(
        rect.right_bottom() - vec2(8.0, 5.0),
        Align2::RIGHT_BOTTOM,
        key,
        theme::body(12.0),
        theme::MUTED,
    );
    paint_card(ui, card, rect);
    response.clicked()
}

/// Paints a card's icon and words into `rect`, unless that is empty. Returns the height that they need.
fn paint_card(ui: &Ui, card: &ChoiceCard, rect: Rect) -> f32 {
    let ink = if card.order.is_some() {
        theme::TEXT
    } else {
        theme::MUTED
    };
    let lines = card
        .lines
        .iter()
        .map(|(line, color)| (line.as_str(), theme::body(14.0), *color));
    let mut height = PADDING;
    if let Some((icon, tint)) = &card.icon {
        if rect.is_positive() {
            let centre = rect.center_top() + vec2(0.0, PADDING + 1.4 * MEDALLION);
            frames::glow(
                ui.painter(),
                centre,
                1.75 * MEDALLION,
                tint.gamma_multiply(0.8),
            );
            frames::medallion(ui.painter(), centre, MEDALLION, *tint);
            icons::paint(ui.painter(), centre, icon, 1.4 * MEDALLION, *tint);
        }
        height += 3.0 * MEDALLION;
    }
    for (words, font, color) in [(
        card.heading.as_str(),
        theme::bold(if card.icon.is_some() { 20.0 } else { 16.0 }),
        ink,
    )]
    .into_iter()
    .chain(lines)
    {
        let galley = ui
            .painter()
            .layout(words.to_owned(), font, color, CARD_WIDTH - 2.0 * PADDING);
        let top = height;
        height += galley.size().y + 5.0;
        if rect.is_positive() {
            ui.painter()
                .galley(rect.min + vec2(PADDING, top), galley, color);
        }
    }
    for (i, model) in card
        .heroes
        .iter()
        .take(4)
        .enumerate()
        .filter(|_| rect.is_positive())
    {
        let corner = rect.left_bottom() + vec2(PADDING + i as f32 * (PORTRAIT + 2.0), -PADDING);
        let picture = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(PORTRAIT, PORTRAIT));
        frames::plate(ui.painter(), picture, theme::BACKDROP, Stroke::NONE);
        portrait::paint(ui.painter(), picture, model, Crop::Bust, Color32::WHITE);
    }
    height
        + PADDING
        + if card.heroes.is_empty() {
            0.0
        } else {
            PORTRAIT
        }
}
