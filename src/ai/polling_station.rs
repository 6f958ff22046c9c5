//! The polling station: an index of leaders or heroes that is built once for a whole pass over the
//! horde, so that no enemy scans the field by itself.

use bevy::math::IVec2;
use bevy::platform::collections::HashMap;

use crate::content::Content;
use crate::grid::{Cell, Grid, in_disc};
use crate::tactics::{Battlefield, Unit, UnitId};

/// The side of a square of cells that shares a list of leaders.
const DISTRICT: i32 = 16;

#[derive(Default)]
pub(crate) struct PollingStation {
    leaders: HashMap<IVec2, Vec<(UnitId, Cell)>>,
    heroes: Vec<Cell>,
}

impl PollingStation {
    /// Indexes the heroes and allies. In turns a move takes no time, so a hero is also on each cell that it
    /// has just passed through.
    pub fn of_heroes(field: &Battlefield) -> Self {
        Self {
            heroes: field.defender_cells_this_step().collect(),
            ..Self::default()
        }
    }

    pub fn of_leaders(field: &Battlefield, content: &Content) -> Self {
        let mut station = Self::default();
        for leader in field
            .enemies()
            .filter(|unit| unit.is_leader() && unit.brain(content).is_some())
        {
            station.register(leader);
        }
        station
    }

    pub fn register(&mut self, leader: &Unit) {
        self.leaders
            .entry(district(leader.cell()))
            .or_default()
            .push((leader.id, leader.cell()));
    }

    /// Finds the nearest leader that is within `range` of `cell`, and in sight of it.
    pub fn nearest_leader(&self, grid: &Grid, cell: Cell, range: u32) -> Option<UnitId> {
        let reach = IVec2::splat(range as i32);
        let (low, high) = (district(cell + -reach), district(cell + reach));
        let districts =
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        districts
            .filter_map(|district| self.leaders.get(&district))
            .flatten()
            .filter(|&&(_, at)| grid.is_around(cell, range, at))
            .min_by_key(|&&(id, at)| (at.distance_squared(cell), id))
            .map(|&(id, _)| id)
    }

    /// Returns the cells of the heroes within `range` of `unit`, nearest first. Walls are ignored.
    pub fn heroes_near(&self, unit: &Unit, range: u32) -> impl Iterator<Item = Cell> {
        let near = self
            .heroes
            .iter()
            .copied()
            .filter(|&hero| in_disc(hero - unit.part_nearest(hero), range));
        let mut near: Vec<_> = near.collect();
        near.sort_by_key(|hero| hero.distance_squared(unit.cell()));
        near.into_iter()
    }
}

fn district(cell: Cell) -> IVec2 {
    IVec2::new(cell.x, cell.y).div_euclid(IVec2::splat(DISTRICT))
}
