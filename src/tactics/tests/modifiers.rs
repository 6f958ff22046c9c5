//! The layer through which feats, relics and statuses change a unit, and the skill words that came
//! with reactions.

use crate::content::Side;
use crate::grid::Cell;
use crate::tactics::{Outcome, UnitId};
use crate::testing::TestGame;

const HERO: UnitId = UnitId(0);

/// Makes a battle in which the warden's `strike` is another skill.
fn with_strike(skill: &str, picture: &str) -> TestGame {
    let skill = format!(r#"(id: "strike", name: "", {skill})"#);
    TestGame::with_assets_and_fields(&[("a.skill.ron", &skill)], picture, "")
}

#[test]
fn a_feat_a_relic_and_a_status_change_a_hero_alike_and_add_up() {
    let effects = r#"id: "a", name: "", effects: [Power(1), Haste(1)], skill: "strike", changes: [Amount(1)]"#;
    let (plain, status) = (
        format!("({effects})"),
        format!(r##"({effects}, color: "#ffffff")"##),
    );
    let files = [
        ("a.feat.ron", &*plain),
        ("a.relic.ron", &plain),
        ("a.status.ron", &status),
    ];
    let gift = r#"triggers: [(deeds: [Status(unit: "w", id: "a")])]"#;
    for (hero, fields, layers) in [
        (r#"feats: ["a"]"#, "", 1),
        (r#"relics: ["a"]"#, "", 1),
        ("", gift, 1),
        (r#"feats: ["a"], relics: ["a"]"#, gift, 3),
    ] {
        let text = format!(
            r#"(map: ["........", "........"], party: [(kind: "warden", at: (0, 0), id: "w", {hero})],
            enemies: [(kind: "jotunn", at: (1, 0), alert: true)], {fields})"#
        );
        let mut battle = TestGame::with_assets(&files, &text);
        let content = battle
            .session
            .world()
            .resource::<crate::content::GameContent>();
        assert_eq!(battle.field()[HERO].current_speed(content), 4 + layers);
        battle.use_skill("strike", 1, 0).unwrap();
        assert_eq!(battle.health_lost(UnitId(1)), 5 + 2 * layers, "{hero}");
    }
}

#[test]
fn an_immune_unit_is_not_hurt_burnt_drowned_or_crumbled() {
    let text = r#"(map: ["...~", "...."], party: [(kind: "gale", at: (1, 0), health: 99), (kind: "ember", at: (0, 0), health: 99)],
        enemies: [(kind: "draugr", at: (2, 1), id: "bearer", alert: true), (kind: "draugr", at: (2, 0), id: "a")],
        triggers: [(deeds: [Status(unit: "a", id: "warded"), Status(unit: "a", id: "burning")]),
            (on: Round(2), deeds: [Damage(unit: "a", amount: 9), Damage(unit: "bearer", amount: 99)])])"#;
    let mut battle = TestGame::from_text(text);
    let unit = battle.labelled("a").id;
    let outcomes = battle.use_skill("gust", 2, 0).unwrap();
    assert!(outcomes.contains(&Outcome::Resisted { unit }));
    battle.pass_rounds(2);
    assert!(!battle.labelled("bearer").is_alive());
    assert_eq!(battle.health_lost(unit), 0);
}

#[test]
fn a_pull_stops_beside_the_user_and_hurts_nobody() {
    let mut battle = with_strike(
        "targeting: Unit(range: 6), sequence: [Knock(cells: 9, direction: Toward)]",
        "W....d",
    );
    battle.use_skill("strike", 5, 0).unwrap();
    assert_eq!(battle.cell_of(UnitId(1)), (1, 0));
    assert_eq!([HERO, UnitId(1)].map(|id| battle.health_lost(id)), [0, 0]);
}

#[test]
fn a_swap_trades_cells_only_if_each_can_stand_on_the_other() {
    let swap = "affects: All, targeting: Unit(range: 6), sequence: [Swap]";
    let mut battle = with_strike(swap, "W~~d");
    battle.use_skill("strike", 3, 0).unwrap();
    assert_eq!([HERO, UnitId(1)].map(|id| battle.cell_of(id).0), [3, 0]);

    let mut battle = with_strike(swap, "WG~d");
    let over_water = crate::tactics::BattleOrder::Move {
        unit: UnitId(1),
        via: vec![Cell::new(2, 0)],
    };
    battle.order(over_water).unwrap();
    battle.use_skill("strike", 2, 0).unwrap();
    assert_eq!(battle.cell_of(HERO), (0, 0));
}

#[test]
fn place_makes_an_object_or_a_unit_of_the_users_side() {
    for (kind, side) in [("keg", Side::Object), ("wolf", Side::Ally)] {
        let skill =
            format!(r#"targeting: Burst(range: 3, radius: 0), sequence: [Place(kind: "{kind}")]"#);
        let mut battle = with_strike(&skill, "W.....d");
        battle.use_skill("strike", 2, 0).unwrap();
        assert_eq!(battle.field().side_at(Cell::new(2, 0)), Some(side));
    }
}

#[test]
fn raised_ground_makes_a_cliff_that_the_horde_cannot_climb() {
    let mut battle = with_strike(
        "targeting: Around(radius: 1), sequence: [ChangeHeight(by: 3)]",
        "W.......d",
    );
    battle.use_skill("strike", 0, 0).unwrap();
    assert_eq!(
        [0, 1, 2].map(|x| battle.field().grid.height(Cell::new(x, 0))),
        [3, 3, 0]
    );
    assert_eq!(battle.attacks_after(3), 0);
}

#[test]
fn only_tells_friends_from_foes_within_one_skill() {
    let skill = "affects: All, targeting: Around(radius: 1), sequence: [Only(Friends, [Heal(amount: 2)]), Only(Foes, [Damage(amount: 1)])]";
    let mut battle = with_strike(skill, "dWG");
    battle.edit(UnitId(1), |gale| gale.health -= 5);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!([1, 2].map(|id| battle.health_lost(UnitId(id))), [3, 1]);
}
