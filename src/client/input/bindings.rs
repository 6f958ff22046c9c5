//! Key and button bindings, and the player's changes to them.

use std::collections::BTreeMap;

use bevy::prelude::KeyCode::{self, *};
use bevy::prelude::{GamepadButton, MouseButton};
use leafwing_input_manager::prelude::*;
use serde::{Deserialize, Serialize};

use super::Action;

// These bits say where a control is in use. Two controls may share a key if they share no bit.
const MAP: u8 = 1;
const TURNS: u8 = 2;
const LIVE: u8 = 4;
const BATTLE: u8 = TURNS | LIVE;
const ANYWHERE: u8 = MAP | BATTLE;

/// An action whose key the player can choose.
pub(crate) struct Control {
    pub action: Action,
    pub label: &'static str,
    default_keys: &'static [KeyCode],
    used_in: u8,
}

const fn control(
    action: Action,
    label: &'static str,
    default_keys: &'static [KeyCode],
    used_in: u8,
) -> Control {
    Control {
        action,
        label,
        default_keys,
        used_in,
    }
}

pub(crate) const CONTROLS: &[Control] = &[
    control(
        Action::Confirm,
        "End turn, enter, confirm",
        &[Enter, NumpadEnter],
        ANYWHERE,
    ),
    control(Action::Click, "Click", &[], ANYWHERE),
    control(Action::Cancel, "Cancel, second attack", &[], ANYWHERE),
    control(Action::OpenMenu, "Menu", &[], ANYWHERE),
    control(Action::PanUp, "Pan or run up", &[KeyW, ArrowUp], ANYWHERE),
    control(
        Action::PanLeft,
        "Pan or run left",
        &[KeyA, ArrowLeft],
        ANYWHERE,
    ),
    control(
        Action::PanDown,
        "Pan or run down",
        &[KeyS, ArrowDown],
        ANYWHERE,
    ),
    control(
        Action::PanRight,
        "Pan or run right",
        &[KeyD, ArrowRight],
        ANYWHERE,
    ),
    control(Action::TurnLeft, "Turn the camera left", &[KeyQ], ANYWHERE),
    control(
        Action::TurnRight,
        "Turn the camera right",
        &[KeyE],
        ANYWHERE,
    ),
    control(Action::Drag, "Drag the view", &[], ANYWHERE),
    control(
        Action::Modify,
        "Waypoint, undo all",
        &[ShiftLeft, ShiftRight],
        ANYWHERE,
    ),
    control(Action::Skill(0), "Skill 1", &[Digit1], BATTLE | MAP),
    control(Action::Skill(1), "Skill 2", &[Digit2], BATTLE | MAP),
    control(Action::Skill(2), "Skill 3", &[Digit3], BATTLE | MAP),
    control(Action::Skill(3), "Skill 4", &[Digit4], BATTLE | MAP),
    control(Action::Skill(4), "Skill 5", &[Digit5], BATTLE | MAP),
    control(Action::Skill(5), "Skill 6", &[Digit6], BATTLE | MAP),
    control(Action::NextSkill, "Next skill", &[], BATTLE),
    control(Action::NextHero, "Next hero", &[Tab], BATTLE),
    control(Action::Log, "Combat log", &[KeyL], BATTLE),
    control(Action::Undo, "Undo", &[KeyZ], TURNS),
    control(Action::Rewind, "Take the turn back", &[KeyT], TURNS),
    control(
        Action::ShowThreat,
        "Show threat",
        &[AltLeft, AltRight],
        TURNS,
    ),
    control(Action::Ask, "Ask a follower", &[KeyX], LIVE),
    control(Action::Wait, "Wait or follow", &[KeyH], LIVE | MAP),
    control(Action::Steer, "Steer directly", &[KeyC], LIVE),
    control(Action::Jump, "Jump", &[Space], LIVE),
    control(Action::UseNearest, "Use what is near", &[KeyF], LIVE),
    control(Action::StopOrGo, "Stop or go on", &[Space], MAP),
    control(Action::TurnBack, "Turn back", &[KeyB], MAP),
    control(Action::Camp, "Camp", &[KeyR], MAP),
    control(Action::Hasten, "Fast-forward", &[KeyF], MAP),
    control(Action::Party, "Party and feats", &[KeyP], MAP),
    control(Action::FreeCamera, "Free camera", &[F1], ANYWHERE),
    control(Action::Edit, "Editor", &[F2], ANYWHERE),
    control(Action::Inspect, "Overlays", &[F3], ANYWHERE),
    control(Action::FromAbove, "View from above", &[F4], ANYWHERE),
    control(Action::QuickSave, "Quick save", &[F5], ANYWHERE),
    control(Action::Playtest, "Playtest", &[F6], ANYWHERE),
    control(Action::Pause, "Pause the rules", &[F7], ANYWHERE),
    control(Action::SingleStep, "Single step", &[F8], ANYWHERE),
    control(Action::QuickLoad, "Quick load", &[F9], ANYWHERE),
    control(Action::Screenshot, "Screenshot", &[F12], ANYWHERE),
];

/// These keys cannot be rebound: Esc always leads to the menu, and the rest are an editor's usual
/// keys.
const FIXED_KEYS: &[(Action, KeyCode)] = &[
    (Action::Escape, Escape),
    (Action::Delete, Delete),
    (Action::Delete, Backspace),
    (Action::Command, ControlLeft),
    (Action::Command, ControlRight),
    (Action::Command, SuperLeft),
    (Action::Command, SuperRight),
];

const PAD_BUTTONS: &[(Action, GamepadButton)] = &[
    (Action::Press, GamepadButton::South),
    (Action::Confirm, GamepadButton::North),
    (Action::Cancel, GamepadButton::East),
    (Action::OpenMenu, GamepadButton::Start),
    (Action::Modify, GamepadButton::LeftTrigger2),
    (Action::NextSkill, GamepadButton::RightTrigger),
    (Action::NextHero, GamepadButton::LeftTrigger),
    (Action::Log, GamepadButton::Select),
    (Action::Undo, GamepadButton::West),
    (Action::ShowThreat, GamepadButton::RightTrigger2),
    (Action::Ask, GamepadButton::RightTrigger2),
    (Action::Wait, GamepadButton::LeftThumb),
    (Action::Jump, GamepadButton::North),
    (Action::UseNearest, GamepadButton::West),
    (Action::StopOrGo, GamepadButton::RightTrigger2),
    (Action::TurnBack, GamepadButton::Select),
    (Action::Camp, GamepadButton::West),
    (Action::Hasten, GamepadButton::RightTrigger),
    (Action::Party, GamepadButton::LeftTrigger),
];

/// The d-pad's buttons, in the order of the grid's sides.
const D_PAD: [GamepadButton; 4] = [
    GamepadButton::DPadRight,
    GamepadButton::DPadLeft,
    GamepadButton::DPadDown,
    GamepadButton::DPadUp,
];

pub(super) fn pad_buttons() -> impl Iterator<Item = (Action, GamepadButton)> {
    PAD_BUTTONS
        .iter()
        .copied()
        .chain((0..).map(Action::Step).zip(D_PAD))
}

/// The keys that the player has rebound, by their physical positions on the keyboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct KeyBindings(BTreeMap<Action, KeyCode>);

impl KeyBindings {
    pub fn bind(&mut self, control: &Control, key: KeyCode) {
        match control.default_keys.first() == Some(&key) {
            true => self.0.remove(&control.action),
            false => self.0.insert(control.action, key),
        };
    }

    /// Returns an action's keys. The first is the one that prompts show.
    pub fn of(&self, action: Action) -> &[KeyCode] {
        let defaults = CONTROLS
            .iter()
            .find(|control| control.action == action)
            .map(|control| control.default_keys);
        let fixed = || {
            FIXED_KEYS
                .iter()
                .find(|(other, _)| *other == action)
                .map(|(_, key)| std::slice::from_ref(key))
        };
        let chosen = self
            .0
            .get(&action)
            .filter(|_| defaults.is_some())
            .map(std::slice::from_ref);
        chosen.or(defaults).or_else(fixed).unwrap_or_default()
    }

    /// Returns another control that one of this control's keys would trigger at the same time.
    pub fn conflict_of(&self, control: &Control) -> Option<&'static Control> {
        let keys = self.of(control.action);
        CONTROLS.iter().find(|other| {
            other.action != control.action
                && other.used_in & control.used_in != 0
                && self.of(other.action).iter().any(|key| keys.contains(key))
        })
    }

    /// Whether the player has given one of a control's usual keys to another that is in use with it.
    /// The usual key then gives way, so that a control added to the game takes over nobody's key.
    fn has_taken(&self, key: KeyCode, from: &Control) -> bool {
        let is_on_it = |other: &Control| {
            other.used_in & from.used_in != 0 && self.0.get(&other.action) == Some(&key)
        };
        !self.0.contains_key(&from.action) && CONTROLS.iter().any(is_on_it)
    }

    pub fn input_map(&self) -> InputMap<Action> {
        let mut map = InputMap::new(FIXED_KEYS.iter().copied());
        map.insert_multiple(pad_buttons());
        for control in CONTROLS {
            let keys = self
                .of(control.action)
                .iter()
                .filter(|&&key| !self.has_taken(key, control));
            map.insert_multiple(keys.map(|&key| (control.action, key)));
        }
        let pans = [
            Action::PanUp,
            Action::PanDown,
            Action::PanLeft,
            Action::PanRight,
        ]
        .map(|action| self.of(action));
        // Each direction has a second key, unless the player has rebound it.
        for pick in [<[_]>::first, <[_]>::last] {
            let [up, down, left, right] =
                pans.map(|keys| *pick(keys).expect("each has a usual key"));
            map.insert_dual_axis(Action::Pan, VirtualDPad::new(up, down, left, right));
        }
        map.with(Action::Click, MouseButton::Left)
            .with(Action::Cancel, MouseButton::Right)
            .with(Action::Drag, MouseButton::Middle)
            .with_dual_axis(Action::LeftStick, GamepadStick::LEFT)
            .with_dual_axis(Action::RightStick, GamepadStick::RIGHT)
            .with_axis(
                Action::Turn,
                VirtualAxis::new(self.of(Action::TurnLeft)[0], self.of(Action::TurnRight)[0]),
            )
    }
}
