//! Stairs on each narrow way through a cliff or a stone wall. A bare step there looks too like the cliff beside it.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use super::stones::CORNERS;
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, Shade};
use crate::content::Rgb;
use crate::grid::{Cell, Grid, SIDES};

/// A way up that is wider than this many cells is an open slope, which needs no stairs.
const MAX_WIDTH: usize = 3;
/// Ground with fewer cells than this, and no way down, is the top of a crag.
const CRAG_TOP: usize = 24;
const TIMBER: Rgb = Rgb::hex(0xb98a58);
const POST_HEIGHT: f32 = 0.62;
const TREADS: u8 = 3;
const TREAD_DEPTH: f32 = 0.22;
/// The lowest tread begins this far into the lower cell.
const OVERHANG: f32 = 0.48;
/// The top tread begins this far from its cell's middle, which is where a flight from above would end.
const LANDING: f32 = OVERHANG - 0.5;

/// One side of a cell, which lies on a contour.
#[derive(Clone, Copy)]
struct Step {
    upper: Cell,
    down: IVec2,
}

impl Step {
    /// Returns the next side along the contour round all ground of at least `height`. `turn` is 1 or -1.
    fn next(self, grid: &Grid, height: u8, turn: i32) -> Self {
        let is_high = |cell| !grid.contains(cell) || grid.height(cell) >= height;
        let along = self.down.perp() * turn;
        let beside = self.upper + along;
        let (upper, down) = match (is_high(beside), is_high(beside + self.down)) {
            (false, _) => (self.upper, along),
            (true, true) => (beside + self.down, -along),
            (true, false) => (beside, self.down),
        };
        Self { upper, down }
    }

    fn is_on_open_ground(self, grid: &Grid) -> bool {
        let is_open = |cell| grid.contains(cell) && grid.terrain(cell).is_passable(false);
        is_open(self.upper) && is_open(self.upper + self.down)
    }

    fn is_a_cliff(self, grid: &Grid) -> bool {
        self.is_on_open_ground(grid) && grid.has_cliff_between(self.upper, self.upper + self.down)
    }

    fn is_walkable(self, grid: &Grid) -> bool {
        self.is_on_open_ground(grid) && !self.is_a_cliff(grid)
    }
}

/// Whether a cell is on a crag that nobody can walk onto. Stairs there would promise a way up.
fn is_cut_off(grid: &Grid, cell: Cell) -> bool {
    let enough = CRAG_TOP.min(grid.size().element_product() as usize / 2);
    let (mut reached, mut open) = (BTreeSet::from([cell]), vec![cell]);
    while let Some(upper) = open.pop().filter(|_| reached.len() < enough) {
        let ways = SIDES
            .into_iter()
            .filter(|&down| Step { upper, down }.is_walkable(grid));
        open.extend(ways.map(|way| upper + way).filter(|&it| reached.insert(it)));
    }
    reached.len() < enough
}

/// Whether a side of a cell leads down by a narrow way, with a cliff or a built wall on at least one hand. Of the
/// sides of one way, only those that face alike have stairs, since flights in several directions look like a heap.
pub(crate) fn has_stairs(
    grid: &Grid,
    upper: Cell,
    down: IVec2,
    is_built: impl Fn(Cell) -> bool,
) -> bool {
    let step = Step { upper, down };
    if grid.is_sculpted()
        || !step.is_walkable(grid)
        || grid.height(upper + down) >= grid.height(upper)
    {
        return false;
    }
    let (mut way, mut is_flanked) = (vec![down], false);
    for turn in [1, -1] {
        let mut next = step.next(grid, grid.height(upper), turn);
        while next.is_walkable(grid) && way.len() <= MAX_WIDTH {
            way.push(next.down);
            next = next.next(grid, grid.height(upper), turn);
        }
        is_flanked |= next.is_a_cliff(grid) || is_built(next.upper);
    }
    // The flight faces as the way does on the whole, and towards the usual camera if that is in doubt.
    let outward = way.iter().sum::<IVec2>();
    let main = way.iter().max_by_key(|it| (it.dot(outward), it.y, it.x));
    way.len() <= MAX_WIDTH && is_flanked && main == Some(&down) && !is_cut_off(grid, upper)
}

impl Land {
    fn has_stairs(&self, cell: Cell, side: IVec2) -> bool {
        let (owner, own) = self.nearest(cell);
        has_stairs(&owner.grid, own, side, |it| {
            owner.joined_stonework(it).is_some()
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

/// Adds a flight down one side of a cell, if that side needs one. It is of timber, which no ground looks like.
pub(super) fn add_stairs(
    mesh: &mut MeshBuilder,
    land: &Land,
    shade: &Shade,
    cell: Cell,
    side: IVec2,
) {
    if !land.has_stairs(cell, side) {
        return;
    }
    let [top, bottom] = [cell, cell + side].map(|it| land.column(it).1);
    let out = side.as_vec2();
    // Flights side by side join as one, so only the outer hand of each has a beam and a post.
    let hands = [side.perp(), -side.perp()].map(|hand| {
        let is_joined = land.has_stairs(cell + hand, side) && land.column(cell + hand).1 == top;
        (
            hand.as_vec2() * if is_joined { 0.5 } else { 0.42 },
            is_joined,
        )
    });
    let [(one, _), (other, _)] = hands;
    let outer = hands.into_iter().filter(|&(_, is_joined)| !is_joined);
    // A flight that goes on from another begins at that one's foot, with no posts between them.
    let goes_on = land.has_stairs(cell + -side, side);
    let start = if goes_on { LANDING } else { 0.2 };
    let timber = linear(TIMBER);
    let lit = |color: Vec3, at: Vec3| color.extend(shade.sunlight(at, 0.6));
    for tread in (0..TREADS).map(f32::from) {
        let front = cell.centre() + out * (0.5 + OVERHANG - TREAD_DEPTH * tread);
        // The top tread is a deep landing, which shows even if the rest leads away from the camera.
        let back = match tread + 1.0 == f32::from(TREADS) {
            true => cell.centre() + out * (LANDING),
            false => front - out * TREAD_DEPTH,
        };
        let height = bottom.lerp(top + 0.016, (tread + 1.0) / f32::from(TREADS));
        let corners = [back + one, front + one, front + other, back + other];
        let [upper, lower] = [height, bottom].map(|y| corners.map(|at| at.extend(y).xzy()));
        // A dark strip parts a tread from the next, even where the risers are turned away.
        let [left, right] =
            [(0, 1), (3, 2)].map(|(back, front)| upper[back].lerp(upper[front], 0.22));
        let tone = 0.95 + 0.12 * tread;
        mesh.face(&[left, upper[1], upper[2], right], |at| {
            lit(timber * tone, at)
        });
        mesh.face(&[upper[0], left, right, upper[3]], |at| {
            lit(timber * 0.25, at)
        });
        for i in 0..3 {
            let face = [upper[i], lower[i], lower[i + 1], upper[i + 1]];
            mesh.face(&face, |at| lit(timber * 0.4, at));
        }
    }
    // A beam down each side holds the treads together as one shape, from whichever way they are seen.
    let [head, foot] = [(start, top + 0.12), (0.5 + OVERHANG, bottom + 0.12)]
        .map(|(along, y)| (cell.centre() + out * along).extend(y).xzy());
    for hand in outer.clone().map(|(hand, _)| hand.extend(0.0).xzy()) {
        mesh.ribbon(&[head + hand, foot + hand], 0.11, lit(timber * 0.42, head));
    }
    // Two posts at its head show a flight that leads away from the camera, and so is hidden.
    for post in outer
        .filter(|_| !goes_on)
        .map(|(hand, _)| cell.centre() + out * start + hand)
    {
        let [head, foot] =
            [top + POST_HEIGHT, top].map(|y| CORNERS.map(|it| (post + 0.13 * it).extend(y).xzy()));
        mesh.face(&head, |at| lit(timber * 1.3, at));
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            let face = [head[i], foot[i], foot[next], head[next]];
            mesh.face(&face, |at| lit(timber * 0.55, at));
        }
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
    fn an_open_slope_and_a_step_between_trees_have_no_stairs() {
        assert_eq!(stairs_on("222222 .1111. W....d"), []);
        assert_eq!(stairs_on("#1# #.# W.d"), []);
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
    fn a_step_in_a_gateway_of_stone_has_stairs() {
        let gateway = |walls: &str| {
            let fields = format!(
                "walls: [{walls:?}], ground: [Plateau(at: (2, 2), size: (3, 5), height: 1)]"
            );
            let level = level(&TestGame::level_text("W#.. .... .#.. .#.d", &fields));
            Land::new(level.clone(), level.grid.clone(), content())
                .has_stairs(Cell::new(1, 1), IVec2::NEG_X)
        };
        assert_eq!(["masonry", "pine"].map(gateway), [true, false]);
    }
}
