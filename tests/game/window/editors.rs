//! The editors, tested in the real window.

use std::fs;

use serde_json::{Value, json};

use super::harness::GameWindow;
use crate::run_json;

pub const YARD: &str = r#"// A yard.
(
    name: "Yard",
    map: ["........", "........", "........"],
    party: [(kind: "warden", at: (0, 1))], // Alone.
    enemies: [(kind: "draugr", at: (7, 1), alert: true)],
)
"#;

pub fn editing_the_yard() -> GameWindow {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.level.ron"), YARD).unwrap();
    GameWindow::start_in(folder, &["edit", "mine.level.ron"])
}

/// Returns what the editor shows, once it has caught up with all input so far.
fn editor(window: &mut GameWindow) -> Value {
    window.settled();
    window.until("the editor", |seen| seen["editor"]["settled"] == true)["editor"].take()
}

fn handle(window: &mut GameWindow, path: &str) -> Value {
    let editor = editor(window);
    let mut handles = editor["handles"].as_array().unwrap().iter();
    handles.find(|it| it["path"] == path).expect(path)["pixel"].clone()
}

fn cell(window: &mut GameWindow, x: usize, y: usize) -> Value {
    editor(window)["pixels"][y][x].take()
}

pub fn text(window: &mut GameWindow) -> String {
    editor(window)["text"].as_str().unwrap().into()
}

fn drag(window: &mut GameWindow, from: &Value, to: &Value) {
    let halfway = [0, 1].map(|i| from[i].as_f64().unwrap().midpoint(to[i].as_f64().unwrap()));
    window.point(from);
    window.xdotool("mousedown 1");
    window.settled();
    window.point(&json!(halfway));
    window.settled();
    window.point(to);
    window.xdotool("mouseup 1 mousemove 640 2");
}

fn choose_at(window: &mut GameWindow, pixel: &Value, choice: &str) {
    window.point(pixel);
    window.xdotool("click 3");
    window.click_button(choice);
}

pub fn type_into(window: &mut GameWindow, field: &str, keys: &str) {
    window.click_button(field);
    window.settled();
    window.press(keys);
    window.settled();
    window.press("Return");
    window.settled();
}

pub fn move_the_warden(window: &mut GameWindow) -> String {
    let (from, to) = (handle(window, "party.0.at"), cell(window, 3, 2));
    drag(window, &from, &to);
    let moved = YARD.replace("(0, 1)", "(3, 2)");
    assert_eq!(text(window), moved);
    moved
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_world_of_two_places_and_its_level_are_built_with_the_mouse_and_the_bot_wins_them() {
    let window = &mut GameWindow::start(None);
    window.click_button("Editors");
    window.click_button("New world");
    editor(window);
    choose_at(window, &json!([820, 420]), "New location");
    let home = handle(window, "locations.0.at");
    choose_at(window, &home, "Connect Place 2 to this one");
    editor(window);
    choose_at(window, &json!([700, 520]), "New control point here");
    let place = handle(window, "locations.1.at");
    drag(window, &place, &json!([880, 300]));
    type_into(window, "locations.1.id", "m i l l");

    window.click_button("Make it a new level");
    for tool in ["Terrain", "Wall", "Rectangle"] {
        window.click_button(tool);
    }
    let (from, to) = (cell(window, 7, 2), cell(window, 8, 6));
    drag(window, &from, &to);
    window.click_button("Packs");
    window.click_button("Draugr");
    let post = cell(window, 12, 4);
    window.click(&post);
    window.click_button("Let the bot play it");
    window.until("the bot's win rate", |seen| {
        seen["editor"]["trial"]
            .as_str()
            .is_some_and(|words| words.contains("20 of 20"))
    });
    window.click_button("To the world");
    window.click_button("Save and go on");
    for button in ["From", "Home", "To", "Place 2", "Save"] {
        window.click_button(button);
    }
    assert!(
        editor(window)["route"]
            .as_str()
            .unwrap()
            .ends_with("hours: Home → Place 2")
    );

    let folder = window.folder.path().join("data/levels");
    let [world, level] = ["my_world.world.ron", "place_2.level.ron"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert!(
        world.contains(r#"(from: "mill", to: "home", speed: 4, via: [("#),
        "{world}"
    );
    assert_eq!(level.matches('#').count(), 10, "{level}");
    assert_eq!(
        run_json(&folder, &["check", "."]),
        json!({ "diagnostics": [] })
    );
    for file in ["my_world.world.ron", "place_2.level.ron"] {
        assert_eq!(
            run_json(&folder, &["sim", file])["runs"][0]["outcome"],
            "victory"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_drag_is_one_step_typing_is_no_shortcut_and_a_fault_leads_to_its_place() {
    let window = &mut editing_the_yard();
    let moved = move_the_warden(window);
    let camera = window.settled()["camera"].take();
    for (keys, due) in [("ctrl+z", YARD), ("ctrl+y", &moved), ("ctrl+s", &moved)] {
        window.press(keys);
        assert_eq!(text(window), due);
    }
    assert_eq!(
        fs::read_to_string(window.folder.path().join("mine.level.ron")).unwrap(),
        moved
    );

    window.press("Escape");
    type_into(window, "name", "w a s d q e F6 F1 Delete");
    assert_eq!(text(window), moved.replace("Yard", "wasdqe"));
    type_into(window, "goal", "ctrl+s");
    assert_eq!(editor(window)["unsaved"], false);
    let seen = window.settled();
    assert_eq!(
        (&seen["camera"], &seen["free_camera"]),
        (&camera, &json!(false))
    );

    window.click_button("Terrain");
    window.click_button("Water");
    let under_the_draugr = cell(window, 7, 1);
    window.click(&under_the_draugr);
    window.click_button("finding 0");
    assert_eq!(editor(window)["selected"], "enemies.0.at");
    window.press("Delete");
    assert!(text(window).contains("enemies: [],"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_marquee_is_copied_and_pasted_with_its_terrain_and_each_step_is_undone() {
    let window = &mut editing_the_yard();
    for tool in ["Terrain", "Water"] {
        window.click_button(tool);
    }
    let pool = cell(window, 6, 0);
    window.click(&pool);
    window.click_button("Select");
    let painted = text(window);
    let (from, to) = (cell(window, 5, 0), cell(window, 7, 2));
    drag(window, &from, &to);
    assert_eq!(
        editor(window)["selection"],
        json!({ "entries": ["enemies.0"], "cells": 9 })
    );

    window.press("ctrl+c");
    let middle = cell(window, 3, 1);
    window.point(&middle);
    window.settled();
    window.press("ctrl+v");
    let pasted = painted.replace("......~.", "...~..~.").replace(
        "alert: true)",
        r#"alert: true), (kind: "draugr", at: (4, 1), alert: true)"#,
    );
    assert_eq!(text(window), pasted);

    let warden = handle(window, "party.0.at");
    window.xdotool("keydown shift");
    window.settled();
    window.click(&warden);
    window.settled();
    window.xdotool("keyup shift");
    assert_eq!(
        editor(window)["selection"]["entries"],
        json!(["enemies.1", "party.0"])
    );
    choose_at(window, &warden, "Cut");
    let cut = text(window);
    assert!(
        !cut.contains("warden") && cut.matches("draugr").count() == 1 && cut.contains("......~."),
        "{cut}"
    );

    for due in [&pasted, &painted, YARD] {
        window.press("ctrl+z");
        assert_eq!(text(window), due);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn edits_outlive_a_kill_a_change_on_disk_and_a_second_thought_about_leaving() {
    let mut window = editing_the_yard();
    let moved = move_the_warden(&mut window);
    let window = &mut GameWindow::start_in(window.stop(), &["edit", "mine.level.ron"]);
    window.click_button("Recover them");
    assert_eq!(text(window), moved);

    let (path, theirs) = (
        window.folder.path().join("mine.level.ron"),
        YARD.replace("Yard", "Theirs"),
    );
    fs::write(&path, &theirs).unwrap();
    window.click_button("Keep my edits");
    window.click_button("Leave");
    window.click_button("Keep editing");
    assert_eq!(
        (text(window), fs::read_to_string(&path).unwrap()),
        (moved, theirs)
    );
    window.click_button("Leave");
    window.click_button("Discard them");
    window.until("the title", |seen| seen["screen"] == "Title");
    assert_eq!(
        fs::read_dir(window.folder.path().join("data/drafts"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn battle_menu_editor_playtest_and_editor_again_leave_no_entity_behind() {
    let window = &mut GameWindow::start(Some(YARD));
    let fly_to = |window: &mut GameWindow, key: &str, screen: &str| {
        window.press("F1");
        window.until("the free camera", |seen| seen["free_camera"] == true);
        window.press(key);
        window.until(screen, |seen| seen["screen"] == screen);
        window.settled()
    };
    // The cell under the pointer has a marker, which is an entity.
    window.point(&json!([640, 2]));
    let at_the_start = window.settled()["entities"].take();
    window.press("Escape");
    window.until("the menu", |seen| seen["menu"] == "Paused");
    let first = fly_to(window, "F2", "Editor");
    let moved = move_the_warden(window);
    for _ in 0..2 {
        let playtest = fly_to(window, "F6", "Battle");
        assert_eq!(playtest["battle"]["units"][0]["cell"], json!([3, 2]));
        assert_eq!(playtest["entities"], at_the_start);
        let back = fly_to(window, "F6", "Editor");
        assert_eq!(
            (&back["entities"], &back["camera"]),
            (&first["entities"], &first["camera"])
        );
        assert_eq!(back["editor"]["text"], moved);
    }
    window.press("ctrl+z");
    assert_eq!(text(window), YARD);
    assert!(!window.folder.path().join("data/saves").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_copy_of_the_games_particles_takes_a_curve_and_a_gradient_and_passes_check() {
    let window = &mut GameWindow::start_in(tempfile::tempdir().unwrap(), &["edit"]);
    window.click_button("Particles");
    window.click_button("flames");
    window.click_button("sizes");
    // The form is longer than the window.
    window.xdotool("mousemove 990 300 click --repeat 12 5");
    window.click_button("gradient");
    window.click_button("Save");
    editor(window);
    let folder = window.folder.path().join("data/levels");
    let saved = fs::read_to_string(folder.join("assets/flames.particles.ron")).unwrap();
    assert!(
        saved.contains("(0.2, 1.2), (0.5, 1.5), (0.75, ")
            && saved.contains("\"#ffab2e\"), (0.5, \"#"),
        "{saved}"
    );
    assert_eq!(
        run_json(&folder, &["check", "assets/flames.particles.ron"]),
        json!({ "diagnostics": [] })
    );
}
