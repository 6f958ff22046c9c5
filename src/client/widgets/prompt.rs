//! A choice that the game waits for, and the cards of an event on the road.

use bevy_egui::egui::{self, Align2, Color32, Context, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::drawn_buttons::focus;
use super::panels::page_in;
use super::tableau::Tableau;
use super::{frames, record_button, tableau, theme};
use crate::campaign::Order;
use crate::client::input::{Action, Prompts};
use crate::content::{Id, Model};

const CARD_WIDTH: f32 = 226.0;
const CARDS_IN_A_ROW: usize = 3;
const GAP: f32 = 10.0;
const PADDING: f32 = 12.0;

pub(crate) struct Prompt {
    pub title: String,
    pub text: String,
    pub cards: Vec<ChoiceCard>,
    /// The heroes who stand under the prizes, or in an event's picture.
    pub party: Vec<Id<Model>>,
    pub picture: Option<Tableau>,
}

#[derive(Clone)]
pub(crate) struct ChoiceCard {
    /// A prize's icon, with its colour.
    pub icon: Option<(String, Color32)>,
    pub heading: String,
    /// What the choice does, a line at a time.
    pub lines: Vec<(String, Color32)>,
    /// The heroes who gain by the choice.
    pub heroes: Vec<Id<Model>>,
    /// A card with no order cannot be chosen.
    pub order: Option<Order>,
}

impl Prompt {
    pub(super) fn is_a_prize(&self) -> bool {
        self.cards.iter().any(|card| card.icon.is_some())
    }
}

/// Draws an event, which leaves the road in view, and returns the order of the card that was clicked.
pub(super) fn draw<'a>(ctx: &Context, prompt: &'a Prompt) -> Option<&'a Order> {
    let columns = prompt.cards.len().clamp(2, CARDS_IN_A_ROW) as f32;
    let mut chosen = None;
    let area = egui::Area::new(egui::Id::new(&prompt.title))
        .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -76.0));
    let width = columns * (CARD_WIDTH + GAP) - GAP;
    page_in(area, ctx, (&prompt.title, theme::AMBER), width, |ui| {
        chosen = add_contents(ui, prompt)
    });
    chosen
}

fn add_contents<'a>(ui: &mut Ui, prompt: &'a Prompt) -> Option<&'a Order> {
    let mut chosen = None;
    // A second row of cards leaves a small window no room for a picture.
    if let Some(picture) = &prompt.picture
        && prompt.cards.len() <= CARDS_IN_A_ROW
    {
        tableau::add(ui, &prompt.party, picture);
    }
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

/// Paints a card's words into `rect`, unless that is empty. Returns the height that they need.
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
    let heading = (card.heading.as_str(), theme::bold(16.0), ink);
    for (words, font, color) in [heading].into_iter().chain(lines) {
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
    height + PADDING
}
