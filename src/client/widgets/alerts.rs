//! Draws the [`Alerts`] in a banner at the top of the screen.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Area, FontId, Label, RichText, Stroke, Ui, vec2};

use super::icons;
use super::{Button, theme};
use crate::client::state::{Alert, Alerts, Menu, Request, Screen};
use crate::step::Queue;

const WIDTH: f32 = 640.0;
const MAX_LINES: usize = 5;

pub(crate) fn draw(
    mut egui: EguiContexts,
    (screen, menu): (Res<State<Screen>>, Res<Menu>),
    mut alerts: ResMut<Alerts>,
    mut requests: ResMut<Queue<Request>>,
) -> Result {
    if alerts.broken.is_none() && alerts.message.is_none() {
        return Ok(());
    }
    let has_a_top_bar =
        *menu == Menu::Closed && matches!(screen.get(), Screen::Battle | Screen::Overworld);
    // The banner is drawn above any menu, since a menu is often what caused it.
    let area = Area::new("banner".into())
        .order(egui::Order::Tooltip)
        .fade_in(false);
    area.anchor(Align2::CENTER_TOP, vec2(0.0, if has_a_top_bar { 58.0 } else { 10.0 })).show(egui.ctx_mut()?, |ui| {
        if let Some(broken) = &alerts.broken {
            frame(ui, broken, |_| {});
        }
        let mut is_done = false;
        if let Some(message) = &alerts.message {
            frame(ui, message, |ui| {
                ui.horizontal(|ui| {
                    let keep = if message.offer.is_some() { "Keep the copy" } else { "Close" };
                    is_done = ui.add(Button::new("check", keep)).clicked();
                    let switch = Button::new("arrows_clockwise", "Use the edited files")
                        .tooltip("The party keeps its progress. A battle whose level or rules have changed begins anew.");
                    if let Some(edited) = &message.offer
                        && ui.add(switch).clicked()
                    {
                        requests.push_back(Request::Reload(edited.clone()));
                    }
                });
            });
        }
        alerts.message.take_if(|_| is_done);
    });
    Ok(())
}

fn frame(ui: &mut Ui, message: &Alert, buttons: impl FnOnce(&mut Ui)) {
    let (icon, color) = match message.is_error {
        true => ("warning", theme::DANGER),
        false => ("info", theme::AMBER),
    };
    theme::panel_frame()
        .stroke(Stroke::new(2.0, color))
        .show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal_top(|ui| {
                icons::add(ui, icon, 19.0, color);
                ui.add(Label::new(RichText::new(&message.title).font(theme::bold(15.0))).wrap());
            });
            if let Some(text) = &message.excerpt {
                excerpt(ui, text);
            }
            let more = message
                .lines
                .len()
                .checked_sub(MAX_LINES)
                .filter(|&more| more > 0);
            let lines = message.lines.iter().take(MAX_LINES).cloned();
            for line in lines.chain(more.map(|more| format!("and {more} more"))) {
                ui.add(Label::new(RichText::new(line).color(theme::MUTED).size(14.0)).wrap());
            }
            buttons(ui);
        });
}

/// Draws a diagnostic. Its cause and location wrap. The file's lines do not, or the carets would
/// miss.
pub(crate) fn excerpt(ui: &mut Ui, diagnostic: &str) {
    let font = FontId::monospace(12.5);
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, 'x'));
    let columns = (ui.available_width() / letter) as usize;
    let carets = diagnostic.lines().last().filter(|line| line.ends_with('^'));
    let (gutter, caret) = carets.map_or((0, 0), |it| {
        (it.find('|').unwrap_or(0) + 1, it.find('^').unwrap_or(0))
    });
    let hidden = (caret + 24).saturating_sub(columns);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (i, line) in diagnostic.lines().enumerate() {
            let text = |line: &str, color| RichText::new(line).font(font.clone()).color(color);
            let shifted = || {
                line.chars()
                    .take(gutter)
                    .chain(line.chars().skip(gutter + hidden))
            };
            ui.add(match i {
                0 => Label::new(text(line, theme::DANGER)).wrap(),
                1 => Label::new(text(line, theme::MUTED)).wrap(),
                _ => Label::new(text(&shifted().collect::<String>(), theme::TEXT)).truncate(),
            });
        }
    });
}
