//! No battle goes on for ever when nobody can be hurt.

use crate::grid::Cell;
use crate::tactics::{Battlefield, Phase, UnitId, Verdict};
use crate::testing::TestGame;

const LOST: Phase = Phase::Over(Verdict::Defeat);
const WON: Phase = Phase::Over(Verdict::Victory);
const CLOCKS: [&str; 2] = ["combat: Turns,", "combat: Live,"];
const NEVER_WON: &str =
    r#"objective: Roam, triggers: [(at: (0, 0), radius: 0, when: ["never"], deeds: [Win])]"#;
/// Two rooms, with a doorway on (3, 0).
const TWO_ROOMS: &str = ".W...... d..#....";

/// Makes a battle whose first hero is put on `(x, y)` after it has begun, away from its own ground.
fn driven_to(x: i32, y: i32, picture: &str, fields: &str) -> TestGame {
    let mut battle = TestGame::with_fields(picture, fields);
    let mut field = battle.session.world_mut().resource_mut::<Battlefield>();
    field.teleport(UnitId(0), Cell::new(x, y));
    battle
}

fn phase_after(mut battle: TestGame, rounds: u32) -> Phase {
    battle.pass_rounds(rounds);
    battle.field().phase
}

fn is_calm(battle: &TestGame) -> bool {
    battle.field().phase == Phase::Live && battle.field().is_calm()
}

#[test]
fn a_party_that_is_cut_off_from_the_ground_that_the_enemy_holds_loses_whatever_the_objective() {
    let objectives = [
        "",
        "objective: Banners",
        "objective: Survive(rounds: 30)",
        "objective: ReachExit(at: (0, 0))",
        NEVER_WON,
    ];
    for (clock, objective) in CLOCKS
        .into_iter()
        .flat_map(|clock| objectives.map(|it| (clock, it)))
    {
        let mut battle = driven_to(11, 0, "3X3W0.......", &format!("{clock} {objective}"));
        battle.pass_rounds(3);
        assert!(!battle.field().phase.is_over(), "{clock} {objective}");
        battle.pass_rounds(3);
        assert_eq!(battle.field().phase, LOST, "{clock} {objective}");
        assert!(!battle.field().may_respawn());
    }
}

#[test]
fn a_gate_that_has_shut_for_good_is_a_wall_and_one_that_the_party_can_open_is_not() {
    let gate = r#"(is: Gate, at: (3, 0), when: ["open"])"#;
    for clock in CLOCKS {
        for (lever, is_lost) in [("(1, 1)", true), ("(6, 1)", false)] {
            let fields =
                format!(r#"{clock} things: [{gate}, (is: Lever(sets: "open"), at: {lever})]"#);
            assert_eq!(
                phase_after(driven_to(7, 0, TWO_ROOMS, &fields), 12) == LOST,
                is_lost,
                "{clock} {lever}"
            );
        }
    }
}

#[test]
fn pursuers_behind_a_shut_gate_calm_if_the_party_can_still_get_to_the_exit() {
    for clock in CLOCKS {
        let fields = format!(
            "{clock} things: [(is: Gate, at: (3, 0))], objective: ReachExit(at: (7, 0), radius: 0)"
        );
        let mut battle = driven_to(5, 0, TWO_ROOMS, &fields);
        battle.pass_rounds(6);
        assert!(is_calm(&battle), "{clock}");
        battle.walk(7, 0).unwrap();
        assert_eq!(battle.field().phase, WON);
    }
}

#[test]
fn an_enemy_behind_a_gate_that_only_a_person_opens_calms_so_that_the_party_can_talk() {
    let fields = r#"things: [(is: Person(talk: "a"), at: (0, 1)), (is: Gate, at: (3, 0))],
        dialogue: [(id: "a", text: "Go on.", deeds: [Open((3, 0))])]"#;
    let mut battle = TestGame::with_fields("W....... ...#...d", fields);
    battle.pass_rounds(12);
    assert!(is_calm(&battle) && battle.field().enemies().count() == 1);
}

#[test]
fn an_alert_enemy_behind_a_gate_that_nothing_opens_crumbles() {
    let battle = TestGame::with_fields("W....... ...#...d", "things: [(is: Gate, at: (3, 0))]");
    assert_eq!(phase_after(battle, 6), WON);
}

#[test]
fn a_sealed_enemy_that_need_not_be_beaten_stays_calm_until_it_could_hurt_a_hero() {
    // The wight sees seven cells, and shoves from five.
    let mut battle = TestGame::with_fields("W..~~~~X", "objective: Roam");
    battle.pass_rounds(6);
    for _ in 0..10 {
        assert!(is_calm(&battle));
        battle.pass_rounds(1);
    }
    battle.walk(2, 0).unwrap();
    battle.tick(5);
    assert!(battle.field().is_anyone_alert());
}

#[test]
fn rounds_of_exploring_never_count_towards_a_defeat() {
    let text = TestGame::level_text(
        "3X3W0..............",
        r#"triggers: [(at: (18, 0), radius: 0, deeds: [Fight([])])]"#,
    );
    let mut battle = TestGame::from_text(&text.replace("alert: true", "alert: false"));
    let mut field = battle.session.world_mut().resource_mut::<Battlefield>();
    field.teleport(UnitId(0), Cell::new(15, 0));
    let wight = &mut field[UnitId(1)];
    (wight.alert, wight.sighting) = (false, None);
    battle.pass_rounds(12);
    assert!(is_calm(&battle));
    battle.walk(18, 0).unwrap();
    battle.pass_rounds(3);
    assert_eq!(battle.field().phase, Phase::Party);
    assert_eq!(phase_after(battle, 3), LOST);
}

#[test]
fn a_fight_goes_on_while_a_hero_could_shoot_leap_or_steer_its_way_back() {
    for (picture, fields) in [
        ("3X3E0.......", ""),
        ("3X3R0.......", ""),
        ("X.W.......33", "combat: Live"),
    ] {
        assert!(
            !phase_after(driven_to(11, 0, picture, fields), 12).is_over(),
            "{picture}"
        );
    }
}

#[test]
fn an_enemy_beyond_a_platform_calms_in_turns_so_that_the_platform_can_run() {
    let mut battle = TestGame::with_fields(
        "W.______X",
        "things: [(is: Platform(by: (5, 0), size: 1), at: (2, 0))]",
    );
    battle.pass_rounds(6);
    assert!(is_calm(&battle) && battle.field().enemies().count() == 1);
}

#[test]
fn a_fight_ends_when_neither_sides_blows_do_any_damage() {
    let harmless = |id: &str| {
        format!(r#"(id: "{id}", name: "Tap", targeting: Melee(), sequence: [Damage(amount: 0)])"#)
    };
    let (strike, bite) = (harmless("strike"), harmless("bite"));
    let text = TestGame::level_text("Ww", "").replace("health: 1000", r#"skills: ["strike"]"#);
    let mut battle =
        TestGame::with_assets(&[("a.skill.ron", &strike), ("b.skill.ron", &bite)], &text);
    battle.edit(UnitId(1), |wolf| {
        wolf.own_skills = Some(vec!["bite".into()])
    });
    assert_eq!(phase_after(battle, 6), LOST);
}

#[test]
fn a_gate_that_the_party_might_open_but_does_not_keeps_no_fight_going_for_ever() {
    let fields = r#"things: [(is: Plate(sets: "a"), at: (1, 0)), (is: Plate(sets: "b"), at: (1, 1)), (is: Gate, at: (3, 0), when: ["a", "b"])]"#;
    let mut battle = TestGame::with_fields("W....... ...#...d", fields);
    battle.pass_rounds(19);
    assert_eq!(battle.field().phase, Phase::Party);
    battle.pass_rounds(3);
    assert!(is_calm(&battle) && battle.field().enemies().count() == 1);
}

#[test]
fn nobody_crumbles_whom_an_altar_or_a_jump_marker_would_let_the_party_fight() {
    for (picture, fields) in [
        (
            ".R.__.......z",
            r#"things: [(is: Altar(skill: "leap"), at: (0, 0))]"#,
        ),
        (".R.__.......X", "jumps: [(at: (2, 0), to: (5, 0))]"),
    ] {
        let text =
            TestGame::level_text(picture, fields).replace("health: 1000", r#"skills: ["strike"]"#);
        let mut battle = TestGame::from_text(&text);
        battle.pass_rounds(12);
        assert!(is_calm(&battle), "{fields}");
    }
}

#[test]
fn an_escort_is_lost_once_the_battle_has_destroyed_its_only_way() {
    let phase = |map: &str, raises: bool| {
        let mut battle = TestGame::from_text(&format!(
            r#"(map: ["{map}"], party: [(kind: "rowan", at: (0, 0))], allies: [(kind: "drover", at: (1, 0), id: "a")],
            triggers: [(on: Round(99), deeds: [Send(unit: "a", to: (5, 0))])],
            objectives: [(is: Escort(unit: "a", at: (5, 0), radius: 0))])"#
        ));
        if raises {
            battle.use_skill("raise_ground", 3, 0).unwrap();
        }
        phase_after(battle, 30)
    };
    assert_eq!(phase("......", true), LOST);
    assert_eq!(phase("......", false), Phase::Live);
    // A way that the level never had is a puzzle, and the party may take its time over it.
    assert_eq!(phase("...~..", false), Phase::Live);
}
