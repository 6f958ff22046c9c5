//! Noise, simple solids, and ways to cut a triangle.

use std::f32::consts::TAU;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// Returns a value that runs evenly between what `value` gives at a triangle's corners, so that the
/// triangle's neighbours agree with it.
pub fn evenly(
    triangle @ [a, b, c]: [Vec3; 3],
    value: impl Fn(Vec2) -> f32,
) -> impl Fn(Vec3) -> f32 {
    let [at_a, at_b, at_c] = triangle.map(|at| value(at.xz()));
    let area = |p: Vec3, q: Vec3, r: Vec3| (q - p).xz().perp_dot((r - p).xz());
    move |at| {
        (at_a * area(at, b, c) + at_b * area(a, at, c) + at_c * area(a, b, at)) / area(a, b, c)
    }
}

/// Returns the triangles of the part of a triangle where a value is positive, and those of the rest.
pub fn split(triangle: [Vec3; 3], value: impl Fn(Vec3) -> f32) -> [Vec<[Vec3; 3]>; 2] {
    [1.0, -1.0].map(|sign| fan(&clip(&triangle, |at| sign * value(at))))
}

fn clip(corners: &[Vec3], inside: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    Vec::from_iter(edges.flat_map(|(&a, &b)| {
        let cut =
            (inside(a) * inside(b) < 0.0).then(|| a.lerp(b, inside(a) / (inside(a) - inside(b))));
        (inside(a) >= 0.0).then_some(a).into_iter().chain(cut)
    }))
}

fn fan(corners: &[Vec3]) -> Vec<[Vec3; 3]> {
    (2..corners.len())
        .map(|i| [corners[0], corners[i - 1], corners[i]])
        .collect()
}

/// Returns the triangles of the part of a triangle that lies between two heights.
pub fn between(triangle: [Vec3; 3], low: f32, high: f32) -> Vec<[Vec3; 3]> {
    fan(&clip(&clip(&triangle, |at| at.y - low), |at| high - at.y))
}

/// Returns a smooth value from -1 to 1.
pub fn swell(at: Vec2) -> f32 {
    (at.x * 0.43 + 1.7 * (at.y * 0.31).sin()).sin() * (at.y * 0.37 + 0.5).cos()
}

/// Returns a number from 0 to 1 that is fixed for a point.
pub fn random(at: Vec2, salt: i32) -> f32 {
    let bytes = [at.x.round() as i32, at.y.round() as i32, salt].map(i32::to_le_bytes);
    (xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) % 1024) as f32 / 1024.0
}

pub fn quad(low: Vec2, high: Vec2, point: impl Fn(Vec2) -> Vec3) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = [low, low.with_y(high.y), high, low.with_x(high.x)].map(point);
    if random(low, 7) < 0.5 {
        [[a, b, c], [a, c, d]]
    } else {
        [[a, b, d], [b, c, d]]
    }
}

/// Returns the sides of a rock, and the snow on its top.
pub fn rock(foot: Vec3, size: f32) -> (Vec<[Vec3; 3]>, Vec<[Vec3; 3]>) {
    let (sides, tops): (Vec<_>, Vec<_>) = cone(foot, size, 1.5 * size)
        .into_iter()
        .map(|it| split(it, |at| foot.y + size - at.y + 0.2 * (at.x - foot.x)).into())
        .unzip();
    let flattened = |at: Vec3| at.with_y(at.y.min(foot.y + 1.15 * size));
    (
        sides.concat(),
        tops.concat()
            .into_iter()
            .map(|it| it.map(flattened))
            .collect(),
    )
}

pub fn cone(foot: Vec3, radius: f32, height: f32) -> [[Vec3; 3]; 5] {
    let rim = |i: usize| {
        let (sin, cos) = (TAU * i as f32 / 5.0 + foot.x).sin_cos();
        foot + Vec3::new(sin, 0.0, cos) * radius
    };
    std::array::from_fn(|i| [rim(i), rim(i + 1), foot + Vec3::Y * height])
}

/// Returns a cone whose hem has points, as a tier of a pine's boughs has.
pub fn star(foot: Vec3, radius: f32, height: f32, points: u8) -> Vec<[Vec3; 3]> {
    let hem = |i: u8| {
        let (sin, cos) = (TAU * f32::from(i) / f32::from(2 * points) + foot.x + foot.y).sin_cos();
        let (reach, lift) = if i.is_multiple_of(2) {
            (1.0, 0.0)
        } else {
            (0.56, 0.18)
        };
        foot + Vec3::new(sin * radius * reach, lift * height, cos * radius * reach)
    };
    Vec::from_iter(
        (0..2 * points).map(|i| [hem(i), hem((i + 1) % (2 * points)), foot + Vec3::Y * height]),
    )
}
