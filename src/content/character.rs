//! A character: who a unit is, apart from any battle.
//!
//! A level's entry, a world's party and a save all hold a hero in this one form. A battle makes a
//! unit from it, and turns the unit back into it afterwards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::content::{
    Content, DifficultyScale, Feat, Id, Modifiers, Relic, Report, Skill, Stats, UnitKind, WorldMap,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hero", default, deny_unknown_fields)]
pub(crate) struct Character {
    pub kind: Id<UnitKind>,
    pub health: u32,
    pub feats: Vec<Id<Feat>>,
    /// The uses of each limited skill since the last camp.
    pub uses_spent: BTreeMap<Id<Skill>, u32>,
    /// This field and the next are set only where they differ from the character's kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skills: Option<Vec<Id<Skill>>>,
    /// The full health before feats and relics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_health: Option<u32>,
    /// The hero's own relics, and those that the whole party holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relics: Vec<Id<Relic>>,
}

impl Character {
    pub fn new(kind: &UnitKind) -> Self {
        Self {
            kind: kind.id.clone(),
            health: kind.health,
            ..Self::default()
        }
    }

    /// Returns a world's party as it sets out.
    pub fn party_of(world: &WorldMap, scale: DifficultyScale, content: &Content) -> Vec<Self> {
        let novice = |kind: &Id<UnitKind>| {
            let kind = &content.units[kind];
            let mut known = kind.skills.clone();
            known.retain(|skill| !world.unlearnt.contains(skill));
            Self {
                skills: (known != kind.skills).then_some(known),
                ..Self::new(kind)
            }
        };
        let mut party: Vec<_> = world.party.iter().map(novice).collect();
        for relic in &world.relics {
            for hero in content.relics[relic].finders(&party, content) {
                party[hero].relics.push(relic.clone());
            }
        }
        party
            .into_iter()
            .map(|hero| hero.scaled(scale, content))
            .collect()
    }

    /// Returns the hero, rested, with the health that it has at a difficulty.
    pub fn scaled(mut self, scale: DifficultyScale, content: &Content) -> Self {
        let usual = content.units[&self.kind].health;
        let health = scale.hero_health(self.max_health.unwrap_or(usual));
        self.max_health = (health != usual).then_some(health);
        self.rest(content);
        self
    }

    pub fn modifiers<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Modifiers<'a>> {
        content.modifiers(&self.feats, &self.relics)
    }

    pub fn stats(&self, content: &Content) -> Stats {
        Stats::of(self.modifiers(content).flat_map(Modifiers::effects))
    }

    pub fn known_skills<'a>(&'a self, content: &'a Content) -> &'a [Id<Skill>] {
        self.skills
            .as_ref()
            .unwrap_or(&content.units[&self.kind].skills)
    }

    pub fn full_health(&self, content: &Content) -> u32 {
        self.max_health.unwrap_or(content.units[&self.kind].health) + self.stats(content).health
    }

    pub fn is_hurt(&self, content: &Content) -> bool {
        self.health < self.full_health(content)
    }

    pub fn rest(&mut self, content: &Content) {
        self.health = self.full_health(content);
        self.uses_spent.clear();
    }

    /// Changes the hero's feats or relics. A hero who was unhurt stays so, and one who was hurt
    /// gains nothing, or passing a relic round would heal the party.
    pub fn refit(&mut self, content: &Content, change: impl FnOnce(&mut Self)) {
        let was_hurt = self.is_hurt(content);
        change(self);
        let full = self.full_health(content);
        self.health = if was_hurt {
            self.health.min(full)
        } else {
            full
        };
    }

    /// Checks that the hero's skills, feats and relics exist, and that none is given twice.
    pub fn check_ids(&self, path: &str, content: &Content, report: &mut Report) {
        for (i, skill) in self.skills.iter().flatten().enumerate() {
            content
                .skills
                .resolve(skill, format!("{path}.skills.{i}"), report);
        }
        content
            .feats
            .resolve_each(&self.feats, &format!("{path}.feats"), report);
        content
            .relics
            .resolve_each(&self.relics, &format!("{path}.relics"), report);
    }
}
