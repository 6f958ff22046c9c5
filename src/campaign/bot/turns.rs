//! The bot in turns: each hero weighs the damage that it could deal from each cell in range against
//! the attacks that it would be open to there.

use std::cmp::Reverse;

use rand::RngExt;

use super::{Bot, BotStyle, exploits};
use crate::content::{Affects, Content, Movement, Objective, Side, Skill, Targeting};
use crate::grid::{Cell, Cost, CostMap, Search, disc, in_disc};
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Unit, UnitId, aim_candidates, open_slots, preview,
    targets_of,
};

// Scores are in tenths of a point of damage.
const DAMAGE: i64 = 10;
const KILL: i64 = 15;
const STATUS: i64 = 8;
const STEP_CLOSER: i64 = 3;
/// How much more a step towards an exit counts than one towards an enemy.
const EXIT_PULL: i64 = 10;
/// The penalty for standing on a telegraphed cell.
const TELEGRAPHED: i64 = 60;
const RANDOM_JITTER: i64 = 8;
/// The penalty for each attack that a hero at full health would be open to.
const EXPOSURE: i64 = 10;
/// After this many rounds in which no enemy was hurt, the bot stops hanging back.
const PATIENCE: u32 = 3;
/// A party that holds its ground keeps within this many cells of where it began.
const HELD_GROUND: u32 = 3;
/// A party holds its ground while there are more enemies than this for each hero.
const OUTNUMBERED: usize = 3;
/// How many of the likeliest aims from a cell are previewed in full.
const AIMS_TRIED: usize = 2;
/// The most cells that are weighed as aims of one skill, or as ends of one move.
const MAX_CANDIDATES: usize = 256;

#[derive(Default)]
pub(super) struct RoundMemory {
    round: u32,
    /// The heroes that have done all that they want to this round.
    finished: Vec<UnitId>,
    enemy_health: u64,
    quiet_rounds: u32,
}

impl Bot {
    pub(super) fn next_in_battle(&mut self, field: &Battlefield, content: &Content) -> BattleOrder {
        if self.memory.round != field.round() {
            let enemy_health = field.enemies().map(|unit| u64::from(unit.health)).sum();
            let quiet_rounds = if enemy_health == self.memory.enemy_health {
                self.memory.quiet_rounds + 1
            } else {
                0
            };
            self.memory = RoundMemory {
                round: field.round(),
                finished: Vec::new(),
                enemy_health,
                quiet_rounds,
            };
        }
        for hero in field.heroes() {
            if !self.memory.finished.contains(&hero.id) {
                let order = match self.style {
                    BotStyle::Fight | BotStyle::Hold | BotStyle::Rush => {
                        self.best_order(field, content, hero)
                    }
                    BotStyle::Perch => exploits::perch(field, content, hero),
                    BotStyle::Flee => exploits::flee(field, content, hero),
                };
                match order {
                    Some(order) => return order,
                    None => self.memory.finished.push(hero.id),
                }
            }
        }
        BattleOrder::EndTurn
    }

    fn best_order(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
    ) -> Option<BattleOrder> {
        let mut cells = match hero.may_move(content) {
            Ok(()) => field.destinations(content, hero),
            Err(_) => vec![(hero.cell(), Cost::ZERO)],
        };
        // Each cell gets a random roll, so the order must not depend on how a range breaks its
        // ties.
        cells.sort_unstable_by_key(|&(cell, cost)| (cost, cell));
        let (goals, pull): (Vec<_>, _) = match field.objective {
            Objective::ReachExit { at, .. } => (vec![at], EXIT_PULL),
            Objective::DefeatAll
            | Objective::Banners
            | Objective::Survive { .. }
            | Objective::Roam => (field.required_enemies().map(Unit::cell).collect(), 1),
        };
        let distances = distances_to(field, hero, goals);
        let cautious = self.memory.quiet_rounds < PATIENCE && self.style != BotStyle::Rush;
        let holds = self.style == BotStyle::Hold
            && self.memory.quiet_rounds < 2 * PATIENCE
            && field.enemies().count() > OUTNUMBERED * field.heroes().count();
        let is_held = |cell: Cell| {
            field
                .home
                .iter()
                .any(|&home| in_disc(cell - home, HELD_GROUND))
        };
        let mut copy = field.clone();
        let mut plans = Vec::new();
        for (cell, _) in thinned(cells.into_iter())
            .filter(|&(cell, _)| !holds || is_held(cell) || cell == hero.cell())
        {
            copy.teleport(hero.id, cell);
            let danger = |field: &Battlefield| {
                let marks = field.telegraphs_on(field[hero.id].cell());
                let attacks = match (holds, cautious) {
                    (true, _) => party_exposure(field),
                    (false, true) => exposure(field, &field[hero.id]),
                    (false, false) => 0,
                };
                TELEGRAPHED * marks.count() as i64 + attacks
            };
            let steps = distances.get(cell).map_or(i64::from(u16::MAX), |cost| {
                i64::from(cost.0 / field.grid.rules().straight)
            });
            let place = self.rng.random_range(0..RANDOM_JITTER)
                - STEP_CLOSER * pull * steps * if cautious || holds { 1 } else { RANDOM_JITTER };
            let walk = (cell != hero.cell()).then(|| BattleOrder::Move {
                unit: hero.id,
                via: vec![cell],
            });

            plans.push((place - danger(&copy), walk.clone()));
            for order in likely_uses(&copy, content, &copy[hero.id]) {
                let Ok((after, outcomes)) = preview(&copy, content, &order) else {
                    continue;
                };
                let gain = score_outcomes(&copy, &outcomes);
                if gain > 0 {
                    plans.push((place + gain - danger(&after), walk.clone().or(Some(order))));
                }
            }
        }
        plans.into_iter().max_by_key(|&(score, _)| score)?.1
    }
}

/// Returns the costs to `goals`. They are final up to a little beyond the hero's cell, which is all
/// that coming closer needs.
pub(super) fn distances_to(field: &Battlefield, hero: &Unit, goals: Vec<Cell>) -> CostMap {
    let mut search = Search::towards(
        field.grid.search_space(hero.mover),
        goals.into_iter().map(|goal| (goal, Cost::ZERO)),
    );
    if let Some(here) = search.settle(hero.cell()) {
        let margin = Cost(field.grid.rules().diagonal) * (2 * hero.speed);
        search.find(|&(_, cost)| cost > here + margin);
    }
    search.into_costs()
}

/// Scores the attacks that a hero would be open to, weighed more the nearer it is to death.
fn exposure(field: &Battlefield, hero: &Unit) -> i64 {
    let threats = field
        .enemies()
        .filter(|enemy| enemy.alert && in_disc(enemy.cell() - hero.cell(), enemy.speed + 1))
        .count();
    if threats == 0 || !hero.is_alive() {
        return 0;
    }
    let attacks = threats.min(open_slots(field, hero, &mut 0).len()) as i64;
    attacks * EXPOSURE * (3 * i64::from(hero.max_health) - 2 * i64::from(hero.health))
        / i64::from(hero.max_health)
}

/// Scores the open slots of the whole party, each weighed by how little health is behind it. A hero
/// in a doorway closes the slots of everyone inside.
fn party_exposure(field: &Battlefield) -> i64 {
    let toughest = field
        .heroes()
        .map(|hero| hero.max_health)
        .max()
        .unwrap_or(1);
    let weighed = |hero: &Unit| {
        open_slots(field, hero, &mut 0).len() as i64 * 2 * EXPOSURE * i64::from(toughest)
            / i64::from(hero.health.max(toughest.div_ceil(4)))
    };
    field.heroes().map(weighed).sum()
}

/// Returns, for each ready skill, the aims that hit the most units. A banner counts for several.
pub(super) fn likely_uses(field: &Battlefield, content: &Content, hero: &Unit) -> Vec<BattleOrder> {
    let weight = |skill: &Skill, unit: &Unit| match skill.affects {
        Affects::Foes | Affects::All => 1 + 3 * u32::from(unit.banner),
        Affects::Friends => 1 + unit.max_health - unit.health,
    };
    let mut uses = Vec::new();
    for known in hero
        .skills
        .iter()
        .filter(|known| field.may_use(content, hero, &known.id).is_ok())
    {
        let skill = &*hero.skill(content, &known.id);
        let lands = skill.moves_by(Movement::Leap);
        let is_a_hop = matches!(skill.targeting, Targeting::Landing { radius: 0, .. });
        let mut tried: Vec<(Reverse<u32>, Cell)> = thinned(
            aim_candidates(field, hero, skill)
                .filter(|&cell| lands || field.unit_at(cell).is_some()),
        )
        .filter_map(|cell| {
            let targets = targets_of(field, hero, skill, cell).ok()?;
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
        uses.extend(tried.into_iter().take(AIMS_TRIED).map(order));
    }
    uses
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

pub(super) fn score_outcomes(before: &Battlefield, outcomes: &[Outcome]) -> i64 {
    let sign = |id: UnitId| {
        if before[id].side == Side::Enemy {
            1
        } else {
            -1
        }
    };
    let threatened = |hero: &Unit| foes_near(before, hero.cell()) > 0;
    let score = |outcome: &Outcome| match *outcome {
        Outcome::Damaged { unit, amount, .. } => {
            let banner = if before[unit].banner { 3 } else { 1 };
            sign(unit) * DAMAGE * banner * i64::from(amount.min(before[unit].health))
        }
        Outcome::Died { unit, .. } => sign(unit) * (KILL + DAMAGE),
        Outcome::Healed { unit, amount, .. }
            if before[unit].health * 2 < before[unit].max_health =>
        {
            DAMAGE * i64::from(amount)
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
        | Outcome::Spawned(_)
        | Outcome::Ended(_)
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
