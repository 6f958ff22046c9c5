//! The button that every screen uses.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, Color32, Galley, Order, Painter, Rect, Response, RichText, Sense, Stroke, Ui,
    Vec2, Widget, pos2, vec2,
};

use super::drawn_buttons::focus;
use super::frames;
use super::hud::warning_is_up;
use super::icons;
use super::{record_button, shields, theme};
use crate::client::input::{Action, Prompts, Taps};

const MENU_BUTTON_WIDTH: f32 = 270.0;

const SHIELD_RADIUS: f32 = 22.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Form {
    #[default]
    Plate,
    /// A plate of one width, for a column of buttons in a menu.
    Wide,
    /// A round shield over its label, for the HUD.
    Shield,
}

/// An icon and a label, with its key beneath or beside them.
#[derive(Default)]
pub(crate) struct Button {
    icon: String,
    label: String,
    action: Option<Action>,
    note: Option<String>,
    tooltip: Option<String>,
    primary: bool,
    lit: bool,
    dimmed: bool,
    form: Form,
    is_focused: bool,
    column: Option<f32>,
}

impl Button {
    const HEIGHT: f32 = 44.0;
    pub(super) const SHIELD_HEIGHT: f32 = 66.0;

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

    /// Makes this the page's main button, which is lit.
    pub fn primary(self, primary: bool) -> Self {
        Self { primary, ..self }.lit(primary)
    }

    /// Lights the button, to show a choice that has been made.
    pub fn lit(self, lit: bool) -> Self {
        Self { lit, ..self }
    }

    /// Dims the button. It still takes a click, so that the game can say why it is refused.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    /// Makes the button wide, for a column of buttons in a menu.
    pub fn wide(self) -> Self {
        Self {
            form: Form::Wide,
            ..self
        }
    }

    /// Makes the button a round shield, unless it is wide. Its label needs a rack or the longship behind it.
    pub fn shield(self) -> Self {
        match self.form {
            Form::Wide => self,
            Form::Plate | Form::Shield => Self {
                form: Form::Shield,
                ..self
            },
        }
    }

    /// Gives a shield this width, and a second line for its label, so that a row of them is even.
    pub fn in_a_column(self, width: f32) -> Self {
        Self {
            column: Some(width),
            ..self
        }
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

/// The words of a button, laid out.
struct Words {
    label: Arc<Galley>,
    /// The key and the note.
    small: Arc<Galley>,
}

impl Button {
    /// Returns the colours of the label, of the small words and of the icon.
    fn inks(&self) -> [Color32; 3] {
        let faded = theme::MUTED.gamma_multiply(0.75);
        match (self.lit, self.dimmed, self.form) {
            (true, _, Form::Shield) => [theme::AMBER, theme::TEXT, theme::SLATE],
            (true, ..) => [theme::SLATE; 3],
            (false, true, Form::Shield) => [theme::MUTED, theme::MUTED, faded],
            (false, true, _) => [faded, faded, theme::BORDER],
            (false, false, Form::Shield) => [theme::TEXT; 3],
            (false, false, _) => [theme::TEXT, theme::MUTED, theme::AMBER],
        }
    }

    fn lay_out(&self, painter: &Painter, key: String) -> (Words, Vec2) {
        let [ink, faint, _] = self.inks();
        let small = match &self.note {
            Some(note) if key.is_empty() => note.clone(),
            Some(note) => format!("{key} · {note}"),
            None => key,
        };
        let size = match self.form {
            Form::Plate => 14.0,
            Form::Wide => 16.0,
            Form::Shield if self.column.is_some_and(|width| width < 84.0) => 11.5,
            Form::Shield => 13.0,
        };
        let mut label = painter.layout_no_wrap(self.label.clone(), theme::bold(size), ink);
        // A label breaks only between words, which egui's own wrapping does not promise.
        if self
            .column
            .is_some_and(|width| label.size().x > width - 8.0)
            && let Some((first, last)) = self.label.rsplit_once(' ')
        {
            let mut lines = LayoutJob::simple(
                format!("{first}\n{last}"),
                theme::bold(size),
                ink,
                f32::INFINITY,
            );
            lines.halign = Align::Center;
            label = painter.layout_job(lines);
        }
        let small = painter.layout_no_wrap(small, theme::body(12.0), faint);
        let size = match self.form {
            Form::Plate => vec2(57.0 + label.size().x.max(small.size().x), Self::HEIGHT),
            Form::Wide => vec2(MENU_BUTTON_WIDTH, Self::HEIGHT),
            Form::Shield if let Some(width) = self.column => {
                vec2(width, Self::SHIELD_HEIGHT + 15.0)
            }
            Form::Shield => {
                let widest = label.size().x.max(small.size().x);
                vec2((widest + 8.0).max(58.0), Self::SHIELD_HEIGHT)
            }
        };
        (Words { label, small }, size)
    }

    fn paint_plate(
        &self,
        painter: &Painter,
        rect: Rect,
        Words { label, small }: Words,
        (fill, border): (Color32, Color32),
    ) {
        frames::plate(painter, rect, fill, Stroke::new(1.0, border));
        let boss = rect.left_center() + vec2(21.0, 0.0);
        if !self.lit && !self.dimmed {
            painter.circle(boss, 16.0, theme::SLATE, Stroke::new(1.5, theme::BRONZE));
        }
        let [ink, faint, accent] = self.inks();
        icons::paint(painter, boss, &self.icon, 20.0, accent);
        let (left, middle) = (rect.left() + 43.0, rect.center().y);
        if self.form == Form::Wide || small.text().is_empty() {
            painter.galley(pos2(left + 4.0, middle - label.size().y / 2.0), label, ink);
            let corner = pos2(rect.right() - 12.0, middle) - small.size() * vec2(1.0, 0.5);
            painter.galley(corner, small, faint);
        } else {
            painter.galley(pos2(left, middle - label.size().y), label, ink);
            painter.galley(pos2(left, middle + 2.0), small, faint);
        }
    }

    fn paint_shield(
        &self,
        painter: &Painter,
        rect: Rect,
        Words { label, small }: Words,
        (fill, rim): (Color32, Color32),
    ) {
        let centre = rect.center_top() + vec2(0.0, SHIELD_RADIUS + 6.0);
        shields::shield(painter, centre, SHIELD_RADIUS, fill, rim);
        icons::paint(painter, centre, &self.icon, 25.0, self.inks()[2]);
        let first_line = label.rows.first().map_or(0.0, |row| row.height());
        let top =
            rect.center_top() + vec2(-label.rect.center().x, Self::SHIELD_HEIGHT - first_line);
        painter.galley(top, label, theme::TEXT);
        if !small.text().is_empty() {
            // A short key sits on the shield's shoulder, and a long one on its top.
            let shoulder = (SHIELD_RADIUS - 4.0 - small.size().x / 2.0).max(0.0);
            let place = Align2::CENTER_TOP
                .anchor_size(rect.center_top() + vec2(shoulder, 1.0), small.size());
            let tag = place.expand2(vec2(5.5, 1.0));
            frames::plate(painter, tag, theme::SLATE, Stroke::new(1.0, rim));
            painter.galley(place.min, small, theme::TEXT);
        }
    }
}

impl Widget for &Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let prompts = Prompts::of(ui.ctx());
        let key = self
            .action
            .map_or_else(String::new, |action| prompts.name(action));
        let (words, size) = self.lay_out(ui.painter(), key);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        record_button(ui, &self.label, rect);
        // The foreground layer means that the button is in a modal.
        if self.is_focused || self.form == Form::Wide || ui.layer_id().order == Order::Foreground {
            focus(ui, self.primary);
        }

        let (fill, border) = match (self.lit, self.dimmed, self.form) {
            (true, ..) => (theme::AMBER, theme::BORDER),
            (false, true, _) => (theme::SLATE, theme::BORDER),
            (false, false, Form::Shield) => (theme::SHIELD_PAINT, theme::BRONZE),
            (false, false, _) => (theme::RAISED, theme::BORDER),
        };
        let colors = match response.hovered() {
            true => (fill.lerp_to_gamma(Color32::WHITE, 0.12), theme::AMBER),
            false => (fill, border),
        };
        match self.form {
            Form::Shield => self.paint_shield(ui.painter(), rect, words, colors),
            Form::Plate | Form::Wide => self.paint_plate(ui.painter(), rect, words, colors),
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
