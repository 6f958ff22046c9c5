//! Lays pieces side by side between two borders, and settles what each leaves to chance.

use std::collections::BTreeMap;
use std::iter;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::layout::Layout;
use super::patch::{Patch, Tile};
use crate::content::{Id, Model, Piece};
use crate::grid::Cell;

/// How far the camp, the crossing and the field each lie to the south: in line, slanting, or bent.
const STAGGERS: [[usize; 3]; 9] = [
    [0, 0, 0],
    [0, 2, 4],
    [4, 2, 0],
    [0, 3, 6],
    [6, 3, 0],
    [0, 4, 4],
    [4, 0, 0],
    [0, 3, 0],
    [3, 0, 3],
];
/// The share of camps that are turned side-on to the horde.
const TURNED_PERCENT: u32 = 45;
/// A border adds this many rows to its side of the map, and bites as many as this into the pieces.
const BORDER_ROWS: usize = 2;

#[derive(Default)]
pub(super) struct Ground {
    pub map: Vec<String>,
    pub heights: Vec<String>,
    /// Each model with its cell, and whether it blocks that.
    pub props: Vec<(Id<Model>, Cell, bool)>,
    /// The cells of each marker, those nearest to the horde first.
    markers: BTreeMap<char, Vec<Cell>>,
    /// The cell that the horde comes from in the rear field.
    rear_entry: Option<Cell>,
}

/// One column of the map, before its chances are settled.
struct Column<'a> {
    tiles: Vec<Tile<'a>>,
    /// The rows that lie past the piece to the north and to the south.
    spare: [usize; 2],
    is_in_the_rear: bool,
}

impl Layout<'_> {
    /// Returns the columns from the party's side to the horde's, with `margins` rows added to the north and the south.
    fn columns(&self, margins: [usize; 2], rng: &mut Xoshiro256PlusPlus) -> Vec<Column<'_>> {
        let staggers = STAGGERS[rng.random_range(0..STAGGERS.len())];
        let mut camp = Patch::of(&[self.camp]);
        if rng.random_ratio(TURNED_PERCENT, 100) {
            if rng.random() {
                camp.flip();
            }
            camp.turn();
        }
        let behind = self.rear.map(|piece| {
            let mut rear = Patch::of(&[piece]);
            rear.mirror();
            (rear, staggers[0], true)
        });
        let ahead = [camp, Patch::of(&self.crossing), Patch::of(&[self.field])]
            .into_iter()
            .zip(staggers)
            .map(|(patch, stagger)| (patch, stagger, false));
        let most = staggers.into_iter().fold(0, usize::max);
        let mut columns = Vec::new();
        for (mut patch, stagger, is_in_the_rear) in behind.into_iter().chain(ahead) {
            if rng.random() {
                patch.flip();
            }
            let spare = [margins[0] + stagger, margins[1] + most - stagger];
            columns.extend(patch.0.into_iter().map(|own| {
                let [north, south] = [own[0], own[Piece::ROWS - 1]].map(Tile::continued);
                Column {
                    tiles: [vec![north; spare[0]], own, vec![south; spare[1]]].concat(),
                    spare,
                    is_in_the_rear,
                }
            }));
        }
        columns
    }
}

/// Covers one side of the map with a terrain, up to a winding line. `side` is 0 for the north, and 1 for the south.
fn add_border(columns: &mut [Column], side: usize, glyph: char, rng: &mut Xoshiro256PlusPlus) {
    let (mut depth, count) = (columns[0].spare[side], columns.len());
    // Each bay and each cape is several cells long, since a line that turned at every cell would be a saw.
    let reaches =
        iter::repeat_with(|| iter::repeat_n(rng.random_range(-2..=1i8), rng.random_range(3..=5)));
    for ((x, column), stray) in columns.iter_mut().enumerate().zip(reaches.flatten()) {
        let spare = column.spare[side];
        // The line bends in at the map's ends, which rounds its corners off.
        let bend = BORDER_ROWS.saturating_sub(x.min(count - 1 - x));
        let wanted = (spare + bend).saturating_add_signed(stray.into());
        // It moves by one row at a time, unless the piece would be lost.
        depth = wanted
            .clamp(depth.saturating_sub(1), depth + 1)
            .clamp(1, spare + BORDER_ROWS);
        let last = column.tiles.len() - 1;
        for step in 0..depth {
            let tile = &mut column.tiles[if side == 0 { step } else { last - step }];
            let is_plain =
                !tile.glyph.is_alphabetic() && !tile.piece.floors.contains_key(&tile.glyph);
            if step >= spare && !is_plain {
                break;
            }
            (tile.glyph, tile.height) = (glyph, '0');
        }
    }
}

impl Ground {
    /// Joins the pieces in their order or in its mirror image. Each may be upside down, and lie to one
    /// side of the others.
    pub fn of(layout: &Layout, rng: &mut Xoshiro256PlusPlus) -> Self {
        let margins = layout.borders.map(|it| it.map_or(0, |_| BORDER_ROWS));
        let mut columns = layout.columns(margins, rng);
        for (side, border) in layout.borders.into_iter().enumerate() {
            if let Some(glyph) = border {
                add_border(&mut columns, side, glyph, rng);
            }
        }
        let is_mirrored: bool = rng.random();
        if is_mirrored {
            columns.reverse();
        }
        let rows = vec![String::new(); columns[0].tiles.len()];
        let mut ground = Self {
            map: rows.clone(),
            heights: rows,
            ..Self::default()
        };
        for (column, x) in columns.iter().zip(0..) {
            for (y, &tile) in column.tiles.iter().enumerate() {
                let cell = Cell::new(x, y as i32);
                if column.is_in_the_rear && tile.glyph == Piece::ENTRIES[0] {
                    ground.rear_entry = Some(cell);
                }
                let tile = match column.is_in_the_rear && tile.is_a_marker() {
                    true => tile.continued(),
                    false => tile,
                };
                let terrain = ground.settle(tile, cell, rng);
                ground.map[y].push(terrain);
                ground.heights[y].push(tile.height);
            }
        }
        if !is_mirrored {
            ground
                .markers
                .values_mut()
                .for_each(|cells| cells.reverse());
        }
        ground
    }

    /// Notes what a tile stands for, and returns the terrain under it.
    fn settle(&mut self, tile: Tile, cell: Cell, rng: &mut Xoshiro256PlusPlus) -> char {
        let Tile { glyph, piece, .. } = tile;
        let floor = tile.floor.filter(|_| tile.is_a_marker()).unwrap_or(glyph);
        let blocking = piece.props.get(&glyph).map(|model| (model, true));
        let model = blocking.or(piece.floors.get(&floor).map(|model| (model, false)));
        self.props
            .extend(model.map(|(model, blocks)| (model.clone(), cell, blocks)));
        if tile.is_a_marker() || (glyph == Piece::KEG && rng.random()) {
            self.markers.entry(glyph).or_default().push(cell);
        }
        match Piece::CHANCES.iter().find(|(chance, _)| *chance == glyph) {
            _ if model.is_some() || glyph.is_alphabetic() => '.',
            Some((_, either)) => either[usize::from(rng.random::<bool>())],
            None => glyph,
        }
    }

    pub fn all(&self, marker: char) -> &[Cell] {
        self.markers.get(&marker).map_or(&[], Vec::as_slice)
    }

    /// Returns the two cells that the horde comes from.
    pub fn entries(&self) -> [Cell; 2] {
        let [first, second] = Piece::ENTRIES.map(|marker| self.at(marker));
        [first, self.rear_entry.unwrap_or(second)]
    }

    /// Returns the cell of a marker that validation has found in each piece of its role.
    pub fn at(&self, marker: char) -> Cell {
        self.all(marker)[0]
    }
}
