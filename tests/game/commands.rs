//! Tests of the command line.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{error_output, in_project, run, run_json};

/// The fixtures' trees use every word, some of them where they can never act.
fn assert_only_a_dead_node(answer: &serde_json::Value, file: &str, line: u32) {
    let [only] = &answer["diagnostics"].as_array().unwrap()[..] else {
        panic!("{answer}")
    };
    assert_eq!(
        json!([only["severity"], only["file"], only["line"]]),
        json!(["warning", std::path::Path::new("assets").join(file), line])
    );
    assert!(
        only["message"]
            .as_str()
            .unwrap()
            .starts_with("this node can never act")
    );
}

#[test]
fn files_of_version_1_open_whole() {
    let folder = in_project("tests/fixtures/v1");
    assert_only_a_dead_node(
        &run_json(&folder, &["check", "keep.level.ron", "vale.world.ron"]),
        "stalk.tree.ron",
        4,
    );
    let path = run_json(
        &folder,
        &[
            "inspect",
            "path",
            "keep.level.ron",
            "--from",
            "1,1",
            "--via",
            "3,2",
            "--to",
            "6,2",
        ],
    );
    assert_eq!(path["cost"], 11);
    let route = run_json(
        &folder,
        &[
            "inspect",
            "route",
            "vale.world.ron",
            "--from",
            "HOME",
            "--to",
            "keep",
        ],
    );
    assert_eq!(
        (&route["locations"], route["time"].as_f64().map(f64::round)),
        (&json!(["home", "keep"]), Some(10.0))
    );
    for file in ["keep.level.ron", "vale.world.ron"] {
        assert_eq!(
            run_json(&folder, &["sim", file])["runs"][0]["outcome"],
            "victory"
        );
    }
}

#[test]
fn files_of_version_1_for_the_live_clock_open_whole() {
    let (folder, scratch) = (in_project("tests/fixtures/v1-live"), tempdir().unwrap());
    assert_only_a_dead_node(
        &run_json(&folder, &["check", "watch.level.ron"]),
        "whims.tree.ron",
        8,
    );
    let trace = scratch.path().join("trace.jsonl");
    let runs = run_json(
        &folder,
        &["sim", "watch.level.ron", "--trace", trace.to_str().unwrap()],
    );
    assert_eq!(runs["runs"][0]["outcome"], "victory");
    let trace = fs::read_to_string(trace).unwrap();
    for (event, is_there) in [
        ("checkpoint", true),
        ("wake", true),
        ("phase", true),
        ("clock", false),
        ("move", false),
    ] {
        assert_eq!(
            trace.contains(&format!(r#""event":"{event}""#)),
            is_there,
            "{event}"
        );
    }
}

#[test]
fn the_games_own_files_are_embedded_and_those_on_disk_override_them() {
    let folder = tempdir().unwrap();
    let enemies = || {
        run_json(
            folder.path(),
            &["sim", "builtin:doorway", "--rounds", "1", "--party", "idle"],
        )["runs"][0]["enemies"]
            .clone()
    };
    assert_eq!(enemies(), 60);
    fs::create_dir(folder.path().join("levels")).unwrap();
    let level = r#"(map: ["....."], party: [(kind: "warden", at: (0, 0))], enemies: [(kind: "wolf", at: (4, 0))])"#;
    fs::write(folder.path().join("levels/doorway.level.ron"), level).unwrap();
    assert_eq!(enemies(), 1);
}

#[test]
fn a_broken_file_gives_file_line_and_cause_from_every_command() {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("bad.ron"),
        "(\n  map: [\"..\"],\n  party: [(kind: \"wardn\", at: (0, 0))],\n)",
    )
    .unwrap();
    let commands: [&[&str]; 5] = [
        &["bad.ron"],
        &["check", "bad.ron"],
        &["sim", "bad.ron"],
        &["shot", "bad.ron", "--out", "bad.png"],
        &[
            "inspect", "range", "bad.ron", "--from", "0,0", "--speed", "1",
        ],
    ];
    // Only on Linux can a test take the display away. Elsewhere a window would wait for the file to be mended.
    let opens_a_window = cfg!(feature = "client") && !cfg!(target_os = "linux");
    for args in &commands[usize::from(opens_a_window)..] {
        let said = error_output(run(folder.path(), args));
        assert!(
            said.contains("bad.ron:3:18") && said.contains("did you mean `warden`?"),
            "{said}"
        );
    }
}

#[test]
fn inspect_draws_its_answer_and_no_way_through_is_an_answer() {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("a.ron"),
        r#"(map: ["...#.", ".,.#."], party: [(kind: "warden", at: (0, 0))])"#,
    )
    .unwrap();
    let drawn = run(
        folder.path(),
        &["inspect", "range", "a.ron", "--from", "0,0", "--speed", "1"],
    )
    .stdout;
    assert!(drawn.starts_with(b"@o.#.\no,.#.\n"));
    assert_eq!(
        run_json(
            folder.path(),
            &["inspect", "path", "a.ron", "--from", "0,0", "--to", "4,0"]
        ),
        Value::Null
    );
    assert!(
        error_output(run(
            folder.path(),
            &["inspect", "path", "a.ron", "--from", "0,0", "--to", "-4,0"]
        ))
        .contains("outside the map")
    );
    assert_eq!(
        run(
            folder.path(),
            &["inspect", "path", "a.ron", "--from", "here"]
        )
        .status
        .code(),
        Some(2)
    );
}

#[test]
fn a_trace_lists_what_happened_and_never_overwrites_the_level() {
    let folder = tempdir().unwrap();
    let level = r#"(map: ["....."], party: [(kind: "warden", at: (0, 0))], enemies: [(kind: "draugr", at: (4, 0), alert: true)])"#;
    fs::write(folder.path().join("a.ron"), level).unwrap();
    assert!(
        error_output(run(folder.path(), &["sim", "a.ron", "--trace", "./a.ron"]))
            .contains("would overwrite")
    );

    run_json(
        folder.path(),
        &[
            "sim",
            "a.ron",
            "--party",
            "idle",
            "--rounds",
            "1",
            "--trace",
            "trace.jsonl",
        ],
    );
    let trace = fs::read_to_string(folder.path().join("trace.jsonl")).unwrap();
    let events = trace
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .map(|line| json!([line["round"], line["event"]]));
    assert_eq!(
        events.collect::<Value>(),
        json!([
            [0, "spawn"],
            [0, "spawn"],
            [1, "forecast"],
            [1, "move"],
            [1, "use"],
            [1, "attack"],
            [1, "wound"]
        ])
    );
}

#[cfg(feature = "client")]
mod drawing {
    use super::*;
    use crate::game;

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "needs Mesa")]
    fn a_missing_display_or_driver_gets_a_message_that_says_what_to_install() {
        let folder = tempdir().unwrap();
        let no_display = error_output(run(folder.path(), &[]));
        assert!(
            no_display.contains("no display") && no_display.contains("xvfb"),
            "{no_display}"
        );
        for args in [&[][..], &["shot", "builtin:ford", "--out", "a.png"]] {
            let output = game(folder.path(), args)
                .env("VK_ICD_FILENAMES", "none")
                .env("VK_DRIVER_FILES", "none")
                .output();
            let no_driver = error_output(output.unwrap());
            assert!(
                no_driver.contains("mesa-vulkan-drivers") && !no_driver.contains("panicked"),
                "{no_driver}"
            );
        }
    }

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "needs Mesa")]
    fn shot_renders_a_level_and_a_world_with_no_display() {
        let folder = tempdir().unwrap();
        for name in ["builtin:doorway", "builtin:march"] {
            assert!(
                run(
                    folder.path(),
                    &["shot", name, "--out", "a.png", "--size", "320x180"]
                )
                .status
                .success()
            );
            let png = fs::read(folder.path().join("a.png")).unwrap();
            assert_eq!(png[16..24], [0, 0, 1, 64, 0, 0, 0, 180]);
            assert!(
                png.len() > 30_000,
                "a blank picture would pack far smaller than {} bytes",
                png.len()
            );
        }
    }
}

#[test]
fn sim_says_why_a_run_is_unfinished() {
    let folder = tempdir().unwrap();
    let level = r#"(map: ["...."], party: [(kind: "warden", at: (0, 0))], objective: Roam, triggers: [(when: ["key"], deeds: [Win])])"#;
    let world = r#"(start: "a", locations: [(id: "a", at: (0, 0)), (id: "b", at: (9, 0), level: "hall")], roads: [(from: "a", to: "b", locked: "key")])"#;
    fs::write(folder.path().join("hall.level.ron"), level).unwrap();
    fs::write(folder.path().join("w.world.ron"), world).unwrap();
    for (path, reason) in [
        (
            "hall.level.ron",
            json!(
                "the limit of 20 rounds was reached in hall; the party was exploring, and no `Win` deed had been done"
            ),
        ),
        ("w.world.ron", json!("no open road leads to `b`")),
        ("builtin:ambush", Value::Null),
    ] {
        let runs = run_json(folder.path(), &["sim", path, "--rounds", "20"]);
        assert_eq!(runs["runs"][0]["reason"], reason);
    }
    let tables = String::from_utf8(run(folder.path(), &["sim", "w.world.ron"]).stdout).unwrap();
    assert!(
        tables.contains("seed 1 is unfinished: no open road leads to `b`"),
        "{tables}"
    );
}

#[test]
fn check_plays_a_level_behind_a_door_with_the_party_and_the_story_that_come_through_it() {
    let folder = tempdir().unwrap();
    let write = |name: &str, hero: &str, things: &str| {
        let text = format!(
            r#"(map: ["...."], party: [(kind: "{hero}", at: (0, 0))], objective: Roam, things: [{things}])"#
        );
        fs::write(folder.path().join(format!("{name}.level.ron")), text).unwrap();
    };
    write("cellar", "warden", "(is: Brambles, at: (2, 0))");
    let warnings = || {
        run_json(folder.path(), &["check", "."])["diagnostics"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(warnings(), 1);
    write("yard", "ember", r#"(is: Door(to: "cellar"), at: (3, 0))"#);
    assert_eq!(warnings(), 0);
    write(
        "cellar",
        "warden",
        r#"(is: Brambles, at: (2, 0)), (is: Door(to: "yard"), at: (3, 0))"#,
    );
    assert_eq!(
        warnings(),
        0,
        "a loop of doors is checked from the start that suits it"
    );
    write("cellar", "dragon", "");
    let output = error_output(run(folder.path(), &["check", "."]));
    assert!(
        output.ends_with("checked 2 files: 1 error, 0 warnings\n"),
        "{output}"
    );
}
