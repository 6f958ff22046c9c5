//! Picks, among all the cheapest paths, the one with the fewest bends, and then the one nearest to
//! the straight line.
//!
//! A step is on a cheapest path when the costs at its ends differ by just its price. One pass over
//! those steps, from the goal back to the start, scores the best way on from each cell in each
//! direction.

use std::iter::successors;

use super::frontier::Frontier;
use crate::grid::exits::directions_in;
use crate::grid::{Cell, Cost, CostMap, DIRECTIONS, Grid, Mover, SIDES};

/// A path's bends, in units of [`BEND`], plus each cell's distance from the straight line.
type Score = u64;

/// This outweighs the distances of the longest path on the largest map.
const BEND: Score = 1 << 43;

/// A cell that lies on a cheapest path.
struct Node {
    cell: Cell,
    /// For each of the [`DIRECTIONS`], the score of the best way to the goal that starts with that step.
    onward: [Score; DIRECTIONS.len()],
    /// The least of `onward`.
    best: Score,
}

impl Node {
    /// Whether a path that arrives in `direction` is better off for not bending here.
    fn goes_straight(&self, direction: usize) -> bool {
        self.onward[direction] < self.best + BEND
    }
}

struct CheapestPaths<'a> {
    costs: &'a CostMap,
    /// For each index of `costs`, the index of its node. Zero is the goal's, and otherwise means none.
    node_indices: Vec<u32>,
    nodes: Vec<Node>,
}

/// Returns the cells of the straightest path, with both ends. `costs` are from `start`, and must be
/// final for every cell of every cheapest path.
pub(super) fn straightest(
    grid: &Grid,
    mover: Mover,
    costs: &CostMap,
    start: Cell,
    goal: Cell,
) -> Vec<Cell> {
    let paths = CheapestPaths::score(grid, mover, costs, start, goal);
    let (mut cells, mut heading) = (vec![start], None);
    while let Some(&cell) = cells.last().filter(|&&cell| cell != goal) {
        let node = paths.node(cell);
        let direction = heading
            .filter(|&it| node.goes_straight(it))
            .unwrap_or_else(|| paths.best_direction(node));
        heading = Some(direction);
        cells.push(cell + DIRECTIONS[direction]);
    }
    cells
}

impl<'a> CheapestPaths<'a> {
    fn score(grid: &Grid, mover: Mover, costs: &'a CostMap, start: Cell, goal: Cell) -> Self {
        let (rules, steps_into) = (grid.rules(), grid.step_table(mover, true));
        let total = costs.at(costs.index_within(goal));
        let mut node_indices = vec![0_u32; costs.len()];
        let mut nodes = Vec::with_capacity(256);
        nodes.push(Node {
            cell: goal,
            onward: [0; _],
            best: 0,
        });
        // Nodes are taken in order of their cost to the goal, so each has its final scores by then.
        let (mut frontier, mut batch) = (Frontier::new(2 * rules.diagonal), Vec::with_capacity(32));
        frontier.push(0, 0_u32);
        while let Some(to_goal) = frontier.least_key() {
            frontier.take_least(&mut batch);
            for &current in &batch {
                let Node { cell, best, .. } = nodes[current as usize];
                let (index, steps) = (costs.index_within(cell), steps_into.at(cell));
                let prices = [rules.straight, rules.diagonal].map(|it| it << (steps.costly & 1));
                let wanted = prices.map(|price| Cost((total.0 - to_goal).wrapping_sub(price)));
                for back in directions_in(costs.neighbours_costing(index, wanted) & steps.legal) {
                    let (before, direction) = (cell + DIRECTIONS[back], back ^ 1);
                    let deviation = (before - start).perp_dot(goal - start).unsigned_abs();
                    let score = nodes[current as usize].onward[direction].min(best + BEND)
                        + Score::from(deviation);
                    let node_index = &mut node_indices[costs.index_beside(index, back)];
                    if *node_index == 0 {
                        *node_index = nodes.len() as u32;
                        frontier.push(to_goal + prices[back / SIDES.len()], *node_index);
                        nodes.push(Node {
                            cell: before,
                            onward: [Score::MAX; _],
                            best: score,
                        });
                    }
                    let node = &mut nodes[*node_index as usize];
                    (node.onward[direction], node.best) = (score, node.best.min(score));
                }
            }
        }
        Self {
            costs,
            node_indices,
            nodes,
        }
    }

    fn node(&self, cell: Cell) -> &Node {
        &self.nodes[self.node_indices[self.costs.index_within(cell)] as usize]
    }

    /// Returns the direction with the best score. Replays depend on how ties are broken: by the
    /// greatest cell that the way goes straight through with no change of score, and then by direction.
    fn best_direction(&self, node: &Node) -> usize {
        let greatest_cell = |direction: usize| {
            let run = successors(Some(node), |from| {
                let next = self.node(from.cell + DIRECTIONS[direction]);
                (next.best > 0
                    && next.onward[direction] == node.best
                    && next.goes_straight(direction))
                .then_some(next)
            });
            run.map(|it| it.cell).max()
        };
        let best = (0..DIRECTIONS.len()).filter(|&it| node.onward[it] == node.best);
        best.min_by_key(|&it| greatest_cell(it))
            .expect("one direction has the best score")
    }
}
