//! Who leads whom. Only this module writes a unit's `leader` and `banner`.
//!
//! Both are kept in the [`Battlefield`], not on entities, because a banner's fall is a rule that a
//! preview must show.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::polling_station::PollingStation;
use crate::content::{Content, Rulebook};
use crate::step::Queue;
use crate::tactics::{Battlefield, Outcome, Resolver, UnitId};

/// Forms the packs of a battle that has not begun.
pub(crate) fn muster(field: &mut Battlefield, content: &Content) {
    let enemies: Vec<_> = field.enemies().map(|unit| unit.id).collect();
    form_packs(field, content, &enemies);
}

/// A wave lands as the round ends, so that the party has its turn before the wave has one.
pub(super) fn bring_waves(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    if field.announced_waves().next().is_some() {
        let newcomers = field.land_waves(&content);
        form_packs(&mut field, &content, &newcomers);
        outcomes.push_back(Outcome::Arrived(
            newcomers.into_iter().map(|id| field[id].clone()).collect(),
        ));
    }
}

/// Those who have just spawned choose leaders among themselves, and each leader gets a banner.
fn form_packs(field: &mut Battlefield, content: &Content, newcomers: &[UnitId]) {
    elect(field, content, &mut PollingStation::default(), newcomers);

    let units = || newcomers.iter().map(|&id| &field[id]);
    let followed: BTreeSet<_> = units()
        .filter(|unit| !unit.is_leader())
        .map(|unit| unit.leader)
        .collect();
    let alert: BTreeSet<_> = units()
        .filter(|unit| unit.alert)
        .map(|unit| unit.leader)
        .collect();
    for &id in newcomers {
        // A pack walks the first patrol that any of it was given.
        let (leader, patrol) = (field[id].leader, field[id].patrol.take());
        field[leader].patrol = field[leader].patrol.take().or(patrol);
        let unit = &mut field[id];
        unit.alert = alert.contains(&unit.leader);
        unit.banner = unit.is_leader();
        if followed.contains(&id) {
            unit.max_health += content.tuning().packs.bearer_health;
            unit.health = unit.max_health;
        }
    }
}

/// The followers of a fallen leader choose again. A leader chosen now has no banner.
pub(super) fn replace_fallen(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    let orphans: Vec<_> = field
        .enemies()
        .filter(|unit| !field[unit.leader].is_standing())
        .map(|unit| unit.id)
        .collect();
    if orphans.is_empty() {
        return;
    }
    let mut station = PollingStation::of_leaders(&field);
    elect(&mut field, &content, &mut station, &orphans);

    // They are engaged, and rouse any sleeping pack that they join.
    let joined: BTreeSet<_> = orphans.iter().map(|&id| field[id].leader).collect();
    let mut resolver = Resolver::new(&mut field, &content);
    for leader in joined {
        resolver.wake_pack(leader, None);
    }
    outcomes.extend(resolver.finish());
}

fn elect(
    field: &mut Battlefield,
    content: &Content,
    station: &mut PollingStation,
    voters: &[UnitId],
) {
    let range = content.tuning().packs.leader_range;
    for &id in voters {
        let leader = station.nearest_leader(&field.grid, field[id].cell(), range);
        field[id].leader = leader.unwrap_or(id);
        if leader.is_none() {
            station.register(&field[id]);
        }
    }
}
