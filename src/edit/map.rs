//! Brushes for a level's rows of terrain and heights, and for its size.

use bevy::math::IVec2;

use super::schema::LEVEL;
use super::{RonNode, RonTree, quoted};
use crate::content::limits;
use crate::grid::{Cell, SIDES, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BrushValue {
    Terrain(Terrain),
    Height(u8),
}

impl BrushValue {
    fn field(self) -> &'static str {
        match self {
            Self::Terrain(_) => "map",
            Self::Height(_) => "heights",
        }
    }

    fn glyph(self) -> char {
        match self {
            Self::Terrain(terrain) => terrain.glyph(),
            Self::Height(height) => char::from(b'0' + height),
        }
    }
}

/// The terrain and the height of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ground {
    pub cell: Cell,
    pub terrain: Terrain,
    pub height: u8,
}

impl Ground {
    pub fn plain(cell: Cell) -> Self {
        Self {
            cell,
            terrain: Terrain::Floor,
            height: 0,
        }
    }
}

/// The characters of the rows of `map` or `heights`.
pub(super) struct GlyphRows(Vec<Vec<char>>);

impl GlyphRows {
    pub fn at(&mut self, cell: Cell) -> Option<&mut char> {
        self.0
            .get_mut(usize::try_from(cell.y).ok()?)?
            .get_mut(usize::try_from(cell.x).ok()?)
    }
}

pub(crate) fn rectangle(a: Cell, b: Cell) -> impl Iterator<Item = Cell> {
    let span = |a: i32, b: i32| a.min(b).max(0)..=a.max(b).min(limits::MAP_SIDE as i32);
    span(a.y, b.y).flat_map(move |y| span(a.x, b.x).map(move |x| Cell::new(x, y)))
}

impl RonTree {
    pub fn map_size(&self) -> IVec2 {
        let rows = self.row_nodes("map");
        IVec2::new(
            rows.first()
                .map_or(0, |row| row.word.trim().chars().count()) as i32,
            rows.len() as i32,
        )
    }

    /// Paints `cells`. Terrain never paints over a legend letter.
    pub fn paint(&mut self, value: BrushValue, cells: impl IntoIterator<Item = Cell>) {
        self.paint_each(
            value.field(),
            cells.into_iter().map(|cell| (cell, value.glyph())),
        );
    }

    fn paint_each(&mut self, field: &str, glyphs: impl Iterator<Item = (Cell, char)>) {
        let (mut rows, letters, mut has_changed) = (self.rows(field), self.legend(), false);
        for (cell, new) in glyphs {
            if let Some(glyph) = rows
                .at(cell)
                .filter(|glyph| field != "map" || !letters.contains(glyph))
            {
                has_changed |= std::mem::replace(glyph, new) != new;
            }
        }
        if has_changed {
            self.write_rows(field, rows);
        }
    }

    /// Flood-fills the cells that are like `start` and joined to it side by side.
    pub fn fill(&mut self, value: BrushValue, start: Cell) {
        let mut rows = self.rows(value.field());
        let Some(&mut like) = rows.at(start) else {
            return;
        };
        let (mut filled, mut open) = (Vec::new(), vec![start]);
        while let Some(cell) = open.pop() {
            if let Some(glyph) = rows.at(cell).filter(|glyph| **glyph == like) {
                *glyph = '\0';
                filled.push(cell);
                open.extend(SIDES.map(|side| cell + side));
            }
        }
        self.paint(value, filled);
    }

    /// Returns the ground of those of `cells` that are on the map.
    pub(super) fn ground_of(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Ground> {
        let (mut map, mut heights, legend) =
            (self.rows("map"), self.rows("heights"), self.legend());
        let ground = |cell: Cell| {
            let glyph = *map.at(cell)?;
            let under_a_letter =
                || Some(self.terrain_under(legend.iter().position(|&it| it == glyph)?));
            Some(Ground {
                cell,
                terrain: Terrain::from_glyph(glyph).or_else(under_a_letter)?,
                height: heights.at(cell).and_then(|it| it.to_digit(10)).unwrap_or(0) as u8,
            })
        };
        cells.into_iter().filter_map(ground).collect()
    }

    pub(super) fn set_ground(&mut self, ground: &[Ground]) {
        self.paint_each("map", ground.iter().map(|it| (it.cell, it.terrain.glyph())));
        self.paint_each(
            "heights",
            ground
                .iter()
                .map(|it| (it.cell, BrushValue::Height(it.height).glyph())),
        );
    }

    /// Moves one edge of the map out by `cells`, or in. Whatever is placed stays on its ground.
    pub fn move_edge(&mut self, side: IVec2, cells: i32) -> IVec2 {
        let size = self.map_size();
        let along = size.dot(side.abs());
        let grown = side.abs() * ((along + cells).clamp(1, limits::MAP_SIDE as i32) - along);
        let shift = if side.min_element() < 0 {
            grown
        } else {
            IVec2::ZERO
        };
        for field in ["map", "heights"] {
            if self.row_nodes(field).is_empty() || grown == IVec2::ZERO {
                continue;
            }
            let mut old = self.rows(field);
            let mut glyph = |cell: IVec2| {
                let nearest = cell.clamp(IVec2::ZERO, (size - 1).max(IVec2::ZERO));
                let glyph = old
                    .at(Cell::new(nearest.x, nearest.y))
                    .map_or('0', |glyph| *glyph);
                if nearest == cell || field == "heights" {
                    glyph
                } else {
                    Terrain::Floor.glyph()
                }
            };
            let rows = (0..size.y + grown.y).map(|y| {
                (0..size.x + grown.x)
                    .map(|x| glyph(IVec2::new(x, y) - shift))
                    .collect()
            });
            let rows = GlyphRows(rows.collect());
            // Rows come and go at the edge that moved, so that a comment stays beside its own.
            for _ in 0..grown.y.abs() {
                let nodes = self.row_nodes(field);
                let index = nodes[if shift.y == 0 { nodes.len() - 1 } else { 0 }]
                    .key
                    .parse::<usize>()
                    .unwrap_or(0);
                match grown.y > 0 {
                    true => drop(self.insert(field, index + usize::from(shift.y == 0), "\".\"")),
                    false if nodes.len() > 1 => self.remove(&format!("{field}.{index}")),
                    false => {}
                }
            }
            self.write_rows(field, rows);
        }
        self.move_positions(LEVEL, |place| Some(place.at + shift.as_vec2()));
        if self.get("area").is_some_and(|area| area.has_brackets) && shift != IVec2::ZERO {
            let offset = self
                .get("area.offset")
                .and_then(RonNode::point)
                .unwrap_or_default();
            self.set_point("area.offset", offset - shift.as_vec2());
        }
        shift
    }

    pub(super) fn legend(&self) -> Vec<char> {
        self.items("legend")
            .iter()
            .map(|entry| entry.label.chars().next().unwrap_or('\0'))
            .collect()
    }

    /// Returns a field's rows, without empty ones at the start and end.
    pub(super) fn row_nodes(&self, field: &str) -> &[RonNode] {
        let (rows, is_filled) = (self.items(field), |row: &RonNode| {
            !row.word.trim().is_empty()
        });
        &rows[rows.iter().position(is_filled).unwrap_or(0)
            ..rows.iter().rposition(is_filled).map_or(0, |last| last + 1)]
    }

    /// Returns a field's characters. Heights that are left out are all 0.
    pub(super) fn rows(&self, field: &str) -> GlyphRows {
        let size = self.map_size().as_uvec2();
        GlyphRows(match self.row_nodes(field) {
            [] => vec![vec!['0'; size.x as usize]; size.y as usize],
            rows => rows
                .iter()
                .map(|row| row.word.trim().chars().collect())
                .collect(),
        })
    }

    pub(super) fn write_rows(&mut self, field: &str, rows: GlyphRows) {
        let rows = rows.0.into_iter().map(String::from_iter);
        if self.row_nodes(field).is_empty() {
            let lines: String = rows
                .map(|row| format!("        {},\n", quoted(&row)))
                .collect();
            return self.set(field, &format!("[\n{lines}    ]"));
        }
        let changed = self
            .row_nodes(field)
            .iter()
            .zip(rows)
            .filter(|(node, row)| node.word.trim() != row);
        let splices = changed.map(|(node, row)| {
            (
                node.span.clone(),
                quoted(&node.word.replacen(node.word.trim(), &row, 1)),
            )
        });
        self.splice(splices.collect());
    }
}
