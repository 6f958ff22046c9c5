//! Surrounding the party: enemies walk round the crowd, which closes its rings.
//!
//! Walking only towards the party would heap a horde up on the side that it came from. So one more
//! search, shared by all, finds the path from each cell to the best free place at the crowd's edge.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::movement::{MovePriority, MovingEnemy};
use super::queue::Steps;
use crate::ai::actor::{ActingUnit, Actor};
use crate::ai::crowd::flow_field::{MoverClass, RIM};
use crate::content::{Intent, Side};
use crate::grid::{Cell, Cost, CostMap, DIRECTIONS, Grid, Search, SearchSpace};
use crate::tactics::{Battlefield, Unit};

/// How many cells an enemy will walk round the crowd, to stand one cell nearer.
const DETOUR_PER_CELL_GAINED: u32 = 8;
/// How many cells nearer an enemy must get before it leaves a place in which it is already waiting.
const INERTIA: u32 = 2;
/// After this many reversals an enemy stops going round, until a hero moves or someone dies. Two
/// that each head for the place that the other is leaving would otherwise never rest.
const MAX_REVERSALS: u32 = 3;

/// For each mover class and each cell near the crowd: the [`place_score`] of the best place, plus
/// the cost of walking to it.
pub(super) struct Detours(BTreeMap<MoverClass, CostMap>);

/// Scores a place at `cost` from the party, on the scale of walking costs. Lower is better.
pub(super) fn place_score(cost: Cost) -> Cost {
    // The cap keeps the product, and any walk added to it, within a cost's range.
    cost.min(Cost(1 << 26)) * DETOUR_PER_CELL_GAINED
}

impl Detours {
    /// If going round beats the score of `staying`, returns the detour's score and its possible
    /// first steps.
    pub fn detour(
        &self,
        grid: &Grid,
        unit: &Unit,
        enemy: &MovingEnemy,
        staying: Cost,
    ) -> Option<(Cost, Steps)> {
        let is_willing = enemy.priority == MovePriority::Queueing
            && unit.motion.oscillation.reversals < MAX_REVERSALS;
        let costs = self
            .0
            .get(&(unit.mover, enemy.has_short_reach))
            .filter(|_| is_willing)?;
        let steps = grid.steps_from(unit.cell(), unit.mover);
        let mut ways: SmallVec<[_; 8]> = steps
            .filter_map(|(cell, step)| Some((costs.get(cell)? + step, step, cell)))
            .collect();
        ways.sort_unstable();
        let inertia = match enemy.intent {
            Intent::MoveUp => place_score(grid.straight_cost(INERTIA)),
            _ => Cost::ZERO,
        };
        let &(best, ..) = ways
            .first()
            .filter(|&&(best, ..)| best + inertia < staying)?;
        let onward = ways
            .into_iter()
            .filter(|&(through, step, _)| through < best + step);
        Some((best, onward.map(|(.., cell)| cell).collect()))
    }
}

impl Actor<'_> {
    pub(super) fn detours(
        &mut self,
        horde: &[ActingUnit],
        enemies: &[MovingEnemy],
        priority: impl Fn(&Unit) -> MovePriority,
    ) -> Detours {
        let (field, flow_field) = (&*self.field, self.flow_field);
        let is_obstacle = |unit: &Unit| unit.alert && (unit.mover.size > 1 || unit.speed == 0);
        let crowd: Vec<Cell> = horde
            .iter()
            .map(|member| &field[member.id])
            .filter(|unit| {
                unit.waiting || priority(unit) == MovePriority::Attacking || is_obstacle(unit)
            })
            .flat_map(Unit::footprint)
            .collect();
        let stands = |unit: &Unit| {
            let walks = matches!(
                priority(unit),
                MovePriority::Queueing | MovePriority::TakingSlot
            );
            unit.side != Side::Enemy || unit.waiting || !walks
        };

        let mut detours = BTreeMap::new();
        for enemy in enemies {
            let (mover, costs) = (field[enemy.id].mover, enemy.costs);
            let class = (mover, enemy.has_short_reach);
            if enemy.priority != MovePriority::Queueing
                || mover.size > 1
                || detours.contains_key(&class)
                || flow_field.is_far(&field[enemy.id], self.content)
            {
                continue;
            }
            let deepest = crowd.iter().filter_map(|&cell| costs.get(cell)).max();
            let rim = deepest.unwrap_or_default() + Cost(field.grid.rules().diagonal) * RIM;
            let blocked = |cell| {
                costs.get(cell).is_none_or(|cost| cost > rim)
                    || field.unit_at(cell).is_some_and(stands)
                    || (enemy.has_short_reach && flow_field.is_outer_slot(cell))
            };
            let edge = crowd
                .iter()
                .flat_map(|&cell| DIRECTIONS.map(|offset| cell + offset));
            let places = edge.filter_map(|cell| Some((cell, place_score(costs.get(cell)?))));
            let grid = &field.grid;
            let search = Search::towards(
                SearchSpace {
                    grid,
                    mover,
                    blocked,
                },
                places,
            );
            self.counters.path_searches += 1;
            detours.insert(class, search.finish());
        }
        Detours(detours)
    }
}

/// Returns a digest that changes when a hero moves or someone dies.
pub(super) fn situation_digest(field: &Battlefield) -> u32 {
    let places = field
        .defenders()
        .flat_map(|hero| [hero.cell().x, hero.cell().y]);
    places.fold(field.living().count() as u32, |digest, part| {
        digest.wrapping_mul(1031).wrapping_add_signed(part)
    })
}
