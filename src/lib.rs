//! Barrowmarch: a tactics and overworld game.
//!
//! ```text
//! RON file → content → simulation (tactics, ai, site, overworld, campaign) → outcomes → client
//!                          ↑ orders, from the player, a behaviour tree or the bot
//! ```
//!
//! The simulation is the whole game, and runs with no window. Each module imports only from those
//! that follow it here: `cli`, `client`, `edit`, `lint`, `campaign`, `overworld`, `site`, `ai`, `tactics`,
//! `content`, `debug_draw`, `grid`, `step`.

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
mod grid;
mod lint;
mod overworld;
mod site;
mod step;
mod tactics;
#[cfg(test)]
mod testing;

pub use cli::run;
