//! Writes `levels/fell.glb`, the sculpted ground that Fell Foot and The Cairn share.
//!
//! ```sh
//! cargo run --example sculpt_fell --no-default-features
//! ```
//!
//! One unit is one cell, with x to the east, y up and z to the south.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::color::{ColorToComponents, LinearRgba, Srgba};
use bevy::math::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

/// The last cell of the two maps together.
const LAST: Vec2 = Vec2::new(55.0, 19.0);
/// The land goes on this far past the maps, to where the fog closes.
const MARGIN: i32 = 14;
const TARN: Vec2 = Vec2::new(13.0, 14.5);
/// The ground's colours from the tarn to the summit: heather, thin snow, and deep snow. So height shows from above.
const COVER: [&str; 14] = [
    "#7c9060", "#899a6a", "#97a476", "#a3ad88", "#abb69f", "#adbbb8", "#afbfcc", "#b5c5d7",
    "#becbdc", "#c7d3e1", "#d0dbe6", "#dde6ed", "#e9eff3", "#f6f8fa",
];
const PATH: &str = "#b5a690";
const TARN_LEVEL: f32 = 0.22;
const BECK_LEVEL: f32 = 1.62;
/// The height of one of the game's levels, which the terraces follow.
const STEP: f32 = 0.36;
const SCARP_ROCK: &str = "#706c72";
const ROCK: &str = "#6d7486";

/// The triangles of each named mesh, by their colour and its brightness in percent.
type Meshes = BTreeMap<&'static str, BTreeMap<(&'static str, u8), Vec<[Vec3; 3]>>>;

fn main() -> std::io::Result<()> {
    let mut meshes = Meshes::new();
    let mut add = |mesh, color, triangles: &[[Vec3; 3]]| {
        meshes
            .entry(mesh)
            .or_default()
            .entry(color)
            .or_default()
            .extend(triangles)
    };
    for z in -MARGIN..LAST.y as i32 + MARGIN {
        for x in -MARGIN..LAST.x as i32 + MARGIN {
            let at = Vec2::new(x as f32, z as f32);
            for triangle in quad(at, at + 1.0, ground) {
                for piece in cut_along_the_path(triangle) {
                    let (mesh, color) = surface_of(triangle, piece);
                    for (part, brightness) in terraced(piece) {
                        let ground = color.unwrap_or(cover_of(part));
                        add(
                            mesh,
                            brightness.map_or((SCARP_ROCK, 100), |it| (ground, it)),
                            &[part],
                        );
                    }
                }
                add("decor foam", ("#f2f8fa", 100), &foam_over(triangle));
            }
            // A tumbled wall marks the edge of the maps, and rocks break the line of the crag's back.
            let is_on_the_wall =
                (0.5..1.5).contains(&distance_outside(at)) && off_the_path(at) > 0.3 && x != 39;
            let is_on_the_back = z == 3 && x >= 46;
            for salt in [8, 9]
                .into_iter()
                .filter(|_| is_on_the_wall || is_on_the_back)
            {
                let stray = 0.5 * (random(at, salt) - 0.5);
                let along = if is_on_the_back || !(0.0..=LAST.y).contains(&at.y) {
                    Vec3::X
                } else {
                    Vec3::Z
                };
                let foot = ground(at) + along * (0.5 * (salt - 8) as f32 + stray)
                    - Vec3::new(0.0, 0.2, if is_on_the_back { 0.6 } else { 0.0 });
                let size = 0.34 + 0.2 * random(at, salt + 2);
                add("decor stones", (ROCK, 100), &cone(foot, size, 0.25 + size));
            }
            let is_wooded = (2.0..9.0).contains(&distance_outside(at))
                && !(20..=23).contains(&z)
                && off_the_path(at) > 1.5
                && (x - 39).abs() > 2;
            if is_wooded && random(at, 1) < 0.13 + 0.14 * swell(at * 0.6) {
                let (foot, size) = (ground(at), 0.8 + 0.6 * random(at, 2));
                add(
                    "decor pines",
                    ("#2f4f46", 100),
                    &cone(foot, 0.55 * size, 1.1 * size),
                );
                add(
                    "decor pines",
                    ("#3c6155", 100),
                    &cone(foot + Vec3::Y * 0.6 * size, 0.4 * size, size),
                );
                add(
                    "decor pines",
                    (COVER[12], 100),
                    &cone(foot + Vec3::Y * 1.15 * size, 0.21 * size, 0.5 * size),
                );
            }
        }
    }
    for (low, high, level) in [
        ((8, 10), (18, 19), TARN_LEVEL),
        ((38, 3), (41, 33), BECK_LEVEL),
    ] {
        for (x, z) in (low.0..high.0).flat_map(|x| (low.1..high.1).map(move |z| (x, z))) {
            let at = Vec2::new(x as f32, z as f32);
            add(
                "water",
                ("#1f5578", 100),
                &quad(at, at + 1.0, |at| Vec3::new(at.x, level, at.y)),
            );
        }
    }
    for (x, z, radius) in [
        (23.0, 12.0, 1.3),
        (27.0, 16.0, 0.9),
        (34.0, 3.0, 1.2),
        (43.0, 15.0, 0.9),
        (13.0, 2.0, 0.9),
    ] {
        add(
            "obstacle rocks",
            (ROCK, 100),
            &cone(
                ground(Vec2::new(x, z)) - Vec3::Y * 0.2,
                radius,
                1.3 * radius,
            ),
        );
    }

    let empty = |name: &str, x, z| json!({ "name": name, "translation": ground(Vec2::new(x, z)) });
    let mut lantern = empty("lantern", 7.0, 5.0);
    lantern["translation"][1] = json!(1.6);
    lantern["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    let empties = vec![
        empty("prefab sheepfold", 19.0, 4.0),
        empty("prefab sheepfold.001", 34.0, 13.0),
        lantern,
    ];
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/levels/fell.glb"),
        glb(&meshes, empties),
    )
}

fn ground(at: Vec2) -> Vec3 {
    let ramp = |from: f32, to: f32, value: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let smooth = |share: f32| share * share * (3.0 - 2.0 * share);
    let outside = distance_outside(at);
    // The camera looks from the south, so no hill rises there.
    let hills = outside
        * (0.22 + 0.14 * swell(at * 0.8) + 0.05 * random(at, 3))
        * ramp(LAST.y + 2.0, LAST.y - 6.0, at.y);
    // The crag has a sheer face to the west and the north, and a slope up from the south.
    let is_on_the_crag = at.x >= 45.0 + (at.y * 0.8).sin().round() && at.y >= 3.0;
    let crag = if at.x >= 49.0 {
        ramp(17.0, 11.0, at.y)
    } else {
        ramp(12.0, 11.0, at.y)
    };
    // The slope climbs to the north-east, so that its scarps face the camera.
    let uphill = at.x - 0.95 * (at.y.clamp(0.0, LAST.y) - 10.0) + 0.8 * (at.x * 0.9).sin();
    let mut height = 0.37
        + 1.43 * ramp(15.0, 28.0, uphill)
        + 0.04 * swell(at)
        + hills
        + 1.08 * crag * f32::from(is_on_the_crag);
    height -= 0.75 * smooth(ramp(4.8, 2.2, at.distance(TARN)));
    if at.x == 39.0 && at.y >= 4.0 {
        height = 0.9;
    }
    let stray = (Vec2::new(random(at, 4), random(at, 5)) - 0.5) * 0.6 * ramp(0.0, 3.0, outside);
    // The beck winds, though never so far that a cell's middle changes sides.
    let wind = 0.42 * (at.y * 0.8).sin();
    let bend = match at.x {
        38.0 => wind.max(0.0),
        39.0 => 0.6 * wind,
        40.0 => wind.min(0.0),
        _ => 0.0,
    };
    Vec3::new(at.x + stray.x + bend, height, at.y + stray.y)
}

/// Returns how far a point lies outside the path, which is negative on it.
fn off_the_path(at: Vec2) -> f32 {
    let half_width = (0.75 + 0.15 * (at.x * 1.3).sin()).min(0.5 * (38.0 - at.x));
    (at.y - 8.5 - 1.2 * (at.x * 0.22).sin()).abs() - half_width
}

/// Cuts a triangle where the path's edge crosses it, so that the edge is a smooth line.
fn cut_along_the_path(triangle: [Vec3; 3]) -> Vec<[Vec3; 3]> {
    let off = |corner: Vec3| off_the_path(corner.xz());
    let is_alone = |[a, b, c]: &[Vec3; 3]| off(*a) * off(*b) < 0.0 && off(*a) * off(*c) < 0.0;
    let mut turns = (0..3).map(|by| [0, 1, 2].map(|i| triangle[(i + by) % 3]));
    let Some([a, b, c]) = turns.find(is_alone) else {
        return vec![triangle];
    };
    let [ab, ac] = [b, c].map(|end| a.lerp(end, off(a) / (off(a) - off(end))));
    vec![[a, ab, ac], [ab, b, c], [ab, c, ac]]
}

/// Returns the triangles of the part of a triangle that lies between two heights.
fn between(triangle: [Vec3; 3], low: f32, high: f32) -> Vec<[Vec3; 3]> {
    let clip = |corners: Vec<Vec3>, inside: &dyn Fn(Vec3) -> f32| {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        Vec::from_iter(edges.flat_map(|(&a, &b)| {
            let cut = (inside(a) * inside(b) < 0.0)
                .then(|| a.lerp(b, inside(a) / (inside(a) - inside(b))));
            (inside(a) >= 0.0).then_some(a).into_iter().chain(cut)
        }))
    };
    let corners = clip(clip(triangle.into(), &|at| at.y - low), &|at| high - at.y);
    (2..corners.len())
        .map(|i| [corners[0], corners[i - 1], corners[i]])
        .collect()
}

/// Cuts a slope into nearly level treads, and the scarps between them, so that each cell keeps its
/// level. A tread's parts have a brightness: it is shaded at a scarp's foot, and pale at its lip.
fn terraced(triangle: [Vec3; 3]) -> Vec<([Vec3; 3], Option<u8>)> {
    /// Where each band begins within a level, where that is moved to, and the band's brightness.
    const BANDS: [(f32, f32, Option<u8>); 9] = [
        (0.0, 0.0, Some(100)),
        (0.2, 0.02, Some(88)),
        (0.28, 0.03, Some(74)),
        (0.35, 0.04, Some(60)),
        (0.41, 0.05, Some(46)),
        (0.47, 0.06, None),
        (0.53, 0.94, Some(135)),
        (0.62, 0.96, Some(114)),
        (0.75, 0.98, Some(100)),
    ];

    let strength = |at: Vec3| (2.0 * (1.0 - distance_outside(at.xz()))).clamp(0.0, 1.0);
    if triangle.iter().all(|&at| strength(at) == 0.0) {
        return vec![(triangle, Some(100))];
    }
    // The tarn's shore stays a slope.
    let mut parts = Vec::from_iter(
        between(triangle, -9.0, STEP)
            .into_iter()
            .map(|it| (it, Some(100))),
    );
    for level in (1..12).map(|level| level as f32) {
        for (i, &(start, new_start, brightness)) in BANDS.iter().enumerate() {
            let (end, new_end, _) = BANDS.get(i + 1).copied().unwrap_or((1.0, 1.0, None));
            let (from, to) = ([start, end], [new_start, new_end]);
            let [[low, high], [new_low, new_high]] =
                [from, to].map(|pair| pair.map(|it| (level + it) * STEP));
            let moved = |at: Vec3| {
                at.lerp(
                    at.with_y(at.y.remap(low, high, new_low, new_high)),
                    strength(at),
                )
            };
            parts.extend(
                between(triangle, low, high)
                    .into_iter()
                    .map(|it| (it.map(moved), brightness)),
            );
        }
    }
    parts
}

/// Returns the foam on the water over a triangle of ground, where that is shallow.
fn foam_over(triangle: [Vec3; 3]) -> Vec<[Vec3; 3]> {
    /// The foam lies this high, clear of the waves.
    const RIPPLE: f32 = 0.07;

    let middle = triangle.iter().sum::<Vec3>().xz() / 3.0;
    let (level, depth) = match middle {
        _ if middle.distance(TARN) < 5.0 => (TARN_LEVEL, 0.1),
        _ if (middle.x - 39.0).abs() < 1.3 && middle.y > 3.0 => (BECK_LEVEL, 0.2),
        _ => return Vec::new(),
    };
    let shallows = between(triangle, level + RIPPLE - depth, level + RIPPLE).into_iter();
    shallows
        .map(|it| it.map(|at| at.with_y(level + RIPPLE)))
        .collect()
}

fn cover_of(triangle: [Vec3; 3]) -> &'static str {
    let middle = triangle.iter().sum::<Vec3>() / 3.0;
    let cover = 0.2 + 4.3 * middle.y + 0.6 * (random(middle.xz() * 0.7, 6) - 0.5);
    COVER[(cover as usize).min(COVER.len() - 1)]
}

/// Returns the mesh of a piece of a triangle of ground, and its colour unless that goes by its height.
fn surface_of(
    triangle @ [a, b, c]: [Vec3; 3],
    piece: [Vec3; 3],
) -> (&'static str, Option<&'static str>) {
    let middle = triangle.iter().sum::<Vec3>().xz() / 3.0;
    // A piece has the triangle's corners on one side of the edge alone.
    let on_the_path = piece
        .iter()
        .any(|corner| triangle.contains(corner) && off_the_path(corner.xz()) < 0.0);
    match (b - a).cross(c - a).normalize().y {
        level if level < 0.82 => ("land", Some(ROCK)),
        _ if (3.6..6.2).contains(&middle.distance(TARN)) && middle.x < TARN.x - 1.0 => {
            ("difficult marsh", Some("#a39a6c"))
        }
        _ if on_the_path => ("land", Some(PATH)),
        _ => ("land", None),
    }
}

fn distance_outside(at: Vec2) -> f32 {
    at.distance(at.clamp(Vec2::ZERO, LAST))
}

/// Returns a smooth value from -1 to 1.
fn swell(at: Vec2) -> f32 {
    (at.x * 0.43 + 1.7 * (at.y * 0.31).sin()).sin() * (at.y * 0.37 + 0.5).cos()
}

/// Returns a number from 0 to 1 that is fixed for a point.
fn random(at: Vec2, salt: i32) -> f32 {
    let bytes = [at.x.round() as i32, at.y.round() as i32, salt].map(i32::to_le_bytes);
    (xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) % 1024) as f32 / 1024.0
}

fn quad(low: Vec2, high: Vec2, point: impl Fn(Vec2) -> Vec3) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = [low, low.with_y(high.y), high, low.with_x(high.x)].map(point);
    if random(low, 7) < 0.5 {
        [[a, b, c], [a, c, d]]
    } else {
        [[a, b, d], [b, c, d]]
    }
}

fn cone(foot: Vec3, radius: f32, height: f32) -> [[Vec3; 3]; 5] {
    let rim = |i: usize| {
        let (sin, cos) = (TAU * i as f32 / 5.0 + foot.x).sin_cos();
        foot + Vec3::new(sin, 0.0, cos) * radius
    };
    std::array::from_fn(|i| [rim(i), rim(i + 1), foot + Vec3::Y * height])
}

/// Returns a binary glTF file of the meshes, and of the `nodes` that have none.
fn glb(meshes: &Meshes, mut nodes: Vec<Value>) -> Vec<u8> {
    let (mut bytes, mut accessors, mut materials, mut listed) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (name, by_color) in meshes {
        let mut primitives = Vec::new();
        for (&(color, brightness), triangles) in by_color {
            let corners = triangles.as_flattened();
            let [min, max] =
                [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick));
            let linear = LinearRgba::from(Srgba::hex(color).expect("it is six hex digits"));
            let linear = (linear * f32::from(brightness) / 100.0)
                .to_vec3()
                .min(Vec3::ONE)
                .extend(1.0);
            primitives.push(json!({ "attributes": { "POSITION": accessors.len() }, "material": materials.len() }));
            materials.push(json!({ "pbrMetallicRoughness": { "baseColorFactor": linear, "metallicFactor": 0 } }));
            accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": "VEC3", "count": corners.len(), "min": min, "max": max }));
            bytes.extend(
                corners
                    .iter()
                    .flat_map(Vec3::to_array)
                    .flat_map(f32::to_le_bytes),
            );
        }
        nodes.push(json!({ "name": name, "mesh": listed.len() }));
        listed.push(json!({ "primitives": primitives }));
    }
    let lantern = json!({ "type": "point", "color": [1.0, 0.45, 0.12], "intensity": 4000 });
    let mut text = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [lantern] } },
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": listed,
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len(), "byteStride": 12 }],
        "buffers": [{ "byteLength": bytes.len() }],
    })
    .to_string()
    .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |length: usize| (length as u32).to_le_bytes();
    let header = [
        *b"glTF",
        length(2),
        length(28 + text.len() + bytes.len()),
        length(text.len()),
        *b"JSON",
    ];
    [
        header.as_flattened(),
        &text,
        &length(bytes.len()),
        b"BIN\0",
        &bytes,
    ]
    .concat()
}
