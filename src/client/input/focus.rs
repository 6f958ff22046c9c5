//! Whether the window has the keyboard, and whether the player has gone to another window.

use bevy::prelude::*;
use bevy::window::WindowEvent;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Focus {
    /// The window is without the keyboard, but the player has not left it. With no window manager,
    /// a window may never be given the keyboard.
    #[default]
    Unfocused,
    Focused,
    /// The window has lost the keyboard or is hidden, and the game waits for the player's return.
    Away,
}

pub(super) fn track(
    mut events: MessageReader<WindowEvent>,
    mut focus: ResMut<Focus>,
    (mut has_keyboard, mut has_left, mut is_hidden): (Local<bool>, Local<bool>, Local<bool>),
) {
    for event in events.read() {
        match event {
            WindowEvent::WindowFocused(window) => {
                *has_left = !window.focused && (*has_keyboard || *has_left);
                *has_keyboard = window.focused;
                *is_hidden &= !window.focused;
            }
            WindowEvent::WindowOccluded(window) => *is_hidden = window.occluded,
            WindowEvent::MouseButtonInput(click) if click.state.is_pressed() => {
                (*has_left, *is_hidden) = (false, false);
            }
            _ => {}
        }
    }
    focus.set_if_neq(match (*has_left || *is_hidden, *has_keyboard) {
        (true, _) => Focus::Away,
        (false, true) => Focus::Focused,
        (false, false) => Focus::Unfocused,
    });
}
