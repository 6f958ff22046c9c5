//! A player's errands, and the heroes who follow.

use bevy::math::Vec2;

use super::{HERO, LIVE};
use crate::content::Side;
use crate::grid::{Cell, in_disc};
use crate::tactics::{BattleOrder, Errand, Outcome, Refusal, Target, UnitId};
use crate::testing::Battle;

/// A level with no enemy is won at once, unless it is to be survived.
const EMPTY: &str = "objective: Survive(rounds: 99), waves: [(when: Round(99), enemies: [])]";

/// Every position of the first hero on its way to a cell.
fn track(battle: &mut Battle, x: i32, y: i32) -> Vec<Vec2> {
    battle
        .order(BattleOrder::Send {
            unit: HERO,
            errand: Errand::WalkTo(Cell::new(x, y)),
        })
        .unwrap();
    let mut track = vec![battle.field()[HERO].position()];
    while battle.field()[HERO].motion.errand.is_some() {
        battle.tick(1);
        track.push(battle.field()[HERO].position());
    }
    track
}

fn led(picture: &str, fields: &str) -> Battle {
    let mut battle = Battle::with_fields(picture, fields);
    battle.order(BattleOrder::Lead(HERO)).unwrap();
    battle
}

#[test]
fn in_the_open_a_hero_walks_a_straight_line_at_any_angle() {
    let mut battle = Battle::with_fields("W.......... ........... ........... ...........", EMPTY);
    let along = Vec2::new(10.0, 3.0).normalize();
    let track = track(&mut battle, 10, 3);
    assert!(
        track.iter().all(|at| at.perp_dot(along).abs() < 0.2),
        "{track:?}"
    );
    assert_eq!(battle.cell_of(HERO), (10, 3));
}

#[test]
fn a_walker_goes_round_walls_water_and_cliffs_and_a_flyer_only_round_walls() {
    let picture = "W..~.3.#.. ...~.3.#.. ...~.3.... ..........";
    let mut walker = Battle::with_fields(picture, EMPTY);
    let walked = track(&mut walker, 9, 0);
    let grid = &walker.field().grid;
    assert!(
        walked
            .iter()
            .map(|&at| Cell::containing(at))
            .all(|cell| grid.terrain(cell).carries(false) && grid.height(cell) == 0)
    );

    let mut flyer = Battle::with_fields(&picture.replace('W', "G"), EMPTY);
    let flown = track(&mut flyer, 9, 0);
    assert!(
        flown
            .iter()
            .all(|&at| at.y < 2.5 && !grid.is_wall(Cell::containing(at)))
    );
    assert_eq!([walker.cell_of(HERO), flyer.cell_of(HERO)], [(9, 0); 2]);
}

#[test]
fn with_no_way_there_a_hero_goes_as_near_as_it_can_and_says_so() {
    let mut battle = Battle::with_fields("W...~~..", EMPTY);
    assert!(
        battle
            .walk(7, 0)
            .unwrap()
            .contains(&Outcome::Refused(Refusal::NoWay))
    );
    assert_eq!(battle.cell_of(HERO), (3, 0));
    assert_eq!(battle.walk(99, 0), Err(Refusal::NoFooting));
}

#[test]
fn a_hero_walks_up_to_an_enemy_and_attacks_it_once() {
    let mut battle = Battle::with_fields("W.....#... ......#..X ..........", LIVE);
    let wight = UnitId(1);
    battle.edit(wight, |unit| unit.skills.clear());
    battle
        .send(Errand::Use {
            skill: "strike".into(),
            target: Target::Unit(wight),
        })
        .unwrap();
    battle.pass_rounds(2);
    assert_eq!(battle.health_lost(wight), 5);
}

#[test]
fn cooldowns_run_in_seconds() {
    let mut battle = Battle::with_fields("Wd.....#z", LIVE);
    battle.use_skill("shield_wall", 0, 0).unwrap();
    assert_eq!(battle.use_skill("strike", 1, 0), Err(Refusal::NoActionLeft));
    battle.tick(43);
    assert_eq!(
        battle.use_skill("shield_wall", 0, 0),
        Err(Refusal::Recharging(3.0))
    );
    battle.tick(89);
    assert!(battle.use_skill("shield_wall", 0, 0).is_ok());
}

#[test]
fn the_others_follow_through_a_door_and_let_the_leader_back_out() {
    let mut battle = led("W..#....... RE.....#... G..#...#...", EMPTY);
    for (x, y) in [(10, 2), (0, 0)] {
        battle.walk(x, y).unwrap();
        battle.pass_rounds(3);
        assert_eq!(battle.cell_of(HERO), (x, y));
        assert!(
            battle
                .field()
                .heroes()
                .all(|hero| in_disc(hero.cell() - Cell::new(x, y), 3)
                    && hero.motion.course.is_empty())
        );
    }
}

#[test]
fn the_leader_gets_past_its_followers_in_a_corridor() {
    let mut battle = led("WREG....", EMPTY);
    battle.walk(7, 0).unwrap();
    assert_eq!(battle.cell_of(HERO), (7, 0));
}

#[test]
fn followers_fight_by_themselves_but_only_for_a_leader_and_never_wake_a_sleeper() {
    let picture = "W.......dd RE......dd";
    let slain = |mut battle: Battle| {
        battle.pass_rounds(8);
        4 - battle.field().enemies().count()
    };
    assert_eq!(
        [
            slain(led(picture, LIVE)),
            slain(Battle::with_fields(picture, LIVE))
        ],
        [4, 0]
    );

    let mut battle = led("z......z...WE", LIVE);
    battle.pass_rounds(3);
    assert!(!battle.field().is_anyone_alert());
}

#[test]
fn a_follower_steps_off_a_mark() {
    let mut battle = led("W.~~~~~. .R~~~~~d ..~~~~~.", LIVE);
    assert!(
        battle
            .field()
            .is_marked_against(Side::Party, Cell::new(1, 1))
    );
    battle.pass_rounds(4);
    assert_eq!(battle.health_lost(UnitId(1)), 0);
}

#[test]
fn the_party_gathers_in_an_exit() {
    let mut battle = led(
        "WR....... EG....... .........",
        "objective: ReachExit(at: (7, 1))",
    );
    battle.walk(7, 1).unwrap();
    battle.pass_rounds(3);
    assert!(battle.field().phase.is_over());
}
