//! Turns icons into a TrueType font.

use bevy::prelude::Result;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{BezPath, Cap, Join, PathEl, Stroke};
use write_fonts::FontBuilder;
use write_fonts::tables::cmap::Cmap;
use write_fonts::tables::glyf::{GlyfLocaBuilder, Glyph, SimpleGlyph};
use write_fonts::tables::head::Head;
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::maxp::Maxp;
use write_fonts::types::GlyphId;

use crate::content::{Icon, IconLayer};

/// These are Phosphor's measures, so that the icons of both fonts sit alike in a line.
const EM: u16 = 1024;
const ASCENT: i16 = 960;
/// How far a straightened curve may stray, in the icon's own units.
const TOLERANCE: f64 = 0.02;

type Polygons = Vec<Vec<[f64; 2]>>;

/// Returns a font in which each character shows its icon.
pub(super) fn build(icons: &[(char, &Icon)]) -> Result<Vec<u8>> {
    // A font's first glyph stands for a character that it lacks.
    let (mut glyphs, mut metrics) = (GlyfLocaBuilder::new(), vec![LongMetric::new(EM, 0)]);
    glyphs.add_glyph(&Glyph::Empty)?;
    for (_, icon) in icons {
        let glyph = glyph_of(&outline(icon))?;
        metrics.push(LongMetric::new(EM, glyph.bbox.x_min));
        glyphs.add_glyph(&glyph)?;
    }
    let (glyf, loca, loca_format) = glyphs.build();
    let count = u16::try_from(metrics.len())?;
    let characters = icons
        .iter()
        .zip(1..)
        .map(|(&(character, _), i)| (character, GlyphId::new(i)));
    Ok(FontBuilder::new()
        .add_table(&Head {
            units_per_em: EM,
            index_to_loc_format: loca_format as i16,
            ..Head::default()
        })?
        .add_table(&Hhea {
            ascender: ASCENT.into(),
            descender: (ASCENT - EM as i16).into(),
            number_of_h_metrics: count,
            ..Hhea::default()
        })?
        .add_table(&Maxp::new(count))?
        .add_table(&Hmtx::new(metrics, Vec::new()))?
        .add_table(&Cmap::from_mappings(characters)?)?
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

fn glyph_of(outline: &Polygons) -> Result<SimpleGlyph> {
    let scale = f64::from(EM) / Icon::SIZE;
    let mut path = BezPath::new();
    for polygon in outline {
        let mut points = polygon
            .iter()
            .map(|[x, y]| (x * scale, f64::from(ASCENT) - y * scale));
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
    fn an_icon_with_nothing_left_still_makes_a_font() {
        for layers in [
            r#"Cut("M2 2H4V4Z")"#,
            r#"Fill("M2 2H2")"#,
            r#"Line("M2 2H2", 1)"#,
        ] {
            assert!(build(&[('a', &icon(layers))]).is_ok(), "{layers}");
        }
    }
}
