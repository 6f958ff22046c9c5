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
        .init_resource::<Backlog>()
        .init_resource::<Typing>()
        .init_resource::<KeyCatcher>()
        .add_systems(
            PreUpdate,
            (
                (note_events, feed_buttons)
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
pub(crate) struct KeyCatcher {
    pub is_listening: bool,
    pub caught: Option<KeyCode>,
}

/// Mouse input that a gamepad generates.
#[derive(Clone, Copy)]
pub(super) enum Feigned {
    Move(Vec2),
    Click(Vec2, ButtonState),
    Scroll(f32),
}

impl Feigned {
    fn for_the_map(self) -> Option<WindowEvent> {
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

    fn for_the_interface(self) -> egui::Event {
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
enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Resource, Default)]
pub(super) struct Backlog {
    feigned: Vec<Feigned>,
    changes: VecDeque<(Button, ButtonState, Pointer)>,
    latest: Pointer,
    keys: ButtonInput<KeyCode>,
    mouse: ButtonInput<MouseButton>,
    holds_control: bool,
    /// Whether a key was pressed with Ctrl in this frame. egui would take it for a letter if Ctrl
    /// is up again by the frame's end.
    has_a_chord: bool,
}

impl Backlog {
    pub fn feign(&mut self, event: Feigned) {
        self.feigned.push(event);
    }

    /// Releases every button, because a window that has lost the focus is not told when a key comes
    /// up.
    fn release_all(&mut self) {
        let keys = self.keys.get_pressed().copied().map(Button::Key);
        let down = keys.chain(self.mouse.get_pressed().copied().map(Button::Mouse));
        let down: Vec<_> = down
            .chain(self.changes.iter().map(|&(button, ..)| button))
            .collect();
        self.changes.extend(
            down.into_iter()
                .map(|button| (button, ButtonState::Released, self.latest)),
        );
        self.holds_control = false;
    }

    fn passes_a_field(&self, key: KeyCode) -> bool {
        use KeyCode::*;

        matches!(
            key,
            Enter | NumpadEnter | Escape | ControlLeft | ControlRight
        ) || (key == KeyS && self.holds_control)
    }
}

fn note_events(
    mut backlog: ResMut<Backlog>,
    mut events: MessageReader<WindowEvent>,
    mut egui: Query<&mut EguiContext>,
    typing: Res<Typing>,
    (mut catcher, mut device): (ResMut<KeyCatcher>, ResMut<Device>),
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
    backlog.latest = pointer_at(backlog.latest.at);
    let feigned: Vec<_> = backlog
        .feigned
        .iter()
        .filter_map(|it| it.for_the_map())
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
    for event in real.map(|event| event as &WindowEvent).chain(&feigned) {
        let pointer = backlog.latest;
        if let WindowEvent::KeyboardInput(key) = event {
            if matches!(key.key_code, KeyCode::ControlLeft | KeyCode::ControlRight) {
                backlog.holds_control = key.state.is_pressed();
            } else if key.state.is_pressed() {
                backlog.has_a_chord |= backlog.holds_control;
            }
        }
        match event {
            WindowEvent::CursorMoved(moved) => backlog.latest = pointer_at(Some(moved.position)),
            WindowEvent::CursorLeft(_) => backlog.latest = Pointer::default(),
            WindowEvent::WindowFocused(window) if !window.focused => backlog.release_all(),
            WindowEvent::KeyboardInput(key) if catcher.is_listening && key.state.is_pressed() => {
                *catcher = KeyCatcher {
                    is_listening: false,
                    caught: Some(key.key_code),
                }
            }
            WindowEvent::KeyboardInput(key)
                if typing.0 && key.state.is_pressed() && !backlog.passes_a_field(key.key_code) => {}
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                backlog
                    .changes
                    .push_back((Button::Key(key.key_code), key.state, pointer))
            }
            WindowEvent::MouseButtonInput(click)
                if !(click.state.is_pressed() && pointer.over_interface) =>
            {
                backlog
                    .changes
                    .push_back((Button::Mouse(click.button), click.state, pointer));
            }
            _ => {}
        }
    }
}

fn feed_buttons(
    backlog: ResMut<Backlog>,
    mut pointer: ResMut<Pointer>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    let backlog = backlog.into_inner();
    backlog.keys.clear();
    backlog.mouse.clear();
    let mut now = backlog.latest;
    let mut changed = Vec::new();
    while let Some((button, state, then)) = backlog
        .changes
        .pop_front_if(|(button, ..)| !changed.contains(button))
    {
        changed.push(button);
        match (button, state) {
            (Button::Key(key), ButtonState::Pressed) => backlog.keys.press(key),
            (Button::Key(key), ButtonState::Released) => backlog.keys.release(key),
            (Button::Mouse(button), ButtonState::Pressed) => backlog.mouse.press(button),
            (Button::Mouse(button), ButtonState::Released) => backlog.mouse.release(button),
        }
        // A drag ends where the button was let go.
        if state.is_pressed() || matches!(button, Button::Mouse(_)) {
            now = then;
            break;
        }
    }
    pointer.set_if_neq(now);
    *keys = backlog.keys.clone();
    *mouse = backlog.mouse.clone();
}

/// Passes input on to egui. Keys reach it only while the player types, because its own use of Tab,
/// Enter and Space would double the game's.
fn feed_interface(
    mut input: Single<&mut EguiInput>,
    typing: Res<Typing>,
    mut backlog: ResMut<Backlog>,
    mut held_back: Local<Vec<egui::Event>>,
) {
    use egui::Key::{Enter, Escape, Tab};

    if std::mem::take(&mut backlog.has_a_chord) {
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
    held_back.extend(backlog.feigned.drain(..).map(Feigned::for_the_interface));
    let first_release = held_back
        .iter()
        .position(|event| matches!(event, egui::Event::PointerButton { pressed: false, .. }));
    let due = first_release.map_or(held_back.len(), |i| i + 1);
    input.events.extend(held_back.drain(..due));
}
