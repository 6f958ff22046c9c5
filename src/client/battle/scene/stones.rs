//! Cuts a cell into irregular stones, as a Voronoi diagram that runs on from cell to cell, so that no grid shows.

use bevy::prelude::*;

use super::land::Land;
use crate::client::render::clip;
use crate::grid::Cell;

/// The corners of a cell from its centre, anticlockwise as seen from above.
pub(super) const CORNERS: [Vec2; 4] = [
    Vec2::new(-0.5, -0.5),
    Vec2::new(-0.5, 0.5),
    Vec2::new(0.5, 0.5),
    Vec2::new(0.5, -0.5),
];

/// Returns the direction of the side that follows one of the [`CORNERS`].
pub(super) fn side_after(corner: usize) -> Vec2 {
    CORNERS[corner] + CORNERS[(corner + 1) % 4]
}

/// The part of one stone or plank that lies on one cell.
pub(super) struct Fragment {
    /// The corners, as coordinates on the cell from (0, 0) to (1, 1).
    pub uvs: Vec<Vec2>,
    /// The middle of the whole stone, which may lie on another cell.
    pub middle: Vec2,
    /// A number from 0 to 1 that all the fragments of one stone share.
    pub random: f32,
}

impl Fragment {
    /// Returns the part of a cell that lies within all of some lines. Each is a point on it, and the
    /// direction of its inside.
    pub fn within(
        cell: Cell,
        lines: impl IntoIterator<Item = (Vec2, Vec2)>,
        middle: Vec2,
        random: f32,
    ) -> Option<Self> {
        let mut corners = CORNERS.map(|corner| (corner + 0.5).extend(0.0)).to_vec();
        for (on, inward) in lines {
            let on = on - cell.centre() + 0.5;
            corners = clip(&corners, |uv| (uv.xy() - on).dot(inward));
        }
        (corners.len() >= 3).then(|| Self {
            uvs: corners.into_iter().map(Vec3::truncate).collect(),
            middle,
            random,
        })
    }

    /// Returns the share of its cell that the fragment covers.
    pub fn area(&self) -> f32 {
        let first = self.uvs[0];
        let fan = self
            .uvs
            .windows(2)
            .map(|it| (it[1] - first).perp_dot(it[0] - first));
        fan.sum::<f32>() / 2.0
    }

    /// Returns what multiplies the colour at a corner. A stone is palest at its far left and darkest
    /// at its near right, so that its edges show with no faces of their own.
    pub fn relief(&self, cell: Cell, uv: Vec2) -> f32 {
        let from_middle = cell.centre() + uv - 0.5 - self.middle;
        1.0 - from_middle.dot(Vec2::new(0.3, 0.42)).clamp(-0.2, 0.2)
    }
}

impl Land {
    /// Returns the stones on a cell, which are about `size` across. The width of each joint is picked between the
    /// two `joints`, and under zero it is shut.
    pub(super) fn stones(&self, cell: Cell, size: f32, joints: [f32; 2]) -> Vec<Fragment> {
        let random = |site: IVec2, salt| self.random(Cell::new(site.x, site.y), salt);
        // The lattice is turned, so that no row of stones follows a row of cells.
        let turn = Vec2::from_angle(0.4);
        let middle = |site: IVec2| {
            let stray = Vec2::new(random(site, 60), random(site, 61)) - 0.5;
            turn.rotate((site.as_vec2() + 0.7 * stray) * size)
        };
        let square = |centre: IVec2, reach: i32| {
            (-reach..=reach)
                .flat_map(move |y| (-reach..=reach).map(move |x| centre + IVec2::new(x, y)))
        };
        let nearest = (turn.with_y(-turn.y).rotate(cell.centre()) / size)
            .round()
            .as_ivec2();
        square(nearest, (0.71 / size + 1.0).ceil() as i32)
            .map(|site| (site, middle(site)))
            .filter(|(_, own)| own.distance(cell.centre()) < 0.71 + 1.2 * size)
            .filter_map(|(site, own)| {
                let others = square(site, 1).filter(|&other| other != site);
                let borders = others.map(|other| {
                    let joint = joints[0].lerp(joints[1], random(site + other, 67)).max(0.0);
                    let other = middle(other);
                    let inward = (own - other).normalize();
                    (own.midpoint(other) + inward * joint / 2.0, inward)
                });
                Fragment::within(cell, borders, own, random(site, 62))
            })
            .collect()
    }
}

/// Returns the point at coordinates from 0 to 1 on a four-sided face, whose corners are in the order of [`CORNERS`].
pub(super) fn point_on([a, b, c, d]: [Vec3; 4], uv: Vec2) -> Vec3 {
    a.lerp(d, uv.x).lerp(b.lerp(c, uv.x), uv.y)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn stones_with_no_joints_cover_their_cell_once(x in -20..500, y in -20..500, size in 0.25..2.5f32) {
            let land = Land::of_map("W.d", "");
            let covered: f32 = land.stones(Cell::new(x, y), size, [0.0; 2]).iter().map(Fragment::area).sum();
            prop_assert!((covered - 1.0).abs() < 0.02, "{covered}");
        }
    }
}
