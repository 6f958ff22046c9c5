//! Shows outcomes that have already been played, as the editor's preview of an asset does.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::build_scene;
use super::hud::floaters::{self, Floaters};
use super::playback::{self, Playback};
use crate::client::camera::Framing;
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};
use crate::client::widgets::UiSystems;
use crate::edit::Demonstration;
use crate::step::RunStepSystems;
use crate::tactics::Battlefield;

pub(super) fn plugin(app: &mut App) {
    let is_showing = || in_state(Screen::Editor).and_then(resource_exists::<Battlefield>);
    // The battlefield of a demonstration is no run, and the rules must leave it alone.
    app.configure_sets(
        FixedUpdate,
        RunStepSystems.run_if(not(in_state(Screen::Editor))),
    )
    .add_frame_systems(
        FrameSystems::Follow,
        (playback::play, playback::corpses::despawn_corpses).distributive_run_if(is_showing()),
    )
    .add_systems(
        EguiPrimaryContextPass,
        floaters::draw.run_if(is_showing()).in_set(UiSystems::Hud),
    );
}

/// Replaces the scene with a demonstration's stage, and begins to play it.
pub(crate) fn demonstrate(world: &mut World, shown: &Demonstration, framing: Framing) {
    build_scene(world, &shown.level, &shown.before, framing);
    world.insert_resource(shown.after.clone());
    world.insert_resource(Playback::default());
    world.insert_resource(Floaters::default());
    for outcome in &shown.outcomes {
        playback::enqueue(world, outcome.clone());
    }
}
