//! One run of the game: the party, its progress, and the passage between overworld and battle.
//!
//! [`plugin`] is the whole simulation. Give it [`Order`]s, run [`Step`], and read the outcomes.

mod bot;
mod party;
mod progress;
mod session;
mod snapshot;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use bot::{Bot, Style};
pub(crate) use party::Hero;
pub(crate) use progress::{Campaign, Fight, Playing, Stage, opening};
pub(crate) use session::Session;

use crate::ai;
use crate::content::{Id, Loaded, Rulebook, Scenario};
use crate::overworld::{self, Atlas, Journey, TravelOrder, TravelOutcome};
use crate::step::{self, Queue, Step, StepSystems};
use crate::tactics::{self, BattleOrder, Battlefield, Outcome};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((step::plugin, tactics::plugin, ai::plugin, overworld::plugin))
        .init_resource::<Queue<Order>>()
        .init_resource::<Queue<News>>()
        .add_systems(
            Step,
            (
                progress::dispatch.in_set(StepSystems::Dispatch),
                progress::follow_travel.in_set(StepSystems::Progress),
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
    /// Leaves a battle that has been won.
    MoveOn,
}

/// What happened on the road, once the campaign has taken it in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct News(pub TravelOutcome);

/// Begins a run, in place of any that is under way.
pub(crate) fn start(world: &mut World, loaded: &Loaded, seed: u64) {
    stop(world);
    world.insert_resource(Rulebook(loaded.content.clone()));
    world.insert_resource(Playing(loaded.scenario.clone()));
    world.insert_resource(Campaign::new(loaded));
    match &loaded.scenario {
        Scenario::World(map) => {
            world.insert_resource(Atlas::new(map.clone()));
            world.insert_resource(Journey::new(map.start, seed));
        }
        Scenario::Level(_) => progress::begin_battle(world, Fight::Level),
    }
}

pub(crate) fn stop(world: &mut World) {
    world.remove_resource::<Campaign>();
    world.remove_resource::<Battlefield>();
    world.remove_resource::<Journey>();
    world.remove_resource::<Atlas>();
    world.resource_mut::<Queue<Order>>().clear();
    world.resource_mut::<Queue<BattleOrder>>().clear();
    world.resource_mut::<Queue<Outcome>>().clear();
    world.resource_mut::<Queue<News>>().clear();
}
