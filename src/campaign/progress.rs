//! The stage that a run is at, and the orders that move it from one stage to the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::memory::{Memory, Visit};
use super::party::Hero;
use super::{News, Order};
use crate::ai::muster;
use crate::content::{
    Combat, Content, Id, Level, Loaded, LocationId, Rulebook, Scenario, Side, Spawn, WorldMap,
};
use crate::overworld::{EncounterId, Journey, Navigation, Place, TravelOrder, TravelOutcome};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, UnitId, Verdict};

/// The level or world of this run.
#[derive(Resource, Deref)]
pub(crate) struct Playing(pub Scenario);

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Campaign {
    pub stage: Stage,
    /// Empty when a level is played by itself, since it brings its own.
    pub party: Vec<Hero>,
    pub cleared: BTreeSet<LocationId>,
    pub tally: Tally,
    /// Overrules that of every level.
    pub(super) combat: Option<Combat>,
    pub(super) haven: Option<Haven>,
    pub(super) memory: Memory,
}

/// The run as it was when the party last stopped on a location.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Haven {
    pub journey: Journey,
    pub party: Vec<Hero>,
    pub tally: Tally,
    pub memory: Memory,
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
    pub fn level(&self, fight: Fight) -> &Arc<Level> {
        match (&self.0, fight) {
            (Scenario::Level(level), _) => Some(level),
            (Scenario::World(world), Fight::Site(site)) => world[site].level.as_ref(),
            (Scenario::World(world), Fight::Ambush(id)) => {
                Some(&world[id.road].encounters[id.index].level)
            }
            (Scenario::World(_), Fight::Level) => None,
        }
        .expect("a fight is only begun where there is a level")
    }

    fn visit(&self, fight: Fight) -> Visit<'_> {
        let site = match (&self.0, fight) {
            (Scenario::World(world), Fight::Site(site)) => Some(&world[site].id),
            _ => None,
        };
        Visit {
            level: self.level(fight),
            site,
        }
    }
}

impl Campaign {
    pub(super) fn new(loaded: &Loaded) -> Self {
        let (stage, party) = match &loaded.scenario {
            Scenario::World(world) => (Stage::Overworld, &world.party[..]),
            Scenario::Level(_) => (Stage::Battle(Fight::Level), &[][..]),
        };
        Self {
            stage,
            party: party
                .iter()
                .map(|kind| Hero::new(kind, &loaded.content))
                .collect(),
            combat: loaded.combat,
            ..default()
        }
    }

    /// Whether the party may walk out of a site that is not cleared.
    pub fn may_leave(&self, field: &Battlefield) -> bool {
        matches!(self.stage, Stage::Battle(Fight::Site(_)))
            && field.phase == Phase::Live
            && field.is_calm()
    }

    /// The site that the party stands on, if it has yet to be cleared.
    pub fn site_to_enter(&self, playing: &Playing, journey: &Journey) -> Option<LocationId> {
        let (Scenario::World(world), Place::At(here), Navigation::OnLocation) =
            (&playing.0, journey.place, journey.navigation)
        else {
            return None;
        };
        (world[here].level.is_some() && !self.cleared.contains(&here)).then_some(here)
    }

    /// The points that have been earned and not spent.
    pub fn feat_points(&self, content: &Content) -> usize {
        let points = &content.tuning().feat_points;
        let earned =
            usize::from(points.at_start) + usize::from(points.per_site) * self.cleared.len();
        earned.saturating_sub(self.party.iter().map(|hero| hero.feats.len()).sum())
    }

    pub fn may_take_feat(&self, hero: usize, feat: &Id, content: &Content) -> bool {
        let open_to = |hero: &Hero| {
            content.units[&hero.kind].feats.contains(feat) && !hero.feats.contains(feat)
        };
        self.feat_points(content) > 0 && self.party.get(hero).is_some_and(open_to)
    }

    pub(super) fn stage_between_battles(&self, world: &WorldMap) -> Stage {
        let is_won =
            !self.cleared.is_empty() && world.sites().all(|site| self.cleared.contains(&site));
        if is_won { Stage::Won } else { Stage::Overworld }
    }

    /// A battle as it begins, without those who were slain on an earlier visit.
    pub(super) fn opening(
        &self,
        fight: Fight,
        playing: &Playing,
        content: &Content,
    ) -> Battlefield {
        let visit = playing.visit(fight);
        let (level, visitors) = (visit.level, visitors(visit.level, &self.party, content));
        let heroes = if self.party.is_empty() {
            &level.party
        } else {
            &visitors
        };
        let combat = self.combat.unwrap_or(level.combat);
        let mut field = Battlefield::new(
            level,
            combat,
            heroes,
            &self.memory.enemies_left(&visit),
            content,
        );
        field.waves = self.memory.waves_left(&visit);
        for (hero, id) in self.party.iter().zip(0..) {
            hero.carry_into(&mut field[UnitId(id)]);
        }
        muster(&mut field, content);
        field
    }

    /// The party walks out, whether or not it has won.
    fn leave_battle(
        &mut self,
        fight: Fight,
        field: &Battlefield,
        playing: &Playing,
        content: &Content,
    ) {
        let (heroes, enemies): (Vec<_>, Vec<_>) = field
            .everyone()
            .iter()
            .partition(|unit| unit.side == Side::Party);
        self.party = heroes
            .into_iter()
            .map(|unit| Hero::after_battle(unit, content))
            .collect();
        let is_won = field.phase == Phase::Over(Verdict::Victory);
        self.memory.take_in(&playing.visit(fight), field);
        self.tally.battles += u32::from(is_won);
        self.tally.rounds += field.round();
        self.tally.slain += enemies.iter().filter(|enemy| !enemy.is_standing()).count() as u32;
        if let (Fight::Site(site), true) = (fight, is_won) {
            self.cleared.insert(site);
        }
        self.stage = match &playing.0 {
            Scenario::World(world) => self.stage_between_battles(world),
            Scenario::Level(_) => Stage::Won,
        };
    }
}

/// A level by itself, as its battle begins.
pub(crate) fn opening(level: &Arc<Level>, content: &Content) -> Battlefield {
    Campaign::default().opening(
        Fight::Level,
        &Playing(Scenario::Level(level.clone())),
        content,
    )
}

/// A world's party, on the cells that it takes in a level.
pub(crate) fn visitors(level: &Level, party: &[Hero], content: &Content) -> Vec<Spawn> {
    let spawn = |(hero, cell): (&Hero, _)| Spawn {
        feats: hero.feats.clone(),
        ..Spawn::new(&content.units[&hero.kind], cell)
    };
    party
        .iter()
        .zip(level.party_cells(party.len()))
        .map(spawn)
        .collect()
}

pub(super) fn begin_battle(world: &mut World, fight: Fight) {
    let field =
        world
            .resource::<Campaign>()
            .opening(fight, world.resource(), world.resource::<Rulebook>());
    world.resource_mut::<Campaign>().stage = Stage::Battle(fight);
    take_the_field(world, field);
}

pub(super) fn take_the_field(world: &mut World, field: Battlefield) {
    world.resource_mut::<Queue<BattleOrder>>().clear();
    // A view that has not yet taken the last battle's would show them on this one.
    world.resource_mut::<Queue<Outcome>>().clear();
    let began = Outcome::Began(Box::new(field.clone()));
    world
        .resource_mut::<Queue<Outcome>>()
        .extend([began].into_iter().chain(field.announcements()));
    world.insert_resource(field);
}

/// One order a step. An order that does not belong to the stage was given just before the stage
/// changed, and is dropped.
pub(super) fn dispatch(
    mut commands: Commands,
    mut campaign: ResMut<Campaign>,
    playing: Res<Playing>,
    content: Res<Rulebook>,
    journey: Option<ResMut<Journey>>,
    field: Option<Res<Battlefield>>,
    mut orders: ResMut<Queue<Order>>,
    mut travel_orders: ResMut<Queue<TravelOrder>>,
    mut battle_orders: ResMut<Queue<BattleOrder>>,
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
            campaign.stage = Stage::Overworld;
            commands.remove_resource::<Battlefield>();
        }
        (Stage::Battle(fight), order, _, Some(field))
            if (order == Order::MoveOn && field.phase == Phase::Over(Verdict::Victory))
                || (order == Order::Leave && campaign.may_leave(&field)) =>
        {
            campaign.leave_battle(fight, &field, &playing, &content);
            commands.remove_resource::<Battlefield>();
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
