//! Keys and mouse buttons as leafwing actions, and the pointer's place.

mod pacing;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use leafwing_input_manager::plugin::InputManagerSystem;
use leafwing_input_manager::prelude::*;

pub(crate) use pacing::{Pointer, Typing};

#[derive(Actionlike, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
pub(crate) enum Action {
    /// On the map. A click on the interface is never this.
    Click,
    /// In a fight in real time, with nothing to cancel, it is the second attack.
    Cancel,
    /// Cancels too, and opens the menu if there is nothing to cancel.
    Escape,
    /// Ends the turn, enters the site, or presses a menu's main button.
    Confirm,
    Skill(u8),
    Hero(u8),
    NextHero,
    Undo,
    UndoAll,
    ShowThreat,
    Log,
    Party,
    StopOrGo,
    TurnBack,
    Camp,
    Hasten,
    /// Gives the cursor to the next follower, for one order.
    Ask,
    /// Has the follower who is asked, or else all of them, wait or follow again.
    Wait,
    /// Switches the keys that pan to steering the hero, and back.
    Steer,
    Jump,
    UseNearest,
    OpenMenu,
    FreeCamera,
    /// The free camera, looking straight down.
    FromAbove,
    Inspect,
    Pause,
    SingleStep,
    Screenshot,
    QuickSave,
    QuickLoad,
    /// Opens the editors, or comes back to them.
    Edit,
    Playtest,
    Delete,
    /// Held, it makes `Undo` and the two below an editor's.
    Command,
    SaveFile,
    Redo,
    #[actionlike(DualAxis)]
    Pan,
    #[actionlike(DualAxis)]
    Run,
    #[actionlike(DualAxis)]
    AimFlame,
    /// Turns the game's camera, and raises or lowers the free one.
    #[actionlike(Axis)]
    Turn,
    #[actionlike(Axis)]
    Zoom,
    Drag,
    /// Makes a click a waypoint and an undo a whole one, and speeds the free camera up.
    Modify,
    #[actionlike(DualAxis)]
    Look,
}

impl Action {
    /// The key that a button shows for it.
    pub fn key_name(self) -> String {
        match self {
            Self::Skill(index) if usize::from(index) < SKILL_KEYS.len() => {
                return (index + 1).to_string();
            }
            Self::Confirm => "Enter",
            Self::Escape | Self::OpenMenu => "Esc",
            Self::NextHero => "Tab",
            Self::Undo => "Z",
            Self::UndoAll => "Shift Z",
            Self::ShowThreat => "Hold Alt",
            Self::Log => "L",
            Self::Ask => "X",
            Self::Wait => "H",
            Self::Steer => "C",
            Self::Party => "P",
            Self::StopOrGo => "Space",
            Self::TurnBack => "B",
            Self::Camp => "R",
            Self::Hasten => "F",
            Self::FromAbove => "F4",
            Self::FreeCamera => "F1",
            Self::Edit => "F2",
            Self::Playtest => "F6",
            Self::Delete => "Delete",
            Self::Pause => "F7",
            Self::SingleStep => "F8",
            _ => "",
        }
        .to_owned()
    }
}

const SKILL_KEYS: [KeyCode; 6] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
];

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((InputManagerPlugin::<Action>::default(), pacing::plugin))
        .init_resource::<Taps>()
        .init_resource::<Steering>()
        .add_systems(
            PreUpdate,
            gather_taps.after(InputManagerSystem::ManualControl),
        )
        .world_mut()
        .spawn(bindings());
}

fn bindings() -> InputMap<Action> {
    let mut map = InputMap::new([
        (Action::Escape, KeyCode::Escape),
        (Action::Confirm, KeyCode::Enter),
        (Action::Confirm, KeyCode::NumpadEnter),
        (Action::NextHero, KeyCode::Tab),
        (Action::Undo, KeyCode::KeyZ),
        (Action::StopOrGo, KeyCode::Space),
        (Action::TurnBack, KeyCode::KeyB),
        (Action::Camp, KeyCode::KeyR),
        (Action::Hasten, KeyCode::KeyF),
        (Action::FreeCamera, KeyCode::F1),
        (Action::Inspect, KeyCode::F3),
        (Action::FromAbove, KeyCode::F4),
        (Action::Pause, KeyCode::F7),
        (Action::SingleStep, KeyCode::F8),
        (Action::QuickSave, KeyCode::F5),
        (Action::QuickLoad, KeyCode::F9),
        (Action::Screenshot, KeyCode::F12),
        (Action::Edit, KeyCode::F2),
        (Action::Playtest, KeyCode::F6),
        (Action::Delete, KeyCode::Delete),
        (Action::Delete, KeyCode::Backspace),
        (Action::Command, KeyCode::ControlLeft),
        (Action::Command, KeyCode::ControlRight),
        (Action::Command, KeyCode::SuperLeft),
        (Action::SaveFile, KeyCode::KeyS),
        (Action::Redo, KeyCode::KeyY),
        (Action::Modify, KeyCode::ShiftLeft),
        (Action::Modify, KeyCode::ShiftRight),
        (Action::ShowThreat, KeyCode::AltLeft),
        (Action::ShowThreat, KeyCode::AltRight),
        (Action::Log, KeyCode::KeyL),
        (Action::Party, KeyCode::KeyP),
        (Action::Ask, KeyCode::KeyX),
        (Action::Wait, KeyCode::KeyH),
        (Action::Steer, KeyCode::KeyC),
        (Action::Jump, KeyCode::Space),
        (Action::UseNearest, KeyCode::KeyF),
    ]);
    map.insert_multiple((0..).map(Action::Skill).zip(SKILL_KEYS));
    map.with(Action::Click, MouseButton::Left)
        .with(Action::Cancel, MouseButton::Right)
        .with(Action::Drag, MouseButton::Middle)
        .with(Action::Jump, GamepadButton::South)
        .with(Action::UseNearest, GamepadButton::West)
        .with_dual_axis(Action::Run, GamepadStick::LEFT)
        .with_dual_axis(Action::AimFlame, GamepadStick::RIGHT)
        .with_dual_axis(Action::Pan, VirtualDPad::wasd())
        .with_dual_axis(Action::Pan, VirtualDPad::arrow_keys())
        .with_axis(Action::Turn, VirtualAxis::new(KeyCode::KeyQ, KeyCode::KeyE))
        .with_axis(Action::Zoom, MouseScrollAxis::Y)
        .with_dual_axis(Action::Look, MouseMove::default())
}

/// Whether the keys that pan the camera steer the hero instead.
#[derive(Resource, Default)]
pub(crate) struct Steering {
    pub is_chosen: bool,
    /// Only in real time.
    pub has_the_keys: bool,
}

/// The actions pressed this frame, by key or by a button of the interface. Whoever takes one uses
/// it up, so one press never does two things.
#[derive(Resource, Default)]
pub(crate) struct Taps {
    now: Vec<Action>,
    next_frame: Vec<Action>,
}

impl Taps {
    pub fn take(&mut self, action: Action) -> bool {
        let before = self.now.len();
        self.now.retain(|&other| other != action);
        self.now.len() < before
    }

    pub fn peek(&self) -> Vec<Action> {
        self.now.clone()
    }

    /// For the interface, which is drawn after this frame's taps have been taken.
    pub fn press(&mut self, action: Action) {
        self.next_frame.push(action);
    }
}

fn gather_taps(mut taps: ResMut<Taps>, actions: Single<&ActionState<Action>>) {
    taps.now = std::mem::take(&mut taps.next_frame);
    // It is held, and only its button toggles it.
    taps.now.extend(
        actions
            .get_just_pressed()
            .into_iter()
            .filter(|&action| action != Action::ShowThreat),
    );
}
