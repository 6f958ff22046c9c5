//! Lays pieces side by side, and settles what each leaves to chance.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::content::{Id, Model, Piece};
use crate::grid::Cell;

#[derive(Default)]
pub(super) struct Ground {
    pub map: [String; Piece::ROWS],
    pub heights: [String; Piece::ROWS],
    /// Each model with its cell, and whether it blocks that.
    pub props: Vec<(Id<Model>, Cell, bool)>,
    /// The cells of each marker, those nearest to the horde first.
    markers: BTreeMap<char, Vec<Cell>>,
}

impl Ground {
    /// Joins the pieces in their order or in its mirror image. Each may be turned upside down.
    pub fn of(pieces: [&Piece; 3], rng: &mut Xoshiro256PlusPlus) -> Self {
        let mut columns: Vec<(&Piece, [(char, char); Piece::ROWS])> = Vec::new();
        for piece in pieces {
            let is_flipped: bool = rng.random();
            let glyph = |rows: &[String], x: usize, y: usize| {
                rows.get(if is_flipped { Piece::ROWS - 1 - y } else { y })?
                    .chars()
                    .nth(x)
            };
            columns.extend((0..piece.map[0].chars().count()).map(|x| {
                let cell = |y| {
                    (
                        glyph(&piece.map, x, y).unwrap_or('.'),
                        glyph(&piece.heights, x, y).unwrap_or('0'),
                    )
                };
                (piece, std::array::from_fn(cell))
            }));
        }
        let is_mirrored: bool = rng.random();
        if is_mirrored {
            columns.reverse();
        }
        let mut ground = Self::default();
        for ((piece, column), x) in columns.into_iter().zip(0..) {
            for ((glyph, height), y) in column.into_iter().zip(0..) {
                let terrain = ground.settle(piece, glyph, Cell::new(x, y), rng);
                ground.map[y as usize].push(terrain);
                ground.heights[y as usize].push(height);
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
