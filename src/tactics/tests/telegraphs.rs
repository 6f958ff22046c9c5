//! Attacks that are marked before they land.

use crate::grid::Cell;
use crate::tactics::{Outcome, UnitId};
use crate::testing::TestGame;

const HERO: UnitId = UnitId(0);

fn telegraphed_cells(battle: &TestGame) -> Vec<Cell> {
    battle
        .field()
        .telegraphs
        .iter()
        .flat_map(|mark| mark.cells.clone())
        .collect()
}

/// Returns a battle in which the wight has just telegraphed an attack on the warden's cell.
fn telegraphed() -> TestGame {
    let mut battle = TestGame::from_picture("...W.X ...R..");
    battle.pass_rounds(1);
    battle
}

#[test]
fn a_wight_telegraphs_a_cell_and_shoves_a_round_later() {
    let mut battle = telegraphed();
    assert_eq!(
        (telegraphed_cells(&battle), battle.health_lost(HERO)),
        (vec![Cell::new(3, 0)], 0)
    );
    battle.pass_rounds(1);
    assert_eq!(
        (battle.cell_of(HERO), battle.health_lost(HERO)),
        ((1, 0), 3)
    );
}

#[test]
fn a_telegraphed_attack_hits_whoever_stands_there_by_then() {
    let mut battle = telegraphed();
    battle.walk(0, 1).unwrap();
    battle.use_skill("leap", 3, 0).unwrap();
    battle.pass_rounds(1);
    assert_eq!([HERO, UnitId(1)].map(|id| battle.health_lost(id)), [0, 3]);
}

#[test]
fn stunning_the_wight_interrupts_its_telegraph() {
    let mut battle = telegraphed();
    battle.walk(4, 0).unwrap();
    assert!(
        battle
            .use_skill("bash", 5, 0)
            .unwrap()
            .contains(&Outcome::TelegraphInterrupted { unit: UnitId(2) })
    );
    assert_eq!(telegraphed_cells(&battle), []);
}

#[test]
fn a_pack_that_can_reach_nobody_throws_three_marked_spears_a_round() {
    let mut battle = TestGame::from_picture("W~~ddddddd");
    battle.pass_rounds(1);
    assert_eq!(
        (telegraphed_cells(&battle), battle.health_lost(HERO)),
        (vec![Cell::new(0, 0); 3], 0)
    );
    battle.pass_rounds(2);
    assert_eq!(battle.health_lost(HERO), 2 * 3 * 4);
}

#[test]
fn a_pack_throws_nothing_while_it_can_reach_anyone_or_is_asleep() {
    for picture in ["G~~Wddddd", "W~~......zzz"] {
        let mut battle = TestGame::from_picture(picture);
        battle.pass_rounds(2);
        assert_eq!(
            (telegraphed_cells(&battle), battle.health_lost(HERO)),
            (vec![], 0),
            "{picture}"
        );
    }
}

#[test]
fn wolves_answer_a_perch_too() {
    let mut battle = TestGame::from_picture("G~ww");
    battle.pass_rounds(2);
    assert_eq!(battle.health_lost(HERO), 2 * 4);
}

#[test]
fn a_delayed_skill_on_oneself_lands_on_its_user() {
    let skill = r#"(id: "strike", name: "Bleed", delay: 1, targeting: Self, sequence: [Damage(amount: 5)])"#;
    let mut battle = TestGame::with_assets(
        &[("a.skill.ron", skill)],
        &TestGame::level_text("W.........d", ""),
    );
    battle.use_skill("strike", 0, 0).unwrap();
    assert_eq!(battle.health_lost(HERO), 0);
    battle.pass_rounds(1);
    assert_eq!(battle.health_lost(HERO), 5);
}
