//! Heroes that walk over the navmesh, and followers that find their own drops and jumps.

use bevy::prelude::*;

use crate::grid::Cell;
use crate::tactics::{Controls, UnitId};
use crate::testing::TestGame;

const LEADER: UnitId = UnitId(0);
const FOLLOWER: UnitId = UnitId(1);

/// Steers the leader east along a row, with a jump at `edge` if there is one, and returns where the
/// follower ends up.
fn follower_after_steering(map: &str, heights: &str, edge: Option<f32>, fields: &str) -> i32 {
    let level = format!(
        r#"(map: ["{map}"], heights: ["{heights}"], party: [(kind: "warden", at: (1, 0)), (kind: "reaver", at: (0, 0))], objective: Roam, {fields})"#
    );
    let (mut battle, run) = (
        TestGame::from_text(&level),
        Controls {
            heading: Vec2::X,
            ..default()
        },
    );
    battle.steer(run);
    if let Some(edge) = edge {
        battle.until(|field| field[LEADER].position().x >= edge);
        battle.steer(Controls { jump: true, ..run });
    }
    battle.tick(240);
    assert_eq!(
        battle.cell_of(LEADER),
        (map.len() as i32 - 1, 0),
        "{map}, {heights}"
    );
    battle.field()[FOLLOWER].cell().x
}

#[test]
fn a_follower_gets_wherever_the_leader_has_steered_if_the_level_lets_it() {
    for (map, heights, edge, rules) in [
        ("...._.......", "000000000000", Some(3.3), ""),
        ("....~~......", "000000000000", Some(3.3), ""),
        ("............", "555500000000", None, ""),
        ("....__......", "666666444000", Some(3.3), ""),
        (
            "............",
            "000011111111",
            Some(3.1),
            "rules: (cliff: 0),",
        ),
    ] {
        assert!(
            follower_after_steering(map, heights, edge, &format!("{rules} jumping: Anywhere")) >= 9,
            "{map}, {heights}"
        );
        assert!(
            follower_after_steering(map, heights, edge, rules) <= 3,
            "{map}, {heights}"
        );
    }
}

#[test]
fn a_follower_does_not_try_a_jump_that_would_fall_short() {
    let mut battle = TestGame::roaming("W_____..R", "jumping: Anywhere");
    battle.walk(0, 0).unwrap();
    let outcomes = battle.tick(90);
    assert_eq!(battle.cell_of(FOLLOWER), (6, 0));
    assert!(outcomes.contains(&crate::tactics::Outcome::FoundNoPath { unit: FOLLOWER }));
}

#[test]
fn a_path_changes_when_a_gate_opens() {
    let fields = r#"things: [(is: Gate, at: (6, 0), when: ["open"]), (is: Plate(sets: "open"), at: (0, 4))]"#;
    let mut battle = TestGame::roaming(
        "W............ ......#...... ......#...... ......#...... .R...........",
        fields,
    );
    battle.set_out(12, 0);
    battle.tick(2);
    let waypoints = |battle: &TestGame| battle.field()[LEADER].motion.waypoints.clone();
    assert!(waypoints(&battle).iter().any(|point| point.y > 3.5));
    battle
        .order(crate::tactics::BattleOrder::HoldPosition {
            unit: FOLLOWER,
            at: Some(Cell::new(0, 4)),
        })
        .unwrap();
    battle.until(|field| !field.grid.is_wall(Cell::new(6, 0)));
    battle.tick(1);
    assert!(!waypoints(&battle).is_empty() && waypoints(&battle).iter().all(|point| point.y < 0.5));
}

#[test]
fn a_flyer_goes_straight_over_water_and_round_a_wall_by_its_corners() {
    let mut battle = TestGame::roaming("G.~~.#.... ..~~.#.... ..~~......", "");
    battle.set_out(9, 0);
    battle.tick(1);
    let waypoints = battle.field()[LEADER].motion.waypoints.iter().rev();
    let expected = [
        Vec2::new(4.15, 1.85),
        Vec2::new(5.85, 1.85),
        Vec2::new(9.0, 0.0),
    ];
    assert!(waypoints.len() == 3 && waypoints.zip(expected).all(|(a, b)| a.distance(b) < 1e-3));
}
