//! A hero's name, health and what it has left to do.

use bevy_egui::egui::{Align2, Color32, Rect, Response, Sense, Ui, Widget, vec2};

use super::hud::warning_is_up;
use super::icons;
use super::portrait;
use super::{HealthForecast, health};
use super::{record_button, shields, theme};
use crate::content::{Id, Model, UnitKind, counted};

/// The radius of the shield that holds the portrait.
const RADIUS: f32 = 27.0;

pub(crate) struct HeroCard {
    name: String,
    model: Id<Model>,
    /// The icon that the hero's token has too.
    icon: String,
    /// The current and the maximum health.
    health: (u32, u32),
    forecast: HealthForecast,
    selected: bool,
    /// An icon for the action and for each move that the hero has left.
    left: Vec<&'static str>,
    tooltip: String,
}

impl HeroCard {
    pub fn new(kind: &UnitKind, health: (u32, u32)) -> Self {
        Self {
            name: kind.name.clone(),
            model: kind.model.clone(),
            icon: if health.0 == 0 { "skull" } else { &kind.icon }.into(),
            health,
            forecast: HealthForecast::None,
            selected: false,
            left: Vec::new(),
            tooltip: kind.about.clone(),
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self
        }
    }

    pub fn with_forecast(self, forecast: HealthForecast) -> Self {
        Self { forecast, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Adds a line to the card's tooltip.
    pub fn add_tooltip_line(&mut self, line: &str) {
        self.tooltip.extend(["\n", line]);
    }

    /// Shows what the hero has left to do in the party's turn.
    pub fn show_left(&mut self, moves: u8, can_act: bool) {
        let icons = can_act
            .then_some("sword")
            .into_iter()
            .chain((0..moves).map(|_| "footprints"));
        self.left = icons.collect();
        let action = if can_act { "its action" } else { "no action" };
        self.add_tooltip_line(&format!(
            "Has {} and {action} left.",
            counted(moves.into(), "move")
        ));
    }
}

impl Widget for &HeroCard {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(158.0, 2.0 * RADIUS), Sense::CLICK);
        record_button(ui, &self.name, rect);
        let (health, most) = self.health;
        let (fill, ink, accent) = match (self.selected, health) {
            (true, _) => (theme::AMBER, theme::SLATE, theme::SLATE),
            (false, 0) => (theme::SLATE, theme::BORDER, theme::BORDER),
            (false, _) => (theme::SLATE, theme::TEXT, theme::AMBER),
        };
        let at = |x: f32, y: f32| rect.min + vec2(x, y);
        let tab = rect.right_center() - vec2(13.0, 0.0);
        health::tab(ui.painter(), tab, self.forecast);
        let painter = ui.painter().with_clip_rect(rect);
        let flag = Rect::from_min_max(at(RADIUS, 9.0), rect.right_bottom() - vec2(1.0, 9.0));
        shields::pennant(&painter, flag, fill, theme::BORDER);

        let centre = at(RADIUS, RADIUS);
        let color = if health * 3 <= most {
            theme::DANGER
        } else {
            theme::AMBER
        };
        health::ring(
            &painter,
            (centre, RADIUS),
            self.health,
            self.forecast,
            color,
        );
        let tint = if health == 0 {
            theme::BORDER
        } else {
            Color32::WHITE
        };
        portrait::paint_round(&painter, centre, 0.74 * RADIUS, &self.model, tint);
        icons::paint(&painter, at(64.0, 19.0), &self.icon, 14.0, accent);
        for (words, font, place) in [
            (self.name.clone(), theme::bold(14.0), at(74.0, 19.0)),
            (
                format!("{health}/{most}"),
                theme::body(12.0),
                at(57.0, 36.0),
            ),
        ] {
            painter.text(place, Align2::LEFT_CENTER, words, font, ink);
        }
        for (i, icon) in self.left.iter().enumerate() {
            icons::paint(&painter, at(139.0 - 13.0 * i as f32, 36.0), icon, 13.0, ink);
        }
        if warning_is_up(ui.ctx()) {
            response
        } else {
            response.on_hover_text(&self.tooltip)
        }
    }
}
