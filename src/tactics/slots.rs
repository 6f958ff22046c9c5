//! Where the twelve attack slots lie, and which are open. Who holds them is the AI's business.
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
use crate::content::{Reach, Side};
use crate::grid::{Cell, Cost, DIRECTIONS, Mover, SIDES, Search};
use crate::step::Ticks;

/// In steps.
const LONGEST_LIVE_WAY: u32 = 48;

/// A slot that has struck on the live clock. In turns nobody can step into one in time to strike again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SpentSlot {
    hero: UnitId,
    /// From the hero, so that walking about brings it no more blows than standing.
    offset: IVec2,
    until: Ticks,
}

impl Battlefield {
    /// In real time slots are looked at six times a second, so the look must not cross a large map.
    pub fn longest_way_to_a_slot(&self) -> Cost {
        match self.phase {
            Phase::Live => self.grid.straight_cost(LONGEST_LIVE_WAY),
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

/// The reach that it takes to strike a unit of `side` on `target` from `from`, if that is a slot
/// which neither the ground nor the unit's friends close.
pub(super) fn reach_needed(
    field: &Battlefield,
    from: Cell,
    target: Cell,
    side: Side,
) -> Option<Reach> {
    let (grid, offset) = (&field.grid, target - from);
    let friend_on = |cell| field.side_at(cell) == Some(side);
    match offset.length_squared() {
        _ if friend_on(from) => None,
        1 | 2 => grid.would_step(from, target).then_some(Reach::Short),
        4 => {
            let between = from + offset / 2;
            let barred = grid.is_wall(between)
                || grid.has_cliff_between(from, between)
                || grid.has_cliff_between(between, target)
                || friend_on(between);
            (grid.carries(from, Mover::WALKER) && !barred).then_some(Reach::Long)
        }
        _ => None,
    }
}

/// Inner ones first.
pub(super) fn slot_offsets() -> impl Iterator<Item = IVec2> {
    DIRECTIONS.into_iter().chain(SIDES.map(|offset| offset * 2))
}

/// The slots round a hero, whether or not an enemy can get to them.
pub(crate) fn slots_around<'a>(
    field: &'a Battlefield,
    hero: &Unit,
) -> impl Iterator<Item = (Cell, Reach)> + use<'a> {
    let at = hero.cell();
    slot_offsets().filter_map(move |offset| {
        Some((
            at + offset,
            reach_needed(field, at + offset, at, Side::Party)?,
        ))
    })
}

/// Those of [`slots_around`] that some enemy can walk to. Adds the searches made to `searches`.
pub(crate) fn open_slots(
    field: &Battlefield,
    hero: &Unit,
    searches: &mut u64,
) -> Vec<(Cell, Reach)> {
    let mut undecided: Vec<_> = slots_around(field, hero).collect();
    let mut open = Vec::new();
    while let Some(&(slot, _)) = undecided.first() {
        *searches += 1;
        let mut search = Search::from(
            field.ground(Side::Enemy, Mover::WALKER),
            slot,
            field.longest_way_to_a_slot(),
        );
        let reachable = search.any(|(cell, _)| {
            field.side_at(cell) == Some(Side::Enemy) || open.iter().any(|&(known, _)| known == cell)
        });
        // Every slot that this search touched is joined to the first, and shares its answer.
        let joined = undecided.extract_if(.., |&mut (cell, _)| search.costs().get(cell).is_some());
        open.extend(joined.filter(|_| reachable));
    }
    open
}
