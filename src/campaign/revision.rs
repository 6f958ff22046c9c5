//! Carries a run over to an edited form of its files.

use super::progress::Haven;
use super::{Campaign, Fight, Hero, Playing, Setup, Snapshot, Stage};
use crate::content::{Content, Id, Loaded, Scenario};
use crate::overworld::WorldEdit;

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
            (Scenario::Level(_), Scenario::Level(_)) => {}
            _ => return revised,
        }
        let opening = |campaign: &Campaign, loaded: &Loaded| {
            let Stage::Battle(fight) = campaign.stage else {
                return None;
            };
            let field = campaign.opening(fight, &Playing(loaded.scenario.clone()), &loaded.content);
            Some((field, loaded.content.rules_fingerprint()))
        };
        if opening(&self.campaign, &before.loaded) == opening(&revised.campaign, after) {
            revised.battle.clone_from(&self.battle);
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
        hero.health = hero.health.min(kind.health);
        hero.feats.retain(|feat| kind.feats.contains(feat));
        hero
    };
    kinds.iter().map(carry).collect()
}
