//! Starts the renderer and the window, or says what is missing for them.

#[cfg(windows)]
pub(super) mod console;
mod direct;
mod failure;
mod window;

use std::env::consts::OS;
use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
pub(crate) use direct::DrawDirectly;
use serde::{Deserialize, Serialize};
pub(crate) use window::request_frame;

#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) enum Rasteriser {
    Software,
    Gpu,
    /// A software renderer that is driven as a card is, with threads and indirect draws, for tests.
    SoftwareAsGpu,
}

impl Rasteriser {
    pub fn default_quality(self) -> Quality {
        match self {
            Self::Software | Self::SoftwareAsGpu => Quality::Low,
            Self::Gpu => Quality::High,
        }
    }
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Quality {
    /// Low quality uses baked shade and blob shadows, and is made for a software renderer. There it has MSAA only at rest.
    Low,
    /// High quality has shadow maps, and MSAA at all times.
    High,
}

/// Whether low quality has MSAA for now. A software renderer has the time for that only while the frame rate matters little.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct SmoothsEdges(pub bool);

pub(crate) fn windowed_app(force_gpu_path: bool) -> Result<App, String> {
    let rasteriser = match find_adapter()?.device_type {
        wgpu::DeviceType::Cpu if force_gpu_path => Rasteriser::SoftwareAsGpu,
        wgpu::DeviceType::Cpu => Rasteriser::Software,
        _ => Rasteriser::Gpu,
    };
    let mut app = App::new();
    app.insert_resource(rasteriser)
        .insert_resource(rasteriser.default_quality());

    // Bevy and winit panic when the display, a library or the card fails, and offer no way to ask.
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins().set(WindowPlugin {
            primary_window: Some(window::first_window()),
            // The editor asks about unsaved edits before the window closes.
            close_when_requested: false,
            ..default()
        }));
    }));
    panic::set_hook(default_hook);
    opened.map_err(|cause| failure::explain_panic(&*cause, OS))?;
    app.add_plugins((window::plugin, direct::plugin));
    Ok(app)
}

/// Makes every schedule single-threaded on a software renderer, which wants every core. The game's
/// systems are too small to repay being handed between threads. Call this once every plugin has
/// been added.
pub fn use_one_thread_if_software_rendering(app: &mut App) {
    if *app.world().resource::<Rasteriser>() != Rasteriser::Software {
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
                .disable::<GilrsPlugin>(),
        );
    Ok(app)
}

fn instance_flags() -> InstanceFlags {
    // A debug build would otherwise turn on the driver's validation, which players do not need.
    // Without this one flag, DX12 gives indirect draws the wrong `instance_index`.
    InstanceFlags::VALIDATION_INDIRECT_CALL
}

fn plugins() -> PluginGroupBuilder {
    let settings = WgpuSettings {
        instance_flags: instance_flags().with_env(),
        ..default()
    };
    DefaultPlugins
        .build()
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
    let adapter = bevy::tasks::block_on(instance.request_adapter(&options))
        .map_err(|_| failure::no_driver(OS))?;
    Ok(adapter.get_info())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indirect_draws_are_validated_as_dx12_needs_and_nothing_else_is() {
        assert_eq!(instance_flags(), InstanceFlags::VALIDATION_INDIRECT_CALL);
    }
}
