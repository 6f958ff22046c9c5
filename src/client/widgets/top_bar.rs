//! The bar at the top of the screen: the place, its facts, the objectives and the bosses.
//!
//! It grows sideways before it grows down, since what lies under it is then mostly wilderness.

use bevy_egui::egui::{
    self, Align2, Area, Color32, Context, Margin, Painter, Rect, RichText, Stroke, Ui, vec2,
};

use super::hud::{Hud, ObjectiveLine};
use super::{frames, icons, shields, theme};
use crate::client::input::Prompts;

/// The least width that a briefing wraps at.
const LEAST_WIDTH: f32 = 740.0;
/// A row of more letters would run into the party's cards. Each icon counts as a few.
const MAX_ROW_LETTERS: usize = 109;
const LETTERS_PER_ICON: usize = 5;

pub(super) fn draw(ctx: &Context, hud: &Hud) {
    let margin = Margin {
        left: 16,
        right: 16,
        top: 4,
        bottom: 14,
    };
    Area::new("top".into())
        .anchor(Align2::CENTER_TOP, vec2(0.0, 0.0))
        .fade_in(false)
        .show(ctx, |ui| {
            let painter = ctx.layer_painter(ui.layer_id());
            let board = painter.add(egui::Shape::Noop);
            let frame = egui::Frame::new().inner_margin(margin);
            let rect = frame.show(ui, |ui| add_contents(ui, hud)).response.rect;
            if ui.is_visible() {
                painter.set(board, shields::lintel(rect.with_min_y(-2.0)));
                shields::carve_lintel(&painter, rect);
            }
        });
}

fn add_contents(ui: &mut Ui, hud: &Hud) {
    ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
    let place: String = hud.place.chars().take(32).collect();
    let facts = hud.facts.iter().map(|(_, text)| letters(text));
    let heading = 3 * place.chars().count() / 2 + facts.sum::<usize>();
    let rows = rows(heading, &hud.objectives);
    for (i, row) in rows.into_iter().enumerate() {
        ui.horizontal(|ui| {
            if i == 0 {
                let name = RichText::new(&place).font(theme::carved(20.0));
                ui.label(name.color(theme::AMBER));
                ui.add_space(8.0);
                for (icon, text) in &hud.facts {
                    add_fact(ui, icon, text, theme::TEXT);
                }
            }
            for line in row {
                add_fact(ui, line.icon, &line.text, line.color);
                if line.is_optional {
                    ui.label(RichText::new("optional").color(theme::MUTED).size(12.0));
                }
            }
        });
    }
    if let Some(words) = &hud.briefing {
        ui.set_max_width(ui.min_rect().width().max(LEAST_WIDTH));
        let words = RichText::new(Prompts::of(ui.ctx()).fill(words));
        ui.add(egui::Label::new(words.color(theme::MUTED).size(13.5)).wrap());
    }
    for (name, health, full) in &hud.bosses {
        let size = vec2(ui.min_rect().width(), 22.0);
        let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        paint_boss(ui.painter(), rect, name, (*health, *full));
    }
}

/// Paints a boss's health as a notched blade between two beasts' heads.
fn paint_boss(painter: &Painter, rect: Rect, name: &str, (health, full): (u32, u32)) {
    const NOTCHES: u8 = 10;

    let frame = rect.shrink2(vec2(22.0, 1.0));
    frames::plate(
        painter,
        frame,
        Color32::BLACK,
        Stroke::new(1.5, theme::BRONZE),
    );
    let bar = frame.shrink2(vec2(5.0, 3.0));
    let left = bar.with_max_x(bar.left() + bar.width() * health as f32 / full as f32);
    painter.rect_filled(left, 0.0, theme::DANGER_FILL);
    let shade = theme::DANGER_FILL.lerp_to_gamma(Color32::BLACK, 0.3);
    painter.rect_filled(left.with_min_y(left.center().y), 0.0, shade);
    for notch in 1..NOTCHES {
        let x = bar.left() + bar.width() * f32::from(notch) / f32::from(NOTCHES);
        painter.vline(
            x,
            bar.bottom() - 3.0..=bar.bottom() + 2.0,
            (2.0, theme::BRONZE),
        );
    }
    for (end, head, inward) in [
        (rect.left_center(), "prow_left", 11.0),
        (rect.right_center(), "prow_right", -11.0),
    ] {
        icons::paint(painter, end + vec2(inward, 0.0), head, 26.0, theme::BRONZE);
    }
    let inside = bar.shrink2(vec2(6.0, 0.0));
    painter.text(
        inside.left_center(),
        Align2::LEFT_CENTER,
        name,
        theme::carved(16.0),
        theme::TEXT,
    );
    let figures = format!("{health} / {full}");
    painter.text(
        inside.right_center(),
        Align2::RIGHT_CENTER,
        figures,
        theme::bold(14.0),
        theme::TEXT,
    );
}

fn add_fact(ui: &mut Ui, icon: &str, text: &str, color: Color32) {
    let tint = if color == theme::TEXT {
        theme::BRONZE
    } else {
        color
    };
    icons::add(ui, icon, 16.0, tint);
    ui.label(RichText::new(text).color(color).size(14.0));
    ui.add_space(6.0);
}

fn letters(text: &str) -> usize {
    text.chars().count() + LETTERS_PER_ICON
}

/// Breaks the objectives into rows. The first row already holds `heading` letters.
fn rows(heading: usize, objectives: &[ObjectiveLine]) -> Vec<Vec<&ObjectiveLine>> {
    let (mut rows, mut row, mut used) = (Vec::new(), Vec::new(), heading);
    for line in objectives {
        let own = letters(&line.text) + usize::from(line.is_optional) * "optional".len();
        if used + own > MAX_ROW_LETTERS {
            rows.push(std::mem::take(&mut row));
            used = 0;
        }
        row.push(line);
        used += own;
    }
    rows.push(row);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objectives_fill_each_row_before_they_begin_another() {
        let lines = [30, 40, 40, 60].map(|length| ObjectiveLine {
            icon: "skull",
            color: theme::TEXT,
            text: "a".repeat(length),
            is_optional: false,
        });
        let counts = |heading| Vec::from_iter(rows(heading, &lines).iter().map(Vec::len));
        assert_eq!(counts(50), [1, 2, 1]);
        assert_eq!(counts(90), [0, 2, 1, 1]);
    }
}
