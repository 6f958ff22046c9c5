//! The state of a site's interactables, and of the story.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::dialogue::DialogueState;
use crate::content::{DialogueLine, Flag, Flags, Id, Level, is_default};
use crate::grid::Cell;
use crate::step::Ticks;
use crate::tactics::{Battlefield, UnitId};

/// The state of a site. Only a level that [can be explored](Level::is_explorable) has one.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Site {
    /// The state of each interactable, in the level's order.
    pub things: Vec<InteractableState>,
    /// The indices of the triggers that have fired, apart from those that the battle fired on an event
    /// during this visit.
    pub fired: BTreeSet<usize>,
    /// The indices of the triggers that have been set off, and wait for their turn to fire.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) due: BTreeSet<usize>,
    /// The campaign's story, which the site holds until the party leaves.
    pub story: Story,
    pub(super) talk: Option<DialogueState>,
    /// The lines that events have called for, which wait for the dialogue before them to end.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) waiting_lines: VecDeque<Id<DialogueLine>>,
    /// The heroes who are walking to an interactable, each with its index.
    #[serde(rename = "errands")]
    pub(super) pending_interactions: Vec<(UnitId, usize)>,
    /// The index of a door that the party has gone through. The campaign reads it and changes the
    /// level.
    pub leaving_by: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "ThingState", default, deny_unknown_fields)]
pub(crate) struct InteractableState {
    /// Whether the interactable is taken, spent, pulled, trodden on, lit or burnt. A gate is then
    /// open for good, and a platform is on its way out.
    pub on: bool,
    /// The interactable's cell, which changes only for a person.
    pub cell: Cell,
    /// This field and the next hold a person's walk only until its body takes them over, on a return
    /// to the level or from an older save. This is the offset from the centre of `cell`.
    #[serde(skip_serializing_if = "is_default")]
    pub drift: Vec2,
    #[serde(rename = "bound_for", skip_serializing_if = "is_default")]
    pub destination: Option<Cell>,
    /// When a platform at an end of its track moves again.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) rests_until: Ticks,
}

/// What lasts from one site to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Story {
    pub flags: BTreeSet<Id<Flag>>,
    /// The feat points that have been found.
    pub points: u32,
}

impl Site {
    /// Returns a site with every interactable in its initial state.
    pub fn new(level: &Level, story: Story) -> Self {
        let things = level.things.iter().map(|thing| InteractableState {
            cell: thing.at,
            ..default()
        });
        Self {
            things: things.collect(),
            story,
            ..default()
        }
    }

    pub fn has_fired(&self, level: &Level, field: &Battlefield, trigger: usize) -> bool {
        match level.triggers[trigger].on {
            Some(_) => !field.armed_triggers.contains(&trigger),
            None => self.fired.contains(&trigger),
        }
    }

    /// Returns the flags that hold: those of the story, and those of this level's switches that are on.
    pub fn flags_held<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a Id<Flag>> {
        let switches = level
            .things
            .iter()
            .zip(&self.things)
            .filter(|(_, state)| state.on);
        self.story
            .flags
            .iter()
            .chain(switches.filter_map(|(thing, _)| thing.is.sets()))
    }

    pub fn holds(&self, level: &Level, flags: &Flags) -> bool {
        flags.terms().all(|(flag, wanted)| {
            wanted == self.flags_held(level).any(|held| held.as_str() == flag)
        })
    }
}
