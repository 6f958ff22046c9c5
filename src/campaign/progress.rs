//! The stage that a run is at, and the orders that move it from one stage to the next.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::party::Hero;
use super::passage::{Room, begin_battle, quit_the_field};
use super::{News, Order};
use crate::content::{
    Combat, Content, Difficulty, Id, Loaded, LocationId, Rooms, Rulebook, Scenario, WorldMap,
};
use crate::overworld::{
    Atlas, EncounterId, Journey, Navigation, Place, TravelOrder, TravelOutcome,
};
use crate::site::{Site, SiteOrder, Story};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Verdict, is_default};

/// Packs stop growing at twice their size.
pub(super) const MOST_GROWTH: u32 = 100;

/// The level or world of this run, and the levels behind its doors.
#[derive(Resource)]
pub(crate) struct Playing {
    pub scenario: Scenario,
    pub rooms: Rooms,
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Campaign {
    pub stage: Stage,
    /// Empty when a level is played by itself, which brings its own, until they go through a door.
    pub party: Vec<Hero>,
    pub cleared: BTreeSet<LocationId>,
    pub tally: Tally,
    /// Overrules that of every level.
    pub(super) combat: Option<Combat>,
    #[serde(skip_serializing_if = "is_default")]
    pub difficulty: Difficulty,
    /// By how many hundredths the packs had grown as the last battle began.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) growth: u32,
    pub(super) haven: Option<Haven>,
    pub(super) memory: Memory,
    #[serde(skip_serializing_if = "is_default")]
    pub story: Story,
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<Room>,
}

/// The run as it was when the party last stopped on a location.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Haven {
    pub journey: Journey,
    pub party: Vec<Hero>,
    pub tally: Tally,
    pub memory: Memory,
    #[serde(skip_serializing_if = "is_default")]
    pub story: Story,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Overworld,
    Battle(Fight),
    Won,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fight {
    /// A level played by itself.
    Level,
    Site(LocationId),
    Ambush(EncounterId),
}

/// Over the battles that were won, and the sites that were left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tally {
    pub battles: u32,
    pub rounds: u32,
    pub slain: u32,
}

impl Playing {
    pub(super) fn of(loaded: &Loaded) -> Self {
        Self {
            scenario: loaded.scenario.clone(),
            rooms: loaded.rooms.clone(),
        }
    }
}

impl Campaign {
    pub(super) fn new(loaded: &Loaded) -> Self {
        let (stage, party) = match &loaded.scenario {
            Scenario::World(world) => (
                Stage::Overworld,
                Hero::party_of(
                    world,
                    loaded.content.odds(loaded.difficulty),
                    &loaded.content,
                ),
            ),
            Scenario::Level(_) => (Stage::Battle(Fight::Level), Vec::new()),
        };
        Self {
            stage,
            party,
            combat: loaded.combat,
            difficulty: loaded.difficulty,
            ..default()
        }
    }

    /// The site that the party stands on, if it has yet to be cleared or is worth coming back to.
    pub fn site_to_enter(&self, playing: &Playing, journey: &Journey) -> Option<LocationId> {
        let (Scenario::World(world), Place::At(here), Navigation::OnLocation) =
            (&playing.scenario, journey.place, journey.navigation)
        else {
            return None;
        };
        let is_worth_it =
            world[here].level.as_ref()?.is_inhabited() || !self.cleared.contains(&here);
        (is_worth_it && self.seals_on(here, world).next().is_none()).then_some(here)
    }

    /// The sites that must yet be cleared before this one can be entered.
    pub fn seals_on(&self, site: LocationId, world: &WorldMap) -> impl Iterator<Item = LocationId> {
        world[site]
            .after
            .iter()
            .copied()
            .filter(|first| !self.cleared.contains(first))
    }

    /// By how many hundredths the packs have grown by now.
    pub fn growth_by(&self, journey: &Journey, world: &WorldMap, content: &Content) -> u32 {
        let daily = world.growth * content.odds(self.difficulty).growth;
        (journey.daytime().day.saturating_mul(daily) / 100).min(MOST_GROWTH)
    }

    /// The points that have been earned and not spent.
    pub fn feat_points(&self, content: &Content) -> usize {
        let points = &content.tuning().feat_points;
        let earned = usize::from(points.at_start)
            + usize::from(points.per_site) * self.cleared.len()
            + self.story.points as usize;
        earned.saturating_sub(self.party.iter().map(|hero| hero.feats.len()).sum())
    }

    pub fn may_take_feat(&self, hero: usize, feat: &Id, content: &Content) -> bool {
        let open_to = |hero: &Hero| {
            content.units[&hero.kind].feats.contains(feat)
                && !hero.feats.contains(feat)
                && hero
                    .known_skills(content)
                    .contains(&content.feats[feat].skill)
        };
        self.feat_points(content) > 0 && self.party.get(hero).is_some_and(open_to)
    }

    pub(super) fn stage_between_battles(&self, world: &WorldMap) -> Stage {
        let is_won = world.needed_sites().next().is_some()
            && world
                .needed_sites()
                .all(|site| self.cleared.contains(&site));
        if is_won { Stage::Won } else { Stage::Overworld }
    }
}

/// One order a step. An order that does not belong to the stage was given just before the stage
/// changed, and is dropped.
pub(super) fn dispatch(
    mut commands: Commands,
    mut campaign: ResMut<Campaign>,
    playing: Res<Playing>,
    content: Res<Rulebook>,
    journey: Option<ResMut<Journey>>,
    (field, site): (Option<Res<Battlefield>>, Option<Res<Site>>),
    mut orders: ResMut<Queue<Order>>,
    mut travel_orders: ResMut<Queue<TravelOrder>>,
    mut battle_orders: ResMut<Queue<BattleOrder>>,
    mut site_orders: ResMut<Queue<SiteOrder>>,
) {
    let Some(order) = orders.pop_front() else {
        return;
    };
    if let (Stage::Overworld, Some(journey)) = (campaign.stage, journey.as_deref())
        && journey.navigation == Navigation::OnLocation
    {
        campaign.haven = Some(Haven {
            journey: journey.clone(),
            party: campaign.party.clone(),
            tally: campaign.tally,
            memory: campaign.memory.clone(),
            story: campaign.story.clone(),
        });
    }
    match (campaign.stage, order, journey, field) {
        (Stage::Overworld, Order::Travel(order), ..) => travel_orders.push_back(order),
        (Stage::Overworld, Order::EnterSite, Some(journey), _) => {
            if let Some(site) = campaign.site_to_enter(&playing, &journey) {
                commands.queue(move |world: &mut World| begin_battle(world, Fight::Site(site)));
            }
        }
        (Stage::Overworld, Order::SetFeat { hero, feat, taken }, ..) => {
            if taken && campaign.may_take_feat(hero, &feat, &content) {
                campaign.party[hero].feats.push(feat);
            } else if let Some(hero) = campaign.party.get_mut(hero).filter(|_| !taken) {
                hero.feats.retain(|other| *other != feat);
            }
        }
        (Stage::Battle(_), Order::Battle(order), ..) => battle_orders.push_back(order),
        (Stage::Battle(_), Order::Site(order), ..) if site.is_some() => {
            site_orders.push_back(order)
        }
        (Stage::Battle(fight), Order::Retry, ..) => {
            commands.queue(move |world: &mut World| begin_battle(world, fight))
        }
        (Stage::Battle(_), Order::FallBack, Some(mut journey), _) => {
            // Only an edited save has none, since the party set out from a location.
            let Some(haven) = campaign.haven.clone() else {
                return;
            };
            (*journey, campaign.party) = (haven.journey, haven.party);
            (campaign.tally, campaign.memory) = (haven.tally, haven.memory);
            (campaign.stage, campaign.story, campaign.room) = (Stage::Overworld, haven.story, None);
            commands.queue(quit_the_field);
        }
        (Stage::Battle(fight), Order::MoveOn, ..) if campaign.has_more_to_win(fight, &playing) => {
            battle_orders.push_back(BattleOrder::Linger)
        }
        (Stage::Battle(fight), order, _, Some(field))
            if (order == Order::MoveOn && field.phase == Phase::Over(Verdict::Victory))
                || (order == Order::Leave && campaign.may_leave(&field, &playing)) =>
        {
            campaign.leave_battle(fight, &field, site.as_deref(), &playing, &content);
            commands.queue(quit_the_field);
        }
        _ => {}
    }
}

pub(super) fn follow_travel(
    mut commands: Commands,
    mut campaign: ResMut<Campaign>,
    content: Res<Rulebook>,
    mut outcomes: ResMut<Queue<TravelOutcome>>,
    mut news: ResMut<Queue<News>>,
) {
    for outcome in outcomes.drain(..) {
        match outcome {
            TravelOutcome::Ambushed(id) => {
                commands.queue(move |world: &mut World| begin_battle(world, Fight::Ambush(id)))
            }
            TravelOutcome::Rested => {
                for hero in &mut campaign.party {
                    hero.rest(&content);
                }
            }
            TravelOutcome::Arrived(_) | TravelOutcome::Refused(_) => {}
        }
        news.push_back(News(outcome));
    }
}

pub(super) fn lock_roads(campaign: Res<Campaign>, mut atlas: ResMut<Atlas>) {
    atlas
        .bypass_change_detection()
        .lock_roads(&campaign.story.flags);
}
