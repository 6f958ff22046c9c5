//! Saves that are mangled, incomplete or impossible.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::saves::{HAMLET, SKIRMISHES, load};
use super::*;
use crate::content::Diagnostics;
use crate::testing::{mutations, play_on, seeded};

fn load_error(text: &str) -> String {
    let mut found = Diagnostics::default();
    assert!(load(text, &mut found).is_none());
    found.0[0].message.clone()
}

/// Only the state is mangled, since the copies of files are mangled by their own tests.
fn mangled_saves() -> impl Strategy<Value = String> {
    let [turns, live] = &*SKIRMISHES;
    let undoable = |state: &Snapshot| {
        state
            .battle
            .as_ref()
            .is_some_and(|it| it.may_undo().is_ok())
    };
    let is_aloft = |state: &Snapshot| {
        state
            .battle
            .iter()
            .flat_map(Battlefield::heroes)
            .any(|hero| hero.altitude().is_some())
    };
    let saves = [
        turns.save_after(turns.busy_step()),
        turns.save_after(turns.states.iter().position(undoable).unwrap()),
        live.save_after(live.busy_step()),
        turns.save_after(20),
        HAMLET.save_after(HAMLET.states.iter().position(is_aloft).unwrap()),
        HAMLET.save_after(
            HAMLET
                .states
                .iter()
                .position(|state| state.campaign.room.is_some())
                .unwrap(),
        ),
    ];
    prop::strategy::Union::new(saves.map(|text| {
        let (state, config) = text.split_at(text.find("    setup: (").unwrap());
        let config = config.to_owned();
        mutations(state).prop_map(move |state| state + &config)
    }))
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_mangled_save_either_plays_on_or_says_what_is_wrong(text in mangled_saves()) {
        let mut found = Diagnostics::default();
        match load(&text, &mut found) {
            Some(mut session) => {
                session.step(Some(Order::Battle(BattleOrder::UndoAll)));
                play_on(&mut session, 60);
                for order in [Order::Retry, Order::FallBack, Order::Travel(TravelOrder::TurnBack)] {
                    session.step(Some(order));
                }
                let again = Save::of(session.world(), "", 0).to_text();
                prop_assert!(load(&again, &mut found).is_some(), "{}", found);
            }
            None => prop_assert!(found.to_string().contains("test.save.ron")),
        }
    }
}

#[test]
fn a_missing_field_takes_its_default_with_a_note() {
    /// The fields that a save leaves out while they have their default, so that they cannot be missed.
    const SPARSE: &[&str] = &["reactions_used", "placed_by"];
    let run = &SKIRMISHES[0];
    let text = run.save_after(run.busy_step());
    let lines: Vec<_> = text.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut tried = BTreeSet::new();
    for (i, line) in lines.iter().enumerate() {
        let field = line
            .trim_start()
            .split_once(':')
            .map_or("", |(field, _)| field);
        // What a copied file is called, and what it holds, can have no default.
        if !field.starts_with(char::is_alphabetic)
            || !tried.insert((indent(line), field))
            || (indent(line) > 8 && text.find(line) > text.find("setup:"))
        {
            continue;
        }
        let length = match line.ends_with(',') {
            true => 1,
            false => {
                2 + lines[i + 1..]
                    .iter()
                    .position(|it| indent(it) == indent(line))
                    .unwrap()
            }
        };
        let mut found = Diagnostics::default();
        let session = load(
            &[&lines[..i], &lines[i + length..]].concat().join("\n"),
            &mut found,
        );
        if ["setup", "files", "road", "index", "s"].contains(&field) {
            assert!(
                found
                    .to_string()
                    .contains(&format!("the field `{field}` is missing"))
            );
            continue;
        }
        let mut session = session.unwrap_or_else(|| panic!("without {line}: {found}"));
        play_on(&mut session, 5);
        let note = format!("{field}` is missing, and takes its default");
        assert!(
            SPARSE.contains(&field) || found.to_string().contains(&note),
            "{line}: {found}"
        );
    }
    assert!(tried.len() > 60, "{tried:?}");
}

#[test]
fn a_unit_that_lacks_its_health_and_speed_has_those_of_its_kind() {
    let run = &SKIRMISHES[0];
    let text = run.save_after(run.busy_step());
    let warden = &run.states[run.busy_step()].battle.as_ref().unwrap()[UnitId(0)];
    let text = text
        .replace(
            &format!("\"warden\", health: {},", warden.health),
            "\"warden\",",
        )
        .replacen(&format!(" speed: {},", warden.speed), "", 1);
    let warden = valid(|found| load(&text, found)).field().unwrap()[UnitId(0)].clone();
    let kind = &run.setup.loaded.content.units[&warden.kind];
    assert_eq!((warden.health, warden.speed), (kind.health, kind.speed));
}

#[test]
fn a_save_that_is_newer_misspelt_or_impossible_is_refused_with_the_cause() {
    let run = &SKIRMISHES[0];
    let text = run.save_after(run.busy_step());
    for (from, to, fault) in [
        (
            "version: 3,",
            "version: 7, weather: Fog,",
            "this file is version 7, from a newer Barrowmarch",
        ),
        ("lull:", "lul:", "unknown field `lul`; did you mean `lull`?"),
        (
            "kind: \"jotunn\"",
            "kind: \"jotun\"",
            "unknown kind `jotun`; did you mean `jotunn`?",
        ),
        (
            "now: ",
            "now: 40000000",
            "`now` must be a number from 0 to 2147483647",
        ),
        (
            "\"W...#",
            "\"W..#",
            "the copy of a level, world or asset in this file is damaged",
        ),
    ] {
        let said = load_error(&text.replacen(from, to, 1));
        assert!(said.starts_with(fault), "{to}: {said}");
    }
}
