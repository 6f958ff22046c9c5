//! Feeds presses to leafwing and to egui one a frame, in the order that they came.
//!
//! Both look at the buttons once a frame. On a slow renderer a whole tap fits between two looks, or
//! two taps do, or the pointer has moved on from where it clicked. Pacing loses none of that.

use std::collections::VecDeque;

use bevy::input::mouse::MouseButtonInput;
use bevy::input::{ButtonState, InputSystems};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use super::Device;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>()
        .init_resource::<InputQueue>()
        .init_resource::<Typing>()
        .init_resource::<KeyCapture>()
        .add_systems(
            PreUpdate,
            (
                (queue_events, feed_buttons)
                    .chain()
                    .after(InputSystems)
                    .before(InputManagerSystem::Unify)
                    .before(EguiPreUpdateSet::InitContexts),
                feed_interface
                    .after(EguiPreUpdateSet::ProcessInput)
                    .before(EguiPreUpdateSet::BeginPass),
            ),
        );
}

/// The pointer's position. In the frame of a click, this is where the click was made.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pointer {
    pub at: Option<Vec2>,
    pub over_interface: bool,
}

impl Pointer {
    pub fn on_map(self) -> Option<Vec2> {
        self.at.filter(|_| !self.over_interface)
    }
}

/// Whether a text field has the keyboard. It takes every key except those that confirm, cancel and
/// save.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Typing(pub bool);

/// Captures a key for rebinding. While it listens, the next key is caught and does nothing else.
#[derive(Resource, Default)]
pub(crate) struct KeyCapture {
    pub is_listening: bool,
    pub caught: Option<KeyCode>,
}

/// Mouse input that a gamepad generates.
#[derive(Clone, Copy)]
pub(super) enum SyntheticInput {
    Move(Vec2),
    Click(Vec2, ButtonState),
    Scroll(f32),
}

impl SyntheticInput {
    fn to_window_event(self) -> Option<WindowEvent> {
        let window = Entity::PLACEHOLDER;
        match self {
            Self::Move(position) => Some(
                CursorMoved {
                    window,
                    position,
                    delta: None,
                }
                .into(),
            ),
            Self::Click(_, state) => Some(
                MouseButtonInput {
                    button: MouseButton::Left,
                    state,
                    window,
                }
                .into(),
            ),
            Self::Scroll(_) => None,
        }
    }

    fn to_egui_event(self) -> egui::Event {
        let modifiers = egui::Modifiers::NONE;
        match self {
            Self::Move(at) => egui::Event::PointerMoved(egui::pos2(at.x, at.y)),
            Self::Click(at, state) => egui::Event::PointerButton {
                pos: egui::pos2(at.x, at.y),
                button: egui::PointerButton::Primary,
                pressed: state.is_pressed(),
                modifiers,
            },
            Self::Scroll(by) => egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: egui::vec2(0.0, by),
                phase: egui::TouchPhase::Move,
                modifiers,
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum RawButton {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Resource, Default)]
pub(super) struct InputQueue {
    synthetic: Vec<SyntheticInput>,
    changes: VecDeque<(RawButton, ButtonState, Pointer)>,
    latest: Pointer,
    keys: ButtonInput<KeyCode>,
    mouse: ButtonInput<MouseButton>,
    holds_control: bool,
    /// Whether a key was pressed with Ctrl in this frame. egui would take it for a letter if Ctrl
    /// is up again by the frame's end.
    has_a_chord: bool,
}

impl InputQueue {
    pub fn synthesise(&mut self, event: SyntheticInput) {
        self.synthetic.push(event);
    }

    /// Releases every button, because a window that has lost the focus is not told when a key comes
    /// up.
    fn release_all(&mut self) {
        let keys = self.keys.get_pressed().copied().map(RawButton::Key);
        let down = keys.chain(self.mouse.get_pressed().copied().map(RawButton::Mouse));
        let down: Vec<_> = down
            .chain(self.changes.iter().map(|&(button, ..)| button))
            .collect();
        self.changes.extend(
            down.into_iter()
                .map(|button| (button, ButtonState::Released, self.latest)),
        );
        self.holds_control = false;
    }

    fn works_while_typing(&self, key: KeyCode) -> bool {
        use KeyCode::*;

        matches!(
            key,
            Enter | NumpadEnter | Escape | ControlLeft | ControlRight
        ) || (key == KeyS && self.holds_control)
    }
}

fn queue_events(
    mut queue: ResMut<InputQueue>,
    mut events: MessageReader<WindowEvent>,
    mut egui: Query<&mut EguiContext>,
    typing: Res<Typing>,
    (mut capture, mut device): (ResMut<KeyCapture>, ResMut<Device>),
) {
    // egui still holds the last frame's layout, which is what the player was looking at.
    let mut pointer_at = |at: Option<Vec2>| {
        let layer = at.and_then(|at| {
            egui.single_mut()
                .ok()?
                .get_mut()
                .layer_id_at(egui::pos2(at.x, at.y))
        });
        Pointer {
            at,
            over_interface: layer.is_some_and(|layer| layer.order != egui::Order::Background),
        }
    };
    queue.latest = pointer_at(queue.latest.at);
    let synthetic: Vec<_> = queue
        .synthetic
        .iter()
        .filter_map(|it| it.to_window_event())
        .collect();
    let real = events.read().inspect(|event| {
        if matches!(
            event,
            WindowEvent::KeyboardInput(_)
                | WindowEvent::MouseButtonInput(_)
                | WindowEvent::CursorMoved(_)
        ) {
            device.set_if_neq(Device::Keyboard);
        }
    });
    for event in real.map(|event| event as &WindowEvent).chain(&synthetic) {
        let pointer = queue.latest;
        if let WindowEvent::KeyboardInput(key) = event {
            if matches!(key.key_code, KeyCode::ControlLeft | KeyCode::ControlRight) {
                queue.holds_control = key.state.is_pressed();
            } else if key.state.is_pressed() {
                queue.has_a_chord |= queue.holds_control;
            }
        }
        match event {
            WindowEvent::CursorMoved(moved) => queue.latest = pointer_at(Some(moved.position)),
            WindowEvent::CursorLeft(_) => queue.latest = Pointer::default(),
            WindowEvent::WindowFocused(window) if !window.focused => queue.release_all(),
            WindowEvent::KeyboardInput(key) if capture.is_listening && key.state.is_pressed() => {
                *capture = KeyCapture {
                    is_listening: false,
                    caught: Some(key.key_code),
                }
            }
            WindowEvent::KeyboardInput(key)
                if typing.0
                    && key.state.is_pressed()
                    && !queue.works_while_typing(key.key_code) => {}
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                queue
                    .changes
                    .push_back((RawButton::Key(key.key_code), key.state, pointer))
            }
            WindowEvent::MouseButtonInput(click)
                if !(click.state.is_pressed() && pointer.over_interface) =>
            {
                queue
                    .changes
                    .push_back((RawButton::Mouse(click.button), click.state, pointer));
            }
            _ => {}
        }
    }
}

fn feed_buttons(
    queue: ResMut<InputQueue>,
    mut pointer: ResMut<Pointer>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    let queue = queue.into_inner();
    queue.keys.clear();
    queue.mouse.clear();
    let mut now = queue.latest;
    let mut changed = Vec::new();
    while let Some((button, state, then)) = queue
        .changes
        .pop_front_if(|(button, ..)| !changed.contains(button))
    {
        changed.push(button);
        match (button, state) {
            (RawButton::Key(key), ButtonState::Pressed) => queue.keys.press(key),
            (RawButton::Key(key), ButtonState::Released) => queue.keys.release(key),
            (RawButton::Mouse(button), ButtonState::Pressed) => queue.mouse.press(button),
            (RawButton::Mouse(button), ButtonState::Released) => queue.mouse.release(button),
        }
        // A drag ends where the button was let go.
        if state.is_pressed() || matches!(button, RawButton::Mouse(_)) {
            now = then;
            break;
        }
    }
    pointer.set_if_neq(now);
    *keys = queue.keys.clone();
    *mouse = queue.mouse.clone();
}

/// Passes input on to egui. Keys reach it only while the player types, because its own use of Tab,
/// Enter and Space would double the game's.
fn feed_interface(
    mut input: Single<&mut EguiInput>,
    typing: Res<Typing>,
    mut queue: ResMut<InputQueue>,
    mut held_back: Local<Vec<egui::Event>>,
) {
    use egui::Key::{Enter, Escape, Tab};

    if std::mem::take(&mut queue.has_a_chord) {
        input.events.retain_mut(|event| {
            if let egui::Event::Key { modifiers, .. } = event {
                *modifiers |= egui::Modifiers::COMMAND | egui::Modifiers::CTRL;
            }
            !matches!(event, egui::Event::Text(_))
        });
    }
    held_back.extend(input.events.drain(..).filter(|event| match event {
        egui::Event::Key {
            key: Enter | Escape | Tab,
            ..
        } => false,
        egui::Event::Key { .. } | egui::Event::Text(_) => typing.0,
        _ => true,
    }));
    held_back.extend(queue.synthetic.drain(..).map(SyntheticInput::to_egui_event));
    let first_release = held_back
        .iter()
        .position(|event| matches!(event, egui::Event::PointerButton { pressed: false, .. }));
    let due = first_release.map_or(held_back.len(), |i| i + 1);
    input.events.extend(held_back.drain(..due));
}
