//! The examples in the README and the docs are real files.

use std::collections::BTreeMap;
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
    let (mut playable, mut seen) = (Vec::new(), BTreeMap::new());
    for page in pages.filter(|page| page.is_file()) {
        for block in fs::read_to_string(&page).unwrap().split("```ron\n").skip(1) {
            let example = block.split("```").next().unwrap();
            let name = example
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("// "))
                .expect("an example names its file");
            // A guide may show one file at several stages, and each is checked.
            let stage = format!("{}_{name}", playable.len());
            let is_again = seen.insert(name.to_owned(), page.clone()).inspect(|other| {
                assert_eq!(*other, page, "two pages have an example called {name}");
            });
            let name = is_again.map_or(name, |_| &stage);
            fs::write(folder.path().join(name), example).unwrap();
            let is_playable = name.ends_with(".level.ron") || name.ends_with(".world.ron");
            playable.extend(is_playable.then(|| name.to_owned()));
        }
    }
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
