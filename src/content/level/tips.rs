//! Tutorial tips: short prompts, each shown once when its condition is met.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tip {
    pub on: TipCondition,
    pub title: String,
    /// The tip's text. A control's name in braces becomes its key or button.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TipCondition {
    /// The tip is shown as soon as the earlier tips that are due have been seen.
    Start,
    /// The battle has reached this round.
    Round {
        from: u32,
    },
    /// A hero has used a move.
    Moved,
    /// The selected hero can act, and an enemy is within a few steps of its first skill's range.
    FoeInReach,
    Wounded,
    /// A banner is within this many cells of a hero.
    BannerNear {
        cells: u32,
    },
    Marked,
    /// No enemy is left.
    Cleared,
}
