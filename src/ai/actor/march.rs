//! Where each enemy wants to be, which is the same on both clocks, and its move there in turns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Actor, Member};
use crate::ai::slots::Way;
use crate::ai::surveys::{Goal, Surveys};
use crate::content::Intent;
use crate::grid::{Cell, Cost, CostMap};
use crate::tactics::{BattleOrder, Phase, Unit, UnitId};

/// Of two that want one cell, the more urgent gets it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    Idle,
    Trailing,
    Queueing,
    Leading,
    Posted,
    Striking,
    Claiming,
}

impl Urgency {
    pub fn of(intent: &Intent) -> Self {
        match intent {
            Intent::GoToSlot => Self::Claiming,
            Intent::Attack => Self::Striking,
            Intent::KeepBack { .. }
            | Intent::KeepInSight { .. }
            | Intent::Shoot { .. }
            | Intent::Use(_) => Self::Posted,
            Intent::Walk => Self::Leading,
            Intent::ComeCloser | Intent::MoveUp => Self::Queueing,
            Intent::Trail => Self::Trailing,
            Intent::Fight | Intent::Guard { .. } | Intent::Dodge | Intent::Wait => Self::Idle,
        }
    }
}

/// An enemy that means to walk.
#[derive(Clone, Copy)]
pub(super) struct Marcher<'a> {
    pub id: UnitId,
    pub intent: &'a Intent,
    pub urgency: Urgency,
    /// From each cell to what draws it: its slot, the party, or its pack's goal.
    pub costs: &'a CostMap,
    pub way: Option<&'a Way>,
    /// Whether it must keep out of the outer slots, which it cannot strike from.
    pub is_short: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Advanced,
    /// Only for a moment.
    HeldUp,
    Stood,
}

/// Of standing on a cell. In order: it is the wrong sort of cell, it is so much too near, it is so far.
pub(super) type Badness = (bool, Cost, Cost);

impl<'a> Actor<'a> {
    pub(super) fn march(&mut self, horde: &[Member], surveys: &mut Surveys) {
        surveys.find_routes(&self.field.grid, &self.routes_wanted(horde), self.effort);
        let walkers = horde
            .iter()
            .filter(|member| self.is_free_to_walk(member.id));
        let marchers: Vec<_> = walkers
            .filter_map(|member| self.marcher(member, surveys))
            .collect();
        let progress = if self.field.phase == Phase::Live {
            self.file_onward(horde, &marchers)
        } else {
            self.move_in_turn(&marchers)
        };

        for member in horde {
            self.field[member.id].waiting = false;
        }
        for marcher in marchers
            .iter()
            .filter(|marcher| marcher.urgency == Urgency::Queueing)
        {
            self.field[marcher.id].waiting = progress[marcher.id.0 as usize] == Progress::Stood;
        }
        for marcher in marchers
            .iter()
            .filter(|marcher| marcher.urgency == Urgency::Leading)
        {
            let unit = &self.field[marcher.id];
            // In real time whoever is in its way soon moves, unless it stands on the goal itself.
            let near_enough = match self.field.phase {
                _ if progress[marcher.id.0 as usize] == Progress::Advanced => Cost::ZERO,
                Phase::Live => Cost(self.field.grid.rules().diagonal),
                _ => Cost::UNLIMITED,
            };
            if unit.is_leader()
                && marcher
                    .costs
                    .get(unit.cell())
                    .is_none_or(|cost| cost <= near_enough)
            {
                self.resolve(|resolver| resolver.reach_goal(marcher.id));
            }
        }
    }

    fn marcher<'m>(&self, member: &Member<'m>, surveys: &'m Surveys) -> Option<Marcher<'m>>
    where
        'a: 'm,
    {
        let (unit, urgency) = (&self.field[member.id], Urgency::of(member.intent));
        let way = member
            .slot
            .and_then(|slot| slot.way.as_ref())
            .filter(|_| urgency == Urgency::Claiming);
        let (costs, is_short) = match member.intent {
            Intent::GoToSlot => (&way?.costs, false),
            Intent::Walk | Intent::Trail => (surveys.route(self.goal_of(unit))?, false),
            Intent::ComeCloser
            | Intent::MoveUp
            | Intent::KeepBack { .. }
            | Intent::KeepInSight { .. } => self.approach.costs(unit, self.content)?,
            _ => return None,
        };
        Some(Marcher {
            id: member.id,
            intent: member.intent,
            urgency,
            costs,
            way,
            is_short,
        })
    }

    /// A pack with no goal gathers on its leader.
    fn goal_of(&self, unit: &Unit) -> Goal {
        let leader = &self.field[unit.leader];
        (
            self.field.goal_of(leader).unwrap_or(leader.cell()),
            unit.mover,
        )
    }

    /// One route serves a whole pack. A minion also needs to know how far along it the leader is.
    fn routes_wanted(&self, horde: &[Member]) -> BTreeMap<Goal, Vec<Cell>> {
        let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for member in horde
            .iter()
            .filter(|member| matches!(member.intent, Intent::Walk | Intent::Trail))
        {
            let unit = &self.field[member.id];
            wanted
                .entry(self.goal_of(unit))
                .or_default()
                .extend([unit.cell(), self.field[unit.leader].cell()]);
        }
        wanted
    }

    /// `None` for a cell that leads nowhere.
    pub(super) fn badness(&self, marcher: &Marcher, cell: Cell) -> Option<Badness> {
        let (field, unit) = (&*self.field, &self.field[marcher.id]);
        let steps = |cells: u32| field.grid.straight_cost(cells);
        let in_the_way = |cell| marcher.is_short && self.approach.is_outer_slot(cell);
        // One with no way to the party stays put, unless it can get out of a packmate's way.
        if in_the_way(unit.cell()) && marcher.costs.get(unit.cell()).is_none() {
            return Some((in_the_way(cell), Cost::ZERO, Cost::ZERO));
        }
        let cost = marcher.costs.get(cell)?;
        let short_of = |cells: u32| Cost(steps(cells).0.saturating_sub(cost.0));
        Some(match *marcher.intent {
            Intent::KeepBack { cells } => (in_the_way(cell), short_of(cells), cost),
            Intent::KeepInSight { cells } => {
                let sees = |hero: &Unit| field.grid.is_around(cell, cells, hero.cell());
                if field.heroes().any(sees) {
                    (false, short_of(cells), cost)
                } else {
                    (true, Cost::ZERO, cost)
                }
            }
            // Whoever ends a move on a slot holds that one.
            Intent::GoToSlot if field.phase != Phase::Live && unit.brain(self.content).flanks => (
                cost > Cost::ZERO && self.approach.is_slot(cell),
                Cost::ZERO,
                cost,
            ),
            Intent::Trail => {
                let behind = marcher
                    .costs
                    .get(field[unit.leader].cell())
                    .unwrap_or_default()
                    + steps(2);
                (false, Cost::ZERO, cost.max(behind))
            }
            _ => (in_the_way(cell), Cost::ZERO, cost),
        })
    }

    /// Gives the progress of each, by id.
    fn move_in_turn(&mut self, marchers: &[Marcher]) -> Vec<Progress> {
        // Each urgency goes from the front, and so leaves no gaps.
        let mut order = Vec::new();
        for marcher in marchers {
            let unit = &self.field[marcher.id];
            let here = marcher.costs.get(unit.cell());
            order.push((
                (
                    Reverse(marcher.urgency),
                    marcher.way.map(|way| way.turn),
                    here,
                ),
                marcher,
            ));
            // One that is hemmed in tries again as the crowd ahead of it moves up, before that closes.
            if marcher.urgency == Urgency::Posted {
                let ahead = |steps| {
                    Some(Cost(
                        here?
                            .0
                            .saturating_sub(self.field.grid.straight_cost(steps).0),
                    ))
                };
                order.extend(
                    (0..unit.speed)
                        .map(|steps| ((Reverse(Urgency::Queueing), None, ahead(steps)), marcher)),
                );
            }
        }
        order.sort_by_key(|&(turn, marcher)| (turn, Reverse(marcher.urgency)));
        let mut progress = vec![Progress::Stood; self.field.everyone().len()];
        for (_, marcher) in order {
            let unit = &self.field[marcher.id];
            if unit.moves_left == 0 || self.badness(marcher, unit.cell()).is_none() {
                continue;
            }
            // Staying wins a tie, so a crowd comes to rest.
            let best = self
                .field
                .best_destination(self.content, unit, |cell| self.badness(marcher, cell));
            if let Some(cell) = best.filter(|&cell| cell != unit.cell()) {
                let order = BattleOrder::Move {
                    unit: marcher.id,
                    via: vec![cell],
                };
                if self.obey(marcher.id, &order) {
                    progress[marcher.id.0 as usize] = Progress::Advanced;
                }
            }
        }
        progress
    }
}
