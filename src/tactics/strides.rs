//! Walking on the live clock.
//!
//! A unit's position is continuous, but it still holds one cell that nobody else does, and may not
//! stray far from it. So skills and slots work the same on both clocks, and no crowd can be pressed
//! denser than one to a cell.

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Battlefield, Drive, Refusal, Resolver, Unit, UnitId, aim};
use crate::content::{Content, Id, Side, limits};
use crate::grid::{Cell, Runner, Terrain, line};
use crate::step::Ticks;

/// How far from the middle of its cell a unit may come to rest, along each axis.
pub(crate) const REST_ZONE: f32 = 0.15;
/// How far it may stray in passing, which is enough to cut across the corner of another's cell.
const TETHER: f32 = 0.85;

/// What a unit has only on the live clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    /// The positions that it is walking through, the next one last.
    pub course: Vec<Vec2>,
    pub errand: Option<Errand>,
    /// The attack slot that it holds, and has yet to reach.
    pub bound_for: Option<Cell>,
    pub wavering: Wavering,
    /// When it can act again.
    pub recovered_at: Ticks,
    #[serde(skip_serializing_if = "super::is_default")]
    pub drive: Option<Box<Drive>>,
    /// The cell that a follower has been told to keep to.
    #[serde(skip_serializing_if = "super::is_default")]
    pub post: Option<Cell>,
    /// A follower has said that it finds no way, and will not say so again until it has found one.
    #[serde(skip_serializing_if = "super::is_default")]
    pub is_stranded: bool,
}

/// How often an enemy has turned about, in looking for a place in the crowd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wavering {
    pub last_step: IVec2,
    pub turnabouts: u32,
    /// A digest of how things stood while they were counted.
    pub situation: u32,
}

/// A player's standing order to a hero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Errand {
    WalkTo(Cell),
    /// Walk up, and use it once.
    Use {
        skill: Id,
        target: Target,
    },
    /// Until what stands on `at` is within `range`.
    Approach {
        at: Cell,
        range: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    /// Wherever it goes.
    Unit(UnitId),
    Cell(Cell),
}

impl Unit {
    /// Such that two at rest never overlap.
    pub fn radius(&self) -> f32 {
        f32::from(self.mover.size) / 2.0 - REST_ZONE
    }

    /// From the middle of the cell that it holds to where it is.
    pub fn stray(&self) -> Vec2 {
        self.position - self.mover.position_on(self.cell)
    }

    /// False while it is still on its way into the cell that it holds.
    pub fn is_on_its_cell(&self) -> bool {
        self.stray().abs().max_element() <= 0.5
    }

    pub(super) fn halt_in_the_middle(&mut self) {
        self.position = self.mover.position_on(self.cell);
        self.motion.course.clear();
        self.motion.bound_for = None;
        self.motion.drive.take_if(|drive| drive.marker.is_some());
        if let Some(drive) = &mut self.motion.drive {
            drive.runner = Runner::default();
        }
    }
}

impl Battlefield {
    /// `exploring` is whether no enemy is alert.
    pub fn cells_a_tick(&self, content: &Content, unit: &Unit, exploring: bool) -> f32 {
        let percent = match unit.side {
            Side::Party if exploring => content.tuning().live.exploring_pace,
            Side::Enemy if !unit.alert => content.tuning().live.patrolling_pace,
            _ => 100,
        };
        let wades = !unit.mover.flies && self.grid.terrain(unit.cell()) == Terrain::Difficult;
        let cells_a_round =
            (unit.pace(content).max(1) * percent) as f32 / if wades { 200.0 } else { 100.0 };
        cells_a_round / Ticks::ROUND.0 as f32
    }

    /// The ground has changed, and may offer each hero a shorter way.
    pub fn rethink_courses(&mut self) {
        for hero in self
            .standing_mut()
            .take_while(|unit| unit.side == Side::Party)
        {
            hero.motion.course.clear();
        }
    }

    /// Where a skill is aimed, to hit `target`. `None` once that has fallen.
    pub fn aim_at(&self, user: &Unit, target: Target) -> Option<Cell> {
        match target {
            Target::Cell(cell) => Some(cell),
            Target::Unit(id) => {
                let unit = self.get(id).filter(|unit| unit.is_standing())?;
                Some(unit.part_nearest(user.cell))
            }
        }
    }

    /// Whether `unit` could step to `cell` by passing through the friends on it, who would take the
    /// cells that it leaves.
    pub fn may_shoulder_into(&self, unit: &Unit, cell: Cell) -> bool {
        let gives_way = |(friend, to): (&Unit, Cell)| {
            // One that has marked its blow must keep its ground.
            let is_rooted = friend.speed == 0 || self.has_marked(friend.id);
            let way: Vec<_> = line(friend.cell, to).collect();
            let can_walk = way
                .windows(2)
                .all(|step| self.grid.step(step[0], step[1], friend.mover).is_some());
            friend.side == unit.side
                && friend.mover.size == 1
                && friend.is_on_its_cell()
                && friend.motion.drive.is_none()
                && !is_rooted
                && can_walk
        };
        self.grid.step(unit.cell, cell, unit.mover).is_some()
            && self.displaced_by(unit, cell).all(gives_way)
    }

    /// Whether a hero at rest stands aside for another. No follower moves the leader, and among
    /// followers one with a post and then the first goes first,
    /// so that two never take one place from each other in turn.
    pub fn lets_by(&self, friend: &Unit, hero: &Unit) -> bool {
        let goes_first =
            (hero.motion.post.is_none(), hero.id) < (friend.motion.post.is_none(), friend.id);
        friend.motion.drive.is_none()
            && (hero.motion.errand.is_some() || (self.led != Some(friend.id) && goes_first))
    }

    /// Those in the way of a step, each with the cell opposite it that the step frees.
    pub fn displaced_by<'a>(
        &'a self,
        unit: &'a Unit,
        cell: Cell,
    ) -> impl Iterator<Item = (&'a Unit, Cell)> {
        let far_corner = unit.cell + IVec2::splat(i32::from(unit.mover.size) - 1);
        cell.body(unit.mover.size).filter_map(move |part| {
            let other = self.unit_at(part).filter(|other| other.id != unit.id)?;
            Some((other, far_corner + (cell - part)))
        })
    }
}

impl Resolver<'_> {
    pub fn send(&mut self, id: UnitId, errand: &Errand) -> Result<(), Refusal> {
        use Refusal::*;

        let (field, unit) = (&*self.field, &self.field[id]);
        match errand {
            Errand::WalkTo(at) | Errand::Approach { at, .. } if !field.grid.contains(*at) => {
                return Err(NoFooting);
            }
            Errand::Approach { range, .. } if *range > limits::REACH => return Err(OutOfRange),
            Errand::WalkTo(_) | Errand::Approach { .. } => {}
            Errand::Use { skill, target } => {
                field.has_ready(unit, skill)?;
                let on_map = field
                    .aim_at(unit, *target)
                    .filter(|&at| field.grid.contains(at));
                let aimed = aim(
                    field,
                    unit,
                    &unit.skill(self.content, skill),
                    on_map.ok_or(Refusal::NeedsUnit)?,
                );
                // Walking can mend a distance or a line, but not the wrong sort of target.
                if let Err(
                    refusal @ (NeedsFoe | NeedsFriend | NeedsUnit | NeedsDirection | NeedsLedge
                    | NoFooting | Taken),
                ) = aimed
                {
                    return Err(refusal);
                }
            }
        }
        let motion = &mut self.field[id].motion;
        motion.errand = Some(errand.clone());
        motion.course.clear();
        Ok(())
    }

    pub(super) fn post(&mut self, id: UnitId, post: Option<Cell>) -> Result<(), Refusal> {
        let unit = &self.field[id];
        if post.is_some_and(|cell| !self.field.grid.carries(cell, unit.mover)) {
            return Err(Refusal::NoFooting);
        }
        let motion = &mut self.field[id].motion;
        (motion.post, motion.errand, motion.is_stranded) = (post, None, false);
        motion.course.clear();
        Ok(())
    }

    /// Only cells change hands, and each is left to walk into its new one.
    pub fn shoulder_into(&mut self, id: UnitId, cell: Cell) {
        let displaced = self
            .field
            .displaced_by(&self.field[id], cell)
            .map(|(friend, to)| (friend.id, to));
        let moves: Vec<_> = displaced
            .chain([(id, cell)])
            .map(|(id, to)| (id, self.field[id].cell, to))
            .collect();
        for &(id, ..) in &moves {
            self.field.lift(id);
        }
        for &(id, _, to) in &moves {
            self.field.set_down(id, to);
        }
        for (moved, from, _) in moves {
            if moved != id {
                self.field[moved].motion.course.clear();
            }
            self.tread_on_from(moved, from);
        }
    }

    /// Moves a unit by less than a cell, or as much of that as the ground and its neighbours' cells allow.
    pub fn stride(&mut self, id: UnitId, by: Vec2) {
        let unit = &self.field[id];
        let (held, stray) = (unit.cell, unit.stray());
        let cell_at = |stray: Vec2| Cell::containing(held.centre() + stray);
        let is_legal = |by: &Vec2| {
            let (from, to) = (cell_at(stray), cell_at(stray + *by));
            let steps = |from, to| self.field.grid.step(from, to, unit.mover).is_some();
            // It may always go back to its own cell, but go on only over one that it could take.
            let returns = unit.motion.course.is_empty() && from != held;
            from == to || to == held || returns || (steps(from, to) && steps(held, to))
        };
        let Some(by) = [by, by * Vec2::X, by * Vec2::Y].into_iter().find(is_legal) else {
            return;
        };
        let (under, start) = (cell_at(stray + by), unit.position);
        // After a trade it starts from beyond its tether.
        let slack = stray.abs().max(Vec2::splat(TETHER));
        let tethered = (stray + by).clamp(-slack, slack) - stray;
        let moved_in = under != held && self.move_in(id, under);
        self.field[id].position = start + if moved_in { by } else { tethered };
    }

    /// Takes the cell that a unit has walked onto, if it means to and can.
    fn move_in(&mut self, id: UnitId, cell: Cell) -> bool {
        let (field, unit) = (&*self.field, &self.field[id]);
        let (left, Some(&next)) = (unit.cell, unit.motion.course.last()) else {
            return false;
        };
        let heading_for = unit.mover.cell_under(next);
        let cuts_a_corner =
            heading_for != cell && field.grid.step(left, heading_for, unit.mover).is_some();
        if cuts_a_corner || field.grid.step(left, cell, unit.mover).is_none() {
            return false;
        }
        let moves_in = field.obstructing(unit, cell).is_none_or(|friend| {
            friend.side == Side::Party
                && friend.motion.course.is_empty()
                && field.lets_by(friend, unit)
                && field.may_shoulder_into(unit, cell)
        });
        if moves_in {
            self.shoulder_into(id, cell);
        }
        moves_in
    }
}
