//! Saving, loading, and what a save may hold.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::content::{Diagnostics, EmbeddedSources, GameContent, MissingFields, Report};
use crate::tactics::Controls;
use crate::testing::{folder, mutations, open, play_on, seeded, source};

/// A run by the bot that steps through its travel, and camps in the middle of each road.
pub(super) struct RecordedRun {
    pub setup: RunConfig,
    pub orders: Vec<Option<Order>>,
    /// The state after each step.
    pub states: Vec<Snapshot>,
    pub replay: Replay,
}

pub(super) fn record(loaded: LoadedScenario, most_steps: usize) -> RecordedRun {
    record_with(loaded, most_steps, |_| None)
}

/// Records a run of the bot. `interfere` may give an order in the bot's place.
fn record_with(
    loaded: LoadedScenario,
    most_steps: usize,
    mut interfere: impl FnMut(&World) -> Option<Order>,
) -> RecordedRun {
    let (mut session, mut bot) = (HeadlessSession::idle(), Bot::new(BotStyle::Fight, 3));
    session.world_mut().init_resource::<Recorder>();
    start(session.world_mut(), &loaded, 3);
    let (mut orders, mut states, mut planned) = (Vec::new(), Vec::new(), Vec::new());
    while session.campaign().stage != Stage::Won && orders.len() < most_steps {
        let journey = session.world().get_resource::<Journey>();
        if journey.is_some_and(Journey::is_travelling) && orders.len() % 97 == 50 {
            planned = vec![TravelOrder::Camp, TravelOrder::Stop];
        }
        let order = planned
            .pop()
            .map(Order::Travel)
            .or_else(|| interfere(session.world()))
            .or_else(|| bot.next_order(session.world()));
        session.step(order.clone());
        orders.push(order);
        states.push(session.snapshot());
    }
    let replay = Recorder::replay_of(session.world()).unwrap();
    RecordedRun {
        setup: RunConfig { loaded, seed: 3 },
        orders,
        states,
        replay,
    }
}

pub(super) static CAMPAIGN: LazyLock<RecordedRun> =
    LazyLock::new(|| record(open("builtin:march".as_ref()), 20_000));

/// Two small runs, one on each clock, with something of everything that a battle can hold.
pub(super) static SKIRMISHES: LazyLock<[RecordedRun; 2]> = LazyLock::new(|| {
    let level = |combat| {
        format!(
            r##"(combat: {combat}, checkpoints: [(6, 2)],
            map: ["W...#..~~..p....", "R..........d..J.", "E...#..~~..X....", "G...#..~~.....a."],
            legend: {{'W': "warden", 'R': "reaver", 'E': "ember", 'G': "gale", 'J': "jotunn", 'X': "wight", 'a': "archer",
                'd': (kind: "draugr", count: 4), 'p': (kind: "wolf", patrol: [(9, 0), (12, 3)])}},
            waves: [(when: Round(3), enemies: [(kind: "wolf", at: (0, 0))]), (when: Entering(at: (15, 0), radius: 0), enemies: [(kind: "wolf", at: (0, 0))])])"##
        )
    };
    ["Turns", "Live"].map(|combat| {
        let folder = folder(&[("a.world.ron", WORLD), ("a.level.ron", &level(combat))]);
        record(open(folder.path()), 900)
    })
});

/// A run of a site with one of every interactable, in which random orders of every sort disturb the
/// bot.
static HAMLET: LazyLock<RecordedRun> = LazyLock::new(|| {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let interfere = |world: &World| {
        let field = world.get_resource::<Battlefield>()?;
        let (unit, thing) = (UnitId(rng.random_range(0..3)), rng.random_range(0..11));
        let at = Cell::new(rng.random_range(0..12), rng.random_range(0..4));
        let heading = (at.centre() - field[unit].position()).normalize_or_zero();
        let controls = Controls {
            heading,
            jump: rng.random(),
            fire: rng.random_bool(0.3).then_some(at.centre()),
        };
        Some(match rng.random_range(0..150) {
            0..3 => Order::Battle(BattleOrder::Steer { unit, controls }),
            3 => Order::Battle(BattleOrder::HoldPosition {
                unit,
                at: rng.random_bool(0.5).then_some(at),
            }),
            4 => Order::Site(SiteOrder::Use { unit, thing }),
            _ => return None,
        })
    };
    record_with(
        open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1-site")),
        3000,
        interfere,
    )
});

/// Returns `state` as a load would, and fails unless it passes every check that a loaded save must.
pub(super) fn restored(mut state: Snapshot, config: &RunConfig) -> Snapshot {
    let mut report = Report::default();
    state.validate("state", config, &MissingFields::default(), &mut report);
    valid(|found| report.finish(&source("()"), found).then_some(state))
}

fn resumed(config: &RunConfig, state: Snapshot) -> HeadlessSession {
    let mut session = HeadlessSession::idle();
    resume(session.world_mut(), config, state);
    session
}

impl RecordedRun {
    fn save_after(&self, step: usize) -> String {
        let session = resumed(&self.setup, self.states[step].clone());
        Save::of(session.world(), "Test", 75).to_text()
    }

    /// Returns the first step in which an attack is telegraphed, so that the battle is well under
    /// way.
    fn busy_step(&self) -> usize {
        let is_busy = |field: &Battlefield| !field.telegraphs.is_empty();
        self.states
            .iter()
            .position(|state| state.battle.as_ref().is_some_and(is_busy))
            .unwrap()
    }
}

fn load(text: &str, found: &mut Diagnostics) -> Option<HeadlessSession> {
    let source = found.keep(Source::decode("test.save.ron", text.as_bytes()))?;
    let (save, config) = Save::read(&source, found)?;
    Some(resumed(&config, save.state))
}

/// Saves a run as text, and loads that. It fails on any error or missing field.
pub(super) fn reloaded(session: &HeadlessSession) -> HeadlessSession {
    let mut found = Diagnostics::default();
    let loaded = load(&Save::of(session.world(), "", 0).to_text(), &mut found);
    assert!(
        !found.has_errors() && !found.to_string().contains("missing"),
        "{found}"
    );
    loaded.unwrap()
}

fn load_error(text: &str) -> String {
    let mut found = Diagnostics::default();
    assert!(load(text, &mut found).is_none());
    found.0[0].message.clone()
}

#[test]
fn every_step_of_a_run_is_fit_to_save_and_the_next_follows_from_it_alone() {
    let mut moments = BTreeSet::new();
    for run in SKIRMISHES.iter().chain([&*CAMPAIGN, &*HAMLET]) {
        for (step, order) in run.orders.iter().enumerate().skip(1) {
            let state = restored(run.states[step - 1].clone(), &run.setup);

            let phase = state
                .battle
                .as_ref()
                .map(|field| (field.combat, field.phase));
            let navigation = state.journey.as_ref().map(|journey| journey.navigation);
            moments.insert(format!(
                "{:?} {phase:?} {navigation:?}",
                state.campaign.stage
            ));
            let units = state.battle.iter().flat_map(|field| field.heroes());
            moments.extend(units.filter_map(|hero| {
                Some(format!(
                    "{:?}",
                    hero.motion
                        .direct_control
                        .as_ref()?
                        .kinematics
                        .air
                        .map(|_| "Air")
                ))
            }));
            moments.extend(state.campaign.room.as_ref().map(|_| "Room".into()));
            let mut session = resumed(&run.setup, state);
            session.step(order.clone());
            assert!(session.snapshot() == run.states[step], "step {step}");
        }
    }
    for moment in [
        "Traveling",
        "PartyResting",
        "Ambush",
        "Party)",
        "HordeStrikes",
        "(Live, Live)",
        "(Turns, Live)",
        "Over",
        "Air",
        "Room",
    ] {
        assert!(
            moments.iter().any(|seen| seen.contains(moment)),
            "never {moment}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_run_that_is_cut_saved_and_loaded_ends_in_the_same_state(run in 0..4usize, cuts in prop::collection::vec(any::<Index>(), 1..6)) {
        let run = [&SKIRMISHES[0], &SKIRMISHES[1], &*CAMPAIGN, &*HAMLET][run];
        let cuts: BTreeSet<_> = cuts.iter().map(|cut| cut.index(run.orders.len())).collect();
        let mut session = HeadlessSession::new(&run.setup.loaded, run.setup.seed);
        for (step, order) in run.orders.iter().enumerate() {
            if cuts.contains(&step) {
                let mut found = Diagnostics::default();
                session = load(&Save::of(session.world(), "", 0).to_text(), &mut found).unwrap();
                prop_assert_eq!(found, Diagnostics::default());
            }
            session.step(order.clone());
        }
        prop_assert_eq!(&session.snapshot(), run.states.last().unwrap());
    }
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

#[test]
fn a_save_outlives_its_files_and_can_say_what_became_of_them() {
    let ghoul = r#"(id: "ghoul", name: "Ghoul", model: "wolf", health: 30, speed: 2, skills: ["bite"], brain: (sight: 3, dormant: "sleep", engaged: "horde"))"#;
    let level = TestGame::level_text("..W..d", "").replace("draugr", "ghoul");
    let files = folder(&[
        ("a.world.ron", WORLD),
        ("a.level.ron", &level),
        ("assets/ghoul.unit.ron", ghoul),
    ]);
    let run = record(open(files.path()), 200);
    let step = run
        .states
        .iter()
        .position(|state| state.battle.is_some())
        .unwrap()
        + 2;
    let (text, before) = (run.save_after(step), EmbeddedSources::of(&run.setup.loaded));

    fs::write(
        files.path().join("a.level.ron"),
        level.replace("ghoul", "wolf"),
    )
    .unwrap();
    fs::remove_file(files.path().join("assets/ghoul.unit.ron")).unwrap();
    assert_eq!(
        before.changes(&EmbeddedSources::of(&open(files.path()))),
        [
            "a.level.ron has been edited",
            "ghoul.unit.ron is no longer used"
        ]
    );
    drop(files);
    let session = valid(|found| load(&text, found));
    assert_eq!(session.snapshot(), run.states[step]);
    assert_eq!(
        session.field().unwrap().all_units()[2].kind.as_str(),
        "ghoul"
    );
}

#[test]
fn a_save_names_its_place() {
    let places: BTreeSet<_> = CAMPAIGN
        .states
        .iter()
        .step_by(7)
        .map(|state| Save::of(resumed(&CAMPAIGN.setup, state.clone()).world(), "", 0).place)
        .collect();
    for place in [
        "The road from Skarvik to Cold Ford",
        "The road from Cold Ford to The Doorway, camping",
        "Cold Ford, round 2",
        "Elvik, exploring",
    ] {
        assert!(places.contains(place), "{place} is not among {places:?}");
    }
}

#[test]
fn a_save_plays_by_its_own_copy_of_the_games_rules() {
    let today = open("builtin:ford".as_ref());
    let text = Save::of(HeadlessSession::new(&today, 1).world(), "", 0).to_text();
    let health = today.content.units[&"wolf".into()].health;

    // This is the save that a game with tougher wolves would have written.
    let (before, wolf) = text.split_at(text.find("wolf.unit.ron").unwrap());
    let tougher =
        before.to_owned() + &wolf.replacen(&format!("health: {health},"), "health: 77,", 1);
    let mut found = Diagnostics::default();
    let session = load(&tougher, &mut found).unwrap();
    assert_eq!(
        session.world().resource::<GameContent>().units[&"wolf".into()].health,
        77
    );
    assert!(
        found
            .to_string()
            .contains("the copy of the rules in this file has been edited")
    );

    let kept = &session.world().resource::<RunConfig>().loaded;
    assert_eq!(
        EmbeddedSources::of(kept).changes(&EmbeddedSources::of(&today)),
        ["This game's own rules differ in 1 file"]
    );
    let again = valid(|found| load(&Save::of(session.world(), "", 0).to_text(), found));
    assert_eq!(
        again.world().resource::<GameContent>().units[&"wolf".into()].health,
        77
    );
}

#[test]
fn a_save_of_version_1_opens_whole_and_plays_on() {
    let (text, mut found) = (
        include_str!("../../../tests/fixtures/v1-made/ambushed.save.ron"),
        Diagnostics::default(),
    );
    let mut session = load(text, &mut found).unwrap();
    assert!(!found.to_string().contains("is missing"), "{found}");
    let field = session.field().unwrap();
    assert_eq!(
        (
            field.round(),
            field.heroes().count(),
            field.enemies().count()
        ),
        (2, 4, 6)
    );
    play_on(&mut session, 2000);
    assert!(session.campaign().tally.battles > 0);
}
