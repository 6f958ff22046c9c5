//! Exploits: the cheap ways to play, which a good level must not reward.

use super::battle::{distances_to, likely_uses, score_outcomes};
use crate::content::Content;
use crate::grid::{Cell, Search};
use crate::tactics::{BattleOrder, Battlefield, Unit, aim_candidates, open_slots, preview};

/// How many steps away a perch is looked for.
const PERCH_SEARCH: u32 = 14;

pub(super) fn flee(field: &Battlefield, content: &Content, hero: &Unit) -> Option<BattleOrder> {
    let nearest_enemy = |cell: Cell| {
        field
            .enemies()
            .map(|enemy| enemy.cell().distance_squared(cell))
            .min()
    };
    step_to_best(field, content, hero, nearest_enemy)
}

/// Sends a hero to a cell that no enemy can attack, and attacks from there. A hero with no such
/// cell flees.
pub(super) fn perch(field: &Battlefield, content: &Content, hero: &Unit) -> Option<BattleOrder> {
    let is_safe = |field: &Battlefield| open_slots(field, &field[hero.id], &mut 0).is_empty();
    if is_safe(field) {
        let gain = |order: &BattleOrder| {
            preview(field, content, order)
                .ok()
                .filter(|(after, _)| is_safe(after))
                .map_or(0, |(_, outcomes)| score_outcomes(field, &outcomes))
        };
        return likely_uses(field, content, hero)
            .into_iter()
            .map(|order| (gain(&order), order))
            .filter(|&(gain, _)| gain > 0)
            .max_by_key(|&(gain, _)| gain)
            .map(|(_, order)| order);
    }

    // A leap, or a friend's lift, may reach a perch that walking does not.
    let uses = field
        .heroes()
        .flat_map(|user| user.skills.iter().map(move |known| (user, &known.id)));
    let mut jumps = uses
        .filter(|&(user, id)| field.may_use(content, user, id).is_ok())
        .flat_map(|(user, id)| {
            aim_candidates(field, user, &user.skill(content, id)).map(move |aim| {
                BattleOrder::UseSkill {
                    unit: user.id,
                    skill: id.clone(),
                    aim,
                }
            })
        });
    let lands_safe = |order: &BattleOrder| {
        preview(field, content, order)
            .is_ok_and(|(after, _)| after[hero.id].cell() != hero.cell() && is_safe(&after))
    };
    if let Some(jump) = jumps.find(lands_safe) {
        return Some(jump);
    }

    let mut trial = field.clone();
    let near = Search::from(
        field.search_space(hero.side, hero.mover),
        hero.cell(),
        field.grid.straight_cost(PERCH_SEARCH),
    );
    let perch = near
        .map(|(cell, _)| cell)
        .filter(|&cell| field.unit_at(cell).is_none())
        .find(|&cell| {
            trial.teleport(hero.id, cell);
            is_safe(&trial)
        });
    let Some(perch) = perch else {
        return flee(field, content, hero);
    };
    let distances = distances_to(field, hero, vec![perch]);
    step_to_best(field, content, hero, |cell| {
        distances.get(cell).map(std::cmp::Reverse)
    })
}

fn step_to_best<Merit: Ord>(
    field: &Battlefield,
    content: &Content,
    hero: &Unit,
    merit: impl Fn(Cell) -> Merit,
) -> Option<BattleOrder> {
    hero.may_move(content).ok()?;
    let best = field
        .destinations(content, hero)
        .into_iter()
        .max_by_key(|&(cell, cost)| (merit(cell), cost, cell))?
        .0;
    (merit(best) > merit(hero.cell())).then(|| BattleOrder::Move {
        unit: hero.id,
        via: vec![best],
    })
}
