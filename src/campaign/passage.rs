//! Into a level and out of it: what the party brings, what it takes away, and the doors between levels.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::memory::Visit;
use super::party::Hero;
use super::{Campaign, Fight, Playing, Stage};
use crate::ai::muster;
use crate::content::{Content, Level, Objective, Rulebook, Scenario, Side, Spawn, ThingKind};
use crate::grid::Cell;
use crate::overworld::Atlas;
use crate::site::{Setting, Site, SiteOrder, Stir};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Refusal, UnitId, Verdict};

/// The level that a door has led the party to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Room {
    /// As the door gives it.
    pub name: String,
    pub arrival: Option<Cell>,
}

impl Playing {
    /// The one that a fight begins in.
    pub fn entrance(&self, fight: Fight) -> &Arc<Level> {
        match (&self.scenario, fight) {
            (Scenario::Level(level), _) => Some(level),
            (Scenario::World(world), Fight::Site(site)) => world[site].level.as_ref(),
            (Scenario::World(world), Fight::Ambush(id)) => {
                Some(&world[id.road].encounters[id.index].level)
            }
            (Scenario::World(_), Fight::Level) => None,
        }
        .expect("a fight is only begun where there is a level")
    }

    /// A level, and all that its doors lead to in the end.
    fn levels_from<'a>(&'a self, first: &'a Level) -> Vec<&'a Level> {
        let (mut levels, mut seen, mut next) = (vec![first], BTreeSet::new(), 0);
        while let Some(level) = levels.get(next).copied() {
            levels.extend(
                level
                    .doors()
                    .filter(|&(_, name, _)| seen.insert(name))
                    .map(|(_, name, _)| &*self.rooms[name]),
            );
            next += 1;
        }
        levels
    }

    fn visit<'a>(&'a self, fight: Fight, level: &'a Level) -> Visit<'a> {
        let site = match (&self.scenario, fight) {
            (Scenario::World(world), Fight::Site(site)) => Some(&world[site].id),
            _ => None,
        };
        Visit {
            level,
            site,
            entrance: self.entrance(fight),
        }
    }
}

impl Campaign {
    pub fn level<'a>(&self, fight: Fight, playing: &'a Playing) -> &'a Arc<Level> {
        self.room.as_ref().map_or_else(
            || playing.entrance(fight),
            |room| &playing.rooms[&room.name],
        )
    }

    /// Whether the doors of this level lead to one that is yet to be won.
    pub fn has_more_to_win(&self, fight: Fight, playing: &Playing) -> bool {
        let here = self.level(fight, playing);
        let is_left =
            |level: &Level| !level.is(here) && !self.memory.is_won(&playing.visit(fight, level));
        playing.levels_from(here).into_iter().any(is_left)
    }

    /// Whether the party may walk out. Only a site can be left before it is won.
    pub fn may_leave(&self, field: &Battlefield, playing: &Playing) -> bool {
        let is_free = match self.stage {
            Stage::Battle(Fight::Site(_)) => true,
            Stage::Battle(fight) => field.is_at_peace && !self.has_more_to_win(fight, playing),
            _ => false,
        };
        is_free && field.phase == Phase::Live && field.is_calm()
    }

    /// A level as the party comes in, with all that it did there on earlier visits.
    pub(super) fn opening(
        &self,
        fight: Fight,
        playing: &Playing,
        content: &Content,
    ) -> (Battlefield, Option<Site>) {
        let level = self.level(fight, playing);
        let (visit, arrival) = (
            playing.visit(fight, level),
            self.room.as_ref().and_then(|room| room.arrival),
        );
        let own = |hero: &Spawn| Spawn {
            health: content.odds(self.difficulty).hero_health(hero.health),
            ..hero.clone()
        };
        let heroes = match self.party.is_empty() {
            true => level.party.iter().map(own).collect(),
            false => visitors(level, &self.party, arrival, content),
        };
        let combat = self.combat.unwrap_or(level.combat);
        let mut field = Battlefield::new(
            level,
            combat,
            &heroes,
            &self.memory.enemies_left(&visit),
            content,
        );
        field.waves = self.memory.waves_left(&visit);
        if self.memory.is_won(&visit) {
            (field.objective, field.is_at_peace) = (Objective::Roam, true);
        }
        for (hero, id) in self.party.iter().zip(0..) {
            hero.carry_into(&mut field[UnitId(id)]);
        }
        let site = level.is_inhabited().then(|| {
            let mut site = self.memory.site(&visit, self.story.clone());
            site.furnish(level, &mut field, content);
            site
        });
        muster(&mut field, content);
        field.swell_packs(self.growth, content);
        (field, site)
    }

    /// The party walks out of a level, whether or not it has won.
    fn leave_level(
        &mut self,
        fight: Fight,
        field: &Battlefield,
        site: Option<&Site>,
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
        let visit = playing.visit(fight, self.level(fight, playing));
        self.tally.battles += u32::from(is_won(field) && !self.memory.is_won(&visit));
        self.tally.rounds += field.round();
        self.tally.slain += enemies.iter().filter(|enemy| !enemy.is_standing()).count() as u32;
        self.memory.take_in(&visit, field, site, is_won(field));
        if let Some(site) = site {
            self.story.clone_from(&site.story);
        }
    }

    /// The same, and out of the site altogether.
    pub(super) fn leave_battle(
        &mut self,
        fight: Fight,
        field: &Battlefield,
        site: Option<&Site>,
        playing: &Playing,
        content: &Content,
    ) {
        self.leave_level(fight, field, site, playing, content);
        let here = self.level(fight, playing);
        let is_done = |level: &Level| {
            if level.is(here) {
                is_won(field)
            } else {
                self.memory.is_won(&playing.visit(fight, level))
            }
        };
        if let (Fight::Site(site), true) = (
            fight,
            playing
                .levels_from(playing.entrance(fight))
                .into_iter()
                .all(is_done),
        ) {
            self.cleared.insert(site);
        }
        self.memory.forget_what_was_passed();
        self.room = None;
        self.stage = match &playing.scenario {
            Scenario::World(world) => self.stage_between_battles(world),
            Scenario::Level(_) => Stage::Won,
        };
    }
}

fn is_won(field: &Battlefield) -> bool {
    field.is_at_peace || field.phase == Phase::Over(Verdict::Victory)
}

/// A level by itself, as its battle begins.
pub(crate) fn opening(level: &Arc<Level>, content: &Content) -> Battlefield {
    let playing = Playing {
        scenario: Scenario::Level(level.clone()),
        rooms: default(),
    };
    Campaign::default()
        .opening(Fight::Level, &playing, content)
        .0
}

/// A party from elsewhere, on the cells that it takes in a level.
fn visitors(level: &Level, party: &[Hero], arrival: Option<Cell>, content: &Content) -> Vec<Spawn> {
    let cells = level.party_cells(party.len(), arrival);
    party
        .iter()
        .zip(cells)
        .map(|(hero, cell)| hero.spawn(cell, content))
        .collect()
}

pub(super) fn begin_battle(world: &mut World, fight: Fight) {
    let growth = world
        .get_resource()
        .zip(world.get_resource::<Atlas>())
        .map_or(0, |(journey, atlas)| {
            world.resource::<Campaign>().growth_by(
                journey,
                &atlas.world,
                world.resource::<Rulebook>(),
            )
        });
    let mut campaign = world.resource_mut::<Campaign>();
    (campaign.stage, campaign.growth) = (Stage::Battle(fight), growth);
    let (field, site) =
        world
            .resource::<Campaign>()
            .opening(fight, world.resource(), world.resource::<Rulebook>());
    take_the_field(world, fight, field, site);
}

pub(super) fn take_the_field(
    world: &mut World,
    fight: Fight,
    field: Battlefield,
    site: Option<Site>,
) {
    quit_the_field(world);
    // A view that has not yet taken the last battle's would show them on this one.
    world.resource_mut::<Queue<Outcome>>().clear();
    let began = Outcome::Began(Box::new(field.clone()));
    world
        .resource_mut::<Queue<Outcome>>()
        .extend([began].into_iter().chain(field.announcements()));
    world.insert_resource(Setting(
        world
            .resource::<Campaign>()
            .level(fight, world.resource())
            .clone(),
    ));
    world.insert_resource(field);
    if let Some(site) = site {
        world.insert_resource(site);
    }
}

pub(super) fn quit_the_field(world: &mut World) {
    world.remove_resource::<Battlefield>();
    world.remove_resource::<Site>();
    world.remove_resource::<Setting>();
    world.resource_mut::<Queue<BattleOrder>>().clear();
    world.resource_mut::<Queue<SiteOrder>>().clear();
    world.resource_mut::<Queue<Stir>>().clear();
}

pub(super) fn go_through_door(
    mut commands: Commands,
    (mut campaign, playing, content): (ResMut<Campaign>, Res<Playing>, Res<Rulebook>),
    (mut site, level, field): (ResMut<Site>, Res<Setting>, Res<Battlefield>),
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    if site.leaving_by.is_none() {
        return;
    }
    let door = site.leaving_by.take().map(|door| &level.things[door].is);
    let (Some(ThingKind::Door { to, arrive }), Stage::Battle(fight)) = (door, campaign.stage)
    else {
        return;
    };
    match to {
        _ if !field.is_calm() => outcomes.push_back(Outcome::Refused(Refusal::NotInPeace)),
        Some(name) => {
            campaign.leave_level(fight, &field, Some(&site), &playing, &content);
            campaign.room = Some(Room {
                name: name.clone(),
                arrival: *arrive,
            });
            commands.queue(move |world: &mut World| begin_battle(world, fight));
        }
        None if campaign.may_leave(&field, &playing) => {
            campaign.leave_battle(fight, &field, Some(&site), &playing, &content);
            commands.queue(quit_the_field);
        }
        None => outcomes.push_back(Outcome::Refused(Refusal::NotDone)),
    }
}
