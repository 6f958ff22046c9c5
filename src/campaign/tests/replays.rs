//! Recording runs, and playing them back.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;

use super::saves::{CAMPAIGN, SKIRMISHES};
use super::*;
use crate::campaign::csv_recorder::escape_cell;
use crate::content::Diagnostics;
use crate::testing::{folder, mutations, open, play_on, seeded, source};

fn read(text: &str) -> (Replay, RunConfig) {
    valid(|found| Replay::read(&source(text), found))
}

fn recording(loaded: &LoadedScenario) -> HeadlessSession {
    let mut session = HeadlessSession::idle();
    session.world_mut().init_resource::<Recorder>();
    start(session.world_mut(), loaded, 1);
    session
}

#[test]
fn a_replay_of_the_whole_campaign_ends_in_its_state() {
    let ((replay, config), mut session) =
        (read(&CAMPAIGN.replay.to_text()), HeadlessSession::idle());
    assert_eq!(session.verify(replay, &config), None);
    assert_eq!(&session.snapshot(), CAMPAIGN.states.last().unwrap());
}

#[test]
fn a_changed_order_is_found_at_its_very_step() {
    for run in SKIRMISHES.iter() {
        let mut replay = run.replay.clone();
        let matters =
            |(_, order): &(_, Order)| matches!(order, Order::Battle(BattleOrder::UseSkill { .. }));
        let (step, _) = replay
            .orders
            .remove(replay.orders.iter().position(matters).unwrap());
        let divergence = HeadlessSession::idle().verify(replay, &run.setup).unwrap();
        assert_eq!(divergence.step, step);
        assert!(
            divergence
                .to_string()
                .starts_with(&format!("step {step} is the first that differs"))
        );
    }
}

#[test]
fn waiting_for_the_player_is_left_out_and_a_loaded_run_replays_from_its_save() {
    let mut session = recording(&open("builtin:ford".as_ref()));
    play_on(&mut session, 15);
    let (config, state) = (
        session.world().resource::<RunConfig>().clone(),
        session.snapshot(),
    );
    resume(session.world_mut(), &config, state);
    for _ in 0..3 {
        (0..1000).for_each(|_| drop(session.step(None)));
        session.step(Some(Order::Battle(BattleOrder::EndTurn)));
    }
    let (replay, config) = read(&Recorder::replay_of(session.world()).unwrap().to_text());
    assert!(
        replay.steps() < 60 && replay.orders.len() == 3,
        "{}",
        replay.steps()
    );
    let mut again = HeadlessSession::idle();
    assert_eq!(
        (again.verify(replay, &config), again.snapshot()),
        (None, session.snapshot())
    );
}

#[test]
fn a_panic_leaves_a_replay_that_panics_at_the_same_step() {
    let with_a_fault = |mut session: HeadlessSession| {
        let fault = |field: Res<Battlefield>| assert!(field.round() < 3, "a planted fault");
        let schedules = &mut session.world_mut().resource_mut::<Schedules>();
        schedules.add_systems(Step, fault.in_set(StepSystems::Progress));
        session
    };
    let root = folder(&[]);
    let data = DataFolder::new(Some(root.path().into()));
    let mut session = with_a_fault(recording(&open("builtin:ford".as_ref())));
    session
        .world()
        .resource::<Recorder>()
        .save_on_panic(data.clone());
    assert!(catch_unwind(AssertUnwindSafe(|| play_on(&mut session, 200))).is_err());

    let (replay, config) = read(&fs::read_to_string(&data.replays()[0].0).unwrap());
    assert_eq!(replay.panic.as_deref(), Some("a planted fault"));
    let (steps, mut again) = (replay.steps(), with_a_fault(HeadlessSession::idle()));
    assert!(catch_unwind(AssertUnwindSafe(|| again.verify(replay, &config))).is_err());
    assert_eq!(again.world().resource::<ReplayPlayer>().step, steps);
    assert_eq!(again.snapshot(), session.snapshot());
}

/// Mangles replays without their checks, which would stop each at its first mangled order.
fn mangled_replays() -> impl Strategy<Value = String> {
    prop::strategy::Union::new(SKIRMISHES.iter().map(|run| {
        let mut replay = run.replay.clone();
        replay.orders.retain(|&(step, _)| step < 200);
        let text = replay.to_text();
        let config = text[text.find("    setup: (").unwrap()..].to_owned();
        mutations(&text[..text.find("    checks:").unwrap()])
            .prop_map(move |orders| orders + &config)
    }))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_mangled_replay_either_runs_to_its_end_or_says_what_is_wrong(text in mangled_replays()) {
        let mut found = Diagnostics::default();
        match Replay::read(&source(&text), &mut found) {
            Some((replay, config)) => prop_assert_eq!(HeadlessSession::idle().verify(replay, &config), None),
            None => prop_assert!(found.to_string().contains("test.ron")),
        }
    }
}

#[test]
fn text_from_a_level_is_never_a_formula_or_a_number_in_a_spreadsheet() {
    for (name, cell) in [
        ("Cold Ford", "Cold Ford"),
        ("Ærø", "Ærø"),
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("\t-2", "' -2"),
        ("＋1", "'＋1"),
        ("007", "'007"),
        ("a;=1+1\n=2", "a;'=1+1 =2"),
    ] {
        assert_eq!(escape_cell(name), cell);
    }
}
