//! The shape and the colours of the fell: a green valley, a shelf of heath, a frosted top and a white crag,
//! with a cliff between each and the next.

use bevy::math::{FloatExt, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use crate::glb::Paint;
use crate::shapes::{between, evenly, random, split, swell};

/// The last cell of the two maps together.
pub const LAST: Vec2 = Vec2::new(55.0, 19.0);
pub const TARN: Vec2 = Vec2::new(13.0, 14.5);
pub const BECK_X: f32 = 39.0;
/// The beck rises at the first of these rows, and falls off the fell at the second.
pub const BECK_ROWS: (f32, f32) = (3.0, 21.0);
pub const TARN_LEVEL: f32 = VALLEY - 0.27;
pub const BECK_LEVEL: f32 = VALLEY + 2.0 * TIER - 0.32;
pub const SNOW: &str = "#e8eff5";
pub const ROCK: &str = "#666c7a";
pub const FOAM: &str = "#c4dfe8";

const VALLEY: f32 = 0.1;
/// Each tier is three of the game's levels high, since a single level is too low to read from above.
pub const TIER: f32 = 3.0 * 0.36;
/// The colours of each tier, and of the patches on it.
const COLORS: [[&str; 2]; 4] = [
    ["#809460", "#758a58"],
    ["#b8a06c", "#ac9064"],
    ["#aebdc6", "#ccd7df"],
    [SNOW, "#dbe4ec"],
];
const MARSH: &str = "#5f5c42";
/// The land beyond the maps is plain, so that their edge shows.
const WILD: &str = "#7d8b9a";
const BANK: &str = "#4c4e56";
const RUT: &str = "#76634f";
const PATH: &str = "#a08b70";
/// The western brinks of the shelf and of the top. Each runs to the south-east, so that its cliff faces the camera.
const BRINKS: [&[(f32, f32)]; 2] = [
    &[
        (9.5, 0.0),
        (10.5, 4.0),
        (13.0, 5.5),
        (13.5, 9.0),
        (18.0, 10.5),
        (20.5, 14.0),
        (21.0, 16.0),
        (26.0, 17.5),
        (27.0, 19.0),
    ],
    &[
        (22.5, 0.0),
        (23.0, 4.0),
        (25.5, 5.5),
        (25.5, 9.5),
        (29.5, 11.0),
        (30.5, 16.0),
        (32.0, 17.5),
        (36.5, 18.5),
        (36.5, 19.0),
    ],
];
/// The foot and the head of each ramp, and the tier of its foot.
pub const RAMPS: [(Vec2, Vec2, f32); 3] = [
    (Vec2::new(11.0, 8.5), Vec2::new(15.0, 8.5), 0.0),
    (Vec2::new(23.0, 7.5), Vec2::new(27.0, 7.5), 1.0),
    (Vec2::new(51.5, 15.0), Vec2::new(51.5, 11.0), 2.0),
];

/// Returns a corner of the lattice, which has one at the middle of each cell. Its y is in tiers.
pub fn corner(at: Vec2) -> Vec3 {
    // A corner strays within its tier, so that the cliffs are jagged.
    let is_by_a_ramp = [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)]
        .iter()
        .any(|way| on_a_ramp(at + way).or(on_a_ramp(at - way)).is_some());
    let jitter = (0.45 * random(at, 17) - 0.27) * f32::from(!is_by_a_ramp);
    let tier = on_a_ramp(at).unwrap_or_else(|| tier(at) + jitter);
    let wild = (distance_outside(at) / 3.0).min(1.0) * f32::from((at.x - BECK_X).abs() > 1.0);
    let stray = (Vec2::new(random(at, 4), random(at, 5)) - 0.5) * 0.6 * wild;
    // The beck winds, though never so far that a cell's middle changes sides.
    let wind = 0.42 * (at.y * 0.8).sin();
    let bend = match at.x - BECK_X {
        -1.0 => wind.max(0.0),
        0.0 => 0.6 * wind,
        1.0 => wind.min(0.0),
        _ => 0.0,
    };
    Vec3::new(at.x + stray.x + bend, tier, at.y + stray.y)
}

/// Returns the point of the ground at a corner of the lattice.
pub fn ground(at: Vec2) -> Vec3 {
    let tier = on_a_ramp(at).unwrap_or_else(|| tier(at));
    corner(at).with_y(height_of(tier) - hollow(at))
}

pub fn height_of(tier: f32) -> f32 {
    VALLEY + TIER * tier
}

fn tier(at: Vec2) -> f32 {
    let inside = at.clamp(Vec2::ZERO, LAST);
    let is_past = |brink: &&[(f32, f32)]| {
        let piece = brink
            .windows(2)
            .find(|it| inside.y <= it[1].1)
            .unwrap_or(brink);
        let [(west, north), (east, south)] = [piece[0], piece[1]];
        inside.x > inside.y.remap(north, south, west, east)
    };
    let is_on_the_crag = inside.x >= 45.0 + (inside.y * 0.8).sin().round() && inside.y <= 11.0;
    let own = BRINKS.into_iter().filter(is_past).count() as f32 + f32::from(is_on_the_crag);
    let (outside, ragged) = (distance_outside(at), swell(at * 2.1));
    // The camera looks from the south, so the land falls away there, and rises on the other sides.
    let steps =
        |first: f32, apart: f32| ((outside - first + ragged) / apart).ceil().clamp(0.0, 2.0);
    match () {
        _ if outside == 0.0 || (at.x < 0.0 && off_the_path(at) < 1.5) => own,
        _ if at.y > LAST.y && (at.x - BECK_X).abs() <= 1.0 => {
            own - 2.0 * f32::from(at.y > BECK_ROWS.1)
        }
        _ if at.y > LAST.y => (own - steps(2.1, 1.5) * f32::from(outside > 1.0)).max(-1.0),
        _ if at.x < 0.0 && at.y >= 0.0 => own + steps(4.5, 4.0),
        _ => own + steps(0.3, 4.0),
    }
}

/// Returns the tier of a corner that lies on a ramp, which is no whole number.
fn on_a_ramp(at: Vec2) -> Option<f32> {
    RAMPS.into_iter().find_map(|(foot, head, tier)| {
        let along = (at - foot).dot(head - foot) / foot.distance_squared(head);
        let aside = at.distance(foot.lerp(head, along));
        ((0.0..=1.0).contains(&along) && aside < 1.0).then_some(tier + along)
    })
}

/// Returns how deep the bed of the tarn or of the beck lies at a corner.
fn hollow(at: Vec2) -> f32 {
    let at = at.round();
    let is_the_beck = at.x == BECK_X && at.y > BECK_ROWS.0 && at.y <= BECK_ROWS.1;
    let shore = 4.3 + 0.7 * swell(at * 2.3 + 4.0) + 0.3 * random(at, 19);
    let inward = (shore - at.distance(TARN)).clamp(0.0, 1.0);
    0.87 * inward + f32::from(is_the_beck)
}

/// Returns how far a point lies outside the path, which is negative on it.
pub fn off_the_path(at: Vec2) -> f32 {
    across_the_path(at).abs() - half_width_of_the_path(at)
}

fn across_the_path(at: Vec2) -> f32 {
    at.y - 8.0 - 0.6 * (at.x * 0.24 - 1.5).sin()
}

fn half_width_of_the_path(at: Vec2) -> f32 {
    (0.55 + 0.5 * random(at, 20)).min(0.5 * (BECK_X - 1.0 - at.x))
}

pub fn distance_outside(at: Vec2) -> f32 {
    at.distance(at.clamp(Vec2::ZERO, LAST))
}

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
    let depth = evenly(triangle, hollow);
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
                at.with_y(height_of(stepped.lerp(at.y, smoothness(at))) - depth(at))
            };
            for part in between(triangle, tier + start, tier + end) {
                let [a, b, c] = part.map(placed);
                let is_a_ramp = part.iter().all(|&at| smoothness(at) > 0.99);
                if !is_a_ramp
                    && (low < high || (b - a).cross(c - a).normalize().y < 0.6)
                    && depth(a) + depth(b) + depth(c) == 0.0
                {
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
                    (tier + low).round().clamp(0.0, 3.0) as usize,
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
    // Each layer lies where both of its values are positive.
    let layers: [(&str, &dyn Fn(Vec3) -> [f32; 2]); 7] = [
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
        (WILD, &|at| [wildness(at), 1.0]),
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
