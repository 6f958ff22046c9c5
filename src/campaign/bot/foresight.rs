//! The careful bot in turns. It finds a few good plans by rough scores, and chooses among them by the
//! forecast, as a player does who points at each in turn.

use std::cmp::Reverse;

use rand::RngExt;

use super::goals::Goals;
use super::scoring::{likely_uses, score_outcomes, thinned};
use super::turns::{RANDOM_JITTER, STEP_CLOSER, TELEGRAPHED};
use super::{Bot, BotStyle};
use crate::campaign::{Forecast, Forecaster, Situation};
use crate::content::{Content, Side};
use crate::grid::{Cell, Cost, SIDES, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Unit, UnitId, Verdict, open_slots, preview};

// Scores are in tenths of a point of damage that is dealt.
/// A point of damage to a hero costs this, divided by [`SPARE_HEALTH`] more than the health that is left.
const WOUND: i64 = 2000;
const SPARE_HEALTH: i64 = 15;
/// A plan in which the hero uses a skill gains this, or a safe corner would always be best.
const ACTING: i64 = 150;
/// How much more a step counts for a hero who is far from a fight that its friends are in.
const HURRY: i64 = 20;
/// What a point of damage to a prize adds, for each round that has gone by.
const HASTE: i64 = 8;
/// The worth of each step that an ally takes towards its goal.
const ESCORT_STEP: i64 = 250;
const FALL: i64 = 900;
const VERDICT: i64 = 100_000;
/// What a point of damage in the forecast adds, which is how burning and traps come to count.
const FORECAST_DAMAGE: i64 = 4;
/// A party has slots to mind while there are enemies enough to fill this many.
const CROWD: i64 = 16;
/// The cells from which skills are previewed: this many of the safest, and as many of the most promising.
const CELLS_TRIED: usize = 8;
/// The best plans that are forecast, besides the best of each skill.
const PLANS_FORECAST: usize = 8;
/// With more enemies than this only half of those plans are forecast, and with four times as many none is.
const LARGE_HORDE: usize = 500;
/// A party that holds its ground keeps within this many cells of where it began.
const HELD_GROUND: u32 = 3;
/// A party holds its ground while there are more enemies than this for each hero.
const OUTNUMBERED: usize = 3;

#[derive(Clone)]
struct Plan {
    /// The hero's move and its use of a skill, either of which may be absent.
    orders: Vec<BattleOrder>,
    /// The score of all that the forecast will not show.
    merit: i64,
    /// A guess at what it will.
    danger: i64,
}

impl Plan {
    fn skill(&self) -> Option<&str> {
        self.orders.iter().find_map(|order| match order {
            BattleOrder::UseSkill { skill, .. } => Some(skill.as_str()),
            _ => None,
        })
    }
}

/// A cell that a hero could end its move on.
#[derive(Clone, Copy)]
struct Stand {
    cell: Cell,
    merit: i64,
    danger: i64,
    /// A guess at the damage that could be dealt from there.
    promise: i64,
}

impl Bot {
    /// Returns the next order of the deployment: the one that most improves the party's ground.
    pub(super) fn deploy(&mut self, field: &Battlefield, content: &Content) -> BattleOrder {
        let (goals, mut copy) = (Goals::of(field, content), field.clone());
        let turn = self.memory.deployed;
        self.memory.deployed += 1;
        let heroes: Vec<_> = field.heroes().collect();
        if turn >= 2 * heroes.len() {
            return BattleOrder::EndDeployment;
        }
        let hero = heroes[turn % heroes.len()];
        let pull = self.pull(field, hero, &mut Goals::of(field, content));
        let free = field
            .deployment
            .iter()
            .filter(|&&cell| field.obstructing(hero, cell).is_none());
        let best = thinned(free.copied()).max_by_key(|&cell| {
            copy.teleport(hero.id, cell);
            self.rng.random_range(0..RANDOM_JITTER)
                - pull(cell)
                - ground_with_help(&mut copy, hero.id, heroes.get(turn + 1).copied(), &goals)
        });
        match best.filter(|&cell| cell != hero.cell()) {
            Some(to) => BattleOrder::Deploy { unit: hero.id, to },
            None => self.deploy(field, content),
        }
    }

    /// Returns the orders of a hero's best plan, which are none if it should stay as it is.
    pub(super) fn plan_turn(
        &mut self,
        situation: &Situation,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
    ) -> Vec<BattleOrder> {
        if hero.may_move(content).is_err() && hero.may_act(content).is_err() {
            return Vec::new();
        }
        let mut goals = Goals::of(field, content);
        let stands = self.stands(field, content, hero, &mut goals);
        let plans = shortlist(
            plans_from(&stands, field, content, hero, &goals),
            field.enemies().count(),
        );
        let is_a_choice = plans.len() > 1;
        let forecaster = self.forecaster.get_or_insert_with(Forecaster::default);
        let score = |plan: &Plan| match is_a_choice {
            true => {
                plan.merit
                    + score_forecast(&forecaster.forecast(situation, &plan.orders), field, &goals)
            }
            false => 0,
        };
        plans
            .into_iter()
            .max_by_key(score)
            .map_or(Vec::new(), |plan| plan.orders)
    }

    /// Returns the penalty for being on each cell, for its distance from where the hero should be.
    fn pull(
        &self,
        field: &Battlefield,
        hero: &Unit,
        goals: &mut Goals,
    ) -> impl Fn(Cell) -> i64 + use<> {
        let (cells, pull) = goals.cells(field, true);
        let place = goals.place(field).map_or(Vec::new(), |(at, radius)| {
            field.grid.around(at, radius).collect()
        });
        let is_mopping_up = (field.enemies().filter(|enemy| enemy.alert).count() as i64)
            < CROWD / 2
            && field.waves_to_come() == 0;
        let is_left_behind = field
            .enemies()
            .any(|enemy| enemy.alert && is_at_the_front(field, enemy))
            && !field
                .enemies()
                .any(|enemy| in_disc(enemy.cell() - hero.cell(), hero.speed + 2));
        let urgency = match (place.is_empty(), is_left_behind, is_mopping_up) {
            (false, ..) => pull,
            (_, true, _) => HURRY,
            (.., true) => pull.max(6),
            _ => {
                pull + if goals.prizes(field).next().is_some() {
                    field.round().into()
                } else {
                    0
                }
            }
        };
        let (costs, straight) = (
            goals.route(field, hero, &cells),
            field.grid.rules().straight,
        );
        let here = costs.get(hero.cell());
        move |cell| match (costs.get(cell), here) {
            _ if place.contains(&cell) => 0,
            (Some(cost), _) => STEP_CLOSER * urgency * i64::from(cost.0 / straight),
            (None, Some(_)) => VERDICT / 100,
            (None, None) => 0,
        }
    }

    /// Returns the hero's own cell, and the others that are worth a closer look.
    fn stands(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
        goals: &mut Goals,
    ) -> Vec<Stand> {
        let mut cells = match hero.may_move(content) {
            Ok(()) => field.destinations(content, hero),
            Err(_) => vec![(hero.cell(), Cost::ZERO)],
        };
        if self.style == BotStyle::Hold
            && field.enemies().count() > OUTNUMBERED * field.heroes().count()
        {
            let is_held = |cell: Cell| {
                field
                    .home
                    .iter()
                    .any(|&home| in_disc(cell - home, HELD_GROUND))
            };
            cells.retain(|&(cell, _)| cell == hero.cell() || is_held(cell));
        }
        cells.sort_unstable_by_key(|&(cell, cost)| (cost, cell));
        let (pull, mut copy) = (self.pull(field, hero, goals), field.clone());
        let ready = hero
            .usable_skills(content)
            .filter(|skill| skill.hits_foes() && field.may_use(content, hero, &skill.id).is_ok());
        let ranges: Vec<_> = ready.map(|skill| skill.targeting.extent()).collect();
        let horizon = 2 * hero.current_speed(content) + ranges.iter().max().unwrap_or(&0);
        let foes: Vec<_> = field
            .enemies()
            .filter(|foe| in_disc(foe.cell() - hero.cell(), horizon))
            .collect();
        let mut stands: Vec<_> = thinned(cells.into_iter())
            .map(|(cell, _)| {
                copy.teleport(hero.id, cell);
                let best_target = |&range: &u32| {
                    let in_reach = foes.iter().filter(|foe| foe.sees(&field.grid, cell, range));
                    in_reach
                        .take(3)
                        .map(|foe| 15 * goals.worth_of_hurting(foe))
                        .sum::<i64>()
                };
                let threats = foes
                    .iter()
                    .filter(|foe| foe.alert && in_disc(foe.cell() - cell, foe.speed + 2))
                    .count();
                let blows = if threats == 0 {
                    0
                } else {
                    threats.min(open_slots(&copy, &copy[hero.id], &mut 0).len())
                };
                Stand {
                    cell,
                    merit: self.rng.random_range(0..RANDOM_JITTER)
                        - pull(cell)
                        - open_ground(&copy, goals)
                        - TELEGRAPHED * field.telegraphs_on(cell).count() as i64,
                    danger: 2 * blows as i64 * wound(hero.health),
                    promise: ranges.iter().map(best_target).sum(),
                }
            })
            .collect();

        let mut chosen: Vec<_> = stands.drain(..1).collect();
        let ranks: [fn(&Stand) -> i64; 2] = [
            |it| it.merit - it.danger,
            |it| it.merit - it.danger / 2 + it.promise,
        ];
        for rank in ranks {
            stands.sort_by_key(|stand| Reverse(rank(stand)));
            chosen.extend(stands.drain(..CELLS_TRIED.min(stands.len())));
        }
        chosen
    }
}

/// Returns the party's open ground, if the `next` hero to deploy may stand beside this one. Neither
/// would gain by standing in a gap of two cells alone.
fn ground_with_help(
    field: &mut Battlefield,
    hero: UnitId,
    next: Option<&Unit>,
    goals: &Goals,
) -> i64 {
    let mut least = open_ground(field, goals);
    let Some(next) = next else { return least };
    for cell in SIDES.map(|side| field[hero].cell() + side) {
        if field.deployment.contains(&cell) && field.unit_at(cell).is_none() {
            field.teleport(next.id, cell);
            least = least.min(open_ground(field, goals));
        }
    }
    field.teleport(next.id, next.cell());
    least
}

/// Whether an enemy is about to strike a hero or an ally.
fn is_at_the_front(field: &Battlefield, enemy: &Unit) -> bool {
    field
        .defenders()
        .any(|it| in_disc(it.cell() - enemy.cell(), enemy.speed))
}

/// Returns the plans of going to each stand, and of doing each useful thing there.
fn plans_from(
    stands: &[Stand],
    field: &Battlefield,
    content: &Content,
    hero: &Unit,
    goals: &Goals,
) -> Vec<Plan> {
    let (mut plans, mut copy) = (Vec::new(), field.clone());
    for &Stand {
        cell,
        merit,
        danger,
        ..
    } in stands
    {
        copy.teleport(hero.id, cell);
        let walk = Vec::from_iter((cell != hero.cell()).then(|| BattleOrder::Move {
            unit: hero.id,
            via: vec![cell],
        }));
        let ground = open_ground(&copy, goals);
        for order in likely_uses(&copy, content, &copy[hero.id], goals) {
            let Ok((after, outcomes)) = preview(&copy, content, &order) else {
                continue;
            };
            let gain = score_outcomes(&copy, &outcomes, goals);
            if gain > 0 {
                // The horde will close in again, so only a change of place counts as new ground.
                let has_moved = after[hero.id].cell() != cell;
                let lost_ground = if has_moved {
                    open_ground(&after, goals) - ground
                } else {
                    0
                };
                plans.push(Plan {
                    orders: [&walk[..], &[order]].concat(),
                    merit: merit + ACTING + gain + haste(field, goals, &after) - lost_ground,
                    danger: danger + lost_ground,
                });
            }
        }
        plans.push(Plan {
            orders: walk,
            merit,
            danger,
        });
    }
    plans
}

/// Scores the damage to those whose fall wins the battle. It counts for more with each round, since
/// the horde has more to spend than the party.
fn haste(before: &Battlefield, goals: &Goals, after: &Battlefield) -> i64 {
    let damage = goals
        .prizes(before)
        .map(|unit| unit.health.saturating_sub(after[unit.id].health));
    i64::from(damage.sum::<u32>()) * i64::from(before.round()) * HASTE
}

/// Keeps the plans that are worth a forecast.
fn shortlist(mut plans: Vec<Plan>, enemies: usize) -> Vec<Plan> {
    plans.sort_by_key(|plan| Reverse(plan.merit - plan.danger));
    let mut kept: Vec<Plan> = Vec::new();
    for plan in plans {
        let is_new = |kept: &[Plan]| kept.iter().all(|other| other.skill() != plan.skill());
        let is_worth_it = match enemies / LARGE_HORDE {
            0 => kept.len() < PLANS_FORECAST || is_new(&kept),
            1..4 => kept.len() < PLANS_FORECAST / 2,
            _ => kept.is_empty(),
        };
        kept.extend(is_worth_it.then_some(plan));
    }
    kept
}

/// Returns the cost of a point of damage to someone who has `health` left.
fn wound(health: u32) -> i64 {
    (WOUND / (i64::from(health) + SPARE_HEALTH)).max(5)
}

/// Scores the open slots of the party and its charges, which a crowd will fill in the rounds after the
/// forecast's. A hero in a doorway closes the slots of everyone inside.
fn open_ground(field: &Battlefield, goals: &Goals) -> i64 {
    let crowd = field
        .enemies()
        .filter(|enemy| enemy.alert)
        .take(CROWD as usize)
        .count()
        + 4 * field.waves_to_come();
    let charges = goals
        .charges
        .iter()
        .map(|&id| &field[id])
        .filter(|unit| unit.side == Side::Ally);
    let cost = |unit: &Unit| open_slots(field, unit, &mut 0).len() as i64 * wound(unit.health);
    field.heroes().chain(charges).map(cost).sum::<i64>() * CROWD.min(crowd as i64) / (2 * CROWD)
}

fn score_forecast(forecast: &Forecast, field: &Battlefield, goals: &Goals) -> i64 {
    let score = |id: UnitId, damage: u32, left: u32| {
        let Some(unit) = field.get(id) else { return 0 };
        let worth = goals.worth_of_hurting(unit);
        match unit.side {
            Side::Party => worth * (i64::from(damage) * wound(left) + FALL * i64::from(left == 0)),
            Side::Ally => worth * i64::from(damage) * wound(left) / 2,
            Side::Enemy | Side::Object => {
                worth * FORECAST_DAMAGE * i64::from(damage.min(unit.health))
            }
        }
    };
    match forecast.verdict {
        Some(Verdict::Victory) => {
            VERDICT
                - forecast
                    .wounds()
                    .map(|(_, damage)| i64::from(damage))
                    .sum::<i64>()
        }
        verdict => {
            let progress = |id: UnitId, path: &[Cell]| {
                let goal = field
                    .get(id)
                    .filter(|unit| unit.side == Side::Ally)?
                    .goes_to?;
                let gap = |cell: &Cell| i64::from((goal - *cell).abs().element_sum());
                Some(ESCORT_STEP * (gap(path.first()?) - gap(path.last()?)))
            };
            let fates = forecast.fates.iter().map(|(&id, fate)| {
                score(id, fate.damage, fate.left) + progress(id, &fate.path).unwrap_or(0)
            });
            fates.sum::<i64>() - VERDICT * i64::from(verdict.is_some())
        }
    }
}
