use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::input::{ButtonState, InputPlugin};
use bevy::window::WindowEvent;

use super::*;

const WINDOW: Entity = Entity::PLACEHOLDER;
const DOWN_AND_UP: [ButtonState; 2] = [ButtonState::Pressed, ButtonState::Released];

fn tap(key_code: KeyCode) -> Vec<WindowEvent> {
    let event = |state| KeyboardInput {
        key_code,
        logical_key: Key::Dead(None),
        state,
        text: None,
        repeat: false,
        window: WINDOW,
    };
    DOWN_AND_UP.map(|state| event(state).into()).into()
}

fn click_at(x: f32) -> Vec<WindowEvent> {
    let moved = CursorMoved {
        window: WINDOW,
        position: Vec2::new(x, 0.0),
        delta: None,
    };
    let button = DOWN_AND_UP.map(|state| {
        MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: WINDOW,
        }
        .into()
    });
    [vec![moved.into()], button.into()].concat()
}

/// The taps that come of `events`, all of which fall within one frame, each with the pointer's x.
fn taps_from(events: Vec<WindowEvent>) -> Vec<(Action, Option<f32>)> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, plugin))
        .add_message::<WindowEvent>();
    app.update();
    app.world_mut().write_message_batch(events);
    let mut taps = Vec::new();
    for _ in 0..20 {
        app.update();
        let x = app.world().resource::<Pointer>().at.map(|at| at.x);
        taps.extend(
            app.world()
                .resource::<Taps>()
                .peek()
                .into_iter()
                .map(|action| (action, x)),
        );
    }
    taps
}

#[test]
fn five_taps_within_one_frame_all_arrive() {
    assert_eq!(
        taps_from(vec![tap(KeyCode::Tab); 5].concat()),
        [(Action::NextHero, None); 5]
    );
}

#[test]
fn clicks_and_keys_within_one_frame_keep_their_order_and_their_places() {
    let events = [
        click_at(10.0),
        tap(KeyCode::Digit2),
        click_at(20.0),
        click_at(30.0),
    ]
    .concat();
    let expected = [
        (Action::Click, 10.0),
        (Action::Skill(1), 10.0),
        (Action::Click, 20.0),
        (Action::Click, 30.0),
    ];
    assert_eq!(
        taps_from(events),
        expected.map(|(action, x)| (action, Some(x)))
    );
}

#[test]
fn a_stick_runs_and_a_button_jumps() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, plugin))
        .add_message::<WindowEvent>();
    let pad = app.world_mut().spawn_empty().id();
    let connection = GamepadConnection::Connected {
        name: "Pad".into(),
        vendor_id: None,
        product_id: None,
    };
    app.world_mut()
        .write_message(GamepadConnectionEvent::new(pad, connection));
    app.update();
    app.world_mut().write_message_batch([
        RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
            pad,
            GamepadAxis::LeftStickX,
            1.0,
        )),
        RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
            pad,
            GamepadButton::South,
            1.0,
        )),
    ]);
    app.update();
    assert_eq!(app.world().resource::<Taps>().peek(), [Action::Jump]);
    let mut actions = app.world_mut().query::<&ActionState<Action>>();
    assert_eq!(
        actions.single(app.world()).unwrap().axis_pair(&Action::Run),
        Vec2::X
    );
}
