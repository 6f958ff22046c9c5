//! The patterns of paving: flagstones, sheets of ice, boards, and the ruts of a road.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::Land;
use super::stones::Fragment;
use crate::content::{Paving, PavingPattern};
use crate::grid::Cell;

/// The farthest that a road winds from its line.
pub(super) const MAX_BEND: f32 = 1.5;
const BOARD_WIDTH: f32 = 0.37;
/// How far each rut lies from the middle of a road.
const RUT_OFFSET: f32 = 0.3;
/// The width of a flagstone, in cells.
const FLAGSTONE: f32 = 0.74;

/// How the fragments of a pattern are shaded.
struct Tones {
    darkest: f32,
    /// How much lighter than that a fragment may be.
    spread: f32,
    relief: f32,
}

const RUT_TONES: Tones = Tones {
    darkest: 0.62,
    spread: 0.12,
    relief: 1.0,
};
const FLAGSTONE_TONES: Tones = Tones {
    darkest: 0.76,
    spread: 0.42,
    relief: 0.7,
};
/// Sheets of ice are so wide that their full relief would be taken for steps.
const ICE_TONES: Tones = Tones {
    darkest: 0.92,
    spread: 0.14,
    relief: 0.35,
};
const SLAB_TONES: Tones = Tones {
    darkest: 0.8,
    spread: 0.16,
    relief: 0.35,
};
const BOARD_TONES: Tones = Tones {
    darkest: 0.7,
    spread: 0.55,
    relief: 1.0,
};

impl Land {
    /// Returns the fragments of a cover's pattern on a cell, each with what multiplies its colour, and
    /// how much of its relief it shows.
    pub(super) fn pattern(&self, cover: Cover, cell: Cell) -> Vec<(Fragment, f32, f32)> {
        let laid = match cover {
            Cover::Marsh | Cover::Mud => None,
            // The ground shows between the stones of an old floor, or it would look like a stain.
            Cover::Flagstones(_) => {
                Some((self.stones(cell, FLAGSTONE, [0.04, 0.09]), FLAGSTONE_TONES))
            }
            Cover::Paving(index) => self.laid_by_paving(index, cell),
        };
        let Some((fragments, tones)) = laid else {
            return Vec::new();
        };
        let shaded = |fragment: Fragment| {
            let shade = tones.darkest + tones.spread * fragment.random;
            (fragment, shade, tones.relief)
        };
        fragments
            .into_iter()
            .filter(|it| self.depth_in(cover, cell, it.middle) > 0.0)
            .map(shaded)
            .collect()
    }

    fn laid_by_paving(&self, index: usize, cell: Cell) -> Option<(Vec<Fragment>, Tones)> {
        let (land, own) = self.nearest(cell);
        let mut paving = land.level.paving[index];
        paving.at += (cell - own).as_vec2();
        let depth = |point| self.depth_in(Cover::Paving(index), cell, point);
        Some(match paving.pattern {
            PavingPattern::Plain | PavingPattern::Shallows => return None,
            PavingPattern::Road => (self.ruts(cell, &paving, depth), RUT_TONES),
            PavingPattern::Flagstones => (self.stones(cell, FLAGSTONE, [0.0; 2]), FLAGSTONE_TONES),
            PavingPattern::Ice if self.is_above_the_crust(&paving, self.column(cell).1) => {
                (self.stones(cell, 1.3, [0.0, 0.1]), SLAB_TONES)
            }
            // Many cracks are shut, or the sheets would look like tiles.
            PavingPattern::Ice => (self.stones(cell, 1.7, [-0.05, 0.06]), ICE_TONES),
            PavingPattern::Boards => (self.boards(cell, &paving), BOARD_TONES),
        })
    }

    /// Whether a paving is of ice, and a height is over both most of the map and the paving's middle. There its
    /// sheets have the ground's own colour, since patches of another would hide the steps of a hill.
    pub(super) fn is_above_the_crust(&self, paving: &Paving, height: f32) -> bool {
        let middle = Some(Cell::containing(paving.at)).filter(|&it| self.is_on_map(it));
        let top = middle.map_or(0.0, |it| self.column(it).1);
        paving.pattern == PavingPattern::Ice && height > top.max(self.height_tint.usual) + 0.1
    }

    fn boards(&self, cell: Cell, paving: &Paving) -> Vec<Fragment> {
        let (along, across) = axes(paving);
        let nearest = (cell.centre().dot(along) / BOARD_WIDTH).round() as i32;
        let board = |number: i32| {
            let random = |salt| self.random(Cell::new(number, 0), salt);
            let middle = along * number as f32 * BOARD_WIDTH + across * paving.at.dot(across);
            let skewed = along + across * 0.05 * (random(63) - 0.5);
            let end = |salt| paving.size.dot(across) / 2.0 - 0.2 * random(salt);
            let sides = [
                (skewed, 0.43 * BOARD_WIDTH),
                (-skewed, 0.43 * BOARD_WIDTH),
                (across, end(64)),
                (-across, end(65)),
            ];
            let lines = sides.map(|(out, by)| (middle + out * by, -out));
            Fragment::within(cell, lines, middle, random(66))
        };
        (nearest - 2..=nearest + 2).filter_map(board).collect()
    }

    /// A rut wanders, and narrows to nothing where snow lies over the road.
    fn ruts(&self, cell: Cell, paving: &Paving, depth: impl Fn(Vec2) -> f32) -> Vec<Fragment> {
        let (along, across) = axes(paving);
        let rut = |offset: f32| {
            let ends = [-0.5, 0.5].map(|end| {
                let on_axis =
                    along * (cell.centre().dot(along) + end) + across * paving.at.dot(across);
                let at = on_axis
                    + bend(paving, on_axis - paving.at)
                    + across * (offset + 0.3 * self.noise_at(on_axis, Vec2::splat(1.6)));
                let width = 0.06 + 0.05 * self.noise_at(at, Vec2::splat(6.0));
                (at, width.min(0.4 * depth(at)))
            });
            let lines = [across, -across].map(|out| {
                let [from, to] = ends.map(|(at, width)| at + out * width);
                let normal = (to - from).perp();
                (from, -normal * normal.dot(out).signum())
            });
            Fragment::within(cell, lines, ends[0].0.midpoint(ends[1].0), offset + 0.5)
        };
        [-RUT_OFFSET, RUT_OFFSET]
            .into_iter()
            .filter_map(rut)
            .collect()
    }
}

/// Returns how far a paving is moved aside, at an offset from its middle. Only a road winds, and only
/// far from its middle, where it may have a bridge or a gate to meet.
pub(super) fn bend(paving: &Paving, from_middle: Vec2) -> Vec2 {
    let (along, across) = axes(paving);
    let distance = from_middle.dot(along);
    let reach = (0.3 * (distance.abs() - 3.5)).clamp(0.0, MAX_BEND);
    match paving.pattern {
        PavingPattern::Road => across * reach * (0.31 * distance + paving.size.element_sum()).sin(),
        _ => Vec2::ZERO,
    }
}

/// Returns the directions of a paving's longer side and of its shorter one.
fn axes(paving: &Paving) -> (Vec2, Vec2) {
    match paving.size.x >= paving.size.y {
        true => (Vec2::X, Vec2::Y),
        false => (Vec2::Y, Vec2::X),
    }
}

/// Whether a paving is narrow enough to be a road or a path.
pub(super) fn is_narrow(paving: &Paving) -> bool {
    paving.size.min_element() < 5.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ice_lies_on_the_plain_and_on_no_hill_but_the_one_that_it_is_put_on() {
        let is_icy = |middle: u8| {
            let paving = format!(
                r##"paving: [(at: ({middle}, 1), size: (20, 20), color: "#808080", pattern: Ice)]"##
            );
            let land = Land::of_map("W....d ...1.. ......", &paving);
            [2, 3].map(|x| {
                let cell = Cell::new(x, 1);
                let color = |cover| land.surface_color(cell, cell.centre(), cover);
                assert!(!land.pattern(Cover::Paving(0), cell).is_empty());
                color(Some(Cover::Paving(0))) != color(None)
            })
        };
        assert_eq!([2, 3].map(is_icy), [[true, false], [true, true]]);
    }

    #[test]
    fn each_pattern_lies_along_its_paving_and_not_far_from_it() {
        let map = format!("W{}d {}", ".".repeat(10), "............ ".repeat(11));
        for pattern in ["Road", "Flagstones", "Ice", "Boards"] {
            for (size, along) in [((30, 3), IVec2::X), ((3, 30), IVec2::Y)] {
                let paving = format!(
                    r##"paving: [(at: (6, 6), size: {size:?}, color: "#808080", pattern: {pattern})]"##
                );
                let land = Land::of_map(&map, &paving);
                let has_fragments = |by: IVec2| {
                    !land
                        .pattern(Cover::Paving(0), Cell::new(6, 6) + by)
                        .is_empty()
                };
                // A road winds away from its line, except near its middle.
                let reach = if pattern == "Road" { 3 } else { 5 };
                assert!(
                    (-reach..=reach).all(|by| has_fragments(along * by)),
                    "{paving}"
                );
                assert!(
                    (-5..=5).all(|by| !has_fragments(along * by + along.yx() * 5)),
                    "{paving}"
                );
            }
        }
    }
}
