//! Walking on the turn clock, and undoing it.

use serde::{Deserialize, Serialize};

use crate::content::{Content, Side, StatusEffect};
use crate::grid::{Cell, Cost, Path, Range, budget, disc, find_path, in_disc};
use crate::tactics::{Battlefield, Outcome, Refusal, Resolver, Unit, UnitId};

/// The party's moves that can still be undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MoveHistory {
    /// Each move, as the unit and the cell that it came from.
    moves: Vec<(UnitId, Cell)>,
    /// Why the moves before these can no longer be undone.
    #[serde(rename = "seal")]
    lock: Option<UndoLock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum UndoLock {
    Skill,
    Waking,
    Trigger,
}

impl MoveHistory {
    pub fn moves(&self) -> &[(UnitId, Cell)] {
        &self.moves
    }

    pub fn lock(&mut self, lock: UndoLock) {
        if !self.moves.is_empty() {
            *self = Self {
                moves: Vec::new(),
                lock: Some(lock),
            };
        }
    }
}

impl Unit {
    pub fn may_move(&self, content: &Content) -> Result<(), Refusal> {
        if self.speed == 0 || self.has_effect(StatusEffect::NoMove, content) {
            Err(Refusal::Disabled)
        } else if self.moves_left == 0 {
            Err(Refusal::NoMoveLeft)
        } else {
            Ok(())
        }
    }
}

impl Battlefield {
    /// Where a move of `unit` could end, with the cost: its own cell, and the free ones in range.
    pub fn destinations(&self, content: &Content, unit: &Unit) -> Vec<(Cell, Cost)> {
        self.destinations_after(content, unit, &Path::standing_on(unit.cell()))
    }

    /// Returns the [destination](Self::destinations) with the lowest `rank`, and among those the
    /// cheapest.
    pub fn best_destination<Rank: Ord>(
        &self,
        content: &Content,
        unit: &Unit,
        rank: impl Fn(Cell) -> Option<Rank>,
    ) -> Option<Cell> {
        // If the best cell that open floor would allow can be walked straight to, no search can
        // better it.
        let (start, mut best) = (unit.cell(), None);
        disc(start, unit.current_speed(content)).for_each(|cell| {
            let candidate = rank(cell).map(|rank| (rank, self.grid.open_cost(cell - start), cell));
            if candidate.is_some()
                && (best.is_none() || candidate < best)
                && self.obstructing(unit, cell).is_none()
            {
                best = candidate;
            }
        });
        let (.., best_cell) = best?;
        if Path::direct(&self.search_space(unit.side, unit.mover), start, best_cell).is_some() {
            return Some(best_cell);
        }
        let cells = self.destinations(content, unit).into_iter();
        let ranked = cells.filter_map(|(cell, cost)| Some((rank(cell)?, cost, cell)));
        ranked.min().map(|(.., cell)| cell)
    }

    /// Returns the destinations of a move that begins with `walked`.
    pub fn destinations_after(
        &self,
        content: &Content,
        unit: &Unit,
        walked: &Path,
    ) -> Vec<(Cell, Cost)> {
        let mut cells = Range::after(
            self.search_space(unit.side, unit.mover),
            walked,
            unit.current_speed(content),
        )
        .cells;
        cells.retain(|&(cell, _)| self.obstructing(unit, cell).is_none());
        cells
    }

    /// The path that a move through `via` would take.
    pub fn plan_move(&self, content: &Content, unit: &Unit, via: &[Cell]) -> Result<Path, Refusal> {
        unit.may_move(content)?;
        let end = via.last().copied().unwrap_or(unit.cell());
        if !via.iter().all(|&cell| self.grid.carries(cell, unit.mover)) {
            return Err(Refusal::NoFooting);
        }
        if end == unit.cell() || self.obstructing(unit, end).is_some() {
            return Err(Refusal::Taken);
        }
        if !in_disc(end - unit.cell(), unit.current_speed(content)) {
            return Err(Refusal::OutOfRange);
        }
        find_path(
            self.search_space(unit.side, unit.mover),
            unit.cell(),
            via,
            budget(&self.grid, unit.current_speed(content)),
        )
        .ok_or(Refusal::OutOfRange)
    }

    pub fn may_undo(&self) -> Result<(UnitId, Cell), Refusal> {
        self.history
            .moves
            .last()
            .copied()
            .ok_or(match self.history.lock {
                None => Refusal::NothingToUndo,
                Some(UndoLock::Skill) => Refusal::UndoLockedBySkill,
                Some(UndoLock::Waking) => Refusal::UndoLockedByWaking,
                Some(UndoLock::Trigger) => Refusal::UndoLockedByTrigger,
            })
    }
}

impl Resolver<'_> {
    pub(in crate::tactics) fn walk(&mut self, id: UnitId, via: &[Cell]) -> Result<(), Refusal> {
        let path = self
            .field
            .plan_move(self.content, &self.field[id], via)?
            .cells;
        if self.field[id].side == Side::Party {
            self.field.history.moves.push((id, path[0]));
        }
        self.field[id].moves_left -= 1;
        self.field.teleport(id, path[path.len() - 1]);
        self.outcomes.push(Outcome::Moved {
            unit: id,
            path: path.clone(),
        });
        self.enter_cells(id, &path[1..]);
        Ok(())
    }

    pub(in crate::tactics) fn undo(&mut self) -> Result<(), Refusal> {
        let (unit, to) = self.field.may_undo()?;
        self.field.history.moves.pop();
        self.field[unit].moves_left += 1;
        self.field.teleport(unit, to);
        self.outcomes.push(Outcome::MoveUndone { unit, to });
        Ok(())
    }
}
