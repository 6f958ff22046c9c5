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
use crate::testing::{folder, open, play_on, seeded, source};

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
pub(super) static HAMLET: LazyLock<RecordedRun> = LazyLock::new(|| {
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
    pub fn save_after(&self, step: usize) -> String {
        let session = resumed(&self.setup, self.states[step].clone());
        Save::of(session.world(), "Test", 75).to_text()
    }

    /// Returns the first step in which an attack is telegraphed, so that the battle is well under
    /// way.
    pub fn busy_step(&self) -> usize {
        let is_busy = |field: &Battlefield| !field.telegraphs.is_empty();
        self.states
            .iter()
            .position(|state| state.battle.as_ref().is_some_and(is_busy))
            .unwrap()
    }
}

pub(super) fn load(text: &str, found: &mut Diagnostics) -> Option<HeadlessSession> {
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
