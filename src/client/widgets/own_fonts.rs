//! Turns icons and the letters of headings into TrueType fonts.

use std::collections::BTreeMap;
use std::ops::Range;

use bevy::prelude::Result;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{Affine, BezPath, Cap, Join, PathEl, Rect, Shape, Stroke};
use write_fonts::FontBuilder;
use write_fonts::tables::cmap::Cmap;
use write_fonts::tables::glyf::{GlyfLocaBuilder, Glyph, SimpleGlyph};
use write_fonts::tables::head::Head;
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::maxp::Maxp;
use write_fonts::types::GlyphId;

use crate::content::{Icon, IconLayer, Style};

const EM: u16 = 1024;
/// These are Phosphor's measures, so that the icons of both fonts sit alike in a line.
const ICONS: Metrics = Metrics {
    ascent: 960,
    descent: -64,
    baseline: 22.5,
    scale: EM as f64 / Icon::SIZE,
};
/// These fit the bold typeface, which supplies whatever has no letter.
const LETTERS: Metrics = Metrics {
    ascent: 920,
    descent: -250,
    baseline: 22.0,
    scale: 38.0,
};
/// The top of a capital, the width of its strokes, and the gap on each side, in an icon's own units.
const CAP_LINE: f64 = 2.0;
const STROKE: f32 = 3.2;
const BEARING: f64 = 0.9;
/// A small letter is its capital at this scale.
const SMALL: f64 = 0.8;
/// How far a straightened curve may stray, in the icon's own units.
const TOLERANCE: f64 = 0.02;

type Polygons = Vec<Vec<[f64; 2]>>;

struct Metrics {
    ascent: i16,
    descent: i16,
    /// The y of the baseline in an icon's square, and the font's units to each of the square's.
    baseline: f64,
    scale: f64,
}

/// A character's shape, and the span of x that it takes up in a line.
struct Character {
    code: char,
    outline: Polygons,
    span: Range<f64>,
}

/// Returns a font in which each character shows its icon.
pub(super) fn of_icons(icons: &[(char, &Icon)]) -> Result<Vec<u8>> {
    let characters = icons.iter().map(|&(code, icon)| Character {
        code,
        outline: outline(icon),
        span: 0.0..Icon::SIZE,
    });
    build(characters, &ICONS)
}

/// Returns a font of the style's capitals, and of small capitals for their lower case.
pub(super) fn of_letters(style: &Style) -> Result<Vec<u8>> {
    let mut strokes = BTreeMap::new();
    for (&capital, path) in &style.letters {
        strokes.extend(capital.to_lowercase().next().map(|it| (it, (path, SMALL))));
        strokes.insert(capital, (path, 1.0));
    }
    let characters = strokes.into_iter();
    build(
        characters.map(|(code, (path, scale))| letter(code, &path.0, scale)),
        &LETTERS,
    )
}

/// Returns a letter whose strokes are cut off level at the baseline and at its top.
fn letter(code: char, strokes: &BezPath, scale: f64) -> Character {
    let shrink = Affine::scale_about(scale, (0.0, LETTERS.baseline));
    let band = Rect::new(-Icon::SIZE, CAP_LINE, 2.0 * Icon::SIZE, LETTERS.baseline);
    let band = polygons(&(shrink * band.to_path(TOLERANCE)));
    let outline = line(&(shrink * strokes), STROKE * scale.sqrt() as f32)
        .overlay(&band, OverlayRule::Intersect, FillRule::NonZero)
        .concat();
    let across = || outline.iter().flatten().map(|[x, _]| *x);
    let [left, right] = [f64::min, f64::max].map(|end| across().reduce(end).unwrap_or(0.0));
    Character {
        code,
        outline,
        span: left - BEARING..right + BEARING,
    }
}

fn build(characters: impl Iterator<Item = Character>, measures: &Metrics) -> Result<Vec<u8>> {
    // A font's first glyph stands for a character that it lacks.
    let (mut glyphs, mut metrics) = (GlyfLocaBuilder::new(), vec![LongMetric::new(EM, 0)]);
    glyphs.add_glyph(&Glyph::Empty)?;
    let mut codes = Vec::new();
    for (character, i) in characters.zip(1..) {
        let glyph = glyph_of(&character, measures)?;
        let advance = (character.span.end - character.span.start) * measures.scale;
        metrics.push(LongMetric::new(advance.round() as u16, glyph.bbox.x_min));
        glyphs.add_glyph(&glyph)?;
        codes.push((character.code, GlyphId::new(i)));
    }
    let (glyf, loca, loca_format) = glyphs.build();
    let count = u16::try_from(metrics.len())?;
    Ok(FontBuilder::new()
        .add_table(&Head {
            units_per_em: EM,
            index_to_loc_format: loca_format as i16,
            ..Head::default()
        })?
        .add_table(&Hhea {
            ascender: measures.ascent.into(),
            descender: measures.descent.into(),
            number_of_h_metrics: count,
            ..Hhea::default()
        })?
        .add_table(&Maxp::new(count))?
        .add_table(&Hmtx::new(metrics, Vec::new()))?
        .add_table(&Cmap::from_mappings(codes)?)?
        .add_table(&loca)?
        .add_table(&glyf)?
        .build())
}

/// Merges an icon's layers into polygons that do not overlap.
fn outline(icon: &Icon) -> Polygons {
    icon.layers
        .iter()
        .fold(Vec::new(), |so_far: Polygons, layer| {
            let (shape, rule) = match layer {
                IconLayer::Fill(path) => (polygons(&path.0), OverlayRule::Union),
                IconLayer::Cut(path) => (polygons(&path.0), OverlayRule::Difference),
                IconLayer::Line(path, width) => (line(&path.0, *width), OverlayRule::Union),
                IconLayer::Groove(path, width) => (line(&path.0, *width), OverlayRule::Difference),
            };
            so_far.overlay(&shape, rule, FillRule::NonZero).concat()
        })
}

fn line(path: &BezPath, width: f32) -> Polygons {
    let style = Stroke::new(width.into())
        .with_caps(Cap::Butt)
        .with_join(Join::Miter);
    polygons(&kurbo::stroke(path, &style, &Default::default(), TOLERANCE))
}

fn polygons(path: &BezPath) -> Polygons {
    let mut all = Polygons::new();
    kurbo::flatten(path, TOLERANCE, |element| match (element, all.last_mut()) {
        (PathEl::LineTo(point), Some(polygon)) => polygon.push([point.x, point.y]),
        (PathEl::MoveTo(point), _) => all.push(vec![[point.x, point.y]]),
        _ => {}
    });
    all
}

fn glyph_of(character: &Character, measures: &Metrics) -> Result<SimpleGlyph> {
    let (left, scale) = (character.span.start, measures.scale);
    let mut path = BezPath::new();
    for polygon in &character.outline {
        let mut points = polygon
            .iter()
            .map(|[x, y]| ((x - left) * scale, (measures.baseline - y) * scale));
        path.move_to(points.next().unwrap_or_default());
        points.for_each(|point| path.line_to(point));
        path.close_path();
    }
    Ok(SimpleGlyph::from_bezpath(&path).map_err(|error| format!("{error:?}"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn icon(layers: &str) -> Icon {
        ron::from_str(&format!(r#"(id: "a", layers: [{layers}])"#)).unwrap()
    }

    #[test]
    fn layers_add_and_take_away_in_order() {
        let square = r#"Fill("M0 0H10V10H0Z")"#;
        for (layers, expected) in [
            (format!(r#"{square}, Fill("M5 0V10H15V0Z")"#), 150.0),
            (format!(r#"{square}, Cut("M2 2H4V4H2Z")"#), 96.0),
            (format!(r#"Cut("M2 2H4V4H2Z"), {square}"#), 100.0),
            (
                format!(r#"{square}, Groove("M5 0V20", 2), Line("M0 20H10", 1)"#),
                90.0,
            ),
        ] {
            let edges = |polygon: &Vec<[f64; 2]>| -> f64 {
                let next = polygon.iter().cycle().skip(1);
                polygon
                    .iter()
                    .zip(next)
                    .map(|(a, b)| a[0] * b[1] - a[1] * b[0])
                    .sum()
            };
            let area = outline(&icon(&layers)).iter().map(edges).sum::<f64>() / 2.0;
            assert!((area.abs() - expected).abs() < 0.01, "{layers}: {area}");
        }
    }

    #[test]
    fn a_style_with_no_letters_or_with_odd_ones_still_makes_a_font() {
        for letters in [
            "",
            r#"'A': "M2 2H2", 'a': "M0 0H9", '1': "M2 2V9""#,
            r#"'K': "M2 2V9", '\u{212a}': "M2 2V9", 'İ': "M2 2V9", '😀': "M2 2V9""#,
        ] {
            let style = ron::from_str(&format!(r#"(id: "game", letters: {{{letters}}})"#));
            assert!(of_letters(&style.unwrap()).is_ok(), "{letters}");
        }
    }

    #[test]
    fn an_icon_with_nothing_left_still_makes_a_font() {
        for layers in [
            r#"Cut("M2 2H4V4Z")"#,
            r#"Fill("M2 2H2")"#,
            r#"Line("M2 2H2", 1)"#,
        ] {
            assert!(of_icons(&[('a', &icon(layers))]).is_ok(), "{layers}");
        }
    }
}
