//! Which cells are joined at all, so that no search floods the map to find that there is no way.

use super::{Cell, DIRECTIONS, Grid, Mover};

pub(crate) struct Regions {
    width: i32,
    /// For each cell, the index of the first cell of its region.
    labels: Vec<u32>,
}

impl Regions {
    pub fn of(grid: &Grid, mover: Mover) -> Self {
        const UNSEEN: u32 = u32::MAX;

        let size = grid.size();
        let mut regions = Self {
            width: size.x,
            labels: vec![UNSEEN; size.element_product() as usize],
        };
        let mut open = Vec::new();
        for (label, first) in (0..).zip(grid.cells()) {
            open.push(first);
            while let Some(cell) = open.pop() {
                let index = regions.index(cell);
                if regions.labels[index] == UNSEEN {
                    regions.labels[index] = label;
                    // No corner is cut, so straight steps join all that any steps do.
                    let sides = (0..4).filter(|&side| grid.step_in(cell, side, mover).is_some());
                    open.extend(sides.map(|side| cell + DIRECTIONS[side]));
                }
            }
        }
        regions
    }

    /// For two cells on the map.
    pub fn joins(&self, a: Cell, b: Cell) -> bool {
        self.labels[self.index(a)] == self.labels[self.index(b)]
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }
}
