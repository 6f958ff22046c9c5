//! The world editor's tools: its road curves, its context menu's choices, and the route tester.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Stroke, Ui};

use super::commands::Command;
use super::context_menu::MenuEdit;
use super::scene::EditorScene;
use super::{Editor, bot_runs, panels};
use crate::client::camera::ScreenProjection;
use crate::client::widgets::Plates;
use crate::client::widgets::{paint, theme};
use crate::content::LocationId;
use crate::edit::roads::RoadCurve;
use crate::edit::{MapPosition, RonTree, pair};
use crate::overworld::{self, Atlas};

/// How near a road the pointer must be, in pixels.
const ROAD_REACH: f32 = 12.0;

/// Returns what the context menu offers at a point of a world.
pub(super) fn menu_choices(
    editor: &Editor,
    viewer: &ScreenProjection,
    pixel: Vec2,
    at: Vec2,
) -> Vec<(String, MenuEdit)> {
    let (tree, at) = (editor.document.tree(), (at * 10.0).round() / 10.0);
    let mut choices = Vec::new();
    let mut offer = |label: String, choice: MenuEdit| choices.push((label, choice));
    let deleting = |path: String| -> MenuEdit {
        Box::new(move |tree| {
            tree.delete(&path);
            None
        })
    };
    let (under, selected) = (
        editor.pointer.hovered.as_ref().map_or("", |it| &it.path),
        editor.selected.as_deref().unwrap_or(""),
    );
    let origin = index_in(selected, "locations");
    let name = |location| tree.name_of(location).chars().take(24).collect::<String>();

    if let Some(location) = index_in(under, "locations") {
        if let Some(origin) = origin.filter(|&origin| origin != location) {
            offer(
                format!("Connect {} to this one", name(origin)),
                Box::new(move |it| Some(it.connect(origin, location))),
            );
        }
        offer(
            "New warband from here".into(),
            Box::new(move |it| Some(it.add_warband(location))),
        );
        if tree.items("locations").len() > 1 {
            offer("Remove location".into(), deleting(under.into()));
        }
    } else if let Some(road) = index_in(under, "roads") {
        let number = under
            .rsplit('.')
            .next()
            .and_then(|index| index.parse::<usize>().ok())
            .unwrap_or(0)
            + 1;
        offer(
            format!("Remove control point {number}"),
            deleting(under.into()),
        );
        offer("Remove road".into(), deleting(format!("roads.{road}")));
    } else if index_in(under, "scenery").is_some() {
        offer("Remove scenery".into(), deleting(under.into()));
    } else {
        let pointed_at = road_near(editor, viewer, pixel);
        if let Some(road) = pointed_at.or(index_in(selected, "roads")) {
            offer(
                "New control point here".into(),
                Box::new(move |it| Some(it.add_control_point(road, at))),
            );
        }
        if let Some(road) = pointed_at {
            offer(
                "New event here".into(),
                Box::new(move |it| Some(it.add_event(road, at))),
            );
            for (variant, noun) in [("Placed", "ambush"), ("Ground", "ground for fights")] {
                offer(
                    format!("New {noun} here"),
                    Box::new(move |it| {
                        Some(it.add_encounter(road, at, variant, r#"level: "builtin:ambush""#))
                    }),
                );
            }
            offer("Remove road".into(), deleting(format!("roads.{road}")));
        }
        offer(
            "New location".into(),
            Box::new(move |it| Some(it.add_location(at))),
        );
        if let Some(origin) = origin {
            let joined = move |tree: &mut RonTree| {
                let path = tree.add_location(at);
                tree.connect(origin, tree.items("locations").len() - 1);
                Some(path)
            };
            offer(
                format!("New location, with a road from {}", name(origin)),
                Box::new(joined),
            );
        }
        let radius = crate::edit::number(editor.scene.units_in(5.0));
        for feature in ["Forest", "Mountain", "Water"] {
            let item = format!("{feature}(at: {}, radius: {radius})", pair(at));
            offer(
                format!("New {}", feature.to_lowercase()),
                Box::new(move |it| Some(it.push("scenery", &item))),
            );
        }
    }
    choices
}

fn index_in(path: &str, list: &str) -> Option<usize> {
    MapPosition::owner_of(path)
        .strip_prefix(list)?
        .strip_prefix('.')?
        .parse()
        .ok()
}

fn roads_on_screen<'a>(
    editor: &'a Editor,
    viewer: &'a ScreenProjection,
) -> impl Iterator<Item = RoadCurve> {
    let tree = editor.document.tree();
    (0..tree.items("roads").len())
        .filter_map(|road| tree.curve(road))
        .map(|curve| {
            let samples = curve
                .samples
                .iter()
                .filter_map(|&at| viewer.pixel_of(editor.point(at)));
            RoadCurve {
                samples: samples.collect(),
                ..curve
            }
        })
}

pub(super) fn road_near(editor: &Editor, viewer: &ScreenProjection, pixel: Vec2) -> Option<usize> {
    let misses = roads_on_screen(editor, viewer).map(|curve| (curve.road, curve.nearest(pixel).0));
    misses
        .filter(|&(_, miss)| miss < ROAD_REACH)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(road, _)| road)
}

/// The route tester. Its two ends are indexes of locations.
#[derive(Default)]
pub(super) struct RouteTest {
    ends: [Option<usize>; 2],
    pub words: String,
    roads: Vec<usize>,
}

impl RouteTest {
    fn draw(&mut self, ui: &mut Ui, atlas: &Atlas) {
        let names: Vec<_> = atlas.world.locations.iter().map(|it| &it.name).collect();
        panels::heading(ui, "Route tester");
        for (end, label) in self.ends.iter_mut().zip(["From", "To"]) {
            *end = end.filter(|&end| end < names.len());
            *end =
                panels::drop_down(ui, label, end.map_or(label, |end| names[end]), &names).or(*end);
        }
        self.roads.clear();
        let [Some(from), Some(to)] = self.ends.map(|end| end.map(LocationId)) else {
            return panels::muted_text(
                ui,
                "Choose two places to see the quickest way between them.",
            );
        };
        self.words = match atlas.route(overworld::PartyPlace::At(from), to) {
            None => "No road leads there.".into(),
            Some(route) => {
                self.roads.extend(route.legs.iter().map(|leg| leg.road.0));
                let targets = [from]
                    .into_iter()
                    .chain(route.legs.iter().map(|&leg| atlas.end_of(leg)));
                let targets: Vec<_> = targets
                    .map(|stop| atlas.world[stop].name.as_str())
                    .collect();
                format!("{:.1} hours: {}", route.hours, targets.join(" → "))
            }
        };
        ui.label(&self.words);
    }
}

pub(super) fn draw(
    mut egui: EguiContexts,
    mut editor: ResMut<Editor>,
    viewer: ScreenProjection,
) -> Result {
    let (ctx, editor) = (egui.ctx_mut()?, &mut *editor);
    let painter = paint::under_panels(ctx);
    let selected = editor
        .selected
        .as_deref()
        .and_then(|path| index_in(path, "roads"));
    for RoadCurve { road, samples } in roads_on_screen(editor, &viewer) {
        let points: Vec<_> = samples.into_iter().map(paint::pos).collect();
        let (width, color) = match road {
            _ if selected == Some(road) => (3.0, theme::AMBER),
            _ if editor.route.roads.contains(&road) => (4.0, theme::GOOD),
            _ => (1.0, Color32::WHITE),
        };
        painter.line(points.clone(), Stroke::new(width + 2.0, theme::SLATE));
        painter.line(points, Stroke::new(width, color));
    }
    panels::left(ctx, |ui| {
        if let EditorScene::World(atlas, _) = &editor.scene {
            editor.route.draw(ui, atlas);
        }
        bot_runs::draw(ui, editor);
        panels::command(ui, editor, Command::Pack);
    });
    Ok(())
}

/// Draws the names, after the handles, since a crowded map has no room to keep them all apart.
pub(super) fn draw_names(
    mut egui: EguiContexts,
    editor: Res<Editor>,
    viewer: ScreenProjection,
) -> Result {
    let (painter, tree) = (paint::under_panels(egui.ctx_mut()?), editor.document.tree());
    let mut plates = Plates::new(&painter);
    // A name keeps off the places alone, since the roads' many handles would push it far from its own.
    let handles = editor.handles.iter();
    for handle in handles.filter(|it| index_in(&it.path, "locations").is_some()) {
        if let Some(pixel) = viewer.pixel_in_view(editor.point(handle.at)) {
            plates.keep_off(egui::Rect::from_center_size(
                paint::pos(pixel),
                egui::Vec2::splat(16.0),
            ));
        }
    }
    for (i, location) in tree.items("locations").iter().enumerate() {
        let pixel = location
            .get("at")
            .and_then(|at| viewer.pixel_in_view(editor.point(at.point()?)));
        let icon = location.get("level").map_or("signpost", |_| "sword");
        if let Some(pixel) = pixel {
            let at = paint::pos(pixel + Vec2::Y * 19.0);
            plates.paint_faint(&painter, at, icon, tree.name_of(i));
        }
    }
    draw_marks(&painter, &mut plates, &editor, &viewer);
    plates.finish(&painter);
    Ok(())
}

/// Marks each encounter that has a place on its road, and where each warband sets out.
fn draw_marks(
    painter: &egui::Painter,
    plates: &mut Plates,
    editor: &Editor,
    viewer: &ScreenProjection,
) {
    let tree = editor.document.tree();
    let mut mark = |at: Vec2, lift: f32, icon, name: &str| {
        if let Some(pixel) = viewer.pixel_in_view(editor.point(at)) {
            plates.paint(
                painter,
                paint::pos(pixel - Vec2::Y * lift),
                icon,
                name.trim_start_matches("builtin:"),
            );
        }
    };
    let selected = editor
        .selected
        .as_deref()
        .and_then(|path| index_in(path, "roads"));
    for curve in (0..tree.items("roads").len()).filter_map(|road| tree.curve(road)) {
        for encounter in tree.items(&format!("roads.{}.encounters", curve.road)) {
            let (icon, name) = match encounter.word.as_str() {
                "Event" => (("scroll", theme::AMBER), "id"),
                "Ground" => (("map_pin", theme::GOOD), "level"),
                _ => (("warning", theme::DANGER), "level"),
            };
            let Ok(at) = encounter
                .word_at("at")
                .parse()
                .map(|share| curve.point_at(share))
            else {
                continue;
            };
            // Only the selected road's marks are named, or they would hide the map.
            if selected == Some(curve.road) {
                mark(at, 14.0, icon, encounter.word_at(name));
            } else if let Some(pixel) = viewer.pixel_in_view(editor.point(at)) {
                painter.circle(
                    paint::pos(pixel),
                    3.5,
                    icon.1,
                    Stroke::new(1.0, theme::SLATE),
                );
            }
        }
    }
    for warband in tree.items("warbands") {
        let from = tree.location_called(warband.word_at("from"));
        if let Some(at) = from.and_then(|i| tree.items("locations")[i].get("at")?.point()) {
            mark(at, 30.0, ("flag", theme::DANGER), warband.word_at("name"));
        }
    }
}
