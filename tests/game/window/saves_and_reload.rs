//! Saving and loading, replays, the Levels screen and hot reload, tested in the real window.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::harness::GameWindow;
use super::playing::{at_rest_in_round, fly_and_return, pixel_in};
use crate::{in_project, run_json};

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

fn walk_to(window: &mut GameWindow, cell: [i32; 2]) {
    let seen = window.settled();
    window.click(&pixel_in(&seen, "range", cell));
    window.until("the walk", |seen| {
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
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_save_made_while_the_horde_moves_outlasts_a_kill_its_level_and_a_damaged_save() {
    let mut window = GameWindow::start(Some(LEVEL));
    window.until("the battle", at_rest_in_round(1));
    walk_to(&mut window, [2, 1]);
    window.press("Return Return");
    window.until("the horde moves", |seen| seen["battle"]["round"] == 2);
    window.press("F5");
    let saved = units(&window.until("the horde has acted", at_rest_in_round(2)));
    walk_to(&mut window, [0, 0]);

    window.press("Escape");
    window.click_button("Save");
    window.until("the page", |seen| seen["menu"] == "Saving");
    window.settled();
    // Each of these keys does something in the game.
    window.press("z space l F1 Return");
    let named = window.until("the game", |seen| seen["menu"] == "Closed");
    assert_eq!(
        (&named["battle"]["units"][0]["cell"], &named["free_camera"]),
        (&json!([0, 0]), &json!(false))
    );
    window.press("F9");
    window.until("the quick save", |seen| units(seen) == saved);

    let folder = window.stop();
    fs::remove_file(folder.path().join("mine.level.ron")).unwrap();
    write_by_renaming(
        &folder.path().join("data/saves/torn.save.ron"),
        "Save(version: 1, state: (",
    );
    let mut window = GameWindow::start_in(folder, &[]);
    window.click_button("Load");
    window.until("all three", |seen| {
        ["z l", "Quick save", "torn.save.ron"]
            .iter()
            .all(|it| seen["buttons"][it].is_array())
    });
    window.click_button("Back");
    window.click_button("Continue");
    let resumed = window.until("what changed", |seen| {
        says(seen, "message", "has been moved or deleted")
    });
    assert!(says(&resumed, "message", "torn.save.ron does not open"));
    window.until("the named save", |seen| units(seen) == units(&named));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_save_that_fails_is_told_of_and_leaving_then_asks_first() {
    let folder = folder_with(&[
        ("a.level.ron", LEVEL),
        ("data/saves", "a file, where the folder should be"),
    ]);
    let mut window = GameWindow::start_in(folder, &["a.level.ron"]);
    window.until("the battle", at_rest_in_round(1));
    walk_to(&mut window, [2, 1]);
    window.press("F5");
    window.until("the fault", |seen| {
        says(seen, "message", "The game was not saved")
    });
    window.click_button("Close");
    window.press("Escape");
    window.click_button("Quit to title");
    window.click_button("Leave anyway");
    window.until("the title", |seen| seen["screen"] == "Title");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_level_that_starts_broken_is_played_once_mended_and_reloads_with_the_camera_kept() {
    let mut window = GameWindow::start(Some(&LEVEL.replace("warden", "wardn")));
    let root = window.folder.path().to_owned();
    let edit = |text: &str| write_by_renaming(&root.join("mine.level.ron"), text);
    window.until("the diagnostic", |seen| {
        says(seen, "broken", "did you mean `warden`?")
    });
    edit(LEVEL);
    window.until("the battle", at_rest_in_round(1));
    walk_to(&mut window, [2, 1]);
    window.xdotool("mousemove 500 300 click 4 click 4");
    let before = window.settled();

    edit(&LEVEL.replace("count", "cont"));
    let broken = window.until("the diagnostic", |seen| {
        says(seen, "broken", "mine.level.ron:2:")
    });
    assert_eq!(
        units(&broken),
        units(&before),
        "the last good version goes on"
    );
    edit(&LEVEL.replace("Yard", "Court"));
    let renamed = window.until("the new name", |seen| seen["run"]["name"] == "Court");
    assert_eq!(
        (units(&renamed), &renamed["run"]["broken"]),
        (units(&before), &Value::Null)
    );

    let draugr = fs::read_to_string(in_project("assets/units/wolf.unit.ron")).unwrap();
    let draugr = draugr.replacen("\"wolf\"", "\"draugr\"", 1);
    write_by_renaming(&root.join("assets/units/draugr.unit.ron"), &draugr);
    window.until("the battle anew", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([0, 0])
    });
    let after = window.settled();
    assert_ne!(units(&after)[2][1], units(&before)[2][1]);
    assert_eq!(after["camera"], before["camera"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_levels_screen_lists_each_folder_and_the_run_that_is_played_can_be_watched() {
    let folder = folder_with(&[
        ("data/levels/yard.level.ron", LEVEL),
        ("more/bad.level.ron", "Level("),
        (
            "data/settings.ron",
            &fs::read_to_string(in_project("tests/fixtures/v1-made/settings.ron")).unwrap(),
        ),
    ]);
    let mut window = GameWindow::start_in(folder, &["--levels", "more"]);
    window.click_button("Levels");
    window.until("the list", |seen| {
        ["Yard", "bad.level.ron", "The Barrowmarch"]
            .iter()
            .all(|it| seen["buttons"][it].is_array())
    });
    window.click_button("Yard");
    window.click_button("Play");
    window.until("the battle", at_rest_in_round(1));
    walk_to(&mut window, [2, 1]);
    window.press("Return Return");
    let played = units(&window.until("the horde has acted", at_rest_in_round(2)));
    window.press("Escape");

    window.click_button("Quit to title");
    window.until("Continue", |seen| seen["buttons"]["Continue"].is_array());

    let (folder, replay) = (window.stop(), "data/replays/run-1.replay.ron");
    assert_eq!(
        run_json(folder.path(), &["replay", replay, "--verify"])["orders"],
        2
    );
    let mut window = GameWindow::start_in(folder, &["replay", replay]);
    let is_over = |seen: &Value| seen["run"]["replay"]["over"] == true;
    let watched = window.until("its end", is_over);
    assert_eq!(
        (units(&watched), &watched["run"]["replay"]["differs"]),
        (played, &json!(false))
    );

    window.press("b space");
    window.until("a pause", |seen| {
        seen["buttons"]["Play"].is_array() && !is_over(seen)
    });
    let (before, after) = fly_and_return(&mut window, "Return");
    assert_eq!(before["run"]["replay"], after["run"]["replay"]);
    window.press("f space");
    window.until("its end again", is_over);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_strangers_save_does_not_lead_the_editor_to_the_file_that_it_names() {
    let mut stranger = GameWindow::start(Some(LEVEL));
    stranger.until("the battle", at_rest_in_round(1));
    stranger.press("F5");
    let save = stranger.folder.path().join("data/saves/quick.save.ron");
    stranger.until("the save", |_| save.exists());
    let theirs = stranger.stop();
    let text = fs::read_to_string(&save).unwrap();
    assert!(text.contains(theirs.path().join("mine.level.ron").to_str().unwrap()));

    let mut window = GameWindow::start_in(folder_with(&[("a.save.ron", &text)]), &["a.save.ron"]);
    window.until("the battle", at_rest_in_round(1));
    window.press("F2");
    let seen = window.until("the refusal", |seen| says(seen, "message", "only a copy"));
    assert_eq!(seen["screen"], "Battle");
    drop(window);

    // The same save leads its own maker there.
    let mut maker = GameWindow::start_in(theirs, &["data/saves/quick.save.ron"]);
    maker.until("the battle", at_rest_in_round(1));
    maker.press("F2");
    maker.until("the editor", |seen| seen["screen"] == "Editor");
}
