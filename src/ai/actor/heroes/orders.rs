//! Carries out heroes' intents on the live clock, starting with the player's standing orders.

use crate::ai::actor::paths::{WalkStatus, is_free_for};
use crate::ai::actor::{ActingUnit, Actor};
use crate::ai::skill_choice::{aim_skill, best_skill_use, use_on_nearest};
use crate::content::{Id, Intent, Skill};
use crate::grid::{Cell, Cost, in_disc};
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Phase, StandingOrder, Target, Unit, UnitId, targets_of,
};

impl Actor<'_> {
    pub(in crate::ai::actor) fn act_as_hero(
        &mut self,
        ActingUnit {
            id, intent, target, ..
        }: ActingUnit,
    ) {
        let hero = &self.field[id];
        if self.field.phase != Phase::Live
            || !hero.is_alive()
            || hero.motion.direct_control.is_some()
        {
            return;
        }
        let order = match (intent, target) {
            (Intent::Walk, Some(Target::Cell(goal))) => return self.follow_walk_order(id, goal),
            (Intent::Use(skill), Some(target)) => {
                return self.follow_skill_order(id, skill, target);
            }
            (Intent::Guard { cells }, _) => return self.guard(id, *cells),
            (Intent::Trail, _) => return self.follow_leader(id),
            (Intent::Dodge, _) => return self.dodge(id),
            (Intent::Use(skill), None) => {
                aim_skill(self.field, self.content, &self.field[id], skill, None)
            }
            (Intent::Fight, _) => best_skill_use(self.field, self.content, &self.field[id]),
            (
                Intent::Attack
                | Intent::Shoot { .. }
                | Intent::GoToSlot
                | Intent::ComeCloser
                | Intent::MoveUp
                | Intent::KeepBack { .. }
                | Intent::KeepInSight { .. }
                | Intent::Walk
                | Intent::Wait,
                _,
            ) => None,
        };
        match order {
            Some(order) => _ = self.apply_order(id, &order),
            None => self.field[id].motion.waypoints.clear(),
        }
    }

    fn follow_walk_order(&mut self, id: UnitId, goal: Cell) {
        let range = match self.field[id].motion.standing_order {
            Some(StandingOrder::Approach { range, .. }) => Some(range),
            _ => None,
        };
        let status =
            self.walker()
                .walk_until(id, goal, Cost::UNLIMITED, |field, cell| match range {
                    Some(range) => {
                        field.grid.can_reach(cell, goal, range) && is_free_for(field, id, cell)
                    }
                    None => cell == goal,
                });
        if status != WalkStatus::UnderWay {
            let is_beside = range.is_none() && in_disc(goal - self.field[id].cell(), 1);
            self.finish_order(id, status == WalkStatus::Arrived || is_beside);
        }
    }

    fn follow_skill_order(&mut self, id: UnitId, skill: &Id<Skill>, target: Target) {
        let hero = self.field[id].clone();
        let Some(at) = self.field.aim_at(&hero, target) else {
            return self.finish_order(id, true);
        };
        let in_reach = self.reach_test(&hero, skill, target);
        let status = self.walker().walk_until(id, at, Cost::UNLIMITED, in_reach);
        if status == WalkStatus::UnderWay || hero.may_act(self.content).is_err() {
            return;
        }
        let order = match (status, target) {
            (WalkStatus::Arrived, _) => Some(BattleOrder::UseSkill {
                unit: id,
                skill: skill.clone(),
                aim: at,
            }),
            // The hero attacks whoever blocks the way to its target.
            (_, Target::Unit(_)) => use_on_nearest(self.field, self.content, &hero, skill, None),
            (_, Target::Cell(_)) => None,
        };
        let done = order.is_some_and(|order| self.apply_order(id, &order));
        self.finish_order(id, done);
    }

    fn finish_order(&mut self, id: UnitId, done: bool) {
        let motion = &mut self.field[id].motion;
        motion.standing_order = None;
        motion.waypoints.clear();
        self.outcomes
            .extend((!done).then_some(Outcome::FoundNoPath { unit: id }));
    }

    /// Returns a test of whether `hero` could stand on a cell, and use the skill on `target` from
    /// there.
    pub(in crate::ai::actor) fn reach_test(
        &self,
        hero: &Unit,
        skill: &Id<Skill>,
        target: Target,
    ) -> impl Fn(&Battlefield, Cell) -> bool + use<> {
        let (hero, skill) = (hero.clone(), hero.skill(self.content, skill).into_owned());
        move |field, cell| {
            let supposed = || hero.as_if_on(cell);
            let is_near = |at: &Cell| {
                !skill.targeting.needs_aim() || in_disc(*at - cell, skill.targeting.range() + 4)
            };
            let lands = |at: Cell| {
                targets_of(field, &supposed(), &skill, at).is_ok_and(|targets| match target {
                    Target::Unit(id) => targets.contains(&id),
                    Target::Cell(_) => true,
                })
            };
            let roughly = match target {
                Target::Unit(id) => field[id].cell(),
                Target::Cell(at) => at,
            };
            is_near(&roughly)
                && is_free_for(field, hero.id, cell)
                && field.aim_at(&supposed(), target).is_some_and(lands)
        }
    }
}
