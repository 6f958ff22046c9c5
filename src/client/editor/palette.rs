//! The level editor's palette: a search, a tab for each group, and a page of tiles. Each part has a
//! fixed size, so that no button moves when another is pressed.

use bevy_egui::egui::{
    Align2, Color32, Rect, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2, pos2, vec2,
};

use super::level_tools::Tool;
use super::panels;
use super::probes::ProbeTool;
use super::thumbnails::Thumbnails;
use crate::client::input::{Action, Prompts, Taps};
use crate::client::render::palette;
use crate::client::widgets::{self, icons, theme};
use crate::content::limits;
use crate::edit::map::BrushValue;
use crate::edit::{DocumentKind, PaletteItem, Picture};
use crate::grid::Terrain;

const GROUPS: [&str; 13] = [
    "Terrain", "Height", "Heroes", "Packs", "Allies", "Objects", "Battle", "Things", "Props",
    "Prefabs", "Shapes", "Lights", "Probes",
];
const COLUMNS: usize = 3;
const TAB: Vec2 = vec2(61.0, 20.0);
const TILE: Vec2 = vec2(59.0, 66.0);

pub(super) struct Tile {
    group: &'static str,
    pub label: String,
    face: Face,
    pub choice: Choice,
}

enum Face {
    Picture(Picture),
    Swatch(Color32),
}

#[derive(Clone)]
pub(super) enum Choice {
    Tool(Tool),
    NewAsset(DocumentKind),
}

/// Returns every tile. A prefab has no rows to paint.
pub(super) fn tiles(items: Vec<PaletteItem>, has_rows: bool) -> Vec<Tile> {
    let tile = |group, label, face, tool| Tile {
        group,
        label,
        face,
        choice: Choice::Tool(tool),
    };
    let terrains = Terrain::ALL.map(|terrain| {
        let color = match terrain {
            Terrain::Floor => palette::SNOW,
            Terrain::Difficult => palette::MARSH,
            Terrain::Water => palette::WATER,
            Terrain::Chasm => palette::NIGHT,
            Terrain::Wall => palette::ROCK,
        };
        tile(
            "Terrain",
            format!("{terrain:?}"),
            Face::Swatch(theme::color(color)),
            Tool::Paint(BrushValue::Terrain(terrain)),
        )
    });
    let heights = (0..=9).map(|height: u8| {
        let shade = theme::BACKDROP.lerp_to_gamma(Color32::WHITE, f32::from(height) / 9.0);
        tile(
            "Height",
            height.to_string(),
            Face::Swatch(shade),
            Tool::Paint(BrushValue::Height(height)),
        )
    });
    let probes = ProbeTool::ALL.map(|it| {
        tile(
            "Probes",
            format!("{it:?}"),
            Face::Picture(Picture::Icon("eye")),
            Tool::Probe(it),
        )
    });
    let new_kind = ["Packs", "Heroes", "Allies", "Objects"].map(|group| Tile {
        group,
        label: "New kind".into(),
        face: Face::Picture(Picture::Icon("plus")),
        choice: Choice::NewAsset(DocumentKind::Unit),
    });
    let items = items.into_iter().map(|it| {
        tile(
            it.group,
            it.label.clone(),
            Face::Picture(it.picture.clone()),
            Tool::Place(it),
        )
    });
    let brushes = terrains
        .into_iter()
        .chain(heights)
        .chain(probes)
        .filter(|_| has_rows);
    brushes.chain(items).chain(new_kind).collect()
}

#[derive(Default)]
pub(super) struct Palette {
    /// The index of the open group.
    group: usize,
    search: String,
    /// The group and the label of the tile that was chosen last.
    chosen: Option<(&'static str, String)>,
    pub thumbnails: Thumbnails,
}

impl Palette {
    /// Draws the palette with a page of that height, and returns the tile that was picked.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        tiles: &[Tile],
        (height, holds_a_tool): (f32, bool),
        taps: &mut Taps,
    ) -> Option<Choice> {
        let hint = format!("Search ({})", Prompts::of(ui.ctx()).name(Action::Find));
        let field = ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text(hint)
                .desired_width(f32::INFINITY),
        );
        let field = panels::named(field, ui, "Search");
        if taps.take(Action::Find) {
            self.search.clear();
            field.request_focus();
        }
        self.draw_tabs(ui, taps);

        let words = self.search.trim().to_lowercase();
        let is_shown = |tile: &&Tile| match words.is_empty() {
            true => tile.group == GROUPS[self.group],
            false => tile.label.to_lowercase().contains(&words),
        };
        let shown = Vec::from_iter(tiles.iter().filter(is_shown));
        let keys = Vec::from_iter((0..limits::CHOICES as u8).map(Action::Skill));
        let mut picked = keys
            .iter()
            .position(|&key| taps.take(key))
            .and_then(|i| shown.get(i).copied());
        widgets::list(ui, &format!("tiles {} {words}", self.group), height, |ui| {
            for (row, tiles) in shown.chunks(COLUMNS).enumerate() {
                ui.horizontal(|ui| {
                    for (i, &tile) in (row * COLUMNS..).zip(tiles) {
                        let is_lit = holds_a_tool
                            && self
                                .chosen
                                .as_ref()
                                .is_some_and(|it| (it.0, &it.1) == (tile.group, &tile.label));
                        if self.draw_tile(ui, tile, is_lit, keys.get(i).copied()) {
                            picked = Some(tile);
                        }
                    }
                });
            }
            if shown.is_empty() {
                panels::muted_text(ui, "There is nothing here.");
            }
        });
        let tile = picked?;
        self.chosen = Some((tile.group, tile.label.clone()));
        Some(tile.choice.clone())
    }

    fn draw_tabs(&mut self, ui: &mut Ui, taps: &mut Taps) {
        let mut opened = taps
            .take(Action::NextHero)
            .then_some((self.group + 1) % GROUPS.len());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 0.0);
            for (i, group) in GROUPS.into_iter().enumerate() {
                let (rect, response) = ui.allocate_exact_size(TAB, Sense::CLICK);
                let (fill, ink) = match (
                    i == self.group && self.search.is_empty(),
                    response.hovered(),
                ) {
                    (true, _) => (theme::AMBER, theme::SLATE),
                    (_, true) => (theme::BORDER, theme::TEXT),
                    _ => (theme::RAISED, theme::TEXT),
                };
                ui.painter().rect_filled(rect, 3.0, fill);
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    group,
                    theme::body(13.0),
                    ink,
                );
                opened = panels::named(response, ui, group)
                    .clicked()
                    .then_some(i)
                    .or(opened);
            }
        });
        if let Some(group) = opened {
            (self.group, self.search) = (group, String::new());
        }
    }

    /// Draws a tile, and returns whether it was clicked.
    fn draw_tile(&mut self, ui: &mut Ui, tile: &Tile, is_lit: bool, key: Option<Action>) -> bool {
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
        if !ui.is_rect_visible(rect) {
            return false;
        }
        let painter = ui.painter();
        let border = match (is_lit, response.hovered()) {
            (true, _) => Stroke::new(2.0, theme::AMBER),
            (_, true) => Stroke::new(1.0, theme::MUTED),
            _ => Stroke::NONE,
        };
        painter.rect(rect, 4.0, theme::BACKDROP, border, StrokeKind::Inside);
        let frame = Rect::from_center_size(rect.center_top() + vec2(0.0, 26.0), Vec2::splat(46.0));
        match &tile.face {
            Face::Swatch(color) => {
                _ = painter.rect(
                    frame.shrink(5.0),
                    4.0,
                    *color,
                    (1.0, theme::SLATE),
                    StrokeKind::Inside,
                )
            }
            Face::Picture(Picture::Icon(icon)) => {
                icons::paint(painter, frame.center(), icon, 28.0, theme::TEXT)
            }
            Face::Picture(Picture::Model(model)) => {
                if let Some(picture) = self.thumbnails.of(model, ui.ctx()) {
                    painter.image(
                        picture,
                        frame,
                        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                        Color32::WHITE,
                    );
                }
            }
        }
        panels::caption(painter, rect, &tile.label);
        if let Some(key) = key {
            let name = Prompts::of(ui.ctx()).name(key);
            painter.text(
                rect.min + vec2(4.0, 2.0),
                Align2::LEFT_TOP,
                name,
                theme::figures(11.0),
                theme::MUTED,
            );
        }
        panels::named(response.on_hover_text(&tile.label), ui, &tile.label).clicked()
    }
}
