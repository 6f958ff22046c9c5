//! Text fields: when one has the keyboard, and where an input method's window goes.

use bevy::prelude::*;
use bevy_egui::input::process_ime_system;
use bevy_egui::output::process_output_system;
use bevy_egui::{EguiContexts, EguiOutput};

use crate::client::input::Typing;
use crate::client::state::{Menu, Screen};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, update_typing).add_systems(
        PostUpdate,
        place_ime_window
            .after(process_output_system)
            .before(process_ime_system),
    );
}

fn update_typing(
    mut egui: EguiContexts,
    menu: Res<Menu>,
    screen: Res<State<Screen>>,
    mut typing: ResMut<Typing>,
) -> Result {
    let is_in_a_field = (*screen.get() == Screen::Editor || *menu == Menu::NewMarch)
        && egui.ctx_mut()?.memory(|memory| memory.focused().is_some());
    typing.set_if_neq(Typing(*menu == Menu::Saving || is_in_a_field));
    Ok(())
}

/// Converts the field's place from the interface's pixels to the desktop's, which winit expects.
fn place_ime_window(window: Single<&Window>, mut output: Single<&mut EguiOutput>) {
    if let Some(ime) = &mut output.platform_output.ime {
        ime.rect = ime.rect * (window.scale_factor() / window.resolution.base_scale_factor());
    }
}
