//! Crossings: the drops and jumps that a walker can make, found by trying the character controller.

use bevy::math::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::jump::{Jump, JumpArc, Kinematics, MoveInput, MoveParams, MoveResult};

use crate::grid::{Cell, Grid, Mover, SIDES, disc, line};
use crate::step::TICK_SECONDS;

const MAX_ARC_TICKS: u32 = 300;
/// No crossing is tried that is longer than this, in cells.
const MAX_LENGTH: u32 = 6;

/// When jump is pressed, on the way from one cell's centre to another's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Takeoff {
    /// At the edge of the first cell, as at a jump marker.
    #[default]
    AtTheEdge,
    /// Never, which drops off a ledge.
    Never,
    /// From a standstill, which climbs a step that is right in front.
    AtOnce,
    /// At a run and after the edge, at the last moment that it still works. That goes the farthest.
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    pub jump: Jump,
    pub takeoff: Takeoff,
}

impl Crossing {
    pub fn at_marker(jump: Jump) -> Self {
        Self {
            jump,
            takeoff: Takeoff::AtTheEdge,
        }
    }

    /// Returns the crossings from a cell: for each direction in which walking ends at a gap or a cliff,
    /// the first takeoff that lands on the nearest ground beyond it.
    pub fn from_cell(
        from: Cell,
        params: impl Fn() -> MoveParams,
        grid: &Grid,
        on_attempt: impl Fn(&JumpArc),
    ) -> Vec<Self> {
        let is_an_edge = |side: IVec2| {
            !grid.is_wall(from + side) && grid.step(from, from + side, Mover::WALKER).is_none()
        };
        if !grid.carries(from, Mover::WALKER) || !SIDES.into_iter().any(is_an_edge) {
            return Vec::new();
        }
        let params = params();
        let is_first_ground = |to: Cell| {
            let mut between = line(from, to).skip(1).take_while(|&cell| cell != to);
            between.all(|cell| !grid.is_wall(cell) && !grid.carries(cell, Mover::WALKER))
        };
        let is_worth_trying = |&to: &Cell| {
            to != from
                && grid.carries(to, Mover::WALKER)
                && grid.step(from, to, Mover::WALKER).is_none()
                && may_reach(Jump(from, to), params, grid)
                && is_first_ground(to)
        };
        let first_that_lands = |to: Cell| {
            let tries = [
                Takeoff::Never,
                Takeoff::AtTheEdge,
                Takeoff::AtOnce,
                Takeoff::Late,
            ];
            tries
                .into_iter()
                .map(|takeoff| Self {
                    jump: Jump(from, to),
                    takeoff,
                })
                .find(|crossing| {
                    let arc = crossing.arc(params, grid);
                    on_attempt(&arc);
                    arc.lands
                })
        };
        disc(from, MAX_LENGTH)
            .filter(is_worth_trying)
            .filter_map(first_that_lands)
            .collect()
    }

    /// Returns the input that a player would give in this tick.
    pub fn input(
        self,
        kinematics: Kinematics,
        position: Vec2,
        params: MoveParams,
        grid: &Grid,
    ) -> MoveInput {
        let way = self.jump.1.centre() - position;
        // Stopping on the ground ends a crossing whose gap has been filled since it was found.
        let has_arrived = kinematics.air.is_none() && way.length() < 0.3;
        let (heading, jump) = match self.takeoff {
            Takeoff::AtTheEdge => return self.jump.input(kinematics, position, params, grid),
            _ if has_arrived => (Vec2::ZERO, false),
            Takeoff::Never => (way * 0.6, false),
            Takeoff::AtOnce => (way, kinematics.air.is_none()),
            Takeoff::Late => (
                way.normalize_or_zero(),
                kinematics.air.is_some_and(|air| air.grace <= TICK_SECONDS),
            ),
        };
        MoveInput {
            heading: heading.clamp_length_max(1.0),
            jump,
            push: None,
        }
    }

    pub fn arc(self, params: MoveParams, grid: &Grid) -> JumpArc {
        let (mut kinematics, mut position, mut points) =
            (Kinematics::default(), self.jump.0.centre(), Vec::new());
        let surface = |point| grid.surface(Cell::containing(point), false);
        for _ in 0..MAX_ARC_TICKS {
            let input = self.input(kinematics, position, params, grid);
            let result = kinematics.advance(&mut position, input, params, surface, TICK_SECONDS);
            points.push((
                position,
                kinematics
                    .air
                    .map_or(surface(position).height, |air| air.height),
            ));
            if result != MoveResult::Moved || kinematics == Kinematics::default() {
                let lands =
                    result == MoveResult::Landed && Cell::containing(position) == self.jump.1;
                return JumpArc { points, lands };
            }
        }
        JumpArc {
            points,
            lands: false,
        }
    }
}

/// Whether a jump is low and short enough to be worth simulating. It errs towards yes.
fn may_reach(
    Jump(from, to): Jump,
    MoveParams { physics, speed, .. }: MoveParams,
    grid: &Grid,
) -> bool {
    let climb = f32::from(grid.height(to)) - f32::from(grid.height(from));
    let landing_speed =
        (physics.jump_speed * physics.jump_speed - 2.0 * physics.gravity * climb).sqrt();
    let seconds = physics.coyote_seconds + (physics.jump_speed + landing_speed) / physics.gravity;
    let gap = ((to - from).abs() - 1).max(IVec2::ZERO).as_vec2().length();
    gap <= speed * seconds
}
