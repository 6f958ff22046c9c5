//! Reactions: what sets each off, the order of a chain, and what ends it.

use crate::content::Side;
use crate::grid::Cell;
use crate::tactics::{BattleOrder, Outcome, Phase, Refusal, UnitId, Verdict, preview};
use crate::testing::{TestGame, content, reactors};

const HERO: UnitId = UnitId(0);

/// Makes a battle with a kind `it`, which has 9 health and these reactions. Its skills are `prick`,
/// for one foe, `burst`, for all round the aim, and `snare`, which stuns.
fn with_reactions(reactions: &str, picture: &str, fields: &str) -> TestGame {
    let kind = format!(
        r#"(id: "it", name: "", model: "keg", health: 9, speed: 0, reactions: [{reactions}])"#
    );
    let relic = format!(r#"(id: "it", name: "", reactions: [{reactions}])"#);
    let status = format!(r##"(id: "it", name: "", color: "#ffffff", reactions: [{reactions}])"##);
    let files = [
        ("it.unit.ron", kind.as_str()),
        ("it.relic.ron", relic.as_str()),
        ("it.status.ron", status.as_str()),
        (
            "a.skill.ron",
            r#"(id: "prick", name: "", targeting: Unit(range: 4), sequence: [Damage(amount: 1)])"#,
        ),
        (
            "b.skill.ron",
            r#"(id: "burst", name: "", affects: All, targeting: Burst(range: 4, radius: 1), sequence: [Damage(amount: 3)])"#,
        ),
        (
            "c.skill.ron",
            r#"(id: "snare", name: "", targeting: Unit(range: 4), sequence: [Status(id: "stunned", rounds: 1)])"#,
        ),
    ];
    let mut battle = TestGame::with_assets_and_fields(&files, picture, fields);
    battle.tick(1);
    battle
}

fn give_relic(battle: &mut TestGame, unit: UnitId) {
    battle.edit(unit, |unit| unit.relics.push("it".into()));
}

#[test]
fn a_chain_of_kegs_unfolds_in_the_order_that_it_was_set_off_and_ties_go_by_id() {
    let kegs = [9, 7, 3, 5, 12].map(|x| format!(r#"(kind: "keg", at: ({x}, 0)),"#));
    let mut battle =
        TestGame::with_fields("E.............d", &format!("objects: [{}]", kegs.concat()));
    let [last, right, left, middle, apart] = [9, 7, 3, 5, 12].map(|x| battle.at(x, 0));
    let order = BattleOrder::UseSkill {
        unit: HERO,
        skill: "fire_bolt".into(),
        aim: Cell::new(5, 0),
    };
    let (after, foreseen) = preview(battle.field(), &content(), &order).unwrap();
    assert_eq!(reactors(&foreseen), [middle, right, left, last]);
    assert!(after[apart].is_alive());
    assert_eq!(battle.order(order).unwrap(), foreseen);
}

#[test]
fn a_battle_is_not_decided_until_the_chain_is_over() {
    let mut battle = with_reactions(r#"(on: Falls, skill: "burst")"#, "Wd", "");
    give_relic(&mut battle, UnitId(1));
    battle.edit(HERO, |hero| hero.health = 3);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Defeat));
}

#[test]
fn hit_answers_the_attacker_unless_the_unit_fell_or_is_stunned() {
    let lost = |skill, health| {
        let fields = r#"objects: [(kind: "it", at: (1, 0))]"#;
        let mut battle = with_reactions(r#"(on: Hit, skill: "prick")"#, "W.#....d", fields);
        battle.edit(battle.at(1, 0), |it| it.health = health);
        battle.use_skill(skill, 1, 0).unwrap();
        battle.health_lost(HERO)
    };
    assert_eq!(
        [lost("strike", 9), lost("strike", 1), lost("bash", 9)],
        [1, 0, 0]
    );
}

#[test]
fn two_who_answer_each_other_stop_at_their_limit_and_go_on_in_the_next_round() {
    let fields = r#"objects: [(kind: "it", at: (1, 0))]"#;
    let mut battle = with_reactions(
        r#"(on: Hit, skill: "prick", per_round: 3)"#,
        "W.~~~~~~~d",
        fields,
    );
    let it = battle.at(1, 0);
    battle.edit(it, |it| (it.health, it.max_health) = (99, 99));
    give_relic(&mut battle, HERO);
    for _ in 0..2 {
        let outcomes = battle.use_skill("strike", 1, 0).unwrap();
        assert_eq!(reactors(&outcomes), [it, HERO].repeat(3));
        battle.order(BattleOrder::EndTurn).unwrap();
        battle.edit(UnitId(1), |draugr| draugr.own_skills = Some(Vec::new()));
        battle.until(|field| field.phase == Phase::Party);
    }
}

#[test]
fn kills_aims_at_the_cell_of_the_fallen() {
    let mut battle = with_reactions(r#"(on: Kills, skill: "burst")"#, "Wdww...B", "");
    give_relic(&mut battle, HERO);
    let (near, far) = (battle.at(2, 0), battle.at(3, 0));
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(
        [near, far, HERO].map(|id| battle.health_lost(id)),
        [3, 0, 0]
    );
}

#[test]
fn collides_aims_at_what_the_unit_was_knocked_into() {
    let fields = r#"objects: [(kind: "it", at: (1, 0))]"#;
    let mut battle = with_reactions(r#"(on: Collides, skill: "prick")"#, "G..B", fields);
    let (it, draugr) = (battle.at(1, 0), battle.at(3, 0));
    battle.edit(draugr, |unit| (unit.health, unit.max_health) = (20, 20));
    let outcomes = battle.use_skill("gust", 1, 0).unwrap();
    let is_a_prick = |outcome: &Outcome| matches!(outcome, Outcome::UsedSkill { unit, targets, .. } if *unit == it && targets[0].0 == draugr);
    assert!(outcomes.iter().any(is_a_prick), "{outcomes:?}");
}

#[test]
fn a_walk_goes_on_past_a_watcher_unless_it_is_stopped_and_cannot_be_undone() {
    for (skill, end, lost) in [("prick", 4, 1), ("snare", 1, 0)] {
        let reaction = format!(r#"(on: FoeMoves(within: 1), skill: "{skill}")"#);
        let fields = r#"objects: [(kind: "it", at: (2, 1))]"#;
        let mut battle = with_reactions(&reaction, "W.......d .........", fields);
        battle.walk(4, 0).unwrap();
        assert_eq!(
            (battle.cell_of(HERO), battle.health_lost(HERO)),
            ((end, 0), lost)
        );
        assert_eq!(
            battle.order(BattleOrder::Undo),
            Err(Refusal::UndoLockedByTrigger)
        );
    }
}

#[test]
fn a_watcher_needs_sight_and_works_in_real_time() {
    for (picture, lost) in [("W.... .....  .....", 1), ("W.... #####  .....", 0)] {
        let fields = r#"objective: Roam, objects: [(kind: "it", at: (4, 2))]"#;
        let mut battle = with_reactions(
            r#"(on: FoeMoves(within: 2), skill: "prick")"#,
            picture,
            fields,
        );
        battle.walk(4, 0).unwrap();
        assert_eq!(battle.health_lost(HERO), lost, "{picture}");
    }
}

#[test]
fn an_aura_acts_once_a_round_on_both_clocks_and_for_as_long_as_its_status() {
    for combat in ["Turns", "Live"] {
        let fields = format!(
            r#"combat: {combat}, allies: [(kind: "shrine", at: (0, 0), id: "a")],
            triggers: [(deeds: [Status(unit: "a", id: "it", rounds: 3)])]"#
        );
        let mut battle = with_reactions(
            r#"(on: PhaseStart, skill: "burst")"#,
            ".W..........................d",
            &fields,
        );
        battle.watch_rounds(5);
        // In real time the allies' first phase has begun before the trigger fires.
        let rounds = if combat == "Live" { 2 } else { 3 };
        assert_eq!(battle.health_lost(HERO), 3 * rounds, "{combat}");
    }
}

#[test]
fn a_keg_that_a_hero_placed_spares_the_party_and_nobody_else() {
    let mut battle = TestGame::with_fields("E..d ....", r#"objects: [(kind: "keg", at: (2, 0))]"#);
    let (draugr, keg) = (battle.at(3, 0), battle.at(2, 0));
    battle.edit(keg, |keg| keg.placed_by = Some(Side::Party));
    battle.use_skill("fire_bolt", 2, 0).unwrap();
    assert_eq!(battle.health_lost(UnitId(0)), 0);
    assert!(!battle.field()[draugr].is_alive());
}
