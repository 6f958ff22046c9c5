//! Input: keys, mouse and gamepad as leafwing actions, and the pointer's position.

mod active_gamepad;
mod bindings;
mod focus;
mod gamepad;
mod keyboard;
mod layout;
mod mouse;
mod pacing;
mod prompts;
#[cfg(test)]
mod tests;

use active_gamepad::ActiveGamepad;
use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::input::InputSystems;
use bevy::prelude::*;
pub(crate) use bindings::{CONTROLS, KeyBindings};
pub(crate) use focus::Focus;
pub(crate) use gamepad::{SnapTargets, Sticks};
pub(crate) use layout::KeyboardLayout;
use leafwing_input_manager::plugin::InputManagerSystem;
use leafwing_input_manager::prelude::*;
use leafwing_input_manager::systems::update_action_state;
pub(crate) use mouse::drag_delta;
pub(crate) use pacing::{KeyCapture, Pointer, Typing};
pub(crate) use prompts::{Device, Prompts};
use serde::{Deserialize, Serialize};

#[derive(
    Actionlike,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
pub(crate) enum Action {
    /// A click on the map. A click on the interface is never this action.
    Click,
    /// Cancels. In a real-time fight with nothing to cancel, this is the second attack.
    Cancel,
    /// Cancels too, and opens the menu if there is nothing to cancel.
    Escape,
    /// Ends the turn, enters the site, or presses a menu's main button.
    Confirm,
    Skill(u8),
    /// Picks the next skill that is ready, and none after the last.
    NextSkill,
    Hero(u8),
    NextHero,
    Undo,
    UndoAll,
    /// Takes the whole turn back.
    Rewind,
    ShowThreat,
    Log,
    Party,
    StopOrGo,
    TurnBack,
    Camp,
    Hasten,
    /// Makes the next follower the receiver of one order.
    Ask,
    /// Tells the follower who is asked, or else every follower, to wait or to follow again.
    Wait,
    /// Switches the keys that pan to steering the hero, and back.
    Steer,
    Jump,
    UseNearest,
    OpenMenu,
    FreeCamera,
    /// Switches to the free camera, looking straight down.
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
    /// The Ctrl or Cmd key. While it is held, keys are shortcuts and do not pan.
    Command,
    /// This action and those down to `Find` are the editors' shortcuts.
    SaveFile,
    UndoEdit,
    Redo,
    Copy,
    Cut,
    Paste,
    Duplicate,
    SelectAll,
    TurnSelection,
    Find,
    #[actionlike(DualAxis)]
    Pan,
    /// These six only name the keys of `Pan` and `Turn`.
    PanUp,
    PanDown,
    PanLeft,
    PanRight,
    TurnLeft,
    TurnRight,
    #[actionlike(DualAxis)]
    LeftStick,
    #[actionlike(DualAxis)]
    RightStick,
    /// A gamepad's click, which may be for the interface or for the map.
    Press,
    /// Snaps the gamepad's pointer to the next target in a direction, given as an index into the
    /// grid's sides.
    Step(u8),
    /// Turns the game's camera, and raises or lowers the free one.
    #[actionlike(Axis)]
    Turn,
    /// The wheel, a trackpad or a pinch, in notches of the wheel.
    #[actionlike(Axis)]
    Zoom,
    Drag,
    /// The Shift key. It makes a click a waypoint, makes an undo take back every move, and speeds
    /// the free camera up.
    Modify,
    /// How far the pointer has moved in this frame.
    #[actionlike(DualAxis)]
    Look,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        InputManagerPlugin::<Action>::default(),
        pacing::plugin,
        gamepad::plugin,
    ))
    .init_resource::<Device>()
    .init_resource::<Taps>()
    .init_resource::<Steering>()
    .init_resource::<Focus>()
    .init_resource::<KeyboardLayout>()
    .init_resource::<ActiveGamepad>()
    .add_systems(
        PreUpdate,
        (
            (
                focus::track,
                active_gamepad::choose,
                #[cfg(target_os = "linux")]
                layout::read_from_x11.run_if(resource_changed::<Focus>),
                layout::learn_from_presses,
            )
                .chain()
                .after(InputSystems)
                .before(pacing::queue_events),
            (mouse::set_zoom, mouse::set_look, gather_taps)
                .chain()
                .after(InputManagerSystem::Update)
                .after(InputManagerSystem::ManualControl),
        ),
    )
    .configure_sets(PreUpdate, InputManagerSystem::Update.run_if(has_input))
    .world_mut()
    .spawn(KeyBindings::default().input_map());
    // Nothing reads actions on the fixed clock.
    app.remove_systems_in_set(
        RunFixedMainLoop,
        update_action_state::<Action>,
        ScheduleCleanupPolicy::RemoveSystemsOnly,
    )
    .expect("leafwing has just added it");
}

/// Returns whether leafwing needs to update. It compares every action with every other as it does,
/// so it runs only after input, and once more to see it at rest.
fn has_input(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    changed: Query<(), Or<(Changed<Gamepad>, Changed<InputMap<Action>>)>>,
    mut unplugged: RemovedComponents<Gamepad>,
    mut had_input: Local<bool>,
) -> bool {
    let presses = keys.get_just_pressed().len()
        + keys.get_just_released().len()
        + buttons.get_just_pressed().len()
        + buttons.get_just_released().len();
    let has_input = presses + unplugged.read().count() > 0 || !changed.is_empty();
    std::mem::replace(&mut *had_input, has_input) || has_input
}

/// Whether the keys that pan the camera steer the hero instead.
#[derive(Resource, Default)]
pub(crate) struct Steering {
    pub is_chosen: bool,
    /// Whether the keys steer right now, which they do only in real time.
    pub has_the_keys: bool,
    /// Whether the left stick steers. This is set again in every frame in which it holds.
    pub has_the_stick: bool,
}

/// The actions pressed in this frame, by key or by a button of the interface. Taking an action uses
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

    pub fn clear(&mut self) {
        self.now.clear();
    }

    pub fn peek(&self) -> Vec<Action> {
        self.now.clone()
    }

    /// Presses an action in the next frame. The interface uses this, since it is drawn after this
    /// frame's taps have been taken.
    pub fn press(&mut self, action: Action) {
        self.next_frame.push(action);
    }
}

fn gather_taps(
    mut taps: ResMut<Taps>,
    actions: Single<&ActionState<Action>>,
    (pads, active): (Query<&Gamepad>, Res<ActiveGamepad>),
) {
    taps.now = std::mem::take(&mut taps.next_frame);
    // leafwing misses a button that goes down and up within one frame.
    let is_brief = |button| {
        pads.iter_many(active.entity)
            .any(|pad| pad.just_pressed(button) && !pad.pressed(button))
    };
    let brief = bindings::pad_buttons()
        .filter(|&(_, button)| is_brief(button))
        .map(|(action, _)| action);
    let pressed = actions.get_just_pressed().into_iter().chain(brief);
    // `ShowThreat` is held, not tapped. Only its button in the interface toggles it.
    taps.now
        .extend(pressed.filter(|&action| action != Action::ShowThreat));
}
