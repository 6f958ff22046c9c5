//! A piece of a generated battle's map. A camp, a crossing and a field are laid side by side.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Model, UnitKind};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Piece {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub is: PieceRole,
    /// The nouns that a battle's name may end in. A field needs none.
    #[serde(default)]
    pub names: Vec<String>,
    /// A sentence for the briefing.
    #[serde(default)]
    pub about: String,
    pub map: Vec<String>,
    #[serde(default)]
    pub heights: Vec<String>,
    /// The model of each letter that blocks its cell.
    #[serde(default)]
    pub props: BTreeMap<char, Id<Model>>,
    /// The model of each letter that is walked over.
    #[serde(default)]
    pub floors: BTreeMap<char, Id<Model>>,
    /// The kinds of enemy that put this ground to the test.
    #[serde(default)]
    pub foes: Vec<Id<UnitKind>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum PieceRole {
    /// The ground that the party begins on.
    Camp,
    /// What lies between the party and the horde.
    Crossing,
    /// Half of a crossing. Two are laid one above the other, and give two unlike ways across.
    Lane,
    /// The ground that the horde comes from.
    Field,
}

impl Piece {
    pub const ROWS: usize = 13;
    /// A lane is this many cells each way. Two share a row, and so fill [`Self::ROWS`].
    pub const LANE_SIDE: usize = 7;
    const MAX_COLUMNS: usize = 24;
    pub const HERO: char = 'P';
    /// The cell that the party holds, or that its shrine or its charge stands on.
    pub const GOAL: char = 'G';
    /// Where enemies come from behind the party.
    pub const FLANK: char = 'F';
    pub const ENTRIES: [char; 2] = ['A', 'B'];
    /// Where a boss begins, or else the vanguard. It is ahead of the horde, which would keep them out of the fight.
    pub const LEADER: char = 'L';
    pub const EXIT: char = 'X';
    pub const KEG: char = 'k';
    /// Each of these glyphs is one of two, at random.
    pub const CHANCES: [(char, [char; 2]); 4] = [
        ('?', ['#', '.']),
        (';', [',', '.']),
        ('\'', ['~', ',']),
        (':', ['_', '.']),
    ];
    const TERRAIN: &str = ".,~_#";
}

impl PieceRole {
    /// Returns the markers that such a piece has, each as often as it must be there.
    fn markers(self) -> Vec<char> {
        match self {
            Self::Camp => [[Piece::HERO; 4].as_slice(), &[Piece::GOAL, Piece::FLANK]].concat(),
            Self::Crossing | Self::Lane => Vec::new(),
            Self::Field => [Piece::ENTRIES.as_slice(), &[Piece::LEADER, Piece::EXIT]].concat(),
        }
    }
}

impl Definition for Piece {
    const NOUN: &str = "piece";
    const ROLE: AssetRole = AssetRole::Template;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.require(
            self.is == PieceRole::Field || !self.names.is_empty(),
            "names",
            "a piece needs a name",
        );
        content.units.resolve_each(&self.foes, "foes", report);
        for (field, models) in [("props", &self.props), ("floors", &self.floors)] {
            for model in models.values() {
                content.models.resolve(model, field, report);
            }
        }
        let width = self.width();
        let (height, widths, length) = if self.is == PieceRole::Lane {
            (
                Self::LANE_SIDE,
                Self::LANE_SIDE..=Self::LANE_SIDE,
                "exactly",
            )
        } else {
            (Self::ROWS, 1..=Self::MAX_COLUMNS, "at most")
        };
        let has_the_shape = |rows: &[String]| {
            rows.len() == height && rows.iter().all(|row| row.chars().count() == width)
        };
        let rule = format!(
            "a {:?} has {height} rows of one length, which is {length} {}",
            self.is,
            widths.end()
        );
        report.require(
            has_the_shape(&self.map) && widths.contains(&width),
            "map",
            &rule,
        );
        let are_digits = self.heights.concat().chars().all(|it| it.is_ascii_digit());
        report.require(
            self.heights.is_empty() || (has_the_shape(&self.heights) && are_digits),
            "heights",
            "these are rows of digits, in the shape of `map`",
        );
        let mut lacking = self.is.markers();
        for (y, row) in self.map.iter().enumerate() {
            for (x, glyph) in row
                .chars()
                .enumerate()
                .filter(|&(_, it)| !self.is_ground(it))
            {
                match lacking.iter().position(|&marker| marker == glyph) {
                    Some(i) => _ = lacking.remove(i),
                    None => {
                        let fault = format!("a {:?} has no use for this `{glyph}`", self.is);
                        report.error_in_string(format!("map.{y}"), x, fault);
                    }
                }
            }
        }
        if let Some(marker) = lacking.first() {
            report.error("map", format!("this {:?} lacks a `{marker}`", self.is));
        }
    }
}

impl Piece {
    pub fn width(&self) -> usize {
        self.map.first().map_or(0, |row| row.chars().count())
    }

    /// Whether the piece has a terrain, or leaves a cell to a chance of it.
    pub fn may_have(&self, terrain: char) -> bool {
        let chances = Self::CHANCES.iter().filter(|it| it.1.contains(&terrain));
        let mut glyphs = chances.map(|&(glyph, _)| glyph).chain([terrain]);
        glyphs.any(|glyph| self.map.iter().any(|row| row.contains(glyph)))
    }

    /// Whether a glyph may stand anywhere, and any number of times.
    pub fn is_ground(&self, glyph: char) -> bool {
        let is_a_marker = [PieceRole::Camp, PieceRole::Field]
            .iter()
            .any(|role| role.markers().contains(&glyph));
        let is_a_model = self.props.contains_key(&glyph) || self.floors.contains_key(&glyph);
        Self::TERRAIN.contains(glyph)
            || glyph == Self::KEG
            || Self::CHANCES.iter().any(|&(chance, _)| chance == glyph)
            || (is_a_model && !is_a_marker)
    }
}
