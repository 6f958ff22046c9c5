//! The window leaks nothing, and does no work while it is idle.
//!
//! `BARROWMARCH_VISITS` sets how many battles the leak test goes through.

use serde_json::Value;

use crate::desktop::GameWindow;

/// These first visits are not measured, so that the allocator's and the driver's pools can fill.
const WARMING_VISITS: u32 = 4;
const SLACK_KIBIBYTES: u64 = 48 << 10;

#[test]
fn entering_and_leaving_a_battle_leaves_entities_assets_and_memory_flat() {
    let visits = std::env::var("BARROWMARCH_VISITS").map_or(4, |visits| visits.parse().unwrap());
    let window = &mut GameWindow::start_in(tempfile::tempdir().unwrap(), &["builtin:doorway"]);
    let mut visit = || {
        window.until("the battle", |seen| seen["battle"]["phase"] == "Party");
        window.press("Escape");
        window.click_button("Quit to title");
        window.until("the title", |seen| seen["screen"] == "Title");
        let seen = window.settled();
        let held = (
            (seen["entities"].clone(), seen["assets"].clone()),
            window.resident_kibibytes(),
        );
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

/// The resources that are derived from the game's state, and everything that they are derived from.
const DERIVED: [&str; 14] = [
    "Hud",
    "Labels",
    "Notes",
    "Plan",
    "Hover",
    "PositionsBeforeStep",
    "Outlined",
    "Atmosphere",
    "Battlefield",
    "Site",
    "Journey",
    "Campaign",
    "Playback",
    "Selection",
];

fn is_at_rest(seen: &Value) -> bool {
    let changed = seen["changed"].as_array().unwrap();
    !DERIVED.iter().any(|&name| changed.contains(&name.into()))
}

fn assert_comes_to_rest(window: &mut GameWindow) {
    window.settled();
    window.until("a frame with nothing to work out", is_at_rest);
    for _ in 0..3 {
        let seen = window.settled();
        assert!(is_at_rest(&seen), "{}", seen["changed"]);
    }
}

#[test]
fn nothing_is_recomputed_while_a_battle_waits() {
    let window = &mut GameWindow::start_in(tempfile::tempdir().unwrap(), &["builtin:doorway"]);
    let seen = window.until("a range", |seen| seen["battle"]["range"][3].is_object());
    window.point(&seen["battle"]["range"][3]["pixel"]);
    window.until("a path", |seen| seen["battle"]["path"][1].is_array());
    assert_comes_to_rest(window);

    window.xdotool("click 1");
    window.until("the move", |now| {
        now["battle"]["units"][0]["cell"] != seen["battle"]["units"][0]["cell"]
    });
    assert_comes_to_rest(window);
}

#[test]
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
    window.until("the next hero's refusal", |seen| {
        seen["battle"]["note"] == "Out of reach"
    });
}

#[test]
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
    assert_comes_to_rest(window);
}
