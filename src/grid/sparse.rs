//! A value for some cells, kept in square tiles.
//!
//! A crowd asks about neighbouring cells, which a hash map would scatter all over memory. A plain
//! array would be too large to clone for each preview.

use super::Cell;

const SIDE: usize = 8;

type Tile<T> = [Option<T>; SIDE * SIDE];

#[derive(Clone, Debug)]
pub(crate) struct CellMap<T> {
    /// Rows of tiles, each only as long as it has had to be.
    rows: Vec<Vec<Option<Box<Tile<T>>>>>,
}

impl<T> Default for CellMap<T> {
    fn default() -> Self {
        Self { rows: Vec::new() }
    }
}

impl<T: Copy> CellMap<T> {
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<T> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        self.rows.get(y / SIDE)?.get(x / SIDE)?.as_ref()?[y % SIDE * SIDE + x % SIDE]
    }

    /// For a cell on the map. Gives what was there.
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
