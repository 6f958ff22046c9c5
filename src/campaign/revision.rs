//! Carries a run over to an edited form of its files.

use super::passage::Room;
use super::progress::Haven;
use super::{Campaign, Fight, Hero, Playing, Setup, Snapshot, Stage};
use crate::content::{Content, Id, Level, Loaded, Scenario};
use crate::overworld::WorldEdit;
use crate::site::Site;

impl Snapshot {
    /// Progress through a world is kept. A battle is kept too, unless its rules or its opening have
    /// changed: then `battle` is `None`, and it begins anew.
    pub fn carried_over(&self, before: &Setup, after: &Loaded) -> Self {
        let mut revised = Self::outset(after, before.seed);
        match (&before.loaded.scenario, &after.scenario) {
            (Scenario::World(before), Scenario::World(map)) => {
                let edit = WorldEdit { before, after: map };
                revised.journey = self.journey.as_ref().map(|it| it.carried_over(&edit));
                revised.campaign = carry_campaign(&self.campaign, &edit, &after.content);
            }
            (Scenario::Level(before), Scenario::Level(level)) => {
                let kinds = |level: &Level| {
                    level
                        .party
                        .iter()
                        .map(|hero| hero.kind.clone())
                        .collect::<Vec<_>>()
                };
                if self.campaign.room.is_some() && kinds(before) == kinds(level) {
                    revised.campaign = Campaign {
                        party: carry_party(&self.campaign.party, &kinds(level), &after.content),
                        ..self.campaign.clone()
                    };
                }
            }
            _ => return revised,
        }
        let campaign = &mut revised.campaign;
        let is_there = |room: &Room| {
            after.rooms.get(&room.name).is_some_and(|level| {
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
        let opening = |campaign: &Campaign, loaded: &Loaded| {
            let Stage::Battle(fight) = campaign.stage else {
                return None;
            };
            let playing = Playing::of(loaded);
            let level = campaign.level(fight, &playing);
            let fixtures = (level.things.clone(), level.triggers.clone());
            Some((
                campaign.opening(fight, &playing, &loaded.content),
                fixtures,
                loaded.content.rules_fingerprint(),
            ))
        };
        if opening(&self.campaign, &before.loaded) == opening(&revised.campaign, after) {
            revised.battle.clone_from(&self.battle);
            revised.site.clone_from(&self.site);
            let lines = |campaign: &Campaign, loaded: &Loaded| match campaign.stage {
                Stage::Battle(fight) => {
                    Some(campaign.level(fight, &Playing::of(loaded)).dialogue.clone())
                }
                _ => None,
            };
            if lines(&self.campaign, &before.loaded) != lines(&revised.campaign, after) {
                revised.site.iter_mut().for_each(Site::end_talk);
            }
        }
        revised
    }
}

fn carry_campaign(campaign: &Campaign, edit: &WorldEdit, content: &Content) -> Campaign {
    let world = edit.after;
    let site = |id| edit.location(id).filter(|&id| world[id].level.is_some());
    let party = |heroes: &[Hero]| carry_party(heroes, &world.party, content);
    let mut carried = Campaign {
        party: party(&campaign.party),
        cleared: campaign.cleared.iter().copied().filter_map(site).collect(),
        haven: campaign.haven.as_ref().map(|haven| Haven {
            journey: haven.journey.carried_over(edit),
            party: party(&haven.party),
            ..haven.clone()
        }),
        ..campaign.clone()
    };
    let fight = match campaign.stage {
        Stage::Battle(Fight::Site(id)) => site(id).map(Fight::Site),
        Stage::Battle(Fight::Ambush(id)) => edit.encounter(id).map(Fight::Ambush),
        _ => None,
    };
    carried.stage = fight.map_or_else(|| carried.stage_between_battles(world), Stage::Battle);
    carried
}

fn carry_party(heroes: &[Hero], kinds: &[Id], content: &Content) -> Vec<Hero> {
    let mut waiting = heroes.to_vec();
    let carry = |kind: &Id| {
        let Some(place) = waiting.iter().position(|hero| hero.kind == *kind) else {
            return Hero::new(kind, content);
        };
        let (mut hero, kind) = (waiting.remove(place), &content.units[kind]);
        hero.health = hero.health.min(hero.full_health(content));
        if let Some(skills) = &mut hero.skills {
            skills.retain(|skill| content.skills.get(skill).is_some());
        }
        hero.feats.retain(|feat| kind.feats.contains(feat));
        hero
    };
    kinds.iter().map(carry).collect()
}
