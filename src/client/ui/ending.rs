//! The victory screen, with the run's figures.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::RichText;

use super::theme;
use super::title::side_page;
use super::widgets::Button;
use crate::campaign::{Campaign, Playing};
use crate::client::input::{Action, Taps};
use crate::client::runs::Request;
use crate::content::{Scenario, counted};
use crate::overworld::Journey;
use crate::step::Queue;

pub(crate) fn take_keys(mut requests: ResMut<Queue<Request>>, mut taps: ResMut<Taps>) {
    if taps.take(Action::Confirm) {
        requests.push_back(Request::Leave);
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    campaign: Res<Campaign>,
    playing: Res<Playing>,
    journey: Option<Res<Journey>>,
    mut taps: ResMut<Taps>,
) -> Result {
    side_page(egui.ctx_mut()?, "Victory", |ui| {
        let words = match &playing.scenario {
            Scenario::World(world) if !world.ending.is_empty() => world.ending.clone(),
            Scenario::World(world) => format!("Every site of {} is cleared.", world.name),
            Scenario::Level(level) => format!("{} is cleared.", level.name),
        };
        ui.label(RichText::new(words).size(18.0));
        ui.add_space(14.0);
        let tally = campaign.tally;
        let fought = (
            "sword",
            format!(
                "{} won, in {}",
                counted(tally.battles, "battle"),
                counted(tally.rounds, "round")
            ),
        );
        let travelled =
            journey.map(|journey| ("clock", format!("{:.0} hours on the road", journey.hours)));
        for (icon, figure) in [fought, ("skull", format!("{} laid to rest", tally.slain))]
            .into_iter()
            .chain(travelled)
        {
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new(theme::icon(icon))
                        .font(theme::icons(20.0))
                        .color(theme::AMBER),
                );
                ui.label(RichText::new(figure).font(theme::bold(16.0)));
            });
        }
        ui.add_space(20.0);
        Button::new("house", "Back to title")
            .primary(true)
            .wide()
            .tap(ui, Action::Confirm, &mut taps);
    });
    Ok(())
}
