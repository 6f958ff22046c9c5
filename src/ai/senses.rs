//! What the horde sees and hears.
//!
//! In an unaware pack only the leader looks. In an alert one, so does any member with a hero in
//! range. An enemy that sees a hero raises the alarm, and the packs that hear it learn where the
//! hero is.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::AiCounters;
use super::crowd::path_cache::PathCache;
use super::danger::{can_get_at_a_hero, has_a_shot};
use super::polling_station::PollingStation;
use crate::content::GameContent;
use crate::debug_draw::{DebugShape, ORANGE, RED, debug_draw};
use crate::grid::{Cell, disc};
use crate::tactics::{Battlefield, Outcome, Phase, Resolver, Sighting, Unit, UnitId};

pub(super) fn update_senses(
    mut field: ResMut<Battlefield>,
    content: Res<GameContent>,
    mut counters: ResMut<AiCounters>,
    mut path_cache: ResMut<PathCache>,
    mut outcomes: MessageWriter<Outcome>,
) {
    // In the party's phase only waking may change the state, or a move could not be undone.
    let alert_ones_look = matches!(field.phase, Phase::Live | Phase::HordeAdvances);
    let should_look =
        |leader: &Unit| !leader.alert || (alert_ones_look && leader.sighting.is_some());
    let mut packs: BTreeMap<UnitId, Option<Cell>> = field
        .enemies()
        .filter(|unit| unit.is_leader() && should_look(unit) && unit.brain(&content).is_some())
        .map(|leader| (leader.id, None))
        .collect();
    if packs.is_empty() {
        return;
    }

    let station = PollingStation::of_heroes(&field);
    let looks = |unit: &&Unit| {
        if unit.alert {
            alert_ones_look
        } else {
            unit.is_leader()
        }
    };
    let mut alarms = adjacent_enemies(&field);
    alarms.extend(field.enemies().filter(looks).filter_map(|lookout| {
        let sight = lookout.sight(&content);
        let mut heroes = station.heroes_near(lookout, sight);
        let hero = heroes.find(|&hero| {
            counters.sight_checks += 1;
            lookout.sees(&field.grid, hero, sight)
        })?;
        debug_draw!(
            Sight,
            DebugShape::line(lookout.position(), hero)
                .color(RED)
                .seconds(0.2)
        );
        Some((lookout, hero))
    }));
    let range = content.tuning().senses.alarm_range;
    for &(spotter, hero) in &alarms {
        packs
            .entry(spotter.leader)
            .and_modify(|seen| *seen = seen.or(Some(hero)));
    }
    let anyone_to_tell = packs.values().any(Option::is_none);
    for (spotter, hero) in alarms.into_iter().filter(|_| anyone_to_tell) {
        for hearer in disc(spotter.cell(), range).filter_map(|cell| field.unit_at(cell)) {
            if let Some(seen @ None) = packs.get_mut(&hearer.leader)
                && field.grid.in_sight(spotter.cell(), hearer.cell())
            {
                debug_draw!(
                    Sight,
                    DebugShape::arrow(spotter.position(), hearer.position())
                        .color(ORANGE)
                        .seconds(2.0)
                );
                *seen = Some(hero);
            }
        }
    }

    packs.retain(|&leader, seen| {
        let mut could_fight = || {
            let mut pack = field.pack(leader);
            pack.any(|unit| {
                can_get_at_a_hero(&field, &content, &mut path_cache, unit)
                    || has_a_shot(&field, &content, unit)
            })
        };
        field[leader].alert || (seen.is_some() && (!field[leader].is_resigned || could_fight()))
    });
    for (leader, seen) in packs {
        let was_alert = field[leader].alert;
        let mut resolver = Resolver::new(&mut field, &content);
        if was_alert {
            resolver.update_sighting(leader, seen);
        } else {
            resolver.wake_pack(leader, seen.map(Sighting::of));
        }
        outcomes.write_batch(resolver.finish());
    }
}

/// The enemies that a hero stands right next to, each with that hero's cell.
fn adjacent_enemies(field: &Battlefield) -> Vec<(&Unit, Cell)> {
    let beside = |hero: Cell| {
        disc(hero, 1)
            .filter(move |&cell| field.grid.would_step(cell, hero))
            .filter_map(move |cell| Some((field.unit_at(cell)?, hero)))
    };
    let touched = field.defender_cells_this_step().flat_map(beside);
    touched
        .filter(|(unit, _)| field[unit.leader].is_leader())
        .collect()
}
