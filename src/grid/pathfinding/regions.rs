//! Connected regions of the grid, so that no search floods the map only to find that there is no
//! path.

use crate::grid::exits::directions_in;
use crate::grid::{Cell, DIRECTIONS, Grid, Mover};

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
                    // Corners cannot be cut, so straight steps connect every cell that diagonal
                    // ones do.
                    let sides = directions_in(grid.steps_out_of(cell, mover).legal & 0b1111);
                    open.extend(sides.map(|side| cell + DIRECTIONS[side]));
                }
            }
        }
        regions
    }

    /// Whether two cells are in one region. Both must be on the map.
    pub fn connects(&self, a: Cell, b: Cell) -> bool {
        self.labels[self.index(a)] == self.labels[self.index(b)]
    }

    /// Returns the function that gives the number of cells in the region of a cell on the map.
    pub fn size_at(&self) -> impl Fn(Cell) -> u32 {
        let sizes = self.sizes();
        move |cell| sizes[self.labels[self.index(cell)] as usize]
    }

    /// Returns a cell of the largest region.
    pub(super) fn largest(&self) -> Cell {
        let (_, first) = self.sizes().into_iter().zip(0..).max().unwrap_or_default();
        Cell::new(first % self.width, first / self.width)
    }

    /// Returns the number of cells that have each label.
    fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.labels.len()];
        for &label in &self.labels {
            sizes[label as usize] += 1;
        }
        sizes
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }
}
