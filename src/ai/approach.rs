//! The way to the party: one search for each sort of mover, shared by the whole horde.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::Effort;
use super::surveys::Surveys;
use crate::content::{Content, Reach, Rulebook, Side};
use crate::grid::{Cell, CellMap, Cost, CostMap, Mover, Search};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, slots_around};

/// Steps from the party that are always surveyed, so that one who is too close can back away.
const LEAST_SURVEYED: u32 = 12;

/// Steps beyond the last enemy that are surveyed on the live clock, for the way round the crowd.
pub(super) const RIM: u32 = 3;

/// A mover, and whether its reach is too short for the outer slots.
pub(super) type Sort = (Mover, bool);

#[derive(Resource, Default)]
pub(super) struct Approach {
    costs: BTreeMap<Sort, CostMap>,
    /// The leaders of the packs in which someone has a way to a hero.
    connected: BTreeSet<UnitId>,
    /// Each with the least reach that it takes to strike someone from it.
    slots: CellMap<Reach>,
}

impl Approach {
    /// What it would cost `unit` to get from each cell to the party, and whether its reach is short.
    pub fn costs(&self, unit: &Unit, content: &Content) -> Option<(&CostMap, bool)> {
        let sort = sort_of(unit, content);
        Some((self.costs.get(&sort)?, sort.1))
    }

    pub fn is_cut_off(&self, unit: &Unit) -> bool {
        !self.connected.contains(&unit.leader)
    }

    /// A short reach on such a cell would keep a longer one out of it.
    pub fn is_outer_slot(&self, cell: Cell) -> bool {
        self.slots.get(cell) == Some(Reach::Long)
    }

    pub fn is_slot(&self, cell: Cell) -> bool {
        self.slots.get(cell).is_some()
    }

    /// Whether a hero is within `cells`, and a free neighbouring cell is farther off and still sees it.
    pub fn can_back_away(
        &self,
        field: &Battlefield,
        content: &Content,
        unit: &Unit,
        cells: u32,
    ) -> bool {
        let at = unit.cell();
        let near = field
            .heroes()
            .find(|hero| field.grid.is_around(at, cells, hero.cell()));
        let (Some(hero), Some((costs, _)), Ok(())) =
            (near, self.costs(unit, content), unit.may_move(content))
        else {
            return false;
        };
        field.grid.steps_from(at, unit.mover).any(|(cell, _)| {
            costs.get(cell) > costs.get(at)
                && field.obstructing(unit, cell).is_none()
                && field.grid.in_sight(cell, hero.cell())
        })
    }
}

fn sort_of(unit: &Unit, content: &Content) -> Sort {
    (unit.mover, unit.reach(content) == Some(Reach::Short))
}

/// Afresh for each step that reads it, since a run may be saved and loaded between any two.
pub(super) fn survey(
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    mut approach: ResMut<Approach>,
    mut surveys: ResMut<Surveys>,
    mut effort: ResMut<Effort>,
) {
    let slots: Vec<(Cell, Reach, Cost)> = field
        .heroes()
        .flat_map(|hero| {
            slots_around(&field, hero)
                .map(|(cell, reach)| (cell, reach, field.grid.open_cost(cell - hero.cell())))
        })
        .collect();
    approach.slots = CellMap::default();
    for &(cell, reach, _) in &slots {
        let least = approach
            .slots
            .get(cell)
            .map_or(reach, |other| reach.min(other));
        approach.slots.replace(cell, Some(least));
    }

    let goals_of = |(mover, is_short): Sort| {
        let useful = slots
            .iter()
            .filter(|&&(_, reach, _)| !is_short || reach == Reach::Short);
        // A large body is at a slot when any part of it is.
        let corners = useful.flat_map(|&(cell, _, cost)| {
            mover
                .corners_covering(cell)
                .map(move |corner| (corner, cost))
        });
        corners
            .filter(|&(corner, _)| field.grid.carries(corner, mover))
            .collect::<Vec<_>>()
    };
    let mut searches = BTreeMap::new();
    approach.connected.clear();
    for unit in field.engaged() {
        let (goals, search) = searches
            .entry(sort_of(unit, &content))
            .or_insert_with_key(|&sort| {
                effort.path_searches += 1;
                let goals = goals_of(sort);
                let mut search =
                    Search::towards(field.ground(Side::Enemy, unit.mover), goals.iter().copied());
                search.find(|&(_, cost)| cost > field.grid.straight_cost(LEAST_SURVEYED));
                (goals, search)
            });
        let mut may_have_a_way = || {
            let regions = surveys.regions(&field.grid, unit.mover);
            goals
                .iter()
                .any(|&(goal, _)| regions.joins(goal, unit.cell()))
        };
        if (search.costs().get(unit.cell()).is_some() || may_have_a_way())
            && search.settle(unit.cell()).is_some()
        {
            approach.connected.insert(unit.leader);
        }
    }
    approach.costs = searches
        .into_iter()
        .map(|(sort, (_, mut search))| {
            if field.phase == Phase::Live
                && let Some((_, last)) = search.next()
            {
                search.find(|&(_, cost)| cost > last + Cost(field.grid.rules().diagonal) * RIM);
            }
            (sort, search.into_costs())
        })
        .collect();
}
