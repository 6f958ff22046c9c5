//! The commands for those who make levels and test them: `new`, `check`, `bake`, `replay`, `--record`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{error_output, in_project, run, run_json};

fn succeed(folder: &Path, args: &[&str]) {
    let output = run(folder, args);
    assert!(output.status.success(), "{output:?}");
}

fn first_run(folder: &Path, args: &[&str]) -> Value {
    run_json(folder, &[&["sim"], args].concat())["runs"][0].take()
}

#[test]
fn new_writes_a_start_that_can_be_won_and_never_overwrites() {
    let root = tempdir().unwrap();
    let folder = root.path();
    // Windows allows no double quote in a file name.
    let vale = if cfg!(windows) {
        "Vale '2'"
    } else {
        "Vale \"2\""
    };
    let (typed, written) = (format!("{vale}.World.RON"), format!("{vale}.world.ron"));
    for (what, name, file) in [
        ("level", "mine/old_keep", "mine/old_keep.level.ron"),
        ("world", &typed, &written),
    ] {
        succeed(folder, &["new", what, name]);
        assert_eq!(run_json(folder, &["check", file])["diagnostics"], json!([]));
        assert_eq!(first_run(folder, &[file])["outcome"], "victory");

        let text = fs::read_to_string(folder.join(file)).unwrap();
        let is_a_suggestion = |line: &str| {
            line.starts_with("    // ")
                && line.ends_with(',')
                && line.contains(": ")
                && !line.contains('`')
        };
        let tried = text.lines().map(|line| {
            if is_a_suggestion(line) {
                &line[7..]
            } else {
                line
            }
        });
        let tried = tried.collect::<Vec<_>>().join("\n");
        fs::write(folder.join(file), &tried).unwrap();
        assert_eq!(run_json(folder, &["check", file])["diagnostics"], json!([]));

        assert!(error_output(run(folder, &["new", what, name])).contains("already there"));
        assert_eq!(fs::read_to_string(folder.join(file)).unwrap(), tried);
    }
}

#[test]
fn check_takes_a_folder_and_resolves_ids_that_no_level_uses() {
    let root = tempdir().unwrap();
    let folder = root.path();
    assert!(error_output(run(folder, &["check", "."])).contains("no level, world or asset"));
    fs::create_dir_all(folder.join("pack/assets")).unwrap();
    for (name, text) in [
        ("notes.ron", "(shopping: [])"),
        (
            "walled.ron",
            r#"(map: ["W#d"], legend: {'W': "warden", 'd': "draugr"})"#,
        ),
        (
            "pack/assets/call.feat.ron",
            r#"(id: "call", name: "Call", skill: "strike", changes: [Add(Summon(kind: "wulf", count: 1))])"#,
        ),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    for (path, expected) in [
        (
            ".",
            &["unknown kind `wulf`", "no hero can get at the `draugr`"][..],
        ),
        ("pack/assets/call.feat.ron", &["unknown kind `wulf`"]),
    ] {
        let said: Value =
            serde_json::from_str(&error_output(run(folder, &["check", path, "--json"]))).unwrap();
        let messages = said["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["message"].as_str().unwrap());
        assert_eq!(messages.len(), expected.len(), "{said}");
        assert!(
            messages
                .zip(expected)
                .all(|(message, start)| message.starts_with(start)),
            "{said}"
        );
    }
}

#[test]
fn a_baked_level_loads_wherever_a_level_does() {
    let root = tempdir().unwrap();
    let folder = root.path();
    let world = r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "keep")])"#;
    fs::write(folder.join("a.world.ron"), world).unwrap();
    succeed(folder, &["new", "level", "keep"]);
    let answers = |level| {
        let path = run_json(
            folder,
            &["inspect", "path", level, "--from", "1,1", "--to", "20,5"],
        );
        json!([
            first_run(folder, &[level]),
            first_run(folder, &["a.world.ron"]),
            path,
            run_json(folder, &["check", level])
        ])
    };
    let from_text = answers("keep.level.ron");
    succeed(folder, &["bake", "keep.level.ron"]);
    fs::remove_file(folder.join("keep.level.ron")).unwrap();
    assert_eq!(answers("keep.level.bin"), from_text);

    let bytes = fs::read(folder.join("keep.level.bin")).unwrap();
    fs::write(folder.join("keep.level.bin"), &bytes[..bytes.len() / 2]).unwrap();
    assert!(error_output(run(folder, &["sim", "a.world.ron"])).contains("cut short"));
}

#[test]
fn verify_passes_a_true_replay_and_names_the_first_step_that_differs() {
    let root = tempdir().unwrap();
    let (folder, file) = (root.path(), "a.replay.ron");
    let played = first_run(folder, &["builtin:march", "--seed", "5", "--replay", file]);
    let verified = run_json(folder, &["replay", file, "--verify"]);
    assert_eq!(
        (&verified["outcome"], &verified["hash"]),
        (&json!("same"), &played["hash"])
    );

    let text = fs::read_to_string(folder.join(file)).unwrap();
    let attack = text
        .lines()
        .filter(|line| line.contains("UseSkill"))
        .nth(20)
        .unwrap();
    let step = attack
        .trim_start_matches([' ', '('])
        .split(',')
        .next()
        .unwrap();
    fs::write(folder.join(file), text.replace(attack, "")).unwrap();
    let said = error_output(run(folder, &["replay", file, "--verify"]));
    assert!(
        said.starts_with(&format!("step {step} is the first that differs")),
        "{said}"
    );
}

#[test]
fn record_writes_a_row_a_round_and_keeps_a_levels_name_as_text() {
    let root = tempdir().unwrap();
    let folder = root.path();
    let level = r#"(name: "=HYPERLINK(\"x\")", map: ["Wd"], legend: {'W': "warden", 'd': (kind: "draugr", alert: true)})"#;
    fs::write(folder.join("a.ron"), level).unwrap();
    let played = first_run(folder, &["a.ron", "--party", "idle", "--record", "a.csv"]);
    let mut reader = csv::Reader::from_path(folder.join("a.csv")).unwrap();
    let headers = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let column = |name| -> Vec<_> {
        let index = headers.iter().position(|header| header == name).unwrap();
        rows.iter().map(|row| &row[index]).collect()
    };
    assert_eq!(json!(rows.len() - 1), played["rounds"]);
    assert_eq!(column("place")[0], "'=HYPERLINK(\"x\")");
    assert_eq!(column("round")[..3], ["1", "2", "3"]);
    assert_eq!(
        (column("health_1")[0], column("moment").pop()),
        ("56", Some("defeat"))
    );
    assert_eq!(
        run(folder, &["sim", "a.ron", "--record", "a.ron"])
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn saves_replays_and_baked_levels_of_version_1_open_whole() {
    let folder = in_project("tests/fixtures/v1-made");
    assert_eq!(run_json(&folder, &["check", "."])["diagnostics"], json!([]));
    assert_eq!(
        first_run(&folder, &["shrine.level.bin"]),
        first_run(&folder, &["shrine.level.ron"])
    );
    let verified = run_json(&folder, &["replay", "pilgrimage.replay.ron", "--verify"]);
    assert_eq!(
        (&verified["outcome"], &verified["step"]),
        (&json!("same"), &json!(73))
    );
}

#[test]
fn a_style_and_saves_and_replays_of_version_2_open_whole() {
    let folder = in_project("tests/fixtures/v2");
    assert_eq!(run_json(&folder, &["check", "."])["diagnostics"], json!([]));
    for replay in ["turns.replay.ron", "reactions.replay.ron"] {
        assert_eq!(
            run_json(&folder, &["replay", replay, "--verify"])["outcome"],
            "same"
        );
    }
    // This one was recorded with paths over cells, and the rules use the navmesh in real time.
    let live = crate::run(&folder, &["replay", "live.replay.ron", "--verify"]);
    assert!(
        live.stdout.starts_with(b"step 2 is the first that differs"),
        "{live:?}"
    );
}
