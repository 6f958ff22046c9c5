//! glTF props and baked levels.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::Vec3;

use super::*;
use crate::campaign::HeadlessSession;
use crate::content::level::{add_header, strip_header};
use crate::testing::{folder, loaded, open, play_on};

/// A slab 2.2 by 0.4, in two triangles, moved a cell along x by its node. The texture is one red pixel.
fn gltf(buffer: &str) -> String {
    let mut png = std::io::Cursor::new(Vec::new());
    let red = image::RgbImage::from_pixel(1, 1, image::Rgb([255, 0, 0]));
    red.write_to(&mut png, image::ImageFormat::Png).unwrap();
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"children": [1], "translation": [1, 0, 0]}}, {{"mesh": 0, "scale": [1.1, 1, 0.2]}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1, "material": 0}}]}}],
        "materials": [{{"pbrMetallicRoughness": {{"baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": {{"index": 0}}}}}}],
        "textures": [{{"source": 0}}], "images": [{{"uri": "data:image/png;base64,{}"}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}},
            {{"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 48}}, {{"buffer": 0, "byteOffset": 48, "byteLength": 6}}],
        "buffers": [{{{buffer}"byteLength": 54}}]}}"#,
        BASE64_STANDARD.encode(png.into_inner())
    )
}

fn buffer() -> Vec<u8> {
    let corners = [
        -1.0, 0.5, -1.0, -1.0, 0.5, 1.0, 1.0, 0.5, 1.0, 1.0, 0.5, -1.0_f32,
    ];
    [
        corners.map(f32::to_le_bytes).as_flattened(),
        &[0, 1, 2, 0, 2, 3],
    ]
    .concat()
}

fn embedded_gltf() -> String {
    gltf(&format!(
        r#""uri": "data:application/octet-stream;base64,{}", "#,
        BASE64_STANDARD.encode(buffer())
    ))
}

fn glb() -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding| {
        bytes.resize(bytes.len().next_multiple_of(4), padding);
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [
        chunk(b"JSON", gltf("").into(), b' '),
        chunk(b"BIN\0", buffer(), 0),
    ]
    .concat();
    [
        b"glTF",
        &2_u32.to_le_bytes(),
        &(12 + chunks.len() as u32).to_le_bytes(),
        &chunks[..],
    ]
    .concat()
}

fn with_prop(model: &str, files: &[(&str, &[u8])], found: &mut Diagnostics) -> Option<Arc<Level>> {
    let fields = format!(
        r#"props: [(model: "{model}", at: (2, 0))], lights: [Point(at: (1, 1))], area: (id: "a")"#
    );
    let root = folder(&[
        (
            "in/a.level.ron",
            &TestGame::level_text("W..... 1,~_.d", &fields),
        ),
        ("in/My Models/x", ""),
    ]);
    for (name, bytes) in files {
        fs::write(root.path().join("in").join(name), bytes).unwrap();
    }
    match LoadedScenario::open(root.path(), found)?.scenario {
        Scenario::Level(level) => Some(level),
        Scenario::World(_) => None,
    }
}

fn level_with_gltf_prop() -> Arc<Level> {
    valid(|found| with_prop("slab.glb", &[("slab.glb", &glb())], found))
}

#[test]
fn a_gltf_prop_is_read_in_each_of_its_forms_and_blocks_the_cells_under_it() {
    let beside = gltf(r#""uri": "the%20slab.bin", "#);
    let levels = [
        level_with_gltf_prop(),
        valid(|found| {
            with_prop(
                "slab.gltf",
                &[("slab.gltf", embedded_gltf().as_bytes())],
                found,
            )
        }),
        valid(|found| {
            let files = [
                ("My Models/Slab.GLTF", beside.as_bytes()),
                ("My Models/The Slab.bin", &buffer()),
            ];
            with_prop("my models\\\\slab.gltf", &files, found)
        }),
    ];
    for level in levels {
        let triangles = &level.gltf_meshes.values().next().unwrap().triangles;
        assert_eq!((triangles.len(), triangles[0].color), (2, [188, 0, 0]));
        assert!(triangles[0].corners[2].abs_diff_eq(Vec3::new(2.1, 0.5, 0.2), 1e-5));
        assert_eq!(
            level
                .under_props
                .iter()
                .map(|cell| cell.x)
                .collect::<Vec<_>>(),
            [2, 3, 4]
        );
    }
}

#[test]
fn a_gltf_file_that_cannot_be_used_is_named_with_the_cause() {
    let ring = embedded_gltf().replace("\"mesh\": 0,", "\"children\": [0],");
    let huge = embedded_gltf().replace("[1, 0, 0]", "[100, 0, 0]");
    for (model, text, fault) in [
        (
            "slap.gltf",
            "",
            "unknown file `slap.gltf`; did you mean `slab.gltf`?",
        ),
        (
            "../slab.gltf",
            "",
            "must lie in the level's folder or below it",
        ),
        ("slab.gltf", "solid cube", "it is not glTF 2.0"),
        (
            "slab.gltf",
            &gltf(r#""uri": "/etc/hostname", "#),
            "must lie in the level's folder or below it",
        ),
        ("slab.gltf", &ring, "the file is damaged"),
        (
            "slab.gltf",
            &huge,
            "`scale` must be a number from 0.0001 to 0.31",
        ),
    ] {
        let found = load_errors(|found| with_prop(model, &[("slab.gltf", text.as_bytes())], found));
        assert!(
            found.len() == 1 && found[0].contains(fault),
            "{fault}: {found:?}"
        );
    }
}

fn read_baked(bytes: &[u8], found: &mut Diagnostics) -> Option<Level> {
    Level::read_baked("test.level.bin", bytes, &content(), found)
}

#[test]
fn a_baked_level_is_the_same_level() {
    let shipped = builtin_paths()
        .into_iter()
        .filter_map(|path| match open(&path).scenario {
            Scenario::Level(level) => Some(level),
            Scenario::World(_) => None,
        });
    for level in shipped.chain([level_with_gltf_prop()]) {
        let again = valid(|found| read_baked(&level.bake(), found));
        assert_eq!(
            (&again.grid, &again.units, &again.under_props),
            (&level.grid, &level.units, &level.under_props)
        );
        assert_eq!(
            (&again.name, &again.lights, &again.waves),
            (&level.name, &level.lights, &level.waves)
        );
        assert_eq!(again.bake(), level.bake());
    }
}

#[test]
fn the_copy_of_a_level_holds_its_gltf_props() {
    let embedded = EmbeddedSources::of(&loaded(content(), Scenario::Level(level_with_gltf_prop())));
    let copy = valid(|found| embedded.load("gone.ron".as_ref(), found));
    assert!(matches!(&copy.scenario, Scenario::Level(level) if level.gltf_meshes.len() == 1));
    assert_eq!(EmbeddedSources::of(&copy), embedded);
}

#[test]
fn a_baked_file_that_is_cut_short_foreign_or_newer_is_refused() {
    let bytes = level_with_gltf_prop().bake();
    let fault = |bytes: &[u8]| load_errors(|found| read_baked(bytes, found)).remove(0);
    for length in 0..bytes.len() {
        assert!(
            fault(&bytes[..length]).contains("cut short or damaged"),
            "{length}"
        );
    }
    assert!(fault(b"\x89PNG\r\n\x1a\n....").contains("not a baked Barrowmarch level"));
    assert!(fault(&[&bytes[..8], &[2], &bytes[9..]].concat()).contains("version 2, from a newer"));
}

fn corrupted(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((any::<Index>(), any::<u8>()), 1..4).prop_map(move |edits| {
        let mut bytes = bytes.clone();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// The header is added afterwards, or its checksum would catch every change.
    #[test]
    fn a_mangled_baked_level_either_plays_or_says_what_is_wrong(payload in corrupted(strip_header(&level_with_gltf_prop().bake()).unwrap())) {
        let mut found = Diagnostics::default();
        match read_baked(&add_header(&payload), &mut found) {
            Some(level) => play_on(&mut HeadlessSession::new(&loaded(content(), Scenario::Level(level.into())), 1), 20),
            None => prop_assert!(found.to_string().contains("test.level.bin")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mangled_gltf_file_is_either_read_or_named(bytes in prop_oneof![corrupted(glb()), mutations(&embedded_gltf()).prop_map(Vec::from)]) {
        let mut found = Diagnostics::default();
        match with_prop("slab.glb", &[("slab.glb", &bytes)], &mut found) {
            Some(level) => prop_assert!(read_baked(&level.bake(), &mut found).is_some()),
            None => prop_assert!(found.to_string().contains("a.level.ron")),
        }
    }
}
