//! Hot reload: carries a run over to an edited form of its files.

use super::progress::FallbackPoint;
use super::transitions::Room;
use super::{ActiveScenario, Campaign, Fight, RunConfig, Snapshot, Stage};
use crate::content::{Character, Content, Id, Level, LoadedScenario, Scenario, UnitKind};
use crate::overworld::WorldEdit;
use crate::site::Site;

impl Snapshot {
    /// Returns the run as it is under the edited files. Progress through a world is kept. A battle
    /// is kept too, unless its rules or its opening have changed: then `battle` is `None`, and it
    /// begins anew.
    pub fn carried_over(&self, before: &RunConfig, after: &LoadedScenario) -> Self {
        let mut reloaded = Self::initial(after, before.seed);
        match (&before.loaded.scenario, &after.scenario) {
            (Scenario::World(before), Scenario::World(map)) => {
                let edit = WorldEdit { before, after: map };
                reloaded.journey = self.journey.as_ref().map(|it| it.carried_over(&edit));
                reloaded.campaign = carry_campaign(&self.campaign, &edit, &after.content);
            }
            (Scenario::Level(before), Scenario::Level(level)) => {
                let kinds = |level: &Level| {
                    level
                        .own_party()
                        .map(|hero| hero.character.kind.clone())
                        .collect::<Vec<_>>()
                };
                if self.campaign.room.is_some() && kinds(before) == kinds(level) {
                    reloaded.campaign = Campaign {
                        party: carry_party(&self.campaign.party, &kinds(level), &after.content),
                        ..self.campaign.clone()
                    };
                }
            }
            _ => return reloaded,
        }
        let campaign = &mut reloaded.campaign;
        campaign.drop_stale_records(&ActiveScenario::of(after));
        let is_there = |room: &Room| {
            after.door_levels.get(&room.name).is_some_and(|level| {
                level.party_cells(campaign.party.len(), room.arrival).len() == campaign.party.len()
            })
        };
        if campaign
            .room
            .as_ref()
            .is_some_and(|room| !is_there(room) || !matches!(campaign.stage, Stage::Battle(_)))
        {
            campaign.room = None;
            if campaign.stage == Stage::Battle(Fight::Level) {
                campaign.party.clear();
            }
        }
        let opening = |campaign: &Campaign, loaded: &LoadedScenario| {
            let Stage::Battle(fight) = campaign.stage else {
                return None;
            };
            let active = ActiveScenario::of(loaded);
            let level = campaign.level(fight, &active);
            let interactables = (level.things.clone(), level.triggers.clone());
            Some((
                campaign.initial_battle(fight, &active, &loaded.content),
                interactables,
                loaded.content.rules_fingerprint().to_owned(),
            ))
        };
        if opening(&self.campaign, &before.loaded) == opening(&reloaded.campaign, after) {
            reloaded.battle.clone_from(&self.battle);
            reloaded.site.clone_from(&self.site);
            reloaded.turn_start.clone_from(&self.turn_start);
            let lines = |campaign: &Campaign, loaded: &LoadedScenario| match campaign.stage {
                Stage::Battle(fight) => Some(
                    campaign
                        .level(fight, &ActiveScenario::of(loaded))
                        .dialogue
                        .clone(),
                ),
                _ => None,
            };
            if lines(&self.campaign, &before.loaded) != lines(&reloaded.campaign, after) {
                let earlier = reloaded
                    .turn_start
                    .iter_mut()
                    .flat_map(|start| &mut start.site);
                reloaded
                    .site
                    .iter_mut()
                    .chain(earlier)
                    .for_each(Site::end_dialogue);
            }
        }
        reloaded
    }
}

fn carry_campaign(campaign: &Campaign, edit: &WorldEdit, content: &Content) -> Campaign {
    let world = edit.after;
    let site = |id| edit.location(id).filter(|&id| world[id].level.is_some());
    let party = |heroes: &[Character]| carry_party(heroes, &world.party, content);
    let mut carried = Campaign {
        party: party(&campaign.party),
        cleared: campaign.cleared.iter().copied().filter_map(site).collect(),
        fallback: campaign.fallback.as_ref().map(|point| FallbackPoint {
            journey: point.journey.carried_over(edit),
            party: party(&point.party),
            ..point.clone()
        }),
        ..campaign.clone()
    };
    let fight = match campaign.stage {
        Stage::Battle(Fight::Site(id)) => site(id).map(Fight::Site),
        Stage::Battle(Fight::Ambush(id)) => edit.fight(id).map(Fight::Ambush),
        _ => None,
    };
    carried.meeting.take_if(|_| fight.is_none());
    if campaign.stage != Stage::Lost {
        carried.stage = fight.map_or_else(|| carried.stage_between_battles(world), Stage::Battle);
    }
    carried
}

fn carry_party(heroes: &[Character], kinds: &[Id<UnitKind>], content: &Content) -> Vec<Character> {
    let mut waiting = heroes.to_vec();
    let carry = |kind: &Id<UnitKind>| {
        let Some(place) = waiting.iter().position(|hero| hero.kind == *kind) else {
            return Character::new(&content.units[kind]);
        };
        let (mut hero, kind) = (waiting.remove(place), &content.units[kind]);

        if let Some(skills) = &mut hero.own_skills {
            skills.retain(|skill| content.skills.get(skill).is_some());
        }
        hero.feats.retain(|feat| kind.feats.contains(feat));
        hero.relics
            .retain(|relic| content.relics.get(relic).is_some());
        hero.health = hero.health.min(hero.full_health(content));
        hero
    };
    kinds.iter().map(carry).collect()
}
