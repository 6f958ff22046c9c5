//! Loading zones: the party walks from one level into a joined one, with no door.

use bevy::prelude::*;

use super::transitions::{Room, enter_battle};
use super::{ActiveScenario, Campaign, Stage};
use crate::content::{GameContent, Join, Level, Spawn};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{Battlefield, Outcome, Phase, UnitId};

pub(super) fn is_in_a_joined_level(level: Option<Res<CurrentLevel>>) -> bool {
    level.is_some_and(|level| level.is_joined())
}

pub(super) fn cross_into_joined_level(world: &mut World) {
    let (Stage::Battle(fight), Some((room, join))) =
        (world.resource::<Campaign>().stage, due_crossing(world))
    else {
        return;
    };
    let (field, site, level) = (
        world.resource::<Battlefield>(),
        world.resource::<Site>(),
        world.resource::<CurrentLevel>(),
    );
    let (active, content) = (
        world.resource::<ActiveScenario>(),
        world.resource::<GameContent>(),
    );
    let (mut campaign, shift) = (world.resource::<Campaign>().clone(), -join.offset());

    let old_spawns = campaign.spawns_left(fight, active);
    campaign.leave_level(fight, field, Some(site), active, content);
    campaign.room = Some(room);
    let (mut next, mut next_site) = campaign.initial_battle(fight, active, content);
    let pairs = same_units(
        (field, &old_spawns),
        (&next, &campaign.spawns_left(fight, active)),
        shift,
    );
    next.carry_over(field, &pairs, shift, content);
    if let Some(next_site) = &mut next_site {
        next_site.carry_over(campaign.level(fight, active), (site, level), &pairs, shift);
    }

    world.insert_resource(campaign);
    enter_battle(world, fight, next, next_site);
    world.write_message(Outcome::Crossed(shift));
}

/// Returns where the party goes, if its leader has walked far enough into an overlap with nothing to
/// hold it back.
fn due_crossing(world: &World) -> Option<(Room, Join)> {
    let (field, level) = (
        world.get_resource::<Battlefield>()?,
        world.get_resource::<CurrentLevel>()?,
    );
    let is_free = field.phase == Phase::Live
        && field.is_calm()
        && world.get_resource::<Site>()?.current_line(level).is_none();
    let leader =
        Some(&field[field.led_hero?]).filter(|hero| is_free && hero.altitude().is_none())?;
    let heroes = field.party().filter(|hero| !hero.is_guest).count();
    let has_room = |other: &Level, cell| other.party_cells(heroes, Some(cell)).len() == heroes;
    world
        .resource::<ActiveScenario>()
        .door_levels
        .joined_to(level)
        .find_map(|(name, other, join)| {
            let arrival = join
                .crossing(leader.cell())
                .filter(|&cell| has_room(other, cell))?;
            Some((
                Room {
                    name: name.clone(),
                    arrival: Some(arrival),
                    is_walked_into: true,
                },
                join,
            ))
        })
}

/// Pairs the ids that a unit has in two battles: the party's heroes in order, and the others by the kind
/// and the cell that they spawn with.
fn same_units(
    (old, old_spawns): (&Battlefield, &[Spawn]),
    (new, new_spawns): (&Battlefield, &[Spawn]),
    shift: IVec2,
) -> Vec<(UnitId, UnitId)> {
    let heroes = |field: &Battlefield| {
        Vec::from_iter(
            field
                .party()
                .filter(|hero| !hero.is_guest)
                .map(|hero| hero.id),
        )
    };
    let ids = |field: &Battlefield| (field.party().count() as u32..).map(UnitId);
    let by_spawn: std::collections::BTreeMap<_, _> = new_spawns
        .iter()
        .map(|spawn| (&spawn.character.kind, spawn.cell))
        .zip(ids(new))
        .collect();
    let others = old_spawns.iter().zip(ids(old)).filter_map(|(spawn, id)| {
        Some((
            id,
            *by_spawn.get(&(&spawn.character.kind, spawn.cell + shift))?,
        ))
    });
    heroes(old)
        .into_iter()
        .zip(heroes(new))
        .chain(others)
        .collect()
}
