//! The player's settings, which last from one start to the next, and the systems that apply them.

mod file;

use bevy::prelude::*;
use bevy::window::{MonitorSelection, WindowMode};
use leafwing_input_manager::prelude::InputMap;
use serde::{Deserialize, Serialize};

use super::graphics::{Quality, Rasteriser};
use super::input::{Action, KeyBindings, KeyboardLayout};
use super::state::{AddFrameSystems, FrameSystems};
use crate::content::Version;

/// Every screen fits in this many of the interface's pixels. In a smaller window the interface
/// shrinks.
const MIN_INTERFACE_SIZE: Vec2 = Vec2::new(1024.0, 640.0);
/// The interface grows with a window that is taller than this, in pixels.
const TALLEST_UNSCALED: f32 = 864.0;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: Version,
    pub volume: Percent,
    pub music: Percent,
    pub effects: Percent,
    pub fullscreen: bool,
    pub interface: Percent,
    /// The chosen quality. Without one, the quality depends on whether there is a graphics card.
    pub quality: Option<Quality>,
    pub animation: AnimationSpeed,
    pub shake: bool,
    pub colour_blind: bool,
    pub keys: KeyBindings,
    /// The layout as it was last seen, so that keys have the right names from the start.
    #[serde(skip_serializing_if = "KeyboardLayout::is_us")]
    pub layout: KeyboardLayout,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Version::LATEST,
            volume: Percent(80),
            music: Percent(60),
            effects: Percent(100),
            fullscreen: false,
            interface: Percent(100),
            quality: None,
            animation: AnimationSpeed::Normal,
            shake: true,
            colour_blind: false,
            keys: default(),
            layout: default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Percent(pub u8);

impl Percent {
    pub fn fraction(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

/// How fast a battle's turns are shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum AnimationSpeed {
    Normal,
    Fast,
    Instant,
}

/// The quality given on the command line. It holds until the player chooses another in the
/// settings.
#[derive(Resource)]
pub(crate) struct QualityFlag(pub Option<Quality>);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(file::plugin)
        .add_systems(Startup, restore_layout)
        .add_frame_systems(
            FrameSystems::Menus,
            (
                remember_layout.run_if(resource_changed::<KeyboardLayout>),
                (bind_keys, set_window_mode, set_quality)
                    .chain()
                    .run_if(resource_changed::<Settings>),
                scale_interface,
            ),
        );
}

fn restore_layout(settings: Res<Settings>, mut layout: ResMut<KeyboardLayout>) {
    *layout = settings.layout.clone();
}

fn remember_layout(layout: Res<KeyboardLayout>, settings: ResMut<Settings>) {
    settings
        .map_unchanged(|it| &mut it.layout)
        .set_if_neq(layout.clone());
}

fn bind_keys(settings: Res<Settings>, mut map: Single<&mut InputMap<Action>>) {
    **map = settings.keys.input_map();
}

fn set_window_mode(settings: Res<Settings>, mut window: Single<&mut Window>) {
    window.mode = match settings.fullscreen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
}

fn set_quality(
    (settings, flag, rasteriser): (Res<Settings>, Res<QualityFlag>, Res<Rasteriser>),
    mut quality: ResMut<Quality>,
) {
    quality.set_if_neq(
        flag.0
            .or(settings.quality)
            .unwrap_or(rasteriser.default_quality()),
    );
}

/// Scales the interface by changing the window's own scale factor, so that the scene and the
/// interface share one kind of pixel.
fn scale_interface(settings: Res<Settings>, mut window: Single<&mut Window>) {
    let scale = interface_scale(
        window.physical_size().as_vec2(),
        window.resolution.base_scale_factor(),
        settings.interface,
    );
    if window.scale_factor() != scale {
        window.resolution.set_scale_factor_override(Some(scale));
    }
}

/// Returns the interface's scale, which is never so large that the panels would not fit.
fn interface_scale(pixels: Vec2, desktop: f32, chosen: Percent) -> f32 {
    let wanted = desktop.max(pixels.y / TALLEST_UNSCALED) * chosen.fraction();
    let scale = wanted
        .min((pixels / MIN_INTERFACE_SIZE).min_element())
        .max(0.5);
    // The scale moves in steps, or dragging a window's edge would redraw the fonts in every frame.
    (scale * 20.0 + 1e-3).floor() / 20.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_grows_with_the_window_and_always_fits() {
        let scale =
            |width, height, chosen| interface_scale(Vec2::new(width, height), 1.0, Percent(chosen));
        assert_eq!(
            [
                scale(1280.0, 720.0, 100),
                scale(1920.0, 1080.0, 100),
                scale(3840.0, 2160.0, 100)
            ],
            [1.0, 1.25, 2.5]
        );
        assert_eq!(
            [
                scale(1024.0, 640.0, 140),
                scale(1920.0, 1080.0, 140),
                scale(1024.0, 640.0, 80)
            ],
            [1.0, 1.65, 0.8]
        );
    }
}
