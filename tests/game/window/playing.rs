//! These tests play the game in the real window, as a person does.

use serde_json::{Value, json};

use super::harness::GameWindow;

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
pub fn fly_and_return(window: &mut GameWindow, game_keys: &str) -> (Value, Value) {
    let before = window.settled();
    window.press("F1");
    window.until("the free camera", |seen| seen["free_camera"] == true);
    window.press(game_keys);
    window.xdotool("keydown w");
    let flown = window.until("it flies", |seen| seen["camera"][0] != before["camera"][0]);
    window.xdotool("keyup w mousemove 640 300 mousedown 3");
    window.settled();
    window.xdotool("mousemove_relative 60 10");
    window.until("it looks round", |seen| {
        seen["camera"][1] != flown["camera"][1]
    });
    window.xdotool("mouseup 3 mousemove 640 2");
    window.press("F1");
    window.until("the game's camera", |seen| seen["free_camera"] == false);
    let after = window.settled();
    assert_eq!(after["camera"], before["camera"]);
    (before, after)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn from_the_title_along_a_road_and_into_battle() {
    let mut window = GameWindow::start(None);
    window.until("the title", |seen| seen["screen"] == "Title");
    window.click_button("New game");
    window.click_button("Normal");
    window.click_button("Set out");
    window.until("the overworld", |seen| {
        seen["journey"]["navigation"] == "OnLocation"
    });
    window.click_button("Party");
    window.click_button("Wide arc");
    window.until("the feat is taken", |seen| {
        seen["journey"]["feats"][1] == json!(["wide_arc"])
    });
    window.click_button("Done");
    let map = window.settled();

    window.point(&map["journey"]["locations"]["stones"]);
    window.until("a route and its hours", |seen| {
        seen["journey"]["hovered_hours"].as_f64() > Some(5.0)
    });

    window.click(&map["journey"]["arrows"]["ford"]);
    window.until("travel", |seen| {
        seen["journey"]["place"]["OnRoad"]["t"].as_f64() > Some(0.1)
    });
    window.press("space");
    let stopped = window.until("a stop", |seen| seen["journey"]["navigation"] == "Stopped");
    let (_, after) = fly_and_return(&mut window, "space");
    assert_eq!(
        (&after["journey"]["place"], &after["journey"]["goal"]),
        (&stopped["journey"]["place"], &json!("ford"))
    );

    for button in ["Go on", "Press on.", "Go on"] {
        window.click_button(button);
    }
    window.until("arrival", |seen| {
        seen["journey"]["place"] == json!({ "At": 1 })
    });
    window.press("Return");
    window.until("the battle", at_rest_in_round(1));
    let deploying = window.settled();
    assert_eq!(deploying["battle"]["tip"], "Choose your ground");
    window.click(&pixel_in(&deploying, "range", [7, 5]));
    window.until("the warden is placed, and the reaver chosen", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([7, 5]) && seen["battle"]["hero"] == 1
    });
    window.click_button("Begin");
    window.click_button("Warden");
    let start = window.settled();

    window.point(&pixel_in(&start, "range", [9, 5]));
    window.until("the path", |seen| {
        seen["battle"]["path"] == json!([[7, 5], [8, 5], [9, 5]])
    });
    window.click(&pixel_in(&start, "range", [9, 5]));
    // The skill is picked while the warden is still walking.
    window.press("2");
    let aiming = window.until("a bash is being aimed", |seen| {
        seen["battle"]["skill"] == "bash" && seen["battle"]["playing"] == false
    });
    assert_eq!(
        (
            &aiming["battle"]["units"][0]["cell"],
            &aiming["battle"]["units"][0]["skills"]
        ),
        (&json!([9, 5]), &json!(2))
    );
    window.press("Escape");
    window.until("the first tip has gone", |seen| {
        seen["battle"]["tip"] != "Choose your ground"
    });

    // Impatient further presses must not end the next turn too.
    window.press("Return Return Return");
    window.until("the horde has acted", at_rest_in_round(2));
    window.until("the next tip", |seen| seen["battle"]["tip"] == "Striking");
    let (before, after) = fly_and_return(&mut window, "Return");
    assert_eq!(
        (&before["battle"]["round"], &after["battle"]["units"]),
        (&json!(2), &before["battle"]["units"])
    );
    let has_moved = |enemy: usize| {
        after["battle"]["units"][enemy]["cell"] != start["battle"]["units"][enemy]["cell"]
    };
    // A bearer may hang back, but all who follow it advance.
    let is_a_follower = |&enemy: &usize| start["battle"]["units"][enemy]["banner"] == false;
    assert!((4..22).filter(is_a_follower).all(has_moved));

    window.press("Tab Tab Tab");
    window.until("every quick tap arrived", |seen| {
        seen["battle"]["hero"] == 3
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_level_of_ones_own_is_lost_retried_and_won() {
    let level = r#"Level(
        map: [".....", ".....", "....."],
        party: [(kind: "warden", at: (1, 1), health: 1)],
        enemies: [(kind: "draugr", at: (2, 1), alert: true)],
    )"#;
    let mut window = GameWindow::start(Some(level));
    window.until("the battle", at_rest_in_round(1));
    window.click_button("End turn");
    window.click_button("End turn");
    window.click_button("Try again");
    window.until("a fresh start", |seen| {
        seen["battle"]["phase"] == "Party" && at_rest_in_round(1)(seen)
    });

    let start = window.settled();
    window.click(&start["battle"]["units"][1]["pixel"]);
    window.click_button("Continue");
    window.until("the victory screen", |seen| seen["screen"] == "Victory");
    window.press("F12");
    let picture = window.folder.path().join("barrowmarch-1.png");
    window.until("a screenshot", |_| picture.exists());
    window.click_button("Back to title");
    window.until("the title", |seen| seen["screen"] == "Title");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_click_on_the_interface_never_reaches_the_map() {
    let rows = format!("\"{}\",", ".".repeat(15)).repeat(9);
    let level = format!(
        r#"Level(map: [{rows}], party: [(kind: "gale", at: (7, 4))], enemies: [(kind: "draugr", at: (0, 0), alert: true)])"#
    );
    let mut window = GameWindow::start(Some(&level));
    window.until("the battle", at_rest_in_round(1));
    let start = window.settled();
    assert_eq!(start["quality"], "Low", "Xvfb has only a software renderer");

    // The menu stands over the hero's range, and closes with the very click that is tested.
    window.press("Escape");
    window.click_button("Resume");
    window.until("the menu closes", |seen| seen["menu"] == "Closed");
    // When the view is zoomed in, the range lies under the skill buttons too.
    window.xdotool("mousemove 640 300 click --repeat 12 --delay 100 4");
    let zoomed = window.settled();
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
    window.click(button);
    window.until("the skill is picked", |seen| {
        seen["battle"]["skill"] == "mend"
    });
    let after = window.settled();
    assert_eq!(
        (
            &after["battle"]["units"][0]["cell"],
            &after["battle"]["units"][0]["moves"]
        ),
        (&json!([7, 4]), &json!(2))
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn waypoints_undo_threat_and_instant_animation() {
    let level = r#"Level(
        map: ["............", "............", "............", "............"],
        party: [(kind: "warden", at: (0, 0))],
        enemies: [(kind: "draugr", at: (8, 3), alert: true)],
    )"#;
    let mut window = GameWindow::start(Some(level));
    window.until("the battle", at_rest_in_round(1));
    let start = window.settled();
    let cells_in_range = |seen: &Value| seen["battle"]["range"].as_array().unwrap().len();

    window.xdotool("keydown Shift_L");
    window.click(&pixel_in(&start, "range", [0, 3]));
    window.xdotool("keyup Shift_L");
    window.until("a waypoint", |seen| {
        seen["battle"]["waypoints"] == json!([[0, 3]])
    });
    assert!(cells_in_range(&window.settled()) < cells_in_range(&start));
    window.point(&pixel_in(&start, "range", [2, 3]));
    window.until("the path through it", |seen| {
        seen["battle"]["path"] == json!([[0, 0], [0, 1], [0, 2], [0, 3], [1, 3], [2, 3]])
    });
    window.click(&pixel_in(&start, "range", [2, 3]));
    window.click(&pixel_in(&start, "range", [3, 1]));
    window.until("both moves", |seen| {
        seen["battle"]["units"][0]["cell"] == json!([3, 1])
    });
    window.press("shift+z");
    window.until("both undone", |seen| {
        seen["battle"]["units"] == start["battle"]["units"]
    });

    window.xdotool("keydown Alt_L");
    window.until("the threat", |seen| {
        seen["battle"]["threatened"].as_u64() > Some(0)
    });
    window.xdotool("keyup Alt_L");
    window.until("no threat", |seen| seen["battle"]["threatened"] == 0);

    window.press("Escape");
    for button in ["Settings", "Animation: more", "Animation: more", "Done"] {
        window.click_button(button);
    }
    window.until("the menu", |seen| seen["menu"] == "Paused");
    window.press("Escape Return Return");
    window.until("the next round", at_rest_in_round(2));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn exploring_turns_into_turns_and_back() {
    let level = r#"Level(
        map: ["...............#..", "...............#..", "...............#.."],
        party: [(kind: "ember", at: (0, 1)), (kind: "gale", at: (0, 0))],
        enemies: [(kind: "draugr", at: (14, 1)), (kind: "draugr", at: (17, 1), patrol: [(16, 0), (17, 2)])],
    )"#;
    let mut window = GameWindow::start(Some(level));
    let start = window.until("real time", |seen| {
        seen["battle"]["tick"].as_u64() > Some(5)
    });
    window.click(&start["battle"]["units"][2]["pixel"]);
    let alerted = window.until("the turns", |seen| {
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
    window.click(&nearest["pixel"]);
    window.click(&alerted["battle"]["units"][2]["pixel"]);
    let calm = window.until("real time again", |seen| seen["battle"]["phase"] == "Live");
    window.until("the patrol walks on", |seen| {
        seen["battle"]["units"][3]["cell"] != calm["battle"]["units"][3]["cell"]
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_fight_in_real_time_is_paused_stepped_inspected_lost_and_taken_up_again() {
    let level = r#"Level(
        combat: Live,
        map: [".........", ".........", "........."],
        party: [(kind: "warden", at: (0, 1), health: 2)],
        enemies: [(kind: "draugr", at: (8, 1), alert: true)],
    )"#;
    let mut window = GameWindow::start(Some(level));
    window.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let tick = |seen: &Value| seen["battle"]["tick"].as_u64().unwrap();
    let waiting = window.settled();
    assert_eq!(
        tick(&window.settled()),
        tick(&waiting),
        "it waits for the player"
    );

    window.press("F3 F7 Return F1");
    window.click_button("Attack slots");
    window.click_button("Step");
    // A button and its key in one frame are one press.
    window.until("one step", |seen| tick(seen) == tick(&waiting) + 1);
    window.press("F8 F8");
    window.until("three steps", |seen| tick(seen) == tick(&waiting) + 3);
    let paused = window.settled();
    assert_eq!(
        (tick(&paused), &paused["free_camera"]),
        (tick(&waiting) + 3, &json!(true))
    );
    // There are two squares for each of five inner slots, and one for the outer slot.
    assert!(paused["debug_shapes"].as_u64() >= Some(11));
    window.press("F1 F3");

    window.click_button("Rise again");
    let risen = window.until("the warden rises", |seen| {
        seen["battle"]["units"][0]["health"] == 2
    });
    assert_eq!(
        (&risen["battle"]["units"][0]["cell"], &risen["debug_shapes"]),
        (&json!([0, 1]), &json!(0))
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn holding_the_button_repeats_an_attack() {
    let level = r#"Level(
        combat: Live,
        map: ["........"],
        party: [(kind: "warden", at: (0, 0), health: 1000)],
        enemies: [(kind: "wolf", at: (1, 0), alert: true)],
    )"#;
    let mut window = GameWindow::start(Some(level));
    window.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let start = window.settled();
    window.point(&start["battle"]["units"][1]["pixel"]);
    window.settled();
    // A wolf takes two strikes.
    window.xdotool("mousedown 1");
    window.until("victory", |seen| {
        seen["battle"]["phase"] == json!({ "Over": "victory" })
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn holding_the_right_button_repeats_the_second_attack() {
    let level = r#"Level(
        combat: Live,
        map: ["........", "........"],
        party: [(kind: "warden", at: (0, 0), health: 1000)],
        enemies: [(kind: "jotunn", at: (1, 0), alert: true)],
    )"#;
    let mut window = GameWindow::start(Some(level));
    window.until("the battle", |seen| seen["battle"]["hero"] == 0);
    let health = |seen: &Value| seen["battle"]["units"][1]["health"].as_u64().unwrap();
    let start = window.settled();
    window.point(&start["battle"]["units"][1]["pixel"]);
    window.settled();
    window.xdotool("mousedown 3");
    // A bash deals 2, and a strike more.
    for bashes in 1..=2 {
        window.until("a bash", |seen| health(seen) == health(&start) - 2 * bashes);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_boss_enters_with_the_panels_hidden_and_the_key_that_skips_it_does_not_end_the_turn() {
    let mut window = GameWindow::start(Some(
        r#"(map: ["W..........", "...........", "..........."], legend: {'W': "warden"}, rules: (deployment: 2),
        enemies: [(kind: "barrow_king", at: (9, 1), alert: true)])"#,
    ));
    window.click_button("Begin");
    window.until("the entrance", |seen| seen["buttons"]["Warden"].is_null());
    window.press("Return");
    window.until("the panels", |seen| seen["buttons"]["End turn"].is_array());
    let battle = &window.settled()["battle"];
    assert_eq!(
        (&battle["round"], &battle["confirming_end"]),
        (&json!(1), &json!(false))
    );
}
