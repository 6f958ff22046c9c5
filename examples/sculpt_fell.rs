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
/// The colours of turf, moss and snow.
const TURF: &str = "#9ba275";
const MOSS: &str = "#8b8f64";
const SNOW: &str = "#dbe4ec";
const MARSH: &str = "#6f6a4c";
const SCARP: &str = "#666a76";
const OLD_SNOW: &str = "#c3cfd8";
const PATH: &str = "#a8957e";
/// The middles and the radii of the knolls on the level top of the fell.
const KNOLLS: [(Vec2, f32); 4] = [
    (Vec2::new(33.5, 2.5), 4.9),
    (Vec2::new(26.5, 1.0), 4.2),
    (Vec2::new(43.0, 16.0), 3.4),
    (Vec2::new(42.0, 0.0), 3.2),
];
const TARN_LEVEL: f32 = 0.22;
const BECK_LEVEL: f32 = 1.62;
/// The height of one of the game's levels, which the terraces follow.
const STEP: f32 = 0.36;
const ROCK: &str = "#69707f";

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
                for (mesh, color, part) in land(triangle) {
                    add(mesh, color, &[part]);
                }
                add("decor foam", ("#f2f8fa", 100), &foam_over(triangle));
            }
            // Rocks mark the edge of the maps, and grow into crags behind them.
            let is_on_the_edge = (0.5..1.5).contains(&distance_outside(at)) && random(at, 8) < 0.6;
            let is_a_crag = z < -1 && distance_outside(at) < 7.0 && random(at, 8) < 0.16;
            if (is_on_the_edge || is_a_crag) && off_the_path(at) > 0.6 && x != 39 {
                let size =
                    (0.3 + 0.45 * random(at, 10).powi(2)) * if is_a_crag { 3.0 } else { 1.0 };
                let (sides, top) = rock(ground(at) - Vec3::Y * 0.15, size);
                add("decor stones", (ROCK, 100), &sides);
                add("decor stones", (SNOW, 100), &top);
            }
            let is_wooded = (1.5..9.0).contains(&distance_outside(at))
                && !(20..=23).contains(&z)
                && off_the_path(at) > 1.5
                && (x - 39).abs() > 2;
            if is_wooded && random(at, 1) < 0.17 + 0.22 * swell(at * 0.6) {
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
                    (SNOW, 100),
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
    // Each cell of the slope keeps its level, but strays within it, so that the scarps are jagged.
    if (14.0..29.0).contains(&uphill) && outside == 0.0 && at.distance(TARN) > 4.8 {
        height = ((height / STEP).round() + 0.5 * random(at, 17) - 0.3) * STEP;
    }
    let rise = |(middle, radius): (Vec2, f32)| {
        ((radius - at.distance(middle)) / 1.6 + 0.5 * random(at, 18))
            .floor()
            .max(0.0)
    };
    if let Some(levels) = KNOLLS
        .into_iter()
        .map(rise)
        .find(|&it| it > 0.0 && outside == 0.0)
    {
        height = ((height / STEP).round() + levels + 0.3 * random(at, 17) - 0.2) * STEP;
    }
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

/// Returns how deep the snow is. There is little by the tarn, and it lies in patches on the slope.
fn snow_depth(at: Vec3) -> f32 {
    0.7 * swell(at.xz() * 1.3 + 7.0) + 0.3 * (random(at.xz(), 11) - 0.5) + 0.72 * at.y.min(2.1)
        - 0.85
}

fn moss_depth(at: Vec3) -> f32 {
    swell(at.zx() * 1.7) + 0.5 * (random(at.xz(), 12) - 0.5) - 0.3
}

/// Returns the triangles of the part of a triangle where a value is positive, and those of the rest.
fn split(triangle: [Vec3; 3], value: impl Fn(Vec3) -> f32) -> [Vec<[Vec3; 3]>; 2] {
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
fn between(triangle: [Vec3; 3], low: f32, high: f32) -> Vec<[Vec3; 3]> {
    fan(&clip(&clip(&triangle, |at| at.y - low), |at| high - at.y))
}

/// Cuts a slope into nearly level treads, and the scarps between them, so that each cell keeps its
/// level. A tread's parts have a brightness: it is shaded at a scarp's foot.
fn terraced(triangle: [Vec3; 3]) -> Vec<([Vec3; 3], Option<u8>)> {
    /// Where each band begins within a level, where that is moved to, and the band's brightness.
    const BANDS: [(f32, f32, Option<u8>); 4] = [
        (0.0, 0.0, Some(100)),
        (0.2, 0.02, Some(70)),
        (0.36, 0.04, None),
        (0.66, 0.96, Some(100)),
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

/// Cuts a triangle of ground into parts, each with its mesh, its colour and its brightness.
fn land(triangle @ [a, b, c]: [Vec3; 3]) -> Vec<(&'static str, (&'static str, u8), [Vec3; 3])> {
    let middle = (a + b + c) / 3.0;
    let normal = (b - a).cross(c - a).normalize();
    let facet = |at: Vec3, salt| 70 + 15 * (4.0 * random(5.0 * at.xz(), salt)) as u8;
    if normal.y < 0.82 && distance_outside(middle.xz()) == 0.0 && middle.x > 41.0 {
        // Three facets meet at a knob, which makes a rock face of a flat one.
        let knob = middle + normal * 0.14;
        let moved = Vec::from_iter(terraced(triangle).into_iter().flat_map(|(part, _)| part));
        let [a, b, c] =
            triangle.map(|at| *moved.iter().find(|it| it.xz() == at.xz()).unwrap_or(&at));
        let facets = [[a, b, knob], [b, c, knob], [c, a, knob]]
            .into_iter()
            .zip(13..);
        return facets
            .map(|(it, salt)| ("land", (ROCK, facet(middle, salt)), it))
            .collect();
    }
    let is_marsh = (3.6..6.2).contains(&middle.xz().distance(TARN)) && middle.x < TARN.x - 1.0;
    let mesh = if is_marsh && normal.y >= 0.82 {
        "difficult marsh"
    } else {
        "land"
    };
    let layers: [(&str, &dyn Fn(Vec3) -> f32); 5] = [
        (PATH, &|at| -off_the_path(at.xz())),
        (MARSH, &|at| {
            (6.3 - at.xz().distance(TARN)).min(TARN.x - 0.8 - at.x)
                + 0.5 * (random(at.xz(), 16) - 0.5)
        }),
        (OLD_SNOW, &|at| snow_depth(at).min(0.45 - snow_depth(at))),
        (SNOW, &snow_depth),
        (MOSS, &moss_depth),
    ];
    let (mut pieces, mut bare) = (Vec::new(), vec![triangle]);
    for (color, depth) in layers {
        // The depth runs evenly between the triangle's corners, so that its neighbours agree with it.
        let area = |p: Vec3, q: Vec3, r: Vec3| (q - p).xz().perp_dot((r - p).xz());
        let even = |at| {
            (depth(a) * area(at, b, c) + depth(b) * area(a, at, c) + depth(c) * area(a, b, at))
                / area(a, b, c)
        };
        for [covered, rest] in std::mem::take(&mut bare)
            .into_iter()
            .map(|it| split(it, even))
        {
            pieces.extend(covered.into_iter().map(|it| (color, it)));
            bare.extend(rest);
        }
    }
    pieces.extend(bare.into_iter().map(|it| (TURF, it)));
    let parts = pieces.into_iter().flat_map(|(color, piece)| {
        terraced(piece).into_iter().map(move |(part, brightness)| {
            // High ground is paler, so that height shows from above.
            let level = (part[0].y + part[1].y + part[2].y) / 3.0 / STEP;
            let paled = |it: u8| (f32::from(it) * (0.74 + 0.05 * level.round().min(7.0))) as u8;
            (
                mesh,
                brightness.map_or((SCARP, facet(part[0] + part[1], 13)), |it| {
                    (color, paled(it))
                }),
                part,
            )
        })
    });
    parts.collect()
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

/// Returns the sides of a rock, and the snow on its top.
fn rock(foot: Vec3, size: f32) -> (Vec<[Vec3; 3]>, Vec<[Vec3; 3]>) {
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

fn cone(foot: Vec3, radius: f32, height: f32) -> [[Vec3; 3]; 5] {
    let rim = |i: usize| {
        let (sin, cos) = (TAU * i as f32 / 5.0 + foot.x).sin_cos();
        foot + Vec3::new(sin, 0.0, cos) * radius
    };
    std::array::from_fn(|i| [rim(i), rim(i + 1), foot + Vec3::Y * height])
}

/// Returns a binary glTF file of the meshes, and of the `nodes` that have none.
/// Returns each corner once, and the index of each in turn. That halves the file, which the game embeds.
fn indexed(corners: &[Vec3]) -> (Vec<Vec3>, Vec<u16>) {
    let (mut unique, mut seen) = (Vec::new(), BTreeMap::new());
    let index = |corner: &Vec3| {
        *seen
            .entry(corner.to_array().map(f32::to_bits))
            .or_insert_with(|| {
                unique.push(*corner);
                u16::try_from(unique.len() - 1).expect("no colour has so many corners")
            })
    };
    let order = corners.iter().map(index).collect();
    (unique, order)
}

fn glb(meshes: &Meshes, mut nodes: Vec<Value>) -> Vec<u8> {
    let (mut bytes, mut accessors, mut materials, mut listed) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut indices = Vec::new();
    for (name, by_color) in meshes {
        let mut primitives = Vec::new();
        for (&(color, brightness), triangles) in by_color {
            let (corners, order) = indexed(triangles.as_flattened());
            let [min, max] =
                [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick));
            let linear = LinearRgba::from(Srgba::hex(color).expect("it is six hex digits"));
            let linear = (linear * f32::from(brightness) / 100.0)
                .to_vec3()
                .min(Vec3::ONE)
                .extend(1.0);
            primitives.push(json!({ "attributes": { "POSITION": accessors.len() }, "indices": accessors.len() + 1, "material": materials.len() }));
            materials.push(json!({ "pbrMetallicRoughness": { "baseColorFactor": linear, "metallicFactor": 0 } }));
            accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": "VEC3", "count": corners.len(), "min": min, "max": max }));
            accessors.push(json!({ "bufferView": 1, "byteOffset": indices.len(), "componentType": 5123, "type": "SCALAR", "count": order.len() }));
            indices.extend(order.into_iter().flat_map(u16::to_le_bytes));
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
    let views = json!([
        { "buffer": 0, "byteLength": bytes.len(), "byteStride": 12 },
        { "buffer": 0, "byteOffset": bytes.len(), "byteLength": indices.len() },
    ]);
    bytes.extend(indices);
    bytes.resize(bytes.len().next_multiple_of(4), 0);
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
        "bufferViews": views,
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
