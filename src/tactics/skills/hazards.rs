//! Hazards and terrain changes: what skills do to the ground, and what the ground does to units
//! that enter it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::SkillCast;
use super::targeting::units_in;
use crate::content::{Content, Id, Side, Status, StatusEffect};
use crate::grid::{Cell, Grid, Terrain, line};
use crate::step::Ticks;
use crate::tactics::turns::movement::UndoLock;
use crate::tactics::{ActiveStatus, Battlefield, Outcome, Resolver, Unit, UnitId};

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

    /// Returns a copy in which each object that is immune for good is a wall, if there is one.
    pub fn with_unbreakable_objects_as_walls(&self, content: &Content) -> Option<Self> {
        let is_a_ward = |status: &ActiveStatus| {
            status.is_lasting()
                && content.statuses[&status.id]
                    .effects
                    .contains(&StatusEffect::Immune)
        };
        let mut unbreakable = self
            .objects()
            .filter(|object| object.statuses.iter().any(is_a_ward))
            .peekable();
        let mut copy = unbreakable.peek().map(|_| self.clone())?;
        for object in unbreakable {
            copy.vacate(object.id);
            copy[object.id].health = 0;
            Arc::make_mut(&mut copy.grid).set_terrain(object.cell(), Terrain::Wall);
        }
        Some(copy)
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

    /// Raises or sinks the ground in `area`, with whoever stands on it. It spares the cells under a
    /// large unit or a platform, which must stay level.
    pub(super) fn change_height(&mut self, area: &[Cell], by: i8) {
        let field = &*self.field;
        let is_ground = |&cell: &Cell| {
            field.grid.terrain(cell).is_passable(false)
                && field.platform_on(cell).is_none()
                && field.unit_at(cell).is_none_or(|unit| unit.mover.size == 1)
        };
        let changed = |cell| {
            let height = field
                .grid
                .height(cell)
                .saturating_add_signed(by)
                .min(Grid::MAX_HEIGHT);
            (height != field.grid.height(cell)).then_some((cell, height))
        };
        let changes: Vec<_> = area
            .iter()
            .copied()
            .filter(is_ground)
            .filter_map(changed)
            .collect();
        for &(cell, height) in &changes {
            Arc::make_mut(&mut self.field.grid).set_height(cell, height);
        }
        if !changes.is_empty() {
            self.field.clear_hero_paths();
            self.outcomes.push(Outcome::HeightsChanged(changes));
        }
    }

    /// Stops earlier moves from being undone, because they set off something that undoing would not
    /// put back.
    pub fn lock_undo(&mut self) {
        self.field.history.lock(UndoLock::Trigger);
    }

    pub(super) fn lay_trail(&mut self, cast: &SkillCast, status: &Id<Status>, rounds: u32) {
        let (laid_by, until) = (
            self.field[cast.user].allegiance(),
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
        for id in units_in(self.field, &cells, |unit| !laid_by.is_with(unit.side)) {
            self.apply_hazards(id, &[self.field[id].cell()]);
        }
    }

    /// Gives a unit the status of a hazard that its body covers on any cell of `path`. However long
    /// a trail it crosses, it gets the status once.
    pub(in crate::tactics) fn apply_hazards(&mut self, id: UnitId, path: &[Cell]) {
        let unit = &self.field[id];
        let harmful = |hazard: &&Hazard| {
            !hazard.laid_by.is_with(unit.side)
                && !unit.mover.flies
                && path.iter().any(|&cell| hazard.is_under(unit, cell))
        };
        if let Some(hazard) = self.field.hazards.iter().find(harmful).cloned() {
            self.alert_on_hit(id);
            self.apply_status(id, &hazard.status, Some(hazard.rounds));
            self.field.history.lock(UndoLock::Trigger);
        }
    }
}
