//! One run of the game: the party, its progress, and the passage between overworld and battle.
//!
//! [`plugin`] is the whole simulation. Give it [`Order`]s, run [`Step`], and read the outcomes.

mod bot;
mod data_folder;
mod figures;
mod memory;
mod party;
mod passage;
mod progress;
mod replay;
mod restore;
mod revision;
mod save;
mod session;
mod snapshot;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use bot::{Bot, Style};
pub(crate) use data_folder::{DataFolder, Slot, peek, slug};
pub(crate) use figures::Figures;
pub(crate) use party::Hero;
pub(crate) use passage::opening;
pub(crate) use progress::{Campaign, Fight, Playing, Stage};
pub(crate) use replay::{Projector, Recorder, Replay};
pub(crate) use save::{Record, Save};
pub(crate) use session::{Session, take_outcomes};
pub(crate) use snapshot::Snapshot;

use crate::ai;
use crate::content::{Id, Loaded, Rulebook, Scenario};
use crate::overworld::{self, Atlas, Journey, TravelOrder, TravelOutcome};
use crate::site::{self, SiteOrder};
use crate::step::{self, Queue, Step, StepSystems};
use crate::tactics::{self, BattleOrder, Outcome};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        step::plugin,
        tactics::plugin,
        ai::plugin,
        site::plugin,
        overworld::plugin,
        replay::plugin,
        figures::plugin,
    ))
    .init_resource::<Queue<Order>>()
    .init_resource::<Queue<News>>()
    .add_systems(
        Step,
        (
            progress::dispatch.in_set(StepSystems::Dispatch),
            (
                progress::follow_travel,
                passage::go_through_door.run_if(resource_exists::<site::Site>),
                progress::lock_roads.run_if(
                    resource_exists::<Atlas>.and_then(resource_exists_and_changed::<Campaign>),
                ),
            )
                .chain()
                .in_set(StepSystems::Progress),
        )
            .distributive_run_if(resource_exists::<Campaign>),
    );
}

/// All that a player, or the bot in a player's place, can ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    Travel(TravelOrder),
    EnterSite,
    Battle(BattleOrder),
    Site(SiteOrder),
    /// Spends a point on a feat, or takes the point back. `hero` is a place in the party.
    SetFeat {
        hero: usize,
        feat: Id,
        taken: bool,
    },
    /// Starts the battle over.
    Retry,
    /// Gives the battle up, and goes back to the last location that the party stopped on.
    FallBack,
    /// Leaves a battle that has been won, or stays if its doors lead to more that are not.
    MoveOn,
    /// Leaves a site while no enemy is alert. The slain stay slain.
    Leave,
}

/// What happened on the road, once the campaign has taken it in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct News(pub TravelOutcome);

/// What a run plays by.
#[derive(Resource, Clone)]
pub(crate) struct Setup {
    pub loaded: Loaded,
    pub seed: u64,
}

impl Snapshot {
    fn outset(loaded: &Loaded, seed: u64) -> Self {
        let journey = match &loaded.scenario {
            Scenario::World(map) => Some(Journey::new(map.start, seed)),
            Scenario::Level(_) => None,
        };
        Self {
            campaign: Campaign::new(loaded),
            journey,
            battle: None,
            site: None,
        }
    }
}

/// Begins a run, in place of any that is under way.
pub(crate) fn start(world: &mut World, loaded: &Loaded, seed: u64) {
    run_from(
        world,
        &Setup {
            loaded: loaded.clone(),
            seed,
        },
        None,
    );
}

/// The same, from a snapshot that suits the setup.
pub(crate) fn resume(world: &mut World, setup: &Setup, snapshot: Snapshot) {
    run_from(world, setup, Some(snapshot));
}

fn run_from(world: &mut World, setup: &Setup, snapshot: Option<Snapshot>) {
    stop(world);
    if let Some(recorder) = world.get_resource::<Recorder>() {
        recorder.begin(setup, snapshot.clone());
    }
    if let Some(mut figures) = world.get_resource_mut::<Figures>() {
        figures.begin_run();
    }
    let Setup { loaded, seed } = setup;
    let Snapshot {
        campaign,
        journey,
        battle,
        site,
    } = snapshot.unwrap_or_else(|| Snapshot::outset(loaded, *seed));
    let stage = campaign.stage;
    world.insert_resource(setup.clone());
    world.insert_resource(Rulebook(loaded.content.clone()));
    world.insert_resource(Playing::of(loaded));
    if let (Scenario::World(map), Some(journey)) = (&loaded.scenario, journey) {
        let mut atlas = Atlas::new(map.clone());
        atlas.lock_roads(&campaign.story.flags);
        world.insert_resource(atlas);
        world.insert_resource(journey);
    }
    world.insert_resource(campaign);
    match (battle, stage) {
        (Some(field), Stage::Battle(fight)) => passage::take_the_field(world, fight, field, site),
        (None, Stage::Battle(fight)) => passage::begin_battle(world, fight),
        _ => {}
    }
}

pub(crate) fn stop(world: &mut World) {
    world
        .get_resource::<Recorder>()
        .inspect(|recorder| recorder.end());
    ai::dismiss_all(world);
    world.remove_resource::<Projector>();
    world.remove_resource::<Setup>();
    world.remove_resource::<Campaign>();
    passage::quit_the_field(world);
    world.remove_resource::<Journey>();
    world.remove_resource::<Atlas>();
    world.resource_mut::<Queue<Order>>().clear();

    world.resource_mut::<Queue<Outcome>>().clear();
    world.resource_mut::<Queue<News>>().clear();
}
