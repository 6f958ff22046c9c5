//! The token that stands for a hero, an ally or a boss in a fight: its icon, its health and its forecast, on
//! a line that leads to its body.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::icons;
use super::{HealthForecast, health, shields, theme};

/// A token is small, since in a melee it lies on some other unit.
const RADIUS: f32 = 12.0;
const SIZE: Vec2 = vec2(2.0 * RADIUS + 6.0, 2.0 * RADIUS);
const TAG_SIZE: Vec2 = vec2(26.0, 15.0);
/// The cost, in hidden pixels, of a place that is nearer to another hero than to the token's own.
const MISLEADING: f32 = 90.0;

pub(crate) struct Token {
    pub icon: String,
    pub color: Color32,
    /// The current and the maximum health.
    pub health: (u32, u32),
    pub forecast: HealthForecast,
    pub is_selected: bool,
    pub look: TokenLook,
    pub scale: f32,
    /// The part of the screen that the unit's body takes up.
    pub body: Rect,
    /// The middle of the token, which [`place`] chooses.
    pub at: Pos2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TokenLook {
    /// A hidden token still keeps labels and tooltips off its unit.
    Hidden,
    /// Only the forecast's number shows.
    Tag,
    Whole,
}

impl Token {
    fn is_shown(&self) -> bool {
        self.look != TokenLook::Hidden
    }

    fn size(&self) -> Vec2 {
        match self.look {
            TokenLook::Tag => TAG_SIZE,
            TokenLook::Hidden | TokenLook::Whole => SIZE * self.scale,
        }
    }

    fn rect(&self) -> Rect {
        Rect::from_center_size(self.at, self.size())
    }

    /// Returns the parts of the screen that the unit and its token take up.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        [self.body]
            .into_iter()
            .chain(self.is_shown().then(|| self.rect()))
    }
}

/// Puts each token over its unit's head or, if it would hide another token, another of their
/// units or one of the `others` there, in the nearest place that is clear. Each of those has the cost of hiding a pixel of it.
pub(crate) fn place(tokens: &mut [Token], others: &[(Rect, f32)]) {
    tokens.sort_by(|a, b| a.body.top().total_cmp(&b.body.top()));
    let bodies = tokens.iter().map(|token| (token.body, 1.0));
    let mut taken = Vec::from_iter(bodies.chain(others.iter().copied()));
    let middles = Vec::from_iter(tokens.iter().map(|token| token.body.center()));
    for token in tokens.iter_mut().filter(|it| it.is_shown()) {
        let (body, half) = (token.body, token.size() / 2.0 + vec2(3.0, 3.0));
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
                .map(|&(other, cost)| cost * overlap(rect, other));
            let own = at.distance(body.center());
            let misleads = middles.iter().any(|it| it.distance(at) < own);
            hidden.sum::<f32>() + own + 0.2 * at.distance(usual) + MISLEADING * f32::from(misleads)
        };
        let places = rows.into_iter().flat_map(|y| columns.map(|x| pos2(x, y)));
        token.at = places
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(usual);
        taken.push((token.rect(), 1.0));
    }
}

pub(super) fn overlap(a: Rect, b: Rect) -> f32 {
    let shared = a.intersect(b).size().max(Vec2::ZERO);
    shared.x * shared.y
}

pub(super) fn draw_all(painter: &Painter, tokens: &[Token]) {
    let shown = tokens.iter().filter(|it| it.is_shown());
    for token in shown.clone() {
        let end = token.body.shrink2(token.body.size() * 0.2).clamp(token.at);
        match token.look {
            // A tag has a short point, since a line would seem to be stuck through the body.
            TokenLook::Tag => {
                let way = (end - token.at).normalized();
                let tip = way * 9.0 + way * TAG_SIZE / 3.5;
                let corners = [tip, way.rot90() * 6.0, way.rot90() * -6.0].map(|it| token.at + it);
                let (fill, _) = token.forecast.colors();
                painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::NONE));
            }
            TokenLook::Hidden | TokenLook::Whole => {
                for (width, color) in [(4.5, theme::SLATE), (2.0, token.color)] {
                    painter.line_segment([token.at, end], Stroke::new(width, color));
                }
            }
        }
    }
    for token in shown {
        let (place, align) = match token.look {
            TokenLook::Whole => {
                draw_disc(painter, token);
                (
                    token.at + vec2(0.6, -0.2) * RADIUS * token.scale,
                    Align2::LEFT_BOTTOM,
                )
            }
            TokenLook::Hidden | TokenLook::Tag => (token.at, Align2::CENTER_CENTER),
        };
        if let Some(figure) = token.forecast.figure() {
            let (fill, ink) = token.forecast.colors();
            let words = painter.layout_no_wrap(figure, theme::figures(12.0), ink);
            let rect = align.anchor_size(place, words.size());
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 2.0, fill);
            painter.galley(rect.min, words, ink);
        }
    }
}

fn draw_disc(painter: &Painter, token: &Token) {
    let Token { at, forecast, .. } = *token;
    let radius = RADIUS * token.scale;
    if token.is_selected {
        shields::disc(painter, at, radius + 4.5, theme::AMBER);
    }
    health::ring(
        painter,
        (at, radius + 2.0),
        token.health,
        forecast,
        Color32::WHITE,
    );
    shields::disc(painter, at, 0.76 * radius, token.color);
    let icon = match forecast {
        HealthForecast::Falls { .. } => "skull",
        HealthForecast::None
        | HealthForecast::Pending
        | HealthForecast::Unhurt
        | HealthForecast::Hurt { .. } => &token.icon,
    };
    icons::paint(painter, at, icon, radius + 1.0, theme::SLATE);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tokens_of_a_huddle_hide_no_token_no_hero_and_no_target() {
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
                look: TokenLook::Whole,
                scale: 1.0,
                body: Rect::from_min_size(
                    pos2(f32::from(x) * 52.0, f32::from(y) * 40.0),
                    vec2(34.0, 48.0),
                ),
                at: Pos2::ZERO,
            });
            let target = tokens[0].body.translate(vec2(0.0, -40.0));
            place(&mut tokens, &[(target, 1.0)]);
            for (i, token) in tokens.iter().enumerate() {
                assert!(!token.rect().intersects(target), "{cells:?}");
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
