//! The editors, tested in the real window.

use std::fs;

use serde_json::{Value, json};

use crate::ask;
use crate::desktop::Desktop;

const YARD: &str = r#"// A yard.
(
    name: "Yard",
    map: ["........", "........", "........"],
    party: [(kind: "warden", at: (0, 1))], // Alone.
    enemies: [(kind: "draugr", at: (7, 1), alert: true)],
)
"#;

fn editing_the_yard() -> Desktop {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.level.ron"), YARD).unwrap();
    Desktop::start_in(folder, &["edit", "mine.level.ron"])
}

/// Returns what the editor shows, once it has caught up with all input so far.
fn editor(desktop: &mut Desktop) -> Value {
    desktop.settled();
    desktop.until("the editor", |seen| seen["editor"]["settled"] == true)["editor"].take()
}

fn handle(desktop: &mut Desktop, path: &str) -> Value {
    let editor = editor(desktop);
    let mut handles = editor["handles"].as_array().unwrap().iter();
    handles.find(|it| it["path"] == path).expect(path)["pixel"].clone()
}

fn cell(desktop: &mut Desktop, x: usize, y: usize) -> Value {
    editor(desktop)["pixels"][y][x].take()
}

fn text(desktop: &mut Desktop) -> String {
    editor(desktop)["text"].as_str().unwrap().into()
}

fn drag(desktop: &mut Desktop, from: &Value, to: &Value) {
    let halfway = [0, 1].map(|i| from[i].as_f64().unwrap().midpoint(to[i].as_f64().unwrap()));
    desktop.point(from);
    desktop.xdotool("mousedown 1");
    desktop.settled();
    desktop.point(&json!(halfway));
    desktop.settled();
    desktop.point(to);
    desktop.xdotool("mouseup 1 mousemove 640 2");
}

fn choose_at(desktop: &mut Desktop, pixel: &Value, choice: &str) {
    desktop.point(pixel);
    desktop.xdotool("click 3");
    desktop.click_button(choice);
}

fn type_into(desktop: &mut Desktop, field: &str, keys: &str) {
    desktop.click_button(field);
    desktop.settled();
    desktop.press(keys);
    desktop.settled();
    desktop.press("Return");
    desktop.settled();
}

fn move_the_warden(desktop: &mut Desktop) -> String {
    let (from, to) = (handle(desktop, "party.0.at"), cell(desktop, 3, 2));
    drag(desktop, &from, &to);
    let moved = YARD.replace("(0, 1)", "(3, 2)");
    assert_eq!(text(desktop), moved);
    moved
}

#[test]
fn a_world_of_two_places_and_its_level_are_built_with_the_mouse_and_the_bot_wins_them() {
    let desktop = &mut Desktop::start(None);
    desktop.click_button("Editors");
    desktop.click_button("New world");
    let home = handle(desktop, "locations.0.at");
    choose_at(desktop, &json!([820, 420]), "New location");
    editor(desktop);
    choose_at(desktop, &home, "Connect Place 2 to this one");
    editor(desktop);
    choose_at(desktop, &json!([700, 520]), "New control point here");
    let place = handle(desktop, "locations.1.at");
    drag(desktop, &place, &json!([880, 300]));
    type_into(desktop, "locations.1.id", "m i l l");

    desktop.click_button("Make it a new level");
    for tool in ["Terrain", "Wall", "Rectangle"] {
        desktop.click_button(tool);
    }
    let (from, to) = (cell(desktop, 7, 2), cell(desktop, 8, 6));
    drag(desktop, &from, &to);
    desktop.click_button("Packs");
    desktop.click_button("Draugr");
    let post = cell(desktop, 12, 4);
    desktop.click(&post);
    desktop.click_button("Let the bot play it");
    desktop.until("the bot's win rate", |seen| {
        seen["editor"]["trial"]
            .as_str()
            .is_some_and(|words| words.contains("20 of 20"))
    });
    desktop.click_button("To the world");
    desktop.click_button("Save and go on");
    for button in ["From", "Home", "To", "Place 2", "Save"] {
        desktop.click_button(button);
    }
    assert!(
        editor(desktop)["route"]
            .as_str()
            .unwrap()
            .ends_with("hours: Home → Place 2")
    );

    let folder = desktop.folder.path().join("data/levels");
    let [world, level] = ["my_world.world.ron", "place_2.level.ron"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert!(
        world.contains(r#"(from: "mill", to: "home", speed: 4, via: [("#),
        "{world}"
    );
    assert_eq!(level.matches('#').count(), 10, "{level}");
    assert_eq!(ask(&folder, &["check", "."]), json!({ "diagnostics": [] }));
    for file in ["my_world.world.ron", "place_2.level.ron"] {
        assert_eq!(
            ask(&folder, &["sim", file])["runs"][0]["outcome"],
            "victory"
        );
    }
}

#[test]
fn a_drag_is_one_step_typing_is_no_shortcut_and_a_fault_leads_to_its_place() {
    let desktop = &mut editing_the_yard();
    let moved = move_the_warden(desktop);
    let camera = desktop.settled()["camera"].take();
    for (keys, due) in [("ctrl+z", YARD), ("ctrl+y", &moved), ("ctrl+s", &moved)] {
        desktop.press(keys);
        assert_eq!(text(desktop), due);
    }
    assert_eq!(
        fs::read_to_string(desktop.folder.path().join("mine.level.ron")).unwrap(),
        moved
    );

    desktop.press("Escape");
    type_into(desktop, "name", "w a s d q e F6 F1 Delete");
    assert_eq!(text(desktop), moved.replace("Yard", "wasdqe"));
    type_into(desktop, "goal", "ctrl+s");
    assert_eq!(editor(desktop)["unsaved"], false);
    let seen = desktop.settled();
    assert_eq!(
        (&seen["camera"], &seen["free_camera"]),
        (&camera, &json!(false))
    );

    desktop.click_button("Terrain");
    desktop.click_button("Water");
    let under_the_draugr = cell(desktop, 7, 1);
    desktop.click(&under_the_draugr);
    desktop.click_button("finding 0");
    assert_eq!(editor(desktop)["selected"], "enemies.0.at");
    desktop.press("Delete");
    assert!(text(desktop).contains("enemies: [],"));
}

#[test]
fn edits_outlive_a_kill_a_change_on_disk_and_a_second_thought_about_leaving() {
    let mut desktop = editing_the_yard();
    let moved = move_the_warden(&mut desktop);
    let desktop = &mut Desktop::start_in(desktop.stop(), &["edit", "mine.level.ron"]);
    desktop.click_button("Recover them");
    assert_eq!(text(desktop), moved);

    let (path, theirs) = (
        desktop.folder.path().join("mine.level.ron"),
        YARD.replace("Yard", "Theirs"),
    );
    fs::write(&path, &theirs).unwrap();
    desktop.click_button("Keep my edits");
    desktop.click_button("Leave");
    desktop.click_button("Keep editing");
    assert_eq!(
        (text(desktop), fs::read_to_string(&path).unwrap()),
        (moved, theirs)
    );
    desktop.click_button("Leave");
    desktop.click_button("Discard them");
    desktop.until("the title", |seen| seen["screen"] == "Title");
    assert_eq!(
        fs::read_dir(desktop.folder.path().join("data/drafts"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn battle_menu_editor_playtest_and_editor_again_leave_no_entity_behind() {
    let desktop = &mut Desktop::start(Some(YARD));
    let fly_to = |desktop: &mut Desktop, key: &str, screen: &str| {
        desktop.press("F1");
        desktop.until("the free camera", |seen| seen["free_camera"] == true);
        desktop.press(key);
        desktop.until(screen, |seen| seen["screen"] == screen);
        desktop.settled()
    };
    let at_the_start = desktop.settled()["entities"].take();
    desktop.press("Escape");
    desktop.until("the menu", |seen| seen["menu"] == "Paused");
    let first = fly_to(desktop, "F2", "Editor");
    let moved = move_the_warden(desktop);
    for _ in 0..2 {
        let playtest = fly_to(desktop, "F6", "Battle");
        assert_eq!(playtest["battle"]["units"][0]["cell"], json!([3, 2]));
        assert_eq!(playtest["entities"], at_the_start);
        let back = fly_to(desktop, "F6", "Editor");
        assert_eq!(
            (&back["entities"], &back["camera"]),
            (&first["entities"], &first["camera"])
        );
        assert_eq!(back["editor"]["text"], moved);
    }
    desktop.press("ctrl+z");
    assert_eq!(text(desktop), YARD);
    assert!(!desktop.folder.path().join("data/saves").exists());
}

#[test]
fn a_copy_of_the_games_particles_takes_a_curve_and_a_gradient_and_passes_check() {
    let desktop = &mut Desktop::start_in(tempfile::tempdir().unwrap(), &["edit"]);
    desktop.click_button("flames");
    desktop.click_button("sizes");
    // The form is longer than the window.
    desktop.xdotool("mousemove 990 300 click --repeat 12 5");
    desktop.click_button("gradient");
    desktop.click_button("Save");
    editor(desktop);
    let folder = desktop.folder.path().join("data/levels");
    let saved = fs::read_to_string(folder.join("assets/flames.particles.ron")).unwrap();
    assert!(
        saved.contains("sizes: [(0, 1), (0.5, ") && saved.contains("(0.5, \"#"),
        "{saved}"
    );
    assert_eq!(
        ask(&folder, &["check", "assets/flames.particles.ron"]),
        json!({ "diagnostics": [] })
    );
}
