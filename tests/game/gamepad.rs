//! The game with a mocked gamepad, and neither mouse nor keys.

use serde_json::{Value, json};

use crate::desktop::Desktop;

fn tap(desktop: &mut Desktop, button: &str) -> Value {
    desktop.lean(button, 1.0);
    desktop.lean(button, 0.0);
    desktop.settled()
}

/// Steps the pointer with the d-pad until it is on a pixel that the game reports.
fn step_to(desktop: &mut Desktop, goal: impl Fn(&Value) -> &Value) {
    let mut seen = desktop.settled();
    for _ in 0..40 {
        let [x, y] = [0, 1].map(|axis| {
            goal(&seen)[axis].as_f64().unwrap() - seen["pointer"][axis].as_f64().unwrap()
        });
        let way = match x.abs() > y.abs() {
            _ if x.hypot(y) < 5.0 => return,
            true => ["DPadLeft", "DPadRight"][usize::from(x > 0.0)],
            false => ["DPadUp", "DPadDown"][usize::from(y > 0.0)],
        };
        seen = tap(desktop, way);
    }
    panic!("the pointer never got to {}", goal(&seen));
}

#[test]
fn a_gamepad_gets_from_the_title_through_a_battle() {
    // A short first battle takes the place of the game's own.
    let folder = tempfile::tempdir().unwrap();
    let level = r#"(map: ["WR....d.", "EG......", "........"], things: [(is: Crystal(), at: (7, 2))],
        legend: {'W': "warden", 'R': "reaver", 'E': "ember", 'G': "gale", 'd': (kind: "draugr", alert: true)})"#;
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    std::fs::write(folder.path().join("levels/ford.level.ron"), level).unwrap();
    let desktop = &mut Desktop::start_in(folder, &["--seed", "1"]);

    assert_eq!(tap(desktop, "LeftThumb")["device"], "Gamepad");
    assert_eq!(tap(desktop, "South")["menu"], "NewGame");
    step_to(desktop, |seen| &seen["buttons"]["Easy"]);
    tap(desktop, "South");
    desktop.until("the opening", |seen| seen["buttons"]["Set out"].is_array());
    tap(desktop, "North");
    step_to(desktop, |seen| &seen["journey"]["locations"]["ford"]);
    tap(desktop, "South");
    desktop.until("arrival", |seen| {
        seen["journey"]["place"] == json!({ "At": 1 })
    });
    tap(desktop, "North");
    let start = desktop.until("the battle", |seen| seen["battle"]["hero"] == 0);
    assert_eq!(start["battle"]["units"][0]["health"], 90);

    assert_eq!(tap(desktop, "Start")["menu"], "Paused");
    assert_eq!(tap(desktop, "East")["menu"], "Closed");
    for button in ["DPadRight", "DPadRight", "South"] {
        tap(desktop, button);
    }
    desktop.until("a move", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([2, 0])
    });
    assert_eq!(
        tap(desktop, "West")["battle"]["units"][0]["cell"],
        json!([0, 0])
    );
    tap(desktop, "North");
    tap(desktop, "North");
    desktop.until("the next round", crate::window::at_rest_in_round(2));
    for button in ["LeftTrigger", "LeftTrigger"] {
        tap(desktop, button);
    }
    assert_eq!(tap(desktop, "RightTrigger")["battle"]["skill"], "fire_bolt");
    step_to(desktop, |seen| &seen["battle"]["units"][4]["pixel"]);
    tap(desktop, "South");
    desktop.until("victory", |seen| seen["buttons"]["Look around"].is_array());
    desktop.settled();
    tap(desktop, "South");

    let live = desktop.until("real time", |seen| {
        seen["battle"]["phase"] == "Live" && seen["battle"]["playing"] == false
    });
    let hero = live["battle"]["hero"].as_u64().unwrap() as usize;
    desktop.lean("LeftStickX", 1.0);
    desktop.until("a run", |seen| {
        seen["battle"]["units"][hero]["cell"][0].as_u64() >= Some(6)
    });
    desktop.lean("LeftStickX", 0.0);
    tap(desktop, "West");
    desktop.until("the crystal", |seen| seen["site"]["story"]["points"] == 1);
    desktop.settled();
    tap(desktop, "South");
    desktop.until("the map", |seen| seen["screen"] == "Overworld");
}
