//! The bot's round in turns, and the styles that need no forecast: each hero weighs the damage that it could
//! deal from each cell in range against the attacks that it would be open to there.

use bevy::prelude::*;
use rand::RngExt;

use super::goals::Goals;
use super::scoring::{likely_uses, score_outcomes, thinned};
use super::{Bot, BotStyle, exploits};
use crate::campaign::Situation;
use crate::content::{Content, GameContent};
use crate::grid::{Cost, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Unit, UnitId, open_slots, preview};

// Scores are in tenths of a point of damage.
pub(super) const STEP_CLOSER: i64 = 3;
/// The penalty for standing on a telegraphed cell.
pub(super) const TELEGRAPHED: i64 = 60;
pub(super) const RANDOM_JITTER: i64 = 8;
/// The penalty for each attack that a hero at full health would be open to.
const EXPOSURE: i64 = 10;
/// After this many rounds in which no enemy was hurt, the bot stops hanging back.
const PATIENCE: u32 = 3;
/// After this many it stops dodging too, since a hero who is trapped on a cliff could dodge for ever.
const STOP_DODGING_AFTER: u32 = 20;
/// It also stops in this round, since such a hero may hurt someone in every round, and still never win.
const STOP_DODGING_IN_ROUND: u32 = 60;
/// After this many quiet rounds the rules have had their chance to settle a stalemate, so a hero digs its way down.
const DIG_AFTER: u32 = 100;

#[derive(Default)]
pub(super) struct RoundMemory {
    round: u32,
    /// The heroes that have done all that they want to this round.
    finished: Vec<UnitId>,
    enemy_health: u64,
    quiet_rounds: u32,
    /// How many times a hero has been given its place in the deployment.
    pub deployed: usize,
    /// The rest of the plan under way, last order first.
    planned: Vec<BattleOrder>,
}

impl Bot {
    pub(super) fn next_in_battle(&mut self, world: &World) -> BattleOrder {
        let (field, content) = (
            world.resource::<Battlefield>(),
            &**world.resource::<GameContent>(),
        );
        if self.memory.round != field.round() {
            let enemy_health = field.enemies().map(|unit| u64::from(unit.health)).sum();
            let quiet_rounds = if enemy_health == self.memory.enemy_health {
                self.memory.quiet_rounds + 1
            } else {
                0
            };
            self.memory = RoundMemory {
                round: field.round(),
                enemy_health,
                quiet_rounds,
                ..default()
            };
        }
        let plans_ahead = matches!(self.style, BotStyle::Fight | BotStyle::Hold);
        let is_careful = plans_ahead && self.memory.quiet_rounds < PATIENCE;
        if field.is_deploying() && plans_ahead {
            return self.deploy(field, content);
        }
        // The walk may have been cut short, so that the rest of its plan no longer holds.
        if let Some(order) = self
            .memory
            .planned
            .pop()
            .filter(|order| preview(field, content, order).is_ok())
        {
            return order;
        }
        for hero in field.heroes() {
            if !self.memory.finished.contains(&hero.id) {
                let order = match self.style {
                    _ if self.memory.quiet_rounds >= DIG_AFTER
                        && let Some(order) = dig_down(field, content, hero) =>
                    {
                        Some(order)
                    }
                    _ if is_careful && let Some(situation) = Situation::of(world) => {
                        self.memory.planned = self.plan_turn(&situation, field, content, hero);
                        self.memory.planned.reverse();
                        self.memory.planned.pop()
                    }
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
        let mut goals = Goals::of(field, content);
        let (goal_cells, pull) = goals.cells(field, self.memory.quiet_rounds < PATIENCE);
        let distances = goals.route(field, hero, &goal_cells);
        let cautious = self.memory.quiet_rounds < PATIENCE && self.style != BotStyle::Rush;
        let dodges = self.memory.quiet_rounds < STOP_DODGING_AFTER
            && field.round_of_battle() < STOP_DODGING_IN_ROUND;
        let fear_of_marks = TELEGRAPHED * i64::from(dodges);
        let mut copy = field.clone();
        let mut plans = Vec::new();
        for (cell, _) in thinned(cells.into_iter()) {
            copy.teleport(hero.id, cell);
            let danger = |field: &Battlefield| {
                let marks = field.telegraphs_on(field[hero.id].cell());
                let attacks = if cautious {
                    exposure(field, &field[hero.id])
                } else {
                    0
                };
                let on_charges: i64 = goals
                    .charges
                    .iter()
                    .map(|&id| exposure(field, &field[id]))
                    .sum();
                fear_of_marks * marks.count() as i64 + attacks + on_charges
            };
            let steps = distances.get(cell).map_or(i64::from(u16::MAX), |cost| {
                i64::from(cost.0 / field.grid.rules().straight)
            });
            let place = self.rng.random_range(0..RANDOM_JITTER)
                - STEP_CLOSER * pull * steps * if cautious { 1 } else { RANDOM_JITTER };
            let walk = (cell != hero.cell()).then(|| BattleOrder::Move {
                unit: hero.id,
                via: vec![cell],
            });

            plans.push((place - danger(&copy), walk.clone()));
            for order in likely_uses(&copy, content, &copy[hero.id], &goals) {
                let Ok((after, outcomes)) = preview(&copy, content, &order) else {
                    continue;
                };
                let gain = score_outcomes(&copy, &outcomes, &goals);
                if gain > 0 {
                    plans.push((place + gain - danger(&after), walk.clone().or(Some(order))));
                }
            }
        }
        plans.into_iter().max_by_key(|&(score, _)| score)?.1
    }
}

/// Returns a use of a skill that lowers the ground under a hero, who may have sunk every way off a hill.
fn dig_down(field: &Battlefield, content: &Content, hero: &Unit) -> Option<BattleOrder> {
    let (unit, aim) = (hero.id, hero.cell());
    let skills = hero.known_skills(content).iter().cloned();
    let mut uses = skills.map(|skill| BattleOrder::UseSkill { unit, skill, aim });
    uses.find(|order| {
        preview(field, content, order)
            .is_ok_and(|(after, _)| after.grid.height(aim) < field.grid.height(aim))
    })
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
