//! Heroes who would hide each other step aside, each within its own cell.

use bevy::prelude::*;

use super::UnitView;
use crate::client::render::AnimatedModel;
use crate::content::Side;

/// Two figures that are this far apart across the picture do not overlap.
const CLEARANCE: f32 = 0.8;
/// A figure that is farther behind another than this shows over its head.
const DEPTH: f32 = 1.5;
const MAX_SIDESTEP: f32 = 0.3;
/// Each hero is compared with each other, so no more than this many step aside.
const MAX_PARTY: usize = 12;

pub(super) fn step_aside(
    camera: Single<&Transform, With<Camera3d>>,
    mut units: Query<(&UnitView, &Transform, &mut AnimatedModel)>,
) {
    let stands = |view: &UnitView| view.side == Side::Party && view.health > 0;
    let heroes = units.iter().filter(|(view, ..)| stands(view));
    let places = Vec::from_iter(heroes.map(|(_, at, _)| at.translation.xz()).take(MAX_PARTY));
    let right = camera.right().xz().normalize_or_zero();
    let heroes = units.iter_mut().filter(|(view, ..)| stands(view));
    for ((.., mut model), step) in heroes.zip(sidesteps(&places, right)) {
        model.sidestep = (step * right).extend(0.0).xzy();
    }
}

/// Returns how far to the `right` each steps. It takes several rounds, since a step may be towards a third hero.
fn sidesteps(places: &[Vec2], right: Vec2) -> Vec<f32> {
    const ROUNDS: usize = 8;

    let mut steps = vec![0.0; places.len()];
    for _ in 0..ROUNDS {
        let stepped = Vec::from_iter(places.iter().zip(&steps).map(|(&at, &by)| at + by * right));
        for (step, &at) in steps.iter_mut().zip(&stepped) {
            *step = (*step + push_on(at, &stepped, right)).clamp(-MAX_SIDESTEP, MAX_SIDESTEP);
        }
    }
    steps
}

fn push_on(at: Vec2, all: &[Vec2], right: Vec2) -> f32 {
    let offsets = all.iter().filter(|&&it| it != at).map(|&it| at - it);
    let near = offsets.filter(|it| it.perp_dot(right).abs() < DEPTH);
    let pushes = near.map(|offset| {
        // The nudge parts two who stand exactly in line.
        let across = offset.dot(right) + 0.01 * offset.perp_dot(right);
        across.signum() * (CLEARANCE - across.abs()).max(0.0) / 3.0
    });
    pushes.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_in_a_column_step_aside_and_those_in_a_row_stand_still() {
        let right = Vec2::from_angle(0.34);
        let stair = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 2.0)].map(Vec2::from);
        let steps = sidesteps(&stair, right);
        let across = Vec::from_iter(stair.iter().zip(steps).map(|(at, by)| at.dot(right) + by));
        assert!(across.is_sorted_by(|a, b| b - a > 0.65), "{across:?}");

        let column = sidesteps(&[Vec2::ZERO, Vec2::Y], Vec2::X);
        assert_eq!((column[0] - column[1]).abs(), 2.0 * MAX_SIDESTEP);
        assert_eq!(sidesteps(&[Vec2::ZERO, Vec2::X], right), [0.0, 0.0]);
    }
}
