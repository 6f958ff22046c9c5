//! The window on desktops other than the usual one, and while the player is elsewhere.

use std::fs;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::editors::{YARD, editing_the_yard, move_the_warden, text, type_into};
use super::harness::{Desktop, GameWindow};
use super::playing::{at_rest_in_round, pixel_in};

fn folder_with_the_yard() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mine.level.ron"), YARD).unwrap();
    folder
}

fn runs_at(rate: &str) -> impl Fn(&Value) -> bool {
    move |seen| seen["window"]["frame_rate"] == rate
}

fn walk_to(window: &mut GameWindow, cell: [i32; 2]) {
    let seen = window.settled();
    window.click(&pixel_in(&seen, "range", cell));
    window.until("the walk", |seen| {
        seen["battle"]["units"][0]["cell"] == json!(cell) && seen["battle"]["playing"] == false
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_first_window_fits_a_laptop_at_150_percent_and_goes_to_full_screen_and_back() {
    let laptop = Desktop {
        screen: "1366x768",
        scale: 1.5,
        has_window_manager: true,
        ..Desktop::default()
    };
    let mut window = GameWindow::start_on(laptop, tempdir().unwrap(), &[]);
    let has_a_title_bar = |seen: &Value| {
        let pixels = &seen["window"]["pixels"];
        pixels[0] == 1366
            && pixels[1]
                .as_u64()
                .is_some_and(|it| (700..768).contains(&it))
    };
    let click = |window: &mut GameWindow, label: &str| {
        window.until(label, |seen| seen["buttons"][label].is_array());
        let seen = window.settled();
        let scale = seen["window"]["scale"].as_f64().unwrap();
        let [x, y] = [0, 1].map(|i| (seen["buttons"][label][i].as_f64().unwrap() * scale).round());
        window.xdotool(&format!(
            "getactivewindow mousemove --window %1 {x} {y} click 1"
        ));
    };
    window.until("a window that fits", has_a_title_bar);
    click(&mut window, "Settings");
    click(&mut window, "Window: more");
    window.until("a full screen", |seen| {
        seen["window"]["pixels"] == json!([1366, 768])
    });
    click(&mut window, "Window: less");
    window.until("the window again", has_a_title_bar);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn shortcuts_and_prompts_follow_a_german_and_a_french_keyboard() {
    for (layout, names) in [("de", "WASD Y"), ("fr", "ZQSD W")] {
        let desktop = Desktop {
            layout,
            ..Desktop::default()
        };
        let window =
            &mut GameWindow::start_on(desktop, folder_with_the_yard(), &["edit", "mine.level.ron"]);
        assert_eq!(window.settled()["window"]["keys"], names);
        let moved = move_the_warden(window);
        window.press("ctrl+z");
        assert_eq!(text(window), YARD, "{layout}");
        window.press("ctrl+y");
        assert_eq!(text(window), moved, "{layout}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_text_field_takes_accents_and_pastes_and_never_zooms() {
    let german = Desktop {
        layout: "de",
        ..Desktop::default()
    };
    let window =
        &mut GameWindow::start_on(german, folder_with_the_yard(), &["edit", "mine.level.ron"]);
    type_into(
        window,
        "name",
        "ctrl+a odiaeresis dead_acute e ctrl+plus ctrl+plus",
    );
    assert_eq!(text(window), YARD.replace("Yard\"", "öé\""));
    assert_eq!(window.settled()["window"]["interface_scale"], 1.0);

    window.click_button("name");
    for keys in ["ctrl+a ctrl+c End", "ctrl+v"] {
        window.settled();
        window.press(keys);
    }
    assert_eq!(text(window), YARD.replace("Yard\"", "öéöé\""));
    window.until("a font for Chinese, Japanese and Korean", |seen| {
        seen["window"]["has_cjk"] == true
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_editor_outlasts_a_window_that_is_narrower_than_its_panels() {
    let window = &mut editing_the_yard();
    for (width, height) in [(200, 120), (1280, 720)] {
        window.xdotool(&format!(
            "search --name Barrowmarch windowsize {width} {height}"
        ));
        window.until("the new size", |seen| {
            seen["window"]["pixels"] == json!([width, height])
        });
        window.settled();
    }
    move_the_warden(window);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_party_screen_and_the_help_pages_fit_a_small_window() {
    const SIZE: [f64; 2] = [1024.0, 640.0];

    let assert_fits = |window: &mut GameWindow, menu: &str| {
        window.until(menu, |seen| seen["menu"] == menu);
        for (label, middle) in window.settled()["buttons"].as_object().unwrap() {
            let is_inside =
                |i: usize| (10.0..SIZE[i] - 10.0).contains(&middle[i].as_f64().unwrap());
            assert!(
                is_inside(0) && is_inside(1),
                "{menu}: {label} is at {middle}"
            );
        }
    };
    let small = Desktop {
        screen: "1024x640",
        ..Desktop::default()
    };
    let window = &mut GameWindow::start_on(small, tempdir().unwrap(), &["builtin:march"]);
    window.xdotool("search --name Barrowmarch windowsize 1024 640 windowmove 0 0");
    window.until("the small window", |seen| {
        seen["window"]["pixels"] == json!([1024, 640])
    });
    window.click_button("Set out");
    window.until("the map", |seen| seen["menu"] == "Closed");
    window.click_button("Party");
    assert_fits(window, "Party");
    window.click_button("Done");
    window.click_button("Menu");
    window.click_button("How to play");
    assert_fits(window, "HowToPlay");
    window.click_button("Controls");
    assert_fits(window, "Controls");
    window.click_button("Back");
    assert_fits(window, "HowToPlay");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_frame_rate_falls_while_nothing_moves_and_an_edited_file_still_shows() {
    let window = &mut GameWindow::start(Some(YARD));
    window.until("an idle battle", runs_at("Idle"));
    window.xdotool("keydown Control_L");
    window.until("a held key", runs_at("Full"));
    window.xdotool("keyup Control_L key Escape");
    window.until("a paused game", runs_at("Still"));
    window.press("Escape");
    window.until("the battle again", runs_at("Idle"));
    window.unfocus();
    window.until("a window in the background", runs_at("Asleep"));

    let edited = YARD.replace("Yard\"", "Mill\"");
    fs::write(window.folder.path().join("mine.level.ron"), edited).unwrap();
    window.until("the edit", |seen| {
        seen["run"]["name"] == "Mill" && seen["battle"]["range"][0].is_object()
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_party_that_stands_still_in_real_time_is_idle_and_an_unseen_window_sleeps() {
    let window = &mut GameWindow::start_in(tempdir().unwrap(), &["builtin:village"]);
    let idle = window.until("an idle village", runs_at("Idle"));
    window.until("time still passes", |seen| {
        seen["battle"]["tick"].as_u64() > idle["battle"]["tick"].as_u64()
    });
    window.xdotool("search --name Barrowmarch windowunmap");
    window.until("a hidden window", runs_at("Asleep"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_free_camera_looks_round_with_a_pointer_that_reports_only_positions() {
    let window = &mut GameWindow::start(Some(YARD));
    window.until("the battle", at_rest_in_round(1));
    window.xdotool("key F1 mousemove 600 300 mousedown 3");
    let before = window.settled();
    window.xdotool("mousemove 700 300 mouseup 3");
    window.until("the view turns", |seen| {
        seen["camera"][1] != before["camera"][1]
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn leaving_the_window_or_pressing_cmd_keeps_one_autosave_up_to_date() {
    let mut window = GameWindow::start(Some(YARD));
    window.until("the battle", at_rest_in_round(1));
    let saves = window.folder.path().join("data/saves");
    walk_to(&mut window, [1, 1]);
    window.unfocus();
    window.focus();
    window.settled();
    assert_eq!(fs::read_dir(&saves).unwrap().count(), 1);
    walk_to(&mut window, [2, 2]);
    window.press("Super_L");
    window.settled();
    let folder = window.stop();
    assert_eq!(fs::read_dir(&saves).unwrap().count(), 1);

    let mut window = GameWindow::start_in(folder, &[]);
    window.click_button("Continue");
    window.until("the last move", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([2, 2])
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_live_fight_is_paused_when_the_window_is_left_and_stays_so() {
    let level = r##"(combat: Live, map: ["W.#.d"], legend: {'W': "warden", 'd': (kind: "draugr", alert: true)})"##;
    let window = &mut GameWindow::start(Some(level));
    window.until("the fight", |seen| seen["battle"]["phase"] == "Live");
    window.settled();
    window.press("Return");
    window.until("time passes", |seen| {
        seen["battle"]["tick"].as_u64() > Some(2)
    });
    window.unfocus();
    window.focus();
    let back = window.settled();
    assert_eq!(back["menu"], "Paused");
    assert_eq!(window.settled()["battle"]["tick"], back["battle"]["tick"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_battle_plays_on_the_path_of_a_graphics_card_and_no_systems_are_ambiguous() {
    let args = ["mine.level.ron", "--force-gpu-path"];
    let window = &mut GameWindow::start_in(folder_with_the_yard(), &args);
    let seen = window.until("the battle", at_rest_in_round(1));
    assert_eq!(seen["window"]["ambiguities"], json!([]));
    walk_to(window, [2, 1]);
    window.press("Return Return");
    window.until("the next round", at_rest_in_round(2));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn drawing_straight_into_the_window_gives_the_picture_that_a_graphics_card_gets() {
    let picture = |args: &[&str]| {
        let window = &mut GameWindow::start_in(folder_with_the_yard(), args);
        window.until("the battle", at_rest_in_round(1));
        // The pointer is on a card, so that neither window shows a tooltip over the scene.
        window.point(&json!([40, 36]));
        // A held key keeps the full frame rate, so that neither window smooths its edges.
        window.xdotool("keydown Shift_L");
        let start = window.settled()["seconds"].as_f64().unwrap();
        window.until("the end of the fade", |seen| {
            seen["seconds"].as_f64() > Some(start + 3.0)
        });
        window.press("F12");
        let path = window.folder.path().join("barrowmarch-1.png");
        window.until("a screenshot", |_| image::open(&path).is_ok());
        image::open(&path).unwrap().into_rgb8()
    };
    let direct = picture(&["mine.level.ron"]);
    let usual = picture(&["mine.level.ron", "--force-gpu-path"]);
    assert_eq!(direct.dimensions(), usual.dimensions());
    let pairs = direct.pixels().zip(usual.pixels());
    let unlike = pairs
        .filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 8))
        .count();
    // Snow and idle poses differ from one moment to the next.
    assert!(
        unlike < direct.pixels().len() / 50,
        "{unlike} pixels differ"
    );
}
