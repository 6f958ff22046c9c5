//! Moving, undoing and passing rounds on the turn clock.

use crate::grid::Cell;
use crate::tactics::{BattleOrder, Outcome, Phase, Refusal, UnitId, Verdict};
use crate::testing::TestGame;

#[test]
fn a_hero_has_two_moves_in_the_first_round_and_one_after() {
    let mut battle = TestGame::from_picture("W....#d");
    assert!(battle.walk(1, 0).is_ok() && battle.walk(2, 0).is_ok());
    assert_eq!(battle.walk(3, 0), Err(Refusal::NoMoveLeft));
    battle.pass_rounds(1);
    assert!(battle.walk(3, 0).is_ok());
    assert_eq!(battle.walk(4, 0), Err(Refusal::NoMoveLeft));
}

#[test]
fn units_pass_through_friends_but_not_foes_and_stop_on_neither() {
    let mut battle = TestGame::from_picture("WR.d.");
    assert_eq!(battle.walk(1, 0), Err(Refusal::Taken));
    assert_eq!(battle.walk(4, 0), Err(Refusal::OutOfRange));
    assert!(battle.walk(2, 0).is_ok());
}

#[test]
fn undo_restores_the_state_hash() {
    let mut battle = TestGame::from_picture("W.......d");
    let before = battle.session.snapshot();
    battle.walk(2, 0).unwrap();
    assert_ne!(battle.session.snapshot(), before);
    battle.order(BattleOrder::Undo).unwrap();
    assert_eq!(battle.session.snapshot(), before);
    assert_eq!(battle.order(BattleOrder::Undo), Err(Refusal::NothingToUndo));
}

#[test]
fn a_skill_or_a_waking_pack_locks_undo() {
    let mut battle = TestGame::from_picture("W..dB");
    battle.walk(2, 0).unwrap();
    battle.use_skill("strike", 3, 0).unwrap();
    assert_eq!(
        battle.order(BattleOrder::Undo),
        Err(Refusal::UndoLockedBySkill)
    );

    let mut battle = TestGame::from_picture("W........z#d");
    battle.walk(3, 0).unwrap();
    assert_eq!(
        battle.order(BattleOrder::Undo),
        Err(Refusal::UndoLockedByWaking)
    );
}

#[test]
fn the_party_cannot_order_enemies_or_units_that_do_not_exist() {
    let mut battle = TestGame::from_picture("W...d");
    for unit in [UnitId(1), UnitId(99)] {
        assert_eq!(
            battle.order(BattleOrder::Move {
                unit,
                via: vec![Cell::new(3, 0)]
            }),
            Err(Refusal::NotYours)
        );
    }
    assert_eq!(battle.walk(i32::MAX, i32::MIN), Err(Refusal::NoFooting));
    assert_eq!(
        battle.use_skill("charge", i32::MIN, 0),
        Err(Refusal::OutOfRange)
    );
}

#[test]
fn ending_the_turn_twice_at_once_passes_one_round() {
    let mut battle = TestGame::from_picture("W...d");
    battle.order(BattleOrder::EndTurn).unwrap();
    assert_eq!(battle.order(BattleOrder::EndTurn), Err(Refusal::OutOfTurn));
    assert_eq!(
        (battle.field().round(), battle.field().phase),
        (2, Phase::Party)
    );
}

#[test]
fn the_last_enemy_falling_is_victory_and_the_last_hero_defeat() {
    let mut battle = TestGame::from_picture("Wd");
    assert!(
        battle
            .use_skill("strike", 1, 0)
            .unwrap()
            .contains(&Outcome::Ended(Verdict::Victory))
    );

    let mut battle = TestGame::from_picture("dWd");
    battle.edit(UnitId(0), |hero| hero.health = 1);
    let ends = battle
        .pass_rounds(1)
        .into_iter()
        .filter(|outcome| matches!(outcome, Outcome::Ended(_)));
    assert_eq!(ends.collect::<Vec<_>>(), [Outcome::Ended(Verdict::Defeat)]);
}

#[test]
fn undoing_all_takes_back_every_move_since_the_last_skill() {
    let mut battle = TestGame::from_picture("W...R......d");
    battle.walk(1, 0).unwrap();
    battle.use_skill("whirlwind", 0, 0).unwrap();
    let after_the_skill = battle.session.snapshot();
    battle.walk(2, 0).unwrap();
    battle
        .order(BattleOrder::Move {
            unit: UnitId(1),
            via: vec![Cell::new(1, 0)],
        })
        .unwrap();
    battle.order(BattleOrder::UndoAll).unwrap();
    assert_eq!(battle.session.snapshot(), after_the_skill);
    assert_eq!(
        battle.order(BattleOrder::UndoAll),
        Err(Refusal::UndoLockedBySkill)
    );
}

#[test]
fn a_move_goes_through_its_waypoints_and_pays_for_them() {
    let mut battle = TestGame::from_picture("W...#d ....#. ....#. ....#.");
    let mut through = |via: [(i32, i32); 2]| {
        battle.order(BattleOrder::Move {
            unit: UnitId(0),
            via: via.map(Cell::from).into(),
        })
    };
    assert_eq!(through([(0, 3), (3, 0)]), Err(Refusal::OutOfRange));
    let path = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]
        .map(Cell::from)
        .into();
    assert_eq!(
        through([(0, 2), (2, 2)]),
        Ok(vec![Outcome::Moved {
            unit: UnitId(0),
            path
        }])
    );
}

/// Returns the cells that the first hero would stop on, to use its first skill on the unit on `at`.
fn approach(battle: &TestGame, at: (i32, i32), lean: (i32, i32)) -> Option<Vec<(i32, i32)>> {
    let (field, content) = (battle.field(), crate::testing::content());
    let (hero, target) = (&field[UnitId(0)], &field[battle.at(at.0, at.1)]);
    let orders = field.approach(
        &content,
        hero,
        &hero.skill(&content, &hero.known_skills(&content)[0]),
        target,
        lean.into(),
    )?;
    let stop = |order: &BattleOrder| match order {
        BattleOrder::Move { via, .. } => Some(via[0].into()),
        _ => None,
    };
    Some(orders.iter().filter_map(stop).collect())
}

#[test]
fn an_approach_ends_on_the_side_that_is_leant_to_and_otherwise_walks_the_least() {
    let battle = TestGame::from_picture("...... W..d.. ......");
    assert_eq!(approach(&battle, (3, 1), (0, 0)), Some(vec![(2, 1)]));
    assert_eq!(approach(&battle, (3, 1), (0, -1)), Some(vec![(3, 0)]));
    assert_eq!(approach(&battle, (3, 1), (-1, 1)), Some(vec![(2, 2)]));
    let beside = TestGame::from_picture("... Wd. ...");
    assert_eq!(approach(&beside, (1, 1), (1, 0)), Some(vec![]));
}

#[test]
fn a_hero_who_shoots_keeps_away_from_a_crowd_whichever_side_is_leant_to() {
    let battle = TestGame::from_picture("G........... ......d..... ......d..... ......d.....");
    for lean in [(0, 0), (0, -1), (-1, -1), (-1, 1)] {
        let stops = approach(&battle, (6, 2), lean).unwrap();
        assert!(matches!(stops[..], [(1 | 2, _)]), "{lean:?}: {stops:?}");
    }
}

#[test]
fn an_approach_takes_a_second_move_if_there_is_one_and_a_cone_must_reach_its_target() {
    let mut battle = TestGame::from_picture("W........d");
    assert_eq!(
        approach(&battle, (9, 0), (0, 0)),
        Some(vec![(4, 0), (8, 0)])
    );
    battle.edit(UnitId(0), |hero| hero.moves_left = 1);
    assert_eq!(approach(&battle, (9, 0), (0, 0)), None);
    let with_gust = |picture| {
        let mut battle = TestGame::from_picture(picture);
        battle.edit(UnitId(0), |gale| {
            gale.own_skills = Some(vec!["gust".into()])
        });
        battle
    };
    assert_eq!(
        approach(&with_gust("G.....d"), (6, 0), (0, 0)),
        Some(vec![(3, 0)])
    );
    assert_eq!(
        approach(&with_gust("G..............d"), (15, 0), (0, 0)),
        None
    );
}
