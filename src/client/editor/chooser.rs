//! The page that asks what to edit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::{Editor, panels};
use crate::campaign::DataFolder;
use crate::client::input::{Action, Taps};
use crate::client::state::{EditorRequest, Menu, Request, TitleScene};
use crate::client::widgets;
use crate::client::widgets::Button;
use crate::content::{builtin_path, file_name};
use crate::edit::{DocumentKind, RecoveryDraft};
use crate::step::Queue;

const ENDING: &str = ".particles.ron";

/// The files that the page offers, each as a label and a path, read when the page opens. The
/// resource stays while the Levels screen is opened from this page, so that screen edits what is
/// chosen.
#[derive(Resource)]
pub(crate) struct EditorChoices {
    particles: Vec<(String, PathBuf)>,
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
            // The player's own particles are listed by file, so that a broken one can be opened and
            // fixed.
            let own = find_particle_files(&data.levels().join("assets"));
            let all = &home.content.particles;
            let built_in = all
                .iter()
                .map(|it| builtin_path(&file_name(all.source(&it.id).name.as_ref())));
            let mut particles = BTreeMap::new();
            for path in built_in.chain(own) {
                particles.insert(
                    file_name(&path).replace("builtin:", "").replace(ENDING, ""),
                    path,
                );
            }
            let is_open = |path: &PathBuf| {
                std::iter::successors(editor.as_deref(), |it| it.outer.as_deref())
                    .any(|it| it.document.path == *path)
            };
            let drafts = RecoveryDraft::all(&data)
                .into_iter()
                .map(|it| it.path)
                .filter(|path| !is_open(path));
            commands.insert_resource(EditorChoices {
                particles: particles.into_iter().collect(),
                drafts: drafts
                    .map(|path| (file_name(&path).to_string(), path))
                    .collect(),
            });
        }
        _ => {}
    }
}

fn find_particle_files(assets: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = [assets.to_owned(), assets.join("particles")]
        .into_iter()
        .filter_map(|folder| fs::read_dir(folder).ok());
    files
        .flatten()
        .flatten()
        .map(|file| file.path())
        .filter(|path| file_name(path).ends_with(ENDING))
}

pub(super) fn draw(
    mut egui: EguiContexts,
    choices: If<Res<EditorChoices>>,
    (mut menu, mut taps): (ResMut<Menu>, ResMut<Taps>),
    mut requests: ResMut<Queue<Request>>,
) -> Result {
    let mut editor_request = None;
    widgets::modal(egui.ctx_mut()?, "Editors", 680.0, |ui| {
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
            (
                "sparkle",
                "New particles",
                DocumentKind::Particles,
                "An effect for a skill to name.",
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
        for (heading, files) in [
            ("Unsaved work to recover", &choices.drafts),
            ("Particles", &choices.particles),
        ] {
            if files.is_empty() {
                continue;
            }
            panels::heading(ui, heading);
            ui.scope(|ui| {
                panels::compact(ui.style_mut());
                bevy_egui::egui::ScrollArea::vertical()
                    .id_salt(heading)
                    .max_height(130.0)
                    .show(ui, |ui| {
                        let mut chosen = None;
                        panels::chips(
                            ui,
                            &mut chosen,
                            files.iter().map(|(label, path)| (label, Some(path))),
                        );
                        editor_request = chosen
                            .cloned()
                            .map(EditorRequest::Open)
                            .or(editor_request.take());
                    });
            });
        }
        ui.add_space(4.0);
        Button::new("arrow_left", "Back")
            .wide()
            .tap(ui, Action::Escape, &mut taps);
    });
    requests.extend(editor_request.map(Request::Edit));
    Ok(())
}
