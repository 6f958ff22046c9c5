//! The examples in the README and the docs are real files.

use std::fs;

use serde_json::json;

use crate::{in_project, run_json};

/// An example names its file in a comment on its first line.
#[test]
fn every_ron_example_passes_check_and_plays() {
    let pages = fs::read_dir(in_project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([in_project("README.md")]);
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("assets")).unwrap();
    let mut playable = Vec::new();
    for page in pages.filter(|page| page.is_file()) {
        for block in fs::read_to_string(&page).unwrap().split("```ron\n").skip(1) {
            let example = block.split("```").next().unwrap();
            let name = example
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("// "))
                .expect("an example names its file");
            assert!(
                !folder.path().join(name).exists(),
                "two examples are called {name}"
            );
            fs::write(folder.path().join(name), example).unwrap();
            let is_playable = name.ends_with(".level.ron") || name.ends_with(".world.ron");
            playable.extend(is_playable.then(|| name.to_owned()));
        }
    }
    // The level reference's example of a glTF prop names this file.
    fs::create_dir(folder.path().join("models")).unwrap();
    fs::copy(
        in_project("tests/fixtures/v1-made/models/obelisk.gltf"),
        folder.path().join("models/obelisk.gltf"),
    )
    .unwrap();
    assert!(playable.len() >= 2);
    assert_eq!(
        run_json(folder.path(), &["check", "."]),
        json!({ "diagnostics": [] })
    );
    for name in playable {
        assert!(
            run_json(folder.path(), &["sim", &name, "--rounds", "3"])["runs"][0]["hash"]
                .is_string()
        );
    }
}
