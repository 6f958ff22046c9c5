//! Draws a hero's or an ally's health with what ending the turn would cost it.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, pos2, vec2};

use super::{paint, theme};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum HealthForecast {
    /// There is no turn to end.
    #[default]
    None,
    Pending,
    Unhurt,
    Hurt {
        damage: u32,
        left: u32,
    },
    Falls {
        damage: u32,
    },
}

impl HealthForecast {
    /// Returns the damage as a signed number, if there is any to tell of.
    pub fn figure(self) -> Option<String> {
        match self {
            Self::Hurt { damage, .. } | Self::Falls { damage } => Some(format!("−{damage}")),
            Self::None | Self::Pending | Self::Unhurt => None,
        }
    }

    /// Returns the fill and the ink of a label. A death is dark on light, so that it stands out
    /// without colour.
    pub fn colors(self) -> (Color32, Color32) {
        match self {
            Self::Falls { .. } => (Color32::WHITE, theme::DANGER_FILL),
            Self::Hurt { .. } => (theme::DANGER_FILL, Color32::WHITE),
            Self::None | Self::Pending | Self::Unhurt => (theme::SLATE, theme::TEXT),
        }
    }
}

/// Paints a health bar, with stripes over the part that would be lost.
pub(super) fn bar(
    painter: &Painter,
    rect: Rect,
    (health, most): (u32, u32),
    forecast: HealthForecast,
    color: Color32,
) {
    let left = match forecast {
        // A victory may heal, and a bar never shows more than there is now.
        HealthForecast::Hurt { damage, left } if left > health => health.saturating_sub(damage),
        HealthForecast::Hurt { left, .. } => left,
        HealthForecast::Falls { .. } => 0,
        HealthForecast::None | HealthForecast::Pending | HealthForecast::Unhurt => health,
    };
    paint::bar(painter, rect, left.min(most), most, color);
    let x_of = |value: u32| rect.left() + rect.width() * value as f32 / most as f32;
    let mut x = x_of(left) + 1.0;
    while x <= x_of(health) {
        painter.vline(x, rect.y_range(), Stroke::new(1.3, theme::DANGER));
        x += 2.6;
    }
}

/// Paints a forecast in words, with the middle of its left side on `at`.
pub(super) fn tab(painter: &Painter, at: Pos2, forecast: HealthForecast) {
    let (fill, ink) = forecast.colors();
    let (words, font) = match (forecast, forecast.figure()) {
        (HealthForecast::None, _) => return,
        (HealthForecast::Falls { .. }, Some(figure)) => {
            (format!("{figure} FALLS"), theme::figures(17.0))
        }
        (_, Some(figure)) => (figure, theme::figures(17.0)),
        (HealthForecast::Pending, _) => ("…".into(), theme::body(13.0)),
        _ => ("safe".into(), theme::body(13.0)),
    };
    let words = painter.layout_no_wrap(words, font, ink);
    let size = vec2((words.size().x + 14.0).max(40.0), 28.0);
    let rect = Rect::from_min_size(pos2(at.x, at.y - size.y / 2.0), size);
    painter.rect(
        rect,
        6.0,
        fill,
        Stroke::new(1.0, theme::BORDER),
        StrokeKind::Inside,
    );
    painter.galley(rect.center() - words.size() / 2.0, words, ink);
}
