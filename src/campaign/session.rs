//! The game with no window: the same plugins, stepped by a plain loop.

use bevy::prelude::*;

use super::snapshot::Snapshot;
use super::{Campaign, News, Order};
use crate::content::Loaded;
use crate::overworld::{Journey, TravelOutcome};
use crate::step::{Queue, Step};
use crate::tactics::{Battlefield, Outcome};

pub(crate) struct Session {
    app: App,
}

impl Session {
    pub fn new(loaded: &Loaded, seed: u64) -> Self {
        let mut app = App::new();
        app.add_plugins(super::plugin);
        super::start(app.world_mut(), loaded, seed);
        Self { app }
    }

    pub fn world(&self) -> &World {
        self.app.world()
    }

    #[cfg(test)]
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn campaign(&self) -> &Campaign {
        self.world().resource()
    }

    pub fn field(&self) -> Option<&Battlefield> {
        self.world().get_resource()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(self.world())
    }

    /// Goes straight to whatever ends the present stretch of travel or rest. That is the same as
    /// stepping there, since nothing on the road depends on the length of a step.
    pub fn skip_travel(&mut self) {
        self.app
            .world_mut()
            .resource_scope(|world, mut journey: Mut<Journey>| {
                let outcome = journey.pass(world.resource(), f64::INFINITY);
                world.resource_mut::<Queue<TravelOutcome>>().extend(outcome);
            });
    }

    /// Runs one step, and gives the battle's outcomes since the last.
    pub fn step(&mut self, order: Option<Order>) -> Vec<Outcome> {
        let world = self.app.world_mut();
        world.resource_mut::<Queue<Order>>().extend(order);
        world.run_schedule(Step);
        world.resource_mut::<Queue<News>>().clear();
        world.resource_mut::<Queue<Outcome>>().drain(..).collect()
    }
}
