use crate::tactics::{Cue, Outcome, Refusal, UnitId};
use crate::testing::Battle;

const HERO: UnitId = UnitId(0);

#[test]
fn a_strike_does_not_reach_round_a_corner_or_up_a_cliff() {
    let mut battle = Battle::from_picture(
        "
        2d.
        .W#
        ..d",
    );
    assert_eq!(battle.use_skill("strike", 1, 0), Err(Refusal::OutOfReach));
    assert_eq!(battle.use_skill("strike", 2, 2), Err(Refusal::OutOfReach));
    assert_eq!(battle.use_skill("strike", 0, 1), Err(Refusal::NeedsFoe));
}

#[test]
fn cleave_hits_the_foes_in_its_cone_and_nobody_else() {
    let mut battle = Battle::from_picture(
        "
        .ddd.#B
        dRdWd#.
        .d#d.#.",
    );
    let outcomes = battle.use_skill("cleave", 2, 1).unwrap();
    let Outcome::UsedSkill { targets, .. } = &outcomes[0] else {
        panic!()
    };
    let mut cells: Vec<(i32, i32)> = targets.iter().map(|&(_, cell)| cell.into()).collect();
    cells.sort_unstable();
    assert_eq!(cells, [(2, 0), (2, 1), (3, 0)]);
}

#[test]
fn events_are_reported_in_the_order_that_the_skill_lists_them() {
    let outcomes = Battle::from_picture("Wd.B")
        .use_skill("strike", 1, 0)
        .unwrap();
    assert!(
        matches!(
            outcomes[..],
            [
                Outcome::UsedSkill { melee: true, .. },
                Outcome::Cued(Cue::Animate { .. }),
                Outcome::Cued(Cue::Sound(_)),
                Outcome::Wounded { left: 0, .. },
                Outcome::Fell { .. },
                Outcome::Cued(Cue::Particles { .. }),
            ]
        ),
        "{outcomes:?}"
    );
}

#[test]
fn a_hero_acts_once_a_round_and_a_skill_cools_down() {
    let mut battle = Battle::from_picture("R...#d");
    battle.use_skill("whirlwind", 0, 0).unwrap();
    assert_eq!(battle.use_skill("cleave", 1, 0), Err(Refusal::NoActionLeft));
    battle.pass_rounds(1);
    assert_eq!(
        battle.use_skill("whirlwind", 0, 0),
        Err(Refusal::CoolingDown(2))
    );
    battle.pass_rounds(2);
    assert!(battle.use_skill("whirlwind", 0, 0).is_ok());
}

#[test]
fn a_bolt_needs_range_and_sight() {
    let mut battle = Battle::from_picture("d#E~~d...d");
    assert_eq!(
        battle.use_skill("fire_bolt", 0, 0),
        Err(Refusal::OutOfSight)
    );
    assert_eq!(
        battle.use_skill("fire_bolt", 9, 0),
        Err(Refusal::OutOfRange)
    );
    assert!(battle.use_skill("fire_bolt", 5, 0).is_ok());
}

#[test]
fn a_leap_crosses_a_gap_but_needs_somewhere_to_land() {
    let mut battle = Battle::from_picture("R_d.....B");
    assert_eq!(battle.use_skill("leap", 1, 0), Err(Refusal::NoFooting));
    assert_eq!(battle.use_skill("leap", 2, 0), Err(Refusal::Taken));
    battle.use_skill("leap", 3, 0).unwrap();
    assert_eq!(battle.cell_of(HERO), (3, 0));
}

#[test]
fn mending_stops_at_full_health_and_runs_out() {
    let mut battle = Battle::from_picture("WG#d");
    battle.edit(HERO, |hero| hero.health -= 3);
    for _ in 0..3 {
        battle.use_skill("mend", 0, 0).unwrap();
        battle.pass_rounds(1);
    }
    assert_eq!(battle.health_lost(HERO), 0);
    assert_eq!(battle.use_skill("mend", 0, 0), Err(Refusal::UsedUp));
}

#[test]
fn a_stun_costs_exactly_one_phase() {
    let mut battle = Battle::from_picture("WB.....d");
    battle.use_skill("bash", 1, 0).unwrap();
    assert_eq!([battle.blows_after(1), battle.blows_after(1)], [0, 2]);
}

#[test]
fn burning_hurts_once_in_each_of_its_rounds() {
    let mut battle = Battle::from_picture("E~~B...d");
    let bearer = battle.at(3, 0);
    battle.use_skill("flame_fan", 3, 0).unwrap();
    let lost = [0, 1, 1, 1].map(|rounds| {
        battle.pass_rounds(rounds);
        battle.health_lost(bearer)
    });
    assert_eq!(lost, [2, 4, 6, 6]);
}

#[test]
fn a_guard_comes_off_every_blow() {
    let mut battle = Battle::from_picture("dWd");
    battle.use_skill("shield_wall", 0, 0).unwrap();
    assert_eq!((battle.blows_after(1), battle.health_lost(HERO)), (2, 2));
}
