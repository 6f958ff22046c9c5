//! The state that the client's layers share: the current screen and menu, the order of a frame, and
//! the requests and alerts that any layer can raise.

mod alerts;
mod frame;
mod requests;

use std::path::PathBuf;

pub(crate) use alerts::{Alert, Alerts, report_failure};
use bevy::prelude::*;
pub(crate) use frame::{AddFrameSystems, FrameSystems};
pub(crate) use requests::{EditorRequest, Request};

use crate::campaign::{Campaign, ReplayPlayer, RunConfig, Stage};
use crate::content::{Combat, Difficulty, LoadedScenario};
use crate::step::Queue;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Menu>()
        .init_resource::<Alerts>()
        .init_resource::<FastForward>()
        .init_resource::<DebugMode>()
        .init_resource::<Queue<Request>>();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    /// This screen lasts for the first frame, before the window has a size.
    #[default]
    Starting,
    Title,
    Overworld,
    Battle,
    Victory,
    /// A defeat has ended the run.
    Defeat,
    Editor,
}

/// The menu that is open. The game takes no input unless this is `Closed`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Menu {
    #[default]
    Closed,
    Paused,
    HowToPlay,
    Controls,
    NewGame,
    NewMarch,
    PastMarches,
    Opening,
    Settings,
    Keys,
    Party,
    Saving,
    Loading,
    Replays,
    Levels,
    Editors,
    /// The run could not be saved, so the player is asked before leaving loses it.
    ConfirmLeaving,
}

/// The command line's options that apply to every run.
#[derive(Resource, Default)]
pub(crate) struct LaunchOptions {
    pub seed: Option<u64>,
    pub combat: Option<Combat>,
    pub difficulty: Difficulty,
    pub level_folders: Vec<PathBuf>,
}

/// The level that is shown behind the title screen.
#[derive(Resource, Deref)]
pub(crate) struct TitleScene(pub LoadedScenario);

/// Whether the game is fast-forwarding. That runs more steps, never longer ones.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct FastForward(pub bool);

/// The part of the debug inspector that changes how the game runs.
#[derive(Resource, Default)]
pub(crate) struct DebugMode {
    pub open: bool,
    pub paused: bool,
    /// The single steps that have been asked for and have yet to run.
    pub pending_steps: u32,
}

/// This resource exists while an editor is open, even during a playtest.
#[derive(Resource)]
pub(crate) struct Editing;

/// Asks for the current screen to be rebuilt with its view kept, because its content has changed.
#[derive(Event)]
pub(crate) struct ContentChanged;

/// Returns false while the rules have left a stage and its screen is still fading out. The screen's
/// resources may be gone by then.
pub(crate) fn screen_is_current(
    screen: Res<State<Screen>>,
    campaign: Option<Res<Campaign>>,
    editing: Option<Res<Editing>>,
) -> bool {
    *screen.get() == screen_for(campaign.as_deref(), editing.is_some())
}

/// Returns the screen that the state of the game calls for.
pub(crate) fn screen_for(campaign: Option<&Campaign>, is_editing: bool) -> Screen {
    match campaign.map(|campaign| campaign.stage) {
        None if is_editing => Screen::Editor,
        None => Screen::Title,
        Some(Stage::Overworld) => Screen::Overworld,
        Some(Stage::Battle(_)) => Screen::Battle,
        Some(Stage::Won) => Screen::Victory,
        Some(Stage::Lost) => Screen::Defeat,
    }
}

/// Returns whether a run is under way that is not a replay.
pub(crate) fn is_being_played(
    config: Option<Res<RunConfig>>,
    replay: Option<Res<ReplayPlayer>>,
) -> bool {
    config.is_some() && replay.is_none()
}

pub(crate) fn run_has_ended(screen: Res<State<Screen>>) -> bool {
    matches!(screen.get(), Screen::Victory | Screen::Defeat)
}
