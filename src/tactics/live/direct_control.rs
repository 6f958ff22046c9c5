//! Direct control: the inputs that a player holds, and that a follower presses to cross a gap.
//!
//! A hero in the air keeps the cell that it left, which is the safe ground that a fall returns it to.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::content::{Content, limits, nearest_free};
use crate::grid::{
    Cell, Footing, Jump, JumpArc, Kinematics, MoveInput, MoveParams, MoveResult, Surface, TOP_SPEED,
};
use crate::grid::{Crossing, Takeoff};
use crate::step::TICK_SECONDS;
use crate::tactics::{Battlefield, Outcome, Phase, Resolver, Unit, UnitId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Controls {
    /// The direction to run in, at most 1 long.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub heading: Vec2,
    /// A press of the jump button, which the next tick uses up.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub jump: bool,
    /// Where the hero's flame is aimed, while the button is down.
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub fire: Option<Vec2>,
}

impl Controls {
    pub(in crate::tactics) fn are_valid(self) -> bool {
        let near = |aim: Vec2| {
            aim.abs()
                .cmple(Vec2::splat(2.0 * limits::MAP_SIDE as f32))
                .all()
        };
        self.heading.length() <= 1.01 && self.fire.is_none_or(near)
    }
}

/// The state of a hero that is moved by controls instead of by waypoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Drive", default, deny_unknown_fields)]
pub(crate) struct DirectControl {
    pub controls: Controls,
    #[serde(rename = "runner")]
    pub kinematics: Kinematics,
    /// Whether the flame was on in the last tick. Only the first tick of a press throws the hero
    /// back.
    pub(super) was_firing: bool,
    /// The jump or drop that the hero is making by itself, and when it takes off.
    pub marker: Option<Jump>,
    #[serde(skip_serializing_if = "crate::content::is_default")]
    pub(super) takeoff: Takeoff,
}

impl Unit {
    /// Returns the unit's height in levels, while it is off the ground.
    pub fn altitude(&self) -> Option<f32> {
        Some(self.motion.direct_control.as_ref()?.kinematics.air?.height)
    }

    pub fn is_moving(&self) -> bool {
        let runs = |control: &DirectControl| control.kinematics != Kinematics::default();
        !self.motion.waypoints.is_empty() || self.motion.direct_control.as_deref().is_some_and(runs)
    }
}

impl Battlefield {
    pub fn move_params(&self, content: &Content, hero: &Unit) -> MoveParams {
        let speed = self.cells_per_tick(content, hero, !self.is_anyone_alert()) / TICK_SECONDS;
        MoveParams {
            physics: content.tuning().physics,
            speed: speed.min(TOP_SPEED),
            step: if hero.mover.flies {
                f32::INFINITY
            } else {
                self.grid.rules().cliff as f32
            },
        }
    }

    /// Returns the arc that `hero` would jump at a marker, at its current speed.
    pub fn arc(&self, content: &Content, hero: &Unit, jump: Jump) -> JumpArc {
        jump.arc(
            self.move_params(content, &hero.as_if_on(jump.0)),
            &self.grid,
        )
    }

    /// Starts a hero on a crossing from its first cell. It starts from the cell's centre, so that it
    /// follows the arc that was simulated.
    pub fn begin_jump(&mut self, id: UnitId, Crossing { jump, takeoff }: Crossing) {
        let hero = &mut self[id];
        hero.snap_to_cell();
        hero.motion.direct_control = Some(Box::new(DirectControl {
            marker: Some(jump),
            takeoff,
            ..DirectControl::default()
        }));
    }

    /// Returns the surface that a hero meets at `point`, with platforms where they really are.
    fn surface(&self, hero: &Unit, point: Vec2) -> Surface {
        let cell = self.cell_beneath(point);
        let surface = self.grid.surface(cell, hero.mover.flies);
        let footing = match self.platform_on(cell) {
            _ if self
                .unit_at(cell)
                .is_some_and(|unit| unit.blocks(hero.side)) =>
            {
                Footing::Solid
            }
            Some(platform) if platform.carries(point) => Footing::Floor(platform.velocity),
            // The grid has the platform on this cell, but it has yet to reach `point` or has passed
            // it.
            Some(_) if !hero.mover.flies => Footing::Gap(2.0),
            _ => surface.footing,
        };
        Surface { footing, ..surface }
    }
}

impl Resolver<'_> {
    /// Gives a hero new controls. Controls that arrive just as the turns begin are dropped with no
    /// refusal.
    pub(in crate::tactics) fn set_controls(&mut self, id: UnitId, controls: Controls) {
        if self.field.phase != Phase::Live || !controls.are_valid() {
            return;
        }
        self.field.lead(id);
        let motion = &mut self.field[id].motion;
        (motion.standing_order, motion.waypoints) = (None, Vec::new());
        let control = motion.direct_control.get_or_insert_default();
        let jump = controls.jump || control.controls.jump;
        (control.controls, control.marker) = (Controls { jump, ..controls }, None);
    }

    /// Moves a directly controlled hero by one tick.
    pub fn tick_direct_control(&mut self, id: UnitId) {
        let (field, hero) = (&*self.field, &self.field[id]);
        let Some(mut control) = hero.motion.direct_control.as_deref().copied() else {
            return;
        };
        let is_released = control.marker.is_none()
            && (hero.motion.standing_order.is_some() || field.led_hero != Some(id));
        if is_released {
            control.controls = Controls::default();
        }
        let (mut position, move_params) = (
            field.true_position(hero),
            field.move_params(self.content, hero),
        );
        let jet = field.jet(self.content, hero).filter(|_| !is_released);
        let mut input = match control.marker {
            Some(jump) => Crossing {
                jump,
                takeoff: control.takeoff,
            }
            .input(control.kinematics, position, move_params, &field.grid),
            None => MoveInput {
                heading: control.controls.heading,
                jump: control.controls.jump && !hero.mover.flies,
                push: jet
                    .as_ref()
                    .and_then(|jet| jet.recoil)
                    .filter(|_| !control.was_firing),
            },
        };
        if hero.may_move(self.content).is_err() || field.is_telegraphing(id) {
            input = MoveInput::default();
        }
        let surface = |point| field.surface(hero, point);
        let result =
            control
                .kinematics
                .advance(&mut position, input, move_params, surface, TICK_SECONDS);
        (control.controls.jump, control.was_firing) = (false, control.controls.fire.is_some());

        let is_over = match control.marker {
            Some(_) => result != MoveResult::Moved || control.kinematics == Kinematics::default(),
            None => is_released && control.kinematics.air.is_none(),
        };
        self.field[id].motion.direct_control = (!is_over).then(|| Box::new(control));
        self.outcomes
            .extend(input.push.map(|_| Outcome::Recoiled { unit: id }));
        match (result, control.kinematics.air) {
            (MoveResult::Fell, _) => self.return_to_safe_ground(id, position),
            (_, Some(_)) => self.field[id].position = position,
            (_, None) => self.land_at(id, position),
        }
        if let Some(jet) = jet {
            self.apply_jet(id, &jet);
        }
    }

    fn return_to_safe_ground(&mut self, id: UnitId, from: Vec2) {
        self.field[id].snap_to_cell();
        let (from, to) = (Cell::containing(from), self.field[id].cell());
        self.outcomes.push(Outcome::Slipped { unit: id, from, to });
    }

    /// Lands a hero at `position`. It takes the cell under its feet or, if a friend keeps that, one
    /// beside it.
    fn land_at(&mut self, id: UnitId, position: Vec2) {
        let (field, hero) = (&*self.field, &self.field[id]);
        let (held, under) = (hero.cell(), field.cell_beneath(position));
        let is_free = field.grid.carries(under, hero.mover) && field.unit_at(under).is_none();
        let is_beside = held.distance_squared(under) <= 2;
        if under != held && !is_free && is_beside && field.may_swap_into(hero, under) {
            self.swap_into(id, under);
        } else if is_free || !is_beside {
            let others = field.living().filter(|unit| unit.id != id && !is_free);
            let mut taken = others.flat_map(Unit::footprint).collect();
            let found = nearest_free(field.grid.search_space(hero.mover), under, 1, &mut taken);
            let Some(&cell) = found
                .first()
                .filter(|cell| cell.distance_squared(under) <= 8)
            else {
                return self.return_to_safe_ground(id, position);
            };
            self.field.vacate(id);
            self.field.occupy(id, cell);
            self.enter_cell_from(id, held);
        }
        self.field[id].position = position - self.field.drift_on(self.field[id].cell());
    }
}
