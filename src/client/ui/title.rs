//! The title screen.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Area, Context, RichText, Ui, vec2};

use super::widgets::Button;
use super::{Menu, paint, theme};
use crate::client::Launch;
use crate::client::input::{Action, Taps};
use crate::client::screens::new_game;
use crate::content::Scenario;

pub(crate) fn take_keys(mut commands: Commands, mut taps: ResMut<Taps>) {
    if taps.take(Action::Confirm) {
        commands.queue(new_game);
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    launch: Res<Launch>,
    mut taps: ResMut<Taps>,
    mut menu: ResMut<Menu>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    side_page(egui.ctx_mut()?, "Barrowmarch", |ui| {
        ui.label(RichText::new("The barrows have opened, and the dead come in hundreds. You are four. Choose your ground.").size(18.0));
        ui.add_space(24.0);
        let start = match &launch.loaded.scenario {
            Scenario::Level(level) => &level.name,
            Scenario::World(world) if launch.skip_title => &world.name,
            Scenario::World(_) => "New game",
        };
        Button::new("play", &start.chars().take(20).collect::<String>())
            .primary(true)
            .wide()
            .tap(ui, Action::Confirm, &mut taps);
        if ui
            .add(Button::new("book_open", "How to play").wide())
            .clicked()
        {
            *menu = Menu::HowToPlay;
        }
        if ui.add(Button::new("sign_out", "Quit").wide()).clicked() {
            exit.write(AppExit::Success);
        }
    });
    Ok(())
}

/// A heading and a column of text, on a shadow that fades into the scene on its right.
pub(crate) fn side_page(ctx: &Context, heading: &str, contents: impl FnOnce(&mut Ui)) {
    const WIDTH: f32 = 700.0;
    const STOPS: u32 = 24;

    let screen = ctx.content_rect();
    let mut shadow = egui::Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        let color = theme::SLATE.gamma_multiply(0.97 * (1.0 - share.powi(5)).powi(2));
        shadow.colored_vertex(screen.left_top() + vec2(WIDTH * share, 0.0), color);
        shadow.colored_vertex(screen.left_bottom() + vec2(WIDTH * share, 0.0), color);
    }
    for corner in 0..2 * STOPS {
        shadow.add_triangle(corner, corner + 1, corner + 2);
    }
    paint::under_panels(ctx).add(shadow);
    Area::new(egui::Id::new(heading))
        .anchor(Align2::LEFT_CENTER, vec2(56.0, -10.0))
        .fade_in(false)
        .show(ctx, |ui| {
            ui.set_width(380.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.add(
                egui::Label::new(
                    RichText::new(heading)
                        .font(theme::heading(56.0))
                        .color(theme::AMBER),
                )
                .extend(),
            );
            contents(ui);
        });
}
