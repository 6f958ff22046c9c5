//! The real surface of sculpted ground, which the cells' heights only round off. No rule reads it.

use std::fmt;

use bevy::math::{IVec2, Rect, Vec2, Vec3, Vec3Swizzles};

use super::Cell;

/// The height of one level, in cells.
pub(crate) const LEVEL_HEIGHT: f32 = 0.36;
/// The limit on the cells under triangles, summed over the triangles, so that a pile of huge ones
/// cannot fill the memory.
const MAX_ENTRIES: usize = 20_000_000;

/// Triangles, with an index by cell. `x` and `z` lie on the map, and `y` is up, all in cells.
#[derive(Default)]
pub(crate) struct Relief {
    triangles: Vec<[Vec3; 3]>,
    corner: Cell,
    size: IVec2,
    /// For each cell, the indices of the triangles whose bounds touch it.
    by_cell: Vec<Vec<u32>>,
}

impl Relief {
    /// Indexes the part of `triangles` that lies within `bounds`. Returns `None` if they overlap too much.
    pub fn new(triangles: Vec<[Vec3; 3]>, bounds: Rect) -> Option<Self> {
        let cells_under = |points: &mut dyn Iterator<Item = &Vec3>| {
            let rect = points.fold(Rect::EMPTY, |rect, point| rect.union_point(point.xz()));
            [rect.min, rect.max].map(|at| Cell::containing(at.max(bounds.min).min(bounds.max)))
        };
        let [corner, last] = cells_under(&mut triangles.iter().flatten());
        let size = (last - corner + 1).max(IVec2::ZERO);
        let mut relief = Self {
            triangles: Vec::new(),
            corner,
            size,
            by_cell: vec![Vec::new(); size.element_product() as usize],
        };
        let mut entries = 0;
        for (triangle, i) in triangles.iter().zip(0..) {
            let [low, high] = cells_under(&mut triangle.iter());
            for cell in
                (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
            {
                if let Some(index) = relief.index(cell) {
                    relief.by_cell[index].push(i);
                }
                entries += 1;
            }
            if entries > MAX_ENTRIES {
                return None;
            }
        }
        Some(Self {
            triangles,
            ..relief
        })
    }

    /// Returns the height of the topmost triangle over a point, if there is one.
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let near = &self.by_cell[self.index(Cell::containing(point))?];
        let heights = near
            .iter()
            .filter_map(|&i| Some(height_over(self.triangles[i as usize], point)?.0));
        heights.filter(|height| height.is_finite()).reduce(f32::max)
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let at =
            IVec2::new(cell.x, cell.y).saturating_sub(IVec2::new(self.corner.x, self.corner.y));
        (at.min_element() >= 0 && at.cmplt(self.size).all())
            .then(|| (at.y * self.size.x + at.x) as usize)
    }
}

impl fmt::Debug for Relief {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} triangles", self.triangles.len())
    }
}

/// Returns the height of a triangle over a point, and whether it faces up.
pub(crate) fn height_over(triangle: [Vec3; 3], point: Vec2) -> Option<(f32, bool)> {
    // Edges often run through cells' centres, so the point is nudged to lie in just one of two neighbours.
    let point = point + Vec2::new(0.0013, 0.0031);
    let [a, b, c] = triangle.map(|corner| corner.xz() - point);
    let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let is_over = weights.min_element() >= 0.0 || weights.max_element() <= 0.0;
    let heights = Vec3::from(triangle.map(|corner| corner.y));
    (is_over && weights != Vec3::ZERO).then(|| {
        (
            weights.dot(heights) / weights.element_sum(),
            weights.element_sum() < 0.0,
        )
    })
}
