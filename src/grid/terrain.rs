//! The five kinds of ground, and their glyphs in a level's map.

use serde::{Deserialize, Serialize};

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Terrain {
    /// Plain floor, written `.` in a level's map.
    Floor,
    /// Difficult ground, written `,`. A walker pays double to enter it.
    Difficult,
    /// Deep water, written `~`. Only a flyer crosses it.
    Water,
    /// A chasm, written `_`. Only a flyer crosses it.
    Chasm,
    /// A wall, written `#`. Nothing crosses it or sees through it.
    Wall,
}

impl Terrain {
    pub(crate) const ALL: [Self; 5] = [
        Self::Floor,
        Self::Difficult,
        Self::Water,
        Self::Chasm,
        Self::Wall,
    ];

    pub(crate) fn from_glyph(glyph: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|terrain| terrain.glyph() == glyph)
    }

    /// Returns the character that stands for this terrain in a level's map.
    pub fn glyph(self) -> char {
        match self {
            Self::Floor => '.',
            Self::Difficult => ',',
            Self::Water => '~',
            Self::Chasm => '_',
            Self::Wall => '#',
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Difficult => "difficult ground",
            Self::Water => "deep water",
            Self::Chasm => "a chasm",
            Self::Wall => "a wall",
        }
    }

    pub(crate) fn is_passable(self, flies: bool) -> bool {
        match self {
            Self::Floor | Self::Difficult => true,
            Self::Water | Self::Chasm => flies,
            Self::Wall => false,
        }
    }
}
