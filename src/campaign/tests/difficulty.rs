//! Tests of what the difficulty, the days and the nights change, and of sites that are sealed.

use super::*;
use crate::content::Diagnostics;
use crate::testing::{folder, open};

/// Returns a run that starts on a site whose one pack has a leader and ten followers.
fn on_a_site(fields: &str, difficulty: Difficulty) -> TestGame {
    let text = format!(
        r#"(start: "a", party: ["warden"], locations: [(id: "a", at: (0, 0), level: "a")], {fields})"#
    );
    let level = r#"(map: ["........", "........", "........", "........"], party: [(kind: "warden", at: (0, 0))],
        enemies: [(kind: "draugr", at: (6, 2), count: 11, alert: true)], waves: [(when: Round(9), enemies: [(kind: "wolf", at: (4, 0), count: 5)])])"#;
    TestGame::new(LoadedScenario {
        difficulty,
        ..loaded(content(), Scenario::World(world(&text, level)))
    })
}

#[test]
fn packs_and_waves_grow_with_each_day_by_the_difficulty_and_gain_no_banner() {
    let after_camps = |camps, difficulty| {
        let mut run = on_a_site("growth: 20", difficulty);
        (0..camps).for_each(|_| travel(&mut run, TravelOrder::Camp));
        run.session.step(Some(Order::EnterSite));
        let field = run.field();
        assert_eq!(
            field
                .enemies()
                .filter(|unit| unit.banner || unit.is_leader())
                .count(),
            1
        );
        (field.enemies().count(), field.waves[0].enemies[0].count)
    };
    assert_eq!(after_camps(1, Difficulty::Normal), (11, 5));
    assert_eq!(after_camps(2, Difficulty::Normal), (13, 6));
    assert_eq!(after_camps(2, Difficulty::Hard), (14, 6));
    assert_eq!(after_camps(2, Difficulty::Easy), (11, 5));
    assert_eq!(
        after_camps(30, Difficulty::Normal),
        (21, 10),
        "they stop at twice their size"
    );
}

#[test]
fn the_difficulty_sets_a_heros_health_through_camps_and_saves() {
    for (difficulty, health) in [
        (Difficulty::Easy, 90),
        (Difficulty::Normal, 56),
        (Difficulty::Hard, 28),
    ] {
        let mut run = on_a_site("", difficulty);
        travel(&mut run, TravelOrder::Camp);
        sites::save_and_load(&mut run);
        run.session.step(Some(Order::EnterSite));
        let warden = &run.field()[UnitId(0)];
        assert_eq!((warden.health, warden.max_health), (health, health));
        assert_eq!(
            run.session
                .world()
                .resource::<RunConfig>()
                .loaded
                .difficulty,
            difficulty
        );
    }
}

#[test]
fn only_easy_changes_the_health_of_allies_and_none_that_of_enemies() {
    let text = r#"(map: ["......"], party: [(kind: "warden", at: (0, 0))],
        allies: [(kind: "hearth", at: (1, 0), id: "ours")], enemies: [(kind: "wight", at: (5, 0), id: "theirs")])"#;
    for (difficulty, health) in [
        (Difficulty::Easy, 176),
        (Difficulty::Normal, 110),
        (Difficulty::Hard, 110),
    ] {
        let run = TestGame::new(LoadedScenario {
            difficulty,
            ..loaded(content(), Scenario::Level(crate::testing::level(text)))
        });
        let ally = run.labelled("ours");
        assert_eq!((ally.health, ally.max_health), (health, health));
        assert_eq!(run.labelled("theirs").own_health, None);
    }
}

#[test]
fn ambushes_are_likelier_at_night_however_time_is_cut_into_steps() {
    let text = r#"(start: "a", night_danger: 4, locations: [(id: "a", at: (0, 0)), (id: "b", at: (4800, 0))],
        roads: [(from: "a", to: "b", encounters: [Rolled(every: 20, level: "a")])])"#;
    let atlas = Atlas::new(world(text, &TestGame::level_text("W....d", "")));
    let ambushes = |step: f64| {
        let (mut journey, mut met) = (Journey::new(HOME, 7), Vec::new());
        while journey
            .apply_order(&atlas, TravelOrder::GoTo(BARROW), 8.0)
            .is_ok()
        {
            if let Some(TravelOutcome::Ambushed(..)) = journey.advance_time(&atlas, step) {
                met.push(((journey.hours * 10.0).round(), journey.daytime().is_night()));
            }
        }
        met
    };
    let met = ambushes(f64::INFINITY);
    assert_eq!(met[..20], ambushes(0.7)[..20]);
    // A night has 10 hours, and a day 14.
    let by_night = met.iter().filter(|(_, is_night)| *is_night).count() as f64;
    let ratio = (by_night / 10.0) / ((met.len() as f64 - by_night) / 14.0);
    assert!((3.2..5.0).contains(&ratio), "{ratio}");
}

const SEALED: &str = r#"(start: "b", party: ["warden"], roads: [(from: "a", to: "b")],
    locations: [(id: "a", at: (0, 0), level: "a"), (id: "b", at: (9, 0), level: "a", after: ["a"])])"#;

#[test]
fn a_sealed_site_opens_once_those_before_it_are_cleared() {
    let files = folder(&[
        ("a.world.ron", SEALED),
        ("a.level.ron", &TestGame::level_text("..Wd", "")),
    ]);
    let mut run = TestGame::new(open(files.path()));
    run.session.step(Some(Order::EnterSite));
    assert_eq!(stage(&run), Stage::Overworld);
    for site in [HOME, BARROW] {
        travel(&mut run, TravelOrder::GoTo(site));
        run.session.step(Some(Order::EnterSite));
        win(&mut run);
    }
    assert_eq!(stage(&run), Stage::Won);
}

#[test]
fn a_seal_that_could_never_open_is_an_error() {
    let first = r#"(id: "a", at: (0, 0), level: "a")"#;
    for (other, fault) in [
        (
            r#"(id: "a", at: (0, 0), level: "a", after: ["b"])"#,
            "waits for itself",
        ),
        (r#"(id: "a", at: (0, 0))"#, "never cleared"),
    ] {
        let files = folder(&[
            ("a.world.ron", &SEALED.replace(first, other)),
            ("a.level.ron", &TestGame::level_text("..Wd", "")),
        ]);
        let mut found = Diagnostics::default();
        assert!(LoadedScenario::open(files.path(), &mut found).is_none());
        assert!(found.to_string().contains(fault), "{found}");
    }
}
