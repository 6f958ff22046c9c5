//! Flags that nothing sets.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{
    Flag, Flags, Id, Level, LoadedScenario, NeighbourFlags, Report, RoadAction, Scenario, unknown,
};

/// The story flags that some deed sets, whether or not it can be reached.
pub(super) struct FlagSources {
    in_scenario: BTreeSet<Id<Flag>>,
    /// The flags that a world's events set, or that a level played by itself waits for and only a level beside it sets.
    pub from_elsewhere: BTreeSet<Id<Flag>>,
}

impl FlagSources {
    pub fn of(
        loaded: &LoadedScenario,
        levels: &[&Arc<Level>],
        neighbours: &mut NeighbourFlags,
    ) -> Self {
        let in_scenario: BTreeSet<_> = levels
            .iter()
            .flat_map(|level| level.origin.file.flags_set())
            .cloned()
            .collect();
        let mut from_elsewhere = set_by_events(&loaded.scenario);
        for level in levels
            .iter()
            .filter(|_| matches!(loaded.scenario, Scenario::Level(_)))
        {
            let switched = switched_flags(level);
            let terms = level
                .origin
                .file
                .conditions()
                .flat_map(|(_, flags)| flags.terms());
            let awaited = terms
                .filter(|(flag, _)| !switched.contains(flag))
                .map(|(flag, _)| Id::from(flag));
            from_elsewhere.extend(awaited.filter(|flag| {
                !in_scenario.contains(flag) && neighbours.set_beside(&loaded.origin).contains(flag)
            }));
        }
        Self {
            in_scenario,
            from_elsewhere,
        }
    }

    /// Warns of `flag` unless a deed sets it or it is among `switched`. Returns whether it is set.
    pub fn check(
        &self,
        flag: &str,
        switched: &BTreeSet<&str>,
        path: &str,
        report: &mut Report,
    ) -> bool {
        let is_set = self.is_set(flag, switched);
        if !is_set && !report.is_full() {
            let known = self
                .in_scenario
                .iter()
                .map(Id::as_str)
                .chain(switched.iter().copied());
            let known: BTreeSet<_> = known.collect();
            report.warning(
                path,
                format!("nothing sets this: {}", unknown("flag", flag, known)),
            );
        }
        is_set
    }

    /// Whether something sets each flag that `when` names.
    pub fn are_all_set(&self, when: &Flags, switched: &BTreeSet<&str>) -> bool {
        when.terms().all(|(flag, _)| self.is_set(flag, switched))
    }

    fn is_set(&self, flag: &str, switched: &BTreeSet<&str>) -> bool {
        let id = flag.into();
        switched.contains(flag)
            || self.in_scenario.contains(&id)
            || self.from_elsewhere.contains(&id)
    }
}

/// Returns the flags that a level's levers, plates and braziers hold.
pub(super) fn switched_flags(level: &Level) -> BTreeSet<&str> {
    let switches = level.things.iter().filter_map(|thing| thing.is.sets());
    switches.map(Id::as_str).collect()
}

fn set_by_events(scenario: &Scenario) -> BTreeSet<Id<Flag>> {
    let Scenario::World(world) = scenario else {
        return BTreeSet::new();
    };
    let actions = world
        .events
        .iter()
        .flat_map(|event| &event.choices)
        .flat_map(|choice| &choice.deeds);
    actions
        .filter_map(|action| {
            if let RoadAction::Set(flag) = action {
                Some(flag.clone())
            } else {
                None
            }
        })
        .collect()
}
