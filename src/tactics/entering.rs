//! Entering a cell. Every way of moving ends here, on both clocks, with each cell that it crossed.

use super::events::BattleEvent;
use super::{Battlefield, Resolver, Unit, UnitId};
use crate::content::Side;
use crate::grid::Cell;

impl Battlefield {
    /// Returns the cells that heroes and allies stand on, then those that they have entered in this
    /// step of their turn, so that an enemy can notice one in the middle of a move.
    pub fn defender_cells_this_step(&self) -> impl Iterator<Item = Cell> {
        let has_the_turn =
            |side: Side| side.is_with(Side::Party) && self.phase.side() == Some(side);
        let passed = self
            .entered
            .iter()
            .filter(move |&&(id, _)| has_the_turn(self[id].side));
        self.defenders()
            .map(Unit::cell)
            .chain(passed.map(|&(_, cell)| cell))
    }
}

impl Resolver<'_> {
    /// Applies all that a unit sets off by crossing `path` at once, as in a move, a dash or a
    /// knock.
    pub(super) fn enter_cells(&mut self, id: UnitId, path: &[Cell]) {
        self.apply_hazards(id, path);
        self.set_off_triggers(id, path);
        if self.field[id].side == Side::Party {
            self.reach_checkpoints(path);
        }
    }

    /// Applies what a unit sets off by one step on the live clock. A unit that was already on a
    /// hazard does not get the status again, and checkpoints are left to the end of the tick.
    pub(super) fn enter_cell_from(&mut self, id: UnitId, left: Cell) {
        let unit = &self.field[id];
        if unit.is_a_person() {
            return;
        }
        let path = [unit.cell()];
        if !self
            .field
            .hazards
            .iter()
            .any(|hazard| hazard.is_under(unit, left))
        {
            self.apply_hazards(id, &path);
        }
        self.set_off_triggers(id, &path);
    }

    /// Announces the move, calls the waves that wait on `path`, and leaves the cells for the site's
    /// triggers and plates.
    fn set_off_triggers(&mut self, id: UnitId, path: &[Cell]) {
        self.field
            .entered
            .extend(path.iter().map(|&cell| (id, cell)));
        if self.field[id].side == Side::Party {
            self.trigger_waves(path);
        }
        self.announce(BattleEvent::Entered {
            unit: id,
            cells: path,
        });
        self.note_move(id);
    }

    /// Notes that a unit is on another cell, which may matter to an objective.
    pub(super) fn note_move(&mut self, id: UnitId) {
        let (field, unit) = (&*self.field, &self.field[id]);
        self.may_be_decided |= (unit.side == Side::Party || unit.label.is_some())
            && field.objectives().any(|(_, entry)| entry.is.is_an_escape());
    }
}
