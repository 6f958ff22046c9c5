//! The page that says how to play, and the page that lists the controls.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Grid, Label, RichText, Sense, Stroke, Ui, vec2};

use super::slot_diagram;
use crate::client::input::{Action, Device, Prompts, Taps};
use crate::client::state::{Menu, TitleScene};
use crate::client::widgets;
use crate::client::widgets::{Button, frames, icons, theme};
use crate::content::Scenario;

const GAP: f32 = 24.0;

/// Each rule has an icon, a heading and its words.
const RULES: [(&str, &str, &str); 6] = [
    (
        "footprints",
        "A round",
        "Each round every hero has one move and one action. Then the whole horde acts, and the cards show exactly what that will cost.",
    ),
    (
        "diamond",
        "Slots",
        "Only an enemy in one of the twelve slots round a hero can strike. Diamonds show the open ones. Walls, cliffs and friends close them.",
    ),
    (
        "banner",
        "Banners",
        "Cut down a pack's banner: its followers near it crumble, and the rest lose a round.",
    ),
    (
        "crosshair",
        "Marks",
        "A striped cell is marked: it will be hit next round. Step off it, or stun, push or kill the marker.",
    ),
    (
        "eye",
        "Sneaking",
        "Until a pack is alerted, you walk in real time. Keep off the ground that its leader sees to stay unseen, or strike first.",
    ),
    (
        "campfire",
        "Wounds",
        "Wounds last from one fight to the next. Camping heals them, but costs provisions and hours, and warbands march while you sleep.",
    ),
];

const WITH_KEYS: &[(&str, &str)] = &[
    ("Click", "select, move, attack, travel"),
    ("Right click, Esc", "cancel; Esc opens the menu"),
    (
        "Hold left, Hold right",
        "in real time: repeat skill 1, skill 2",
    ),
    ("{NextSkill}, {NextHero}", "pick a skill, next hero"),
    ("{Confirm}", "end the turn, enter a site"),
    ("{Modify} + click", "add a waypoint"),
    ("{Undo}, {Rewind}", "undo a move; the whole turn, once"),
    ("{ShowThreat} (held)", "show the damage on each cell"),
    ("{Ask}, {Wait}", "ask a follower; wait or follow"),
    (
        "{Steer}, {Jump}, {UseNearest}",
        "steer with {Pan}, jump, use",
    ),
    ("{Log}, {Party}", "combat log, party and feats"),
    (
        "{StopOrGo}, {TurnBack}, {Camp}",
        "stop or go on, turn back, camp",
    ),
    ("{Pan}, Middle drag", "pan"),
    ("{TurnLeft}, {TurnRight}, Wheel", "turn, zoom"),
    (
        "{FreeCamera}, {Edit}, {Inspect}",
        "free camera, editor, overlays",
    ),
    (
        "{QuickSave}, {QuickLoad}, {Screenshot}",
        "quick save, quick load, screenshot",
    ),
];

const WITH_A_PAD: &[(&str, &str)] = &[
    ("Cross", "step the pointer"),
    ("Left stick", "move it; in real time, run"),
    ("Right stick", "pan; in real time, move the pointer"),
    ("{Click}", "select, move, attack, travel"),
    ("{Cancel}", "cancel; in real time, skill 2"),
    ("{Confirm}", "end the turn, enter; in real time, jump"),
    ("{Undo}", "undo; use what is near; camp"),
    ("{NextSkill}", "next skill; fast-forward"),
    ("{NextHero}", "next hero; party and feats"),
    ("{ShowThreat}", "show threat; ask a follower; stop or go on"),
    ("{Modify} + {Click}", "add a waypoint"),
    ("{Modify} + right stick", "turn, zoom"),
    ("{Log}, {Wait}", "combat log or turn back; wait or follow"),
    ("{OpenMenu}", "menu"),
];

pub(crate) fn draw_rules(
    mut egui: EguiContexts,
    (mut menu, mut taps): (ResMut<Menu>, ResMut<Taps>),
    title: Res<TitleScene>,
) -> Result {
    let figures = match &title.scenario {
        Scenario::Level(level) => [&level.party, &level.units]
            .map(|side| Some(&title.content.units[&side.first()?.character.kind].model)),
        _ => [None; 2],
    };
    let width = 2.0 * slot_diagram::WIDTH + GAP;
    widgets::modal(egui.ctx_mut()?, "How to play", width, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.horizontal(|ui| slot_diagram::add_both(ui, figures));
        ui.add_space(6.0);
        for pair in RULES.chunks(2) {
            ui.add_space(6.0);
            ui.columns(2, |columns| {
                for (ui, &it) in columns.iter_mut().zip(pair) {
                    rule(ui, it);
                }
            });
        }
        if ui.add(Button::new("keyboard", "Controls").wide()).clicked() {
            *menu = Menu::Controls;
        }
        back(ui, &mut taps);
    });
    Ok(())
}

pub(crate) fn draw_controls(mut egui: EguiContexts, mut taps: ResMut<Taps>) -> Result {
    let ctx = egui.ctx_mut()?;
    let prompts = Prompts::of(ctx);
    let listed = match prompts.device {
        Device::Gamepad => WITH_A_PAD,
        _ => WITH_KEYS,
    };
    widgets::modal(ctx, "Controls", 460.0, |ui| {
        Grid::new("controls")
            .spacing(vec2(GAP, 7.0))
            .show(ui, |ui| {
                for (keys, does) in listed {
                    key_caps(ui, keys.split(", ").map(|it| prompts.fill(it)));
                    ui.label(RichText::new(prompts.fill(does)).size(14.0));
                    ui.end_row();
                }
            });
        ui.add_space(10.0);
        back(ui, &mut taps);
    });
    Ok(())
}

fn back(ui: &mut Ui, taps: &mut Taps) {
    Button::new("arrow_left", "Back")
        .primary(true)
        .wide()
        .tap(ui, Action::Escape, taps);
}

fn rule(ui: &mut Ui, (icon, heading, words): (&str, &str, &str)) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        icons::add_on_a_shield(ui, icon, 58.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(
                RichText::new(heading)
                    .font(theme::carved(20.0))
                    .color(theme::AMBER),
            );
            ui.add(Label::new(RichText::new(words).size(14.0)).wrap());
        });
    });
}

fn key_caps(ui: &mut Ui, keys: impl Iterator<Item = String>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for key in keys {
            let name = ui
                .painter()
                .layout_no_wrap(key, theme::bold(13.0), theme::TEXT);
            let (cap, _) = ui.allocate_exact_size(vec2(name.size().x + 14.0, 20.0), Sense::hover());
            frames::plate(
                ui.painter(),
                cap,
                theme::SLATE,
                Stroke::new(1.0, theme::BRONZE),
            );
            ui.painter()
                .galley(cap.center() - name.size() / 2.0, name, theme::TEXT);
        }
    });
}
