//! Going round the crowd, which is what closes its rings.
//!
//! Walking only towards the party would heap a horde up on the side that it came from. So one more
//! search, shared by all, finds the way from each cell to the best free place at the crowd's edge.

use std::collections::BTreeMap;

use super::march::{Marcher, Urgency};
use super::{Actor, Member};
use crate::ai::approach::{RIM, Sort};
use crate::content::{Intent, Side};
use crate::grid::{Cell, Cost, CostMap, DIRECTIONS, Grid, Ground, Search};
use crate::tactics::{Battlefield, Unit};

/// How many cells an enemy will walk round the crowd, to stand one cell nearer.
const KEENNESS: u32 = 8;
/// How many cells nearer it must get, to leave a place in which it is already waiting.
const INERTIA: u32 = 2;
/// After this many it stops going round, until a hero moves or someone falls. Two that each make for
/// the place that the other is leaving would otherwise never rest.
const MOST_TURNABOUTS: u32 = 3;

/// For each sort in the queue and each cell near the crowd: the [`worth`] of the best place, with the
/// walk to it added.
pub(super) struct Detours(BTreeMap<Sort, CostMap>);

/// Of a place at this cost from the party, on the scale of a walk. Less is better.
pub(super) fn worth(cost: Cost) -> Cost {
    // The cap keeps the product, and any walk added to it, within a cost's range.
    cost.min(Cost(1 << 26)) * KEENNESS
}

impl Detours {
    /// If going round beats `staying`: what it comes to, and the steps that begin it.
    pub fn way_round(
        &self,
        grid: &Grid,
        unit: &Unit,
        marcher: &Marcher,
        staying: Cost,
    ) -> Option<(Cost, Vec<Cell>)> {
        let is_willing = marcher.urgency == Urgency::Queueing
            && unit.motion.wavering.turnabouts < MOST_TURNABOUTS;
        let costs = self
            .0
            .get(&(unit.mover, marcher.is_short))
            .filter(|_| is_willing)?;
        let steps = grid.steps_from(unit.cell(), unit.mover);
        let mut ways: Vec<_> = steps
            .filter_map(|(cell, step)| Some((costs.get(cell)? + step, step, cell)))
            .collect();
        ways.sort_unstable();
        let inertia = match marcher.intent {
            Intent::MoveUp => worth(grid.straight_cost(INERTIA)),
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
        horde: &[Member],
        marchers: &[Marcher],
        urgency: impl Fn(&Unit) -> Urgency,
    ) -> Detours {
        let (field, approach) = (&*self.field, self.approach);
        let is_obstacle = |unit: &Unit| unit.alert && (unit.mover.size > 1 || unit.speed == 0);
        let crowd: Vec<Cell> = horde
            .iter()
            .map(|member| &field[member.id])
            .filter(|unit| unit.waiting || urgency(unit) == Urgency::Striking || is_obstacle(unit))
            .flat_map(Unit::body)
            .collect();
        let stands = |unit: &Unit| {
            let walks = matches!(urgency(unit), Urgency::Queueing | Urgency::Claiming);
            unit.side == Side::Party || unit.waiting || !walks
        };

        let mut detours = BTreeMap::new();
        for marcher in marchers {
            let (mover, costs) = (field[marcher.id].mover, marcher.costs);
            let sort = (mover, marcher.is_short);
            if marcher.urgency != Urgency::Queueing || mover.size > 1 || detours.contains_key(&sort)
            {
                continue;
            }
            let deepest = crowd.iter().filter_map(|&cell| costs.get(cell)).max();
            let rim = deepest.unwrap_or_default() + Cost(field.grid.rules().diagonal) * RIM;
            let barred = |cell| {
                costs.get(cell).is_none_or(|cost| cost > rim)
                    || field.unit_at(cell).is_some_and(stands)
                    || (marcher.is_short && approach.is_outer_slot(cell))
            };
            let edge = crowd
                .iter()
                .flat_map(|&cell| DIRECTIONS.map(|offset| cell + offset));
            let places = edge.filter_map(|cell| Some((cell, worth(costs.get(cell)?))));
            let grid = &field.grid;
            let search = Search::towards(
                Ground {
                    grid,
                    mover,
                    barred,
                },
                places,
            );
            self.effort.path_searches += 1;
            detours.insert(sort, search.finish());
        }
        Detours(detours)
    }
}

/// Changes when a hero moves or someone falls.
pub(super) fn situation(field: &Battlefield) -> u32 {
    let places = field
        .heroes()
        .flat_map(|hero| [hero.cell().x, hero.cell().y]);
    places.fold(field.standing().count() as u32, |digest, part| {
        digest.wrapping_mul(1031).wrapping_add_signed(part)
    })
}
