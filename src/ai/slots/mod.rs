//! Who holds each attack slot.
//!
//! Only this module writes [`Slot`]. A cell has one holder, and only a holder attacks in melee, so
//! no more than twelve blows fall on a hero in a round.

mod assignment;

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use self::assignment::Assignment;
use super::approach::Approach;
use super::{Effort, Mind};
use crate::content::{Reach, Rulebook};
use crate::grid::{Cell, CostMap, in_disc};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, open_slots};

/// A hero's slots are handed out once an enemy is this many of its moves away. Until then the
/// horde only comes closer, which takes one search for all of it.
const MOVES_AWAY: u32 = 4;

#[derive(Component)]
pub(super) struct Slot {
    pub hero: UnitId,
    pub cell: Cell,
    /// `None` for a holder that stands in it.
    pub way: Option<Way>,
}

pub(super) struct Way {
    /// The cost from each cell to the slot.
    pub costs: CostMap,
    /// Lowest goes first: those who make room for others, then inner slots, then outer ones.
    pub turn: (Option<Reach>, usize),
}

/// The banner bearers that have followers enough to fill the slots, and so take none themselves.
#[derive(Resource, Default, Deref)]
pub(super) struct Screened(BTreeSet<UnitId>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Opening {
    cell: Cell,
    reach: Reach,
    hero: UnitId,
}

pub(super) fn assign(
    mut commands: Commands,
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    mut effort: ResMut<Effort>,
    approach: Res<Approach>,
    mut screened: ResMut<Screened>,
    minds: Query<(Entity, &UnitId, Has<Slot>), With<Mind>>,
) {
    let mut slots = BTreeMap::new();
    screened.0.clear();
    if field.engaged().next().is_some() {
        let (openings, most_for_one_hero) = openings(&field, &mut effort);
        screened.0 = screened_bearers(&field, most_for_one_hero);
        let mut assignment = Assignment::of_holders(&field, &content, &openings, &mut effort);
        if field.phase != Phase::HordeStrikes {
            assignment.hand_out_all(&openings, &screened, &approach, &mut effort);
        }
        slots = assignment.slots;
    }
    for (entity, id, had_slot) in &minds {
        if let Some(slot) = slots.remove(id) {
            commands.entity(entity).insert(slot);
        } else if had_slot {
            commands.entity(entity).remove::<Slot>();
        }
    }
}

/// The open slots of the heroes that the horde is near, and the most that any one of them has.
fn openings(field: &Battlefield, effort: &mut Effort) -> (Vec<Opening>, usize) {
    let (mut openings, mut most) = (Vec::new(), 0);
    for hero in field.heroes() {
        let near = |enemy: &Unit| in_disc(enemy.cell() - hero.cell(), 2 + MOVES_AWAY * enemy.speed);
        if field.engaged().any(near) {
            let open = open_slots(field, hero, &mut effort.path_searches);
            most = most.max(open.len());
            openings.extend(open.into_iter().map(|(cell, reach)| Opening {
                cell,
                reach,
                hero: hero.id,
            }));
        }
    }
    // A cell beside two heroes is one slot, and serves against the nearer.
    openings.sort_unstable();
    openings.dedup_by_key(|opening| opening.cell);
    (openings, most)
}

fn screened_bearers(field: &Battlefield, slots: usize) -> BTreeSet<UnitId> {
    let mut followers: BTreeMap<UnitId, usize> = BTreeMap::new();
    for unit in field
        .enemies()
        .filter(|unit| !unit.is_leader() && field[unit.leader].banner)
    {
        *followers.entry(unit.leader).or_default() += 1;
    }
    followers
        .into_iter()
        .filter(|&(_, count)| count >= slots)
        .map(|(bearer, _)| bearer)
        .collect()
}
