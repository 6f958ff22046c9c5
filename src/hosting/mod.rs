//! The public API for another Bevy app. It only wraps what the other modules do.

mod battle;
mod forecast;
mod messages;
mod plugins;
mod travel;

use std::path::Path;

pub use battle::{Battle, Fighter};
use bevy::prelude::*;
pub use forecast::Forecaster;
pub use messages::{BattleMessage, TravelMessage};
pub use plugins::{
    EnemyAiPlugin, OverworldPlugin, RealTimePlugin, SimulationPlugin, TacticsPlugin,
};
pub use travel::{Destination, Travel};

use crate::campaign;
use crate::content::{Diagnostics, LoadedScenario, Scenario};

/// Why a file did not open, or an order was refused, in words for a player.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// A level or a world, with the skills and units that it plays by.
#[derive(Clone, Debug)]
pub struct Game {
    loaded: LoadedScenario,
    seed: u64,
}

impl Game {
    /// Opens a level: a file, as text or baked, or a name such as `builtin:doorway`.
    ///
    /// # Errors
    ///
    /// Lists each mistake in the files, with its line. A world is refused: use [`Self::open_world`].
    pub fn open(level: impl AsRef<Path>) -> Result<Self, Error> {
        // A battle rolls no dice, so the seed does not matter.
        let game = Self::load(level.as_ref(), 0)?;
        match game.loaded.scenario {
            Scenario::Level(_) => Ok(game),
            Scenario::World(_) => Err(Error(format!(
                "{} is a world, and this needs a level",
                level.as_ref().display()
            ))),
        }
    }

    /// Opens a world: a file, a folder, or a name such as `builtin:march`. The `seed` decides the
    /// ambushes that are rolled on its roads.
    ///
    /// # Errors
    ///
    /// Lists each mistake in the files, with its line. A level is refused: use [`Self::open`].
    pub fn open_world(world: impl AsRef<Path>, seed: u64) -> Result<Self, Error> {
        let game = Self::load(world.as_ref(), seed)?;
        match game.loaded.scenario {
            Scenario::World(_) => Ok(game),
            Scenario::Level(_) => Err(Error(format!(
                "{} is a level, and this needs a world",
                world.as_ref().display()
            ))),
        }
    }

    /// Begins a run, in place of any that is under way. The app needs [`SimulationPlugin`], or else
    /// [`TacticsPlugin`] for a level and [`OverworldPlugin`] for a world.
    pub fn start(&self, world: &mut World) {
        campaign::start(world, &self.loaded, self.seed);
    }

    fn load(path: &Path, seed: u64) -> Result<Self, Error> {
        let mut found = Diagnostics::default();
        let loaded = LoadedScenario::open(path, &mut found).ok_or_else(|| Error::new(found))?;
        Ok(Self { loaded, seed })
    }
}
