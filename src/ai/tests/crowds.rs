//! Steering and the waiting queue, on the live clock.

use bevy::math::Vec2;
use proptest::prelude::*;

use super::{BOTH_CLOCKS, HERO, LIVE, besieged_with, open_field, rough_ground};
use crate::ai::AiCounters;
use crate::grid::{Cell, disc};
use crate::step::Ticks;
use crate::tactics::{Battlefield, EnemyState, Outcome, Unit, UnitId, open_slots};
use crate::testing::{TestGame, seeded};

fn positions(field: &Battlefield) -> Vec<Vec2> {
    field.all_units().iter().map(Unit::position).collect()
}

fn searches(battle: &TestGame) -> u64 {
    battle
        .session
        .world()
        .resource::<AiCounters>()
        .path_searches
}

/// The deepest that any two bodies overlap, as a share of their width.
fn worst_overlap(field: &Battlefield) -> f32 {
    let overlap =
        |a: &Unit, b: &Unit| 1.0 - a.position().distance(b.position()) / (a.radius() + b.radius());
    let pairs = field.living().flat_map(|a| {
        let near = disc(a.cell(), 2).filter_map(|cell| field.unit_at(cell));
        near.filter(move |b| b.id != a.id)
            .map(move |b| overlap(a, b))
    });
    pairs.fold(0.0, f32::max)
}

fn is_at_rest(battle: &mut TestGame) -> bool {
    let before = positions(battle.field());
    (0..Ticks::ROUND.0).all(|_| {
        battle.tick(1);
        positions(battle.field()) == before
    })
}

#[test]
fn two_hundred_settle_in_a_ring_with_no_overlap_and_the_waiting_at_rest() {
    let mut battle = besieged_with(&open_field(15, 41), 200, "draugr", LIVE);
    assert_eq!(battle.attacks_after(30), 12);
    assert!(is_at_rest(&mut battle));
    let field = battle.field();
    assert!(worst_overlap(field) <= 0.1, "{}", worst_overlap(field));
    let waiting = field
        .enemies()
        .filter(|unit| field.state_of(unit) == EnemyState::Waiting);
    let bearers = field.enemies().filter(|unit| unit.banner).count();
    assert!(waiting.count() >= 200 - 12 - bearers);
    // The ring must close although the whole crowd came from one corner.
    let is_closed = disc(field[HERO].cell(), 4).all(|cell| field.unit_at(cell).is_some());
    assert!(is_closed, "the ring is four deep on every side");
}

#[test]
fn a_crowd_files_through_a_door_without_jitter_or_deadlock() {
    let row = |y| {
        if y == 7 {
            "....W........................ "
        } else {
            ".............#............... "
        }
    };
    let mut battle = besieged_with(&(0..15).map(row).collect::<String>(), 60, "draugr", LIVE);
    let mut last: Vec<_> = positions(battle.field())
        .into_iter()
        .map(|at| (at, Vec2::ZERO))
        .collect();
    let (mut reversals, mut overlapping_ticks, ticks) = (0, 0, Ticks::rounds(45).0);
    for _ in 0..ticks {
        battle.tick(1);
        overlapping_ticks += u32::from(worst_overlap(battle.field()) > 0.5);
        for ((was, went), now) in last.iter_mut().zip(positions(battle.field())) {
            let goes = (now - *was).normalize_or_zero();
            reversals += u32::from(goes.dot(*went) < -0.7);
            (*was, *went) = (now, goes);
        }
    }
    assert!(
        battle.field().enemies().all(|unit| unit.cell().x < 13),
        "all are through"
    );
    assert!(is_at_rest(&mut battle));
    assert!(
        reversals < 2 * 60,
        "{reversals} sharp turnabouts among 60, where jitter would make thousands"
    );
    // Two pass through each other now and then, as when a banner is let through.
    assert!(
        overlapping_ticks < ticks / 10,
        "{overlapping_ticks} of {ticks}"
    );
}

#[test]
fn a_crowd_far_from_the_party_keeps_its_pace_and_gets_through_a_door() {
    let row = |y| {
        format!(
            "{}{}{}........ ",
            if y == 3 { 'W' } else { '.' },
            ".".repeat(60),
            if y == 3 { '.' } else { '#' }
        )
    };
    let picture: String = (0..7).map(row).collect();
    let mut alone = besieged_with(&picture, 1, "draugr", LIVE);
    alone.pass_rounds(4);
    let x = |battle: &TestGame| {
        battle
            .field()
            .enemies()
            .map(|unit| unit.position().x)
            .fold(0.0, f32::max)
    };
    let before = x(&alone);
    alone.pass_rounds(5);
    assert!(
        (before - x(&alone) - 15.0).abs() < 1.0,
        "{} cells in five rounds",
        before - x(&alone)
    );

    let mut crowd = besieged_with(&picture, 30, "draugr", LIVE);
    crowd.pass_rounds(25);
    assert!(x(&crowd) < 61.0);
}

#[test]
fn two_hundred_with_no_way_to_the_party_do_little_work_and_do_not_mill_about() {
    let row = |y| format!("{}.~~~{} ", if y == 10 { 'W' } else { '.' }, ".".repeat(20));
    for clock in BOTH_CLOCKS {
        let mut battle = besieged_with(&(0..20).map(row).collect::<String>(), 200, "draugr", clock);
        let before = positions(battle.field());
        battle.pass_rounds(2);
        let searches_before = searches(&battle);
        let outcomes = battle.pass_rounds(1);
        assert_eq!(positions(battle.field()), before);
        // The limit allows a few searches for each decision, of which a round has two or nine.
        assert!(searches(&battle) - searches_before <= 27, "{clock}");
        let packs = battle
            .field()
            .enemies()
            .filter(|unit| unit.is_leader())
            .count();
        let spears = outcomes
            .iter()
            .filter(|outcome| matches!(outcome, Outcome::Telegraphed { .. }))
            .count();
        assert!(
            (3..=3 * packs).contains(&spears),
            "{spears} spears from {packs} packs"
        );
    }
}

#[test]
fn no_slot_is_searched_for_on_behalf_of_those_with_no_way() {
    let row = |y| format!("{}.......~..... ", if y == 4 { "..Wd" } else { "...." });
    let mut battle = besieged_with(&(0..9).map(row).collect::<String>(), 30, "draugr", LIVE);
    battle.pass_rounds(1);
    let before = searches(&battle);
    battle.tick(5);
    assert!(searches(&battle) - before < 11, "eleven slots are empty");
}

#[test]
fn a_slot_freed_by_a_death_is_filled_and_still_strikes_only_once_a_round() {
    let mut battle = besieged_with("W.........", 6, "draugr", LIVE);
    assert_eq!(battle.attacks_after(5), 2);
    let mut outcomes = Vec::new();
    for _ in 0..2 {
        outcomes.extend(battle.use_skill("strike", 1, 0).unwrap());
        assert!(
            battle
                .field()
                .unit_at(Cell::new(1, 0))
                .is_none_or(|unit| !unit.is_on_its_cell())
        );
        outcomes.extend(battle.tick(21));
        assert!(battle.field().unit_at(Cell::new(1, 0)).is_some());
    }
    let from_there = |outcome: &&Outcome| matches!(outcome, Outcome::UsedSkill { from, .. } if *from == Cell::new(1, 0));
    assert!(outcomes.iter().filter(from_there).count() <= 1);
    assert_eq!(battle.attacks_after(3), 2);
}

#[test]
fn a_stunned_holder_gives_up_its_slot() {
    let mut battle = TestGame::with_fields("Wddd", LIVE);
    let first = battle.at(1, 0);
    let stun = crate::tactics::ActiveStatus {
        id: "stunned".into(),
        until: Ticks::rounds(9),
        stacks: 1,
    };
    battle.edit(first, |unit| unit.statuses.push(stun));
    assert_eq!(battle.attacks_after(3), 2);
    assert_eq!(battle.cell_of(first), (3, 0));
}

#[test]
fn those_who_keep_back_do_not_stop_a_corridor() {
    for blocker in ['X', 'a'] {
        let mut battle = TestGame::with_fields(&format!("W...{blocker}..dd"), LIVE);
        assert_eq!(battle.attacks_after(6), 2, "{blocker}");
    }
}

#[test]
fn searches_do_not_grow_with_the_number_of_minions() {
    for clock in BOTH_CLOCKS {
        let searches_for = |count| {
            let mut battle = besieged_with(&open_field(10, 30), count, "draugr", clock);
            battle.pass_rounds(15);
            searches(&battle)
        };
        let (few, many) = (searches_for(20), searches_for(400));
        assert!(
            few > 0 && many <= 2 * few,
            "{clock}: {few} searches for 20, and {many} for 400"
        );
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn on_rough_ground_every_open_slot_is_filled_and_the_crowd_comes_to_rest(rough in rough_ground("......,#~")) {
        let mut battle = besieged_with(&rough, 36, "draugr", LIVE);
        let hits = battle.attacks_after(40);
        prop_assert_eq!(hits, open_slots(battle.field(), &battle.field()[HERO], &mut 0).len(), "{}", rough);
        prop_assert!(is_at_rest(&mut battle), "{}", rough);
        prop_assert!(worst_overlap(battle.field()) <= 0.1);
    }
}

#[test]
fn a_distant_horde_in_a_maze_comes_on_by_one_search_of_the_map_and_arrives() {
    let row = |y: usize| match y % 4 {
        1 => format!("{}.", "#".repeat(39)),
        3 => format!(".{}", "#".repeat(39)),
        _ => ".".repeat(40),
    };
    let mut picture = (0..15).map(row).collect::<Vec<_>>().join(" ");
    picture.replace_range(..1, "W");
    picture.replace_range(14 * 41 + 37.., "www");
    let mut battle = TestGame::with_fields(&picture, "combat: Live");

    // Each decision searches only the ground near the party.
    let before = searches(&battle);
    battle.walk(8, 0).unwrap();
    let decisions = u64::from(battle.field().now.0 / 5);
    assert!(searches(&battle) - before <= decisions + 1);
    battle.pass_rounds(80);
    assert!(battle.health_lost(UnitId(0)) > 0);
}
