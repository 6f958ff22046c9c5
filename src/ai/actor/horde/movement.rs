//! The horde's movement: where each enemy wants to be, which is the same on both clocks, and its
//! move there in turns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::ai::actor::{ActingUnit, Actor};
use crate::ai::crowd::path_cache::{PathCache, RouteKey, RouteUsers};
use crate::ai::slots::SlotPath;
use crate::content::Intent;
use crate::grid::{Cell, Cost, CostMap};
use crate::tactics::{BattleOrder, Phase, Unit, UnitId};

/// When two enemies want one cell, the one with the higher priority gets it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MovePriority {
    Idle,
    Trailing,
    Queueing,
    Leading,
    Positioning,
    Attacking,
    TakingSlot,
}

impl MovePriority {
    pub fn of(intent: &Intent) -> Self {
        match intent {
            Intent::GoToSlot => Self::TakingSlot,
            Intent::Attack => Self::Attacking,
            Intent::KeepBack { .. }
            | Intent::KeepInSight { .. }
            | Intent::Shoot { .. }
            | Intent::Use(_) => Self::Positioning,
            Intent::Walk => Self::Leading,
            Intent::ComeCloser | Intent::MoveUp => Self::Queueing,
            Intent::Trail => Self::Trailing,
            Intent::Fight | Intent::Guard { .. } | Intent::Dodge | Intent::Wait => Self::Idle,
        }
    }
}

/// An enemy that means to walk.
#[derive(Clone, Copy)]
pub(super) struct MovingEnemy<'a> {
    pub id: UnitId,
    pub intent: &'a Intent,
    pub priority: MovePriority,
    /// The cost from each cell to the enemy's goal: its slot, the party, or where its pack is
    /// going.
    pub costs: &'a CostMap,
    pub slot_path: Option<&'a SlotPath>,
    /// Whether the enemy must keep out of the outer slots, which it cannot attack from.
    pub has_short_reach: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MoveProgress {
    Advanced,
    /// The enemy is blocked, but only for a moment.
    HeldUp,
    Stood,
}

/// How bad a cell is to stand on; lower is better. In order: whether it is the wrong sort of cell,
/// how much too near the party it is, and how far it is from the goal.
pub(super) type CellScore = (bool, Cost, Cost);

impl<'a> Actor<'a> {
    pub(in crate::ai::actor) fn move_horde(
        &mut self,
        horde: &[ActingUnit],
        path_cache: &mut PathCache,
    ) {
        path_cache.find_routes(&self.field.grid, &self.routes_wanted(horde), self.counters);
        let walkers = horde
            .iter()
            .filter(|member| self.is_free_to_walk(member.id));
        let enemies: Vec<_> = walkers
            .filter_map(|member| self.moving_enemy(member, path_cache))
            .collect();
        let progress = if self.field.phase == Phase::Live {
            self.advance_queue(horde, &enemies)
        } else {
            self.move_in_turn(&enemies)
        };

        for member in horde {
            self.field[member.id].waiting = false;
        }
        for enemy in enemies
            .iter()
            .filter(|enemy| enemy.priority == MovePriority::Queueing)
        {
            self.field[enemy.id].waiting = progress[enemy.id.0 as usize] == MoveProgress::Stood;
        }
        for enemy in enemies
            .iter()
            .filter(|enemy| enemy.priority == MovePriority::Leading)
        {
            let unit = &self.field[enemy.id];
            // In real time whoever is in the leader's way soon moves, unless it stands on the goal
            // itself.
            let near_enough = match self.field.phase {
                _ if progress[enemy.id.0 as usize] == MoveProgress::Advanced => Cost::ZERO,
                Phase::Live => Cost(self.field.grid.rules().diagonal),
                _ => Cost::UNLIMITED,
            };
            if unit.is_leader()
                && enemy
                    .costs
                    .get(unit.cell())
                    .is_none_or(|cost| cost <= near_enough)
            {
                self.resolve(|resolver| resolver.reach_goal(enemy.id));
            }
        }
    }

    fn moving_enemy<'m>(
        &self,
        member: &ActingUnit<'m>,
        path_cache: &'m PathCache,
    ) -> Option<MovingEnemy<'m>>
    where
        'a: 'm,
    {
        let (unit, priority) = (&self.field[member.id], MovePriority::of(member.intent));
        let slot_path = member
            .slot
            .and_then(|slot| slot.path.as_ref())
            .filter(|_| priority == MovePriority::TakingSlot);
        let (costs, has_short_reach) = match member.intent {
            Intent::GoToSlot => (&slot_path?.costs, false),
            Intent::Walk | Intent::Trail => (path_cache.route(self.goal_of(unit))?, false),
            Intent::ComeCloser
            | Intent::MoveUp
            | Intent::KeepBack { .. }
            | Intent::KeepInSight { .. } => self.flow_field.costs(unit, self.content)?,
            Intent::Attack
            | Intent::Shoot { .. }
            | Intent::Use(_)
            | Intent::Fight
            | Intent::Guard { .. }
            | Intent::Dodge
            | Intent::Wait => return None,
        };
        Some(MovingEnemy {
            id: member.id,
            intent: member.intent,
            priority,
            costs,
            slot_path,
            has_short_reach,
        })
    }

    /// Returns the goal of a unit's pack. A pack with no goal gathers on its leader.
    fn goal_of(&self, unit: &Unit) -> RouteKey {
        let leader = &self.field[unit.leader];
        (
            self.field.goal_of(leader).unwrap_or(leader.cell()),
            unit.mover,
        )
    }

    /// Lists each pack's goal with the cells that need a route to it. One route serves a whole
    /// pack, and a minion also needs the leader's cost.
    fn routes_wanted(&self, horde: &[ActingUnit]) -> BTreeMap<RouteKey, RouteUsers> {
        let mut wanted: BTreeMap<_, RouteUsers> = BTreeMap::new();
        for member in horde
            .iter()
            .filter(|member| matches!(member.intent, Intent::Walk | Intent::Trail))
        {
            let unit = &self.field[member.id];
            let users = wanted.entry(self.goal_of(unit)).or_default();
            users
                .cells
                .extend([unit.cell(), self.field[unit.leader].cell()]);
            users.speed = users.speed.max(unit.speed);
        }
        wanted
    }

    /// Returns a function that scores cells for an enemy. It gives `None` for a cell with no path to the
    /// goal.
    #[inline(always)]
    pub(super) fn scorer<'s>(
        &'s self,
        enemy: &'s MovingEnemy,
    ) -> impl Fn(Cell) -> Option<CellScore> + Copy + 's {
        let in_the_way = move |cell| enemy.has_short_reach && self.flow_field.is_outer_slot(cell);
        let here = self.field[enemy.id].cell();
        // An enemy with no path to the party stays put, unless it can get out of a packmate's way.
        let only_steps_aside = in_the_way(here) && enemy.costs.get(here).is_none();
        let only_closes_in = matches!(
            enemy.priority,
            MovePriority::Queueing | MovePriority::Leading
        );
        move |cell| {
            if only_steps_aside {
                return Some((in_the_way(cell), Cost::ZERO, Cost::ZERO));
            }
            let cost = enemy.costs.get(cell)?;
            let usual = (in_the_way(cell), Cost::ZERO, cost);
            Some(if only_closes_in {
                usual
            } else {
                self.score_by_intent(enemy, cell, usual)
            })
        }
    }

    /// Adjusts a cell's usual score for an enemy that does more than close in on its goal.
    fn score_by_intent(&self, enemy: &MovingEnemy, cell: Cell, usual: CellScore) -> CellScore {
        let (field, unit) = (&*self.field, &self.field[enemy.id]);
        let (in_the_way, _, cost) = usual;
        let steps = |cells: u32| field.grid.straight_cost(cells);
        let short_of = |cells: u32| Cost(steps(cells).0.saturating_sub(cost.0));
        match *enemy.intent {
            Intent::KeepBack { cells } => (in_the_way, short_of(cells), cost),
            Intent::KeepInSight { cells } => {
                let sees = |hero: &Unit| {
                    let mut parts = cell.footprint(unit.mover.size);
                    parts.any(|part| field.grid.is_around(part, cells, hero.cell()))
                };
                if field.defenders().any(sees) {
                    (false, short_of(cells), cost)
                } else {
                    (true, Cost::ZERO, cost)
                }
            }
            // Whoever ends a move on a slot holds that slot, so a flanker avoids ending on the
            // wrong one.
            Intent::GoToSlot if field.phase != Phase::Live && unit.flanks(self.content) => (
                cost > Cost::ZERO && self.flow_field.is_slot(cell),
                Cost::ZERO,
                cost,
            ),
            Intent::Trail => {
                let behind = enemy
                    .costs
                    .get(field[unit.leader].cell())
                    .unwrap_or_default()
                    + steps(2);
                (false, Cost::ZERO, cost.max(behind))
            }
            _ => usual,
        }
    }

    /// Moves the horde on the turn clock. Returns each unit's progress, by id.
    fn move_in_turn(&mut self, enemies: &[MovingEnemy]) -> Vec<MoveProgress> {
        // Within a priority, units nearest the goal move first, so that no gap opens.
        let mut order = Vec::with_capacity(enemies.len());
        for enemy in enemies {
            let unit = &self.field[enemy.id];
            let here = enemy.costs.get(unit.cell());
            order.push((
                (
                    Reverse(enemy.priority),
                    enemy.slot_path.map(|slot_path| slot_path.move_order),
                    here,
                ),
                enemy,
            ));
            // A ranged enemy that is hemmed in tries again as the crowd ahead of it moves up,
            // before the gap closes.
            if enemy.priority == MovePriority::Positioning {
                let ahead = |steps| {
                    Some(Cost(
                        here?
                            .0
                            .saturating_sub(self.field.grid.straight_cost(steps).0),
                    ))
                };
                order.extend(
                    (0..unit.speed).map(|steps| {
                        ((Reverse(MovePriority::Queueing), None, ahead(steps)), enemy)
                    }),
                );
            }
        }
        order.sort_by_key(|&(turn, enemy)| (turn, Reverse(enemy.priority)));
        let mut progress = vec![MoveProgress::Stood; self.field.all_units().len()];
        for (_, enemy) in order {
            let unit = &self.field[enemy.id];
            let best = {
                let score = self.scorer(enemy);
                if unit.moves_left == 0 || score(unit.cell()).is_none() {
                    continue;
                }
                // Staying wins a tie, so a crowd comes to rest.
                self.field.best_destination(self.content, unit, score)
            };
            if let Some(cell) = best.filter(|&cell| cell != unit.cell()) {
                let order = BattleOrder::Move {
                    unit: enemy.id,
                    via: vec![cell],
                };
                if self.apply_order(enemy.id, &order) {
                    progress[enemy.id.0 as usize] = MoveProgress::Advanced;
                }
            }
        }
        progress
    }
}
