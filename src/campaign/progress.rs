//! The stage that a run is at, and the orders that move it from one stage to the next.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::persistent_objects::PersistentObjects;
use super::rewind::rewind;
use super::transitions::{Room, begin_battle, exit_battle};
use super::{Order, RunConfig};
use crate::content::{
    Character, Combat, Content, Difficulty, DoorLevels, Feat, GameContent, Id, LoadedScenario,
    LocationId, Relic, RelicHolder, Scenario, WorldMap, is_default,
};
use crate::overworld::{
    Atlas, EncounterId, Journey, Meeting, Navigation, PartyPlace, TravelOrder, TravelOutcome,
};
use crate::site::{Site, SiteOrder, Story};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Verdict};

/// Packs stop growing at twice their size.
pub(super) const MAX_GROWTH: u32 = 100;

/// The level or world of this run, and the levels behind its doors.
#[derive(Resource)]
pub(crate) struct ActiveScenario {
    pub scenario: Scenario,
    pub door_levels: DoorLevels,
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Campaign {
    pub stage: Stage,
    /// The heroes between battles. A level played by itself brings its own, so this is empty until
    /// they go through a door.
    pub party: Vec<Character>,
    pub cleared: BTreeSet<LocationId>,
    pub tally: RunTotals,
    /// If set, this clock overrides that of every level.
    pub(super) combat: Option<Combat>,
    #[serde(skip_serializing_if = "is_default")]
    pub difficulty: Difficulty,
    /// The percentage by which packs had grown as the last battle began.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) growth: u32,
    #[serde(rename = "haven")]
    pub(super) fallback: Option<FallbackPoint>,
    #[serde(rename = "memory")]
    pub(super) objects: PersistentObjects,
    #[serde(skip_serializing_if = "is_default")]
    pub story: Story,
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<Room>,
    /// The warband that the battle under way is against.
    #[serde(skip_serializing_if = "is_default")]
    pub meeting: Option<Meeting>,
}

/// The run as it was when the party last stopped on a location, which is where it falls back to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Haven", default, deny_unknown_fields)]
pub(super) struct FallbackPoint {
    pub journey: Journey,
    pub party: Vec<Character>,
    pub tally: RunTotals,
    #[serde(rename = "memory")]
    pub objects: PersistentObjects,
    #[serde(skip_serializing_if = "is_default")]
    pub story: Story,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Overworld,
    Battle(Fight),
    Won,
    /// The party was defeated in a world with permadeath.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fight {
    /// A level played by itself.
    Level,
    Site(LocationId),
    Ambush(EncounterId),
}

/// Totals over the battles that were won, and the sites that were left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Tally", default, deny_unknown_fields)]
pub(crate) struct RunTotals {
    pub battles: u32,
    pub rounds: u32,
    pub slain: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub rewards_taken: u32,
}

impl ActiveScenario {
    pub(super) fn of(loaded: &LoadedScenario) -> Self {
        Self {
            scenario: loaded.scenario.clone(),
            door_levels: loaded.door_levels.clone(),
        }
    }
}

impl Campaign {
    pub(super) fn new(loaded: &LoadedScenario) -> Self {
        let (stage, party) = match &loaded.scenario {
            Scenario::World(world) => (
                Stage::Overworld,
                Character::party_of(
                    world,
                    loaded.content.difficulty_scale(loaded.difficulty),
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

    /// Returns the site that the party stands on, if it is not yet cleared or is worth coming back
    /// to.
    pub fn site_to_enter(&self, active: &ActiveScenario, journey: &Journey) -> Option<LocationId> {
        let (Scenario::World(world), PartyPlace::At(here), Navigation::OnLocation) =
            (&active.scenario, journey.place, journey.navigation)
        else {
            return None;
        };
        let is_worth_it =
            world[here].level.as_ref()?.is_explorable() || !self.cleared.contains(&here);
        (is_worth_it && self.prerequisites_left(here, world).next().is_none()).then_some(here)
    }

    /// Returns the sites that must still be cleared before `site` can be entered.
    pub fn prerequisites_left(
        &self,
        site: LocationId,
        world: &WorldMap,
    ) -> impl Iterator<Item = LocationId> {
        world[site]
            .after
            .iter()
            .copied()
            .filter(|first| !self.cleared.contains(first))
    }

    /// Returns the percentage by which packs have grown by now.
    pub fn growth_by(&self, journey: &Journey, world: &WorldMap, content: &Content) -> u32 {
        let daily = world.growth * content.difficulty_scale(self.difficulty).growth;
        (journey.daytime().day.saturating_mul(daily) / 100).min(MAX_GROWTH)
    }

    /// The points that have been earned and not spent.
    pub fn feat_points(&self, content: &Content) -> usize {
        let points = &content.tuning().feat_points;
        let earned = usize::from(points.at_start)
            + usize::from(points.per_site) * self.cleared.len()
            + self.story.points as usize;
        earned.saturating_sub(self.party.iter().map(|hero| hero.feats.len()).sum())
    }

    pub fn may_take_feat(&self, hero: usize, feat: &Id<Feat>, content: &Content) -> bool {
        let open_to = |hero: &Character| {
            content.units[&hero.kind].feats.contains(feat)
                && !hero.feats.contains(feat)
                && content.feats[feat]
                    .skill
                    .as_ref()
                    .is_none_or(|skill| hero.knows(skill, content))
        };
        self.feat_points(content) > 0 && self.party.get(hero).is_some_and(open_to)
    }

    /// Returns each feat that could be taken now, with its hero's index.
    pub fn open_feats<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = (usize, &'a Id<Feat>)> {
        let feats_of = |(i, hero): (usize, &Character)| {
            content.units[&hero.kind]
                .feats
                .iter()
                .map(move |feat| (i, feat))
        };
        let feats = self.party.iter().enumerate().flat_map(feats_of);
        feats.filter(|&(hero, feat)| self.may_take_feat(hero, feat, content))
    }

    pub fn may_pass_relic(
        &self,
        relic: &Id<Relic>,
        from: usize,
        to: usize,
        content: &Content,
    ) -> bool {
        let holds = |hero: usize| Some(self.party.get(hero)?.relics.contains(relic));
        holds(from) == Some(true)
            && holds(to) == Some(false)
            && content.relics[relic].held_by == RelicHolder::Hero
    }

    pub(super) fn stage_between_battles(&self, world: &WorldMap) -> Stage {
        let is_won = world.required_sites().next().is_some()
            && world
                .required_sites()
                .all(|site| self.cleared.contains(&site));
        if is_won { Stage::Won } else { Stage::Overworld }
    }
}

impl Order {
    /// Returns the orders that can follow a defeat, the usual one first. Those that do not end the
    /// run can also give up a battle that is under way.
    pub fn after_defeat(scenario: &Scenario) -> &'static [Self] {
        match scenario {
            _ if scenario.has_permadeath() => &[Self::MoveOn],
            Scenario::Level(_) => &[Self::Retry],
            Scenario::World(_) => &[Self::Retry, Self::FallBack],
        }
    }
}

/// Whether the campaign dropped the latest order, which did not fit its stage.
#[derive(Resource, Default)]
pub(super) struct OrderDropped(pub bool);

/// Takes one order a step, and applies it or hands it on. An order that does not belong to the
/// stage was given just before the stage changed, and is dropped.
pub(super) fn dispatch_order(
    mut commands: Commands,
    mut campaign: ResMut<Campaign>,
    (active, config, content): (Res<ActiveScenario>, Res<RunConfig>, Res<GameContent>),
    (journey, atlas): (Option<ResMut<Journey>>, Option<Res<Atlas>>),
    (field, site): (Option<Res<Battlefield>>, Option<Res<Site>>),
    (mut orders, mut dropped): (ResMut<Queue<Order>>, ResMut<OrderDropped>),
    mut travel_orders: ResMut<Queue<TravelOrder>>,
    mut battle_orders: ResMut<Queue<BattleOrder>>,
    mut site_orders: ResMut<Queue<SiteOrder>>,
) {
    let Some(order) = orders.pop_front() else {
        return;
    };
    dropped.0 = false;
    if let (Stage::Overworld, Some(journey)) = (campaign.stage, journey.as_deref())
        && journey.navigation == Navigation::OnLocation
    {
        campaign.fallback = Some(FallbackPoint {
            journey: journey.clone(),
            party: campaign.party.clone(),
            tally: campaign.tally,
            objects: campaign.objects.clone(),
            story: campaign.story.clone(),
        });
    }
    let may_follow_defeat = Order::after_defeat(&active.scenario).contains(&order);
    match (campaign.stage, order, journey, field) {
        (Stage::Overworld, Order::Travel(order), ..) => travel_orders.push_back(order),
        (Stage::Overworld, Order::EnterSite, Some(journey), _) => {
            match campaign.site_to_enter(&active, &journey) {
                Some(site) => {
                    commands.queue(move |world: &mut World| begin_battle(world, Fight::Site(site)))
                }
                None => dropped.0 = true,
            }
        }
        (Stage::Overworld, Order::SetFeat { hero, feat, taken }, ..) => {
            if taken && campaign.may_take_feat(hero, &feat, &content) {
                campaign.party[hero].refit(&content, |hero| hero.feats.push(feat));
            } else if let Some(hero) = campaign
                .party
                .get_mut(hero)
                .filter(|_| !taken && atlas.is_some_and(|it| !it.world.are_feats_for_keeps()))
            {
                hero.refit(&content, |hero| hero.feats.retain(|other| *other != feat));
            } else {
                dropped.0 = true;
            }
        }
        (Stage::Overworld, Order::PassRelic { relic, from, to }, ..)
            if campaign.may_pass_relic(&relic, from, to, &content) =>
        {
            campaign.party[from]
                .refit(&content, |hero| hero.relics.retain(|other| *other != relic));
            campaign.party[to].refit(&content, |hero| hero.relics.push(relic));
        }
        (Stage::Overworld, Order::TakeReward(relic), ..) if let Some(atlas) = &atlas => {
            dropped.0 = !campaign.take_reward(&relic, &atlas.world, config.seed, &content);
        }
        (Stage::Overworld, Order::Choose(choice), Some(mut journey), _)
            if let Some(atlas) = &atlas =>
        {
            dropped.0 = !campaign.choose(choice, &mut journey, atlas, &content);
        }
        (Stage::Battle(_), Order::Battle(order), ..) => battle_orders.push_back(order),
        (Stage::Battle(_), Order::Site(order), ..) if site.is_some() => {
            site_orders.push_back(order)
        }
        (Stage::Battle(fight), Order::RewindTurn, ..) => {
            commands.queue(move |world: &mut World| rewind(world, fight))
        }
        (Stage::Battle(_), Order::MoveOn, _, Some(field))
            if may_follow_defeat && field.phase == Phase::Over(Verdict::Defeat) =>
        {
            campaign.end_in_defeat(&field);
            commands.queue(exit_battle);
        }
        (Stage::Battle(fight), Order::Retry, ..) if may_follow_defeat => {
            commands.queue(move |world: &mut World| begin_battle(world, fight))
        }
        (Stage::Battle(_), Order::FallBack, Some(mut journey), _) if may_follow_defeat => {
            // Only an edited save has no fallback point, since the party set out from a location.
            let Some(fallback) = campaign.fallback.clone() else {
                return;
            };
            (*journey, campaign.party) = (fallback.journey, fallback.party);
            (campaign.tally, campaign.objects) = (fallback.tally, fallback.objects);
            (campaign.stage, campaign.story, campaign.room) =
                (Stage::Overworld, fallback.story, None);
            campaign.meeting = None;
            commands.queue(exit_battle);
        }
        (Stage::Battle(fight), Order::MoveOn, ..) if campaign.has_more_to_win(fight, &active) => {
            battle_orders.push_back(BattleOrder::StayAfterVictory)
        }
        (Stage::Battle(fight), order, _, Some(field))
            if (order == Order::MoveOn && field.phase == Phase::Over(Verdict::Victory))
                || (order == Order::Leave && campaign.may_leave(&field, &active)) =>
        {
            campaign.leave_battle(fight, &field, site.as_deref(), &active, &content);
            commands.queue(exit_battle);
        }
        _ => dropped.0 = true,
    }
}

pub(super) fn heal_after_camp(
    mut campaign: ResMut<Campaign>,
    content: Res<GameContent>,
    mut outcomes: MessageReader<TravelOutcome>,
) {
    for _ in outcomes.read().filter(|&&it| it == TravelOutcome::Rested) {
        campaign
            .party
            .iter_mut()
            .for_each(|hero| hero.rest(&content));
    }
}

pub(super) fn lock_roads(campaign: Res<Campaign>, mut atlas: ResMut<Atlas>) {
    atlas
        .bypass_change_detection()
        .lock_roads(&campaign.story.flags);
}
