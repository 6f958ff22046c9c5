//! The shapes that overlays draw on the ground: regions, washes, stripes, arrows and dashed lines.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::client::battle::scene::contour::next_side;
use crate::client::battle::{cell_ground, ground_at};
use crate::client::render::MeshBuilder;
use crate::client::render::palette::{self, linear};
use crate::content::Rgb;
use crate::grid::{Cell, Grid, SIDES};

/// Overlays are lifted by this much to stay clear of the ground.
pub(crate) const LIFT: Vec3 = Vec3::new(0.0, 0.025, 0.0);

/// How much wider than a route its dark edge is.
const DARK_RIM: f32 = 0.06;

const OUTLINE: Line = Line {
    width: 0.06,
    inset: 0.03,
    opacity: 1.0,
};
/// The width and the opacity of a range's pale edge, which shows it at night, and of its outline over that.
const RANGE_OUTLINE: [(f32, f32); 2] = [(0.135, 0.42), (0.08, 1.0)];
/// The corners of a range are rounded over this much of each side.
const ROUNDING: f32 = 0.26;
const GRID_LINE: Line = Line {
    width: 0.028,
    inset: 0.0,
    opacity: 0.5,
};
/// This runs beside each line of a range's grid, and shows it on ground that is dark or of its own colour.
const GRID_HIGHLIGHT: Line = Line {
    width: 0.03,
    inset: 0.03,
    opacity: 0.24,
};

/// A line along the side of a cell, with its middle `inset` from that side.
#[derive(Clone, Copy)]
struct Line {
    width: f32,
    inset: f32,
    opacity: f32,
}

/// Draws cells with a soft fill and a crisp outline. The land has no grid of its own, so the fill shows one.
pub(crate) fn region(
    mesh: &mut MeshBuilder,
    grid: &Grid,
    cells: &[Cell],
    color: Rgb,
    opacity: f32,
) {
    fill(mesh, grid, cells.iter().copied(), color, opacity);
    let (border, shared) = border_and_shared_sides(grid, &cells.iter().copied().collect());
    lines(mesh, grid, &shared, GRID_LINE, color);
    lines(mesh, grid, &border, OUTLINE, color);
}

/// Tints a wide area faintly. Only its ground is filled, or water and chasms would look like ground too.
pub(super) fn tint(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb, opacity: f32) {
    let is_ground = |&cell: &Cell| grid.terrain(cell).is_passable(false);
    fill(
        mesh,
        grid,
        cells.iter().copied().filter(is_ground),
        color,
        opacity,
    );
}

/// Draws a wide area as a faint tint, with a dashed edge that tells it from coloured light. The edge joins the
/// middles of the cells' sides, so that it has no steps, and it is left out along walls and water.
pub(super) fn wash(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb) {
    let is_level = |&cell: &Cell| SIDES.iter().all(|&side| can_bear_a_line(grid, cell, side));
    let level = Vec::from_iter(cells.iter().copied().filter(is_level));
    tint(mesh, grid, &level, color, 0.12);
    let ink = (1.5 * linear(color)).min(Vec3::ONE).extend(0.85);
    let inside: HashSet<Cell> = cells.iter().copied().collect();
    let is_ground = |cell| grid.terrain(cell).is_passable(false);
    let is_open = |(cell, side)| {
        is_ground(cell) && is_ground(cell + side) && can_bear_a_line(grid, cell, side)
    };
    let middle = |(cell, side): (Cell, IVec2)| {
        cell_ground(grid, cell) + LIFT + side.extend(0).xzy().as_vec3() * 0.48
    };
    for (cell, side) in border_and_shared_sides(grid, &inside).0 {
        let next = next_side((cell, side), 1, |it| inside.contains(&it));
        let ends = [(cell, side), next];
        if ends.into_iter().any(is_open) && !grid.has_cliff_between(cell, next.0) {
            let ends = ends.map(|it| (middle(it), -it.1.extend(0).xzy().as_vec3() * 0.48));
            fade(mesh, ends, linear(color).extend(0.36));
            let dash = [0.15, 0.85].map(|along| ends[0].0.lerp(ends[1].0, along));
            mesh.stroke(&dash, 0.07, ink);
        }
    }
}

/// Draws a dashed circle round the ground within `radius` of a cell, with a glow inside it. An outline or a fill of
/// its cells would fall into scraps at each step and chasm.
pub(super) fn circle(mesh: &mut MeshBuilder, grid: &Grid, centre: Cell, radius: u32, color: Rgb) {
    const GLOW_WIDTH: f32 = 0.4;
    const GLOW_HEIGHT: f32 = 0.45;

    let reach = radius as f32 + 0.5;
    let dashes = (TAU * reach / 0.5) as u32;
    for dash in 0..dashes {
        let point = |along: f32, inward: f32| {
            centre.centre()
                + Vec2::from_angle(TAU * (dash as f32 + along) / dashes as f32) * (reach - inward)
        };
        let under = Cell::containing(point(0.33, 0.1));
        // A dash that reached past its ground would hang in the air.
        let is_level = |along| {
            let end = Cell::containing(point(along, 0.0));
            grid.terrain(end).is_passable(false) && grid.height(end) == grid.height(under)
        };
        if [0.0, 0.66].into_iter().all(is_level) {
            let lay = |at: Vec2| at.extend(cell_ground(grid, under).y).xzy() + LIFT;
            // One glow lies inside the ring. The other stands on it, and shows over what lies there.
            for (inward, up, color) in [
                (GLOW_WIDTH, 0.0, linear(color)),
                (0.0, GLOW_HEIGHT, (2.5 * linear(color)).min(Vec3::ONE)),
            ] {
                let ends = [0.0, 1.0].map(|along| {
                    let at = lay(point(along, 0.0));
                    (at, lay(point(along, inward)) + Vec3::Y * up - at)
                });
                fade(mesh, ends, color.extend(0.6));
            }
            let ends = [0.0, 0.66].map(|along| lay(point(along, 0.0)));
            // A pale edge shows the dashes on grass, and among the lines of a range.
            for (width, color) in [(0.17, palette::WHITE), (0.1, color)] {
                mesh.stroke(&ends, width, linear(color).extend(1.0));
            }
        }
    }
}

/// Draws a range as a grid, with a glow inside its outline. A fill would hide the land, and a software
/// renderer is slow to blend so many pixels.
pub(super) fn range(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb) {
    let inside: HashSet<Cell> = cells.iter().copied().collect();
    let (border, shared) = border_and_shared_sides(grid, &inside);
    let pieces = Vec::from_iter(border.iter().map(|&side| rounded_side(grid, &inside, side)));
    for piece in &pieces {
        for pair in piece.windows(2) {
            fade(mesh, [pair[0], pair[1]], linear(color).extend(0.3));
        }
    }
    lines(mesh, grid, &shared, GRID_HIGHLIGHT, palette::WHITE);
    lines(mesh, grid, &shared, GRID_LINE, color);
    for ((width, opacity), color) in RANGE_OUTLINE.into_iter().zip([palette::WHITE, color]) {
        for piece in &pieces {
            let points = Vec::from_iter(piece.iter().map(|&(at, _)| at));
            mesh.stroke(&points, width, linear(color).extend(opacity));
        }
    }
}

/// Returns the line along one side of a region and round the corner that follows it. Each point has the step from it
/// to the inner edge of its glow.
fn rounded_side(
    grid: &Grid,
    inside: &HashSet<Cell>,
    (cell, out): (Cell, IVec2),
) -> Vec<(Vec3, Vec3)> {
    const GLOW_WIDTH: f32 = 0.26;

    let flat = |way: IVec2| way.extend(0).xzy().as_vec3();
    let (middle, along) = (
        cell_ground(grid, cell) + LIFT + flat(out) / 2.0,
        flat(out.perp()),
    );
    // This returns the way out of the next side, if the line bends into that on level ground.
    let bend = |turn| {
        let (next, way) = next_side((cell, out), turn, |it| inside.contains(&it));
        (way != out && grid.height(next) == grid.height(cell)).then_some(flat(way))
    };
    let [before, after] = [-1, 1].map(bend);
    let reach = |bend: Option<Vec3>| 0.5 - bend.map_or(0.0, |_| ROUNDING);
    let mut points = vec![
        (middle - along * reach(before), flat(out)),
        (middle + along * reach(after), flat(out)),
    ];
    if let Some(way) = after {
        let (corner, onward) = (middle + along / 2.0, Vec3::new(-way.z, 0.0, way.x));
        let curve = |t: f32| corner + ROUNDING * (onward * t * t - along * (1.0 - t) * (1.0 - t));
        points.extend([0.5, 1.0].map(|t| (curve(t), flat(out).lerp(way, t).normalize())));
    }
    Vec::from_iter(points.into_iter().map(|(at, out)| (at, -out * GLOW_WIDTH)))
}

/// Adds a strip that fades from the line between two points. Each point has the step from it to where the strip is clear.
fn fade(mesh: &mut MeshBuilder, [(from, a), (to, b)]: [(Vec3, Vec3); 2], color: Vec4) {
    let clear = color.with_w(0.0);
    mesh.polygon(
        [
            (from, color),
            (to, color),
            (to + b, clear),
            (from + a, clear),
        ]
        .into_iter(),
    );
}

pub(super) fn outline(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb) {
    let (border, _) = border_and_shared_sides(grid, &cells.iter().copied().collect());
    lines(mesh, grid, &border, OUTLINE, color);
}

/// Marks the corners of a cell. They are pale with a dark edge, so that they show on any ground.
pub(super) fn brackets(mesh: &mut MeshBuilder, grid: &Grid, cell: Cell) {
    const ARM: f32 = 0.24;

    let middle = cell_ground(grid, cell) + LIFT;
    for (width, color) in [(0.11, palette::NIGHT), (0.06, palette::WHITE)] {
        for side in SIDES {
            let [out, along] = [side, side.perp()].map(|it| it.extend(0).xzy().as_vec3());
            let corner = middle + (out + along) * 0.45;
            let line = [corner - out * ARM, corner, corner - along * ARM];
            mesh.stroke(&line, width, linear(color).extend(1.0));
        }
    }
}

type Sides = Vec<(Cell, IVec2)>;

fn border_and_shared_sides(grid: &Grid, inside: &HashSet<Cell>) -> (Sides, Sides) {
    let sides = inside
        .iter()
        .flat_map(|&cell| SIDES.map(|side| (cell, side)));
    let (border, mut shared): (Sides, Sides) = sides
        .filter(|&(cell, side)| can_bear_a_line(grid, cell, side))
        .partition(|&(cell, side)| !inside.contains(&(cell + side)));
    // Two cells share each inner side, so only one of them keeps it.
    shared.retain(|(_, side)| side.element_sum() > 0);
    (border, shared)
}

/// A line would tear on a sculpted cliff, which is its own outline.
fn can_bear_a_line(grid: &Grid, cell: Cell, side: IVec2) -> bool {
    let is_level = |end: f32| {
        let point = cell.centre() + 0.48 * side.as_vec2() + end * side.perp().as_vec2();
        (ground_at(grid, point).y - cell_ground(grid, cell).y).abs() < 0.4
    };
    !grid.is_sculpted() || [-0.48, 0.0, 0.48].into_iter().all(is_level)
}

fn fill(
    mesh: &mut MeshBuilder,
    grid: &Grid,
    cells: impl Iterator<Item = Cell>,
    color: Rgb,
    opacity: f32,
) {
    // Cells side by side share one face, since small triangles are slow on a software renderer.
    let rows = Vec::from_iter(BTreeSet::from_iter(cells.map(|cell| (cell.y, cell.x))));
    let middles = Vec::from_iter(
        rows.into_iter()
            .map(|(y, x)| cell_ground(grid, Cell::new(x, y)) + LIFT),
    );
    for run in middles.chunk_by(|&left, &right| !grid.is_sculpted() && left + Vec3::X == right) {
        let (left, right) = (run[0], run[run.len() - 1]);
        let corners = [
            (left, -0.5, -0.5),
            (left, -0.5, 0.5),
            (right, 0.5, 0.5),
            (right, 0.5, -0.5),
        ];
        mesh.patch(
            &corners.map(|(at, x, z)| at + Vec3::new(x, 0.0, z)),
            color,
            opacity,
        );
    }
}

fn lines(mesh: &mut MeshBuilder, grid: &Grid, sides: &[(Cell, IVec2)], line: Line, color: Rgb) {
    for &(cell, side) in sides {
        let out = Vec3::new(side.x as f32, 0.0, side.y as f32);
        let middle = cell_ground(grid, cell) + LIFT + out * (0.5 - line.inset);
        let along = out.cross(Vec3::Y) / 2.0;
        mesh.stroke(
            &[middle - along, middle + along],
            line.width,
            linear(color).extend(line.opacity),
        );
    }
}

/// Draws stripes on cells, so that danger is not shown by colour alone.
pub(super) fn hatch(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], color: Rgb) {
    let diagonal = Vec3::new(0.5, 0.0, -0.5);
    for centre in cells.iter().map(|&cell| cell_ground(grid, cell) + LIFT) {
        mesh.stroke(
            &[centre - diagonal, centre + diagonal],
            0.05,
            linear(color).extend(0.8),
        );
    }
}

/// Draws a line along cells, and returns its points. It has a dark edge, so that it shows on snow and without colour.
pub(super) fn route(
    mesh: &mut MeshBuilder,
    grid: &Grid,
    cells: &[Cell],
    width: f32,
    color: Rgb,
) -> Vec<Vec3> {
    let line = over_steps(cells.iter().map(|&cell| cell_ground(grid, cell) + LIFT));
    for (edge, color) in [(DARK_RIM, palette::NIGHT), (0.0, color)]
        .into_iter()
        .filter(|_| line.len() > 1)
    {
        mesh.stroke(&line, width + edge, linear(color).extend(1.0));
    }
    line
}

pub(super) fn arrow(mesh: &mut MeshBuilder, grid: &Grid, cells: &[Cell], width: f32, color: Rgb) {
    let [.., before, end] = route(mesh, grid, cells, width, color)[..] else {
        return;
    };
    for (edge, color) in [(DARK_RIM, palette::NIGHT), (0.0, color)] {
        mesh.arrowhead(end, end - before, 2.4 * width + 1.3 * edge, color);
    }
}

/// Draws the arc of a unit that is thrown, which widens towards a ring where it lands.
pub(super) fn flight(mesh: &mut MeshBuilder, grid: &Grid, ends: [Cell; 2], color: Rgb) {
    const DASHES: u8 = 5;

    let [from, to] = ends.map(|cell| cell_ground(grid, cell) + LIFT);
    let height = (0.3 * from.distance(to)).min(1.2);
    let point = |along: f32| from.lerp(to, along) + Vec3::Y * height * (PI * along).sin();
    for (edge, color) in [(DARK_RIM, palette::NIGHT), (0.0, color)] {
        mesh.ring(to, 0.3, 0.05 + edge, color);
        mesh.disc(to, 0.09 + edge / 2.0, 8, color, 1.0);
        for dash in (1..DASHES).map(f32::from) {
            let ends = [0.0, 0.35, 0.7].map(|share| point((dash + share) / f32::from(DASHES)));
            mesh.stroke(
                &ends,
                0.015 + 0.012 * dash + edge,
                linear(color).extend(1.0),
            );
        }
    }
}

pub(super) fn dashed_line(mesh: &mut MeshBuilder, grid: &Grid, ends: [Cell; 2], color: Rgb) {
    let [from, to] = ends.map(|cell| cell_ground(grid, cell));
    let dashes = (from.distance(to) * 2.0) as u32;
    for dash in 1..dashes {
        let ends = [0.0, 0.55].map(|end| {
            from.lerp(to, (dash as f32 + end) / dashes as f32)
                .with_y(from.y.max(to.y))
                + LIFT
        });
        mesh.stroke(&ends, 0.08, linear(color).extend(1.0));
    }
}

/// Adds points where the height changes, so that a line goes over a step and not through it.
fn over_steps(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut line: Vec<Vec3> = Vec::new();
    for point in points {
        if let Some(&last) = line.last().filter(|last| last.y != point.y) {
            line.extend(
                [0.42, 0.58].map(|share| last.lerp(point, share).with_y(last.y.max(point.y))),
            );
        }
        line.push(point);
    }
    line
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::testing::{TestGame, level};

    #[test]
    fn the_rounded_outline_of_a_range_has_no_gaps() {
        let level = level(&TestGame::level_text("W.... ..... ....d", ""));
        let cells = [(1, 1), (2, 1), (3, 1), (2, 2)].map(|(x, y)| Cell::new(x, y));
        let inside = HashSet::from_iter(cells);
        let (border, _) = border_and_shared_sides(&level.grid, &inside);
        let pieces = Vec::from_iter(
            border
                .into_iter()
                .map(|it| rounded_side(&level.grid, &inside, it)),
        );
        assert_eq!(pieces.len(), 10);
        for (end, _) in pieces.iter().map(|it| it[it.len() - 1]) {
            assert_eq!(
                pieces
                    .iter()
                    .filter(|it| it[0].0.abs_diff_eq(end, 1e-4))
                    .count(),
                1,
                "{end}"
            );
        }
    }

    #[test]
    fn a_wash_lies_on_each_cell_of_ground_and_on_no_other() {
        let level = level(&TestGame::level_text("W~.#._d", ""));
        let (cells, mut mesh) = (Vec::from_iter(level.grid.cells()), MeshBuilder::default());
        wash(&mut mesh, &level.grid, &cells, palette::TELEGRAPH);
        let middles = mesh
            .triangles()
            .map(|(corners, ..)| corners.iter().sum::<Vec3>() / 3.0);
        let columns = BTreeSet::from_iter(middles.map(|it| it.x.round() as i32));
        assert_eq!(columns, [0, 2, 4, 6].into());
    }

    #[test]
    fn the_edge_of_a_wash_joins_the_middles_of_its_sides_and_fades_inwards() {
        let level = level(&TestGame::level_text("W.... ..... ....d", ""));
        let (cell, mut mesh) = (Cell::new(2, 1), MeshBuilder::default());
        wash(&mut mesh, &level.grid, &[cell], palette::TELEGRAPH);
        let with_opacity = |it: Range<f32>| {
            mesh.triangles()
                .filter(move |(.., color)| it.contains(&color.w))
        };
        // The four dashes are the strongest marks.
        assert_eq!(with_opacity(0.8..1.0).count(), 4 * 2);
        let line = with_opacity(0.35..0.8);
        let steps = |at: Vec3| (at.xz() - cell.centre()).abs().element_sum();
        let reaches = Vec::from_iter(line.flat_map(|(corners, ..)| corners.map(steps)));
        assert_eq!(reaches.len(), 4 * 2 * 3);
        for (reach, expected) in reaches
            .iter()
            .zip([0.48, 0.48, 0.0, 0.48, 0.0, 0.0].iter().cycle())
        {
            assert!((reach - expected).abs() < 1e-4, "{reaches:?}");
        }
    }
}
