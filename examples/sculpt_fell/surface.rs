//! Cuts the fell's lattice into cliffs and level ground, and paints them.

use bevy::math::{FloatExt, Vec2Swizzles, Vec3, Vec3Swizzles};

use crate::glb::Paint;
use crate::land::{
    BECK_LEVEL, BECK_ROWS, BECK_X, TARN, TARN_LEVEL, across_the_path, distance_outside,
    half_width_of_the_path, height_of, hillside, hollow, on_a_ramp,
};
use crate::shapes::{between, evenly, random, split, swell};

pub const SNOW: &str = "#e8eff5";
pub const ROCK: &str = "#666c7a";
pub const FOAM: &str = "#c4dfe8";
/// The colours of each tier, and of the patches on it.
const COLORS: [[&str; 2]; 3] = [
    ["#809460", "#758a58"],
    ["#b0a472", "#a49a6a"],
    [SNOW, "#dbe4ec"],
];
const MARSH: &str = "#5f5c42";
/// The land beyond the maps is plain, so that their edge shows.
const WILD: [&str; 3] = ["#748868", "#8c9c84", "#a4b6d4"];
const BANK: &str = "#4c4e56";
const RUT: &str = "#5c4c3e";
const PATH: &str = "#88725a";

/// Cuts a triangle of the lattice into level ground and cliffs. Each part has its mesh and its paint.
pub fn parts(triangle: [Vec3; 3]) -> Vec<(&'static str, Paint, [Vec3; 3])> {
    /// Each band begins at a share of a tier, is moved to another, and has a brightness. Ground is shaded at a
    /// cliff's foot and pale at its brink, and a cliff is darker below than above.
    const BANDS: [(f32, f32, u8); 6] = [
        (-0.28, 0.0, 100),
        (0.19, 0.0, 72),
        (0.3, 0.0, 26),
        (0.5, 0.5, 48),
        (0.64, 1.0, 122),
        (0.72, 1.0, 100),
    ];

    let smoothness = evenly(triangle, |at| f32::from(on_a_ramp(at.round()).is_some()));
    let (depth, rise) = (evenly(triangle, hollow), evenly(triangle, hillside));
    // Level ground has facets too, or it would be one flat fill.
    let middle = triangle.iter().sum::<Vec3>().xz() / 3.0;
    let wear =
        (1.5 * swell(middle * 1.1 + 9.0) + 2.0 * random(3.0 * middle, 22) + 0.5).clamp(0.0, 2.9);
    let tone = if distance_outside(middle) < 2.0 {
        7 * wear as u8
    } else {
        14
    };
    let mut parts = Vec::new();
    for tier in (-1..6).map(|it| it as f32) {
        for band in BANDS.windows(2) {
            let [(start, low, brightness), (end, high, _)] = [band[0], band[1]];
            let placed = |at: Vec3| {
                let stepped = tier + (at.y - tier).remap(start, end, low, high);
                at.with_y(height_of(stepped.lerp(at.y, smoothness(at))) - depth(at) + rise(at))
            };
            for part in between(triangle, tier + start, tier + end) {
                let [a, b, c] = part.map(placed);
                let is_a_ramp = part.iter().all(|&at| smoothness(at) > 0.99);
                let is_steep = low < high || (b - a).cross(c - a).normalize().y < 0.6;
                let is_a_bank = depth(a) + depth(b) + depth(c) != 0.0;
                if is_steep && !is_a_ramp && !is_a_bank {
                    let facet =
                        brightness.min(48) + 11 * (4.0 * random(5.0 * (a + b).xz(), 13)) as u8;
                    parts.push(("land", (ROCK, facet), [a, b, c]));
                    continue;
                }
                let brightness = if is_a_ramp || brightness == 100 {
                    107 - tone
                } else {
                    brightness
                };
                let painted = paint(
                    triangle,
                    part,
                    (tier + low).round().clamp(0.0, 2.0) as usize,
                );
                parts.extend(painted.into_iter().map(|(color, piece)| {
                    let mesh = if color == MARSH {
                        "difficult marsh"
                    } else {
                        "land"
                    };
                    (mesh, (color, brightness), piece.map(placed))
                }));
            }
        }
    }
    parts
}

/// Cuts a part of a triangle by what covers it, and gives each piece's colour.
fn paint(triangle: [Vec3; 3], part: [Vec3; 3], tier: usize) -> Vec<(&'static str, [Vec3; 3])> {
    let [plain, patch] = COLORS[tier];
    let (across, half_width) = (
        evenly(triangle, across_the_path),
        evenly(triangle, half_width_of_the_path),
    );
    let rut_width = evenly(triangle, |at| {
        (0.12 * random(at, 21) - 0.02).min(half_width_of_the_path(at) - 0.4)
    });
    let (depth, marsh) = (
        evenly(triangle, hollow),
        evenly(triangle, |at| {
            let inside = (6.3 - at.distance(TARN))
                .min(TARN.x - 0.8 - at.x)
                .min(at.y - 10.5);
            inside + 0.5 * (random(at, 16) - 0.5)
        }),
    );
    let wildness = evenly(triangle, |at| {
        distance_outside(at) - 0.4 - 0.5 * random(at, 23)
    });
    let patchy = evenly(triangle, |at| {
        swell(at.yx() * 1.7) + 0.9 * (random(at, 12) - 0.5) - 0.2
    });
    // Snow lies in the lee of the tor and of the crag.
    let drifted = evenly(triangle, |at| {
        let lee = (6.0 - at.y).min(at.x - 22.0).max(at.x - 41.5);
        lee + 1.4 * swell(at * 2.7) + 0.8 * (random(at, 25) - 0.5)
    });
    // Each layer lies where both of its values are positive.
    let layers: [(&str, &dyn Fn(Vec3) -> [f32; 2]); 8] = [
        (BANK, &|at| [depth(at) - 0.06, 1.0]),
        (RUT, &|at| {
            [1.0, -1.0].map(|side| rut_width(at) + side * (across(at) - 0.28))
        }),
        (RUT, &|at| {
            [1.0, -1.0].map(|side| rut_width(at) + side * (across(at) + 0.28))
        }),
        (PATH, &|at| {
            [1.0, -1.0].map(|side| half_width(at) + side * across(at))
        }),
        (WILD[tier], &|at| [wildness(at), 1.0]),
        (SNOW, &|at| [drifted(at), 1.0]),
        (MARSH, &|at| [marsh(at), 1.0]),
        (patch, &|at| [patchy(at), 1.0]),
    ];
    let (mut pieces, mut bare) = (Vec::new(), vec![part]);
    for (color, inside) in layers {
        for piece in std::mem::take(&mut bare) {
            let misses = |i: usize| piece.iter().all(|&at| inside(at)[i] <= 0.0);
            if misses(0) || misses(1) {
                bare.push(piece);
                continue;
            }
            let [within, rest] = split(piece, |at| inside(at)[0]);
            bare.extend(rest);
            for [covered, rest] in within.into_iter().map(|it| split(it, |at| inside(at)[1])) {
                pieces.extend(covered.into_iter().map(|it| (color, it)));
                bare.extend(rest);
            }
        }
    }
    pieces.extend(bare.into_iter().map(|it| (plain, it)));
    pieces
}

/// Returns the foam on the water over a triangle of ground, where that is shallow.
pub fn foam_over(triangle: [Vec3; 3]) -> Vec<[Vec3; 3]> {
    /// The foam lies this high, clear of the waves.
    const RIPPLE: f32 = 0.07;

    let middle = triangle.iter().sum::<Vec3>().xz() / 3.0;
    let (level, depth) = match middle {
        _ if middle.distance(TARN) < 5.4 => (TARN_LEVEL, 0.15),
        _ if (middle.x - BECK_X).abs() < 1.0 && (BECK_ROWS.0..BECK_ROWS.1).contains(&middle.y) => {
            (BECK_LEVEL, 0.13)
        }
        _ => return Vec::new(),
    };
    let shallows = between(triangle, level + RIPPLE - depth, level + RIPPLE).into_iter();
    shallows
        .map(|it| it.map(|at| at.with_y(level + RIPPLE)))
        .collect()
}
