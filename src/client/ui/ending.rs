//! The victory screen, with the run's statistics.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::RichText;

use super::saves::play_time;
use super::theme;
use super::title::side_page;
use super::widgets::{Button, fact};
use crate::campaign::{ActiveScenario, Campaign};
use crate::client::input::{Action, Taps};
use crate::client::runs::Request;
use crate::client::saving::Sitting;
use crate::content::{Scenario, counted};
use crate::overworld::Journey;
use crate::step::Queue;

pub(crate) fn take_keys(mut requests: ResMut<Queue<Request>>, mut taps: ResMut<Taps>) {
    if taps.take(Action::Confirm) && requests.is_empty() {
        requests.push_back(Request::Leave);
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    campaign: Res<Campaign>,
    playing: Res<ActiveScenario>,
    (journey, sitting): (Option<Res<Journey>>, Res<Sitting>),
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
        let feats = campaign
            .party
            .iter()
            .map(|hero| hero.feats.len() as u32)
            .sum();
        let days = journey.map(|journey| journey.daytime().day + 1);
        let figures = [
            Some(("sword", format!("{} won", counted(tally.battles, "battle")))),
            Some(("skull", format!("{} laid to rest", tally.slain))),
            days.map(|days| ("campfire", format!("{} on the road", counted(days, "day")))),
            (feats > 0).then(|| ("star", format!("{} learnt", counted(feats, "feat")))),
            Some((
                "clock",
                format!(
                    "{} on {:?}",
                    play_time(sitting.seconds()),
                    campaign.difficulty
                ),
            )),
        ];
        for (icon, figure) in figures.into_iter().flatten() {
            fact(ui, icon, RichText::new(figure).font(theme::bold(16.0)));
        }
        ui.add_space(20.0);
        Button::new("house", "Back to title")
            .primary(true)
            .wide()
            .tap(ui, Action::Confirm, &mut taps);
    });
    Ok(())
}
