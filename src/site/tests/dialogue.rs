//! Talks, their choices and their deeds.

use std::collections::BTreeSet;

use crate::grid::Cell;
use crate::site::{CurrentLevel, SiteOrder};
use crate::tactics::{Outcome, Phase, Refusal, UnitId, Verdict};
use crate::testing::TestGame;

fn meeting(lines: &str) -> TestGame {
    let things = r#"things: [(is: Person(talk: "a"), at: (2, 0)), (is: Gate, at: (5, 1))]"#;
    let mut battle = TestGame::roaming(
        "W....#....\n..........\n.....#....",
        &format!("{things}, dialogue: [{lines}]"),
    );
    battle.use_thing(0);
    battle
}

/// Returns the current line's text, followed by the choices that are offered.
fn said(battle: &TestGame) -> Vec<&str> {
    let speech = battle
        .site()
        .current_line(battle.session.world().resource::<CurrentLevel>());
    speech.map_or(Vec::new(), |it| {
        [it.line.text.as_str()]
            .into_iter()
            .chain(it.choices.iter().map(|(_, choice)| choice.text.as_str()))
            .collect()
    })
}

#[test]
fn flags_choose_the_line_and_the_choices() {
    let mut battle = meeting(
        r#"(id: "a", when: ["met"], text: "Again?", choices: [(text: "Secret", when: ["never"], deeds: [Give(Points(9))]), (text: "Forget", deeds: [Clear("met")], next: "a")]),
        (id: "a", text: "Hello", deeds: [Set("met")], next: "a")"#,
    );
    assert_eq!(said(&battle), ["Hello"]);
    battle.site_order(SiteOrder::GoOn);
    for dropped in [SiteOrder::GoOn, SiteOrder::Answer(0), SiteOrder::Answer(7)] {
        battle.site_order(dropped);
        assert_eq!(said(&battle), ["Again?", "Forget"]);
    }
    battle.site_order(SiteOrder::Answer(1));
    assert_eq!(
        (said(&battle), battle.site().story.points),
        (vec!["Hello"], 0)
    );
}

#[test]
fn skipping_runs_every_action_on_the_way_and_stops_at_a_question() {
    let mut battle = meeting(
        r#"(id: "a", text: "1", deeds: [Give(Points(1))], next: "b"), (id: "b", text: "2", deeds: [Give(Points(2))], next: "c"),
        (id: "c", text: "Well?", choices: [(text: "Yes", deeds: [Give(Points(4))])])"#,
    );
    battle.site_order(SiteOrder::Skip);
    assert_eq!(
        (said(&battle), battle.site().story.points),
        (vec!["Well?", "Yes"], 3)
    );
    battle.site_order(SiteOrder::Skip);
    assert_eq!((said(&battle), battle.site().story.points), (vec![], 3));

    let mut endless = meeting(r#"(id: "a", text: "Round", next: "a")"#);
    endless.site_order(SiteOrder::Skip);
    assert!(said(&endless).is_empty());
}

#[test]
fn a_person_walks_through_a_gate_that_the_same_line_opens_and_is_solid_all_the_way() {
    let mut battle = meeting(
        r#"(id: "a", text: "Follow me", deeds: [Walk(person: (2, 0), to: (9, 2)), Open((5, 1))])"#,
    );
    battle.site_order(SiteOrder::GoOn);
    let mut way = Vec::new();
    for _ in 0..150 {
        battle.tick(1);
        way.push(battle.site().things[0].cell);
        let grid = &battle.field().grid;
        let walls: Vec<_> = grid
            .cells()
            .filter(|&cell| grid.is_wall(cell) && (cell.x != 5 || cell.y == 1))
            .collect();
        let person = &battle.field().people()[0];
        let drawn = Cell::containing(person.position());
        assert_eq!(
            BTreeSet::from_iter(walls),
            BTreeSet::from([person.cell(), drawn])
        );
    }
    assert!(way.contains(&Cell::new(5, 1)) && way.ends_with(&[Cell::new(9, 2)]));
}

#[test]
fn a_line_starts_a_fight_in_which_nobody_talks_and_a_win_ends_the_level() {
    let mut battle = meeting(
        r#"(id: "a", when: ["fought"], text: "Thanks", deeds: [Win]),
        (id: "a", text: "Wolves!", deeds: [Set("fought"), Fight([(kind: "draugr", at: (0, 0))])])"#,
    );
    battle.site_order(SiteOrder::GoOn);
    battle.until(|field| field.phase == Phase::Party);
    assert_eq!(battle.use_thing(0), [Outcome::Refused(Refusal::NotInPeace)]);
    battle.edit(UnitId(1), |draugr| draugr.health = 1);
    let (x, y) = battle.cell_of(UnitId(1));
    battle.use_skill("strike", x, y).unwrap();
    battle.tick(1);
    battle.use_thing(0);
    battle.site_order(SiteOrder::GoOn);
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Victory));
}

#[test]
fn a_trigger_goes_off_once_and_its_question_must_be_answered() {
    let fields = r#"triggers: [(at: (4, 0), radius: 0, deeds: [Give(Points(1)), Talk("a")])],
        dialogue: [(id: "a", text: "Wake them?", choices: [(text: "No"), (text: "Yes", deeds: [Fight([])])])]"#;
    let mut battle = TestGame::roaming("W.....#.z", fields);
    for x in [4, 0, 4] {
        battle.walk(x, 0).unwrap();
    }
    battle.site_order(SiteOrder::Skip);
    assert_eq!((said(&battle).len(), battle.site().story.points), (3, 1));
    battle.site_order(SiteOrder::Answer(1));
    assert!(battle.field().is_anyone_alert());
}
