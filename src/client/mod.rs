//! All that is seen, heard and clicked. It reads the simulation, sends it orders, and decides nothing.

mod audio;
mod battle;
mod camera;
mod debug;
mod diorama;
mod editor;
mod graphics;
mod input;
mod overworld;
mod probe;
mod reload;
mod runs;
mod saving;
mod screening;
mod screens;
mod screenshot;
mod settings;
mod shot;
mod ui;
mod watching;

use std::path::PathBuf;

use bevy::prelude::*;
pub(crate) use editor::Errand;
pub(crate) use graphics::Quality;
pub(crate) use runs::Request;
pub(crate) use shot::shoot;
pub(crate) use ui::theme::check_icons;

use crate::campaign::{self, CsvRecorder, DataFolder, Recorder};
use crate::content::{Combat, Diagnostics, Difficulty, GameContent, LoadedScenario};
use crate::step::{self, Queue};

/// What the window is opened with.
pub(crate) struct Opening {
    pub launch: Launch,
    /// Without one, it opens on the title.
    pub request: Option<Request>,
    pub data: DataFolder,
    pub figures: Option<CsvRecorder>,
    pub quality: Option<Quality>,
    pub probe: Option<PathBuf>,
}

/// What the command line says about every run.
#[derive(Resource, Default)]
pub(crate) struct Launch {
    pub seed: Option<u64>,
    pub combat: Option<Combat>,
    pub difficulty: Difficulty,
    pub level_folders: Vec<PathBuf>,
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
    /// What the interface is to say is worked out, if anything that it tells of has changed.
    Describe,
}

/// Opens the window, and returns when it is closed.
pub(crate) fn play(opening: Opening) -> Result<(), String> {
    let mut app = graphics::windowed_app()?;
    // Broken overrides are shown on the title, which the game's own files must then stand behind.
    let home = |pristine| LoadedScenario::title(pristine, &mut Diagnostics::default());
    let home = home(false)
        .or_else(|| home(true))
        .expect("the game's own files are sound");
    app.insert_resource(GameContent(home.content.clone()))
        .insert_resource(runs::Home(home))
        .insert_resource(opening.launch)
        .insert_resource(settings::QualityFlag(opening.quality))
        .insert_resource(opening.data.clone())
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
            editor::plugin,
            runs::plugin,
            saving::plugin,
            screening::plugin,
            settings::plugin,
            audio::plugin,
        ));
    let world = app.world_mut();
    reload::follow_home(world);
    world.resource::<Recorder>().save_on_panic(opening.data);
    world
        .resource_mut::<Queue<Request>>()
        .extend(opening.request);
    if let Some(figures) = opening.figures {
        world.insert_resource(figures);
    }
    if let Some(path) = opening.probe {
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
        (Menus, Follow, Command, Leftovers, Animate, Camera, Describe).chain(),
    )
    .init_resource::<settings::Settings>()
    .add_plugins((diorama::plugin, camera::plugin, battle::scene_plugin));
}
