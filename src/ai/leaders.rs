//! Packs: who leads whom, and who carries a banner.
//!
//! This module elects every leader and hands out every banner. Two rules in `tactics` also write
//! these fields: summoned and grown enemies join an existing pack, and a victory takes the banners
//! away. Both fields are kept in the [`Battlefield`], not on entities, because a banner's fall is a
//! rule that a preview must show.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::polling_station::PollingStation;
use crate::content::{Content, GameContent};
use crate::tactics::{Battlefield, Outcome, Resolver, UnitId};

/// Forms the packs of a battle that has not begun.
pub(crate) fn form_initial_packs(field: &mut Battlefield, content: &Content) {
    let enemies: Vec<_> = field.enemies().map(|unit| unit.id).collect();
    form_packs(field, content, &enemies);
}

/// Spawns the announced waves as the round ends, so that the party has its turn before the wave has
/// one.
pub(super) fn spawn_due_waves(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut outcomes: MessageWriter<Outcome>,
) {
    if field.announced_waves().next().is_some() {
        let [waves, streams] = field.spawn_waves(&content);
        form_packs(&mut field, &content, &waves);
        elect(
            &mut field,
            &content,
            &mut PollingStation::default(),
            &streams,
        );
        let newcomers = waves.into_iter().chain(streams);
        outcomes.write(Outcome::Spawned(
            newcomers.map(|id| field[id].clone()).collect(),
        ));
    }
}

/// Lets newly spawned enemies elect leaders among themselves, and gives each leader a banner.
/// An enemy with no brain, such as a totem, joins no pack.
fn form_packs(field: &mut Battlefield, content: &Content, newcomers: &[UnitId]) {
    let newcomers: Vec<_> = newcomers
        .iter()
        .copied()
        .filter(|&id| field[id].brain(content).is_some())
        .collect();
    let newcomers = newcomers.as_slice();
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
        // A pack walks the first patrol that any of its members was given.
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

/// Lets the followers of a dead leader elect another. A leader elected now has no banner.
pub(super) fn replace_dead_leaders(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut outcomes: MessageWriter<Outcome>,
) {
    let orphans: Vec<_> = field
        .enemies()
        .filter(|unit| !field[unit.leader].is_alive())
        .map(|unit| unit.id)
        .collect();
    if orphans.is_empty() {
        return;
    }
    let mut station = PollingStation::of_leaders(&field, &content);
    elect(&mut field, &content, &mut station, &orphans);

    // The orphans are engaged, and wake any sleeping pack that they join.
    let joined: BTreeSet<_> = orphans.iter().map(|&id| field[id].leader).collect();
    let mut resolver = Resolver::new(&mut field, &content);
    for leader in joined {
        resolver.wake_pack(leader, None);
    }
    outcomes.write_batch(resolver.finish());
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
