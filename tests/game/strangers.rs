//! A stranger's folder reads nothing outside itself, hangs nothing, and cannot drive the terminal.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::{error_output, run, run_json};

const LEVEL: &str =
    r#"Level(map: ["..."], party: [(kind: "warden", at: (0, 0))], objective: Roam)"#;
const SECRET: &str = "swordfish";

/// Makes `raid/`, with a level and an `assets/`, beside a `private/` whose files all hold the
/// secret.
fn raid() -> TempDir {
    let root = tempdir().unwrap();
    for folder in ["raid/levels", "raid/assets", "private"] {
        fs::create_dir_all(root.path().join(folder)).unwrap();
    }
    for name in ["x.skill.ron", "x.level.ron", "x.gltf", "swordfish.gltf"] {
        fs::write(root.path().join("private").join(name), SECRET).unwrap();
    }
    write_level(root.path(), "");
    root
}

fn write_level(root: &Path, fields: &str) {
    let text = LEVEL.replace("objective", &format!("{fields} objective"));
    fs::write(root.join("raid/levels/a.level.ron"), text).unwrap();
}

#[test]
fn a_link_that_leads_out_of_the_folder_is_named_and_not_followed() {
    let prop = |model: &str| format!("props: [(model: {model:?}, at: (2, 0))],");
    for (link, target, fields) in [
        ("assets/x.skill.ron", "x.skill.ron", String::new()),
        ("assets/more", "", String::new()),
        ("levels/x.level.ron", "x.level.ron", String::new()),
        (
            "levels/x.level.ron",
            "x.level.ron",
            r#"things: [(is: Door(to: "x"), at: (2, 0))],"#.into(),
        ),
        ("levels/x.gltf", "x.gltf", prop("x.gltf")),
        ("levels/models", "", prop("models/swordfisk.gltf")),
    ] {
        let root = raid();
        write_level(root.path(), &fields);
        symlink(
            root.path().join("private").join(target),
            root.path().join("raid").join(link),
        )
        .unwrap();
        let output = String::from_utf8(run(root.path(), &["check", "raid"]).stdout).unwrap();
        assert!(
            output.contains("leads out of its folder") && !output.contains(SECRET),
            "{link}: {output}"
        );
    }
}

#[test]
fn links_within_the_folder_are_followed_and_a_loop_of_them_lists_each_file_once() {
    let root = raid();
    let skill = r#"(id: "own", name: "Own", targeting: Self, sequence: [])"#;
    fs::write(root.path().join("raid/assets/own.txt"), skill).unwrap();
    symlink(
        "../assets/own.txt",
        root.path().join("raid/levels/own.skill.ron"),
    )
    .unwrap();
    fs::write(
        root.path().join("raid/assets/other.skill.ron"),
        skill.replace("own", "other"),
    )
    .unwrap();
    for i in 0..30 {
        symlink(".", root.path().join(format!("raid/assets/loop{i}"))).unwrap();
    }
    let level = LEVEL.replace("(0, 0)", r#"(0, 0), skills: ["own", "other"]"#);
    fs::write(root.path().join("raid/levels/a.level.ron"), level).unwrap();
    assert_eq!(
        run_json(root.path(), &["check", "raid"]),
        json!({ "diagnostics": [] })
    );
}

#[test]
fn a_pipe_is_refused_and_not_waited_on() {
    for name in [
        "assets/x.skill.ron",
        "levels/x.level.ron",
        "levels/x.save.ron",
        "levels/x.gltf",
    ] {
        let root = raid();
        if name.ends_with("gltf") {
            write_level(root.path(), r#"props: [(model: "x.gltf", at: (2, 0))],"#);
        }
        assert!(
            Command::new("mkfifo")
                .arg(root.path().join("raid").join(name))
                .status()
                .unwrap()
                .success()
        );
        let output = error_output(run(root.path(), &["check", "raid"]));
        assert!(output.contains("a pipe or a device"), "{name}: {output}");
    }
}

#[test]
fn no_command_prints_a_control_code_from_a_file_or_its_name() {
    let root = raid();
    let codes = r"\u{1b}[31m\u{9b}2J\u{7}";
    write_level(
        root.path(),
        &format!(r#"name: "{codes}", triggers: [(when: ["{codes}"], deeds: [Win])],"#),
    );
    fs::write(
        root.path().join("raid/levels/\u{1b}[2J.level.ron"),
        "Level(\u{9b}",
    )
    .unwrap();
    let level = "raid/levels/a.level.ron";
    for args in [
        &["check", "raid"][..],
        &["check", "raid", "--json"],
        &["sim", level, "--rounds", "2"],
        &["sim", level, "--rounds", "2", "--json"],
        &["sim", "raid/levels/\u{1b}[2J.level.ron"],
    ] {
        let output = run(root.path(), args);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains("[2J") || text.contains("[31m"),
            "{args:?}: {text}"
        );
        assert!(
            !text.contains(|it: char| it.is_control() && it != '\n'),
            "{args:?}: {text:?}"
        );
    }
    let name =
        &run_json(root.path(), &["sim", level, "--rounds", "2"])["runs"][0]["battles"][0]["level"];
    assert_eq!(name, "\u{1b}[31m\u{9b}2J\u{7}");
}
