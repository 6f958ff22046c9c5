//! The heroes between battles: what they carry from one to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::content::{Content, Id};
use crate::tactics::{KnownSkill, Unit};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hero {
    pub kind: Id,
    pub health: u32,
    pub feats: Vec<Id>,
    /// Of each limited skill, since the last camp.
    uses_spent: BTreeMap<Id, u32>,
}

impl Hero {
    pub fn new(kind: &Id, content: &Content) -> Self {
        Self {
            kind: kind.clone(),
            health: content.units[kind].health,
            feats: Vec::new(),
            uses_spent: BTreeMap::new(),
        }
    }

    pub fn rest(&mut self, content: &Content) {
        self.health = content.units[&self.kind].health;
        self.uses_spent.clear();
    }

    /// A hero who fell gets up again, since the battle was won or left in peace.
    pub fn after_battle(unit: &Unit, content: &Content) -> Self {
        let revived = (unit.max_health * content.tuning().revive_percent).div_ceil(100);
        let spent = |known: &KnownSkill| {
            Some((
                known.id.clone(),
                unit.skill(content, &known.id)
                    .uses?
                    .saturating_sub(known.uses_left?),
            ))
        };
        Self {
            kind: unit.kind.clone(),
            health: if unit.is_standing() {
                unit.health
            } else {
                revived
            },
            feats: unit.feats.clone(),
            uses_spent: unit.skills.iter().filter_map(spent).collect(),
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
