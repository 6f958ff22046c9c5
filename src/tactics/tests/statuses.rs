//! Statuses, and how they stack and end.

use crate::tactics::{BattleOrder, UnitId};
use crate::testing::{TestGame, content};

const HERO: UnitId = UnitId(0);

/// Returns a battle in which two heroes have each used `skill` on a sturdy enemy across the water.
fn hit_twice(heroes: &str, skill: &str) -> TestGame {
    let mut battle = TestGame::from_picture(&format!("{heroes}~~B"));
    battle.edit(UnitId(2), |enemy| {
        (enemy.health, enemy.max_health) = (99, 99)
    });
    for unit in [UnitId(0), UnitId(1)] {
        battle
            .order(BattleOrder::UseSkill {
                unit,
                skill: skill.into(),
                aim: (4, 0).into(),
            })
            .unwrap();
    }
    battle
}

#[test]
fn a_stun_costs_exactly_one_phase() {
    let mut battle = TestGame::from_picture("WB.....d");
    battle.use_skill("bash", 1, 0).unwrap();
    assert_eq!([battle.attacks_after(1), battle.attacks_after(1)], [0, 2]);
}

#[test]
fn burning_stacks_and_hurts_once_in_each_of_its_rounds() {
    let mut battle = hit_twice("EE", "flame_fan");
    let lost = [0, 1, 1, 1].map(|rounds| {
        battle.pass_rounds(rounds);
        battle.health_lost(UnitId(2))
    });
    assert_eq!(lost, [2, 6, 10, 10]);
}

#[test]
fn slowing_lasts_longer_each_time_but_is_no_stronger() {
    let battle = hit_twice("GG", "ice_bridge");
    let (field, enemy) = (battle.field(), &battle.field()[UnitId(2)]);
    assert_eq!(
        (
            enemy.statuses[0].until.rounds_after(field.now),
            enemy.current_speed(&content())
        ),
        (4, 1)
    );
}

#[test]
fn a_slowed_unit_walks_less_far() {
    let mut battle = TestGame::from_picture("G...d...");
    battle.use_skill("ice_bridge", 4, 0).unwrap();
    battle.pass_rounds(1);
    assert_eq!(battle.cell_of(UnitId(1)), (3, 0));
}

#[test]
fn a_guard_reduces_the_damage_of_every_hit() {
    let mut battle = TestGame::from_picture("dWd");
    battle.use_skill("shield_wall", 0, 0).unwrap();
    assert_eq!((battle.attacks_after(1), battle.health_lost(HERO)), (2, 2));
}
