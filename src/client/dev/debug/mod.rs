//! The debug inspector (F3): overlays, counters, and pausing or single-stepping the game.

mod behaviour_tree;
mod panel;
mod shapes;

use std::time::Instant;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::ai;
use crate::client::input::{Action, Taps};
use crate::client::state::{
    AddFrameSystems, DebugMode, FrameSystems, Menu, Screen, screen_is_current,
};
use crate::client::widgets::UiSystems;
use crate::debug_draw::DebugLayer;
use crate::step::RunStepSystems;

const LAYERS: [(DebugLayer, &str); 8] = [
    (DebugLayer::Packs, "Leaders and packs"),
    (DebugLayer::Slots, "Attack slots"),
    (DebugLayer::Sight, "Sight"),
    (DebugLayer::Paths, "Paths"),
    (DebugLayer::Navmesh, "Navmesh and jumps"),
    (DebugLayer::SpatialGrid, "Spatial grid"),
    (DebugLayer::BakedCells, "Baked cells"),
    (DebugLayer::Notes, "Notes from the code"),
];
/// The weight of the newest sample in a running mean.
const SMOOTHING: f32 = 0.05;

#[derive(Resource, Default)]
pub(crate) struct Inspector {
    /// How many debug shapes are on the screen.
    pub shapes: usize,
    /// Which overlays are chosen, in the order of `LAYERS`. Closing the panel hides them and keeps
    /// the choice.
    chosen: [bool; LAYERS.len()],
    shows_tree: bool,

    step_began: Option<Instant>,
    /// These two times are running means.
    step_seconds: f32,
    frame_seconds: f32,
}

pub(crate) fn plugin(app: &mut App) {
    let is_open = || |mode: Res<DebugMode>| mode.open;
    let in_battle = || in_state(Screen::Battle).and_then(screen_is_current);
    app.insert_resource(Inspector {
        chosen: LAYERS.map(|(layer, _)| layer == DebugLayer::Notes),
        shows_tree: true,
        ..default()
    })
    .add_plugins(shapes::plugin)
    .configure_sets(FixedUpdate, RunStepSystems.run_if(may_step))
    .add_systems(FixedPreUpdate, begin_step.run_if(may_step))
    .add_systems(
        FixedPostUpdate,
        (end_step, shapes::keep_step_shapes).run_if(may_step),
    )
    .add_frame_systems(FrameSystems::Menus, handle_keys)
    .add_frame_systems(
        FrameSystems::Animate,
        (ai::draw_overlays, shapes::draw_baked_cells)
            .distributive_run_if(is_open().and_then(in_battle())),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            shapes::write_labels,
            panel::draw,
            behaviour_tree::draw.run_if(in_battle()),
        )
            .chain()
            .run_if(is_open().and_then(resource_equals(Menu::Closed)))
            .in_set(UiSystems::Menus),
    );
}

fn may_step(mode: Res<DebugMode>) -> bool {
    !mode.paused || mode.pending_steps > 0
}

fn begin_step(mut inspector: ResMut<Inspector>) {
    inspector.step_began = Some(Instant::now());
}

fn end_step(mut inspector: ResMut<Inspector>, mut mode: ResMut<DebugMode>) {
    let took = inspector
        .step_began
        .map_or(0.0, |began| began.elapsed().as_secs_f32());
    inspector.step_seconds = inspector.step_seconds.lerp(took, SMOOTHING);
    mode.pending_steps = mode.pending_steps.saturating_sub(1);
}

fn handle_keys(
    mut taps: ResMut<Taps>,
    (mut inspector, mut mode): (ResMut<Inspector>, ResMut<DebugMode>),
    time: Res<Time<Real>>,
    screen: Res<State<Screen>>,
    menu: Res<Menu>,
) {
    inspector.frame_seconds = inspector
        .frame_seconds
        .lerp(time.delta_secs(), 2.0 * SMOOTHING);
    mode.open ^= taps.take(Action::Inspect);
    mode.paused ^= taps.take(Action::Pause);
    if taps.take(Action::SingleStep) {
        mode.paused = true;
        mode.pending_steps += 1;
    }
    // The pause ends with the panel, since nothing else would explain it, and with a menu, whose
    // orders need steps to run.
    if !mode.open || screen.is_changed() || *menu != Menu::Closed {
        (mode.paused, mode.pending_steps) = (false, 0);
    }
    for ((layer, _), chosen) in LAYERS.into_iter().zip(inspector.chosen) {
        layer.set_enabled(chosen && mode.open);
    }
}
