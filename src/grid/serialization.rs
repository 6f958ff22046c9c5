//! The saved form of a grid: rows of glyphs and digits, as in a level file.

use serde::{Deserialize, Serialize};

use super::RangeShape;
use super::{Cell, Edge, Grid, StepRules, Terrain};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rows", default, deny_unknown_fields)]
pub(super) struct GridRows {
    map: Vec<String>,
    heights: Vec<String>,
    #[serde(with = "SavedRules")]
    rules: StepRules,
    edge: Edge,
}

/// Saved step rules may lack a field, unlike a tuning's, because loading replaces them with the
/// level's.
#[derive(Serialize, Deserialize)]
#[serde(remote = "StepRules", deny_unknown_fields)]
struct SavedRules {
    #[serde(default)]
    straight: u32,
    #[serde(default)]
    diagonal: u32,
    #[serde(default)]
    cliff: u32,
    #[serde(default, skip_serializing_if = "is_a_disc")]
    shape: RangeShape,
}

fn is_a_disc(shape: &RangeShape) -> bool {
    *shape == RangeShape::Disc
}

/// The default grid is one cell of floor.
impl Default for GridRows {
    fn default() -> Self {
        Self::flat(vec![".".into()], StepRules::default())
    }
}

impl GridRows {
    pub fn flat(map: Vec<String>, rules: StepRules) -> Self {
        Self {
            map,
            heights: Vec::new(),
            rules,
            edge: Edge::default(),
        }
    }
}

impl Default for Grid {
    fn default() -> Self {
        GridRows::default().try_into().expect("one cell is a grid")
    }
}

impl From<Grid> for GridRows {
    fn from(grid: Grid) -> Self {
        let rows = |glyph: &dyn Fn(Cell) -> char| {
            let row = |y| (0..grid.size().x).map(|x| glyph(Cell::new(x, y))).collect();
            (0..grid.size().y).map(row).collect()
        };
        Self {
            map: rows(&|cell| grid.terrain(cell).glyph()),
            heights: rows(&|cell| char::from(b'0' + grid.height(cell))),
            rules: grid.rules(),
            edge: grid.edge(),
        }
    }
}

impl TryFrom<GridRows> for Grid {
    type Error = &'static str;

    fn try_from(rows: GridRows) -> Result<Self, Self::Error> {
        let width = rows.map.first().map_or(0, String::len);
        if width.max(rows.map.len()) > Self::MAX_SIDE {
            return Err("`map` has a side of more than 1,024 cells");
        }
        let is_even = rows.map.iter().all(|row| row.len() == width);
        let glyphs = rows.map.iter().flat_map(|row| row.chars());
        let terrain: Option<Vec<_>> = glyphs.map(Terrain::from_glyph).collect();
        let terrain = terrain
            .filter(|_| is_even && width > 0)
            .ok_or("`map` must be rows of terrain, all the same length")?;
        let digits = rows.heights.iter().flat_map(|row| row.chars());
        let heights: Option<Vec<_>> = digits.map(|it| Some(it.to_digit(10)? as u8)).collect();
        let mut heights = heights.ok_or("`heights` must be rows of digits")?;
        // Loading a save that lacks its heights takes them from the level.
        heights.resize(terrain.len(), 0);
        Ok(Self::bake(width, terrain, heights, rows.rules, rows.edge))
    }
}
