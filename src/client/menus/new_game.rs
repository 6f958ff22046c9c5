//! The pages of a new game: the choice of difficulty, and the world's opening text.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Label, RichText, ScrollArea, Ui};

use crate::client::input::{Action, Taps};
use crate::client::state::{LaunchOptions, Request};
use crate::client::widgets::{Button, side_page, theme};
use crate::content::{Content, Difficulty, DifficultyScale, GameContent};
use crate::overworld::Atlas;
use crate::step::Queue;

pub(crate) fn draw_difficulties(
    mut egui: EguiContexts,
    (content, launch): (Res<GameContent>, Res<LaunchOptions>),
    (mut taps, mut requests): (ResMut<Taps>, ResMut<Queue<Request>>),
) -> Result {
    let mut chosen = None;
    side_page(
        egui.ctx_mut()?,
        ("How hard is the winter?", theme::AMBER),
        |ui| {
            ui.add_space(16.0);
            ui.vertical(|ui| {
                ui.set_width(340.0);
                chosen = add_difficulties(
                    ui,
                    &difficulties(&content, true),
                    launch.difficulty,
                    &mut taps,
                );
            });
        },
    );
    if requests.is_empty() {
        requests.extend(chosen.map(Request::NewGame));
    }
    Ok(())
}

/// Each difficulty with its icon, and what it changes.
pub(super) type Difficulties = [(Difficulty, &'static str, String); 3];

pub(super) fn difficulties(content: &Content, do_packs_grow: bool) -> Difficulties {
    let icons = [
        (Difficulty::Easy, "campfire"),
        (Difficulty::Normal, "sword"),
        (Difficulty::Hard, "skull"),
    ];
    icons.map(|(it, icon)| {
        (
            it,
            icon,
            describe(content.difficulty_scale(it), do_packs_grow),
        )
    })
}

/// Adds a button for each difficulty, with `usual` as the main one, and returns the one that is chosen.
pub(super) fn add_difficulties(
    ui: &mut Ui,
    choices: &Difficulties,
    usual: Difficulty,
    taps: &mut Taps,
) -> Option<Difficulty> {
    let mut chosen = taps.take(Action::Confirm).then_some(usual);
    for &(difficulty, icon, ref words) in choices {
        let name = format!("{difficulty:?}");
        let button = Button::new(icon, &name).wide();
        let button = if difficulty == usual {
            button.primary(true).key(Action::Confirm)
        } else {
            button
        };
        chosen = chosen.or(ui.add(button).clicked().then_some(difficulty));
        ui.add(Label::new(RichText::new(words).color(theme::MUTED).size(14.0)).wrap());
        ui.add_space(8.0);
    }
    Button::new("arrow_left", "Back")
        .wide()
        .tap(ui, Action::Escape, taps);
    chosen
}

fn describe(scale: DifficultyScale, do_packs_grow: bool) -> String {
    let heroes = match (scale.health, scale.ally_health) {
        (100, 100) => "The heroes have their usual health".into(),
        (health, 100) => format!("The heroes have {health}% health"),
        (health, allies) => format!("The heroes have {health}% health, their allies {allies}%"),
    };
    let growth = scale.growth;
    let packs = match growth {
        _ if !do_packs_grow => return format!("{heroes}."),
        0 => "the packs never grow".into(),
        100 => "the packs grow each day".into(),
        _ => format!("the packs grow {} times as fast", growth as f32 / 100.0),
    };
    format!("{heroes}, and {packs}.")
}

pub(crate) fn draw_opening(
    mut egui: EguiContexts,
    atlas: If<Res<Atlas>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let name: String = atlas.world.name.chars().take(24).collect();
    side_page(egui.ctx_mut()?, (&name, theme::AMBER), |ui| {
        let words = Label::new(RichText::new(&atlas.world.opening).size(17.0)).wrap();
        ScrollArea::vertical()
            .max_height(400.0)
            .min_scrolled_height(400.0)
            .show(ui, |ui| ui.add(words));
        ui.add_space(16.0);
        Button::new("footprints", "Set out")
            .primary(true)
            .wide()
            .tap(ui, Action::Confirm, &mut taps);
    });
    Ok(())
}
