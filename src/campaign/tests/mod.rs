//! Tests of whole runs, and the helpers that they share.

mod bad_saves;
mod chains;
mod difficulty;
mod fixtures;
mod joins;
mod permadeath;
mod relics;
mod replays;
mod rewinding;
mod road;
mod save_slots;
mod saves;
mod sites;
mod soak;
mod visits;

use std::path::Path;
use std::time::Duration;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};

use super::*;
use crate::content::{Difficulty, LocationId, Source};
use crate::grid::Cell;
use crate::overworld::PartyPlace;
use crate::tactics::{Battlefield, Phase, UnitId, Verdict};
use crate::testing::{TestGame, content, level, loaded, valid, world};

const WORLD: &str = r#"(start: "home", party: ["warden", "gale"],
    locations: [(id: "home", at: (0, 0)), (id: "barrow", at: (20, 0), level: "a")],
    roads: [(from: "home", to: "barrow", via: [(6, 3)], encounters: [Placed(at: 0.4, level: "a")])])"#;
const HOME: LocationId = LocationId(0);
const BARROW: LocationId = LocationId(1);

fn journey(run: &TestGame) -> Journey {
    run.session.world().resource::<Journey>().clone()
}

fn stage(run: &TestGame) -> Stage {
    run.session.campaign().stage
}

/// Gives an order, and steps until the party is neither travelling nor resting.
fn travel(run: &mut TestGame, order: TravelOrder) {
    run.session.step(Some(Order::Travel(order)));
    while !journey(run).navigation.is_halted() {
        run.session.step(None);
    }
}

/// Returns a run that has just been ambushed. Every battle in it is one draugr, beside the warden.
fn ambushed() -> TestGame {
    let scenario = Scenario::World(world(WORLD, &TestGame::level_text("..Wd", "")));
    let mut run = TestGame::new(loaded(content(), scenario));
    travel(&mut run, TravelOrder::GoTo(BARROW));
    run
}

fn win(run: &mut TestGame) {
    run.use_skill("strike", 3, 0).unwrap();
    run.session.step(Some(Order::MoveOn));
}

#[test]
fn the_step_has_no_ambiguous_order() {
    let mut app = App::new();
    app.add_plugins(plugin);
    let built = app.world_mut().schedule_scope(Step, |world, schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        schedule.initialize(world).map(|_| ())
    });
    assert!(built.is_ok(), "{built:?}");
}

#[test]
fn after_an_ambush_the_party_stands_at_the_same_t_with_its_goal_remembered() {
    let mut run = ambushed();
    assert!(matches!(stage(&run), Stage::Battle(Fight::Ambush(_))));
    let before = journey(&run);
    assert!(matches!(before.place, PartyPlace::OnRoad { t, .. } if t > 0.0));

    // Nothing moves the party while it fights.
    run.session.step(Some(Order::Travel(TravelOrder::GoOn)));
    win(&mut run);
    assert_eq!((stage(&run), journey(&run)), (Stage::Overworld, before));
    travel(&mut run, TravelOrder::GoOn);
    assert_eq!(journey(&run).place, PartyPlace::At(BARROW));
}

#[test]
fn the_worlds_party_takes_the_levels_cells_and_the_nearest_free_ones() {
    let run = ambushed();
    let heroes: Vec<_> = run
        .field()
        .heroes()
        .map(|hero| (hero.kind.as_str(), hero.cell()))
        .collect();
    assert_eq!(
        heroes,
        [("warden", Cell::new(2, 0)), ("gale", Cell::new(1, 0))]
    );
}

#[test]
fn wounds_and_spent_uses_last_until_a_camp_and_the_fallen_get_up() {
    let mut run = ambushed();
    run.use_skill("mend", 2, 0).unwrap();
    run.edit(UnitId(0), |warden| warden.health = 9);
    run.edit(UnitId(1), |gale| gale.health = 0);
    win(&mut run);
    travel(&mut run, TravelOrder::GoOn);

    let on_entering = |run: &mut TestGame| {
        run.session.step(Some(Order::EnterSite));
        let [warden, gale] = [0, 1].map(|id| run.field()[UnitId(id)].clone());
        let mends = run.skills_of(gale.id)[2].1;
        run.session.step(Some(Order::FallBack));
        (warden.health, gale.health, mends)
    };
    assert_eq!(on_entering(&mut run), (9, 7, Some(2)));
    travel(&mut run, TravelOrder::Camp);
    assert_eq!(on_entering(&mut run), (56, 26, Some(3)));
}

#[test]
fn a_defeat_can_be_retried_from_the_start_of_the_battle() {
    let mut run = ambushed();
    // A battle opens in its first step, as it does in the step of a retry.
    run.session.step(None);
    let start = run.session.snapshot();
    run.pass_rounds(100);
    assert_eq!(run.field().phase, Phase::Over(Verdict::Defeat));
    run.session.step(Some(Order::MoveOn));
    assert!(
        matches!(stage(&run), Stage::Battle(_)),
        "a defeat cannot be walked away from"
    );
    run.session.step(Some(Order::Retry));
    assert_eq!(run.session.snapshot(), start);
}

#[test]
fn falling_back_returns_to_the_last_location_and_the_ambush_still_waits() {
    let mut run = ambushed();
    run.session.step(Some(Order::FallBack));
    assert_eq!(
        (stage(&run), journey(&run).place),
        (Stage::Overworld, PartyPlace::At(HOME))
    );
    travel(&mut run, TravelOrder::GoTo(BARROW));
    assert!(matches!(stage(&run), Stage::Battle(Fight::Ambush(_))));
}

#[test]
fn clearing_every_site_wins_the_world() {
    let mut run = ambushed();
    win(&mut run);
    travel(&mut run, TravelOrder::GoOn);
    run.session.step(Some(Order::EnterSite));
    win(&mut run);
    assert_eq!(
        (stage(&run), run.session.campaign().tally.battles),
        (Stage::Won, 2)
    );
}

#[test]
fn the_bot_finishes_the_campaign_with_every_skill_and_a_seed_always_plays_the_same() {
    let loaded = LoadedScenario {
        difficulty: Difficulty::Easy,
        ..valid(|found| LoadedScenario::open(Path::new("builtin:march"), found))
    };
    let play = |seed| {
        let mut session = HeadlessSession::idle();
        let verdict = session.play_out(&loaded, seed, Some(BotStyle::Fight), 500, |_, _, _| {
            Ok::<_, ()>(())
        });
        assert_eq!(verdict, Ok(Some(Verdict::Victory)), "seed {seed}");
        let known = session
            .campaign()
            .party
            .iter()
            .map(|hero| hero.known_skills(&loaded.content).len());

        assert_eq!(known.collect::<Vec<_>>(), [5, 5, 5, 6]);
        session.snapshot()
    };
    assert_eq!(play(1), play(1));
}

#[test]
fn points_buy_feats_that_go_into_battle_and_can_be_taken_back() {
    let mut run = ambushed();
    run.session.step(Some(Order::FallBack));
    let mut set = |hero, feat: &str, taken| {
        run.session.step(Some(Order::SetFeat {
            hero,
            feat: feat.into(),
            taken,
        }));
        run.session
            .campaign()
            .party
            .iter()
            .map(|hero| hero.feats.len())
            .collect::<Vec<_>>()
    };
    assert_eq!(set(0, "squall", true), [0, 0], "it is not the warden's");
    assert_eq!(set(9, "squall", true), [0, 0]);
    assert_eq!(set(0, "thunderclap", true), [1, 0]);
    assert_eq!(set(1, "second_wind", true), [1, 0], "there was one point");
    assert_eq!(set(0, "thunderclap", false), [0, 0]);
    assert_eq!(set(1, "second_wind", true), [0, 1]);
    travel(&mut run, TravelOrder::GoTo(BARROW));
    assert_eq!(run.skills_of(UnitId(1))[2].1, Some(5));
}

#[test]
fn the_bot_can_weigh_a_skill_that_hits_what_it_summons() {
    let skill = r#"(id: "strike", name: "Call", targeting: Cone(range: 3, angle: 90), sequence: [Summon(kind: "wolf", count: 2), Knock(cells: 2)])"#;
    let run = TestGame::with_assets(
        &[("a.skill.ron", skill)],
        &TestGame::level_text("Wd.....", ""),
    );
    assert!(
        Bot::new(BotStyle::Fight, 1)
            .next_order(run.session.world())
            .is_some()
    );
}

#[test]
fn falling_back_undoes_the_battles_since_the_last_stop_whole() {
    let twice = WORLD.replace(
        "encounters: [",
        "encounters: [Placed(at: 0.2, level: \"a\"), ",
    );
    let scenario = Scenario::World(world(&twice, &TestGame::level_text("..Wd", "")));
    let mut run = TestGame::new(loaded(content(), scenario));
    let rested = run.session.campaign().party.clone();
    travel(&mut run, TravelOrder::GoTo(BARROW));
    run.pass_rounds(1);
    win(&mut run);
    travel(&mut run, TravelOrder::GoOn);
    run.session.step(Some(Order::FallBack));
    let campaign = run.session.campaign();
    assert_eq!(
        (&campaign.party, campaign.tally.battles, journey(&run).place),
        (&rested, 0, PartyPlace::At(HOME))
    );
}

#[test]
fn a_live_fight_gives_the_same_state_at_30_60_and_144_frames_a_second() {
    const TICKS: u32 = 300;

    #[derive(Resource)]
    struct Ending(Snapshot);

    // The objective keeps the fight going for as long as it is watched.
    let fields = "combat: Live, objective: Hold(at: (2, 1), radius: 8, rounds: 20)";
    let picture = ".....#...ddd.. WR.......ddwJ. EG...#...dda..";
    let loaded = loaded(
        content(),
        Scenario::Level(level(&TestGame::level_text(picture, fields))),
    );
    let play_at = |frames_a_second: u32| {
        let (mut app, mut steps) = (App::new(), 0);
        app.insert_non_send(Bot::new(BotStyle::Fight, 1));
        let before_a_step = move |world: &mut World| {
            steps += 1;
            if steps == TICKS + 1 {
                world.insert_resource(Ending(Snapshot::of(world)));
            }
            let mut bot = world.remove_non_send::<Bot>().unwrap();
            let order = bot.next_order(world);
            world.insert_non_send(bot);
            world.resource_mut::<Queue<Order>>().extend(order);
        };
        app.add_plugins((TimePlugin, plugin, step::real_time_plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / frames_a_second,
            ))
            .add_systems(FixedPreUpdate, before_a_step);
        start(app.world_mut(), &loaded, 1);
        let mut frames = 0_u32;
        while !app.world().contains_resource::<Ending>() {
            app.update();
            frames += 1;
        }
        assert!(
            frames.abs_diff(10 * frames_a_second) < 10,
            "{frames} frames"
        );
        app.world_mut().remove_resource::<Ending>().unwrap().0
    };
    let endings = [30, 60, 144, 7].map(play_at);
    let field = endings[0].battle.as_ref().unwrap();
    assert!(field.now.0 == TICKS && field.all_units().iter().any(|unit| !unit.is_alive()));
    assert!(endings.iter().all(|ending| *ending == endings[0]));
}
