//! The page that says how to play.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Grid, RichText, vec2};

use crate::client::input::{Action, Device, Prompts, Taps};
use crate::client::widgets;
use crate::client::widgets::{Button, theme};

const RULES: [(&str, &str); 6] = [
    (
        "footprints",
        "Each round every hero has one move and one action. Then the whole horde acts, and the cards show exactly what that will cost.",
    ),
    (
        "diamond",
        "Only an enemy in one of the twelve slots round a hero can strike. Diamonds show the open ones. Walls, cliffs and friends close them.",
    ),
    (
        "banner",
        "Cut down a pack's banner: its followers near it crumble, and the rest lose a round.",
    ),
    (
        "crosshair",
        "A striped cell is marked: it will be hit next round. Step off it, or stun, push or kill whoever marked it.",
    ),
    (
        "eye",
        "Until a pack is alerted, you walk in real time. Keep off the ground that its leader sees to stay unseen, or strike first.",
    ),
    (
        "campfire",
        "Wounds last from one fight to the next. Camping heals them, but costs provisions and hours, and warbands march while you sleep.",
    ),
];

const WITH_KEYS: &[(&str, &str)] = &[
    ("Click", "select, move, attack, travel"),
    ("Right click, Esc", "cancel; Esc opens the menu"),
    ("Hold left, right", "in real time: repeat skill 1, skill 2"),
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
    ("{Pan}, middle drag", "pan"),
    ("{TurnLeft} / {TurnRight}, wheel", "turn, zoom"),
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

pub(crate) fn draw(mut egui: EguiContexts, mut taps: ResMut<Taps>) -> Result {
    let ctx = egui.ctx_mut()?;
    let prompts = Prompts::of(ctx);
    let listed = if prompts.device == Device::Gamepad {
        WITH_A_PAD
    } else {
        WITH_KEYS
    };
    widgets::modal(ctx, "How to play", 900.0, |ui| {
        let usual = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 44.0);
        ui.columns_const(|[rules, controls]| {
            rules.spacing_mut().item_spacing.x = usual;
            for (icon, rule) in RULES {
                rules.allocate_ui(vec2(355.0, 0.0), |ui| {
                    widgets::fact(ui, icon, RichText::new(rule))
                });
                rules.add_space(10.0);
            }
            Grid::new("controls")
                .spacing(vec2(16.0, 7.0))
                .show(controls, |ui| {
                    for (keys, does) in listed {
                        ui.label(RichText::new(prompts.fill(keys)).font(theme::bold(14.0)));
                        ui.label(
                            RichText::new(prompts.fill(does))
                                .color(theme::MUTED)
                                .size(14.0),
                        );
                        ui.end_row();
                    }
                });
        });
        ui.add_space(10.0);
        Button::new("arrow_left", "Back")
            .primary(true)
            .wide()
            .tap(ui, Action::Escape, &mut taps);
    });
    Ok(())
}
