//! The window leaks nothing, and does no work while it is idle.
//!
//! `BARROWMARCH_VISITS` sets how many battles the leak test goes through.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::harness::GameWindow;
use super::playing::pixel_in;

/// These first visits are not measured, so that the allocator's and the driver's pools can fill.
const WARMING_VISITS: u32 = 4;
/// A scene is taken to be at rest once nothing has changed for this many frames.
const QUIET_FRAMES: u64 = 8;
const SLACK_KIBIBYTES: u64 = 48 << 10;

/// Silhouettes come and go as the camera moves, so entities are counted in a battle whose camera is at
/// rest. That of the title never is.
fn once_entities_are_steady(window: &mut GameWindow) -> Value {
    let mut since = window.settled();
    for _ in 0..10 {
        let frame = since["frame"].as_u64().unwrap() + QUIET_FRAMES;
        let seconds = since["seconds"].as_f64().unwrap() + 1.5;
        let seen = window.until("a while longer", |seen| {
            seen["frame"].as_u64() > Some(frame) && seen["seconds"].as_f64() > Some(seconds)
        });
        if seen["entities"] == since["entities"] {
            return seen;
        }
        since = seen;
    }
    panic!("the count of entities never comes to rest");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn entering_and_leaving_a_battle_leaves_entities_assets_and_memory_flat() {
    let visits = std::env::var("BARROWMARCH_VISITS").map_or(4, |visits| visits.parse().unwrap());
    let window = &mut GameWindow::start_in(tempfile::tempdir().unwrap(), &["builtin:doorway"]);
    let mut visit = || {
        window.until("the battle", |seen| seen["battle"]["phase"] == "Party");
        let seen = once_entities_are_steady(window);
        let held = (
            (seen["entities"].clone(), seen["assets"].clone()),
            window.resident_kibibytes(),
        );
        window.press("Escape");
        window.click_button("Quit to title");
        window.until("the title", |seen| seen["screen"] == "Title");
        let seen = window.settled();
        let again = seen["buttons"]
            .as_object()
            .unwrap()
            .iter()
            .find(|(label, _)| label.ends_with(" again"));
        window.click(again.unwrap().1);
        held
    };
    (1..WARMING_VISITS).for_each(|_| drop(visit()));
    let (things, memory) = visit();
    for count in 1..=visits {
        let (things_now, memory_now) = visit();
        println!("visit {count}: {things_now:?}, {memory_now} KiB");
        assert_eq!(things_now, things, "visit {count}");
        assert!(
            memory_now < memory + SLACK_KIBIBYTES,
            "{memory} KiB became {memory_now} by visit {count}"
        );
    }
}

/// The resources that a battle's picture is derived from, and those that are derived from them.
const IN_A_BATTLE: &[&str] = &[
    "Campaign",
    "Battlefield",
    "Site",
    "Playback",
    "Selection",
    "Plan",
    "PositionsBeforeStep",
    "Outlined",
    "Atmosphere",
    "Hud",
    "SceneLabels",
    "Tooltips",
];

/// The resources that the map's picture is derived from, and those that are derived from them.
const ON_THE_MAP: &[&str] = &[
    "Campaign",
    "Journey",
    "Hover",
    "Atmosphere",
    "Hud",
    "SceneLabels",
    "Tooltips",
];

/// Returns the last frame in which each resource changed. One that never has is an error, so that a
/// renamed resource cannot drop out of the check.
fn last_changes<'a>(seen: &Value, resources: &[&'a str]) -> BTreeMap<&'a str, u64> {
    let frame_of = |name: &'a str| match seen["last_changed"][name].as_u64() {
        Some(frame) => (name, frame),
        None => panic!("the game has never changed a resource called {name}"),
    };
    resources.iter().copied().map(frame_of).collect()
}

/// Checks that the resources stop changing, and returns when each one last did.
fn assert_comes_to_rest<'a>(
    window: &mut GameWindow,
    resources: &[&'a str],
) -> BTreeMap<&'a str, u64> {
    window.settled();
    let seen = window.until("some frames with nothing to recompute", |seen| {
        let mut frames = last_changes(seen, resources).into_values();
        frames.all(|frame| seen["frame"].as_u64() > Some(frame + QUIET_FRAMES))
    });
    let at_rest = last_changes(&seen, resources);
    for _ in 0..3 {
        assert_eq!(last_changes(&window.settled(), resources), at_rest);
    }
    at_rest
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn nothing_is_recomputed_while_a_battle_waits() {
    let level = r#"(map: ["W..........d", "............"], things: [(is: Lever(sets: "a"), at: (6, 1))],
        legend: {'W': "warden", 'd': (kind: "draugr", alert: true)})"#;
    let window = &mut GameWindow::start(Some(level));
    window.until("a range", |seen| seen["battle"]["range"][3].is_object());
    let seen = window.settled();
    window.point(&pixel_in(&seen, "range", [2, 1]));
    window.until("a path", |seen| seen["battle"]["path"][1].is_array());
    let pointing = assert_comes_to_rest(window, IN_A_BATTLE);

    window.xdotool("click 1");
    window.until("the move", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([2, 1]) && seen["battle"]["playing"] == false
    });
    let moved = assert_comes_to_rest(window, IN_A_BATTLE);
    for name in [
        "Battlefield",
        "Playback",
        "Plan",
        "Hud",
        "SceneLabels",
        "Tooltips",
    ] {
        assert!(
            moved[name] > pointing[name],
            "a move must be seen to change {name}"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_tooltip_by_a_still_pointer_follows_a_key() {
    let level = r#"Level(map: ["......."], party: [(kind: "ember", at: (1, 0)), (kind: "warden", at: (0, 0))],
        enemies: [(kind: "draugr", at: (5, 0), alert: true)])"#;
    let window = &mut GameWindow::start(Some(level));
    window.until("the battle", |seen| seen["battle"]["phase"] == "Party");
    let seen = window.settled();
    window.point(&seen["battle"]["units"][2]["pixel"]);
    window.until("an attack on offer", |seen| {
        seen["battle"]["note"] == "{Click}: Fire bolt"
    });
    window.press("Tab");
    window.until("the next hero's offer", |seen| {
        seen["battle"]["note"] == "{Click}: walk 4 cells, and Strike"
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn nothing_is_recomputed_while_the_party_stands_on_the_map() {
    let window = &mut GameWindow::start_in(tempfile::tempdir().unwrap(), &["builtin:march"]);
    window.click_button("Set out");
    let seen = window.until("the map", |seen| seen["menu"] == "Closed");
    window.point(
        seen["journey"]["arrows"]
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap(),
    );
    window.until("a route", |seen| {
        seen["journey"]["hovered_hours"].is_number()
    });
    assert_comes_to_rest(window, ON_THE_MAP);
}
