//! A hero's name, health and what it has left to do.

use bevy_egui::egui::{Align2, Color32, Rect, Response, Sense, Stroke, Ui, Widget, pos2, vec2};

use super::hud::warning_is_up;
use super::icons;
use super::portrait::{self, Crop};
use super::{HealthForecast, health};
use super::{frames, record_button, theme};
use crate::content::{Id, Model, UnitKind, counted};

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
        let (rect, response) = ui.allocate_exact_size(vec2(176.0, 42.0), Sense::CLICK);
        record_button(ui, &self.name, rect);
        let (health, most) = self.health;
        let (ink, accent) = if health == 0 {
            (theme::BORDER, theme::BORDER)
        } else {
            (theme::TEXT, theme::AMBER)
        };
        let (fill, border) = if self.selected {
            (theme::RAISED, Stroke::new(2.0, theme::AMBER))
        } else {
            (theme::SLATE, Stroke::new(1.0, theme::BORDER))
        };
        let painter = ui.painter().with_clip_rect(rect);
        let at = |x: f32, y: f32| rect.min + vec2(x, y);
        frames::plate(&painter, rect, fill, border);
        let picture = Rect::from_min_max(at(3.0, 3.0), at(39.0, 39.0));
        frames::plate(&painter, picture, theme::BACKDROP, Stroke::NONE);
        portrait::paint(
            &painter,
            picture,
            &self.model,
            Crop::Bust,
            if health == 0 {
                theme::BORDER
            } else {
                Color32::WHITE
            },
        );
        icons::paint(&painter, at(50.0, 14.0), &self.icon, 14.0, accent);
        painter.text(
            at(60.0, 14.0),
            Align2::LEFT_CENTER,
            &self.name,
            theme::bold(14.0),
            ink,
        );
        let figures = painter.text(
            at(168.0, 30.0),
            Align2::RIGHT_CENTER,
            format!("{health}/{most}"),
            theme::body(12.0),
            theme::MUTED,
        );
        let bar = Rect::from_min_max(
            at(45.0, 28.0),
            pos2(
                figures.left().min(rect.left() + 134.0) - 6.0,
                rect.top() + 33.0,
            ),
        );
        health::tab(
            ui.painter(),
            rect.right_center() + vec2(3.0, 0.0),
            self.forecast,
        );
        health::bar(
            &painter,
            bar,
            self.health,
            self.forecast,
            if health * 3 <= most {
                theme::DANGER
            } else {
                theme::AMBER
            },
        );

        for (i, icon) in self.left.iter().enumerate() {
            icons::paint(
                &painter,
                at(163.0 - 14.0 * i as f32, 14.0),
                icon,
                14.0,
                theme::TEXT,
            );
        }
        if warning_is_up(ui.ctx()) {
            response
        } else {
            response.on_hover_text(&self.tooltip)
        }
    }
}
