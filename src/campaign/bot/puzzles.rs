//! The bot's answers to simple puzzles: a follower who holds a plate, and a skill that takes a hero over
//! water, a gap or a cliff.

use std::collections::VecDeque;

use bevy::platform::collections::HashSet;

use super::scoring::thinned;
use crate::campaign::Order;
use crate::content::{Content, InteractableKind, Level, Movement, Skill};
use crate::grid::{Cell, SIDES, Search};
use crate::site::{Site, SiteOrder};
use crate::step::Ticks;
use crate::tactics::{
    BattleOrder, Battlefield, StandingOrder, Unit, UnitId, aim_candidates, preview, targets_of,
};

/// The most steps that a puzzle's search for a way goes.
const MAX_STEPS: u32 = 80;
/// An errand is given up if its heroes are not in place after this many rounds.
const PATIENCE: u32 = 20;

/// Heroes take their places, and then orders are given one after another.
pub(super) struct Errand {
    before: VecDeque<Order>,
    places: Vec<(UnitId, Cell)>,
    after: VecDeque<Order>,
    deadline: Ticks,
}

impl Errand {
    fn new(
        field: &Battlefield,
        places: Vec<(UnitId, Cell)>,
        after: impl IntoIterator<Item = Order>,
    ) -> Self {
        let send = |&(unit, cell): &(UnitId, Cell)| match field.led_hero == Some(unit) {
            true => BattleOrder::GiveStandingOrder {
                unit,
                order: StandingOrder::WalkTo(cell),
            },
            false => BattleOrder::HoldPosition {
                unit,
                at: Some(cell),
            },
        };
        Self {
            before: places.iter().map(send).map(Order::Battle).collect(),
            places,
            after: after.into_iter().collect(),
            deadline: field.now + Ticks::rounds(PATIENCE),
        }
    }

    /// Returns `None` once the errand is over, and otherwise the order for this step, if there is one.
    pub fn next_order(&mut self, field: &Battlefield) -> Option<Option<Order>> {
        let is_ready = |&(id, cell): &(UnitId, Cell)| {
            let hero = &field[id];
            hero.cell() == cell
                && !hero.is_moving()
                && !hero.has_acted
                && hero
                    .cooldowns
                    .values()
                    .all(|&ready_at| ready_at <= field.now)
        };
        if self.before.is_empty() && (field.now > self.deadline || self.places.iter().all(is_ready))
        {
            self.places.clear();
            return self.after.pop_front().map(Some);
        }
        Some(self.before.pop_front())
    }
}

/// Sends a follower to stand on a plate that a gate waits for.
pub(super) fn hold_a_plate(
    site: &Site,
    level: &Level,
    field: &Battlefield,
    content: &Content,
) -> Option<Errand> {
    let is_free = |hero: &&Unit| {
        Some(hero.id) != field.led_hero && !hero.mover.flies && hero.motion.post.is_none()
    };
    let holder = field
        .heroes()
        .filter(is_free)
        .min_by_key(|hero| content.units[&hero.kind].flame.is_some())?;
    let (ground, mut things) = (
        ground_of(field, holder),
        level.things.iter().zip(&site.things),
    );
    let (plate, _) = things.find(|(thing, state)| {
        let InteractableKind::Plate { sets } = &thing.is else {
            return false;
        };
        let mut gates = level
            .things
            .iter()
            .filter(|other| other.is == InteractableKind::Gate);
        !state.on
            && ground.contains(&thing.at)
            && gates.any(|gate| gate.when.terms().any(|term| term == (sets.as_str(), true)))
    })?;
    Some(Errand::new(field, vec![(holder.id, plate.at)], []))
}

/// Finds the use of a skill that brings `user` nearest to using a thing on `at` from `range`, and then
/// has it try.
pub(super) fn make_a_way(
    field: &Battlefield,
    content: &Content,
    user: &Unit,
    (thing, at, range): (usize, Cell, u32),
) -> Option<Errand> {
    let gap = |field: &Battlefield, ground: &HashSet<Cell>| {
        let gaps = ground.iter().map(|&cell| {
            if field.grid.can_reach(cell, at, range) {
                0
            } else {
                cell.distance_squared(at)
            }
        });
        gaps.min().unwrap_or(i32::MAX)
    };
    let ground = ground_of(field, user);
    let (mut least, mut best) = (gap(field, &ground), None);
    let is_an_edge = |cell: &Cell| {
        field.unit_at(*cell).is_none()
            && SIDES
                .iter()
                .any(|&side| !ground.contains(&(*cell + side)) && !field.grid.is_wall(*cell + side))
    };
    let mut edges: Vec<_> = ground.iter().copied().filter(is_an_edge).collect();
    edges.sort_unstable_by_key(|cell| (cell.distance_squared(at), *cell));

    for (caster, skill) in field
        .heroes()
        .flat_map(|hero| hero.usable_skills(content).map(move |skill| (hero, skill)))
    {
        for edge in thinned(edges.iter().copied()) {
            let Some(places) =
                places_for(field, &skill, (caster, user), edge, &ground).filter(|_| least > 0)
            else {
                continue;
            };
            let mut staged = field.clone();
            places
                .iter()
                .for_each(|&(id, cell)| staged.teleport(id, cell));
            staged[caster.id].has_acted = false;
            staged[caster.id].cooldowns.clear();
            let is_new = |aim: &Cell| {
                !ground.contains(aim)
                    && targets_of(&staged, &staged[caster.id], &skill, *aim).is_ok()
            };
            for aim in aim_candidates(&staged, &staged[caster.id], &skill).filter(is_new) {
                let order = BattleOrder::UseSkill {
                    unit: caster.id,
                    skill: skill.id.clone(),
                    aim,
                };
                let Ok((after, _)) = preview(&staged, content, &order) else {
                    continue;
                };
                let gap = gap(&after, &ground_of(&after, &after[user.id]));
                // A bridge can be built in stages, but a lift or a leap that falls short strands the hero.
                let is_progress = gap == 0 || after[user.id].cell() == staged[user.id].cell();
                if gap < least && is_progress {
                    (least, best) = (gap, Some((places.clone(), order)));
                }
            }
        }
    }
    let (places, order) = best?;
    let releases = places
        .iter()
        .map(|&(unit, _)| BattleOrder::HoldPosition { unit, at: None });
    let orders: Vec<_> = releases
        .chain([order])
        .map(Order::Battle)
        .chain([Order::Site(SiteOrder::Use {
            unit: user.id,
            thing,
        })])
        .collect();
    Some(Errand::new(field, places, orders))
}

/// Returns where the caster and the user must stand for a skill to help at `edge`, if it can.
fn places_for(
    field: &Battlefield,
    skill: &Skill,
    (caster, user): (&Unit, &Unit),
    edge: Cell,
    ground: &HashSet<Cell>,
) -> Option<Vec<(UnitId, Cell)>> {
    let makes_floor = skill
        .events()
        .filter_map(|event| event.terrain_change())
        .any(|(from, to)| !from.is_passable(false) && to.is_passable(false));
    if makes_floor || (skill.moves_by(Movement::Leap) && caster.id == user.id) {
        return Some(vec![(caster.id, edge)]);
    }
    (skill.moves_by(Movement::Lift) && caster.id != user.id).then_some(())?;
    let beside = SIDES
        .iter()
        .map(|&side| edge + side)
        .find(|cell| ground.contains(cell) && field.unit_at(*cell).is_none())?;
    Some(vec![(user.id, edge), (caster.id, beside)])
}

/// Returns the cells that a hero can walk to.
fn ground_of(field: &Battlefield, hero: &Unit) -> HashSet<Cell> {
    let search = Search::from(
        field.search_space(hero.side, hero.mover),
        hero.cell(),
        field.grid.straight_cost(MAX_STEPS),
    );
    search.map(|(cell, _)| cell).collect()
}
