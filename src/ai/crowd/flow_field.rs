//! The flow field towards the party and its allies: one search for each class of mover, shared by the
//! whole horde.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::barricades::{BarricadeFinder, Tolls};
use super::path_cache::PathCache;
use crate::ai::AiCounters;
use crate::content::{Content, GameContent, MeleeReach, Side};
use crate::grid::{Cell, CellMap, Cost, CostMap, Mover, Search, SearchSpace, disc};
use crate::tactics::{Battlefield, Phase, Unit, UnitId, slots_around};

/// The field always covers this many steps from the party, so that an enemy that is too close can
/// back away.
const MIN_FIELD_STEPS: u32 = 12;

/// On the live clock the field covers this many steps beyond the last enemy, for paths round the
/// crowd.
pub(crate) const RIM: u32 = 3;
/// On the live clock the field reaches at most this many steps, since it is rebuilt six times a
/// second. Enemies beyond follow a cached field to where the party roughly is.
const MAX_LIVE_FIELD_STEPS: u32 = 192;

/// A mover, and whether its reach is too short for the outer slots. Each class has a field of its
/// own.
pub(crate) type MoverClass = (Mover, bool);

#[derive(Resource, Default)]
pub(crate) struct FlowField {
    costs: BTreeMap<MoverClass, CostMap>,
    /// The cost up to which `costs` is used.
    limit: Cost,
    /// The fields for the movers of which some are beyond `limit`.
    far_costs: BTreeMap<Mover, Arc<CostMap>>,
    /// The leaders of the packs in which someone has a path to a hero.
    connected: BTreeSet<UnitId>,
    /// Each slot's cell, with the least reach that it takes to attack someone from it.
    slots: CellMap<MeleeReach>,
    /// For each enemy whose quickest way is through an object, the first such object.
    barricades: BTreeMap<UnitId, UnitId>,
    /// The class of each unit that was engaged, by id. Finding one takes several lookups.
    classes: Vec<Option<MoverClass>>,
}

impl FlowField {
    fn class_of(&self, unit: &Unit, content: &Content) -> MoverClass {
        let known = self.classes.get(unit.id.0 as usize).copied().flatten();
        known.unwrap_or_else(|| mover_class(unit, content))
    }

    /// Returns the cost for `unit` of getting from each cell to the party, and whether its reach is
    /// short.
    pub fn costs(&self, unit: &Unit, content: &Content) -> Option<(&CostMap, bool)> {
        let class = self.class_of(unit, content);
        let costs = self.far_costs_of(unit, class).or(self.costs.get(&class))?;
        Some((costs, class.1))
    }

    /// Whether `unit` is so far from the party that it only knows the way roughly.
    pub fn is_far(&self, unit: &Unit, content: &Content) -> bool {
        !self.far_costs.is_empty()
            && self
                .far_costs_of(unit, self.class_of(unit, content))
                .is_some()
    }

    /// Whether a friend that waits, or that stands in a slot, is on a step that takes `unit` nearer to the party.
    pub fn has_a_queue_ahead(&self, field: &Battlefield, content: &Content, unit: &Unit) -> bool {
        let Some((costs, _)) = self.costs(unit, content) else {
            return false;
        };
        let here = costs.get(unit.cell());
        let is_queueing = |friend: &Unit| {
            friend.side == unit.side && (friend.waiting || self.is_slot(friend.cell()))
        };
        field
            .grid
            .steps_from(unit.cell(), unit.mover)
            .any(|(cell, _)| {
                costs.get(cell).is_some_and(|cost| Some(cost) < here)
                    && field
                        .displaced_by(unit, cell)
                        .any(|(friend, _)| is_queueing(friend))
            })
    }

    fn far_costs_of(&self, unit: &Unit, class: MoverClass) -> Option<&CostMap> {
        let far = self.far_costs.get(&unit.mover)?;
        let near = self.costs.get(&class)?.get(unit.cell());
        near.is_none_or(|cost| cost > self.limit).then_some(far)
    }

    pub fn is_cut_off(&self, unit: &Unit) -> bool {
        !self.connected.contains(&unit.leader)
    }

    /// Returns the object that `unit` must break, if that is quicker than going round.
    pub fn barricade_of(&self, unit: &Unit) -> Option<UnitId> {
        self.barricades.get(&unit.id).copied()
    }

    /// Returns each object that bars some enemy's way.
    pub fn barricades(&self) -> BTreeSet<UnitId> {
        self.barricades.values().copied().collect()
    }

    fn find_barricades(&self, field: &Battlefield, content: &Content) -> BTreeMap<UnitId, UnitId> {
        let mut finders = BTreeMap::<_, BarricadeFinder>::new();
        let barricade = |unit: &Unit| {
            let path = self
                .costs(unit, content)?
                .0
                .downhill(&field.grid, unit.mover, unit.cell());
            let finder = finders
                .entry((self.class_of(unit, content), self.is_far(unit, content)))
                .or_default();
            Some((unit.id, finder.first_on(field, unit.mover, path)?))
        };
        let enemies = field.objects().next().map(|_| field.engaged());
        enemies
            .into_iter()
            .flatten()
            .filter_map(barricade)
            .collect()
    }

    /// Whether `cell` needs a long reach. A unit with a short reach would only block such a slot.
    #[inline(always)]
    pub fn is_outer_slot(&self, cell: Cell) -> bool {
        self.slots.get(cell) == Some(MeleeReach::Long)
    }

    pub fn is_slot(&self, cell: Cell) -> bool {
        self.slots.get(cell).is_some()
    }

    /// Whether a hero is within `cells` of `unit`, and a free neighbouring cell is farther from the
    /// hero and still in sight of it.
    pub fn can_back_away(
        &self,
        field: &Battlefield,
        content: &Content,
        unit: &Unit,
        cells: u32,
    ) -> bool {
        let at = unit.cell();
        let near = field
            .defenders()
            .find(|hero| unit.sees(&field.grid, hero.cell(), cells));
        let (Some(hero), Some((costs, _)), Ok(())) =
            (near, self.costs(unit, content), unit.may_move(content))
        else {
            return false;
        };
        field.grid.steps_from(at, unit.mover).any(|(cell, _)| {
            costs.get(cell) > costs.get(at)
                && field.obstructing(unit, cell).is_none()
                && cell
                    .footprint(unit.mover.size)
                    .any(|part| field.grid.in_sight(part, hero.cell()))
        })
    }
}

fn mover_class(unit: &Unit, content: &Content) -> MoverClass {
    (unit.mover, unit.reach(content) == Some(MeleeReach::Short))
}

/// Returns the tolls for each class of mover. There are none while there is no object.
fn tolls_by_class(field: &Battlefield, content: &Content) -> BTreeMap<MoverClass, Tolls> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    if field.objects().next().is_some() {
        for unit in field.engaged() {
            classes
                .entry(mover_class(unit, content))
                .or_default()
                .push(unit);
        }
    }
    let tolls =
        |(class, units): (MoverClass, Vec<_>)| (class, Tolls::of(field, content, class.0, &units));
    classes.into_iter().map(tolls).collect()
}

/// Returns the cells beside heroes and allies that would be slots, were the object there broken.
fn slots_under_objects(field: &Battlefield, tolls: &Tolls) -> Vec<(Cell, Cost)> {
    let beside = field
        .defenders()
        .flat_map(|unit| disc(unit.cell(), 1).map(|cell| (cell, unit.cell())));
    let under = beside
        .filter(|&(cell, target)| tolls.can_break(cell) && field.grid.would_step(cell, target));
    under
        .filter_map(|(cell, target)| {
            Some((
                cell,
                field.grid.open_cost(cell - target) + tolls.costs.get(cell)?,
            ))
        })
        .collect()
}

/// Rebuilds the flow field. It is rebuilt in each step that reads it, since a run may be saved and
/// loaded between any two.
pub(crate) fn update_flow_field(
    field: Res<Battlefield>,
    content: Res<GameContent>,
    mut flow_field: ResMut<FlowField>,
    mut path_cache: ResMut<PathCache>,
    mut counters: ResMut<AiCounters>,
) {
    let slots: Vec<(Cell, MeleeReach, Cost)> = field
        .defenders()
        .flat_map(|hero| {
            slots_around(&field, hero)
                .map(|(cell, reach)| (cell, reach, field.grid.open_cost(cell - hero.cell())))
        })
        .collect();
    flow_field.slots = CellMap::default();
    for &(cell, reach, _) in &slots {
        let least = flow_field
            .slots
            .get(cell)
            .map_or(reach, |other| reach.min(other));
        flow_field.slots.replace(cell, Some(least));
    }

    let goals_of = |(mover, is_short): MoverClass| {
        let useful = slots
            .iter()
            .filter(|&&(_, reach, _)| !is_short || reach == MeleeReach::Short);
        // A large body is at a slot when any part of it is.
        let corners = useful.flat_map(|&(cell, _, cost)| {
            mover
                .corners_covering(cell)
                .map(move |corner| (corner, cost))
        });
        corners
            .filter(|&(corner, _)| field.grid.carries(corner, mover))
            .collect::<Vec<_>>()
    };
    let tolls = tolls_by_class(&field, &content);
    let mut searches = BTreeMap::new();
    flow_field.connected.clear();
    flow_field.far_costs.clear();
    flow_field.limit = match field.phase {
        Phase::Live => field.grid.straight_cost(MAX_LIVE_FIELD_STEPS),
        _ => Cost::UNLIMITED,
    };
    flow_field.classes = vec![None; field.all_units().len()];
    // Packmates follow each other in the roster, so what holds for one mostly holds for the next.
    let (mut last, mut last_connected): (Option<(&Unit, MoverClass)>, _) = (None, None);
    for unit in field.engaged() {
        let is_alike = |(other, _): &(&Unit, _)| {
            (&other.kind, &other.own_skills, other.mover)
                == (&unit.kind, &unit.own_skills, unit.mover)
        };
        let class = last
            .filter(is_alike)
            .map_or_else(|| mover_class(unit, &content), |(_, class)| class);
        (last, flow_field.classes[unit.id.0 as usize]) = (Some((unit, class)), Some(class));
        let (goals, search) = searches.entry(class).or_insert_with_key(|&class| {
            counters.path_searches += 1;
            let (field, tolls, mut goals) = (&*field, tolls.get(&class), goals_of(class));
            let opened = tolls
                .filter(|_| unit.mover.size == 1)
                .map(|tolls| slots_under_objects(field, tolls));
            goals.extend(opened.into_iter().flatten());
            let blocked = move |cell| {
                field
                    .unit_at(cell)
                    .is_some_and(|other| other.blocks(Side::Enemy))
                    && !tolls.is_some_and(|tolls| tolls.can_break(cell))
            };
            let space = SearchSpace {
                grid: &field.grid,
                mover: unit.mover,
                blocked,
            };
            let mut search = Search::towards(space, goals.iter().copied())
                .with_tolls(tolls.map(|tolls| &tolls.costs));
            search.find(|&(_, cost)| cost > field.grid.straight_cost(MIN_FIELD_STEPS));
            (goals, search)
        });
        let mut may_have_a_path = || {
            let regions = path_cache.regions(&field.grid, unit.mover);
            goals
                .iter()
                .any(|&(goal, _)| regions.connects(goal, unit.cell()))
        };
        if search.costs().get(unit.cell()).is_none() && !may_have_a_path() {
            continue;
        }
        if search
            .settle_within(unit.cell(), flow_field.limit)
            .is_none()
        {
            if search.costs().get(unit.cell()).is_none() && search.is_finished() {
                continue;
            }
            flow_field.far_costs.entry(unit.mover).or_insert_with(|| {
                let goals = goals_of((unit.mover, false))
                    .into_iter()
                    .map(|(goal, _)| goal);
                path_cache.far_field(&field.grid, unit.mover, goals, &mut counters)
            });
        }
        if last_connected.replace(unit.leader) != Some(unit.leader) {
            flow_field.connected.insert(unit.leader);
        }
    }
    flow_field.costs = searches
        .into_iter()
        .map(|(class, (_, mut search))| {
            if field.phase == Phase::Live
                && let Some((_, last)) = search.next()
            {
                search.find(|&(_, cost)| cost > last + Cost(field.grid.rules().diagonal) * RIM);
            }
            (class, search.into_costs())
        })
        .collect();
    flow_field.barricades = flow_field.find_barricades(&field, &content);
}
