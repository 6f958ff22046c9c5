//! Where the twelve attack slots lie, and which are open. The AI's `slots` module decides who holds
//! them.
//!
//! ```text
//! . . s . .
//! . s s s .
//! s s H s s
//! . s s s .
//! . . s . .
//! ```

use bevy::math::IVec2;
use serde::{Deserialize, Serialize};

use super::{Battlefield, Phase, Refusal, Unit, UnitId};
use crate::content::{MeleeReach, Side};
use crate::grid::{Cell, Cost, DIRECTIONS, Grid, Mover, SIDES, Search};
use crate::step::Ticks;

/// How many steps the search for a slot goes in real time.
const MAX_LIVE_SEARCH_STEPS: u32 = 48;

/// A slot that has been attacked from on the live clock. In turns nobody can step into a slot in
/// time to attack again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SpentSlot {
    hero: UnitId,
    /// The slot's offset from the hero, so that a hero who walks about takes no more hits than one
    /// who stands.
    offset: IVec2,
    until: Ticks,
}

impl Battlefield {
    /// Returns the cost limit of a search for a slot. Real time searches six times a second, so
    /// there it must not cross a large map.
    pub fn slot_search_limit(&self) -> Cost {
        match self.phase {
            Phase::Live => self.grid.straight_cost(MAX_LIVE_SEARCH_STEPS),
            _ => Cost::UNLIMITED,
        }
    }

    pub(super) fn spend_slot(&mut self, hero: UnitId, slot: Cell) -> Result<(), Refusal> {
        let (now, offset) = (self.now, slot - self[hero].cell());
        let same = |spent: &SpentSlot| (spent.hero, spent.offset) == (hero, offset);
        if self
            .spent_slots
            .iter()
            .any(|spent| same(spent) && spent.until > now)
        {
            return Err(Refusal::SlotSpent);
        }
        self.spent_slots.retain(|spent| spent.until > now);
        self.spent_slots.push(SpentSlot {
            hero,
            offset,
            until: now + Ticks::ROUND,
        });
        Ok(())
    }
}

/// Returns the reach that it takes a unit of `side` to attack `target` from `from`. It is `None` if
/// that is no slot, or one that the ground or a unit of another side closes.
pub(super) fn reach_needed(
    field: &Battlefield,
    from: Cell,
    target: Cell,
    side: Side,
) -> Option<MeleeReach> {
    let is_open = |cell| {
        field
            .side_at(cell)
            .is_none_or(|other| other == side || other.is_with(side))
    };
    reach_over_ground(&field.grid, from, target).filter(|&reach| {
        is_open(from) && (reach == MeleeReach::Short || is_open(from + (target - from) / 2))
    })
}

/// Returns what [`reach_needed`] would with no other unit near.
pub(super) fn reach_over_ground(grid: &Grid, from: Cell, target: Cell) -> Option<MeleeReach> {
    let offset = target - from;
    match offset.length_squared() {
        1 | 2 => grid.would_step(from, target).then_some(MeleeReach::Short),
        4 => {
            let between = from + offset / 2;
            let blocked = grid.is_wall(between)
                || grid.has_cliff_between(from, between)
                || grid.has_cliff_between(between, target);
            (grid.carries(from, Mover::WALKER) && !blocked).then_some(MeleeReach::Long)
        }
        _ => None,
    }
}

/// Returns the offsets of the twelve slots, inner ones first.
pub(super) fn slot_offsets() -> impl Iterator<Item = IVec2> {
    DIRECTIONS.into_iter().chain(SIDES.map(|offset| offset * 2))
}

/// The slots round a hero, an ally or an object, whether or not an enemy can get to them.
pub(crate) fn slots_around<'a>(
    field: &'a Battlefield,
    hero: &Unit,
) -> impl Iterator<Item = (Cell, MeleeReach)> + use<'a> {
    let at = hero.cell();
    slot_offsets().filter_map(move |offset| {
        Some((
            at + offset,
            reach_needed(field, at + offset, at, Side::Enemy)?,
        ))
    })
}

/// Returns the slots round a hero that some enemy can walk to. Adds the number of searches made to
/// `searches`.
pub(crate) fn open_slots(
    field: &Battlefield,
    hero: &Unit,
    searches: &mut u64,
) -> Vec<(Cell, MeleeReach)> {
    let mut undecided: Vec<_> = slots_around(field, hero).collect();
    let mut open = Vec::new();
    while let Some(&(slot, _)) = undecided.first() {
        *searches += 1;
        let mut search = Search::from(
            field.search_space(Side::Enemy, Mover::WALKER),
            slot,
            field.slot_search_limit(),
        );
        let reachable = search.any(|(cell, _)| {
            field.side_at(cell) == Some(Side::Enemy) || open.iter().any(|&(known, _)| known == cell)
        });
        // Every slot that this search touched is connected to the first, and shares its answer.
        let joined = undecided.extract_if(.., |&mut (cell, _)| search.costs().get(cell).is_some());
        open.extend(joined.filter(|_| reachable));
    }
    open
}
