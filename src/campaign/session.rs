//! The game with no window: the same plugins, stepped by a plain loop.

use bevy::prelude::*;

use super::replay::Divergence;
use super::{Bot, Campaign, News, Order, Projector, Replay, Setup, Snapshot, Stage, Style};
use crate::content::{Loaded, Scenario};
use crate::overworld::{Journey, Navigation, TravelOrder};
use crate::site::Stir;
use crate::step::{Queue, Step};
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Verdict};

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
    pub fn new(loaded: &Loaded, seed: u64) -> Self {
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

    /// Plays a run to its end, or for that many rounds. Without a `style` the party does nothing.
    /// `watch` sees each step and its outcomes, and an error from it stops the run.
    pub fn play_out<E>(
        &mut self,
        loaded: &Loaded,
        seed: u64,
        style: Option<Style>,
        rounds: u32,
        mut watch: impl FnMut(&Self, &[Outcome]) -> Result<(), E>,
    ) -> Result<Option<Verdict>, E> {
        super::start(self.world_mut(), loaded, seed);
        let is_one_level = matches!(loaded.scenario, Scenario::Level(_)) && loaded.rooms.is_empty();
        let (mut bot, mut order) = (style.map(|style| Bot::new(style, seed)), None);
        loop {
            let outcomes = self.step(order);
            watch(self, &outcomes)?;
            let phase = self.field().map(|field| field.phase);
            match phase {
                _ if self.campaign().stage == Stage::Won => return Ok(Some(Verdict::Victory)),
                _ if self.rounds() > rounds => return Ok(None),
                Some(Phase::Over(verdict)) if verdict == Verdict::Defeat || is_one_level => {
                    return Ok(Some(verdict));
                }
                Some(Phase::Over(_)) if bot.is_none() => return Ok(None),
                _ => {}
            }
            order = match &mut bot {
                Some(bot) => bot.next_order(self.world()),
                None => {
                    (phase == Some(Phase::Party)).then_some(Order::Battle(BattleOrder::EndTurn))
                }
            };
            if order.is_none() && phase.is_none() {
                let navigation = self
                    .world()
                    .get_resource::<Journey>()
                    .map(|journey| journey.navigation);
                if matches!(
                    navigation,
                    None | Some(Navigation::OnLocation | Navigation::Stopped)
                ) {
                    return Ok(None);
                }
                order = Some(Order::Travel(TravelOrder::Skip));
            }
        }
    }

    /// Over all the run's battles so far.
    pub fn rounds(&self) -> u32 {
        self.campaign().tally.rounds + self.field().map_or(0, Battlefield::round)
    }

    /// Runs one step, and gives the battle's outcomes since the last.
    pub fn step(&mut self, order: Option<Order>) -> Vec<Outcome> {
        let world = self.app.world_mut();
        world.resource_mut::<Queue<Order>>().extend(order);
        world.run_schedule(Step);
        take_outcomes(world)
    }
}

/// Gives the battle's outcomes, and drops all else that only a view would read.
pub(crate) fn take_outcomes(world: &mut World) -> Vec<Outcome> {
    world.resource_mut::<Queue<News>>().clear();
    world.resource_mut::<Queue<Stir>>().clear();
    world.resource_mut::<Queue<Outcome>>().drain(..).collect()
}
