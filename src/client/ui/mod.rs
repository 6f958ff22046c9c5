//! The interface: its theme and widgets, the menus, and what is shown on every screen.

mod banner;
mod curtain;
mod ending;
mod help;
pub(crate) mod hud;
pub(crate) mod labels;
mod levels;
mod menu;
mod notice;
mod outset;
mod pad_pointer;
pub(crate) mod paint;
mod party;
mod saves;
mod settings;
pub(crate) mod skill_text;
pub(crate) mod theme;
mod title;
pub(crate) mod widgets;

pub(crate) use banner::{Alert, Alerts};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext,
};
pub(crate) use curtain::ScreenFade;
pub(crate) use hud::Hud;
pub(crate) use labels::{SceneLabel, SceneLabels, Tooltips};
pub(crate) use menu::Menu;
pub(crate) use notice::Notice;

use super::FrameSystems;
use super::battle::Playback;
use super::camera::{CameraRig, FreeCamera};
use super::input::{Device, Prompts, Typing};
use super::screening::ReplayControls;
use super::screens::{Screen, screen_is_current};
use super::settings::{AnimationSpeed, Settings};
use crate::campaign::ReplayPlayer;

const FAST_FORWARD_SPEED: f32 = 4.0;
const FAST_ANIMATION_SPEED: f32 = 2.5;

/// The systems that draw a screen's own panels. They do not run under a menu or the free camera.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HudSystems;

/// Whether the game is fast-forwarding. That runs more steps, never longer ones.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct FastForward(pub bool);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin {
        bindless_mode_array_size: None,
    })
    .insert_resource(EguiGlobalSettings {
        auto_create_primary_context: false,
        enable_ime: false,
        ..default()
    })
    .init_resource::<FastForward>()
    .init_resource::<ScreenFade>()
    .init_resource::<widgets::DrawnButtons>()
    .init_resource::<Menu>()
    .init_resource::<Notice>()
    .init_resource::<Alerts>()
    .init_resource::<Hud>()
    .init_resource::<SceneLabels>()
    .init_resource::<Tooltips>()
    .add_systems(
        Startup,
        |mut commands: Commands, camera: Single<Entity, With<CameraRig>>| {
            commands.entity(*camera).insert(PrimaryEguiContext);
        },
    )
    .add_systems(
        Update,
        (
            (
                menu::handle_keys,
                title::handle_keys
                    .run_if(in_state(Screen::Title).and_then(resource_equals(Menu::Closed))),
                ending::handle_keys.run_if(in_state(Screen::Victory)),
            )
                .chain()
                .distributive_run_if(not(is_free_camera))
                .in_set(FrameSystems::Menus),
            (
                menu::open.run_if(not(is_free_camera)),
                menu::play_page_sound.run_if(resource_changed::<Menu>),
                settings::stop_listening,
                set_speed,
                saves::update_list,
                levels::update_list,
            )
                .chain()
                .in_set(FrameSystems::UnusedInput),
        ),
    )
    .add_systems(Last, (update_typing, widgets::collect_buttons))
    .configure_sets(
        EguiPrimaryContextPass,
        HudSystems.run_if(game_has_input.and_then(screen_is_current)),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            theme::install.run_if(run_once),
            install_prompts
                .run_if(resource_changed::<Settings>.or_eager(resource_changed::<Device>)),
            (
                title::draw.run_if(in_state(Screen::Title)),
                ending::draw.run_if(in_state(Screen::Victory)),
                menu::draw_menu_button,
            )
                .in_set(HudSystems),
            (
                menu::draw,
                help::draw.run_if(resource_equals(Menu::HowToPlay)),
                outset::draw_difficulties.run_if(resource_equals(Menu::NewGame)),
                outset::draw_opening
                    .run_if(resource_equals(Menu::Opening).and_then(in_state(Screen::Overworld))),
                settings::draw.run_if(resource_equals(Menu::Settings)),
                settings::draw_keys.run_if(resource_equals(Menu::Keys)),
                party::draw.run_if(resource_equals(Menu::Party)),
                saves::draw.run_if(resource_exists::<saves::RunFileList>),
                levels::draw.run_if(resource_exists::<levels::LevelList>),
            )
                .distributive_run_if(not(is_free_camera)),
            (
                notice::draw_free_camera_hint.run_if(is_free_camera),
                notice::draw,
                curtain::draw,
                banner::draw,
                pad_pointer::draw,
            )
                .run_if(not(in_state(Screen::Starting))),
        )
            .chain(),
    );
}

/// Returns whether the player's input goes to the game, and not to a menu or the free camera.
pub(crate) fn game_has_input(menu: Res<Menu>, free: Query<(), With<FreeCamera>>) -> bool {
    *menu == Menu::Closed && free.is_empty()
}

/// Returns whether input goes to the game and no replay is playing.
pub(crate) fn player_has_control(
    menu: Res<Menu>,
    free: Query<(), With<FreeCamera>>,
    replay: Option<Res<ReplayPlayer>>,
) -> bool {
    game_has_input(menu, free) && replay.is_none()
}

fn install_prompts(mut egui: EguiContexts, settings: Res<Settings>, device: Res<Device>) -> Result {
    Prompts {
        device: *device,
        keys: settings.keys.clone(),
    }
    .install(egui.ctx_mut()?);
    Ok(())
}

fn update_typing(
    mut egui: EguiContexts,
    menu: Res<Menu>,
    screen: Res<State<Screen>>,
    mut typing: ResMut<Typing>,
) -> Result {
    let is_in_a_field = *screen.get() == Screen::Editor
        && egui.ctx_mut()?.memory(|memory| memory.focused().is_some());
    typing.set_if_neq(Typing(*menu == Menu::Saving || is_in_a_field));
    Ok(())
}

pub(crate) fn is_free_camera(free: Query<(), With<FreeCamera>>) -> bool {
    !free.is_empty()
}

fn set_speed(
    mut fast_forward: ResMut<FastForward>,
    settings: Res<Settings>,
    menu: Res<Menu>,
    screen: Res<State<Screen>>,
    playback: Res<Playback>,
    (replay, controls): (Option<Res<ReplayPlayer>>, Res<ReplayControls>),
    mut time: ResMut<Time<Virtual>>,
) {
    if screen.is_changed() {
        fast_forward.0 = false;
    }
    let normal = if settings.animation != AnimationSpeed::Normal
        && *screen.get() == Screen::Battle
        && !playback.is_live
    {
        FAST_ANIMATION_SPEED
    } else {
        1.0
    };
    let chosen = if fast_forward.0 {
        FAST_FORWARD_SPEED
    } else {
        normal
    };
    time.set_relative_speed(replay.map_or(chosen, |_| controls.speed()));
    // The party screen gives orders, and so needs steps to run. The party stands still meanwhile.
    if matches!(*menu, Menu::Closed | Menu::Party | Menu::Opening) || *screen.get() == Screen::Title
    {
        time.unpause()
    } else {
        time.pause()
    }
}
