//! The one system that carries intents out, whoever chose them and on either clock.
//!
//! Skills, and moves in turns, go through the same check as a player's orders. On the live clock a
//! walk becomes waypoints, for steering to follow.

mod allies;
mod heroes;
mod horde;
mod jumps;
mod paths;

pub(crate) use allies::walk_people;

use bevy::prelude::*;

use self::paths::Walker;
use super::crowd::flow_field::FlowField;
use super::crowd::path_cache::PathCache;
use super::slots::Slot;
use super::{AiCounters, Mind, who_is_due};
use crate::content::{Content, GameContent, Intent, Side};
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Resolver, Target, UnitId, apply};

#[derive(Clone, Copy)]
struct ActingUnit<'a> {
    id: UnitId,
    intent: &'a Intent,
    target: Option<Target>,
    slot: Option<&'a Slot>,
}

struct Actor<'a> {
    field: &'a mut Battlefield,
    content: &'a Content,
    flow_field: &'a FlowField,
    counters: &'a mut AiCounters,
    outcomes: Vec<Outcome>,
}

pub(super) fn act(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    flow_field: Res<FlowField>,
    mut path_cache: ResMut<PathCache>,
    mut counters: ResMut<AiCounters>,
    mut outcomes: MessageWriter<Outcome>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
) {
    let mut members: Vec<ActingUnit> = {
        let is_due = who_is_due(&field);
        let due = minds.iter().filter(|&(&id, ..)| is_due(&field[id]));
        due.map(|(&id, mind, slot)| ActingUnit {
            id,
            intent: &mind.intent,
            target: mind.target,
            slot,
        })
        .collect()
    };
    members.sort_unstable_by_key(|member| member.id);
    let of_side = |side| {
        members
            .iter()
            .copied()
            .filter(|member| field[member.id].side == side)
            .collect::<Vec<_>>()
    };
    let [party, allies, horde] = [Side::Party, Side::Ally, Side::Enemy].map(of_side);

    let phase = field.phase;
    let mut actor = Actor {
        field: &mut field,
        content: &content,
        flow_field: &flow_field,
        counters: &mut counters,
        outcomes: Vec::new(),
    };
    for hero in party {
        let could_act = !actor.field[hero.id].has_acted;
        actor.act_as_hero(hero);
        // An unaware pack takes one free attack, even if more heroes were about to attack it.
        if could_act && actor.field[hero.id].has_acted && actor.field.turns_are_due() {
            break;
        }
    }
    for ally in allies {
        actor.act_as_ally(ally);
    }
    if phase != Phase::HordeAdvances {
        actor.horde_attacks(&horde);
    }
    if phase != Phase::HordeStrikes && !horde.is_empty() {
        actor.move_horde(&horde, &mut path_cache);
    }
    outcomes.write_batch(actor.outcomes);
}

impl Actor<'_> {
    /// Applies an order, and returns whether it was accepted. An earlier action can kill or move a
    /// later one's target, so a refusal is ignored.
    fn apply_order(&mut self, unit: UnitId, order: &BattleOrder) -> bool {
        apply(self.field, self.content, self.field[unit].side, order)
            .map(|outcomes| self.outcomes.extend(outcomes))
            .is_ok()
    }

    fn resolve(&mut self, change: impl FnOnce(&mut Resolver)) {
        let mut resolver = Resolver::new(self.field, self.content);
        change(&mut resolver);
        self.outcomes.extend(resolver.finish_without_responses());
    }

    fn is_free_to_walk(&self, id: UnitId) -> bool {
        self.field.is_free_to_walk(self.content, &self.field[id])
    }

    fn walker(&mut self) -> Walker<'_> {
        Walker {
            field: self.field,
            content: self.content,
        }
    }
}
