//! The pause menu, and the page that says how to play.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, Ui, vec2};

use super::widgets::{self, Button};
use super::{Tempo, theme};
use crate::campaign::{Campaign, Fight, Order, Projector, Stage};
use crate::client::editor::{Editor, Errand};
use crate::client::input::{Action, Taps};
use crate::client::runs::Request;
use crate::client::screens::Screen;
use crate::step::Queue;

const RULES: [(&str, &str); 6] = [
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
        "crosshair",
        "A violet cell is marked: it will be hit next round. Step off it, or stun, push or kill whoever marked it.",
    ),
    (
        "eye",
        "Until a pack is alerted, you walk in real time. Keep off the violet ground to stay unseen, or strike first.",
    ),
    (
        "campfire",
        "Wounds last from one fight to the next. Camp on the map to heal them.",
    ),
];

const CONTROLS: [(&str, &str); 19] = [
    ("Left click", "select, move, attack, travel"),
    ("Right click, Esc", "cancel; Esc opens the menu"),
    ("Hold left, right", "in real time: repeat skill 1, skill 2"),
    ("1 to 4, Tab", "pick a skill, next hero"),
    ("X, H", "ask a follower; wait or follow"),
    ("C, Space, F", "steer with WASD, jump, use"),
    ("Enter", "end the turn, enter a site"),
    ("Shift + click", "add a waypoint"),
    ("Z, Shift + Z", "undo a move, or all of them"),
    ("Alt (held)", "show where enemies can strike"),
    ("L, P", "combat log, party and feats"),
    ("Space, B, R", "stop or go on, turn back, camp"),
    ("WASD, middle drag", "pan"),
    ("Q / E, wheel", "turn, zoom"),
    ("F1", "free camera"),
    ("F2", "edit this level or world"),
    ("F3", "overlays, pause and single step"),
    ("F5, F9", "quick save, quick load"),
    ("F12", "screenshot"),
];

/// The game takes no input unless this is `Closed`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Menu {
    #[default]
    Closed,
    Paused,
    HowToPlay,
    Party,
    Saving,
    Loading,
    Replays,
    Levels,
    Editors,
    /// The run could not be saved, so leaving loses it.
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
    if *menu == Menu::Party && (taps.take(Action::Party) || *screen.get() != Screen::Overworld) {
        *menu = Menu::Closed;
    }
    // These have a main button of their own.
    let is_a_list = matches!(
        *menu,
        Menu::Saving | Menu::Loading | Menu::Replays | Menu::Levels | Menu::Editors
    );
    if *menu != Menu::Closed
        && (taps.take(Action::Escape) || (!is_a_list && taps.take(Action::Confirm)))
    {
        *menu = if !matches!(*menu, Menu::Paused | Menu::Party) && can_pause(&screen) {
            Menu::Paused
        } else {
            Menu::Closed
        };
    }
}

pub(crate) fn open(
    mut taps: ResMut<Taps>,
    mut menu: ResMut<Menu>,
    screen: Res<State<Screen>>,
    replay: Option<Res<Projector>>,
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

pub(crate) fn draw_opener(
    mut egui: EguiContexts,
    screen: Res<State<Screen>>,
    editor: Option<Res<Editor>>,
    mut taps: ResMut<Taps>,
) -> Result {
    if can_pause(&screen) {
        widgets::button_row(egui.ctx_mut()?, Align2::RIGHT_TOP, |ui| {
            if editor.is_some() {
                Button::new("pencil_simple", "Editor").tap(ui, Action::Playtest, &mut taps);
            } else if *screen.get() == Screen::Battle {
                Button::new("scroll", "Log").tap(ui, Action::Log, &mut taps);
            }
            Button::new("list", "Menu").tap(ui, Action::OpenMenu, &mut taps);
        });
    }
    Ok(())
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut menu: ResMut<Menu>,
    (campaign, replay, editor): (
        Option<Res<Campaign>>,
        Option<Res<Projector>>,
        Option<Res<Editor>>,
    ),
    mut requests: ResMut<Queue<Request>>,
    mut tempo: ResMut<Tempo>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let title = match *menu {
        Menu::Paused => "Paused",
        Menu::HowToPlay => "How to play",
        Menu::ConfirmLeaving => "Leave unsaved?",
        _ => return Ok(()),
    };
    let width = if *menu == Menu::HowToPlay {
        820.0
    } else {
        270.0
    };
    widgets::modal(egui.ctx_mut()?, title, width, |ui| {
        match *menu {
            Menu::HowToPlay => how_to_play(ui),
            Menu::ConfirmLeaving => {
                ui.label("All since the last save will be lost.");
                if ui
                    .add(Button::new("sign_out", "Leave anyway").wide())
                    .clicked()
                {
                    requests.push_back(Request::LeaveUnsaved);
                }
            }
            _ => {
                let played = campaign.as_deref().filter(|_| replay.is_none());
                return pause_buttons(
                    ui,
                    &mut menu,
                    &mut tempo,
                    (played, editor.is_some()),
                    &mut orders,
                    &mut requests,
                );
            }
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
    tempo: &mut Tempo,
    (campaign, is_a_playtest): (Option<&Campaign>, bool),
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
    if campaign.is_some() && !is_a_playtest {
        choice(
            Button::new("floppy_disk", "Save").tip("F5 makes a quick save at any moment."),
            Menu::Saving,
            None,
        );
    }
    choice(Button::new("folder_open", "Load"), Menu::Loading, None);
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
    let edit = if is_a_playtest {
        "Back to the editor"
    } else {
        "Edit this place"
    };
    if ui
        .add(Button::new("pencil_simple", edit).wide().key(Action::Edit))
        .clicked()
    {
        requests.push_back(Request::Edit(Errand::Here));
    }
    let quit = Button::new("sign_out", "Quit to title")
        .wide()
        .tip("A run is saved as you leave it.");
    if !is_a_playtest && ui.add(quit).clicked() {
        requests.push_back(Request::Leave);
    }
    ui.add_space(6.0);
    let (label, next) = match tempo {
        Tempo::Normal => ("Animation: normal", Tempo::Fast),
        Tempo::Fast => ("Animation: fast", Tempo::Instant),
        Tempo::Instant => ("Animation: instant", Tempo::Normal),
    };
    if ui
        .add(
            Button::new("gauge", label)
                .wide()
                .tip("Normal, fast or instant."),
        )
        .clicked()
    {
        *tempo = next;
    }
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
