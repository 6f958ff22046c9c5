//! Matches enemies to the open slots: those who hold one keep it, and the nearest get the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use bevy::math::{I64Vec2, IVec2};

use super::{MOVES_AWAY, OpenSlot, ScreenedBearers, Slot, SlotPath};
use crate::ai::AiCounters;
use crate::ai::crowd::flow_field::FlowField;
use crate::content::{Content, MeleeReach, Side};
use crate::grid::{Cell, Cost, CostMap, Mover, Search, in_disc, nearest_direction};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, slots_around};

/// How many of its moves a flanker will make, to get to a slot that it prefers.
const FLANKING_MOVES: u32 = 2;

/// A slot with a lower priority is handed out sooner, however far its seeker has to come.
type SlotPriority = (u32, i32);

pub(super) struct SlotAssignment<'a> {
    field: &'a Battlefield,
    content: &'a Content,
    pub slots: BTreeMap<UnitId, Slot>,
    /// The holders that stand in their slots, and have not been asked to move up.
    in_place: BTreeMap<UnitId, OpenSlot>,
}

impl<'a> SlotAssignment<'a> {
    /// Starts from the current holders. Whoever stands in a slot holds it, unless it is passing
    /// through to another. So a slot is kept while it stays valid, is taken over from a holder that
    /// has not arrived, and is lost at once on death, knockback or a stun.
    pub fn of_holders(
        field: &'a Battlefield,
        content: &'a Content,
        openings: &[OpenSlot],
        counters: &mut AiCounters,
    ) -> Self {
        let mut this = Self {
            field,
            content,
            slots: BTreeMap::new(),
            in_place: BTreeMap::new(),
        };
        let bound: BTreeMap<UnitId, OpenSlot> = field
            .enemies()
            .filter_map(|unit| {
                let cell = unit
                    .motion
                    .target_slot
                    .filter(|&cell| cell != unit.cell())?;
                let &opening = openings.iter().find(|opening| opening.cell == cell)?;
                (this.fits(unit, opening) && unit.may_move(content).is_ok())
                    .then_some((unit.id, opening))
            })
            .collect();
        for &opening in openings {
            let holds = |unit: &&Unit| {
                let able = unit.may_act(content).is_ok() || unit.may_move(content).is_ok();
                able && this.fits(unit, opening) && !bound.contains_key(&unit.id)
            };
            if let Some(unit) = field.unit_at(opening.cell).filter(holds) {
                this.give(unit.id, opening, None);
                this.in_place.insert(unit.id, opening);
            }
        }
        for (id, opening) in bound {
            if !this.is_held(opening) {
                let mut search = this.search_to(opening, counters);
                let mut near = search
                    .by_ref()
                    .take_while(|&(_, cost)| cost <= field.slot_search_limit());
                if near.any(|(cell, _)| cell == field[id].cell()) {
                    this.give(
                        id,
                        opening,
                        Some((search.into_costs(), Some(opening.reach))),
                    );
                }
            }
        }
        this
    }

    /// Hands out the vacant slots. Flankers choose first.
    pub fn hand_out_all(
        &mut self,
        openings: &[OpenSlot],
        screened: &ScreenedBearers,
        flow_field: &FlowField,
        counters: &mut AiCounters,
    ) {
        let (field, content) = (self.field, self.content);
        if !openings.iter().any(|&opening| self.is_vacant(opening)) {
            return;
        }
        let (mut flankers, others): (Vec<_>, Vec<_>) =
            field.engaged().partition(|unit| unit.flanks(content));
        // A search for an enemy with no path, or a very long one, would flood the map.
        let is_near = |unit: &Unit| {
            let cost = flow_field
                .costs(unit, content)
                .and_then(|(costs, _)| costs.get(unit.cell()));
            let steps = field.grid.straight_cost(2 + MOVES_AWAY * unit.speed);
            cost.is_some_and(|cost| field.phase != Phase::Live || cost <= steps)
        };
        let seekers = |units: &[&Unit], this: &Self| {
            let free = |unit: &&&Unit| {
                unit.may_move(content).is_ok()
                    && !this.slots.contains_key(&unit.id)
                    && !screened.contains(&unit.id)
                    && is_near(unit)
                    && flow_field.barricade_of(unit).is_none()
            };
            units.iter().filter(free).map(|unit| unit.id).collect()
        };
        if let Some(speed) = flankers.iter().map(|unit| unit.speed).max() {
            let places: I64Vec2 = others
                .iter()
                .map(|unit| (unit.cell() - Cell::new(0, 0)).as_i64vec2())
                .sum();
            let main_body = (!others.is_empty())
                .then(|| Cell::new(0, 0) + (places / others.len() as i64).as_ivec2());
            let priority = |opening: OpenSlot| {
                let hero = &field[opening.target];
                let front =
                    main_body.map_or(IVec2::ZERO, |body| nearest_direction(body - hero.cell()));
                (
                    hero.health * 8 / hero.max_health,
                    front.dot(opening.cell - hero.cell()).signum(),
                )
            };
            let limit = field.grid.straight_cost(speed * FLANKING_MOVES);
            // A flanker chooses only once it is near the party. From farther off, it would commit
            // to whichever hero came within the limit first.
            flankers.retain(|unit| {
                field
                    .defenders()
                    .any(|hero| in_disc(hero.cell() - unit.cell(), unit.speed + 1))
            });
            self.hand_out(
                openings,
                seekers(&flankers, self),
                priority,
                limit,
                counters,
            );
        }
        self.hand_out(
            openings,
            seekers(&others, self),
            |_| SlotPriority::default(),
            field.slot_search_limit(),
            counters,
        );
    }

    /// Gives the slots of each barricade to the enemies who stand in them, and whose way is barred.
    /// The flow field brings them there, so these slots need no search.
    pub fn take_barricade_slots(&mut self, flow_field: &FlowField) {
        let field = self.field;
        for target in flow_field.barricades() {
            for (cell, reach) in slots_around(field, &field[target]) {
                let opening = OpenSlot {
                    cell,
                    reach,
                    target,
                };
                let takes_it = |unit: &&Unit| match flow_field.barricade_of(unit) {
                    Some(own) if self.fits(unit, opening) => {
                        self.slots.get(&unit.id).is_none_or(|slot| {
                            own == target && field[slot.target].side == Side::Object
                        })
                    }
                    _ => false,
                };
                if let Some(unit) = field.unit_at(cell).filter(takes_it) {
                    self.give(unit.id, opening, None);
                }
            }
        }
    }

    /// Gives out the vacant slots, the nearest pair of slot and seeker first.
    fn hand_out(
        &mut self,
        openings: &[OpenSlot],
        mut seekers: BTreeSet<UnitId>,
        priority: impl Fn(OpenSlot) -> SlotPriority,
        limit: Cost,
        counters: &mut AiCounters,
    ) {
        let (field, content) = (self.field, self.content);
        let mut longest = None;
        seekers.retain(|&id| {
            let reach = field[id]
                .reach(content)
                .filter(|_| field[id].mover.size == 1);
            longest = longest.max(reach);
            reach.is_some()
        });
        let mut searches = BTreeMap::new();
        // A bid is a vacant slot, the nearest seeker found for it so far, and the cost between
        // them.
        let bid = |opening: OpenSlot, cost: Cost, seeker: Option<UnitId>| {
            Reverse((priority(opening), cost, opening.reach, opening, seeker))
        };
        let mut bids: BinaryHeap<_> = openings
            .iter()
            .filter(|&&opening| self.is_vacant(opening) && Some(opening.reach) <= longest)
            .map(|&opening| bid(opening, Cost::ZERO, None))
            .collect();

        while let Some(Reverse((.., opening, bidder))) = bids.pop().filter(|_| !seekers.is_empty())
        {
            let mut search = searches
                .remove(&opening)
                .unwrap_or_else(|| self.search_to(opening, counters));
            let Some(seeker) = bidder.filter(|id| seekers.contains(id)) else {
                let nearest = search
                    .by_ref()
                    .take_while(|&(_, cost)| cost <= limit)
                    .find_map(|(cell, cost)| {
                        let unit = field.unit_at(cell)?;
                        (seekers.contains(&unit.id) && self.fits(unit, opening))
                            .then_some((cost, unit.id))
                    });
                bids.extend(nearest.map(|(cost, id)| bid(opening, cost, Some(id))));
                searches.insert(opening, search);
                continue;
            };

            let costs = search.into_costs();
            let (holder, rank) = match self.holder_to_move_up(&field[seeker], opening, &costs) {
                Some((holder, left)) => {
                    bids.push(bid(left, Cost::ZERO, None));
                    (holder, None)
                }
                None => (seeker, Some(opening.reach)),
            };
            seekers.remove(&holder);
            self.in_place.remove(&holder);
            self.give(holder, opening, Some((costs, rank)));
        }
    }

    /// Assigns a slot. `path` holds the costs to the slot, and the holder's rank in the order of
    /// moving.
    fn give(
        &mut self,
        holder: UnitId,
        opening: OpenSlot,
        path: Option<(CostMap, Option<MeleeReach>)>,
    ) {
        let sequence = self
            .slots
            .values()
            .filter(|slot| slot.path.is_some())
            .count();
        let path = path.map(|(costs, rank)| SlotPath {
            costs,
            move_order: (rank, sequence),
        });
        self.slots.insert(
            holder,
            Slot {
                target: opening.target,
                cell: opening.cell,
                path,
            },
        );
    }

    fn fits(&self, unit: &Unit, opening: OpenSlot) -> bool {
        unit.side == Side::Enemy
            && self.field.is_engaged(unit)
            && unit.mover.size == 1
            && unit.reach(self.content) >= Some(opening.reach)
    }

    fn is_held(&self, opening: OpenSlot) -> bool {
        self.slots.values().any(|slot| slot.cell == opening.cell)
    }

    /// Whether a slot can be handed out. On the live clock, an enemy that stands in a slot without
    /// holding it can be swapped out.
    fn is_vacant(&self, opening: OpenSlot) -> bool {
        let can_be_moved = |unit: &Unit| self.field.phase == Phase::Live && unit.mover.size == 1;
        !self.is_held(opening) && self.field.unit_at(opening.cell).is_none_or(can_be_moved)
    }

    fn search_to(
        &self,
        opening: OpenSlot,
        counters: &mut AiCounters,
    ) -> Search<'a, impl Fn(Cell) -> bool + use<'a>> {
        counters.path_searches += 1;
        Search::towards(
            self.field.search_space(Side::Enemy, Mover::WALKER),
            [(opening.cell, Cost::ZERO)],
        )
    }

    /// Finds a holder that blocks the path to a vacant slot. The one at the head of that line moves
    /// up, and its own slot falls to those behind. In turns a seeker passes through holders if it
    /// can.
    fn holder_to_move_up(
        &self,
        seeker: &Unit,
        opening: OpenSlot,
        costs: &CostMap,
    ) -> Option<(UnitId, OpenSlot)> {
        let field = self.field;
        let here = costs.get(seeker.cell());
        let nearer = |cell| costs.get(cell).is_some_and(|cost| Some(cost) < here);
        if field.phase != Phase::Live
            && field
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
