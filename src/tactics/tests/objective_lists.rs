//! Lists of objectives, required and optional.

use crate::tactics::{Decider, Phase, Verdict};
use crate::testing::TestGame;

const WON: Phase = Phase::Over(Verdict::Victory);

/// Makes a battle with a shrine on (1, 0) that is called `a`, and a draugr that is far off.
fn with_a_shrine(list: &str, fields: &str) -> TestGame {
    let shrine = format!(r#"{list}: [(kind: "shrine", at: (1, 0), id: "a")]"#);
    TestGame::with_fields(
        "W..............................d",
        &format!("{shrine}, {fields}"),
    )
}

fn ending(battle: &TestGame) -> (Phase, Option<Decider>) {
    (battle.field().phase, battle.field().progress.decided_by)
}

#[test]
fn every_required_objective_must_be_met_and_the_last_decides() {
    let mut battle = with_a_shrine(
        "objects",
        r#"objectives: [(is: Survive(rounds: 3)), (is: Slay("a"))],
        triggers: [(on: Round(2), deeds: [Damage(unit: "a", amount: 99)])]"#,
    );
    battle.pass_rounds(2);
    assert_eq!(ending(&battle), (Phase::Party, None));
    battle.pass_rounds(1);
    assert_eq!(ending(&battle), (WON, Some(Decider::Objective(0))));
}

#[test]
fn a_failed_objective_loses_the_level_unless_it_is_optional_and_then_gives_no_reward() {
    let play = |optional, damage| {
        let fields = format!(
            r#"objective: Survive(rounds: 3), objectives: [(is: Protect("a"), optional: {optional}, reward: [Give(Points(2))])],
            triggers: [(on: Round(2), deeds: [Damage(unit: "a", amount: {damage})])]"#
        );
        let mut battle = with_a_shrine("allies", &fields);
        battle.pass_rounds(3);
        (battle.field().phase, battle.site().story.points)
    };
    assert_eq!(play(false, 99), (Phase::Over(Verdict::Defeat), 0));
    assert_eq!([play(true, 99), play(true, 1)], [(WON, 0), (WON, 2)]);
}

#[test]
fn protect_alone_asks_for_every_enemy_to_be_beaten() {
    let fields =
        r#"allies: [(kind: "shrine", at: (0, 0), id: "a")], objectives: [(is: Protect("a"))]"#;
    let mut battle = TestGame::with_fields(".Wd", fields);
    assert_eq!(battle.field().phase, Phase::Party);
    battle.use_skill("strike", 2, 0).unwrap();
    assert_eq!(battle.field().phase, WON);
}

#[test]
fn hold_counts_the_rounds_that_end_with_a_hero_there() {
    let objective = "objectives: [(is: Hold(at: (3, 0), radius: 0, rounds: 2))]";
    let mut battle = TestGame::with_fields("W..............................d", objective);
    for x in [3, 2, 3] {
        assert_eq!(battle.field().phase, Phase::Party);
        battle.walk(x, 0).unwrap();
        battle.pass_rounds(1);
    }
    assert_eq!(battle.field().phase, WON);
}

#[test]
fn slay_waits_for_a_unit_that_a_wave_has_yet_to_bring() {
    let fields = r#"objectives: [(is: Slay("a"))], waves: [(when: Round(2), enemies: [(kind: "draugr", at: (1, 0), id: "a")])]"#;
    let mut battle = TestGame::with_fields("W............d", fields);
    battle.pass_rounds(1);
    assert_eq!(battle.field().phase, Phase::Party);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.field().phase, WON);
}

#[test]
fn an_object_holds_no_battle_open() {
    let mut battle = TestGame::with_fields(".Wd", r#"objects: [(kind: "barricade", at: (0, 0))]"#);
    battle.use_skill("strike", 2, 0).unwrap();
    assert_eq!(battle.field().phase, WON);
}
