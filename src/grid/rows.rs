//! A grid as a save writes it: in rows of glyphs and digits, as a level does.

use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, StepRules, Terrain};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rows {
    map: Vec<String>,
    heights: Vec<String>,
    #[serde(with = "SavedRules")]
    rules: StepRules,
    edge: Edge,
}

/// Unlike a tuning's, these may lack a field, since whoever restores a grid then takes its level's.
#[derive(Serialize, Deserialize)]
#[serde(remote = "StepRules", deny_unknown_fields)]
struct SavedRules {
    #[serde(default)]
    straight: u32,
    #[serde(default)]
    diagonal: u32,
    #[serde(default)]
    cliff: u32,
}

/// One cell of floor.
impl Default for Rows {
    fn default() -> Self {
        Self::level(vec![".".into()], StepRules::default())
    }
}

impl Rows {
    pub fn level(map: Vec<String>, rules: StepRules) -> Self {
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
        Rows::default().try_into().expect("one cell is a grid")
    }
}

impl From<Grid> for Rows {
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

impl TryFrom<Rows> for Grid {
    type Error = &'static str;

    fn try_from(rows: Rows) -> Result<Self, Self::Error> {
        let width = rows.map.first().map_or(0, String::len);
        if width.max(rows.map.len()) > Self::LONGEST_SIDE {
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
        // Heights never change, so whoever restores a grid takes its level's for any that are lacking.
        heights.resize(terrain.len(), 0);
        Ok(Self::bake(width, terrain, heights, rows.rules, rows.edge))
    }
}
