//! Knockback, and the dash that pushes foes aside.

use bevy::math::IVec2;

use super::SkillCast;
use crate::content::{KnockDirection, Side};
use crate::grid::{Cell, Edge, nearest_direction};
use crate::tactics::events::BattleEvent;
use crate::tactics::{DeathCause, Outcome, Resolver, Unit, UnitId};

/// What a pushed unit meets in the next cell.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Clear,
    /// A cliff of this many levels, with ground at its foot.
    Drop(u32),
    /// Water, a chasm, or the map's edge where that is a cliff.
    Void,
    Wall,
    Unit(UnitId),
}

impl Resolver<'_> {
    pub(super) fn knock_back_targets(
        &mut self,
        cast: &SkillCast,
        cells: u32,
        direction: KnockDirection,
    ) {
        let centre = cast.centre();
        let mut targets = cast.aimed.targets.clone();
        // The target that is farthest along moves first, and so makes room for those behind it.
        let sign = if direction == KnockDirection::Toward {
            1
        } else {
            -1
        };
        targets.sort_by_key(|&id| {
            (
                sign * i64::from(self.field[id].cell().distance_squared(centre)),
                id,
            )
        });
        for id in targets {
            let unit = &self.field[id];
            let was = cast
                .pushed_aside
                .iter()
                .find(|&&(other, _)| other == id)
                .map(|&(_, cell)| cell);
            let (towards, cells) = match (direction, was) {
                (KnockDirection::Toward, _) => {
                    self.pull(id, cast, cells);
                    continue;
                }
                (KnockDirection::Aside, Some(was)) => {
                    (nearest_direction(unit.cell() - was), cells - 1)
                }
                (KnockDirection::Aside, None) => (self.sideways_direction(unit, cast), cells),
                (KnockDirection::Away, _) if unit.cell() == centre => {
                    (nearest_direction(cast.at - cast.from), cells)
                }
                (KnockDirection::Away, _) => (nearest_direction(unit.cell() - centre), cells),
            };
            if unit.is_alive() && towards != IVec2::ZERO {
                self.knock_back(id, |_| towards, cells);
            }
        }
    }

    /// Pulls a unit to the skill's centre. If the user stands there, the unit stops beside it, unhurt.
    fn pull(&mut self, id: UnitId, cast: &SkillCast, cells: u32) {
        let (unit, centre) = (&self.field[id], cast.centre());
        let part = unit.part_nearest(centre) - unit.cell();
        let steps = (centre - (unit.cell() + part)).abs().max_element() as u32;
        let cells = cells.min(steps.saturating_sub(
            (self.field.unit_at(centre).map(|it| it.id) == Some(cast.user)).into(),
        ));
        if unit.is_alive() {
            self.knock_back(id, |cell| nearest_direction(centre - (cell + part)), cells);
        }
    }

    /// Moves the user along the skill's line. Each foe on it is pushed one cell aside, so that no
    /// two units ever share a cell, and the dash stops short of the first foe that has nowhere to
    /// go.
    pub(super) fn dash(&mut self, cast: &mut SkillCast) {
        let user = cast.user;
        let mut path = vec![self.field[user].cell()];
        if !self.field[user].footprint().any(|part| part == cast.from)
            || !self.field[user].is_alive()
        {
            return;
        }
        // The dash is reported before the pushes that it causes, though its end depends on them.
        let reported_at = self.outcomes.len();
        let mut met = Vec::new();
        let mut stop = 0;
        for cell in cast.aimed.area.clone() {
            // An earlier event of the same skill may have changed the ground.
            if !self.field.grid.carries(cell, self.field[user].mover) {
                break;
            }
            let blocker = self.field.obstructing(&self.field[user], cell);
            if let Some(foe) = blocker.filter(|other| other.blocks(self.field[user].side)) {
                if self.field[user].befriends(foe) {
                    break;
                }
                let (id, towards) = (foe.id, self.sideways_direction(foe, cast));
                met.push(id);
                if matches!(
                    self.obstacle_ahead(foe, towards),
                    Obstacle::Wall | Obstacle::Unit(_)
                ) {
                    break;
                }
                cast.pushed_aside.push((id, foe.cell()));
                self.knock_back(id, |_| towards, 1);
            }
            match self.field.obstructing(&self.field[user], cell) {
                None => stop = path.len(),
                Some(other) if !other.blocks(self.field[user].side) => {}
                Some(_) => break,
            }
            path.push(cell);
        }
        path.truncate(stop + 1);
        cast.aimed.area.truncate(stop + 1);
        let passed = |id: &UnitId| met.contains(id) || path.contains(&self.field[*id].cell());
        cast.aimed.targets.retain(passed);
        if !self.field[user].is_alive() {
            return;
        }
        // A foe that was pushed from farther on may have landed on the line behind the user.
        while path.len() > 1
            && self
                .field
                .obstructing(&self.field[user], path[path.len() - 1])
                .is_some()
        {
            path.pop();
        }
        self.field.teleport(user, path[path.len() - 1]);
        self.outcomes.insert(
            reported_at,
            Outcome::Dashed {
                unit: user,
                path: path.clone(),
            },
        );
        self.enter_cells(user, &path[1..]);
    }

    /// Returns the direction at right angles to the skill's line: towards the side that the unit is
    /// on, or else the side with room.
    fn sideways_direction(&self, unit: &Unit, cast: &SkillCast) -> IVec2 {
        let along = cast.at - cast.from;
        let right = nearest_direction(along).perp();
        let sides = if along.perp_dot(unit.cell() - cast.from) < 0 {
            [-right, right]
        } else {
            [right, -right]
        };
        let has_room = |&side: &IVec2| {
            !matches!(
                self.obstacle_ahead(unit, side),
                Obstacle::Wall | Obstacle::Unit(_)
            )
        };
        sides.into_iter().find(has_room).unwrap_or(sides[0])
    }

    /// Pushes a unit by at most `cells`. `direction` gives the way on from each cell.
    fn knock_back(&mut self, id: UnitId, direction: impl Fn(Cell) -> IVec2, cells: u32) {
        if self.content.units[&self.field[id].kind].anchored {
            return;
        }
        self.field[id].facing = IVec2::ZERO;
        let damage = &self.content.tuning().knocks;
        let from = self.field[id].cell();
        let (mut met, mut path, mut towards) = (Obstacle::Clear, Vec::new(), IVec2::ZERO);
        for _ in 0..cells {
            towards = direction(self.field[id].cell());
            if towards == IVec2::ZERO {
                break;
            }
            met = self.obstacle_ahead(&self.field[id], towards);
            if matches!(met, Obstacle::Clear | Obstacle::Drop(_)) {
                self.field.teleport(id, self.field[id].cell() + towards);
                path.push(self.field[id].cell());
            }
            if met != Obstacle::Clear {
                break;
            }
        }
        let unit = &self.field[id];
        let plunges = met == Obstacle::Void
            && !unit.side.is_with(Side::Party)
            && !unit.is_immune(self.content);
        let to = self.field[id].cell() + if plunges { towards } else { IVec2::ZERO };
        if to != from {
            self.outcomes
                .push(Outcome::KnockedBack { unit: id, from, to });
            self.enter_cells(id, &path);
        }
        match met {
            Obstacle::Clear => {}
            Obstacle::Drop(levels) => self.apply_damage(id, levels * damage.fall_per_level),
            Obstacle::Void if plunges => {
                self.alert_on_hit(id);
                self.kill(id, DeathCause::Plunged);
            }
            Obstacle::Void => self.apply_damage(id, damage.brink),
            Obstacle::Wall => {
                // No skill can be aimed into a wall, so a reaction aims at the cell before it.
                let with = Some(to + towards).filter(|&cell| self.field.grid.in_sight(to, cell));
                self.announce(BattleEvent::Collided {
                    unit: id,
                    with: with.unwrap_or(to),
                });
                self.apply_damage(id, damage.collision);
            }
            Obstacle::Unit(other) => {
                self.announce(BattleEvent::Collided {
                    unit: id,
                    with: self.field[other].part_nearest(to),
                });
                self.apply_damage(id, damage.collision);
                self.apply_damage(other, damage.collision);
            }
        }
    }

    fn obstacle_ahead(&self, unit: &Unit, towards: IVec2) -> Obstacle {
        let grid = &self.field.grid;
        let (from, to, flies) = (unit.cell(), unit.cell() + towards, unit.mover.flies);
        let rise = |cell: Cell| i32::from(grid.height(cell)) - i32::from(grid.height(from));
        if unit.footprint().any(|part| !grid.contains(part + towards)) {
            return if grid.edge() == Edge::Cliff && !flies {
                Obstacle::Void
            } else {
                Obstacle::Wall
            };
        }
        let cliff = !flies && grid.has_cliff_between(from, to);
        if unit
            .footprint()
            .any(|part| !grid.in_sight(part, part + towards))
            || (cliff && rise(to) > 0)
            || grid.straddles_cliff(to, unit.mover)
        {
            Obstacle::Wall
        } else if let Some(other) = self.field.obstructing(unit, to) {
            Obstacle::Unit(other.id)
        } else if !grid.carries(to, unit.mover) {
            Obstacle::Void
        } else if cliff {
            Obstacle::Drop(rise(to).unsigned_abs())
        } else {
            Obstacle::Clear
        }
    }
}
