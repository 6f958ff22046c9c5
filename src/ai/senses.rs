//! What the horde sees and hears.
//!
//! Of an unaware pack only the leader looks. Of an alert one, so do the few who are nearest to a hero.
//! Whoever sees a hero cries out, and the packs that hear it know as much.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::Effort;
use super::polling_station::PollingStation;
use crate::content::{Content, Rulebook};
use crate::debug_draw::{ORANGE, RED, Shape, debug_draw};
use crate::grid::{Cell, disc};
use crate::step::Queue;
use crate::tactics::{Battlefield, Outcome, Phase, Resolver, Sighting, Unit, UnitId};

/// Besides its leader.
const LOOKOUTS_PER_PACK: usize = 4;

pub(super) fn look(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut effort: ResMut<Effort>,
    mut outcomes: ResMut<Queue<Outcome>>,
) {
    // In the party's phase nothing but a waking may change, or a move could not be undone.
    let alert_ones_look = matches!(field.phase, Phase::Live | Phase::HordeAdvances);
    let is_curious =
        |leader: &Unit| !leader.alert || (alert_ones_look && leader.sighting.is_some());
    let mut packs: BTreeMap<UnitId, Option<Cell>> = field
        .enemies()
        .filter(|unit| unit.is_leader() && is_curious(unit))
        .map(|leader| (leader.id, None))
        .collect();
    if packs.is_empty() {
        return;
    }

    let station = PollingStation::of_heroes(&field);
    let lookouts = lookouts(&field, &content, &station, alert_ones_look);
    let mut cries = touches(&field);
    cries.extend(lookouts.into_iter().filter_map(|lookout| {
        let mut heroes = station.heroes_near(lookout.cell(), lookout.brain(&content).sight);
        let hero = heroes.find(|&hero| {
            effort.sight_checks += 1;
            field.grid.in_sight(lookout.part_nearest(hero), hero)
        })?;
        debug_draw!(
            Sight,
            Shape::arrow((lookout.position(), 1.0), (hero.centre(), 1.0))
                .color(RED)
                .seconds(0.2)
        );
        Some((lookout, hero))
    }));
    let range = content.tuning().senses.alarm_range;
    for &(crier, hero) in &cries {
        packs
            .entry(crier.leader)
            .and_modify(|seen| *seen = seen.or(Some(hero)));
    }
    for (crier, hero) in cries {
        for hearer in disc(crier.cell(), range).filter_map(|cell| field.unit_at(cell)) {
            if let Some(seen @ None) = packs.get_mut(&hearer.leader)
                && field.grid.in_sight(crier.cell(), hearer.cell())
            {
                debug_draw!(
                    Sight,
                    Shape::arrow((crier.position(), 1.0), (hearer.position(), 1.0))
                        .color(ORANGE)
                        .seconds(2.0)
                );
                *seen = Some(hero);
            }
        }
    }

    packs.retain(|&leader, seen| seen.is_some() || field[leader].alert);
    for (leader, seen) in packs {
        let was_alert = field[leader].alert;
        let mut resolver = Resolver::new(&mut field, &content);
        if was_alert {
            resolver.keep_watch(leader, seen);
        } else {
            resolver.wake_pack(leader, seen.map(Sighting::of));
        }
        outcomes.extend(resolver.finish());
    }
}

/// The enemies that a hero stands right next to, each with that hero's cell.
fn touches(field: &Battlefield) -> Vec<(&Unit, Cell)> {
    let beside = |hero: Cell| {
        disc(hero, 1)
            .filter(move |&cell| field.grid.would_step(cell, hero))
            .filter_map(move |cell| Some((field.unit_at(cell)?, hero)))
    };
    let touched = field.heroes().map(Unit::cell).flat_map(beside);
    touched
        .filter(|(unit, _)| field[unit.leader].is_leader())
        .collect()
}

/// Those with a hero in range who take the trouble to look.
fn lookouts<'a>(
    field: &'a Battlefield,
    content: &Content,
    station: &PollingStation,
    alert_ones_look: bool,
) -> Vec<&'a Unit> {
    let looks = |unit: &&Unit| {
        if unit.alert {
            alert_ones_look
        } else {
            unit.is_leader()
        }
    };
    let mut near: Vec<_> = field
        .enemies()
        .filter(looks)
        .filter_map(|unit| {
            let hero = station
                .heroes_near(unit.cell(), unit.brain(content).sight)
                .next()?;
            Some((
                (
                    unit.leader,
                    !unit.is_leader(),
                    unit.cell().distance_squared(hero),
                ),
                unit,
            ))
        })
        .collect();
    near.sort_by_key(|&(rank, _)| rank);
    near.chunk_by(|(_, a), (_, b)| a.leader == b.leader)
        .flat_map(|pack| pack.iter().take(1 + LOOKOUTS_PER_PACK))
        .map(|&(_, unit)| unit)
        .collect()
}
