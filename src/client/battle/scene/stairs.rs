//! Finds where stairs go, and the crags that have no way up. Each narrow way through a cliff or a stone wall has
//! stairs, since a bare step there looks too like the cliff beside it.

use std::collections::HashSet;

use bevy::prelude::*;

use super::contour::next_side;
use super::land::{Land, QUARTERS, cell_ground};
use crate::grid::{Cell, Grid, Mover, Regions, SIDES};

/// A way up that is wider than this many cells is an open slope, which needs no stairs.
const MAX_WIDTH: usize = 3;
/// Ground with fewer cells than this, and no way down, is the top of a crag.
const CRAG_TOP: u32 = 24;
/// Stairs matter to a hero within this many cells.
pub(crate) const STAIRS_REACH: f32 = 8.0;
const OVER_THE_TREADS: Vec3 = Vec3::new(0.0, 0.15, 0.0);

/// One side of a cell, which lies on a contour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    upper: Cell,
    down: IVec2,
}

#[derive(Default)]
pub(super) struct WaysUp {
    stairs: HashSet<Step>,
    /// The raised cells that nobody can walk onto. Stairs or a gentle slope there would promise a way up.
    cut_off: HashSet<Cell>,
}

impl WaysUp {
    /// Returns the cells that look different with these and with `other`.
    pub fn changes_since(&self, other: &Self) -> Vec<Cell> {
        let stairs = self.stairs.symmetric_difference(&other.stairs);
        let crags = self.cut_off.symmetric_difference(&other.cut_off);
        stairs.map(|it| it.upper).chain(crags.copied()).collect()
    }
}

/// The points on the ground at the two ends of a staircase.
#[derive(Clone, Copy)]
pub(crate) struct Staircase {
    pub head: Vec3,
    pub foot: Vec3,
}

impl Step {
    /// Returns the next side along the contour round all ground of at least `height`. `turn` is 1 or -1.
    fn next(self, grid: &Grid, height: u8, turn: i32) -> Self {
        let is_high = |cell| !grid.contains(cell) || grid.height(cell) >= height;
        let (upper, down) = next_side((self.upper, self.down), turn, is_high);
        Self { upper, down }
    }

    fn is_on_open_ground(self, grid: &Grid) -> bool {
        grid.carries(self.upper, Mover::WALKER)
            && grid.carries(self.upper + self.down, Mover::WALKER)
    }

    fn is_a_cliff(self, grid: &Grid) -> bool {
        self.is_on_open_ground(grid) && grid.has_cliff_between(self.upper, self.upper + self.down)
    }

    fn is_walkable(self, grid: &Grid) -> bool {
        self.is_on_open_ground(grid) && !self.is_a_cliff(grid)
    }

    /// Whether this joins no other of the `ways`, and ends over a cliff. One flight there would look like a bench.
    fn is_alone_on_a_ridge(self, grid: &Grid, ways: &HashSet<Self>) -> bool {
        let lower = self.upper + self.down;
        let is_joined = |upper| ways.contains(&Self { upper, ..self });
        let falls = |down| {
            Self { upper: lower, down }.is_a_cliff(grid)
                && grid.height(lower + down) < grid.height(lower)
        };
        !is_joined(lower) && !is_joined(self.upper + -self.down) && SIDES.into_iter().any(falls)
    }

    /// Whether this lands on a cell where another of the `ways` sets off to one side. The two flights would collide.
    fn lands_on_a_turn(self, ways: &HashSet<Self>) -> bool {
        let upper = self.upper + self.down;
        [self.down.perp(), -self.down.perp()]
            .into_iter()
            .any(|down| ways.contains(&Self { upper, down }))
    }

    /// Whether this leads down by a narrow way, with a cliff or a built wall on at least one hand. Of the sides of
    /// one way, only those that face alike count, since flights in several directions look like a heap.
    fn is_a_narrow_way(self, grid: &Grid, is_built: impl Fn(Cell) -> bool) -> bool {
        let height = grid.height(self.upper);
        if !self.is_walkable(grid) || grid.height(self.upper + self.down) >= height {
            return false;
        }
        // A rock or a tree on a broad slope does not make two narrow ways of it.
        let is_strewn = |Self { upper, down }| {
            let is_loose = |cell| grid.contains(cell) && grid.is_wall(cell) && !is_built(cell);
            (is_loose(upper) || is_loose(upper + down))
                && !grid.has_cliff_between(upper, upper + down)
        };
        let (mut way, mut is_flanked) = (vec![self.down], false);
        for turn in [1, -1] {
            let mut next = self.next(grid, height, turn);
            while (next.is_walkable(grid) || is_strewn(next)) && way.len() <= MAX_WIDTH {
                way.push(next.down);
                next = next.next(grid, height, turn);
            }
            is_flanked |= next.is_a_cliff(grid) || is_built(next.upper);
        }
        // The flight faces as the way does on the whole, and towards the usual camera if that is in doubt.
        let outward = way.iter().sum::<IVec2>();
        let main = way.iter().max_by_key(|it| (it.dot(outward), it.y, it.x));
        way.len() <= MAX_WIDTH && is_flanked && main == Some(&self.down)
    }
}

impl Land {
    pub(super) fn find_ways_up(&self) -> WaysUp {
        let grid = &*self.grid;
        let raised = Vec::from_iter(grid.cells().filter(|&it| grid.height(it) > 0));
        if grid.is_sculpted() || raised.is_empty() {
            return WaysUp::default();
        }
        let regions = Regions::of(grid, Mover::WALKER);
        let size_at = regions.size_at();
        let enough = CRAG_TOP.min(grid.size().element_product() as u32 / 2);
        // A tree or a pool is a region of its own, so it goes with the ground beside it.
        let is_climbed = |&cell: &Cell| {
            let is_beside = |it: &Cell| grid.contains(*it) && !grid.has_cliff_between(cell, *it);
            let mut near = SIDES.into_iter().map(|side| cell + side).filter(is_beside);
            size_at(cell) >= enough || near.any(|it| size_at(it) >= enough)
        };
        let (climbed, cut_off): (Vec<_>, _) = raised.into_iter().partition(is_climbed);
        let is_built = |cell| self.joined_stonework(cell).is_some();
        let sides = climbed
            .into_iter()
            .flat_map(|upper| SIDES.map(|down| Step { upper, down }));
        let ways = HashSet::from_iter(sides.filter(|it| it.is_a_narrow_way(grid, is_built)));
        let stairs = ways
            .iter()
            .filter(|it| !it.is_alone_on_a_ridge(grid, &ways) && !it.lands_on_a_turn(&ways));
        WaysUp {
            stairs: stairs.copied().collect(),
            cut_off: HashSet::from_iter(cut_off),
        }
    }

    pub(super) fn is_cut_off(&self, cell: Cell) -> bool {
        let (owner, own) = self.nearest(cell);
        owner.ways_up.cut_off.contains(&own)
    }

    pub(super) fn has_stairs(&self, cell: Cell, down: IVec2) -> bool {
        let (owner, upper) = self.nearest(cell);
        owner.ways_up.stairs.contains(&Step { upper, down })
    }

    /// Returns each whole staircase on the map, however many flights long and wide it is.
    pub fn staircases(&self) -> impl Iterator<Item = Staircase> {
        let is_first = |&&Step { upper, down }: &&Step| {
            !self.has_stairs(upper + -down, down) && !self.has_stairs(upper + down.perp(), down)
        };
        let ground = |cell| cell_ground(&self.grid, cell);
        self.ways_up
            .stairs
            .iter()
            .filter(is_first)
            .map(move |first| {
                let mut foot = first.upper;
                while self.has_stairs(foot, first.down) {
                    foot = foot + first.down;
                }
                Staircase {
                    head: ground(first.upper),
                    foot: ground(foot),
                }
            })
    }

    /// Returns a point low on each staircase whose lower half higher ground hides from `eye`.
    pub fn hidden_stairs(&self, eye: Vec3) -> impl Iterator<Item = Vec3> {
        let points = self.staircases().map(|it| it.head.lerp(it.foot, 0.7));
        points.filter(move |&point| {
            // A short ray will do, since the cliff that hides stairs stands beside them.
            let mut ray =
                (1..12u8).map(|i| point.move_towards(eye, 0.25 * f32::from(i)) + OVER_THE_TREADS);
            ray.any(|at| self.height_at(at.xz()) > at.y)
        })
    }

    /// Whether a corner between four cells is at one end of a flight's side.
    pub(super) fn is_beside_stairs(&self, corner: Vec2) -> bool {
        QUARTERS.iter().any(|way| {
            let (cell, back) = (Cell::containing(corner + way), -way.signum().as_ivec2());
            self.has_stairs(cell, back.with_x(0)) || self.has_stairs(cell, back.with_y(0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    /// Returns the upper cell of each flight of stairs.
    fn stairs_on(map: &str) -> Vec<(i32, i32)> {
        let level = level(&TestGame::level_text(map, r#"walls: ["pine"]"#));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        let sides = level
            .grid
            .cells()
            .flat_map(|cell| SIDES.map(|side| (cell, side)));
        let flights = sides.filter(|&(cell, side)| land.has_stairs(cell, side));
        flights.map(|(cell, _)| (cell.x, cell.y)).collect()
    }

    #[test]
    fn a_narrow_way_through_a_cliff_has_one_flight_for_each_level() {
        assert_eq!(stairs_on("22222 22122 W...d"), [(2, 0), (2, 1)]);
        assert_eq!(stairs_on("22222 ..1#. W...d"), [(2, 0), (2, 1)]);
        assert_eq!(stairs_on("222222 221122 W....d"), [(2, 1), (3, 1)]);
    }

    #[test]
    fn a_way_that_turns_has_no_flight_that_runs_into_the_next() {
        let flights = stairs_on("44444444 23333333 11...... W......d");
        assert!(
            flights.contains(&(0, 1)) && !flights.contains(&(1, 1)),
            "{flights:?}"
        );
    }

    #[test]
    fn flights_that_join_are_one_staircase() {
        let land = Land::of_map("333333 332233 331133 W....d", "");
        let ends = land.staircases().map(|it| (it.head.z, it.foot.z));
        assert_eq!(Vec::from_iter(ends), [(1.0, 3.0)]);
    }

    #[test]
    fn stairs_behind_their_plateau_are_hidden_until_they_are_seen_from_their_own_side() {
        let land = Land::of_map("W.....d 3321... 3333333", "");
        let hidden = |z| land.hidden_stairs(Vec3::new(3.0, 24.0, z)).count();
        assert_eq!([20.0, -20.0].map(hidden), [1, 0]);
    }

    #[test]
    fn an_open_slope_and_a_step_between_trees_have_no_stairs() {
        assert_eq!(stairs_on("222222 .1111. W....d"), []);
        assert_eq!(stairs_on("#1# #.# W.d"), []);
    }

    #[test]
    fn a_broad_slope_with_a_rock_on_it_has_no_stairs() {
        let rock = r#"props: [(model: "boulder", at: (3, 1))]"#;
        let level = level(&TestGame::level_text("2222222 .11111. W.....d", rock));
        assert!(level.grid.is_wall(Cell::new(3, 1)));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        assert_eq!(land.staircases().count(), 0);
    }

    #[test]
    fn a_crag_that_cannot_be_climbed_has_no_stairs() {
        assert_eq!(stairs_on("....... ..23... W.....d"), []);
        assert_eq!(
            stairs_on("....... .123... W.....d"),
            [(1, 1), (2, 1), (3, 1)]
        );
    }

    #[test]
    fn a_lone_step_on_top_of_a_ridge_has_no_stairs() {
        assert_eq!(stairs_on("........ .12223.. W......d"), [(1, 1), (2, 1)]);
    }

    #[test]
    fn a_step_in_a_gateway_of_stone_has_stairs() {
        let gateway = |walls: &str| {
            let fields = format!(
                "walls: [{walls:?}], ground: [Plateau(at: (2, 2), size: (3, 5), height: 1)]"
            );
            Land::of_map("W#.. .... .#.. .#.d", &fields).has_stairs(Cell::new(1, 1), IVec2::NEG_X)
        };
        assert_eq!(["masonry", "pine"].map(gateway), [true, false]);
    }
}
