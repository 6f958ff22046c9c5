//! What wakes a dormant pack: its leader seeing a hero, or a hero walking right up to any of it.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::Effort;
use super::polling_station::PollingStation;
use crate::content::Rulebook;
use crate::step::Queue;
use crate::tactics::{Battlefield, Outcome, Resolver};

pub(super) fn wake_packs(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut effort: ResMut<Effort>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    let station = PollingStation::of(&field);
    let mut woken = BTreeSet::new();
    for sleeper in field.enemies().filter(|unit| !unit.alert) {
        let at = sleeper.cell();
        let touched = sleeper.body().any(|part| {
            station
                .heroes_near(part, 1)
                .any(|hero| field.grid.would_step(part, hero))
        });
        let looks = content.units[&sleeper.kind]
            .brain
            .as_ref()
            .filter(|_| sleeper.is_leader());
        let sees = looks.is_some_and(|brain| {
            station.heroes_near(at, brain.sight).any(|hero| {
                effort.sight_checks += 1;
                field.grid.in_sight(at, hero)
            })
        });
        if touched || sees {
            woken.insert(sleeper.leader);
        }
    }
    for leader in woken {
        let mut resolver = Resolver::new(&mut field, &content);
        resolver.wake_pack(leader);
        outcomes.extend(resolver.finish());
    }
}
