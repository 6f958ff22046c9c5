//! Draws a hero's or an ally's health with what ending the turn would cost it.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, vec2};

use super::{shields, theme};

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

/// Paints health round the rim of a disc, whose middle the caller covers. The part that would be lost is red, and only half as wide.
pub(super) fn ring(
    painter: &Painter,
    (centre, radius): (Pos2, f32),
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
    let share = |value: u32| value.min(most) as f32 / most as f32;
    shields::disc(painter, centre, radius, theme::SLATE);
    if left >= most {
        return shields::disc(painter, centre, radius - 2.0, color);
    }
    for (shares, reach, color) in [
        (0.0..share(left), radius - 1.8, color),
        (
            share(left)..share(health),
            0.93 * radius - 1.8,
            theme::DANGER,
        ),
    ] {
        shields::sector(painter, centre, reach, shares, color);
    }
}

/// Paints a forecast in words, with the middle of its left side on `at`. One who is safe has none, so that danger stands out.
pub(super) fn tab(painter: &Painter, at: Pos2, forecast: HealthForecast) {
    let (fill, ink) = forecast.colors();
    let (words, font) = match (forecast, forecast.figure()) {
        (HealthForecast::Pending, _) => ("…".into(), theme::body(12.0)),
        (_, None) => return,
        (HealthForecast::Falls { .. }, Some(figure)) => {
            (format!("{figure} FALLS"), theme::figures(16.0))
        }
        (_, Some(figure)) => (figure, theme::figures(16.0)),
    };
    let words = painter.layout_no_wrap(words, font, ink);
    let rect = Align2::LEFT_CENTER.anchor_size(at, words.size() + vec2(24.0, 4.0));
    shields::pennant(painter, rect, fill, theme::BORDER);
    painter.galley(rect.min + vec2(14.0, 2.0), words, ink);
}
