//! How the bot picks the uses of skills that are worth a preview, and scores what comes of them.

use std::cmp::Reverse;

use super::goals::Goals;
use crate::content::{ActionEvent, Affects, Content, Movement, Side, Skill, Targeting};
use crate::grid::{Cell, disc};
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Unit, UnitId, Verdict, aim_candidates, targets_of,
};

// Scores are in tenths of a point of damage.
const DAMAGE: i64 = 10;
const KILL: i64 = 15;
const STATUS: i64 = 8;
/// How many of the likeliest aims from a cell are previewed in full.
const AIMS_TRIED: usize = 2;
/// The most cells that are weighed as aims of one skill, or as ends of one move.
const MAX_CANDIDATES: usize = 256;
/// The score of meeting an objective, and the penalty for failing one.
const OBJECTIVE: i64 = 300;
const DEFEAT: i64 = 100_000;

/// Returns, for each ready skill, the aims that hit the most units. A banner counts for several.
/// Aims that set off an object are added, since only a preview shows what they are worth.
pub(super) fn likely_uses(
    field: &Battlefield,
    content: &Content,
    hero: &Unit,
    goals: &Goals,
) -> Vec<BattleOrder> {
    let weight = |skill: &Skill, unit: &Unit| match skill.affects {
        Affects::Foes | Affects::All if unit.is_immune(content) => 0,
        Affects::Foes | Affects::All => match goals.worth_of_hurting(unit) {
            0 => 0,
            3 => 4,
            2 => 2,
            _ => 1,
        },
        Affects::Friends => 1 + unit.max_health - unit.health,
    };
    let mut uses = Vec::new();
    for id in hero
        .known_skills(content)
        .iter()
        .filter(|id| field.may_use(content, hero, id).is_ok())
    {
        let skill = &*hero.skill(content, id);
        let lands = skill.moves_by(Movement::Leap);
        let is_a_hop = matches!(skill.targeting, Targeting::Landing { radius: 0, .. });
        let mut kegs = Vec::new();
        let mut tried: Vec<(Reverse<u32>, Cell)> = thinned(
            aim_candidates(field, hero, skill)
                .filter(|&cell| lands || field.unit_at(cell).is_some()),
        )
        .filter_map(|cell| {
            let targets = targets_of(field, hero, skill, cell).ok()?;
            if targets.iter().any(|&id| is_a_keg(&field[id], content)) {
                kegs.push((Reverse(foes_near(field, cell)), cell));
            }
            let caught: u32 = targets.iter().map(|&id| weight(skill, &field[id])).sum();
            // A leap that hits nobody is still a way out of a crowd.
            let shaken_off = if is_a_hop {
                foes_near(field, hero.cell()).saturating_sub(foes_near(field, cell))
            } else {
                0
            };
            Some((Reverse(caught + shaken_off), cell))
        })
        .filter(|&(Reverse(caught), _)| caught > 0)
        .collect();
        tried.sort_unstable();
        let order = |(_, aim)| BattleOrder::UseSkill {
            unit: hero.id,
            skill: skill.id.clone(),
            aim,
        };
        kegs.sort_unstable();
        let mut places = placements(field, hero, skill);
        places.sort_unstable();
        for aims in [tried, kegs, places] {
            uses.extend(aims.into_iter().take(AIMS_TRIED).map(order));
        }
    }
    uses
}

/// Whether a unit is an object that would react.
pub(super) fn is_a_keg(unit: &Unit, content: &Content) -> bool {
    unit.side == Side::Object && unit.reactions(content).next().is_some()
}

/// Returns the free cells on which a skill could place something, each with the foes near it.
fn placements(field: &Battlefield, hero: &Unit, skill: &Skill) -> Vec<(Reverse<u32>, Cell)> {
    if !skill
        .events()
        .any(|event| matches!(event, ActionEvent::Place { .. }))
    {
        return Vec::new();
    }
    let is_free = |&cell: &Cell| {
        field.obstructing(hero, cell).is_none() && targets_of(field, hero, skill, cell).is_ok()
    };
    thinned(aim_candidates(field, hero, skill).filter(is_free))
        .map(|cell| (Reverse(foes_near(field, cell)), cell))
        .collect()
}

/// Returns the cells, or an even sample of them if there are too many to weigh.
pub(super) fn thinned<T>(cells: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let cells: Vec<_> = cells.collect();
    let stride = cells.len().div_ceil(MAX_CANDIDATES).max(1);
    cells.into_iter().step_by(stride)
}

fn foes_near(field: &Battlefield, cell: Cell) -> u32 {
    disc(cell, 2)
        .filter(|&near| field.side_at(near) == Some(Side::Enemy))
        .count() as u32
}

pub(super) fn score_outcomes(before: &Battlefield, outcomes: &[Outcome], goals: &Goals) -> i64 {
    let worth = |id: UnitId| goals.worth_of_hurting(&before[id]);
    let threatened = |hero: &Unit| foes_near(before, hero.cell()) > 0;
    let score = |outcome: &Outcome| match *outcome {
        // An object is not broken for nothing.
        Outcome::Damaged { unit, .. } if worth(unit) == 0 => -KILL,
        Outcome::Damaged { unit, amount, .. } => {
            worth(unit) * DAMAGE * i64::from(amount.min(before[unit].health))
        }
        Outcome::Died { unit, .. } => worth(unit).signum() * (KILL + DAMAGE),
        Outcome::Healed { unit, .. } | Outcome::StatusApplied { unit, .. }
            if before[unit].side == Side::Object =>
        {
            0
        }
        Outcome::ObjectiveSettled { is_met, .. } => {
            if is_met {
                OBJECTIVE
            } else {
                -OBJECTIVE
            }
        }
        Outcome::Ended(Verdict::Defeat) => -DEFEAT,
        Outcome::Spawned(ref units) => {
            let worth = |unit: &Unit| match unit.side {
                Side::Party | Side::Ally => 2 * KILL,
                Side::Object => STATUS * i64::from(foes_near(before, unit.cell()).min(4)),
                Side::Enemy => 0,
            };
            units.iter().map(worth).sum()
        }
        Outcome::Healed { unit, amount, .. }
            if before[unit].health * 2 < before[unit].max_health =>
        {
            -worth(unit) * DAMAGE * i64::from(amount)
        }
        Outcome::StatusApplied { unit, .. } if before[unit].side == Side::Enemy => STATUS,
        Outcome::StatusApplied { unit, .. } if threatened(&before[unit]) => 3 * STATUS,
        // A trail is worth the foes beside it, who may walk through it.
        Outcome::TrailLaid { ref cells, .. } => {
            2 * STATUS
                * i64::from(
                    cells
                        .iter()
                        .map(|&cell| foes_near(before, cell))
                        .max()
                        .unwrap_or(0),
                )
        }
        Outcome::Began(_)
        | Outcome::PhaseBegan { .. }
        | Outcome::TurnsBegan
        | Outcome::TurnsEnded
        | Outcome::Moved { .. }
        | Outcome::MoveUndone { .. }
        | Outcome::Deployed { .. }
        | Outcome::UsedSkill { .. }
        | Outcome::Telegraphed { .. }
        | Outcome::TelegraphInterrupted { .. }
        | Outcome::Cued(_)
        | Outcome::Dashed { .. }
        | Outcome::Leapt { .. }
        | Outcome::KnockedBack { .. }
        | Outcome::Healed { .. }
        | Outcome::StatusApplied { .. }
        | Outcome::StatusExpired { .. }
        | Outcome::Woke { .. }
        | Outcome::LostSight { .. }
        | Outcome::GaveUp { .. }
        | Outcome::BossPhaseBegan { .. }
        | Outcome::Recoiled { .. }
        | Outcome::Slipped { .. }
        | Outcome::FoundNoPath { .. }
        | Outcome::CheckpointReached(_)
        | Outcome::Revived { .. }
        | Outcome::TerrainChanged { .. }
        | Outcome::WaveAnnounced { .. }
        | Outcome::Reacted { .. }
        | Outcome::Resisted { .. }
        | Outcome::HeightsChanged(_)
        | Outcome::Ended(_)
        | Outcome::Rewound
        | Outcome::Crossed(_)
        | Outcome::Refused(_) => 0,
    };
    // Whoever the skill summoned was not there before, and counts for nothing.
    let known = |outcome: &&Outcome| {
        outcome
            .subject()
            .is_none_or(|unit| before.get(unit).is_some())
    };

    outcomes.iter().filter(known).map(score).sum()
}
