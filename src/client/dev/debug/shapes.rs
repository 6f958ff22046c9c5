//! Draws the shapes of [`mod@debug_draw`] over everything else.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::Inspector;
use crate::client::battle::ground_at;
use crate::client::camera::ScreenProjection;
use crate::client::state::{AddFrameSystems, DebugMode, FrameSystems};
use crate::client::widgets::{paint, theme};
use crate::content::Rgb;
use crate::debug_draw::{
    self, BLUE, DebugLayer, DebugPoint, DebugShape, DebugShapeKind, GREEN, GREY, MAGENTA, ORANGE,
    RED, debug_draw,
};
use crate::grid::{Cell, DIRECTIONS, Mover, SIDES, Terrain, disc};
use crate::tactics::Battlefield;

/// No more labels than this are drawn, because more could not be read.
const MAX_LABELS: usize = 400;
/// Baked cells are drawn within this radius of the middle of the view.
const BAKED_RADIUS: u32 = 14;

#[derive(Resource, Default)]
pub(super) struct ShownShapes {
    /// The last step's shapes, which stay until the next step however many frames that takes.
    from_step: Vec<DebugShape>,
    /// The timed shapes, each with what is left of its `seconds`.
    lasting: Vec<DebugShape>,
    labels: Vec<(Vec3, String, Rgb)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownShapes>()
        .add_systems(Startup, |mut store: ResMut<GizmoConfigStore>| {
            let (config, _) = store.config_mut::<DefaultGizmoConfigGroup>();
            (config.depth_bias, config.line.width) = (-1.0, 2.2);
        })
        .add_frame_systems(FrameSystems::AfterCamera, draw);
}

pub(super) fn keep_step_shapes(mut shown: ResMut<ShownShapes>) {
    let (lasting, passing): (Vec<_>, _) = debug_draw::take()
        .into_iter()
        .partition(|shape| shape.seconds > 0.0);
    shown.lasting.extend(lasting);
    shown.from_step = passing;
}

fn draw(
    mut gizmos: Gizmos,
    time: Res<Time>,
    (mut inspector, mode): (ResMut<Inspector>, Res<DebugMode>),
    field: Option<Res<Battlefield>>,
    shown: ResMut<ShownShapes>,
) {
    let ShownShapes {
        from_step,
        lasting,
        labels,
    } = shown.into_inner();
    lasting.extend(debug_draw::take());
    labels.clear();
    let point = |DebugPoint { at, height }| {
        let ground = field
            .as_ref()
            .map_or(at.extend(0.0).xzy(), |field| ground_at(&field.grid, at));
        ground + Vec3::Y * height
    };
    let flat = Quat::from_rotation_x(FRAC_PI_2);
    inspector.shapes = if mode.open {
        from_step.len() + lasting.len()
    } else {
        0
    };
    for shape in from_step.iter().chain(&*lasting).take(inspector.shapes) {
        let (at, rgb @ Rgb([red, green, blue])) = (point(shape.point), Rgb::hex(shape.color));
        let color = Color::srgb_u8(red, green, blue);
        match shape.kind {
            DebugShapeKind::Line(to) => gizmos.line(at, point(to), color),
            DebugShapeKind::Arrow(to) => {
                _ = gizmos.arrow(at, point(to), color).with_tip_length(0.25)
            }
            DebugShapeKind::Box(size) if size.y == 0.0 => {
                gizmos.rect(Isometry3d::new(at, flat), size.xz(), color)
            }
            DebugShapeKind::Box(size) => gizmos.cube(
                Transform::from_translation(at + Vec3::Y * size.y / 2.0).with_scale(size),
                color,
            ),
            DebugShapeKind::Sphere(radius) => _ = gizmos.sphere(at, radius, color).resolution(12),
            DebugShapeKind::Ring(radius) => {
                _ = gizmos
                    .circle(Isometry3d::new(at, flat), radius, color)
                    .resolution(8 + (4.0 * radius) as u32)
            }
            DebugShapeKind::Label(ref text) => labels.push((at, text.clone(), rgb)),
        }
    }
    let passed = if mode.paused { 0.0 } else { time.delta_secs() };
    lasting.retain_mut(|shape| {
        shape.seconds -= passed;
        shape.seconds > 0.0
    });
}

pub(super) fn write_labels(
    mut egui: EguiContexts,
    viewer: ScreenProjection,
    shown: Res<ShownShapes>,
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let placed = shown.labels.iter().filter_map(|(point, text, color)| {
        Some((paint::pos(viewer.pixel_of(*point)?), text, color))
    });
    for (at, text, &color) in placed
        .filter(|&(at, ..)| painter.clip_rect().contains(at))
        .take(MAX_LABELS)
    {
        paint::badge(&painter, at, text.clone(), theme::color(color));
    }
    Ok(())
}

/// Draws a walker's legal steps in green, cliffs in red, and a square on each cell that is not
/// plain floor.
pub(super) fn draw_baked_cells(
    field: Res<Battlefield>,
    viewer: ScreenProjection,
    window: Single<&Window>,
) {
    let middle = viewer.point_under(window.size() / 2.0, 0.0);
    let Some(middle) = middle.filter(|_| DebugLayer::BakedCells.is_on()) else {
        return;
    };
    let grid = &field.grid;
    let middle = Cell::containing(middle.xz().clamp(Vec2::ZERO, grid.size().as_vec2()));
    for cell in disc(middle, BAKED_RADIUS).filter(|&cell| grid.contains(cell)) {
        let color = match grid.terrain(cell) {
            Terrain::Floor => None,
            Terrain::Difficult => Some(ORANGE),
            Terrain::Water => Some(BLUE),
            Terrain::Chasm => Some(MAGENTA),
            Terrain::Wall => Some(GREY),
        };
        if let Some(color) = color {
            debug_draw!(BakedCells, DebugShape::square(cell, 0.8).color(color));
        }
        // Steps run both ways, so half of the directions show them all.
        for next in DIRECTIONS
            .into_iter()
            .step_by(2)
            .map(|offset| cell + offset)
        {
            if grid.step(cell, next, Mover::WALKER).is_some() {
                let [from, to] = [0.3, 0.7].map(|share| cell.centre().lerp(next.centre(), share));
                debug_draw!(BakedCells, DebugShape::line(from, to).color(GREEN));
            }
        }
        for side in SIDES
            .into_iter()
            .filter(|&side| grid.contains(cell + side) && grid.has_cliff_between(cell, cell + side))
        {
            let (edge, along) = (
                cell.centre() + side.as_vec2() * 0.48,
                side.perp().as_vec2() * 0.48,
            );
            debug_draw!(
                BakedCells,
                DebugShape::line(edge - along, edge + along).color(RED)
            );
        }
    }
}
