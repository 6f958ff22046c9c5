//! How far each corner of the land is moved from its place on the grid, so that the land is not made of squares.

use bevy::prelude::*;

use super::land::{Land, QUARTERS};
use crate::client::render::{hash_noise, level_height};
use crate::grid::{Cell, Terrain};

/// The edge of the map strays outwards by less than a cell, so that no cell seems to lie there.
const MAX_BULGE: f32 = 0.75;

/// Returns the left and the right end of a cell's side, as they are seen from outside.
pub(super) fn ends_of(cell: Cell, side: IVec2) -> [Vec2; 2] {
    [side.perp(), -side.perp()].map(|along| cell.centre() + (side + along).as_vec2() / 2.0)
}

impl Land {
    /// Returns how far a corner on the map's edge, or near it, is moved outwards so that the edge winds.
    fn bulge(&self, corner: Vec2) -> Vec3 {
        if !self.stands_alone() || self.level.scenery.underground {
            return Vec3::ZERO;
        }
        let last = self.grid.size().as_vec2() - 1.0;
        let outward = (corner - corner.clamp(Vec2::splat(-0.25), last + 0.25)).normalize_or_zero();
        // The lip of a waterfall is straight, or the sheet would look like several slabs.
        let is_wet = |way: &Vec2| {
            let cell = Cell::containing(corner + way);
            self.grid.contains(cell) && self.level.grid.terrain(cell) == Terrain::Water
        };
        let winding = 0.9 * f32::from(!QUARTERS.iter().any(is_wet));
        let depth =
            (0.4 + winding * self.noise_at(corner + 53.0, Vec2::splat(2.4))).clamp(0.0, MAX_BULGE);
        let fade = (1.0 - self.distance_outside(corner) / 3.0).max(0.0);
        (outward * depth * fade).extend(0.0).xzy()
    }

    /// Returns how far a corner of the wilderness is displaced from its place on the grid.
    pub fn roughness(&self, corner: Vec2) -> Vec3 {
        let (wild, bulge) = (
            (self.distance_outside(corner) / 2.5).min(1.0),
            self.bulge(corner),
        );
        let corner = corner + self.origin.as_vec2();
        let stray = |salt| hash_noise(corner.x.ceil() as i32, corner.y.ceil() as i32, salt) - 0.5;
        let swell =
            0.3 + 0.3 * self.noise.get_noise_2d(corner.x + 90.0, corner.y) + 0.36 * stray(1);
        Vec3::new(stray(2) * 0.6, swell, stray(3) * 0.6) * wild + bulge
    }

    /// Returns the four columns round a corner, in the order of [`QUARTERS`], unless any is sculpted.
    fn stepped_columns_round(&self, corner: Vec2) -> Option<[(Terrain, f32); 4]> {
        let cells = QUARTERS.map(|way| Cell::containing(corner + way));
        let is_stepped = |cell: &Cell| self.sculpted_height(cell.centre()).is_none();
        cells
            .iter()
            .all(is_stepped)
            .then(|| cells.map(|cell| self.column(cell)))
    }

    /// Whether a wall fills its cell. A tree or a boulder does not.
    pub(super) fn is_a_square_wall(&self, wall: Cell) -> bool {
        let is_scattered = |id| self.content.models.get(&id).is_some_and(|it| it.scattered);
        let standing = self.standing_on(wall);
        standing.is_empty() || !standing.into_iter().all(|(id, _)| is_scattered(id))
    }

    fn has_a_square_wall_at(&self, corner: Vec2, columns: [(Terrain, f32); 4]) -> bool {
        let mut round = QUARTERS.into_iter().zip(columns);
        round.any(|(way, (terrain, _))| {
            terrain == Terrain::Wall && self.is_a_square_wall(Cell::containing(corner + way))
        })
    }

    /// Returns how far a corner between four cells is moved to round off a shore, a step or a chasm.
    /// It stays so near that each cell's middle, and most of its area, show what the cell is.
    pub fn rounding(&self, corner: Vec2) -> Vec2 {
        let Some(columns) = self.stepped_columns_round(corner) else {
            return Vec2::ZERO;
        };
        let wet = columns.iter().filter(|it| it.0 == Terrain::Water).count();
        // A pool's corner may be filled in beside a wall, which then stands on a ledge.
        if self.has_a_square_wall_at(corner, columns) && wet != 1 {
            return Vec2::ZERO;
        }
        let top = columns
            .iter()
            .map(|&(_, height)| height)
            .fold(f32::MIN, f32::max);
        let high: Vec<_> = (0..4)
            .filter(|&i| columns[i].1 > top - 0.05)
            .map(|i| QUARTERS[i].signum())
            .collect();
        let inland = high.iter().sum::<Vec2>();
        let stray = self.random(Cell::containing(corner + QUARTERS[0]), 12);
        let is_lower = |way: Vec2| self.column(Cell::containing(corner + way)).1 < top - 0.05;
        match high.len() {
            // A ridge of one cell's width would be rounded away to a blade.
            1 if is_lower(inland * Vec2::new(1.2, 0.2))
                || is_lower(inland * Vec2::new(0.2, 1.2)) =>
            {
                inland * 0.05
            }
            1 => inland * (0.15 + 0.08 * stray),
            3 => -inland * (0.16 + 0.08 * stray),
            // A straight edge leans into the bends on either hand, so that a jog in it becomes a curve.
            2 if inland != Vec2::ZERO => {
                let (up, along) = (inland / 2.0, inland.perp() / 2.0);
                let bend = |hand: f32| {
                    let [inner, outer] = [0.5, -0.5].map(|it| up * it + along * 1.5 * hand);
                    f32::from(is_lower(inner)) - f32::from(!is_lower(outer))
                };
                let wander =
                    0.14 * (stray - 0.5) + 0.36 * self.noise_at(corner + 17.0, Vec2::splat(2.6));
                up * (0.12 * (bend(1.0) + bend(-1.0)) + wander).clamp(-0.22, 0.22)
            }
            _ => Vec2::ZERO,
        }
    }

    /// Returns the greatest drop between two cells that can be walked, with room for rounding.
    pub(super) fn highest_step(&self) -> f32 {
        (self.grid.rules().cliff as f32 + 0.9) * level_height(&self.grid)
    }

    /// Returns how far a corner at this height is moved so that a step or a cliff slopes. An upright face
    /// would show only from straight before it.
    pub fn flare(&self, corner: Vec2, height: f32) -> Vec2 {
        let Some(columns) = self.stepped_columns_round(corner) else {
            return Vec2::ZERO;
        };
        let heights = Vec4::from(columns.map(|(_, height)| height));
        let (low, drop) = (
            heights.min_element(),
            heights.max_element() - heights.min_element(),
        );
        if drop == 0.0 {
            return Vec2::ZERO;
        }
        let uphill: Vec2 = (0..4).map(|i| QUARTERS[i] * (heights[i] - low)).sum();
        // A wall needs all of its cell to stand on.
        let has_a_wall = self.has_a_square_wall_at(corner, columns);
        let is_dry = columns.iter().all(|it| it.0.is_passable(false));
        let (top, foot) =
            match is_dry && self.distance_outside(corner) == 0.0 && drop <= self.highest_step() {
                // A step is gentle, so that it looks like a way up.
                true => ((0.42 * drop).min(0.24), -(0.55 * drop).min(0.32)),
                false => (
                    (0.25 * drop).min(0.14),
                    -(0.25 * drop).min(0.12 + 0.06 * drop).min(0.26),
                ),
            };
        let top = if has_a_wall { 0.0 } else { top };
        uphill.normalize_or_zero() * foot.lerp(top, ((height - low) / drop).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_rounded_beside_a_tree_and_square_beside_masonry() {
        let rounding = |walls: &str| {
            Land::of_map("W.... .#11. .111. ....d", &format!("walls: [{walls:?}]"))
                .rounding(Vec2::new(1.5, 1.5))
        };
        assert_ne!(rounding("pine"), Vec2::ZERO);
        assert_eq!(rounding("masonry"), Vec2::ZERO);
    }
}
