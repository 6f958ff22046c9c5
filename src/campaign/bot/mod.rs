//! The bot: a player that plays to win. It sees what a player sees, and gives the same orders.

mod exploits;
mod explore;
mod foresight;
mod goals;
mod live;
mod puzzles;
mod road;
mod scoring;
mod turns;

use std::ops::ControlFlow;

use bevy::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Campaign, Forecaster, Order, Stage};
use crate::content::GameContent;
use crate::grid::Cell;

use crate::site::{CurrentLevel, Site};
use crate::step::Ticks;
use crate::tactics::{BattleOrder, Battlefield, Phase, UnitId, Verdict};

/// How the bot plays. Every style but the first exists to show what a level rewards.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BotStyle {
    Fight,
    /// Fights, but while outnumbered keeps near where it began.
    Hold,
    /// Fights, but goes out to meet the enemy, and takes no care of its slots.
    Rush,
    /// Heads for a cell that no enemy can attack, stays on it, and attacks only from there.
    Perch,
    /// Keeps as far from the enemy as it can, and never attacks.
    Flee,
}

impl BotStyle {
    fn fights(self) -> bool {
        !matches!(self, Self::Perch | Self::Flee)
    }
}

pub(crate) struct Bot {
    style: BotStyle,
    /// Battles roll no dice, so only the bot's random choices make one run differ from the next.
    rng: Xoshiro256PlusPlus,
    memory: turns::RoundMemory,
    /// The last attack order on the live clock: the hero, its cell, the target, and the target's
    /// health.
    last_sent: Option<(UnitId, Cell, UnitId, u32)>,
    tried: explore::Tried,
    /// When the bot last set out for an interactable.
    tried_at: Ticks,
    errand: Option<puzzles::Errand>,
    /// The forecaster is a whole second game, and so is made only once it is needed.
    forecaster: Option<Forecaster>,
}

impl Bot {
    pub fn new(style: BotStyle, seed: u64) -> Self {
        Self {
            style,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            memory: default(),
            last_sent: None,
            tried: default(),
            tried_at: default(),
            errand: None,
            forecaster: None,
        }
    }

    /// Returns the bot's next order. It is `None` while the bot waits, and when there is nothing
    /// left that it can do.
    pub fn next_order(&mut self, world: &World) -> Option<Order> {
        match world.resource::<Campaign>().stage {
            Stage::Won | Stage::Lost => None,
            Stage::Overworld => {
                self.memory = default();
                self.next_on_the_road(world)
            }
            Stage::Battle(_) => {
                let field = world.resource::<Battlefield>();
                if let ControlFlow::Break(order) = self.explore(world) {
                    return order;
                }
                match field.phase {
                    Phase::Party => Some(Order::Battle(self.next_in_battle(world))),
                    Phase::Live => self
                        .next_in_real_time(field, world.resource::<GameContent>())
                        .map(Order::Battle),
                    Phase::Over(Verdict::Victory) => {
                        // The fight may have interrupted an interaction, so everything is worth
                        // trying again.
                        self.tried.clear();
                        let reward = world.get_resource::<Site>().and_then(|site| {
                            site.unclaimed_reward(
                                world.resource::<CurrentLevel>(),
                                field,
                                world.resource::<GameContent>(),
                            )
                        });
                        Some(reward.map_or(Order::MoveOn, |_| {
                            Order::Battle(BattleOrder::StayAfterVictory)
                        }))
                    }
                    _ => None,
                }
            }
        }
    }
}
