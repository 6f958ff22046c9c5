//! The play session: which run is under way and which screen shows it, and saving and reloading it.

mod editing;
mod frame_rate;
mod hot_reload;
mod marches;
mod music;
mod replay_controls;
mod runs;
mod saving;
mod screens;
mod speed;

use bevy::prelude::*;
pub(super) use frame_rate::FrameRate;
pub(super) use hot_reload::watch_title;
pub(super) use marches::EndedMarch;
pub(super) use runs::LastPlayed;
pub(super) use saving::PlaySession;

use super::settings::Settings;
use super::state::FrameSystems;
use super::{battle, camera, render};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        screens::plugin,
        runs::plugin,
        saving::plugin,
        marches::plugin,
        replay_controls::plugin,
        speed::plugin,
        frame_rate::plugin,
        music::plugin,
    ));
}

/// Adds what it takes to draw any screen's scene, with or without a window.
pub(super) fn scene_plugin(app: &mut App) {
    use FrameSystems::*;

    app.configure_sets(
        Update,
        (
            Menus,
            Follow,
            Input,
            UnusedInput,
            Animate,
            Camera,
            AfterCamera,
            Describe,
        )
            .chain(),
    )
    .init_resource::<Settings>()
    .add_plugins((render::plugin, camera::plugin, battle::scene::plugin));
}
