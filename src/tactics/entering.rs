//! Entering a cell. Every way of moving ends here, on both clocks, with each cell that it crossed.

use super::{Battlefield, Phase, Resolver, UnitId};
use crate::content::Side;
use crate::grid::Cell;

impl Battlefield {
    /// Returns the cells that heroes have entered in this step of the party's turn.
    pub fn cells_passed_in_turn(&self) -> impl Iterator<Item = Cell> {
        self.entered
            .iter()
            .filter(|&&(id, _)| self.phase == Phase::Party && self[id].side == Side::Party)
            .map(|&(_, cell)| cell)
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

    /// Calls the waves that wait on `path`, and leaves the cells for the site's triggers and
    /// plates.
    fn set_off_triggers(&mut self, id: UnitId, path: &[Cell]) {
        self.field
            .entered
            .extend(path.iter().map(|&cell| (id, cell)));
        if self.field[id].side == Side::Party {
            self.trigger_waves(path);
        }
    }
}
