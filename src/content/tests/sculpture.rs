//! Sculpted ground, cubemaps, and prefabs in files of their own.

use base64::prelude::*;
use bevy::math::{Vec2, Vec3};
use serde_json::{Value, json};

use super::*;
use crate::grid::Terrain;
use crate::testing::{folder, open};

/// A named strip across the map's one row, through points that are each an x and a height.
type Strip<'a> = (&'a str, &'a [(f32, f32)]);

const SLOPE: Strip = ("Plane", &[(-1.0, 0.0), (1.0, 0.0), (8.0, 1.4)]);

fn gltf(strips: &[Strip], empties: &[Value]) -> String {
    let (mut bytes, mut nodes, mut meshes, mut accessors) =
        (Vec::new(), empties.to_vec(), Vec::new(), Vec::new());
    for (i, (name, profile)) in strips.iter().enumerate() {
        let corners = profile
            .iter()
            .flat_map(|&(x, y)| [-2.0, 2.0].map(|z| Vec3::new(x, y, z)));
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": "VEC3", "count": 2 * profile.len() }));
        bytes.extend(
            corners
                .flat_map(|at| at.to_array())
                .flat_map(f32::to_le_bytes),
        );
        meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": i }, "mode": 5 }] }));
        nodes.push(json!({ "name": name, "mesh": i }));
    }
    let spot = json!({ "type": "spot", "intensity": 10870, "spot": { "innerConeAngle": 0.1, "outerConeAngle": 0.5 } });
    json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }], "nodes": nodes, "meshes": meshes, "accessors": accessors,
        "extensionsUsed": ["KHR_lights_punctual"], "extensions": { "KHR_lights_punctual": { "lights": [spot] } },
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes)) }],
    }).to_string()
}

fn level_text(fields: &str) -> String {
    format!(
        r#"(map: ["........"], party: [(kind: "warden", at: (0, 0))], objective: Roam, {fields})"#
    )
}

const POST: &str = r#"Prefab(id: "post", tags: ["latch"], props: [(model: "bones", at: (1, 0), blocks: false)],
    things: [(is: Lever(sets: "latch"), at: (0, 0)), (is: Gate, at: (1, 0), when: ["!latch", "night"])])"#;

fn load(land: &str, fields: &str) -> (Option<Arc<Level>>, Vec<String>) {
    let files = folder(&[
        ("land.gltf", land),
        ("post.prefab.ron", POST),
        ("a.level.ron", &level_text(fields)),
    ]);
    let mut found = Diagnostics::default();
    let loaded = LoadedScenario::open(&files.path().join("a.level.ron"), &mut found);
    (
        loaded.map(|it| it.levels()[0].clone()),
        found.0.into_iter().map(|it| it.message).collect(),
    )
}

fn sculpted(strips: &[Strip], empties: &[Value]) -> Arc<Level> {
    let (level, messages) = load(
        &gltf(strips, empties),
        r#"ground: [Mesh(model: "land.gltf", at: (0, 0))]"#,
    );
    assert_eq!(messages, [""; 0]);
    level.unwrap()
}

fn glyphs(level: &Level) -> String {
    level
        .grid
        .cells()
        .map(|cell| level.grid.terrain(cell).glyph())
        .collect()
}

#[test]
fn cells_round_the_surface_off_and_feet_stand_on_it_even_once_it_is_baked() {
    let level = sculpted(&[SLOPE], &[]);
    let baked = valid(|found| Level::read_baked("a.level.bin", &level.bake(), &content(), found));
    for grid in [&level.grid, &baked.grid] {
        assert_eq!(
            Vec::from_iter(grid.cells().map(|cell| grid.height(cell))),
            [0, 0, 1, 1, 2, 2, 3, 3]
        );
        assert!((grid.ground_height(Vec2::new(3.25, 0.0)) - 0.45).abs() < 0.01);
    }
}

#[test]
fn a_word_of_a_meshs_name_says_what_it_is() {
    let block = [(3.6, 0.4), (3.6, 3.0), (4.4, 3.0), (4.4, 0.4)];
    for (strip, expected) in [
        (("Water.001", &[(0.5, 0.3), (8.0, 0.3)][..]), ".~~....."),
        (("bog_difficult", &[(1.5, 0.1), (3.5, 0.5)]), "..,,...."),
        (("Obstacle", &block), "....#..."),
        (("decor arch", &block), "........"),
        (("navmesh", &[(-0.5, 0.0), (4.5, 0.0)]), ".....###"),
    ] {
        assert_eq!(
            glyphs(&sculpted(&[SLOPE, strip], &[])),
            expected,
            "{}",
            strip.0
        );
    }
    let level = sculpted(&[SLOPE, ("navmesh", &[(-0.5, 0.0), (7.5, 2.88)])], &[]);
    assert_eq!(
        (
            level.grid.height(Cell::new(7, 0)),
            level.grid.terrain(Cell::new(7, 0))
        ),
        (8, Terrain::Floor)
    );
}

#[test]
fn lights_and_marked_empties_become_lights_and_prefabs() {
    let empties = [
        json!({ "name": "prefab post.001", "translation": [6, 0, 0], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2] }),
        json!({ "name": "prefab post", "translation": [40, 0, 0] }),
        json!({ "name": "Camera" }),
        json!({ "translation": [6, 4, 0], "rotation": [-0.70710677, 0, 0, 0.70710677], "extensions": { "KHR_lights_punctual": { "light": 0 } } }),
    ];
    let level = sculpted(&[SLOPE], &empties);
    assert_eq!(
        Vec::from_iter(level.things.iter().map(|it| it.at.x)),
        [6, 4]
    );
    assert_eq!(
        (level.props[0].scale, level.props[0].turn.abs()),
        (2.0, 180.0)
    );
    let [
        Light::Spot {
            lift,
            aim,
            angle,
            inner_angle: Some(inner),
            strength,
            ..
        },
    ] = level.lights[..]
    else {
        panic!("{:?}", level.lights)
    };
    assert_eq!(
        [lift, aim.x, angle, inner, strength].map(f32::round),
        [3.0, 6.0, 57.0, 11.0, 2.0]
    );
}

#[test]
fn each_placing_of_a_shared_prefab_has_tags_of_its_own_unless_it_names_them() {
    let place = r#"place: [(prefab: "post", at: (1, 0)), (prefab: "post", at: (3, 0)), (prefab: "post", at: (5, 0), tags: {"latch": "sluice"})]"#;
    let level = load("", place).0.unwrap();
    let flags: Vec<_> = level
        .things
        .chunks(2)
        .map(|pair| {
            let flag = pair[0].is.sets().unwrap().as_str();
            assert!(pair[1].when.terms().eq([(flag, false), ("night", true)]));
            flag
        })
        .collect();
    assert_eq!(flags, ["latch at (1, 0)", "latch at (3, 0)", "sluice"]);
}

#[test]
fn mistakes_in_ground_tags_and_cubemaps_are_named() {
    for (fields, expected) in [
        (
            r#"ground: [Mesh(model: "lnad.gltf")]"#,
            "did you mean `land.gltf`?",
        ),
        (
            r#"ground: [Mesh(model: "pine")]"#,
            "is a `.glb` or `.gltf` file",
        ),
        (
            r#"ground: [Mesh(model: "land.gltf", scale: 0)]"#,
            "`scale` must be",
        ),
        (
            r#"ground: [Mesh(model: "land.gltf", at: (50, 0))]"#,
            "lies over no cell",
        ),
        (
            r#"ground: [Mesh(model: "land.gltf", lift: 3)]"#,
            "cliffs are found only between 0 and 3.2",
        ),
        (
            r#"prefabs: [(id: "a", ground: [Mesh(model: "land.gltf")])]"#,
            "belongs in the level's own",
        ),
        (
            r#"place: [(prefab: "post", at: (1, 0), tags: {"lach": "a"})]"#,
            "did you mean `latch`?",
        ),
        (r#"skybox: Image("land.gltf")"#, "must be a PNG or a JPEG"),
        (r#"environment_map: Image("none.png")"#, "unknown file"),
        ("skybox: Painted(clouds: 2)", "`clouds` must be"),
        (
            "lights: [Spot(at: (0, 0), aim: (1, 0), angle: 30, inner_angle: 40)]",
            "`inner_angle` must be",
        ),
    ] {
        let messages = load(&gltf(&[SLOPE], &[]), fields).1;
        assert!(
            messages.len() == 1 && messages[0].contains(expected),
            "{fields}: {messages:?}"
        );
    }
}

#[test]
fn a_baked_level_holds_the_image_of_its_skybox() {
    let files = folder(&[("a.level.ron", &level_text(r#"skybox: Image("sky.png")"#))]);
    let sky = image::RgbImage::from_fn(8, 4, |x, y| image::Rgb([x as u8, y as u8, 9]));
    sky.save(files.path().join("sky.png")).unwrap();
    let bytes = open(files.path()).levels()[0].bake();
    let baked = valid(|found| Level::read_baked("a.level.bin", &bytes, &content(), found));
    assert_eq!(baked.skybox.unwrap().image.as_deref(), Some(&sky));
}
