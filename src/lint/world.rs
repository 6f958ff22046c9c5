//! The locations of a world that can never be reached or entered, and the heroes that it leaves
//! out.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::playthrough::Playthrough;
use super::script::FlagSources;
use crate::content::{Diagnostics, DoorLevels, Report, WorldMap, is_builtin};

pub(super) fn check(
    world: &WorldMap,
    door_levels: &DoorLevels,
    playthrough: &Playthrough,
    flags: &FlagSources,
    diagnostics: &mut Diagnostics,
) {
    let mut report = Report::default();
    check_roads(world, playthrough, flags, &mut report);
    check_locations(world, playthrough, &mut report);
    check_heroes(world, door_levels, &mut report);
    check_events(world, flags, &mut report);
    report.finish(&world.source, diagnostics);
}

fn check_roads(
    world: &WorldMap,
    playthrough: &Playthrough,
    flags: &FlagSources,
    report: &mut Report,
) {
    for (i, road) in world.roads.iter().enumerate() {
        let (Some(key), path) = (&road.locked, format!("roads.{i}.locked")) else {
            continue;
        };
        let is_met = [road.from, road.to]
            .iter()
            .any(|end| playthrough.locations.contains(end));
        if flags.check(key.as_str(), &BTreeSet::new(), &path, report)
            && is_met
            && !playthrough.story.flags.contains(key)
        {
            report.warning(
                path,
                format!(
                    "this road never opens: nothing that the party can get to first sets `{key}`"
                ),
            );
        }
    }
}

fn check_locations(world: &WorldMap, playthrough: &Playthrough, report: &mut Report) {
    let mut joined = UnionFind::new(world.locations.len());
    for road in &world.roads {
        joined.union(road.from.0, road.to.0);
    }
    for id in world.location_ids() {
        let (start, place) = (&world[world.start].id, &world[id]);
        let is_required = place.level.is_some() && !place.optional;
        let fault = match playthrough.unmet_prerequisite(world, id) {
            _ if !joined.equiv(world.start.0, id.0) => {
                format!("no road leads from `{start}` to `{}`", place.id)
            }
            _ if !is_required => continue,
            _ if !playthrough.locations.contains(&id) => {
                format!("every road to `{}` stays locked", place.id)
            }
            Some(first) => format!(
                "`{}` comes after `{}`, which cannot be cleared first",
                place.id, world[first].id
            ),
            None => continue,
        };
        let so = if is_required {
            ", so the world cannot be won"
        } else {
            ""
        };
        report.warning(format!("locations.{}", id.0), format!("{fault}{so}"));
    }
}

/// Warns of each hero that one of the maker's levels has and the world's party lacks. The game's
/// own levels are meant for any party.
fn check_heroes(world: &WorldMap, door_levels: &DoorLevels, report: &mut Report) {
    let levels = world.levels.iter().chain(door_levels.iter());
    for (name, level) in levels.filter(|(name, _)| !is_builtin(name.as_ref())) {
        let mut left_out: Vec<_> = level
            .own_party()
            .map(|hero| hero.character.kind.as_str())
            .collect();
        for kind in &world.party {
            if let Some(i) = left_out.iter().position(|&other| other == kind.as_str()) {
                left_out.remove(i);
            }
        }
        if !left_out.is_empty() {
            let kinds = left_out.join("`, `");
            report.warning(
                "party",
                format!("the world's `party` leaves out a hero of the level `{name}`: `{kinds}`"),
            );
        }
    }
}

/// Warns of each event that nothing leads to, and of each flag that a choice waits for in vain.
fn check_events(world: &WorldMap, flags: &FlagSources, report: &mut Report) {
    let on_roads = world
        .roads
        .iter()
        .flat_map(|road| &road.encounters)
        .filter_map(|it| it.event);
    let placed: BTreeSet<_> = on_roads
        .chain(world.locations.iter().filter_map(|it| it.event))
        .collect();
    for (i, event) in world.events.iter().enumerate() {
        if !placed.contains(&i) {
            report.warning(
                format!("events.{i}.id"),
                "no road or location has this event",
            );
        }
        for (j, choice) in event.choices.iter().enumerate() {
            for (k, (flag, _)) in choice.when.terms().enumerate() {
                flags.check(
                    flag,
                    &BTreeSet::new(),
                    &format!("events.{i}.choices.{j}.when.{k}"),
                    report,
                );
            }
        }
    }
}
