//! Tests of the player's standing orders, and of the heroes who follow.

use bevy::math::Vec2;
use proptest::prelude::*;

use super::{HERO, LIVE};
use crate::content::Side;
use crate::grid::{Cell, Cost, Mover, Search, in_disc};
use crate::tactics::{BattleOrder, Outcome, Refusal, StandingOrder, Target, Unit, UnitId};
use crate::testing::{TestGame, seeded};

/// A level with no enemy is won at once, unless it is to be survived.
const EMPTY: &str = "objective: Survive(rounds: 99), waves: [(when: Round(99), enemies: [])]";

/// Sends the first hero to a cell, and returns its position in every tick.
fn track(battle: &mut TestGame, x: i32, y: i32) -> Vec<Vec2> {
    battle
        .order(BattleOrder::GiveStandingOrder {
            unit: HERO,
            order: StandingOrder::WalkTo(Cell::new(x, y)),
        })
        .unwrap();
    let mut track = vec![battle.field()[HERO].position()];
    while battle.field()[HERO].motion.standing_order.is_some() {
        battle.tick(1);
        track.push(battle.field()[HERO].position());
    }
    track
}

fn led(picture: &str, fields: &str) -> TestGame {
    let mut battle = TestGame::with_fields(picture, fields);
    battle.order(BattleOrder::Lead(HERO)).unwrap();
    battle
}

#[test]
fn in_the_open_a_hero_walks_a_straight_line_at_any_angle() {
    let mut battle =
        TestGame::with_fields("W.......... ........... ........... ...........", EMPTY);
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
    let mut walker = TestGame::with_fields(picture, EMPTY);
    let walked = track(&mut walker, 9, 0);
    let grid = &walker.field().grid;
    assert!(
        walked
            .iter()
            .map(|&at| Cell::containing(at))
            .all(|cell| grid.terrain(cell).is_passable(false) && grid.height(cell) == 0)
    );

    let mut flyer = TestGame::with_fields(&picture.replace('W', "G"), EMPTY);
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
    let mut battle = TestGame::with_fields("W...~~..", EMPTY);
    assert!(
        battle
            .walk(7, 0)
            .unwrap()
            .contains(&Outcome::FoundNoPath { unit: UnitId(0) })
    );
    assert_eq!(battle.cell_of(HERO), (3, 0));
    assert_eq!(battle.walk(99, 0), Err(Refusal::NoFooting));
}

#[test]
fn a_hero_walks_up_to_an_enemy_and_attacks_it_once() {
    let mut battle = TestGame::with_fields("W.....#... ......#..X ..........", LIVE);
    let wight = UnitId(1);
    battle.edit(wight, |unit| unit.own_skills = Some(Vec::new()));
    battle
        .send(StandingOrder::Use {
            skill: "strike".into(),
            target: Target::Unit(wight),
        })
        .unwrap();
    battle.pass_rounds(2);
    assert_eq!(battle.health_lost(wight), 5);
}

#[test]
fn cooldowns_run_in_seconds() {
    let mut battle = TestGame::with_fields("Wd.....#z", LIVE);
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
                .all(|hero| in_disc(hero.cell() - Cell::new(x, y), 4)
                    && hero.motion.waypoints.is_empty())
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
    let slain = |mut battle: TestGame| {
        battle.pass_rounds(8);
        4 - battle.field().enemies().count()
    };
    assert_eq!(
        [
            slain(led(picture, LIVE)),
            slain(TestGame::with_fields(picture, LIVE))
        ],
        [4, 0]
    );

    let mut battle = led("z......z...WE", LIVE);
    battle.pass_rounds(3);
    assert!(!battle.field().is_anyone_alert());
}

#[test]
fn a_follower_steps_off_a_telegraphed_cell() {
    let mut battle = led("W.~~~~~. .R~~~~~d ..~~~~~.", LIVE);
    assert!(
        battle
            .field()
            .is_telegraphed_against(Side::Party, Cell::new(1, 1))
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

proptest! {
#![proptest_config(seeded(100))]

#[test]
fn nobody_is_left_behind_among_pillars(pillars in prop::collection::vec((1..7_usize, 0..4_usize), 3..9)) {
        // Pillars stand apart, so that they close nothing off.
        let mut rows = vec![['.'; 18]; 9];
        for (x, y) in pillars {
            rows[2 * y + 1][2 * x] = '#';
        }
        (rows[4][0], rows[3][0], rows[5][0], rows[4][1]) = ('G', 'W', 'R', 'E');
        let picture: String = rows.iter().map(|row| String::from_iter(row) + " ").collect();
        let mut battle = TestGame::with_fields(&picture, EMPTY);
        for unit in (0..4).map(UnitId) {
            let order = StandingOrder::WalkTo(Cell::new(17, 1 + 2 * unit.0 as i32));
            battle.order(BattleOrder::GiveStandingOrder { unit, order }).unwrap();
        }
        battle.pass_rounds(8);
        prop_assert!(battle.field().heroes().all(|hero| hero.cell().x == 17), "{picture}");
    }
}

#[test]
fn followers_get_no_free_attacks_as_the_turns_begin() {
    for start in 8..14 {
        let mut battle = led(
            &format!("W{0}.... .E{0}zz", ".".repeat(start)).replace("W.", "W"),
            "",
        );
        battle.tick(start as u32);
        let outcomes = battle.walk(start as i32, 0).unwrap();
        assert!(outcomes.contains(&Outcome::TurnsBegan));
        assert!(
            !outcomes
                .iter()
                .any(|outcome| matches!(outcome, Outcome::UsedSkill { .. }))
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn on_rough_ground_the_others_keep_up_and_come_to_rest(mut glyphs in prop::collection::vec(prop::sample::select(".....,##".chars().collect::<Vec<_>>()), 80), goal in (0..10, 0..8)) {
        glyphs[..4].copy_from_slice(&['W', 'R', 'E', 'G']);
        let picture: String = glyphs.chunks(10).map(|row| String::from_iter(row) + " ").collect();
        let mut battle = led(&picture, EMPTY);
        // The walk may be refused, since the goal may be a wall.
        _ = battle.walk(goal.0, goal.1);
        battle.pass_rounds(8);
        let places = |battle: &TestGame| battle.field().heroes().map(Unit::position).collect::<Vec<_>>();
let rested = places(&battle);
        battle.tick(20);
        let field = battle.field();
        prop_assert_eq!(places(&battle), rested, "{}", picture);
        let near = Search::from(field.grid.search_space(Mover::WALKER), field[HERO].cell(), Cost(45));
        prop_assert_eq!(near.filter(|&(cell, _)| field.unit_at(cell).is_some()).count(), 4, "{}", picture);
    }
}

#[test]
fn an_action_is_useful_only_if_a_skill_could_reach_something_in_this_turn() {
    for (picture, moves, is_useful) in [
        ("Wd", 0, true),
        ("W....d", 0, true),
        ("W.........d", 0, false),
        ("W.........d", 1, true),
        ("W####d", 2, false),
        ("G....................d", 2, false),
    ] {
        let mut battle = TestGame::from_picture(picture);
        battle.edit(UnitId(0), |hero| hero.moves_left = moves);
        let (field, content) = (battle.field(), crate::testing::content());
        assert_eq!(
            crate::ai::has_a_useful_action(field, &content, &field[UnitId(0)]),
            is_useful,
            "{picture}, {moves}"
        );
    }
}
