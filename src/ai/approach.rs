//! The way to the party: one search for each sort of mover, shared by the whole horde.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::Effort;
use crate::content::Side;
use crate::grid::{Cell, Cost, CostMap, Mover, Search};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, slots_around};

/// Steps from the party that are always surveyed, so that one who is too close can back away.
const LEAST_SURVEYED: u32 = 12;

#[derive(Resource, Default)]
pub(super) struct Approach {
    costs: BTreeMap<Mover, CostMap>,
    /// The leaders of the packs in which someone has a way to a hero.
    connected: BTreeSet<UnitId>,
}

impl Approach {
    /// What it would cost `unit` to get from `cell` to the party.
    pub fn cost(&self, unit: &Unit, cell: Cell) -> Option<Cost> {
        self.costs.get(&unit.mover)?.get(cell)
    }

    pub fn is_cut_off(&self, unit: &Unit) -> bool {
        !self.connected.contains(&unit.leader)
    }
}

pub(super) fn survey(
    field: Res<Battlefield>,
    mut approach: ResMut<Approach>,
    mut effort: ResMut<Effort>,
) {
    if field.phase != Phase::HordeAdvances {
        return;
    }
    let mut searches = BTreeMap::new();
    approach.connected.clear();
    for unit in field.enemies().filter(|unit| unit.alert) {
        let search = searches.entry(unit.mover).or_insert_with(|| {
            effort.path_searches += 1;
            let goals = field.heroes().flat_map(|hero| {
                slots_around(&field, hero)
                    .map(|(cell, _)| (cell, field.grid.open_cost(cell - hero.cell())))
            });
            let mut search = Search::towards(field.ground(Side::Enemy, unit.mover), goals);
            search.find(|&(_, cost)| cost > Cost(field.grid.rules().straight) * LEAST_SURVEYED);
            search
        });
        if search.settle(unit.cell()).is_some() {
            approach.connected.insert(unit.leader);
        }
    }
    approach.costs = searches
        .into_iter()
        .map(|(mover, search)| (mover, search.into_costs()))
        .collect();
}
