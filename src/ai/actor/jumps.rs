//! The jumps that a hero's path can take: at markers and, where the level allows, wherever it would land.

use bevy::math::{Rect, Vec2};

use super::paths::Walker;
use crate::content::Side;
use crate::debug_draw::{DebugShape, GREEN, RED, debug_draw};
use crate::grid::{Cell, Cost, Crossing, Grid, Jump, Search, SearchSpace};
use crate::grid::{JumpArc, LEVEL_HEIGHT};
use crate::tactics::Unit;

/// The extra cost of a jump, in steps, for the halt before it.
const JUMP_PENALTY_STEPS: u32 = 2;
/// Crossings are looked for this many cells to the sides of the way to the goal.
const SEARCH_MARGIN: f32 = 8.0;
/// They are looked for no farther than this from the hero.
const SEARCH_RANGE: f32 = 40.0;

impl Walker<'_> {
    /// Returns the jump markers whose arcs land, at the hero's current speed.
    pub(super) fn markers_for(&self, hero: &Unit) -> Vec<Crossing> {
        let field = &*self.field;
        let lands = |jump: &Jump| {
            may_jump(hero)
                && field.grid.carries(jump.1, hero.mover)
                && field.arc(self.content, hero, *jump).lands
        };
        field
            .jumps
            .iter()
            .copied()
            .filter(lands)
            .map(Crossing::at_marker)
            .collect()
    }

    /// Returns the crossings that the hero could make on its way to `goal`, if the level lets it find its own.
    pub(super) fn crossings_for(&self, hero: &Unit, goal: Cell) -> Vec<Crossing> {
        let field = &*self.field;
        if !field.jumps_anywhere() || !may_jump(hero) {
            return Vec::new();
        }
        let within_range =
            Rect::from_center_half_size(hero.cell().centre(), Vec2::splat(SEARCH_RANGE));
        let Rect { min, max } = Rect::from_corners(hero.cell().centre(), goal.centre())
            .inflate(SEARCH_MARGIN)
            .intersect(within_range);
        let cells = (min.y as i32..=max.y as i32)
            .flat_map(|y| (min.x as i32..=max.x as i32).map(move |x| Cell::new(x, y)));
        let found = cells.flat_map(|cell| {
            Crossing::from_cell(
                cell,
                || field.move_params(self.content, &hero.as_if_on(cell)),
                &field.grid,
                |arc| draw_attempt(arc, &field.grid),
            )
        });
        // A platform will have moved on by the time that the hero gets there.
        let is_fixed = |cell| field.platform_on(cell).is_none();
        found
            .filter(|it| is_fixed(it.jump.0) && is_fixed(it.jump.1))
            .collect()
    }
}

fn draw_attempt(arc: &JumpArc, grid: &Grid) {
    let point = |(at, levels): (Vec2, f32)| (at, levels * LEVEL_HEIGHT - grid.ground_height(at));
    for leg in arc.points.windows(2) {
        debug_draw!(
            Navmesh,
            DebugShape::line(point(leg[0]), point(leg[1]))
                .color(if arc.lands { GREEN } else { RED })
                .seconds(1.0)
        );
    }
}

fn may_jump(hero: &Unit) -> bool {
    hero.side == Side::Party && !hero.mover.flies
}

fn cost_of(jump: Jump, grid: &Grid) -> Cost {
    grid.open_cost(jump.1 - jump.0) + grid.straight_cost(JUMP_PENALTY_STEPS)
}

/// A search that also goes from each jump's first cell to its second.
pub(super) fn with_jumps<'a>(
    mut search: Search<'a, impl Fn(Cell) -> bool + 'a>,
    jumps: &'a [Crossing],
    grid: &'a Grid,
) -> impl Iterator<Item = (Cell, Cost)> + 'a {
    std::iter::from_fn(move || {
        let (cell, cost) = search.next()?;
        for &Crossing { jump, .. } in jumps.iter().filter(|it| it.jump.0 == cell) {
            search.offer(jump.1, cost + cost_of(jump, grid));
        }
        Some((cell, cost))
    })
}

/// Returns the first jump, if any, on a path to `end` that costs `cost`, and the cost of walking to
/// that jump.
pub(super) fn first_jump(
    space: SearchSpace<impl Fn(Cell) -> bool + Copy>,
    start: Cell,
    end: Cell,
    cost: Cost,
    jumps: &[Crossing],
) -> Option<(Crossing, Cost)> {
    let mut on_foot = jumps.first().map(|_| Search::from(space, start, cost))?;
    if on_foot.settle(end).is_some() {
        return None;
    }
    let backwards: Vec<_> = jumps
        .iter()
        .map(|&it| Crossing {
            jump: Jump(it.jump.1, it.jump.0),
            ..it
        })
        .collect();
    let mut to_end = with_jumps(
        Search::towards(space, [(end, Cost::ZERO)]),
        &backwards,
        space.grid,
    )
    .take_while(|&(_, rest)| rest <= cost);
    to_end.find_map(|(cell, rest)| {
        jumps.iter().filter(|it| it.jump.1 == cell).find_map(|&it| {
            let walk = on_foot.settle(it.jump.0)?;
            (walk + cost_of(it.jump, space.grid) + rest <= cost).then_some((it, walk))
        })
    })
}
