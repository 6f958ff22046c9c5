//! Pathfinding shortcuts: paths that cost no more than they would over open floor. No path is
//! cheaper, so these need no search.
//!
//! Such a path uses only one diagonal and one straight direction, and never enters difficult
//! ground.

use bevy::math::IVec2;

use crate::grid::exits::direction_of;
use crate::grid::{Cell, Grid, Mover, Path, SearchSpace};

/// A step, and how many times it must be taken.
type Run = (IVec2, i32);

/// Splits `offset` into a straight run and a diagonal run.
fn runs(offset: IVec2) -> [Run; 2] {
    let (span, diagonal) = (offset.abs(), offset.signum());
    let straight = if span.x > span.y {
        diagonal.with_y(0)
    } else {
        diagonal.with_x(0)
    };
    [
        (straight, span.max_element() - span.min_element()),
        (diagonal, span.min_element()),
    ]
}

/// Returns the set of directions that holds just `step`, or is empty if that is no step.
#[inline]
fn bit_of(step: IVec2) -> u8 {
    direction_of(step).map_or(0, |direction| 1 << direction)
}

impl Path {
    /// Tries one whole run and then the other, in both orders. No path has fewer bends.
    pub(crate) fn direct(
        space: &SearchSpace<impl Fn(Cell) -> bool>,
        start: Cell,
        goal: Cell,
    ) -> Option<Self> {
        let runs = Self::direct_runs(space, start, goal)?;
        let mut cells = Vec::with_capacity((runs[0].1 + runs[1].1) as usize + 1);
        cells.push(start);
        for (step, count) in runs {
            let corner = cells[cells.len() - 1];
            cells.extend((1..count + 1).map(|i| corner + step * i));
        }
        Some(Self {
            cost: space.grid.open_cost(goal - start),
            cells,
        })
    }

    /// Returns the runs of the [direct](Self::direct) path in their order, if there is one.
    pub(crate) fn direct_runs(
        space: &SearchSpace<impl Fn(Cell) -> bool>,
        start: Cell,
        goal: Cell,
    ) -> Option<[Run; 2]> {
        let is_clear = |runs: &[Run; 2]| {
            let mut at = start;
            runs.iter().all(|&(step, count)| {
                let bit = bit_of(step);
                (0..count).all(|_| {
                    let steps = space.grid.steps_out_of(at, space.mover);
                    at = at + step;
                    steps.legal & !steps.costly & bit != 0 && !space.is_blocked(at)
                })
            })
        };
        let [straight, diagonal] = runs(goal - start);
        [[straight, diagonal], [diagonal, straight]]
            .into_iter()
            .find(is_clear)
    }

    /// Tries the two runs' steps in any order that gets through. The search keeps near the straight
    /// line, where there is room to dodge on either side, and backtracks out of dead ends.
    pub(super) fn interleaved(grid: &Grid, mover: Mover, start: Cell, goal: Cell) -> Option<Self> {
        let runs = runs(goal - start);
        let bits = runs.map(|(step, _)| bit_of(step));
        let whole = IVec2::new(runs[0].1, runs[1].1);
        let cell_after = |taken: IVec2| start + (runs[0].0 * taken.x + runs[1].0 * taken.y);
        let index = |taken: IVec2| (taken.y * (whole.x + 1) + taken.x) as usize;

        let mut is_dead_end = vec![false; index(whole) + 1];
        // Each entry is a cell of the path, as the number of steps of each run that lead to it.
        let mut path = Vec::with_capacity(whole.element_sum() as usize + 1);
        let mut taken = IVec2::ZERO;
        while taken != whole {
            let steps = grid.steps_out_of(cell_after(taken), mover);
            let onward = |run: usize| {
                let next = taken + IVec2::AXES[run];
                let is_plain = steps.legal & !steps.costly & bits[run] != 0;
                (is_plain && next[run] <= whole[run] && !is_dead_end[index(next)]).then_some(next)
            };
            let lagging = usize::from(taken.perp_dot(whole) > 0);
            taken = match onward(lagging).or_else(|| onward(1 - lagging)) {
                Some(next) => {
                    path.push(taken);
                    next
                }
                None => {
                    is_dead_end[index(taken)] = true;
                    path.pop()?
                }
            };
        }
        Some(Self {
            cost: grid.open_cost(goal - start),
            cells: path.into_iter().chain([whole]).map(cell_after).collect(),
        })
    }
}
