//! Short prompts that teach, each shown once, when its moment comes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tip {
    pub on: Moment,
    pub title: String,
    /// A control's name in braces becomes its key or button.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Moment {
    /// As soon as the tips before it that are due have been seen.
    Start,
    /// In this round of the battle, or a later one.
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
