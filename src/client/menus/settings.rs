//! The settings page, and the page on which keys are chosen.

use bevy::prelude::{DetectChangesMut, KeyCode, Local, Res, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::client::graphics::Quality;
use crate::client::input::{Action, CONTROLS, KeyBindings, KeyCapture, Prompts, Taps};
use crate::client::settings::{AnimationSpeed, Percent, QualityFlag, Settings};
use crate::client::state::Menu;
use crate::client::widgets;
use crate::client::widgets::icons;
use crate::client::widgets::{Button, theme};

const ROW_HEIGHT: f32 = 34.0;
const KEY_ROW_HEIGHT: f32 = 26.0;
const KEY_COLUMNS: usize = 3;

pub(crate) fn draw(
    mut egui: EguiContexts,
    (mut current, mut flag): (ResMut<Settings>, ResMut<QualityFlag>),
    (mut menu, mut taps): (ResMut<Menu>, ResMut<Taps>),
) -> Result {
    let mut settings = current.clone();
    let percents = |from: u8, to| {
        (from..=to)
            .step_by(10)
            .map(|it| (Percent(it), format!("{it}%")))
            .collect::<Vec<_>>()
    };
    let off_or_on = [(false, "Off"), (true, "On")];
    widgets::modal(egui.ctx_mut()?, "Settings", 480.0, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        stepper(
            ui,
            "speaker_high",
            "Volume",
            &mut settings.volume,
            &percents(0, 100),
        );
        stepper(
            ui,
            "music_notes",
            "Music",
            &mut settings.music,
            &percents(0, 100),
        );
        stepper(
            ui,
            "waveform",
            "Effects",
            &mut settings.effects,
            &percents(0, 100),
        );
        ui.add_space(8.0);
        stepper(
            ui,
            "frame_corners",
            "Window",
            &mut settings.fullscreen,
            &[(false, "Windowed"), (true, "Full screen")],
        );
        stepper(
            ui,
            "text_aa",
            "Interface size",
            &mut settings.interface,
            &percents(70, 150),
        );
        let mut quality = flag.0.or(settings.quality);
        if stepper(
            ui,
            "sun",
            "Graphics",
            &mut quality,
            &[
                (None, "Automatic"),
                (Some(Quality::Low), "Low"),
                (Some(Quality::High), "High"),
            ],
        ) {
            (settings.quality, flag.0) = (quality, None);
            current.set_changed();
        }
        ui.add_space(8.0);
        stepper(
            ui,
            "gauge",
            "Animation",
            &mut settings.animation,
            &[
                (AnimationSpeed::Normal, "Normal"),
                (AnimationSpeed::Fast, "Fast"),
                (AnimationSpeed::Instant, "Instant"),
            ],
        );
        stepper(
            ui,
            "shockwave",
            "Screen shake",
            &mut settings.shake,
            &off_or_on,
        );
        stepper(
            ui,
            "eye",
            "Colour-blind palette",
            &mut settings.colour_blind,
            &off_or_on,
        );
        ui.add_space(10.0);
        if ui.add(Button::new("keyboard", "Keys").wide()).clicked() {
            *menu = Menu::Keys;
        }
        Button::new("check", "Done")
            .primary(true)
            .wide()
            .tap(ui, Action::Escape, &mut taps);
    });
    current.set_if_neq(settings);
    Ok(())
}

/// Adds a row with an arrow on each side of its value, and returns whether one was clicked.
fn stepper<T: PartialEq + Copy>(
    ui: &mut Ui,
    icon: &str,
    label: &str,
    value: &mut T,
    options: &[(T, impl AsRef<str>)],
) -> bool {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let chosen = options.iter().position(|(option, _)| option == value);
    let painter = ui.painter();
    painter.rect_filled(row, 5.0, theme::RAISED);
    icons::paint(
        painter,
        row.left_center() + vec2(20.0, 0.0),
        icon,
        19.0,
        theme::AMBER,
    );
    painter.text(
        row.left_center() + vec2(42.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        theme::body(15.0),
        theme::TEXT,
    );
    let middle = row.right_center() - vec2(100.0, 0.0);
    // An edited file can hold a value between two steps.
    let words = chosen.map_or("Custom", |i| options[i].1.as_ref());
    painter.text(
        middle,
        Align2::CENTER_CENTER,
        words,
        theme::bold(15.0),
        theme::TEXT,
    );

    let mut is_clicked = false;
    for (by, arrow, word) in [(-1, "caret_left", "less"), (1, "caret_right", "more")] {
        let rect =
            Rect::from_center_size(middle + vec2(78.0 * by as f32, 0.0), vec2(44.0, ROW_HEIGHT));
        let response = ui.interact(rect, ui.id().with((label, by)), Sense::CLICK);
        widgets::record_button(ui, &format!("{label}: {word}"), rect);
        let next = chosen
            .unwrap_or(options.len() / 2)
            .checked_add_signed(by)
            .and_then(|i| options.get(i));
        let tint = match next {
            None => theme::BORDER,
            Some(_) if response.hovered() => theme::TEXT,
            Some(_) => theme::AMBER,
        };
        icons::paint(painter, rect.center(), arrow, 20.0, tint);
        if let Some((next, _)) = next.filter(|_| response.clicked()) {
            (*value, is_clicked) = (*next, true);
        }
    }
    is_clicked
}

pub(crate) fn draw_keys(
    mut egui: EguiContexts,
    (mut settings, mut capture): (ResMut<Settings>, ResMut<KeyCapture>),
    mut taps: ResMut<Taps>,
    mut asked_for: Local<usize>,
) -> Result {
    if let Some(key) = capture.caught.take().filter(|&key| key != KeyCode::Escape) {
        settings.keys.bind(&CONTROLS[*asked_for], key);
    }
    let ctx = egui.ctx_mut()?;
    let prompts = Prompts::of(ctx);
    widgets::modal(ctx, "Keys", 900.0, |ui| {
        ui.columns(KEY_COLUMNS, |columns| {
            for (i, control) in CONTROLS.iter().enumerate() {
                let ui = &mut columns[i / CONTROLS.len().div_ceil(KEY_COLUMNS)];
                ui.spacing_mut().item_spacing.y = 2.0;
                let is_asked_for = capture.is_listening && *asked_for == i;
                let key = (!is_asked_for).then(|| prompts.key_name(control.action));
                if key_row(
                    ui,
                    control.label,
                    key,
                    settings.keys.conflict_of(control).is_some(),
                ) {
                    (*asked_for, capture.is_listening) = (i, !is_asked_for);
                }
            }
        });
        let clash = CONTROLS
            .iter()
            .find_map(|control| Some((control.label, settings.keys.conflict_of(control)?.label)));
        ui.label(match clash {
            _ if capture.is_listening => {
                RichText::new("Press the new key, or Esc to keep the old one.").color(theme::AMBER)
            }
            Some((one, other)) => RichText::new(format!(
                "“{one}” and “{other}” share a key, so it does both."
            ))
            .color(theme::DANGER),
            None => RichText::new("Click a control to give it another key.").color(theme::MUTED),
        });
        ui.horizontal(|ui| {
            Button::new("check", "Done")
                .primary(true)
                .tap(ui, Action::Escape, &mut taps);
            if ui
                .add(Button::new(
                    "arrow_counter_clockwise",
                    "Back to the usual keys",
                ))
                .clicked()
            {
                settings.keys = KeyBindings::default();
            }
        });
    });
    Ok(())
}

/// Stops capturing keys once the page has closed, or it would swallow the next one.
pub(crate) fn stop_listening(menu: Res<Menu>, mut capture: ResMut<KeyCapture>) {
    capture.is_listening &= *menu == Menu::Keys;
}

/// Adds a control's row, and returns whether it was clicked. `key` is `None` while the row waits
/// for one.
fn key_row(ui: &mut Ui, label: &str, key: Option<String>, clashes: bool) -> bool {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), KEY_ROW_HEIGHT), Sense::CLICK);
    widgets::record_button(ui, label, row);
    let border = if key.is_none() || response.hovered() {
        Stroke::new(1.0, theme::AMBER)
    } else {
        Stroke::NONE
    };
    let painter = ui.painter();
    painter.rect(
        row,
        4.0,
        if clashes {
            theme::DANGER_FILL
        } else {
            theme::RAISED
        },
        border,
        StrokeKind::Inside,
    );
    painter.text(
        row.left_center() + vec2(10.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        theme::body(14.0),
        theme::TEXT,
    );
    let words = match key.as_deref() {
        None => "press a key",
        Some("") => "add a key",
        Some(key) => key,
    };
    let ink = match words {
        _ if clashes => theme::TEXT,
        "add a key" => theme::MUTED,
        _ => theme::AMBER,
    };
    let written = painter.text(
        row.right_center() - vec2(10.0, 0.0),
        Align2::RIGHT_CENTER,
        words,
        theme::bold(14.0),
        ink,
    );
    if clashes {
        icons::paint(
            painter,
            written.left_center() - vec2(13.5, 0.0),
            "warning",
            15.0,
            theme::TEXT,
        );
    }
    response.clicked()
}
