//! The line that says what the player can do next.

use super::{Playback, Selection};
use crate::content::{Combat, Content};
use crate::tactics::{Battlefield, Unit};

pub(crate) fn unused_actions(field: &Battlefield, content: &Content) -> String {
    let idle: Vec<_> = field
        .heroes()
        .filter(|hero| hero.may_act(content).is_ok())
        .map(|hero| content.units[&hero.kind].name.as_str())
        .collect();
    let who = if idle.len() <= 4 {
        idle.join(", ")
    } else {
        format!("{} heroes", idle.len())
    };
    format!("{who} can still act. End the turn again to go on anyway.")
}

pub(crate) fn in_real_time(
    hero: &Unit,
    field: &Battlefield,
    selection: &Selection,
    playback: &Playback,
    content: &Content,
    is_steering: bool,
) -> String {
    let kind = &content.units[&hero.kind];
    let skill = |index: usize| {
        hero.skills
            .get(index)
            .map_or("nothing", |known| &content.skills[&known.id].name)
    };
    match field.combat {
        _ if selection.skill.is_some() => next_step(hero, selection, content),
        _ if selection.asked.is_some() => format!(
            "{} listens. Click a place to wait on or a thing to use, or pick a skill. X: next follower.",
            kind.name
        ),
        _ if playback.waits_to_begin(field) => {
            "This fight is in real time. It waits for your first click, or Enter.".into()
        }
        _ if is_steering && kind.flame.is_some() => {
            "WASD: run. Space: jump. Hold right: fire. Fire at the ground beside you to fire-jump."
                .into()
        }
        _ if is_steering && kind.flies => {
            "WASD: fly. F: use what is near. C: back to clicking.".into()
        }
        _ if is_steering => {
            "WASD: run. Space: jump. F: use what is near. C: back to clicking.".into()
        }
        _ if field.enemies().next().is_none() && kind.flame.is_some() => {
            "Click to walk, or on a person or a thing. Hold right: fire. Tab: lead another hero."
                .into()
        }
        _ if field.enemies().next().is_none() => {
            "Click to walk, or on a person or a thing. X: ask a follower. Tab: lead another hero."
                .into()
        }
        Combat::Turns => {
            "Click to walk. Leaders see the violet ground. Click an unaware enemy to strike first."
                .into()
        }
        Combat::Live => format!(
            "Click to walk. Hold left on an enemy: {}. Hold right: {}. 1 to 4: use a skill at the pointer.",
            skill(0),
            skill(1)
        ),
    }
}

pub(crate) fn next_step(hero: &Unit, selection: &Selection, content: &Content) -> String {
    let name = &content.units[&hero.kind].name;
    match (
        &selection.skill,
        hero.may_move(content).is_ok(),
        hero.may_act(content).is_ok(),
    ) {
        (Some(skill), ..) => {
            let skill = &content.skills[skill];
            let how = if skill.targeting.needs_aim() {
                "point to aim, and click to use it"
            } else {
                "click on the map to use it"
            };
            format!("{}: {how}. Right click cancels.", skill.name)
        }
        (None, ..) if !selection.waypoints.is_empty() => {
            "Click to walk the path. Shift + click adds a waypoint, and right click takes one back."
                .into()
        }
        (None, true, true) if hero.moves_left > 1 => format!(
            "{name}: click in the blue range to move (twice as a fight begins), or pick a skill. Tab: next hero."
        ),
        (None, true, true) => format!(
            "{name}: click in the blue range to move, click an enemy to attack, or pick a skill. Tab: next hero."
        ),
        (None, true, false) => format!("{name} has acted, and can still move. Tab: next hero."),
        (None, false, true) => {
            format!("{name} has moved. Click an enemy to attack, or pick a skill. Tab: next hero.")
        }
        (None, false, false) => format!("{name} is done for this round. Tab: next hero."),
    }
}
