//! Pathfinding for heroes, allies and people on the live clock: straight where possible, round
//! friends, and for a hero over jump markers.

use bevy::math::Vec2;

use super::jumps::{first_jump, with_jumps};
use crate::ai::is_decision_tick;
use crate::content::Content;
use crate::grid::{Cell, Cost, Crossing, Search, SearchSpace, any_angle_path, find_path, in_disc};
use crate::tactics::{Battlefield, REST_ZONE, Unit, UnitId};

/// How many steps a hero goes out of its way, rather than make a friend stand aside.
const FRIEND_DETOUR_STEPS: u32 = 4;
/// A walk that is this many steps longer than the straight way is worth a search for a jump.
const LONG_DETOUR_STEPS: u32 = 6;
/// A hero that can get no nearer than this to its goal has no path there.
const NEAR_ENOUGH: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WalkStatus {
    Arrived,
    UnderWay,
    /// Other units, or the hero's own condition, keep it from its goal.
    Stuck,
    /// The terrain keeps the hero from its goal.
    CutOff,
}

enum WalkPlan {
    Walk(Vec<Vec2>),
    Jump(Crossing),
    Stay(WalkStatus),
}

pub(super) struct Walker<'a> {
    pub field: &'a mut Battlefield,
    pub content: &'a Content,
}

impl Walker<'_> {
    /// Sends a hero to the nearest cell that `is_goal` accepts or, failing that, as near to `goal`
    /// as it can get.
    pub(super) fn walk_until(
        &mut self,
        id: UnitId,
        goal: Cell,
        limit: Cost,
        is_goal: impl Fn(&Battlefield, Cell) -> bool,
    ) -> WalkStatus {
        let (field, hero) = (&*self.field, &self.field[id]);
        let end = hero
            .motion
            .waypoints
            .first()
            .map(|&end| Cell::containing(end));
        // A follower finishes its path. If it stopped on the cell of a friend that it is passing,
        // it would only be passed in turn.
        let walks_on =
            hero.motion.standing_order.is_none() && end.is_some_and(|end| is_goal(field, end));
        let next = if !walks_on && is_goal(field, hero.cell()) {
            WalkPlan::Stay(WalkStatus::Arrived)
        } else if !field.is_free_to_walk(self.content, hero) {
            WalkPlan::Stay(if hero.speed == 0 {
                WalkStatus::Stuck
            } else {
                WalkStatus::UnderWay
            })
        } else if end.is_some_and(|end| {
            !is_decision_tick(field) || is_goal(field, end) || hero.has_a_long_way()
        }) {
            return WalkStatus::UnderWay;
        } else {
            self.plan_walk(hero, goal, limit, is_goal)
        };
        match next {
            WalkPlan::Walk(waypoints) => self.field[id].motion.waypoints = waypoints,
            WalkPlan::Jump(marker) => self.field.begin_jump(id, marker),
            WalkPlan::Stay(status) => {
                self.field[id].motion.waypoints.clear();
                return status;
            }
        }
        WalkStatus::UnderWay
    }

    fn plan_walk(
        &self,
        hero: &Unit,
        goal: Cell,
        limit: Cost,
        is_goal: impl Fn(&Battlefield, Cell) -> bool,
    ) -> WalkPlan {
        let (field, start) = (&*self.field, hero.cell());
        let (has_order, mut jumps) = (hero.motion.standing_order.is_some(), self.markers_for(hero));
        let avoids_telegraphs = !has_order && !field.is_telegraphed_against(hero.side, start);
        let resting_friend = |cell| {
            field
                .obstructing(hero, cell)
                .filter(|other| other.motion.waypoints.is_empty())
        };
        let space = |round_friends: bool| SearchSpace {
            grid: &field.grid,
            mover: hero.mover,
            blocked: move |cell| {
                field
                    .obstructing(hero, cell)
                    .is_some_and(|other| other.blocks(hero.side))
                    || (hero.is_a_person() && field.platform_on(cell).is_some())
                    || (round_friends && resting_friend(cell).is_some())
                    || (avoids_telegraphs && field.is_telegraphed_against(hero.side, cell))
            },
        };
        let may_rest_on =
            |cell| is_free_for(field, hero.id, cell) && (has_order || !is_in_the_way(field, cell));

        let search = |jumps: &[Crossing]| {
            let (mut nearest, mut is_cut_off) = (None, !field.is_anyone_alert());
            for (cell, cost) in
                with_jumps(Search::from(space(false), start, limit), jumps, &field.grid)
            {
                is_cut_off &=
                    !(in_disc(goal - cell, NEAR_ENOUGH) && field.grid.can_reach(cell, goal, 1));
                if is_goal(field, cell) {
                    (nearest, is_cut_off) = (Some((cell, cost)), false);
                    break;
                }
                let is_nearer = |(end, _): (Cell, Cost)| {
                    cell.distance_squared(goal) < end.distance_squared(goal)
                };
                if nearest.is_none_or(is_nearer) && may_rest_on(cell) {
                    nearest = Some((cell, cost));
                }
            }
            (nearest, is_cut_off)
        };
        let (mut nearest, mut is_cut_off) = search(&jumps);
        // Trying the physics is dear, so it is done only where walking fails or goes a long way round.
        let direct =
            field.grid.open_cost(goal - start) + field.grid.straight_cost(LONG_DETOUR_STEPS);
        if !nearest.is_some_and(|(end, cost)| is_goal(field, end) && cost <= direct)
            && let crossings = [self.crossings_for(hero, goal), jumps.clone()].concat()
            && crossings.len() > jumps.len()
            && let (Some((end, cost)), _) = search(&crossings)
            && is_goal(field, end)
        {
            (nearest, is_cut_off, jumps) = (Some((end, cost)), false, crossings);
        }
        let stay = WalkPlan::Stay(if is_cut_off {
            WalkStatus::CutOff
        } else {
            WalkStatus::Stuck
        });
        // A person with no way to its goal waits where it is.
        let nearest = nearest.filter(|&(end, _)| !hero.is_a_person() || is_goal(field, end));
        let Some((mut end, mut cost)) = nearest else {
            return stay;
        };
        let jump = first_jump(space(false), start, end, cost, &jumps);
        match jump {
            Some((it, _))
                if it.jump.0 == start && hero.offset().abs().max_element() <= REST_ZONE =>
            {
                return WalkPlan::Jump(it);
            }
            Some((it, _)) if it.jump.0 == start => return WalkPlan::Walk(vec![start.centre()]),
            Some((it, to_marker)) => (end, cost) = (it.jump.0, to_marker),
            None => {}
        }

        let limit = cost + field.grid.straight_cost(FRIEND_DETOUR_STEPS);
        let found = [true, false]
            .map(space)
            .into_iter()
            .find_map(|space| Some((space, find_path(space, start, &[end], limit)?.cells)));
        let Some((space, mut path)) = found else {
            return stay;
        };
        // The hero waits behind a friend that will not stand aside, and keeps out of the doorway.
        let stands_firm = |&cell: &Cell| {
            resting_friend(cell).is_some_and(|friend| !field.yields_to(friend, hero))
        };
        if let Some(blocked) = path.iter().position(stands_firm) {
            match path[..blocked].iter().rposition(|&cell| may_rest_on(cell)) {
                Some(last) => path.truncate(last + 1),
                None => {
                    let aside = field
                        .grid
                        .steps_from(start, hero.mover)
                        .map(|(cell, _)| cell)
                        .find(|&cell| may_rest_on(cell));
                    path = [start].into_iter().chain(aside).collect();
                }
            }
        }
        if path.len() < 2 {
            // The friend on the marker will have jumped in a moment.
            let is_queueing =
                jump.is_some() && resting_friend(end).is_some_and(|friend| friend.is_moving());
            return if is_queueing {
                WalkPlan::Stay(WalkStatus::UnderWay)
            } else {
                stay
            };
        }

        // A hero that got stuck off its cell returns to the centre first, or it would get stuck on
        // the same line again.
        let goes_back = hero.motion.waypoints.is_empty() && !hero.is_on_its_cell();
        let from = if goes_back {
            start.centre()
        } else {
            hero.position()
        };
        let onward = any_angle_path(&space, from, &path).into_iter().rev();
        WalkPlan::Walk(onward.chain(goes_back.then_some(from)).collect())
    }
}

pub(super) fn is_free_for(field: &Battlefield, id: UnitId, cell: Cell) -> bool {
    field.unit_at(cell).is_none_or(|unit| unit.id == id)
}

/// Whether a hero who rested on `cell` would hold others up. In a fight, blocking a doorway is
/// wanted.
pub(super) fn is_in_the_way(field: &Battlefield, cell: Cell) -> bool {
    let is_marker = field
        .jumps
        .iter()
        .any(|jump| jump.0 == cell || jump.1 == cell);
    is_marker
        || (field.grid.is_doorway(cell)
            && field.platform_on(cell).is_none()
            && !field.is_anyone_alert())
}
