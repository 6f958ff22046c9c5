//! Draws the handles over the scene, with the outline of what is selected and the lines that join
//! one entry to another.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Stroke};

use super::pointer::{Drag, Dragged};
use super::{Editor, form};
use crate::client::camera::ScreenProjection;
use crate::client::widgets::icons;
use crate::client::widgets::{paint, theme};
use crate::edit::{EntryTransform, Handle, HandleKind, Link, LinkKind, MapPosition, RonNode};

const UNIT_LINK: Color32 = Color32::from_rgb(0xc9, 0x9b, 0xff);

pub(super) fn draw(
    mut egui: EguiContexts,
    editor: Res<Editor>,
    viewer: ScreenProjection,
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let tree = editor.tree();
    let pos = |at| viewer.pixel_of(editor.point(at)).map(paint::pos);
    let trace = |points: &[Vec2], color: Color32| {
        let points: Vec<_> = points.iter().copied().filter_map(pos).collect();
        painter.line(points.clone(), Stroke::new(4.0, theme::SLATE));
        painter.line(points, Stroke::new(2.0, color));
    };
    let rim = |rect: Rect| {
        [
            rect.min,
            rect.min.with_x(rect.max.x),
            rect.max,
            rect.max.with_x(rect.min.x),
            rect.min,
        ]
    };

    let circle = |middle: Vec2, radius: f32| {
        Vec::from_iter(
            (0..=36).map(|i| middle + Vec2::from_angle((10.0 * i as f32).to_radians()) * radius),
        )
    };

    for &Link { from, to, kind } in &editor.links {
        if let Some((from, to)) = pos(from).zip(pos(to)) {
            draw_link(&painter, from, to, kind);
        }
    }
    for trigger in tree.items("triggers") {
        let area = trigger
            .get("on")
            .filter(|on| on.get("at").is_some())
            .unwrap_or(trigger);
        if let Some(at) = area.get("at").and_then(RonNode::point) {
            let radius = area.get("radius").and_then(RonNode::number).unwrap_or(1.0);
            trace(&circle(at, radius + 0.5), UNIT_LINK);
        }
    }
    if let Some(Drag {
        of: Dragged::Marquee,
        from,
        to,
        ..
    }) = &editor.pointer.drag
    {
        trace(&rim(Rect::from_corners(*from, *to)), theme::TEXT);
    }
    for pack in tree.items("enemies") {
        let targets: Vec<_> = pack
            .get("patrol")
            .iter()
            .flat_map(|list| &list.children)
            .filter_map(RonNode::point)
            .collect();
        trace(
            &[&targets[..], &targets[..targets.len().min(1)]].concat(),
            theme::DANGER,
        );
    }
    let entry = editor
        .selected
        .as_deref()
        .and_then(|path| tree.get(MapPosition::owner_of(path)));
    if let Some((entry, frame)) = entry.zip(entry.and_then(EntryTransform::of)) {
        if let Some(size) = entry.get("size").and_then(RonNode::point) {
            trace(
                &rim(Rect::from_center_size(Vec2::ZERO, size)).map(|corner| frame.on_map(corner)),
                theme::AMBER,
            );
        } else if let Some(radius) = entry
            .get("radius")
            .and_then(RonNode::number)
            .filter(|_| entry.get("deeds").is_none())
        {
            trace(&circle(frame.middle, radius), theme::AMBER);
        }
    }
    if let Some(Drag {
        of:
            Dragged::Handle(Handle {
                kind: HandleKind::Edge(side),
                ..
            }),
        from,
        to,
        ..
    }) = &editor.pointer.drag
    {
        let (side, size) = (side.as_vec2(), tree.map_size().as_vec2());
        let moved = side
            * (*to - *from)
                .dot(side)
                .round()
                .max(1.0 - size.dot(side.abs()));
        let is_low = f32::from(side.min_element() < 0.0);
        let map = Rect::from_corners(moved * is_low - 0.5, size + moved * (1.0 - is_low) - 0.5);
        trace(&rim(map), theme::AMBER);
        let words = format!("{} × {}", map.width(), map.height());
        pos(*to).inspect(|&at| {
            paint::outlined(
                &painter,
                at - egui::vec2(0.0, 22.0),
                &words,
                theme::bold(16.0),
                theme::TEXT,
                1.0,
            )
        });
    }

    for handle in editor.handles.iter().rev() {
        let (is_hovered, is_chosen) = (
            editor.pointer.hovered.as_ref() == Some(handle),
            editor.selection.has(handle),
        );
        let Some(at) = pos(handle.at).filter(|&at| painter.clip_rect().contains(at)) else {
            continue;
        };
        let icon = match handle.kind {
            // The walls and the trees of a legend would bury the map in dots.
            HandleKind::Letter
                if !is_hovered
                    && !is_chosen
                    && tree.get(&format!("{}.prop", handle.path)).is_some() =>
            {
                continue;
            }
            HandleKind::Edge(IVec2 { x: 0, .. }) => "arrows_vertical",
            HandleKind::Edge(_) => "arrows_horizontal",
            HandleKind::Turn => "arrow_clockwise",
            HandleKind::Scale | HandleKind::Size | HandleKind::Radius => "arrows_out_simple",
            _ => icon_for(&handle.path),
        };
        let radius = if icon.is_empty() { 4.5 } else { 10.0 } + if is_hovered { 2.0 } else { 0.0 };
        let fill = if is_chosen || is_hovered {
            theme::AMBER
        } else {
            theme::TEXT
        };
        painter.circle(at, radius, fill, Stroke::new(1.5, theme::SLATE));
        if !icon.is_empty() {
            icons::paint(&painter, at, icon, 14.0, theme::SLATE);
        }
    }
    if let Some(handle) = editor
        .pointer
        .hovered
        .as_ref()
        .filter(|_| !editor.pointer.is_dragging())
        && let Some(at) = pos(handle.at)
    {
        let words = match handle.kind {
            HandleKind::Edge(_) => "Drag to resize the map".into(),
            HandleKind::Cell | HandleKind::Point | HandleKind::Letter => {
                form::summary(tree, MapPosition::owner_of(&handle.path))
            }
            kind => format!("{kind:?}"),
        };
        paint::outlined(
            &painter,
            at - egui::vec2(0.0, 24.0),
            &words,
            theme::bold(14.0),
            theme::TEXT,
            1.0,
        );
    }
    if let Some(at) = editor.pointer.beacon.and_then(pos) {
        painter.circle_stroke(at, 22.0, Stroke::new(4.0, theme::DANGER_FILL));
    }
    Ok(())
}

/// Draws a dashed arrow from what acts to what it acts on.
fn draw_link(painter: &egui::Painter, from: egui::Pos2, to: egui::Pos2, kind: LinkKind) {
    let color = match kind {
        LinkKind::Flag => theme::AMBER,
        LinkKind::Unit => UNIT_LINK,
        LinkKind::Place => theme::GOOD,
    };
    let way = (to - from).normalized();
    let tip = to - way * 11.0;
    painter.line_segment([from, tip], Stroke::new(4.0, theme::SLATE));
    painter.extend(egui::Shape::dashed_line(
        &[from, tip],
        Stroke::new(2.0, color),
        7.0,
        4.0,
    ));
    let head = vec![
        tip,
        tip - way * 11.0 + way.rot90() * 6.0,
        tip - way * 11.0 - way.rot90() * 6.0,
    ];
    painter.add(egui::Shape::convex_polygon(
        head,
        color,
        Stroke::new(1.0, theme::SLATE),
    ));
}

/// Returns an icon for an entry that has no model to show where it is.
fn icon_for(path: &str) -> &'static str {
    match path.split('.').next().unwrap_or_default() {
        "waves" => "skull",
        "lights" => "lightbulb",
        "triggers" => "lightning",
        "dialogue" => "chat",
        "place" => "stack",
        "checkpoints" | "objective" => "flag",
        "locations" => "map_pin",
        _ if path.contains("patrol") => "footprints",
        _ => "",
    }
}
