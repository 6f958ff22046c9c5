//! Walking from one level into a joined one.

use super::sites::save_and_load;
use super::*;
use crate::content::Diagnostics;
use crate::site::CurrentLevel;
use crate::tactics::{Controls, Refusal};
use crate::testing::{folder, open};

/// Returns a level that is 16 cells long, and whose (0, 0) lies at `x` in the area. The crystal and the keg
/// are in the overlap of those at 0 and 10.
fn strip(x: i32, further: &str) -> String {
    let row = format!("\"{}\",", ".".repeat(16));
    format!(
        r#"(objective: Roam, area: (id: "town", offset: ({x}, 0), joined: true), map: [{}], {further}
        party: [(kind: "warden", at: (8, 1)), (kind: "ember", at: (7, 1))],
        things: [(is: Crystal(), at: ({}, 0))], objects: [(kind: "keg", at: ({}, 3))])"#,
        row.repeat(4),
        15 - x,
        11 - x,
    )
}

/// Begins in the west, with the first hero leading.
fn town_of(west: &str, east: &str) -> TestGame {
    let files = folder(&[("west.level.ron", west), ("east.level.ron", east)]);
    let mut run = TestGame::new(open(&files.path().join("west.level.ron")));
    run.order(crate::tactics::BattleOrder::Lead(UnitId(0)))
        .unwrap();
    run
}

fn town() -> TestGame {
    town_of(&strip(0, ""), &strip(10, ""))
}

fn level_name(run: &TestGame) -> &str {
    &run.session.world().resource::<CurrentLevel>().name
}

/// Returns each unit's position in the area.
fn positions(run: &TestGame) -> Vec<Vec2> {
    let offset = run
        .session
        .world()
        .resource::<CurrentLevel>()
        .area
        .as_ref()
        .unwrap()
        .offset;
    run.field()
        .all_units()
        .iter()
        .map(|unit| unit.position() + offset.as_vec2())
        .collect()
}

#[test]
fn the_party_and_what_lies_in_the_overlap_carry_on_in_mid_stride() {
    let mut run = town();
    run.edit(UnitId(1), |ember| ember.health = 5);
    run.edit(UnitId(2), |keg| keg.health = 1);
    for (heading, name) in [(Vec2::X, "east"), (Vec2::NEG_X, "west")] {
        run.steer(Controls {
            heading,
            ..default()
        });
        let mut crossings = 0;
        for _ in 0..75 {
            let before = positions(&run);
            crossings += run
                .tick(1)
                .iter()
                .filter(|it| matches!(it, Outcome::Crossed(_)))
                .count();
            assert!(
                before
                    .iter()
                    .zip(positions(&run))
                    .all(|(was, is)| was.distance(is) < 0.3),
                "{before:?}, {:?}",
                positions(&run)
            );
        }
        assert_eq!((level_name(&run), crossings), (name, 1));
        assert_eq!([1, 2].map(|id| run.field()[UnitId(id)].health), [5, 1]);
    }
}

#[test]
fn a_crystal_that_is_taken_in_an_overlap_is_gone_from_the_other_side() {
    let mut run = town();
    // The crystal lies past the middle, so the party crosses on its way there.
    run.use_thing(0);
    run.tick(30);
    assert_eq!((level_name(&run), run.site().story.points), ("east", 1));
    run.walk(0, 1).unwrap();
    run.tick(60);
    assert_eq!(
        (level_name(&run), run.cell_of(UnitId(0))),
        ("west", (10, 1))
    );
    assert_eq!(run.use_thing(0), [Outcome::Refused(Refusal::NoUse)]);
}

#[test]
fn a_run_that_is_cut_by_saves_in_a_loading_zone_goes_on_the_same() {
    let [mut whole, mut cut] = [town(), town()];
    for run in [&mut whole, &mut cut] {
        run.set_out(15, 2);
    }
    for step in 0..70 {
        if step % 6 == 0 {
            save_and_load(&mut cut);
        }
        whole.tick(1);
        cut.tick(1);
        assert_eq!(
            whole.session.snapshot(),
            cut.session.snapshot(),
            "step {step}"
        );
    }
    assert_eq!((level_name(&cut), cut.cell_of(UnitId(0))), ("east", (5, 2)));
}

#[test]
fn nobody_crosses_in_a_fight_or_into_a_level_that_is_not_joined() {
    let hunted = strip(
        0,
        r#"combat: Live, enemies: [(kind: "jotunn", at: (0, 0), alert: true)],"#,
    );
    for (west, east) in [
        (hunted, strip(10, "")),
        (
            strip(0, ""),
            strip(10, "").replace("joined: true", "joined: false"),
        ),
    ] {
        let mut run = town_of(&west, &east);
        run.walk(15, 1).unwrap();
        run.tick(3);
        assert_eq!(
            (level_name(&run), run.cell_of(UnitId(0))),
            ("west", (15, 1))
        );
    }
}

#[test]
fn the_record_of_a_thing_that_no_level_has_any_more_is_dropped() {
    let mut run = town();
    run.use_thing(0);
    run.tick(30);
    run.walk(0, 1).unwrap();
    run.tick(60);
    let remembers_after = |edit: fn(String) -> String| {
        let files = folder(&[
            ("west.level.ron", &edit(strip(0, ""))),
            ("east.level.ron", &strip(10, "").replace("(5, 0)", "(9, 0)")),
        ]);
        let carried = run.session.snapshot().carried_over(
            run.session.world().resource(),
            &open(&files.path().join("west.level.ron")),
        );
        format!("{:?}", carried.campaign.objects).contains("crystal")
    };
    assert!(remembers_after(|text| text));
    assert!(!remembers_after(|text| text.replace("(15, 0)", "(2, 0)")));
}

#[test]
fn check_warns_of_a_join_that_leads_nowhere_or_whose_sides_disagree() {
    for (east, expected) in [
        (strip(10, ""), &[][..]),
        (
            strip(10, "").replace("(10, 0)", "(16, 0)"),
            &["no level beside this one"],
        ),
        (
            strip(10, "").replace("(5, 0)", "(9, 0)"),
            &["`east` has no crystal here"],
        ),
        (
            strip(10, "volumes: [Sphere(at: (0, 0), radius: 0.4)],"),
            &["(10, 0) has other ground", "(0, 0) has other ground"],
        ),
    ] {
        let files = folder(&[("west.level.ron", &strip(0, "")), ("east.level.ron", &east)]);
        let mut found = Diagnostics::default();
        crate::lint::check(&open(&files.path().join("west.level.ron")), &mut found);
        assert!(
            found.0.len() == expected.len()
                && found
                    .0
                    .iter()
                    .zip(expected)
                    .all(|(it, start)| it.message.starts_with(start)),
            "{found}"
        );
    }
}

#[test]
fn sculpted_levels_are_still_joined_in_a_save() {
    let mut run = TestGame::new(open("builtin:fell_foot".as_ref()));
    save_and_load(&mut run);
    let world = run.session.world();
    let (active, level) = (
        world.resource::<ActiveScenario>(),
        world.resource::<CurrentLevel>(),
    );
    let joined = active
        .door_levels
        .joined_to(level)
        .map(|(_, other, _)| other.name.as_str());
    assert_eq!(joined.collect::<Vec<_>>(), ["The Cairn"]);
}
