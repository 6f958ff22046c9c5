//! The game with no window: the same plugins, stepped by a plain loop.

use bevy::prelude::*;

use super::replay::Divergence;
use super::{Campaign, News, Order, Projector, Replay, Setup, Snapshot};
use crate::site::Stir;
use crate::step::{Queue, Step};
use crate::tactics::{Battlefield, Outcome};

pub(crate) struct Session {
    app: App,
}

impl Session {
    /// With no run in it yet.
    pub fn idle() -> Self {
        let mut app = App::new();
        app.add_plugins(super::plugin);
        Self { app }
    }

    #[cfg(test)]
    pub fn new(loaded: &crate::content::Loaded, seed: u64) -> Self {
        let mut session = Self::idle();
        super::start(session.world_mut(), loaded, seed);
        session
    }

    pub fn world(&self) -> &World {
        self.app.world()
    }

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

    /// Runs a replay to its end, or to the first step that differs.
    pub fn verify(&mut self, replay: Replay, setup: &Setup) -> Option<Divergence> {
        Projector::begin(self.world_mut(), replay, setup);
        loop {
            let projector = self.world().resource::<Projector>();
            if projector.is_over() || projector.divergence.is_some() {
                return projector.divergence.clone();
            }
            self.step(None);
        }
    }

    /// Runs one step, and gives the battle's outcomes since the last.
    pub fn step(&mut self, order: Option<Order>) -> Vec<Outcome> {
        let world = self.app.world_mut();
        world.resource_mut::<Queue<Order>>().extend(order);
        world.run_schedule(Step);
        world.resource_mut::<Queue<News>>().clear();
        world.resource_mut::<Queue<Stir>>().clear();
        world.resource_mut::<Queue<Outcome>>().drain(..).collect()
    }
}
