//! The triggers that wait for an event.

use crate::grid::Cell;
use crate::tactics::{BattleOrder, Decider, Outcome, Phase, UnitId, Verdict, preview};
use crate::testing::{TestGame, content};

fn is_set(battle: &TestGame, flag: &str) -> bool {
    battle.site().story.flags.contains(&flag.into())
}

/// Makes a battle with two kegs that are too far apart to set each other off.
fn with_kegs(triggers: &str) -> TestGame {
    let kegs = r#"(kind: "keg", at: (3, 0), id: "kegs"), (kind: "keg", at: (6, 0), id: "kegs")"#;
    TestGame::with_fields(
        "E........................d",
        &format!("objects: [{kegs}], triggers: [{triggers}]"),
    )
}

#[test]
fn falls_waits_for_the_last_with_the_id_and_a_preview_shows_what_it_does() {
    let mut battle = with_kegs(r#"(on: Falls("kegs"), deeds: [Lose])"#);
    battle.use_skill("fire_bolt", 3, 0).unwrap();
    battle.pass_rounds(1);
    let order = BattleOrder::UseSkill {
        unit: UnitId(0),
        skill: "fire_bolt".into(),
        aim: Cell::new(6, 0),
    };
    let (_, foreseen) = preview(battle.field(), &content(), &order).unwrap();
    assert!(foreseen.contains(&Outcome::Ended(Verdict::Defeat)));
    battle.order(order).unwrap();
    assert_eq!(
        battle.field().progress.decided_by,
        Some(Decider::Trigger(0))
    );
}

#[test]
fn a_trigger_whose_flags_do_not_hold_lets_its_event_go_by() {
    let mut battle = with_kegs(
        r#"(on: Round(2), when: ["a"], deeds: [Set("early")]), (on: Round(2), deeds: [Set("a")]),
        (on: Round(3), when: ["a"], deeds: [Set("late")])"#,
    );
    battle.pass_rounds(3);
    assert_eq!(
        [is_set(&battle, "early"), is_set(&battle, "late")],
        [false, true]
    );
}

#[test]
fn round_comes_as_that_round_begins_on_both_clocks() {
    for combat in ["Turns", "Live"] {
        let triggers = r#"triggers: [(on: Round(1), deeds: [Set("first")]), (on: Round(3), deeds: [Set("third")])]"#;
        let mut battle = TestGame::with_fields("W...d", &format!("combat: {combat}, {triggers}"));
        assert!(is_set(&battle, "first"));
        battle.pass_rounds(1);
        assert!(!is_set(&battle, "third"));
        battle.pass_rounds(1);
        assert!(is_set(&battle, "third"), "{combat}");
    }
}

#[test]
fn wounded_fires_once_below_its_percentage() {
    let fields = r#"objects: [(kind: "shrine", at: (1, 0), id: "a")],
        triggers: [(on: Wounded(unit: "a", below: 80), deeds: [Give(Points(1))])]"#;
    let mut battle = TestGame::with_fields("W......................d", fields);
    let points = [(); 3].map(|()| {
        battle.use_skill("strike", 1, 0).unwrap();
        battle.pass_rounds(1);
        battle.site().story.points
    });
    assert_eq!(points, [0, 1, 1]);
}

#[test]
fn reaches_counts_a_cell_that_the_unit_only_passes() {
    let fields = r#"allies: [(kind: "pedlar", at: (1, 0), id: "a", goes_to: (9, 0))],
        triggers: [(on: Reaches(unit: "a", at: (2, 0), radius: 0), deeds: [Set("passed")])]"#;
    let mut battle = TestGame::with_fields("W......................d", fields);
    battle.pass_rounds(1);
    assert_eq!(battle.labelled("a").cell(), Cell::new(4, 0));
    assert!(is_set(&battle, "passed"));
}

#[test]
fn victory_comes_with_the_win_and_its_deeds_reach_the_story() {
    let mut battle =
        TestGame::with_fields("Wd", r#"triggers: [(on: Victory, deeds: [Set("won")])]"#);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Victory));
    assert!(is_set(&battle, "won"));
}

#[test]
fn a_status_from_a_deed_lasts_until_it_is_cured_unless_it_has_rounds() {
    let mut battle = with_kegs(
        r#"(deeds: [Status(unit: "kegs", id: "warded"), Status(unit: "kegs", id: "guarded", rounds: 2)]),
        (on: Round(4), deeds: [Cure(unit: "kegs", id: "warded")])"#,
    );
    let statuses = [(); 3].map(|()| {
        battle.pass_rounds(1);
        battle.labelled("kegs").statuses.len()
    });
    assert_eq!(statuses, [2, 1, 0]);
}
