//! Hot reload: watches the files of whatever is on the screen, and reports when they are broken.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::screens;
use super::screens::CameraView;
use crate::campaign::RunConfig;
use crate::client::file_watcher::FileWatcher;
use crate::client::state::{Alert, Alerts, Request, TitleScene};
use crate::content::{
    Diagnostics, EmbeddedSources, LoadedScenario, WatchedScenario, file_name, is_builtin, printable,
};
use crate::step::Queue;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WatchMode {
    /// The title screen's scene is watched.
    Title,
    /// A broken file that was to be played is watched, so that it starts once it is fixed.
    UntilFixed,
    Run,
    /// A save was just loaded, and its files may have changed long ago.
    Save,
}

type ReadResult = Result<(LoadedScenario, EmbeddedSources), Diagnostics>;

#[derive(Resource)]
struct HotReload {
    path: PathBuf,
    mode: WatchMode,
    watch: FileWatcher<ReadResult>,
    /// The result of the last read. Files that are touched but read the same as before cause no
    /// reload.
    last: Option<Result<EmbeddedSources, Diagnostics>>,
}

pub(crate) fn watch_files(world: &mut World, path: &Path, mode: WatchMode) {
    let watch = FileWatcher::new(
        WatchedScenario::new(path),
        WatchedScenario::file_times,
        |watched, send| {
            let mut found = Diagnostics::default();
            let loaded = watched.open(&mut found).ok_or(found);
            send(loaded.map(|loaded| (loaded.clone(), EmbeddedSources::of(&loaded))));
        },
    );
    world.resource_mut::<Alerts>().broken = None;
    world.insert_resource(HotReload {
        path: path.to_owned(),
        mode,
        watch,
        last: None,
    });
}

pub(crate) fn watch_title(world: &mut World) {
    let path = world.resource::<TitleScene>().origin.clone();
    watch_files(world, &path, WatchMode::Title);
}

pub(crate) fn stop(world: &mut World) {
    world.remove_resource::<HotReload>();
}

pub(super) fn apply_changes(world: &mut World) {
    let Some(mut reload) = world.get_resource_mut::<HotReload>() else {
        return;
    };
    let Some(result) = std::iter::from_fn(|| reload.watch.next()).last() else {
        return;
    };
    let read = Some(result.clone().map(|(_, sources)| sources));
    if std::mem::replace(&mut reload.last, read) == reload.last {
        return;
    }
    let (path, mode) = (reload.path.clone(), reload.mode);
    if mode == WatchMode::Save {
        reload.mode = WatchMode::Run;
        return report_changed_files(world, &path, result);
    }
    let (loaded, sources) = match result {
        Ok(read) => read,
        Err(found) => return show_broken(world, &path, mode, &found),
    };
    world.resource_mut::<Alerts>().broken = None;
    let request = match mode {
        WatchMode::UntilFixed => Some(Request::Open(path)),
        WatchMode::Title => return refresh_title(world, &sources),
        _ => (sources != running_sources(world)).then_some(Request::Reload(loaded)),
    };
    world.resource_mut::<Queue<Request>>().extend(request);
}

fn running_sources(world: &World) -> EmbeddedSources {
    EmbeddedSources::of(&world.resource::<RunConfig>().loaded)
}

fn refresh_title(world: &mut World, sources: &EmbeddedSources) {
    if *sources != EmbeddedSources::of(world.resource::<TitleScene>())
        && let Some(home) = LoadedScenario::title(false, &mut Diagnostics::default())
    {
        world.insert_resource(TitleScene(home));
        screens::rebuild_screen(world, CameraView::Kept);
    }
}

fn show_broken(world: &mut World, path: &Path, mode: WatchMode, found: &Diagnostics) {
    let file = found
        .most_severe()
        .map_or(path, |fault| Path::new(&fault.file));
    let meanwhile = match mode {
        WatchMode::UntilFixed => "Mend it and save, and it starts.",
        _ => "The last good version goes on until it is mended.",
    };
    let title = format!("{} is broken. {meanwhile}", file_name(file));
    world.resource_mut::<Alerts>().broken = Some(Alert::of_errors(title, found));
}

fn report_changed_files(world: &mut World, path: &Path, result: ReadResult) {
    let (mut lines, offer) = match result {
        Ok((loaded, sources)) => (running_sources(world).changes(&sources), Some(loaded)),
        Err(_) if !is_builtin(path) && !path.exists() => (
            vec![format!("{} has been moved or deleted", path.display())],
            None,
        ),
        Err(found) => {
            let fault = found.most_severe().map(|fault| {
                format!(
                    "{} no longer opens: {}",
                    file_name(Path::new(&fault.file)),
                    fault.message
                )
            });
            (fault.into_iter().collect(), None)
        }
    };
    if lines.is_empty() {
        return;
    }
    lines
        .iter()
        .for_each(|line| eprintln!("note: {}", printable(line)));
    let mut alerts = world.resource_mut::<Alerts>();
    lines.extend(
        alerts
            .message
            .take()
            .into_iter()
            .flat_map(|earlier| earlier.lines),
    );
    let message = Alert::note(
        "Its files have changed, so this save plays by its own copy of them",
        lines,
    );
    alerts.message = Some(Alert { offer, ..message });
}
