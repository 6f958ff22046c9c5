//! The client: everything that is seen, heard and clicked. It reads the simulation and sends it
//! orders, and it decides no rule.
//!
//! Its modules are layers, and each imports only from those before it: `state`, `graphics`,
//! `file_watcher`, `input`, `settings`, `camera`, `render`, `audio`, `widgets`, `overworld`,
//! `battle`, `editor`, `session`, `menus` and `dev`.

mod audio;
mod battle;
mod camera;
mod dev;
mod editor;
mod file_watcher;
mod graphics;
mod input;
mod menus;
mod overworld;
mod render;
mod session;
mod settings;
mod state;
mod widgets;

use std::path::PathBuf;

use bevy::prelude::*;
pub(crate) use dev::render_to_file;
pub(crate) use graphics::Quality;
pub(crate) use state::{EditorRequest, LaunchOptions, Request};
pub(crate) use widgets::icons::check_icons;

use crate::campaign::{self, CsvRecorder, DataFolder, Recorder};
use crate::content::{Diagnostics, GameContent, LoadedScenario};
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
    pub force_gpu_path: bool,
}

/// Opens the window, and returns when it is closed.
pub(crate) fn run_in_window(options: WindowOptions) -> Result<(), String> {
    #[cfg(windows)]
    if !graphics::console::close_own() {
        return run_app(options).inspect_err(|error| graphics::console::show_error(error));
    }
    run_app(options)
}

fn run_app(options: WindowOptions) -> Result<(), String> {
    let mut app = graphics::windowed_app(options.force_gpu_path)?;
    // The title screen reports broken overrides, so its own scene falls back to the built-in files.
    let title = |pristine| LoadedScenario::title(pristine, &mut Diagnostics::default());
    let title = title(false)
        .or_else(|| title(true))
        .expect("the game's own files are sound");
    app.insert_resource(GameContent(title.content.clone()))
        .insert_resource(state::TitleScene(title))
        .insert_resource(options.launch)
        .insert_resource(settings::QualityFlag(options.quality))
        .insert_resource(options.data.clone())
        .add_plugins((
            campaign::plugin,
            step::real_time_plugin,
            session::scene_plugin,
            state::plugin,
            input::plugin,
            settings::plugin,
            camera::controls_plugin,
            audio::plugin,
            widgets::plugin,
            overworld::plugin,
            battle::plugin,
            editor::plugin,
            session::plugin,
            menus::plugin,
            dev::plugin,
        ));
    let world = app.world_mut();
    session::watch_title(world);
    world.resource::<Recorder>().save_on_panic(options.data);
    world
        .resource_mut::<Queue<Request>>()
        .extend(options.request);
    if let Some(csv) = options.csv {
        world.insert_resource(csv);
    }
    if let Some(path) = options.probe {
        app.add_plugins(dev::ProbePlugin(path));
    }
    graphics::use_one_thread_if_software_rendering(&mut app);
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("the game stopped because of the error above".into()),
    }
}
