//! The page that asks what to edit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use strum::VariantArray;

use super::{Editor, asset_tiles, panels};
use crate::campaign::DataFolder;
use crate::client::input::{Action, Taps};
use crate::client::state::{EditorRequest, Menu, Request, TitleScene};
use crate::client::widgets;
use crate::client::widgets::Button;
use crate::content::{builtin_path, file_name, scan_folder};
use crate::edit::{DocumentKind, RecoveryDraft, title};
use crate::step::Queue;

/// The files that the page offers, each as a label and a path, read when the page opens. The
/// resource stays while the Levels screen is opened from this page, so that screen edits what is
/// chosen.
#[derive(Resource)]
pub(crate) struct EditorChoices {
    /// The kind of asset whose files are listed.
    listed: DocumentKind,
    assets: BTreeMap<String, PathBuf>,
    drafts: Vec<(String, PathBuf)>,
}

pub(super) fn update_list(
    mut commands: Commands,
    menu: Res<Menu>,
    (data, home): (Res<DataFolder>, Res<TitleScene>),
    (choices, editor): (Option<Res<EditorChoices>>, Option<Res<Editor>>),
) {
    match (*menu == Menu::Editors, choices) {
        (false, Some(_)) if *menu != Menu::Levels => commands.remove_resource::<EditorChoices>(),
        (true, None) => {
            let built_in = home
                .content
                .source_names()
                .map(|name| builtin_path(&file_name(name.as_ref())));
            // The player's own are listed by file, so that a broken one can be opened and fixed.
            let folder = data.levels();
            let own = scan_folder(&folder).into_iter().map(|(_, path)| path);
            let assets = built_in
                .chain(own)
                .map(|path| (file_name(&path).replace("builtin:", ""), path));
            let is_open = |path: &PathBuf| {
                std::iter::successors(editor.as_deref(), |it| it.outer.as_deref())
                    .any(|it| it.document.path == *path)
            };
            let drafts = RecoveryDraft::all(&data)
                .into_iter()
                .map(|it| it.path)
                .filter(|path| !is_open(path));
            commands.insert_resource(EditorChoices {
                listed: DocumentKind::Unit,
                assets: assets.collect(),
                drafts: drafts
                    .map(|path| (file_name(&path).to_string(), path))
                    .collect(),
            });
        }
        _ => {}
    }
}

pub(super) fn draw(
    mut egui: EguiContexts,
    mut choices: If<ResMut<EditorChoices>>,
    (mut menu, mut taps): (ResMut<Menu>, ResMut<Taps>),
    (mut requests, home): (ResMut<Queue<Request>>, Res<TitleScene>),
) -> Result {
    let mut editor_request = None;
    widgets::modal(egui.ctx_mut()?, "Editors", 752.0, |ui| {
        for (icon, label, kind, tip) in [
            (
                "map_trifold",
                "New world",
                DocumentKind::World,
                "Places and the roads between them. Each place can be given a level.",
            ),
            (
                "sword",
                "New level",
                DocumentKind::Level,
                "One battle or site.",
            ),
        ] {
            if ui
                .add(Button::new(icon, label).tooltip(tip).wide())
                .clicked()
            {
                editor_request = Some(EditorRequest::New(kind));
            }
        }
        if ui
            .add(Button::new("folder_open", "A level or a world").wide())
            .clicked()
        {
            *menu = Menu::Levels;
        }
        ui.scope(|ui| {
            panels::compact(ui.style_mut());
            if !choices.drafts.is_empty() {
                panels::heading(ui, "Unsaved work to recover");
                let mut chosen = None;
                let drafts = choices
                    .drafts
                    .iter()
                    .map(|(label, path)| (label, Some(path)));
                widgets::list(ui, "drafts", 60.0, |ui| {
                    panels::chips(ui, &mut chosen, drafts)
                });
                editor_request = chosen
                    .cloned()
                    .map(EditorRequest::Open)
                    .or(editor_request.take());
            }
            panels::heading(ui, "Assets");
            let kinds = DocumentKind::VARIANTS
                .iter()
                .filter(|kind| kind.is_an_asset());
            panels::chips(
                ui,
                &mut choices.listed,
                kinds.map(|&kind| (title(kind.noun()), kind)),
            );
            let (kind, ending) = (choices.listed, format!(".{}.ron", choices.listed.noun()));
            if panels::chip(ui, &format!("New {}", kind.noun()), false) {
                editor_request = Some(EditorRequest::New(kind));
            }
            let files = choices
                .assets
                .iter()
                .filter_map(|(name, path)| Some((name.strip_suffix(&ending)?, path)));
            let rows = if choices.drafts.is_empty() { 3.4 } else { 2.2 };
            widgets::list(ui, kind.noun(), rows * (asset_tiles::TILE.y + 4.0), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.horizontal_wrapped(|ui| {
                    for (id, path) in files {
                        if asset_tiles::add(ui, kind, id, &home.content) {
                            editor_request = Some(EditorRequest::Open(path.clone()));
                        }
                    }
                });
            });
        });
        ui.add_space(4.0);
        Button::new("arrow_left", "Back")
            .wide()
            .tap(ui, Action::Escape, &mut taps);
    });
    requests.extend(editor_request.map(Request::Edit));
    Ok(())
}
