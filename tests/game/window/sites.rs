//! Interactables, dialogue, orders to followers and direct control, tested in the real window.

use serde_json::{Value, json};

use super::harness::GameWindow;

const YARD: &str = r##"(objective: Roam, map: ["WR...#.....", "E.......__.", ".....#..__."],
    legend: {'W': "warden", 'R': "reaver", 'E': "ember"},
    things: [(is: Person(talk: "a"), at: (3, 0)), (is: Plate(sets: "gate"), at: (3, 2)), (is: Gate, at: (5, 1), when: ["gate"]),
        (is: Crystal(), at: (7, 2)), (is: Brazier(), at: (0, 2))],
    dialogue: [(id: "a", text: "Hello.", next: "b"), (id: "b", text: "A gift?", choices: [(text: "No"), (text: "Yes", deeds: [Give(Points(2))])])])"##;

fn thing(seen: &Value, index: usize) -> &Value {
    &seen["site"]["things"][index]
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_player_talks_posts_a_follower_takes_a_crystal_and_steers_a_fire_sprite() {
    let mut window = GameWindow::start(Some(YARD));
    let seen = window.settled();
    window.point(&thing(&seen, 0)["pixel"]);
    window.until("the person is pointed at", |seen| {
        seen["site"]["hovered"] == 0
    });
    window.click(&thing(&seen, 0)["pixel"]);
    window.click_button("Skip");
    window.click_button("Yes");
    window.until("the gift", |seen| seen["site"]["story"]["points"] == 2);

    window.press("x");
    let seen = window.until("the reaver listens", |seen| seen["site"]["asked"] == 1);
    window.click(&thing(&seen, 1)["pixel"]);
    let seen = window.until("the plate", |seen| {
        thing(seen, 1)["on"] == true && seen["battle"]["units"][1]["moving"] == false
    });
    assert_eq!(
        (&seen["site"]["asked"], &seen["battle"]["led"]),
        (&Value::Null, &json!(0))
    );
    window.click(&thing(&seen, 3)["pixel"]);
    window.until("the crystal", |seen| seen["site"]["story"]["points"] == 3);

    window.click_button("Ember");
    window.press("c");
    let before = window.settled();
    window.xdotool("keydown space");
    window.until("a jump", |seen| {
        seen["battle"]["units"][2]["altitude"].is_number()
    });
    window.xdotool("keyup space keydown w");
    window.until("the top row", |seen| {
        seen["battle"]["units"][2]["cell"][1] == 0
    });
    window.xdotool("keyup w");
    assert_eq!(
        window.settled()["camera"],
        before["camera"],
        "the keys no longer pan"
    );
    window.click(&thing(&before, 4)["pixel"]);
    window.until("the fire", |seen| thing(seen, 4)["on"] == true);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_click_far_into_a_joined_level_walks_across_the_join() {
    let folder = tempfile::tempdir().unwrap();
    for (name, offset) in [("west", 0), ("east", 5)] {
        let level = format!(
            r#"(name: "{name}", objective: Roam, area: (id: "a", offset: ({offset}, 0), joined: true),
            map: [".........", "W........", "........."], legend: {{'W': "warden"}})"#
        );
        std::fs::write(folder.path().join(format!("{name}.level.ron")), level).unwrap();
    }
    let mut window = GameWindow::start_in(folder, &["west.level.ron"]);
    let seen = window.settled();
    let along_the_row =
        |x: usize, axis: usize| seen["site"]["pixels"][1][x][axis].as_i64().unwrap();
    let two_cells_past_the_edge = [0, 1].map(|it| 2 * along_the_row(8, it) - along_the_row(6, it));
    window.click(&json!(two_cells_past_the_edge));
    window.until("the crossing", |seen| seen["site"]["level"] == "east");
}
