//! The panels and buttons that every screen is made of.
//!
//! Panels are egui areas, since only those can be told from the map beneath them.

use bevy_egui::egui::{
    self, Align2, Area, Color32, Context, Pos2, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, Ui, Vec2, Widget, pos2, vec2,
};

use super::{paint, theme};
use crate::client::input::{Action, Taps};
use crate::content::UnitKind;

const EDGE: f32 = 10.0;

const MENU_BUTTON_WIDTH: f32 = 270.0;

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
        .show(ctx, |ui| theme::panel_frame().show(ui, contents));
}

/// Dims the scene, and takes every click.
pub(crate) fn modal(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let modal = egui::Modal::new(egui::Id::new(title)).frame(theme::panel_frame().inner_margin(22));
    modal
        .backdrop_color(Color32::from_black_alpha(110))
        .show(ctx, |ui| {
            ui.set_width(width);
            ui.vertical_centered(|ui| {
                ui.label(
                    RichText::new(title)
                        .font(theme::heading(26.0))
                        .color(theme::AMBER),
                );
                ui.add_space(8.0);
                contents(ui);
            });
        });
}

/// A name, some facts with their icons, and perhaps a few words under them.
pub(crate) fn top_bar(ctx: &Context, name: &str, facts: &[(&str, String)], words: Option<&str>) {
    panel(ctx, "top", Align2::CENTER_TOP, vec2(0.0, EDGE), |ui| {
        let row = ui.horizontal(|ui| {
            ui.label(
                RichText::new(name.chars().take(32).collect::<String>())
                    .font(theme::heading(18.0))
                    .color(theme::AMBER),
            );
            for (icon, fact) in facts {
                ui.add_space(10.0);
                ui.label(
                    RichText::new(theme::icon(icon))
                        .font(theme::icons(16.0))
                        .color(theme::MUTED),
                );
                ui.label(fact);
            }
        });
        if let Some(words) = words {
            ui.set_max_width(row.response.rect.width());
            ui.add(egui::Label::new(RichText::new(words).color(theme::MUTED).size(14.0)).wrap());
        }
    });
}

pub(crate) fn party_panel(ctx: &Context, cards: impl FnOnce(&mut Ui)) {
    Area::new("party".into())
        .anchor(Align2::LEFT_TOP, vec2(EDGE, EDGE))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            cards(ui);
        });
}

/// A line that says what can be done next.
pub(crate) fn hint(ctx: &Context, text: &str, warning: bool) {
    let above_buttons = vec2(0.0, -EDGE - Button::HEIGHT - 6.0);
    Area::new("hint".into())
        .anchor(Align2::CENTER_BOTTOM, above_buttons)
        .fade_in(false)
        .show(ctx, |ui| {
            let text = egui::Label::new(RichText::new(text).size(15.0)).extend();
            theme::panel_frame()
                .fill(if warning {
                    theme::DANGER_FILL
                } else {
                    theme::SLATE
                })
                .corner_radius(14)
                .inner_margin(vec2(14.0, 5.0))
                .show(ui, |ui| ui.add(text));
        });
}

/// Buttons side by side, against an edge of the screen.
pub(crate) fn button_row(ctx: &Context, anchor: Align2, buttons: impl FnOnce(&mut Ui)) {
    let offset = -anchor.to_sign() * EDGE;
    Area::new(egui::Id::new(("buttons", anchor)))
        .anchor(anchor, offset)
        .fade_in(false)
        .show(ctx, |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.horizontal(buttons);
        });
}

pub(crate) fn fall_back_button() -> Button<'static> {
    Button::new("signpost", "Fall back")
        .wide()
        .tip("Return to the last place where the party stopped, as it was then.")
}

/// The label and the centre of each button drawn since this was last called.
pub(crate) fn take_drawn_buttons(ctx: &Context) -> DrawnButtons {
    ctx.data_mut(|data| data.remove_temp(egui::Id::NULL))
        .unwrap_or_default()
}

type DrawnButtons = std::collections::BTreeMap<String, Pos2>;

pub(super) fn note_drawn(ui: &Ui, label: &str, rect: Rect) {
    if ui.is_visible() && !ui.is_sizing_pass() {
        ui.data_mut(|data| {
            data.get_temp_mut_or_default::<DrawnButtons>(egui::Id::NULL)
                .insert(label.to_owned(), rect.center())
        });
    }
}

/// An icon and a label, with its key beneath or beside them.
#[derive(Default)]
pub(crate) struct Button<'a> {
    icon: &'a str,
    label: &'a str,
    key: String,
    note: Option<String>,
    tip: Option<String>,
    primary: bool,
    dimmed: bool,
    wide: bool,
}

impl<'a> Button<'a> {
    const HEIGHT: f32 = 44.0;

    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            label,
            ..Self::default()
        }
    }

    pub fn key(self, action: Action) -> Self {
        Self {
            key: action.key_name(),
            ..self
        }
    }

    pub fn note(self, note: Option<String>) -> Self {
        Self { note, ..self }
    }

    /// Its first line is the heading, if it has several.
    pub fn tip(self, tip: impl Into<String>) -> Self {
        Self {
            tip: Some(tip.into()),
            ..self
        }
    }

    pub fn primary(self, primary: bool) -> Self {
        Self { primary, ..self }
    }

    /// It still takes a click, so that the game can say why not.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    /// For a column of buttons in a menu.
    pub fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    /// Adds it as another way to press `action`.
    pub fn tap(self, ui: &mut Ui, action: Action, taps: &mut Taps) {
        if ui.add(self.key(action)).clicked() {
            taps.press(action);
        }
    }
}

impl Widget for Button<'_> {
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
        let small = self
            .note
            .as_ref()
            .map_or(self.key.clone(), |note| format!("{} · {note}", self.key));
        let label = ui.painter().layout_no_wrap(
            self.label.to_owned(),
            theme::bold(if self.wide { 16.0 } else { 14.0 }),
            ink,
        );
        let small = ui.painter().layout_no_wrap(small, theme::body(12.0), faint);
        let width = if self.wide {
            MENU_BUTTON_WIDTH
        } else {
            52.0 + label.size().x.max(small.size().x)
        };
        let (rect, response) = ui.allocate_exact_size(vec2(width, Self::HEIGHT), Sense::CLICK);
        note_drawn(ui, self.label, rect);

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
        painter.rect(
            rect,
            5.0,
            fill,
            Stroke::new(1.0, border),
            StrokeKind::Inside,
        );
        painter.text(
            rect.left_center() + vec2(21.0, 0.0),
            Align2::CENTER_CENTER,
            theme::icon(self.icon),
            theme::icons(22.0),
            accent,
        );
        let (left, middle) = (rect.left() + 41.0, rect.center().y);
        if self.wide || self.key.is_empty() {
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

        let Some(tip) = self.tip else { return response };
        response.on_hover_ui(|ui| {
            ui.set_max_width(380.0);
            let (heading, rest) = tip.split_once('\n').unwrap_or(("", &tip));
            if !heading.is_empty() {
                ui.label(
                    RichText::new(heading)
                        .font(theme::heading(16.0))
                        .color(theme::AMBER),
                );
            }
            ui.label(RichText::new(rest).size(14.0));
        })
    }
}

pub(crate) struct HeroCard<'a> {
    pub kind: &'a UnitKind,
    /// Now, and at most.
    pub health: (u32, u32),
    pub selected: bool,
    /// In words, for its tooltip.
    pub statuses: Vec<String>,
    /// The moves that it has left, and whether it can act. `None` outside the party's turn.
    pub left: Option<(u8, bool)>,
}

impl Widget for HeroCard<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(176.0, 42.0), Sense::CLICK);
        note_drawn(ui, &self.kind.name, rect);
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
        painter.rect(rect, 6.0, fill, border, StrokeKind::Inside);
        painter.text(
            at(21.0, 21.0),
            Align2::CENTER_CENTER,
            theme::icon(if health == 0 {
                "skull"
            } else {
                &self.kind.icon
            }),
            theme::icons(23.0),
            accent,
        );
        painter.text(
            at(40.0, 14.0),
            Align2::LEFT_CENTER,
            &self.kind.name,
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
            at(41.0, 28.0),
            pos2(
                figures.left().min(rect.left() + 134.0) - 6.0,
                rect.top() + 33.0,
            ),
        );
        paint::bar(
            &painter,
            bar,
            health,
            most,
            if health * 3 <= most {
                theme::DANGER
            } else {
                theme::AMBER
            },
        );

        let about = [vec![self.kind.about.clone()], self.statuses]
            .concat()
            .join("\n");
        let Some((moves, can_act)) = self.left else {
            return response.on_hover_text(about);
        };
        let tokens = can_act
            .then_some("sword")
            .into_iter()
            .chain((0..moves).map(|_| "footprints"));
        for (i, icon) in tokens.enumerate() {
            painter.text(
                at(161.0 - 16.0 * i as f32, 14.0),
                Align2::CENTER_CENTER,
                theme::icon(icon),
                theme::icons(14.0),
                theme::TEXT,
            );
        }
        let action = if can_act { "its action" } else { "no action" };
        response.on_hover_text(format!(
            "{about}\nHas {} and {action} left.",
            super::counted(moves.into(), "move")
        ))
    }
}
