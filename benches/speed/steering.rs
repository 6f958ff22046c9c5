//! A thousand bodies close on one place, steered by the game and by `dodgy_2d`.
//!
//! Both find their neighbours in the game's spatial grid, and that search is part of both times.

use std::borrow::Cow;

use barrowmarch::grid::{Body, SpatialGrid};
use bevy::math::Vec2;
use bevy::prelude::Result;
use dodgy_2d::{Agent, AvoidanceOptions};

use crate::timing::{heading, race, row};

const AGENTS: usize = 1_000;
const TICKS: usize = 300;

const GOAL: Vec2 = Vec2::splat(48.0);
/// These are a draugr's radius and speed, in cells and cells a tick.
const RADIUS: f32 = 0.35;
const PACE: f32 = 4.0 / 45.0;

pub fn compare() -> Result {
    heading(
        "A steering step of 1,000, beside compute_avoiding_velocity",
        ["ours", "theirs"],
    );
    // A horizon of one tick gives the peer the same neighbours that ours looks at. A third of a
    // second lets it plan.
    for horizon in [1.0, 10.0] {
        row(
            &format!("theirs looking {horizon} ticks ahead"),
            race(ours, || theirs(horizon)),
            TICKS,
        );
        for (whose, ends) in [("ours", ours()), ("theirs", theirs(horizon))] {
            let (mean, deepest) = overlap(&ends);
            let way_left = ends.iter().map(|at| at.distance(GOAL)).sum::<f32>() / AGENTS as f32;
            assert!(way_left < 16.0, "{whose} never gathered");
            println!(
                "  {whose:<7} overlap {mean:.4} cells a body, at most {deepest:.3}; {way_left:.1} from the goal"
            );
        }
    }
    Ok(())
}

/// Returns starting positions on a sunflower spiral round the goal, with two cells of room for
/// each.
fn starts() -> Vec<Vec2> {
    let place = |i| GOAL + Vec2::from_angle(2.4 * i as f32) * (0.64 * (i + 20) as f32).sqrt();
    (0..AGENTS).map(place).collect()
}

fn desired_velocity(at: Vec2) -> Vec2 {
    (GOAL - at).clamp_length_max(PACE)
}

fn bodies(positions: impl Iterator<Item = Vec2>) -> impl Iterator<Item = Body<usize>> {
    positions.enumerate().map(|(owner, position)| Body {
        owner,
        position,
        radius: RADIUS,
    })
}

fn ours() -> Vec<Vec2> {
    let mut crowd = Vec::from_iter(bodies(starts().into_iter()));
    for _ in 0..TICKS {
        let grid = SpatialGrid::from_iter(crowd.iter().copied());
        for body in &mut crowd {
            body.position += grid.steer(body, desired_velocity(body.position));
        }
    }
    crowd.iter().map(|body| body.position).collect()
}

fn theirs(horizon: f32) -> Vec<Vec2> {
    let (to, from) = (
        |it: Vec2| it.to_array().into(),
        |it: dodgy_2d::Vec2| Vec2::from(it.to_array()),
    );
    let options = AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: horizon,
        obstacle_time_horizon: horizon,
    };
    let agent = |at| Agent {
        position: to(at),
        velocity: to(Vec2::ZERO),
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<_> = starts().into_iter().map(agent).collect();
    let mut velocities = Vec::new();
    for _ in 0..TICKS {
        let grid = SpatialGrid::from_iter(bodies(agents.iter().map(|agent| from(agent.position))));
        let mut neighbours = Vec::new();
        velocities.extend(agents.iter().enumerate().map(|(i, agent)| {
            let at = from(agent.position);
            neighbours.clear();
            (grid
                .near(at, RADIUS + 2.0 * PACE * horizon)
                .filter(|other| other.owner != i))
            .for_each(|other| neighbours.push(Cow::Borrowed(&agents[other.owner])));
            agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                to(desired_velocity(at)),
                PACE,
                1.0,
                &options,
            )
        }));
        for (agent, velocity) in agents.iter_mut().zip(velocities.drain(..)) {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity);
        }
    }
    agents.iter().map(|agent| from(agent.position)).collect()
}

/// Returns the mean and the maximum of how deep each body is in the one that it overlaps most.
fn overlap(positions: &[Vec2]) -> (f32, f32) {
    let depths = positions.iter().enumerate().map(|(i, at)| {
        let others = positions.iter().enumerate().filter(|&(j, _)| j != i);
        others
            .map(|(_, other)| 2.0 * RADIUS - at.distance(*other))
            .fold(0.0, f32::max)
    });
    (
        depths.clone().sum::<f32>() / AGENTS as f32,
        depths.fold(0.0, f32::max),
    )
}
