//! The client: everything that is seen, heard and clicked. It reads the simulation and sends it
//! orders, and it decides no rule.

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
pub(crate) use editor::EditorRequest;
pub(crate) use graphics::Quality;
pub(crate) use runs::Request;
pub(crate) use shot::render_to_file;
pub(crate) use ui::theme::check_icons;

use crate::campaign::{self, CsvRecorder, DataFolder, Recorder};
use crate::content::{Combat, Diagnostics, Difficulty, GameContent, LoadedScenario};
use crate::step::{self, Queue};

/// The options that the window is opened with.
pub(crate) struct WindowOptions {
    pub launch: LaunchOptions,
    /// The first request to carry out. Without one, the window opens on the title screen.
    pub request: Option<Request>,
    pub data: DataFolder,
    pub csv: Option<CsvRecorder>,
    pub quality: Option<Quality>,
    pub probe: Option<PathBuf>,
}

/// The command line's options that apply to every run.
#[derive(Resource, Default)]
pub(crate) struct LaunchOptions {
    pub seed: Option<u64>,
    pub combat: Option<Combat>,
    pub difficulty: Difficulty,
    pub level_folders: Vec<PathBuf>,
}

/// The order of a frame's work in `Update`. The interface is drawn afterwards, in egui's own pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum FrameSystems {
    /// Global keys and menus take their input before the game sees it.
    Menus,
    /// The view follows the rules, turning outcomes into motion.
    Follow,
    /// Clicks and keys become orders.
    Input,
    /// These systems get the input that nothing else took, so Esc opens the menu only if there was
    /// nothing to cancel.
    UnusedInput,
    Animate,
    Camera,
    /// The text of panels and labels is recomputed, if anything that it depends on has changed.
    Describe,
}

/// Opens the window, and returns when it is closed.
pub(crate) fn run_in_window(options: WindowOptions) -> Result<(), String> {
    let mut app = graphics::windowed_app()?;
    // The title screen reports broken overrides, so its own scene falls back to the built-in files.
    let home = |pristine| LoadedScenario::title(pristine, &mut Diagnostics::default());
    let home = home(false)
        .or_else(|| home(true))
        .expect("the game's own files are sound");
    app.insert_resource(GameContent(home.content.clone()))
        .insert_resource(runs::TitleScene(home))
        .insert_resource(options.launch)
        .insert_resource(settings::QualityFlag(options.quality))
        .insert_resource(options.data.clone())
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
    reload::watch_title(world);
    world.resource::<Recorder>().save_on_panic(options.data);
    world
        .resource_mut::<Queue<Request>>()
        .extend(options.request);
    if let Some(csv) = options.csv {
        world.insert_resource(csv);
    }
    if let Some(path) = options.probe {
        app.add_plugins(probe::ProbePlugin(path));
    }
    graphics::use_one_thread_if_software_rendering(&mut app);
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("the game stopped because of the error above".into()),
    }
}

/// Adds what it takes to draw a scene, with or without a window.
fn scene_plugin(app: &mut App) {
    use FrameSystems::*;

    app.configure_sets(
        Update,
        (Menus, Follow, Input, UnusedInput, Animate, Camera, Describe).chain(),
    )
    .init_resource::<settings::Settings>()
    .add_plugins((diorama::plugin, camera::plugin, battle::scene_plugin));
}
