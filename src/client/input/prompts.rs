//! Button prompts: what a control is called on the device that the player last touched.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy::prelude::{GamepadButton, KeyCode, Resource};
use bevy_egui::egui::{Context, Id};

use super::bindings::pad_buttons;
use super::keyboard::{Platform, SHORTCUTS};
use super::{Action, CONTROLS, KeyBindings, KeyboardLayout};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

/// The names of controls. They are kept in egui's context, where every widget can reach them.
#[derive(Clone, Default)]
pub(crate) struct Prompts {
    pub device: Device,
    pub keys: KeyBindings,
    pub layout: KeyboardLayout,
    pub platform: Platform,
}

impl Prompts {
    pub fn of(ctx: &Context) -> Arc<Self> {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn install(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(self)));
    }

    /// Returns a control's name, which is empty if the device has no binding for it.
    pub fn name(&self, action: Action) -> String {
        if let Some((_, letter)) = SHORTCUTS.iter().find(|(other, _)| *other == action) {
            let command = match self.platform {
                Platform::Mac => "Cmd",
                Platform::Pc => "Ctrl",
            };
            return format!("{command}+{}", letter.to_ascii_uppercase());
        }
        match (self.device, action) {
            (_, Action::UndoAll) => {
                format!("{} {}", self.name(Action::Modify), self.name(Action::Undo))
            }
            (Device::Keyboard, Action::Click) => "Click".into(),
            (Device::Keyboard, Action::Cancel) => "Right click".into(),
            (Device::Keyboard, Action::OpenMenu) => self.name(Action::Escape),
            (Device::Keyboard, Action::NextSkill) => format!(
                "{} to {}",
                self.name(Action::Skill(0)),
                self.name(Action::Skill(5))
            ),
            (Device::Keyboard, Action::Pan) => [
                Action::PanUp,
                Action::PanLeft,
                Action::PanDown,
                Action::PanRight,
            ]
            .map(|way| self.name(way))
            .concat(),
            (Device::Keyboard, _) => self.key_name(action),
            (Device::Gamepad, Action::Click) => self.name(Action::Press),
            (Device::Gamepad, Action::Escape) => self.name(Action::Cancel),
            (Device::Gamepad, Action::Skill(_)) => self.name(Action::NextSkill),
            (Device::Gamepad, Action::Pan) => "Right stick".into(),
            (Device::Gamepad, _) => pad_buttons()
                .find(|&(other, _)| other == action)
                .map_or("", |(_, button)| button_name(button))
                .into(),
        }
    }

    pub fn key_name(&self, action: Action) -> String {
        self.keys
            .of(action)
            .first()
            .map_or_else(String::new, |&key| self.name_of_key(key))
    }

    /// Returns a key's name as it is marked on the player's keyboard.
    fn name_of_key(&self, key: KeyCode) -> String {
        match self.layout.character(key) {
            // The capital of ß is two letters.
            Some('ß') => return "ß".into(),
            Some(character) => return character.to_uppercase().collect(),
            None => {}
        }
        let (name, is_mac) = (format!("{key:?}"), self.platform == Platform::Mac);
        let short = match key {
            KeyCode::Escape => "Esc",
            KeyCode::ArrowUp => "↑",
            KeyCode::ArrowDown => "↓",
            KeyCode::ArrowLeft => "←",
            KeyCode::ArrowRight => "→",
            KeyCode::ControlLeft => "Ctrl",
            KeyCode::AltLeft if is_mac => "Option",
            KeyCode::SuperLeft if is_mac => "Cmd",
            KeyCode::ShiftLeft | KeyCode::AltLeft => name.trim_end_matches("Left"),
            _ => name.trim_start_matches("Digit"),
        };
        short.to_owned()
    }

    /// Replaces each placeholder such as `{Confirm}` with the control's name.
    pub fn fill(&self, text: &str) -> String {
        static NAMED: LazyLock<HashMap<String, Action>> = LazyLock::new(|| {
            let actions = CONTROLS.iter().map(|control| control.action);
            actions
                .chain([Action::Pan, Action::Escape, Action::SaveFile])
                .map(|action| (format!("{action:?}"), action))
                .collect()
        });

        let mut parts = text.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part
                .split_once('}')
                .and_then(|(name, rest)| Some((*NAMED.get(name)?, rest)))
            {
                Some((action, rest)) => filled.extend([&self.name(action), rest]),
                None => filled.extend(["{", part]),
            }
        }
        filled
    }
}

fn button_name(button: GamepadButton) -> &'static str {
    match button {
        GamepadButton::South => "(A)",
        GamepadButton::East => "(B)",
        GamepadButton::West => "(X)",
        GamepadButton::North => "(Y)",
        GamepadButton::LeftTrigger => "LB",
        GamepadButton::RightTrigger => "RB",
        GamepadButton::LeftTrigger2 => "LT",
        GamepadButton::RightTrigger2 => "RT",
        GamepadButton::LeftThumb => "L3",
        GamepadButton::Select => "Back",
        GamepadButton::Start => "Start",
        _ => "",
    }
}
