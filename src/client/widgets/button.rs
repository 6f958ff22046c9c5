//! The button that every screen uses.

use bevy_egui::egui::{Color32, Order, Response, RichText, Sense, Stroke, Ui, Widget, pos2, vec2};

use super::drawn_buttons::focus;
use super::frames;
use super::hud::warning_is_up;
use super::icons;
use super::{record_button, theme};
use crate::client::input::{Action, Prompts, Taps};

const MENU_BUTTON_WIDTH: f32 = 270.0;

/// An icon and a label, with its key beneath or beside them.
#[derive(Default)]
pub(crate) struct Button {
    icon: String,
    label: String,
    action: Option<Action>,
    note: Option<String>,
    tooltip: Option<String>,
    primary: bool,
    dimmed: bool,
    wide: bool,
    is_focused: bool,
}

impl Button {
    pub(super) const HEIGHT: f32 = 44.0;

    pub fn new(icon: &str, label: &str) -> Self {
        Self {
            icon: icon.into(),
            label: label.into(),
            ..Self::default()
        }
    }

    pub fn key(self, action: Action) -> Self {
        Self {
            action: Some(action),
            ..self
        }
    }

    pub fn note(self, note: Option<String>) -> Self {
        Self { note, ..self }
    }

    /// Sets the tooltip. If it has several lines, the first is its heading.
    pub fn tooltip(self, tooltip: impl Into<String>) -> Self {
        Self {
            tooltip: Some(tooltip.into()),
            ..self
        }
    }

    pub fn primary(self, primary: bool) -> Self {
        Self { primary, ..self }
    }

    /// Dims the button. It still takes a click, so that the game can say why it is refused.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    /// Makes the button wide, for a column of buttons in a menu.
    pub fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    /// Makes a gamepad's pointer jump to the button when it appears, as it does to a menu's main
    /// button.
    pub fn focused(self, is_focused: bool) -> Self {
        Self { is_focused, ..self }
    }

    /// Adds the button as another way to press `action`.
    pub fn tap(self, ui: &mut Ui, action: Action, taps: &mut Taps) {
        if ui.add(self.key(action)).clicked() {
            taps.press(action);
        }
    }
}

impl Widget for Button {
    fn ui(self, ui: &mut Ui) -> Response {
        ui.add(&self)
    }
}

impl Widget for &Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let (ink, faint, accent) = match (self.primary, self.dimmed) {
            (true, _) => (theme::SLATE, theme::SLATE, theme::SLATE),
            (false, true) => (
                theme::MUTED.gamma_multiply(0.7),
                theme::MUTED.gamma_multiply(0.8),
                theme::BORDER,
            ),
            (false, false) => (theme::TEXT, theme::MUTED, theme::AMBER),
        };
        let prompts = Prompts::of(ui.ctx());
        let key = self
            .action
            .map_or_else(String::new, |action| prompts.name(action));
        let small = match &self.note {
            Some(note) if key.is_empty() => note.clone(),
            Some(note) => format!("{key} · {note}"),
            None => key,
        };
        let has_one_line = self.wide || small.is_empty();
        let label = ui.painter().layout_no_wrap(
            self.label.clone(),
            theme::bold(if self.wide { 16.0 } else { 14.0 }),
            ink,
        );
        let small = ui.painter().layout_no_wrap(small, theme::body(12.0), faint);
        let width = if self.wide {
            MENU_BUTTON_WIDTH
        } else {
            52.0 + label.size().x.max(small.size().x)
        };
        let (rect, response) = ui.allocate_exact_size(vec2(width, Button::HEIGHT), Sense::CLICK);
        record_button(ui, &self.label, rect);
        // The foreground layer means that the button is in a modal.
        if self.is_focused || self.wide || ui.layer_id().order == Order::Foreground {
            focus(ui, self.primary);
        }

        let fill = if self.primary {
            theme::AMBER
        } else if self.dimmed {
            theme::SLATE
        } else {
            theme::RAISED
        };
        let (fill, border) = if response.hovered() {
            (fill.lerp_to_gamma(Color32::WHITE, 0.12), theme::AMBER)
        } else {
            (fill, theme::BORDER)
        };
        let painter = ui.painter();
        frames::plate(painter, rect, fill, Stroke::new(1.0, border));
        let boss = rect.left_center() + vec2(21.0, 0.0);
        if !self.primary && !self.dimmed {
            painter.circle(boss, 16.0, theme::SLATE, Stroke::new(1.5, theme::BRONZE));
        }
        icons::paint(painter, boss, &self.icon, 20.0, accent);
        let (left, middle) = (rect.left() + 43.0, rect.center().y);
        if has_one_line {
            painter.galley(pos2(left + 4.0, middle - label.size().y / 2.0), label, ink);
            painter.galley(
                pos2(
                    rect.right() - 12.0 - small.size().x,
                    middle - small.size().y / 2.0,
                ),
                small,
                faint,
            );
        } else {
            painter.galley(pos2(left, middle - label.size().y), label, ink);
            painter.galley(pos2(left, middle + 2.0), small, faint);
        }

        let Some(tooltip) = self.tooltip.as_ref().filter(|_| !warning_is_up(ui.ctx())) else {
            return response;
        };
        response.on_hover_ui(|ui| {
            ui.set_max_width(380.0);
            let tooltip = prompts.fill(tooltip);
            let (heading, rest) = tooltip.split_once('\n').unwrap_or(("", &tooltip));
            if !heading.is_empty() {
                ui.label(
                    RichText::new(heading)
                        .font(theme::bold(16.0))
                        .color(theme::AMBER),
                );
            }
            ui.label(RichText::new(rest).size(14.0));
        })
    }
}
