//! Each of the game's own kinds breaks the habit that it is there to break.

use crate::grid::Cell;
use crate::tactics::UnitId;
use crate::testing::TestGame;

/// Makes a battle from rows in which `e` is an alert enemy of that kind.
fn against(kind: &str, rows: &str) -> TestGame {
    TestGame::from_text(&format!(
        r#"(map: {:?}, legend: {{'W': "warden", 'R': "reaver", 'E': "ember", 'e': (kind: "{kind}", id: "it", alert: true),
            'd': (kind: "draugr", alert: true)}})"#,
        rows.split_whitespace().collect::<Vec<_>>()
    ))
}

#[test]
fn a_shield_turns_a_blow_from_the_front_but_not_one_from_behind_or_while_stunned() {
    let mut battle = against("shieldman", "We.R ....");
    let it = battle.labelled("it").id;
    battle.edit(it, |unit| (unit.health, unit.max_health) = (50, 50));
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.health_lost(it), 2);
    battle.use_skill("cleave", 1, 0).unwrap();
    assert_eq!(battle.health_lost(it), 2 + 4);

    let mut battle = against("shieldman", "EWe....");
    let it = battle.labelled("it").id;
    battle.use_skill("bash", 2, 0).unwrap();
    battle.use_skill("fire_bolt", 4, 0).unwrap();
    assert_eq!(battle.health_lost(it), 4);
}

#[test]
fn a_bloater_bursts_over_both_sides() {
    let mut battle = against("bloater", "Wed.......d");
    let (it, beside) = (battle.at(1, 0), battle.at(2, 0));
    for id in [it, beside] {
        battle.edit(id, |unit| unit.health = 4);
    }
    battle.edit(it, |unit| unit.banner = false);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.health_lost(UnitId(0)), 5);
    assert!(!battle.field()[beside].is_alive());
}

#[test]
fn a_raven_flies_over_water_and_pecks_with_no_slot() {
    let mut battle = against("raven", "E.~~..e");
    battle.pass_rounds(1);
    assert_eq!(battle.health_lost(UnitId(0)), 2);
}

#[test]
fn a_troll_marks_a_line_and_then_breaks_the_wall_on_it() {
    let mut battle = against("troll", "W#..e .#... .....");
    battle.pass_rounds(1);
    let marked = battle.field().telegraphs[0].cells.clone();
    let wall = marked
        .iter()
        .copied()
        .find(|cell: &Cell| battle.field().grid.is_wall(*cell));
    battle.pass_rounds(1);
    assert!(!battle.field().grid.is_wall(wall.unwrap()));
    assert_eq!(battle.health_lost(UnitId(0)), 8);
}
