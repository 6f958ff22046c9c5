//! Cuts sculpted ground into pieces that can be lit at their corners, and sorts them by cell.

use std::collections::HashMap;

use bevy::prelude::*;

use super::land::SURROUND;
use crate::content::{Level, Triangle};
use crate::grid::Cell;

/// Light and fog are computed at vertices, so no edge may be longer than this many cells.
const LONGEST_EDGE: f32 = 3.0;
/// Water is cut finer, since its depth and its foam are found at vertices too.
const LONGEST_WATER_EDGE: f32 = 0.9;
/// Triangles are no longer cut once there are this many pieces.
const MAX_PIECES: usize = 400_000;

/// Returns the pieces by the cell under their middle, each with whether it is water.
pub(super) fn triangles_by_cell(level: &Level) -> HashMap<Cell, Vec<(Triangle, bool)>> {
    let mut by_cell = HashMap::<_, Vec<_>>::new();
    let Some(sculpture) = &level.sculpture else {
        return by_cell;
    };
    let drawn =
        Rect::from_corners(Vec2::ZERO, level.grid.size().as_vec2() - 1.0).inflate(SURROUND as f32);
    for (triangles, is_water) in [(&sculpture.triangles, false), (&sculpture.water, true)] {
        let limit = if is_water {
            LONGEST_WATER_EDGE
        } else {
            LONGEST_EDGE
        };
        for piece in pieces(triangles, drawn, limit) {
            let middle = piece.corners.iter().sum::<Vec3>().xz() / 3.0;
            let cell = Cell::containing(middle.clamp(drawn.min, drawn.max));
            by_cell.entry(cell).or_default().push((piece, is_water));
        }
    }
    by_cell
}

/// Halves each long edge until it is short. Two triangles cut the edge that they share alike, so no
/// crack opens between them.
fn pieces(triangles: &[Triangle], drawn: Rect, limit: f32) -> Vec<Triangle> {
    let (mut open, mut pieces) = (triangles.to_vec(), Vec::new());
    while let Some(triangle) = open.pop() {
        let turned = |by: usize| [0, 1, 2].map(|i| triangle.corners[(i + by) % 3]);
        let length = |[a, b, _]: &[Vec3; 3]| a.distance(*b);
        let longest = (0..3)
            .map(turned)
            .max_by(|a, b| length(a).total_cmp(&length(b)));
        let bounds = triangle
            .corners
            .iter()
            .fold(Rect::EMPTY, |all, at| all.union_point(at.xz()));
        let is_drawn = bounds.min.cmple(drawn.max).all() && bounds.max.cmpge(drawn.min).all();
        match longest {
            Some(it @ [a, b, c])
                if is_drawn && length(&it) > limit && pieces.len() < MAX_PIECES =>
            {
                let middle = a.midpoint(b);
                open.extend([[a, middle, c], [middle, b, c]].map(|corners| Triangle {
                    corners,
                    ..triangle
                }));
            }
            _ => pieces.push(triangle),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_triangle_is_cut_into_short_pieces_of_the_same_area_and_facing() {
        let whole = Triangle {
            corners: [Vec3::ZERO, Vec3::Z * 40.0, Vec3::X * 40.0],
            color: [0; 3],
            glow: false,
        };
        let pieces = pieces(&[whole], Rect::new(0.0, 0.0, 40.0, 40.0), LONGEST_EDGE);
        let area = |Triangle {
                        corners: [a, b, c], ..
                    }: &Triangle| (*b - *a).cross(*c - *a).y / 2.0;
        assert_eq!(pieces.iter().map(area).sum::<f32>(), 800.0);
        let is_short = |it: &Triangle| {
            (0..3).all(|i| it.corners[i].distance(it.corners[(i + 1) % 3]) <= LONGEST_EDGE)
        };
        assert!(pieces.iter().all(is_short));
    }
}
