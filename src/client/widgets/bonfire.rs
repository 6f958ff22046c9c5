//! Heroes who cheer round a bonfire, in its light.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Vec2, vec2};

use super::stage::paint_pool;
use super::{cheering, frames, paint, theme};
use crate::client::render::hash_noise;
use crate::content::{Id, Model};

/// The height of the nearest hero.
const FIGURE: f32 = 225.0;
/// A circle on the ground is this share as deep as it is wide.
const FORESHORTENING: f32 = 0.26;
const FIRELIT: Color32 = Color32::from_rgb(255, 232, 204);
/// Each layer of flames has the colours of its foot and its tips, its width and its height. The outermost is first.
const FLAMES: [([Color32; 2], f32, f32); 3] = [
    (
        [
            Color32::from_rgb(255, 132, 30),
            Color32::from_rgb(196, 36, 20),
        ],
        64.0,
        225.0,
    ),
    (
        [
            Color32::from_rgb(255, 206, 84),
            Color32::from_rgb(246, 96, 28),
        ],
        50.0,
        160.0,
    ),
    (
        [
            Color32::from_rgb(255, 248, 214),
            Color32::from_rgb(255, 176, 56),
        ],
        30.0,
        92.0,
    ),
];

/// Paints a fire with its foot `at` a point, and the heroes in an arc of this `width` behind it.
pub(crate) fn paint(painter: &Painter, at: Pos2, width: f32, heroes: &[Id<Model>]) {
    let on_the_ground = |radius: f32| vec2(1.0, FORESHORTENING) * radius;
    let (seconds, night) = (
        painter.ctx().input(|input| input.time) as f32,
        Color32::from_rgba_unmultiplied(10, 16, 40, 170),
    );
    let stops = [
        (0.0, Color32::TRANSPARENT),
        (0.4, night.gamma_multiply(0.6)),
        (1.0, night),
    ];
    paint::radial_gradient(painter, at, vec2(1.6, 1.4) * width, &stops);
    paint_pool(
        painter,
        at,
        on_the_ground(0.8 * width),
        theme::AMBER.gamma_multiply(0.75),
    );
    paint_pool(
        painter,
        at,
        on_the_ground(0.4 * width),
        theme::AMBER.gamma_multiply(0.5).additive(),
    );

    // The arc leaves a gap in its middle, where the flames would hide a hero.
    let places = heroes.len().next_multiple_of(2) as f32;
    let mut placed = Vec::from_iter(heroes.iter().zip(0u8..).map(|(model, i)| {
        let across = (2.0 * f32::from(i) + 1.0) / places - 1.0;
        let x = 0.14 * across.signum() + 0.92 * across;
        (vec2(x, -(1.0 - x * x).max(0.0).sqrt()), model)
    }));
    placed.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    for (way, model) in placed {
        let feet = at + way * on_the_ground(0.5 * width) + vec2(0.0, 10.0);
        let side = FIGURE.min(1.7 * width / places) * (1.0 + 0.14 * way.y);
        paint_shadow(painter, feet - vec2(0.0, 0.04 * side), way, side);
        cheering::paint(painter, feet, side, model, FIRELIT);
    }
    paint_pool(
        painter,
        at - vec2(0.0, 80.0),
        Vec2::splat(250.0),
        theme::AMBER.gamma_multiply(0.3).additive(),
    );
    let mut mesh = Mesh::default();
    add_stones(&mut mesh, at, -PI..0.0);
    add_flames(&mut mesh, at, seconds);
    add_stones(&mut mesh, at, 0.0..PI);
    painter.add(mesh);
}

/// Paints the shadow of a figure, which lies along `way` from the fire.
fn paint_shadow(painter: &Painter, feet: Pos2, way: Vec2, height: f32) {
    let flat = |it: Vec2| it * vec2(1.0, FORESHORTENING) * height;
    let (mut mesh, dark) = (
        Mesh::default(),
        Color32::from_rgba_unmultiplied(14, 16, 40, 170),
    );
    for (along, color) in [(0.0, dark), (1.1, Color32::TRANSPARENT)] {
        for aside in [-1.0, 1.0] {
            let offset = way * along + way.rot90() * aside * (0.17 + 0.12 * along);
            mesh.colored_vertex(feet + flat(offset), color);
        }
    }
    (0..2).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
    painter.add(mesh);
    paint_pool(painter, feet, flat(Vec2::splat(0.3)), dark);
}

/// Adds the stones of the fire's ring that lie between two angles.
fn add_stones(mesh: &mut Mesh, fire: Pos2, angles: Range<f32>) {
    const STONES: i32 = 6;

    for i in 0..STONES {
        let random = |salt| hash_noise(i, angles.start as i32, salt);
        let angle = angles.start + (angles.end - angles.start) * (i as f32 + 0.5) / STONES as f32;
        let middle = fire + Vec2::angled(angle) * vec2(1.0, FORESHORTENING) * 76.0;
        let corners = [0, 1, 2, 3, 4, 5].map(|corner: u8| {
            let way = Vec2::angled(TAU * (f32::from(corner) + random(1)) / 6.0);
            middle + way * vec2(1.0, 0.7) * (17.0 + 9.0 * random(2 + u64::from(corner)))
        });
        frames::fan(mesh, corners, Color32::from_rgb(62, 58, 70));
        frames::fan(
            mesh,
            corners[2..].iter().copied(),
            Color32::from_rgb(170, 124, 96),
        );
    }
}

/// Adds tongues of flame that sway, and the sparks over them.
fn add_flames(mesh: &mut Mesh, fire: Pos2, seconds: f32) {
    const SPARKS: i32 = 26;
    /// The half width of a tongue at each quarter of its height.
    const OUTLINE: [f32; 5] = [0.26, 0.42, 0.3, 0.16, 0.0];

    for (([foot, tip], width, height), layer) in FLAMES.into_iter().zip(0..) {
        for tongue in [-2, 2, -1, 1, 0] {
            let (random, aside) = (|salt| hash_noise(tongue, layer, salt), tongue as f32 / 2.0);
            let phase = 3.0 * seconds + TAU * random(1);
            let tall =
                height * (1.0 - 0.5 * aside.abs()) * (0.75 + 0.25 * random(2) + 0.05 * phase.sin());
            let first = mesh.vertices.len() as u32;
            for (half, up) in OUTLINE.into_iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]) {
                let middle =
                    width * aside * (0.6 + 0.4 * up) + 13.0 * up * (phase - 6.0 * up).sin();
                for side in [-1.0, 1.0] {
                    let at = fire + vec2(middle + side * half * width, 6.0 - tall * up);
                    mesh.colored_vertex(
                        at,
                        foot.lerp_to_gamma(tip, (up + 0.12 * side).clamp(0.0, 1.0)),
                    );
                }
            }
            (first..first + 8).for_each(|i| mesh.add_triangle(i, i + 1, i + 2));
        }
    }
    for i in 0..SPARKS {
        let risen = (hash_noise(i, 0, 3) + 0.2 * seconds).fract();
        let at = fire
            + vec2(
                260.0 * (hash_noise(i, 0, 4) - 0.4) * risen,
                -120.0 - 330.0 * risen,
            );
        let corners = [(0.0, -2.0), (1.0, 0.0), (0.0, 2.0), (-1.0, 0.0)];
        let corners = corners.map(|(x, y)| at + vec2(x, y) * 3.5 * (1.0 - risen));
        frames::fan(mesh, corners, theme::AMBER);
    }
}
