//! Reads a level's rows of glyphs and digits.

use std::collections::BTreeSet;

use bevy::math::IVec2;

use super::file::LevelFile;
use super::shaping::MapCanvas;
use crate::content::read::Report;
use crate::content::{Content, check_step_rules, limits};
use crate::grid::{StepRules, Terrain};

/// Reads the map and heights. A map with mistakes still gives a canvas where possible, so that the
/// units can be checked too.
pub(super) fn read_canvas(file: &LevelFile, report: &mut Report) -> Option<MapCanvas> {
    let map = MapRows::new("map", &file.map);
    let (width, height) = (map.median_width(), map.rows.len());
    if width == 0 {
        report.error("map", "the map has no rows");
        return None;
    }
    if width.max(height) > limits::MAP_SIDE {
        let side = limits::MAP_SIDE;
        report.error(
            "map",
            format!("the map is {width} × {height}; the limit is {side} × {side}"),
        );
        return None;
    }

    let glyphs =
        "use `.` floor, `,` difficult, `~` water, `_` chasm or `#` wall, or put it in the `legend`";
    let terrain = map.cells(width, Terrain::from_glyph, Terrain::Floor, glyphs, report);
    let mut heights = vec![0; terrain.len()];
    if let Some(rows) = file
        .heights
        .as_deref()
        .map(|rows| MapRows::new("heights", rows))
    {
        if rows.rows.len() == height {
            let digit = |glyph: char| Some(glyph.to_digit(10)? as u8);
            heights = rows.cells(width, digit, 0, "use a digit from 0 to 9", report);
        } else {
            report.error(
                "heights",
                format!(
                    "`heights` needs {height} rows like the map, but has {}",
                    rows.rows.len()
                ),
            );
        }
    }
    Some(MapCanvas {
        size: IVec2::new(width as i32, height as i32),
        terrain,
        heights,
        under_props: BTreeSet::new(),
    })
}

pub(super) fn step_rules(file: &LevelFile, content: &Content, report: &mut Report) -> StepRules {
    let usual = content.tuning().rules;
    let rules = StepRules {
        straight: file.rules.straight.unwrap_or(usual.straight),
        diagonal: file.rules.diagonal.unwrap_or(usual.diagonal),
        cliff: file.rules.cliff.unwrap_or(usual.cliff),
        shape: file.rules.shape.unwrap_or(usual.shape),
    };
    if check_step_rules(rules, report) {
        rules
    } else {
        usual
    }
}

/// The rows of `map` or `heights`, without empty ones at the start and end.
pub(super) struct MapRows<'a> {
    field: &'static str,
    pub skipped: usize,
    rows: &'a [String],
}

impl<'a> MapRows<'a> {
    pub fn new(field: &'static str, rows: &'a [String]) -> Self {
        let filled = |row: &String| !row.trim().is_empty();
        let skipped = rows.iter().position(filled).unwrap_or(0);
        let end = rows.iter().rposition(filled).map_or(0, |last| last + 1);
        Self {
            field,
            skipped,
            rows: &rows[skipped..end],
        }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.median_width() as i32, self.rows.len() as i32)
    }

    /// Returns the median width, so that the odd row is blamed even when it is the first.
    fn median_width(&self) -> usize {
        let mut widths: Vec<usize> = self
            .rows
            .iter()
            .map(|row| row.trim().chars().count())
            .collect();
        widths.sort_unstable();
        widths.get(widths.len() / 2).copied().unwrap_or(0)
    }

    fn cells<T: Copy>(
        &self,
        width: usize,
        read: impl Fn(char) -> Option<T>,
        fallback: T,
        help: &str,
        report: &mut Report,
    ) -> Vec<T> {
        let mut cells = Vec::with_capacity(width * self.rows.len());
        for (y, written) in self.rows.iter().enumerate() {
            let path = format!("{}.{}", self.field, self.skipped + y);
            let (row, indent) = (
                written.trim(),
                written.chars().take_while(|c| c.is_whitespace()).count(),
            );
            let length = row.chars().count();
            if length != width {
                report.error(
                    &path,
                    format!(
                        "this row of `{}` has {length} cells, but the map is {width} wide",
                        self.field
                    ),
                );
            }
            let mut named = Vec::new();
            for (x, glyph) in row.chars().take(width).enumerate() {
                if read(glyph).is_none() && !named.contains(&glyph) {
                    named.push(glyph);
                    report.error_in_string(
                        &path,
                        indent + x,
                        format!("`{glyph}` means nothing in `{}`; {help}", self.field),
                    );
                }
                cells.push(read(glyph).unwrap_or(fallback));
            }
            cells.resize((y + 1) * width, fallback);
        }
        cells
    }
}
