//! Autosaves, quick saves and replay files: when they are written, and how the player is told of a
//! failure.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use crate::campaign::{
    Campaign, CsvRecorder, DataFolder, Recorder, ReplayPlayer, RunConfig, RunFile, Save, SaveSlot,
    Snapshot, Stage,
};
use crate::client::battle::Tips;
use crate::client::input::{Action, Focus, Taps};
use crate::client::state::{
    AddFrameSystems, Alerts, Editing, FrameSystems, Menu, Request, is_being_played, report_failure,
    run_has_ended,
};
use crate::client::widgets::Notice;
use crate::content::write_atomic;
use crate::overworld::{Journey, PartyPlace};
use crate::step::Queue;
use crate::tactics::{Battlefield, Phase, Verdict};

/// The run and its replay are written this often, so that even a run that is killed leaves most of
/// them.
const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(60);
const NOT_SAVED: &str = "The game was not saved";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<PlaySession>()
        .init_resource::<Recorder>()
        .add_frame_systems(FrameSystems::Menus, handle_keys)
        .add_systems(
            Last,
            (
                (
                    count_play_time.run_if(not(run_has_ended)),
                    discount_opening,
                    autosave_at_milestones.run_if(not(resource_exists::<Editing>)),
                    autosave_between_milestones
                        .run_if(is_time_to_autosave.or_eager(may_be_terminated)),
                    overwrite_only_save
                        .run_if(is_defeated.and_then(resource_changed::<Battlefield>)),
                )
                    .chain()
                    .run_if(is_being_played),
                report_csv_error.run_if(resource_exists::<CsvRecorder>),
                autosave_on_exit
                    .run_if(on_message::<AppExit>)
                    .after(ExitSystems),
            )
                .chain(),
        );
}

/// What the client tracks about the current run, and the rules do not.
#[derive(Resource, Default)]
pub(crate) struct PlaySession {
    played: Duration,
    replay: Option<PathBuf>,
    autosaved_at: Duration,
    /// The autosave that was made since the last milestone. The next autosave replaces it, so that
    /// such saves never push the milestones out.
    interim_autosave: Option<PathBuf>,
    milestone: Option<Milestone>,
    /// The state when the run began or was last saved.
    saved_state: Option<Snapshot>,
}

/// The campaign's stage, and the last location that the party stopped on.
type Milestone = (Stage, Option<PartyPlace>);

impl PlaySession {
    /// Starts a session for the run that has just been put in `world`.
    pub fn after(play_seconds: u64, world: &World) -> Self {
        // An edited save can claim any play time, so it is capped at about a century, which cannot
        // overflow.
        let played = Duration::from_secs(play_seconds.min(u32::MAX.into()));
        let saved_state = world
            .contains_resource::<Campaign>()
            .then(|| Snapshot::of(world));
        Self {
            played,
            autosaved_at: played,
            saved_state,
            ..default()
        }
    }

    pub fn seconds(&self) -> u64 {
        self.played.as_secs()
    }

    pub fn begin_new_replay(&mut self) {
        self.replay = None;
    }
}

/// Returns whether there is a run to save. A playtest is not saved, because it would push real runs
/// out of the autosaves.
pub(super) fn can_save(world: &World) -> bool {
    world.contains_resource::<RunConfig>()
        && !world.contains_resource::<Editing>()
        && !world.contains_resource::<ReplayPlayer>()
}

fn handle_keys(
    mut taps: ResMut<Taps>,
    data: Res<DataFolder>,
    mut requests: ResMut<Queue<Request>>,
    mut notice: ResMut<Notice>,
) {
    if taps.take(Action::QuickSave) {
        requests.push_back(Request::Save(SaveSlot::Quick));
    }
    if taps.take(Action::QuickLoad) {
        match data.path_of(&SaveSlot::Quick).filter(|path| path.exists()) {
            Some(path) => requests.push_back(Request::Open(path)),
            None => notice.warn("There is no quick save yet. {QuickSave} makes one."),
        }
    }
}

fn count_play_time(
    time: Res<Time<Real>>,
    (menu, focus): (Res<Menu>, Res<Focus>),
    mut session: ResMut<PlaySession>,
) {
    if matches!(*menu, Menu::Closed | Menu::Party) && *focus != Focus::Away {
        // A frame counts for a second at most, so that time spent suspended is not play time.
        session.played += time.delta().min(Duration::from_secs(1));
    }
}

/// A battle opens by itself in its first step, which is no progress of the player's to be saved.
fn discount_opening(world: &mut World) {
    let saved = world.resource::<PlaySession>().saved_state.as_ref();
    if saved
        .and_then(|state| state.battle.as_ref())
        .is_some_and(|field| field.is_opening)
    {
        let state = Snapshot::of(world);
        world.resource_mut::<PlaySession>().saved_state = Some(state);
    }
}

/// Autosaves a world's run when the party stops on a location, and when a battle begins or is left.
fn autosave_at_milestones(world: &mut World) {
    let place = world.get_resource::<Journey>().map(|journey| journey.place);
    let stage = world.resource::<Campaign>().stage;
    let mut session = world.resource_mut::<PlaySession>();
    let before = session.milestone;
    let stop = place.filter(|place| matches!(place, PartyPlace::At(_)));
    session.milestone = Some((stage, stop.or(before.and_then(|(_, stop)| stop))));
    if place.is_some() && before.is_some() && before != session.milestone {
        save(world, &SaveSlot::Auto);
    }
}

fn is_time_to_autosave(session: Res<PlaySession>) -> bool {
    session.played > session.autosaved_at + AUTOSAVE_INTERVAL
}

/// Returns whether the system may be about to end the game with no further frame. A shutdown begins
/// with the player leaving the window, and Cmd+Q on macOS begins with Cmd.
fn may_be_terminated(focus: Res<Focus>, keys: Res<ButtonInput<KeyCode>>) -> bool {
    (focus.is_changed() && *focus == Focus::Away)
        || keys.any_just_pressed([KeyCode::SuperLeft, KeyCode::SuperRight])
}

fn autosave_between_milestones(world: &mut World) {
    if has_unsaved_progress(world) {
        let path = write_save(world, &SaveSlot::Auto);
        world.resource_mut::<PlaySession>().interim_autosave = path;
    } else if !world.contains_resource::<Editing>() {
        write_replay(world);
    }
    let mut session = world.resource_mut::<PlaySession>();
    session.autosaved_at = session.played;
}

fn has_permadeath(world: &World) -> bool {
    world
        .get_resource::<RunConfig>()
        .is_some_and(|config| config.loaded.scenario.has_permadeath())
}

fn is_defeated(field: Option<Res<Battlefield>>) -> bool {
    field.is_some_and(|field| field.phase == Phase::Over(Verdict::Defeat))
}

/// Brings the one save of a run with permadeath up to date, so that loading it undoes nothing.
pub(super) fn overwrite_only_save(world: &mut World) {
    if has_permadeath(world) {
        autosave_on_leaving(world);
    }
}

fn autosave_on_exit(world: &mut World) {
    autosave_on_leaving(world);
    write_replay(world);
}

/// Autosaves unsaved progress. Returns false if there was some and it could not be saved.
pub(crate) fn autosave_on_leaving(world: &mut World) -> bool {
    !has_unsaved_progress(world) || save(world, &SaveSlot::Auto)
}

fn has_unsaved_progress(world: &mut World) -> bool {
    if !can_save(world) {
        return false;
    }
    let is_over = |field: &Battlefield| field.phase.is_over() && !field.may_respawn();
    let is_a_finished_level =
        !world.contains_resource::<Journey>() && world.get_resource().is_none_or(is_over);
    !is_a_finished_level && world.resource::<PlaySession>().saved_state != Some(Snapshot::of(world))
}

/// Saves the run, and returns whether the file was written.
pub(crate) fn save(world: &mut World, slot: &SaveSlot) -> bool {
    if !can_save(world) {
        world
            .resource_mut::<Notice>()
            .warn("There is no run to save");
        return false;
    }
    write_save(world, slot).is_some()
}

/// Writes a save and the replay, and returns the save's path. The player is told of a failure.
fn write_save(world: &mut World, slot: &SaveSlot) -> Option<PathBuf> {
    let is_asked_for = *slot != SaveSlot::Auto;
    let slot = if has_permadeath(world) {
        &SaveSlot::Only
    } else {
        slot
    };
    let mut save = Save::of(
        world,
        slot.name(),
        world.resource::<PlaySession>().played.as_secs(),
    );
    save.tips_read.clone_from(&world.resource::<Tips>().read);
    let data = world.resource::<DataFolder>().clone();
    let replaced =
        (world.resource_mut::<PlaySession>().interim_autosave).take_if(|_| *slot == SaveSlot::Auto);
    let written = match replaced {
        Some(path) => write_atomic(&path, save.to_text().as_bytes()).map(|()| path),
        None => data.write_save(slot, &save, &world.resource::<RunConfig>().loaded),
    };
    let report = |error: &_| {
        let cause = format!("Cannot write in {}: {error}", data.saves_folder().display());
        report_failure(
            world,
            NOT_SAVED,
            [cause, "Your earlier saves are as they were.".into()],
        );
    };
    let path = written.inspect_err(report).ok()?;
    world.resource_mut::<PlaySession>().saved_state = Some(save.state);
    world
        .resource_mut::<Alerts>()
        .message
        .take_if(|message| message.title == NOT_SAVED);
    if is_asked_for {
        world
            .resource_mut::<Notice>()
            .tell(format!("Saved: {}", save.place));
    }
    write_replay(world);
    Some(path)
}

/// Writes the run's replay, unless no order was given in it.
pub(crate) fn write_replay(world: &mut World) {
    let replay = Recorder::replay_of(world).filter(|replay| !replay.orders.is_empty());
    let data = world.resource::<DataFolder>().clone();
    let mut session = world.resource_mut::<PlaySession>();
    let Some(text) = replay.map(|replay| replay.to_text()) else {
        return;
    };
    let written = match session.replay.take() {
        Some(path) => write_atomic(&path, text.as_bytes()).map(|()| path),
        None => data.add_replay("run", &text),
    };
    match written {
        Ok(path) => session.replay = Some(path),
        Err(error) => {
            eprintln!(
                "warning: cannot write in {}: {error}",
                data.replays_folder().display()
            );
            world
                .resource_mut::<Notice>()
                .warn("The replay of this run could not be written");
        }
    }
}

fn report_csv_error(world: &mut World) {
    if let Some(fault) = world.resource_mut::<CsvRecorder>().take_error() {
        world.remove_resource::<CsvRecorder>();
        report_failure(world, "The figures are no longer being recorded", [fault]);
    }
}
