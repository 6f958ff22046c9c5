//! A lasting condition, such as stunned or burning.

use serde::Deserialize;

use super::{AssetRole, Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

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
    pub effects: Vec<StatusEffect>,
    #[serde(default)]
    pub stacking: Stacking,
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
}

impl StatusEffect {
    pub fn times(self, stacks: u32) -> Self {
        match self {
            Self::Burn(amount) => Self::Burn(amount * stacks),
            Self::Guard(amount) => Self::Guard(amount * stacks),
            Self::Slow(amount) => Self::Slow(amount * stacks),
            Self::NoMove | Self::NoAction => self,
        }
    }
}

impl Definition for Status {
    const NOUN: &str = "status";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        if let Stacking::Stack(most) = self.stacking {
            report.within("stacking", most, 1..=100);
        }
        for (i, effect) in self.effects.iter().enumerate() {
            if let StatusEffect::Burn(amount)
            | StatusEffect::Guard(amount)
            | StatusEffect::Slow(amount) = *effect
            {
                report.within(format!("effects.{i}"), amount, 1..=limits::HEALTH);
            }
        }
    }
}
