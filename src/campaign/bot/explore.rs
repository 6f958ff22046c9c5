//! The bot explores a level: it tries each interactable once, and again whenever something has
//! changed. That gets it past levers and doors, but solves no puzzle.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

use bevy::prelude::*;
use rand::seq::IndexedRandom;

use super::Bot;
use crate::campaign::ActiveScenario;
use crate::campaign::{Campaign, Order};
use crate::content::{GameContent, Id, InteractableKind, Level};
use crate::grid::{Cell, Cost, Mover, Search};
use crate::site::{CurrentLevel, Site, SiteOrder};
use crate::tactics::BattleOrder;
use crate::tactics::{Battlefield, Phase, StandingOrder, Verdict};

/// What the bot has tried: a level, the index of an interactable in it, and how much had been done
/// there by then.
pub(super) type Tried = BTreeSet<(Id<Level>, usize, usize)>;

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
            return Continue(());
        }
        let Some(hero) = field.led_hero.map(|led| &field[led]) else {
            return Continue(());
        };
        if field.heroes().any(|hero| {
            matches!(
                hero.motion.standing_order,
                Some(StandingOrder::Approach { .. })
            )
        }) {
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
        let is_a_door = |i: usize| matches!(level.things[i].is, InteractableKind::Door { .. });
        let untried = (0..level.things.len()).filter(is_worth_trying);
        match untried.min_by_key(|&i| {
            (
                is_a_door(i),
                site.things[i].cell.distance_squared(hero.cell()),
            )
        }) {
            Some(thing) => {
                self.tried.insert((level.key(), thing, done));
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
