//! A glTF file wherever a model is named: its size, its clips and its textures.

use bevy::math::Vec3;
use serde_json::{Value, json};

use super::gltf_looks::{add_floats, boxes, gltf_of, textured};
use super::*;
use crate::testing::{folder, open};

const OGRE: &str = r#"(id: "ogre", name: "Ogre", model: "MODEL", health: 9, speed: 3, skills: ["strike"],
    brain: (sight: 8, dormant: "sleep", engaged: "horde"))"#;

/// Makes a post 200 units tall, in which the nth clip lasts n seconds and lifts it by its own height.
fn post(clips: &[&str]) -> Value {
    let mut file = gltf_of(&boxes(
        [(Vec3::splat(50.0), Vec3::new(20.0, 200.0, 20.0))].into_iter(),
    ));
    let lifts = add_floats(&mut file, "VEC3", 2, &[0.0, 0.0, 0.0, 0.0, 200.0, 0.0]);
    let clip = |(name, seconds): (&&str, u8)| {
        let times = add_floats(&mut file, "SCALAR", 2, &[0.0, seconds.into()]);
        json!({"name": name, "samplers": [{"input": times, "output": lifts}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})
    };
    let clips = Vec::from_iter(clips.iter().zip(1..).map(clip));
    file["animations"] = clips.into();
    file
}

/// Loads a level with an ogre, whose model has these further fields.
fn with_ogre(file: &Value, fields: &str, found: &mut Diagnostics) -> Option<LoadedScenario> {
    let files = folder(&[
        ("a.level.ron", &LEVEL.replace("draugr", "ogre")),
        ("assets/units/ogre.unit.ron", &OGRE.replace("MODEL", "ogre")),
        (
            "assets/ogre.model.ron",
            &format!(r#"(id: "ogre", file: "../models/post.gltf", {fields})"#),
        ),
        ("models/post.gltf", &file.to_string()),
    ]);
    LoadedScenario::open(files.path(), found)
}

fn ogre_of(loaded: &LoadedScenario) -> &Figure {
    let content = &loaded.content;
    content.models[&content.units[&"ogre".into()].model]
        .figure()
        .unwrap()
}

#[test]
fn a_figure_fits_a_cell_whatever_its_units_and_its_clips_move_it() {
    let loaded = valid(|found| with_ogre(&post(&["Walk"]), "scale: 2", found));
    let figure = ogre_of(&loaded);
    assert!(figure.size.abs_diff_eq(Vec3::new(0.23, 2.3, 0.23), 1e-4));
    for share in [0.0, 0.5, 1.0] {
        let corners = figure.pose(ClipRole::Walk, share).unwrap();
        let lowest = corners
            .as_flattened()
            .iter()
            .map(|at| at.y)
            .fold(f32::MAX, f32::min);
        assert!((lowest - 2.3 * share).abs() < 1e-4, "{share}: {lowest}");
    }
}

#[test]
fn clips_are_matched_by_name_unless_a_map_says_otherwise() {
    let file = post(&[
        "Rig|Idle_Eating",
        "Rig|Idle",
        "Gallop",
        "Bite_Front",
        "Death",
        "Bow",
    ]);
    let loaded = valid(|found| with_ogre(&file, r#"clips: {Fall: "bow"}"#, found));
    let roles = [
        ClipRole::Idle,
        ClipRole::Walk,
        ClipRole::Attack,
        ClipRole::Hit,
        ClipRole::Fall,
    ];
    assert_eq!(
        roles.map(|role| ogre_of(&loaded).clip(role)),
        [
            Some(("Rig|Idle", 2.0)),
            Some(("Gallop", 3.0)),
            Some(("Bite_Front", 4.0)),
            None,
            Some(("Bow", 6.0))
        ]
    );
    let errors = load_errors(|found| with_ogre(&file, r#"clips: {Walk: "galop"}"#, found));
    assert!(
        errors[0].contains("unknown clip `galop`; did you mean `gallop`?"),
        "{errors:?}"
    );
}

#[test]
fn a_save_holds_the_files_of_its_figures() {
    let loaded = valid(|found| with_ogre(&post(&["Walk"]), "", found));
    let copy = valid(|found| EmbeddedSources::of(&loaded).load("gone.ron".as_ref(), found));
    assert_eq!(
        ogre_of(&copy).mesh.triangles,
        ogre_of(&loaded).mesh.triangles
    );
    assert_eq!(ogre_of(&copy).clip(ClipRole::Walk), Some(("Walk", 1.0)));
}

#[test]
fn a_file_is_named_by_units_things_scenery_and_landmarks_and_survives_a_save() {
    let fields = r#"things: [(is: Gate, at: (2, 0), model: "thing.gltf")], scenery: (tree: "tree.gltf", litter: [(model: "litter.gltf")]),"#;
    let (level, file) = (
        TestGame::level_text("W...d .....", fields).replace("draugr", "ogre"),
        post(&[]).to_string(),
    );
    let names = [
        "unit.gltf",
        "thing.gltf",
        "tree.gltf",
        "litter.gltf",
        "landmark.gltf",
    ];
    let others = [
        (
            "a.world.ron",
            r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "a", landmark: "landmark.gltf")])"#,
        ),
        ("a.level.ron", &level),
        (
            "assets/ogre.unit.ron",
            &OGRE.replace("MODEL", "../unit.gltf"),
        ),
    ];
    let files = folder(&[&names.map(|name| (name, file.as_str()))[..], &others].concat());
    let embedded = EmbeddedSources::of(&open(files.path()));
    drop(files);
    let content = valid(|found| embedded.load("gone.ron".as_ref(), found)).content;
    for name in names {
        assert_eq!(
            content.models[&name.into()]
                .figure()
                .unwrap()
                .mesh
                .triangles
                .len(),
            12,
            "{name}"
        );
    }
}

#[test]
fn a_props_texture_is_kept_in_a_baked_level() {
    let level = TestGame::level_text("W....", r#"props: [(model: "m.gltf", at: (3, 0))]"#);
    let file = textured([0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).to_string();
    let loaded = open(folder(&[("a.level.ron", &level), ("m.gltf", &file)]).path());
    let level = &loaded.levels()[0];
    let baked = valid(|found| Level::read_baked("a.level.bin", &level.bake(), &content(), found));
    let [before, after] =
        [&**level, &baked].map(|level| &level.gltf_meshes[&"m.gltf".into()].texturing);
    assert_eq!((before.images.len(), before.faces.len()), (1, 1));
    assert_eq!(before, after);
}
