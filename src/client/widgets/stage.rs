//! The stage that heroes are shown on: a painted night, and figures that stand in its snow.

use bevy::math::ivec2;
use bevy_egui::egui::{
    Align2, Color32, Direction, Mesh, Painter, Pos2, Rect, Shape, Vec2, pos2, vec2,
};

use super::portrait::{self, Crop};
use super::{cheering, frames, paint, theme};
use crate::client::render::{hash_noise, palette};
use crate::content::{Character, Content, Id, Model};

#[derive(Clone, Copy)]
pub(crate) enum Pose {
    AtRest,
    Cheering,
}

pub(crate) fn figures_of(party: &[Character], content: &Content) -> Vec<Id<Model>> {
    party
        .iter()
        .map(|hero| content.units[&hero.kind].model.clone())
        .collect()
}

/// Paints the northern lights over mountains, and snow from `horizon` down.
pub(crate) fn paint_night(painter: &Painter, screen: Rect, horizon: f32) {
    const COLUMNS: i32 = 32;
    const STARS: i32 = 140;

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
    let sky = horizon - screen.top();
    let mut stars = Mesh::default();
    for i in 0..STARS {
        let at = screen.min
            + vec2(
                screen.width() * hash_noise(i, 0, 3),
                sky * hash_noise(i, 0, 4),
            );
        let star = Rect::from_center_size(at, Vec2::splat(1.0 + 1.5 * hash_noise(i, 0, 5)));
        stars.add_colored_rect(star, snow.gamma_multiply(0.7));
    }
    painter.add(stars);
    let hem = |i: i32| {
        screen.top()
            + sky * (0.42 + 0.1 * (0.27 * i as f32).sin() + 0.045 * (0.83 * i as f32).sin())
    };
    let light = |i: i32| {
        glow.gamma_multiply(0.3 + 0.3 * hash_noise(i, 0, 1))
            .additive()
    };
    band(&|i| {
        [
            (hem(i) - 0.45 * sky, Color32::TRANSPARENT),
            (hem(i), light(i)),
        ]
    });
    band(&|i| [(hem(i), light(i)), (hem(i) + 16.0, Color32::TRANSPARENT)]);
    paint_land(painter, screen, horizon, night);
}

/// Paints the same land under a clear sky.
pub(super) fn paint_day(painter: &Painter, screen: Rect, horizon: f32) {
    let [shadow, ice] = [palette::SHADOW, palette::ICE].map(theme::color);
    painter.add(Shape::gradient_rect(
        screen,
        Direction::TopDown,
        [shadow, ice],
    ));
    paint_land(painter, screen, horizon, shadow);
}

/// Paints two ranges of mountains, a faceted field of snow, and pines, all lit from the left. The mountains fade into `air`.
fn paint_land(painter: &Painter, screen: Rect, horizon: f32, air: Color32) {
    let [night, shadow, snow] = [palette::NIGHT, palette::SHADOW, palette::SNOW].map(theme::color);
    let across = |i: i32, count: i32, salt| {
        screen.left() + screen.width() * (i as f32 + hash_noise(i, 0, salt) - 0.5) / count as f32
    };
    // The mountains and the pines are smaller under a low sky.
    let scale = ((horizon - screen.top()) / 300.0).min(1.0);
    let mut mesh = Mesh::default();
    for (count, height, salt, haze) in [(7, 210.0, 10, 0.55), (12, 115.0, 20, 0.3)] {
        for i in 0..=count {
            let size = vec2(1.1 / scale.sqrt(), 1.0)
                * scale
                * height
                * (0.6 + 0.6 * hash_noise(i, 0, salt + 1));
            let foot = pos2(across(i, count, salt), horizon);
            let hazy = |color: Color32, dark: f32| {
                color
                    .lerp_to_gamma(night, dark + 0.1)
                    .lerp_to_gamma(air, haze - 0.06)
            };
            let rock = [hazy(shadow, 0.02), hazy(shadow, 0.22)];
            let cap = [hazy(snow, -0.08), hazy(shadow, -0.08)];
            add_mountain(&mut mesh, foot, size, [rock, cap], |it| {
                hash_noise(i, it, salt + 2)
            });
        }
    }
    let cells = ivec2(14, 4);
    let corner = |x: i32, y: i32| {
        let down = (y as f32 / cells.y as f32).powf(1.6) * (screen.bottom() - horizon + 40.0);
        pos2(
            across(x, cells.x, 30 + y as u64),
            horizon - 14.0 + down + 14.0 * hash_noise(x, y, 40),
        )
    };
    for (x, y) in (0..cells.y).flat_map(|y| (-1..=cells.x).map(move |x| (x, y))) {
        for (other, salt) in [(corner(x + 1, y), 41), (corner(x, y + 1), 42)] {
            let light = 0.05 + 0.09 * y as f32 + 0.13 * hash_noise(x, y, salt);
            frames::fan(
                &mut mesh,
                [corner(x, y), other, corner(x + 1, y + 1)],
                shadow.lerp_to_gamma(snow, light),
            );
        }
    }
    let needles = [0.2, 0.08].map(|share| night.lerp_to_gamma(theme::color(palette::GLOW), share));
    for i in (0..44).filter(|&i| hash_noise(i / 3, 0, 50) < 0.6) {
        let (size, foot) = (
            scale.sqrt() * (16.0 + 18.0 * hash_noise(i, 0, 51)),
            across(i, 44, 52),
        );
        for bough in [0.0, 1.0, 2.0] {
            let foot = pos2(foot, horizon + (0.5 - 0.6 * bough) * size);
            add_bough(
                &mut mesh,
                foot,
                size * vec2(0.7 - 0.17 * bough, 1.1),
                needles,
            );
        }
    }
    painter.add(mesh);
}

/// Adds a mountain with a shoulder on each side and a ragged cap of snow. Each pair of colours is lit and shaded.
fn add_mountain(
    mesh: &mut Mesh,
    foot: Pos2,
    size: Vec2,
    [rock, cap]: [[Color32; 2]; 2],
    random: impl Fn(i32) -> f32,
) {
    let point = |x: f32, y: f32| foot + vec2(x, -y) * size;
    let (tip, crook) = (point(0.0, 1.0), point(0.2 * random(0) - 0.08, 0.5));
    for (side, way) in [(0, -1.0), (1, 1.0)] {
        let random = |salt: i32| random(10 * (side as i32 + 1) + salt);
        let notch = point(way * (0.24 + 0.1 * random(0)), 0.56 + 0.12 * random(1));
        let shoulder = notch + vec2(way * (0.1 + 0.1 * random(2)), 0.08 - 0.16 * random(3)) * size;
        let outline = [
            tip,
            notch,
            shoulder,
            point(way * 1.1, 0.0),
            point(0.2, -0.1),
        ];
        frames::fan(mesh, [crook].into_iter().chain(outline), rock[side]);
        let snow_line = [(0.7, 0.07), (0.5, -0.08), (0.25, 0.04), (0.0, -0.06)]
            .map(|(out, down)| crook.lerp(notch, out) + vec2(0.0, down * size.y));
        frames::fan(mesh, [tip, notch].into_iter().chain(snow_line), cap[side]);
    }
}

/// Adds one tier of a pine, with a lit face and a shaded one.
fn add_bough(mesh: &mut Mesh, foot: Pos2, size: Vec2, [lit, shaded]: [Color32; 2]) {
    let (tip, ridge) = (foot - vec2(0.0, size.y), foot + vec2(0.1, 0.2) * size.x);
    frames::fan(mesh, [tip, foot - vec2(size.x, 0.0), ridge], lit);
    frames::fan(mesh, [tip, ridge, foot + vec2(size.x, 0.0)], shaded);
}

/// Paints figures side by side across a `width`, with their feet on a level with `at`. Each is at most `height` tall.
pub(crate) fn paint_figures(
    painter: &Painter,
    at: Pos2,
    width: f32,
    height: f32,
    models: &[Id<Model>],
    pose: Pose,
) {
    let count = models.len() as f32;
    let side = height.min(1.9 * width / count);
    for (i, model) in models.iter().enumerate() {
        let feet = at + vec2((i as f32 - (count - 1.0) / 2.0) * width / count, 0.0);
        paint_shadow(painter, feet, side);
        match pose {
            Pose::Cheering => cheering::paint(painter, feet, side, model, Color32::WHITE),
            Pose::AtRest => {
                let picture = Align2::CENTER_BOTTOM.anchor_size(feet, vec2(side, side));
                portrait::paint(painter, picture, model, Crop::WholeFigure, Color32::WHITE)
            }
        }
    }
}

/// Paints the shadow of a picture that is `side` wide. It is darkest under the feet, or the figure would seem to hover.
pub(super) fn paint_shadow(painter: &Painter, feet: Pos2, side: f32) {
    let at = feet - vec2(0.0, 0.05 * side);
    for (radii, opacity) in [(vec2(0.42, 0.11), 150), (vec2(0.25, 0.06), 230)] {
        paint_pool(
            painter,
            at,
            radii * side,
            Color32::from_black_alpha(opacity),
        );
    }
}

/// Paints an ellipse of light or of shade, which fades to its rim.
pub(super) fn paint_pool(painter: &Painter, at: Pos2, radii: Vec2, color: Color32) {
    let stops = [
        (0.0, color),
        (0.6, color.gamma_multiply(0.3)),
        (1.0, Color32::TRANSPARENT),
    ];
    paint::radial_gradient(painter, at, radii, &stops);
}
