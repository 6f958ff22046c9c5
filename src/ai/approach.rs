//! The way to the party: one search for each sort of mover, shared by the whole horde.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::Effort;
use crate::content::{Content, Reach, Rulebook, Side};
use crate::grid::{Cell, Cost, CostMap, Mover, Search};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, slots_around};

/// Steps from the party that are always surveyed, so that one who is too close can back away.
const LEAST_SURVEYED: u32 = 12;

/// A mover, and whether the outer slots are any use to it.
type Sort = (Mover, bool);

#[derive(Resource, Default)]
pub(super) struct Approach {
    costs: BTreeMap<Sort, CostMap>,
    /// The leaders of the packs in which someone has a way to a hero.
    connected: BTreeSet<UnitId>,
    outer_slots: BTreeSet<Cell>,
}

impl Approach {
    /// What it would cost `unit` to get from each cell to the party.
    pub fn costs(&self, unit: &Unit, content: &Content) -> Option<&CostMap> {
        self.costs.get(&sort_of(unit, content))
    }

    pub fn is_cut_off(&self, unit: &Unit) -> bool {
        !self.connected.contains(&unit.leader)
    }

    /// Whether on `cell` it would keep a longer reach than its own out of a slot.
    pub fn is_in_the_way(&self, unit: &Unit, content: &Content, cell: Cell) -> bool {
        self.outer_slots.contains(&cell) && !sort_of(unit, content).1
    }
}

fn sort_of(unit: &Unit, content: &Content) -> Sort {
    (unit.mover, unit.reach(content) != Some(Reach::Short))
}

pub(super) fn survey(
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    mut approach: ResMut<Approach>,
    mut effort: ResMut<Effort>,
) {
    if field.phase != Phase::HordeAdvances {
        return;
    }
    let slots: Vec<(Cell, Reach, Cost)> = field
        .heroes()
        .flat_map(|hero| {
            slots_around(&field, hero)
                .map(|(cell, reach)| (cell, reach, field.grid.open_cost(cell - hero.cell())))
        })
        .collect();
    let outer = slots.iter().filter(|&&(cell, ..)| {
        slots
            .iter()
            .all(|&(other, reach, _)| other != cell || reach == Reach::Long)
    });
    approach.outer_slots = outer.map(|&(cell, ..)| cell).collect();

    let mut searches = BTreeMap::new();
    approach.connected.clear();
    for unit in field.enemies().filter(|unit| unit.alert) {
        let search =
            searches
                .entry(sort_of(unit, &content))
                .or_insert_with_key(|&(mover, uses_outer)| {
                    effort.path_searches += 1;
                    let useful = slots
                        .iter()
                        .filter(|&&(_, reach, _)| uses_outer || reach == Reach::Short);
                    // A large body is at a slot when any part of it is.
                    let corners = useful.flat_map(|&(cell, _, cost)| {
                        (cell + IVec2::splat(1 - i32::from(mover.size)))
                            .body(mover.size)
                            .map(move |corner| (corner, cost))
                    });
                    let goals = corners.filter(|&(corner, _)| field.grid.carries(corner, mover));
                    let mut search = Search::towards(field.ground(Side::Enemy, mover), goals);
                    search.find(|&(_, cost)| {
                        cost > Cost(field.grid.rules().straight) * LEAST_SURVEYED
                    });
                    search
                });
        if search.settle(unit.cell()).is_some() {
            approach.connected.insert(unit.leader);
        }
    }
    approach.costs = searches
        .into_iter()
        .map(|(sort, search)| (sort, search.into_costs()))
        .collect();
}
