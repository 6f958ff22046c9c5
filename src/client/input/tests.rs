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

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, plugin))
        .add_message::<WindowEvent>();
    app
}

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

/// Returns the taps that result from `events`, which all fall within one frame, each with the
/// pointer's x.
fn taps_from(events: Vec<WindowEvent>) -> Vec<(Action, Option<f32>)> {
    let mut app = app();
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
fn a_stick_is_read_and_a_button_that_is_down_for_less_than_a_frame_arrives() {
    let mut app = app();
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
            GamepadButton::Start,
            1.0,
        )),
        RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
            pad,
            GamepadButton::Start,
            0.0,
        )),
    ]);
    app.update();
    assert_eq!(app.world().resource::<Taps>().peek(), [Action::OpenMenu]);
    let mut actions = app.world_mut().query::<&ActionState<Action>>();
    assert_eq!(
        actions
            .single(app.world())
            .unwrap()
            .axis_pair(&Action::LeftStick),
        Vec2::X
    );
}

#[test]
fn losing_the_focus_releases_what_is_held() {
    let mut app = app();
    let mut is_panning_after = |event: WindowEvent| {
        app.world_mut().write_message(event);
        (0..3).for_each(|_| app.update());
        let mut actions = app.world_mut().query::<&ActionState<Action>>();
        actions.single(app.world()).unwrap().axis_pair(&Action::Pan) != Vec2::ZERO
    };
    assert!(is_panning_after(tap(KeyCode::KeyW).remove(0)));
    assert!(!is_panning_after(
        bevy::window::WindowFocused {
            window: WINDOW,
            focused: false
        }
        .into()
    ));
}

#[test]
fn two_controls_clash_only_where_both_are_in_use() {
    let control = |action| CONTROLS.iter().find(|it| it.action == action).unwrap();
    let mut keys = KeyBindings::default();
    assert!(CONTROLS.iter().all(|it| keys.conflict_of(it).is_none()));
    keys.bind(control(Action::Undo), KeyCode::KeyR);
    assert!(
        keys.conflict_of(control(Action::Undo)).is_none(),
        "camping is for the map"
    );
    keys.bind(control(Action::Undo), KeyCode::ArrowUp);
    assert_eq!(
        keys.conflict_of(control(Action::Undo)).map(|it| it.action),
        Some(Action::PanUp)
    );
    keys.bind(control(Action::Undo), KeyCode::KeyZ);
    assert_eq!(keys, KeyBindings::default());
}

#[test]
fn prompts_follow_the_device_and_the_players_keys() {
    let mut prompts = Prompts::default();
    prompts.keys.bind(&CONTROLS[0], KeyCode::KeyT);
    let text = "{Click}, {Confirm}, {NextSkill}, {Pan}, {other}";
    assert_eq!(prompts.fill(text), "Click, T, 1 to 4, WASD, {other}");
    prompts.device = Device::Gamepad;
    assert_eq!(prompts.fill(text), "(A), (Y), RB, Right stick, {other}");
}
