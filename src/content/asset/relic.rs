//! A relic: a treasure that changes the hero who holds it, or the whole party.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{
    Character, Content, Id, Modifiers, Reaction, Rgb, Skill, SkillModifier, StatusEffect,
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Relic {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub icon: String,
    #[serde(default)]
    pub color: Option<Rgb>,
    #[serde(default)]
    pub held_by: RelicHolder,
    #[serde(default)]
    effects: Vec<StatusEffect>,
    /// The skill that `changes` apply to. Without one, they apply to every skill.
    #[serde(default)]
    pub skill: Option<Id<Skill>>,
    #[serde(default)]
    changes: Vec<SkillModifier>,
    #[serde(default)]
    reactions: Vec<Reaction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum RelicHolder {
    #[default]
    Hero,
    /// Every hero has the relic.
    Party,
}

impl Relic {
    pub fn modifiers(&self) -> Modifiers<'_> {
        Modifiers {
            source: (Self::NOUN, self.id.as_str()),
            effects: &self.effects,
            stacks: 1,
            skill: self.skill.as_ref(),
            changes: &self.changes,
            reactions: &self.reactions,
        }
    }

    /// Returns the indices of the heroes who get the relic as it is found. A hero's relic goes to
    /// one who knows its skill, and among those to the one with the fewest relics.
    pub fn finders(&self, party: &[Character], content: &Content) -> Vec<usize> {
        let lacking = (0..party.len()).filter(|&i| !party[i].relics.contains(&self.id));
        let rank = |&i: &usize| {
            let known = party[i].known_skills(content);
            (
                self.skill
                    .as_ref()
                    .is_some_and(|skill| !known.contains(skill)),
                party[i].relics.len(),
            )
        };
        match self.held_by {
            RelicHolder::Party => lacking.collect(),
            RelicHolder::Hero => lacking.min_by_key(rank).into_iter().collect(),
        }
    }
}

impl Definition for Relic {
    const NOUN: &str = "relic";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        self.modifiers().validate(content, report);
    }
}
