//! The one system that carries intents out, whoever chose them and on either clock.
//!
//! Skills, and moves in turns, go through the same check as a player's orders. On the live clock a
//! walk becomes a course, for steering to follow.

mod blows;
mod courses;
mod errands;
mod following;
mod march;
mod queue;
mod rings;

use bevy::prelude::*;

use super::approach::Approach;
use super::slots::Slot;
use super::surveys::Surveys;
use super::{Effort, Mind, who_is_due};
use crate::content::{Content, Intent, Rulebook, Side};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Resolver, Target, UnitId, apply};

#[derive(Clone, Copy)]
struct Member<'a> {
    id: UnitId,
    intent: &'a Intent,
    target: Option<Target>,
    slot: Option<&'a Slot>,
}

struct Actor<'a> {
    field: &'a mut Battlefield,
    content: &'a Content,
    approach: &'a Approach,
    effort: &'a mut Effort,
    outcomes: &'a mut Queue<Outcome>,
}

pub(super) fn act(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    approach: Res<Approach>,
    mut surveys: ResMut<Surveys>,
    mut effort: ResMut<Effort>,
    mut outcomes: ResMut<Queue<Outcome>>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
) {
    let mut members: Vec<Member> = {
        let is_due = who_is_due(&field);
        let due = minds.iter().filter(|&(&id, ..)| is_due(&field[id]));
        due.map(|(&id, mind, slot)| Member {
            id,
            intent: &mind.intent,
            target: mind.target,
            slot,
        })
        .collect()
    };
    members.sort_unstable_by_key(|member| member.id);
    let (party, horde) =
        members.split_at(members.partition_point(|member| field[member.id].side == Side::Party));

    let phase = field.phase;
    let mut actor = Actor {
        field: &mut field,
        content: &content,
        approach: &approach,
        effort: &mut effort,
        outcomes: &mut outcomes,
    };
    for &hero in party {
        let could_act = !actor.field[hero.id].has_acted;
        actor.serve(hero);
        // An unaware pack is struck once, whoever else was about to.
        if could_act && actor.field[hero.id].has_acted && actor.field.turns_are_due() {
            break;
        }
    }
    if phase != Phase::HordeAdvances {
        actor.deal_blows(horde);
    }
    if phase != Phase::HordeStrikes && !horde.is_empty() {
        actor.march(horde, &mut surveys);
    }
}

impl Actor<'_> {
    /// An earlier deed can spoil a later one, by felling or moving its target. That one is let go.
    fn obey(&mut self, unit: UnitId, order: &BattleOrder) -> bool {
        apply(self.field, self.content, self.field[unit].side, order)
            .map(|outcomes| self.outcomes.extend(outcomes))
            .is_ok()
    }

    fn resolve(&mut self, change: impl FnOnce(&mut Resolver)) {
        let mut resolver = Resolver::new(self.field, self.content);
        change(&mut resolver);
        self.outcomes.extend(resolver.finish());
    }

    /// Walking would break a mark that it has yet to land.
    fn is_free_to_walk(&self, id: UnitId) -> bool {
        let unit = &self.field[id];
        unit.is_standing() && unit.may_move(self.content).is_ok() && !self.field.has_marked(id)
    }
}
