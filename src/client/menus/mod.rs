//! The menus: the title, the screen that a run ends on, and every page that opens over the game.

mod ending;
mod help;
mod levels;
mod marches;
mod new_game;
mod new_march;
mod party;
mod pause;
mod saves;
mod settings;
mod slot_diagram;
mod title;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::input::Focus;
use super::state::{AddFrameSystems, FrameSystems, Menu, Screen, is_being_played, run_has_ended};
use super::widgets::{UiSystems, is_free_camera};

pub(super) fn plugin(app: &mut App) {
    app.add_frame_systems(
        FrameSystems::Menus,
        (
            levels::handle_keys,
            pause::handle_keys,
            title::handle_keys
                .run_if(in_state(Screen::Title).and_then(resource_equals(Menu::Closed))),
            ending::handle_keys.run_if(run_has_ended),
        )
            .distributive_run_if(not(is_free_camera)),
    )
    .add_frame_systems(
        FrameSystems::UnusedInput,
        (
            pause::open.run_if(not(is_free_camera)),
            pause::open_over_live_fight.run_if(
                resource_changed::<Focus>
                    .and_then(resource_equals(Focus::Away))
                    .and_then(is_being_played)
                    .and_then(not(is_free_camera)),
            ),
            pause::play_page_sound.run_if(resource_changed::<Menu>),
            settings::stop_listening,
            saves::update_list,
            new_march::update_page.run_if(resource_changed::<Menu>),
            levels::update_list,
        ),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            (
                title::draw
                    .run_if(in_state(Screen::Title).and_then(not(resource_equals(Menu::NewGame)))),
                ending::draw.run_if(run_has_ended),
                pause::draw_menu_button,
            )
                .in_set(UiSystems::Hud),
            (
                pause::draw,
                help::draw_rules.run_if(resource_equals(Menu::HowToPlay)),
                help::draw_controls.run_if(resource_equals(Menu::Controls)),
                new_game::draw_difficulties.run_if(resource_equals(Menu::NewGame)),
                new_game::draw_opening
                    .run_if(resource_equals(Menu::Opening).and_then(in_state(Screen::Overworld))),
                new_march::draw.run_if(resource_equals(Menu::NewMarch)),
                marches::draw.run_if(resource_equals(Menu::PastMarches)),
                settings::draw.run_if(resource_equals(Menu::Settings)),
                settings::draw_keys.run_if(resource_equals(Menu::Keys)),
                party::draw.run_if(resource_equals(Menu::Party)),
                saves::draw.run_if(resource_exists::<saves::RunFileList>),
                levels::draw.run_if(resource_exists::<levels::LevelList>),
            )
                .distributive_run_if(not(is_free_camera))
                .in_set(UiSystems::Menus),
        ),
    );
}
