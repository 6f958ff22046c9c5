//! The HUD's ornaments: round shields, pennants, and the longship that the shields hang on.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::{frames, icons, theme};

/// A circle has this many sides, since small triangles are slow on a software renderer.
const SIDES: u32 = 16;

/// Returns the points of a circle's arc, clockwise from its top. The shares are of a whole turn.
pub(super) fn arc(centre: Pos2, radius: f32, shares: Range<f32>) -> Vec<Pos2> {
    let length = shares.end - shares.start;
    let steps = (length * SIDES as f32).ceil().max(1.0);
    let point = |i: u32| {
        let share = shares.start + length * i as f32 / steps;
        centre + Vec2::angled(share * TAU - FRAC_PI_2) * radius
    };
    (0..=steps as u32).map(point).collect()
}

/// Paints a disc as one letter of the icons' font, which is smooth and takes only two triangles.
pub(super) fn disc(painter: &Painter, centre: Pos2, radius: f32, fill: Color32) {
    /// The share of its size that the letter fills.
    const FILLS: f32 = 208.0 / 256.0;

    icons::paint(painter, centre, "circle", 2.0 * radius / FILLS, fill);
}

/// Paints a slice of a disc. The shares are as for [`arc`].
pub(super) fn sector(
    painter: &Painter,
    centre: Pos2,
    radius: f32,
    shares: Range<f32>,
    fill: Color32,
) {
    let mut mesh = Mesh::default();
    frames::fan(
        &mut mesh,
        [centre].into_iter().chain(arc(centre, radius, shares)),
        fill,
    );
    painter.add(mesh);
}

/// Paints a round shield, which is quartered in two tones of `fill`.
pub(super) fn shield(painter: &Painter, centre: Pos2, radius: f32, fill: Color32, rim: Color32) {
    disc(painter, centre, radius, rim);
    disc(painter, centre, radius - 3.0, fill);
    let tone = fill.lerp_to_gamma(Color32::BLACK, 0.18);
    for start in [0.125, 0.625] {
        sector(painter, centre, radius - 3.0, start..start + 0.25, tone);
    }
}

/// Paints a pennant whose swallow tail is on the right.
pub(super) fn pennant(painter: &Painter, rect: Rect, fill: Color32, hem: Color32) {
    let notch = rect.right_center() - vec2(0.3 * rect.height(), 0.0);
    // The fan of triangles begins at the notch, from which every other corner can be seen.
    let corners = vec![
        notch,
        rect.right_bottom(),
        rect.left_bottom(),
        rect.left_top(),
        rect.right_top(),
    ];
    painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.0, hem)));
}

/// Returns a ribbon with a point at each end.
pub(crate) fn ribbon(rect: Rect, fill: Color32) -> Shape {
    let body = rect.shrink2(vec2(0.5 * rect.height(), 0.0));
    let corners = vec![
        rect.left_center(),
        body.left_top(),
        body.right_top(),
        rect.right_center(),
        body.right_bottom(),
        body.left_bottom(),
    ];
    Shape::convex_polygon(corners, fill, Stroke::NONE)
}

/// Returns a board that stands on the bottom of the screen, and whose ends slope.
pub(super) fn sill(rect: Rect, fill: Color32) -> Shape {
    let (slope, below) = (vec2(0.7 * rect.height(), 0.0), vec2(0.0, 2.0));
    let corners = vec![
        rect.left_top() + slope,
        rect.right_top() - slope,
        rect.right_bottom() + below,
        rect.left_bottom() + below,
    ];
    Shape::convex_polygon(corners, fill, Stroke::new(1.5, theme::BRONZE))
}

/// Returns a plank that shields hang on. It narrows towards its lower edge, as a hull does.
pub(super) fn plank(rect: Rect) -> Shape {
    let inset = vec2(5.0, 0.0);
    let corners = vec![
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom() - inset,
        rect.left_bottom() + inset,
    ];
    Shape::convex_polygon(corners, theme::SLATE, Stroke::new(1.5, theme::BRONZE))
}

/// Paints the planks of a hull whose gunwale is the top of `rect`, and which narrows towards its keel.
/// The prows rise at its ends.
pub(super) fn longship(painter: &Painter, rect: Rect) {
    const STRAKES: u8 = 3;

    let edge = |strake: u8| {
        let share = f32::from(strake) / f32::from(STRAKES);
        let (inset, y) = (22.0 * share * share, rect.lerp_inside([0.0, share]).y);
        [pos2(rect.left() + inset, y), pos2(rect.right() - inset, y)]
    };
    for strake in 0..STRAKES {
        let ([a, b], [d, c]) = (edge(strake), edge(strake + 1));
        let tone = theme::RAISED.lerp_to_gamma(theme::SLATE, 0.45 * f32::from(strake));
        painter.add(Shape::convex_polygon(vec![a, b, c, d], tone, Stroke::NONE));
    }
    painter.line_segment(edge(0), Stroke::new(3.0, theme::BRONZE));
    for (corner, head, outward) in [
        (rect.left_top(), "prow_left", -1.0),
        (rect.right_top(), "prow_right", 1.0),
    ] {
        let at = corner + vec2(12.0 * outward, -10.0);
        icons::paint(painter, at, head, 42.0, theme::BRONZE);
    }
}

/// Returns the board that hangs from the top of the screen behind `rect`. It goes under its contents.
pub(super) fn lintel(rect: Rect) -> Shape {
    let flare = vec2(0.3 * rect.height(), 0.0);
    let corners = vec![
        rect.left_top() - flare,
        rect.right_top() + flare,
        rect.right_bottom(),
        rect.left_bottom(),
    ];
    Shape::convex_polygon(corners, theme::SLATE, Stroke::new(2.0, theme::BRONZE))
}

/// Paints the carving along the foot of a [`lintel`].
pub(super) fn carve_lintel(painter: &Painter, rect: Rect) {
    let band = Rect::from_center_size(
        rect.center_bottom() - vec2(0.0, 7.0),
        vec2(rect.width() - 24.0, 7.0),
    );
    frames::braid(painter, band);
}
