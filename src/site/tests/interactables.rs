//! Crystals, altars, switches, gates and platforms.

use bevy::math::Vec2;

use crate::grid::Cell;
use crate::site::SiteOrder;
use crate::tactics::{
    BattleOrder, Battlefield, Controls, DeathCause, Outcome, Phase, Refusal, Resolver, UnitId,
    Verdict,
};
use crate::testing::{TestGame, content};

const HERO: UnitId = UnitId(0);

fn is_shut(battle: &TestGame, x: i32, y: i32) -> bool {
    battle.field().grid.is_wall(Cell::new(x, y))
}

#[test]
fn a_click_walks_to_a_crystal_and_takes_it_once() {
    let mut battle =
        TestGame::roaming("W.......", "things: [(is: Crystal(points: 2), at: (7, 0))]");
    battle.use_thing(0);
    assert_eq!(
        (battle.cell_of(HERO), battle.site().story.points),
        ((6, 0), 2)
    );
    assert_eq!(battle.use_thing(0), [Outcome::Refused(Refusal::NoUse)]);
}

#[test]
fn nothing_is_used_through_a_wall_or_up_a_cliff_or_after_another_order() {
    for picture in ["W..#.", "W...3"] {
        let mut battle = TestGame::roaming(picture, "things: [(is: Crystal(), at: (4, 0))]");
        assert!(
            battle
                .use_thing(0)
                .contains(&Outcome::FoundNoPath { unit: HERO })
        );
        assert_eq!(battle.site().story.points, 0);
    }
    let mut battle = TestGame::roaming("W....", "things: [(is: Crystal(), at: (4, 0))]");
    battle.site_order(SiteOrder::Use {
        unit: HERO,
        thing: 0,
    });
    battle.walk(4, 0).unwrap();
    assert_eq!(battle.site().story.points, 0);
}

#[test]
fn an_altar_teaches_the_hero_whose_skill_it_is_and_puts_it_on_its_usual_key() {
    let mut battle = TestGame::from_text(
        r#"(map: ["....."], objective: Roam, party: [(kind: "warden", at: (1, 0)), (kind: "gale", at: (0, 0), skills: ["gust", "updraft"])],
        things: [(is: Altar(skill: "mend"), at: (2, 0)), (is: Altar(skill: "charge"), at: (4, 0))])"#,
    );
    battle.use_thing(0);
    assert_eq!(
        battle.skills_of(UnitId(1)),
        [("gust", None), ("mend", Some(3)), ("updraft", None)]
    );
    assert_eq!(
        battle.use_thing(1),
        [Outcome::Refused(Refusal::NothingToLearn)]
    );
}

#[test]
fn a_lever_opens_a_gate_and_shuts_it_and_another_the_other_way_about() {
    let things = r#"things: [(is: Lever(sets: "a"), at: (0, 0)), (is: Gate, at: (3, 0), when: ["a"]), (is: Gate, at: (5, 0), when: ["!A"])]"#;
    let mut battle = TestGame::roaming(".W....", things);
    for shut in [[true, false], [false, true], [true, false]] {
        assert_eq!([3, 5].map(|x| is_shut(&battle, x, 0)), shut);
        battle.use_thing(0);
    }
}

#[test]
fn a_plate_needs_a_walker_and_its_gate_never_shuts_on_anyone() {
    let things =
        r#"things: [(is: Plate(sets: "a"), at: (1, 1)), (is: Gate, at: (3, 0), when: ["a"])]"#;
    let mut battle = TestGame::roaming("G....\nW..##", things);
    battle
        .order(BattleOrder::HoldPosition {
            unit: UnitId(1),
            at: Some(Cell::new(0, 1)),
        })
        .unwrap();
    battle.walk(1, 1).unwrap();
    assert!(is_shut(&battle, 3, 0));
    battle.walk(2, 0).unwrap();
    battle
        .order(BattleOrder::HoldPosition {
            unit: UnitId(1),
            at: Some(Cell::new(1, 1)),
        })
        .unwrap();
    battle.tick(30);
    battle.walk(3, 0).unwrap();
    battle
        .order(BattleOrder::HoldPosition {
            unit: UnitId(1),
            at: Some(Cell::new(0, 1)),
        })
        .unwrap();
    battle.tick(30);
    assert!(!battle.site().things[0].on && !is_shut(&battle, 3, 0));
    battle.walk(4, 0).unwrap();
    assert!(is_shut(&battle, 3, 0));
}

#[test]
fn in_turns_a_lever_takes_the_action_of_a_hero_beside_it_and_a_plate_locks_undo() {
    let things = r#"things: [(is: Lever(sets: "a"), at: (0, 0)), (is: Plate(sets: "b"), at: (1, 0)), (is: Gate, at: (3, 1), when: ["!b"])]"#;
    let mut battle = TestGame::with_fields("...W.......d\n............", things);
    assert_eq!(battle.use_thing(0), [Outcome::Refused(Refusal::OutOfReach)]);
    battle.walk(3, 1).unwrap();
    battle.walk(1, 0).unwrap();
    assert_eq!(
        battle.order(BattleOrder::Undo),
        Err(Refusal::UndoLockedByTrigger),
        "it would go back into the gate"
    );
    battle.use_thing(0);
    assert!(battle.site().things[0].on);
    assert_eq!(
        battle.use_thing(0),
        [Outcome::Refused(Refusal::NoActionLeft)]
    );
}

#[test]
fn a_platform_carries_the_whole_party_over_a_chasm_once_its_lever_is_pulled() {
    let things = r#"things: [(is: Lever(sets: "a"), at: (0, 0)), (is: Platform(by: (5, 0)), at: (4, 0), when: ["a"])]"#;
    let mut battle = TestGame::roaming(".WR._______....\n.EG._______....", things);
    battle.tick(200);
    assert_eq!(battle.field().platforms[0].corner, Cell::new(4, 0));
    battle.use_thing(0);
    battle.walk(5, 0).unwrap();
    battle.until(|field| field.platforms[0].corner.x == 9);
    battle.walk(14, 0).unwrap();
    battle.until(|field| field.platforms[0].corner.x == 4);
    assert!(battle.field().heroes().all(|hero| hero.cell().x >= 11));
    let ground: String = (4..11)
        .map(|x| battle.field().grid.terrain(Cell::new(x, 0)).glyph())
        .collect();
    assert_eq!(ground, ".._____");
}

#[test]
fn fire_lights_a_brazier_and_burns_brambles_by_flame_by_skill_and_by_a_click() {
    let things = r#"things: [(is: Brambles, at: (4, 0)), (is: Brazier(sets: "a"), at: (5, 0)), (is: Gate, at: (6, 0), when: ["a"])]"#;
    let burnt = |battle: &TestGame| [!is_shut(battle, 4, 0), !is_shut(battle, 6, 0)];

    let mut battle = TestGame::roaming(".E.....", things);
    battle.steer(Controls {
        fire: Some(Vec2::new(9.0, 0.0)),
        ..Controls::default()
    });
    assert_eq!(burnt(&battle), [true, false], "the brambles stop it");
    battle.tick(1);
    assert_eq!(burnt(&battle), [true, true]);

    let mut battle = TestGame::roaming(".E.....", things);
    battle.use_skill("fireburst", 3, 0).unwrap();
    assert_eq!(burnt(&battle), [true, false]);

    let mut battle = TestGame::roaming("WE.....", things);
    battle.use_thing(0);
    battle.use_thing(1);
    assert_eq!(burnt(&battle), [true, true], "the warden has ember do it");
    assert_eq!(
        TestGame::roaming("W......", things).use_thing(0),
        [Outcome::Refused(Refusal::NeedsFire)]
    );
}

#[test]
fn enemies_behind_a_gate_do_not_crumble_as_those_behind_a_wall_do() {
    let after_a_while = |picture, things| {
        let mut battle = TestGame::with_fields(picture, things);
        battle.pass_rounds(8);
        battle.field().phase
    };
    assert_eq!(
        after_a_while("W..#.........z", ""),
        Phase::Over(Verdict::Victory)
    );
    assert_eq!(
        after_a_while("W............z", "things: [(is: Gate, at: (3, 0))]"),
        Phase::Live
    );
    assert_eq!(
        after_a_while("W.._.........z", "jumps: [(at: (2, 0), to: (4, 0))]"),
        Phase::Live
    );
}

#[test]
fn after_a_victory_the_party_can_stay_and_the_fallen_get_up() {
    let mut battle = TestGame::with_fields("Wd..R...", "things: [(is: Crystal(), at: (7, 0))]");
    assert_eq!(
        battle.order(BattleOrder::StayAfterVictory),
        Err(Refusal::OutOfTurn)
    );
    battle.edit(UnitId(2), |draugr| draugr.health = 1);
    let mut field = battle.session.world_mut().resource_mut::<Battlefield>();
    Resolver::new(&mut field, &content()).kill(UnitId(1), DeathCause::Slain);
    battle.use_skill("strike", 1, 0).unwrap();
    battle.order(BattleOrder::StayAfterVictory).unwrap();
    battle.use_thing(0);
    battle.pass_rounds(6);
    assert_eq!(
        (
            battle.field().phase,
            battle.field()[UnitId(1)].health,
            battle.site().story.points
        ),
        (Phase::Live, 250, 1)
    );
}
