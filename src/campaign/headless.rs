//! The game with no window: the same plugins, stepped by a plain loop.

use std::ops::ControlFlow::{self, Break, Continue};

use bevy::prelude::*;

use super::replay::{Divergence, full_hash};
use super::{Bot, BotStyle, Campaign, Order, Replay, ReplayPlayer, RunConfig, Stage};
use crate::content::{LoadedScenario, Scenario};
use crate::overworld::{Journey, TravelOrder};
use crate::step::{Queue, Step};
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Verdict};

pub(crate) struct HeadlessSession {
    app: App,
}

impl HeadlessSession {
    /// Makes a session with no run in it yet.
    pub fn idle() -> Self {
        let mut app = App::new();
        app.add_plugins(super::plugin);
        Self { app }
    }

    #[cfg(test)]
    pub fn new(loaded: &LoadedScenario, seed: u64) -> Self {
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

    /// Returns the hash that `sim` prints, which is the one that replays are checked by.
    pub fn hash(&self) -> String {
        full_hash(self.world())
    }

    #[cfg(test)]
    pub fn snapshot(&self) -> super::Snapshot {
        super::Snapshot::of(self.world())
    }

    /// Runs a replay to its end, or to the first step that differs.
    pub fn verify(&mut self, replay: Replay, config: &RunConfig) -> Option<Divergence> {
        ReplayPlayer::begin(self.world_mut(), replay, config);
        loop {
            let player = self.world().resource::<ReplayPlayer>();
            if player.is_over() || player.divergence.is_some() {
                return player.divergence.clone();
            }
            self.step(None);
        }
    }

    /// Plays a run to its end, or for at most `rounds`. Without a `style` the party does nothing.
    /// `watch` sees each step, its outcomes and the order that follows it. An error from it stops the run.
    pub fn play_out<E>(
        &mut self,
        loaded: &LoadedScenario,
        seed: u64,
        style: Option<BotStyle>,
        rounds: u32,
        mut watch: impl FnMut(&Self, &[Outcome], Option<&Order>) -> Result<(), E>,
    ) -> Result<Option<Verdict>, E> {
        super::start(self.world_mut(), loaded, seed);
        let is_one_level =
            matches!(loaded.scenario, Scenario::Level(_)) && loaded.door_levels.is_empty();
        let (mut bot, mut order) = (style.map(|style| Bot::new(style, seed)), None);
        loop {
            let outcomes = self.step(order);
            match self.next_order(bot.as_mut(), is_one_level, rounds) {
                Continue(next) => order = next,
                Break(verdict) => return watch(self, &outcomes, None).map(|()| verdict),
            }
            watch(self, &outcomes, order.as_ref())?;
        }
    }

    /// Returns the order for the next step of a run that is played out, or how the run has ended.
    fn next_order(
        &self,
        bot: Option<&mut Bot>,
        is_one_level: bool,
        rounds: u32,
    ) -> ControlFlow<Option<Verdict>, Option<Order>> {
        let phase = self.field().map(|field| field.phase);
        match phase {
            _ if self.campaign().stage == Stage::Won => return Break(Some(Verdict::Victory)),
            _ if self.rounds() > rounds => return Break(None),
            Some(Phase::Over(verdict)) if verdict == Verdict::Defeat || is_one_level => {
                return Break(Some(verdict));
            }
            Some(Phase::Over(_)) if bot.is_none() => return Break(None),
            _ => {}
        }
        let order = match bot {
            Some(bot) => bot.next_order(self.world()),
            None => (phase == Some(Phase::Party)).then_some(Order::Battle(BattleOrder::EndTurn)),
        };
        match self.world().get_resource::<Journey>() {
            _ if order.is_some() || phase.is_some() => Continue(order),
            Some(journey) if !journey.navigation.is_halted() => {
                Continue(Some(Order::Travel(TravelOrder::Skip)))
            }
            _ => Break(None),
        }
    }

    /// Returns the rounds of all the run's battles so far.
    pub fn rounds(&self) -> u32 {
        self.campaign().tally.rounds + self.field().map_or(0, Battlefield::round)
    }

    /// Runs one step, and returns the battle's outcomes since the last.
    pub fn step(&mut self, order: Option<Order>) -> Vec<Outcome> {
        let world = self.app.world_mut();
        world.resource_mut::<Queue<Order>>().extend(order);
        world.run_schedule(Step);
        let outcomes = world.resource_mut::<Messages<Outcome>>().drain().collect();
        // No frame ever ends here, so Bevy would never drop the other messages itself.
        super::clear_outcomes(world);
        outcomes
    }
}
