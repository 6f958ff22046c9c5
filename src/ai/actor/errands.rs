//! Heroes on the live clock: the errands that a player gives them.

use super::courses::{Progress, is_free_for};
use super::{Actor, Member};
use crate::ai::choices::{best_use, use_on_nearest};
use crate::content::{Id, Intent};
use crate::grid::{Cell, Cost, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Errand, Outcome, Phase, Target, Unit, UnitId, aim};

impl Actor<'_> {
    pub(super) fn serve(
        &mut self,
        Member {
            id, intent, target, ..
        }: Member,
    ) {
        let hero = &self.field[id];
        if self.field.phase != Phase::Live || !hero.is_standing() || hero.motion.drive.is_some() {
            return;
        }
        let order = match (intent, target) {
            (Intent::Walk, Some(Target::Cell(goal))) => return self.walk_errand(id, goal),
            (Intent::Use(skill), Some(target)) => return self.use_errand(id, skill, target),
            (Intent::Guard { cells }, _) => return self.guard(id, *cells),
            (Intent::Trail, _) => return self.trail(id),
            (Intent::Dodge, _) => return self.dodge(id),
            (Intent::Use(skill), None) => {
                use_on_nearest(self.field, self.content, &self.field[id], skill)
            }
            (Intent::Fight, _) => best_use(self.field, self.content, &self.field[id]),
            _ => None,
        };
        match order {
            Some(order) => _ = self.obey(id, &order),
            None => self.field[id].motion.course.clear(),
        }
    }

    fn walk_errand(&mut self, id: UnitId, goal: Cell) {
        let range = match self.field[id].motion.errand {
            Some(Errand::Approach { range, .. }) => Some(range),
            _ => None,
        };
        let progress = self.walk_until(id, goal, Cost::UNLIMITED, |field, cell| match range {
            Some(range) => field.grid.reaches(cell, goal, range) && is_free_for(field, id, cell),
            None => cell == goal,
        });
        if progress != Progress::UnderWay {
            let is_beside = range.is_none() && in_disc(goal - self.field[id].cell(), 1);
            self.end_errand(id, progress == Progress::Arrived || is_beside);
        }
    }

    fn use_errand(&mut self, id: UnitId, skill: &Id, target: Target) {
        let hero = self.field[id].clone();
        let Some(at) = self.field.aim_at(&hero, target) else {
            return self.end_errand(id, true);
        };
        let in_reach = self.reach_test(&hero, skill, target);
        let progress = self.walk_until(id, at, Cost::UNLIMITED, in_reach);
        if progress == Progress::UnderWay || hero.may_act(self.content).is_err() {
            return;
        }
        let order = match (progress, target) {
            (Progress::Arrived, _) => Some(BattleOrder::UseSkill {
                unit: id,
                skill: skill.clone(),
                aim: at,
            }),
            // Whoever bars the way to its foe will do.
            (_, Target::Unit(_)) => use_on_nearest(self.field, self.content, &hero, skill),
            (_, Target::Cell(_)) => None,
        };
        let done = order.is_some_and(|order| self.obey(id, &order));
        self.end_errand(id, done);
    }

    fn end_errand(&mut self, id: UnitId, done: bool) {
        let motion = &mut self.field[id].motion;
        motion.errand = None;
        motion.course.clear();
        self.outcomes
            .extend((!done).then_some(Outcome::FoundNoWay { unit: id }));
    }

    /// Tells whether `hero` could stand on a cell, and use the skill on `target` from there.
    pub(super) fn reach_test(
        &self,
        hero: &Unit,
        skill: &Id,
        target: Target,
    ) -> impl Fn(&Battlefield, Cell) -> bool + use<> {
        let (hero, skill) = (hero.clone(), hero.skill(self.content, skill).into_owned());
        move |field, cell| {
            let supposed = || hero.supposed_on(cell);
            let is_near = |at: &Cell| {
                !skill.targeting.needs_aim() || in_disc(*at - cell, skill.targeting.range() + 4)
            };
            let lands = |at: Cell| {
                aim(field, &supposed(), &skill, at).is_ok_and(|aimed| match target {
                    Target::Unit(id) => aimed.targets.contains(&id),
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
