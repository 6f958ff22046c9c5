//! The bot on the overworld: its rewards, its choices at events, its camps, and where it goes next.

use bevy::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Bot;
use crate::campaign::{ActiveScenario, Campaign, Order, RunConfig};
use crate::content::{Content, EventChoice, GameContent, LocationId, RoadAction};
use crate::overworld::{Atlas, Journey, TravelOrder};

/// Where provisions are counted, the party camps once it has less than this percentage of its health.
const TIRED: u32 = 80;
/// The most that chance adds to the worth of a choice.
const WHIM: f64 = 30.0;

impl Bot {
    pub(super) fn next_on_the_road(&mut self, world: &World) -> Option<Order> {
        let (campaign, journey, atlas) = (
            world.resource::<Campaign>(),
            world.resource::<Journey>(),
            world.resource::<Atlas>(),
        );
        let content = world.resource::<GameContent>();
        if !journey.navigation.is_halted() {
            return None;
        }
        let offer =
            campaign.reward_offer(&atlas.world, world.resource::<RunConfig>().seed, content);
        if let Some(relic) = offer.choose(&mut self.rng) {
            return Some(Order::TakeReward(relic.id.clone()));
        }
        let health = health_percent(campaign, content);
        if let Some(event) = journey.open_event(&atlas.world) {
            let open = campaign
                .choices(event)
                .filter(|(_, choice)| journey.can_afford(choice));
            let worth = |(i, choice)| {
                (
                    i,
                    worth_of(choice, health) + self.rng.random_range(0.0..WHIM),
                )
            };
            return open
                .map(worth)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(i, _)| Order::Choose(i));
        }
        let wants_rest = match journey.provisions {
            None => campaign.party.iter().any(|hero| hero.is_hurt(content)),
            Some(left) => left > 0 && health < TIRED,
        };
        next_feat(campaign, content)
            .or(wants_rest.then_some(Order::Travel(TravelOrder::Camp)))
            .or_else(|| next_site(campaign, journey, atlas, world.resource()))
    }
}

fn health_percent(campaign: &Campaign, content: &Content) -> u32 {
    let shares = campaign
        .party
        .iter()
        .map(|hero| u64::from(hero.health) * 100 / u64::from(hero.full_health(content)));
    (shares.sum::<u64>() / campaign.party.len() as u64) as u32
}

/// Returns what a choice is worth, in percent of the party's health.
fn worth_of(choice: &EventChoice, health: u32) -> f64 {
    let worth = |action: &RoadAction| match *action {
        RoadAction::Provisions(by) => 30.0 * f64::from(by),
        RoadAction::Hours(hours) => -1.5 * hours,
        RoadAction::Health(percent) => f64::from(percent.min(100 - health as i32)),
        RoadAction::Relic(_) => 45.0,
        RoadAction::Points(points) => 30.0 * f64::from(points),
        RoadAction::Set(_) => 25.0,
        RoadAction::Delay(hours) => hours,
    };
    choice.deeds.iter().map(worth).sum()
}

/// Spends a point on the hero with the fewest feats.
fn next_feat(campaign: &Campaign, content: &Content) -> Option<Order> {
    let open = campaign.open_feats(content);
    let (hero, feat) = open.min_by_key(|&(hero, _)| campaign.party[hero].feats.len())?;
    Some(Order::SetFeat {
        hero,
        feat: feat.clone(),
        taken: true,
    })
}

/// Enters the site that the party is on, or heads for the nearest that is not cleared.
fn next_site(
    campaign: &Campaign,
    journey: &Journey,
    atlas: &Atlas,
    active: &ActiveScenario,
) -> Option<Order> {
    let (world, hours) = (&atlas.world, atlas.hours_from(journey.place));
    let is_left = |site: &LocationId| {
        !campaign.cleared.contains(site)
            && campaign.prerequisites_left(*site, world).next().is_none()
    };
    // An optional site may still hold the key to a road.
    let wants_any = !world
        .required_sites()
        .filter(is_left)
        .any(|site| hours.contains_key(&site));
    let left = || {
        world
            .sites()
            .filter(is_left)
            .filter(|&site| wants_any || !world[site].optional)
    };
    if campaign
        .site_to_enter(active, journey)
        .is_some_and(|site| left().any(|other| other == site))
    {
        return Some(Order::EnterSite);
    }
    let timed = left().filter_map(|site| Some((site, *hours.get(&site)?)));
    let (nearest, _) = timed.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(Order::Travel(TravelOrder::GoTo(nearest)))
}
