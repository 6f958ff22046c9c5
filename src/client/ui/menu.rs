//! The pause menu, and the page that says how to play.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui, vec2};

use super::theme;
use super::widgets::{self, Button};
use crate::campaign::{self, Campaign, Fight, Order, Stage};
use crate::client::input::{Action, Taps};
use crate::client::screens::Screen;
use crate::step::Queue;

const RULES: [(&str, &str); 4] = [
    (
        "footprints",
        "Each round every hero has one move and one action, in any order. Then the whole horde acts.",
    ),
    (
        "diamond",
        "Only an enemy in one of the twelve slots round a hero can strike. Red pips show the open ones. Walls, cliffs and friends close them.",
    ),
    (
        "flag",
        "Cut down a pack's banner: the dead near it crumble, and the rest lose a round.",
    ),
    (
        "campfire",
        "Wounds last from one fight to the next. Camp on the map to heal them.",
    ),
];

const CONTROLS: [(&str, &str); 10] = [
    ("Left click", "select, move, attack, travel"),
    ("Right click, Esc", "cancel; Esc opens the menu"),
    ("1 to 4, Tab", "pick a skill, next hero"),
    ("Enter", "end the turn, enter a site"),
    ("Z", "undo a move"),
    ("Space, B, R", "stop or go on, turn back, camp"),
    ("WASD, middle drag", "pan"),
    ("Q / E, wheel", "turn, zoom"),
    ("F1", "free camera"),
    ("F12", "screenshot"),
];

/// The game stands still unless this is `Closed`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Menu {
    #[default]
    Closed,
    Paused,
    HowToPlay,
    /// There are no saves, so leaving a run loses it.
    ConfirmLeaving,
}

fn can_pause(screen: &State<Screen>) -> bool {
    matches!(screen.get(), Screen::Overworld | Screen::Battle)
}

pub(crate) fn take_keys(
    mut taps: ResMut<Taps>,
    mut menu: ResMut<Menu>,
    screen: Res<State<Screen>>,
) {
    if *menu != Menu::Closed && (taps.take(Action::Escape) || taps.take(Action::Confirm)) {
        *menu = if *menu != Menu::Paused && can_pause(&screen) {
            Menu::Paused
        } else {
            Menu::Closed
        };
    }
}

pub(crate) fn open(mut taps: ResMut<Taps>, mut menu: ResMut<Menu>, screen: Res<State<Screen>>) {
    if can_pause(&screen) && (taps.take(Action::Escape) || taps.take(Action::OpenMenu)) {
        *menu = Menu::Paused;
    }
}

pub(crate) fn draw_opener(
    mut egui: EguiContexts,
    screen: Res<State<Screen>>,
    mut taps: ResMut<Taps>,
) -> Result {
    if can_pause(&screen) {
        widgets::button_row(egui.ctx_mut()?, Align2::RIGHT_TOP, |ui| {
            Button::new("list", "Menu").tap(ui, Action::OpenMenu, &mut taps)
        });
    }
    Ok(())
}

pub(crate) fn draw(
    mut commands: Commands,
    mut egui: EguiContexts,
    mut menu: ResMut<Menu>,
    campaign: Option<Res<Campaign>>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let title = match *menu {
        Menu::Closed => return Ok(()),
        Menu::Paused => "Paused",
        Menu::HowToPlay => "How to play",
        Menu::ConfirmLeaving => "Give up this run?",
    };
    let modal = egui::Modal::new(title.into())
        .frame(theme::panel_frame().inner_margin(22))
        .backdrop_color(Color32::from_black_alpha(110));
    modal.show(egui.ctx_mut()?, |ui| {
        ui.set_width(if *menu == Menu::HowToPlay {
            780.0
        } else {
            270.0
        });
        ui.vertical_centered(|ui| {
            ui.label(
                RichText::new(title)
                    .font(theme::heading(26.0))
                    .color(theme::AMBER),
            );
            ui.add_space(8.0);
            match *menu {
                Menu::HowToPlay => how_to_play(ui),
                Menu::ConfirmLeaving => {
                    ui.label("It cannot be taken up again.");
                    if ui.add(Button::new("sign_out", "Give up").wide()).clicked() {
                        commands.queue(campaign::stop);
                        *menu = Menu::Closed;
                    }
                }
                Menu::Paused | Menu::Closed => {
                    return pause_buttons(ui, &mut menu, campaign.as_deref(), &mut orders);
                }
            }
            Button::new("arrow_left", "Back").primary(true).wide().tap(
                ui,
                Action::Escape,
                &mut taps,
            );
        });
    });
    Ok(())
}

fn pause_buttons(
    ui: &mut Ui,
    menu: &mut Menu,
    campaign: Option<&Campaign>,
    orders: &mut Queue<Order>,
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
    choice(
        Button::new("book_open", "How to play"),
        Menu::HowToPlay,
        None,
    );
    if let Some(Stage::Battle(fight)) = campaign.map(|campaign| campaign.stage) {
        choice(
            Button::new("arrow_counter_clockwise", "Restart battle"),
            Menu::Closed,
            Some(Order::Retry),
        );
        if fight != Fight::Level {
            choice(
                widgets::fall_back_button(),
                Menu::Closed,
                Some(Order::FallBack),
            );
        }
    }
    choice(
        Button::new("sign_out", "Quit to title"),
        Menu::ConfirmLeaving,
        None,
    );
}

fn how_to_play(ui: &mut Ui) {
    ui.columns_const(|[rules, controls]| {
        for (icon, rule) in RULES {
            rules.horizontal_top(|ui| {
                ui.label(
                    RichText::new(theme::icon(icon))
                        .font(theme::icons(22.0))
                        .color(theme::AMBER),
                );
                ui.vertical(|ui| {
                    ui.set_width(320.0);
                    ui.label(rule);
                });
            });
            rules.add_space(10.0);
        }
        egui::Grid::new("controls")
            .spacing(vec2(16.0, 7.0))
            .show(controls, |ui| {
                for (keys, does) in CONTROLS {
                    ui.label(RichText::new(keys).font(theme::bold(14.0)));
                    ui.label(RichText::new(does).color(theme::MUTED).size(14.0));
                    ui.end_row();
                }
            });
    });
    ui.add_space(10.0);
}
