//! The heroes between battles: what they carry from one to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::content::{Content, DifficultyScale, Feat, Id, Skill, Spawn, UnitKind, WorldMap};
use crate::grid::Cell;
use crate::tactics::{KnownSkill, Unit, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hero {
    pub kind: Id<UnitKind>,
    pub health: u32,
    pub feats: Vec<Id<Feat>>,
    /// The uses of each limited skill since the last camp.
    uses_spent: BTreeMap<Id<Skill>, u32>,
    /// This field and the next are set only where they differ from the hero's kind.
    #[serde(skip_serializing_if = "is_default")]
    pub skills: Option<Vec<Id<Skill>>>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_health: Option<u32>,
}

impl Hero {
    pub fn new(kind: &Id<UnitKind>, content: &Content) -> Self {
        Self {
            kind: kind.clone(),
            health: content.units[kind].health,
            ..Self::default()
        }
    }

    /// Returns a world's party as it sets out.
    pub fn party_of(world: &WorldMap, scale: DifficultyScale, content: &Content) -> Vec<Self> {
        let novice = |kind: &Id<UnitKind>| {
            let all = &content.units[kind].skills;
            let known: Vec<_> = all
                .iter()
                .filter(|skill| !world.unlearnt.contains(skill))
                .cloned()
                .collect();
            let usual = content.units[kind].health;
            let health = scale.hero_health(usual);
            Self {
                health,
                max_health: (health != usual).then_some(health),
                skills: (known != *all).then_some(known),
                ..Self::new(kind, content)
            }
        };
        world.party.iter().map(novice).collect()
    }

    pub fn known_skills<'a>(&'a self, content: &'a Content) -> &'a [Id<Skill>] {
        self.skills
            .as_ref()
            .unwrap_or(&content.units[&self.kind].skills)
    }

    pub fn full_health(&self, content: &Content) -> u32 {
        self.max_health.unwrap_or(content.units[&self.kind].health)
    }

    pub fn is_hurt(&self, content: &Content) -> bool {
        self.health < self.full_health(content)
    }

    pub fn spawn(&self, cell: Cell, content: &Content) -> Spawn {
        let kind = &content.units[&self.kind];
        Spawn {
            health: self.full_health(content),
            skills: self.known_skills(content).to_vec(),
            feats: self.feats.clone(),
            ..Spawn::new(kind, cell)
        }
    }

    pub fn rest(&mut self, content: &Content) {
        self.health = self.full_health(content);
        self.uses_spent.clear();
    }

    /// Returns a hero as it leaves a battle. A dead hero is revived, since the battle was won or
    /// left in peace. `before` is the hero as it came in.
    pub fn after_battle(unit: &Unit, before: Option<&Self>, content: &Content) -> Self {
        let revived = (unit.max_health * content.tuning().revive_percent).div_ceil(100);
        let spent = |known: &KnownSkill| {
            let spent = unit
                .skill(content, &known.id)
                .uses?
                .saturating_sub(known.uses_left?);
            // More may have been spent than the skill now has, if a feat has been given back since.
            let earlier = before.and_then(|hero| hero.uses_spent.get(&known.id));
            Some((known.id.clone(), spent.max(earlier.copied().unwrap_or(0))))
        };
        let kind = &content.units[&unit.kind];
        let skills: Vec<_> = unit.skills.iter().map(|known| known.id.clone()).collect();
        Self {
            kind: unit.kind.clone(),
            health: if unit.is_alive() {
                unit.health
            } else {
                revived
            },
            feats: unit.feats.clone(),
            uses_spent: unit.skills.iter().filter_map(spent).collect(),
            skills: (skills != kind.skills).then_some(skills),
            max_health: (unit.max_health != kind.health).then_some(unit.max_health),
        }
    }

    pub fn carry_into(&self, unit: &mut Unit) {
        unit.health = self.health.min(unit.max_health);
        for skill in &mut unit.skills {
            let spent = self.uses_spent.get(&skill.id).copied().unwrap_or(0);
            skill.uses_left = skill.uses_left.map(|uses| uses.saturating_sub(spent));
        }
    }
}
