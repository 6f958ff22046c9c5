//! Running and jumping over a height field, and the arc of a jump marker, which is made of the same.
//!
//! Places are in cells, heights in levels, and time in seconds.

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::{Cell, Grid, Terrain};
use crate::step::TICK_SECONDS;

/// Kept between a runner's middle and a wall.
const GIRTH: f32 = 0.22;
/// Any faster, and a tick could skip a cell.
pub(crate) const TOP_SPEED: f32 = 13.0;
/// From the middle of a marker's cell to where the jump is pressed.
const RUN_UP: f32 = 0.3;
const LONGEST_ARC_TICKS: u32 = 300;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Physics {
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub gravity: f32,
    pub jump_speed: f32,
    /// For which a jump still works after running off a ledge.
    pub coyote_seconds: f32,
}

/// For a tuning that leaves them out.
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

/// How one hero moves.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub physics: Physics,
    pub speed: f32,
    /// The slope limit: the most levels that it climbs or drops in its stride.
    pub step: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub height: f32,
    pub footing: Footing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    /// With its own velocity.
    Floor(Vec2),
    /// With the depth at which whoever falls in is lost.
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

/// What is asked of a runner for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Urge {
    /// At most 1 long.
    pub heading: Vec2,
    pub jump: bool,
    /// A velocity that it is thrown at. It takes the place of a jump.
    pub push: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Runner {
    /// On the ground, it is measured against the floor.
    pub velocity: Vec2,
    pub air: Option<Air>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Air {
    pub height: f32,
    pub rise: f32,
    /// The coyote time that is left.
    pub grace: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stride {
    Went,
    Landed,
    /// Into water or a chasm.
    Fell,
}

impl Runner {
    pub fn advance(
        &mut self,
        position: &mut Vec2,
        urge: Urge,
        gait: Gait,
        surface: impl Fn(Vec2) -> Surface,
        seconds: f32,
    ) -> Stride {
        let under = surface(*position);
        self.take_off(urge, gait.physics, under);
        let by = self.accelerate(urge.heading, gait, seconds);
        let reach = self.air.map_or(under.height + gait.step, |air| air.height);
        for axis in [Vec2::X, Vec2::Y] {
            if is_blocked(*position, by * axis, reach, &surface) {
                self.velocity -= self.velocity * axis;
            } else {
                *position += by * axis;
            }
        }

        let Surface { height, footing } = surface(*position);
        let Some(air) = &mut self.air else {
            if matches!(footing, Footing::Gap(_)) || height < under.height - gait.step {
                self.leave(under, 0.0, gait.physics.coyote_seconds);
            }
            return Stride::Went;
        };
        let gravity = gait.physics.gravity;
        air.height += (air.rise - gravity * seconds / 2.0) * seconds;
        air.rise -= gravity * seconds;
        air.grace = (air.grace - seconds).max(0.0);
        match footing {
            Footing::Gap(depth) if air.height < height - depth => Stride::Fell,
            Footing::Floor(_) | Footing::Solid if air.height <= height => {
                (self.air, self.velocity) = (None, self.velocity - footing.velocity());
                Stride::Landed
            }
            _ => Stride::Went,
        }
    }

    fn take_off(&mut self, urge: Urge, physics: Physics, under: Surface) {
        match (&mut self.air, urge.push) {
            (None, _) if urge.jump || urge.push.is_some() => {
                self.leave(under, physics.jump_speed, 0.0)
            }
            (Some(air), Some(_)) => air.grace = 0.0,
            (Some(air), None) if urge.jump && air.grace > 0.0 => {
                (air.rise, air.grace) = (physics.jump_speed, 0.0)
            }
            _ => {}
        }
        // It is brought up to that speed, so pushes never add up.
        if let Some((away, speed)) = urge
            .push
            .filter(|&it| it != Vec2::ZERO)
            .map(Vec2::normalize_and_length)
        {
            self.velocity += away * (speed - self.velocity.dot(away)).max(0.0);
        }
    }

    fn leave(&mut self, floor: Surface, rise: f32, grace: f32) {
        self.velocity += floor.footing.velocity();
        self.air = Some(Air {
            height: floor.height,
            rise,
            grace,
        });
    }

    /// Gives the way gone. It is integrated exactly, so it does not depend on the tick's length.
    fn accelerate(
        &mut self,
        heading: Vec2,
        Gait { physics, speed, .. }: Gait,
        seconds: f32,
    ) -> Vec2 {
        let (before, wish) = (self.velocity.clamp_length_max(TOP_SPEED), heading * speed);
        let (goal, rate) = match (self.air, heading.try_normalize()) {
            (None, _) => (wish, physics.acceleration),
            // Nothing drags in the air, and steering adds no speed beyond a run.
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

/// Only a cell that the body newly enters can block it, so it always gets out of one that it is in.
fn is_blocked(from: Vec2, by: Vec2, reach: f32, surface: impl Fn(Vec2) -> Surface) -> bool {
    let bars = |point| match surface(point) {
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
    let ahead = by.normalize_or_zero() * GIRTH;
    let feelers = [
        Vec2::ZERO,
        ahead,
        ahead + ahead.perp() * 0.8,
        ahead - ahead.perp() * 0.8,
    ];
    feelers.into_iter().any(|feeler| {
        let (was, is) = (from + feeler, from + feeler + by);
        bars(is) && !(bars(was) && Cell::containing(was) == Cell::containing(is))
    })
}

/// One way over a jump marker.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Jump(pub Cell, pub Cell);

pub(crate) struct JumpArc {
    /// A place and a height for each tick.
    pub points: Vec<(Vec2, f32)>,
    pub lands: bool,
}

impl Jump {
    /// What a player would press: run at the speed that lands on the far cell, and jump at the edge.
    pub fn urge(self, runner: Runner, position: Vec2, gait: Gait, grid: &Grid) -> Urge {
        let (
            Self(from, to),
            Physics {
                gravity,
                jump_speed,
                ..
            },
        ) = (self, gait.physics);
        if runner.air.is_some_and(|air| air.grace == 0.0) {
            return Urge::default();
        }
        let climb = f32::from(grid.height(to)) - f32::from(grid.height(from));
        let landing_speed = (jump_speed * jump_speed - 2.0 * gravity * climb)
            .max(0.0)
            .sqrt();
        let seconds = (jump_speed + landing_speed) / gravity;
        let way = (to - from).as_vec2().normalize_or_zero();
        Urge {
            heading: ((to.centre() - position) / (seconds * gait.speed)).clamp_length_max(1.0),
            jump: (position - from.centre()).dot(way) >= RUN_UP,
            push: None,
        }
    }

    pub fn arc(self, gait: Gait, grid: &Grid) -> JumpArc {
        let (mut runner, mut position, mut points) =
            (Runner::default(), self.0.centre(), Vec::new());
        let surface = |point| grid.surface(Cell::containing(point), false);
        for _ in 0..LONGEST_ARC_TICKS {
            let urge = self.urge(runner, position, gait, grid);
            let stride = runner.advance(&mut position, urge, gait, surface, TICK_SECONDS);
            points.push((
                position,
                runner
                    .air
                    .map_or(surface(position).height, |air| air.height),
            ));
            if stride != Stride::Went || runner == Runner::default() {
                let lands = stride == Stride::Landed && Cell::containing(position) == self.1;
                return JumpArc { points, lands };
            }
        }
        JumpArc {
            points,
            lands: false,
        }
    }
}
