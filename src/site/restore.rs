//! A site that was read from a file: checking all that the rules take for granted.

use super::Site;
use crate::content::{Level, Report, ThingKind};
use crate::grid::{Mover, line};
use crate::tactics::Battlefield;

impl Site {
    /// What a file lacks is as it is in `opening`, the same site as the party came in.
    pub fn fill_in(&mut self, lacks: impl Fn(&str) -> bool, opening: &Self) {
        if lacks("things") {
            self.things.clone_from(&opening.things);
        }
        if lacks("story") {
            self.story.clone_from(&opening.story);
        }
        for (i, (thing, usual)) in self.things.iter_mut().zip(&opening.things).enumerate() {
            if lacks(&format!("things.{i}.cell")) {
                thing.cell = usual.cell;
            }
        }
    }

    /// `path` is where the snapshot that holds it stands in its file.
    pub fn check(&self, path: &str, level: &Level, field: &Battlefield, report: &mut Report) {
        let at = |field: &str| format!("{path}.site.{field}");
        let things = level.things.len();
        report.require(
            self.things.len() == things,
            at("things"),
            "these are not the level's things",
        );
        for (i, (state, thing)) in self.things.iter().zip(&level.things).enumerate() {
            let mut cells = [state.cell].into_iter().chain(state.bound_for);
            let is_possible = match thing.is {
                ThingKind::Person { .. } => {
                    cells.all(|cell| level.grid.carries(cell, Mover::WALKER))
                }
                _ => cells.eq([thing.at]),
            };
            report.require(
                is_possible && state.drift.length() < 2.0,
                at(&format!("things.{i}")),
                "it cannot be there",
            );
        }
        let is_said = self.talk.is_none_or(|talk| {
            talk.line < level.dialogue.len() && talk.with.is_none_or(|i| i < things)
        });
        report.require(is_said, at("talk"), "the level has no such line or person");
        let are_possible = self
            .errands
            .iter()
            .all(|&(unit, thing)| thing < things && field.party().any(|hero| hero.id == unit));
        report.require(
            are_possible,
            at("errands"),
            "there is no such hero or thing",
        );
        let is_a_door = |i: usize| {
            level
                .things
                .get(i)
                .is_some_and(|thing| matches!(thing.is, ThingKind::Door { .. }))
        };
        report.require(
            self.leaving_by.is_none_or(is_a_door),
            at("leaving_by"),
            "the level has no such door",
        );
    }

    /// A level with no site must have no decks, so this is checked for every battle.
    pub fn check_decks(path: &str, level: &Level, field: &Battlefield, report: &mut Report) {
        let are_on_track = level.platforms().zip(&field.decks).all(|((_, thing), deck)| {
            matches!(thing.is, ThingKind::Platform { by, size, .. } if size == deck.size && line(thing.at, thing.at + by).any(|cell| cell == deck.corner))
                && deck.drift.length() <= 0.51
                && deck.velocity.length() < 10.0
        });
        let are_the_levels = are_on_track && level.platforms().count() == field.decks.len();
        report.require(
            are_the_levels,
            format!("{path}.battle.decks"),
            "these are not the level's platforms",
        );
    }
}
