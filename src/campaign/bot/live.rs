//! The bot on the live clock. It leads one hero, as a player does, and the others follow.

use rand::RngExt;

use super::goals::Goals;
use super::scoring::{is_a_keg, likely_uses, score_outcomes};
use super::{Bot, BotStyle, exploits};
use crate::ai::{best_skill_use, is_decision_tick};
use crate::content::{Combat, Content, Side};
use crate::grid::{Cell, Cost, Search, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Outcome, StandingOrder, Target, Unit, preview};

/// The share of its chances to act that the bot lets go by, as a slow hand would.
const IDLE_CHANCE: f64 = 0.2;
/// The chance that the bot waits a moment longer beside a telegraphed cell. It is below 1 because
/// telegraphs can come without end.
const WAIT_CHANCE: f64 = 0.9;
/// How many cells farther the bot will walk to get at a banner.
const BANNER_PULL: u32 = 6;
/// The least score for which a keg is spent, which is that of about two kills.
const KEG_GAIN: i64 = 100;

impl Bot {
    pub(super) fn next_in_real_time(
        &mut self,
        field: &Battlefield,
        content: &Content,
    ) -> Option<BattleOrder> {
        if !is_decision_tick(field) {
            return None;
        }
        if !self.style.fights() {
            return self.exploit_in_real_time(field, content);
        }
        let Some(hero) = field
            .led_hero
            .map(|led| &field[led])
            .filter(|hero| hero.is_alive())
        else {
            return Some(BattleOrder::Lead(field.heroes().next()?.id));
        };
        if self.rng.random_bool(IDLE_CHANCE) {
            return None;
        }
        let send = |standing_order| {
            Some(BattleOrder::GiveStandingOrder {
                unit: hero.id,
                order: standing_order,
            })
        };
        if field.is_telegraphed_against(hero.side, hero.cell()) {
            let mut near = Search::from(
                field.search_space(hero.side, hero.mover),
                hero.cell(),
                Cost::UNLIMITED,
            );
            let is_safe = |cell| {
                field.unit_at(cell).is_none() && !field.is_telegraphed_against(hero.side, cell)
            };
            return send(StandingOrder::WalkTo(
                near.find(|&(cell, _)| is_safe(cell))?.0,
            ));
        }
        let mut goals = Goals::of(field, content);
        let skill_use = || {
            keg_shot(field, content, hero, &goals).or_else(|| best_skill_use(field, content, hero))
        };
        if let Some(order) = (field.combat == Combat::Live).then(skill_use).flatten() {
            return Some(order);
        }
        // The bot waits for a telegraphed attack to land, rather than walk back under it.
        let is_close = |cell: &Cell| cell.distance_squared(hero.cell()) <= 2;
        if field
            .telegraphs
            .iter()
            .any(|mark| mark.cells.iter().any(is_close))
            && self.rng.random_bool(WAIT_CHANCE)
        {
            return None;
        }
        if hero.has_a_long_way() {
            return None;
        }
        let place = goals.place(field);
        match place {
            Some((at, radius)) if place == field.exit() && exit_is_open(field, at, radius) => {
                return to_the_exit(field, at, radius);
            }
            Some((at, radius))
                if place != field.exit() && field.grid.is_around(at, radius, hero.cell()) =>
            {
                return None;
            }
            _ => {}
        }
        // An object that bars the leader's way, or an escort's, comes before all else.
        let (cells, _) = goals.cells(field, true);
        let known = goals.quarry.clone();
        if field.objects().next().is_some() {
            goals.route(field, hero, &cells);
            for id in goals.charges.clone() {
                if let Some(goal) = field[id].goes_to {
                    goals.route(field, &field[id], &[goal]);
                }
            }
        }
        let barricade = goals.quarry.difference(&known).next().map(|&id| &field[id]);
        let post = match place {
            Some((at, _)) => {
                Some(at).filter(|_| place != field.exit() && field.side_at(at) != Some(Side::Enemy))
            }
            None => guard_post(field, &goals),
        };
        if let Some(at) = post.filter(|_| barricade.is_none()) {
            let is_due = hero.motion.standing_order.is_none()
                && (place.is_some() || !in_disc(at - hero.cell(), 2));
            return is_due.then(|| send(StandingOrder::WalkTo(at))).flatten();
        }
        let (Some(target), Some(skill)) = (
            barricade.or_else(|| pick_target(field, hero, &goals)),
            hero.basic_attack(content),
        ) else {
            return None;
        };
        let standing_order = StandingOrder::Use {
            skill: skill.clone(),
            target: Target::Unit(target.id),
        };
        match &hero.motion.standing_order {
            Some(running) if *running == standing_order => return None,
            Some(_) => {}
            None => {
                let sent = (hero.id, hero.cell(), target.id, target.health);
                let came_to_nothing = self.last_sent.replace(sent) == Some(sent);
                // The last order changed nothing, so another hero may do better.
                if came_to_nothing && !hero.has_acted && !target.alert {
                    self.last_sent = None;
                    return field.hero_after(hero.id).map(BattleOrder::Lead);
                }
            }
        }
        field
            .has_ready(content, hero, skill)
            .ok()
            .and_then(|_| send(standing_order))
    }

    /// Plays an exploit in real time: each hero does what it would in turns. Nobody leads, so no
    /// follower fights by itself.
    fn exploit_in_real_time(
        &mut self,
        field: &Battlefield,
        content: &Content,
    ) -> Option<BattleOrder> {
        let idle: Vec<_> = field
            .heroes()
            .filter(|hero| hero.motion.standing_order.is_none())
            .collect();
        let hero = idle.get(self.rng.random_range(0..idle.len().max(1)))?;
        let order = match self.style {
            _ if !field.is_anyone_alert() => None,
            BotStyle::Perch => exploits::perch(field, content, hero),
            _ => exploits::flee(field, content, hero),
        };
        Some(match order? {
            BattleOrder::Move { unit, via } => BattleOrder::GiveStandingOrder {
                unit,
                order: StandingOrder::WalkTo(*via.last()?),
            },
            order => order,
        })
    }
}

/// Returns the cell of someone whom the party must stay by, while nothing threatens them. One who is
/// on the move is better served by clearing the road.
fn guard_post(field: &Battlefield, goals: &Goals) -> Option<Cell> {
    let charge = goals
        .charges
        .iter()
        .map(|&id| &field[id])
        .find(|charge| charge.side != Side::Party)?;
    let has_work = !goals.quarry.is_empty()
        && (charge.goes_to.is_some() || (field.must_beat_enemies() && field.waves_to_come() == 0));
    // Nobody displaces the leader, so once the road is safe it goes ahead and bars no narrow way.
    let post = charge.goes_to.filter(|_| field.waves_to_come() == 0);
    (goals.threats.is_empty() && !has_work).then_some(post.unwrap_or(charge.cell()))
}

/// Returns a use of a skill that sets off an object, if more good than harm comes of it.
fn keg_shot(
    field: &Battlefield,
    content: &Content,
    hero: &Unit,
    goals: &Goals,
) -> Option<BattleOrder> {
    field.objects().find(|object| is_a_keg(object, content))?;
    let gain = |order: BattleOrder| {
        let (_, outcomes) = preview(field, content, &order).ok()?;
        let sets_one_off = outcomes.iter().any(
            |it| matches!(it, Outcome::Reacted { unit, .. } if field[*unit].side == Side::Object),
        );
        sets_one_off.then(|| (score_outcomes(field, &outcomes, goals), order))
    };
    let best = likely_uses(field, content, hero, goals)
        .into_iter()
        .filter_map(gain)
        .max_by_key(|&(gain, _)| gain);
    best.filter(|&(gain, _)| gain > KEG_GAIN)
        .map(|(_, order)| order)
}

/// Returns the nearest unit that must be beaten: by walking distance, or else in a straight line.
fn pick_target<'a>(field: &'a Battlefield, hero: &Unit, goals: &Goals) -> Option<&'a Unit> {
    let targets = if goals.threats.is_empty() {
        &goals.quarry
    } else {
        &goals.threats
    };
    targets.first()?;
    let wanted = |unit: &&Unit| targets.contains(&unit.id);
    let mut met = Search::from(
        field.grid.search_space(hero.mover),
        hero.cell(),
        Cost::UNLIMITED,
    )
    .map(|(cell, cost)| (field.unit_at(cell).filter(wanted), cost));
    let Some((nearest, cost)) = met.find_map(|(unit, cost)| Some((unit?, cost))) else {
        return targets
            .iter()
            .map(|&id| &field[id])
            .min_by_key(|enemy| enemy.cell().distance_squared(hero.cell()));
    };
    let pull = cost + field.grid.straight_cost(BANNER_PULL);
    let mut farther = met
        .take_while(|&(_, cost)| cost <= pull && !nearest.banner)
        .filter_map(|(unit, _)| unit);
    farther
        .find(|unit| unit.banner && unit.alert)
        .or(Some(nearest))
}

/// Whether each hero could walk to a place in the exit, with no enemy in the way.
fn exit_is_open(field: &Battlefield, at: Cell, radius: u32) -> bool {
    field.heroes().all(|hero| {
        let reached = Search::from(
            field.search_space(hero.side, hero.mover),
            hero.cell(),
            Cost::UNLIMITED,
        );
        let places = reached.filter(|&(cell, _)| field.grid.is_around(at, radius, cell));
        let party = field.heroes().count();
        places.take(party).count() == party
    })
}

fn to_the_exit(field: &Battlefield, at: Cell, radius: u32) -> Option<BattleOrder> {
    let is_outside = |hero: &&Unit| !field.grid.is_around(at, radius, hero.cell());
    let hero = field
        .heroes()
        .filter(is_outside)
        .find(|hero| hero.motion.standing_order.is_none())?;
    let free = field
        .grid
        .around(at, radius)
        .filter(|&cell| field.grid.carries(cell, hero.mover) && field.unit_at(cell).is_none());
    let cell = free.max_by_key(|cell| cell.distance_squared(hero.cell()))?;
    Some(BattleOrder::GiveStandingOrder {
        unit: hero.id,
        order: StandingOrder::WalkTo(cell),
    })
}
