//! Followers, jump markers and flight.

use bevy::math::Vec2;
use proptest::prelude::*;

use crate::grid::Cell;
use crate::tactics::{BattleOrder, Controls, Outcome, StandingOrder, Target, UnitId};
use crate::testing::{TestGame, content};

const LEADER: UnitId = UnitId(0);
const FOLLOWER: UnitId = UnitId(1);

fn post(battle: &mut TestGame, unit: UnitId, at: Option<(i32, i32)>) {
    battle
        .order(BattleOrder::HoldPosition {
            unit,
            at: at.map(Cell::from),
        })
        .unwrap();
}

fn complaints(outcomes: &[Outcome]) -> usize {
    outcomes
        .iter()
        .filter(|it| **it == Outcome::FoundNoPath { unit: FOLLOWER })
        .count()
}

const GAP: &str = "
    G.W._.....
    ...._.....
    ...._.....
    ...._.....
    ...._.....";

#[test]
fn a_follower_crosses_a_gap_at_a_marker_and_nowhere_else() {
    let mut battle = TestGame::roaming(GAP, "jumps: [(at: (3, 4), to: (5, 4))]");
    battle
        .order(BattleOrder::GiveStandingOrder {
            unit: LEADER,
            order: StandingOrder::WalkTo(Cell::new(9, 0)),
        })
        .unwrap();
    let mut over_the_gap = Vec::new();
    for _ in 0..200 {
        battle.tick(1);
        over_the_gap.extend(
            Some(Cell::containing(battle.field()[FOLLOWER].position())).filter(|cell| cell.x == 4),
        );
    }
    over_the_gap.dedup();
    assert_eq!(over_the_gap, [Cell::new(4, 4)]);
    assert!(battle.cell_of(FOLLOWER).0 >= 7);

    let mut battle = TestGame::roaming(GAP, "");
    let outcomes = [battle.walk(9, 0).unwrap(), battle.tick(200)].concat();
    assert_eq!(
        (battle.cell_of(FOLLOWER), complaints(&outcomes)),
        ((3, 0), 1),
        "it says so once"
    );
}

#[test]
fn a_jump_at_a_marker_is_the_arc_that_is_drawn_for_it() {
    let mut battle = TestGame::roaming("1W__0", "jumps: [(at: (1, 0), to: (4, 0))]");
    let field = battle.field();
    let arc = field.arc(&content(), &field[LEADER], field.jumps[0]);
    battle
        .order(BattleOrder::GiveStandingOrder {
            unit: LEADER,
            order: StandingOrder::WalkTo(Cell::new(4, 0)),
        })
        .unwrap();
    for &(position, height) in &arc.points[..arc.points.len() - 1] {
        let hero = &battle.field()[LEADER];
        assert_eq!(
            (hero.position(), hero.altitude().unwrap_or(height)),
            (position, height)
        );
        battle.tick(1);
    }
    assert!(arc.lands && arc.points.len() > 20);
    assert_eq!(
        (battle.cell_of(LEADER), battle.field()[LEADER].altitude()),
        ((4, 0), None)
    );
}

#[test]
fn a_whole_party_takes_two_markers_in_turn_and_no_marker_whose_arc_falls_short() {
    let picture = "WRE._..__...____.\n...._..__...____.";
    let jumps =
        "jumps: [(at: (3, 0), to: (5, 0)), (at: (6, 1), to: (9, 1)), (at: (11, 0), to: (16, 0))]";
    let mut battle = TestGame::roaming(picture, jumps);
    let outcomes = [battle.walk(16, 1).unwrap(), battle.tick(300)].concat();
    assert!(
        battle
            .field()
            .heroes()
            .all(|hero| (9..=11).contains(&hero.cell().x))
    );
    assert!(
        !outcomes
            .iter()
            .any(|it| matches!(it, Outcome::Slipped { .. }))
    );
    assert!(outcomes.contains(&Outcome::FoundNoPath { unit: LEADER }));
}

#[test]
fn the_leader_gets_past_a_follower_who_stands_outside_a_door() {
    for goal in (4..10).flat_map(|x| (2..7).map(move |y| (x, y))) {
        let open = "..........\n".repeat(4);
        let picture = format!("#.W.######\n##.#######\n.EGR......\n{open}");
        let mut battle = TestGame::roaming(picture.trim_end(), "");
        battle.walk(goal.0, goal.1).unwrap();
        battle.tick(150);
        assert_eq!(battle.cell_of(LEADER), goal);
    }
}

#[test]
fn followers_never_rest_in_a_doorway_or_move_their_leader() {
    for goal in (5..9).flat_map(|x| (0..5).map(move |y| (x, y))) {
        let mut battle =
            TestGame::roaming("....#....\nW...#....\nR........\nE...#....\nG...#....", "");
        battle.walk(goal.0, goal.1).unwrap();
        battle.tick(10);
        let stood = battle.field()[LEADER].position();
        battle.tick(150);
        let field = battle.field();
        assert_eq!(
            (field[LEADER].position(), field.unit_at(Cell::new(4, 2))),
            (stood, None),
            "{goal:?}"
        );
        assert!(
            field
                .heroes()
                .all(|hero| !hero.is_moving() && hero.cell().distance_squared(goal.into()) <= 18),
            "{goal:?}"
        );
    }
}

#[test]
fn followers_keep_up_with_a_steered_leader_who_walks_through_them() {
    let mut battle = TestGame::roaming("WRE.............", "");
    battle.steer(Controls {
        heading: Vec2::X,
        ..Controls::default()
    });
    battle.tick(150);
    assert_eq!(battle.cell_of(LEADER), (15, 0));
    assert!(battle.field().heroes().all(|hero| hero.cell().x >= 12));
}

#[test]
fn a_follower_goes_where_it_is_told_waits_there_and_follows_again() {
    let mut battle = TestGame::roaming("WR..........", "");
    post(&mut battle, FOLLOWER, Some((4, 0)));
    battle.tick(40);
    battle.walk(11, 0).unwrap();
    battle.tick(60);
    assert_eq!(
        [LEADER, FOLLOWER].map(|id| battle.cell_of(id)),
        [(11, 0), (4, 0)],
        "it lets the leader by, and goes back"
    );
    post(&mut battle, FOLLOWER, None);
    battle.tick(60);
    assert!(battle.cell_of(FOLLOWER).0 >= 9);
}

#[test]
fn a_follower_that_is_sent_where_it_cannot_go_says_so() {
    let mut battle = TestGame::roaming("WR..#...", "");
    post(&mut battle, FOLLOWER, Some((7, 0)));
    assert_eq!(complaints(&battle.tick(120)), 1);
}

#[test]
fn gale_is_asked_for_an_ice_bridge_and_an_updraft_and_the_leader_stays_the_leader() {
    let mut battle = TestGame::roaming("WG~~~.0333\n..~~~.0333", "");
    let ask = |battle: &mut TestGame, skill: &str, x| {
        let order = StandingOrder::Use {
            skill: skill.into(),
            target: Target::Cell(Cell::new(x, 0)),
        };
        battle
            .order(BattleOrder::GiveStandingOrder {
                unit: FOLLOWER,
                order,
            })
            .unwrap();
        battle.tick(30);
    };
    ask(&mut battle, "ice_bridge", 5);
    battle.walk(6, 0).unwrap();
    ask(&mut battle, "updraft", 7);
    assert_eq!(
        (battle.cell_of(LEADER), battle.field().led_hero),
        ((7, 0), Some(LEADER))
    );
}

/// Sends the leader to a cell, and returns the length of its path.
fn flown(battle: &mut TestGame, goal: Cell) -> f32 {
    let (mut at, mut length) = (battle.field()[LEADER].position(), 0.0);
    battle
        .order(BattleOrder::GiveStandingOrder {
            unit: LEADER,
            order: StandingOrder::WalkTo(goal),
        })
        .unwrap();
    while battle.field()[LEADER].motion.standing_order.is_some() {
        battle.tick(1);
        length += std::mem::replace(&mut at, battle.field()[LEADER].position()).distance(at);
    }
    assert_eq!(battle.field()[LEADER].cell(), goal);
    length
}

#[test]
fn the_flyer_goes_straight_over_water_chasms_and_cliffs() {
    let mut battle =
        TestGame::roaming("G.~~__99....\n..~~__99....\n..~~__99....\n..~~__99....", "");
    assert!(flown(&mut battle, Cell::new(11, 3)) <= 11.0_f32.hypot(3.0));
}

const LONG_WALL: &str = "
    ..G.....................
    ...........W............
    #####.#################.
    ........................
    ........................";

#[test]
fn the_flyer_takes_the_short_way_round_a_long_wall() {
    let wall = format!(".{}.", "#".repeat(28));
    let (open, start) = (".".repeat(30), |x| {
        format!("{}G{}", ".".repeat(x), ".".repeat(29 - x))
    });
    // From either side of the middle, the nearer end is 12 cells off, and the farther 17.
    for x in [12, 17] {
        let mut battle = TestGame::roaming(
            &[&start(x), &open, &wall, &open, &open]
                .map(String::as_str)
                .join("\n"),
            "",
        );
        assert!((24.0..26.5).contains(&flown(&mut battle, Cell::new(x as i32, 4))));
    }
}

#[test]
fn the_flyer_takes_a_shortcut_as_soon_as_it_opens() {
    let things =
        r#"things: [(is: Gate, at: (5, 2), when: ["a"]), (is: Plate(sets: "a"), at: (14, 1))]"#;
    let fly = |opens: bool| {
        let mut battle = TestGame::roaming(LONG_WALL, things);
        post(
            &mut battle,
            FOLLOWER,
            Some((if opens { 14 } else { 11 }, 1)),
        );
        flown(&mut battle, Cell::new(2, 4))
    };
    let (round, through) = (fly(false), fly(true));
    assert!(round > 42.0 && through < 12.0, "{round} and {through}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn the_leader_gets_over_a_narrow_bridge_wherever_its_followers_stand(places in prop::sample::subsequence(Vec::from_iter(0..15_usize), 4).prop_shuffle(), bridge in 1..4_usize) {
        let mut rows = [format!("....{}..", "_".repeat(bridge)), format!("....{}..", ".".repeat(bridge)), format!("....{}..", "_".repeat(bridge))].map(|row| row + ".....");
        let floor: Vec<_> = (0..11).flat_map(|x| (0..3).map(move |y| (x, y))).filter(|&(x, y)| x > 1 && rows[y].as_bytes()[x] == b'.').collect();
        for (place, letter) in places.into_iter().zip(["W", "R", "E", "G"]) {
            let (x, y) = floor[place];
            rows[y].replace_range(x..=x, letter);
        }
        let mut battle = TestGame::roaming(&rows.join("\n"), "");
        for goal in [(11, 0), (0, 2), (11, 1)] {
            battle.walk(goal.0, goal.1).unwrap();
            battle.tick(300);
            prop_assert_eq!(battle.cell_of(LEADER), goal);
        }
    }
}

#[test]
fn a_follower_spends_limited_uses_only_in_a_fight() {
    for (picture, uses_left) in [("WG.........#z", 3), ("WG..........d", 2)] {
        let mut battle = TestGame::roaming(picture, "combat: Live");
        battle.edit(LEADER, |hero| hero.health = 490);
        battle.tick(30);
        assert!(
            battle
                .skills_of(FOLLOWER)
                .contains(&("mend", Some(uses_left))),
            "{picture}"
        );
    }
}
