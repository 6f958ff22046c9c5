//! A reaction: a skill that a unit uses by itself, when something happens to it.

use serde::Deserialize;

use super::Targeting;
use crate::content::{Affects, Content, Id, Report, Skill, limits};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reaction {
    pub on: ReactionEvent,
    pub skill: Id<Skill>,
    /// The most times that the reaction acts in one round, which is what ends every chain.
    #[serde(default = "once")]
    pub per_round: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum ReactionEvent {
    /// The unit dies. The skill is aimed at where it stood.
    Falls,
    /// A skill damages the unit, and it survives. The skill is aimed at the attacker.
    Hit,
    /// The unit's skill kills another. The skill is aimed at the victim's cell.
    Kills,
    /// The unit is knocked into something. The skill is aimed at that cell.
    Collides,
    /// A foe enters a cell that is this near, and in sight. The skill is aimed at the foe.
    FoeMoves { within: u32 },
    /// The phase of the unit's side begins. The skill is aimed at the unit itself.
    PhaseStart,
}

fn once() -> u32 {
    1
}

impl Reaction {
    /// Returns how far away a moving foe sets the reaction off, if one can.
    pub fn watch_range(&self) -> Option<u32> {
        match self.on {
            ReactionEvent::FoeMoves { within } => Some(within),
            ReactionEvent::Falls
            | ReactionEvent::Hit
            | ReactionEvent::Kills
            | ReactionEvent::Collides
            | ReactionEvent::PhaseStart => None,
        }
    }

    /// Explains why `skill` could never take effect as this reaction.
    fn why_useless(&self, skill: &Skill) -> Option<&'static str> {
        use Targeting::*;
        let needs_a_unit = matches!(skill.targeting, Melee { .. } | Unit { .. });
        let needs_another_cell =
            matches!(skill.targeting, Cone { .. } | Line { .. } | Landing { .. });
        match self.on {
            ReactionEvent::Falls if skill.delay > 0 => {
                Some("a mark is broken when its maker falls, so it must have no `delay`")
            }
            ReactionEvent::Falls if needs_a_unit || needs_another_cell => Some(
                "it is aimed at the cell where the unit stood, so it needs `Around` or `Burst`",
            ),
            ReactionEvent::Kills if needs_a_unit => Some(
                "it is aimed at a cell that has just been emptied, so it cannot need a unit there",
            ),
            ReactionEvent::PhaseStart
                if needs_another_cell || (needs_a_unit && skill.affects != Affects::Friends) =>
            {
                Some("it is aimed at the unit itself, so it needs `Self`, `Around` or `Burst`")
            }
            ReactionEvent::Falls
            | ReactionEvent::Hit
            | ReactionEvent::Kills
            | ReactionEvent::Collides
            | ReactionEvent::FoeMoves { .. }
            | ReactionEvent::PhaseStart => None,
        }
    }
}

/// Checks the `reactions` field of a kind, a status, a feat or a relic.
pub(super) fn check_reactions(reactions: &[Reaction], content: &Content, report: &mut Report) {
    for (i, reaction) in reactions.iter().enumerate() {
        let at = |field: &str| format!("reactions.{i}.{field}");
        report.within(
            at("per_round"),
            reaction.per_round,
            1..=limits::REACTIONS_PER_ROUND,
        );
        if let Some(within) = reaction.watch_range() {
            report.within(at("on.within"), within, 1..=limits::REACH);
        }
        let skill = content.skills.resolve(&reaction.skill, at("skill"), report);
        if let Some(reason) = skill.and_then(|skill| reaction.why_useless(skill)) {
            report.warning(
                at("skill"),
                format!("`{}` never takes effect here: {reason}", reaction.skill),
            );
        }
    }
}
