//! Entering a cell. Every way of moving ends here, on both clocks, with each cell that it crossed.

use super::{Battlefield, Phase, Resolver, Unit, UnitId};
use crate::content::Side;
use crate::grid::Cell;

impl Battlefield {
    /// Returns the cells that heroes stand on, then those that they have entered in this step of
    /// the party's turn, so that an enemy can notice a hero in the middle of a move.
    pub fn hero_cells_this_step(&self) -> impl Iterator<Item = Cell> {
        let passed = self
            .entered
            .iter()
            .filter(|&&(id, _)| self.phase == Phase::Party && self[id].side == Side::Party)
            .map(|&(_, cell)| cell);
        self.heroes().map(Unit::cell).chain(passed)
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
