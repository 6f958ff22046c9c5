//! The `Zoom` and `Look` axes. leafwing's own mouse inputs take a trackpad's pixels for a wheel's
//! notches, and read raw motion, which a tablet or a remote desktop does not give.

use bevy::input::gestures::PinchGesture;
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::{Action, Pointer};

/// How far a trackpad scrolls for one notch, in the desktop's logical pixels.
const PIXELS_PER_NOTCH: f32 = 50.0;
/// At this rate the scene grows about as fast as the fingers spread.
const NOTCHES_PER_PINCH: f32 = 8.0;
/// macOS accelerates a wheel that is spun, and one frame should not cross the whole zoom.
const MAX_NOTCHES_A_FRAME: f32 = 3.0;

pub(super) fn set_zoom(
    (mut wheels, mut pinches): (MessageReader<MouseWheel>, MessageReader<PinchGesture>),
    windows: Query<&Window>,
    mut actions: Single<&mut ActionState<Action>>,
) {
    let scale = windows
        .single()
        .map_or(1.0, |it| it.resolution.base_scale_factor());
    let scrolled = wheels.read().map(|wheel| match wheel.unit {
        MouseScrollUnit::Line => wheel.y,
        MouseScrollUnit::Pixel => wheel.y / scale / PIXELS_PER_NOTCH,
    });
    let pinched = pinches.read().map(|pinch| pinch.0 * NOTCHES_PER_PINCH);
    // winit warns that a pinch may be NaN.
    let notches: f32 = scrolled.chain(pinched).filter(|it| it.is_finite()).sum();
    actions.set_value(
        &Action::Zoom,
        notches.clamp(-MAX_NOTCHES_A_FRAME, MAX_NOTCHES_A_FRAME),
    );
}

pub(super) fn set_look(
    pointer: Res<Pointer>,
    mut actions: Single<&mut ActionState<Action>>,
    mut last: Local<Option<Vec2>>,
) {
    let before = std::mem::replace(&mut *last, pointer.at);
    let moved = pointer.at.zip(before).map(|(now, before)| now - before);
    actions.set_axis_pair(&Action::Look, moved.unwrap_or_default());
}

/// Returns how far the pointer has moved in this frame with any of `buttons` down. The frame of the
/// press does not count, since a pen or a finger jumps to where it presses.
pub(crate) fn drag_delta(actions: &ActionState<Action>, buttons: &[Action]) -> Vec2 {
    let was_down = |button| {
        actions.just_released(button) || (actions.pressed(button) && !actions.just_pressed(button))
    };
    match buttons.iter().any(was_down) {
        true => actions.axis_pair(&Action::Look),
        false => Vec2::ZERO,
    }
}
