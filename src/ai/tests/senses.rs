//! Sight, the alarm, searching and patrols.

use super::{BOTH_CLOCKS, HERO, LIVE, is_alert};
use crate::ai::AiCounters;
use crate::grid::Cell;
use crate::tactics::{Battlefield, EnemyState, Outcome, Phase, UnitId};
use crate::testing::TestGame;

const FIRST_ENEMY: UnitId = UnitId(1);

fn state(battle: &TestGame) -> EnemyState {
    battle.field().state_of(&battle.field()[FIRST_ENEMY])
}

/// Makes a battle from a picture, with `more` fields on its first sleeper.
fn with_first_sleeper(picture: &str, more: &str, fields: &str) -> TestGame {
    TestGame::from_text(&TestGame::level_text(picture, fields).replacen("alert: false", more, 1))
}

fn teleport_hero(battle: &mut TestGame, x: i32, y: i32) {
    battle
        .session
        .world_mut()
        .resource_mut::<Battlefield>()
        .teleport(HERO, Cell::new(x, y));
}

#[test]
fn a_minion_next_to_a_hero_does_no_sight_check_while_its_leader_is_far_off() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("z......z.W", clock);
        battle.pass_rounds(3);
        assert!(!is_alert(&battle, 7, 0));
        assert_eq!(
            battle.session.world().resource::<AiCounters>().sight_checks,
            0
        );
    }
}

#[test]
fn a_pack_does_as_many_sight_checks_as_its_leader_alone() {
    let checks = |picture| {
        let mut battle = TestGame::from_picture(picture);
        battle.pass_rounds(2);
        battle.session.world().resource::<AiCounters>().sight_checks
    };
    let alone = checks("z...#.W ....#..");
    assert!(alone > 0);
    assert_eq!(checks("zzzz#.W zzzz#.."), alone);
}

#[test]
fn a_pack_wakes_when_a_minion_is_touched_or_hit() {
    let mut touched = TestGame::from_picture("z.......z..W");
    touched.walk(9, 0).unwrap();
    touched.tick(5);
    assert!(is_alert(&touched, 0, 0));

    let mut hit = TestGame::from_picture("z.......z..E");
    hit.use_skill("fire_bolt", 8, 0).unwrap();
    assert!(is_alert(&hit, 0, 0));
}

#[test]
fn a_wall_hides_the_party_from_a_leader() {
    assert!(!is_alert(&TestGame::from_picture("z#.W"), 0, 0));
    assert!(is_alert(&TestGame::from_picture("z~.W"), 0, 0));
}

#[test]
fn one_that_sees_a_hero_alerts_the_packs_near_it_and_no_others() {
    // From the top: a leader too far off to hear, a second whose minion is near, and the one who
    // sees.
    let battle = TestGame::from_picture("z . . . . . . . . z . . . z . . . . z . . . . . . W");
    assert_eq!(
        [0, 9, 18].map(|y| is_alert(&battle, 0, y)),
        [false, true, true]
    );
}

const CORNER: &str = "
    z......W.
    ########.
    .........";

#[test]
fn an_enemy_that_loses_sight_walks_to_the_last_seen_cell_and_then_gives_up() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields(CORNER, clock);
        assert_eq!(state(&battle), EnemyState::Engaged);
        teleport_hero(&mut battle, 0, 2);
        battle.pass_rounds(3);
        assert_eq!(
            (state(&battle), battle.cell_of(FIRST_ENEMY)),
            (EnemyState::Searching, (7, 0))
        );

        let outcomes = battle.watch_rounds(3);
        assert!(outcomes.contains(&Outcome::GaveUp {
            units: vec![FIRST_ENEMY]
        }));
        assert_eq!(
            (state(&battle), battle.cell_of(FIRST_ENEMY)),
            (EnemyState::Dormant, (7, 0))
        );
        assert_eq!(battle.field().phase, Phase::Live);
    }
}

#[test]
fn a_searcher_that_finds_a_hero_fights_again() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("z......W. ######... .........", clock);
        teleport_hero(&mut battle, 6, 2);
        assert_eq!(battle.attacks_after(6), 1);
    }
}

#[test]
fn a_pack_that_was_wounded_or_began_alert_never_gives_up() {
    for clock in BOTH_CLOCKS {
        let began_alert = TestGame::with_fields(&CORNER.replace('z', "d"), clock);
        let mut wounded = TestGame::with_fields(&CORNER.replace("z......W", "zz.....E"), clock);
        wounded.use_skill("fire_bolt", 1, 0).unwrap();
        for mut battle in [began_alert, wounded] {
            teleport_hero(&mut battle, 0, 2);
            assert_eq!(battle.attacks_after(12), 1);
        }
    }
}

#[test]
fn a_patrol_goes_round_its_stops_with_its_minions_behind_it_and_one_search_between_them() {
    let picture = "
        z...........#W
        z...........##
        ............##";
    let walk = |count: u32| {
        let more = format!("count: {count}, patrol: [(11, 0), (11, 2), (0, 2)]");
        let mut battle = with_first_sleeper(picture, &more, "objective: Survive(rounds: 99)");
        let mut stops = Vec::new();
        for _ in 0..30 * 45 {
            battle.tick(1);
            let field = battle.field();
            let leader = field[FIRST_ENEMY].cell();
            assert!(
                field
                    .enemies()
                    .all(|unit| unit.cell().distance_squared(leader) <= 64)
            );
            stops.extend(field.goal_of(&field[FIRST_ENEMY]).map(<(i32, i32)>::from));
            stops.dedup();
        }
        assert_eq!(state(&battle), EnemyState::Patrolling);
        assert_eq!(stops[..4], [(11, 0), (11, 2), (0, 2), (11, 0)]);
        battle
            .session
            .world()
            .resource::<AiCounters>()
            .path_searches
    };
    // The pack makes one search for each stop that it has headed for.
    assert!(walk(1) == walk(6) && walk(1) < 10);
}

#[test]
fn a_patrol_walks_on_while_another_pack_is_fought_in_turns() {
    let mut battle = with_first_sleeper("z........#Wd", "patrol: [(7, 0), (0, 0)]", "");
    let cells: Vec<_> = (0..6)
        .map(|_| {
            battle.pass_rounds(1);
            battle.cell_of(FIRST_ENEMY).0
        })
        .collect();
    assert_eq!(cells, [3, 6, 7, 4, 1, 0]);
}

#[test]
fn two_patrols_that_meet_in_a_corridor_get_past_each_other() {
    let level = r#"(map: ["..............#."], party: [(kind: "warden", at: (15, 0))], objective: Survive(rounds: 99), enemies: [
        (kind: "draugr", at: (0, 0), count: 2, patrol: [(13, 0)]), (kind: "draugr", at: (13, 0), count: 2, patrol: [(0, 0)])])"#;
    let mut battle = TestGame::from_text(level);
    battle.pass_rounds(16);
    assert_eq!(
        [1, 3].map(|id| battle.cell_of(UnitId(id))),
        [(13, 0), (0, 0)]
    );
}

#[test]
fn an_enemy_does_not_fire_the_partys_triggers_nor_reach_its_checkpoints() {
    let trigger = r#"checkpoints: [(6, 0)], waves: [(when: Entering(at: (6, 0)), enemies: [(kind: "wolf", at: (11, 0))])],"#;
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("W.........d.", &format!("{trigger}{clock}"));
        assert_eq!(battle.attacks_after(6), 1);
        assert_eq!(
            (
                battle.field().enemies().count(),
                battle.field().waves_to_come()
            ),
            (1, 0)
        );
        assert_eq!(battle.field().checkpoints.last, None);
    }
    let mut battle = TestGame::with_fields("W...........#z", &format!("{trigger}{LIVE}"));
    battle.walk(5, 0).unwrap();
    assert_eq!(battle.field().waves_to_come(), 1);
}
