//! Tools for looking inside the game: the debug inspector, the test probe, and pictures of the
//! scene.

mod ambiguities;
mod debug;
mod offscreen;
mod probe;
mod screenshot;

use bevy::prelude::*;
pub(crate) use offscreen::render_to_file;
pub(super) use probe::ProbePlugin;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((screenshot::plugin, debug::plugin));
}
