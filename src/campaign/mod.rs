//! One run of the game: the party, its progress, and the transitions between overworld and battle.
//!
//! [`plugin`] is the whole simulation. Give it [`Order`]s, run [`Step`], and read the outcomes,
//! which are Bevy messages.

mod bot;
mod csv_recorder;
mod forecast;
mod headless;
mod hot_reload;
mod loading_zones;
mod past_marches;
mod persistent_objects;
mod progress;
mod replay;
mod rewards;
mod rewind;
mod road_events;
mod save;
#[cfg(test)]
mod tests;
mod transitions;

use bevy::prelude::*;
pub(crate) use bot::{Bot, BotStyle};
pub(crate) use csv_recorder::CsvRecorder;
pub(crate) use forecast::{Forecast, ForecastWorker, Forecaster, Situation};
pub(crate) use headless::HeadlessSession;
pub(crate) use past_marches::PastMarch;
pub(crate) use rewind::{TurnStart, may_rewind};

pub(crate) use progress::{ActiveScenario, Campaign, Fight, Stage};
pub(crate) use replay::{Recorder, Replay, ReplayPlayer};
pub(crate) use save::data_folder::{DataFolder, SaveSlot, read_unchecked, slug};
pub(crate) use save::snapshot::Snapshot;
pub(crate) use save::{RunFile, Save};
use serde::{Deserialize, Serialize};
pub(crate) use transitions::initial_battle;

use crate::ai;
use crate::content::{Feat, GameContent, Id, LoadedScenario, Relic, Scenario};
use crate::overworld::{self, Atlas, Journey, TravelOrder, TravelOutcome};
use crate::site::{self, SiteOrder, SiteOutcome};
use crate::step::{self, Queue, Step, StepSystems};
use crate::tactics::{self, BattleOrder, Outcome};

/// The whole simulation.
pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((core_plugin, travel_plugin, battle_plugin, ai::enemy_plugin));
}

/// What every other part needs: the schedule, the orders and their outcomes, and replays.
pub(crate) fn core_plugin(app: &mut App) {
    app.add_plugins((step::plugin, replay::plugin, csv_recorder::plugin))
        .init_resource::<Queue<Order>>()
        .init_resource::<progress::OrderDropped>()
        .init_resource::<Queue<TravelOrder>>()
        .init_resource::<Queue<BattleOrder>>()
        .init_resource::<Queue<SiteOrder>>()
        .add_message::<TravelOutcome>()
        .add_message::<Outcome>()
        .add_message::<SiteOutcome>()
        .add_systems(
            Step,
            progress::dispatch_order
                .run_if(resource_exists::<Campaign>)
                .in_set(StepSystems::Dispatch),
        );
}

/// Travel on the overworld, and what it does to the campaign.
pub(crate) fn travel_plugin(app: &mut App) {
    app.add_plugins(overworld::plugin).add_systems(
        Step,
        (
            progress::heal_after_camp,
            progress::lock_roads.run_if(resource_exists_and_changed::<Campaign>),
        )
            .chain()
            .distributive_run_if(resource_exists::<Atlas>)
            .in_set(StepSystems::Progress),
    );
}

/// Battles and sites, and the transitions into them. Enemies only act with [`ai::enemy_plugin`].
pub(crate) fn battle_plugin(app: &mut App) {
    app.add_plugins((tactics::plugin, ai::plugin, site::plugin, rewind::plugin))
        .add_systems(
            Step,
            (
                transitions::begin_ambush,
                transitions::go_through_door.run_if(resource_exists::<site::Site>),
                loading_zones::cross_into_joined_level.run_if(loading_zones::is_in_a_joined_level),
            )
                .chain()
                .in_set(StepSystems::Transitions),
        );
}

/// All that a player, or the bot in a player's place, can ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    Travel(TravelOrder),
    EnterSite,
    Battle(BattleOrder),
    Site(SiteOrder),
    /// Spends a point on a feat, or takes the point back. `hero` is an index into the party.
    SetFeat {
        hero: usize,
        feat: Id<Feat>,
        taken: bool,
    },
    /// Starts the battle over.
    Retry,
    /// Gives the battle up, and goes back to the last location that the party stopped on.
    FallBack,
    /// Leaves a battle that has been won, or stays if its doors lead to levels that are not yet
    /// won. After a defeat that is final, it ends the run.
    MoveOn,
    /// Leaves a site while no enemy is alert. Dead enemies stay dead.
    Leave,
    /// Hands a relic from one hero to another, by their indices in the party.
    PassRelic {
        relic: Id<Relic>,
        from: usize,
        to: usize,
    },
    /// Takes back all that the party has done in this turn, once in a battle.
    RewindTurn,
    /// Takes one of the relics that a victory has put on offer.
    TakeReward(Id<Relic>),
    /// Makes a choice at the event on the road, by its index among all the event's choices.
    Choose(usize),
}

/// What a run is played with: its scenario and its seed.
#[derive(Resource, Clone)]
pub(crate) struct RunConfig {
    pub loaded: LoadedScenario,
    pub seed: u64,
}

impl Snapshot {
    fn initial(loaded: &LoadedScenario, seed: u64) -> Self {
        let journey = match &loaded.scenario {
            Scenario::World(map) => Some(Journey::through(map, seed)),
            Scenario::Level(_) => None,
        };
        Self {
            campaign: Campaign::new(loaded),
            journey,
            ..default()
        }
    }
}

/// Begins a run, in place of any that is under way.
pub(crate) fn start(world: &mut World, loaded: &LoadedScenario, seed: u64) {
    run_from(
        world,
        &RunConfig {
            loaded: loaded.clone(),
            seed,
        },
        None,
    );
}

/// Begins a run from a snapshot, which must have been validated against `config`.
pub(crate) fn resume(world: &mut World, config: &RunConfig, snapshot: Snapshot) {
    run_from(world, config, Some(snapshot));
}

fn run_from(world: &mut World, config: &RunConfig, snapshot: Option<Snapshot>) {
    stop(world);
    if let Some(recorder) = world.get_resource::<Recorder>() {
        recorder.begin(config, snapshot.clone());
    }
    if let Some(mut csv) = world.get_resource_mut::<CsvRecorder>() {
        csv.begin_run();
    }
    let RunConfig { loaded, seed } = config;
    let Snapshot {
        campaign,
        journey,
        battle,
        site,
        turn_start,
    } = snapshot.unwrap_or_else(|| Snapshot::initial(loaded, *seed));
    let stage = campaign.stage;
    world.insert_resource(config.clone());
    world.insert_resource(GameContent(loaded.content.clone()));
    world.insert_resource(ActiveScenario::of(loaded));
    if let (Scenario::World(map), Some(journey)) = (&loaded.scenario, journey) {
        let mut atlas = Atlas::new(map.clone());
        atlas.lock_roads(&campaign.story.flags);
        world.insert_resource(atlas);
        world.insert_resource(journey);
    }
    world.insert_resource(campaign);
    match (battle, stage) {
        (Some(field), Stage::Battle(fight)) => {
            transitions::enter_battle(world, fight, field, site);
            if let Some(start) = turn_start {
                world.insert_resource(*start);
            }
        }
        (None, Stage::Battle(fight)) => transitions::begin_battle(world, fight),
        _ => {}
    }
}

pub(crate) fn stop(world: &mut World) {
    world
        .get_resource::<Recorder>()
        .inspect(|recorder| recorder.end());
    ai::despawn_ai_entities(world);
    world.remove_resource::<ReplayPlayer>();
    world.remove_resource::<RunConfig>();
    world.remove_resource::<Campaign>();
    transitions::exit_battle(world);
    world.remove_resource::<Journey>();
    world.remove_resource::<Atlas>();
    world.resource_mut::<Queue<Order>>().clear();
    clear_outcomes(world);
}

/// Drops every outcome message of the rules, whether or not it has been read.
pub(crate) fn clear_outcomes(world: &mut World) {
    world.resource_mut::<Messages<Outcome>>().clear();
    world.resource_mut::<Messages<SiteOutcome>>().clear();
    world.resource_mut::<Messages<TravelOutcome>>().clear();
}
