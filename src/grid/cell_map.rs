//! A sparse map from cells to values, stored in square tiles.
//!
//! A crowd asks about neighbouring cells, which a hash map would scatter all over memory. A plain
//! array would be too large to clone for each preview.

use super::Cell;

const SIDE: usize = 8;

type Tile<T> = [Option<T>; SIDE * SIDE];

#[derive(Clone, Debug)]
pub(crate) struct CellMap<T> {
    /// Rows of tiles. Each row grows only as far as its last used tile.
    rows: Vec<Vec<Option<Box<Tile<T>>>>>,
}

impl<T> Default for CellMap<T> {
    fn default() -> Self {
        Self { rows: Vec::new() }
    }
}

impl<T: Copy> CellMap<T> {
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<T> {
        // A negative coordinate wraps to one that is too large.
        let (x, y) = (cell.x as u32 as usize, cell.y as u32 as usize);
        self.rows.get(y / SIDE)?.get(x / SIDE)?.as_ref()?[y % SIDE * SIDE + x % SIDE]
    }

    /// Sets the value of a cell on the map, and returns the old value.
    pub fn replace(&mut self, cell: Cell, value: Option<T>) -> Option<T> {
        let (x, y) = (cell.x as usize, cell.y as usize);
        let tile = grown_to(grown_to(&mut self.rows, y / SIDE), x / SIDE);
        let tile = tile.get_or_insert_with(|| Box::new([None; _]));
        std::mem::replace(&mut tile[y % SIDE * SIDE + x % SIDE], value)
    }
}

fn grown_to<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    items.resize_with(items.len().max(index + 1), T::default);
    &mut items[index]
}
