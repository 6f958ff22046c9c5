//! What the bot makes of a level's objectives: whom to hit, whom to shield, and where to be.

use std::collections::BTreeSet;

use crate::content::{ActionEvent, Content, Objective, Side, StatusEffect};
use crate::grid::{Cell, Cost, CostMap, Search, SearchSpace, in_disc};
use crate::tactics::{Battlefield, Unit, UnitId};

/// An alert enemy within this many cells of someone who must be protected is a threat.
const THREAT_RANGE: u32 = 7;
/// How much more a step towards an exit, or towards ground to hold, counts than one towards an enemy.
const PLACE_PULL: i64 = 10;
/// The same for a step towards someone who must be protected, or towards a threat.
const CHARGE_PULL: i64 = 3;

pub(super) struct Goals {
    /// The units that must be beaten, and can be hurt.
    pub quarry: BTreeSet<UnitId>,
    /// The units that an objective or a ward singles out.
    prized: BTreeSet<UnitId>,
    /// The heroes and allies that must not fall.
    pub charges: Vec<UnitId>,
    /// The enemies that are near one of `charges`.
    pub threats: BTreeSet<UnitId>,
}

impl Goals {
    pub fn of(field: &Battlefield, content: &Content) -> Self {
        let living = |label| field.labelled(label).filter(|unit| unit.is_alive());
        let objectives = || field.open_objectives().map(|entry| &entry.is);

        let marked = || {
            objectives()
                .filter_map(|objective| match objective {
                    Objective::Slay(label) => Some(label),
                    _ => None,
                })
                .flat_map(living)
                .filter(|unit| !unit.side.is_with(Side::Party))
        };
        let (warded, mut quarry): (Vec<_>, Vec<_>) = field
            .required_enemies()
            .chain(marked().filter(|unit| unit.side == Side::Object))
            .partition(|unit| unit.is_immune(content));
        let can_be_hurt = |unit: &&Unit| !unit.is_immune(content);
        let keepers = warded
            .iter()
            .flat_map(|unit| field.ward_keepers(unit, content))
            .flat_map(living);
        let casters = field
            .enemies()
            .filter(|unit| !warded.is_empty() && casts_a_ward(unit, content));
        let keepers: Vec<_> = keepers.chain(casters).filter(can_be_hurt).collect();
        quarry.extend(&keepers);
        if quarry.is_empty() && !warded.is_empty() {
            quarry.extend(field.enemies().filter(can_be_hurt));
        }
        let charges = objectives()
            .filter_map(Objective::protects)
            .flat_map(living);
        let charges: Vec<_> = charges.filter(|unit| unit.side != Side::Enemy).collect();
        let is_a_threat = |enemy: &&Unit| {
            enemy.alert
                && charges
                    .iter()
                    .any(|charge| in_disc(enemy.cell() - charge.cell(), THREAT_RANGE))
        };
        Self {
            quarry: quarry.iter().map(|unit| unit.id).collect(),
            prized: marked().chain(keepers).map(|unit| unit.id).collect(),
            threats: field
                .enemies()
                .filter(is_a_threat)
                .filter(can_be_hurt)
                .map(|unit| unit.id)
                .collect(),
            charges: charges.iter().map(|unit| unit.id).collect(),
        }
    }

    /// Returns what a point of damage to `unit` is worth, against one to a common enemy.
    pub fn worth_of_hurting(&self, unit: &Unit) -> i64 {
        match unit.side {
            _ if self.charges.contains(&unit.id) => -3,
            Side::Party | Side::Ally => -1,
            _ if unit.banner || self.prized.contains(&unit.id) => 3,
            Side::Enemy => 1 + i64::from(self.threats.contains(&unit.id)),
            Side::Object => self.quarry.contains(&unit.id).into(),
        }
    }

    /// Returns the quarry whose fall wins the battle, however many others stand.
    pub fn prizes<'a>(&'a self, field: &'a Battlefield) -> impl Iterator<Item = &'a Unit> {
        let is_for_banners = field.objectives_left().any(|it| *it == Objective::Banners);
        let is_for_slaying = field
            .objectives_left()
            .any(|it| matches!(it, Objective::Slay(_)));
        let is_a_prize = move |unit: &&Unit| {
            (is_for_banners && unit.banner) || (is_for_slaying && self.prized.contains(&unit.id))
        };
        self.quarry.iter().map(|&id| &field[id]).filter(is_a_prize)
    }

    /// Returns the place that the party must get to or stay in, unless it has enemies to beat first.
    pub fn place(&self, field: &Battlefield) -> Option<(Cell, u32)> {
        let held = field
            .objectives_left()
            .filter(|it| matches!(it, Objective::Hold { .. }))
            .find_map(Objective::area);
        let is_all_that_is_left = field
            .objectives_left()
            .all(|objective| objective.exit().is_some());
        held.or(field.exit().filter(|_| is_all_that_is_left))
    }

    /// Returns the cells that a hero should make for, and how much a step towards them counts. A
    /// party that `waits` lets the enemy come to those whom it protects.
    pub fn cells(&self, field: &Battlefield, waits: bool) -> (Vec<Cell>, i64) {
        let cells_of =
            |ids: &mut dyn Iterator<Item = &UnitId>| ids.map(|&id| field[id].cell()).collect();
        let is_waiting = waits
            && self.prized.is_empty()
            && self.charges.iter().all(|&id| field[id].side != Side::Party);
        match self.place(field) {
            Some((at, _)) => (vec![at], PLACE_PULL),
            None if !self.threats.is_empty() => (cells_of(&mut self.threats.iter()), CHARGE_PULL),
            None if !self.charges.is_empty() && (is_waiting || self.quarry.is_empty()) => {
                let ahead = |&id: &UnitId| field[id].goes_to.unwrap_or(field[id].cell());
                (self.charges.iter().map(ahead).collect(), CHARGE_PULL)
            }
            None if self.prized.is_subset(&self.quarry) && !self.prized.is_empty() => {
                (cells_of(&mut self.prized.iter()), CHARGE_PULL)
            }
            None => (cells_of(&mut self.quarry.iter()), 1),
        }
    }

    /// Returns the costs to `cells` for a hero. If objects leave it no way there, the costs are
    /// those through them, and the first becomes quarry.
    pub fn route(&mut self, field: &Battlefield, hero: &Unit, cells: &[Cell]) -> CostMap {
        let round = distances_to(field, hero, cells, true);
        if round.get(hero.cell()).is_some() || field.objects().next().is_none() {
            return round;
        }
        let through = distances_to(field, hero, cells, false);
        let on_the_way = through
            .downhill(&field.grid, hero.mover, hero.cell())
            .filter_map(|cell| field.unit_at(cell));
        self.quarry.extend(
            on_the_way
                .filter(|unit| unit.side == Side::Object)
                .map(|object| object.id)
                .take(1),
        );
        through
    }
}

/// Whether one of a unit's skills or reactions makes others immune.
fn casts_a_ward(unit: &Unit, content: &Content) -> bool {
    let wards = |event: &ActionEvent| matches!(event, ActionEvent::Status { id, .. } if content.statuses[id].effects.contains(&StatusEffect::Immune));
    content.units[&unit.kind]
        .all_skills()
        .any(|skill| content.skills[skill].events().any(wards))
}

/// Returns the costs to `goals`. They are final up to a little beyond the hero's cell, which is all
/// that coming closer needs.
pub(super) fn distances_to(
    field: &Battlefield,
    hero: &Unit,
    goals: &[Cell],
    goes_round_objects: bool,
) -> CostMap {
    let blocked = |cell| {
        goes_round_objects && field.side_at(cell) == Some(Side::Object) && !goals.contains(&cell)
    };
    let space = SearchSpace {
        grid: &field.grid,
        mover: hero.mover,
        blocked,
    };
    let mut search = Search::towards(space, goals.iter().map(|&goal| (goal, Cost::ZERO)));
    if let Some(here) = search.settle(hero.cell()) {
        let margin = Cost(field.grid.rules().diagonal) * (2 * hero.speed);
        search.find(|&(_, cost)| cost > here + margin);
    }
    search.into_costs()
}
