//! Hazards and terrain changes: what skills do to the ground, and what the ground does to units
//! that enter it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::SkillCast;
use super::targeting::units_in;
use crate::content::{Id, Side, Status};
use crate::grid::{Cell, Grid, Terrain, line};
use crate::step::Ticks;
use crate::tactics::turns::movement::UndoLock;
use crate::tactics::{Battlefield, Outcome, Resolver, Unit, UnitId};

/// A cell that gives a status to the foes of whoever laid it, such as one that is on fire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hazard {
    pub cell: Cell,
    pub status: Id<Status>,
    /// The duration of the status that the hazard gives.
    pub rounds: u32,
    pub laid_by: Side,
    pub until: Ticks,
}

impl Hazard {
    /// Whether `unit` would cover the hazard if it stood on `cell`.
    pub(in crate::tactics) fn is_under(&self, unit: &Unit, cell: Cell) -> bool {
        cell.footprint(unit.mover.size)
            .any(|part| part == self.cell)
    }
}

impl Battlefield {
    /// Returns the grid without the changes that interactables and platforms make. `bare` is the
    /// level's own grid.
    pub fn terrain_only(&self, bare: &Grid) -> Arc<Grid> {
        let mut grid = self.grid.clone();
        let platforms = self
            .platforms
            .iter()
            .flat_map(|platform| platform.corner.footprint(platform.size));
        for cell in self.solid_cells.iter().copied().chain(platforms) {
            Arc::make_mut(&mut grid).set_terrain(cell, bare.terrain(cell));
        }
        grid
    }
}

impl Resolver<'_> {
    /// Turns `from` into `to` within `area`. A cell is left as it is if the change would leave a
    /// unit without footing.
    pub(super) fn change_terrain(&mut self, area: &[Cell], from: Terrain, to: Terrain) {
        let field = &*self.field;
        let changes = |&cell: &Cell| {
            field.grid.terrain(cell) == from
                && field
                    .unit_at(cell)
                    .is_none_or(|unit| to.is_passable(unit.mover.flies))
        };
        let cells: Vec<_> = area.iter().copied().filter(changes).collect();
        for &cell in &cells {
            Arc::make_mut(&mut self.field.grid).set_terrain(cell, to);
        }
        if !cells.is_empty() {
            self.field.clear_hero_paths();
            self.outcomes
                .push(Outcome::TerrainChanged { cells, terrain: to });
        }
    }

    /// Turns the `solid` cells into walls, each as soon as nobody stands there, and restores the
    /// terrain of `bare` on cells that are no longer solid. Returns whether any cell changed.
    pub fn set_solid_cells(&mut self, solid: &BTreeSet<Cell>, bare: &Grid) -> bool {
        let field = &mut *self.field;
        let changes = solid.symmetric_difference(&field.solid_cells).copied();
        let changes: Vec<_> = changes
            .filter(|&cell| field.unit_at(cell).is_none())
            .collect();
        for &cell in &changes {
            let is_filled = !field.solid_cells.remove(&cell) && field.solid_cells.insert(cell);
            let terrain = if is_filled {
                Terrain::Wall
            } else {
                bare.terrain(cell)
            };
            Arc::make_mut(&mut field.grid).set_terrain(cell, terrain);
            field.history.lock(UndoLock::Trigger);
        }
        !changes.is_empty()
    }

    /// Gives a hero the solid cell beside it, whose holder is about to take the hero's own.
    pub fn trade_places_with_solid(&mut self, id: UnitId, cell: Cell, bare: &Grid) {
        self.field.solid_cells.remove(&cell);
        Arc::make_mut(&mut self.field.grid).set_terrain(cell, bare.terrain(cell));
        self.swap_into(id, cell);
    }

    /// Stops earlier moves from being undone, because they set off something that undoing would not
    /// put back.
    pub fn lock_undo(&mut self) {
        self.field.history.lock(UndoLock::Trigger);
    }

    pub(super) fn lay_trail(&mut self, cast: &SkillCast, status: &Id<Status>, rounds: u32) {
        let (laid_by, until) = (
            self.field[cast.user].side,
            self.field.now + Ticks::rounds(rounds),
        );
        let on_ground =
            |&cell: &Cell| cell != cast.at && self.field.grid.terrain(cell).is_passable(false);
        let cells: Vec<_> = line(cast.from, cast.at).filter(on_ground).collect();
        self.field
            .hazards
            .retain(|hazard| !cells.contains(&hazard.cell));
        self.field.hazards.extend(cells.iter().map(|&cell| Hazard {
            cell,
            status: status.clone(),
            rounds,
            laid_by,
            until,
        }));
        self.outcomes.push(Outcome::TrailLaid {
            cells: cells.clone(),
            status: status.clone(),
        });
        for id in units_in(self.field, &cells, |unit| unit.side != laid_by) {
            self.apply_hazards(id, &[self.field[id].cell()]);
        }
    }

    /// Gives a unit the status of a hazard that its body covers on any cell of `path`. However long
    /// a trail it crosses, it gets the status once.
    pub(in crate::tactics) fn apply_hazards(&mut self, id: UnitId, path: &[Cell]) {
        let unit = &self.field[id];
        let harmful = |hazard: &&Hazard| {
            hazard.laid_by != unit.side
                && !unit.mover.flies
                && path.iter().any(|&cell| hazard.is_under(unit, cell))
        };
        if let Some(hazard) = self.field.hazards.iter().find(harmful).cloned() {
            self.alert_on_hit(id);
            self.apply_status(id, &hazard.status, hazard.rounds);
            self.field.history.lock(UndoLock::Trigger);
        }
    }
}
