//! The interface toolkit that every screen uses: the theme, the widgets and panels, and what is
//! drawn over any screen.

pub(crate) mod alerts;
pub(crate) mod bonfire;
mod button;
mod cheering;
mod drawn_buttons;
mod fade;
pub(crate) mod frames;
mod health;
mod hero_card;
pub(crate) mod hud;
pub(crate) mod icons;
pub(crate) mod labels;
mod layout_pass;
mod list;
mod notice;
mod own_fonts;
mod pad_pointer;
pub(crate) mod paint;
mod panels;
mod plates;
pub(crate) mod portrait;
mod prize;
pub(crate) mod prompt;
pub(crate) mod shields;
pub(crate) mod skill_text;
pub(crate) mod stage;
mod system_fonts;
pub(crate) mod tableau;
mod taken_prize;
mod text_input;
pub(crate) mod theme;
pub(crate) mod token;
mod top_bar;

use bevy::asset::AssetEventSystems;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiInputSystemSettings, EguiPlugin, EguiPostUpdateSet,
    EguiPrimaryContextPass, PrimaryEguiContext,
};
pub(crate) use button::Button;
pub(crate) use drawn_buttons::{DrawnButtons, collect_buttons, record_button};
pub(crate) use fade::ScreenFade;
pub(crate) use health::HealthForecast;
pub(crate) use hero_card::HeroCard;
pub(crate) use hud::Hud;
pub(crate) use labels::{SceneLabel, SceneLabels, Tokens, Tooltips};
pub(crate) use list::{ListRow, fill_with_empty_rows, list};
pub(crate) use notice::Notice;
pub(crate) use panels::{
    button_row, checkbox, choice, fact, fall_back_button, hint, modal, page_in, panel, rack,
    side_page, speech_panel, tip_panel,
};
pub(crate) use plates::Plates;

use super::camera::{CameraRig, FreeCamera};
use super::input::{Device, Prompts};
use super::render::Models;
use super::settings::Settings;
use super::state::{Menu, Screen, screen_is_current};
use crate::campaign::ReplayPlayer;
use crate::content::GameContent;

/// The order in which the interface is drawn, in egui's pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UiSystems {
    Setup,
    /// A screen's own panels, which are not drawn under a menu or the free camera.
    Hud,
    /// Pages and prompts that open over the screen.
    Menus,
    /// Notices, alerts and the fade, which lie over everything else.
    Notices,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin {
        bindless_mode_array_size: None,
    })
    .insert_resource(EguiGlobalSettings {
        auto_create_primary_context: false,
        input_system_settings: EguiInputSystemSettings {
            // `input` passes the keys on itself.
            run_write_keyboard_input_messages_system: false,
            ..default()
        },
        ..default()
    })
    .add_plugins((text_input::plugin, system_fonts::plugin))
    // Every system of the pass needs egui's context, so threads could only vary their order.
    .edit_schedule(EguiPrimaryContextPass, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    })
    .init_resource::<ScreenFade>()
    .init_resource::<DrawnButtons>()
    .init_resource::<Notice>()
    .init_resource::<Hud>()
    .init_resource::<SceneLabels>()
    .init_resource::<Tooltips>()
    .init_resource::<Tokens>()
    .init_resource::<hud::HoveredCard>()
    .add_systems(
        Startup,
        |mut commands: Commands, camera: Single<Entity, With<CameraRig>>| {
            commands.entity(*camera).insert(PrimaryEguiContext);
        },
    )
    .add_systems(Startup, replace_shader)
    .add_systems(Last, collect_buttons)
    // A new letter is written to egui's texture, which would otherwise reach the renderer a frame late.
    .configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    )
    .configure_sets(
        EguiPrimaryContextPass,
        (
            UiSystems::Setup,
            UiSystems::Hud.run_if(game_has_input.and_then(screen_is_current)),
            UiSystems::Menus,
            UiSystems::Notices.run_if(not(in_state(Screen::Starting))),
        )
            .chain(),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            (
                theme::install.run_if(run_once),
                icons::reload.run_if(resource_changed::<GameContent>.and_eager(not(run_once))),
                drawn_buttons::forget_last_pass,
                portrait::render_all.run_if(resource_changed::<Models>),
                install_prompts
                    .run_if(resource_changed::<Settings>.or_eager(resource_changed::<Device>)),
            )
                .in_set(UiSystems::Setup),
            (
                notice::draw_free_camera_hint.run_if(is_free_camera),
                notice::draw,
                fade::draw,
                alerts::draw,
                pad_pointer::draw,
            )
                .in_set(UiSystems::Notices),
            layout_pass::repeat_if_resized.after(UiSystems::Notices),
        ),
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

fn replace_shader(mut shaders: ResMut<Assets<Shader>>) -> Result {
    let shader = Shader::from_wgsl(include_str!("interface.wgsl"), "interface.wgsl");
    Ok(shaders.insert(&bevy_egui::render::EGUI_SHADER_HANDLE, shader)?)
}

fn install_prompts(mut egui: EguiContexts, settings: Res<Settings>, device: Res<Device>) -> Result {
    Prompts {
        device: *device,
        keys: settings.keys.clone(),
        layout: settings.layout.clone(),
        ..default()
    }
    .install(egui.ctx_mut()?);
    Ok(())
}

pub(crate) fn is_free_camera(free: Query<(), With<FreeCamera>>) -> bool {
    !free.is_empty()
}
