//! Lays pieces end to end, and settles what each leaves to chance.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::content::{Id, Model, Piece};
use crate::grid::Cell;

/// How far the camp, the crossing and the field each lie to one side: in line, slanting, or bent.
const STAGGERS: [[usize; 3]; 8] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 2, 4],
    [4, 2, 0],
    [0, 3, 3],
    [3, 0, 0],
    [0, 3, 0],
    [3, 0, 3],
];

/// The way from the party to the horde. It is never south, where the horde would hide the party.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    East,
    West,
    North,
}

pub(super) struct Ground {
    pub heading: Heading,
    pub map: Vec<String>,
    pub heights: Vec<String>,
    /// Each model with its cell, and whether it blocks that.
    pub props: Vec<(Id<Model>, Cell, bool)>,
    /// The cells of each marker, those nearest to the horde first.
    markers: BTreeMap<char, Vec<Cell>>,
}

/// One column of a piece as it is written: a slice across the way from the party to the horde.
struct Slice<'a> {
    piece: &'a Piece,
    column: usize,
    stagger: usize,
    is_flipped: bool,
}

impl Slice<'_> {
    /// Returns a glyph and its height. The piece's edge goes on past its rows, so that no river or
    /// wall can be walked round.
    fn at(&self, across: usize) -> (char, char) {
        let last = Piece::ROWS - 1;
        let row = across.saturating_sub(self.stagger).min(last);
        let is_past_the_edge = row + self.stagger != across;
        let row = if self.is_flipped { last - row } else { row };
        let glyph = |rows: &[String]| rows.get(row)?.chars().nth(self.column);
        let ground =
            glyph(&self.piece.map).filter(|&it| !is_past_the_edge || self.piece.is_ground(it));
        (
            ground.unwrap_or('.'),
            glyph(&self.piece.heights).unwrap_or('0'),
        )
    }
}

impl Ground {
    /// Joins a camp, a crossing and a field, with a heading and a stagger at random.
    pub fn of(pieces: [&Piece; 3], rng: &mut Xoshiro256PlusPlus) -> Self {
        let staggers = STAGGERS[rng.random_range(0..STAGGERS.len())];
        let heading = [Heading::East, Heading::West, Heading::North][rng.random_range(0..3usize)];
        let mut slices = Vec::new();
        for (piece, stagger) in pieces.into_iter().zip(staggers) {
            let is_flipped = rng.random();
            let columns = 0..piece.map[0].chars().count();
            slices.extend(columns.map(|column| Slice {
                piece,
                column,
                stagger,
                is_flipped,
            }));
        }
        let (length, breadth) = (
            slices.len(),
            Piece::ROWS + staggers.into_iter().fold(0, usize::max),
        );
        let (width, height) = match heading {
            Heading::East | Heading::West => (length, breadth),
            Heading::North => (breadth, length),
        };
        let mut ground = Self {
            heading,
            map: vec![String::new(); height],
            heights: vec![String::new(); height],
            props: Vec::new(),
            markers: BTreeMap::new(),
        };
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let (slice, across) = match heading {
                Heading::East => (&slices[x], y),
                Heading::West => (&slices[length - 1 - x], y),
                Heading::North => (&slices[length - 1 - y], x),
            };
            let (glyph, level) = slice.at(across);
            let terrain = ground.settle(slice.piece, glyph, Cell::new(x as i32, y as i32), rng);
            ground.map[y].push(terrain);
            ground.heights[y].push(level);
        }
        for cells in ground.markers.values_mut() {
            cells.sort_by_key(|cell| match heading {
                Heading::East => -cell.x,
                Heading::West => cell.x,
                Heading::North => cell.y,
            });
        }
        ground
    }

    /// Notes what a glyph stands for, and returns the terrain under it.
    fn settle(
        &mut self,
        piece: &Piece,
        glyph: char,
        cell: Cell,
        rng: &mut Xoshiro256PlusPlus,
    ) -> char {
        let blocking = piece.props.get(&glyph).map(|model| (model, true));
        if let Some((model, blocks)) =
            blocking.or(piece.floors.get(&glyph).map(|model| (model, false)))
        {
            self.props.push((model.clone(), cell, blocks));
        } else if let Some((_, either)) = Piece::CHANCES.iter().find(|(chance, _)| *chance == glyph)
        {
            return either[usize::from(rng.random::<bool>())];
        } else if !glyph.is_alphabetic() {
            return glyph;
        } else if glyph != Piece::KEG || rng.random() {
            self.markers.entry(glyph).or_default().push(cell);
        }
        '.'
    }

    pub fn all(&self, marker: char) -> &[Cell] {
        self.markers.get(&marker).map_or(&[], Vec::as_slice)
    }

    /// Returns the cell of a marker that validation has found in each piece of its role.
    pub fn at(&self, marker: char) -> Cell {
        self.all(marker)[0]
    }
}
