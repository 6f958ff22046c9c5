//! Turns the horde's intents into orders, which go through the same check as the player's.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::slots::Slot;
use super::{Effort, Mind};
use crate::content::{Intent, Rulebook, Side};
use crate::grid::{Cell, Cost, CostMap, Mover, Search};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Unit, UnitId, apply, slots_around};

pub(super) fn act(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    mut effort: ResMut<Effort>,
    mut outcomes: ResMut<Queue<Outcome>>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
) {
    let mut horde: Vec<_> = minds
        .iter()
        .map(|(&id, mind, slot)| (id, mind.intent, slot))
        .collect();
    horde.sort_unstable_by_key(|&(id, ..)| id);
    // An earlier blow can spoil a later one, by felling or moving its hero. That one is let go.
    let mut obey = |field: &mut Battlefield, order: BattleOrder| {
        apply(field, &content, Side::Enemy, &order)
            .map(|results| outcomes.extend(results))
            .is_ok()
    };

    if field.phase == Phase::HordeStrikes {
        for (unit, intent, slot) in horde {
            let (Intent::Attack, Some(slot)) = (intent, slot) else {
                continue;
            };
            let (aim, skills) = (field[slot.hero].cell(), field[unit].skills.clone());
            skills.into_iter().any(|skill| {
                obey(
                    &mut field,
                    BattleOrder::UseSkill {
                        unit,
                        skill: skill.id,
                        aim,
                    },
                )
            });
        }
        return;
    }

    horde.retain(|&(id, ..)| field[id].may_move(&content).is_ok());
    let mut holders: Vec<_> = horde
        .iter()
        .filter(|(_, intent, _)| *intent == Intent::GoToSlot)
        .filter_map(|&(id, _, slot)| Some((id, slot?.way.as_ref()?)))
        .collect();
    holders.sort_by_key(|(_, way)| way.turn);
    for (id, way) in holders {
        if let Some(order) = best_move(&field, &field[id], |cell| way.costs.get(cell)) {
            obey(&mut field, order);
        }
    }

    let straight = Cost(field.grid.rules().straight);
    let mut crowd: Vec<(UnitId, Cost)> = horde
        .iter()
        .filter_map(|&(id, intent, _)| match intent {
            Intent::ComeCloser => Some((id, Cost::ZERO)),
            Intent::KeepBack { cells } => Some((id, straight * cells)),
            Intent::Attack | Intent::GoToSlot | Intent::Wait => None,
        })
        .collect();
    let approaches = approaches(&field, &crowd, &mut effort);
    // Those who keep back take their places first. The rest go from the front, and so leave no gaps.
    crowd.sort_by_cached_key(|&(id, kept)| {
        (
            kept == Cost::ZERO,
            approaches[&field[id].mover].get(field[id].cell()),
        )
    });
    for (id, kept) in crowd {
        let costs = &approaches[&field[id].mover];
        let badness = |cell| {
            costs
                .get(cell)
                .map(|cost| (kept.0.saturating_sub(cost.0), cost))
        };
        if let Some(order) = best_move(&field, &field[id], badness) {
            obey(&mut field, order);
        }
    }
}

/// The cost of getting to the party: one search for each sort of mover, however large the crowd.
fn approaches(
    field: &Battlefield,
    crowd: &[(UnitId, Cost)],
    effort: &mut Effort,
) -> BTreeMap<Mover, CostMap> {
    let mut searches = BTreeMap::new();
    for &(id, kept) in crowd {
        let unit = &field[id];
        let search = searches.entry(unit.mover).or_insert_with(|| {
            effort.path_searches += 1;
            let goals = field.heroes().flat_map(|hero| {
                slots_around(field, hero)
                    .map(|(cell, _)| (cell, field.grid.open_cost(cell - hero.cell())))
            });
            Search::towards(field.ground(Side::Enemy, unit.mover), goals)
        });
        // One that is too close needs costs for the cells behind it as well.
        if search.settle(unit.cell()).is_some_and(|cost| cost < kept) {
            search.find(|&(_, cost)| cost > kept * 2);
        }
    }
    searches
        .into_iter()
        .map(|(mover, search)| (mover, search.into_costs()))
        .collect()
}

/// The move to the least bad cell in range. Staying wins a tie, so a crowd comes to rest.
fn best_move<Badness: Ord>(
    field: &Battlefield,
    unit: &Unit,
    badness: impl Fn(Cell) -> Option<Badness>,
) -> Option<BattleOrder> {
    badness(unit.cell())?;
    let (_, _, best) = field
        .destinations(unit)
        .into_iter()
        .filter_map(|(cell, cost)| Some((badness(cell)?, cost, cell)))
        .min()?;
    (best != unit.cell()).then(|| BattleOrder::Move {
        unit: unit.id,
        via: vec![best],
    })
}
