//! The token that stands for a hero or an ally in a fight: its icon, its health and its forecast, on
//! a line that leads to its body.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::icons;
use super::{HealthForecast, health, theme};

const SIZE: Vec2 = vec2(58.0, 29.0);

pub(crate) struct Token {
    pub icon: String,
    pub color: Color32,
    /// The current and the maximum health.
    pub health: (u32, u32),
    pub forecast: HealthForecast,
    pub is_selected: bool,
    /// The part of the screen that the unit's body takes up.
    pub body: Rect,
    /// The middle of the token, which [`place`] chooses.
    pub at: Pos2,
}

impl Token {
    pub fn rect(&self) -> Rect {
        Rect::from_center_size(self.at, SIZE)
    }
}

/// Puts each token over its unit's head or, if it would hide another token or another of their
/// units there, in the nearest place that is clear.
pub(crate) fn place(tokens: &mut [Token]) {
    tokens.sort_by(|a, b| a.body.top().total_cmp(&b.body.top()));
    let bodies: Vec<Rect> = tokens.iter().map(|token| token.body).collect();
    let mut taken: Vec<Rect> = Vec::new();
    for token in tokens {
        let (body, half) = (token.body, SIZE / 2.0 + vec2(3.0, 3.0));
        let usual = body.center_top() - vec2(0.0, half.y);
        let rows = [
            usual.y,
            body.center().y,
            body.bottom() + half.y,
            usual.y - 2.0 * half.y,
            body.bottom() + 3.0 * half.y,
        ];
        let aside = body.width() / 2.0 + half.x;
        let columns = [0.0, -0.6, 0.6, -1.0, 1.0, -2.0, 2.0].map(|share| usual.x + share * aside);
        let cost = |&at: &Pos2| {
            let rect = Rect::from_center_size(at, 2.0 * half);
            let hidden = taken
                .iter()
                .chain(&bodies)
                .map(|other| overlap(rect, *other));
            hidden.sum::<f32>() + at.distance(body.center()) + 0.2 * at.distance(usual)
        };
        let places = rows.into_iter().flat_map(|y| columns.map(|x| pos2(x, y)));
        token.at = places
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(usual);
        taken.push(token.rect());
    }
}

pub(super) fn overlap(a: Rect, b: Rect) -> f32 {
    let shared = a.intersect(b).size().max(Vec2::ZERO);
    shared.x * shared.y
}

pub(super) fn draw_all(painter: &Painter, tokens: &[Token]) {
    for token in tokens {
        let end = token.body.shrink2(token.body.size() * 0.2).clamp(token.at);
        for (width, color) in [(6.0, theme::SLATE), (2.4, Color32::WHITE)] {
            painter.line_segment([token.at, end], Stroke::new(width, color));
            painter.circle_filled(end, width / 2.0 + 1.0, color);
        }
    }
    for token in tokens {
        draw(painter, token);
    }
}

fn draw(painter: &Painter, token: &Token) {
    let ((fill, ink), figure) = (token.forecast.colors(), token.forecast.figure());
    let rect = token
        .rect()
        .shrink2(vec2(if figure.is_some() { 0.0 } else { 11.0 }, 0.0));
    let border = if token.is_selected {
        Stroke::new(2.5, theme::AMBER)
    } else {
        Stroke::new(1.5, Color32::WHITE)
    };
    painter.rect_filled(rect.expand(1.5), 6.0, theme::SLATE);
    painter.rect(rect, 5.0, fill, border, StrokeKind::Inside);
    let row = rect.top() + 12.0;
    let icon = if figure.is_some() {
        rect.left() + 12.0
    } else {
        rect.center().x
    };
    icons::paint(painter, pos2(icon, row), &token.icon, 17.0, ink);
    if let Some(figure) = figure {
        let size = if figure.chars().count() > 3 {
            11.0
        } else {
            14.0
        };
        painter.text(
            pos2(rect.left() + 38.0, row),
            Align2::CENTER_CENTER,
            figure,
            theme::figures(size),
            ink,
        );
    }
    if matches!(token.forecast, HealthForecast::Falls { .. }) {
        painter.circle(
            rect.right_top(),
            9.0,
            theme::SLATE,
            Stroke::new(1.5, Color32::WHITE),
        );
        icons::paint(painter, rect.right_top(), "skull", 14.0, Color32::WHITE);
    }
    let bar = Rect::from_min_max(
        rect.left_bottom() + vec2(5.0, -7.0),
        rect.right_bottom() - vec2(5.0, 4.0),
    );
    health::bar(painter, bar, token.health, token.forecast, token.color);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tokens_of_a_huddle_hide_neither_each_other_nor_any_hero() {
        for cells in [
            [(0, 0), (1, 0), (0, 1), (1, 1)],
            [(0, 0), (0, 1), (0, 2), (0, 3)],
            [(0, 0), (1, 0), (2, 0), (3, 0)],
        ] {
            let mut tokens = cells.map(|(x, y): (u8, u8)| Token {
                icon: String::new(),
                color: Color32::WHITE,
                health: (1, 1),
                forecast: HealthForecast::None,
                is_selected: false,
                body: Rect::from_min_size(
                    pos2(f32::from(x) * 52.0, f32::from(y) * 40.0),
                    vec2(34.0, 48.0),
                ),
                at: Pos2::ZERO,
            });
            place(&mut tokens);
            for (i, token) in tokens.iter().enumerate() {
                assert!(
                    tokens[..i]
                        .iter()
                        .all(|other| !other.rect().intersects(token.rect())),
                    "{cells:?}"
                );
                assert!(
                    tokens
                        .iter()
                        .all(|other| !other.body.intersects(token.rect())),
                    "{cells:?}"
                );
            }
        }
    }
}
