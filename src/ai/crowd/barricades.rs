//! Objects in the horde's way. The flow field passes through each at the cost of breaking it, so one
//! search tells every enemy whether that is quicker than going round.

use std::cmp::Reverse;

use crate::content::{Content, Side};
use crate::grid::{Cell, CellMap, Cost, Mover};
use crate::tactics::{Battlefield, Unit, UnitId};

/// How many enemies can strike one object in a line of them.
const ATTACKERS: usize = 3;
/// The most that one object adds to a path, which keeps any number of them within a cost's range.
const MAX_TOLL: Cost = Cost(1 << 16);

/// What the objects on the field cost one class of enemies.
#[derive(Default)]
pub(super) struct Tolls {
    /// The cells of the objects that the class can break.
    breakable: CellMap<()>,
    /// The distance that the class could walk in the time that breaking takes, for each top left
    /// cell from which a body would cover such an object.
    pub costs: CellMap<Cost>,
}

impl Tolls {
    pub fn of(field: &Battlefield, content: &Content, mover: Mover, class: &[&Unit]) -> Self {
        let blow = |unit: &Unit| {
            let attacks = unit
                .usable_skills(content)
                .filter(|skill| skill.hits_foes());
            attacks
                .map(|skill| skill.damage_through(0))
                .max()
                .unwrap_or(0)
        };
        let mut blows: Vec<_> = class.iter().map(|unit| blow(unit)).collect();
        blows.sort_unstable_by_key(|&blow| Reverse(blow));
        let speed = class.iter().map(|unit| unit.speed).max().unwrap_or(0);
        let mut tolls = Self::default();
        for object in field.objects().filter(|object| !object.is_immune(content)) {
            let guard = object.stats(content).guard;
            let damage: u64 = blows
                .iter()
                .take(ATTACKERS)
                .map(|blow| u64::from(blow.saturating_sub(guard)))
                .sum();
            if damage == 0 {
                continue;
            }
            let steps = u64::from(object.health).div_ceil(damage) * u64::from(speed);
            let toll = field
                .grid
                .straight_cost(steps.min(MAX_TOLL.0.into()) as u32)
                .min(MAX_TOLL);
            tolls.breakable.replace(object.cell(), Some(()));
            for corner in mover
                .corners_covering(object.cell())
                .filter(|&corner| field.grid.contains(corner))
            {
                tolls
                    .costs
                    .replace(corner, Some(toll).max(tolls.costs.get(corner)));
            }
        }
        tolls
    }

    pub fn can_break(&self, cell: Cell) -> bool {
        self.breakable.get(cell).is_some()
    }
}

/// For each cell that has been asked about, the first object on the path from it to the party.
#[derive(Default)]
pub(super) struct BarricadeFinder(CellMap<Option<UnitId>>);

impl BarricadeFinder {
    /// Follows `path` to its first object. Paths merge, so no cell is walked twice for one class.
    pub fn first_on(
        &mut self,
        field: &Battlefield,
        mover: Mover,
        path: impl Iterator<Item = Cell>,
    ) -> Option<UnitId> {
        let (mut walked, mut found) = (Vec::new(), None);
        for cell in path {
            let mut under = cell
                .footprint(mover.size)
                .filter_map(|part| field.unit_at(part));
            let object = under
                .find(|unit| unit.side == Side::Object)
                .map(|object| Some(object.id));
            if let Some(known) = object.or(self.0.get(cell)) {
                found = known;
                break;
            }
            walked.push(cell);
        }
        for cell in walked {
            self.0.replace(cell, Some(found));
        }
        found
    }
}
