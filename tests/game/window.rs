//! These tests play the game in the real window, as a person does.

use serde_json::{Value, json};

use crate::desktop::Desktop;

/// Returns the pixel of a cell in one of the battle's lists, such as `range`.
pub fn pixel_in(seen: &Value, list: &str, cell: [i32; 2]) -> Value {
    let listed = seen["battle"][list]
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["cell"] == json!(cell));
    listed.unwrap_or_else(|| panic!("{cell:?} is not in the {list}"))["pixel"].clone()
}

pub fn at_rest_in_round(round: u32) -> impl Fn(&Value) -> bool {
    move |seen| {
        seen["battle"]["round"] == round
            && seen["battle"]["playing"] == false
            && seen["battle"]["hero"].is_number()
    }
}

/// Flies the free camera off, presses `game_keys` on the way, and comes back. Returns the reports
/// from before and after.
pub fn fly_and_return(desktop: &mut Desktop, game_keys: &str) -> (Value, Value) {
    let before = desktop.settled();
    desktop.press("F1");
    desktop.until("the free camera", |seen| seen["free_camera"] == true);
    desktop.press(game_keys);
    desktop.xdotool("keydown w");
    let flown = desktop.until("it flies", |seen| seen["camera"][0] != before["camera"][0]);
    desktop.xdotool("keyup w mousemove 640 300 mousedown 3");
    desktop.settled();
    desktop.xdotool("mousemove_relative 60 10");
    desktop.until("it looks round", |seen| {
        seen["camera"][1] != flown["camera"][1]
    });
    desktop.xdotool("mouseup 3 mousemove 640 2");
    desktop.press("F1");
    desktop.until("the game's camera", |seen| seen["free_camera"] == false);
    let after = desktop.settled();
    assert_eq!(after["camera"], before["camera"]);
    (before, after)
}

#[test]
fn from_the_title_along_a_road_and_into_battle() {
    let mut desktop = Desktop::start(None);
    desktop.until("the title", |seen| seen["screen"] == "Title");
    desktop.click_button("New game");
    desktop.click_button("Normal");
    desktop.click_button("Set out");
    desktop.until("the overworld", |seen| {
        seen["journey"]["navigation"] == "OnLocation"
    });
    desktop.click_button("Party");
    desktop.click_button("Wide arc");
    desktop.until("the feat is taken", |seen| {
        seen["journey"]["feats"][1] == json!(["wide_arc"])
    });
    desktop.click_button("Done");
    let map = desktop.settled();

    desktop.point(&map["journey"]["locations"]["barrow"]);
    desktop.until("a route and its hours", |seen| {
        seen["journey"]["hovered_hours"].as_f64() > Some(10.0)
    });

    desktop.click(&map["journey"]["arrows"]["ford"]);
    desktop.until("travel", |seen| {
        seen["journey"]["place"]["OnRoad"]["t"].as_f64() > Some(0.1)
    });
    desktop.press("space");
    let stopped = desktop.until("a stop", |seen| seen["journey"]["navigation"] == "Stopped");
    let (_, after) = fly_and_return(&mut desktop, "space");
    assert_eq!(
        (&after["journey"]["place"], &after["journey"]["goal"]),
        (&stopped["journey"]["place"], &json!("ford"))
    );

    desktop.click_button("Go on");
    desktop.until("arrival", |seen| {
        seen["journey"]["place"] == json!({ "At": 1 })
    });
    desktop.press("Return");
    desktop.until("the battle", at_rest_in_round(1));
    let start = desktop.settled();

    desktop.point(&pixel_in(&start, "range", [9, 5]));
    desktop.until("the path", |seen| {
        seen["battle"]["path"] == json!([[6, 5], [7, 5], [8, 5], [9, 5]])
    });
    desktop.click(&pixel_in(&start, "range", [9, 5]));
    // The skill is picked while the warden is still walking.
    desktop.press("2");
    let aiming = desktop.until("a bash is being aimed", |seen| {
        seen["battle"]["skill"] == "bash" && seen["battle"]["playing"] == false
    });
    assert_eq!(
        (
            &aiming["battle"]["units"][0]["cell"],
            &aiming["battle"]["units"][0]["skills"]
        ),
        (&json!([9, 5]), &json!(2))
    );
    desktop.press("Escape");
    assert_eq!(start["battle"]["tip"], "Moving");
    desktop.until("the next tip", |seen| seen["battle"]["tip"] == "Slots");

    desktop.press("Return");
    let warned = desktop.until("a warning of unused actions", |seen| {
        seen["battle"]["confirming_end"] == true
    });
    assert_eq!(warned["battle"]["round"], 1);
    // Impatient further presses must not end the next turn too.
    desktop.press("Return Return Return");
    desktop.until("the horde has acted", at_rest_in_round(2));
    let (before, after) = fly_and_return(&mut desktop, "Return");
    assert_eq!(
        (&before["battle"]["round"], &after["battle"]["units"]),
        (&json!(2), &before["battle"]["units"])
    );
    assert_ne!(
        after["battle"]["units"][4]["cell"],
        start["battle"]["units"][4]["cell"]
    );

    desktop.press("Tab Tab Tab");
    desktop.until("every quick tap arrived", |seen| {
        seen["battle"]["hero"] == 3
    });
}

#[test]
fn a_level_of_ones_own_is_lost_retried_and_won() {
    let level = r#"Level(
        map: [".....", ".....", "....."],
        party: [(kind: "warden", at: (1, 1), health: 1)],
        enemies: [(kind: "draugr", at: (2, 1), alert: true)],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    desktop.until("the battle", at_rest_in_round(1));
    desktop.click_button("End turn");
    desktop.click_button("End turn");
    desktop.click_button("Try again");
    desktop.until("a fresh start", |seen| {
        seen["battle"]["phase"] == "Party" && at_rest_in_round(1)(seen)
    });

    let start = desktop.settled();
    desktop.click(&start["battle"]["units"][1]["pixel"]);
    desktop.click_button("Continue");
    desktop.until("the victory screen", |seen| seen["screen"] == "Victory");
    desktop.press("F12");
    let picture = desktop.folder.path().join("barrowmarch-1.png");
    desktop.until("a screenshot", |_| picture.exists());
    desktop.click_button("Back to title");
    desktop.until("the title", |seen| seen["screen"] == "Title");
}

#[test]
fn a_click_on_the_interface_never_reaches_the_map() {
    let rows = format!("\"{}\",", ".".repeat(15)).repeat(9);
    let level = format!(
        r#"Level(map: [{rows}], party: [(kind: "gale", at: (7, 4))], enemies: [(kind: "draugr", at: (0, 0), alert: true)])"#
    );
    let mut desktop = Desktop::start(Some(&level));
    desktop.until("the battle", at_rest_in_round(1));
    let start = desktop.settled();
    assert_eq!(start["quality"], "Low", "Xvfb has only a software renderer");

    // The menu stands over the hero's range, and closes with the very click that is tested.
    desktop.press("Escape");
    desktop.click_button("Resume");
    desktop.until("the menu closes", |seen| seen["menu"] == "Closed");
    // When the view is zoomed in, the range lies under the skill buttons too.
    desktop.xdotool("mousemove 640 300 click --repeat 12 --delay 100 4");
    let zoomed = desktop.settled();
    let button = &zoomed["buttons"]["Mend"];
    let lower = |cell: &Value| cell["pixel"][1].as_f64() > button[1].as_f64();
    assert!(
        zoomed["battle"]["range"]
            .as_array()
            .unwrap()
            .iter()
            .any(lower),
        "the range runs on past the button"
    );
    desktop.click(button);
    desktop.until("the skill is picked", |seen| {
        seen["battle"]["skill"] == "mend"
    });
    let after = desktop.settled();
    assert_eq!(
        (
            &after["battle"]["units"][0]["cell"],
            &after["battle"]["units"][0]["moves"]
        ),
        (&json!([7, 4]), &json!(2))
    );
}

#[test]
fn waypoints_undo_threat_and_instant_animation() {
    let level = r#"Level(
        map: ["............", "............", "............", "............"],
        party: [(kind: "warden", at: (0, 0))],
        enemies: [(kind: "draugr", at: (11, 3), alert: true)],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    desktop.until("the battle", at_rest_in_round(1));
    let start = desktop.settled();
    let cells_in_range = |seen: &Value| seen["battle"]["range"].as_array().unwrap().len();

    desktop.xdotool("keydown Shift_L");
    desktop.click(&pixel_in(&start, "range", [0, 3]));
    desktop.xdotool("keyup Shift_L");
    desktop.until("a waypoint", |seen| {
        seen["battle"]["waypoints"] == json!([[0, 3]])
    });
    assert!(cells_in_range(&desktop.settled()) < cells_in_range(&start));
    desktop.point(&pixel_in(&start, "range", [2, 3]));
    desktop.until("the path through it", |seen| {
        seen["battle"]["path"] == json!([[0, 0], [0, 1], [0, 2], [0, 3], [1, 3], [2, 3]])
    });
    desktop.click(&pixel_in(&start, "range", [2, 3]));
    desktop.click(&pixel_in(&start, "range", [3, 1]));
    desktop.until("both moves", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([3, 1])
    });
    desktop.press("shift+z");
    desktop.until("both undone", |seen| {
        seen["battle"]["units"] == start["battle"]["units"]
    });

    desktop.xdotool("keydown Alt_L");
    desktop.until("the threat", |seen| {
        seen["battle"]["threatened"].as_u64() > Some(0)
    });
    desktop.xdotool("keyup Alt_L");
    desktop.until("no threat", |seen| seen["battle"]["threatened"] == 0);

    desktop.press("Escape");
    for button in ["Settings", "Animation: more", "Animation: more", "Done"] {
        desktop.click_button(button);
    }
    desktop.until("the menu", |seen| seen["menu"] == "Paused");
    desktop.press("Escape Return Return");
    desktop.until("the next round", at_rest_in_round(2));
}

#[test]
fn exploring_turns_into_turns_and_back() {
    let level = r#"Level(
        map: ["...............#..", "...............#..", "...............#.."],
        party: [(kind: "ember", at: (0, 1)), (kind: "gale", at: (0, 0))],
        enemies: [(kind: "draugr", at: (14, 1)), (kind: "draugr", at: (17, 1), patrol: [(16, 0), (17, 2)])],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    let start = desktop.until("real time", |seen| {
        seen["battle"]["tick"].as_u64() > Some(5)
    });
    desktop.click(&start["battle"]["units"][2]["pixel"]);
    let alerted = desktop.until("the turns", |seen| {
        seen["battle"]["phase"] == "Party"
            && seen["battle"]["playing"] == false
            && seen["battle"]["range"][0].is_object()
    });
    assert_eq!(alerted["battle"]["units"][0]["moves"], 2);
    assert!(
        alerted["battle"]["units"][1]["cell"][0].as_u64() > Some(3),
        "the gale followed"
    );

    let range = alerted["battle"]["range"].as_array().unwrap();
    let nearest = range
        .iter()
        .max_by_key(|entry| entry["cell"][0].as_u64())
        .unwrap();
    desktop.click(&nearest["pixel"]);
    desktop.click(&alerted["battle"]["units"][2]["pixel"]);
    let calm = desktop.until("real time again", |seen| seen["battle"]["phase"] == "Live");
    desktop.until("the patrol walks on", |seen| {
        seen["battle"]["units"][3]["cell"] != calm["battle"]["units"][3]["cell"]
    });
}

#[test]
fn a_fight_in_real_time_is_paused_stepped_inspected_lost_and_taken_up_again() {
    let level = r#"Level(
        combat: Live,
        map: [".........", ".........", "........."],
        party: [(kind: "warden", at: (0, 1), health: 2)],
        enemies: [(kind: "draugr", at: (8, 1), alert: true)],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    desktop.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let tick = |seen: &Value| seen["battle"]["tick"].as_u64().unwrap();
    let waiting = desktop.settled();
    assert_eq!(
        tick(&desktop.settled()),
        tick(&waiting),
        "it waits for the player"
    );

    desktop.press("F3 F7 Return F1");
    desktop.click_button("Attack slots");
    desktop.click_button("Step");
    // A button and its key in one frame are one press.
    desktop.until("one step", |seen| tick(seen) == tick(&waiting) + 1);
    desktop.press("F8 F8");
    desktop.until("three steps", |seen| tick(seen) == tick(&waiting) + 3);
    let paused = desktop.settled();
    assert_eq!(
        (tick(&paused), &paused["free_camera"]),
        (tick(&waiting) + 3, &json!(true))
    );
    // There are two squares for each of five inner slots, and one for the outer slot.
    assert!(paused["debug_shapes"].as_u64() >= Some(11));
    desktop.press("F1 F3");

    desktop.click_button("Rise again");
    let risen = desktop.until("the warden rises", |seen| {
        seen["battle"]["units"][0]["health"] == 2
    });
    assert_eq!(
        (&risen["battle"]["units"][0]["cell"], &risen["debug_shapes"]),
        (&json!([0, 1]), &json!(0))
    );
}

#[test]
fn holding_the_button_repeats_an_attack() {
    let level = r#"Level(
        combat: Live,
        map: ["........"],
        party: [(kind: "warden", at: (0, 0), health: 1000)],
        enemies: [(kind: "wolf", at: (1, 0), alert: true)],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    desktop.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let start = desktop.settled();
    desktop.point(&start["battle"]["units"][1]["pixel"]);
    desktop.settled();
    // A wolf takes two strikes.
    desktop.xdotool("mousedown 1");
    desktop.until("victory", |seen| {
        seen["battle"]["phase"] == json!({ "Over": "victory" })
    });
}

#[test]
fn holding_the_right_button_repeats_the_second_attack() {
    let level = r#"Level(
        combat: Live,
        map: ["........", "........"],
        party: [(kind: "warden", at: (0, 0), health: 1000)],
        enemies: [(kind: "jotunn", at: (1, 0), alert: true)],
    )"#;
    let mut desktop = Desktop::start(Some(level));
    desktop.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let health = |seen: &Value| seen["battle"]["units"][1]["health"].as_u64().unwrap();
    let start = desktop.settled();
    desktop.point(&start["battle"]["units"][1]["pixel"]);
    desktop.settled();
    desktop.xdotool("mousedown 3");
    // A bash deals 2, and a strike more.
    for bashes in 1..=2 {
        desktop.until("a bash", |seen| health(seen) == health(&start) - 2 * bashes);
    }
}
