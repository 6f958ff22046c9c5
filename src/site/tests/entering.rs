//! What happens on entering a cell happens for every cell of a move, a dash or a knock.

use crate::grid::Cell;
use crate::site::SiteOrder;
use crate::tactics::{BattleOrder, Outcome, Refusal, UnitId};
use crate::testing::TestGame;

const POINT_ON_2: &str = "triggers: [(at: (2, 0), radius: 0, deeds: [Give(Points(1))])]";

#[test]
fn a_move_through_a_trigger_fires_it_and_cannot_be_undone() {
    let mut battle = TestGame::with_fields("W.........d", POINT_ON_2);
    battle.walk(3, 0).unwrap();
    assert_eq!(battle.site().story.points, 1);
    assert_eq!(
        battle.order(BattleOrder::Undo),
        Err(Refusal::UndoLockedByTrigger)
    );
}

#[test]
fn a_dash_through_a_trigger_fires_it_on_both_clocks_and_a_leap_over_it_does_not() {
    for clock in ["Turns", "Live"] {
        for (hero, skill, points) in [('W', "charge", 1), ('R', "leap", 0)] {
            let mut battle = TestGame::with_fields(
                &format!("{hero}...........d"),
                &format!("combat: {clock}, {POINT_ON_2}"),
            );
            battle.use_skill(skill, 4, 0).unwrap();
            assert_eq!(
                (battle.cell_of(UnitId(0)), battle.site().story.points),
                ((4, 0), points)
            );
        }
    }
}

#[test]
fn a_hero_who_is_knocked_through_a_trigger_fires_it_on_both_clocks() {
    for clock in ["Turns", "Live"] {
        let mut battle = TestGame::with_fields("XW....", &format!("combat: {clock}, {POINT_ON_2}"));
        battle.pass_rounds(2);
        assert_eq!(
            (battle.cell_of(UnitId(0)), battle.site().story.points),
            ((3, 0), 1),
            "{clock}"
        );
    }
}

#[test]
fn triggers_fire_in_the_order_of_the_path_and_a_plate_is_pressed_in_passing() {
    let fields = r#"things: [(is: Plate(sets: "plate"), at: (2, 0))], triggers: [
        (at: (3, 0), radius: 0, when: ["second"], deeds: [Set("third")]),
        (when: ["plate", "first"], deeds: [Set("second")]),
        (at: (1, 0), radius: 0, deeds: [Set("first")]),
        (at: (1, 0), radius: 0, when: ["third"], deeds: [Set("too_late")])]"#;
    let mut battle = TestGame::with_fields("R...........d", fields);
    battle.walk(4, 0).unwrap();
    let flags: Vec<_> = battle
        .site()
        .story
        .flags
        .iter()
        .map(|flag| flag.as_str())
        .collect();
    assert_eq!(
        (flags, battle.site().things[0].on),
        (vec!["first", "second", "third"], false)
    );
}

#[test]
fn a_trigger_that_is_passed_during_dialogue_fires_after_it() {
    let fields = r#"dialogue: [(id: "a", text: "Hello")],
        triggers: [(deeds: [Talk("a")]), (at: (2, 0), radius: 0, deeds: [Give(Points(1))])]"#;
    let mut battle = TestGame::roaming("W.....", fields);
    battle.walk(5, 0).unwrap();
    assert_eq!(battle.site().story.points, 0);
    battle.site_order(SiteOrder::GoOn);
    assert_eq!(battle.site().story.points, 1);
}

#[test]
fn a_dash_past_a_checkpoint_claims_it() {
    let mut battle = TestGame::with_fields("W...........d", "combat: Live, checkpoints: [(3, 0)]");
    let outcomes = battle.use_skill("charge", 6, 0).unwrap();
    assert!(outcomes.contains(&Outcome::CheckpointReached(Cell::new(3, 0))));
}

#[test]
fn an_enemy_that_is_knocked_across_a_trail_or_a_giant_that_brushes_one_catches_fire() {
    let catches_fire = |outcomes: Vec<Outcome>| {
        outcomes
            .iter()
            .any(|outcome| matches!(outcome, Outcome::StatusApplied { unit, .. } if unit.0 > 1))
    };
    let line = r#"(id: "fire_bolt", name: "Line", targeting: Line(range: 6), sequence: [Trail(status: "burning", rounds: 3)])"#;
    let battle = |picture| {
        TestGame::with_assets(
            &[("line.skill.ron", line)],
            &TestGame::level_text(picture, ""),
        )
    };

    let mut knocked = battle("..E.. WX... .....");
    knocked.use_skill("fire_bolt", 2, 2).unwrap();
    assert!(catches_fire(knocked.use_skill("bash", 1, 1).unwrap()));
    assert_eq!(knocked.cell_of(UnitId(2)), (3, 1));

    let mut giant = battle("W.........J. ...E........");
    giant.use_skill("fire_bolt", 9, 1).unwrap();
    giant.edit(UnitId(2), |giant| giant.own_skills = Some(Vec::new()));
    assert!(catches_fire(giant.pass_rounds(1)));
}

#[test]
fn a_move_past_a_doorway_that_a_sleeper_watches_wakes_it() {
    let mut battle = TestGame::from_picture(
        "R..............d ##.############# ##.############# ##z#############",
    );
    battle.walk(4, 0).unwrap();
    assert!(battle.field()[battle.at(2, 3)].alert);
}
