//! Starts, replaces and leaves runs. Requests are carried out between frames, so that no system
//! meets one run's rules with another run's scene.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::hot_reload::WatchMode;
use super::replay_controls::ReplayControls;
use super::saving::PlaySession;
use super::{editing, hot_reload, marches, saving, screens};
use crate::campaign::{self, DataFolder, Replay, ReplayPlayer, RunConfig, RunFile, Save, Snapshot};
use crate::client::battle::Tips;
use crate::client::state::{
    Alert, Alerts, LaunchOptions, Menu, Request, TitleScene, report_failure,
};
use crate::client::widgets::{Notice, ScreenFade};
use crate::content::{
    Diagnostics, Difficulty, FileKind, LoadedScenario, Scenario, builtin_path, file_name,
    is_archive,
};
use crate::step::Queue;

/// The name and path of the last level or world that was played, other than the campaign.
#[derive(Resource, Default)]
pub(crate) struct LastPlayed(pub Option<(String, PathBuf)>);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<LastPlayed>().add_systems(
        PreUpdate,
        (
            open_dropped_files,
            quit_on_close,
            hot_reload::apply_changes,
            handle_requests,
        )
            .chain(),
    );
}

fn open_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut requests: ResMut<Queue<Request>>,
) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf),
        _ => None,
    });
    // When a world is dropped together with its levels, the world is the one to open.
    let chosen = dropped.min_by_key(|path| FileKind::of(path));
    requests.extend(chosen.cloned().map(Request::Open));
}

fn quit_on_close(
    mut closing: MessageReader<WindowCloseRequested>,
    mut requests: ResMut<Queue<Request>>,
) {
    requests.extend(closing.read().last().map(|_| Request::Quit));
}

/// Returns the next request that is due. A request that is sure to change the scene waits for the
/// screen to fade out.
fn next_request(world: &mut World) -> Option<Request> {
    let fades = matches!(
        world.resource::<Queue<Request>>().front()?,
        Request::NewGame(_) | Request::NewMarch(_) | Request::Continue | Request::Leave
    );
    let is_due = !fades || world.resource_mut::<ScreenFade>().fade_out();
    world
        .resource_mut::<Queue<Request>>()
        .pop_front_if(|_| is_due)
}

fn handle_requests(world: &mut World) {
    while let Some(request) = next_request(world) {
        let Some(request) = editing::filter_request(world, request) else {
            continue;
        };
        match request {
            Request::Edit(request) => editing::handle_request(world, request),
            Request::Quit => _ = world.write_message(AppExit::Success),
            Request::NewGame(difficulty) => open(world, &campaign_path(world), difficulty),
            Request::Begin(path, difficulty) => open(world, &path, difficulty),
            Request::NewMarch(options) => match marches::generate(world, options) {
                Ok(path) => open(world, &path, Difficulty::Normal),
                Err(error) => report_failure(world, "The march was not made", [error.to_string()]),
            },
            Request::Open(path) => match FileKind::of_contents(&path) {
                FileKind::Save => drop(load(world, &path)),
                FileKind::Replay => open_replay(world, &path),
                _ => open(world, &path, world.resource::<LaunchOptions>().difficulty),
            },
            Request::Continue => continue_newest_save(world),
            Request::Watch(replay) => watch(world, replay.0, &replay.1),
            Request::Reload(loaded) => reload_run(world, loaded),
            Request::Save(slot) => drop(saving::save(world, &slot)),
            Request::Leave if !saving::autosave_on_leaving(world) => {
                world.insert_resource(Menu::ConfirmLeaving)
            }
            Request::Leave | Request::LeaveUnsaved => {
                replace_run(world, campaign::stop);
                hot_reload::watch_title(world);
            }
        }
    }
}

fn campaign_path(world: &World) -> PathBuf {
    builtin_path(
        world
            .resource::<TitleScene>()
            .content
            .tuning()
            .campaign
            .as_str(),
    )
}

fn open(world: &mut World, path: &Path, difficulty: Difficulty) {
    let mut found = Diagnostics::default();
    let Some(loaded) = LoadedScenario::open(path, &mut found) else {
        // A zip cannot be mended while the game waits.
        if world.contains_resource::<RunConfig>() || is_archive(path) {
            return show_open_error(world, path, &found);
        }
        world.insert_resource(Menu::Closed);
        return hot_reload::watch_files(world, path, WatchMode::UntilFixed);
    };
    if !saving::autosave_on_leaving(world) {
        return;
    }
    let mut launch = world.resource_mut::<LaunchOptions>();
    if path.is_dir() && !launch.level_folders.iter().any(|listed| listed == path) {
        launch.level_folders.push(path.to_owned());
    }
    // A march's seed is passed on, and so must decide its rewards too.
    let generated = loaded.scenario.generated().map(|it| it.seed);
    let seed = launch.seed.or(generated).unwrap_or_else(rand::random);
    let loaded = LoadedScenario {
        combat: launch.combat,
        difficulty,
        ..loaded
    };
    // Without this record, a save of the run only loses its link to these files.
    let _ = world
        .resource::<DataFolder>()
        .remember_opened(&loaded.origin);
    if loaded.origin != campaign_path(world) && generated.is_none() {
        let name = loaded.scenario.name().to_owned();
        world.insert_resource(LastPlayed(Some((name, loaded.origin.clone()))));
    }
    replace_run(world, |world| campaign::start(world, &loaded, seed));
    if matches!(&loaded.scenario, Scenario::World(map) if !map.opening.is_empty()) {
        world.insert_resource(Menu::Opening);
    }
    hot_reload::watch_files(world, &loaded.origin, WatchMode::Run);
}

/// Loads a save, and returns whether it opened.
fn load(world: &mut World, path: &Path) -> bool {
    saving::overwrite_only_save(world);
    let mut found = Diagnostics::default();
    let Some((save, config)) = Save::open(path, &mut found) else {
        show_open_error(world, path, &found);
        return false;
    };
    replace_run(world, |world| campaign::resume(world, &config, save.state));
    world.insert_resource(PlaySession::after(save.play_seconds, world));
    world.resource_mut::<Tips>().read = save.tips_read;
    world
        .resource_mut::<Notice>()
        .tell(format!("Loaded: {}", save.place));
    show_open_notes(world, "The save has opened, with notes", &found);
    if world.resource::<DataFolder>().trusts(&config.loaded.origin) {
        hot_reload::watch_files(world, &config.loaded.origin, WatchMode::Save);
    } else {
        hot_reload::stop(world);
    }
    true
}

fn continue_newest_save(world: &mut World) {
    let saves = world.resource::<DataFolder>().saves();
    let opened = saves.iter().position(|(path, _)| load(world, path));
    if let Some(damaged) = opened.filter(|&passed_over| passed_over > 0) {
        let lines = saves[..damaged]
            .iter()
            .map(|(path, _)| format!("{} does not open.", file_name(path)));
        let message = Alert::note("This is the newest save that opens", lines);
        world.resource_mut::<Alerts>().message = Some(message);
    }
}

fn open_replay(world: &mut World, path: &Path) {
    let mut found = Diagnostics::default();
    match Replay::open(path, &mut found) {
        Some((replay, config)) => {
            watch(world, replay, &config);
            show_open_notes(world, "The replay has opened, with notes", &found);
        }
        None => show_open_error(world, path, &found),
    }
}

fn watch(world: &mut World, replay: Replay, config: &RunConfig) {
    if saving::autosave_on_leaving(world) {
        replace_run(world, |world| ReplayPlayer::begin(world, replay, config));
        hot_reload::stop(world);
        world.resource_mut::<ReplayControls>().paused = false;
    }
}

fn reload_run(world: &mut World, loaded: LoadedScenario) {
    let Some(before) = world.get_resource::<RunConfig>().cloned() else {
        return;
    };
    let loaded = LoadedScenario {
        combat: before.loaded.combat,
        difficulty: before.loaded.difficulty,
        ..loaded
    };
    let now = Snapshot::of(world);
    let revised = now.carried_over(&before, &loaded);
    let restarts = now.battle.is_some() && revised.battle.is_none();
    saving::write_replay(world);
    campaign::resume(world, &RunConfig { loaded, ..before }, revised);
    world.resource_mut::<PlaySession>().begin_new_replay();
    world.resource_mut::<Alerts>().message = None;
    screens::rebuild_screen(world, screens::CameraView::Kept);
    let words = if restarts {
        "Reloaded. The battle begins anew."
    } else {
        "Reloaded"
    };
    world.resource_mut::<Notice>().tell(words);
}

pub(crate) fn replace_run(world: &mut World, begin: impl FnOnce(&mut World)) {
    saving::write_replay(world);
    begin(world);
    world.insert_resource(PlaySession::after(0, world));
    world.insert_resource(Alerts::default());
    world.insert_resource(Tips::default());
    world.insert_resource(Menu::Closed);
    screens::rebuild_screen(world, screens::CameraView::Reset);
}

pub(crate) fn show_open_error(world: &mut World, path: &Path, found: &Diagnostics) {
    eprint!("{found}");
    let message = Alert::of_errors(format!("{} does not open", file_name(path)), found);
    world.resource_mut::<Alerts>().message = Some(message);
}

fn show_open_notes(world: &mut World, title: &str, found: &Diagnostics) {
    if !found.0.is_empty() {
        eprint!("{found}");
        let lines = found.0.iter().map(|note| note.message.clone());
        world.resource_mut::<Alerts>().message = Some(Alert::note(title, lines));
    }
}
