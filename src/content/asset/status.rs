//! A lasting condition, such as stunned or burning.

use serde::Deserialize;

use super::{Definition, Rgb};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Status {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub icon: String,
    pub color: Rgb,
    pub effects: Vec<StatusEffect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum StatusEffect {
    NoMove,
    NoAction,
    /// Damage at the start of each of the unit's own phases.
    Burn(u32),
    /// Taken off every blow.
    Guard(u32),
}

impl Definition for Status {
    const NOUN: &str = "status";

    fn id(&self) -> &Id {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        for (i, effect) in self.effects.iter().enumerate() {
            if let StatusEffect::Burn(amount) | StatusEffect::Guard(amount) = *effect {
                report.within(format!("effects.{i}"), amount, 1..=limits::HEALTH);
            }
        }
    }
}
