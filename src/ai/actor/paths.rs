//! Pathfinding for heroes, allies and people on the live clock: straight where possible, round
//! friends, and for a hero over jump markers.

use bevy::math::Vec2;

use crate::ai::is_decision_tick;
use crate::content::{Content, Side};
use crate::grid::{Cell, Cost, Grid, Jump, Search, SearchSpace, find_path, in_disc, smooth_path};
use crate::tactics::{Battlefield, REST_ZONE, Unit, UnitId};

/// How many steps a hero goes out of its way, rather than make a friend stand aside.
const FRIEND_DETOUR_STEPS: u32 = 4;
/// The extra cost of a jump, in steps, for the halt before it.
const JUMP_PENALTY_STEPS: u32 = 2;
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
    Jump(Jump),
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
        let (has_order, jumps) = (hero.motion.standing_order.is_some(), self.jumps_for(hero));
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

        let (mut nearest, mut is_cut_off) = (None, !field.is_anyone_alert());
        for (cell, cost) in with_jumps(
            Search::from(space(false), start, limit),
            &jumps,
            &field.grid,
        ) {
            is_cut_off &=
                !(in_disc(goal - cell, NEAR_ENOUGH) && field.grid.can_reach(cell, goal, 1));
            if is_goal(field, cell) {
                (nearest, is_cut_off) = (Some((cell, cost)), false);
                break;
            }
            let is_nearer =
                |(end, _): (Cell, Cost)| cell.distance_squared(goal) < end.distance_squared(goal);
            if nearest.is_none_or(is_nearer) && may_rest_on(cell) {
                nearest = Some((cell, cost));
            }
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
            Some((jump, _))
                if jump.0 == start && hero.offset().abs().max_element() <= REST_ZONE =>
            {
                return WalkPlan::Jump(jump);
            }
            Some((jump, _)) if jump.0 == start => return WalkPlan::Walk(vec![start.centre()]),
            Some((jump, to_marker)) => (end, cost) = (jump.0, to_marker),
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
        let onward = smooth_path(&space, from, &path).into_iter().rev();
        WalkPlan::Walk(onward.chain(goes_back.then_some(from)).collect())
    }

    /// Returns the jump markers whose arcs land, at the hero's current speed.
    fn jumps_for(&self, hero: &Unit) -> Vec<Jump> {
        let field = &*self.field;
        let lands = |jump: &Jump| {
            hero.side == Side::Party
                && !hero.mover.flies
                && field.grid.carries(jump.1, hero.mover)
                && field.arc(self.content, hero, *jump).lands
        };
        field.jumps.iter().copied().filter(lands).collect()
    }
}

fn cost_of(jump: Jump, grid: &Grid) -> Cost {
    grid.open_cost(jump.1 - jump.0) + grid.straight_cost(JUMP_PENALTY_STEPS)
}

/// A search that also goes from each jump's first cell to its second.
fn with_jumps<'a>(
    mut search: Search<'a, impl Fn(Cell) -> bool + 'a>,
    jumps: &'a [Jump],
    grid: &'a Grid,
) -> impl Iterator<Item = (Cell, Cost)> + 'a {
    std::iter::from_fn(move || {
        let (cell, cost) = search.next()?;
        for &jump in jumps.iter().filter(|jump| jump.0 == cell) {
            search.offer(jump.1, cost + cost_of(jump, grid));
        }
        Some((cell, cost))
    })
}

/// Returns the first jump, if any, on a path to `end` that costs `cost`, and the cost of walking to
/// that jump.
fn first_jump(
    space: SearchSpace<impl Fn(Cell) -> bool + Copy>,
    start: Cell,
    end: Cell,
    cost: Cost,
    jumps: &[Jump],
) -> Option<(Jump, Cost)> {
    let mut on_foot = jumps.first().map(|_| Search::from(space, start, cost))?;
    if on_foot.settle(end).is_some() {
        return None;
    }
    let backwards: Vec<_> = jumps.iter().map(|&Jump(from, to)| Jump(to, from)).collect();
    let mut to_end = with_jumps(
        Search::towards(space, [(end, Cost::ZERO)]),
        &backwards,
        space.grid,
    )
    .take_while(|&(_, rest)| rest <= cost);
    to_end.find_map(|(cell, rest)| {
        jumps
            .iter()
            .filter(|jump| jump.1 == cell)
            .find_map(|&jump| {
                let walk = on_foot.settle(jump.0)?;
                (walk + cost_of(jump, space.grid) + rest <= cost).then_some((jump, walk))
            })
    })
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
