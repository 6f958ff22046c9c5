//! The title screen.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, RichText};

use super::saves::RunFileList;
use crate::client::input::{Action, Taps};
use crate::client::session::LastPlayed;
use crate::client::state::{Menu, Request};
use crate::client::widgets::{Button, side_page, theme};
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
    side_page(egui.ctx_mut()?, ("Barrowmarch", theme::AMBER), |ui| {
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
        let march = Button::new("signpost", "Long march")
            .wide()
            .tooltip("A new land each time, with four heroes of your choice.");
        if ui.add(march).clicked() {
            *menu = Menu::NewMarch;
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
