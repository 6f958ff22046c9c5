//! Hot reload: watches the files of whatever is on the screen, and reports when they are broken.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::runs::{Home, Request};
use super::screens::{self, View};
use super::ui::{Banner, Message};
use super::watching::Watch;
use crate::campaign::RunConfig;
use crate::content::{
    Diagnostics, EmbeddedSources, LoadedScenario, WatchedScenario, file_name, is_builtin,
};
use crate::step::Queue;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Following {
    /// The title screen's scene is watched.
    Home,
    /// A broken file that was to be played is watched, so that it starts once it is fixed.
    UntilMended,
    Run,
    /// A save was just loaded, and its files may have changed long ago.
    Save,
}

type Finding = Result<(LoadedScenario, EmbeddedSources), Diagnostics>;

#[derive(Resource)]
struct Follower {
    path: PathBuf,
    following: Following,
    watch: Watch<Finding>,
    /// The result of the last read. Files that are touched but read the same as before cause no
    /// reload.
    last: Option<Result<EmbeddedSources, Diagnostics>>,
}

pub(crate) fn follow(world: &mut World, path: &Path, following: Following) {
    let watch = Watch::new(
        WatchedScenario::new(path),
        WatchedScenario::file_times,
        |watched, tell| {
            let mut found = Diagnostics::default();
            let loaded = watched.open(&mut found).ok_or(found);
            tell(loaded.map(|loaded| (loaded.clone(), EmbeddedSources::of(&loaded))));
        },
    );
    world.resource_mut::<Banner>().broken = None;
    world.insert_resource(Follower {
        path: path.to_owned(),
        following,
        watch,
        last: None,
    });
}

pub(crate) fn follow_home(world: &mut World) {
    let path = world.resource::<Home>().origin.clone();
    follow(world, &path, Following::Home);
}

pub(crate) fn stop(world: &mut World) {
    world.remove_resource::<Follower>();
}

pub(super) fn take_findings(world: &mut World) {
    let Some(mut follower) = world.get_resource_mut::<Follower>() else {
        return;
    };
    let Some(finding) = std::iter::from_fn(|| follower.watch.next()).last() else {
        return;
    };
    let read = Some(finding.clone().map(|(_, edition)| edition));
    if std::mem::replace(&mut follower.last, read) == follower.last {
        return;
    }
    let (path, following) = (follower.path.clone(), follower.following);
    if following == Following::Save {
        follower.following = Following::Run;
        return tell_what_changed(world, &path, finding);
    }
    let (loaded, edition) = match finding {
        Ok(read) => read,
        Err(found) => return show_broken(world, &path, following, &found),
    };
    world.resource_mut::<Banner>().broken = None;
    let request = match following {
        Following::UntilMended => Some(Request::Open(path)),
        Following::Home => return refresh_home(world, &edition),
        _ => (edition != running_edition(world)).then_some(Request::Revise(loaded)),
    };
    world.resource_mut::<Queue<Request>>().extend(request);
}

fn running_edition(world: &World) -> EmbeddedSources {
    EmbeddedSources::of(&world.resource::<RunConfig>().loaded)
}

fn refresh_home(world: &mut World, edition: &EmbeddedSources) {
    if *edition != EmbeddedSources::of(world.resource::<Home>())
        && let Some(home) = LoadedScenario::title(false, &mut Diagnostics::default())
    {
        world.insert_resource(Home(home));
        screens::show_afresh(world, View::Kept);
    }
}

fn show_broken(world: &mut World, path: &Path, following: Following, found: &Diagnostics) {
    let file = found
        .most_severe()
        .map_or(path, |fault| Path::new(&fault.file));
    let meanwhile = match following {
        Following::UntilMended => "Mend it and save, and it starts.",
        _ => "The last good version goes on until it is mended.",
    };
    let title = format!("{} is broken. {meanwhile}", file_name(file));
    world.resource_mut::<Banner>().broken = Some(Message::of_faults(title, found));
}

fn tell_what_changed(world: &mut World, path: &Path, finding: Finding) {
    let (mut lines, offer) = match finding {
        Ok((loaded, edition)) => (running_edition(world).changes(&edition), Some(loaded)),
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
    lines.iter().for_each(|line| eprintln!("note: {line}"));
    let mut banner = world.resource_mut::<Banner>();
    lines.extend(
        banner
            .message
            .take()
            .into_iter()
            .flat_map(|earlier| earlier.lines),
    );
    let message = Message::note(
        "Its files have changed, so this save plays by its own copy of them",
        lines,
    );
    banner.message = Some(Message { offer, ..message });
}
