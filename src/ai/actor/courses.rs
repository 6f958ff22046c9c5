//! Finds a hero's way on the live clock: straight where it can, round friends, and over jump markers.

use bevy::math::Vec2;

use super::Actor;
use crate::ai::is_decision_tick;
use crate::content::Side;
use crate::grid::{Cell, Cost, Grid, Ground, Jump, Search, find_path, in_disc, pull_taut};
use crate::tactics::{Battlefield, REST_ZONE, Unit, UnitId};

/// The steps that a hero goes out of its way, rather than make a friend stand aside.
const COURTESY: u32 = 4;
/// The steps that a jump costs beyond its length, for the halt before it.
const RUN_UP: u32 = 2;
/// One that gets no nearer than this to its goal, however it goes, has no way there.
const NEAR_ENOUGH: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Arrived,
    UnderWay,
    /// By others, or by its own condition.
    Stuck,
    /// By the ground.
    CutOff,
}

enum Next {
    Walk(Vec<Vec2>),
    Jump(Jump),
    Stay(Progress),
}

impl Actor<'_> {
    /// Sets a course to the nearest cell that `will_do`, or failing that as near to `goal` as it can get.
    pub(super) fn walk_until(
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
        let next = if !walks_on && will_do(field, hero.cell()) {
            Next::Stay(Progress::Arrived)
        } else if !self.is_free_to_walk(id) {
            Next::Stay(if hero.speed == 0 {
                Progress::Stuck
            } else {
                Progress::UnderWay
            })
        } else if end.is_some_and(|end| !is_decision_tick(field) || will_do(field, end)) {
            return Progress::UnderWay;
        } else {
            self.plot(hero, goal, limit, will_do)
        };
        match next {
            Next::Walk(course) => self.field[id].motion.course = course,
            Next::Jump(marker) => self.resolve(|resolver| resolver.begin_jump(id, marker)),
            Next::Stay(progress) => {
                self.field[id].motion.course.clear();
                return progress;
            }
        }
        Progress::UnderWay
    }

    fn plot(
        &self,
        hero: &Unit,
        goal: Cell,
        limit: Cost,
        will_do: impl Fn(&Battlefield, Cell) -> bool,
    ) -> Next {
        let (field, start) = (&*self.field, hero.cell());
        let (is_told, jumps) = (hero.motion.errand.is_some(), self.jumps_for(hero));
        let shuns_marks = !is_told && !field.is_marked_against(hero.side, start);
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
        let may_rest_on =
            |cell| is_free_for(field, hero.id, cell) && (is_told || !is_in_the_way(field, cell));

        let (mut nearest, mut is_cut_off) = (None, !field.is_anyone_alert());
        for (cell, cost) in with_jumps(
            Search::from(ground(false), start, limit),
            &jumps,
            &field.grid,
        ) {
            is_cut_off &= !(in_disc(goal - cell, NEAR_ENOUGH) && field.grid.reaches(cell, goal, 1));
            if will_do(field, cell) {
                (nearest, is_cut_off) = (Some((cell, cost)), false);
                break;
            }
            let is_nearer =
                |(end, _): (Cell, Cost)| cell.distance_squared(goal) < end.distance_squared(goal);
            if nearest.is_none_or(is_nearer) && may_rest_on(cell) {
                nearest = Some((cell, cost));
            }
        }
        let stay = Next::Stay(if is_cut_off {
            Progress::CutOff
        } else {
            Progress::Stuck
        });
        let Some((mut end, mut cost)) = nearest else {
            return stay;
        };
        let jump = first_jump(ground(false), start, end, cost, &jumps);
        match jump {
            Some((jump, _)) if jump.0 == start && hero.stray().abs().max_element() <= REST_ZONE => {
                return Next::Jump(jump);
            }
            Some((jump, _)) if jump.0 == start => return Next::Walk(vec![start.centre()]),
            Some((jump, to_marker)) => (end, cost) = (jump.0, to_marker),
            None => {}
        }

        let limit = cost + field.grid.straight_cost(COURTESY);
        let found = [true, false]
            .map(ground)
            .into_iter()
            .find_map(|ground| Some((ground, find_path(ground, start, &[end], limit)?.cells)));
        let Some((ground, mut path)) = found else {
            return stay;
        };
        // It waits behind a friend that will not stand aside, and out of the doorway.
        let stands_firm =
            |&cell: &Cell| resting_friend(cell).is_some_and(|friend| !field.lets_by(friend, hero));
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
            // Whoever has the marker will be over it in a moment.
            let is_queueing =
                jump.is_some() && resting_friend(end).is_some_and(|friend| friend.is_under_way());
            return if is_queueing {
                Next::Stay(Progress::UnderWay)
            } else {
                stay
            };
        }

        // One that was held up astray would only be held up again on the same line.
        let goes_back = hero.motion.course.is_empty() && !hero.is_on_its_cell();
        let from = if goes_back {
            start.centre()
        } else {
            hero.position()
        };
        let onward = pull_taut(&ground, from, &path).into_iter().rev();
        Next::Walk(onward.chain(goes_back.then_some(from)).collect())
    }

    /// Those whose arcs land, at the speed that it has now.
    fn jumps_for(&self, hero: &Unit) -> Vec<Jump> {
        let field = &*self.field;
        let lands = |jump: &Jump| {
            !hero.mover.flies
                && field.grid.carries(jump.1, hero.mover)
                && field.arc(self.content, hero, *jump).lands
        };
        field.jumps.iter().copied().filter(lands).collect()
    }
}

fn cost_of(jump: Jump, grid: &Grid) -> Cost {
    grid.open_cost(jump.1 - jump.0) + grid.straight_cost(RUN_UP)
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

/// On a way to `end` that costs `cost`: its first jump if it needs one, and the cost of walking to that.
fn first_jump(
    ground: Ground<impl Fn(Cell) -> bool + Copy>,
    start: Cell,
    end: Cell,
    cost: Cost,
    jumps: &[Jump],
) -> Option<(Jump, Cost)> {
    let mut on_foot = jumps.first().map(|_| Search::from(ground, start, cost))?;
    if on_foot.settle(end).is_some() {
        return None;
    }
    let backwards: Vec<_> = jumps.iter().map(|&Jump(from, to)| Jump(to, from)).collect();
    let mut to_end = with_jumps(
        Search::towards(ground, [(end, Cost::ZERO)]),
        &backwards,
        ground.grid,
    )
    .take_while(|&(_, rest)| rest <= cost);
    to_end.find_map(|(cell, rest)| {
        jumps
            .iter()
            .filter(|jump| jump.1 == cell)
            .find_map(|&jump| {
                let walk = on_foot.settle(jump.0)?;
                (walk + cost_of(jump, ground.grid) + rest <= cost).then_some((jump, walk))
            })
    })
}

pub(super) fn is_free_for(field: &Battlefield, id: UnitId, cell: Cell) -> bool {
    field.unit_at(cell).is_none_or(|unit| unit.id == id)
}

/// Whether one who rested there would hold others up. In a fight, that is what a doorway is for.
pub(super) fn is_in_the_way(field: &Battlefield, cell: Cell) -> bool {
    let is_marker = field
        .jumps
        .iter()
        .any(|jump| jump.0 == cell || jump.1 == cell);
    is_marker
        || (field.grid.is_doorway(cell)
            && field.deck_on(cell).is_none()
            && !field.is_anyone_alert())
}
