//! Validates a site that was read from a save, against all that the rules take for granted.

use super::Site;
use crate::content::{InteractableKind, Level, Report};
use crate::grid::{Mover, line};
use crate::tactics::Battlefield;

impl Site {
    /// Fills the fields that a save lacks from `opening`, which is the same site as the party came
    /// in.
    pub fn fill_missing(&mut self, lacks: impl Fn(&str) -> bool, opening: &Self) {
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

    /// Validates the site. `path` is the field path of the snapshot that holds it.
    pub fn validate(&self, path: &str, level: &Level, field: &Battlefield, report: &mut Report) {
        let at = |field: &str| format!("{path}.site.{field}");
        let things = level.things.len();
        report.require(
            self.things.len() == things,
            at("things"),
            "these are not the level's things",
        );
        for (i, (state, thing)) in self.things.iter().zip(&level.things).enumerate() {
            let mut cells = [state.cell].into_iter().chain(state.destination);
            let is_possible = match thing.is {
                InteractableKind::Person { .. } => cells.all(|cell| {
                    level.grid.carries(cell, Mover::WALKER)
                        || (level.is_an_ally(i) && level.grid.contains(cell))
                }),
                InteractableKind::Crystal { .. }
                | InteractableKind::Altar { .. }
                | InteractableKind::Lever { .. }
                | InteractableKind::Plate { .. }
                | InteractableKind::Brazier { .. }
                | InteractableKind::Brambles
                | InteractableKind::Gate
                | InteractableKind::Platform { .. }
                | InteractableKind::Door { .. } => cells.eq([thing.at]),
            };
            report.require(
                is_possible && state.drift.length() < 2.0,
                at(&format!("things.{i}")),
                "it cannot be there",
            );
        }
        report.require(
            self.due.iter().all(|&i| i < level.triggers.len()),
            at("due"),
            "the level has no such trigger",
        );
        let is_said = self.talk.is_none_or(|talk| {
            talk.line < level.dialogue.len() && talk.with.is_none_or(|i| i < things)
        });
        report.require(is_said, at("talk"), "the level has no such line or person");
        let are_possible = self
            .pending_interactions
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
                .is_some_and(|thing| matches!(thing.is, InteractableKind::Door { .. }))
        };
        report.require(
            self.leaving_by.is_none_or(is_a_door),
            at("leaving_by"),
            "the level has no such door",
        );
    }

    /// Validates the moving platforms. It runs for every battle, since a level with no site must
    /// have none.
    pub fn validate_platforms(path: &str, level: &Level, field: &Battlefield, report: &mut Report) {
        let are_on_track = level.platforms().zip(&field.platforms).all(|((_, thing), platform)| {
            matches!(thing.is, InteractableKind::Platform { by, size, .. } if size == platform.size && line(thing.at, thing.at + by).any(|cell| cell == platform.corner))
                && platform.drift.length() <= 0.51
                && platform.velocity.length() < 10.0
        });
        let are_the_levels = are_on_track && level.platforms().count() == field.platforms.len();
        report.require(
            are_the_levels,
            format!("{path}.battle.decks"),
            "these are not the level's platforms",
        );
    }
}
