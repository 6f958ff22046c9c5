//! Moves the people who have been sent somewhere: round whoever is in the way, or else past the
//! followers.

use bevy::math::Vec2;

use super::SiteResolver;
use crate::content::Side;
use crate::grid::{Cell, Cost, Mover, Search, SearchSpace};
use crate::step::{TICK_SECONDS, Ticks};
use crate::tactics::Unit;

/// A person's walking speed, in cells a second.
const WALK_SPEED: f32 = 2.6;

impl SiteResolver<'_> {
    pub(super) fn move_people(&mut self) {
        let now = self.rules.field.now;
        for i in 0..self.site.things.len() {
            let mut person = self.site.things[i];
            person.destination.take_if(|goal| *goal == person.cell);
            let is_ready = person.drift == Vec2::ZERO && person.rests_until <= now;
            let step = |goal| {
                let mut ways = [false, true].into_iter();
                ways.find_map(|passes_followers| {
                    self.next_step(person.cell, goal, passes_followers)
                })
            };
            match person.destination.filter(|_| is_ready).map(step) {
                Some(Some(next)) => {
                    if let Some(follower) = self.rules.field.unit_at(next) {
                        self.rules.trade_places_with_solid(
                            follower.id,
                            person.cell,
                            &self.level.grid,
                        );
                    }
                    (person.cell, person.drift) = (next, (person.cell - next).as_vec2())
                }
                Some(None) => person.rests_until = now + Ticks(Ticks::ROUND.0 / 3),
                None => {}
            }
            person.drift = person
                .drift
                .move_towards(Vec2::ZERO, WALK_SPEED * TICK_SECONDS);
            self.site.things[i] = person;
        }
    }

    /// Returns a person's next cell. The battle's grid has the person's own cell as a wall, so the
    /// first step is checked on the level's grid.
    fn next_step(&self, from: Cell, goal: Cell, passes_followers: bool) -> Option<Cell> {
        let (field, bare, mover) = (&*self.rules.field, &self.level.grid, Mover::WALKER);
        let gives_way = |unit: &Unit| {
            let is_idle = !unit.is_moving()
                && unit.motion.standing_order.is_none()
                && unit.motion.post.is_none();
            passes_followers
                && unit.side == Side::Party
                && field.led_hero != Some(unit.id)
                && is_idle
        };
        let blocked = |cell| {
            field.unit_at(cell).is_some_and(|unit| !gives_way(unit))
                || field.platform_on(cell).is_some()
        };
        let mut search = Search::towards(
            SearchSpace {
                grid: &field.grid,
                mover,
                blocked,
            },
            [(goal, Cost::ZERO)],
        );
        let is_open = |&(to, _): &(Cell, Cost)| {
            let corners = [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
            let is_taken = self
                .site
                .things
                .iter()
                .zip(&self.level.things)
                .any(|(it, thing)| it.cell == to && it.cell != thing.at);
            !is_taken
                && corners
                    .into_iter()
                    .all(|cell| cell == from || !field.grid.is_wall(cell))
        };
        let steps = bare.steps_from(from, mover).filter(is_open);
        let (_, next) = steps
            .filter_map(|(to, step)| Some((search.settle(to)? + step, to)))
            .min()?;
        Some(next)
    }
}
