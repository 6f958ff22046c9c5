//! What any screen can ask the session to do, by pushing onto a `Queue<Request>`.

use std::path::PathBuf;

use crate::campaign::{Replay, RunConfig, SaveSlot};
use crate::content::{Difficulty, LoadedScenario};
use crate::edit::DocumentKind;
use crate::generator::GeneratorOptions;

pub(crate) enum Request {
    NewGame(Difficulty),
    /// Generates a march, and begins it.
    NewMarch(GeneratorOptions),
    /// Opens a level, a world, a folder, a zip, a save or a replay.
    Open(PathBuf),
    /// Begins a level, a world or a zip at a difficulty that the player has chosen.
    Begin(PathBuf, Difficulty),
    /// Continues from the newest save that opens.
    Continue,
    Watch(Box<(Replay, RunConfig)>),
    /// Continues the run with these files in place of its own.
    Reload(LoadedScenario),
    Save(SaveSlot),
    /// Saves the run and leaves it. If saving fails, the player is asked what to do.
    Leave,
    LeaveUnsaved,
    Edit(EditorRequest),
    Quit,
}

pub(crate) enum EditorRequest {
    /// Edits what is being played, or else offers a choice of files.
    EditCurrent,
    New(DocumentKind),
    Open(PathBuf),
    /// Opens a file, and keeps the file that is being edited open behind it.
    OpenNested(PathBuf),
    /// Begins an asset in the folder of the file that is being edited, which stays open behind it.
    NewNested(DocumentKind),
    CloseNested,
    /// Begins a playtest, or comes back from one.
    Playtest,
}
