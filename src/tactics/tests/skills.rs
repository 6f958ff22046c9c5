//! Aiming and using skills.

use crate::tactics::{Cue, Outcome, Refusal, UnitId};
use crate::testing::{TestGame, content};

const HERO: UnitId = UnitId(0);

#[test]
fn a_strike_does_not_reach_round_a_corner_or_up_a_cliff() {
    let mut battle = TestGame::from_picture(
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
    let mut battle = TestGame::from_picture(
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
    let outcomes = TestGame::from_picture("Wd.B")
        .use_skill("strike", 1, 0)
        .unwrap();
    assert!(
        matches!(
            outcomes[..],
            [
                Outcome::UsedSkill { melee: true, .. },
                Outcome::Cued(Cue::Animate { .. }),
                Outcome::Cued(Cue::Sound(_)),
                Outcome::Damaged { left: 0, .. },
                Outcome::Died { .. },
                Outcome::Cued(Cue::Particles { .. }),
            ]
        ),
        "{outcomes:?}"
    );
}

#[test]
fn a_hero_acts_once_a_round_and_a_skill_cools_down() {
    let mut battle = TestGame::from_picture("R...#d");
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
    let mut battle = TestGame::from_picture("d#E~~d...d");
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
    let mut battle = TestGame::from_picture("R_d.....B");
    assert_eq!(battle.use_skill("leap", 1, 0), Err(Refusal::NoFooting));
    assert_eq!(battle.use_skill("leap", 2, 0), Err(Refusal::Taken));
    battle.use_skill("leap", 3, 0).unwrap();
    assert_eq!(battle.cell_of(HERO), (3, 0));
}

#[test]
fn mending_stops_at_full_health_and_runs_out() {
    let mut battle = TestGame::from_picture("WG#d");
    battle.edit(HERO, |hero| hero.health -= 3);
    for _ in 0..3 {
        battle.use_skill("mend", 0, 0).unwrap();
        battle.pass_rounds(1);
    }
    assert_eq!(battle.health_lost(HERO), 0);
    assert_eq!(battle.use_skill("mend", 0, 0), Err(Refusal::UsedUp));
}

#[test]
fn an_updraft_lifts_a_friend_up_a_cliff_and_nowhere_else() {
    let mut battle = TestGame::from_picture("G.W3..#d");
    assert_eq!(battle.use_skill("updraft", 1, 0), Err(Refusal::NeedsLedge));
    battle.use_skill("updraft", 3, 0).unwrap();
    assert_eq!(battle.cell_of(UnitId(1)), (3, 0));
}

#[test]
fn a_summons_raises_enemies_into_the_summoners_pack() {
    let files = [
        (
            "raise.skill.ron",
            r#"(id: "raise", name: "Raise", cooldown: 9, targeting: Self, sequence: [Summon(kind: "wolf", count: 2)])"#,
        ),
        (
            "shove.unit.ron",
            r#"(id: "wight", name: "Caller", model: "wight", health: 9, speed: 0, skills: ["raise"], brain: (sight: 1, dormant: "sleep", engaged: "breaker"))"#,
        ),
    ];
    let mut battle = TestGame::with_assets(&files, &TestGame::level_text("W......X.", ""));
    battle.pass_rounds(1);
    let pack: Vec<_> = battle
        .field()
        .pack(UnitId(1))
        .map(|unit| (unit.kind.as_str(), unit.cell().x))
        .collect();
    assert_eq!(pack, [("wight", 7), ("wolf", 6), ("wolf", 8)]);
    assert_eq!(battle.attacks_after(2), 1, "they join the fight");
}

#[test]
fn a_feat_changes_how_its_skill_plays() {
    let with_feat = |picture, feat: &str| {
        TestGame::from_text(
            &TestGame::level_text(picture, "").replace("health: 1000", &format!("feats: [{feat}]")),
        )
    };
    let hit = |feat| {
        let outcomes = with_feat("..d..#B ..d..#. .Rd..#. .....#.", feat)
            .use_skill("cleave", 2, 2)
            .unwrap();
        outcomes
            .iter()
            .filter(|outcome| matches!(outcome, Outcome::Damaged { .. }))
            .count()
    };
    assert_eq!([hit(""), hit("\"wide_arc\"")], [2, 3]);

    let hits = |feat| {
        let mut battle = with_feat("....#. WB..#d ....#.", feat);
        battle.edit(UnitId(1), |bearer| bearer.health = 99);
        battle.use_skill("charge", 2, 1).unwrap();
        battle.attacks_after(1)
    };
    assert_eq!([hits(""), hits("\"thunderclap\"")], [1, 0]);
}

#[test]
fn every_hero_has_three_feats_and_each_changes_a_skill_that_it_knows() {
    let content = content();
    for kind in content.tuning().party.iter().map(|id| &content.units[id]) {
        assert!(kind.feats.len() >= 3);
        for feat in &kind.feats {
            let skill = content.feats[feat].skill.as_ref().unwrap();
            assert!(kind.skills.contains(skill));
            assert_ne!(
                format!(
                    "{:?}",
                    content.skill_with(skill, [content.feats[feat].modifiers()])
                ),
                format!("{:?}", content.skills[skill])
            );
        }
    }
}
