//! Who holds each attack slot.
//!
//! Only this module writes [`Slot`]. A cell has one holder, and only a holder attacks in melee, so
//! no more than twelve blows fall on a hero in a round.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use bevy::prelude::*;

use super::{Effort, Mind};
use crate::content::{Content, Reach, Rulebook, Side};
use crate::grid::{Cell, Cost, CostMap, Mover, Search, in_disc};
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
    mut screened: ResMut<Screened>,
    minds: Query<(Entity, &UnitId, Has<Slot>), With<Mind>>,
) {
    let (openings, most_for_one_hero) = openings(&field, &mut effort);
    screened.0 = screened_bearers(&field, most_for_one_hero);
    let mut assignment = Assignment::of_those_in_place(&field, &content, &openings);
    if field.phase == Phase::HordeAdvances {
        assignment.hand_out(&openings, &screened, &mut effort);
    }
    for (entity, id, had_slot) in &minds {
        if let Some(slot) = assignment.slots.remove(id) {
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
        let near = |enemy: &Unit| {
            enemy.alert && in_disc(enemy.cell() - hero.cell(), 2 + MOVES_AWAY * enemy.speed)
        };
        if field.enemies().any(near) {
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

struct Assignment<'a> {
    field: &'a Battlefield,
    content: &'a Content,
    slots: BTreeMap<UnitId, Slot>,
    /// The holders that stand in their slots, and have not been asked to move up.
    in_place: BTreeMap<UnitId, Opening>,
}

impl<'a> Assignment<'a> {
    /// Whoever stands in a slot holds it. So a slot is kept while it stays valid, is taken over from
    /// a holder that has not arrived, and is lost at once on death, a knock or a stun.
    fn of_those_in_place(
        field: &'a Battlefield,
        content: &'a Content,
        openings: &[Opening],
    ) -> Self {
        let mut this = Self {
            field,
            content,
            slots: BTreeMap::new(),
            in_place: BTreeMap::new(),
        };
        for &opening in openings {
            let able =
                |unit: &&Unit| unit.may_act(content).is_ok() || unit.may_move(content).is_ok();
            if let Some(unit) = field
                .unit_at(opening.cell)
                .filter(able)
                .filter(|unit| this.fits(unit, opening))
            {
                this.slots.insert(
                    unit.id,
                    Slot {
                        hero: opening.hero,
                        cell: opening.cell,
                        way: None,
                    },
                );
                this.in_place.insert(unit.id, opening);
            }
        }
        this
    }

    fn fits(&self, unit: &Unit, opening: Opening) -> bool {
        unit.alert && unit.mover.size == 1 && unit.reach(self.content) >= Some(opening.reach)
    }

    /// Gives out the empty slots, the nearest pair of slot and enemy first.
    fn hand_out(&mut self, openings: &[Opening], screened: &Screened, effort: &mut Effort) {
        let field = self.field;
        let mut seekers: BTreeSet<UnitId> = field
            .enemies()
            .filter(|unit| unit.alert && unit.may_move(self.content).is_ok())
            .map(|unit| unit.id)
            .filter(|id| !self.slots.contains_key(id) && !screened.contains(id))
            .collect();
        let mut searches = BTreeMap::new();
        // Each empty slot, with the nearest seeker found for it so far and the cost between them.
        let mut bids: BinaryHeap<Reverse<(Cost, Reach, Opening, Option<UnitId>)>> = openings
            .iter()
            .filter(|opening| field.unit_at(opening.cell).is_none())
            .map(|&opening| Reverse((Cost::ZERO, opening.reach, opening, None)))
            .collect();

        while let Some(Reverse((_, reach, opening, bidder))) =
            bids.pop().filter(|_| !seekers.is_empty())
        {
            let mut search = searches.remove(&opening).unwrap_or_else(|| {
                effort.path_searches += 1;
                Search::towards(
                    field.ground(Side::Enemy, Mover::WALKER),
                    [(opening.cell, Cost::ZERO)],
                )
            });
            let Some(seeker) = bidder.filter(|id| seekers.contains(id)) else {
                let nearest = search.find_map(|(cell, cost)| {
                    let unit = field.unit_at(cell)?;
                    (seekers.contains(&unit.id) && self.fits(unit, opening))
                        .then_some((cost, unit.id))
                });
                bids.extend(nearest.map(|(cost, id)| Reverse((cost, reach, opening, Some(id)))));
                searches.insert(opening, search);
                continue;
            };

            let costs = search.into_costs();
            let (holder, rank) = match self.holder_to_move_up(&field[seeker], opening, &costs) {
                Some((holder, left)) => {
                    bids.push(Reverse((Cost::ZERO, left.reach, left, None)));
                    (holder, None)
                }
                None => (seeker, Some(reach)),
            };
            seekers.remove(&holder);
            self.in_place.remove(&holder);
            let sequence = self
                .slots
                .values()
                .filter(|slot| slot.way.is_some())
                .count();
            let way = Some(Way {
                costs,
                turn: (rank, sequence),
            });
            self.slots.insert(
                holder,
                Slot {
                    hero: opening.hero,
                    cell: opening.cell,
                    way,
                },
            );
        }
    }

    /// Where the way to an empty slot is so packed that its seeker can get no nearer, the holder
    /// at the head of that line moves up, and its own slot falls to those behind.
    fn holder_to_move_up(
        &self,
        seeker: &Unit,
        opening: Opening,
        costs: &CostMap,
    ) -> Option<(UnitId, Opening)> {
        let field = self.field;
        let here = costs.get(seeker.cell());
        let nearer = |cell| costs.get(cell).is_some_and(|cost| Some(cost) < here);
        if field
            .destinations(self.content, seeker)
            .into_iter()
            .any(|(cell, _)| nearer(cell))
        {
            return None;
        }
        costs
            .downhill(&field.grid, Mover::WALKER, seeker.cell())
            .filter_map(|cell| field.unit_at(cell))
            .filter(|unit| unit.may_move(self.content).is_ok() && self.fits(unit, opening))
            .filter_map(|unit| Some((unit.id, *self.in_place.get(&unit.id)?)))
            .last()
    }
}
