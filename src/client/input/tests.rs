//! Tests of keys, the mouse and gamepads, with no window.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::gestures::PinchGesture;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::window::WindowEvent;
use bevy_egui::egui;

use super::keyboard::{HeldModifiers, Platform};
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
    tap_giving(key_code, Key::Dead(None))
}

fn letter(key_code: KeyCode, text: &str) -> Vec<WindowEvent> {
    tap_giving(key_code, Key::Character(text.into()))
}

/// Returns `events` with a modifier held round them.
fn holding(key_code: KeyCode, modifier: Key, events: Vec<WindowEvent>) -> Vec<WindowEvent> {
    let mut all = tap_giving(key_code, modifier);
    all.splice(1..1, events);
    all
}

fn ctrl(events: Vec<WindowEvent>) -> Vec<WindowEvent> {
    holding(KeyCode::ControlLeft, Key::Control, events)
}

fn cmd(events: Vec<WindowEvent>) -> Vec<WindowEvent> {
    holding(KeyCode::SuperRight, Key::Super, events)
}

fn focused(focused: bool) -> WindowEvent {
    bevy::window::WindowFocused {
        window: WINDOW,
        focused,
    }
    .into()
}

fn actions(app: &mut App) -> &ActionState<Action> {
    let mut actions = app.world_mut().query::<&ActionState<Action>>();
    actions.single(app.world()).unwrap()
}

fn tap_giving(key_code: KeyCode, logical_key: Key) -> Vec<WindowEvent> {
    let event = |state| KeyboardInput {
        key_code,
        logical_key: logical_key.clone(),
        state,
        text: match &logical_key {
            Key::Character(text) => Some(text.clone()),
            _ => None,
        },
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
    taps_in(&mut app(), events)
}

fn taps_in(app: &mut App, events: Vec<WindowEvent>) -> Vec<(Action, Option<f32>)> {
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

fn connect_gamepad(app: &mut App) -> Entity {
    let pad = app.world_mut().spawn_empty().id();
    let connection = GamepadConnection::Connected {
        name: "Pad".into(),
        vendor_id: None,
        product_id: None,
    };
    app.world_mut()
        .write_message(GamepadConnectionEvent::new(pad, connection));
    app.update();
    pad
}

/// Leans a gamepad's right stick, and returns how fast the camera then pans.
fn lean(app: &mut App, pad: Entity, value: f32) -> f32 {
    let event = RawGamepadAxisChangedEvent::new(pad, GamepadAxis::RightStickX, value);
    app.world_mut().write_message(RawGamepadEvent::Axis(event));
    app.update();
    app.world().resource::<Sticks>().pan.x
}

#[test]
fn the_gamepad_that_was_touched_last_is_read_and_a_drifting_one_never_takes_over() {
    let mut app = app();
    let [worn, second] = [(); 2].map(|()| connect_gamepad(&mut app));
    let device = |app: &App| *app.world().resource::<Device>();
    assert_eq!(
        (lean(&mut app, worn, 0.45), device(&app)),
        (0.0, Device::Keyboard)
    );
    assert_eq!(
        (lean(&mut app, second, -1.0), device(&app)),
        (-1.0, Device::Gamepad)
    );
    assert_eq!(lean(&mut app, worn, 0.4), -1.0);
    assert_eq!(lean(&mut app, worn, 1.0), 1.0);
    let slight = lean(&mut app, worn, 0.25);
    assert!(slight > 0.0 && slight < 0.1, "{slight}");

    app.world_mut().write_message_batch(tap(KeyCode::Tab));
    assert_eq!(
        (lean(&mut app, worn, 0.45), device(&app)),
        (0.0, Device::Keyboard)
    );
    app.world_mut()
        .write_message_batch([focused(true), focused(false)]);
    assert_eq!(
        lean(&mut app, worn, 1.0),
        0.0,
        "the player is in another program"
    );
}

#[test]
fn a_stick_is_read_and_a_button_that_is_down_for_less_than_a_frame_arrives() {
    let mut app = app();
    let pad = connect_gamepad(&mut app);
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
    assert!(!is_panning_after(focused(false)));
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
fn a_usual_key_gives_way_to_a_control_that_the_player_has_put_on_it() {
    let keys: KeyBindings = ron::from_str("{Undo: KeyT}").unwrap();
    let map = keys.input_map();
    let key_count = |action| map.get_buttonlike(&action).map_or(0, Vec::len);
    assert_eq!(key_count(Action::Rewind), 0);
    assert_eq!(
        KeyBindings::default()
            .input_map()
            .get_buttonlike(&Action::Rewind)
            .map(Vec::len),
        Some(1)
    );
}

#[test]
fn prompts_follow_the_device_and_the_players_keys() {
    let mut prompts = Prompts::default();
    prompts.keys.bind(&CONTROLS[0], KeyCode::KeyT);
    let text = "{Click}, {Confirm}, {NextSkill}, {Pan}, {other}";
    assert_eq!(prompts.fill(text), "Click, T, 1 to 6, WASD, {other}");
    prompts.device = Device::Gamepad;
    assert_eq!(prompts.fill(text), "(A), (Y), RB, Right stick, {other}");
}

#[test]
fn shortcuts_go_by_the_letter_on_any_layout() {
    use Action::{Redo, SaveFile, UndoEdit};
    use KeyCode::*;

    let shortcuts = |is_typing, events| {
        let mut app = app();
        app.insert_resource(Typing(is_typing));
        let taps = taps_in(&mut app, events)
            .into_iter()
            .map(|(action, _)| action);
        Vec::from_iter(taps.filter(|it| [SaveFile, UndoEdit, Redo].contains(it)))
    };
    let shifted = holding(ShiftLeft, Key::Shift, letter(KeyZ, "Z"));
    for (case, events, expected) in [
        ("German Z", ctrl(letter(KeyY, "z")), Some(UndoEdit)),
        ("German Y", ctrl(letter(KeyZ, "y")), Some(Redo)),
        ("French Z", ctrl(letter(KeyW, "z")), Some(UndoEdit)),
        ("French W", ctrl(letter(KeyZ, "w")), None),
        ("Russian", ctrl(letter(KeyS, "ы")), Some(SaveFile)),
        ("with Shift", cmd(shifted), Some(Redo)),
        (
            "Caps Lock as Ctrl",
            holding(CapsLock, Key::Control, letter(KeyS, "s")),
            Some(SaveFile),
        ),
        ("alone", letter(KeyZ, "z"), None),
    ] {
        assert_eq!(shortcuts(false, events), expected.as_slice(), "{case}");
    }
    let in_a_field = cmd([letter(KeyZ, "z"), letter(KeyS, "s")].concat());
    assert_eq!(shortcuts(true, in_a_field), [SaveFile]);
}

#[test]
fn a_text_field_gets_letters_and_pastes_by_the_platforms_own_chord() {
    use egui::Event::{Paste, Text};

    let edits = |platform, events: Vec<WindowEvent>| {
        let (mut modifiers, mut edits) = (HeldModifiers::default(), Vec::new());
        modifiers.platform = platform;
        for event in &events {
            modifiers.update(event);
            if let WindowEvent::KeyboardInput(key) = event {
                edits.extend(modifiers.text_field_events(key, || Some("copied".into())));
            }
        }
        edits.retain(|event| !matches!(event, egui::Event::Key { .. }));
        edits
    };
    let v = || letter(KeyCode::KeyV, "v");
    let both = [Paste("copied".into()), Text("v".into())];
    assert_eq!(edits(Platform::Pc, [ctrl(v()), v()].concat()), both);
    assert_eq!(
        edits(Platform::Mac, [ctrl(v()), cmd(v()), v()].concat()),
        both
    );
    let alt_gr = ctrl(holding(
        KeyCode::AltLeft,
        Key::Alt,
        letter(KeyCode::KeyQ, "@"),
    ));
    assert_eq!(edits(Platform::Pc, alt_gr), [Text("@".into())]);
}

#[test]
fn prompts_name_keys_as_the_players_keyboard_does() {
    use KeyCode::*;

    let names_after = |platform, events| {
        let mut app = app();
        taps_in(&mut app, events);
        let layout = app.world().resource::<KeyboardLayout>().clone();
        Prompts {
            layout,
            platform,
            ..default()
        }
        .fill("{Pan} {Undo} {ShowThreat} {SaveFile}")
    };
    let french = [letter(KeyW, "z"), letter(KeyQ, "a")].concat();
    assert_eq!(names_after(Platform::Pc, french), "ZQSD W Alt Ctrl+S");
    assert_eq!(
        names_after(Platform::Mac, letter(KeyY, "z")),
        "WASD Y Option Cmd+S"
    );
    let misleading = [
        holding(AltRight, Key::AltGraph, letter(KeyA, "æ")),
        tap(Equal),
        letter(KeyA, "á"),
        letter(KeyW, "ц"),
    ];
    assert_eq!(
        names_after(Platform::Pc, misleading.concat()),
        "WASD Z Alt Ctrl+S"
    );
}

#[test]
fn a_wheel_a_trackpad_and_a_pinch_all_zoom_in_notches() {
    let mut app = app();
    let mut window = Window::default();
    window.resolution.set_scale_factor(2.0);
    app.world_mut().spawn(window);
    let mut zoom_after = |wheels: &[(MouseScrollUnit, f32)], pinch: Option<f32>| {
        app.world_mut()
            .write_message_batch(wheels.iter().map(|&(unit, y)| MouseWheel {
                unit,
                x: 0.0,
                y,
                window: WINDOW,
                phase: TouchPhase::Moved,
            }));
        app.world_mut().write_message_batch(pinch.map(PinchGesture));
        app.update();
        actions(&mut app).value(&Action::Zoom)
    };
    assert_eq!(zoom_after(&[(MouseScrollUnit::Line, -1.0)], None), -1.0);
    assert_eq!(zoom_after(&[(MouseScrollUnit::Pixel, 12.5); 2], None), 0.25);
    assert_eq!(zoom_after(&[], Some(0.125)), 1.0);
    assert_eq!(zoom_after(&[], Some(f32::NAN)), 0.0);
}

#[test]
fn a_drag_is_measured_from_positions_alone_and_from_where_it_was_pressed() {
    let mut app = app();
    let [hover, mut drag, end] = [500.0, 10.0, 40.0].map(click_at);
    drag.insert(2, end[0].clone());
    let mut dragged = Vec2::ZERO;
    for events in [&hover[..1], &drag, &[], &[], &hover[..1]] {
        app.world_mut().write_message_batch(events.to_vec());
        app.update();
        dragged += drag_delta(actions(&mut app), &[Action::Click]);
    }
    assert_eq!(dragged, Vec2::new(30.0, 0.0));
}

#[test]
fn the_player_is_away_once_the_window_is_left_or_hidden() {
    let mut app = app();
    let occluded = |occluded| {
        bevy::window::WindowOccluded {
            window: WINDOW,
            occluded,
        }
        .into()
    };
    for (event, expected) in [
        (focused(false), Focus::Unfocused),
        (focused(true), Focus::Focused),
        (occluded(true), Focus::Away),
        (occluded(false), Focus::Focused),
        (focused(false), Focus::Away),
        (click_at(0.0).remove(1), Focus::Unfocused),
    ] {
        app.world_mut().write_message(event);
        app.update();
        assert_eq!(*app.world().resource::<Focus>(), expected);
    }
}
