//! Lowers the frame rate while nothing moves, so that a window that is left open costs little.

use std::time::Duration;

use bevy::ecs::message::Messages;
use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{UpdateMode, WinitSettings};
use leafwing_input_manager::prelude::ActionState;

use crate::campaign::ReplayPlayer;
use crate::client::battle::Playback;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::graphics::{Rasteriser, SmoothsEdges};
use crate::client::input::{Action, Device, Focus, Sticks};
use crate::client::render::{Ambient, InScene, Overlay};
use crate::client::state::DebugMode;
use crate::overworld::Journey;
use crate::tactics::{Battlefield, Phase};

/// The full rate lasts this long after any activity, which sees out fades and damage numbers.
const LINGER_SECONDS: f32 = 1.5;

/// MSAA makes a software renderer's frame three times as long. A frame that is slower than this would then fill
/// the whole wait between two idle ones.
const SLOWEST_TO_SMOOTH: f32 = 0.066;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum FrameRate {
    #[default]
    Full,
    /// This rate is enough for snow, firelight and figures that stand still.
    Idle,
    /// Nothing at all moves, or the window has never had the keyboard.
    Still,
    /// The player is away. Even now, input and an edited file get a frame at once.
    Asleep,
}

impl FrameRate {
    fn update_mode(self, rasteriser: Rasteriser) -> UpdateMode {
        let milliseconds_a_frame = match self {
            Self::Full => return UpdateMode::Continuous,
            Self::Idle if rasteriser == Rasteriser::Gpu => 33,
            Self::Idle => 200,
            Self::Still => 1000,
            Self::Asleep => 3000,
        };
        UpdateMode::reactive_low_power(Duration::from_millis(milliseconds_a_frame))
    }
}

/// Limbs are not `InScene` themselves, so an idle animation is no activity. Nor is the overlay,
/// which real time rebuilds in every tick.
type SceneObject = (With<InScene>, Without<Overlay>, Without<Ambient>);

/// The seconds since the last activity.
#[derive(Resource, Default)]
struct QuietSeconds(f32);

pub(super) fn plugin(app: &mut App) {
    let time_passes = |time: Res<Time>| !time.delta().is_zero();
    let is_active = has_window_input
        .or_eager(is_holding_a_control)
        .or_eager(any_match_filter::<(Added<InScene>, SceneObject)>)
        .or_eager(time_passes.and_eager(scene_moves.or_eager(game_goes_on)));
    app.init_resource::<FrameRate>()
        .init_resource::<QuietSeconds>()
        .insert_resource(WinitSettings::continuous())
        .add_systems(
            Last,
            (
                (|mut quiet: ResMut<QuietSeconds>| quiet.0 = 0.0).run_if(is_active),
                choose_frame_rate,
                apply_frame_rate,
                choose_smoothing,
            )
                .chain(),
        );
}

fn has_window_input(mut events: MessageReader<WindowEvent>) -> bool {
    use WindowEvent::*;

    let input = events.read().filter(|event| match event {
        WindowFocused(window) => window.focused,
        KeyboardInput(key) => key.state.is_pressed(),
        MouseButtonInput(_) | MouseWheel(_) | CursorMoved(_) | PinchGesture(_) | TouchInput(_) => {
            true
        }
        Ime(_) | FileDragAndDrop(_) | WindowResized(_) => true,
        _ => false,
    });
    input.count() > 0
}

fn is_holding_a_control(
    actions: Single<&ActionState<Action>>,
    (sticks, device): (Res<Sticks>, Res<Device>),
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
) -> bool {
    (buttons.read().count() > 0 && *device == Device::Gamepad)
        || *sticks != Sticks::default()
        || !actions.get_pressed().is_empty()
}

fn scene_moves(
    moved: Query<(), (SceneObject, Changed<Transform>)>,
    camera: Query<&CameraRig, (Changed<Transform>, Without<FreeCamera>)>,
) -> bool {
    !moved.is_empty() || camera.iter().any(|rig| !rig.is_a_backdrop())
}

/// Returns whether the player is watching the game advance, even if nothing moved in this frame.
fn game_goes_on(
    (playback, debug): (Res<Playback>, Res<DebugMode>),
    (field, journey): (Option<Res<Battlefield>>, Option<Res<Journey>>),
    replay: Option<Res<ReplayPlayer>>,
) -> bool {
    let is_a_live_fight = field
        .as_ref()
        .is_some_and(|it| it.is_changed() && it.phase == Phase::Live && it.is_anyone_alert());
    is_a_live_fight
        || (field.is_some() && !playback.is_idle())
        || journey.is_some_and(|it| it.is_changed())
        || replay.is_some_and(|it| !it.is_over())
        // The inspector shows the frame rate.
        || debug.open
}

fn choose_frame_rate(
    (real, time, focus): (Res<Time<Real>>, Res<Time<Virtual>>, Res<Focus>),
    (pads, moved_camera): (
        Query<(), With<Gamepad>>,
        Query<(), (With<CameraRig>, Changed<Transform>)>,
    ),
    (mut quiet, mut rate): (ResMut<QuietSeconds>, ResMut<FrameRate>),
) {
    // A slow frame counts for little, as it does for the fades.
    quiet.0 += real.delta_secs().min(0.1);
    let is_frozen = time.delta().is_zero() && moved_camera.is_empty();
    rate.set_if_neq(match *focus {
        _ if quiet.0 < LINGER_SECONDS => FrameRate::Full,
        Focus::Away => FrameRate::Asleep,
        // A gamepad cannot wake the window, and is read only in a frame.
        _ if !pads.is_empty() => FrameRate::Idle,
        Focus::Focused if !is_frozen => FrameRate::Idle,
        _ => FrameRate::Still,
    });
}

fn apply_frame_rate(
    (rate, rasteriser): (Res<FrameRate>, Res<Rasteriser>),
    mut winit: ResMut<WinitSettings>,
    mut redraws: ResMut<Messages<RequestRedraw>>,
) {
    let mode = rate.update_mode(*rasteriser);
    (winit.focused_mode, winit.unfocused_mode) = (mode, mode);
    // Messages never expire while time is paused, so Bevy would act on one of egui's for ever. egui
    // also wakes the window directly.
    redraws.clear();
}

fn choose_smoothing(
    (rate, time, rasteriser): (Res<FrameRate>, Res<Time<Real>>, Res<Rasteriser>),
    rigs: Query<&CameraRig, Without<FreeCamera>>,
    mut smooths: ResMut<SmoothsEdges>,
    mut usual_seconds: Local<f32>,
) {
    if *rate == FrameRate::Full && !smooths.0 {
        // The mean is over about five frames, so that one slow frame does not decide.
        *usual_seconds = usual_seconds.lerp(time.delta_secs().min(0.2), 0.2);
    }
    // A close-up is only watched, so it too can spare some frames.
    let is_at_rest = matches!(*rate, FrameRate::Idle | FrameRate::Still)
        || rigs.iter().any(CameraRig::holds_a_close_up);
    smooths.set_if_neq(SmoothsEdges(
        *rasteriser == Rasteriser::Gpu || (is_at_rest && *usual_seconds < SLOWEST_TO_SMOOTH),
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_always_smooths_edges_and_a_software_renderer_only_at_rest_if_frames_are_quick() {
        let smooths_on = |rasteriser: Rasteriser, milliseconds_a_frame, then| {
            let mut app = App::new();
            app.insert_resource(rasteriser)
                .init_resource::<FrameRate>()
                .init_resource::<SmoothsEdges>()
                .init_resource::<Time<Real>>()
                .add_systems(Last, choose_smoothing);
            let frames = [(FrameRate::Full, milliseconds_a_frame); 15]
                .into_iter()
                .chain([(then, 200); 5]);
            for (rate, milliseconds) in frames {
                let mut time = app.world_mut().resource_mut::<Time<Real>>();
                time.advance_by(Duration::from_millis(milliseconds));
                app.insert_resource(rate).update();
            }
            app.world().resource::<SmoothsEdges>().0
        };
        assert!(smooths_on(Rasteriser::Gpu, 20, FrameRate::Full));
        let smooths = |milliseconds, then| smooths_on(Rasteriser::Software, milliseconds, then);
        let rates = [
            FrameRate::Full,
            FrameRate::Idle,
            FrameRate::Still,
            FrameRate::Asleep,
        ];
        assert_eq!(rates.map(|it| smooths(20, it)), [false, true, true, false]);
        assert!(!smooths(100, FrameRate::Idle));
    }
}
