//! Tests of the switch between the two clocks, and of checkpoints.

use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::{
    BattleOrder, Outcome, Phase, Refusal, StandingOrder, Target, UnitId, Verdict,
};
use crate::testing::TestGame;

const HERO: UnitId = UnitId(0);

#[test]
fn alerting_a_pack_starts_the_turns_with_everyone_on_a_cell_and_a_second_move() {
    let mut battle = TestGame::from_picture("W...............z R................");
    battle.order(BattleOrder::Lead(HERO)).unwrap();
    assert_eq!(battle.order(BattleOrder::EndTurn), Err(Refusal::NotInTurns));
    assert!(battle.walk(14, 0).unwrap().contains(&Outcome::TurnsBegan));

    let field = battle.field();
    assert_eq!(
        (field.phase, field.round_of_battle(), battle.cell_of(HERO)),
        (Phase::Party, 1, (9, 0))
    );
    assert!(
        field
            .living()
            .all(|unit| unit.position() == unit.cell().centre())
    );
    assert!(
        field
            .heroes()
            .all(|hero| hero.moves_left == 2 && !hero.has_acted)
    );
    let order = StandingOrder::WalkTo(Cell::new(0, 0));
    assert_eq!(
        battle.order(BattleOrder::GiveStandingOrder { unit: HERO, order }),
        Err(Refusal::NotLive)
    );
}

#[test]
fn the_last_alert_enemys_fall_ends_the_turns() {
    let mut battle = TestGame::from_picture("Wd.#z ...#. .###. .....");
    assert!(
        battle
            .use_skill("strike", 1, 0)
            .unwrap()
            .contains(&Outcome::TurnsEnded)
    );
    battle.walk(0, 3).unwrap();
    assert_eq!(
        (battle.field().phase, battle.cell_of(HERO)),
        (Phase::Live, (0, 3))
    );
}

#[test]
fn an_unaware_pack_is_struck_once_for_nothing_from_afar_or_up_close() {
    for (hero, skill) in [('E', "fire_bolt"), ('W', "strike")] {
        let mut battle =
            TestGame::from_picture(&format!("{hero}........... ...........z ...z........"));
        let minion = battle.at(3, 2);
        let outcomes = battle
            .send(StandingOrder::Use {
                skill: skill.into(),
                target: Target::Unit(minion),
            })
            .unwrap();
        assert_eq!(
            outcomes
                .iter()
                .filter(|outcome| matches!(outcome, Outcome::UsedSkill { .. }))
                .count(),
            1
        );
        let field = battle.field();
        assert!(
            !field[minion].is_alive() && field.phase == Phase::Party && !field[HERO].has_acted,
            "{skill}"
        );
    }
}

#[test]
fn statuses_burn_as_much_and_last_as_long_on_both_clocks() {
    let harm = ["", "combat: Live"].map(|clock| {
        let mut battle = TestGame::with_fields("E~~X", clock);
        battle.edit(UnitId(1), |unit| unit.own_skills = Some(Vec::new()));
        battle.use_skill("flame_fan", 3, 0).unwrap();
        battle.pass_rounds(3);
        assert_eq!(battle.field()[UnitId(1)].statuses, []);
        battle.health_lost(UnitId(1))
    });
    assert_eq!(harm, [5, 5]);
}

#[test]
fn a_wave_waits_while_the_party_explores() {
    let wave = r#"waves: [(when: Round(3), enemies: [(kind: "wolf", at: (19, 0))])]"#;
    let mut battle = TestGame::with_fields("W..............z....", wave);
    battle.pass_rounds(10);
    battle.walk(9, 0).unwrap();
    let wolves = |battle: &TestGame| battle.field().enemies().count() - 1;
    battle.pass_rounds(1);
    assert_eq!(wolves(&battle), 0);
    battle.pass_rounds(1);
    assert_eq!((wolves(&battle), battle.field().round_of_battle()), (1, 3));
}

#[test]
fn a_wave_does_not_wait_for_a_fight_that_cannot_be_had() {
    let wave = r#"waves: [(when: Round(4), enemies: [(kind: "wolf", at: (3, 0))])]"#;
    let mut battle = TestGame::with_fields("W...#z", wave);
    battle.pass_rounds(3);
    assert_eq!(battle.field().enemies().count(), 2);
}

#[test]
fn a_dead_party_respawns_at_its_last_checkpoint_and_dead_enemies_stay_dead() {
    let mut battle =
        TestGame::with_fields("W..............zzz", "combat: Live, checkpoints: [(4, 0)]");
    assert_eq!(battle.order(BattleOrder::Respawn), Err(Refusal::OutOfTurn));
    assert!(
        battle
            .walk(9, 0)
            .unwrap()
            .contains(&Outcome::CheckpointReached(Cell::new(4, 0)))
    );
    battle.pass_rounds(4);
    battle.use_skill("strike", 10, 0).unwrap();
    battle.edit(HERO, |hero| hero.health = 1);
    battle.edit(UnitId(1), |bearer| bearer.health = 1);
    battle.pass_rounds(3);
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Defeat));

    battle.order(BattleOrder::Respawn).unwrap();
    assert_eq!(
        (
            battle.field().phase,
            battle.cell_of(HERO),
            battle.health_lost(HERO)
        ),
        (Phase::Live, (4, 0), 0)
    );
    assert_eq!(
        (
            battle.field().enemies().count(),
            battle.health_lost(UnitId(1))
        ),
        (2, 0)
    );
}

#[test]
fn when_the_leader_falls_the_next_hero_leads_and_a_checkpoint_raises_the_fallen() {
    let mut battle = TestGame::with_fields("R......Wd#z", "combat: Live, checkpoints: [(3, 0)]");
    let (reaver, warden) = (HERO, battle.at(7, 0));
    battle.edit(reaver, |hero| hero.speed = 0);
    battle.edit(warden, |hero| hero.health = 1);
    battle.order(BattleOrder::Lead(warden)).unwrap();
    battle.tick(Ticks::ROUND.0);
    assert_eq!(battle.field().led_hero, Some(reaver));
    battle.edit(reaver, |hero| hero.speed = 9);
    battle.walk(2, 0).unwrap();
    assert!(battle.field()[warden].is_alive());
}

#[test]
fn there_is_no_respawn_after_a_defeat_in_turns() {
    let mut battle = TestGame::from_picture("Wd");
    battle.edit(HERO, |hero| hero.health = 1);
    battle.pass_rounds(1);
    assert_eq!(battle.order(BattleOrder::Respawn), Err(Refusal::OutOfTurn));
}
