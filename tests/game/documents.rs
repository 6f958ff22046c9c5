//! The examples in the README and the docs are real files.

use std::fs;

use serde_json::json;

use crate::{ask, in_project};

/// An example names its file in a comment on its first line.
#[test]
fn every_ron_example_passes_check() {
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
            playable.extend((!name.starts_with("assets/")).then(|| name.to_owned()));
        }
    }
    assert!(playable.len() >= 2);
    for name in playable {
        assert_eq!(
            ask(folder.path(), &["check", &name]),
            json!({ "diagnostics": [] })
        );
    }
}
