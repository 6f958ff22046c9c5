//! Warnings that need the rules: what a level or a world holds that can never be reached.

mod level;
mod reach;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::campaign::{Hero, visitors};
use crate::content::{Diagnostics, Loaded, Report, Scenario, WorldMap};
use crate::overworld::Atlas;

pub(crate) fn check(loaded: &Loaded, diagnostics: &mut Diagnostics) {
    let content = &loaded.content;
    match &loaded.scenario {
        Scenario::Level(level) => level::check(level, &level.party, content, diagnostics),
        Scenario::World(world) => {
            check_roads(&Atlas::new(world.clone()), diagnostics);
            let party: Vec<_> = world
                .party
                .iter()
                .map(|kind| Hero::new(kind, content))
                .collect();
            for level in world.levels.values() {
                level::check(
                    level,
                    &visitors(level, &party, content),
                    content,
                    diagnostics,
                );
            }
        }
    }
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
