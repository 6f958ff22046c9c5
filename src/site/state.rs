//! What has become of a site's things, and of the story.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::talk::Talk;
use crate::content::{Flags, Id, Level};
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::{UnitId, is_default};

/// Only an inhabited level has one.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Site {
    /// In the level's order.
    pub things: Vec<ThingState>,
    /// The triggers that have gone off, by index.
    pub fired: BTreeSet<usize>,
    /// The campaign's, until the party leaves and hands it back.
    pub story: Story,
    pub(super) talk: Option<Talk>,
    /// Who is on the way to which thing.
    pub(super) errands: Vec<(UnitId, usize)>,
    /// A door that the party has gone through, for the campaign to see to.
    pub leaving_by: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ThingState {
    /// Taken, spent, pulled, trodden on, lit or burnt. For a gate, opened for good, and for a platform,
    /// on its way out.
    pub on: bool,
    /// Only a person's changes.
    pub cell: Cell,
    /// From the middle of that cell to a person who is still walking into it.
    #[serde(skip_serializing_if = "is_default")]
    pub drift: Vec2,
    #[serde(skip_serializing_if = "is_default")]
    pub bound_for: Option<Cell>,
    /// A platform at an end, or a person who found no way, goes on at this time.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) rests_until: Ticks,
}

/// What lasts from one site to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Story {
    pub flags: BTreeSet<Id>,
    /// The feat points that have been found.
    pub points: u32,
}

impl Site {
    /// With every thing as the level made it.
    pub fn new(level: &Level, story: Story) -> Self {
        let things = level.things.iter().map(|thing| ThingState {
            cell: thing.at,
            ..default()
        });
        Self {
            things: things.collect(),
            story,
            ..default()
        }
    }

    /// A flag holds if the story has it, or a switch of this level that sets it is on.
    pub fn holds(&self, level: &Level, flags: &Flags) -> bool {
        flags.terms().all(|(flag, wanted)| {
            let mut switches = level
                .things
                .iter()
                .zip(&self.things)
                .filter(|(_, state)| state.on);
            let is_switched =
                switches.any(|(thing, _)| thing.is.sets().is_some_and(|it| it.as_str() == flag));
            wanted == (is_switched || self.story.flags.contains(&flag.into()))
        })
    }
}
