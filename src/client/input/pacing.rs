//! Feeds presses to leafwing and to egui one a frame, in the order that they came.
//!
//! Both look at the buttons once a frame. On a slow renderer a whole tap fits between two looks, or
//! two taps do, or the pointer has moved on from where it clicked. Pacing loses none of that.

use std::collections::VecDeque;

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::{ButtonState, InputSystems};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiClipboard, EguiContext, EguiInput, EguiPreUpdateSet, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use super::keyboard::HeldModifiers;
use super::{Action, Device, Taps};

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
    Shortcut(Action),
}

#[derive(Resource, Default)]
pub(super) struct InputQueue {
    synthetic: Vec<SyntheticInput>,
    changes: VecDeque<(RawButton, ButtonState, Pointer)>,
    latest: Pointer,
    keys: ButtonInput<KeyCode>,
    mouse: ButtonInput<MouseButton>,
    modifiers: HeldModifiers,
    /// The keyboard's events for egui in this frame.
    typed: Vec<egui::Event>,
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
    }

    fn queue_key(&mut self, key: &KeyboardInput, is_typing: bool) {
        use KeyCode::{Enter, Escape, NumpadEnter};

        let shortcut = (self.modifiers.shortcut(key))
            .filter(|&action| !is_typing || action == Action::SaveFile)
            .map(RawButton::Shortcut);
        let is_for_the_field = is_typing
            && key.state.is_pressed()
            && !matches!(key.key_code, Enter | NumpadEnter | Escape);
        let button = (!is_for_the_field && !key.repeat).then_some(RawButton::Key(key.key_code));
        for button in shortcut.into_iter().chain(button) {
            self.changes.push_back((button, key.state, self.latest));
        }
    }
}

pub(super) fn queue_events(
    queue: ResMut<InputQueue>,
    mut events: MessageReader<WindowEvent>,
    mut egui: Query<&mut EguiContext>,
    (typing, mut clipboard): (Res<Typing>, Option<ResMut<EguiClipboard>>),
    (mut capture, mut device): (ResMut<KeyCapture>, ResMut<Device>),
) {
    let queue = queue.into_inner();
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
        let held = queue.modifiers.to_egui();
        queue.modifiers.update(event);
        let now_held = Some(queue.modifiers.to_egui()).filter(|&now| now != held);
        queue
            .typed
            .extend(now_held.map(egui::Event::ModifiersChanged));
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
            WindowEvent::KeyboardInput(key) => {
                queue.queue_key(key, typing.0);
                // egui gets keys only while the player types, or Space would press its buttons.
                if typing.0 {
                    let paste = || clipboard.as_mut()?.get_text();
                    queue
                        .typed
                        .extend(queue.modifiers.text_field_events(key, paste));
                }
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
    (mut pointer, mut taps): (ResMut<Pointer>, ResMut<Taps>),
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
            (RawButton::Shortcut(action), ButtonState::Pressed) => taps.press(action),
            (RawButton::Shortcut(_), ButtonState::Released) => {}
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

/// Passes input on to egui, with at most one click in a frame.
fn feed_interface(
    mut input: Single<&mut EguiInput>,
    window: Single<&Window>,
    mut queue: ResMut<InputQueue>,
    mut held_back: Local<Vec<egui::Event>>,
) {
    held_back.append(&mut queue.typed);
    for mut event in input.events.drain(..) {
        match &mut event {
            // bevy_egui sends this in every frame, and egui asks for another frame after any event.
            egui::Event::ModifiersChanged(_) => continue,
            // bevy_egui passes a trackpad's physical pixels off as points.
            egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta,
                ..
            } => *delta /= window.scale_factor(),
            _ => {}
        }
        held_back.push(event);
    }
    held_back.extend(queue.synthetic.drain(..).map(SyntheticInput::to_egui_event));
    let first_release = held_back
        .iter()
        .position(|event| matches!(event, egui::Event::PointerButton { pressed: false, .. }));
    let due = first_release.map_or(held_back.len(), |i| i + 1);
    input.events.extend(held_back.drain(..due));
}
