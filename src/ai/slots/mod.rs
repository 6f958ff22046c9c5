//! Who holds each attack slot.
//!
//! Only this module writes [`Slot`]. A cell has one holder, and only a holder attacks in melee, so
//! no more than twelve blows fall on a hero in a round.

mod assignment;

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use self::assignment::SlotAssignment;
use super::crowd::flow_field::FlowField;
use super::{AiCounters, Mind};
use crate::content::{GameContent, MeleeReach};
use crate::grid::{Cell, CostMap, in_disc};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, open_slots};

/// A hero's slots are handed out once an enemy is this many of its moves away. Until then the
/// horde only comes closer, which takes one search for all of it.
const MOVES_AWAY: u32 = 4;

#[derive(Component)]
pub(super) struct Slot {
    /// The hero, ally or object that is attacked from the slot.
    pub target: UnitId,
    pub cell: Cell,
    /// The path to the slot, or `None` for a holder that stands in it.
    pub path: Option<SlotPath>,
}

pub(super) struct SlotPath {
    /// The cost from each cell to the slot.
    pub costs: CostMap,
    /// The order of moving, lowest first: holders that make room for others, then inner slots, then
    /// outer ones.
    pub move_order: (Option<MeleeReach>, usize),
}

/// The banner bearers that have followers enough to fill the slots, and so take none themselves.
#[derive(Resource, Default, Deref)]
pub(super) struct ScreenedBearers(BTreeSet<UnitId>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OpenSlot {
    cell: Cell,
    reach: MeleeReach,
    target: UnitId,
}

pub(super) fn assign_slots(
    mut commands: Commands,
    field: Res<Battlefield>,
    content: Res<GameContent>,
    mut counters: ResMut<AiCounters>,
    flow_field: Res<FlowField>,
    mut screened: ResMut<ScreenedBearers>,
    minds: Query<(Entity, &UnitId, Has<Slot>), With<Mind>>,
) {
    let mut slots = BTreeMap::new();
    screened.0.clear();
    if field.engaged().next().is_some() {
        let (openings, most_for_one_hero) = openings(&field, &mut counters);
        screened.0 = screened_bearers(&field, most_for_one_hero);
        let mut assignment = SlotAssignment::of_holders(&field, &content, &openings, &mut counters);
        if field.phase != Phase::HordeStrikes {
            assignment.hand_out_all(&openings, &screened, &flow_field, &mut counters);
        }
        assignment.take_barricade_slots(&flow_field);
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

/// Returns the open slots of the heroes and allies that the horde is near, and the most that any one
/// of them has.
fn openings(field: &Battlefield, counters: &mut AiCounters) -> (Vec<OpenSlot>, usize) {
    let (mut openings, mut most) = (Vec::new(), 0);
    for hero in field.defenders() {
        let near = |enemy: &Unit| in_disc(enemy.cell() - hero.cell(), 2 + MOVES_AWAY * enemy.speed);
        if field.engaged().any(near) {
            let open = open_slots(field, hero, &mut counters.path_searches);
            most = most.max(open.len());
            openings.extend(open.into_iter().map(|(cell, reach)| OpenSlot {
                cell,
                reach,
                target: hero.id,
            }));
        }
    }
    // A cell beside two heroes is one slot, which belongs to the nearer hero.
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
