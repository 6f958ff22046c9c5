//! What covers the snow: paving and reed beds. Each has a ragged but sharp edge, which pays no heed to cells.

use bevy::prelude::*;

use super::land::Land;
use super::paving::{MAX_BEND, bend, is_narrow};
use crate::client::render::palette::{self, linear};
use crate::content::{PavingPattern, Prop, Rgb};
use crate::grid::{Cell, DIRECTIONS, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cover {
    /// The paving of this index, in the land that the cell is in or nearest to.
    Paving(usize),
    /// The flagstones that props of this colour lay.
    Flagstones(Rgb),
    Marsh,
    /// Difficult ground that a skill has made.
    Mud,
}

impl Land {
    /// Returns what may cover some of a cell, the lowest first.
    pub(super) fn covers(&self, cell: Cell) -> Vec<Cover> {
        let (land, own) = self.nearest(cell);
        let is_ice =
            land.level.grid.contains(own) && land.level.grid.terrain(own) == Terrain::Water;
        if is_ice || matches!(self.column(cell).0, Terrain::Water | Terrain::Chasm) {
            return Vec::new();
        }
        let pavings = land.level.paving.iter().enumerate();
        let pavings = pavings
            .filter(|(_, it)| it.bounds().inflate(1.0 + MAX_BEND).contains(own.centre()))
            .map(|(i, _)| Cover::Paving(i))
            .filter(|&cover| self.depth_in(cover, cell, cell.centre()) > -1.2);
        let near = [cell].into_iter().chain(DIRECTIONS.map(|way| cell + way));
        let laid = near.clone().find_map(|it| self.flagstones_on(it));
        let mut rough = near.filter(|&near| self.column(near).0 == Terrain::Difficult);
        let bed = rough
            .next()
            .map(|near| self.nearest(near))
            .map(|(land, own)| match land.is_churned(own) {
                true => Cover::Mud,
                false => Cover::Marsh,
            });
        pavings
            .chain(laid.map(Cover::Flagstones))
            .chain(bed)
            .collect()
    }

    /// Returns the colour of the flagstones that a prop lays, if its model paves and it stands where that can show.
    pub(super) fn flagstones_of(&self, prop: &Prop) -> Option<Rgb> {
        let cell = Cell::containing(prop.at);
        let is_open = self.level.sculpture.is_none()
            && self.grid.contains(cell)
            && self.level.grid.terrain(cell) == Terrain::Floor;
        self.content
            .models
            .get(&prop.model)?
            .paves
            .filter(|_| is_open)
    }

    fn flagstones_on(&self, cell: Cell) -> Option<Rgb> {
        let (land, own) = self.nearest(cell);
        land.props
            .get(&own)?
            .iter()
            .find_map(|it| land.flagstones_of(it))
    }

    pub(super) fn pattern_of(&self, cover: Cover, cell: Cell) -> Option<PavingPattern> {
        match cover {
            Cover::Paving(index) => Some(self.nearest(cell).0.level.paving[index].pattern),
            Cover::Flagstones(_) => Some(PavingPattern::Flagstones),
            Cover::Marsh | Cover::Mud => None,
        }
    }

    /// Whether a cover hides the ground. Stones and boards lie on whatever is under them.
    pub(super) fn is_solid(&self, cover: Cover, cell: Cell) -> bool {
        matches!(
            self.pattern_of(cover, cell),
            None | Some(PavingPattern::Plain | PavingPattern::Road | PavingPattern::Shallows)
        )
    }

    /// Whether a cover is a road or a path.
    pub(super) fn is_a_way(&self, cover: Cover, cell: Cell) -> bool {
        matches!(cover, Cover::Paving(index) if is_narrow(&self.nearest(cell).0.level.paving[index]))
    }

    /// Returns the shallow water that covers the middle of a cell, if any does.
    pub(super) fn shallows(&self, cell: Cell) -> Option<Cover> {
        let mut covers = (0..self.nearest(cell).0.level.paving.len()).map(Cover::Paving);
        covers.find(|&cover| {
            self.pattern_of(cover, cell) == Some(PavingPattern::Shallows)
                && self.depth_in(cover, cell, cell.centre()) > 0.0
        })
    }

    /// Returns the bands along a cover's edge, each with the depths that it lies between and its colour. Shallows have
    /// a bank of wet earth and a line of foam, or they would look like paint.
    pub(super) fn rims_of(&self, cover: Cover, cell: Cell) -> Vec<([f32; 2], Vec3)> {
        if self.pattern_of(cover, cell) != Some(PavingPattern::Shallows) || !self.is_on_map(cell) {
            return Vec::new();
        }
        let foam = 0.35 + 0.6 * self.ground_color().max_element();
        vec![
            ([-0.16, 0.0], self.earth_color() * 0.8),
            ([0.0, 0.07], Vec3::splat(foam)),
        ]
    }

    /// Returns the topmost cover that hides the ground at a point of a cell.
    pub(super) fn cover_at(&self, cell: Cell, point: Vec2) -> Option<Cover> {
        let mut covers = self.covers(cell).into_iter();
        covers.rfind(|&it| self.is_solid(it, cell) && self.depth_in(it, cell, point) > 0.0)
    }

    /// Returns about how far a point of a cell lies within a cover. It is negative outside.
    pub(super) fn depth_in(&self, cover: Cover, cell: Cell, point: Vec2) -> f32 {
        let ragged = self.noise_at(point, Vec2::splat(7.0));
        let index = match cover {
            Cover::Paving(index) => index,
            Cover::Flagstones(_) => {
                return self
                    .flagstones_on(Cell::containing(point))
                    .map_or(-1.0, |_| 1.0);
            }
            Cover::Marsh | Cover::Mud => {
                let share = self.share_round(point, |terrain, _| terrain == Terrain::Difficult);
                return share - 0.42 + 0.3 * ragged;
            }
        };
        let (land, own) = self.nearest(cell);
        let paving = &land.level.paving[index];
        let from_middle = paving.local(point + (own - cell).as_vec2());
        let from_middle = from_middle - bend(paving, from_middle);
        let inside = (paving.size / 2.0 - from_middle.abs()).min_element();
        let snow = 1.6
            * paving.drift
            * (0.55 + 0.6 * self.noise_at(point + 29.0 * index as f32, Vec2::splat(2.1)));
        (inside + 0.08 + 0.25 * ragged).min(2.0 * (0.68 - snow))
    }

    pub(super) fn color_of(&self, cover: Cover, cell: Cell, point: Vec2, height: f32) -> Vec3 {
        let (land, own) = self.nearest(cell);
        let level = &land.level;
        let worn = 1.0 + 0.08 * self.noise_at(point, Vec2::splat(7.0));
        let at_its_height = |stone: Vec3| {
            self.height_tint
                .apply(stone, (self.shade_tint(), 0.2), height)
        };
        match cover {
            Cover::Paving(index) => {
                let paving = &level.paving[index];
                if land.is_above_the_crust(paving, land.column(own).1) {
                    return self.snow_color(land, point, height);
                }
                let stone = at_its_height(linear(paving.color) * worn);
                if paving.pattern == PavingPattern::Shallows {
                    // Shallow water is pale at its edge, and deepens within.
                    let depth = (1.4 * self.depth_in(cover, cell, point)).clamp(0.0, 1.0);
                    return (1.5 * stone + 0.08).lerp(0.55 * stone, depth.sqrt());
                }
                if paving.pattern == PavingPattern::Ice {
                    // Ice is clear and dark in some streaks, and frosted in others.
                    let frost =
                        1.5 * self.noise_at(point + 41.0, Vec2::new(1.6, 3.4)) + paving.drift;
                    let clear = stone * stone / stone.max_element().max(1e-3) * 0.8;
                    let frosted = stone.lerp(self.ground_color() * 0.85, 0.7);
                    return stone.lerp(
                        if frost < 0.0 { clear } else { frosted },
                        frost.abs().min(1.0),
                    );
                }
                // Snow thins out over the edge of a road.
                let edge = match self.is_solid(cover, cell) {
                    true => (1.0 - 2.0 * self.depth_in(cover, cell, point)).clamp(0.0, 1.0),
                    false => 0.0,
                };
                stone.lerp(
                    self.ground_color() * 0.8,
                    paving.drift * (0.1 + 0.25 * edge),
                )
            }
            Cover::Flagstones(color) => {
                at_its_height((linear(color) * worn).lerp(self.ground_color(), 0.32))
            }
            Cover::Marsh => {
                // A bed is frosted at its edge, and wet and dark in patches within.
                let marsh = linear(level.scenery.marsh.unwrap_or(palette::MARSH));
                let inside = (2.4 * self.depth_in(cover, cell, point)).clamp(0.0, 1.0);
                let wet = marsh * (0.7 + 0.4 * self.noise_at(point + 11.0, Vec2::splat(5.0)));
                marsh
                    .lerp(self.ground_color() * 0.8, 0.22)
                    .lerp(wet, inside)
            }
            Cover::Mud => linear(palette::MUD).lerp(self.ground_color(), 0.15) * worn,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content, level};

    #[test]
    fn a_prop_that_paves_lays_stones_on_open_floor_and_shows_its_parts_elsewhere() {
        let prop = |x| format!(r#"(model: "flagstones", at: ({x}, 1), blocks: false)"#);
        let props = format!("props: [{}, {}]", prop(1), prop(5));
        let land = Land::of_map("W.....d .....~. .......", &props);
        let look = |x| {
            let cell = Cell::new(x, 1);
            let stones = land
                .covers(cell)
                .into_iter()
                .flat_map(|it| land.pattern(it, cell));
            (stones.count() > 0, land.standing_on(cell).len())
        };
        assert_eq!([1, 3, 5].map(look), [(true, 0), (false, 0), (false, 1)]);
    }

    #[test]
    fn reeds_cover_the_middle_of_each_difficult_cell_and_of_no_other() {
        let level = level(&TestGame::level_text("W.,.,,,. .,.,,.,. ..,.,,,d", ""));
        let land = Land::new(level.clone(), level.grid.clone(), content());
        for cell in level.grid.cells() {
            let is_inside = |&cover: &Cover| land.depth_in(cover, cell, cell.centre()) > 0.0;
            let is_difficult = level.grid.terrain(cell) == Terrain::Difficult;
            assert_eq!(
                land.covers(cell).iter().any(is_inside),
                is_difficult,
                "{cell:?}"
            );
        }
    }
}
