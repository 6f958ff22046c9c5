//! The forecast, and the orders that take one click, in the real window.

use serde_json::{Value, json};

use super::harness::GameWindow;
use super::playing::{at_rest_in_round, pixel_in};

const LEVEL: &str = r#"Level(
    map: ["..............", "..............", ".............."],
    party: [(kind: "warden", at: (1, 1)), (kind: "reaver", at: (0, 1))],
    enemies: [(kind: "wolf", at: (5, 1), alert: true), (kind: "draugr", at: (8, 1), count: 3, alert: true)],
    tips: [(on: Round(from: 1), title: "Hold", text: "Stand together.")],
)"#;

fn start() -> (GameWindow, Value) {
    let mut window = GameWindow::start(Some(LEVEL));
    window.until("the battle", at_rest_in_round(1));
    let seen = window.settled();
    (window, seen)
}

/// Returns the heroes' wounds since `before`, in the form of the report's forecast.
fn wounds(before: &Value, after: &Value) -> Value {
    let health =
        |seen: &Value, hero: usize| seen["battle"]["units"][hero]["health"].as_u64().unwrap();
    let lost = (0..2).map(|hero| (hero, health(before, hero) - health(after, hero)));
    json!(lost.filter(|&(_, amount)| amount > 0).collect::<Vec<_>>())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn what_is_forecast_under_the_pointer_is_what_the_round_costs() {
    let (mut window, start) = start();
    let cell = pixel_in(&start, "range", [5, 2]);
    window.point(&start["battle"]["units"][0]["pixel"]);
    let standing = window.until("a forecast for standing still", |seen| {
        seen["battle"]["cursor"] == json!([1, 1]) && seen["battle"]["forecast"].is_array()
    });
    window.point(&cell);
    let hovering = window.until("a forecast for the cell", |seen| {
        seen["battle"]["cursor"] == json!([5, 2]) && seen["battle"]["forecast"].is_array()
    });
    assert_ne!(
        hovering["battle"]["forecast"],
        standing["battle"]["forecast"]
    );
    window.click(&cell);
    window.until("the move", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([5, 2])
    });
    window.press("Return");
    window.until("a warning of an unused blow", |seen| {
        seen["battle"]["confirming_end"] == true
    });
    window.press("Return");
    let after = window.until("the next round", at_rest_in_round(2));
    assert_eq!(wounds(&start, &after), hovering["battle"]["forecast"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn one_click_walks_up_and_strikes_and_the_turn_can_be_rewound_once() {
    let (mut window, start) = start();
    let strike = |window: &mut GameWindow| {
        window.click(&start["battle"]["units"][2]["pixel"]);
        window.until("the blow, and the next hero", |seen| {
            seen["battle"]["units"][0]["acted"] == true
                && seen["battle"]["hero"] == 1
                && seen["battle"]["playing"] == false
        })
    };
    let struck = strike(&mut window)["battle"]["units"].take();
    assert!(struck[2]["health"].as_u64() < start["battle"]["units"][2]["health"].as_u64());
    window.press("t");
    window.until("the start of the turn", |seen| {
        seen["battle"]["units"] == start["battle"]["units"] && seen["battle"]["hero"] == 0
    });
    strike(&mut window);
    window.press("t");
    assert_eq!(window.settled()["battle"]["units"], struck);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_tip_that_has_been_read_stays_gone_after_loading() {
    let (mut window, start) = start();
    assert_eq!(start["battle"]["tip"], "Hold");
    window.click(&pixel_in(&start, "range", [2, 0]));
    window.until("the tip to go", |seen| seen["battle"]["tip"].is_null());
    window.press("F5");
    window.settled();
    window.press("z");
    window.until("the undo", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([1, 1])
    });
    window.press("F9");
    window.until("the save", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([2, 0])
    });
    assert_eq!(window.settled()["battle"]["tip"], Value::Null);
}
