//! The keys that open and close menus, and the pause menu itself.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Ui};

use crate::campaign::{Campaign, Order, ReplayPlayer, RunConfig, Stage};
use crate::client::audio::SoundQueue;
use crate::client::battle::Playback;
use crate::client::editor::Editor;
use crate::client::input::{Action, Taps};
use crate::client::state::{EditorRequest, Menu, Request, Screen};
use crate::client::widgets;
use crate::client::widgets::Button;
use crate::content::{Scenario, SoundRole};
use crate::step::Queue;
use crate::tactics::{Battlefield, Phase};

fn can_pause(screen: &State<Screen>) -> bool {
    matches!(screen.get(), Screen::Overworld | Screen::Battle)
}

pub(crate) fn handle_keys(
    mut taps: ResMut<Taps>,
    mut menu: ResMut<Menu>,
    screen: Res<State<Screen>>,
) {
    if *menu == Menu::Party && (taps.take(Action::Party) || *screen.get() != Screen::Overworld) {
        *menu = Menu::Closed;
    }
    // These pages have a main button of their own, so `Confirm` does not close them.
    let is_a_list = matches!(
        *menu,
        Menu::Saving
            | Menu::Loading
            | Menu::Replays
            | Menu::Levels
            | Menu::Editors
            | Menu::NewGame
            | Menu::NewMarch
            | Menu::PastMarches
    );
    let backs = [Action::Escape, Action::Cancel, Action::OpenMenu];
    if *menu != Menu::Closed
        && (backs.iter().any(|&back| taps.take(back)) || (!is_a_list && taps.take(Action::Confirm)))
    {
        // The same button may have other actions, which must not reach the game behind the menu.
        taps.clear();
        *menu = match *menu {
            Menu::Keys => Menu::Settings,
            Menu::Controls => Menu::HowToPlay,
            Menu::PastMarches => Menu::NewMarch,
            Menu::Paused | Menu::Party | Menu::Opening => Menu::Closed,
            _ if can_pause(&screen) => Menu::Paused,
            _ => Menu::Closed,
        };
    }
}

pub(crate) fn play_page_sound(
    menu: Res<Menu>,
    mut sounds: ResMut<SoundQueue>,
    mut last: Local<Menu>,
) {
    if std::mem::replace(&mut *last, *menu) != *menu {
        sounds.play(SoundRole::Page);
    }
}

pub(crate) fn open(
    mut taps: ResMut<Taps>,
    mut menu: ResMut<Menu>,
    screen: Res<State<Screen>>,
    replay: Option<Res<ReplayPlayer>>,
) {
    if *menu == Menu::Closed
        && replay.is_none()
        && *screen.get() == Screen::Overworld
        && taps.take(Action::Party)
    {
        *menu = Menu::Party;
    }
    if can_pause(&screen) && (taps.take(Action::Escape) || taps.take(Action::OpenMenu)) {
        *menu = Menu::Paused;
    }
}

/// Opens the menu over a real-time fight, so that it does not go on the moment that the player
/// comes back to the window.
pub(crate) fn open_over_live_fight(
    (field, playback): (Option<Res<Battlefield>>, Res<Playback>),
    mut menu: ResMut<Menu>,
) {
    let is_raging = |field: Res<Battlefield>| {
        field.phase == Phase::Live && field.is_anyone_alert() && !playback.waits_to_begin(&field)
    };
    if *menu == Menu::Closed && field.is_some_and(is_raging) {
        *menu = Menu::Paused;
    }
}

pub(crate) fn draw_menu_button(
    mut egui: EguiContexts,
    screen: Res<State<Screen>>,
    editor: Option<Res<Editor>>,
    mut taps: ResMut<Taps>,
) -> Result {
    if can_pause(&screen) {
        widgets::button_row(egui.ctx_mut()?, Align2::RIGHT_TOP, |ui| {
            widgets::rack(ui, |ui| {
                if editor.is_some() {
                    Button::new("pencil_simple", "Editor").shield().tap(
                        ui,
                        Action::Playtest,
                        &mut taps,
                    );
                } else if *screen.get() == Screen::Battle {
                    Button::new("scroll", "Log")
                        .shield()
                        .tap(ui, Action::Log, &mut taps);
                }
                Button::new("list", "Menu")
                    .shield()
                    .tap(ui, Action::OpenMenu, &mut taps);
            });
        });
    }
    Ok(())
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut menu: ResMut<Menu>,
    (campaign, replay, editor): (
        Option<Res<Campaign>>,
        Option<Res<ReplayPlayer>>,
        Option<Res<Editor>>,
    ),
    config: Option<Res<RunConfig>>,
    mut requests: ResMut<Queue<Request>>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let title = match *menu {
        Menu::Paused => "Paused",
        Menu::ConfirmLeaving => "Leave unsaved?",
        _ => return Ok(()),
    };

    widgets::modal(egui.ctx_mut()?, title, 270.0, |ui| {
        if *menu == Menu::Paused {
            let played = config.as_deref().filter(|_| replay.is_none());
            let played = campaign
                .as_deref()
                .zip(played.map(|it| &it.loaded.scenario));
            return pause_buttons(
                ui,
                &mut menu,
                (played, editor.is_some()),
                &mut orders,
                &mut requests,
            );
        }
        ui.label("All since the last save will be lost.");
        if ui
            .add(Button::new("sign_out", "Leave anyway").wide())
            .clicked()
        {
            requests.push_back(Request::LeaveUnsaved);
        }
        Button::new("arrow_left", "Back")
            .primary(true)
            .wide()
            .tap(ui, Action::Escape, &mut taps);
    });
    Ok(())
}

fn pause_buttons(
    ui: &mut Ui,
    menu: &mut Menu,
    (run, is_a_playtest): (Option<(&Campaign, &Scenario)>, bool),
    orders: &mut Queue<Order>,
    requests: &mut Queue<Request>,
) {
    let mut choice = |button: Button, next: Menu, order: Option<Order>| {
        if ui.add(button.wide()).clicked() {
            *menu = next;
            orders.extend(order);
        }
    };
    choice(
        Button::new("play", "Resume")
            .primary(true)
            .key(Action::Escape),
        Menu::Closed,
        None,
    );
    // A run with permadeath saves itself.
    if run.is_some_and(|(_, scenario)| !scenario.has_permadeath()) && !is_a_playtest {
        choice(
            Button::new("runestone", "Save").tooltip("Name a save, at any moment."),
            Menu::Saving,
            None,
        );
    }
    choice(Button::new("folder_open", "Load"), Menu::Loading, None);
    choice(Button::new("gear", "Settings"), Menu::Settings, None);
    choice(
        Button::new("book_open", "How to play"),
        Menu::HowToPlay,
        None,
    );
    let battle = run.filter(|(campaign, _)| matches!(campaign.stage, Stage::Battle(_)));
    for order in battle
        .iter()
        .flat_map(|(_, scenario)| Order::after_defeat(scenario))
    {
        let button = match order {
            Order::Retry => Button::new("arrow_counter_clockwise", "Restart battle"),
            Order::FallBack => widgets::fall_back_button(),
            _ => continue,
        };
        choice(button, Menu::Closed, Some(order.clone()));
    }
    let edit = if is_a_playtest {
        "Back to the editor"
    } else {
        "Edit this place"
    };
    if ui
        .add(Button::new("pencil_simple", edit).wide().key(Action::Edit))
        .clicked()
    {
        requests.push_back(Request::Edit(EditorRequest::EditCurrent));
    }
    let quit = Button::new("sign_out", "Quit to title")
        .wide()
        .tooltip("A run is saved as you leave it.");
    if !is_a_playtest && ui.add(quit).clicked() {
        requests.push_back(Request::Leave);
    }
}
