//! What allies do, how the horde treats them, and trees that look to friends and flags.

use crate::content::Side;
use crate::grid::Cell;
use crate::site::SiteOrder;
use crate::tactics::{BattleOrder, Outcome, Phase, UnitId, Verdict};
use crate::testing::TestGame;

const CLOCKS: [&str; 2] = ["combat: Turns", "combat: Live"];

#[test]
fn allies_act_after_the_party_and_before_the_horde() {
    let mut battle =
        TestGame::with_fields("W.......d", r#"allies: [(kind: "pedlar", at: (1, 0))]"#);
    let side = |outcome| match outcome {
        Outcome::PhaseBegan { side, .. } => Some(side),
        _ => None,
    };
    let sides: Vec<_> = battle.pass_rounds(1).into_iter().filter_map(side).collect();
    assert_eq!(sides, [Side::Ally, Side::Enemy, Side::Party]);
}

#[test]
fn an_ally_walks_round_walls_and_objects_to_its_goal_on_both_clocks() {
    for clock in CLOCKS {
        let fields = format!(
            r#"{clock}, allies: [(kind: "pedlar", at: (1, 0), id: "a", goes_to: (7, 0))], objects: [(kind: "keg", at: (3, 1))],
            objectives: [(is: Escort(unit: "a", at: (7, 0), radius: 0))]"#
        );
        let far = ".".repeat(30);
        let mut battle = TestGame::with_fields(
            &format!("W..#....{far} ........{far} .......{far}d"),
            &fields,
        );
        battle.pass_rounds(5);
        assert_eq!(
            battle.field().phase,
            Phase::Over(Verdict::Victory),
            "{clock}"
        );
    }
}

#[test]
fn an_ally_whose_goal_a_hero_holds_goes_round_the_party_and_waits_beside_it() {
    let fields = r#"allies: [(kind: "pedlar", at: (0, 2), id: "a", goes_to: (9, 2))]"#;
    let mut battle = TestGame::roaming(
        "W.......... ........... .......RGE. ........... ...........",
        fields,
    );
    for x in 7..=9 {
        let (unit, at) = (battle.at(x, 2), Some(Cell::from((x, 2))));
        battle
            .order(BattleOrder::HoldPosition { unit, at })
            .unwrap();
    }
    battle.tick(200);
    let (goal, cell) = (Cell::from((9, 2)), battle.labelled("a").cell());
    assert!(cell != goal && cell.distance_squared(goal) <= 2, "{cell}");
}

#[test]
fn an_ally_and_a_hero_who_meet_head_on_pass_each_other() {
    for (picture, start) in ["..........W", "..........W ..........."]
        .into_iter()
        .flat_map(|it| (0..5).map(move |x| (it, x)))
    {
        let fields =
            format!(r#"allies: [(kind: "pedlar", at: ({start}, 0), id: "a", goes_to: (10, 0))]"#);
        let mut battle = TestGame::roaming(picture, &fields);
        battle.walk(0, 0).unwrap();
        battle.tick(250);
        assert_eq!(
            (battle.cell_of(UnitId(0)), battle.labelled("a").cell().x),
            ((0, 0), 10),
            "{picture}, {start}"
        );
    }
}

#[test]
fn an_ally_with_a_brain_or_with_skills_fights_for_the_party() {
    for (clock, kind) in CLOCKS
        .into_iter()
        .flat_map(|clock| ["wolf", "archer", "reaver"].map(|kind| (clock, kind)))
    {
        let fields = format!(r#"{clock}, allies: [(kind: "{kind}", at: (2, 0))]"#);
        let mut battle = TestGame::with_fields("W........d ..........", &fields);
        battle.pass_rounds(8);
        assert_eq!(
            battle.field().phase,
            Phase::Over(Verdict::Victory),
            "{kind}, {clock}"
        );
    }
}

#[test]
fn an_ally_has_twelve_slots_as_a_hero_does() {
    let rows = ["\"...............\""; 9].join(",");
    let text = format!(
        r#"(map: [{rows}], volumes: [Box(at: (1, 4), size: (1, 9))], party: [(kind: "warden", at: (0, 0))],
        allies: [(kind: "shrine", at: (6, 4), id: "a")], enemies: [(kind: "draugr", at: (12, 4), count: 30, alert: true)])"#
    );
    let mut battle = TestGame::from_text(&text);
    let shrine = battle.labelled("a").id;
    battle.edit(shrine, |it| (it.health, it.max_health) = (999, 999));
    let is_a_blow =
        |outcome: &&Outcome| matches!(outcome, Outcome::Damaged { unit, .. } if *unit == shrine);
    assert_eq!(battle.pass_rounds(8).iter().filter(is_a_blow).count(), 12);
}

#[test]
fn an_ally_who_is_knocked_to_the_brink_does_not_drown() {
    let skill = r#"(id: "strike", name: "", affects: All, targeting: Unit(range: 3), sequence: [Knock(cells: 3)])"#;
    let fields = r#"allies: [(kind: "pedlar", at: (1, 0), id: "a")]"#;
    let mut battle = TestGame::with_assets_and_fields(&[("a.skill.ron", skill)], "W..~d", fields);
    battle.use_skill("strike", 1, 0).unwrap();
    let pedlar = battle.labelled("a");
    assert_eq!(
        (pedlar.cell(), battle.health_lost(pedlar.id)),
        (Cell::new(2, 0), 4)
    );
}

#[test]
fn an_ally_can_be_talked_to_and_sent_on_and_talked_to_where_it_stops() {
    let mut battle = TestGame::roaming(
        "W........ .........",
        r#"allies: [(kind: "pedlar", at: (3, 0), id: "a", talk: "hello")],
        dialogue: [(id: "hello", text: "", deeds: [Send(unit: "a", to: (8, 1)), Give(Points(1))])]"#,
    );
    for _ in 0..2 {
        battle.use_thing(0);
        battle.site_order(SiteOrder::GoOn);
        battle.pass_rounds(3);
    }
    assert_eq!(battle.labelled("a").cell(), Cell::new(8, 1));
    assert_eq!(
        (battle.site().story.points, battle.cell_of(UnitId(0)).0),
        (2, 7)
    );
}

#[test]
fn a_healer_mends_the_most_wounded_friend_and_nobody_who_is_whole() {
    for clock in CLOCKS {
        let text = format!(
            r#"({clock}, map: ["..~~~~~~~~....."], party: [(kind: "warden", at: (0, 0), health: 999)],
            enemies: [(kind: "seer", at: (14, 0), alert: true), (kind: "totem", at: (12, 0)), (kind: "totem", at: (11, 0))])"#
        );
        let mut battle = TestGame::from_text(&text);
        let (grazed, maimed) = (battle.at(12, 0), battle.at(11, 0));
        battle.edit(grazed, |it| it.health -= 1);
        battle.edit(maimed, |it| it.health -= 5);
        let healed = |outcome| match outcome {
            Outcome::Healed { unit, .. } => Some(unit),
            _ => None,
        };
        let healed: Vec<_> = battle
            .watch_rounds(4)
            .into_iter()
            .filter_map(healed)
            .collect();
        assert_eq!(healed, [maimed, grazed], "{clock}");
    }
}

#[test]
fn a_tree_can_wait_for_a_flag_or_for_wounds() {
    for (condition, deed) in [
        (r#"Flag("go")"#, r#"Set("go")"#),
        ("HealthBelow(90)", r#"Damage(unit: "a", amount: 3)"#),
        (
            "FriendBelow(percent: 90, within: 2)",
            r#"Damage(unit: "b", amount: 3)"#,
        ),
    ] {
        let tree = format!(r#"(id: "horde", root: Sequence([If({condition}), Do(ComeCloser)]))"#);
        let text = format!(
            r#"(map: ["............"], party: [(kind: "warden", at: (0, 0))], triggers: [(on: Round(3), deeds: [{deed}])],
            enemies: [(kind: "draugr", at: (10, 0), id: "a", alert: true), (kind: "totem", at: (11, 0), id: "b")])"#
        );
        let mut battle = TestGame::with_assets(&[("a.tree.ron", &tree)], &text);
        let places = [(); 3].map(|()| {
            battle.pass_rounds(1);
            battle.labelled("a").cell().x
        });
        assert_eq!(places, [10, 10, 7], "{condition}");
    }
}
