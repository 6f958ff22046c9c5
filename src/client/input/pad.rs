//! The gamepad's pointer. It stands in for the mouse, so whatever can be clicked can be played.
//!
//! A stick moves it freely, and the d-pad snaps it from one button, cell or location to the next.

use bevy::input::ButtonState;
use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::pacing::{Backlog, Feigned};
use super::{Action, Device, Pointer, Steering, Taps};
use crate::client::FrameSystems;
use crate::grid::SIDES;

/// How far a stick must lean to count.
const DEAD_ZONE: f32 = 0.2;
/// The pointer's speed at full tilt, in window heights a second.
const POINTER_SPEED: f32 = 0.9;
/// The seconds until a held direction repeats: the first time, and after that.
const REPEAT: [f32; 2] = [0.4, 0.12];

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Pad>()
        .init_resource::<Stops>()
        .add_systems(
            Update,
            (
                notice_the_pad,
                share_out_the_sticks,
                point.run_if(resource_equals(Device::Gamepad)),
            )
                .chain()
                .in_set(FrameSystems::Leftovers),
        );
}

/// What the sticks are doing in this frame, each with y up.
#[derive(Resource, Default)]
pub(crate) struct Pad {
    pub run: Vec2,
    pub pan: Vec2,
    pub turn_and_zoom: Vec2,
    point: Vec2,
    scroll: f32,
}

/// The pixels that the gamepad's pointer can snap to. Whoever draws them keeps them up to date.
#[derive(Resource, Default)]
pub(crate) struct Stops {
    pub on_interface: Vec<Vec2>,
    pub on_map: Vec<Vec2>,
    /// A pixel that the pointer jumps to by itself, such as the main button of a menu that has just
    /// opened.
    pub invitation: Option<Vec2>,
}

fn lean(actions: &ActionState<Action>, stick: Action) -> Vec2 {
    let lean = actions.clamped_axis_pair(&stick).clamp_length_max(1.0);
    if lean.length() > DEAD_ZONE {
        lean
    } else {
        Vec2::ZERO
    }
}

fn notice_the_pad(pads: Query<&Gamepad>, mut device: ResMut<Device>) {
    let is_touched = |pad: &Gamepad| {
        pad.get_just_pressed().next().is_some()
            || pad.left_stick().length().max(pad.right_stick().length()) > 2.0 * DEAD_ZONE
    };
    if pads.iter().any(is_touched) {
        device.set_if_neq(Device::Gamepad);
    }
}

fn share_out_the_sticks(
    actions: Single<&ActionState<Action>>,
    pointer: Res<Pointer>,
    mut steering: ResMut<Steering>,
    mut pad: ResMut<Pad>,
) {
    let [left, right] = [Action::LeftStick, Action::RightStick].map(|stick| lean(&actions, stick));
    let runs = std::mem::take(&mut steering.has_the_stick);
    *pad = Pad::default();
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
struct Hand {
    at: Option<Vec2>,
    is_pressing: bool,
    next_step_in: f32,
}

fn point(
    (time, pad, pointer): (Res<Time<Real>>, Res<Pad>, Res<Pointer>),
    (actions, window): (Single<&ActionState<Action>>, Single<&Window>),
    (mut taps, mut stops, mut backlog): (ResMut<Taps>, ResMut<Stops>, ResMut<Backlog>),
    device: Res<Device>,
    mut hand: Local<Hand>,
) {
    let seconds = time.delta_secs().min(0.1);
    let invitation = stops.invitation.take();
    if device.is_changed() {
        hand.at = pointer.at;
    }
    let mut at = invitation.or(hand.at).unwrap_or(window.size() / 2.0);
    // The tilt is squared, so that a slight one is slow enough to pick out a cell.
    at += pad.point
        * pad.point.length()
        * Vec2::new(1.0, -1.0)
        * POINTER_SPEED
        * window.height()
        * seconds;

    hand.next_step_in -= seconds;
    let on_screen = Rect::from_corners(Vec2::ONE, window.size() - 1.0);
    for (step, side) in (0..).map(Action::Step).zip(SIDES) {
        let is_new = taps.take(step);
        if is_new || (actions.pressed(&step) && hand.next_step_in < 0.0) {
            hand.next_step_in = REPEAT[usize::from(!is_new)];
            let all = stops.on_interface.iter().chain(&stops.on_map).copied();
            at = next_stop(
                at,
                side.as_vec2(),
                all.filter(|&stop| on_screen.contains(stop)),
            )
            .unwrap_or(at);
        }
    }

    at = at.clamp(on_screen.min, on_screen.max);
    if hand.at.replace(at) != Some(at) || pointer.at.is_none() {
        backlog.feign(Feigned::Move(at));
    }
    if pad.scroll != 0.0 {
        backlog.feign(Feigned::Scroll(pad.scroll * window.height() * seconds));
    }
    // The press that switches to the gamepad only shows where its pointer is.
    if taps.take(Action::Press) && !device.is_changed() {
        hand.is_pressing = true;
        backlog.feign(Feigned::Click(at, ButtonState::Pressed));
    }
    if hand.is_pressing && !actions.pressed(&Action::Press) {
        hand.is_pressing = false;
        backlog.feign(Feigned::Click(at, ButtonState::Released));
    }
}

/// Returns the nearest target that lies ahead. A pixel to the side counts for more than a pixel
/// ahead.
fn next_stop(from: Vec2, way: Vec2, stops: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let offset = |stop: Vec2| ((stop - from).dot(way), (stop - from).perp_dot(way).abs());
    let cost = |&stop: &Vec2| offset(stop).0 + 3.0 * offset(stop).1;
    stops
        .filter(|&stop| offset(stop).0 > 6.0 + 0.2 * offset(stop).1)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
