//! The forecast: what will happen if the party ends its turn.
//!
//! The horde rolls no dice, so the real phase is simply played on a copy of the run.

mod summary;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;

use bevy::prelude::*;
pub(crate) use summary::Forecast;
pub(crate) use worker::ForecastWorker;

use super::{Campaign, HeadlessSession, Order, RunConfig, Snapshot};
use crate::site::Site;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase};

/// A run in the party's turn, with all that the rest of the round depends on.
#[derive(Clone)]
pub(crate) struct Situation {
    config: RunConfig,
    state: Snapshot,
}

impl Situation {
    /// Copies the run in `world`, if it is the party's turn.
    pub fn of(world: &World) -> Option<Self> {
        let field = world.get_resource::<Battlefield>()?;
        (field.phase == Phase::Party).then(|| Self {
            config: world.resource::<RunConfig>().clone(),
            // The journey is left out, so that no copy has to lay out the world's roads.
            state: Snapshot {
                campaign: world.resource::<Campaign>().clone(),
                battle: Some(field.clone()),
                site: world.get_resource().cloned(),
                ..default()
            },
        })
    }
}

impl PartialEq for Situation {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.config.loaded.content, &other.config.loaded.content)
            && self.state == other.state
    }
}

/// A second, private game, on which forecasts are played.
pub(crate) struct Forecaster(HeadlessSession);

impl Default for Forecaster {
    fn default() -> Self {
        Self(HeadlessSession::idle())
    }
}

impl Forecaster {
    /// Gives `orders`, ends the turn, and plays on until the party could next give an order.
    pub fn forecast(&mut self, situation: &Situation, orders: &[BattleOrder]) -> Forecast {
        super::resume(
            self.0.world_mut(),
            &situation.config,
            situation.state.clone(),
        );
        let mut of_the_orders = Vec::new();
        for order in orders {
            of_the_orders.extend(self.0.step(Some(Order::Battle(order.clone()))));
        }
        if !orders.is_empty() {
            of_the_orders.extend(self.let_triggers_settle());
        }
        let mut of_the_phase = Vec::new();
        if self.phase() == Some(Phase::Party) {
            of_the_phase = self.0.step(Some(Order::Battle(BattleOrder::EndTurn)));
        }
        while self
            .phase()
            .is_some_and(|phase| phase != Phase::Party && phase.side().is_some())
        {
            of_the_phase.extend(self.0.step(None));
        }
        Forecast::new(&of_the_orders, &of_the_phase, self.0.world().resource())
    }

    /// Runs the steps that pass while a player thinks. A site fires one trigger a step, so one order
    /// can go on having results for several.
    fn let_triggers_settle(&mut self) -> Vec<Outcome> {
        let site = |session: &HeadlessSession| session.world().get_resource::<Site>().cloned();
        let mut outcomes = Vec::new();
        while let Some(before) = site(&self.0).filter(|_| self.phase() == Some(Phase::Party)) {
            outcomes.extend(self.0.step(None));
            if site(&self.0) == Some(before) {
                break;
            }
        }
        outcomes
    }

    fn phase(&self) -> Option<Phase> {
        self.0.field().map(|field| field.phase)
    }
}
