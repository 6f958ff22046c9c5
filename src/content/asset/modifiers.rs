//! The one layer through which feats, relics and statuses change a unit's numbers and skills.

use std::borrow::Cow;

use serde::Deserialize;

use super::Targeting;
use super::action_event::{Strength, check_event, strengths_mut};
use super::reaction::check_reactions;
use crate::content::{
    ActionEvent, Content, Feat, Id, Reaction, Relic, Report, Skill, StatusEffect, limits,
};

/// What one feat, relic or status does to the unit that has it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers<'a> {
    /// The noun and the id of the asset, such as `("relic", "wolf_tooth")`.
    pub source: (&'static str, &'a str),
    pub effects: &'a [StatusEffect],
    /// How many times over the effects count.
    pub stacks: u32,
    /// The skill that `changes` apply to. Without one, they apply to every skill.
    pub skill: Option<&'a Id<Skill>>,
    pub changes: &'a [SkillModifier],
    pub reactions: &'a [Reaction],
}

/// One change to a skill. Each number is added to the skill's own.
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

        let strengths = strengths_mut(&mut skill.sequence).into_iter();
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
                    Strength::Damage(amount) | Strength::Healing(amount) => Some(amount),
                    Strength::Knockback(_) => None,
                });
                (amounts.collect(), by, (0, limits::HEALTH))
            }
            (Self::Knock(by), _) => {
                let distances = strengths.filter_map(|strength| match strength {
                    Strength::Knockback(cells) => Some(cells),
                    Strength::Damage(_) | Strength::Healing(_) => None,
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

impl<'a> Modifiers<'a> {
    pub fn effects(self) -> impl Iterator<Item = StatusEffect> + 'a {
        self.effects
            .iter()
            .map(move |effect| effect.times(self.stacks))
    }

    fn changes_to(self, skill: &Skill) -> impl Iterator<Item = &'a SkillModifier> + use<'a> {
        let (is_named, hits_foes) = (self.skill == Some(&skill.id), skill.hits_foes());
        // An event that is meant for foes must not be added to a skill that mends friends.
        self.changes.iter().filter(move |change| {
            is_named
                || (self.skill.is_none() && (hits_foes || !matches!(change, SkillModifier::Add(_))))
        })
    }

    pub(super) fn validate(self, content: &Content, report: &mut Report) {
        for (i, effect) in self.effects.iter().enumerate() {
            effect.validate(format!("effects.{i}"), report);
        }
        check_reactions(self.reactions, content, report);
        let skill = match self
            .skill
            .map(|id| content.skills.resolve(id, "skill", report))
        {
            Some(None) => return,
            skill => skill.flatten(),
        };
        for (i, change) in self.changes.iter().enumerate() {
            if let SkillModifier::Add(event) = change {
                check_event(skill, event, format!("changes.{i}.0"), content, report);
            } else if let Some(skill) = skill.filter(|&skill| !change.apply(&mut skill.clone())) {
                // This is only a warning, because overriding a skill should not break the game's
                // own feats.
                report.warning(
                    format!("changes.{i}"),
                    format!("`{}` has nothing for this to change", skill.id),
                );
            }
        }
    }
}

impl Content {
    /// Returns the modifiers of feats and relics, in the order that they apply.
    pub fn modifiers<'a>(
        &'a self,
        feats: &'a [Id<Feat>],
        relics: &'a [Id<Relic>],
    ) -> impl Iterator<Item = Modifiers<'a>> {
        let feats = feats.iter().map(|id| self.feats[id].modifiers());
        feats.chain(relics.iter().map(|id| self.relics[id].modifiers()))
    }

    /// Returns a skill as it is under `modifiers`. `Power` comes last, so that it also counts for
    /// damage that a change has added.
    pub fn skill_with<'a>(
        &self,
        id: &Id<Skill>,
        modifiers: impl IntoIterator<Item = Modifiers<'a>>,
    ) -> Cow<'_, Skill> {
        let (mut skill, mut power) = (Cow::Borrowed(&self.skills[id]), 0_i32);
        for layer in modifiers {
            for change in layer.changes_to(&skill) {
                change.apply(skill.to_mut());
            }
            power = power.saturating_add(Stats::of(layer.effects()).power);
        }
        if power != 0 {
            for strength in strengths_mut(&mut skill.to_mut().sequence) {
                if let Strength::Damage(amount) = strength {
                    *amount = amount.saturating_add_signed(power).min(limits::HEALTH);
                }
            }
        }
        skill
    }
}

/// The sums of the effects that change a unit's numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stats {
    pub guard: u32,
    pub health: u32,
    power: i32,
    haste: u32,
    slow: u32,
}

impl Stats {
    pub fn of(effects: impl Iterator<Item = StatusEffect>) -> Self {
        effects.fold(Self::default(), |mut sum, effect| {
            match effect {
                StatusEffect::Guard(by) => sum.guard = sum.guard.saturating_add(by),
                StatusEffect::Health(by) => {
                    sum.health = sum.health.saturating_add(by).min(limits::HEALTH)
                }
                StatusEffect::Power(by) => sum.power = sum.power.saturating_add(by),
                StatusEffect::Haste(by) => sum.haste = sum.haste.saturating_add(by),
                StatusEffect::Slow(by) => sum.slow = sum.slow.saturating_add(by),
                StatusEffect::NoMove
                | StatusEffect::NoAction
                | StatusEffect::Burn(_)
                | StatusEffect::Immune => {}
            }
            sum
        })
    }

    /// Returns the speed of a unit whose own is `usual`. Nothing stops a walker, or moves a unit
    /// that has no speed.
    pub fn speed(self, usual: u32) -> u32 {
        match usual {
            0 => 0,
            _ => usual
                .saturating_add(self.haste)
                .saturating_sub(self.slow)
                .clamp(1, limits::REACH),
        }
    }
}
