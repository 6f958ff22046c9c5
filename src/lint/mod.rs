//! Warnings that need the rules: what a level or a world holds that can never be reached or won.

mod dialogue;
mod joins;
mod level;
mod objectives;
mod playthrough;
mod script;
#[cfg(test)]
mod tests;
mod trees;
mod world;

pub(crate) use trees::{allied_kinds, check_trees};

use std::sync::Arc;

use self::playthrough::Playthrough;
use crate::content::{Diagnostics, LoadedScenario, NeighbourFlags, Scenario};

pub(crate) fn check(loaded: &LoadedScenario, diagnostics: &mut Diagnostics) {
    check_among(loaded, &mut NeighbourFlags::default(), diagnostics);
}

/// Checks one of many scenarios, which share what has been read of their `neighbours`.
pub(crate) fn check_among(
    loaded: &LoadedScenario,
    neighbours: &mut NeighbourFlags,
    diagnostics: &mut Diagnostics,
) {
    let levels = loaded.levels();
    for level in &levels {
        joins::check(level, &loaded.door_levels, diagnostics);
    }
    let flags = script::FlagSources::of(loaded, &levels, neighbours);
    let mut playthrough = Playthrough::new(loaded, flags.from_elsewhere.clone());
    if let Scenario::World(world) = &loaded.scenario {
        world::check(
            world,
            &loaded.door_levels,
            &playthrough,
            &flags,
            diagnostics,
        );
    }

    // A level that cannot be entered has had its warning. It is then entered all the same, and
    // last, so that the flags that it sets hide no fault of the others.
    let (entered, shut): (Vec<&Arc<_>>, Vec<_>) = levels
        .into_iter()
        .partition(|level| playthrough.has_entered(level));
    for level in entered {
        level::check(level, &playthrough, &flags, &loaded.content, diagnostics);
    }
    playthrough.force_entry(&shut);
    for level in shut {
        level::check(level, &playthrough, &flags, &loaded.content, diagnostics);
    }
}
