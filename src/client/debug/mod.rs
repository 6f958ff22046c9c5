//! The debug inspector (F3): overlays, counters, and pausing or single-stepping the game.

mod panel;
mod shapes;
mod thoughts;

use std::time::Instant;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::FrameSystems;
use super::input::{Action, Taps};
use super::screens::{Screen, screen_is_current};
use super::ui::{HudSystems, Menu};
use crate::ai;
use crate::debug_draw::DebugLayer;
use crate::step::RunStepSystems;

const LAYERS: [(DebugLayer, &str); 7] = [
    (DebugLayer::Packs, "Leaders and packs"),
    (DebugLayer::Slots, "Attack slots"),
    (DebugLayer::Sight, "Sight"),
    (DebugLayer::Paths, "Paths"),
    (DebugLayer::SpatialGrid, "Spatial grid"),
    (DebugLayer::BakedCells, "Baked cells"),
    (DebugLayer::Notes, "Notes from the code"),
];
/// The weight of the newest sample in a running mean.
const SMOOTHING: f32 = 0.05;

#[derive(Resource, Default)]
pub(crate) struct Inspector {
    pub open: bool,
    pub paused: bool,
    /// How many debug shapes are on the screen.
    pub shapes: usize,
    /// Which overlays are chosen, in the order of `LAYERS`. Closing the panel hides them and keeps
    /// the choice.
    chosen: [bool; LAYERS.len()],
    shows_tree: bool,
    pub pending_steps: u32,
    step_began: Option<Instant>,
    /// These two times are running means.
    step_seconds: f32,
    frame_seconds: f32,
}

pub(crate) fn plugin(app: &mut App) {
    let is_open = || |inspector: Res<Inspector>| inspector.open;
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
    .add_systems(
        Update,
        (
            handle_keys.in_set(FrameSystems::Menus),
            (ai::draw_overlays, shapes::draw_baked_cells)
                .distributive_run_if(is_open().and_then(in_battle()))
                .in_set(FrameSystems::Animate),
        ),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            shapes::write_labels,
            panel::draw,
            thoughts::draw.run_if(in_battle()),
        )
            .chain()
            .run_if(is_open().and_then(resource_equals(Menu::Closed)))
            .after(HudSystems),
    );
}

fn may_step(inspector: Res<Inspector>) -> bool {
    !inspector.paused || inspector.pending_steps > 0
}

fn begin_step(mut inspector: ResMut<Inspector>) {
    inspector.step_began = Some(Instant::now());
}

fn end_step(mut inspector: ResMut<Inspector>) {
    let took = inspector
        .step_began
        .map_or(0.0, |began| began.elapsed().as_secs_f32());
    inspector.step_seconds = inspector.step_seconds.lerp(took, SMOOTHING);
    inspector.pending_steps = inspector.pending_steps.saturating_sub(1);
}

fn handle_keys(
    mut taps: ResMut<Taps>,
    mut inspector: ResMut<Inspector>,
    time: Res<Time<Real>>,
    screen: Res<State<Screen>>,
    menu: Res<Menu>,
) {
    inspector.frame_seconds = inspector
        .frame_seconds
        .lerp(time.delta_secs(), 2.0 * SMOOTHING);
    inspector.open ^= taps.take(Action::Inspect);
    inspector.paused ^= taps.take(Action::Pause);
    if taps.take(Action::SingleStep) {
        inspector.paused = true;
        inspector.pending_steps += 1;
    }
    // The pause ends with the panel, since nothing else would explain it, and with a menu, whose
    // orders need steps to run.
    if !inspector.open || screen.is_changed() || *menu != Menu::Closed {
        (inspector.paused, inspector.pending_steps) = (false, 0);
    }
    for ((layer, _), chosen) in LAYERS.into_iter().zip(inspector.chosen) {
        layer.set_enabled(chosen && inspector.open);
    }
}
