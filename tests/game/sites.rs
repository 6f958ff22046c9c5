//! Interactables, dialogue, orders to followers and direct control, tested in the real window.

use serde_json::{Value, json};

use crate::desktop::Desktop;

const YARD: &str = r##"(objective: Roam, map: ["WR...#.....", "E.......__.", ".....#..__."],
    legend: {'W': "warden", 'R': "reaver", 'E': "ember"},
    things: [(is: Person(talk: "a"), at: (3, 0)), (is: Plate(sets: "gate"), at: (3, 2)), (is: Gate, at: (5, 1), when: ["gate"]),
        (is: Crystal(), at: (7, 2)), (is: Brazier(), at: (0, 2))],
    dialogue: [(id: "a", text: "Hello.", next: "b"), (id: "b", text: "A gift?", choices: [(text: "No"), (text: "Yes", deeds: [Give(Points(2))])])])"##;

fn thing(seen: &Value, index: usize) -> &Value {
    &seen["site"]["things"][index]
}

#[test]
fn a_player_talks_posts_a_follower_takes_a_crystal_and_steers_a_fire_sprite() {
    let mut desktop = Desktop::start(Some(YARD));
    let seen = desktop.settled();
    desktop.point(&thing(&seen, 0)["pixel"]);
    desktop.until("the person is pointed at", |seen| {
        seen["site"]["hovered"] == 0
    });
    desktop.click(&thing(&seen, 0)["pixel"]);
    desktop.click_button("Skip");
    desktop.click_button("Yes");
    desktop.until("the gift", |seen| seen["site"]["story"]["points"] == 2);

    desktop.press("x");
    let seen = desktop.until("the reaver listens", |seen| seen["site"]["asked"] == 1);
    desktop.click(&thing(&seen, 1)["pixel"]);
    let seen = desktop.until("the plate", |seen| {
        thing(seen, 1)["on"] == true && seen["battle"]["units"][1]["moving"] == false
    });
    assert_eq!(
        (&seen["site"]["asked"], &seen["battle"]["led"]),
        (&Value::Null, &json!(0))
    );
    desktop.click(&thing(&seen, 3)["pixel"]);
    desktop.until("the crystal", |seen| seen["site"]["story"]["points"] == 3);

    desktop.click_button("Ember");
    desktop.press("c");
    let before = desktop.settled();
    desktop.xdotool("keydown space");
    desktop.until("a jump", |seen| {
        seen["battle"]["units"][2]["altitude"].is_number()
    });
    desktop.xdotool("keyup space keydown w");
    desktop.until("the top row", |seen| {
        seen["battle"]["units"][2]["cell"][1] == 0
    });
    desktop.xdotool("keyup w");
    assert_eq!(
        desktop.settled()["camera"],
        before["camera"],
        "the keys no longer pan"
    );
    desktop.click(&thing(&before, 4)["pixel"]);
    desktop.until("the fire", |seen| thing(seen, 4)["on"] == true);
}
