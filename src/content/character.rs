//! A character: who a unit is, apart from any battle.
//!
//! A level, a world's party and a unit in a battle all hold a hero in this one form, so it passes from
//! one to the next unchanged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::content::{
    Content, DifficultyScale, Feat, Id, Modifiers, Relic, Report, Side, Skill, Stats, UnitKind,
    WorldMap, limits,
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
    #[serde(rename = "skills", skip_serializing_if = "Option::is_none")]
    pub own_skills: Option<Vec<Id<Skill>>>,
    /// The full health before feats and relics.
    #[serde(rename = "max_health", skip_serializing_if = "Option::is_none")]
    pub own_health: Option<u32>,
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
            let mut hero = Self::new(kind);
            hero.set_skills(known, content);
            hero
        };
        let mut party: Vec<_> = world.party.iter().map(novice).collect();
        for relic in &world.relics {
            for hero in content.relics[relic].finders(&party, content) {
                party[hero].relics.push(relic.clone());
            }
        }
        party
            .into_iter()
            .map(|hero| hero.scaled(scale.health, content))
            .collect()
    }

    /// Returns the character, rested, with this percentage of its health.
    pub fn scaled(mut self, percent: u32, content: &Content) -> Self {
        self.set_base_health((self.base_health(content) * percent).div_ceil(100), content);
        self.rest(content);
        self
    }

    /// Returns the hero as it leaves a battle. A dead hero is revived, since the battle was won or
    /// left in peace.
    pub fn revived(mut self, content: &Content) -> Self {
        if self.health == 0 {
            self.health =
                (self.full_health(content) * content.tuning().revive_percent).div_ceil(100);
        }
        self
    }

    pub fn modifiers<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Modifiers<'a>> {
        content.modifiers(&self.feats, &self.relics)
    }

    pub fn stats(&self, content: &Content) -> Stats {
        Stats::of(self.modifiers(content).flat_map(Modifiers::effects))
    }

    pub fn known_skills<'a>(&'a self, content: &'a Content) -> &'a [Id<Skill>] {
        self.own_skills
            .as_ref()
            .unwrap_or_else(|| &content.units[&self.kind].skills)
    }

    /// Returns the skill that a plain click on a foe uses, and that a follower fights with.
    pub fn basic_attack<'a>(&'a self, content: &'a Content) -> Option<&'a Id<Skill>> {
        self.known_skills(content).first()
    }

    pub fn knows(&self, skill: &Id<Skill>, content: &Content) -> bool {
        self.known_skills(content).contains(skill)
    }

    pub fn set_skills(&mut self, skills: Vec<Id<Skill>>, content: &Content) {
        self.own_skills = (skills != content.units[&self.kind].skills).then_some(skills);
    }

    /// Adds a skill. Skills are sorted as in the hero's kind, so that the first stays the basic attack.
    pub fn learn(&mut self, skill: &Id<Skill>, content: &Content) {
        let order = &content.units[&self.kind].skills;
        let mut skills = self.known_skills(content).to_vec();
        skills.push(skill.clone());
        skills.sort_by_key(|skill| {
            order
                .iter()
                .position(|id| id == skill)
                .unwrap_or(usize::MAX)
        });
        self.set_skills(skills, content);
    }

    /// Returns a skill's uses between camps, if they are limited. A status passes too soon to count.
    pub fn uses_of(&self, skill: &Id<Skill>, content: &Content) -> Option<u32> {
        // No modifier limits a skill that has no limit, so most skills need none applied.
        content.skills[skill].uses?;
        content.skill_with(skill, self.modifiers(content)).uses
    }

    /// Returns the uses that a limited skill has until the next camp.
    pub fn uses_left(&self, skill: &Id<Skill>, content: &Content) -> Option<u32> {
        // More may have been spent than the skill now has, if a feat has been given back since.
        let spent = self.uses_spent.get(skill).copied().unwrap_or(0);
        Some(self.uses_of(skill, content)?.saturating_sub(spent))
    }

    pub fn spend_use(&mut self, skill: &Id<Skill>, content: &Content) {
        if self.uses_of(skill, content).is_some() {
            *self.uses_spent.entry(skill.clone()).or_default() += 1;
        }
    }

    /// Returns the full health before feats and relics.
    fn base_health(&self, content: &Content) -> u32 {
        self.own_health.unwrap_or(content.units[&self.kind].health)
    }

    pub fn set_base_health(&mut self, health: u32, content: &Content) {
        self.own_health = (health != content.units[&self.kind].health).then_some(health);
    }

    pub fn full_health(&self, content: &Content) -> u32 {
        self.base_health(content) + self.stats(content).health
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

    /// Checks a character from a save, which anyone may have edited.
    pub fn check(&self, side: Side, path: &str, content: &Content, report: &mut Report) {
        content.resolve_kind(&self.kind, side, format!("{path}.kind"), report);
        // An easy game adds to a hero's health, so the limit is higher than a level's.
        report.within(
            format!("{path}.max_health"),
            self.own_health.unwrap_or(1),
            1..=2 * limits::HEALTH,
        );
        self.check_ids(path, content, report);
    }

    /// Checks that the hero's skills, feats and relics exist, and that none is given twice.
    pub fn check_ids(&self, path: &str, content: &Content, report: &mut Report) {
        for (i, skill) in self.own_skills.iter().flatten().enumerate() {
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
