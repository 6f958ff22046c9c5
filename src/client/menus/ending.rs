//! The screen that a run ends on, with its statistics.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Area, Context, RichText, vec2};

use super::marches;
use super::saves::play_time;
use crate::campaign::{ActiveScenario, Campaign, Stage};
use crate::client::input::{Action, Taps};
use crate::client::render::palette;
use crate::client::session::{EndedMarch, PlaySession};
use crate::client::state::{Request, TitleScene};
use crate::client::widgets::{Button, bonfire, fact, page_in, paint, side_page, stage, theme};
use crate::content::{Content, GameContent, Scenario, counted};
use crate::overworld::Journey;
use crate::step::Queue;

pub(crate) fn handle_keys(mut requests: ResMut<Queue<Request>>, mut taps: ResMut<Taps>) {
    if taps.take(Action::Confirm) && requests.is_empty() {
        requests.push_back(Request::Leave);
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    campaign: Res<Campaign>,
    (active, own): (Res<ActiveScenario>, Res<GameContent>),
    (journey, session): (Option<Res<Journey>>, Res<PlaySession>),
    (march, title): (Res<EndedMarch>, Res<TitleScene>),
    mut taps: ResMut<Taps>,
) -> Result {
    // A save holds only the assets that its battles use, and so no winter.
    let content = &title.content;
    let (ctx, is_lost) = (egui.ctx_mut()?, campaign.stage == Stage::Lost);
    if !is_lost {
        let (screen, painter) = (ctx.content_rect(), paint::under_panels(ctx));
        stage::paint_night(&painter, screen, 0.62 * screen.height());
    }
    if let Some(march) = &march.0 {
        let area = Area::new("summary".into()).anchor(Align2::RIGHT_CENTER, vec2(-66.0, 0.0));
        page_in(
            area,
            ctx,
            ("The march", theme::AMBER),
            marches::WIDTH,
            |ui| marches::summary(ui, march, content),
        );
    }
    let heading = match is_lost {
        true => ("Defeat", theme::color(palette::ICE)),
        false => ("Victory", theme::AMBER),
    };
    side_page(ctx, heading, |ui| {
        let words = match &active.scenario {
            _ if is_lost => "The party has fallen, and the snow covers its tracks.".into(),
            Scenario::World(world) if world.generated.is_some() => {
                marches::words_for_a_win(world, content)
            }
            Scenario::World(world) if !world.ending.is_empty() => world.ending.clone(),
            Scenario::World(world) => format!("Every site of {} is cleared.", world.name),
            Scenario::Level(level) => format!("{} is cleared.", level.name),
        };
        ui.label(RichText::new(words).size(18.0));
        ui.add_space(14.0);
        let totals = campaign.tally;
        let feats = campaign
            .party
            .iter()
            .map(|hero| hero.feats.len() as u32)
            .sum();
        let villages = match (&active.scenario, &journey) {
            (Scenario::World(world), Some(journey)) => (
                world.locations.iter().filter(|it| it.is_a_village).count(),
                journey.lost.len(),
            ),
            _ => (0, 0),
        };
        let days = journey.map(|journey| journey.daytime().day + 1);
        let statistics = [
            Some((
                "sword",
                format!("{} won", counted(totals.battles, "battle")),
            )),
            Some(("skull", format!("{} defeated", totals.slain))),
            days.map(|days| ("campfire", format!("{} on the road", counted(days, "day")))),
            (villages.0 > 0).then(|| {
                (
                    "house",
                    format!(
                        "{} of {} still standing",
                        villages.0.saturating_sub(villages.1),
                        counted(villages.0 as u32, "village")
                    ),
                )
            }),
            (feats > 0).then(|| ("star_four", format!("{} learnt", counted(feats, "feat")))),
            Some((
                "clock",
                match march.0 {
                    Some(_) => play_time(session.seconds()),
                    None => format!(
                        "{} on {:?}",
                        play_time(session.seconds()),
                        campaign.difficulty
                    ),
                },
            )),
        ];
        for (icon, words) in statistics.into_iter().flatten() {
            fact(ui, icon, RichText::new(words).font(theme::bold(16.0)));
        }
        ui.add_space(20.0);
        Button::new("house", "Back to title")
            .primary(true)
            .wide()
            .tap(ui, Action::Confirm, &mut taps);
    });
    // A march's page shows the heroes itself.
    if !is_lost && march.0.is_none() {
        paint_party(ctx, &campaign, &own);
    }
    Ok(())
}

/// Paints the heroes round a fire. This comes after the page, whose shadow would dim them.
fn paint_party(ctx: &Context, campaign: &Campaign, content: &Content) {
    let (screen, painter) = (ctx.content_rect(), paint::under_panels(ctx));
    let party = stage::figures_of(&campaign.party, content);
    let (fire, width) = (screen.lerp_inside(vec2(0.66, 0.89)), 0.56 * screen.width());
    bonfire::paint(&painter, fire, width, &party);
}
