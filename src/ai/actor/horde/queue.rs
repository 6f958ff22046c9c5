//! The waiting queue: which cell each enemy makes for next on the live clock, and who waits.
//!
//! The front chooses first, and no two choose one cell, so a door is never jammed.

use std::cmp::Reverse;

use bevy::math::Vec2;
use bevy::platform::collections::HashSet;
use smallvec::SmallVec;

use super::movement::{MovePriority, MoveProgress, MovingEnemy};
use super::surround;
use super::surround::Detours;
use crate::ai::actor::{ActingUnit, Actor};
use crate::ai::crowd::steering::SETTLED;
use crate::content::Intent;
use crate::grid::{Cell, CellMap, Cost};
use crate::tactics::{Battlefield, Meeting, Unit, UnitId};

/// The neighbouring cells that an enemy would step to, best first.
pub(super) type Steps = SmallVec<[Cell; 4]>;

#[derive(Clone, Copy, PartialEq)]
enum QueueState {
    Pending,
    /// The unit is blocked by friends who are on the move, or soon will be.
    Blocked,
    /// The unit is where it wants to be, or behind one that is standing.
    Standing,
    Leaving,
    /// The unit is walking into the cell that it holds.
    Arriving,
}

/// The cells that are reserved, and each unit's state, while the crowd chooses its steps.
struct Reservations {
    /// Each unit's priority and state, by id.
    units: Vec<(MovePriority, QueueState)>,
    reserved: CellMap<()>,
    /// The steps that units with goals of their own were blocked from taking.
    blocked_steps: HashSet<(UnitId, Cell)>,
}

impl Reservations {
    fn of(&self, unit: &Unit) -> (MovePriority, QueueState) {
        self.units[unit.id.0 as usize]
    }

    fn set(&mut self, id: UnitId, state: QueueState) {
        self.units[id.0 as usize].1 = state;
    }

    fn is_reserved(&self, unit: &Unit, cell: Cell) -> bool {
        cell.footprint(unit.mover.size)
            .any(|part| self.reserved.get(part).is_some())
    }

    /// Whether nobody has reserved `cell`, whoever is on it is leaving, and nobody crosses the step
    /// to it.
    fn is_open(&self, field: &Battlefield, unit: &Unit, cell: Cell) -> bool {
        let corners = [
            Cell::new(cell.x, unit.cell().y),
            Cell::new(unit.cell().x, cell.y),
        ];
        let crosses = |[from, to]: [Cell; 2]| {
            let next = field
                .unit_at(from)
                .and_then(|other| other.motion.waypoints.last());
            next.is_some_and(|&point| Cell::containing(point) == to)
        };
        !self.is_reserved(unit, cell)
            && field
                .displaced_by(unit, cell)
                .all(|(other, _)| self.of(other).1 == QueueState::Leaving)
            && (corners.contains(&cell) || !(crosses(corners) || crosses([corners[1], corners[0]])))
    }

    /// Whether everyone on `cell` would swap places with `unit`, by [the rule for passing](Meeting).
    fn can_be_cleared(&self, field: &Battlefield, unit: &Unit, cell: Cell) -> bool {
        let gives_way = |(friend, to): (&Unit, Cell)| {
            let ((own, _), (other, state)) = (self.of(unit), self.of(friend));
            let meeting = Meeting {
                is_head_on: self.blocked_steps.contains(&(friend.id, unit.cell())),
                is_more_urgent: (own, unit.mover.size) > (other, friend.mover.size),
            };
            meeting.is_a_pass()
                && !matches!(state, QueueState::Leaving | QueueState::Arriving)
                && self.reserved.get(to).is_none()
        };
        field.obstructing(unit, cell).is_some()
            && !self.is_reserved(unit, cell)
            && field.displaced_by(unit, cell).all(gives_way)
            && field.may_swap_into(unit, cell)
    }

    /// Records that `unit` can take none of its steps. It starts waiting if a standing friend is
    /// ahead of it.
    fn hold_up(&mut self, field: &Battlefield, unit: &Unit, steps: &[Cell]) {
        let stands = |(friend, _)| match self.of(friend) {
            (priority, QueueState::Pending) => friend.waiting || priority != MovePriority::Queueing,
            (_, state) => state == QueueState::Standing,
        };
        let mut ahead = steps
            .iter()
            .flat_map(|&cell| field.displaced_by(unit, cell));
        let waits = unit.waiting || steps.is_empty() || ahead.any(stands);
        self.set(
            unit.id,
            if waits {
                QueueState::Standing
            } else {
                QueueState::Blocked
            },
        );
        if matches!(
            self.of(unit).0,
            MovePriority::TakingSlot | MovePriority::Leading
        ) {
            self.blocked_steps
                .extend(steps.iter().map(|&cell| (unit.id, cell)));
        }
    }
}

impl Actor<'_> {
    /// Chooses the horde's next steps on the live clock. Returns each unit's progress, by id.
    pub(super) fn advance_queue(
        &mut self,
        horde: &[ActingUnit],
        enemies: &[MovingEnemy],
    ) -> Vec<MoveProgress> {
        let (mut reservations, next_waypoints) = self.begin_reservations(horde);
        let detours = self.detours(horde, enemies, |unit| reservations.of(unit).0);
        self.finish_steps(enemies, &next_waypoints, &mut reservations);

        let mut undecided = Vec::new();
        for enemy in enemies {
            let unit = &self.field[enemy.id];
            match reservations.of(unit).1 {
                QueueState::Pending if unit.is_on_its_cell() => {
                    let (distance, steps) = self.steps(enemy, &detours);
                    undecided.push((Reverse(enemy.priority), distance, enemy.id, steps));
                }
                QueueState::Pending => reservations.set(unit.id, QueueState::Arriving),
                _ => {}
            }
        }
        undecided.sort_unstable_by_key(|&(priority, distance, id, _)| (priority, distance, id));
        // Nobody is swapped aside until it has had its own chance to move.
        for may_swap in [false, true] {
            undecided
                .retain(|(.., id, steps)| !self.advance(*id, steps, may_swap, &mut reservations));
        }
        for (.., id, steps) in undecided {
            self.wake_blocking_sleeper(id, &steps);
        }
        let progress = |(_, state)| match state {
            QueueState::Leaving | QueueState::Arriving => MoveProgress::Advanced,
            QueueState::Blocked => MoveProgress::HeldUp,
            QueueState::Pending | QueueState::Standing => MoveProgress::Stood,
        };
        reservations.units.into_iter().map(progress).collect()
    }

    /// Starts a round of reservations. Takes each enemy's next waypoint away, and returns those by
    /// id.
    fn begin_reservations(&mut self, horde: &[ActingUnit]) -> (Reservations, Vec<Option<Vec2>>) {
        let (count, situation) = (
            self.field.all_units().len(),
            surround::situation_digest(self.field),
        );
        let (mut units, mut next_waypoints) = (
            vec![(MovePriority::Idle, QueueState::Pending); count],
            vec![None; count],
        );
        for member in horde {
            let (index, priority) = (member.id.0 as usize, MovePriority::of(member.intent));
            // An enemy that cannot walk is no part of the queue, which goes round it or through it.
            if priority != MovePriority::Queueing || self.is_free_to_walk(member.id) {
                units[index].0 = priority;
            }
            let motion = &mut self.field[member.id].motion;
            next_waypoints[index] = motion.waypoints.pop();
            if std::mem::replace(&mut motion.oscillation.situation, situation) != situation {
                motion.oscillation.reversals = 0;
            }
            let slot = member.slot.filter(|_| *member.intent == Intent::GoToSlot);
            motion.target_slot = slot
                .filter(|slot| slot.path.is_some())
                .map(|slot| slot.cell);
        }
        (
            Reservations {
                units,
                reserved: CellMap::default(),
                blocked_steps: HashSet::new(),
            },
            next_waypoints,
        )
    }

    /// Reserves the steps that are already under way before any new one, so that nobody starts and
    /// then backs off.
    fn finish_steps(
        &mut self,
        enemies: &[MovingEnemy],
        next_waypoints: &[Option<Vec2>],
        reservations: &mut Reservations,
    ) {
        let mut begun: Vec<_> = enemies
            .iter()
            .filter_map(|enemy| {
                let unit = &self.field[enemy.id];
                let cell = unit.mover.cell_under(next_waypoints[enemy.id.0 as usize]?);
                self.field.grid.step(unit.cell(), cell, unit.mover)?;
                Some((enemy.costs.get(cell), enemy.id, cell))
            })
            .collect();
        begun.sort_unstable();
        // Each unit that goes on frees the cell for the one behind it, so this repeats until none
        // can.
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, begun.len()) > begun.len() {
            begun.retain(|&(_, id, cell)| !self.reserve_step(id, cell, reservations));
        }
    }

    /// Tries each of `steps` for an enemy. Returns whether it is now on the move.
    fn advance(
        &mut self,
        id: UnitId,
        steps: &[Cell],
        may_swap: bool,
        reservations: &mut Reservations,
    ) -> bool {
        let was_swapped = reservations.of(&self.field[id]).1 == QueueState::Arriving;
        if was_swapped
            || steps
                .iter()
                .any(|&cell| self.reserve_step(id, cell, reservations))
        {
            return true;
        }
        let (field, unit) = (&*self.field, &self.field[id]);
        let Some(&cell) = steps
            .iter()
            .find(|&&cell| may_swap && reservations.can_be_cleared(field, unit, cell))
        else {
            reservations.hold_up(field, unit, steps);
            return false;
        };
        for (friend, _) in field.displaced_by(unit, cell) {
            reservations.set(friend.id, QueueState::Arriving);
        }
        reservations.set(id, QueueState::Arriving);
        self.resolve(|resolver| resolver.swap_into(id, cell));
        true
    }

    /// Reserves `cell` and makes it the enemy's next waypoint, if it is open.
    fn reserve_step(&mut self, id: UnitId, cell: Cell, reservations: &mut Reservations) -> bool {
        if !reservations.is_open(self.field, &self.field[id], cell) {
            return false;
        }
        let unit = &mut self.field[id];
        for part in cell.footprint(unit.mover.size) {
            reservations.reserved.replace(part, Some(()));
        }
        reservations.set(id, QueueState::Leaving);
        let (step, point) = (
            cell - unit.cell(),
            unit.mover.position_on(cell) + cell_jitter(id),
        );
        let last_step = std::mem::replace(&mut unit.motion.oscillation.last_step, step);
        unit.motion.oscillation.reversals += u32::from(last_step.dot(step) < 0);
        unit.motion.waypoints.push(point);
        true
    }

    /// Wakes a large sleeper that blocks an alert enemy, since it cannot be swapped aside.
    fn wake_blocking_sleeper(&mut self, id: UnitId, steps: &[Cell]) {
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

    /// Returns how far an enemy is from where it wants to be, and the neighbouring cells that are
    /// nearer, best first.
    fn steps(&self, enemy: &MovingEnemy, detours: &Detours) -> (Cost, Steps) {
        let (field, unit) = (&*self.field, &self.field[enemy.id]);
        let score = self.scorer(enemy);
        let Some(here @ (.., cost)) = score(unit.cell()) else {
            return (Cost::UNLIMITED, Steps::new());
        };
        let staying = surround::place_score(cost);
        if !self.flow_field.is_far(unit, self.content)
            && let Some(way) = detours.detour(&field.grid, unit, enemy, staying)
        {
            return way;
        }
        let mut better: SmallVec<[_; 8]> = field
            .grid
            .steps_from(unit.cell(), unit.mover)
            .filter_map(|(cell, step)| {
                let (wrong, too_near, cost) = score(cell).filter(|&there| there < here)?;
                let straight = field
                    .defenders()
                    .map(|hero| hero.cell().distance_squared(cell));
                Some((wrong, too_near, cost + step, straight.min(), cell))
            })
            .collect();
        better.sort_unstable();
        (staying, better.into_iter().map(|(.., cell)| cell).collect())
    }
}

/// Returns a unit's fixed offset within its cell, so that a crowd does not stand like a chessboard.
fn cell_jitter(id: UnitId) -> Vec2 {
    // This is the R2 low-discrepancy sequence, which spreads any run of ids evenly over a square.
    let spread = (Vec2::new(0.754_877_7, 0.569_840_3) * id.0 as f32).fract();
    (spread * 2.0 - 1.0) * SETTLED
}
