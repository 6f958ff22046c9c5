//! Forced movement: knocks, and the dash that shoulders foes aside.

use std::cmp::Reverse;

use bevy::math::IVec2;

use super::skills::Use;
use super::{Fate, Outcome, Resolver, Unit, UnitId};
use crate::content::{KnockDirection, Side};
use crate::grid::{Cell, Edge, heading};

/// What a unit meets one cell on.
#[derive(Clone, Copy, PartialEq)]
enum Ahead {
    Clear,
    /// A cliff of this many levels, with ground at its foot.
    Drop(u32),
    /// Water, a chasm, or the map's edge where that is a cliff.
    Void,
    Wall,
    Unit(UnitId),
}

impl Resolver<'_> {
    pub(super) fn knock_targets(&mut self, using: &Use, cells: u32, direction: KnockDirection) {
        let centre = using.centre();
        let mut targets = using.aimed.targets.clone();
        // The farthest goes first, and so makes room for those behind it.
        targets.sort_by_key(|&id| (Reverse(self.field[id].cell().distance_squared(centre)), id));
        for id in targets {
            let unit = &self.field[id];
            let was = using
                .shouldered
                .iter()
                .find(|&&(other, _)| other == id)
                .map(|&(_, cell)| cell);
            let (towards, cells) = match (direction, was) {
                (KnockDirection::Aside, Some(was)) => (heading(unit.cell() - was), cells - 1),
                (KnockDirection::Aside, None) => (self.aside(unit, using), cells),
                (KnockDirection::Away, _) if unit.cell() == centre => {
                    (heading(using.at - using.from), cells)
                }
                (KnockDirection::Away, _) => (heading(unit.cell() - centre), cells),
            };
            if unit.is_standing() && towards != IVec2::ZERO {
                self.knock(id, towards, cells);
            }
        }
    }

    /// Runs along the line. Each foe on it is pushed one cell aside, so that no two units ever share
    /// a cell, and the run stops short of the first that has nowhere to go.
    pub(super) fn dash(&mut self, using: &mut Use) {
        let user = using.user;
        let mut path = vec![self.field[user].cell()];
        if !self.field[user].body().any(|part| part == using.from)
            || !self.field[user].is_standing()
        {
            return;
        }
        // The run is reported before the pushes that it causes, though its end depends on them.
        let reported_at = self.outcomes.len();
        let mut met = Vec::new();
        let mut stop = 0;
        for cell in using.aimed.area.clone() {
            // An earlier event of the same skill may have changed the ground.
            if !self.field.grid.carries(cell, self.field[user].mover) {
                break;
            }
            let blocker = self.field.obstructing(&self.field[user], cell);
            if let Some(foe) = blocker.filter(|other| other.side != self.field[user].side) {
                let (id, towards) = (foe.id, self.aside(foe, using));
                met.push(id);
                if matches!(self.ahead(foe, towards), Ahead::Wall | Ahead::Unit(_)) {
                    break;
                }
                using.shouldered.push((id, foe.cell()));
                self.knock(id, towards, 1);
            }
            match self.field.obstructing(&self.field[user], cell) {
                None => stop = path.len(),
                Some(other) if other.side == self.field[user].side => {}
                Some(_) => break,
            }
            path.push(cell);
        }
        path.truncate(stop + 1);
        using.aimed.area.truncate(stop + 1);
        let passed = |id: &UnitId| met.contains(id) || path.contains(&self.field[*id].cell());
        using.aimed.targets.retain(passed);
        if !self.field[user].is_standing() {
            return;
        }
        // A foe that was pushed from farther on may have landed on the line behind it.
        while path.len() > 1
            && self
                .field
                .obstructing(&self.field[user], path[path.len() - 1])
                .is_some()
        {
            path.pop();
        }
        self.field.place(user, path[path.len() - 1]);
        self.outcomes.insert(
            reported_at,
            Outcome::Dashed {
                unit: user,
                path: path.clone(),
            },
        );
        self.tread(user, &path[1..]);
    }

    /// Square to the skill's line: to the side that the unit is on, or else the one with room.
    fn aside(&self, unit: &Unit, using: &Use) -> IVec2 {
        let along = using.at - using.from;
        let right = heading(along).perp();
        let sides = if along.perp_dot(unit.cell() - using.from) < 0 {
            [-right, right]
        } else {
            [right, -right]
        };
        let has_room =
            |&side: &IVec2| !matches!(self.ahead(unit, side), Ahead::Wall | Ahead::Unit(_));
        sides.into_iter().find(has_room).unwrap_or(sides[0])
    }

    fn knock(&mut self, id: UnitId, towards: IVec2, cells: u32) {
        if self.content.units[&self.field[id].kind].anchored {
            return;
        }
        let harm = &self.content.tuning().knocks;
        let from = self.field[id].cell();
        let mut met = Ahead::Clear;
        for _ in 0..cells {
            met = self.ahead(&self.field[id], towards);
            if matches!(met, Ahead::Clear | Ahead::Drop(_)) {
                self.field.place(id, self.field[id].cell() + towards);
            }
            if met != Ahead::Clear {
                break;
            }
        }
        let plunges = met == Ahead::Void && self.field[id].side == Side::Enemy;
        let to = self.field[id].cell() + if plunges { towards } else { IVec2::ZERO };
        if to != from {
            self.outcomes.push(Outcome::Knocked { unit: id, from, to });
            self.tread(id, &[self.field[id].cell()]);
        }
        match met {
            Ahead::Clear => {}
            Ahead::Drop(levels) => self.wound(id, levels * harm.fall_per_level),
            Ahead::Void if plunges => {
                self.disturb(id);
                self.fell(id, Fate::Plunged);
            }
            Ahead::Void => self.wound(id, harm.brink),
            Ahead::Wall => self.wound(id, harm.collision),
            Ahead::Unit(other) => {
                self.wound(id, harm.collision);
                self.wound(other, harm.collision);
            }
        }
    }

    fn ahead(&self, unit: &Unit, towards: IVec2) -> Ahead {
        let grid = &self.field.grid;
        let (from, to, flies) = (unit.cell(), unit.cell() + towards, unit.mover.flies);
        let rise = |cell: Cell| i32::from(grid.height(cell)) - i32::from(grid.height(from));
        if unit.body().any(|part| !grid.contains(part + towards)) {
            return if grid.edge() == Edge::Cliff && !flies {
                Ahead::Void
            } else {
                Ahead::Wall
            };
        }
        let cliff = !flies && grid.has_cliff_between(from, to);
        if unit.body().any(|part| !grid.in_sight(part, part + towards))
            || (cliff && rise(to) > 0)
            || grid.straddles_cliff(to, unit.mover)
        {
            Ahead::Wall
        } else if let Some(other) = self.field.obstructing(unit, to) {
            Ahead::Unit(other.id)
        } else if !grid.carries(to, unit.mover) {
            Ahead::Void
        } else if cliff {
            Ahead::Drop(rise(to).unsigned_abs())
        } else {
            Ahead::Clear
        }
    }
}
