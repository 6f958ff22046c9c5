//! The waiting queue: which cell each enemy makes for next on the live clock, and who waits.
//!
//! The front chooses first, and no two choose one cell, so a door is never jammed. One that has only
//! waiting friends ahead of it goes round them if there is a place much nearer to the party, and else
//! waits too. That is what closes the rings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy::math::Vec2;
use bevy::platform::collections::HashSet;

use super::march::{Marcher, Progress, Urgency};
use super::{Actor, Member};
use crate::ai::approach::RIM;
use crate::ai::steering::SETTLED;
use crate::content::{Intent, Side};
use crate::grid::{Cell, Cost, CostMap, DIRECTIONS, Ground, Mover, Search};
use crate::tactics::{Battlefield, Unit, UnitId};

/// How many cells an enemy will walk round the crowd, to stand one cell nearer.
const KEENNESS: u32 = 8;
/// How many cells nearer it must get, to leave a place in which it is already waiting.
const INERTIA: u32 = 2;
/// After this many it stops going round, until a hero moves or someone falls. Two that each make for
/// the place that the other is leaving would otherwise never rest.
const MOST_TURNABOUTS: u32 = 3;
/// Keeps `KEENNESS` times a cost within a cost's range.
const FARTHEST: Cost = Cost(1 << 26);

/// What is known of each unit while the crowd chooses, by id.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Pending,
    /// By friends who are on the move, or soon will be.
    Blocked,
    /// It is where it wants to be, or behind one that is standing.
    Standing,
    Leaving,
    /// It is walking into the cell that it holds.
    Arriving,
}

struct Filing {
    urgencies: Vec<Urgency>,
    choices: Vec<Choice>,
    claimed: HashSet<Cell>,
    /// The steps that those on errands of their own were kept from.
    thwarted: HashSet<(UnitId, Cell)>,
}

impl Actor<'_> {
    /// Gives the progress of each, by id.
    pub(super) fn file_onward(&mut self, horde: &[Member], marchers: &[Marcher]) -> Vec<Progress> {
        let units = self.field.everyone().len();
        let mut filing = Filing {
            urgencies: vec![Urgency::Idle; units],
            choices: vec![Choice::Pending; units],
            claimed: HashSet::new(),
            thwarted: HashSet::new(),
        };
        let (mut courses, situation) = (vec![None; units], situation(self.field));
        for member in horde {
            let (index, motion) = (member.id.0 as usize, &mut self.field[member.id].motion);
            filing.urgencies[index] = Urgency::of(member.intent);
            courses[index] = motion.course.pop();
            if std::mem::replace(&mut motion.wavering.situation, situation) != situation {
                motion.wavering.turnabouts = 0;
            }
            motion.bound_for = member
                .slot
                .filter(|slot| slot.way.is_some() && *member.intent == Intent::GoToSlot)
                .map(|slot| slot.cell);
        }

        let detours = self.detours(horde, marchers, &filing.urgencies);
        self.finish_steps(marchers, &courses, &mut filing);
        let mut undecided = Vec::new();
        for marcher in marchers {
            let (unit, choice) = (
                &self.field[marcher.id],
                &mut filing.choices[marcher.id.0 as usize],
            );
            if *choice == Choice::Pending && !unit.is_on_its_cell() {
                *choice = Choice::Arriving;
            } else if *choice == Choice::Pending {
                let (drive, steps) =
                    self.steps(marcher, detours.get(&(unit.mover, marcher.is_short)));
                undecided.push((Reverse(marcher.urgency), drive, marcher.id, steps));
            }
        }
        undecided.sort_unstable_by_key(|&(urgency, drive, id, _)| (urgency, drive, id));
        // Nobody is shouldered aside until it has had its own chance to move.
        for may_shoulder in [false, true] {
            undecided
                .retain(|(.., id, steps)| !self.advance(*id, steps, may_shoulder, &mut filing));
        }
        let progress = |choice| match choice {
            Choice::Leaving | Choice::Arriving => Progress::Advanced,
            Choice::Blocked => Progress::HeldUp,
            Choice::Pending | Choice::Standing => Progress::Stood,
        };
        filing.choices.into_iter().map(progress).collect()
    }

    /// A step that has been begun comes before any new one, so that nobody starts and then shies back.
    fn finish_steps(
        &mut self,
        marchers: &[Marcher],
        courses: &[Option<Vec2>],
        filing: &mut Filing,
    ) {
        let mut begun: Vec<_> = marchers
            .iter()
            .filter_map(|marcher| {
                let unit = &self.field[marcher.id];
                let cell = unit.mover.cell_under(courses[marcher.id.0 as usize]?);
                self.field.grid.step(unit.cell(), cell, unit.mover)?;
                Some((marcher.costs.get(cell), marcher.id, cell))
            })
            .collect();
        begun.sort_unstable();
        // Each that goes on frees the way for the one that is following it.
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, begun.len()) > begun.len() {
            begun.retain(|&(_, id, cell)| {
                let opens = self.opens(&self.field[id], cell, filing);
                if opens {
                    self.make_for(id, cell, filing);
                }
                !opens
            });
        }
    }

    /// Whether its choice is made.
    fn advance(
        &mut self,
        id: UnitId,
        steps: &[Cell],
        may_shoulder: bool,
        filing: &mut Filing,
    ) -> bool {
        let (field, unit, index) = (&*self.field, &self.field[id], id.0 as usize);
        if filing.choices[index] == Choice::Arriving {
            return true;
        }
        if let Some(&cell) = steps.iter().find(|&&cell| self.opens(unit, cell, filing)) {
            self.make_for(id, cell, filing);
            return true;
        }
        let gives_way = |friend: &&Unit| {
            let (own, other) = (
                filing.urgencies[index],
                filing.urgencies[friend.id.0 as usize],
            );
            let met_head_on = own == other && filing.thwarted.contains(&(friend.id, unit.cell()));
            let is_moving = matches!(
                filing.choices[friend.id.0 as usize],
                Choice::Leaving | Choice::Arriving
            );
            !is_moving && (other < own || met_head_on)
        };
        let in_the_way = steps
            .iter()
            .filter(|_| may_shoulder)
            .filter_map(|&cell| field.unit_at(cell));
        let friend = in_the_way
            .filter(gives_way)
            .find(|friend| field.may_trade_places(unit, friend));
        let Some(friend) = friend.map(|friend| friend.id) else {
            let stands = |friend: &Unit| {
                let (urgency, choice) = (
                    filing.urgencies[friend.id.0 as usize],
                    filing.choices[friend.id.0 as usize],
                );
                choice == Choice::Standing
                    || (choice == Choice::Pending
                        && (friend.waiting || urgency != Urgency::Queueing))
            };
            let mut ahead = steps
                .iter()
                .flat_map(|cell| cell.body(unit.mover.size))
                .filter_map(|cell| field.unit_at(cell));
            let waits = unit.waiting
                || steps.is_empty()
                || ahead.any(|friend| friend.id != id && stands(friend));
            filing.choices[index] = if waits {
                Choice::Standing
            } else {
                Choice::Blocked
            };
            if matches!(
                filing.urgencies[index],
                Urgency::Claiming | Urgency::Leading
            ) {
                filing.thwarted.extend(steps.iter().map(|&cell| (id, cell)));
            }
            return steps.is_empty();
        };
        self.resolve(|resolver| resolver.trade_places(id, friend));
        (filing.choices[index], filing.choices[friend.0 as usize]) =
            (Choice::Arriving, Choice::Arriving);
        true
    }

    /// Whether nobody has chosen the cell, whoever is on it is leaving, and nobody crosses the way.
    fn opens(&self, unit: &Unit, cell: Cell, filing: &Filing) -> bool {
        let stays = |other: &Unit| {
            other.id != unit.id && filing.choices[other.id.0 as usize] != Choice::Leaving
        };
        let corners = [
            Cell::new(cell.x, unit.cell().y),
            Cell::new(unit.cell().x, cell.y),
        ];
        let crosses = |from: Cell, to: Cell| {
            let course = self
                .field
                .unit_at(from)
                .and_then(|other| other.motion.course.last());
            !corners.contains(&cell) && course.is_some_and(|&point| Cell::containing(point) == to)
        };
        cell.body(unit.mover.size).all(|part| {
            !filing.claimed.contains(&part) && !self.field.unit_at(part).is_some_and(stays)
        }) && !crosses(corners[0], corners[1])
            && !crosses(corners[1], corners[0])
    }

    fn make_for(&mut self, id: UnitId, cell: Cell, filing: &mut Filing) {
        let unit = &mut self.field[id];
        filing.claimed.extend(cell.body(unit.mover.size));
        filing.choices[id.0 as usize] = Choice::Leaving;
        let (step, wavering) = (cell - unit.cell(), &mut unit.motion.wavering);
        wavering.turnabouts +=
            u32::from(std::mem::replace(&mut wavering.last_step, step).dot(step) < 0);
        unit.motion
            .course
            .push(unit.mover.position_on(cell) + habit(id));
    }

    /// How far it is from where it wants to be, and the neighbouring cells that are nearer, best first.
    fn steps(&self, marcher: &Marcher, detours: Option<&CostMap>) -> (Cost, Vec<Cell>) {
        let (grid, unit) = (&self.field.grid, &self.field[marcher.id]);
        let Some(here) = self.badness(marcher, unit.cell()) else {
            return (Cost::UNLIMITED, Vec::new());
        };
        let neighbours = DIRECTIONS.map(|offset| {
            let cell = unit.cell() + offset;
            Some((cell, grid.step(unit.cell(), cell, unit.mover)?))
        });
        let neighbours = || neighbours.into_iter().flatten();
        let staying = here.2.min(FARTHEST) * KEENNESS;

        let goes_round = marcher.urgency == Urgency::Queueing
            && unit.motion.wavering.turnabouts < MOST_TURNABOUTS;
        if let Some(detours) = detours.filter(|_| goes_round) {
            let mut ways: Vec<_> = neighbours()
                .filter_map(|(cell, step)| Some((detours.get(cell)? + step, step, cell)))
                .collect();
            ways.sort_unstable();
            let inertia = Cost(grid.rules().straight)
                * KEENNESS
                * INERTIA
                * u32::from(*marcher.intent == Intent::MoveUp);
            if let Some(&(best, ..)) = ways.first().filter(|&&(best, ..)| best + inertia < staying)
            {
                ways.retain(|&(through, step, _)| through < best + step);
                return (best, ways.into_iter().map(|(.., cell)| cell).collect());
            }
        }
        let as_the_crow_flies = |cell: Cell| {
            self.field
                .heroes()
                .map(|hero| hero.cell().distance_squared(cell))
                .min()
        };
        let mut better: Vec<_> = neighbours()
            .filter_map(|(cell, step)| {
                let (wrong, too_near, cost) =
                    self.badness(marcher, cell).filter(|&there| there < here)?;
                Some((wrong, too_near, cost + step, as_the_crow_flies(cell), cell))
            })
            .collect();
        better.sort_unstable();
        (staying, better.into_iter().map(|(.., cell)| cell).collect())
    }

    /// For each sort in the queue: from each cell near the standing crowd, the cost of the best free
    /// place at its edge, counting both the walk there and how far from the party that is.
    fn detours(
        &mut self,
        horde: &[Member],
        marchers: &[Marcher],
        urgencies: &[Urgency],
    ) -> BTreeMap<(Mover, bool), CostMap> {
        let (field, approach) = (&*self.field, self.approach);
        let urgency = |unit: &Unit| urgencies[unit.id.0 as usize];
        let crowd = horde.iter().map(|member| &field[member.id]);
        let crowd: Vec<Cell> = crowd
            .filter(|unit| unit.waiting || urgency(unit) == Urgency::Striking)
            .map(Unit::cell)
            .collect();
        let stands = |unit: &Unit| {
            unit.side == Side::Party
                || unit.waiting
                || !matches!(urgency(unit), Urgency::Queueing | Urgency::Claiming)
        };

        let mut detours = BTreeMap::new();
        for marcher in marchers
            .iter()
            .filter(|marcher| marcher.urgency == Urgency::Queueing)
        {
            let (mover, costs) = (field[marcher.id].mover, marcher.costs);
            if mover.size > 1 || detours.contains_key(&(mover, marcher.is_short)) {
                continue;
            }
            let deepest = crowd
                .iter()
                .filter_map(|&cell| costs.get(cell))
                .max()
                .unwrap_or_default();
            let rim = (deepest + Cost(field.grid.rules().diagonal) * RIM).min(FARTHEST);
            let barred = |cell| {
                costs.get(cell).is_none_or(|cost| cost > rim)
                    || field.unit_at(cell).is_some_and(stands)
                    || (marcher.is_short && approach.is_outer_slot(cell))
            };
            let edge = crowd
                .iter()
                .flat_map(|&cell| DIRECTIONS.map(|offset| cell + offset));
            let places =
                edge.filter_map(|cell| Some((cell, costs.get(cell)?.min(FARTHEST) * KEENNESS)));
            let mut search = Search::towards(
                Ground {
                    grid: &field.grid,
                    mover,
                    barred,
                },
                places,
            );
            self.effort.path_searches += 1;
            search.by_ref().for_each(drop);
            detours.insert((mover, marcher.is_short), search.into_costs());
        }
        detours
    }
}

fn situation(field: &Battlefield) -> u32 {
    let places = field
        .heroes()
        .flat_map(|hero| [hero.cell().x, hero.cell().y]);
    places.fold(field.standing().count() as u32, |digest, part| {
        digest.wrapping_mul(1031).wrapping_add_signed(part)
    })
}

/// Where on a cell this unit likes to stand, so that a crowd is no chessboard.
fn habit(id: UnitId) -> Vec2 {
    // The plastic number's sequence, which spreads any run of ids evenly over a square.
    let spread = (Vec2::new(0.754_877_7, 0.569_840_3) * id.0 as f32).fract();
    (spread * 2.0 - 1.0) * SETTLED
}
