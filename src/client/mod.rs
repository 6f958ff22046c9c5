//! All that is seen and clicked. It reads the simulation, sends it orders, and decides nothing.

mod battle;
mod camera;
mod debug;
mod diorama;
mod graphics;
mod input;
mod overworld;
mod probe;
mod screens;
mod screenshot;
mod shot;
mod ui;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

pub(crate) use graphics::Quality;
pub(crate) use shot::shoot;

use crate::campaign;
use crate::content::{Level, Loaded, Rulebook};
use crate::step;

/// What the window was opened for.
#[derive(Resource)]
pub(crate) struct Launch {
    pub loaded: Loaded,
    pub title_level: Arc<Level>,
    pub skip_title: bool,
    pub seed: Option<u64>,
}

/// The order of a frame, in `Update`. The interface is drawn after it, in egui's own pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum FrameSystems {
    /// Keys that work everywhere, and menus, which take their keys before the game sees them.
    Menus,
    /// Outcomes become motion.
    Follow,
    /// The pointer and the keys become orders.
    Command,
    /// Esc opens the menu only if the game had nothing for it to cancel.
    Leftovers,
    Animate,
    Camera,
}

/// Opens the window, and returns when it is closed.
pub(crate) fn play(
    launch: Launch,
    quality: Option<Quality>,
    probe: Option<PathBuf>,
) -> Result<(), String> {
    let mut app = graphics::windowed_app(quality)?;
    app.insert_resource(Rulebook(launch.loaded.content.clone()))
        .insert_resource(launch)
        .add_plugins((
            campaign::plugin,
            step::real_time_plugin,
            scene_plugin,
            input::plugin,
            camera::controls_plugin,
            ui::plugin,
        ))
        .add_plugins((
            screens::plugin,
            overworld::plugin,
            battle::plugin,
            screenshot::plugin,
            debug::plugin,
        ));
    if let Some(path) = probe {
        app.add_plugins(probe::Probe(path));
    }
    graphics::spare_threads_for_rasterising(&mut app);
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("the game stopped because of the error above".into()),
    }
}

/// What it takes to draw a scene, with or without a window.
fn scene_plugin(app: &mut App) {
    use FrameSystems::*;

    app.configure_sets(
        Update,
        (Menus, Follow, Command, Leftovers, Animate, Camera).chain(),
    )
    .add_plugins((diorama::plugin, camera::plugin, battle::scene_plugin));
}
