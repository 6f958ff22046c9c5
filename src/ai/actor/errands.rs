//! Heroes on the live clock: a player's errands, and what the others do meanwhile.

use bevy::math::Vec2;

use super::{Actor, Member};
use crate::ai::choices::{best_use, use_on_nearest};
use crate::ai::is_decision_tick;
use crate::content::{Id, Intent, Objective, Side};
use crate::grid::{Cell, Cost, Ground, Search, disc, find_path, in_disc, pull_taut};
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Phase, Refusal, Target, Unit, UnitId, aim,
};

/// How near to its leader a follower comes.
const FOLLOWING_DISTANCE: u32 = 2;
/// The most steps that a follower takes to get at a foe, or off a mark.
const SORTIE: u32 = 8;
/// The most steps that it goes out of its way to get to its leader.
const DETOUR: u32 = 40;
/// The steps that a hero goes out of its way, rather than make a friend stand aside.
const COURTESY: u32 = 4;

#[derive(PartialEq)]
enum Progress {
    Arrived,
    UnderWay,
    Stuck,
}

impl Actor<'_> {
    pub(super) fn serve(
        &mut self,
        Member {
            id, intent, target, ..
        }: Member,
    ) {
        if self.field.phase != Phase::Live || !self.field[id].is_standing() {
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
        let progress = self.walk_until(id, goal, Cost::UNLIMITED, |_, cell| cell == goal);
        if progress != Progress::UnderWay {
            let near_enough = in_disc(goal - self.field[id].cell(), 1);
            self.end_errand(id, (!near_enough).then_some(Refusal::NoWay));
        }
    }

    fn use_errand(&mut self, id: UnitId, skill: &Id, target: Target) {
        let hero = self.field[id].clone();
        let Some(at) = self.field.aim_at(&hero, target) else {
            return self.end_errand(id, None);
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
        self.end_errand(id, (!done).then_some(Refusal::NoWay));
    }

    fn end_errand(&mut self, id: UnitId, refusal: Option<Refusal>) {
        let motion = &mut self.field[id].motion;
        motion.errand = None;
        motion.course.clear();
        self.outcomes.extend(refusal.map(Outcome::Refused));
    }

    fn guard(&mut self, id: UnitId, cells: u32) {
        let (field, hero) = (&*self.field, self.field[id].clone());
        let around_leader = disc(field[field.led.unwrap_or(id)].cell(), cells)
            .filter_map(|cell| field.unit_at(cell));
        let foes = around_leader.filter(|unit| unit.side != hero.side && unit.alert);
        let nearest = foes.min_by_key(|foe| (foe.cell().distance_squared(hero.cell()), foe.id));
        if let (Some(foe), Some(skill)) = (nearest, hero.skills.first()) {
            let (at, in_reach) = (
                foe.cell(),
                self.reach_test(&hero, &skill.id, Target::Unit(foe.id)),
            );
            if in_disc(at - hero.cell(), SORTIE) {
                self.walk_until(id, at, self.field.grid.straight_cost(SORTIE), in_reach);
                return;
            }
        }
        self.trail(id);
    }

    fn trail(&mut self, id: UnitId) {
        let field = &*self.field;
        let (hero, leader) = (&field[id], &field[field.led.unwrap_or(id)]);
        let (centre, radius) = match field.objective {
            Objective::ReachExit { at, radius }
                if field.grid.is_around(at, radius, leader.cell()) =>
            {
                (at, radius)
            }
            // Behind a leader on the move, stopping as early as it may would make it stop and start.
            _ if !leader.motion.course.is_empty() => (leader.cell(), 1),
            _ => (leader.cell(), FOLLOWING_DISTANCE),
        };
        let limit =
            field.grid.open_cost(centre - hero.cell()) + self.field.grid.straight_cost(DETOUR);
        self.walk_until(id, centre, limit, |field, cell| {
            field.grid.is_around(centre, radius, cell) && is_free_for(field, id, cell)
        });
    }

    fn dodge(&mut self, id: UnitId) {
        let (side, here) = (self.field[id].side, self.field[id].cell());
        self.walk_until(
            id,
            here,
            self.field.grid.straight_cost(SORTIE),
            |field, cell| !field.is_marked_against(side, cell) && is_free_for(field, id, cell),
        );
    }

    /// Tells whether `hero` could stand on a cell, and use the skill on `target` from there.
    fn reach_test(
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

    /// Sets a course to the nearest cell that `will_do`, or failing that as near to `goal` as it can get.
    fn walk_until(
        &mut self,
        id: UnitId,
        goal: Cell,
        limit: Cost,
        will_do: impl Fn(&Battlefield, Cell) -> bool,
    ) -> Progress {
        let (field, hero) = (&*self.field, &self.field[id]);
        let end = hero.motion.course.first().map(|&end| Cell::containing(end));
        // A follower that stopped on the cell of a friend whom it is passing would only be passed in turn.
        let walks_on = hero.motion.errand.is_none() && end.is_some_and(|end| will_do(field, end));
        let (progress, course) = if !walks_on && will_do(field, hero.cell()) {
            (Progress::Arrived, Vec::new())
        } else if !self.is_free_to_walk(id) {
            (
                if hero.speed == 0 {
                    Progress::Stuck
                } else {
                    Progress::UnderWay
                },
                Vec::new(),
            )
        } else if end.is_some_and(|end| !is_decision_tick(field) || will_do(field, end)) {
            return Progress::UnderWay;
        } else {
            self.plot(hero, goal, limit, will_do)
                .map_or((Progress::Stuck, Vec::new()), |course| {
                    (Progress::UnderWay, course)
                })
        };
        self.field[id].motion.course = course;
        progress
    }

    fn plot(
        &self,
        hero: &Unit,
        goal: Cell,
        limit: Cost,
        will_do: impl Fn(&Battlefield, Cell) -> bool,
    ) -> Option<Vec<Vec2>> {
        let (field, start) = (&*self.field, hero.cell());
        let shuns_marks =
            hero.motion.errand.is_none() && !field.is_marked_against(hero.side, start);
        let resting_friend = |cell| {
            field
                .obstructing(hero, cell)
                .filter(|other| other.motion.course.is_empty())
        };
        let ground = |round_friends: bool| Ground {
            grid: &field.grid,
            mover: hero.mover,
            barred: move |cell| {
                field.side_at(cell) == Some(Side::Enemy)
                    || (round_friends && resting_friend(cell).is_some())
                    || (shuns_marks && field.is_marked_against(hero.side, cell))
            },
        };
        let (mut end, mut cost) = (start, Cost::ZERO);
        for (cell, to_cell) in Search::from(ground(false), start, limit) {
            let done = will_do(field, cell);
            if done
                || (cell.distance_squared(goal) < end.distance_squared(goal)
                    && is_free_for(field, hero.id, cell))
            {
                (end, cost) = (cell, to_cell);
            }
            if done {
                break;
            }
        }
        let (ground, mut path) = [true, false].map(ground).into_iter().find_map(|ground| {
            Some((
                ground,
                find_path(
                    ground,
                    start,
                    &[end],
                    cost + self.field.grid.straight_cost(COURTESY),
                )?
                .cells,
            ))
        })?;
        // It waits behind a friend that will not stand aside.
        let stands_firm =
            |&cell: &Cell| resting_friend(cell).is_some_and(|friend| !field.lets_by(friend, hero));
        if let Some(blocked) = path.iter().position(stands_firm) {
            let last_free = path[..blocked]
                .iter()
                .rposition(|&cell| is_free_for(field, hero.id, cell))?;
            path.truncate(last_free + 1);
        }
        if path.len() < 2 {
            return None;
        }

        // One that was held up astray would only be held up again on the same line.
        let goes_back = hero.motion.course.is_empty() && !hero.is_on_its_cell();
        let from = if goes_back {
            start.centre()
        } else {
            hero.position()
        };
        let onward = pull_taut(&ground, from, &path).into_iter().rev();
        Some(onward.chain(goes_back.then_some(from)).collect())
    }
}

fn is_free_for(field: &Battlefield, id: UnitId, cell: Cell) -> bool {
    field.unit_at(cell).is_none_or(|unit| unit.id == id)
}
