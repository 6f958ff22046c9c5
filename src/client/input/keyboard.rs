//! What a key press means as a shortcut and to a text field. Both go by the key's character, not by
//! its position, and by the modifiers that were held at that moment.
//!
//! bevy_egui goes by the modifiers at the frame's end, and so would type a quick Ctrl+S as a
//! letter.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::egui;
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

use super::Action;
use super::layout::latin_character;

/// The shortcuts, each with the letter that is pressed with Ctrl or Cmd.
pub(super) const SHORTCUTS: [(Action, char); 10] = [
    (Action::SaveFile, 's'),
    (Action::UndoEdit, 'z'),
    (Action::Redo, 'y'),
    (Action::Copy, 'c'),
    (Action::Cut, 'x'),
    (Action::Paste, 'v'),
    (Action::Duplicate, 'd'),
    (Action::SelectAll, 'a'),
    (Action::TurnSelection, 'r'),
    (Action::Find, 'f'),
];

/// Whose conventions the keyboard follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Platform {
    Mac,
    Pc,
}

impl Default for Platform {
    fn default() -> Self {
        match cfg!(target_os = "macos") {
            true => Self::Mac,
            false => Self::Pc,
        }
    }
}

/// The modifier keys that are down. They go by meaning, since Caps Lock can be made a Ctrl key.
#[derive(Default)]
pub(super) struct HeldModifiers {
    pub platform: Platform,
    held: Vec<(KeyCode, Key)>,
}

impl HeldModifiers {
    pub fn update(&mut self, event: &WindowEvent) {
        use Key::{Alt, AltGraph, Control, Shift, Super};

        match event {
            WindowEvent::WindowFocused(window) if !window.focused => self.held.clear(),
            WindowEvent::KeyboardInput(key) => {
                self.held.retain(|(other, _)| *other != key.key_code);
                if key.state.is_pressed()
                    && matches!(key.logical_key, Shift | Control | Alt | AltGraph | Super)
                {
                    self.held.push((key.key_code, key.logical_key.clone()));
                }
            }
            _ => {}
        }
    }

    fn holds(&self, modifier: Key) -> bool {
        self.held.iter().any(|(_, other)| *other == modifier)
    }

    pub fn alter_characters(&self) -> bool {
        self.held.iter().any(|(_, key)| *key != Key::Control)
    }

    /// Returns whether a key makes a chord, and so no text. Ctrl with Alt is AltGr on Windows.
    fn is_chord(&self) -> bool {
        self.holds(Key::Super) || (self.holds(Key::Control) && !self.holds(Key::Alt))
    }

    pub fn shortcut(&self, key: &KeyboardInput) -> Option<Action> {
        let letter = latin_character(key.key_code, &key.logical_key)
            .filter(|_| self.is_chord() && key.state.is_pressed() && !key.repeat)?;
        match SHORTCUTS.into_iter().find(|&(_, it)| it == letter)? {
            (Action::UndoEdit, _) if self.holds(Key::Shift) => Some(Action::Redo),
            (action, _) => Some(action),
        }
    }

    pub fn to_egui(&self) -> egui::Modifiers {
        let (ctrl, is_mac) = (self.holds(Key::Control), self.platform == Platform::Mac);
        let mac_cmd = is_mac && self.holds(Key::Super);
        egui::Modifiers {
            alt: self.holds(Key::Alt),
            ctrl,
            shift: self.holds(Key::Shift),
            mac_cmd,
            command: if is_mac { mac_cmd } else { ctrl },
        }
    }

    /// Returns the events that a text field should get for a key.
    pub fn text_field_events(
        &self,
        key: &KeyboardInput,
        read_clipboard: impl FnOnce() -> Option<String>,
    ) -> impl Iterator<Item = egui::Event> {
        use egui::Key::{Enter, Escape, Tab};

        let (modifiers, pressed) = (self.to_egui(), key.state.is_pressed());
        let physical_key = bevy_to_egui_physical_key(&key.key_code);
        let press = bevy_to_egui_key(&key.logical_key)
            .or(physical_key)
            // egui's own use of these would double the game's.
            .filter(|key| !matches!(key, Enter | Escape | Tab))
            .map(|key| egui::Event::Key {
                key,
                physical_key,
                pressed,
                repeat: false,
                modifiers,
            });
        // macOS gives its function keys characters from the private use area.
        let is_printable = |it: char| !it.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&it);
        let edit = match latin_character(key.key_code, &key.logical_key) {
            _ if !pressed => None,
            _ if !self.is_chord() => (key.text.as_ref())
                .filter(|text| text.chars().all(is_printable))
                .map(|text| egui::Event::Text(text.to_string())),
            Some('c') if modifiers.command => Some(egui::Event::Copy),
            Some('x') if modifiers.command => Some(egui::Event::Cut),
            Some('v') if modifiers.command => read_clipboard().map(egui::Event::Paste),
            _ => None,
        };
        press.into_iter().chain(edit)
    }
}
