//! The bot explores a level: it tries each interactable once, and again whenever something has
//! changed. Where that is not enough, it looks for a puzzle to solve.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

use bevy::prelude::*;
use rand::seq::IndexedRandom;

use super::{Bot, puzzles};
use crate::campaign::ActiveScenario;
use crate::campaign::{Campaign, Order};
use crate::content::{GameContent, Id, InteractableKind, Level};
use crate::grid::{Cell, Cost, Mover, Search};
use crate::site::{CurrentLevel, Site, SiteOrder};
use crate::step::Ticks;
use crate::tactics::BattleOrder;
use crate::tactics::{Battlefield, Phase, StandingOrder, Unit, Verdict};

/// What the bot has tried: a level, the index of an interactable in it, and how much had been done
/// there by then.
pub(super) type Tried = BTreeSet<(Id<Level>, usize, usize)>;

/// The most errands that are begun with nothing changing in between.
const MAX_ATTEMPTS: usize = 4;
/// A walk to an interactable is given up after this many rounds, since friends may block it for good.
const LONGEST_WALK: u32 = 60;

impl Bot {
    /// Returns `Break` with the next order, or with none to wait. `Continue` leaves the step to the
    /// fight.
    pub(super) fn explore(&mut self, world: &World) -> ControlFlow<Option<Order>> {
        let Some(site) = world.get_resource::<Site>().filter(|_| self.style.fights()) else {
            return Continue(());
        };
        let (level, field) = (
            world.resource::<CurrentLevel>(),
            world.resource::<Battlefield>(),
        );
        if let Some(line) = site
            .current_line(level)
            .filter(|_| field.phase != Phase::Over(Verdict::Defeat))
        {
            let answer = line
                .choices
                .choose(&mut self.rng)
                .map(|&(i, _)| SiteOrder::Answer(i));
            return Break(Some(Order::Site(answer.unwrap_or(SiteOrder::Skip))));
        }
        if field.phase != Phase::Live || !field.is_calm() {
            self.errand = None;
            return Continue(());
        }
        match self
            .errand
            .as_mut()
            .and_then(|errand| errand.next_order(field))
        {
            Some(order) => {
                self.tried_at = field.now;
                return Break(order);
            }
            None => self.errand = None,
        }
        let Some(hero) = field.led_hero.map(|led| &field[led]) else {
            return Continue(());
        };
        let is_on_its_way = |hero: &Unit| {
            matches!(
                hero.motion.standing_order,
                Some(StandingOrder::Approach { .. })
            )
        };
        if field.heroes().any(is_on_its_way)
            && field.now < self.tried_at + Ticks::rounds(LONGEST_WALK)
        {
            return Break(None);
        }

        let campaign = world.resource::<Campaign>();
        let switched = site.things.iter().filter(|thing| thing.on).count();
        let slain = field.enemies_slain() + campaign.tally.slain as usize;
        let done = switched + site.story.flags.len() + slain;
        let may_leave = campaign.may_leave(field, world.resource());
        let is_worth_trying = |&i: &usize| {
            let suits = match &level.things[i].is {
                InteractableKind::Door { to, .. } => {
                    to.is_some() && (field.is_at_peace || field.required_enemies().next().is_none())
                }
                InteractableKind::Crystal { .. }
                | InteractableKind::Altar { .. }
                | InteractableKind::Lever { .. }
                | InteractableKind::Plate { .. }
                | InteractableKind::Brazier { .. }
                | InteractableKind::Brambles
                | InteractableKind::Gate
                | InteractableKind::Platform { .. }
                | InteractableKind::Person { .. } => !site.things[i].on,
            };
            let can = || {
                site.user(level, i, hero, field, world.resource::<GameContent>())
                    .is_ok()
            };
            suits && !self.tried.contains(&(level.key(), i, done)) && can()
        };
        let turn = |i: usize| match level.things[i].is {
            InteractableKind::Door { .. } => 3,
            // A lever may start a ferry, which would carry the bot off in the middle of its errands.
            InteractableKind::Lever { .. } => 2,
            InteractableKind::Person { .. } => 1,
            _ => 0,
        };
        let untried = (0..level.things.len()).filter(is_worth_trying);
        let next =
            untried.min_by_key(|&i| (turn(i), site.things[i].cell.distance_squared(hero.cell())));
        if next.is_none_or(|i| turn(i) > 0) && self.begin_a_puzzle(world, done) {
            return Break(None);
        }
        match next {
            Some(thing) => {
                self.tried.insert((level.key(), thing, done));
                self.tried_at = field.now;
                Break(Some(Order::Site(SiteOrder::Use {
                    unit: hero.id,
                    thing,
                })))
            }
            None if let Some(order) = self.cross_a_join(world, done) => Break(order),
            None if field.is_at_peace && may_leave => Break(Some(Order::Leave)),
            None => Continue(()),
        }
    }

    /// Begins an errand for a puzzle that stands in the way of a victory, and returns whether there was one.
    fn begin_a_puzzle(&mut self, world: &World, done: usize) -> bool {
        let (site, level) = (world.resource::<Site>(), world.resource::<CurrentLevel>());
        let (field, content) = (
            world.resource::<Battlefield>(),
            world.resource::<GameContent>(),
        );
        let Some(leader) = field
            .led_hero
            .filter(|_| field.is_for_roaming() && !field.is_at_peace)
        else {
            return false;
        };
        // Attempts count as interactables that come after all others.
        let attempts = (1..=MAX_ATTEMPTS).map(|i| (level.key(), usize::MAX - i, done));
        let Some(attempt) = attempts.clone().find(|it| !self.tried.contains(it)) else {
            return false;
        };
        let reach = |thing: usize| {
            let is_a_switch = level.things[thing].is.sets().is_some() && !site.things[thing].on;
            let (user, range) = site
                .user(level, thing, &field[leader], field, content)
                .ok()
                .filter(|_| is_a_switch)?;
            puzzles::make_a_way(field, content, user, (thing, level.things[thing].at, range))
        };
        self.errand = puzzles::hold_a_plate(site, level, field, content)
            .or_else(|| (0..level.things.len()).find_map(reach));
        match self.errand {
            Some(_) => _ = self.tried.insert(attempt),
            None => self.tried.extend(attempts),
        }
        self.errand.is_some()
    }

    /// Walks into a joined level that it has not tried since anything changed. Returns the order for that,
    /// or none while it is on its way.
    fn cross_a_join(&mut self, world: &World, done: usize) -> Option<Option<Order>> {
        let (level, field) = (
            world.resource::<CurrentLevel>(),
            world.resource::<Battlefield>(),
        );
        let hero = Some(&field[field.led_hero?])
            .filter(|_| field.is_at_peace || field.required_enemies().next().is_none())?;
        let joins: Vec<_> = world
            .resource::<ActiveScenario>()
            .door_levels
            .joined_to(level)
            .collect();
        if let Some(StandingOrder::WalkTo(goal)) = hero.motion.standing_order
            && joins.iter().any(|(.., join)| join.crossing(goal).is_some())
        {
            return Some(None);
        }
        // A join counts as an interactable that comes after the level's own.
        let attempt = |i: usize| (level.key(), level.things.len() + i, done);
        let is_visited = |other: &Level| self.tried.iter().any(|(key, ..)| *key == other.key());
        let untried = joins
            .iter()
            .enumerate()
            .filter(|&(i, _)| !self.tried.contains(&attempt(i)));
        let (i, &(_, other, join)) = untried.min_by_key(|(_, (_, other, _))| is_visited(other))?;
        self.tried.insert(attempt(i));
        let crosses = |cell: &Cell| {
            join.crossing(*cell)
                .is_some_and(|there| other.grid.carries(there, Mover::WALKER))
        };
        let on_foot = Search::from(
            field.search_space(hero.side, hero.mover),
            hero.cell(),
            Cost::UNLIMITED,
        )
        .map(|(cell, _)| cell);
        let goal = on_foot.chain(join.overlap()).find(crosses)?;
        Some(Some(Order::Battle(BattleOrder::GiveStandingOrder {
            unit: hero.id,
            order: StandingOrder::WalkTo(goal),
        })))
    }
}
