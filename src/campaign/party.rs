//! The heroes between battles: what they carry from one to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::content::{Content, Id};
use crate::tactics::Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub kind: Id,
    pub health: u32,
    /// For each limited skill that has been into battle since the last camp.
    uses_left: BTreeMap<Id, u32>,
}

impl Hero {
    pub fn rested(kind: &Id, content: &Content) -> Self {
        Self {
            kind: kind.clone(),
            health: content.units[kind].health,
            uses_left: BTreeMap::new(),
        }
    }

    /// A hero who fell gets up again, since the battle was won.
    pub fn after_victory(unit: &Unit, content: &Content) -> Self {
        let revived = (unit.max_health * content.tuning().revive_percent).div_ceil(100);
        Self {
            kind: unit.kind.clone(),
            health: if unit.is_standing() {
                unit.health
            } else {
                revived
            },
            uses_left: unit
                .skills
                .iter()
                .filter_map(|skill| Some((skill.id.clone(), skill.uses_left?)))
                .collect(),
        }
    }

    pub fn carry_into(&self, unit: &mut Unit) {
        unit.health = self.health;
        for skill in &mut unit.skills {
            skill.uses_left = self.uses_left.get(&skill.id).copied().or(skill.uses_left);
        }
    }
}
