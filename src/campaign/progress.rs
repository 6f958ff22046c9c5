//! The stage that a run is at, and the orders that move it from one stage to the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::party::Hero;
use super::{News, Order};
use crate::ai::muster;
use crate::content::{
    Combat, Content, Id, Level, Loaded, LocationId, Rulebook, Scenario, Side, Spawn,
};
use crate::overworld::{EncounterId, Journey, Navigation, Place, TravelOrder, TravelOutcome};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Verdict};

/// The level or world of this run.
#[derive(Resource, Deref)]
pub(crate) struct Playing(pub Scenario);

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Campaign {
    pub stage: Stage,
    /// Empty when a level is played by itself, since it brings its own.
    pub party: Vec<Hero>,
    pub cleared: BTreeSet<LocationId>,
    pub tally: Tally,
    /// Overrules that of every level.
    combat: Option<Combat>,
    haven: Option<Haven>,
}

/// The run as it was when the party last stopped on a location.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Haven {
    journey: Journey,
    party: Vec<Hero>,
    tally: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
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

/// Over the battles that were won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
}

impl Campaign {
    pub(super) fn new(loaded: &Loaded) -> Self {
        let party = match &loaded.scenario {
            Scenario::World(world) => world
                .party
                .iter()
                .map(|kind| Hero::new(kind, &loaded.content))
                .collect(),
            Scenario::Level(_) => Vec::new(),
        };
        Self {
            stage: Stage::Overworld,
            party,
            cleared: BTreeSet::new(),
            tally: Tally::default(),
            combat: loaded.combat,
            haven: None,
        }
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

    fn take_victory(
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
            .map(|unit| Hero::after_victory(unit, content))
            .collect();
        self.tally.battles += 1;
        self.tally.rounds += field.round();
        self.tally.slain += enemies.iter().filter(|enemy| !enemy.is_standing()).count() as u32;
        let won = match (&playing.0, fight) {
            (Scenario::World(world), Fight::Site(site)) => {
                self.cleared.insert(site);
                world.sites().all(|site| self.cleared.contains(&site))
            }
            (Scenario::World(_), _) => false,
            (Scenario::Level(_), _) => true,
        };
        self.stage = if won { Stage::Won } else { Stage::Overworld };
    }
}

/// A level as its battle begins: with a world's `party`, or with its own if that is empty.
pub(crate) fn opening(
    level: &Level,
    combat: Combat,
    party: &[Hero],
    content: &Content,
) -> Battlefield {
    let cells = level.party_cells(party.len());
    let visitors: Vec<_> = party
        .iter()
        .zip(cells)
        .map(|(hero, cell)| Spawn {
            feats: hero.feats.clone(),
            ..Spawn::new(&content.units[&hero.kind], cell)
        })
        .collect();
    let heroes = if party.is_empty() {
        &level.party
    } else {
        &visitors
    };
    let mut field = Battlefield::new(level, combat, heroes, &level.enemies, content);
    let ids: Vec<_> = field.heroes().map(|unit| unit.id).collect();
    for (hero, id) in party.iter().zip(ids) {
        hero.carry_into(&mut field[id]);
    }
    muster(&mut field, content);
    field
}

pub(super) fn begin_battle(world: &mut World, fight: Fight) {
    let level = world.resource::<Playing>().level(fight);
    let campaign = world.resource::<Campaign>();
    let field = opening(
        level,
        campaign.combat.unwrap_or(level.combat),
        &campaign.party,
        world.resource::<Rulebook>(),
    );
    world.resource_mut::<Campaign>().stage = Stage::Battle(fight);
    world.resource_mut::<Queue<BattleOrder>>().clear();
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
            let haven = campaign
                .haven
                .clone()
                .expect("the party set out from a location");
            (*journey, campaign.party, campaign.tally) = (haven.journey, haven.party, haven.tally);
            campaign.stage = Stage::Overworld;
            commands.remove_resource::<Battlefield>();
        }
        (Stage::Battle(fight), Order::MoveOn, _, Some(field))
            if field.phase == Phase::Over(Verdict::Victory) =>
        {
            campaign.take_victory(fight, &field, &playing, &content);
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
