//! The gamepad's pointer. It stands in for the mouse, so whatever can be clicked can be played.
//!
//! A stick moves it freely, and the d-pad snaps it from one button, cell or location to the next.

use bevy::input::ButtonState;
use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::active_gamepad::ActiveGamepad;
use super::pacing::{InputQueue, SyntheticInput};
use super::{Action, Device, Pointer, Steering, Taps};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::grid::SIDES;

/// How far a stick must lean to count.
const DEAD_ZONE: f32 = 0.2;
/// The pointer's speed at full tilt, in window heights a second.
const POINTER_SPEED: f32 = 0.9;
/// The seconds until a held direction repeats: the first time, and after that.
const REPEAT: [f32; 2] = [0.4, 0.12];

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Sticks>()
        .init_resource::<SnapTargets>()
        .add_frame_systems(
            FrameSystems::UnusedInput,
            (
                assign_sticks,
                move_cursor.run_if(resource_equals(Device::Gamepad)),
            ),
        );
}

/// What the sticks are doing in this frame, each with y up.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Sticks {
    pub run: Vec2,
    pub pan: Vec2,
    pub turn_and_zoom: Vec2,
    point: Vec2,
    scroll: f32,
}

/// The pixels that the gamepad's pointer can snap to. Whoever draws them keeps them up to date.
#[derive(Resource, Default)]
pub(crate) struct SnapTargets {
    pub on_interface: Vec<Vec2>,
    pub on_map: Vec<Vec2>,
    /// A pixel that the pointer jumps to by itself, such as the main button of a menu that has just
    /// opened.
    pub jump_to: Option<Vec2>,
}

fn tilt(actions: &ActionState<Action>, stick: Action) -> Vec2 {
    let tilt = actions.clamped_axis_pair(&stick).clamp_length_max(1.0);
    // The rest of the range is stretched, so that leaving the dead zone starts from a standstill.
    tilt.normalize_or_zero() * (tilt.length() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE)
}

fn assign_sticks(
    actions: Single<&ActionState<Action>>,
    (pointer, device, active): (Res<Pointer>, Res<Device>, Res<ActiveGamepad>),
    mut steering: ResMut<Steering>,
    mut pad: ResMut<Sticks>,
) {
    let [left, right] = [Action::LeftStick, Action::RightStick].map(|stick| tilt(&actions, stick));
    let runs = std::mem::take(&mut steering.has_the_stick);
    *pad = Sticks::default();
    // A gamepad that has been put down may drift.
    if *device != Device::Gamepad && !active.has_a_stick_pushed() {
        return;
    }
    if runs {
        pad.run = left
    } else {
        pad.point = left
    }
    if actions.pressed(&Action::Modify) {
        pad.turn_and_zoom = right;
    } else if runs {
        pad.point = right;
    } else if pointer.over_interface {
        (pad.scroll, pad.pan) = (right.y, right);
    } else {
        pad.pan = right;
    }
}

#[derive(Default)]
struct VirtualCursor {
    at: Option<Vec2>,
    is_pressing: bool,
    next_step_in: f32,
}

fn move_cursor(
    (time, pad, pointer): (Res<Time<Real>>, Res<Sticks>, Res<Pointer>),
    (actions, window): (Single<&ActionState<Action>>, Single<&Window>),
    (mut taps, mut targets, mut queue): (ResMut<Taps>, ResMut<SnapTargets>, ResMut<InputQueue>),
    device: Res<Device>,
    mut cursor: Local<VirtualCursor>,
) {
    let seconds = time.delta_secs().min(0.1);
    let jump_to = targets.jump_to.take();
    if device.is_changed() {
        cursor.at = pointer.at;
    }
    let mut at = jump_to.or(cursor.at).unwrap_or(window.size() / 2.0);
    // The tilt is squared, so that a slight one is slow enough to pick out a cell.
    at += pad.point
        * pad.point.length()
        * Vec2::new(1.0, -1.0)
        * POINTER_SPEED
        * window.height()
        * seconds;

    cursor.next_step_in -= seconds;
    let on_screen = Rect::from_corners(Vec2::ONE, window.size() - 1.0);
    for (step, side) in (0..).map(Action::Step).zip(SIDES) {
        let is_new = taps.take(step);
        if is_new || (actions.pressed(&step) && cursor.next_step_in < 0.0) {
            cursor.next_step_in = REPEAT[usize::from(!is_new)];
            let all = targets.on_interface.iter().chain(&targets.on_map).copied();
            at = next_target(
                at,
                side.as_vec2(),
                all.filter(|&target| on_screen.contains(target)),
            )
            .unwrap_or(at);
        }
    }

    at = at.clamp(on_screen.min, on_screen.max);
    if cursor.at.replace(at) != Some(at) || pointer.at.is_none() {
        queue.synthesise(SyntheticInput::Move(at));
    }
    if pad.scroll != 0.0 {
        queue.synthesise(SyntheticInput::Scroll(
            pad.scroll * window.height() * seconds,
        ));
    }
    // The press that switches to the gamepad only shows where its pointer is.
    if taps.take(Action::Press) && !device.is_changed() {
        cursor.is_pressing = true;
        queue.synthesise(SyntheticInput::Click(at, ButtonState::Pressed));
    }
    if cursor.is_pressing && !actions.pressed(&Action::Press) {
        cursor.is_pressing = false;
        queue.synthesise(SyntheticInput::Click(at, ButtonState::Released));
    }
}

/// Returns the nearest target that lies ahead. A pixel to the side counts for more than a pixel
/// ahead.
fn next_target(from: Vec2, way: Vec2, targets: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let offset = |target: Vec2| {
        (
            (target - from).dot(way),
            (target - from).perp_dot(way).abs(),
        )
    };
    let cost = |&target: &Vec2| offset(target).0 + 3.0 * offset(target).1;
    targets
        .filter(|&target| offset(target).0 > 6.0 + 0.2 * offset(target).1)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
