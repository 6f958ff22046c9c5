//! The controls for watching a replay: pause, speed and restart.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use crate::campaign::{ReplayPlayer, RunConfig};
use crate::client::battle::{OutcomeInbox, Playback};
use crate::client::input::{Action, Taps};
use crate::client::state::{AddFrameSystems, FrameSystems, Menu, Request};
use crate::client::widgets;
use crate::client::widgets::{Button, UiSystems, theme};
use crate::step::{Queue, RunStepSystems};
use crate::tactics::{Battlefield, Phase};

const SPEEDS: [f32; 5] = [1.0, 2.0, 4.0, 8.0, 0.5];

#[derive(Resource, Default)]
pub(crate) struct ReplayControls {
    pub paused: bool,
    /// The chosen speed, as an index into `SPEEDS`.
    speed: usize,
}

impl ReplayControls {
    pub fn speed(&self) -> f32 {
        if self.paused { 0.0 } else { SPEEDS[self.speed] }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_shown = resource_exists::<ReplayPlayer>;
    app.init_resource::<ReplayControls>()
        .configure_sets(FixedUpdate, RunStepSystems.run_if(not(should_hold_replay)))
        .add_frame_systems(
            FrameSystems::Menus,
            handle_keys.run_if(is_shown.and_then(resource_equals(Menu::Closed))),
        )
        .add_systems(
            EguiPrimaryContextPass,
            draw.run_if(is_shown).in_set(UiSystems::Hud),
        );
}

/// Returns whether the replay must wait. In turns, each order waits until the last one has been
/// shown, as the player did.
fn should_hold_replay(
    player: Option<Res<ReplayPlayer>>,
    field: Option<Res<Battlefield>>,
    (playback, outcomes): (Res<Playback>, Res<OutcomeInbox>),
) -> bool {
    let is_unseen = field.is_some_and(|field| field.phase != Phase::Live)
        && !(playback.is_idle() && outcomes.is_empty());
    player.is_some_and(|it| it.is_over() || (is_unseen && it.order_due().is_some()))
}

fn handle_keys(
    mut taps: ResMut<Taps>,
    mut controls: ResMut<ReplayControls>,
    (player, config): (Res<ReplayPlayer>, Res<RunConfig>),
    mut requests: ResMut<Queue<Request>>,
) {
    controls.paused ^= taps.take(Action::StopOrGo);
    controls.speed = (controls.speed + usize::from(taps.take(Action::Hasten))) % SPEEDS.len();
    if taps.take(Action::TurnBack) {
        requests.push_back(Request::Watch(Box::new((
            player.replay.clone(),
            config.clone(),
        ))));
    }
}

fn draw(
    mut egui: EguiContexts,
    (player, controls): (Res<ReplayPlayer>, Res<ReplayControls>),
    mut taps: ResMut<Taps>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let (step, steps) = (player.step, player.replay.steps());
    let words = match &player.divergence {
        Some(divergence) => format!(
            "From step {} this differs from what was recorded",
            divergence.step
        ),
        None if player.is_over() => format!("The replay is over, after {steps} steps"),
        None => format!("Replay: step {step} of {steps}"),
    };
    widgets::hint(ctx, &words, player.divergence.is_some());
    widgets::button_row(ctx, Align2::CENTER_BOTTOM, |ui| {
        let (icon, label) = if controls.paused {
            ("play", "Play")
        } else {
            ("pause", "Pause")
        };
        Button::new(icon, label)
            .shield()
            .primary(controls.paused)
            .tap(ui, Action::StopOrGo, &mut taps);
        Button::new("fast_forward", "Speed")
            .shield()
            .note(Some(format!("× {}", SPEEDS[controls.speed])))
            .tap(ui, Action::Hasten, &mut taps);
        Button::new("skip_back", "Start over")
            .shield()
            .tap(ui, Action::TurnBack, &mut taps);
        Button::new("video_camera", "Free camera")
            .shield()
            .tap(ui, Action::FreeCamera, &mut taps);
    });
    let screen = ctx.content_rect();
    let progress = vec2(screen.width() * step as f32 / steps.max(1) as f32, -4.0);
    let bar = egui::Rect::from_two_pos(screen.left_bottom(), screen.left_bottom() + progress);
    widgets::paint::under_panels(ctx).rect_filled(bar, 0.0, theme::AMBER);
    Ok(())
}
