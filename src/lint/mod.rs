//! Warnings that need the rules: what a level or a world holds that can never be reached.

mod level;
mod reachability;
mod script;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::campaign::Hero;
use crate::content::{Diagnostics, LoadedScenario, Report, Scenario, WorldMap};
use crate::grid::Cell;
use crate::overworld::Atlas;

pub(crate) fn check(loaded: &LoadedScenario, diagnostics: &mut Diagnostics) {
    let content = &loaded.content;
    let mut levels = loaded.scenario.levels();
    levels.extend(loaded.door_levels.values().cloned());
    let mut seen = BTreeSet::new();
    levels.retain(|level| seen.insert(level.origin.source.name.clone()));

    // Whatever is taught anywhere may have been learnt by the time that it is needed.
    let taught: Vec<_> = levels
        .iter()
        .flat_map(|level| script::taught_skills(level))
        .collect();
    let party: Vec<_> = match &loaded.scenario {
        Scenario::Level(level) => level.party.clone(),
        Scenario::World(world) => {
            check_roads(&Atlas::new(world.clone()), diagnostics);
            let heroes =
                Hero::party_of(world, content.difficulty_scale(loaded.difficulty), content);
            heroes
                .iter()
                .map(|hero| hero.spawn(Cell::default(), content))
                .collect()
        }
    };
    for (i, level) in levels.iter().enumerate() {
        let mut party = party.clone();
        for hero in &mut party {
            let kind = &content.units[&hero.kind];
            hero.skills
                .extend(taught.iter().filter(|skill| kind.may_learn(skill)).cloned());
        }
        if i > 0 || matches!(loaded.scenario, Scenario::World(_)) {
            let cells = level.party_cells(party.len(), None);
            party
                .iter_mut()
                .zip(cells)
                .for_each(|(hero, cell)| hero.cell = cell);
        }
        let doors = levels.iter().flat_map(|other| other.doors());
        let arrivals: Vec<_> = doors
            .filter(|&(_, name, _)| loaded.door_levels[name].is(level))
            .filter_map(|(.., arrival)| arrival)
            .collect();
        level::check(level, &party, &arrivals, content, diagnostics);
    }
    script::check(&loaded.scenario, &levels, diagnostics);
}

fn check_roads(atlas: &Atlas, diagnostics: &mut Diagnostics) {
    let world: &WorldMap = &atlas.world;
    let (mut reached, mut open) = (BTreeSet::from([world.start]), vec![world.start]);
    while let Some(here) = open.pop() {
        let ends = atlas.legs_from(here).map(|leg| atlas.end_of(leg));
        open.extend(ends.filter(|&end| reached.insert(end)));
    }
    let mut report = Report::default();
    for id in world.location_ids().filter(|id| !reached.contains(id)) {
        let (start, place) = (&world[world.start].id, &world[id]);
        let so = if place.level.is_some() {
            ", so the world cannot be won"
        } else {
            ""
        };
        let message = format!("no road leads from `{start}` to `{}`{so}", place.id);
        report.warning(format!("locations.{}", id.0), message);
    }
    report.finish(&world.source, diagnostics);
}
