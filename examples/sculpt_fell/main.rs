//! Writes `levels/fell.glb`, the sculpted ground that Fell Foot and The Cairn share.
//!
//! ```sh
//! cargo run --example sculpt_fell --no-default-features
//! ```
//!
//! One unit is one cell, with x to the east, y up and z to the south.

mod glb;
mod land;
mod shapes;
mod surface;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use serde_json::json;

use glb::{Meshes, Paint, glb};
use land::{
    BECK_LEVEL, BECK_ROWS, BECK_X, LAST, RAMPS, TARN, TARN_LEVEL, TIER, distance_outside, ground,
    off_the_path,
};
use shapes::{cone, quad, random, rock, star, swell};
use surface::{FOAM, ROCK, SNOW};

/// The land goes on this far past the maps, to where the fog closes.
const MARGIN: f32 = 14.0;
const STEP: &str = "#b4b0a8";
/// The middles and the radii of the rocks that are in the way.
const OBSTACLES: [(Vec2, f32); 5] = [
    (Vec2::new(23.0, 12.0), 1.3),
    (Vec2::new(27.0, 15.0), 0.9),
    (Vec2::new(35.0, 4.0), 1.2),
    (Vec2::new(43.0, 15.0), 0.9),
    (Vec2::new(13.0, 2.0), 0.9),
];

fn main() -> std::io::Result<()> {
    let mut meshes = Meshes::new();
    for at in lattice(Vec2::splat(-MARGIN), LAST + MARGIN) {
        for (mesh, paint, part) in quad(at, at + 1.0, land::corner)
            .into_iter()
            .flat_map(surface::parts)
        {
            add(&mut meshes, mesh, paint, &[part]);
        }
        for triangle in quad(at, at + 1.0, ground) {
            add(
                &mut meshes,
                "decor foam",
                (FOAM, 100),
                &surface::foam_over(triangle),
            );
        }
        add_decor(&mut meshes, at);
    }
    add_water(&mut meshes);
    for (foot, head, tier) in RAMPS {
        add_stairs(&mut meshes, foot, head, tier);
    }
    for (at, radius) in OBSTACLES {
        let sides = cone(ground(at) - Vec3::Y * 0.2, radius, 1.3 * radius);
        add(&mut meshes, "obstacle rocks", (ROCK, 100), &sides);
    }

    let empty = |name: &str, x, z, lift| json!({ "name": name, "translation": ground(Vec2::new(x, z)) + Vec3::Y * lift });
    let mut lantern = empty("lantern", 7.0, 5.0, 1.2);
    lantern["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    let empties = vec![
        empty("prefab sheepfold", 19.0, 4.0, 0.0),
        empty("prefab sheepfold.001", 34.0, 13.0, 0.0),
        lantern,
    ];
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/levels/fell.glb"),
        glb(&meshes, empties),
    )
}

fn add(meshes: &mut Meshes, mesh: &'static str, paint: Paint, triangles: &[[Vec3; 3]]) {
    meshes
        .entry(mesh)
        .or_default()
        .entry(paint)
        .or_default()
        .extend(triangles);
}

/// Returns the whole points from `low`, up to but short of `high`.
fn lattice(low: Vec2, high: Vec2) -> impl Iterator<Item = Vec2> {
    let (low, high) = (low.as_ivec2(), high.as_ivec2());
    (low.y..high.y).flat_map(move |z| (low.x..high.x).map(move |x| Vec2::new(x as f32, z as f32)))
}

/// Adds the rocks that mark the edge of the maps, and the pines beyond.
fn add_decor(meshes: &mut Meshes, at: Vec2) {
    let (outside, foot) = (distance_outside(at), ground(at));
    if off_the_path(at) < 1.0 || (at.x - BECK_X).abs() <= 1.0 {
        return;
    }
    if (0.5..1.5).contains(&outside) && at.y >= 0.0 && random(at, 8) < 0.7 {
        let (sides, top) = rock(foot - Vec3::Y * 0.15, 0.45 + 0.4 * random(at, 10).powi(2));
        add(meshes, "decor stones", (ROCK, 100), &sides);
        add(meshes, "decor stones", (SNOW, 100), &top);
    }
    let is_wooded = (1.5..9.0).contains(&outside) && !(20.0..=22.0).contains(&at.y);
    if is_wooded && random(at, 1) < 0.26 + 0.16 * swell(at * 0.6) {
        let size = 0.8 + 0.6 * random(at, 2);
        for (color, lift, radius, height, points) in [
            ("#2f584c", 0.0, 0.6, 1.0, 7),
            ("#5f8a7c", 0.5, 0.45, 0.88, 6),
            (SNOW, 1.05, 0.27, 0.62, 5),
        ] {
            let hem = foot + Vec3::Y * lift * size;
            let boughs = star(hem, radius * size, height * size, points);
            add(meshes, "decor pines", (color, 100), &boughs);
        }
    }
}

/// Adds steps of stone, which lie just over a ramp, between two kerbs.
fn add_stairs(meshes: &mut Meshes, foot: Vec2, head: Vec2, tier: f32) {
    const TREADS: u8 = 6;

    let aside = (head - foot).normalize().perp() * 0.85;
    let point = |along: f32, side: f32, rise: f32| {
        let at = foot.lerp(head, along / f32::from(TREADS)) + aside * side;
        Vec3::new(
            at.x,
            land::height_of(tier + rise / f32::from(TREADS)) + 0.01,
            at.y,
        )
    };
    for tread in (0..TREADS).map(f32::from) {
        let top = |from: f32, to: f32| {
            quad(Vec2::new(from, -1.0), Vec2::new(to, 1.0), |at| {
                point(tread + at.x, at.y, tread + 1.0)
            })
        };
        // Each tread is paler than the last, or the flight would look like a level bridge.
        let tone = 78 + 11 * tread as u8;
        add(meshes, "decor stairs", (STEP, tone), &top(0.0, 0.78));
        add(meshes, "decor stairs", (STEP, tone - 22), &top(0.78, 1.0));
        let riser = quad(Vec2::new(0.0, -1.0), Vec2::ONE, |at| {
            point(tread, at.y, tread + at.x)
        });
        add(meshes, "decor stairs", (STEP, 30), &riser);
        for side in [-1.12, 1.12] {
            let at = point(tread + 0.5, side, tread - 0.3);
            let (sides, top) = rock(at, 0.4 + 0.24 * random(at.xz() * 3.0, 24));
            add(meshes, "decor stairs", (ROCK, 100), &[sides, top].concat());
        }
    }
}

fn add_water(meshes: &mut Meshes) {
    let (source, brink) = (
        Vec2::new(BECK_X, BECK_ROWS.0),
        Vec2::new(BECK_X, BECK_ROWS.1),
    );
    for (low, high, level) in [
        (TARN - 5.0, TARN + 6.0, TARN_LEVEL),
        (source - Vec2::X, brink + Vec2::X, BECK_LEVEL),
    ] {
        for at in lattice(low, high) {
            let surface = quad(at, at + 1.0, |at| Vec3::new(at.x, level, at.y));
            add(meshes, "water", ("#1f5578", 100), &surface);
        }
    }
    let falling = |at: Vec2| Vec3::new(at.x, BECK_LEVEL - 2.0 * TIER * (at.y - brink.y), at.y);
    let fall = quad(brink - Vec2::X * 0.9, brink + Vec2::new(0.7, 1.0), falling);
    add(meshes, "decor foam", (FOAM, 100), &fall);
}
