//! The character controller: running and jumping over a height field. A jump marker's arc is
//! simulated with the same code.
//!
//! Positions are in cells, heights in levels, and time in seconds.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::crossing::Crossing;
use crate::grid::{Cell, Grid, Terrain};

/// The gap, in cells, between a character's centre and a wall.
const BODY_RADIUS: f32 = 0.22;
/// The speed limit in cells a second. Any faster, and a tick could skip a cell.
pub(crate) const TOP_SPEED: f32 = 13.0;
/// The distance from the centre of a marker's cell to where the jump is pressed.
const RUN_UP: f32 = 0.3;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Physics {
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub gravity: f32,
    pub jump_speed: f32,
    /// How long a jump still works after running off a ledge.
    pub coyote_seconds: f32,
}

/// These values apply to a tuning file that leaves `physics` out.
impl Default for Physics {
    fn default() -> Self {
        Self {
            acceleration: 32.0,
            air_acceleration: 10.0,
            gravity: 40.0,
            jump_speed: 12.0,
            coyote_seconds: 0.12,
        }
    }
}

/// The movement parameters of one hero.
#[derive(Clone, Copy)]
pub(crate) struct MoveParams {
    pub physics: Physics,
    pub speed: f32,
    /// The slope limit: the most levels that the hero climbs or drops without jumping.
    pub step: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub height: f32,
    pub footing: Footing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    /// A floor that moves at this velocity, as a platform does.
    Floor(Vec2),
    /// Water or a chasm. A character that falls this deep is lost.
    Gap(f32),
    Solid,
}

impl Grid {
    pub(crate) fn surface(&self, cell: Cell, flies: bool) -> Surface {
        let footing = match self.terrain(cell) {
            Terrain::Wall => Footing::Solid,
            Terrain::Water if !flies => Footing::Gap(2.0),
            Terrain::Chasm if !flies => Footing::Gap(6.0),
            _ => Footing::Floor(Vec2::ZERO),
        };
        Surface {
            height: self.height(cell).into(),
            footing,
        }
    }
}

/// The input to the character controller for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveInput {
    /// The direction to run in, at most 1 long.
    pub heading: Vec2,
    pub jump: bool,
    /// A velocity that the character is thrown at. It takes the place of a jump.
    pub push: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Runner", default, deny_unknown_fields)]
pub(crate) struct Kinematics {
    /// On the ground, the velocity is relative to the floor.
    pub velocity: Vec2,
    pub air: Option<Airborne>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Air", default, deny_unknown_fields)]
pub(crate) struct Airborne {
    pub height: f32,
    pub rise: f32,
    /// The coyote time that is left.
    pub grace: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MoveResult {
    Moved,
    Landed,
    /// The character fell into water or a chasm.
    Fell,
}

impl Kinematics {
    pub fn advance(
        &mut self,
        position: &mut Vec2,
        input: MoveInput,
        params: MoveParams,
        surface: impl Fn(Vec2) -> Surface,
        seconds: f32,
    ) -> MoveResult {
        let under = surface(*position);
        self.take_off(input, params.physics, under);
        let by = self.accelerate(input.heading, params, seconds);
        let reach = self
            .air
            .map_or(under.height + params.step, |air| air.height);
        for axis in [Vec2::X, Vec2::Y] {
            if is_blocked(*position, by * axis, reach, &surface) {
                self.velocity -= self.velocity * axis;
            } else {
                *position += by * axis;
            }
        }

        let Surface { height, footing } = surface(*position);
        let Some(air) = &mut self.air else {
            if matches!(footing, Footing::Gap(_)) || height < under.height - params.step {
                self.leave_ground(under, 0.0, params.physics.coyote_seconds);
            }
            return MoveResult::Moved;
        };
        let gravity = params.physics.gravity;
        air.height += (air.rise - gravity * seconds / 2.0) * seconds;
        air.rise -= gravity * seconds;
        air.grace = (air.grace - seconds).max(0.0);
        match footing {
            Footing::Gap(depth) if air.height < height - depth => MoveResult::Fell,
            Footing::Floor(_) | Footing::Solid if air.height <= height => {
                (self.air, self.velocity) = (None, self.velocity - footing.velocity());
                MoveResult::Landed
            }
            _ => MoveResult::Moved,
        }
    }

    fn take_off(&mut self, input: MoveInput, physics: Physics, under: Surface) {
        match (&mut self.air, input.push) {
            (None, _) if input.jump || input.push.is_some() => {
                self.leave_ground(under, physics.jump_speed, 0.0)
            }
            (Some(air), Some(_)) => air.grace = 0.0,
            (Some(air), None) if input.jump && air.grace > 0.0 => {
                (air.rise, air.grace) = (physics.jump_speed, 0.0)
            }
            _ => {}
        }
        // The character is only brought up to the push's speed, so that pushes never add up.
        if let Some((away, speed)) = input
            .push
            .filter(|&it| it != Vec2::ZERO)
            .map(Vec2::normalize_and_length)
        {
            self.velocity += away * (speed - self.velocity.dot(away)).max(0.0);
        }
    }

    fn leave_ground(&mut self, floor: Surface, rise: f32, grace: f32) {
        self.velocity += floor.footing.velocity();
        self.air = Some(Airborne {
            height: floor.height,
            rise,
            grace,
        });
    }

    /// Updates the velocity, and returns the displacement. The motion is integrated exactly, so it
    /// does not depend on the tick's length.
    fn accelerate(
        &mut self,
        heading: Vec2,
        MoveParams { physics, speed, .. }: MoveParams,
        seconds: f32,
    ) -> Vec2 {
        let (before, wish) = (self.velocity.clamp_length_max(TOP_SPEED), heading * speed);
        let (goal, rate) = match (self.air, heading.try_normalize()) {
            (None, _) => (wish, physics.acceleration),
            // There is no drag in the air, and steering adds no speed beyond a run.
            (Some(_), Some(way)) => {
                let steered = before + way * (wish.length() - before.dot(way)).max(0.0);
                (
                    steered.clamp_length_max(before.length().max(speed)),
                    physics.air_acceleration,
                )
            }
            (Some(_), None) => (before, physics.air_acceleration),
        };
        let gaining = (before.distance(goal) / rate).min(seconds);
        self.velocity = before.move_towards(goal, rate * seconds);
        before.midpoint(self.velocity) * gaining + self.velocity * (seconds - gaining)
    }
}

impl Footing {
    fn velocity(self) -> Vec2 {
        match self {
            Self::Floor(velocity) => velocity,
            Self::Gap(_) | Self::Solid => Vec2::ZERO,
        }
    }
}

/// Whether a wall or a ledge stops the move `by`. Only a newly entered cell can block, so a
/// character can always leave a cell that it is stuck in.
fn is_blocked(from: Vec2, by: Vec2, reach: f32, surface: impl Fn(Vec2) -> Surface) -> bool {
    let blocks = |point| match surface(point) {
        Surface {
            footing: Footing::Solid,
            ..
        } => true,
        Surface {
            height,
            footing: Footing::Gap(depth),
        } => height - depth > reach,
        Surface { height, .. } => height > reach,
    };
    let ahead = by.normalize_or_zero() * BODY_RADIUS;
    let probes = [
        Vec2::ZERO,
        ahead,
        ahead + ahead.perp() * 0.8,
        ahead - ahead.perp() * 0.8,
    ];
    probes.into_iter().any(|probe| {
        let (was, is) = (from + probe, from + probe + by);
        blocks(is) && !(blocks(was) && Cell::containing(was) == Cell::containing(is))
    })
}

/// A jump marker in one direction: the take-off cell and the landing cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Jump(pub Cell, pub Cell);

pub(crate) struct JumpArc {
    /// A position and a height for each tick.
    pub points: Vec<(Vec2, f32)>,
    pub lands: bool,
}

impl Jump {
    /// Returns the input that a player would give: run at the speed that lands on the far cell, and
    /// jump at the edge.
    pub(super) fn input(
        self,
        kinematics: Kinematics,
        position: Vec2,
        params: MoveParams,
        grid: &Grid,
    ) -> MoveInput {
        let (
            Self(from, to),
            Physics {
                gravity,
                jump_speed,
                ..
            },
        ) = (self, params.physics);
        if kinematics.air.is_some_and(|air| air.grace == 0.0) {
            return MoveInput::default();
        }
        let climb = f32::from(grid.height(to)) - f32::from(grid.height(from));
        let landing_speed = (jump_speed * jump_speed - 2.0 * gravity * climb)
            .max(0.0)
            .sqrt();
        let seconds = (jump_speed + landing_speed) / gravity;
        let way = (to - from).as_vec2().normalize_or_zero();
        MoveInput {
            heading: ((to.centre() - position) / (seconds * params.speed)).clamp_length_max(1.0),
            jump: (position - from.centre()).dot(way) >= RUN_UP,
            push: None,
        }
    }

    pub fn arc(self, params: MoveParams, grid: &Grid) -> JumpArc {
        Crossing::at_marker(self).arc(params, grid)
    }
}
