//! Chooses the pieces and the borders that a map is made of.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Generator;
use super::battle::{BattlePlan, Signature};
use crate::content::{Content, Piece, PieceRole};

/// The share of crossings that are two lanes, which have far more pairings than there are whole ones.
const LANES_PERCENT: u32 = 55;

pub(super) struct Layout<'a> {
    pub camp: &'a Piece,
    /// One piece of full height, or two lanes.
    pub crossing: Vec<&'a Piece>,
    pub field: &'a Piece,
    /// A second field, which lies behind the camp and faces it.
    pub rear: Option<&'a Piece>,
    /// The terrain glyphs of the north and the south border.
    pub borders: [Option<char>; 2],
}

/// What has been chosen for a map so far.
#[derive(Default)]
struct Chosen<'a> {
    pieces: Vec<&'a Piece>,
    borders: Vec<char>,
}

impl Chosen<'_> {
    /// Whether the map can take a terrain. It never has both water and a chasm, since a lake beside a drop
    /// would seem to hang in the air.
    fn allows(&self, terrain: char) -> bool {
        let has = |it| self.borders.contains(&it) || self.pieces.iter().any(|p| p.may_have(it));
        match terrain {
            '~' => !has('_'),
            '_' => !has('~'),
            _ => true,
        }
    }

    fn suits(&self, piece: &Piece) -> bool {
        let is_allowed = |terrain| !piece.may_have(terrain) || self.allows(terrain);
        ['~', '_'].into_iter().all(is_allowed) && self.pieces.iter().all(|it| it.id != piece.id)
    }
}

impl Generator {
    /// Chooses a map's parts, and if it can, pieces that no battle which was `made` before has used.
    pub(super) fn layout<'a>(
        &mut self,
        content: &'a Content,
        plan: &BattlePlan,
        made: &[Signature],
    ) -> Result<Layout<'a>, String> {
        let mut chosen = Chosen::default();
        let camp = self.piece(content, PieceRole::Camp, made, &mut chosen)?;
        // The borders come before the other pieces, so that a coast mostly has its sea.
        let borders = [(); 2].map(|()| {
            let glyph = plan.region.borders.choose(&mut self.rng).copied();
            let border = glyph.filter(|&it| it != '.' && chosen.allows(it));
            chosen.borders.extend(border);
            border
        });
        let middle = match self.rng.random_ratio(LANES_PERCENT, 100) {
            true => &[PieceRole::Lane; 2][..],
            false => &[PieceRole::Crossing],
        };
        let is_surrounded = self.rng.random_ratio(plan.mission.surrounded, 100);
        let mut piece = |role| self.piece(content, role, made, &mut chosen);
        Ok(Layout {
            camp,
            crossing: (middle.iter().copied().map(&mut piece)).collect::<Result<_, _>>()?,
            field: piece(PieceRole::Field)?,
            rear: is_surrounded.then(|| piece(PieceRole::Field)).transpose()?,
            borders,
        })
    }

    /// Picks a piece that suits the map and that no battle has used, or else one that suits it, or else any.
    fn piece<'a>(
        &mut self,
        content: &'a Content,
        role: PieceRole,
        made: &[Signature],
        chosen: &mut Chosen<'a>,
    ) -> Result<&'a Piece, String> {
        let all = || content.pieces.iter().filter(|it| it.is == role);
        let suited = || all().filter(|piece| chosen.suits(piece));
        let is_fresh = |piece: &&Piece| !made.iter().any(|it| it.layout.contains(&piece.id));
        let piece = self
            .pick(suited().filter(is_fresh), "piece")
            .or_else(|_| self.pick(suited(), "piece"))
            .or_else(|_| self.pick(all(), "piece"))?;
        chosen.pieces.push(piece);
        Ok(piece)
    }
}
