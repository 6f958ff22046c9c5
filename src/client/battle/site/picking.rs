//! The interactable under the pointer: picking it, and saying what a click would do
//! with it.

// No wildcard arms here, so that the compiler lists each place that a new interactable needs.
#![warn(clippy::wildcard_enum_match_arm)]

use bevy::prelude::*;

use crate::client::battle::scene::land::cell_ground;
use crate::client::camera::ScreenProjection;
use crate::client::widgets::paint::TooltipLine;
use crate::content::{Content, DoorLevels, InteractableKind, Level, counted};
use crate::grid::Cell;
use crate::site::Site;
use crate::tactics::{Battlefield, Phase, Unit};

/// Picks the interactable under a pixel. An upright one wins over the ground behind it. `cell` is
/// the ground under the pixel.
pub(crate) fn interactable_under(
    viewer: &ScreenProjection,
    site: &Site,
    level: &Level,
    field: &Battlefield,
    pixel: Vec2,
    cell: Option<Cell>,
) -> Option<usize> {
    const RADIUS: f32 = 0.42;
    const HEIGHT: f32 = 1.0;

    let is_there = |&i: &usize| match level.things[i].is {
        InteractableKind::Crystal { .. }
        | InteractableKind::Brambles
        | InteractableKind::Person { .. } => !site.things[i].on,
        InteractableKind::Altar { .. }
        | InteractableKind::Lever { .. }
        | InteractableKind::Plate { .. }
        | InteractableKind::Brazier { .. }
        | InteractableKind::Gate
        | InteractableKind::Platform { .. }
        | InteractableKind::Door { .. } => true,
    };
    let stands_up = |&i: &usize| match level.things[i].is {
        InteractableKind::Plate { .. } | InteractableKind::Platform { .. } => false,
        InteractableKind::Gate => field.grid.is_wall(level.things[i].at),
        InteractableKind::Crystal { .. }
        | InteractableKind::Altar { .. }
        | InteractableKind::Lever { .. }
        | InteractableKind::Brazier { .. }
        | InteractableKind::Brambles
        | InteractableKind::Door { .. }
        | InteractableKind::Person { .. } => true,
    };
    let pixel_distance = |i: usize| {
        let foot = cell_ground(&field.grid, site.things[i].cell);
        let [low, high] = [foot, foot + Vec3::Y * HEIGHT].map(|point| viewer.pixel_of(point));
        let (low, high) = (low?, high?);
        let across = [Vec3::X, Vec3::Z].map(|side| viewer.pixel_of(foot + side * RADIUS));
        let radius = across
            .into_iter()
            .flatten()
            .map(|edge| edge.distance(low))
            .fold(0.0, f32::max);
        let pixel_distance = Segment2d::new(low, high - Vec2::Y * 0.01)
            .closest_point(pixel)
            .distance(pixel);
        (pixel_distance < radius).then_some((pixel_distance as u32, i))
    };
    let things = || (0..level.things.len()).filter(is_there);
    let underfoot = || {
        things().find(|&i| {
            Some(site.things[i].cell) == cell
                && matches!(level.things[i].is, InteractableKind::Plate { .. })
        })
    };
    let on_platform = || {
        level
            .platforms()
            .zip(&field.platforms)
            .find(|(_, platform)| cell.is_some_and(|cell| platform.covers(cell)))
    };
    let standing = things()
        .filter(stands_up)
        .filter_map(pixel_distance)
        .min()
        .map(|(_, i)| i);
    standing
        .or_else(underfoot)
        .or_else(|| Some(on_platform()?.0.0))
}

pub(crate) fn tooltip(
    index: usize,
    hero: &Unit,
    (site, level, rooms): (&Site, &Level, &DoorLevels),
    field: &Battlefield,
    content: &Content,
) -> Vec<TooltipLine> {
    let (thing, is_on) = (&level.things[index], site.things[index].on);
    let words = match &thing.is {
        InteractableKind::Crystal { points } => {
            format!("take it, for {}", counted(*points, "feat point"))
        }
        InteractableKind::Altar { .. } if is_on => "It has taught all that it knew.".into(),
        InteractableKind::Altar { skill } => format!("learn {}", content.skills[skill].name),
        InteractableKind::Lever { .. } => if is_on { "push it back" } else { "pull it" }.into(),
        InteractableKind::Brazier { .. } => if is_on { "It burns." } else { "light it" }.into(),
        InteractableKind::Brambles => "burn them".into(),
        InteractableKind::Door { to: Some(name), .. } => {
            format!("go through to {}", rooms[name].name)
        }
        InteractableKind::Door { to: None, .. } => "leave this place".into(),
        InteractableKind::Person { .. } => "talk".into(),
        InteractableKind::Plate { .. } => {
            "Works while a walker stands on it. A follower can wait there.".into()
        }
        InteractableKind::Gate => "Shut. Something else opens it.".into(),
        InteractableKind::Platform { .. } if site.holds(level, &thing.when) => {
            "Carries whoever stands on it.".into()
        }
        InteractableKind::Platform { .. } => "Still. Something else sets it going.".into(),
    };
    let action = match site.user(level, index, hero, field, content) {
        _ if !site.is_usable(level, index) => TooltipLine::plain(words),
        Err(refusal) => TooltipLine::warning(refusal.to_string()),
        Ok((user, range))
            if field.phase == Phase::Party
                && !field
                    .grid
                    .can_reach(user.cell(), site.things[index].cell, range) =>
        {
            TooltipLine::plain(format!("Move nearer to {words}. It takes the action."))
        }
        Ok((user, _)) if user.id != hero.id => {
            TooltipLine::accent(format!("{{Click}}: have {} {words}", user.name(content)))
        }
        Ok(_) => TooltipLine::accent(format!("{{Click}}: {words}")),
    };
    vec![TooltipLine::title(thing.name()), action]
}
