//! Barrowmarch: a tactics and overworld game.
//!
//! ```text
//! RON file → content → simulation (tactics, ai, site, overworld, campaign) → outcomes → client
//!                          ↑ orders, from the player, a behaviour tree or the bot
//! ```
//!
//! The simulation is the whole game, and runs with no window. Another Bevy app can host it: add
//! [`SimulationPlugin`] and [`RealTimePlugin`], start a [`Game`], give orders through [`Battle`] and
//! [`Travel`], and read [`BattleMessage`]s and [`TravelMessage`]s. [`grid`] is of use by itself.
//! `examples/skirmish.rs` and `examples/journey.rs` are two small hosts.
//!
//! Turn the default feature `client` off, and nothing that draws or sounds is built.

// Much of what the rules report is read only by the client.
#![cfg_attr(not(feature = "client"), allow(dead_code, unused_imports))]

mod ai;
mod campaign;
mod cli;
#[cfg(feature = "client")]
mod client;
mod content;
mod debug_draw;
mod edit;
mod generator;
pub mod grid;
mod hosting;
mod lint;
mod overworld;
mod site;
mod step;
mod tactics;
#[cfg(test)]
mod testing;

pub use cli::run;
pub use hosting::{
    Battle, BattleMessage, Destination, EnemyAiPlugin, Error, Fighter, Forecaster, Game,
    OverworldPlugin, RealTimePlugin, SimulationPlugin, TacticsPlugin, Travel, TravelMessage,
};
pub use step::Step;
pub use tactics::{UnitId, Verdict};
