//! The overworld's panels and labels.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, vec2};

use super::Chart;
use super::command::{Hover, Target};
use super::routes::ARROW_DISTANCE;
use crate::campaign::{Campaign, News, Playing, Projector};
use crate::client::audio::{OwnSound, Speaker};
use crate::client::camera::Viewer;
use crate::client::input::{Action, Pointer, Taps};
use crate::client::ui::paint::{self, Line};
use crate::client::ui::widgets::{self, Button, HeroCard};
use crate::client::ui::{Haste, Notice, theme};
use crate::content::{Location, LocationId, Objective, RoadId, Rulebook, WorldMap, counted};
use crate::overworld::{Atlas, Journey, Leg, Navigation, Place, TravelOutcome};
use crate::step::Queue;

/// More than this could not be read.
const MOST_LABELS: usize = 120;

fn is_peaceful(place: &Location) -> bool {
    place
        .level
        .as_ref()
        .is_some_and(|level| level.objective == Objective::Roam)
}

/// Such as "Sealed until Cold Ford and 2 more are cleared."
fn seal_on(site: LocationId, campaign: &Campaign, world: &WorldMap) -> Option<String> {
    let seals: Vec<_> = campaign
        .seals_on(site, world)
        .map(|first| world[first].name.as_str())
        .collect();
    Some(match seals[..] {
        [] => return None,
        [one] => format!("Sealed until {one} is cleared."),
        [one, other] => format!("Sealed until {one} and {other} are cleared."),
        [one, ..] => format!(
            "Sealed until {one} and {} more sites are cleared.",
            seals.len() - 1
        ),
    })
}

pub(crate) fn tell_news(
    mut news: ResMut<Queue<News>>,
    (mut notice, mut speaker): (ResMut<Notice>, ResMut<Speaker>),
) {
    for News(outcome) in news.drain(..) {
        match outcome {
            TravelOutcome::Rested => {
                notice.tell("The party is rested, and its wounds are healed");
                speaker.play(OwnSound::Chime);
            }
            TravelOutcome::Refused(refusal) => notice.warn(refusal),
            TravelOutcome::Arrived(_) => speaker.play(OwnSound::Turn),
            TravelOutcome::Ambushed(_) => {}
        }
    }
}

pub(crate) fn label_locations(
    mut egui: EguiContexts,
    (viewer, pointer): (Viewer, Res<Pointer>),
    (journey, atlas, chart): (Res<Journey>, Res<Atlas>, Res<Chart>),
    (campaign, hover): (Res<Campaign>, Res<Hover>),
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let world = &atlas.world;
    let placed = world.location_ids().filter_map(|id| {
        Some((
            id,
            paint::pos(viewer.pixel_of(chart.point(world[id].at) + Vec3::Z * 1.5)?),
        ))
    });
    for (id, at) in placed
        .filter(|&(_, at)| painter.clip_rect().contains(at))
        .take(MOST_LABELS)
    {
        let icon = match (world[id].level.is_some(), campaign.cleared.contains(&id)) {
            (true, false) if campaign.seals_on(id, world).next().is_some() => {
                ("lock", theme::MUTED)
            }
            (true, false) if is_peaceful(&world[id]) => ("chat_circle_dots", theme::AMBER),
            (true, false) => ("skull", theme::DANGER),
            (true, true) => ("check_circle", theme::GOOD),
            (false, _) => ("campfire", theme::AMBER),
        };
        // Aside from any road that leaves towards the camera, whose arrow it would hide.
        let roads = atlas
            .legs_from(id)
            .map(|leg| chart.out_along(&atlas, leg, ARROW_DISTANCE) - chart.point(world[id].at));
        let aside: f32 = roads
            .filter(|road| road.z > 1.2)
            .map(|road| -road.x.signum() * (62.0 - 10.0 * road.x.abs()))
            .sum();
        paint::name_plate(
            &painter,
            at + vec2(aside.clamp(-62.0, 62.0), 14.0),
            icon,
            &world[id].name,
        );
    }

    for road in (0..world.roads.len())
        .map(RoadId)
        .filter(|&road| atlas.is_locked(road))
        .take(MOST_LABELS)
    {
        let points = chart.whole_road(&atlas, road, 0.7);
        if let Some(at) = viewer.pixel_of(points[points.len() / 2]) {
            paint::name_plate(&painter, paint::pos(at), ("lock", theme::MUTED), "Shut");
        }
    }

    let (Some(target), Some(at)) = (hover.target, pointer.on_map()) else {
        return Ok(());
    };
    let goal = match target {
        Target::Road(leg) => atlas.end_of(leg),
        Target::Location(location) => location,
    };
    let mut lines = vec![Line::title(&world[goal].name)];
    if campaign.cleared.contains(&goal) {
        lines.push(Line::plain("Cleared."));
    } else if !world[goal].about.is_empty() {
        lines.push(Line::plain(&world[goal].about));
    }
    lines.extend(seal_on(goal, &campaign, world).map(Line::warning));
    let is_risky = |leg: &Leg| {
        world[leg.road]
            .encounters
            .iter()
            .any(|encounter| encounter.rate > 0.0)
    };
    if hover
        .route
        .iter()
        .flat_map(|route| &route.legs)
        .any(is_risky)
    {
        lines.push(Line::warning(if world.night_danger > 1.0 {
            "The dead walk this way, and most by night."
        } else {
            "The dead walk this way."
        }));
    }
    lines.push(match &hover.route {
        Some(route) => {
            let via: Vec<_> = route.legs[..route.legs.len() - 1]
                .iter()
                .map(|&leg| world[atlas.end_of(leg)].name.as_str())
                .collect();
            let by = if (1..=3).contains(&via.len()) {
                format!(", by {}", via.join(", "))
            } else {
                String::new()
            };
            Line::accent(format!("{:.1} hours{by}", route.hours))
        }
        None if journey.place == Place::At(goal) => Line::accent("The party is here"),
        None => Line::warning("No open road leads there"),
    });
    paint::card(&painter, paint::pos(at), &lines);
    Ok(())
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (journey, atlas): (Res<Journey>, Res<Atlas>),
    (campaign, playing, content): (Res<Campaign>, Res<Playing>, Res<Rulebook>),
    (haste, replay): (Res<Haste>, Option<Res<Projector>>),
    mut taps: ResMut<Taps>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let world = &atlas.world;
    let (now, growth) = (
        journey.daytime(),
        campaign.growth_by(&journey, world, &content),
    );
    let facts = [
        (
            if now.is_night() { "moon" } else { "sun" },
            format!("Day {}, {:02}:00", u64::from(now.day) + 1, now.hour as u8),
        ),
        (
            "skull",
            format!(
                "{} of {} sites cleared",
                world
                    .needed_sites()
                    .filter(|site| campaign.cleared.contains(site))
                    .count(),
                world.needed_sites().count()
            ),
        ),
    ];
    let grown = (growth > 0).then(|| ("trend_up", format!("Packs +{growth}%")));
    let facts: Vec<_> = facts.into_iter().chain(grown).collect();
    widgets::top_bar(ctx, &world.name, &facts, None);
    widgets::party_panel(ctx, |ui| {
        for hero in &campaign.party {
            let kind = &content.units[&hero.kind];
            ui.add(HeroCard {
                kind,
                health: (hero.health, hero.full_health(&content)),
                selected: false,
                statuses: Vec::new(),
                left: None,
            });
        }
    });

    if replay.is_some() {
        return Ok(());
    }

    let site = campaign.site_to_enter(&playing, &journey);
    let is_quiet = |site| campaign.cleared.contains(&site) || is_peaceful(&world[site]);
    let hurt = campaign.party.iter().any(|hero| hero.is_hurt(&content));
    let goal = journey.goal(&atlas).map_or("", |goal| &world[goal].name);
    let left = atlas.hours(journey.place, &journey.legs);
    let hint = match (journey.navigation, site) {
        (Navigation::OnLocation, Some(site)) if is_quiet(site) => format!(
            "Enter {} to look around, or choose a place to travel to.",
            world[site].name
        ),
        (Navigation::OnLocation, Some(site)) if hurt => format!(
            "The dead hold {}. The party is wounded: camp first, or enter and fight.",
            world[site].name
        ),
        (Navigation::OnLocation, Some(site)) => {
            format!("The dead hold {}. Enter to fight them.", world[site].name)
        }
        (Navigation::OnLocation, None) => match journey.place {
            Place::At(here) if let Some(seal) = seal_on(here, &campaign, world) => seal,
            _ => "{Click}: travel to a place. Clear every site that is marked with a skull.".into(),
        },
        (Navigation::TravelingConnection | Navigation::TravelingPath, _) => {
            format!("On the way to {goal}: {left:.1} hours to go.")
        }
        (Navigation::Stopped, _) => format!(
            "Stopped on the road, {left:.1} hours from {goal}. Go on, turn back, camp, or choose a new goal."
        ),
        (Navigation::PartyResting { .. }, _) => "The party rests by the fire.".into(),
    };
    widgets::hint(ctx, &hint, false);
    widgets::button_row(ctx, Align2::LEFT_BOTTOM, |ui| {
        let points = campaign.feat_points(&content) as u32;
        let note = (points > 0).then(|| format!("{} to spend", counted(points, "point")));
        Button::new("star", "Party")
            .primary(points > 0)
            .note(note)
            .tap(ui, Action::Party, &mut taps);
    });
    widgets::button_row(ctx, Align2::CENTER_BOTTOM, |ui| {
        if let Some(site) = site {
            Button::new(if is_quiet(site) { "door_open" } else { "sword" }, "Enter")
                .primary(true)
                .tap(ui, Action::Confirm, &mut taps);
        }
        if journey.is_travelling() {
            Button::new("hand_palm", "Stop").tap(ui, Action::StopOrGo, &mut taps);
        } else if journey.navigation == Navigation::Stopped {
            Button::new("footprints", "Go on")
                .primary(true)
                .tap(ui, Action::StopOrGo, &mut taps);
        }
        let resting = matches!(journey.navigation, Navigation::PartyResting { .. });
        if !journey.legs.is_empty() && !resting {
            Button::new("arrow_u_up_left", "Turn back").tap(ui, Action::TurnBack, &mut taps);
        }
        let camp = format!(
            "Heals every wound, and takes {} hours.",
            content.tuning().camp_hours
        );
        Button::new("campfire", "Camp")
            .dimmed(resting)
            .tip(camp)
            .tap(ui, Action::Camp, &mut taps);
    });
    widgets::button_row(ctx, Align2::RIGHT_BOTTOM, |ui| {
        Button::new("fast_forward", "Faster")
            .primary(haste.0)
            .tip("Time passes four times as fast.")
            .tap(ui, Action::Hasten, &mut taps);
    });
    Ok(())
}
