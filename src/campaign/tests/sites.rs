//! Doors between levels, and what a site's things keep from one visit to the next.

use std::collections::BTreeSet;
use std::fs;

use super::*;
use crate::content::{Diagnostics, LoadedScenario};
use crate::site::{CurrentLevel, SiteOrder};
use crate::tactics::{Outcome, Refusal};
use crate::testing::{folder, open, play_on, source};

const ONE_SITE: &str = r#"(start: "a", party: ["warden", "gale"], unlearnt: ["mend"],
    locations: [(id: "a", at: (0, 0), level: "a"), (id: "b", at: (20, 0), level: "b")],
    roads: [(from: "a", to: "b", locked: "key")])"#;

fn yard(things: &str, further: &str) -> String {
    format!(
        r#"(name: "Yard", objective: Roam, map: ["WG......", "........"], legend: {{'W': "warden", 'G': "gale"}}, things: [{things}], {further})"#
    )
}

const CRYPT: &str = r##"(name: "Crypt", map: ["..W.#.", "....#.", ".....d"], legend: {'W': "warden", 'd': "draugr"},
    things: [(is: Door(to: "A", arrive: (6, 1)), at: (0, 0)), (is: Crystal(), at: (0, 2))])"##;

fn entered(yard: &str) -> TestGame {
    let files = folder(&[
        ("a.world.ron", ONE_SITE),
        ("a.level.ron", yard),
        ("b.level.ron", CRYPT),
    ]);
    let mut run = TestGame::new(open(files.path()));
    run.session.step(Some(Order::EnterSite));
    run
}

pub(super) fn save_and_load(run: &mut TestGame) {
    let text = Save::of(run.session.world(), "", 0).to_text();
    let (save, config) = valid(|found| Save::read(&source(&text), found));
    run.session = HeadlessSession::idle();
    resume(run.session.world_mut(), &config, save.state);
}

fn level_name(run: &TestGame) -> &str {
    &run.session.world().resource::<CurrentLevel>().name
}

#[test]
fn a_taken_crystal_is_still_gone_after_leaving_camping_saving_and_coming_back() {
    let mut run = entered(&yard(
        "(is: Crystal(points: 2), at: (4, 0)), (is: Crystal(), at: (7, 0)), (is: Door(), at: (0, 1))",
        "",
    ));
    run.use_thing(0);
    run.use_thing(2);
    assert_eq!(stage(&run), Stage::Overworld);
    travel(&mut run, TravelOrder::Camp);
    save_and_load(&mut run);
    assert_eq!(run.session.campaign().feat_points(&content()), 1 + 1 + 2);

    run.session.step(Some(Order::EnterSite));
    assert_eq!(run.use_thing(0), [Outcome::Refused(Refusal::NoUse)]);
    run.use_thing(1);
    assert_eq!(run.site().story.points, 3);
}

#[test]
fn levers_gates_people_triggers_and_lessons_last_but_a_retry_undoes_the_visit() {
    let things = r#"(is: Lever(sets: "a"), at: (0, 1)), (is: Gate, at: (5, 0), when: ["a"]), (is: Gate, at: (6, 0)), (is: Person(talk: "a"), at: (3, 1)),
        (is: Altar(skill: "mend"), at: (3, 0))"#;
    let script = r#"dialogue: [(id: "a", text: "")], triggers: [(when: ["a"], deeds: [Give(Points(1)), Open((6, 0)), Walk(person: (3, 1), to: (7, 1))])]"#;
    let mut run = entered(&yard(things, script));
    let state = |run: &mut TestGame| {
        run.tick(1);
        let walls: Vec<(i32, i32)> = run
            .field()
            .grid
            .cells()
            .filter(|&it| it.x > 3 && run.field().grid.is_wall(it))
            .map(Into::into)
            .collect();
        (
            walls,
            run.site().story.points,
            run.skills_of(UnitId(1)).len(),
        )
    };
    for order in [Order::Retry, Order::Leave] {
        assert_eq!(state(&mut run), (vec![(5, 0), (6, 0)], 0, 5));
        run.use_thing(4);
        run.use_thing(0);
        run.tick(120);
        run.session.step(Some(order));
    }
    run.session.step(Some(Order::EnterSite));
    assert_eq!(state(&mut run), (vec![(7, 1)], 1, 6));
}

#[test]
fn levels_of_one_area_share_a_crystal_in_their_overlap() {
    let level = |x, at| {
        yard(
            &format!("(is: Crystal(), at: ({at}, 0))"),
            &format!(r#"area: (id: "town", offset: ({x}, 0))"#),
        )
    };
    let world = ONE_SITE.replace(r#", locked: "key""#, "");
    let files = folder(&[
        ("a.world.ron", &world),
        ("a.level.ron", &level(0, 7)),
        ("b.level.ron", &level(4, 3)),
    ]);
    let mut run = TestGame::new(open(files.path()));
    run.session.step(Some(Order::EnterSite));
    run.use_thing(0);
    run.session.step(Some(Order::Leave));
    travel(&mut run, TravelOrder::GoTo(LocationId(1)));
    run.session.step(Some(Order::EnterSite));
    assert!(run.site().things[0].on);
}

#[test]
fn a_door_carries_the_party_to_the_next_level_and_a_site_is_cleared_with_the_last_of_them() {
    let mut run = entered(&yard(r#"(is: Door(to: "b"), at: (7, 0))"#, ""));
    run.edit(UnitId(0), |warden| warden.health = 40);
    run.session.step(Some(Order::Leave));
    assert!(run.session.campaign().cleared.is_empty());
    run.session.step(Some(Order::EnterSite));

    run.use_thing(0);
    save_and_load(&mut run);
    assert_eq!(
        (
            level_name(&run),
            run.field()[UnitId(0)].health,
            run.skills_of(UnitId(1)).len()
        ),
        ("Crypt", 40, 5)
    );
    run.use_thing(1);
    run.use_thing(0);
    assert_eq!((level_name(&run), run.cell_of(UnitId(0))), ("Yard", (6, 1)));
    run.use_thing(0);
    assert!(run.site().things[1].on);
    while stage(&run) != Stage::Overworld {
        play_on(&mut run.session, 1);
    }
    assert_eq!(run.session.campaign().cleared.len(), 1);
}

#[test]
fn a_level_played_by_itself_keeps_its_own_heroes_through_a_door_and_cannot_be_left_unwon() {
    let first = yard(
        r#"(is: Door(to: "b"), at: (7, 0)), (is: Door(), at: (0, 1))"#,
        "",
    )
    .replace(
        r#""warden""#,
        r#"(kind: "warden", health: 99, skills: ["bash", "cleave"])"#,
    );
    let files = folder(&[("a.level.ron", &first), ("b.level.ron", CRYPT)]);
    let mut run = TestGame::new(open(&files.path().join("a.level.ron")));
    assert!(
        run.use_thing(1)
            .contains(&Outcome::Refused(Refusal::NotDone))
    );
    let before = run.field()[UnitId(0)].clone();
    run.use_thing(0);
    save_and_load(&mut run);
    let after = &run.field()[UnitId(0)];
    assert_eq!(
        (level_name(&run), after.max_health, &after.character),
        ("Crypt", 99, &before.character)
    );
}

#[test]
fn a_locked_road_is_no_way_until_a_talk_unlocks_it() {
    let mut run = entered(&yard(
        r#"(is: Person(talk: "a"), at: (3, 0))"#,
        r#"dialogue: [(id: "a", text: "Go", deeds: [Unlock("key")])]"#,
    ));
    let gets_there = |run: &mut TestGame| {
        run.session.step(Some(Order::Leave));
        travel(run, TravelOrder::GoTo(LocationId(1)));
        journey(run).place == PartyPlace::At(LocationId(1))
    };
    assert!(!gets_there(&mut run));
    run.session.step(Some(Order::EnterSite));
    run.use_thing(0);
    run.site_order(SiteOrder::Skip);
    assert!(gets_there(&mut run));
}

#[test]
fn an_edit_keeps_the_party_in_its_room_unless_the_door_is_gone() {
    let first = yard(r#"(is: Door(to: "b"), at: (7, 0))"#, "");
    let files = folder(&[("a.level.ron", &first), ("b.level.ron", CRYPT)]);
    let path = files.path().join("a.level.ron");
    let mut run = TestGame::new(open(&path));
    run.use_thing(0);
    run.use_thing(1);
    let mut edit = |name, text: &str| {
        fs::write(files.path().join(name), text).unwrap();
        let config = RunConfig {
            loaded: open(&path),
            seed: 1,
        };
        let state = run
            .session
            .snapshot()
            .carried_over(run.session.world().resource(), &config.loaded);
        resume(run.session.world_mut(), &config, state);
        (
            level_name(&run).to_owned(),
            run.site().things.last().unwrap().on,
        )
    };
    assert_eq!(
        edit("b.level.ron", &CRYPT.replace("Crypt", "Tomb")),
        ("Tomb".into(), true)
    );
    assert_eq!(
        edit("b.level.ron", &CRYPT.replace("(0, 2)", "(1, 2)")),
        ("Crypt".into(), false)
    );
    assert_eq!(
        edit("a.level.ron", &first.replace(r#"to: "b""#, "")),
        ("Yard".into(), false)
    );
}

#[test]
fn the_bot_solves_the_village_with_both_sprites() {
    let (mut session, mut used) = (HeadlessSession::idle(), BTreeSet::new());
    let verdict = session.play_out(
        &open("builtin:village".as_ref()),
        1,
        Some(BotStyle::Fight),
        500,
        |_, outcomes, _| {
            for outcome in outcomes {
                if let Outcome::UsedSkill { skill, .. } = outcome {
                    used.insert(skill.to_string());
                }
            }
            Ok::<_, ()>(())
        },
    );
    assert_eq!(verdict, Ok(Some(Verdict::Victory)));
    assert!(
        used.contains("ice_bridge") && used.contains("updraft"),
        "{used:?}"
    );
    assert!(session.campaign().story.flags.contains(&"lake_road".into()));
}

#[test]
fn two_levels_of_one_name_cannot_be_joined_by_a_door() {
    let first = yard(r#"(is: Door(to: "builtin:village"), at: (7, 0))"#, "");
    let files = folder(&[("village.level.ron", &first)]);
    let mut found = Diagnostics::default();
    assert!(LoadedScenario::open(&files.path().join("village.level.ron"), &mut found).is_none());
    let faults = found.to_string();
    assert!(faults.contains("is called `village` too"), "{faults}");
}

#[test]
fn a_talk_on_the_way_to_a_door_is_heard_out_first() {
    let mut run = entered(&yard(
        r#"(is: Door(to: "b"), at: (7, 0))"#,
        r#"triggers: [(at: (4, 0), radius: 1, deeds: [Talk("a")])], dialogue: [(id: "a", text: "Wait", deeds: [Set("heard")])]"#,
    ));
    run.site_order(SiteOrder::Use {
        unit: UnitId(0),
        thing: 0,
    });
    run.tick(200);
    assert_eq!(level_name(&run), "Yard");
    run.site_order(SiteOrder::GoOn);
    run.tick(5);
    assert_eq!(level_name(&run), "Crypt");
    assert!(run.site().story.flags.contains(&"heard".into()));
}

#[test]
fn someone_with_no_way_to_their_goal_is_still_waiting_on_the_next_visit() {
    let mut run = entered(&yard(
        r#"(is: Person(talk: "a"), at: (3, 0)), (is: Gate, at: (5, 0)), (is: Gate, at: (5, 1))"#,
        r#"dialogue: [(id: "a", text: "Off I go", deeds: [Walk(person: (3, 0), to: (7, 0))])]"#,
    ));
    run.use_thing(0);
    run.site_order(SiteOrder::GoOn);
    run.session.step(Some(Order::Leave));
    run.session.step(Some(Order::EnterSite));
    let person = &run.field().people()[0];
    assert_eq!(
        (person.cell().x, person.goes_to.map(|cell| cell.x)),
        (3, Some(7))
    );
}

#[test]
fn levels_of_one_area_keep_their_own_triggers_that_have_no_cell() {
    let level = |door: &str, flag: &str| {
        yard(
            door,
            &format!(r#"area: (id: "farm"), triggers: [(deeds: [Set("{flag}")])]"#),
        )
    };
    let (first, second) = (
        level(r#"(is: Door(to: "b"), at: (7, 0))"#, "one"),
        level("", "two"),
    );
    let files = folder(&[("a.level.ron", &first), ("b.level.ron", &second)]);
    let mut run = TestGame::new(open(&files.path().join("a.level.ron")));
    run.use_thing(0);
    run.session.step(None);
    assert_eq!(run.site().story.flags.len(), 2);
}
