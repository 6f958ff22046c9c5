//! The labels over the map: the names of locations, and a tooltip for the one under the pointer.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::MapProjection;
use super::input::{Hover, HoverTarget};
use super::routes::ARROW_DISTANCE;
use crate::campaign::Campaign;
use crate::client::camera::ScreenProjection;
use crate::client::widgets::paint::TooltipLine;
use crate::client::widgets::{SceneLabel, SceneLabels, Tooltips, theme};
use crate::content::{Location, LocationId, RoadId, WorldMap};
use crate::overworld::{Atlas, Journey, Leg, PartyPlace};

/// No more labels than this are drawn, because more could not be read.
const MAX_LABELS: usize = 120;

pub(super) fn is_peaceful(place: &Location) -> bool {
    place
        .level
        .as_ref()
        .is_some_and(|level| level.is_for_roaming())
}

/// Returns the icon and the tint of a site that can be entered, and is not yet cleared.
pub(super) fn mark_of(site: &Location) -> (&'static str, Color32) {
    match (is_peaceful(site), site.optional) {
        (true, _) => ("chat_circle_dots", theme::AMBER),
        (false, true) => ("sword", theme::AMBER),
        (false, false) => ("skull", theme::DANGER),
    }
}

/// Describes what a site waits for, such as "Sealed until Cold Ford and 2 more sites are cleared."
pub(super) fn seal_on(site: LocationId, campaign: &Campaign, world: &WorldMap) -> Option<String> {
    let seals: Vec<_> = campaign
        .prerequisites_left(site, world)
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

pub(super) fn describe_locations(
    viewer: ScreenProjection,
    (atlas, projection): (Res<Atlas>, Res<MapProjection>),
    (campaign, journey): (Res<Campaign>, Res<Journey>),
    mut labels: ResMut<SceneLabels>,
) {
    labels.clear();
    let world = &atlas.world;
    let placed = world.location_ids().filter_map(|id| {
        Some((
            id,
            viewer.pixel_in_view(projection.point(world[id].at) + Vec3::Z * 1.5)?,
        ))
    });
    let landmarks = projection
        .landmarks
        .iter()
        .map(|&foot| (foot + Vec3::Y * 0.7, 1.1));
    let pavings = world
        .locations
        .iter()
        .map(|it| (projection.point(it.at), 0.6));
    let rooms = landmarks
        .chain(pavings)
        .filter_map(|it| kept_clear(it, &viewer));
    labels.extend(rooms.take(2 * MAX_LABELS));
    for (id, at) in placed.take(MAX_LABELS) {
        let place = &world[id];
        let plate = |icon| SceneLabel::plate(icon, &place.name);
        let label = match (place.level.is_some(), campaign.cleared.contains(&id)) {
            _ if journey.lost.contains(&id) => plate(("fire", theme::DANGER)),
            (true, false) if campaign.prerequisites_left(id, world).next().is_some() => {
                // A site that is two seals away is only a padlock, or names would bury the map. Its tooltip names it.
                let is_open = |site| campaign.prerequisites_left(site, world).next().is_none();
                let is_next = campaign.prerequisites_left(id, world).all(is_open);
                SceneLabel::Locked(if is_next {
                    place.name.clone()
                } else {
                    String::new()
                })
            }
            (true, false) => plate(mark_of(place)),
            (true, true) => plate(("check_circle", theme::GOOD)),
            (false, _) if place.is_a_village && journey.visited.contains(&id) => {
                plate(("check_circle", theme::GOOD))
            }
            (false, _) if place.is_a_village => plate(("house", theme::AMBER)),
            (false, _) => plate(("campfire", theme::AMBER)),
        };
        // Where the party stands, the label moves aside from any road that leaves towards the camera, whose
        // arrow it would hide.
        let legs = atlas
            .legs_from(id)
            .filter(|_| journey.place == PartyPlace::At(id));
        let roads = legs.map(|leg| {
            projection.out_along(&atlas, leg, ARROW_DISTANCE) - projection.point(world[id].at)
        });
        let aside: f32 = roads
            .filter(|road| road.z > 1.2)
            .map(|road| -road.x.signum() * (62.0 - 10.0 * road.x.abs()))
            .sum();
        labels.push((at + Vec2::new(aside.clamp(-62.0, 62.0), 14.0), label));
    }

    for (i, place) in journey.warbands(&atlas) {
        let goal = match journey.next_raid(i, &atlas) {
            Some(goal) => format!(
                "to {} in {:.0} h",
                world[goal].name,
                journey.hours_until_raided(goal, &atlas).unwrap_or(0.0)
            ),
            None => "hunting you".into(),
        };
        if let Some(at) =
            viewer.pixel_in_view(projection.point(atlas.position(place)) + Vec3::Y * 3.6)
        {
            labels.push((
                at,
                SceneLabel::plate(
                    ("banner", theme::DANGER),
                    &format!("{}, {goal}", world.warbands[i].name),
                ),
            ));
        }
    }
    // A road out of an uncleared site is marked only while the party is there, or such marks would fill the map.
    let is_in_question = |road: RoadId| {
        let from = world[road].from;
        world[from].level.is_none()
            || campaign.cleared.contains(&from)
            || journey.place == PartyPlace::At(from)
    };
    for road in world
        .road_ids()
        .filter(|&road| atlas.is_locked(road) && is_in_question(road))
        .take(MAX_LABELS)
    {
        let points = projection.whole_road(&atlas, road, 0.7);
        if let Some(at) = viewer.pixel_in_view(points[points.len() / 2]) {
            labels.push((at, SceneLabel::Locked("Road shut".into())));
        }
    }
}

/// Returns the part of the screen within a radius of a point, which names should not hide.
fn kept_clear(
    (middle, radius): (Vec3, f32),
    viewer: &ScreenProjection,
) -> Option<(Vec2, SceneLabel)> {
    let at = viewer.pixel_in_view(middle)?;
    let half = at.distance(viewer.pixel_of(middle + Vec3::X * radius)?);
    Some((at, SceneLabel::KeptClear(Vec2::splat(2.0 * half))))
}

pub(super) fn describe_hovered(
    (journey, atlas): (Res<Journey>, Res<Atlas>),
    (campaign, hover): (Res<Campaign>, Res<Hover>),
    mut tooltips: ResMut<Tooltips>,
) {
    *tooltips = Tooltips::default();
    let Some(target) = hover.target else {
        return;
    };
    let world = &atlas.world;
    let goal = match target {
        HoverTarget::Road(leg) => atlas.end_of(leg),
        HoverTarget::Location(location) => location,
    };
    let mut lines = vec![TooltipLine::title(&world[goal].name)];
    if campaign.cleared.contains(&goal) {
        lines.push(TooltipLine::plain("Cleared."));
    } else if journey.lost.contains(&goal) {
        lines.push(TooltipLine::warning("Burnt by a warband."));
    } else if !world[goal].about.is_empty() {
        lines.push(TooltipLine::plain(&world[goal].about));
    }
    lines.extend(seal_on(goal, &campaign, world).map(TooltipLine::warning));
    let is_at_stake = world[goal].is_a_village
        && !journey.visited.contains(&goal)
        && !journey.lost.contains(&goal);
    let raid = journey
        .hours_until_raided(goal, &atlas)
        .filter(|_| is_at_stake);
    lines.extend(raid.map(|hours| {
        TooltipLine::warning(format!(
            "A warband will burn it in {hours:.1} hours, unless you are there first."
        ))
    }));
    if let Some(route) = &hover.route {
        lines.extend(dangers(&journey, &atlas, &route.legs));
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
            TooltipLine::accent(format!("{:.1} hours{by}", route.hours))
        }
        None if journey.place == PartyPlace::At(goal) => TooltipLine::accent("The party is here"),
        None => TooltipLine::warning("No open road leads there"),
    });
    tooltips.by_the_pointer = lines;
}

/// Says what would be risked, met and lost on a route.
fn dangers(journey: &Journey, atlas: &Atlas, legs: &[Leg]) -> Vec<TooltipLine> {
    let (world, outlook) = (&atlas.world, journey.outlook(atlas, legs));
    let risk = (outlook.risk > 0.0).then(|| {
        let by_night = if world.night_danger > 1.0 {
            " It is greater by night."
        } else {
            ""
        };
        format!(
            "Risk of an ambush: {:.0}%.{by_night}",
            (100.0 * outlook.risk).max(1.0)
        )
    });
    let meeting = outlook.warband.map(|(warband, hours, ground)| {
        let ground = ground.level(world).map_or("", |level| &level.name);
        format!(
            "Meets {} after {hours:.1} hours, at {ground}.",
            world.warbands[warband].name
        )
    });
    let losses = outlook
        .lost
        .iter()
        .map(|&village| format!("{} burns meanwhile.", world[village].name));
    risk.into_iter()
        .chain(meeting)
        .chain(losses)
        .map(TooltipLine::warning)
        .collect()
}
