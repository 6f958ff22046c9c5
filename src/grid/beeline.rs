//! Ways that cost no more than they would over open floor. None is cheaper, so they need no search by cost.
//!
//! Such a way is made of two sorts of step alone, one diagonal and one straight, and none is dear.

use bevy::math::IVec2;

use super::{Cell, DIRECTIONS, Grid, Ground, Mover, Path};

/// A step, and how many times it must be taken.
type Run = (IVec2, i32);

/// The straight run and the diagonal one that make up `offset`.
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

impl Path {
    /// One whole run and then the other, if nothing bars them. No path is straighter.
    pub(crate) fn direct(
        ground: &Ground<impl Fn(Cell) -> bool>,
        start: Cell,
        goal: Cell,
    ) -> Option<Self> {
        let walk = |runs: [Run; 2]| {
            let mut cells = Vec::with_capacity((runs[0].1 + runs[1].1) as usize + 1);
            cells.push(start);
            for (step, count) in runs {
                for _ in 0..count {
                    let from = cells[cells.len() - 1];
                    let cost = ground.grid.step(from, from + step, ground.mover)?;
                    if cost > ground.grid.open_cost(step) || ground.bars(from + step) {
                        return None;
                    }
                    cells.push(from + step);
                }
            }
            Some(Self {
                cost: ground.grid.open_cost(goal - start),
                cells,
            })
        };
        let [straight, diagonal] = runs(goal - start);
        walk([straight, diagonal]).or_else(|| walk([diagonal, straight]))
    }

    /// The two runs' steps in any order that gets through. It keeps near the ruled line, where there
    /// is room to dodge on either side, and backs out of a dead end.
    pub(super) fn weaving(grid: &Grid, mover: Mover, start: Cell, goal: Cell) -> Option<Self> {
        let runs = runs(goal - start);
        let bits = runs.map(|(step, _)| {
            DIRECTIONS
                .iter()
                .position(|&it| it == step)
                .map_or(0, |direction| 1 << direction)
        });
        let whole = IVec2::new(runs[0].1, runs[1].1);
        let cell_after = |taken: IVec2| start + (runs[0].0 * taken.x + runs[1].0 * taken.y);
        let index = |taken: IVec2| (taken.y * (whole.x + 1) + taken.x) as usize;

        let mut is_dead_end = vec![false; index(whole) + 1];
        // For each cell of the way, how many steps of each run lead to it.
        let mut way = Vec::with_capacity(whole.element_sum() as usize + 1);
        let mut taken = IVec2::ZERO;
        while taken != whole {
            let steps = grid.steps_out_of(cell_after(taken), mover);
            let onward = |run: usize| {
                let next = taken + IVec2::AXES[run];
                let is_plain = steps.legal & !steps.dear & bits[run] != 0;
                (is_plain && next[run] <= whole[run] && !is_dead_end[index(next)]).then_some(next)
            };
            let lagging = usize::from(taken.perp_dot(whole) > 0);
            taken = match onward(lagging).or_else(|| onward(1 - lagging)) {
                Some(next) => {
                    way.push(taken);
                    next
                }
                None => {
                    is_dead_end[index(taken)] = true;
                    way.pop()?
                }
            };
        }
        Some(Self {
            cost: grid.open_cost(goal - start),
            cells: way.into_iter().chain([whole]).map(cell_after).collect(),
        })
    }
}
