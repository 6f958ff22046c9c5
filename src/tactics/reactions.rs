//! Reactions: which of them an event sets off, and how one is carried out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::events::BattleEvent;
use crate::content::{
    Content, Id, Modifiers, Reaction, ReactionEvent, Side, Skill, StatusEffect, limits,
};
use crate::grid::{Cell, in_disc};
use crate::tactics::{Battlefield, Outcome, Resolver, Target, Unit, UnitId, resolve_aim};

/// A reaction that has been set off. It is a copy, because the status that carries it may be gone
/// by its turn.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct DueReaction {
    pub unit: UnitId,
    /// What tells the reaction from the unit's others, as in `status thorns 0`.
    key: String,
    skill: Id<Skill>,
    per_round: u32,
    target: Target,
    /// Whether the reaction needs a unit that lives, and is able to act.
    is_voluntary: bool,
}

/// How often each reaction has acted in one round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ReactionCounts {
    round: u32,
    counts: BTreeMap<(UnitId, String), u32>,
}

impl Unit {
    /// Returns the unit's reactions, each with the modifiers that carry it and its index there.
    pub fn reactions<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = (Modifiers<'a>, usize, &'a Reaction)> {
        let sources = [content.units[&self.kind].modifiers()]
            .into_iter()
            .chain(self.modifiers(content));
        sources.flat_map(|source| {
            source
                .reactions
                .iter()
                .enumerate()
                .map(move |(i, reaction)| (source, i, reaction))
        })
    }

    fn reactions_due<'a>(
        &'a self,
        content: &'a Content,
        target: Target,
        is_set_off: impl Fn(&Reaction) -> bool,
    ) -> impl Iterator<Item = DueReaction> {
        let due = self
            .reactions(content)
            .filter(move |(.., reaction)| is_set_off(reaction));
        due.map(move |(Modifiers { source, .. }, i, reaction)| DueReaction {
            unit: self.id,
            key: format!("{} {} {i}", source.0, source.1),
            skill: reaction.skill.clone(),
            per_round: reaction.per_round,
            target,
            is_voluntary: !matches!(reaction.on, ReactionEvent::Falls | ReactionEvent::Collides),
        })
    }
}

impl Battlefield {
    /// Returns the reactions that an event sets off, in the order of their units' ids.
    pub(super) fn reactions_to(&self, event: BattleEvent, content: &Content) -> Vec<DueReaction> {
        let of = |unit: UnitId, on: ReactionEvent, target| {
            self[unit].reactions_due(content, target, move |reaction| reaction.on == on)
        };
        let mut due: Vec<_> = match event {
            BattleEvent::Damaged { unit, by: Some(by) } if by != unit => {
                of(unit, ReactionEvent::Hit, Target::Unit(by)).collect()
            }
            BattleEvent::Died { unit, by } => {
                let cell = Target::Cell(self[unit].cell());
                let killer = by.into_iter().filter(|&by| by != unit);
                let kills = killer.flat_map(|by| of(by, ReactionEvent::Kills, cell));
                of(unit, ReactionEvent::Falls, cell).chain(kills).collect()
            }
            BattleEvent::Collided { unit, with } => {
                of(unit, ReactionEvent::Collides, Target::Cell(with)).collect()
            }
            BattleEvent::Entered { unit, cells } => self.watching(&self[unit], cells, content),
            BattleEvent::PhaseBegan(side) => self
                .living()
                .filter(|unit| unit.side == side)
                .flat_map(|unit| {
                    of(
                        unit.id,
                        ReactionEvent::PhaseStart,
                        Target::Cell(unit.cell()),
                    )
                })
                .collect(),
            BattleEvent::Damaged { .. } | BattleEvent::Won => Vec::new(),
        };
        due.retain(|due| self.has_uses_left(due));
        due.sort_by_key(|due| due.unit);
        due
    }

    /// Returns the `FoeMoves` reactions that `mover` sets off by entering `cells`.
    fn watching(&self, mover: &Unit, cells: &[Cell], content: &Content) -> Vec<DueReaction> {
        let (Some(range), Some(&first)) = (content.longest_watch_range(), cells.first()) else {
            return Vec::new();
        };
        let rough_range = range + 2 * (cells.len() as u32 + u32::from(limits::BODY));
        let enemies = (mover.side != Side::Enemy).then(|| self.enemies());
        let watchers = self
            .defenders()
            .chain(self.objects())
            .chain(enemies.into_iter().flatten())
            .filter(|watcher| {
                mover.side != Side::Object
                    && in_disc(watcher.cell() - first, rough_range)
                    && !watcher.befriends(mover)
            });
        let due = watchers.flat_map(|watcher| {
            let sees = move |within| {
                let mut parts = cells
                    .iter()
                    .flat_map(|cell| cell.footprint(mover.mover.size));
                parts.any(|part| watcher.sees(&self.grid, part, within))
            };
            watcher.reactions_due(content, Target::Unit(mover.id), move |reaction| {
                reaction.watch_range().is_some_and(sees)
            })
        });
        due.collect()
    }

    /// Returns the index of the first cell of a walk, after its start, on which the walker would set
    /// off a reaction. It must be a cell that the walker can pause on.
    pub(super) fn first_watched_step(
        &self,
        walker: &Unit,
        path: &[Cell],
        content: &Content,
    ) -> Option<usize> {
        let is_watched = |cells: &[Cell]| {
            self.watching(walker, cells, content)
                .iter()
                .any(|due| self.has_uses_left(due))
        };
        is_watched(&path[1..]).then_some(())?;
        (1..path.len())
            .find(|&i| self.obstructing(walker, path[i]).is_none() && is_watched(&path[i..=i]))
    }

    fn has_uses_left(&self, due: &DueReaction) -> bool {
        let used = &self.reactions_used;
        used.round != self.round()
            || used
                .counts
                .get(&(due.unit, due.key.clone()))
                .is_none_or(|&count| count < due.per_round)
    }

    fn count_use(&mut self, due: &DueReaction) {
        let round = self.round();
        if self.reactions_used.round != round {
            self.reactions_used = ReactionCounts {
                round,
                counts: BTreeMap::new(),
            };
        }
        *self
            .reactions_used
            .counts
            .entry((due.unit, due.key.clone()))
            .or_default() += 1;
    }
}

impl Resolver<'_> {
    /// Carries a reaction out. One whose skill cannot be aimed does nothing, and costs no use.
    pub(super) fn react(&mut self, due: &DueReaction) {
        let (field, unit) = (&*self.field, &self.field[due.unit]);
        let is_able = unit.is_alive() && !unit.has_effect(StatusEffect::NoAction, self.content);
        if field.phase.is_over() || (due.is_voluntary && !is_able) || !field.has_uses_left(due) {
            return;
        }
        let skill = unit.skill(self.content, &due.skill);
        let aim = match skill.targeting.needs_aim() {
            true => field.aim_at(unit, due.target),
            false => Some(unit.cell()),
        };
        let Some((at, Ok(aimed))) = aim.map(|at| (at, resolve_aim(field, unit, &skill, at))) else {
            return;
        };
        self.field.count_use(due);
        self.lock_undo();
        self.outcomes.push(Outcome::Reacted {
            unit: due.unit,
            skill: due.skill.clone(),
            cells: aimed.area.clone(),
        });
        self.cast(due.unit, &skill, at, aimed);
    }
}
