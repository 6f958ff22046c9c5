//! A rectangle of a map's cells, which can be turned over before it is laid.

use crate::content::Piece;

/// One cell of a piece.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub glyph: char,
    pub height: char,
    /// The glyph of the floor model that a marker stands on, if it has one.
    pub floor: Option<char>,
    pub piece: &'a Piece,
}

impl Tile<'_> {
    /// Returns the tile as it goes on past its piece's edge, so that no river or wall can be walked round.
    pub fn continued(self) -> Self {
        let is_loose = self.glyph == Piece::KEG || self.piece.floors.contains_key(&self.glyph);
        Self {
            glyph: if is_loose || self.is_a_marker() {
                '.'
            } else {
                self.glyph
            },
            ..self
        }
    }

    pub fn is_a_marker(&self) -> bool {
        !self.piece.is_ground(self.glyph)
    }
}

/// Tiles by column, each of [`Piece::ROWS`].
pub(super) struct Patch<'a>(pub Vec<Vec<Tile<'a>>>);

impl<'a> Patch<'a> {
    /// Takes one piece of full height, or two lanes, of which the lower has the row that they share.
    pub fn of(pieces: &[&'a Piece]) -> Self {
        let tile = |x: usize, y: usize| {
            let (piece, y) = match (pieces, y.checked_sub(Piece::LANE_SIDE - 1)) {
                ([_, lower], Some(y)) => (*lower, y),
                _ => (pieces[0], y),
            };
            let at = |rows: &[String], x| rows.get(y)?.chars().nth(x);
            let beside = [x.wrapping_sub(1), x + 1].map(|x| at(&piece.map, x));
            Tile {
                glyph: at(&piece.map, x).unwrap_or('.'),
                height: at(&piece.heights, x).unwrap_or('0'),
                floor: (beside.into_iter().flatten()).find(|it| piece.floors.contains_key(it)),
                piece,
            }
        };
        let column = |x| (0..Piece::ROWS).map(|y| tile(x, y)).collect();
        Self((0..pieces[0].width()).map(column).collect())
    }

    pub fn mirror(&mut self) {
        self.0.reverse();
    }

    pub fn flip(&mut self) {
        self.0.iter_mut().for_each(|column| column.reverse());
    }

    /// Turns the side that faced the horde to the south, with open ground before it. A patch that is
    /// wider than it is high stays as it is.
    pub fn turn(&mut self) {
        let Some(spare) = Piece::ROWS.checked_sub(self.0.len()) else {
            return;
        };
        let (behind, last) = (spare / 4, self.0.len() - 1);
        let tile = |x: usize, y: usize| {
            let source = y.saturating_sub(behind).min(last);
            match self.0[source][x] {
                tile if source + behind == y => tile,
                tile => tile.continued(),
            }
        };
        let column = |x| (0..Piece::ROWS).map(|y| tile(x, y)).collect();
        self.0 = (0..Piece::ROWS).map(column).collect();
    }
}
