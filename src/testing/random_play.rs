//! Helpers for property tests that play by random orders.

use std::collections::BTreeMap;

use proptest::sample::Index;

use crate::content::Content;
use crate::grid::Cell;
use crate::tactics::{BattleOrder, Battlefield, Outcome, UnitId, aim_candidates, preview};

/// Picks an order that is usually legal, because few orders picked blindly would be.
pub(crate) fn pick_order(
    field: &Battlefield,
    content: &Content,
    [what, who, which, at]: [Index; 4],
) -> BattleOrder {
    let hero = *who.get(&field.heroes().collect::<Vec<_>>());
    match what.index(10) {
        0 => BattleOrder::EndTurn,
        1 => BattleOrder::Undo,
        2..=4 => BattleOrder::Move {
            unit: hero.id,
            via: vec![at.get(&field.destinations(content, hero)).0],
        },
        _ => {
            let skill = &content.skills[which.get(hero.known_skills(content))];
            let order = |aim| BattleOrder::UseSkill {
                unit: hero.id,
                skill: skill.id.clone(),
                aim,
            };
            let legal: Vec<_> = aim_candidates(field, hero, skill)
                .map(order)
                .filter(|order| preview(field, content, order).is_ok())
                .collect();
            if legal.is_empty() {
                order(hero.cell())
            } else {
                at.get(&legal).clone()
            }
        }
    }
}

/// What a view that follows only outcomes would believe: each living unit's cell and health.
type BelievedState = BTreeMap<UnitId, (Cell, u32)>;

pub(crate) fn state_of(field: &Battlefield) -> BelievedState {
    field
        .living()
        .map(|unit| (unit.id, (unit.cell(), unit.health)))
        .collect()
}

pub(crate) fn follow(view: &mut BelievedState, outcome: &Outcome) {
    match outcome {
        Outcome::Moved { unit, path } | Outcome::Dashed { unit, path } => {
            view.get_mut(unit).unwrap().0 = path[path.len() - 1]
        }
        Outcome::MoveUndone { unit, to }
        | Outcome::Leapt { unit, to, .. }
        | Outcome::KnockedBack { unit, to, .. } => view.get_mut(unit).unwrap().0 = *to,
        Outcome::Damaged { unit, left, .. } | Outcome::Healed { unit, left, .. } => {
            view.get_mut(unit).unwrap().1 = *left
        }
        Outcome::Spawned(units) => view.extend(
            units
                .iter()
                .map(|unit| (unit.id, (unit.cell(), unit.health))),
        ),
        Outcome::Died { unit, .. } => assert!(view.remove(unit).is_some(), "nobody falls twice"),
        _ => {}
    }
}
