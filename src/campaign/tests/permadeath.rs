//! Runs that a defeat ends, and the summaries that are kept of them.

use std::fs;

use super::*;
use crate::content::Winter;

/// Returns a generated march's run, in the ambush on its one road.
fn in_a_final_fight() -> TestGame {
    let text = WORLD.replacen(
        '(',
        r#"(permadeath: true, generated: (seed: 7, winter: "first"), "#,
        1,
    );
    let scenario = Scenario::World(world(&text, &TestGame::level_text("..Wd", "")));
    let mut run = TestGame::new(loaded(content(), scenario));
    travel(&mut run, TravelOrder::GoTo(BARROW));
    run
}

fn lost_run() -> TestGame {
    let mut run = in_a_final_fight();
    for hero in 0..2 {
        run.edit(UnitId(hero), |hero| hero.health = 1);
    }
    while !run.field().phase.is_over() {
        run.pass_rounds(1);
    }
    for order in [Order::Retry, Order::FallBack] {
        run.session.step(Some(order));
        assert_eq!(run.field().phase, Phase::Over(Verdict::Defeat));
    }
    run.session.step(Some(Order::MoveOn));
    run
}

#[test]
fn a_battle_cannot_be_restarted_or_given_up() {
    let mut run = in_a_final_fight();
    run.pass_rounds(1);
    let before = run.field().clone();
    for order in [Order::Retry, Order::FallBack, Order::MoveOn] {
        run.session.step(Some(order));
        assert_eq!(*run.field(), before);
    }
}

#[test]
fn a_defeat_ends_the_run_and_its_only_autosave_says_so() {
    let (folder, mut run) = (tempfile::tempdir().unwrap(), lost_run());
    run.session
        .step(Some(Order::Travel(TravelOrder::GoTo(HOME))));
    assert_eq!(stage(&run), Stage::Lost);

    let data = DataFolder::new(Some(folder.path().into()));
    for run in [&in_a_final_fight(), &run] {
        let world = run.session.world();
        data.write_save(
            &SaveSlot::Only,
            &Save::of(world, "", 0),
            &world.resource::<RunConfig>().loaded,
        )
        .unwrap();
    }
    let [(path, _)] = &data.saves()[..] else {
        panic!("{:?}", data.saves());
    };
    assert_eq!(
        read_unchecked::<Save>(path).unwrap().state.campaign.stage,
        Stage::Lost
    );
}

#[test]
fn each_ended_march_is_kept_once_and_only_a_win_opens_the_next_winter() {
    let folder = tempfile::tempdir().unwrap();
    let data = DataFolder::new(Some(folder.path().into()));
    let keep = |run: &TestGame| {
        let world = run.session.world();
        PastMarch::of(world, 60)
            .unwrap()
            .keep(world, &data)
            .unwrap();
        Vec::from_iter(PastMarch::all(&data).into_iter().map(|(it, _)| it.unwrap()))
    };
    let open_winters = |past: &[PastMarch]| {
        let is_open = |winter: &&Winter| winter.is_open(past);
        Vec::from_iter(
            content()
                .winters
                .iter()
                .filter(is_open)
                .map(|it| it.id.to_string()),
        )
    };
    let past = keep(&lost_run());
    assert_eq!(keep(&lost_run()), past);
    assert_eq!(
        past[0].fell_at.as_deref(),
        Some("The road from home to barrow")
    );
    assert_eq!(open_winters(&past), ["first", "thaw"]);

    let mut run = in_a_final_fight();
    win(&mut run);
    assert_eq!(PastMarch::of(run.session.world(), 0), None);
    travel(&mut run, TravelOrder::GoTo(BARROW));
    run.session.step(Some(Order::EnterSite));
    win(&mut run);
    assert_eq!(open_winters(&keep(&run)), ["first", "second", "thaw"]);

    fs::write(data.marches_folder().join("torn.march.ron"), "PastMarch(").unwrap();
    assert_eq!(
        PastMarch::all(&data)
            .iter()
            .filter(|(it, _)| it.is_ok())
            .count(),
        2
    );
}

#[test]
fn a_summary_of_version_1_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v3");
    let [(Ok(past), _)] = &PastMarch::all(&DataFolder::new(Some(folder)))[..] else {
        panic!("the summary does not open");
    };
    assert_eq!((past.heroes.len(), past.permadeath), (4, true));
}
