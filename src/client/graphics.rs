//! Starts the renderer and the window, or says what is missing for them.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::window::{ExitCondition, WindowResizeConstraints};
use bevy::winit::WinitPlugin;
use serde::{Deserialize, Serialize};

const NO_DRIVER: &str = "no graphics driver was found
  Install your graphics card's Vulkan driver. Without a card, a software one will do; on Debian or Ubuntu:
    sudo apt-get install libvulkan1 mesa-vulkan-drivers
  `check`, `inspect` and `sim` work without one.";

const NO_WINDOW_HELP: &str = "
  Start the game from a desktop, where DISPLAY or WAYLAND_DISPLAY is set. On Debian or Ubuntu it needs:
    sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
  Without a desktop, install xvfb and use `xvfb-run`. `check`, `inspect`, `sim` and `shot` need no display.";

/// The smallest window, in logical pixels. Every screen fits in it.
pub(crate) const MIN_WINDOW_SIZE: Vec2 = Vec2::new(1024.0, 640.0);

#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) enum Rasteriser {
    Software,
    Gpu,
}

impl Rasteriser {
    pub fn default_quality(self) -> Quality {
        match self {
            Self::Software => Quality::Low,
            Self::Gpu => Quality::High,
        }
    }
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Quality {
    /// Low quality uses baked shade and blob shadows, and is made for a software renderer.
    Low,
    /// High quality adds shadow maps and MSAA.
    High,
}

pub(crate) fn windowed_app() -> Result<App, String> {
    let rasteriser = match find_adapter()?.device_type {
        wgpu::DeviceType::Cpu => Rasteriser::Software,
        _ => Rasteriser::Gpu,
    };
    let window = Window {
        title: "Barrowmarch".into(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: MIN_WINDOW_SIZE.x,
            min_height: MIN_WINDOW_SIZE.y,
            ..default()
        },
        ..default()
    };
    let mut app = App::new();
    app.insert_resource(rasteriser)
        .insert_resource(rasteriser.default_quality());

    // Bevy and winit panic when there is no display or a library is missing, and offer no way to ask.
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins().set(WindowPlugin {
            primary_window: Some(window),
            // The editor asks about unsaved edits before the window closes.
            close_when_requested: false,
            ..default()
        }));
    }));
    panic::set_hook(default_hook);
    opened.map(|()| app).map_err(|cause| {
        let cause = cause.downcast_ref::<String>().map_or("", String::as_str);
        let missing = cause
            .split([' ', '"', ':'])
            .find(|word| word.starts_with("lib") && word.contains(".so"));
        let reason = missing.map_or("there is no display to open it on".into(), |library| {
            format!("{library} is missing")
        });
        format!("the window cannot be opened: {reason}{NO_WINDOW_HELP}")
    })
}

/// Makes every schedule single-threaded on a software renderer, which wants every core. The game's
/// systems are too small to repay being handed between threads. Call this once every plugin has
/// been added.
pub fn use_one_thread_if_software_rendering(app: &mut App) {
    if *app.world().resource::<Rasteriser>() == Rasteriser::Gpu {
        return;
    }
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

/// Builds an app with no window, whose caller runs the frames.
pub(crate) fn offscreen_app() -> Result<App, String> {
    find_adapter()?;
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let mut app = App::new();
    app.insert_resource(Rasteriser::Gpu)
        .insert_resource(Quality::High)
        .add_plugins(
            plugins()
                .set(no_window)
                .disable::<WinitPlugin>()
                .disable::<PipelinedRenderingPlugin>()
                .disable::<GilrsPlugin>()
                .disable::<AudioPlugin>(),
        );
    Ok(app)
}

fn plugins() -> PluginGroupBuilder {
    // A debug build would otherwise turn on the driver's validation, which players do not need.
    let settings = WgpuSettings {
        instance_flags: InstanceFlags::empty().with_env(),
        ..default()
    };
    DefaultPlugins
        .set(LogPlugin {
            level: Level::WARN,
            filter: "wgpu=error,naga=warn,bevy_render=error,winit=error".into(),
            ..default()
        })
        // There are few pipelines, and waiting for them means that no frame lacks its objects.
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
}

/// Asks for an adapter as Bevy will, because Bevy panics if there is none.
fn find_adapter() -> Result<wgpu::AdapterInfo, String> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: WgpuSettings::default().power_preference,
        ..default()
    };
    let adapter =
        bevy::tasks::block_on(instance.request_adapter(&options)).map_err(|_| NO_DRIVER)?;
    Ok(adapter.get_info())
}
