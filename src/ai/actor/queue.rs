//! The waiting queue: which cell each enemy makes for next on the live clock, and who waits.
//!
//! The front chooses first, and no two choose one cell, so a door is never jammed.

use std::cmp::Reverse;

use bevy::math::Vec2;
use bevy::platform::collections::HashSet;

use super::march::{Marcher, Progress, Urgency};
use super::rings::{self, Detours};
use super::{Actor, Member};
use crate::ai::steering::SETTLED;
use crate::content::Intent;
use crate::grid::{Cell, Cost};
use crate::tactics::{Battlefield, Unit, UnitId};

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

/// What is known while the crowd chooses.
struct Filing {
    /// By id.
    units: Vec<(Urgency, Choice)>,
    claimed: HashSet<Cell>,
    /// The steps that those on errands of their own were kept from.
    thwarted: HashSet<(UnitId, Cell)>,
}

impl Filing {
    fn of(&self, unit: &Unit) -> (Urgency, Choice) {
        self.units[unit.id.0 as usize]
    }

    fn set(&mut self, id: UnitId, choice: Choice) {
        self.units[id.0 as usize].1 = choice;
    }

    fn is_claimed(&self, unit: &Unit, cell: Cell) -> bool {
        cell.body(unit.mover.size)
            .any(|part| self.claimed.contains(&part))
    }

    /// Whether nobody has chosen the cell, whoever is on it is leaving, and nobody crosses the way.
    fn is_open(&self, field: &Battlefield, unit: &Unit, cell: Cell) -> bool {
        let corners = [
            Cell::new(cell.x, unit.cell().y),
            Cell::new(unit.cell().x, cell.y),
        ];
        let crosses = |[from, to]: [Cell; 2]| {
            let next = field
                .unit_at(from)
                .and_then(|other| other.motion.course.last());
            !corners.contains(&cell) && next.is_some_and(|&point| Cell::containing(point) == to)
        };
        !self.is_claimed(unit, cell)
            && field
                .displaced_by(unit, cell)
                .all(|(other, _)| self.of(other).1 == Choice::Leaving)
            && !crosses(corners)
            && !crosses([corners[1], corners[0]])
    }

    /// Whether all who are on the cell would trade places with `unit`.
    fn can_be_cleared(&self, field: &Battlefield, unit: &Unit, cell: Cell) -> bool {
        let gives_way = |(friend, to): (&Unit, Cell)| {
            let ((own, _), (other, choice)) = (self.of(unit), self.of(friend));
            let wins_a_tie = friend.mover.size < unit.mover.size
                || self.thwarted.contains(&(friend.id, unit.cell()));
            !matches!(choice, Choice::Leaving | Choice::Arriving)
                && (other < own || (other == own && wins_a_tie))
                && !self.claimed.contains(&to)
        };
        field.obstructing(unit, cell).is_some()
            && !self.is_claimed(unit, cell)
            && field.displaced_by(unit, cell).all(gives_way)
            && field.may_shoulder_into(unit, cell)
    }

    /// `unit` can take none of its steps. It looks ahead, and waits if a standing friend is there.
    fn hold_up(&mut self, field: &Battlefield, unit: &Unit, steps: &[Cell]) {
        let stands = |(friend, _)| match self.of(friend) {
            (urgency, Choice::Pending) => friend.waiting || urgency != Urgency::Queueing,
            (_, choice) => choice == Choice::Standing,
        };
        let mut ahead = steps
            .iter()
            .flat_map(|&cell| field.displaced_by(unit, cell));
        let waits = unit.waiting || steps.is_empty() || ahead.any(stands);
        self.set(
            unit.id,
            if waits {
                Choice::Standing
            } else {
                Choice::Blocked
            },
        );
        if matches!(self.of(unit).0, Urgency::Claiming | Urgency::Leading) {
            self.thwarted
                .extend(steps.iter().map(|&cell| (unit.id, cell)));
        }
    }
}

impl Actor<'_> {
    /// Gives the progress of each, by id.
    pub(super) fn file_onward(&mut self, horde: &[Member], marchers: &[Marcher]) -> Vec<Progress> {
        let (mut filing, courses) = self.begin_filing(horde);
        let detours = self.detours(horde, marchers, |unit| filing.of(unit).0);
        self.finish_steps(marchers, &courses, &mut filing);

        let mut undecided = Vec::new();
        for marcher in marchers {
            let unit = &self.field[marcher.id];
            match filing.of(unit).1 {
                Choice::Pending if unit.is_on_its_cell() => {
                    let (drive, steps) = self.steps(marcher, &detours);
                    undecided.push((Reverse(marcher.urgency), drive, marcher.id, steps));
                }
                Choice::Pending => filing.set(unit.id, Choice::Arriving),
                _ => {}
            }
        }
        undecided.sort_unstable_by_key(|&(urgency, drive, id, _)| (urgency, drive, id));
        // Nobody is shouldered aside until it has had its own chance to move.
        for may_shoulder in [false, true] {
            undecided
                .retain(|(.., id, steps)| !self.advance(*id, steps, may_shoulder, &mut filing));
        }
        for (.., id, steps) in undecided {
            self.rouse_those_in_the_way(id, &steps);
        }
        let progress = |(_, choice)| match choice {
            Choice::Leaving | Choice::Arriving => Progress::Advanced,
            Choice::Blocked => Progress::HeldUp,
            Choice::Pending | Choice::Standing => Progress::Stood,
        };
        filing.units.into_iter().map(progress).collect()
    }

    /// Takes every course away, and gives them by id.
    fn begin_filing(&mut self, horde: &[Member]) -> (Filing, Vec<Option<Vec2>>) {
        let (count, situation) = (self.field.everyone().len(), rings::situation(self.field));
        let (mut units, mut courses) = (
            vec![(Urgency::Idle, Choice::Pending); count],
            vec![None; count],
        );
        for member in horde {
            let (index, urgency) = (member.id.0 as usize, Urgency::of(member.intent));
            // One that cannot walk is no part of the queue, which goes round it or through it.
            if urgency != Urgency::Queueing || self.is_free_to_walk(member.id) {
                units[index].0 = urgency;
            }
            let motion = &mut self.field[member.id].motion;
            courses[index] = motion.course.pop();
            if std::mem::replace(&mut motion.wavering.situation, situation) != situation {
                motion.wavering.turnabouts = 0;
            }
            let slot = member.slot.filter(|_| *member.intent == Intent::GoToSlot);
            motion.bound_for = slot.filter(|slot| slot.way.is_some()).map(|slot| slot.cell);
        }
        (
            Filing {
                units,
                claimed: HashSet::new(),
                thwarted: HashSet::new(),
            },
            courses,
        )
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
            begun.retain(|&(_, id, cell)| !self.make_for(id, cell, filing));
        }
    }

    /// Whether it is now on the move.
    fn advance(
        &mut self,
        id: UnitId,
        steps: &[Cell],
        may_shoulder: bool,
        filing: &mut Filing,
    ) -> bool {
        let was_shouldered = filing.of(&self.field[id]).1 == Choice::Arriving;
        if was_shouldered || steps.iter().any(|&cell| self.make_for(id, cell, filing)) {
            return true;
        }
        let (field, unit) = (&*self.field, &self.field[id]);
        let Some(&cell) = steps
            .iter()
            .find(|&&cell| may_shoulder && filing.can_be_cleared(field, unit, cell))
        else {
            filing.hold_up(field, unit, steps);
            return false;
        };
        for (friend, _) in field.displaced_by(unit, cell) {
            filing.set(friend.id, Choice::Arriving);
        }
        filing.set(id, Choice::Arriving);
        self.resolve(|resolver| resolver.shoulder_into(id, cell));
        true
    }

    /// Claims a cell and sets a course for it, if it is open.
    fn make_for(&mut self, id: UnitId, cell: Cell, filing: &mut Filing) -> bool {
        if !filing.is_open(self.field, &self.field[id], cell) {
            return false;
        }
        let unit = &mut self.field[id];
        filing.claimed.extend(cell.body(unit.mover.size));
        filing.set(id, Choice::Leaving);
        let (step, point) = (cell - unit.cell(), unit.mover.position_on(cell) + habit(id));
        let last_step = std::mem::replace(&mut unit.motion.wavering.last_step, step);
        unit.motion.wavering.turnabouts += u32::from(last_step.dot(step) < 0);
        unit.motion.course.push(point);
        true
    }

    /// A sleeper that cannot be shouldered aside is woken by one who needs to get past.
    fn rouse_those_in_the_way(&mut self, id: UnitId, steps: &[Cell]) {
        let (field, unit) = (&*self.field, &self.field[id]);
        let in_the_way = steps
            .iter()
            .flat_map(|&cell| field.displaced_by(unit, cell));
        let is_fixed = |friend: &&Unit| unit.alert && !friend.alert && friend.mover.size > 1;
        let sleeper = in_the_way.map(|(friend, _)| friend).find(is_fixed);
        let sighting = field[unit.leader].sighting;
        if let Some(leader) = sleeper.map(|sleeper| sleeper.leader) {
            self.resolve(|resolver| resolver.wake_pack(leader, sighting));
        }
    }

    /// How far it is from where it wants to be, and the neighbouring cells that are nearer, best first.
    fn steps(&self, marcher: &Marcher, detours: &Detours) -> (Cost, Vec<Cell>) {
        let (field, unit) = (&*self.field, &self.field[marcher.id]);
        let Some(here @ (.., cost)) = self.badness(marcher, unit.cell()) else {
            return (Cost::UNLIMITED, Vec::new());
        };
        let staying = rings::worth(cost);
        if let Some(way) = detours.way_round(&field.grid, unit, marcher, staying) {
            return way;
        }
        let mut better: Vec<_> = field
            .grid
            .steps_from(unit.cell(), unit.mover)
            .filter_map(|(cell, step)| {
                let (wrong, too_near, cost) =
                    self.badness(marcher, cell).filter(|&there| there < here)?;
                let straight = field
                    .heroes()
                    .map(|hero| hero.cell().distance_squared(cell));
                Some((wrong, too_near, cost + step, straight.min(), cell))
            })
            .collect();
        better.sort_unstable();
        (staying, better.into_iter().map(|(.., cell)| cell).collect())
    }
}

/// Where on a cell this unit likes to stand, so that a crowd is no chessboard.
fn habit(id: UnitId) -> Vec2 {
    // The plastic number's sequence, which spreads any run of ids evenly over a square.
    let spread = (Vec2::new(0.754_877_7, 0.569_840_3) * id.0 as f32).fract();
    (spread * 2.0 - 1.0) * SETTLED
}
