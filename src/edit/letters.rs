//! The legend's letters in a level's map.

use super::{RonTree, pair};
use crate::content::{Content, Side};
use crate::grid::{Cell, Terrain};

impl RonTree {
    /// Returns each legend letter in the map: its cell, and the index of its entry in the legend.
    pub fn letters(&self) -> Vec<(Cell, usize)> {
        let legend = self.legend();
        let rows = self
            .row_nodes("map")
            .iter()
            .zip(0..)
            .filter(|_| !legend.is_empty());
        let glyphs = rows.flat_map(|(row, y)| {
            row.word
                .trim()
                .chars()
                .zip(0..)
                .map(move |(glyph, x)| (Cell::new(x, y), glyph))
        });
        glyphs
            .filter_map(|(cell, glyph)| {
                Some((cell, legend.iter().position(|&letter| letter == glyph)?))
            })
            .collect()
    }

    /// Moves a legend letter, and leaves its entry's terrain behind. Without a `to`, the letter is
    /// only erased. Returns whether it moved.
    pub fn move_letter(&mut self, from: Cell, to: Option<Cell>) -> bool {
        let (mut rows, legend) = (self.rows("map"), self.legend());
        let Some(&mut letter) = rows.at(from) else {
            return false;
        };
        let Some(entry) = legend.iter().position(|&other| other == letter) else {
            return false;
        };
        match to.map(|to| rows.at(to).filter(|glyph| !legend.contains(glyph))) {
            Some(None) => return false,
            Some(Some(glyph)) => *glyph = letter,
            None => {}
        }
        if let Some(glyph) = rows.at(from) {
            *glyph = self.terrain_under(entry).glyph();
        }
        self.write_rows("map", rows);
        true
    }

    /// Draws the letter of a legend entry on a cell, and returns whether the cell had room for it.
    pub(super) fn draw_letter(&mut self, entry: usize, cell: Cell) -> bool {
        let (mut rows, legend) = (self.rows("map"), self.legend());
        let Some(glyph) = rows.at(cell).filter(|glyph| !legend.contains(glyph)) else {
            return false;
        };
        *glyph = legend[entry];
        self.write_rows("map", rows);
        true
    }

    pub(super) fn terrain_under(&self, entry: usize) -> Terrain {
        let on = self.root.word_at(&format!("legend.{entry}.on"));
        Terrain::ALL
            .into_iter()
            .find(|terrain| format!("{terrain:?}") == on)
            .unwrap_or(Terrain::Floor)
    }

    /// Replaces a letter with the entry that it stands for, so that it can differ from the others.
    /// Returns the entry's path.
    pub fn write_out_letter(&mut self, cell: Cell, content: &Content) -> Option<String> {
        let (_, index) = self.letters().into_iter().find(|&(at, _)| at == cell)?;
        let path = format!("legend.{index}");
        let entry = self.get(&path)?;
        let (mut fields, mut list) = (Vec::new(), None);
        if !entry.has_brackets {
            fields.push(format!("kind: {}", self.text_at(&path)?));
        }
        for field in entry
            .children
            .iter()
            .filter(|it| !matches!(it.key.as_str(), "on" | "side"))
        {
            let (key, own_list) = match field.key.as_str() {
                "prop" => ("model", Some("props")),
                "thing" => ("is", Some("things")),
                "prefab" => ("prefab", Some("place")),
                key => (key, None),
            };
            list = list.or(own_list);
            fields.push(format!(
                "{key}: {}",
                self.text_at(&format!("{path}.{}", field.key))?
            ));
        }
        let side = || {
            let sides = [Side::Party, Side::Ally, Side::Object, Side::Enemy];
            let given = sides
                .into_iter()
                .find(|side| format!("{side:?}") == entry.word_at("side"));
            let kind = entry.get("kind").unwrap_or(entry).word.as_str();
            given.or_else(|| Some(content.units.get(&kind.into())?.default_side()))
        };
        let list = list.or_else(|| side().map(Side::list))?;
        fields.insert(fields.len().min(1), format!("at: {}", pair(cell.centre())));
        self.move_letter(cell, None);
        Some(self.push(list, &format!("({})", fields.join(", "))))
    }
}
