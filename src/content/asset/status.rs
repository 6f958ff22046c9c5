//! A lasting condition, such as stunned or burning.

use serde::Deserialize;

use super::{AssetRole, Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Modifiers, Reaction, Skill, SkillModifier, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Status {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    #[serde(default)]
    pub icon: String,
    pub color: Rgb,
    #[serde(default)]
    pub effects: Vec<StatusEffect>,
    #[serde(default)]
    pub stacking: Stacking,
    /// The skill that `changes` apply to. Without one, they apply to every skill.
    #[serde(default)]
    skill: Option<Id<Skill>>,
    #[serde(default)]
    changes: Vec<SkillModifier>,
    #[serde(default)]
    reactions: Vec<Reaction>,
}

/// What happens when a unit gets a status that it already has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum Stacking {
    /// The longer of the two durations holds.
    #[default]
    Refresh,
    /// The durations add up.
    Extend,
    /// The longer duration holds, and the effects add up, to at most this many stacks.
    Stack(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum StatusEffect {
    NoMove,
    NoAction,
    /// Deals this damage at the start of each of the unit's own phases.
    Burn(u32),
    /// Takes this much off the damage of every hit.
    Guard(u32),
    /// Takes this much off the unit's speed, down to 1.
    Slow(u32),
    /// The unit takes no damage of any sort.
    Immune,
    /// Adds this to every `Damage` of the unit's skills.
    Power(i32),
    /// Adds this to the unit's speed.
    Haste(u32),
    /// Adds this to a hero's full health.
    Health(u32),
}

impl StatusEffect {
    pub fn times(self, stacks: u32) -> Self {
        match self {
            Self::Burn(amount) => Self::Burn(amount * stacks),
            Self::Guard(amount) => Self::Guard(amount * stacks),
            Self::Slow(amount) => Self::Slow(amount * stacks),
            Self::Power(amount) => Self::Power(amount * stacks as i32),
            Self::Haste(amount) => Self::Haste(amount * stacks),
            Self::Health(amount) => Self::Health(amount * stacks),
            Self::NoMove | Self::NoAction | Self::Immune => self,
        }
    }

    pub(super) fn validate(self, path: String, report: &mut Report) {
        let most = limits::HEALTH as i32;
        match self {
            Self::Burn(amount)
            | Self::Guard(amount)
            | Self::Slow(amount)
            | Self::Health(amount) => _ = report.within(path, amount, 1..=limits::HEALTH),
            Self::Power(amount) => _ = report.within(path, amount, -most..=most),
            Self::Haste(amount) => _ = report.within(path, amount, 1..=limits::REACH),
            Self::NoMove | Self::NoAction | Self::Immune => {}
        }
    }
}

impl Status {
    pub fn modifiers(&self, stacks: u32) -> Modifiers<'_> {
        Modifiers {
            source: (Self::NOUN, self.id.as_str()),
            effects: &self.effects,
            stacks,
            skill: self.skill.as_ref(),
            changes: &self.changes,
            reactions: &self.reactions,
        }
    }
}

impl Definition for Status {
    const NOUN: &str = "status";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        if let Stacking::Stack(most) = self.stacking {
            report.within("stacking", most, 1..=100);
        }
        self.modifiers(1).validate(content, report);
        for (i, effect) in self.effects.iter().enumerate() {
            report.require(
                !matches!(effect, StatusEffect::Health(_)),
                format!("effects.{i}"),
                "`Health` is only for a feat or a relic",
            );
        }
    }
}
