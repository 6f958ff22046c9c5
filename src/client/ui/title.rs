//! The title screen.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Area, Context, RichText, Ui, vec2};

use super::saves::RunFileList;
use super::widgets::Button;
use super::{Menu, paint, theme};
use crate::client::input::{Action, Taps};
use crate::client::runs::{LastPlayed, Request};
use crate::step::Queue;

pub(crate) fn handle_keys(
    mut requests: ResMut<Queue<Request>>,
    records: If<Res<RunFileList>>,
    (mut taps, mut menu): (ResMut<Taps>, ResMut<Menu>),
) {
    if taps.take(Action::Confirm) {
        if records.has_saves {
            requests.push_back(Request::Continue)
        } else {
            *menu = Menu::NewGame
        }
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (records, last_played): (If<Res<RunFileList>>, Res<LastPlayed>),
    (mut taps, mut menu): (ResMut<Taps>, ResMut<Menu>),
    mut requests: ResMut<Queue<Request>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    side_page(egui.ctx_mut()?, "Barrowmarch", |ui| {
        ui.label(RichText::new("The barrows have opened, and the dead come in hundreds. You are four. Choose your ground.").size(18.0));
        ui.add_space(16.0);
        if records.has_saves {
            Button::new("play", "Continue").primary(true).wide().tap(
                ui,
                Action::Confirm,
                &mut taps,
            );
            let newest = records.list.items.iter().find(|save| !save.is_broken);
            let words = newest.map_or(" ".into(), |save| {
                format!("{} · {}", save.place, save.length)
            });
            ui.add(
                egui::Label::new(RichText::new(words).color(theme::MUTED).size(13.0)).truncate(),
            );
            if ui.add(Button::new("sword", "New game").wide()).clicked() {
                *menu = Menu::NewGame;
            }
        } else {
            Button::new("play", "New game").primary(true).wide().tap(
                ui,
                Action::Confirm,
                &mut taps,
            );
        }
        if let Some((name, path)) = &last_played.0 {
            let name = format!("{} again", name.chars().take(16).collect::<String>());
            if ui
                .add(
                    Button::new("arrow_counter_clockwise", &name)
                        .wide()
                        .tooltip("Play it again, from the start."),
                )
                .clicked()
            {
                requests.push_back(Request::Open(path.clone()));
            }
        }
        for (icon, label, page) in [
            ("folder_open", "Load", Menu::Loading),
            ("map_trifold", "Levels", Menu::Levels),
            ("pencil_simple", "Editors", Menu::Editors),
            ("gear", "Settings", Menu::Settings),
            ("book_open", "How to play", Menu::HowToPlay),
        ] {
            if ui.add(Button::new(icon, label).wide()).clicked() {
                *menu = page;
            }
        }
        if ui.add(Button::new("sign_out", "Quit").wide()).clicked() {
            exit.write(AppExit::Success);
        }
    });
    Ok(())
}

/// Draws a heading and a column of text, on a shadow that fades into the scene on its right.
pub(crate) fn side_page(ctx: &Context, heading: &str, contents: impl FnOnce(&mut Ui)) {
    const WIDTH: f32 = 760.0;
    const STOPS: u32 = 24;

    let screen = ctx.content_rect();
    let mut shadow = egui::Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        let color = theme::SLATE.gamma_multiply(0.985 * (1.0 - share.powi(8)).powi(3));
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
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.add(
                egui::Label::new(
                    RichText::new(heading)
                        .font(theme::heading(if heading.chars().count() > 12 {
                            40.0
                        } else {
                            56.0
                        }))
                        .color(theme::AMBER),
                )
                .extend(),
            );
            contents(ui);
        });
}
