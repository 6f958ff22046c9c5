//! The stage that heroes are shown on: a painted night, and figures that stand in its snow.

use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, pos2, vec2};

use super::portrait::{self, Crop};
use super::theme;
use crate::client::render::{hash_noise, palette};
use crate::content::{Id, Model};

/// Paints the northern lights over mountains, and snow from `horizon` down.
pub(crate) fn paint_night(painter: &Painter, screen: Rect, horizon: f32) {
    const COLUMNS: i32 = 32;

    let x = |i: i32| screen.left() + screen.width() * i as f32 / COLUMNS as f32;
    // Each band is a row of strips, from a colour at one height to a colour at another.
    let band = |edges: &dyn Fn(i32) -> [(f32, Color32); 2]| {
        let mut mesh = Mesh::default();
        for i in 0..=COLUMNS {
            for (y, color) in edges(i) {
                mesh.colored_vertex(pos2(x(i), y), color);
            }
        }
        (0..2 * COLUMNS as u32).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
        painter.add(mesh);
    };
    let [night, shadow, snow, glow] = [
        palette::NIGHT,
        palette::SHADOW,
        palette::SNOW,
        palette::GLOW,
    ]
    .map(theme::color);
    let dusk = night.lerp_to_gamma(shadow, 0.35);
    band(&|_| [(screen.top(), night), (horizon, dusk)]);
    let hem = |i: i32| horizon * (0.5 + 0.13 * (0.33 * i as f32).sin());
    let light = |i: i32| {
        glow.gamma_multiply(0.3 + 0.3 * hash_noise(i, 0, 1))
            .additive()
    };
    band(&|i| {
        [
            (hem(i) - 0.45 * horizon, Color32::TRANSPARENT),
            (hem(i), light(i)),
        ]
    });
    band(&|i| [(hem(i), light(i)), (hem(i) + 16.0, Color32::TRANSPARENT)]);
    let peak = |i: i32| horizon - 30.0 - 70.0 * hash_noise(i / 2, 0, 2) - 30.0 * (i % 2) as f32;
    band(&|i| [(peak(i), shadow), (horizon + 12.0, dusk)]);
    let drift = |i: i32| horizon + 8.0 * (0.4 * i as f32).sin();
    band(&|i| {
        [
            (drift(i), shadow.lerp_to_gamma(snow, 0.6)),
            (screen.bottom(), shadow),
        ]
    });
}

/// Paints figures side by side across a `width`, with their feet on a level with `at`. Each is at most `height` tall.
pub(crate) fn paint_figures(
    painter: &Painter,
    at: Pos2,
    width: f32,
    height: f32,
    models: &[Id<Model>],
) {
    let count = models.len() as f32;
    let side = height.min(1.9 * width / count);
    for (i, model) in models.iter().enumerate() {
        let feet = at + vec2((i as f32 - (count - 1.0) / 2.0) * width / count, 0.0);
        let shade = Color32::from_black_alpha(110);
        painter.add(Shape::ellipse_filled(
            feet - vec2(0.0, 8.0),
            vec2(0.3, 0.07) * side,
            shade,
        ));
        let picture = Align2::CENTER_BOTTOM.anchor_size(feet, vec2(side, side));
        portrait::paint(painter, picture, model, Crop::WholeFigure, Color32::WHITE);
    }
}
