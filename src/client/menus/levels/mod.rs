//! The Levels screen: the player's levels and worlds and the game's own, each with a preview.

mod listing;
mod preview;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Image, Label, RichText, TextureOptions, Ui, vec2};
use listing::ListedLevel;

use super::new_game::add_difficulties;
use crate::campaign::DataFolder;
use crate::client::editor::EditorChoices;
use crate::client::file_watcher::LiveList;
use crate::client::input::{Action, Taps};
use crate::client::state::{EditorRequest, LaunchOptions, Menu, Request};
use crate::client::widgets;
use crate::client::widgets::{Button, ListRow, Notice, alerts, theme};
use crate::content::{Starter, counted};
use crate::step::Queue;

const HEIGHT: f32 = 440.0;
const LIST_WIDTH: f32 = 410.0;

/// The listed levels and worlds. The resource exists only while the screen is up.
#[derive(Resource)]
pub(crate) struct LevelList {
    entries: LiveList<ListedLevel>,
    /// The listed folders. The first is the player's own.
    folders: Vec<PathBuf>,
    chosen: Option<PathBuf>,
    /// Whether the levels that belong to a campaign are listed too.
    shows_inner_levels: bool,
    /// Whether the page asks for the difficulty of the chosen campaign.
    is_asking: bool,
}

/// Goes back from the question to the list.
pub(crate) fn handle_keys(mut levels: If<ResMut<LevelList>>, mut taps: ResMut<Taps>) {
    if levels.is_asking && (taps.take(Action::Escape) || taps.take(Action::Cancel)) {
        levels.is_asking = false;
    }
}

pub(crate) fn update_list(
    mut commands: Commands,
    (menu, launch, data): (Res<Menu>, Res<LaunchOptions>, Res<DataFolder>),
    (levels, to_edit): (Option<ResMut<LevelList>>, Option<Res<EditorChoices>>),
) {
    match (levels, *menu == Menu::Levels) {
        (Some(mut levels), true) => levels.entries.refresh(),
        (Some(_), false) => commands.remove_resource::<LevelList>(),
        (None, true) => {
            let folders = [&[data.levels()], &launch.level_folders[..]].concat();
            commands.insert_resource(LevelList {
                entries: listing::of(folders.clone()),
                folders,
                chosen: None,
                shows_inner_levels: to_edit.is_some(),
                is_asking: false,
            });
        }
        (None, false) => {}
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    levels: ResMut<LevelList>,
    (mut taps, mut notice): (ResMut<Taps>, ResMut<Notice>),
    mut requests: ResMut<Queue<Request>>,
    to_edit: Option<Res<EditorChoices>>,
    launch: Res<LaunchOptions>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let LevelList {
        entries,
        folders,
        chosen,
        shows_inner_levels,
        is_asking,
    } = levels.into_inner();
    let asked = entries
        .items
        .iter()
        .find(|it| *is_asking && Some(&it.path) == chosen.as_ref());
    if let Some((path, choices)) = asked.and_then(|it| Some((&it.path, it.difficulties.as_ref()?)))
    {
        let mut difficulty = None;
        widgets::modal(ctx, "How hard shall it be?", 420.0, |ui| {
            difficulty = add_difficulties(ui, choices, launch.difficulty, &mut taps);
        });
        requests.extend(difficulty.map(|it| Request::Begin(path.clone(), it)));
        *is_asking = difficulty.is_none();
        return Ok(());
    }
    for entry in &mut entries.items {
        if let Some(preview) = entry.preview.take() {
            entry.picture = Some(ctx.load_texture(&entry.name, preview, TextureOptions::LINEAR));
        }
    }
    let entries = entries.items.iter();
    let entries = &Vec::from_iter(entries.filter(|it| *shows_inner_levels || !it.is_inner));
    let shown = entries
        .iter()
        .find(|entry| Some(&entry.path) == chosen.as_ref());
    let shown = shown.or(entries.first()).copied();
    // Whether the shown entry is to be edited, once it has been picked.
    let mut picked = None;
    let width = LIST_WIDTH + 16.0 + preview::SIZE[0] as f32;
    widgets::modal(ctx, "Levels", width, |ui| {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(LIST_WIDTH);
                if let Some((entry, twice)) = list(ui, entries, folders, shown) {
                    if twice && shown.is_some_and(|shown| shown.path == entry.path) {
                        taps.press(Action::Confirm);
                    }
                    *chosen = Some(entry.path.clone());
                }
            });
            ui.add_space(8.0);
            ui.vertical(|ui| {
                ui.set_width(preview::SIZE[0] as f32);
                if let Some(entry) = shown {
                    widgets::list(ui, "details", HEIGHT, |ui| details(ui, entry));
                }
            });
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let is_broken = shown.is_some_and(|entry| entry.picture.is_none());
            let play = if is_broken {
                "Play once it is mended"
            } else {
                "Play"
            };
            let (first, second) = match to_edit {
                Some(_) => (
                    Button::new("pencil_simple", "Edit").primary(true),
                    Button::new("play", play),
                ),
                None => (
                    Button::new("play", play).primary(!is_broken),
                    Button::new("pencil_simple", "Edit"),
                ),
            };
            first.tap(ui, Action::Confirm, &mut taps);
            if ui.add(second).clicked() {
                picked = Some(to_edit.is_none());
            }
            Button::new("arrow_left", "Back").tap(ui, Action::Escape, &mut taps);
            let new = Button::new("note_pencil", "New level")
                .tooltip("Writes a small level into your folder, for you to edit as you play it.");
            if ui.add(new).clicked() {
                let mut paths = (1..).map(|n: u32| {
                    Starter::Level.path_for(&folders[0].join(format!("my_level_{n}")))
                });
                let path = paths
                    .find(|path| !path.exists())
                    .expect("the names never run out");
                match Starter::Level.write(&path) {
                    Ok(()) => *chosen = Some(path),
                    Err(error) => notice.warn(format!("It cannot be written: {error}")),
                }
            }
            ui.add_space(8.0);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                widgets::checkbox(ui, "Levels inside campaigns", shows_inner_levels);
                ui.label(
                    RichText::new("You can drop a file, a folder or a zip here.")
                        .color(theme::MUTED)
                        .size(14.0),
                );
            });
        });
    });
    let picked = picked.or(taps.take(Action::Confirm).then_some(to_edit.is_some()));
    match shown.zip(picked) {
        Some((entry, true)) => {
            requests.push_back(Request::Edit(EditorRequest::Open(entry.path.clone())))
        }
        Some((entry, false)) if entry.difficulties.is_some() => {
            (*chosen, *is_asking) = (Some(entry.path.clone()), true)
        }
        Some((entry, false)) => requests.push_back(Request::Open(entry.path.clone())),
        None => {}
    }
    Ok(())
}

/// Shows the list. Returns the entry that was clicked, and whether it was double-clicked.
fn list<'a>(
    ui: &mut Ui,
    entries: &[&'a ListedLevel],
    folders: &[PathBuf],
    shown: Option<&ListedLevel>,
) -> Option<(&'a ListedLevel, bool)> {
    let mut clicked = None;
    widgets::list(ui, "levels", HEIGHT, |ui| {
        for folder in (0..folders.len()).map(Some).chain([None]) {
            let heading = match folder {
                None => "Built in".into(),
                Some(0) => "Your folder".into(),
                Some(i) => folders[i].display().to_string(),
            };
            ui.add(
                Label::new(
                    RichText::new(heading)
                        .font(theme::bold(15.0))
                        .color(theme::AMBER),
                )
                .truncate(),
            );
            let mut entries = entries
                .iter()
                .copied()
                .filter(|entry| entry.folder == folder)
                .peekable();
            if let (Some(i), None) = (folder, entries.peek()) {
                let words = format!("There is nothing yet in {}", folders[i].display());
                ui.add(Label::new(RichText::new(words).color(theme::MUTED).size(13.0)).wrap());
            }
            for entry in entries {
                let row = ui.add(ListRow {
                    picture: entry.picture.as_ref(),
                    title: &entry.name,
                    detail: &entry.facts,
                    is_chosen: shown.is_some_and(|shown| std::ptr::eq(shown, entry)),
                    is_broken: entry.picture.is_none(),
                    ..default()
                });
                clicked = clicked.or(row.clicked().then(|| (entry, row.double_clicked())));
            }
            ui.add_space(6.0);
        }
    });
    clicked
}

fn details(ui: &mut Ui, entry: &ListedLevel) {
    const MAX_SHOWN: usize = 8;
    if let Some(picture) = &entry.picture {
        let size = vec2(
            ui.available_width(),
            ui.available_width() / picture.aspect_ratio(),
        );
        ui.add(Image::new((picture.id(), size)).corner_radius(5));
    }
    ui.add(
        Label::new(
            RichText::new(&entry.name)
                .font(theme::carved(21.0))
                .color(theme::AMBER),
        )
        .truncate(),
    );
    if !entry.author.is_empty() {
        let author = RichText::new(format!("by {}", entry.author));
        ui.add(Label::new(author.color(theme::MUTED).size(15.0)).truncate());
    }
    if !entry.about.is_empty() {
        ui.add(Label::new(RichText::new(&entry.about).size(14.0)).wrap());
    }
    if entry.folder.is_some() {
        let path = RichText::new(entry.path.display().to_string());
        ui.add(Label::new(path.color(theme::MUTED).size(12.5)).wrap());
    }
    for diagnostic in entry.found.0.iter().take(MAX_SHOWN) {
        ui.add_space(6.0);
        alerts::excerpt(ui, &diagnostic.to_string());
    }
    if let Some(more @ 1..) = entry.found.0.len().checked_sub(MAX_SHOWN) {
        ui.label(format!("and {}", counted(more as u32, "other")));
    }
}
