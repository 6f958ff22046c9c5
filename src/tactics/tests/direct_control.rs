//! Running, jumping and the fire-jump, under direct control.

use bevy::math::Vec2;
use proptest::prelude::*;

use crate::content::Report;
use crate::grid::{Cell, Kinematics, MoveInput, MoveParams, Physics};
use crate::site::CurrentLevel;
use crate::tactics::{Battlefield, Controls, Outcome, UnitId};
use crate::testing::{TestGame, content, seeded};

const HERO: UnitId = UnitId(0);
const EAST: Controls = Controls {
    heading: Vec2::X,
    jump: false,
    fire: None,
};
const JUMP: Controls = Controls {
    heading: Vec2::ZERO,
    jump: true,
    fire: None,
};

fn is_airborne(field: &Battlefield) -> bool {
    field[HERO].altitude().is_some()
}

fn kinematics(battle: &TestGame) -> Kinematics {
    battle.field()[HERO]
        .motion
        .direct_control
        .as_ref()
        .unwrap()
        .kinematics
}

fn firing_at(x: f32, y: f32) -> Controls {
    Controls {
        fire: Some(Vec2::new(x, y)),
        ..Controls::default()
    }
}

/// Ticks until the hero lands, and returns its greatest altitude.
fn apex(battle: &mut TestGame) -> f32 {
    let mut apex = f32::MIN;
    while let Some(altitude) = battle.field()[HERO].altitude() {
        apex = apex.max(altitude);
        battle.tick(1);
    }
    apex
}

fn count(outcomes: &[Outcome], is: fn(&Outcome) -> bool) -> usize {
    outcomes.iter().filter(|outcome| is(outcome)).count()
}

#[test]
fn a_jump_just_after_leaving_a_ledge_works_and_a_later_one_does_not() {
    let jump_after = |ticks| {
        let mut battle = TestGame::roaming("W..__....", "");
        battle.steer(EAST);
        battle.until(is_airborne);
        battle.tick(ticks);
        let mut outcomes = battle.steer(Controls { jump: true, ..EAST });
        outcomes.extend(battle.until(|field| !is_airborne(field)));
        (
            battle.cell_of(HERO).0,
            count(&outcomes, |it| matches!(it, Outcome::Slipped { .. })),
        )
    };
    assert_eq!(jump_after(2), (5, 0));
    assert_eq!(
        jump_after(4),
        (2, 1),
        "it falls, and is back on the ground that it left"
    );
}

#[test]
fn a_run_goes_as_far_at_any_tick_rate() {
    let params = MoveParams {
        physics: Physics::default(),
        speed: 4.0,
        step: 1.0,
    };
    let grid = TestGame::roaming("W........", "").field().grid.clone();
    let after_a_second = |ticks: u32| {
        let (mut kinematics, mut position) = (Kinematics::default(), Vec2::ZERO);
        for _ in 0..ticks {
            let (input, surface) = (
                MoveInput {
                    heading: Vec2::X,
                    ..MoveInput::default()
                },
                |point| grid.surface(Cell::containing(point), false),
            );
            kinematics.advance(&mut position, input, params, surface, 1.0 / ticks as f32);
        }
        position.x
    };
    for ticks in [15, 30, 144] {
        assert!(
            (after_a_second(ticks) - 3.75).abs() < 1e-3,
            "{ticks}: {}",
            after_a_second(ticks)
        );
    }
}

#[test]
fn a_runner_takes_a_slope_and_neither_walks_nor_jumps_up_a_cliff() {
    let mut battle = TestGame::roaming("W0123355", "");
    for _ in 0..200 {
        battle.steer(Controls { jump: true, ..EAST });
    }
    assert_eq!(battle.cell_of(HERO), (5, 0));
}

#[test]
fn speed_beyond_a_run_is_kept_in_the_air_and_lost_on_the_ground() {
    let mut battle = TestGame::roaming(".E...........", "");
    battle.steer(firing_at(0.0, 0.0));
    battle.steer(EAST);
    battle.tick(12);
    assert_eq!(
        (kinematics(&battle).velocity, is_airborne(battle.field())),
        (Vec2::X * 7.0, true)
    );
    battle.tick(15);
    assert!((kinematics(&battle).velocity.x - 4.267).abs() < 0.01);
}

#[test]
fn a_fire_jump_acts_once_for_each_press() {
    let mut battle = TestGame::roaming("#.E.#", "");
    let mut recoils = |controls: fn(Vec2) -> Controls, ticks| {
        let outcomes: Vec<_> = (0..ticks)
            .flat_map(|_| battle.steer(controls(battle.field()[HERO].position())))
            .collect();
        count(&outcomes, |it| matches!(it, Outcome::Recoiled { .. }))
    };
    let at_her_feet = |at: Vec2| firing_at(at.x - 0.2, at.y);
    assert_eq!(recoils(at_her_feet, 90), 1);
    assert_eq!(recoils(|_| Controls::default(), 1), 0);
    assert_eq!(recoils(at_her_feet, 90), 1);
}

#[test]
fn fire_at_a_far_surface_or_at_none_throws_nobody() {
    for (picture, aim) in [("E...#", 4.0), ("E__..", 1.0)] {
        let mut battle = TestGame::roaming(picture, "");
        battle.steer(firing_at(aim, 0.0));
        assert_eq!(kinematics(&battle), Kinematics::default());
    }
}

#[test]
fn a_fire_jump_in_mid_air_pushes_and_adds_no_height() {
    let jump = |fires: bool| {
        let mut battle = TestGame::roaming("#E.......", "");
        battle.steer(JUMP);
        battle.tick(4);
        battle.steer(if fires {
            firing_at(0.0, 0.0)
        } else {
            Controls::default()
        });
        (apex(&mut battle), battle.cell_of(HERO).0)
    };
    let ((plain, stayed), (fired, thrown)) = (jump(false), jump(true));
    assert_eq!((fired, stayed, thrown), (plain, 1, 4));
}

#[test]
fn fire_jumps_cannot_climb_a_wall() {
    // The hero is in a shaft between two cliffs, and fires at each face in turn as fast as presses
    // can come.
    let mut battle = TestGame::roaming("220E022", "");
    for press in 0..300 {
        let side = if press % 4 < 2 { -3.0 } else { 3.0 };
        let fire = (press % 2 == 0).then_some(battle.field()[HERO].position() + Vec2::X * side);
        battle.steer(Controls {
            heading: Vec2::X,
            jump: press % 3 == 0,
            fire,
        });
        assert!(battle.field()[HERO].altitude() < Some(2.0));
        assert_eq!(battle.field().grid.height(battle.field()[HERO].cell()), 0);
    }
}

#[test]
fn a_fire_jump_does_not_stack_with_a_jump_on_the_same_tick_or_the_next() {
    let flight = |first: Controls, second: Controls| {
        let mut battle = TestGame::roaming(".E.......", "");
        battle.steer(first);
        battle.steer(second);
        (kinematics(&battle), apex(&mut battle))
    };
    let (fire, nothing) = (firing_at(0.0, 0.0), Controls::default());
    let alone = flight(fire, nothing);
    assert_eq!(flight(Controls { jump: true, ..fire }, nothing), alone);
    assert_eq!(flight(fire, JUMP), alone);
    assert_eq!(flight(JUMP, nothing).1, alone.1);
}

#[test]
fn a_held_flame_burns_a_foe_in_it_as_often_as_the_hero_recovers() {
    let mut battle = TestGame::with_fields("E.~X#.....J.\n....#.......", "combat: Live");
    battle.edit(UnitId(1), |wight| wight.speed = 0);
    let outcomes = [battle.steer(firing_at(4.0, 0.0)), battle.tick(25)].concat();
    assert_eq!(
        count(&outcomes, |it| matches!(
            it,
            Outcome::UsedSkill { unit: HERO, .. }
        )),
        2
    );
}

#[test]
fn a_jump_from_a_moving_floor_keeps_its_momentum() {
    let mut battle = TestGame::roaming(
        "W______________",
        r#"things: [(is: Platform(by: (12, 0), size: 1, speed: 3), at: (1, 0))]"#,
    );
    battle.walk(1, 0).unwrap();
    battle.until(|field| field.platforms[0].corner.x == 4);
    let aboard = battle.field()[HERO].position() - battle.field().platforms[0].corner.centre();
    battle.steer(JUMP);
    assert!((kinematics(&battle).velocity.x - 3.0).abs() < 0.01);
    battle.until(|field| !is_airborne(field));
    let (field, platform) = (battle.field(), battle.field().platforms[0]);
    assert!(
        platform.corner.x >= 5 && field[HERO].cell() == platform.corner,
        "it lands where it stood"
    );
    assert!((field[HERO].position() - platform.corner.centre()).distance(aboard) < 0.15);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_run_of_controls_breaks_the_field(presses in prop::collection::vec((-1.0..1.0_f32, -1.0..1.0_f32, 0..8_u8, 1..14_u32), 40)) {
        let picture = "..E.W.#..33\n.,~..__..33\nG.___.....R\n..______...\n..______.#.";
        let things = r#"things: [(is: Platform(by: (4, 0)), at: (2, 3)), (is: Plate(sets: "a"), at: (1, 0)), (is: Gate, at: (3, 1), when: ["a"]),
            (is: Brambles, at: (5, 0))], jumps: [(at: (4, 1), to: (7, 1))]"#;
        let mut battle = TestGame::roaming(picture, things);
        for (x, y, buttons, ticks) in presses {
            let (heading, at) = (Vec2::new(x, y).normalize_or_zero(), battle.field()[HERO].position());
            battle.steer(Controls { heading, jump: buttons % 2 == 0, fire: (buttons > 4).then_some(at - heading) });
            battle.tick(ticks);
            let (mut field, mut report) = (battle.field().clone(), Report::default());
            field.validate("battle", battle.session.world().resource::<CurrentLevel>(), &content(), &mut report);
            prop_assert!(!report.has_errors() && field.heroes().count() == 4);
        }
    }
}
