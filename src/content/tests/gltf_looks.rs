//! A glTF file looks right, or gets a warning that names what was not read.

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::{Mat4, Vec3};
use serde_json::{Value, json};

use super::*;
use crate::testing::folder;

const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

/// Returns the corners of the triangles of boxes, each of which is given by its centre and size.
pub(super) fn boxes(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> Vec<Vec3> {
    let faces = (0..3).flat_map(|axis| {
        [1.0, -1.0].map(|side| {
            let [out, along, up] = [0, 1, 2].map(|i| Vec3::AXES[(axis + i) % 3]);
            [
                (-1.0, -1.0),
                (1.0, -1.0),
                (1.0, 1.0),
                (-1.0, -1.0),
                (1.0, 1.0),
                (-1.0, 1.0),
            ]
            .map(|(a, b)| (out + along * a) * side + up * b)
        })
    });
    let cube: Vec<Vec3> = faces.flatten().collect();
    boxes
        .flat_map(|(at, size)| cube.iter().map(move |&corner| at + corner * size / 2.0))
        .collect()
}

/// Adds an accessor of floats with a buffer of its own, and returns its index.
pub(super) fn add_floats(file: &mut Value, shape: &str, count: usize, numbers: &[f32]) -> usize {
    let bytes: Vec<u8> = numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect();
    let index = file["accessors"].as_array().unwrap().len();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(&bytes)
    );
    for (list, item) in [
        ("buffers", json!({"uri": uri, "byteLength": bytes.len()})),
        (
            "bufferViews",
            json!({"buffer": index, "byteLength": bytes.len()}),
        ),
        (
            "accessors",
            json!({"bufferView": index, "componentType": 5126, "count": count, "type": shape}),
        ),
    ] {
        file[list].as_array_mut().unwrap().push(item);
    }
    index
}

pub(super) fn gltf_of(corners: &[Vec3]) -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [{}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "buffers": [], "bufferViews": [], "accessors": [],
    });
    let numbers: Vec<_> = corners.iter().flat_map(Vec3::to_array).collect();
    add_floats(&mut file, "VEC3", corners.len(), &numbers);
    file
}

/// Makes a triangle whose texture is red on the left and blue on the right.
pub(super) fn textured(uvs: [f32; 6]) -> Value {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_fn(2, 1, |x, _| {
        image::Rgb([[255, 0, 0], [0, 0, 255]][x as usize])
    });
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut file = gltf_of(&TRIANGLE);
    file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] =
        add_floats(&mut file, "VEC2", 3, &uvs).into();
    file["images"] = json!([{"uri": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner()))}]);
    file["textures"] = json!([{"source": 0}]);
    file["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    file
}

/// Returns the imported mesh, and the warnings.
fn import(file: &Value) -> (GltfMesh, Vec<String>) {
    let level = TestGame::level_text(
        "W....",
        r#"props: [(model: "m.gltf", at: (3, 0), blocks: false)]"#,
    );
    let files = folder(&[("a.level.ron", &level), ("m.gltf", &file.to_string())]);
    let mut found = Diagnostics::default();
    let loaded =
        LoadedScenario::open(files.path(), &mut found).unwrap_or_else(|| panic!("{found}"));
    let mesh = loaded.levels()[0]
        .gltf_meshes
        .values()
        .next()
        .unwrap()
        .clone();
    (
        mesh,
        found.0.into_iter().map(|warning| warning.message).collect(),
    )
}

#[test]
fn a_texture_is_moved_turned_and_wrapped_as_the_file_says() {
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    for (transform, wrap, color) in [
        (json!({}), 10497, red),
        (json!({"offset": [0.5, 0]}), 10497, blue),
        (json!({"scale": [3, 1]}), 10497, blue),
        (
            json!({"rotation": std::f32::consts::FRAC_PI_2}),
            10497,
            blue,
        ),
        (json!({"offset": [1, 0]}), 10497, red),
        (json!({"offset": [1, 0]}), 33071, blue),
        (json!({"offset": [1, 0]}), 33648, blue),
    ] {
        let mut file = textured([0.25, 0.75, 0.25, 0.75, 0.25, 0.75]);
        file["extensionsUsed"] = json!(["KHR_texture_transform"]);
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({"KHR_texture_transform": transform});
        (file["samplers"], file["textures"][0]["sampler"]) = (json!([{"wrapS": wrap}]), 0.into());
        let (mesh, warnings) = import(&file);
        assert_eq!(
            (mesh.triangles[0].color, warnings),
            (color, vec![]),
            "{transform} {wrap}"
        );
    }
}

#[test]
fn each_instance_of_a_mesh_is_drawn() {
    let mut file = gltf_of(&TRIANGLE);
    let places = add_floats(&mut file, "VEC3", 2, &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0]);
    file["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let origins: Vec<_> = import(&file)
        .0
        .triangles
        .iter()
        .map(|it| it.corners[0])
        .collect();
    assert_eq!(origins, [Vec3::Z, 2.0 * Vec3::Z]);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_own_node() {
    let mut file = gltf_of(&TRIANGLE);
    let joints = add_floats(&mut file, "VEC4", 3, &[0.0; 12]);
    let weights = add_floats(&mut file, "VEC4", 3, &[[1.0, 0.0, 0.0, 0.0]; 3].concat());
    let unbind = add_floats(
        &mut file,
        "MAT4",
        1,
        &Mat4::from_translation(-Vec3::Y).to_cols_array(),
    );
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file["nodes"] = json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 3, 0]}]);
    (file["scenes"], file["skins"]) = (
        json!([{"nodes": [0, 1]}]),
        json!([{"joints": [1], "inverseBindMatrices": unbind}]),
    );
    assert_eq!(
        import(&file).0.triangles[0].corners,
        TRIANGLE.map(|corner| corner + 2.0 * Vec3::Y)
    );
}

#[test]
fn the_backs_of_double_sided_triangles_do_not_count_against_the_limit() {
    let mut file = gltf_of(&TRIANGLE.repeat(limits::TRIANGLES / 2 + 1));
    file["materials"][0]["doubleSided"] = true.into();
    assert_eq!(import(&file).0.triangles.len(), limits::TRIANGLES + 2);
}

#[test]
fn what_is_not_read_is_named() {
    let with = |key: &str, value: Value| {
        let mut file = gltf_of(&TRIANGLE);
        file[key] = value;
        file
    };
    let mut clamped = textured([0.0, 0.0, 2.0, 0.0, 0.0, 1.0]);
    (clamped["samplers"], clamped["textures"][0]["sampler"]) =
        (json!([{"wrapS": 33071}]), 0.into());
    let mut webp = textured([0.0; 6]);
    webp["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    webp["extensionsRequired"] = json!(["EXT_texture_webp"]);
    for (file, name) in [
        (
            with("extensionsRequired", json!(["ACME_lasers"])),
            "the extension ACME_lasers",
        ),
        (
            with("materials", json!([{"alphaMode": "BLEND"}])),
            "transparency",
        ),
        (
            with("nodes", json!([{"mesh": 0, "weights": [1]}])),
            "morph targets",
        ),
        (webp, "the extension EXT_texture_webp"),
        (
            clamped,
            "a texture's pattern where it is clamped or mirrored",
        ),
    ] {
        assert_eq!(
            import(&file).1,
            [format!(
                "`m.gltf` may look wrong, because this is not read: {name}"
            )]
        );
    }
}

#[test]
fn ground_warns_that_it_loses_the_pattern_of_its_texture() {
    let mut file = textured([0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    file["nodes"][0]["rotation"] =
        json!(bevy::math::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2).to_array());
    let level = TestGame::level_text("W....", r#"ground: [Mesh(model: "m.gltf", at: (3, 0))]"#);
    let files = folder(&[("a.level.ron", &level), ("m.gltf", &file.to_string())]);
    let mut found = Diagnostics::default();
    LoadedScenario::open(files.path(), &mut found);
    let lost = "its texture's pattern, since each triangle of ground gets one colour";
    assert!(found.to_string().contains(lost), "{found}");
}

#[test]
fn a_models_files_are_found_anywhere_in_the_folder_however_their_names_are_stored() {
    let mut file = gltf_of(&TRIANGLE);
    let data = file["buffers"][0]["uri"]
        .as_str()
        .unwrap()
        .split_once(',')
        .unwrap()
        .1;
    let bytes = BASE64_STANDARD.decode(data).unwrap();
    file["buffers"][0]["uri"] = "../Data/t%C3%B6.bin".into();
    let level = TestGame::level_text(
        "W....",
        r#"props: [(model: "../assets/models/m.gltf", at: (3, 0))]"#,
    );
    let files = folder(&[
        ("levels/a.level.ron", &level),
        ("assets/models/m.gltf", &file.to_string()),
    ]);
    let missing = load_errors(|found| LoadedScenario::open(files.path(), found));
    assert!(
        missing[0].contains("Data/tö.bin` is missing"),
        "{missing:?}"
    );

    std::fs::create_dir(files.path().join("assets/data")).unwrap();
    std::fs::write(files.path().join("assets/data/to\u{308}.bin"), bytes).unwrap();
    assert_eq!(
        valid(|found| LoadedScenario::open(files.path(), found)).levels()[0]
            .gltf_meshes
            .len(),
        1
    );
}
