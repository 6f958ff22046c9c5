//! A feat: a lasting change to how one skill plays.

use serde::Deserialize;

use super::action_event::Strength;
use super::{ActionEvent, AssetRole, Definition, Skill, Targeting};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Feat {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    pub skill: Id<Skill>,
    pub changes: Vec<SkillModifier>,
}

/// One change that a feat makes to a skill. Each number is added to the skill's own.
#[derive(Debug, Deserialize)]
pub(crate) enum SkillModifier {
    Range(i32),
    Radius(i32),
    Angle(i32),
    Cooldown(i32),
    Uses(i32),
    /// Adds to every `Damage` and `Heal`.
    Amount(i32),
    /// Adds to the distance of every `Knock`.
    Knock(i32),
    /// Appends an event to the sequence.
    Add(ActionEvent),
}

impl SkillModifier {
    /// Applies the change, within the limits of a skill's own file. Returns `false` if the skill
    /// has no such number.
    pub fn apply(&self, skill: &mut Skill) -> bool {
        use Targeting::*;

        let strengths = skill
            .sequence
            .iter_mut()
            .filter_map(ActionEvent::strength_mut);
        let (numbers, by, bounds): (Vec<&mut u32>, _, _) = match (self, &mut skill.targeting) {
            (Self::Add(event), _) => {
                skill.sequence.push(event.clone());
                return true;
            }
            (
                Self::Range(by),
                Unit { range }
                | Burst { range, .. }
                | Cone { range, .. }
                | Line { range, .. }
                | Landing { range, .. }
                | Ledge { range },
            ) => (vec![range], by, (1, limits::REACH)),
            (
                Self::Radius(by),
                Around { radius } | Burst { radius, .. } | Landing { radius, .. },
            ) => (vec![radius], by, (0, limits::REACH)),
            (Self::Angle(by), Cone { angle, .. }) => (vec![angle], by, (1, 180)),
            (Self::Cooldown(by), _) => (vec![&mut skill.cooldown], by, (0, limits::ROUNDS)),
            (Self::Uses(by), _) => (skill.uses.iter_mut().collect(), by, (1, u32::MAX)),
            (Self::Amount(by), _) => {
                let amounts = strengths.filter_map(|strength| match strength {
                    Strength::Amount(amount) => Some(amount),
                    Strength::Knockback(_) => None,
                });
                (amounts.collect(), by, (0, limits::HEALTH))
            }
            (Self::Knock(by), _) => {
                let distances = strengths.filter_map(|strength| match strength {
                    Strength::Knockback(cells) => Some(cells),
                    Strength::Amount(_) => None,
                });
                (distances.collect(), by, (1, limits::REACH))
            }
            (Self::Range(_), Oneself | Melee { .. } | Around { .. })
            | (
                Self::Radius(_),
                Oneself | Melee { .. } | Unit { .. } | Cone { .. } | Line { .. } | Ledge { .. },
            )
            | (Self::Angle(_), _) => return false,
        };
        let applies = !numbers.is_empty();
        for number in numbers {
            *number = number.saturating_add_signed(*by).clamp(bounds.0, bounds.1);
        }
        applies
    }
}

impl Definition for Feat {
    const NOUN: &str = "feat";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        let Some(skill) = content.skills.resolve(&self.skill, "skill", report) else {
            return;
        };
        for (i, change) in self.changes.iter().enumerate() {
            if let SkillModifier::Add(event) = change {
                skill.check_event(event, format!("changes.{i}.0"), content, report);
            } else if !change.apply(&mut skill.clone()) {
                // This is only a warning, because overriding a skill should not break the game's
                // own feats.
                report.warning(
                    format!("changes.{i}"),
                    format!("`{}` has nothing for this to change", self.skill),
                );
            }
        }
    }
}
