//! The examples in the README and the docs are real files.

use std::fs;

use serde_json::json;

use crate::{ask, in_project};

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
    // The reference's example of a glTF prop names this.
    fs::create_dir(folder.path().join("models")).unwrap();
    fs::copy(
        in_project("tests/fixtures/v1-made/models/obelisk.gltf"),
        folder.path().join("models/obelisk.gltf"),
    )
    .unwrap();
    assert!(playable.len() >= 2);
    assert_eq!(
        ask(folder.path(), &["check", "."]),
        json!({ "diagnostics": [] })
    );
    for name in playable {
        assert!(
            ask(folder.path(), &["sim", &name, "--rounds", "3"])["runs"][0]["hash"].is_string()
        );
    }
}

#[test]
fn the_manual_names_every_field_of_levels_worlds_and_assets() {
    let read_all = |folder: &str| -> String {
        let files = fs::read_dir(in_project(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        files
            .filter(|path| path.is_file())
            .map(|path| fs::read_to_string(path).unwrap())
            .collect()
    };
    let manual = read_all("docs");
    let words: Vec<_> = manual
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let source = ["level", "world", "asset"]
        .map(|it| read_all(&format!("src/content/{it}")))
        .concat();
    let formats = source
        .split("deny_unknown_fields)]")
        .skip(1)
        .map(|rest| rest.split("\n}").next().unwrap());
    let lines = formats
        .flat_map(str::lines)
        .map(|line| line.trim().trim_start_matches("pub "));
    let fields = lines.filter_map(|line| Some(line.split_once(": ")?.0));
    let fields: Vec<_> = fields
        .filter(|field| field.chars().all(|c| c.is_lowercase() || c == '_'))
        .collect();
    let unnamed: Vec<_> = fields
        .iter()
        .filter(|field| !words.contains(&field.trim_start_matches('_')))
        .collect();
    assert!(
        fields.len() > 150 && unnamed.is_empty(),
        "{unnamed:?} of {}",
        fields.len()
    );
}
