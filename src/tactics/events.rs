//! Events: the resolver announces what has happened, and reactions and triggers respond.
//!
//! A response waits in a queue until the skill or the step that set it off is over. So no rule is
//! interrupted half way, and a chain unfolds in the order that it was set off.

use super::reactions::DueReaction;
use crate::content::Side;
use crate::grid::Cell;
use crate::tactics::{Phase, Resolver, UnitId};

/// Something that a reaction or a trigger can wait for.
#[derive(Clone, Copy)]
pub(super) enum BattleEvent<'a> {
    /// A unit lost health. `by` is the user of the skill that did it, if a skill did.
    Damaged {
        unit: UnitId,
        by: Option<UnitId>,
    },
    Died {
        unit: UnitId,
        by: Option<UnitId>,
    },
    Collided {
        unit: UnitId,
        with: Cell,
    },
    Entered {
        unit: UnitId,
        cells: &'a [Cell],
    },
    PhaseBegan(Side),
    Won,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Response {
    Reaction(DueReaction),
    /// The trigger with this index among the level's.
    Trigger(usize),
}

impl Resolver<'_> {
    pub(super) fn announce(&mut self, event: BattleEvent) {
        let reactions = self.field.reactions_to(event, self.content);
        let triggers = self.field.triggers_on(event);
        self.field
            .responses
            .extend(reactions.into_iter().map(Response::Reaction));
        self.field
            .responses
            .extend(triggers.into_iter().map(Response::Trigger));
    }

    /// Carries out every response that is due, and those that they set off in their turn.
    pub(super) fn respond(&mut self) {
        // Units that a chain brings in take no part in it. Each would have a fresh `per_round`, and
        // so could keep the chain going.
        let first_newcomer = UnitId(self.field.all_units().len() as u32);
        while let Some(response) = self.field.responses.pop_front() {
            match response {
                Response::Reaction(due) if due.unit >= first_newcomer => {}
                Response::Reaction(due) => self.react(&due),
                Response::Trigger(trigger) => self.fire_trigger(trigger),
            }
        }
    }

    /// Announces the first round, whose phase no clock begins.
    pub(super) fn open_battle(&mut self) {
        self.field.is_opening = false;
        self.field.turn_shields(self.content);
        self.announce(BattleEvent::PhaseBegan(Side::Party));
        if self.field.phase == Phase::Live {
            self.announce(BattleEvent::PhaseBegan(Side::Ally));
        }
    }
}
