//! The bot: a player that plays to win. It sees what a player sees, and gives the same orders.

mod exploits;
mod explore;
mod goals;
mod live;
mod scoring;
mod turns;

use std::ops::ControlFlow;

use bevy::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{ActiveScenario, Campaign, Order, Stage};
use crate::content::{GameContent, LocationId};
use crate::grid::Cell;
use crate::overworld::{Atlas, Journey, TravelOrder};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{BattleOrder, Battlefield, Phase, UnitId, Verdict};

/// How the bot plays. Every style but the first exists to show what a level rewards.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BotStyle {
    Fight,
    /// Fights, but while outnumbered keeps near where it began, on the cells with the fewest slots.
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
}

impl Bot {
    pub fn new(style: BotStyle, seed: u64) -> Self {
        Self {
            style,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            memory: default(),
            last_sent: None,
            tried: default(),
        }
    }

    /// Returns the bot's next order. It is `None` while the bot waits, and when there is nothing
    /// left that it can do.
    pub fn next_order(&mut self, world: &World) -> Option<Order> {
        match world.resource::<Campaign>().stage {
            Stage::Won => None,
            Stage::Overworld => {
                self.memory = default();
                next_overworld_order(world)
            }
            Stage::Battle(_) => {
                let field = world.resource::<Battlefield>();
                if let ControlFlow::Break(order) = self.explore(world) {
                    return order;
                }
                match field.phase {
                    Phase::Party => Some(Order::Battle(
                        self.next_in_battle(field, world.resource::<GameContent>()),
                    )),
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

/// Spends feat points, camps when hurt, and otherwise heads for the nearest site that is not
/// cleared.
fn next_overworld_order(world: &World) -> Option<Order> {
    let (campaign, journey, atlas) = (
        world.resource::<Campaign>(),
        world.resource::<Journey>(),
        world.resource::<Atlas>(),
    );
    let content = world.resource::<GameContent>();
    if !journey.navigation.is_halted() {
        return None;
    }
    let feats = campaign.party.iter().enumerate().flat_map(|(i, hero)| {
        content.units[&hero.kind]
            .feats
            .iter()
            .map(move |feat| (i, feat))
    });
    let open = feats.filter(|&(hero, feat)| campaign.may_take_feat(hero, feat, content));
    if let Some((hero, feat)) = open.min_by_key(|&(hero, _)| campaign.party[hero].feats.len()) {
        return Some(Order::SetFeat {
            hero,
            feat: feat.clone(),
            taken: true,
        });
    }
    if campaign.party.iter().any(|hero| hero.is_hurt(content)) {
        return Some(Order::Travel(TravelOrder::Camp));
    }
    let hours = atlas.hours_from(journey.place);
    // An optional site may still hold the key to a road.

    let is_left = |site: &LocationId| {
        !campaign.cleared.contains(site)
            && campaign
                .prerequisites_left(*site, &atlas.world)
                .next()
                .is_none()
    };
    let wants_any = !atlas
        .world
        .required_sites()
        .filter(is_left)
        .any(|site| hours.contains_key(&site));
    let left = || {
        atlas
            .world
            .sites()
            .filter(is_left)
            .filter(|&site| wants_any || !atlas.world[site].optional)
    };
    if campaign
        .site_to_enter(world.resource::<ActiveScenario>(), journey)
        .is_some_and(|site| left().any(|other| other == site))
    {
        return Some(Order::EnterSite);
    }
    let timed = left().filter_map(|site| Some((site, *hours.get(&site)?)));
    let (nearest, _) = timed.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(Order::Travel(TravelOrder::GoTo(nearest)))
}
