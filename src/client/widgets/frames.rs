//! The shapes that give the interface its look: plates with cut corners, and bronze fittings.

use std::f32::consts::TAU;

use bevy_egui::egui::{
    Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2,
};

use super::{icons, paint, theme};

const CORNERS: [Align2; 4] = [
    Align2::LEFT_TOP,
    Align2::RIGHT_TOP,
    Align2::RIGHT_BOTTOM,
    Align2::LEFT_BOTTOM,
];

/// Paints the ground of a button or a card.
pub(crate) fn plate(painter: &Painter, rect: Rect, fill: Color32, border: Stroke) {
    const CUT: f32 = 6.0;

    let rect = rect.shrink(border.width / 2.0);
    let points = CORNERS.into_iter().zip(0..).flat_map(|(corner, i)| {
        let (at, inward) = (corner.pos_in_rect(&rect), -corner.to_sign() * CUT);
        let ends = [at + vec2(0.0, inward.y), at + vec2(inward.x, 0.0)];
        [ends[i % 2], ends[1 - i % 2]]
    });
    painter.add(Shape::convex_polygon(points.collect(), fill, border));
}

/// Paints a bracket and a rivet on each corner of a panel.
pub(crate) fn fittings(painter: &Painter, rect: Rect) {
    for corner in CORNERS {
        let (at, inward) = (corner.pos_in_rect(&rect), -corner.to_sign());
        let arms = vec![
            at + inward * vec2(16.0, 1.0),
            at + inward,
            at + inward * vec2(1.0, 16.0),
        ];
        painter.line(arms, Stroke::new(2.5, theme::BRONZE));
        diamond(painter, at + inward, 4.5, theme::BRONZE);
    }
}

/// Paints a band of two plaited strands, with a rivet at each end.
pub(crate) fn braid(painter: &Painter, rect: Rect) {
    let (step, middle) = (rect.height(), rect.center());
    let links = (rect.width() / step / 2.0) as i32;
    // The strands are bare quads, since a smoothed line has three times the triangles.
    let mut mesh = Mesh::default();
    for (i, slope) in (-links..links)
        .step_by(2)
        .flat_map(|i| [(i, 1.0), (i, -1.0)])
    {
        let crossing = pos2(middle.x + (i + 1) as f32 * step, middle.y);
        let (along, across) = (vec2(step, 0.5 * slope * step), vec2(0.0, 0.9));
        let corners = [
            -along - across,
            along - across,
            along + across,
            across - along,
        ];
        fan(
            &mut mesh,
            corners.map(|corner| crossing + corner),
            theme::BRONZE,
        );
    }
    painter.add(mesh);
    for end in [-1.0, 1.0] {
        diamond(
            painter,
            middle + vec2(end * (links as f32 + 0.5) * step, 0.0),
            step / 2.0,
            theme::BRONZE,
        );
    }
}

/// Returns the boards of a page, which go under its contents.
pub(super) fn boards(rect: Rect) -> Shape {
    const BOARD: f32 = 46.0;

    let mut mesh = Mesh::default();
    for i in 0..(rect.height() / BOARD).ceil() as u32 {
        let top = rect.top() + i as f32 * BOARD;
        let board = rect
            .with_min_y(top)
            .with_max_y((top + BOARD - 2.0).min(rect.bottom()));
        let tone = |along: u32| {
            theme::SLATE.lerp_to_gamma(theme::RAISED, 0.1 + 0.1 * ((i * 7 + along * 3) % 4) as f32)
        };
        let first = mesh.vertices.len() as u32;
        for (corner, along) in CORNERS.into_iter().zip([0, 1, 1, 0]) {
            mesh.colored_vertex(corner.pos_in_rect(&board), tone(along));
        }
        mesh.add_triangle(first, first + 1, first + 2);
        mesh.add_triangle(first, first + 2, first + 3);
    }
    mesh.into()
}

/// Paints a braided beam along the top and the foot of a page.
pub(super) fn beams(painter: &Painter, rect: Rect) {
    beam(painter, rect, rect.bottom());
    headed_beam(painter, rect);
}

fn beam(painter: &Painter, rect: Rect, y: f32) {
    let beam = Rect::from_x_y_ranges(rect.expand(8.0).x_range(), y - 8.0..=y + 8.0);
    plate(
        painter,
        beam,
        theme::RAISED,
        Stroke::new(1.5, theme::BRONZE),
    );
    braid(painter, beam.shrink2(vec2(22.0, 4.5)));
}

/// Paints a beam along the top of `rect`, with a beast's head on each end.
pub(super) fn headed_beam(painter: &Painter, rect: Rect) {
    beam(painter, rect, rect.top());
    for (corner, head, outward) in [
        (rect.left_top(), "prow_left", -1.0),
        (rect.right_top(), "prow_right", 1.0),
    ] {
        icons::paint(
            painter,
            corner + vec2(15.0 * outward, -19.0),
            head,
            50.0,
            theme::BRONZE,
        );
    }
}

/// Paints a glow with thin rays round a point, behind a prize.
pub(super) fn glow(painter: &Painter, centre: Pos2, length: f32, color: Color32) {
    const RAYS: u8 = 16;

    let stops = [(0.0, color.additive()), (1.0, Color32::TRANSPARENT)];
    paint::radial_gradient(painter, centre, Vec2::splat(0.9 * length), &stops);
    let mut mesh = Mesh::default();
    for i in 0..RAYS {
        let way = Vec2::angled((f32::from(i) + 0.5) * TAU / f32::from(RAYS));
        let (first, aside) = (mesh.vertices.len() as u32, way.rot90() * 0.07 * length);
        let light = color.lerp_to_gamma(Color32::WHITE, 0.4).additive();
        mesh.colored_vertex(centre + aside, light);
        mesh.colored_vertex(centre - aside, light);
        mesh.colored_vertex(
            centre + way * length * if i % 2 == 0 { 1.15 } else { 0.95 },
            light.gamma_multiply(0.3),
        );
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
}

/// Paints a round shield with rays, on which a prize's icon stands out as if it were cast in metal.
pub(super) fn medallion(
    painter: &Painter,
    centre: Pos2,
    radius: f32,
    (icon, tint): (&str, Color32),
) {
    for i in 0..16 {
        let way = Vec2::angled(i as f32 * TAU / 16.0);
        let (tip, aside) = (
            centre + way * radius * if i % 2 == 0 { 1.42 } else { 1.22 },
            way.rot90() * 0.2 * radius,
        );
        let foot = centre + way * 0.9 * radius;
        painter.add(Shape::convex_polygon(
            vec![foot + aside, tip, foot - aside],
            theme::BRONZE,
            Stroke::NONE,
        ));
    }
    painter.circle(
        centre,
        radius,
        theme::SLATE,
        Stroke::new(3.5, theme::BRONZE),
    );
    let sheen = [
        (0.0, tint.gamma_multiply(0.4)),
        (0.95, Color32::TRANSPARENT),
    ];
    paint::radial_gradient(painter, centre, Vec2::splat(radius), &sheen);
    // Each size of an icon is rasterised, so it has only a few.
    let size = (1.45 * radius / 16.0).round().max(1.0) * 16.0;
    let (shadow, side) = (Color32::BLACK, tint.lerp_to_gamma(theme::SLATE, 0.55));
    let light = tint.lerp_to_gamma(Color32::WHITE, 0.8);
    let layers = [
        (5.0, shadow),
        (3.0, side),
        (1.5, side),
        (-2.5, light),
        (-1.0, tint),
    ];
    for (depth, color) in layers {
        let at = centre + vec2(0.7, 1.0) * depth * size / 80.0;
        icons::paint(painter, at, icon, size, color);
    }
}

/// Adds a convex shape with no smoothing.
pub(super) fn fan(mesh: &mut Mesh, corners: impl IntoIterator<Item = Pos2>, color: Color32) {
    let first = mesh.vertices.len() as u32;
    corners
        .into_iter()
        .for_each(|at| mesh.colored_vertex(at, color));
    (first + 2..mesh.vertices.len() as u32).for_each(|i| mesh.add_triangle(first, i - 1, i));
}

fn diamond(painter: &Painter, at: Pos2, radius: f32, fill: Color32) {
    let points = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * radius);
    painter.add(Shape::convex_polygon(points.to_vec(), fill, Stroke::NONE));
}
