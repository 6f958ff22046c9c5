//! Saving and loading, replays, the Levels screen and hot reload, tested in the real window.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::desktop::Desktop;
use crate::window::{at_rest_in_round, fly_and_return, pixel_in};
use crate::{ask, in_project};

const LEVEL: &str = r#"(name: "Yard", map: ["W.........d.", "............"],
    legend: {'W': "warden", 'd': (kind: "draugr", count: 2, alert: true)})"#;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files {
        write_by_renaming(&folder.path().join(name), text);
    }
    folder
}

/// Writes a file by renaming another over it, as many editors do.
fn write_by_renaming(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path.with_extension("swap"), text).unwrap();
    fs::rename(path.with_extension("swap"), path).unwrap();
}

fn says(seen: &Value, banner: &str, words: &str) -> bool {
    seen["run"][banner]
        .as_str()
        .is_some_and(|said| said.contains(words))
}

fn walk_to(desktop: &mut Desktop, cell: [i32; 2]) {
    let seen = desktop.settled();
    desktop.click(&pixel_in(&seen, "range", cell));
    desktop.until("the walk", |seen| {
        seen["battle"]["units"][0]["cell"] == json!(cell)
    });
}

/// Returns each unit's cell and health.
fn units(seen: &Value) -> Vec<Value> {
    let units = seen["battle"]["units"].as_array().into_iter().flatten();
    units
        .map(|unit| json!([unit["cell"], unit["health"]]))
        .collect()
}

#[test]
fn a_save_made_while_the_horde_moves_outlasts_a_kill_its_level_and_a_damaged_save() {
    let mut desktop = Desktop::start(Some(LEVEL));
    desktop.until("the battle", at_rest_in_round(1));
    walk_to(&mut desktop, [2, 1]);
    desktop.press("Return Return");
    desktop.until("the horde moves", |seen| seen["battle"]["round"] == 2);
    desktop.press("F5");
    let saved = units(&desktop.until("the horde has acted", at_rest_in_round(2)));
    walk_to(&mut desktop, [0, 0]);

    desktop.press("Escape");
    desktop.click_button("Save");
    desktop.until("the page", |seen| seen["menu"] == "Saving");
    desktop.settled();
    // Each of these keys does something in the game.
    desktop.press("z space l F1 Return");
    let named = desktop.until("the game", |seen| seen["menu"] == "Closed");
    assert_eq!(
        (&named["battle"]["units"][0]["cell"], &named["free_camera"]),
        (&json!([0, 0]), &json!(false))
    );
    desktop.press("F9");
    desktop.until("the quick save", |seen| units(seen) == saved);

    let folder = desktop.stop();
    fs::remove_file(folder.path().join("mine.level.ron")).unwrap();
    write_by_renaming(
        &folder.path().join("data/saves/torn.save.ron"),
        "Save(version: 1, state: (",
    );
    let mut desktop = Desktop::start_in(folder, &[]);
    desktop.click_button("Load");
    desktop.until("all three", |seen| {
        ["z l", "Quick save", "torn.save.ron"]
            .iter()
            .all(|it| seen["buttons"][it].is_array())
    });
    desktop.click_button("Back");
    desktop.click_button("Continue");
    let resumed = desktop.until("what changed", |seen| {
        says(seen, "message", "has been moved or deleted")
    });
    assert!(says(&resumed, "message", "torn.save.ron does not open"));
    desktop.until("the named save", |seen| units(seen) == units(&named));
}

#[test]
fn a_save_that_fails_is_told_of_and_leaving_then_asks_first() {
    let folder = folder_with(&[
        ("a.level.ron", LEVEL),
        ("data/saves", "a file, where the folder should be"),
    ]);
    let mut desktop = Desktop::start_in(folder, &["a.level.ron"]);
    desktop.until("the battle", at_rest_in_round(1));
    walk_to(&mut desktop, [2, 1]);
    desktop.press("F5");
    desktop.until("the fault", |seen| {
        says(seen, "message", "The game was not saved")
    });
    desktop.click_button("Close");
    desktop.press("Escape");
    desktop.click_button("Quit to title");
    desktop.click_button("Leave anyway");
    desktop.until("the title", |seen| seen["screen"] == "Title");
}

#[test]
fn a_level_that_starts_broken_is_played_once_mended_and_reloads_with_the_camera_kept() {
    let mut desktop = Desktop::start(Some(&LEVEL.replace("warden", "wardn")));
    let root = desktop.folder.path().to_owned();
    let edit = |text: &str| write_by_renaming(&root.join("mine.level.ron"), text);
    desktop.until("the diagnostic", |seen| {
        says(seen, "broken", "did you mean `warden`?")
    });
    edit(LEVEL);
    desktop.until("the battle", at_rest_in_round(1));
    walk_to(&mut desktop, [2, 1]);
    desktop.xdotool("mousemove 500 300 click 4 click 4");
    let before = desktop.settled();

    edit(&LEVEL.replace("count", "cont"));
    let broken = desktop.until("the diagnostic", |seen| {
        says(seen, "broken", "mine.level.ron:2:")
    });
    assert_eq!(
        units(&broken),
        units(&before),
        "the last good version goes on"
    );
    edit(&LEVEL.replace("Yard", "Court"));
    let renamed = desktop.until("the new name", |seen| seen["run"]["name"] == "Court");
    assert_eq!(
        (units(&renamed), &renamed["run"]["broken"]),
        (units(&before), &Value::Null)
    );

    let draugr = fs::read_to_string(in_project("assets/units/wolf.unit.ron")).unwrap();
    let draugr = draugr.replacen("\"wolf\"", "\"draugr\"", 1);
    write_by_renaming(&root.join("assets/units/draugr.unit.ron"), &draugr);
    desktop.until("the battle anew", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([0, 0])
    });
    let after = desktop.settled();
    assert_ne!(units(&after)[2][1], units(&before)[2][1]);
    assert_eq!(after["camera"], before["camera"]);
}

#[test]
fn the_levels_screen_lists_each_folder_and_the_run_that_is_played_can_be_watched() {
    let folder = folder_with(&[
        ("data/levels/yard.level.ron", LEVEL),
        ("more/bad.level.ron", "Level("),
        (
            "data/settings.ron",
            &fs::read_to_string(in_project("tests/fixtures/v1-made/settings.ron")).unwrap(),
        ),
    ]);
    let mut desktop = Desktop::start_in(folder, &["--levels", "more"]);
    desktop.click_button("Levels");
    desktop.until("the list", |seen| {
        ["Yard", "bad.level.ron", "The Barrowmarch"]
            .iter()
            .all(|it| seen["buttons"][it].is_array())
    });
    desktop.click_button("Yard");
    desktop.click_button("Play");
    desktop.until("the battle", at_rest_in_round(1));
    walk_to(&mut desktop, [2, 1]);
    desktop.press("Return Return");
    let played = units(&desktop.until("the horde has acted", at_rest_in_round(2)));
    desktop.press("Escape");

    desktop.click_button("Quit to title");
    desktop.until("Continue", |seen| seen["buttons"]["Continue"].is_array());

    let (folder, replay) = (desktop.stop(), "data/replays/run-1.replay.ron");
    assert_eq!(
        ask(folder.path(), &["replay", replay, "--verify"])["orders"],
        2
    );
    let mut desktop = Desktop::start_in(folder, &["replay", replay]);
    let is_over = |seen: &Value| seen["run"]["replay"]["over"] == true;
    let watched = desktop.until("its end", is_over);
    assert_eq!(
        (units(&watched), &watched["run"]["replay"]["differs"]),
        (played, &json!(false))
    );

    desktop.press("b space");
    desktop.until("a pause", |seen| {
        seen["buttons"]["Play"].is_array() && !is_over(seen)
    });
    let (before, after) = fly_and_return(&mut desktop, "Return");
    assert_eq!(before["run"]["replay"], after["run"]["replay"]);
    desktop.press("f space");
    desktop.until("its end again", is_over);
}
