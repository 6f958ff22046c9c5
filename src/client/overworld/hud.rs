//! The contents of the overworld's panels, and the notices of a journey.

use bevy::prelude::*;

use super::labels::{is_peaceful, mark_of, seal_on};
use super::prompts;
use crate::campaign::{ActiveScenario, Campaign, ReplayPlayer, RunConfig};
use crate::client::audio::SoundQueue;
use crate::client::input::Action;
use crate::client::state::FastForward;
use crate::client::widgets::{Button, HeroCard, Hud, Notice};
use crate::content::{GameContent, SoundRole, counted};
use crate::content::{LocationId, WorldMap};
use crate::overworld::{Atlas, Journey, Navigation, PartyPlace, TravelOutcome, WAIT_HOURS};

pub(crate) fn show_travel_outcomes(
    mut outcomes: MessageReader<TravelOutcome>,
    atlas: Res<Atlas>,
    (mut notice, mut sounds): (ResMut<Notice>, ResMut<SoundQueue>),
) {
    for &outcome in outcomes.read() {
        match outcome {
            TravelOutcome::Rested => {
                notice.tell("The party is rested, and its wounds are healed");
                sounds.play(SoundRole::Rested);
            }
            TravelOutcome::Refused(refusal) => notice.warn(refusal),
            TravelOutcome::Arrived(_) => sounds.play(SoundRole::Arrived),
            TravelOutcome::EventBegan(_) => sounds.play(SoundRole::Page),
            TravelOutcome::WarbandSetOut(i) => {
                let warband = &atlas.world.warbands[i];
                notice.warn(format!(
                    "{} marches from {}",
                    warband.name, atlas.world[warband.from].name
                ));
            }
            TravelOutcome::VillageLost(village) => {
                notice.warn(format!("{} is burning", atlas.world[village].name))
            }
            TravelOutcome::Ambushed(..) => {}
        }
    }
}

pub(crate) fn describe(
    (journey, atlas): (Res<Journey>, Res<Atlas>),
    (campaign, active, content): (Res<Campaign>, Res<ActiveScenario>, Res<GameContent>),
    (fast_forward, replay, config): (Res<FastForward>, Option<Res<ReplayPlayer>>, Res<RunConfig>),
    mut hud: ResMut<Hud>,
) {
    let world = &atlas.world;
    let (now, growth) = (
        journey.daytime(),
        campaign.growth_by(&journey, world, &content),
    );
    // The only required site of a generated region is that of its boss.
    let steps = match world.generated {
        Some(_) => "regions crossed",
        None => "sites cleared",
    };
    let facts = [
        (
            if now.is_night() { "moon" } else { "sun" },
            format!("Day {}, {:02}:00", u64::from(now.day) + 1, now.hour as u8),
        ),
        (
            "skull",
            format!(
                "{} of {} {steps}",
                world
                    .required_sites()
                    .filter(|site| campaign.cleared.contains(site))
                    .count(),
                world.required_sites().count()
            ),
        ),
    ];
    let provisions = journey
        .provisions
        .map(|left| ("bread", counted(left, "provision")));
    let grown = (growth > 0).then(|| ("trend_up", format!("Packs +{growth}%")));
    let party = campaign.party.iter().map(|hero| {
        let health = (hero.health, hero.full_health(&content));
        (HeroCard::new(&content.units[&hero.kind], health), None)
    });
    *hud = Hud {
        place: world.name.clone(),
        facts: facts.into_iter().chain(provisions).chain(grown).collect(),
        party: party.collect(),
        ..default()
    };
    if replay.is_some() {
        return;
    }

    let points = if campaign.open_feats(&content).next().is_some() {
        campaign.feat_points(&content) as u32
    } else {
        0
    };
    let note = (points > 0).then(|| counted(points, "point"));
    hud.left = vec![
        Button::new("star_four", "Party")
            .primary(points > 0)
            .note(note)
            .taps(Action::Party),
    ];
    hud.prompt = prompts::due((&campaign, &journey), world, config.seed, &content);
    if hud.prompt.is_some() {
        return;
    }

    let site = campaign.site_to_enter(&active, &journey);
    let is_quiet = |site| campaign.cleared.contains(&site) || is_peaceful(&world[site]);
    let hurt = campaign.party.iter().any(|hero| hero.is_hurt(&content));
    let goal = journey.goal(&atlas).map_or("", |goal| &world[goal].name);
    let left = atlas.hours(journey.place, &journey.legs);
    let hint = match (journey.navigation, site) {
        (Navigation::OnLocation, Some(site)) if is_quiet(site) => format!(
            "Enter {} to look around, or choose a place to travel to.",
            world[site].name
        ),
        (Navigation::OnLocation, Some(site)) if hurt && journey.provisions != Some(0) => format!(
            "The enemy holds {}. The party is wounded: camp first, or enter and fight.",
            world[site].name
        ),
        (Navigation::OnLocation, Some(site)) => {
            format!("The enemy holds {}. Enter to fight.", world[site].name)
        }
        (Navigation::OnLocation, None) => match journey.place {
            PartyPlace::At(here) if let Some(seal) = seal_on(here, &campaign, world) => seal,
            _ => format!(
                "{{Click}}: travel to a place.{}",
                sites_left(&campaign, world)
            ),
        },
        (Navigation::TravelingConnection | Navigation::TravelingPath, _) => {
            format!("On the way to {goal}: {left:.1} hours to go.")
        }
        (Navigation::Stopped, _) if let Some(ground) = journey.ground(&atlas) => format!(
            "Stopped {left:.1} hours from {goal}. A fight here would be at {}.",
            ground.name
        ),
        (Navigation::Waiting { .. }, _) => "The hours pass.".into(),
        (Navigation::Stopped, _) => format!(
            "Stopped on the road, {left:.1} hours from {goal}. Go on, turn back, camp, or choose a new goal."
        ),
        (Navigation::PartyResting { .. }, _) => "The party rests by the fire.".into(),
    };
    hud.hint = Some(hint);

    hud.right = vec![
        Button::new("fast_forward", "Faster")
            .primary(fast_forward.0)
            .tooltip("Time passes four times as fast.")
            .taps(Action::Hasten),
    ];

    let row = &mut hud.middle;
    if let Some(site) = site {
        let icon = if is_quiet(site) { "door_open" } else { "sword" };
        row.push(
            Button::new(icon, "Enter")
                .primary(true)
                .taps(Action::Confirm),
        );
    }
    if journey.is_travelling() {
        row.push(Button::new("hand_palm", "Stop").taps(Action::StopOrGo));
    } else if journey.navigation == Navigation::Stopped {
        row.push(
            Button::new("footprints", "Go on")
                .primary(true)
                .taps(Action::StopOrGo),
        );
    }
    let resting = matches!(journey.navigation, Navigation::PartyResting { .. });
    if !world.warbands.is_empty() {
        let tip = format!(
            "Lets {WAIT_HOURS} hours pass, on your feet. You deploy against a warband that comes, which a camping party does not."
        );
        row.push(
            Button::new("hourglass", "Wait")
                .tooltip(tip)
                .taps(Action::Wait),
        );
    }
    if !journey.legs.is_empty() && !resting {
        row.push(Button::new("arrow_u_up_left", "Turn back").taps(Action::TurnBack));
    }
    let camp = format!(
        "Heals every wound, and takes {} hours{}.",
        content.tuning().camp_hours,
        journey.provisions.map_or("", |_| " and a provision")
    );
    row.push(
        Button::new("campfire", "Camp")
            .dimmed(resting || journey.provisions == Some(0))
            .tooltip(camp)
            .taps(Action::Camp),
    );
}

/// Explains the marks of the sites that can be entered now, and names none that is not on the map.
fn sites_left(campaign: &Campaign, world: &WorldMap) -> String {
    let is_open = |site: &LocationId| {
        !campaign.cleared.contains(site)
            && campaign.prerequisites_left(*site, world).next().is_none()
    };
    let marks: Vec<_> = world
        .sites()
        .filter(is_open)
        .map(|site| mark_of(&world[site]).0)
        .collect();
    let words = [
        ("skull", " Clear every site with a skull."),
        ("sword", " A site with a sword is yours to choose."),
    ];
    words
        .into_iter()
        .filter(|(mark, _)| marks.contains(mark))
        .map(|(_, words)| words)
        .collect()
}
