//! Walking on the turn clock, and undoing it.

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use crate::content::{Content, Side, StatusEffect};
use crate::grid::{Cell, Cost, Path, Range, budget, find_path};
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
    /// Whether a unit may walk now. Walking would interrupt an attack that it has telegraphed.
    pub fn is_free_to_walk(&self, content: &Content, unit: &Unit) -> bool {
        unit.is_alive() && unit.may_move(content).is_ok() && !self.is_telegraphing(unit.id)
    }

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
        let start = unit.cell();
        let mut best: Option<(Rank, Cost, Cell)> = None;
        for (y, reach) in self.grid.open_range(unit.current_speed(content)) {
            for offset in (-reach..reach + 1).map(|x| IVec2::new(x, y)) {
                let cell = start + offset;
                // In a crowd most cells are taken, and that is quicker to ask than a rank.
                if self.obstructing(unit, cell).is_none()
                    && let Some(rank) = rank(cell)
                    && best.as_ref().is_none_or(|(best, ..)| rank <= *best)
                {
                    let candidate = (rank, self.grid.open_cost(offset), cell);
                    best = best.filter(|best| *best < candidate).or(Some(candidate));
                }
            }
        }
        let (.., best_cell) = best?;
        if Path::direct_runs(&self.search_space(unit.side, unit.mover), start, best_cell).is_some()
        {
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
        if !self
            .grid
            .is_in_range(end - unit.cell(), unit.current_speed(content))
        {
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
        let mut rest = path.as_slice();
        // The walk pauses wherever it sets off a reaction.
        while rest.len() > 1 {
            let pause = self
                .field
                .first_watched_step(&self.field[id], rest, self.content)
                .unwrap_or(rest.len() - 1);
            self.field.teleport(id, rest[pause]);
            self.outcomes.push(Outcome::Moved {
                unit: id,
                path: rest[..=pause].to_vec(),
            });
            self.enter_cells(id, &rest[1..=pause]);
            rest = &rest[pause..];
            if rest.len() > 1 {
                self.settle();
                rest = &rest[..self.cells_still_open(id, rest)];
            }
        }
        Ok(())
    }

    /// Returns how many cells of `path`, its first included, a unit that paused there can still walk.
    fn cells_still_open(&self, id: UnitId, path: &[Cell]) -> usize {
        let (field, unit) = (&*self.field, &self.field[id]);
        if !unit.is_alive()
            || field.phase.is_over()
            || unit.cell() != path[0]
            || unit.has_effect(StatusEffect::NoMove, self.content)
        {
            return 0;
        }
        let is_open = |step: &&[Cell]| {
            field.grid.step(step[0], step[1], unit.mover).is_some()
                && !field
                    .displaced_by(unit, step[1])
                    .any(|(other, _)| other.blocks(unit.side))
        };
        let open = &path[..=path.windows(2).take_while(is_open).count()];
        open.iter()
            .rposition(|&cell| field.obstructing(unit, cell).is_none())
            .map_or(0, |last| last + 1)
    }

    pub(in crate::tactics) fn undo(&mut self) -> Result<(), Refusal> {
        let (unit, to) = self.field.may_undo()?;
        self.field.history.moves.pop();
        self.field[unit].moves_left += 1;
        self.field.teleport(unit, to);
        self.outcomes.push(Outcome::MoveUndone { unit, to });
        self.note_move(unit);
        Ok(())
    }
}
