//! Carries out allies' intents, on both clocks, and walks people to where they have been sent.
//!
//! An ally holds no slot and never backs away, so every intent that is about getting into position
//! takes it towards the nearest foe.

use super::paths::{Walker, is_free_for};
use super::{ActingUnit, Actor};
use crate::ai::crowd::steering::{Crowd, steer_unit};
use crate::ai::is_decision_tick;
use crate::ai::skill_choice::{aim_skill, best_skill_use, melee_attack, ranged_attack};
use crate::content::{Content, Intent, Side};
use crate::grid::{Cell, Cost, Grid, Search, SearchSpace, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Phase, REST_ZONE, Resolver, Target, Unit, UnitId};

/// The most steps that an ally goes out of its way, to get at a foe or off a telegraphed cell.
const MAX_DETOUR_STEPS: u32 = 12;
/// How near to a hero an ally that trails the party comes.
const TRAILING_DISTANCE: u32 = 2;

impl Actor<'_> {
    pub(super) fn act_as_ally(&mut self, ActingUnit { id, intent, .. }: ActingUnit) {
        let (field, ally) = (&*self.field, &self.field[id]);
        let (may_walk, may_strike) = (
            field.phase != Phase::AlliesStrike,
            field.phase != Phase::AlliesAdvance,
        );
        let order = match intent {
            _ if !ally.is_alive() => return,
            Intent::Attack if may_strike => melee_attack(field, self.content, ally),
            Intent::Shoot { .. } if may_strike => ranged_attack(field, self.content, ally, None),
            Intent::Use(skill) if may_strike => aim_skill(field, self.content, ally, skill, None),
            Intent::Fight if may_strike => best_skill_use(field, self.content, ally),
            _ if !may_walk => None,
            Intent::Walk => return self.walk_to_goal(id),
            Intent::GoToSlot
            | Intent::ComeCloser
            | Intent::MoveUp
            | Intent::KeepBack { .. }
            | Intent::KeepInSight { .. } => return self.engage(id, None),
            Intent::Guard { cells } => return self.engage(id, Some(*cells)),
            Intent::Trail => return self.trail_party(id),
            Intent::Dodge => {
                return self.go(id, ally.cell(), |field, cell| {
                    !field.is_telegraphed_against(Side::Ally, cell) && is_free_for(field, id, cell)
                });
            }
            Intent::Attack
            | Intent::Shoot { .. }
            | Intent::Use(_)
            | Intent::Fight
            | Intent::Wait => None,
        };
        self.field[id].motion.waypoints.clear();
        if let Some(order) = order {
            self.apply_order(id, &order);
        }
    }

    fn walk_to_goal(&mut self, id: UnitId) {
        match self.field[id].goes_to {
            Some(goal) if self.field.phase != Phase::Live => self.step_towards(id, goal),
            _ => {}
        }
        self.walker().keep_to_goal(id);
    }

    /// Walks up to the nearest alert enemy, if one is `within` so many cells. An ally that can harm
    /// nobody keeps with the party instead.
    fn engage(&mut self, id: UnitId, within: Option<u32>) {
        let (field, ally) = (&*self.field, &self.field[id]);
        let Some(skill) = ally
            .usable_skills(self.content)
            .find(|skill| skill.does_harm(self.content))
        else {
            return self.trail_party(id);
        };
        let is_a_target = |foe: &&Unit| {
            foe.alert
                && within.is_none_or(|cells| in_disc(foe.cell() - ally.cell(), cells))
                && !foe.is_immune(self.content)
        };
        match field
            .enemies()
            .filter(is_a_target)
            .min_by_key(|foe| foe.cell().distance_squared(ally.cell()))
        {
            Some(foe) => self.go(
                id,
                foe.cell(),
                self.reach_test(ally, &skill.id, Target::Unit(foe.id)),
            ),
            None => self.field[id].motion.waypoints.clear(),
        }
    }

    fn trail_party(&mut self, id: UnitId) {
        let here = self.field[id].cell();
        if let Some(hero) = self
            .field
            .heroes()
            .map(Unit::cell)
            .min_by_key(|hero| hero.distance_squared(here))
        {
            self.go(id, hero, |field, cell| {
                field.grid.is_around(hero, TRAILING_DISTANCE, cell) && is_free_for(field, id, cell)
            });
        }
    }

    /// Goes towards the nearest cell that `is_goal` accepts or, failing that, towards `goal`.
    fn go(&mut self, id: UnitId, goal: Cell, is_goal: impl Fn(&Battlefield, Cell) -> bool) {
        let (field, ally) = (&*self.field, &self.field[id]);
        let limit =
            field.grid.open_cost(goal - ally.cell()) + field.grid.straight_cost(MAX_DETOUR_STEPS);
        if field.phase == Phase::Live {
            self.walker().walk_until(id, goal, limit, is_goal);
            return;
        }
        let near = Search::from(
            field.search_space(ally.side, ally.mover),
            ally.cell(),
            limit,
        );
        let end = near
            .map(|(cell, _)| cell)
            .find(|&cell| is_goal(field, cell));
        self.step_towards(id, end.unwrap_or(goal));
    }

    /// Makes one move in turns. Its route goes round objects if it can, and ignores enemies, who
    /// will not stay where they are.
    fn step_towards(&mut self, id: UnitId, goal: Cell) {
        let (field, ally) = (&*self.field, &self.field[id]);
        if !self.is_free_to_walk(id) {
            return;
        }
        let route = |goes_round: bool| {
            let is_fixed = |other: &Unit| other.side != Side::Enemy && other.blocks(Side::Ally);
            let blocked =
                |cell| goes_round && cell != goal && field.unit_at(cell).is_some_and(is_fixed);
            let mut search = Search::towards(
                SearchSpace {
                    grid: &field.grid,
                    mover: ally.mover,
                    blocked,
                },
                [(goal, Cost::ZERO)],
            );
            search.settle(ally.cell()).map(|_| search.into_costs())
        };
        let Some(costs) = route(true).or_else(|| route(false)) else {
            return;
        };
        let best = field.best_destination(self.content, ally, |cell| costs.get(cell));
        if let Some(cell) = best.filter(|&cell| cell != ally.cell()) {
            self.apply_order(
                id,
                &BattleOrder::Move {
                    unit: id,
                    via: vec![cell],
                },
            );
        }
    }
}

impl Walker<'_> {
    /// Drops an ally's goal once it has arrived, and until then keeps it walking in real time.
    fn keep_to_goal(&mut self, id: UnitId) {
        let ally = &self.field[id];
        let Some(goal) = ally.goes_to.filter(|_| ally.is_alive()) else {
            return self.field[id].motion.waypoints.clear();
        };
        // Whoever got there first keeps the cell, and the rest gather round.
        let is_settled = |other: &Unit| {
            other.side == Side::Object || (other.side == Side::Ally && other.goes_to.is_none())
        };
        let is_taken = in_disc(goal - ally.cell(), 2)
            && !ally.is_a_person()
            && self.field.unit_at(goal).is_some_and(is_settled);
        if ally.cell() == goal || is_taken {
            self.field[id].goes_to = None;
        } else if self.field.phase == Phase::Live {
            // A hero who keeps its post on the goal is not walked into, so the ally waits beside it.
            let keeps_post =
                |other: &Unit| other.side == Side::Party && !self.field.yields_to(other, ally);
            let is_held = !ally.is_a_person() && self.field.unit_at(goal).is_some_and(keeps_post);
            self.walk_until(id, goal, Cost::UNLIMITED, |field, cell| {
                if is_held {
                    field.grid.is_around(goal, 1, cell) && is_free_for(field, id, cell)
                } else {
                    cell == goal
                }
            });
        }
    }
}

/// Moves the people who have somewhere to go by one tick. `bare` is the level's own grid.
pub(crate) fn walk_people(resolver: &mut Resolver, content: &Content, bare: &Grid) {
    let field = &mut *resolver.field;
    let is_walking = |person: &&Unit| {
        person.is_moving()
            || person.offset().abs().max_element() > REST_ZONE
            || (person.goes_to.is_some() && is_decision_tick(field))
    };
    let walkers: Vec<_> = field
        .people()
        .iter()
        .filter(is_walking)
        .map(|person| person.id)
        .collect();
    if walkers.is_empty() {
        return;
    }
    field.with_people_afoot(&walkers, bare, |field, afoot| {
        let mut crowd = Crowd::default();
        crowd.gather(field.defenders().chain(afoot.iter().map(|&id| &field[id])));
        for &id in afoot {
            Walker { field, content }.keep_to_goal(id);
            resolver
                .outcomes
                .extend(steer_unit(field, content, &crowd, id));
        }
    });
}
