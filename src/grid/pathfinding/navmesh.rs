//! The navmesh: the ground that a body's centre can be on, as convex polygons, and the shortest paths
//! over it at any angle.
//!
//! It is built for each search, over the part of the map that a shortest path could touch. So it is
//! never out of date, and goes round units as it does round walls.

use bevy::math::{IRect, IVec2, Rect, Vec2};
use polyanya::{Coords, Mesh, Polygon, Vertex};

use crate::grid::{Cell, Grid, Mover, SearchSpace};

/// The gap, in cells, between a path and any cell that it must not enter.
const CLEARANCE: f32 = 0.35;
/// Half the side of the square at a cell's centre that is clear on every side.
const CORE: f32 = 0.5 - CLEARANCE;
/// This is `polyanya`'s mark for an obstacle, in place of a polygon.
const NONE: u32 = u32::MAX;

/// The ground that a body can cross at any angle. See [`Grid::navmesh`].
///
/// The map is cut into patches, two to a cell along each axis: the core of a cell, and the band
/// between it and the next core. A patch is open if the steps across it are legal, and open patches
/// are merged into rectangles.
pub struct Navmesh {
    /// The top left cell of the part that is covered.
    corner: Cell,
    /// The number of patches along each axis.
    size: IVec2,
    /// For each patch, the index of its rectangle, or `NONE`.
    owners: Vec<u32>,
    /// The rectangles, from their first patch up to, but not including, `max`.
    rectangles: Vec<IRect>,
    /// The rectangles as `polyanya` takes them. There is none if no ground is open.
    mesh: Option<Mesh>,
}

impl Grid {
    /// Builds the navmesh of the whole map, on which paths keep 0.35 cells clear of every obstacle.
    pub fn navmesh(&self, mover: Mover) -> Navmesh {
        Navmesh::build(
            &self.search_space(mover),
            Rect::from_corners(Vec2::ZERO, self.size().as_vec2()),
        )
    }
}

impl Navmesh {
    /// Builds the navmesh of the cells within `window`, for a mover that is one cell large.
    pub(crate) fn build(space: &SearchSpace<impl Fn(Cell) -> bool>, window: Rect) -> Self {
        let SearchSpace {
            grid,
            mover,
            blocked,
        } = space;
        let last = (grid.size() - 1).as_vec2();
        let [corner, end] = [window.min.floor(), window.max.ceil()]
            .map(|at| Cell::containing(at.clamp(Vec2::ZERO, last)));
        let cells = end - corner + 1;
        let is_free: Vec<bool> = row_by_row(cells)
            .map(|at| grid.carries(corner + at, *mover) && !blocked(corner + at))
            .collect();
        let is_open = |patch: IVec2| {
            let (a, b) = (patch / 2, (patch + 1) / 2);
            let (c, d) = (a.with_x(b.x), a.with_y(b.y));
            let steps =
                |from, to| from == to || grid.step(corner + from, corner + to, *mover).is_some();
            [a, b, c, d]
                .iter()
                .all(|at| is_free[(at.y * cells.x + at.x) as usize])
                && steps(a, b)
                && steps(c, d)
        };
        let size = 2 * cells - 1;
        let mut navmesh = Self {
            corner,
            size,
            owners: vec![NONE; size.element_product() as usize],
            rectangles: Vec::new(),
            mesh: None,
        };
        navmesh.merge(row_by_row(size).map(is_open).collect());
        navmesh.mesh = navmesh.link();
        navmesh
    }

    pub(crate) fn polygons(&self) -> impl Iterator<Item = Rect> {
        let on_map = |point| self.corner.centre() + position_of(point);
        self.rectangles
            .iter()
            .map(move |it| Rect::from_corners(on_map(it.min), on_map(it.max)))
    }

    /// Returns the bends and the end of the shortest path. One that starts too near to an obstacle
    /// first goes towards the middle of its cell.
    pub fn path(&self, from: Vec2, to: Cell) -> Option<Vec<Vec2>> {
        let (origin, centre) = (self.corner.centre(), Cell::containing(from).centre());
        let inside = Vec2::splat(0.9 * CORE);
        let start = if self.holds(from) {
            from
        } else {
            from.clamp(centre - inside, centre + inside)
        };
        if !self.holds(start) || !self.holds(to.centre()) {
            return None;
        }
        let [start_on_mesh, goal] =
            [start, to.centre()].map(|at| Coords::on_mesh((at - origin).to_array().into()));
        let path = self.mesh.as_ref()?.path(start_on_mesh, goal)?.path;
        let bends = path.into_iter().map(|at| origin + Vec2::new(at.x, at.y));
        let mut points: Vec<_> = (start != from)
            .then_some(start)
            .into_iter()
            .chain(bends)
            .collect();
        points.dedup();
        Some(points)
    }

    /// Whether a point is on the navmesh, and not on its very edge.
    fn holds(&self, point: Vec2) -> bool {
        [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ]
        .into_iter()
        .all(|side| {
            let at = point - self.corner.centre() + CORE + 0.005 * side;
            let is_in_band = IVec2::from((at - at.floor()).cmpgt(Vec2::splat(2.0 * CORE)));
            self.owner(2 * at.floor().as_ivec2() + is_in_band) != NONE
        })
    }

    fn index(&self, patch: IVec2) -> Option<usize> {
        (patch.min_element() >= 0 && patch.cmplt(self.size).all())
            .then(|| (patch.y * self.size.x + patch.x) as usize)
    }

    fn owner(&self, patch: IVec2) -> u32 {
        self.index(patch).map_or(NONE, |i| self.owners[i])
    }

    /// Covers the open patches with rectangles, each as wide and then as tall as it can be.
    fn merge(&mut self, is_open: Vec<bool>) {
        for min in row_by_row(self.size) {
            let is_left = |x, y| {
                self.index(IVec2::new(x, y))
                    .is_some_and(|i| is_open[i] && self.owners[i] == NONE)
            };
            let width = (min.x..).take_while(|&x| is_left(x, min.y)).count() as i32;
            if width > 0 {
                let height = (min.y..)
                    .take_while(|&y| (min.x..min.x + width).all(|x| is_left(x, y)))
                    .count() as i32;
                let size = IVec2::new(width, height);
                for patch in row_by_row(size).map(|offset| min + offset) {
                    self.owners[(patch.y * self.size.x + patch.x) as usize] =
                        self.rectangles.len() as u32;
                }
                self.rectangles.push(IRect {
                    min,
                    max: min + size,
                });
            }
        }
    }

    /// Joins the rectangles into a mesh. Each has a vertex wherever a neighbour has a corner.
    fn link(&self) -> Option<Mesh> {
        let slot = |point: IVec2| (point.y * (self.size.x + 1) + point.x) as usize;
        let (mut vertices, mut indices) = (Vec::new(), vec![NONE; slot(self.size) + 1]);
        for point in self.rectangles.iter().flat_map(corners) {
            if indices[slot(point)] == NONE {
                indices[slot(point)] = vertices.len() as u32;
                let mut around = Vec::from(
                    [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y]
                        .map(|back| self.owner(point - back)),
                );
                around.dedup();
                if around.first() == around.last() {
                    around.pop();
                }
                vertices.push(Vertex::new(position_of(point).to_array().into(), around));
            }
        }
        let polygon = |rectangle: &IRect| {
            let corners = corners(rectangle);
            let outline = (0..4).flat_map(|i| {
                let (from, side) = (corners[i], corners[(i + 1) % 4] - corners[i]);
                (0..side.abs().max_element()).map(move |step| from + side.signum() * step)
            });
            Polygon::new(
                outline
                    .map(|point| indices[slot(point)])
                    .filter(|&i| i != NONE)
                    .collect(),
                false,
            )
        };
        Mesh::new(vertices, self.rectangles.iter().map(polygon).collect()).ok()
    }
}

/// Returns where the top left corner of a patch lies, measured from the centre of the first cell.
fn position_of(patch: IVec2) -> Vec2 {
    (patch / 2).as_vec2() + (2 * (patch % 2) - 1).as_vec2() * CORE
}

fn corners(&IRect { min, max }: &IRect) -> [IVec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

fn row_by_row(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}
