//! The console on Windows. The program is a console program, so that a shell waits for its commands
//! and gets their status. Windows therefore opens a console when it is started from the desktop.

use std::fs::OpenOptions;

use winsafe::prelude::*;
use winsafe::{AttachConsole, FreeConsole, HWND, PidParent, co};

/// Closes a console that was opened for the game alone, and keeps a shell's. Returns whether one is
/// left. Call this before Bevy sets its Ctrl+C handler, which changing consoles would remove.
pub(crate) fn close_own() -> bool {
    let is_left = FreeConsole().is_err() || AttachConsole(PidParent::Parent).is_ok();
    if !is_left {
        // The standard streams still name the console's closed handles. The null device takes those
        // numbers, or a warning could be written to whichever file is opened next.
        for _ in 0..8 {
            std::mem::forget(OpenOptions::new().write(true).open("NUL"));
        }
    }
    is_left
}

/// Shows an error in a message box, for a player who has no console to read it in.
pub(crate) fn show_error(message: &str) {
    // If the box fails too, there is nowhere left to say so.
    let _ = HWND::NULL.MessageBox(message, "Barrowmarch", co::MB::ICONERROR);
}
