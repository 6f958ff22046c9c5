//! Lays pieces side by side, and settles what each leaves to chance.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::content::{Id, Model, Piece};
use crate::grid::Cell;

/// How far the camp, the crossing and the field each lie to the south: in line, slanting, or bent.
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

/// The marker of the cell that the horde comes from in a field behind the camp. No piece has it.
const REAR: char = 'Ω';

pub(super) struct Ground {
    pub map: Vec<String>,
    pub heights: Vec<String>,
    /// Each model with its cell, and whether it blocks that.
    pub props: Vec<(Id<Model>, Cell, bool)>,
    /// The cells of each marker, those nearest to the horde first.
    markers: BTreeMap<char, Vec<Cell>>,
}

/// One piece of full height, or two lanes.
pub(super) type Block<'a> = &'a [&'a Piece];

/// One column of a block, as it is laid.
struct Column<'a> {
    block: Block<'a>,
    x: usize,
    stagger: usize,
    is_flipped: bool,
    is_behind_the_camp: bool,
}

impl Column<'_> {
    /// Returns a glyph, its height and its piece. The block's edge goes on past its rows, so that no
    /// river or wall can be walked round.
    fn at(&self, y: usize) -> (char, char, &Piece) {
        let last = Piece::ROWS - 1;
        let row = y.saturating_sub(self.stagger).min(last);
        let is_past_the_edge = row + self.stagger != y;
        let row = if self.is_flipped { last - row } else { row };
        let (piece, row) = match (self.block, row.checked_sub(Piece::LANE_SIDE - 1)) {
            ([_, lower], Some(row)) => (*lower, row),
            _ => (self.block[0], row),
        };
        let glyph = |rows: &[String]| rows.get(row)?.chars().nth(self.x);
        let ground = match glyph(&piece.map).unwrap_or('.') {
            it if piece.is_ground(it) => it,
            _ if is_past_the_edge => '.',
            it if self.is_behind_the_camp && it == Piece::ENTRIES[0] => REAR,
            _ if self.is_behind_the_camp => '.',
            marker => marker,
        };
        (ground, glyph(&piece.heights).unwrap_or('0'), piece)
    }
}

impl Ground {
    /// Joins the blocks in their order or in its mirror image. Each may be turned upside down, and
    /// lie to one side of the others. A `rear` field lies behind the camp, and faces it.
    pub fn of(blocks: [Block; 3], rear: Option<Block>, rng: &mut Xoshiro256PlusPlus) -> Self {
        let staggers = STAGGERS[rng.random_range(0..STAGGERS.len())];
        let behind = rear.map(|block| (block, staggers[0], true));
        let ahead = blocks
            .into_iter()
            .zip(staggers)
            .map(|(block, stagger)| (block, stagger, false));
        let mut columns = Vec::new();
        for (block, stagger, is_behind_the_camp) in behind.into_iter().chain(ahead) {
            let (is_flipped, width) = (rng.random(), block[0].width());
            columns.extend((0..width).map(|x| Column {
                block,
                x: if is_behind_the_camp { width - 1 - x } else { x },
                stagger,
                is_flipped,
                is_behind_the_camp,
            }));
        }
        let is_mirrored: bool = rng.random();
        if is_mirrored {
            columns.reverse();
        }
        let rows = Piece::ROWS + staggers.into_iter().fold(0, usize::max);
        let mut ground = Self {
            map: vec![String::new(); rows],
            heights: vec![String::new(); rows],
            props: Vec::new(),
            markers: BTreeMap::new(),
        };
        for (column, x) in columns.iter().zip(0..) {
            for y in 0..rows {
                let (glyph, height, piece) = column.at(y);
                let terrain = ground.settle(piece, glyph, Cell::new(x, y as i32), rng);
                ground.map[y].push(terrain);
                ground.heights[y].push(height);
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

    /// Returns the two cells that the horde comes from.
    pub fn entries(&self) -> [Cell; 2] {
        let [first, second] = Piece::ENTRIES.map(|marker| self.at(marker));
        [first, self.all(REAR).first().copied().unwrap_or(second)]
    }

    /// Returns the cell of a marker that validation has found in each piece of its role.
    pub fn at(&self, marker: char) -> Cell {
        self.all(marker)[0]
    }
}
