//! The dialogue panel and its keys.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align, Layout, RichText, vec2};

use crate::campaign::Order;
use crate::client::battle::hud::combat_log::CombatLog;
use crate::client::battle::scene::lead_of;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::input::{Action, Taps};
use crate::client::widgets;
use crate::client::widgets::{Button, theme};
use crate::content::{GameContent, Level};
use crate::site::{CurrentLevel, CurrentLine, Site, SiteOrder};
use crate::step::Queue;
use crate::tactics::{Battlefield, Phase, Verdict};

const WIDTH: f32 = 560.0;

/// Returns whether the panel is shown. A dialogue is hidden during a defeat, and resumes once the
/// party has been revived.
pub(crate) fn is_open(
    site: Option<Res<Site>>,
    level: Option<Res<CurrentLevel>>,
    field: Option<Res<Battlefield>>,
) -> bool {
    site.zip(level)
        .is_some_and(|(site, level)| site.current_line(&level).is_some())
        && field.is_some_and(|field| field.phase != Phase::Over(Verdict::Defeat))
}

pub(crate) fn handle_dialogue_input(
    mut taps: ResMut<Taps>,
    (site, level): (Res<Site>, Res<CurrentLevel>),
    (mut orders, mut log): (ResMut<Queue<Order>>, ResMut<CombatLog>),
) {
    let Some(speech) = site.current_line(&level) else {
        return;
    };
    for action in taps.peek() {
        let order = match action {
            Action::Click | Action::Confirm | Action::Jump | Action::UseNearest => {
                speech.choices.is_empty().then_some(SiteOrder::GoOn)
            }
            Action::Skill(key) => speech
                .choices
                .get(usize::from(key))
                .map(|&(i, _)| SiteOrder::Answer(i)),
            Action::Escape | Action::Cancel if speech.may_be_skipped() => Some(SiteOrder::Skip),
            _ => continue,
        };
        taps.take(action);
        // An order that is already queued answered this line, and the player has not read the next
        // one yet.
        if orders.is_empty() {
            if let Some(SiteOrder::Answer(i)) = order {
                log.write_speech(Some("You".into()), &speech.line.choices[i].text);
            }
            orders.extend(order.map(Order::Site));
        }
    }
}

/// Keeps the party out from under the panel.
pub(crate) fn frame_the_party(
    field: Res<Battlefield>,
    mut rig: Single<&mut CameraRig, Without<FreeCamera>>,
) {
    rig.keep_in_the_upper_half(lead_of(&field));
}

fn speaker_of(speech: &CurrentLine, level: &Level) -> Option<String> {
    let partner = speech.with.map(|person| level.things[person].name());
    speech
        .line
        .speaker
        .clone()
        .or(partner)
        .filter(|name| !name.is_empty())
}

/// Writes each line in the log as it is shown, so that what was said can be read again.
pub(crate) fn log_lines(
    (site, level): (Res<Site>, Res<CurrentLevel>),
    mut log: ResMut<CombatLog>,
    mut logged: Local<Option<usize>>,
) {
    let speech = site.current_line(&level);
    let index = speech.as_ref().map(|it| it.index);
    if let Some(speech) = speech.filter(|_| *logged != index) {
        log.write_speech(speaker_of(&speech, &level), &speech.line.text);
    }
    *logged = index;
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (site, level): (Res<Site>, Res<CurrentLevel>),
    content: Res<GameContent>,
    mut taps: ResMut<Taps>,
) -> Result {
    let Some(speech) = site.current_line(&level) else {
        return Ok(());
    };
    let CurrentLine {
        index,
        line,
        choices,
        ..
    } = &speech;
    let ctx = egui.ctx_mut()?;
    let max_height = ctx.content_rect().height() * 0.22;
    let speaker = speaker_of(&speech, &level);
    let person = level
        .things
        .iter()
        .find(|thing| Some(thing.name()) == speaker);
    let face = person.map(|person| person.model(&content));
    widgets::speech_panel(ctx, face, |ui| {
        ui.set_width(WIDTH);
        if let Some(speaker) = &speaker {
            ui.label(
                RichText::new(speaker)
                    .font(theme::carved(23.0))
                    .color(theme::AMBER),
            );
        }
        // Each line has its own scroll state, so that it starts at the top.
        let scrolled = |part| {
            egui::ScrollArea::vertical()
                .id_salt((part, index))
                .max_height(max_height)
                .min_scrolled_height(max_height)
        };
        scrolled("text").show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(&line.text).size(16.0)).wrap())
        });
        ui.add_space(4.0);
        scrolled("choices")
            .max_height(1.6 * max_height)
            .min_scrolled_height(1.6 * max_height)
            .show(ui, |ui| {
                for ((_, choice), key) in choices.iter().zip(0..) {
                    if widgets::choice(ui, key + 1, &choice.text).clicked() {
                        taps.press(Action::Skill(key));
                    }
                }
            });
        ui.allocate_ui_with_layout(vec2(WIDTH, 0.0), Layout::right_to_left(Align::Min), |ui| {
            if choices.is_empty() {
                Button::new("caret_right", "Go on")
                    .primary(true)
                    .focused(true)
                    .tap(ui, Action::Confirm, &mut taps);
            }
            if speech.may_be_skipped() {
                let (icon, label) = if choices.is_empty() {
                    ("fast_forward", "Skip")
                } else {
                    ("hand_waving", "Farewell")
                };
                Button::new(icon, label).tap(ui, Action::Escape, &mut taps);
            }
        });
    });
    Ok(())
}
