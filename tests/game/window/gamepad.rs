//! The game with a mocked gamepad, and neither mouse nor keys.

use serde_json::{Value, json};

use super::harness::GameWindow;

fn tap(window: &mut GameWindow, button: &str) -> Value {
    window.set_gamepad(button, 1.0);
    window.set_gamepad(button, 0.0);
    window.settled()
}

/// Steps the pointer with the d-pad until it is on a pixel that the game reports.
fn step_to(window: &mut GameWindow, goal: impl Fn(&Value) -> &Value) {
    let mut seen = window.settled();
    for _ in 0..40 {
        let [x, y] = [0, 1].map(|axis| {
            goal(&seen)[axis].as_f64().unwrap() - seen["pointer"][axis].as_f64().unwrap()
        });
        let way = match x.abs() > y.abs() {
            _ if x.hypot(y) < 5.0 => return,
            true => ["DPadLeft", "DPadRight"][usize::from(x > 0.0)],
            false => ["DPadUp", "DPadDown"][usize::from(y > 0.0)],
        };
        seen = tap(window, way);
    }
    panic!("the pointer never got to {}", goal(&seen));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_gamepad_gets_from_the_title_through_a_battle() {
    // A short first battle takes the place of the game's own.
    let folder = tempfile::tempdir().unwrap();
    let level = r#"(map: ["WR....d.", "EG......", "........"], things: [(is: Crystal(), at: (7, 2))],
        legend: {'W': "warden", 'R': "reaver", 'E': "ember", 'G': "gale", 'd': (kind: "draugr", alert: true)})"#;
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    std::fs::write(folder.path().join("levels/ford.level.ron"), level).unwrap();
    let window = &mut GameWindow::start_in(folder, &["--seed", "1"]);

    assert_eq!(tap(window, "LeftThumb")["device"], "Gamepad");
    assert_eq!(tap(window, "South")["menu"], "NewGame");
    step_to(window, |seen| &seen["buttons"]["Easy"]);
    tap(window, "South");
    window.until("the opening", |seen| seen["buttons"]["Set out"].is_array());
    tap(window, "North");
    step_to(window, |seen| &seen["journey"]["locations"]["ford"]);
    tap(window, "South");
    for button in ["Press on.", "Go on"] {
        window.until(button, |seen| seen["buttons"][button].is_array());
        step_to(window, |seen| &seen["buttons"][button]);
        tap(window, "South");
    }
    window.until("arrival", |seen| {
        seen["journey"]["place"] == json!({ "At": 1 })
    });
    tap(window, "North");
    let start = window.until("the battle", |seen| seen["battle"]["hero"] == 0);
    assert_eq!(start["battle"]["units"][0]["health"], 90);

    assert_eq!(tap(window, "Start")["menu"], "Paused");
    assert_eq!(tap(window, "East")["menu"], "Closed");
    for button in ["DPadRight", "DPadRight", "South"] {
        tap(window, button);
    }
    window.until("a move", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([2, 0])
    });
    assert_eq!(
        tap(window, "West")["battle"]["units"][0]["cell"],
        json!([0, 0])
    );
    tap(window, "North");
    tap(window, "North");
    window.until("the next round", super::playing::at_rest_in_round(2));
    for button in ["LeftTrigger", "LeftTrigger"] {
        tap(window, button);
    }
    assert_eq!(tap(window, "RightTrigger")["battle"]["skill"], "fire_bolt");
    step_to(window, |seen| &seen["battle"]["units"][4]["pixel"]);
    tap(window, "South");
    window.until("victory", |seen| seen["buttons"]["Look around"].is_array());
    window.settled();
    tap(window, "South");

    let live = window.until("real time", |seen| {
        seen["battle"]["phase"] == "Live" && seen["battle"]["playing"] == false
    });
    let hero = live["battle"]["hero"].as_u64().unwrap() as usize;
    window.set_gamepad("LeftStickX", 1.0);
    window.until("a run", |seen| {
        seen["battle"]["units"][hero]["cell"][0].as_u64() >= Some(6)
    });
    window.set_gamepad("LeftStickX", 0.0);
    tap(window, "West");
    window.until("the crystal", |seen| seen["site"]["story"]["points"] == 1);
    window.settled();
    tap(window, "South");
    window.until("the map", |seen| seen["screen"] == "Overworld");
}
