//! Winning and losing a battle.

use crate::campaign::Order;
use crate::tactics::{BattleOrder, Outcome, Phase, Refusal, UnitId, Verdict};
use crate::testing::{TestGame, content};

const WON: Phase = Phase::Over(Verdict::Victory);

fn wave(when: &str, at: &str, count: u32) -> String {
    format!(r#"waves: [(when: {when}, enemies: [(kind: "draugr", at: {at}, count: {count})])]"#)
}

#[test]
fn cutting_down_the_last_banner_wins_with_enemies_left() {
    let mut battle = TestGame::with_fields("WB.....d", "objective: Banners");
    battle.edit(UnitId(1), |bearer| bearer.health = 1);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(
        (battle.field().phase, battle.field().enemies().count()),
        (WON, 0)
    );
}

#[test]
fn surviving_is_won_as_the_last_round_ends() {
    let mut battle = TestGame::with_fields("Wd", "objective: Survive(rounds: 3)");
    battle.pass_rounds(2);
    assert_eq!(battle.field().phase, Phase::Party);
    battle.pass_rounds(1);
    assert_eq!((battle.field().phase, battle.field().round()), (WON, 3));
}

#[test]
fn the_exit_is_reached_when_every_standing_hero_is_in_it() {
    let mut battle = TestGame::with_fields("W..R.#d", "objective: ReachExit(at: (3, 0))");
    battle.walk(1, 0).unwrap();
    assert_eq!(battle.field().phase, Phase::Party);
    assert!(
        battle
            .walk(2, 0)
            .unwrap()
            .contains(&Outcome::Ended(Verdict::Victory))
    );
}

#[test]
fn a_wave_is_announced_a_round_ahead_and_holds_up_victory() {
    let mut battle = TestGame::with_fields("Wd.......", &wave("Round(3)", "(8, 0)", 2));
    battle.use_skill("strike", 1, 0).unwrap();
    assert!(
        battle
            .pass_rounds(1)
            .contains(&Outcome::WaveAnnounced { enemies: 2 })
    );
    assert_eq!(
        (battle.field().phase, battle.field().enemies().count()),
        (Phase::Live, 0)
    );
    battle.pass_rounds(1);
    let arrivals: Vec<_> = battle
        .field()
        .enemies()
        .map(|unit| (unit.cell().x, unit.banner))
        .collect();
    assert_eq!(
        (battle.field().round(), arrivals),
        (3, vec![(8, true), (7, false)])
    );
}

#[test]
fn a_wave_whose_cells_are_taken_lands_on_the_nearest_free_ones() {
    let mut battle = TestGame::with_fields("...WR#..", &wave("Round(2)", "(4, 0)", 5));
    battle.pass_rounds(1);
    assert_eq!(
        battle
            .field()
            .enemies()
            .map(|unit| unit.cell().x)
            .collect::<Vec<_>>(),
        [2, 1, 0]
    );
}

#[test]
fn a_move_through_a_trigger_calls_its_wave_and_cannot_be_undone() {
    let mut battle = TestGame::with_fields(
        "W........d",
        &wave("Entering(at: (2, 0), radius: 0)", "(9, 0)", 1),
    );
    assert!(
        battle
            .walk(3, 0)
            .unwrap()
            .contains(&Outcome::WaveAnnounced { enemies: 1 })
    );
    assert_eq!(
        battle.order(BattleOrder::Undo),
        Err(Refusal::UndoLockedByTrigger)
    );
    battle.pass_rounds(1);
    assert_eq!(battle.field().enemies().count(), 2);
}

#[test]
fn an_enemy_does_not_fire_a_trigger() {
    let mut battle = TestGame::with_fields(
        "W.....d",
        &wave("Entering(at: (4, 0), radius: 0)", "(6, 0)", 1),
    );
    battle.pass_rounds(3);
    assert_eq!(battle.field().enemies().count(), 1);
}

#[test]
fn killing_a_leader_and_a_slot_holder_with_the_last_action_still_hands_over_the_turn() {
    let mut battle = TestGame::from_picture("BRd......d");
    battle.pass_rounds(1);
    battle.edit(UnitId(1), |bearer| bearer.health = 1);
    battle.use_skill("whirlwind", 0, 0).unwrap();
    assert_eq!(battle.field().enemies().count(), 1);
    battle.pass_rounds(1);
    assert_eq!(
        (battle.field().round(), battle.field().phase),
        (3, Phase::Party)
    );
    assert_eq!(battle.attacks_after(2), 1);
}

#[test]
fn a_battle_with_an_enemy_sealed_behind_cliffs_still_ends() {
    let patience = content().tuning().stalemate_rounds;
    let mut battle = TestGame::from_picture("W.......5z");
    battle.pass_rounds(patience);
    assert!(!battle.field().phase.is_over());
    battle.pass_rounds(1);
    assert_eq!(battle.field().phase, WON);
}

#[test]
fn waiting_wins_nothing_against_an_enemy_that_could_be_fought() {
    let mut climbed_away = TestGame::from_picture("5.R.........z");
    climbed_away.use_skill("leap", 0, 0).unwrap();
    // The enemy can be flown to, leapt to, shot at and walked to, in that order.
    let within_reach =
        ["G.......5z", "R......._z", "E......~~~~z", "W.........z"].map(TestGame::from_picture);
    for mut battle in within_reach.into_iter().chain([climbed_away]) {
        battle.pass_rounds(12);
        assert!(!battle.field().phase.is_over());
    }
}

#[test]
fn the_exit_is_not_reached_through_a_wall() {
    let mut battle =
        TestGame::with_fields("W..#..#d", "objective: ReachExit(at: (4, 0), radius: 2)");
    battle.walk(2, 0).unwrap();
    assert_eq!(battle.field().phase, Phase::Party);
}

#[test]
fn a_wave_of_round_2_is_announced_as_the_battle_begins() {
    let mut battle = TestGame::with_fields("W...d", &wave("Round(2)", "(4, 0)", 2));
    assert!(
        battle
            .session
            .step(Some(Order::Retry))
            .contains(&Outcome::WaveAnnounced { enemies: 2 })
    );
}

#[test]
fn a_unit_stands_on_its_own_cell_whatever_crowd_is_listed_before_it() {
    let groups = r#"[(kind: "draugr", at: (6, 0), count: 6), (kind: "wight", at: (7, 1)), (kind: "jotunn", at: (4, 0))]"#;
    let level = |fields: &str| {
        format!(
            r#"(map: ["........", "........"], party: [(kind: "warden", at: (0, 0))], {fields})"#
        )
    };
    let at_start = TestGame::from_text(&level(&format!("enemies: {groups}")));
    let mut in_a_wave = TestGame::from_text(&level(&format!(
        "waves: [(when: Round(2), enemies: {groups})]"
    )));
    in_a_wave.pass_rounds(1);
    for battle in [at_start, in_a_wave] {
        assert_eq!(
            [1, 7, 8].map(|id| battle.cell_of(UnitId(id))),
            [(6, 0), (7, 1), (4, 0)]
        );
    }
}
