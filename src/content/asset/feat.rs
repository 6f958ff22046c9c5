//! A feat: a lasting change to a hero, which is bought with a point.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Modifiers, Reaction, Skill, SkillModifier, StatusEffect};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Feat {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    #[serde(default)]
    effects: Vec<StatusEffect>,
    /// The skill that `changes` apply to. Without one, they apply to every skill.
    #[serde(default)]
    pub skill: Option<Id<Skill>>,
    #[serde(default)]
    pub changes: Vec<SkillModifier>,
    #[serde(default)]
    reactions: Vec<Reaction>,
}

impl Feat {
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
}

impl Definition for Feat {
    const NOUN: &str = "feat";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        self.modifiers().validate(content, report);
    }
}
