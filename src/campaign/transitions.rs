//! Transitions into and out of a level: what the party brings, what it takes away, and the doors
//! between levels.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::persistent_objects::Visit;
use super::{ActiveScenario, Campaign, Fight, Stage};
use crate::ai::form_initial_packs;
use crate::content::RoadId;
use crate::content::is_default;
use crate::content::{
    Character, Content, GameContent, Id, InteractableKind, Level, Relic, RelicHolder, Scenario,
    Side, Spawn, Warband,
};
use crate::grid::Cell;
use crate::grid::Grid;
use crate::overworld::EncounterId;
use crate::overworld::{Atlas, TravelOutcome};
use crate::site::{CurrentLevel, Site, SiteOrder, SiteOutcome};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Refusal, Verdict};

/// The level that a door or a join has led the party to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Room {
    /// The level's name, as the door gives it.
    pub name: String,
    pub arrival: Option<Cell>,
    /// Whether the party came across a join, and through no door.
    #[serde(skip_serializing_if = "is_default")]
    pub is_walked_into: bool,
}

impl ActiveScenario {
    /// Returns the level that a fight begins in.
    pub fn entrance(&self, fight: Fight) -> &Arc<Level> {
        match (&self.scenario, fight) {
            (Scenario::Level(level), _) => Some(level),
            (Scenario::World(world), Fight::Site(site)) => world[site].level.as_ref(),
            (Scenario::World(world), Fight::Ambush(id)) => id.level(world),
            (Scenario::World(_), Fight::Level) => None,
        }
        .expect("a fight is only begun where there is a level")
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
    pub fn level<'a>(&self, fight: Fight, active: &'a ActiveScenario) -> &'a Arc<Level> {
        self.room.as_ref().map_or_else(
            || active.entrance(fight),
            |room| &active.door_levels[&room.name],
        )
    }

    /// Returns the warband that the battle under way is against.
    pub fn warband<'a>(&self, active: &'a ActiveScenario) -> Option<&'a Warband> {
        let Scenario::World(world) = &active.scenario else {
            return None;
        };
        world.warbands.get(self.meeting?.warband)
    }

    /// Whether the doors of this level lead to one that is yet to be won.
    pub fn has_more_to_win(&self, fight: Fight, active: &ActiveScenario) -> bool {
        let here = self.level(fight, active);
        let is_left =
            |level: &Level| !level.is(here) && !self.objects.is_won(&active.visit(fight, level));
        active.door_levels.behind(here).into_iter().any(is_left)
    }

    /// Returns the units that the party's level begins its battle with, apart from the heroes.
    pub(super) fn spawns_left(&self, fight: Fight, active: &ActiveScenario) -> Vec<Spawn> {
        self.objects
            .units_left(&active.visit(fight, self.level(fight, active)))
    }

    /// Drops the records of whatever no level has any more.
    pub(super) fn drop_stale_records(&mut self, active: &ActiveScenario) {
        let fights = match &active.scenario {
            Scenario::Level(_) => vec![Fight::Level],
            Scenario::World(world) => {
                let roads = world.roads.iter().enumerate();
                let ambushes = roads.flat_map(|(i, road)| {
                    (0..road.encounters.len()).map(move |index| {
                        Fight::Ambush(EncounterId {
                            road: RoadId(i),
                            index,
                        })
                    })
                });
                let has_a_level = |fight: &Fight| matches!(*fight, Fight::Ambush(id) if id.level(world).is_some());
                world
                    .sites()
                    .map(Fight::Site)
                    .chain(ambushes.filter(has_a_level))
                    .collect()
            }
        };
        let visits_of = |fight| {
            active
                .door_levels
                .behind(active.entrance(fight))
                .into_iter()
                .map(move |level| active.visit(fight, level))
        };
        let visits: Vec<_> = fights.into_iter().flat_map(visits_of).collect();
        for objects in self
            .fallback
            .iter_mut()
            .map(|point| &mut point.objects)
            .chain([&mut self.objects])
        {
            objects.keep_only(&visits);
        }
    }

    /// Whether the party may walk out. Only a site can be left before it is won.
    pub fn may_leave(&self, field: &Battlefield, active: &ActiveScenario) -> bool {
        let is_free = match self.stage {
            Stage::Battle(Fight::Site(_)) => true,
            Stage::Battle(fight) => field.is_at_peace && !self.has_more_to_win(fight, active),
            _ => false,
        };
        is_free && field.phase == Phase::Live && field.is_calm()
    }

    /// Builds a level's battle as the party comes in, with all that it did there on earlier visits.
    pub(super) fn initial_battle(
        &self,
        fight: Fight,
        active: &ActiveScenario,
        content: &Content,
    ) -> (Battlefield, Option<Site>) {
        let level = self.level(fight, active);
        let (visit, arrival) = (
            active.visit(fight, level),
            self.room.as_ref().and_then(|room| room.arrival),
        );
        let scale = content.difficulty_scale(self.difficulty);
        let scaled = |spawn: &Spawn, percent| Spawn {
            character: spawn.character.clone().scaled(percent, content),
            ..spawn.clone()
        };
        let own = |hero| scaled(hero, scale.health);
        let mut others = self.objects.units_left(&visit);
        for ally in others.iter_mut().filter(|it| it.side == Side::Ally) {
            *ally = scaled(ally, scale.ally_health);
        }
        let heroes = match self.party.is_empty() {
            true => level.party.iter().map(own).collect(),
            false => visiting_party(
                level,
                &self.party,
                arrival,
                level.guests().map(own),
                content,
            ),
        };
        let combat = self.combat.unwrap_or(level.combat);
        let mut field = Battlefield::new(level, combat, &heroes, &others, content);
        field.waves = self.objects.waves_left(&visit);
        self.objects.restore_terrain(&visit, &mut field);
        field.is_at_peace = self.objects.is_won(&visit);
        field.flags.clone_from(&self.story.flags);
        let site = level.is_explorable().then(|| {
            let mut site = self.objects.restore_site(&visit, self.story.clone());
            site.place_on_battlefield(level, &mut field, content);
            site
        });
        self.objects.restore_units(&visit, &mut field);
        self.objects.restore_progress(&visit, &mut field);
        form_initial_packs(&mut field, content);
        for company in self
            .warband(active)
            .filter(|_| self.room.is_none())
            .iter()
            .flat_map(|it| &it.enemies)
        {
            field.join_first_pack(&company.kind, company.count, content);
        }
        field.grow_packs(self.growth, content);
        if !matches!(fight, Fight::Ambush(_)) || self.meeting.is_some_and(|it| it.is_chosen) {
            field.offer_deployment(content);
        }
        (field, site)
    }

    /// Records the party's leaving of a level, whether or not it has won.
    pub(super) fn leave_level(
        &mut self,
        fight: Fight,
        field: &Battlefield,
        site: Option<&Site>,
        active: &ActiveScenario,
        content: &Content,
    ) {
        let heroes = field.party().filter(|hero| !hero.is_guest);
        self.party = heroes
            .map(|hero| hero.character.clone().revived(content))
            .collect();
        let visit = active.visit(fight, self.level(fight, active));
        self.tally.battles += u32::from(is_won(field) && !self.objects.is_won(&visit));
        self.tally.rounds += field.round();
        self.tally.slain += field.enemies_slain() as u32;
        self.objects
            .record_visit(&visit, field, site, is_won(field));
        if let Some(site) = site {
            self.story.clone_from(&site.story);
        }
    }

    /// Records the party's leaving of a level and of the whole site.
    pub(super) fn leave_battle(
        &mut self,
        fight: Fight,
        field: &Battlefield,
        site: Option<&Site>,
        active: &ActiveScenario,
        content: &Content,
    ) {
        self.leave_level(fight, field, site, active, content);
        let here = self.level(fight, active);
        let is_done = |level: &Level| {
            if level.is(here) {
                is_won(field)
            } else {
                self.objects.is_won(&active.visit(fight, level))
            }
        };
        if let (Fight::Site(site), true) = (
            fight,
            active
                .door_levels
                .behind(active.entrance(fight))
                .into_iter()
                .all(is_done),
        ) {
            self.cleared.insert(site);
        }
        self.objects.forget_temporary_levels();
        (self.room, self.meeting) = (None, None);
        self.stage = match &active.scenario {
            Scenario::World(world) => self.stage_between_battles(world),
            Scenario::Level(_) => Stage::Won,
        };
    }

    /// Ends the run at a defeat that is final.
    pub(super) fn end_in_defeat(&mut self, field: &Battlefield) {
        self.tally.rounds += field.round();
        self.tally.slain += field.enemies_slain() as u32;
        (self.stage, self.room, self.meeting) = (Stage::Lost, None, None);
    }
}

fn is_won(field: &Battlefield) -> bool {
    field.is_at_peace || field.phase == Phase::Over(Verdict::Victory)
}

/// Builds the battle of a level played by itself, as it begins.
pub(crate) fn initial_battle(level: &Arc<Level>, content: &Content) -> Battlefield {
    let active = ActiveScenario {
        scenario: Scenario::Level(level.clone()),
        door_levels: default(),
    };
    Campaign::default()
        .initial_battle(Fight::Level, &active, content)
        .0
}

/// Returns the spawns of a party that comes from elsewhere, and of the level's `guests`. Each hero
/// takes the `id` of the level's own hero of its kind, and each guest shares the party's relics.
fn visiting_party(
    level: &Level,
    party: &[Character],
    arrival: Option<Cell>,
    guests: impl Iterator<Item = Spawn>,
    content: &Content,
) -> Vec<Spawn> {
    let mut entries: Vec<_> = level.own_party().collect();
    let visitor = |(hero, cell): (&Character, Cell)| {
        let entry = entries
            .iter()
            .position(|entry| entry.character.kind == hero.kind)
            .map(|i| entries.remove(i));
        Spawn {
            character: hero.clone(),
            label: entry.and_then(|entry| entry.label.clone()),
            name: entry.and_then(|entry| entry.name.clone()),
            ..Spawn::new(&content.units[&hero.kind], Side::Party, cell)
        }
    };
    let is_shared = |relic: &&Id<Relic>| content.relics[relic].held_by == RelicHolder::Party;
    let sharing = |mut guest: Spawn| {
        guest.character.refit(content, |guest| {
            guest.relics.retain(|relic| !is_shared(&relic));
            guest
                .relics
                .extend(party[0].relics.iter().filter(is_shared).cloned());
        });
        guest
    };
    let cells = level.party_cells(party.len(), arrival);
    party
        .iter()
        .zip(cells)
        .map(visitor)
        .chain(guests.map(sharing))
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
                world.resource::<GameContent>(),
            )
        });
    let mut campaign = world.resource_mut::<Campaign>();
    (campaign.stage, campaign.growth) = (Stage::Battle(fight), growth);
    let (field, site) = world.resource::<Campaign>().initial_battle(
        fight,
        world.resource(),
        world.resource::<GameContent>(),
    );
    enter_battle(world, fight, field, site);
}

pub(super) fn enter_battle(
    world: &mut World,
    fight: Fight,
    mut field: Battlefield,
    site: Option<Site>,
) {
    exit_battle(world);
    let level = world
        .resource::<Campaign>()
        .level(fight, world.resource())
        .clone();
    Grid::take_surface_from(&mut field.grid, &level.grid);
    // A view that has not yet taken the last battle's outcomes would show them on this one.
    world.resource_mut::<Messages<Outcome>>().clear();
    let began = Outcome::Began(Box::new(field.clone()));
    world.write_message_batch([began].into_iter().chain(field.announcements()));
    world.insert_resource(CurrentLevel(level));
    world.insert_resource(field);
    if let Some(site) = site {
        world.insert_resource(site);
    }
}

pub(super) fn exit_battle(world: &mut World) {
    world.remove_resource::<Battlefield>();
    world.remove_resource::<Site>();
    world.remove_resource::<super::TurnStart>();
    world.remove_resource::<CurrentLevel>();
    world.resource_mut::<Queue<BattleOrder>>().clear();
    world.resource_mut::<Queue<SiteOrder>>().clear();
    world.resource_mut::<Messages<SiteOutcome>>().clear();
}

pub(super) fn begin_ambush(mut commands: Commands, mut outcomes: MessageReader<TravelOutcome>) {
    for &outcome in outcomes.read() {
        if let TravelOutcome::Ambushed(id, meeting) = outcome {
            commands.queue(move |world: &mut World| {
                world.resource_mut::<Campaign>().meeting = meeting;
                begin_battle(world, Fight::Ambush(id))
            });
        }
    }
}

pub(super) fn go_through_door(
    mut commands: Commands,
    (mut campaign, active, content): (ResMut<Campaign>, Res<ActiveScenario>, Res<GameContent>),
    (mut site, level, field): (ResMut<Site>, Res<CurrentLevel>, Res<Battlefield>),
    mut outcomes: MessageWriter<Outcome>,
) {
    if site.leaving_by.is_none() {
        return;
    }
    let door = site.leaving_by.take().map(|door| &level.things[door].is);
    let (Some(InteractableKind::Door { to, arrive }), Stage::Battle(fight)) =
        (door, campaign.stage)
    else {
        return;
    };
    match to {
        _ if !field.is_calm() => _ = outcomes.write(Outcome::Refused(Refusal::NotInPeace)),
        Some(name) => {
            campaign.leave_level(fight, &field, Some(&site), &active, &content);
            campaign.room = Some(Room {
                name: name.clone(),
                arrival: *arrive,
                is_walked_into: false,
            });
            commands.queue(move |world: &mut World| begin_battle(world, fight));
        }
        None if campaign.may_leave(&field, &active) => {
            campaign.leave_battle(fight, &field, Some(&site), &active, &content);
            commands.queue(exit_battle);
        }
        None => _ = outcomes.write(Outcome::Refused(Refusal::NotDone)),
    }
}
