//! Finds every level and world that the Levels screen lists, and reads each.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{ColorImage, TextureHandle};

use super::preview;
use crate::client::file_watcher::LiveList;
use crate::content::{
    Combat, Diagnostics, FileKind, FileTimes, LoadedScenario, Scenario, builtin_paths, counted,
    file_name, playable_in,
};
use crate::lint;

pub(super) struct ListedLevel {
    pub path: PathBuf,
    /// The index of the entry's folder, or `None` for a built-in one.
    pub folder: Option<usize>,
    pub name: String,
    pub facts: String,
    pub about: String,
    pub found: Diagnostics,
    /// The preview, until it has been handed to egui.
    pub preview: Option<ColorImage>,
    pub picture: Option<TextureHandle>,
}

/// Starts reading the list. The folders come before the built-in files, since those are the ones
/// that change.
pub(super) fn of(folders: Vec<PathBuf>) -> LiveList<ListedLevel> {
    LiveList::new(
        folders,
        |folders| FileTimes::of_folders(folders),
        |folders| {
            let found = folders.iter().enumerate();
            let found = found
                .flat_map(|(i, it)| playable_in(it).into_iter().map(move |path| (Some(i), path)));
            let builtin = builtin_paths().into_iter().map(|path| (None, path));
            Box::new(
                found
                    .chain(builtin)
                    .map(|(folder, path)| read(&path, folder)),
            )
        },
    )
}

fn read(path: &Path, folder: Option<usize>) -> ListedLevel {
    let mut found = Diagnostics::default();
    let loaded = LoadedScenario::open(path, &mut found);
    let (facts, about) = match loaded.as_ref().map(|loaded| &loaded.scenario) {
        None => (
            found
                .most_severe()
                .map(|it| it.message.clone())
                .unwrap_or_default(),
            String::new(),
        ),
        Some(Scenario::Level(level)) => {
            let (size, enemies) = (level.grid.size(), level.enemies().count());
            let clock = if level.combat == Combat::Live {
                ", real time"
            } else {
                ""
            };
            let baked = if FileKind::of(path) == FileKind::Baked {
                ", baked"
            } else {
                ""
            };
            let enemies = if enemies == 1 {
                "1 enemy".into()
            } else {
                format!("{enemies} enemies")
            };
            (
                format!("{} × {}, {enemies}{clock}{baked}", size.x, size.y),
                level.briefing.clone(),
            )
        }
        Some(Scenario::World(world)) => {
            let places = counted(world.locations.len() as u32, "place");
            let sites: Vec<_> = world
                .sites()
                .map(|site| world[site].name.as_str())
                .collect();
            (
                format!(
                    "A world of {places}, {}",
                    counted(sites.len() as u32, "site")
                ),
                sites.join(", "),
            )
        }
    };
    loaded
        .as_ref()
        .inspect(|loaded| lint::check(loaded, &mut found));
    ListedLevel {
        path: path.to_owned(),
        folder,
        name: loaded
            .as_ref()
            .map_or(file_name(path).into(), |it| it.scenario.name().into()),
        facts,
        about: about.chars().take(300).collect(),
        found,
        preview: loaded.map(|loaded| preview::of(&loaded.scenario)),
        picture: None,
    }
}
