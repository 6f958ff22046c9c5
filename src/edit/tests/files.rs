//! Opening, saving and recovering.

use super::*;

fn shipped() -> Vec<PathBuf> {
    let files = ["levels", "assets/particles"]
        .into_iter()
        .flat_map(|folder| {
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap()
        });
    let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "ron"));
    files.sort();
    files
}

#[test]
fn opening_and_saving_each_shipped_file_changes_no_byte() {
    for original in shipped() {
        let (files, name) = (folder(&[]), original.file_name().unwrap());
        let (bytes, data) = (fs::read(&original).unwrap(), data_in(files.path()));
        // The file is saved first as a built-in one, which is copied, and then as that copy with an
        // edit undone.
        let mut document = open(&builtin_path(name.to_str().unwrap()));
        document.save(&data).unwrap();
        assert!(document.path.starts_with(data.levels()) && document.path.ends_with(name));
        let mut document = open(&document.path);
        document.draft.edit(|tree| tree.set("name", r#""Another""#));
        document.draft.undo();
        document.save(&data).unwrap();
        assert_eq!(fs::read(&document.path).unwrap(), bytes, "{name:?}");
        assert!(!document.check().1.has_errors(), "{name:?}");
        let can_be_drawn = match document.kind {
            DocumentKind::Level => document.as_unsaved().preview_level().is_some(),
            DocumentKind::World => document.as_unsaved().preview_world().is_some(),
            _ => true,
        };
        assert!(can_be_drawn, "{name:?}");
    }
}

#[test]
fn an_edited_file_keeps_its_line_endings_and_its_mark() {
    let text = format!("\u{feff}{}", HAND_WRITTEN.replace('\n', "\r\n"));
    let files = folder(&[("a.level.ron", &text)]);
    let mut document = open(&files.path().join("a.level.ron"));
    document.draft.edit(|tree| tree.set("name", r#""Mill""#));
    document.save(&data_in(files.path())).unwrap();
    assert_eq!(
        fs::read_to_string(&document.path).unwrap(),
        text.replace("\"Yard\"", "\"Mill\"")
    );
}

#[test]
fn carriage_returns_in_a_draft_never_double_a_files_line_endings() {
    let windows = HAND_WRITTEN.replace('\n', "\r\n");
    let files = folder(&[("old.level.ron", &windows)]);
    for (name, expected) in [("new.level.ron", HAND_WRITTEN), ("old.level.ron", &windows)] {
        let mut document = open(&files.path().join(name));
        for title in ["\"Mill\"", "\"Yard\""] {
            let text = windows.replace("\"Yard\"", title);
            document.draft.edit(|tree| *tree = RonTree::new(text));
            document.save(&data_in(files.path())).unwrap();
        }
        assert_eq!(fs::read_to_string(&document.path).unwrap(), expected);
    }
}

#[test]
fn a_second_copy_of_a_built_in_level_never_replaces_the_first() {
    let files = folder(&[]);
    let copies = [(); 2].map(|()| {
        let mut document = open(&builtin_path("ford"));
        document.save(&data_in(files.path())).unwrap();
        document.file_name()
    });
    assert_eq!(copies, ["ford.level.ron", "ford_2.level.ron"]);
}

#[test]
fn unsaved_edits_are_offered_again_until_they_are_saved() {
    let files = folder(&[("a.level.ron", HAND_WRITTEN)]);
    let (path, data) = (files.path().join("a.level.ron"), data_in(files.path()));
    let mut lost = open(&path);
    lost.draft.edit(|tree| tree.delete("party.1.at"));
    RecoveryDraft::write(&lost, &data).unwrap();

    let mut document = open(&path);
    let recovery = RecoveryDraft::of(&document, &data).unwrap();
    assert!(!recovery.is_outdated(&document) && recovery.is_outdated(&open(&builtin_path("ford"))));
    recovery.restore(&mut document);
    assert_eq!(document.tree().text, lost.tree().text);
    document.save(&data).unwrap();
    assert!(RecoveryDraft::all(&data).is_empty());
}

#[test]
fn loading_a_file_that_changed_under_unsaved_edits_can_be_undone() {
    let files = folder(&[("a.level.ron", HAND_WRITTEN)]);
    let mut document = open(&files.path().join("a.level.ron"));
    document.draft.edit(|tree| tree.set("name", r#""Mine""#));
    assert!(!document.has_changed_on_disk());
    fs::write(
        &document.path,
        HAND_WRITTEN.replace("\"Yard\"", "\"Theirs\""),
    )
    .unwrap();
    assert!(document.has_changed_on_disk());
    document.sync_with_disk(false);
    assert_eq!(
        (
            document.tree().root.word_at("name"),
            document.has_unsaved_edits()
        ),
        ("Theirs", false)
    );
    document.draft.undo();
    assert_eq!(
        (
            document.tree().root.word_at("name"),
            document.has_unsaved_edits()
        ),
        ("Mine", true)
    );
}

#[test]
fn a_location_is_given_a_level_beside_its_world_and_a_pack_makes_that_playable() {
    let files = folder(&[("a.world.ron", THREE_PLACES)]);
    let data = data_in(files.path());
    let mut world = open(&files.path().join("a.world.ron"));
    let mut level = open(&world.add_level(1, &data).unwrap());
    level
        .draft
        .edit(|tree| put(tree, "Packs", Vec2::splat(8.0), ""));
    level.save(&data).unwrap();
    world.save(&data).unwrap();
    assert_eq!(
        valid(|found| LoadedScenario::open(&world.path, found))
            .scenario
            .levels()[0]
            .units
            .len(),
        6
    );
}

#[test]
fn a_first_save_leaves_the_recovery_draft_of_another_new_file_alone() {
    let files = folder(&[]);
    let data = data_in(files.path());
    let new = || valid(|found| Document::new(DocumentKind::World, &data.levels(), &data, found));
    let mut lost = new();
    lost.draft.edit(|world| world.add_location(Vec2::ONE));
    RecoveryDraft::write(&lost, &data).unwrap();
    let mut second = new();
    second.save(&data).unwrap();
    assert_eq!(
        (second.file_name().as_str(), RecoveryDraft::all(&data).len()),
        ("my_world_2.world.ron", 1)
    );
}

#[test]
fn a_built_in_level_is_edited_as_a_copy_that_its_world_plays() {
    let files = folder(&[(
        "a.world.ron",
        r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "builtin:ford")])"#,
    )]);
    for (path, location) in [
        (files.path().join("a.world.ron"), 0),
        (builtin_path("march"), 1),
    ] {
        let (mut world, data) = (open(&path), data_in(files.path()));
        let mut level = open(&world.editable_level(location, &data).unwrap());
        level.draft.edit(|tree| tree.set("name", r#""Mine""#));
        level.save(&data).unwrap();
        assert!(
            world
                .check()
                .0
                .unwrap()
                .scenario
                .levels()
                .iter()
                .any(|level| level.name == "Mine")
        );
    }
}

#[test]
fn a_world_cannot_send_the_editor_to_a_level_outside_its_folder() {
    for (name, is_inside) in [("gate", true), ("../gate", false), ("/gate", false)] {
        let text = format!(r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "{name}")])"#);
        let files = folder(&[("raid/a.world.ron", &text)]);
        let mut document = open(&files.path().join("raid/a.world.ron"));
        let level = document.editable_level(0, &data_in(files.path())).ok();
        assert_eq!(
            level,
            is_inside.then(|| files.path().join("raid/gate.level.ron")),
            "{name}"
        );
    }
}
