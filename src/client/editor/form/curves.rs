//! The curve and gradient widgets, for what changes over a particle's life. Each returns the RON of
//! its items before and after.

use bevy::math::Vec2;
use bevy_egui::egui::emath::{GuiRounding, RectTransform};
use bevy_egui::egui::{self, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::values::{color, rgb_of};
use crate::client::editor::panels::named;
use crate::client::widgets::theme;
use crate::content::Particles;
use crate::edit::{RonNode, number, pair, quoted};

pub(super) fn curve(ui: &mut Ui, path: &str, node: &RonNode) -> [Vec<String>; 2] {
    let before: Vec<_> = node
        .children
        .iter()
        .filter_map(RonNode::point)
        .map(|at| pos2(at.x, at.y))
        .collect();
    let mut points = before.clone();
    let (area, graph) = graph(ui, path, 96.0, Particles::MAX_SIZE_MULTIPLIER);
    let ends = |end: Option<&Pos2>, age| pos2(age, end.map_or(1.0, |point| point.y));
    let line = [
        &[ends(points.first(), 0.0)],
        &points[..],
        &[ends(points.last(), 1.0)],
    ]
    .concat();
    ui.painter().hline(
        area.rect.x_range(),
        (graph * pos2(0.0, 1.0)).y,
        Stroke::new(1.0, theme::BORDER),
    );
    ui.painter().line(
        line.into_iter().map(|point| graph * point).collect(),
        Stroke::new(2.0, theme::AMBER),
    );
    match drag_points(ui, path, (&area, graph), &mut points) {
        Some(PointEdit::Added(i, at)) => points.insert(i, at),
        Some(PointEdit::Removed(i)) if points.len() > 1 => _ = points.remove(i),
        _ => {}
    }
    [before, points].map(|points| {
        points
            .iter()
            .map(|at| pair(Vec2::new(at.x, at.y)))
            .collect()
    })
}

/// Shows a gradient. `own` is the colour that a particle starts with.
pub(super) fn gradient(
    ui: &mut Ui,
    path: &str,
    node: &RonNode,
    own: Option<&RonNode>,
) -> [Vec<String>; 2] {
    let targets: Vec<_> = node
        .children
        .iter()
        .filter_map(|stop| Some((stop.get("0")?.number()?, stop.get("1")?)))
        .collect();
    let (area, graph) = graph(ui, path, 28.0, 1.0);
    let first = own.cloned().unwrap_or_default();
    let last = targets.last().map_or(&first, |stop| stop.1);
    let mut bar = egui::Mesh::default();
    for (age, node) in [(0.0, &first)]
        .into_iter()
        .chain(targets.iter().copied())
        .chain([(1.0, last)])
    {
        [0.0, 1.0]
            .into_iter()
            .for_each(|y| bar.colored_vertex(graph * pos2(age, y), theme::color(rgb_of(node))));
    }
    (0..bar.vertices.len() as u32 - 2).for_each(|i| bar.add_triangle(i, i + 1, i + 2));
    ui.painter().add(bar);

    let mut points: Vec<_> = targets.iter().map(|stop| pos2(stop.0, 0.5)).collect();
    let edit = drag_points(ui, path, (&area, graph), &mut points);
    let before: Vec<_> = targets
        .iter()
        .map(|&(age, node)| (age, quoted(&node.word)))
        .collect();
    let mut after = before.clone();
    ui.horizontal_wrapped(|ui| {
        for (i, stop) in after.iter_mut().enumerate() {
            *stop = (
                points[i].x,
                color(ui, &format!("{path}.{i}.1"), targets[i].1).unwrap_or(stop.1.clone()),
            );
        }
    });
    match edit {
        Some(PointEdit::Added(i, at)) => {
            after.insert(i, (at.x, quoted(&String::from(rgb_of(last)))))
        }
        Some(PointEdit::Removed(i)) => _ = after.remove(i),
        None => {}
    }
    [before, after].map(|targets| {
        targets
            .iter()
            .map(|(age, color)| format!("({}, {color})", number(*age)))
            .collect()
    })
}

/// Draws a graph's background, and returns the transform from an age and a value up to `top` to the
/// screen.
fn graph(ui: &mut Ui, path: &str, height: f32, top: f32) -> (Response, RectTransform) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    ui.painter()
        .rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    let edit = Rect::from_min_max(pos2(0.0, top), pos2(1.0, 0.0));
    (
        named(response, ui, path),
        RectTransform::from_to(edit, rect.shrink(7.0)),
    )
}

enum PointEdit {
    Added(usize, Pos2),
    Removed(usize),
}

/// Lets points be added, dragged and removed. A point stays between its neighbours, so that their
/// ages keep rising.
fn drag_points(
    ui: &Ui,
    path: &str,
    (area, graph): (&Response, RectTransform),
    points: &mut [Pos2],
) -> Option<PointEdit> {
    const STEP: f32 = 0.01;

    let under = |response: &Response| {
        let at = graph.inverse() * graph.to().clamp(response.interact_pointer_pos()?);
        Some((at / STEP).round() * STEP)
    };
    let mut edit = None;
    if let Some(at) = under(area).filter(|_| area.clicked()) {
        match points
            .iter_mut()
            .find(|point| (point.x - at.x).abs() < 1.5 * STEP)
        {
            Some(point) => point.y = at.y,
            None => {
                edit = Some(PointEdit::Added(
                    points.partition_point(|point| point.x < at.x),
                    at,
                ))
            }
        }
    }
    for i in 0..points.len() {
        let rect = Rect::from_center_size(graph * points[i], vec2(14.0, 14.0));
        let response = named(
            ui.interact(rect, area.id.with(i), Sense::CLICK | Sense::DRAG),
            ui,
            &format!("{path}.{i}"),
        );
        let fill = if response.hovered() {
            theme::AMBER
        } else {
            theme::TEXT
        };
        ui.painter()
            .circle(rect.center(), 5.0, fill, Stroke::new(1.5, theme::SLATE));
        if let Some(to) = under(&response).filter(|_| response.dragged() || response.drag_stopped())
        {
            let low = i
                .checked_sub(1)
                .map_or(0.0, |before| points[before].x + STEP);
            let high = points.get(i + 1).map_or(1.0, |next| next.x - STEP);
            points[i] = pos2(to.x.max(low).min(high), to.y);
        }
        edit = response
            .secondary_clicked()
            .then_some(PointEdit::Removed(i))
            .or(edit);
    }
    edit
}
