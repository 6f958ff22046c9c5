//! Direct control: the inputs that a player holds, and that a follower presses at a jump marker.
//!
//! A hero in the air keeps the cell that it left, which is the safe ground that a fall returns it to.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::{Battlefield, Outcome, Phase, Resolver, Unit, UnitId};
use crate::content::{Content, Side, limits, nearest_free};
use crate::grid::{Cell, Footing, Gait, Jump, JumpArc, Runner, Stride, Surface, TOP_SPEED, Urge};
use crate::step::TICK_SECONDS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Controls {
    /// At most 1 long.
    #[serde(skip_serializing_if = "super::is_default")]
    pub heading: Vec2,
    /// A press, which the next tick uses up.
    #[serde(skip_serializing_if = "super::is_default")]
    pub jump: bool,
    /// Where its flame is aimed, while the button is down.
    #[serde(skip_serializing_if = "super::is_default")]
    pub fire: Option<Vec2>,
}

impl Controls {
    pub(super) fn are_sound(self) -> bool {
        let near = |aim: Vec2| {
            aim.abs()
                .cmple(Vec2::splat(2.0 * limits::MAP_SIDE as f32))
                .all()
        };
        self.heading.length() <= 1.01 && self.fire.is_none_or(near)
    }
}

/// What a hero has while controls move it, in place of a course.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Drive {
    pub controls: Controls,
    pub runner: Runner,
    /// Only the press throws it back.
    pub(super) was_firing: bool,
    /// The marker that it is crossing by itself.
    pub marker: Option<Jump>,
}

impl Unit {
    /// In levels, while it is off the ground.
    pub fn altitude(&self) -> Option<f32> {
        Some(self.motion.drive.as_ref()?.runner.air?.height)
    }

    pub fn is_under_way(&self) -> bool {
        let runs = |drive: &Drive| drive.runner != Runner::default();
        !self.motion.course.is_empty() || self.motion.drive.as_deref().is_some_and(runs)
    }
}

impl Battlefield {
    pub fn gait(&self, content: &Content, hero: &Unit) -> Gait {
        let speed = self.cells_a_tick(content, hero, !self.is_anyone_alert()) / TICK_SECONDS;
        Gait {
            physics: content.tuning().physics,
            speed: speed.min(TOP_SPEED),
            step: if hero.mover.flies {
                f32::INFINITY
            } else {
                self.grid.rules().cliff as f32
            },
        }
    }

    /// The jump that `hero` would make at a marker, at the speed that it has now.
    pub fn arc(&self, content: &Content, hero: &Unit, jump: Jump) -> JumpArc {
        jump.arc(self.gait(content, &hero.supposed_on(jump.0)), &self.grid)
    }

    /// What a hero meets at a true position.
    fn surface(&self, hero: &Unit, point: Vec2) -> Surface {
        let cell = self.cell_beneath(point);
        let surface = self.grid.surface(cell, hero.mover.flies);
        let footing = match self.deck_on(cell) {
            _ if self.side_at(cell) == Some(Side::Enemy) => Footing::Solid,
            Some(deck) if deck.carries(point) => Footing::Floor(deck.velocity),
            // The grid has it here, and it has yet to come or has gone by.
            Some(_) if !hero.mover.flies => Footing::Gap(2.0),
            _ => surface.footing,
        };
        Surface { footing, ..surface }
    }
}

impl Resolver<'_> {
    /// Controls can be on their way as the turns begin, and are then let go without a word.
    pub(super) fn take_controls(&mut self, id: UnitId, controls: Controls) {
        if self.field.phase != Phase::Live || !controls.are_sound() {
            return;
        }
        self.field.lead(id);
        let motion = &mut self.field[id].motion;
        (motion.errand, motion.course) = (None, Vec::new());
        let drive = motion.drive.get_or_insert_default();
        let jump = controls.jump || drive.controls.jump;
        (drive.controls, drive.marker) = (Controls { jump, ..controls }, None);
    }

    /// For a hero on the marker's first cell. From its very middle, the jump is the marker's own arc.
    pub fn begin_jump(&mut self, id: UnitId, marker: Jump) {
        let hero = &mut self.field[id];
        hero.halt_in_the_middle();
        hero.motion.drive = Some(Box::new(Drive {
            marker: Some(marker),
            ..Drive::default()
        }));
    }

    /// One tick, for a hero that has a drive.
    pub fn drive(&mut self, id: UnitId) {
        let (field, hero) = (&*self.field, &self.field[id]);
        let Some(mut drive) = hero.motion.drive.as_deref().copied() else {
            return;
        };
        let is_released =
            drive.marker.is_none() && (hero.motion.errand.is_some() || field.led != Some(id));
        if is_released {
            drive.controls = Controls::default();
        }
        let (mut position, gait) = (field.true_position(hero), field.gait(self.content, hero));
        let jet = field.jet(self.content, hero).filter(|_| !is_released);
        let mut urge = match drive.marker {
            Some(marker) => marker.urge(drive.runner, position, gait, &field.grid),
            None => Urge {
                heading: drive.controls.heading,
                jump: drive.controls.jump && !hero.mover.flies,
                push: jet
                    .as_ref()
                    .and_then(|jet| jet.recoil)
                    .filter(|_| !drive.was_firing),
            },
        };
        if hero.may_move(self.content).is_err() || field.has_marked(id) {
            urge = Urge::default();
        }
        let surface = |point| field.surface(hero, point);
        let stride = drive
            .runner
            .advance(&mut position, urge, gait, surface, TICK_SECONDS);
        (drive.controls.jump, drive.was_firing) = (false, drive.controls.fire.is_some());

        let is_over = match drive.marker {
            Some(_) => stride != Stride::Went || drive.runner == Runner::default(),
            None => is_released && drive.runner.air.is_none(),
        };
        self.field[id].motion.drive = (!is_over).then(|| Box::new(drive));
        self.outcomes
            .extend(urge.push.map(|_| Outcome::Recoiled { unit: id }));
        match (stride, drive.runner.air) {
            (Stride::Fell, _) => self.fall_back(id, position),
            (_, Some(_)) => self.field[id].position = position,
            (_, None) => self.stand_at(id, position),
        }
        if let Some(jet) = jet {
            self.scorch(id, &jet);
        }
    }

    fn fall_back(&mut self, id: UnitId, from: Vec2) {
        self.field[id].halt_in_the_middle();
        let (from, to) = (Cell::containing(from), self.field[id].cell());
        self.outcomes.push(Outcome::Slipped { unit: id, from, to });
    }

    /// Takes the cell under its feet, or if a friend keeps that, holds one beside it.
    fn stand_at(&mut self, id: UnitId, position: Vec2) {
        let (field, hero) = (&*self.field, &self.field[id]);
        let (held, under) = (hero.cell(), field.cell_beneath(position));
        let is_free = field.grid.carries(under, hero.mover) && field.unit_at(under).is_none();
        let is_beside = held.distance_squared(under) <= 2;
        if under != held && !is_free && is_beside && field.may_shoulder_into(hero, under) {
            self.shoulder_into(id, under);
        } else if is_free || !is_beside {
            let others = field.standing().filter(|unit| unit.id != id && !is_free);
            let mut taken = others.flat_map(Unit::body).collect();
            let found = nearest_free(&field.grid, hero.mover, under, 1, &mut taken);
            let Some(&cell) = found
                .first()
                .filter(|cell| cell.distance_squared(under) <= 8)
            else {
                return self.fall_back(id, position);
            };
            self.field.lift(id);
            self.field.set_down(id, cell);
            self.tread_on_from(id, held);
        }
        self.field[id].position = position - self.field.drift_on(self.field[id].cell());
    }
}
