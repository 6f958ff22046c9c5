//! Finds every level and world that the Levels screen lists, and reads each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bevy_egui::egui::{ColorImage, TextureHandle};

use super::preview;
use crate::client::file_watcher::LiveList;
use crate::client::menus::new_game::{Difficulties, difficulties};
use crate::content::{
    Combat, Diagnostics, FileKind, FileTimes, LoadedScenario, Scenario, Unpacked, archives_in,
    builtin_path, builtin_paths, counted, file_name, is_archive, is_builtin, playable_in,
};
use crate::lint;

pub(super) struct ListedLevel {
    pub path: PathBuf,
    /// The index of the entry's folder, or `None` for a built-in one.
    pub folder: Option<usize>,
    pub name: String,
    pub facts: String,
    pub author: String,
    pub about: String,
    /// What the player is asked before a world or a zip is played.
    pub difficulties: Option<Difficulties>,
    /// Whether the entry is a level of a world that is listed before it.
    pub is_inner: bool,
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
            let found = folders.iter().enumerate().flat_map(|(i, folder)| {
                let paths = archives_in(folder).into_iter().chain(playable_in(folder));
                paths.map(move |path| (Some(i), path))
            });
            let builtin = builtin_paths().into_iter().map(|path| (None, path));
            let mut inner = BTreeSet::new();
            Box::new(found.chain(builtin).map(move |(folder, path)| ListedLevel {
                folder,
                ..read(&path, &mut inner)
            }))
        },
    )
}

/// Reads an entry. `inner` gathers the paths of the levels that worlds use.
fn read(path: &Path, inner: &mut BTreeSet<PathBuf>) -> ListedLevel {
    let mut found = Diagnostics::default();
    // A zip stays unpacked until it has been checked and its picture has been read.
    let unpacked = is_archive(path).then(|| found.keep(Unpacked::open(path)));
    let loaded = match &unpacked {
        None => LoadedScenario::open(path, &mut found),
        Some(zip) => zip
            .as_ref()
            .and_then(|zip| LoadedScenario::open(zip.folder(), &mut found)),
    };
    let world = loaded.as_ref().and_then(|loaded| match &loaded.scenario {
        Scenario::World(world) => Some(world),
        Scenario::Level(_) => None,
    });
    for level in loaded
        .iter()
        .filter(|_| world.is_some())
        .flat_map(LoadedScenario::levels)
    {
        inner.insert(match is_builtin(path) {
            true => builtin_path(level.key().as_str()),
            false => PathBuf::from(&level.origin.source.name),
        });
    }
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
                if world.about.is_empty() {
                    sites.join(", ")
                } else {
                    world.about.clone()
                },
            )
        }
    };
    loaded
        .as_ref()
        .inspect(|loaded| lint::check(loaded, &mut found));
    if let Some(Some(zip)) = &unpacked {
        zip.rename_files_in(&mut found);
    }
    ListedLevel {
        path: path.to_owned(),
        folder: None,
        author: world.map_or(String::new(), |world| world.author.clone()),
        difficulties: loaded
            .as_ref()
            .filter(|_| world.is_some() || unpacked.is_some())
            .map(|loaded| {
                difficulties(&loaded.content, world.is_some_and(|world| world.growth > 0))
            }),
        is_inner: inner.contains(path),
        name: loaded
            .as_ref()
            .map_or(file_name(path).into(), |it| it.scenario.name().into()),
        facts,
        about: about.chars().take(600).collect(),
        found,
        preview: loaded.map(|loaded| preview::of(&loaded.scenario)),
        picture: None,
    }
}
