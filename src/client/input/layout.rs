//! The keyboard's layout. Controls are bound by a key's position, and named by its character.
//!
//! winit cannot be asked for the layout, so it is learned from the keys that are pressed. X11 is
//! also asked directly.

use std::collections::BTreeMap;

use bevy::input::keyboard::Key;
use bevy::prelude::KeyCode::*;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use serde::{Deserialize, Serialize};

use super::Typing;
use super::keyboard::HeldModifiers;

/// The keys that layouts move about, as runs of neighbours: the X11 keycode of the first, their
/// positions, and their US characters. Digits are left out, since every keyboard shows them.
#[rustfmt::skip]
const ROWS: [(u8, &[KeyCode], &str); 4] = [
    (20, &[Minus, Equal], "-="),
    (24, &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight], "qwertyuiop[]"),
    (38, &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote], "asdfghjkl;'`"),
    (51, &[Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash], "\\zxcvbnm,./"),
];

/// The last character of Unicode's Latin blocks.
const LAST_LATIN: char = '\u{24f}';

fn us_layout() -> impl Iterator<Item = (KeyCode, char)> {
    ROWS.iter()
        .flat_map(|(_, keys, characters)| keys.iter().copied().zip(characters.chars()))
}

fn us_character(key: KeyCode) -> Option<char> {
    us_layout().find_map(|(other, character)| (other == key).then_some(character))
}

/// Returns the character that a key stands for, in lower case. A keyboard for another script has
/// the US letters on it too, and shortcuts use those.
pub(super) fn latin_character(key: KeyCode, logical: &Key) -> Option<char> {
    let Key::Character(text) = logical else {
        return None;
    };
    match text.to_lowercase().parse().ok()? {
        character @ '!'..=LAST_LATIN => Some(character),
        _ => us_character(key),
    }
}

/// The keys whose characters are known to differ from a US keyboard's.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct KeyboardLayout(BTreeMap<KeyCode, char>);

impl KeyboardLayout {
    pub fn is_us(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn character(&self, key: KeyCode) -> Option<char> {
        us_character(key).map(|usual| *self.0.get(&key).unwrap_or(&usual))
    }

    /// Returns the layout in which `key` gives `character`. The key that was thought to give it is
    /// taken to have changed places, which holds for the letters of QWERTZ and AZERTY.
    fn with(mut self, key: KeyCode, character: char) -> Self {
        if let Some(old) = self.character(key) {
            let other = us_layout().find(|&(other, _)| self.character(other) == Some(character));
            self.0.extend(other.map(|(other, _)| (other, old)));
            self.0.insert(key, character);
            self.0.retain(|&key, it| us_character(key) != Some(*it));
        }
        self
    }
}

pub(super) fn learn_from_presses(
    mut events: MessageReader<WindowEvent>,
    (mut layout, typing): (ResMut<KeyboardLayout>, Res<Typing>),
    (mut modifiers, mut follows_accent): (Local<HeldModifiers>, Local<bool>),
) {
    for event in events.read() {
        modifiers.update(event);
        if let WindowEvent::KeyboardInput(key) = event
            && key.state.is_pressed()
        {
            // A modifier, a dead key or an input method changes what a key gives.
            let is_accent = matches!(key.logical_key, Key::Dead(_));
            let is_altered = std::mem::replace(&mut *follows_accent, is_accent)
                || modifiers.alter_characters()
                || typing.0;
            if let Some(character) = latin_character(key.key_code, &key.logical_key)
                && !is_altered
            {
                layout.set_if_neq(layout.clone().with(key.key_code, character));
            }
        }
    }
}

/// Reads the layout from the X server, if the window is on one.
#[cfg(target_os = "linux")]
pub(super) fn read_from_x11(
    window: Single<&bevy::window::RawHandleWrapper>,
    mut layout: ResMut<KeyboardLayout>,
    mut last_read: Local<Option<KeyboardLayout>>,
) {
    use wgpu::rwh::RawWindowHandle::{Xcb, Xlib};
    use x11rb::protocol::xproto::ConnectionExt;

    let read = || {
        let (server, _) = x11rb::connect(None).ok()?;
        let mut layout = KeyboardLayout::default();
        for (first, keys, _) in ROWS {
            let request = server.get_keyboard_mapping(first, keys.len() as u8).ok()?;
            let row = request.reply().ok()?;
            let symbols = row
                .keysyms
                .iter()
                .step_by(row.keysyms_per_keycode.max(1).into());
            for (&key, &symbol) in keys.iter().zip(symbols) {
                // The symbols in this range are Latin-1 characters.
                if let Ok(character @ b'!'..) = u8::try_from(symbol) {
                    layout = layout.with(key, character.into());
                }
            }
        }
        Some(layout)
    };
    // This reads the first of the player's layouts, so it must not keep undoing what presses in a
    // second one have taught.
    if matches!(window.get_window_handle(), Xlib(_) | Xcb(_))
        && let Some(now) = read().filter(|now| last_read.as_ref() != Some(now))
    {
        layout.set_if_neq(last_read.insert(now).clone());
    }
}
