//! The debug panel: a switch for each overlay, the counters, and the buttons.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use super::{Inspector, LAYERS};
use crate::ai::AiCounters;
use crate::client::input::{Action, Taps};
use crate::client::state::DebugMode;
use crate::client::widgets;
use crate::client::widgets::{Button, theme};
use crate::tactics::Battlefield;

pub(super) fn draw(
    mut egui: EguiContexts,
    (mut inspector, mode): (ResMut<Inspector>, Res<DebugMode>),
    (field, work): (Option<Res<Battlefield>>, Res<AiCounters>),
    mut taps: ResMut<Taps>,
) -> Result {
    let mut counters = vec![
        (
            "Frames a second".to_owned(),
            format!("{:.0}", 1.0 / inspector.frame_seconds.max(1e-4)),
        ),
        (
            "A step takes".to_owned(),
            format!("{:.2} ms", 1000.0 * inspector.step_seconds),
        ),
        ("Shapes drawn".to_owned(), inspector.shapes.to_string()),
    ];
    counters.extend(field.iter().flat_map(|field| battle_counters(field, &work)));

    widgets::panel(
        egui.ctx_mut()?,
        "inspector",
        Align2::RIGHT_TOP,
        vec2(-10.0, 62.0),
        |ui| {
            ui.set_width(196.0);
            ui.spacing_mut().item_spacing = vec2(5.0, 1.0);
            ui.label(
                RichText::new("Look inside")
                    .font(theme::bold(16.0))
                    .color(theme::AMBER),
            );
            for ((_, label), chosen) in LAYERS.into_iter().zip(&mut inspector.chosen) {
                widgets::checkbox(ui, label, chosen);
            }
            widgets::checkbox(ui, "Tree under the pointer", &mut inspector.shows_tree);
            ui.add_space(6.0);
            egui::Grid::new("counters")
                .min_row_height(0.0)
                .min_col_width(70.0)
                .spacing(vec2(12.0, 1.0))
                .show(ui, |ui| {
                    for (name, value) in counters {
                        ui.label(RichText::new(name).size(12.5).color(theme::MUTED));
                        ui.label(RichText::new(value).font(theme::bold(12.5)));
                        ui.end_row();
                    }
                });
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                Button::new("pause", "Pause").primary(mode.paused).tap(
                    ui,
                    Action::Pause,
                    &mut taps,
                );
                Button::new("skip_forward", "Step")
                    .tooltip("One tick, one order, or half of the horde's phase.")
                    .tap(ui, Action::SingleStep, &mut taps);
            });
            ui.add_space(3.0);
            Button::new("arrow_fat_line_down", "From above").tap(ui, Action::FromAbove, &mut taps);
        },
    );
    Ok(())
}

fn battle_counters(field: &Battlefield, work: &AiCounters) -> Vec<(String, String)> {
    let mut states = BTreeMap::new();
    for enemy in field.enemies() {
        *states.entry(field.state_of(enemy)).or_insert(0) += 1;
    }
    let leaders = field.enemies().filter(|unit| unit.is_leader()).count();
    let counters = [
        ("Phase", format!("{:?}", field.phase)),
        ("Round, tick", format!("{}, {}", field.round(), field.now.0)),
        ("Path searches", work.path_searches.to_string()),
        ("Sight checks", work.sight_checks.to_string()),
        ("Leaders", leaders.to_string()),
    ];
    let states = states
        .into_iter()
        .map(|(state, count)| (format!("{state:?}"), count.to_string()));
    counters
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .chain(states)
        .collect()
}
