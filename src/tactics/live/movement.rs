//! Movement on the live clock.
//!
//! A unit's position is continuous, but it still holds one cell that nobody else does, and may not
//! stray far from it. So skills and slots work the same on both clocks, and no crowd can be pressed
//! denser than one to a cell.

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::content::{Content, Id, Side, Skill, limits};
use crate::grid::{Cell, Kinematics, Terrain, line};
use crate::step::Ticks;
use crate::tactics::{Battlefield, DirectControl, Refusal, Resolver, Unit, UnitId, resolve_aim};

/// How far from the centre of its cell a unit may come to rest, along each axis.
pub(crate) const REST_ZONE: f32 = 0.15;
/// How far a moving unit may be from its cell, which is enough to cut across the corner of
/// another's.
const TETHER: f32 = 0.85;

/// A path with more cells than this still to go is not searched again while it is walked.
const LONG_WAY: f32 = 96.0;

/// The part of a unit's state that only the live clock uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    /// The positions that the unit is walking through, with the next one last.
    #[serde(rename = "course")]
    pub waypoints: Vec<Vec2>,
    #[serde(rename = "errand")]
    pub standing_order: Option<StandingOrder>,
    /// The attack slot that the unit holds, and has yet to reach.
    #[serde(rename = "bound_for")]
    pub target_slot: Option<Cell>,
    #[serde(rename = "wavering")]
    pub oscillation: Oscillation,
    /// When the unit can act again.
    pub recovered_at: Ticks,
    #[serde(rename = "drive", skip_serializing_if = "crate::content::is_default")]
    pub direct_control: Option<Box<DirectControl>>,
    /// The cell that a follower has been told to keep to.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub post: Option<Cell>,
    /// Whether a follower has reported that it finds no path. It will not do so again until it has
    /// found one.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub is_stranded: bool,
}

/// Counts how often an enemy has reversed direction while looking for a place in the crowd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Wavering", default, deny_unknown_fields)]
pub(crate) struct Oscillation {
    pub last_step: IVec2,
    #[serde(rename = "turnabouts")]
    pub reversals: u32,
    /// A digest of the party's situation while the reversals were counted.
    pub situation: u32,
}

/// A player's standing order to a hero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StandingOrder {
    WalkTo(Cell),
    /// Walk into range, and use the skill once.
    Use {
        skill: Id<Skill>,
        target: Target,
    },
    /// Walk until whatever stands on `at` is within `range`.
    Approach {
        at: Cell,
        range: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    /// A unit, wherever it goes.
    Unit(UnitId),
    Cell(Cell),
}

impl Unit {
    /// Returns the unit's collision radius, which is small enough that two units at rest never
    /// overlap.
    pub fn radius(&self) -> f32 {
        f32::from(self.mover.size) / 2.0 - REST_ZONE
    }

    /// Returns the offset from the centre of the unit's cell to its position.
    pub fn offset(&self) -> Vec2 {
        self.position - self.mover.position_on(self.cell)
    }

    /// Whether the unit has arrived within the cell that it holds.
    pub fn is_on_its_cell(&self) -> bool {
        self.offset().abs().max_element() <= 0.5
    }

    /// Whether the unit has so far to walk that a goal which moves a little changes nothing yet.
    pub fn has_a_long_way(&self) -> bool {
        let mut walked =
            self.motion
                .waypoints
                .iter()
                .rev()
                .scan((self.position, 0.0), |(from, walked), &to| {
                    *walked += std::mem::replace(from, to).distance(to);
                    Some(*walked)
                });
        walked.any(|walked| walked > LONG_WAY)
    }

    /// Sends an ally walking to `goal`.
    pub fn send_to(&mut self, goal: Cell) {
        self.goes_to = Some(goal);
        self.motion.waypoints.clear();
    }

    pub(in crate::tactics) fn snap_to_cell(&mut self) {
        self.position = self.mover.position_on(self.cell);
        self.motion.waypoints.clear();
        self.motion.target_slot = None;
        self.motion
            .direct_control
            .take_if(|direct_control| direct_control.marker.is_some());
        if let Some(direct_control) = &mut self.motion.direct_control {
            direct_control.kinematics = Kinematics::default();
        }
    }
}

/// A walker's meeting with a friend on the next cell of its way. One rule for passing serves the party
/// and the horde, in the open, in a queue and on a narrow bridge.
pub(crate) struct Meeting {
    /// Whether the friend wants the walker's own cell.
    pub is_head_on: bool,
    /// Whether the friend stands still, and the walker has the better reason to go on.
    pub is_more_urgent: bool,
}

impl Meeting {
    /// Whether the two trade places. Otherwise the walker waits.
    pub fn is_a_pass(&self) -> bool {
        self.is_head_on || self.is_more_urgent
    }
}

impl Battlefield {
    /// Returns a unit's speed in cells a tick. `exploring` is whether no enemy is alert.
    pub fn cells_per_tick(&self, content: &Content, unit: &Unit, exploring: bool) -> f32 {
        let percent = match unit.side {
            Side::Party if exploring => content.tuning().live.exploring_pace,
            Side::Enemy if !unit.alert => content.tuning().live.patrolling_pace,
            _ => 100,
        };
        let is_slowed = !unit.mover.flies && self.grid.terrain(unit.cell()) == Terrain::Difficult;
        let cells_a_round = (unit.current_speed(content).max(1) * percent) as f32
            / if is_slowed { 200.0 } else { 100.0 };
        cells_a_round / Ticks::ROUND.0 as f32
    }

    /// Clears the waypoints of heroes and allies, because a change of terrain may offer a shorter path.
    pub fn clear_hero_paths(&mut self) {
        for id in self.defenders().map(|unit| unit.id).collect::<Vec<_>>() {
            self[id].motion.waypoints.clear();
        }
    }

    /// Returns the cell to aim at to hit `target`, or `None` once the target is dead.
    pub fn aim_at(&self, user: &Unit, target: Target) -> Option<Cell> {
        match target {
            Target::Cell(cell) => Some(cell),
            Target::Unit(id) => {
                let unit = self.get(id).filter(|unit| unit.is_alive())?;
                Some(unit.part_facing(&self.grid, user.cell))
            }
        }
    }

    /// Whether `unit` could step to `cell` by passing through the friends on it, who would take the
    /// cells that it leaves.
    pub fn may_swap_into(&self, unit: &Unit, cell: Cell) -> bool {
        let gives_way = |(friend, to): (&Unit, Cell)| {
            // A friend that has telegraphed an attack must keep its cell.
            let is_rooted = friend.speed == 0 || self.is_telegraphing(friend.id);
            let way: Vec<_> = line(friend.cell, to).collect();
            let can_walk = way
                .windows(2)
                .all(|step| self.grid.step(step[0], step[1], friend.mover).is_some());
            !friend.blocks(unit.side)
                && friend.mover.size == 1
                && friend.is_on_its_cell()
                && friend.motion.direct_control.is_none()
                && !is_rooted
                && can_walk
        };
        self.grid.step(unit.cell, cell, unit.mover).is_some()
            && self.displaced_by(unit, cell).all(gives_way)
    }

    /// Whether `friend`, at rest, stands aside for `walker`. Nobody displaces the leader but by the
    /// player's order. Otherwise one with somewhere to be has priority, and then the lower id, so
    /// that two never keep taking one cell from each other.
    pub fn yields_to(&self, friend: &Unit, walker: &Unit) -> bool {
        let rank = |unit: &Unit| match unit.side {
            Side::Party => (if unit.motion.post.is_some() { 0 } else { 2 }, unit.id),
            _ => (if unit.goes_to.is_some() { 1 } else { 3 }, unit.id),
        };
        friend.motion.direct_control.is_none()
            && (walker.motion.standing_order.is_some()
                || (self.led_hero != Some(friend.id) && rank(walker) < rank(friend)))
    }

    /// Returns the units in the way of a step to `cell`, each with the freed cell that it would be
    /// swapped to.
    #[inline(always)]
    pub fn displaced_by<'a>(
        &'a self,
        unit: &'a Unit,
        cell: Cell,
    ) -> impl Iterator<Item = (&'a Unit, Cell)> {
        let far_corner = unit.cell + IVec2::splat(i32::from(unit.mover.size) - 1);
        cell.footprint(unit.mover.size).filter_map(move |part| {
            let other = self.unit_at(part).filter(|other| other.id != unit.id)?;
            Some((other, far_corner + (cell - part)))
        })
    }
}

impl Resolver<'_> {
    pub fn give_standing_order(
        &mut self,
        id: UnitId,
        order: &StandingOrder,
    ) -> Result<(), Refusal> {
        use Refusal::*;

        let (field, unit) = (&*self.field, &self.field[id]);
        match order {
            StandingOrder::WalkTo(at) | StandingOrder::Approach { at, .. }
                if !field.grid.contains(*at) =>
            {
                return Err(NoFooting);
            }
            StandingOrder::Approach { range, .. } if *range > limits::REACH => {
                return Err(OutOfRange);
            }
            StandingOrder::WalkTo(_) | StandingOrder::Approach { .. } => {}
            StandingOrder::Use { skill, target } => {
                field.has_ready(self.content, unit, skill)?;
                let on_map = field
                    .aim_at(unit, *target)
                    .filter(|&at| field.grid.contains(at));
                let aimed = resolve_aim(
                    field,
                    unit,
                    &unit.skill(self.content, skill),
                    on_map.ok_or(Refusal::NeedsUnit)?,
                );
                // Walking can fix a distance or a line of sight, but not the wrong sort of target.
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
        motion.standing_order = Some(order.clone());
        motion.waypoints.clear();
        Ok(())
    }

    pub(in crate::tactics) fn set_post(
        &mut self,
        id: UnitId,
        post: Option<Cell>,
    ) -> Result<(), Refusal> {
        let unit = &self.field[id];
        if post.is_some_and(|cell| !self.field.grid.carries(cell, unit.mover)) {
            return Err(Refusal::NoFooting);
        }
        let motion = &mut self.field[id].motion;
        (motion.post, motion.standing_order, motion.is_stranded) = (post, None, false);
        motion.waypoints.clear();
        Ok(())
    }

    /// Swaps a unit into `cell` with the friends on it. Only the held cells change, and each unit
    /// then walks into its new one.
    pub fn swap_into(&mut self, id: UnitId, cell: Cell) {
        let displaced = self
            .field
            .displaced_by(&self.field[id], cell)
            .map(|(friend, to)| (friend.id, to));
        let moves: Vec<_> = displaced
            .chain([(id, cell)])
            .map(|(id, to)| (id, self.field[id].cell, to))
            .collect();
        for &(id, ..) in &moves {
            self.field.vacate(id);
        }
        for &(id, _, to) in &moves {
            self.field.occupy(id, to);
        }
        for (moved, from, _) in moves {
            if moved != id {
                self.field[moved].motion.waypoints.clear();
            }
            self.enter_cell_from(moved, from);
        }
    }

    /// Moves a unit by less than a cell, or as much of that as the ground and its neighbours' cells
    /// allow.
    pub fn move_by(&mut self, id: UnitId, by: Vec2) {
        let unit = &self.field[id];
        let (held, offset) = (unit.cell, unit.offset());
        let cell_at = |offset: Vec2| Cell::containing(held.centre() + offset);
        let is_legal = |by: &Vec2| {
            let (from, to) = (cell_at(offset), cell_at(offset + *by));
            let steps = |from, to| self.field.grid.step(from, to, unit.mover).is_some();
            // A unit may always go back to its own cell, but may go on only over a cell that it
            // could take.
            let returns = unit.motion.waypoints.is_empty() && from != held;
            from == to || to == held || returns || (steps(from, to) && steps(held, to))
        };
        let Some(by) = [by, by * Vec2::X, by * Vec2::Y].into_iter().find(is_legal) else {
            return;
        };
        let (under, start) = (cell_at(offset + by), unit.position);
        // After a swap, a unit starts from beyond its tether.
        let slack = offset.abs().max(Vec2::splat(TETHER));
        let tethered = (offset + by).clamp(-slack, slack) - offset;
        let moved_in = under != held && self.claim_cell(id, under);
        self.field[id].position = start + if moved_in { by } else { tethered };
    }

    /// Claims the cell that a unit has walked onto, if its path leads there and the cell can be
    /// had.
    fn claim_cell(&mut self, id: UnitId, cell: Cell) -> bool {
        let (field, unit) = (&*self.field, &self.field[id]);
        let (left, Some(&next)) = (unit.cell, unit.motion.waypoints.last()) else {
            return false;
        };
        let heading_for = unit.mover.cell_under(next);
        let cuts_a_corner =
            heading_for != cell && field.grid.step(left, heading_for, unit.mover).is_some();
        if cuts_a_corner || field.grid.step(left, cell, unit.mover).is_none() {
            return false;
        }
        let moves_in = field.obstructing(unit, cell).is_none_or(|friend| {
            let is_at_rest = friend.motion.waypoints.is_empty();
            let meeting = Meeting {
                // Two who meet head on have each walked into the other's cell, and neither would ever rest.
                is_head_on: !is_at_rest && Cell::containing(friend.position) == left,
                is_more_urgent: is_at_rest
                    && field.yields_to(friend, unit)
                    && field.may_swap_into(unit, cell),
            };
            friend.side.is_with(Side::Party) && unit.befriends(friend) && meeting.is_a_pass()
        });
        if moves_in {
            self.swap_into(id, cell);
        }
        moves_in
    }
}
