//! The five kinds of ground, and their glyphs in a level's map.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Terrain {
    Floor,
    Difficult,
    Water,
    Chasm,
    Wall,
}

impl Terrain {
    pub const ALL: [Self; 5] = [
        Self::Floor,
        Self::Difficult,
        Self::Water,
        Self::Chasm,
        Self::Wall,
    ];

    pub fn from_glyph(glyph: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|terrain| terrain.glyph() == glyph)
    }

    pub fn glyph(self) -> char {
        match self {
            Self::Floor => '.',
            Self::Difficult => ',',
            Self::Water => '~',
            Self::Chasm => '_',
            Self::Wall => '#',
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Difficult => "difficult ground",
            Self::Water => "deep water",
            Self::Chasm => "a chasm",
            Self::Wall => "a wall",
        }
    }

    pub fn carries(self, flies: bool) -> bool {
        match self {
            Self::Floor | Self::Difficult => true,
            Self::Water | Self::Chasm => flies,
            Self::Wall => false,
        }
    }
}
