//! The colour of the land at each point. Shades blend from cell to cell, so that no grid shows.

use bevy::prelude::*;

use super::covers::Cover;
use super::land::{Land, QUARTERS, ground_at};
use crate::client::render::palette::{self, linear};
use crate::content::Rgb;
use crate::grid::{Cell, DIRECTIONS, Edge, Terrain};

/// The wind draws the snow out along x, so its noise is finer across that.
const WIND_BLOWN: Vec2 = Vec2::new(1.3, 3.2);
/// The wilderness has this share of the map's brightness, so that the playable edge shows.
pub(super) const WILDERNESS: f32 = 0.3;

impl Land {
    /// Returns the colour of a cell's surface, or of its `cover`, at a point within it or on its edge.
    pub(super) fn surface_color(&self, cell: Cell, point: Vec2, cover: Option<Cover>) -> Vec3 {
        let ((terrain, height), (land, own)) = (self.column(cell), self.nearest(cell));
        // The wilderness is tinted no higher than the map beside it, or it would look like part of that.
        let tinted_height = || match self.is_on_map(cell) {
            true => height,
            false => {
                let last = land.grid.size().as_vec2() - 1.0;
                let beside = ground_at(&land.level.grid, own.centre().clamp(Vec2::ZERO, last));
                height.min(self.height_tint.usual).min(beside.y)
            }
        };
        let floor = || match cover {
            Some(cover) => self.color_of(cover, cell, point, tinted_height()),
            None => self.snow_color(land, point, tinted_height()),
        };
        let color = match terrain {
            Terrain::Chasm => return self.abyss_color(point),
            Terrain::Water => {
                let wildness = (self.distance_outside(point) / 1.5).min(1.0);
                return self.water_color(point) * 1.0.lerp(WILDERNESS.sqrt(), wildness);
            }
            Terrain::Floor if !self.is_on_map(cell) => {
                // Only snow turns blue in the shade, so other ground must be darker to show the edge.
                let tint = self.shade_tint();
                let warmth = (1.0
                    - land.ground_color().z / land.ground_color().max_element().max(1e-3))
                    * 4.0;
                let tint = (tint / tint.y).lerp(Vec3::splat(0.66), warmth.min(1.0));
                return floor() * tint * WILDERNESS;
            }
            Terrain::Floor if land.level.grid.terrain(own) == Terrain::Water => {
                linear(palette::ICE) * (0.95 + 0.15 * self.noise_at(point, 5.0 * WIND_BLOWN))
            }
            Terrain::Floor | Terrain::Wall | Terrain::Difficult => floor(),
        };
        // Walls shade less than steps do, or a few trees would hide the shape of the ground.
        let walls = self.share_round(point, |terrain, _| terrain == Terrain::Wall);
        // The bank round the map shades nothing, or the edge would fade into the dark wilderness.
        let near = QUARTERS.iter().map(|&way| Cell::containing(point + way));
        let higher = near.filter(|&it| self.is_on_map(it) && self.column(it).1 > height + 0.25);
        let steps = higher.count() as f32 / 4.0;
        color
            * Vec3::ONE.lerp(
                self.shade_tint() * 0.85,
                (1.1 * walls + 2.0 * steps).min(1.0),
            )
    }

    /// Returns the colour at the bottom of a chasm: dark on the map, and cloud beyond it. The cloud lies
    /// close round a map that is a summit.
    pub fn abyss_color(&self, point: Vec2) -> Vec3 {
        let (dark, clearing) = match self.level.grid.edge() {
            Edge::Wall => (linear(palette::NIGHT) * 0.6, 6.0),
            Edge::Cliff => (linear(palette::SHADOW) * 0.1, 3.0),
        };
        let cloud = (self.distance_outside(point) / clearing).min(1.0);
        let billows = self.noise_at(point, Vec2::new(1.2, 2.4))
            + 0.5 * self.noise_at(point, Vec2::splat(4.0));
        dark + linear(palette::SHADOW) * cloud * (0.3 + 0.3 * billows)
    }

    /// Returns the colour of sculpted water, which is dark far from a shore, and frozen at one.
    pub fn sculpted_water_color(&self, water: Vec3, point: Vec2) -> Vec3 {
        let (wet, openness) = self.wetness(point);
        (water * 2.2 + 0.04)
            .lerp(water * 0.4, openness.sqrt())
            .lerp(linear(palette::ICE), (0.6 - wet).max(0.0))
    }

    pub fn rock_color(&self) -> Vec3 {
        own_or(self.level.scenery.rock, palette::ROCK)
    }

    pub(super) fn wild_rock_color(&self) -> Vec3 {
        self.rock_color() * 0.5
    }

    pub fn ground_color(&self) -> Vec3 {
        own_or(self.level.scenery.ground, palette::SNOW)
    }

    /// Returns what a colour is multiplied by in a hollow or at the foot of a wall.
    pub fn shade_tint(&self) -> Vec3 {
        linear(palette::SHADOW) / linear(palette::SNOW) + 0.12
    }

    pub(super) fn snow_color(&self, land: &Self, point: Vec2, height: f32) -> Vec3 {
        let swell = 0.14 * self.noise_at(point + 23.0, Vec2::new(0.6, 1.1));
        let hollow = swell + 0.12 * self.noise_at(point, WIND_BLOWN);
        let shade = (self.shade_tint(), 0.52);
        let snow = self.height_tint.apply(land.ground_color(), shade, height);
        snow * Vec3::ONE.lerp(self.shade_tint(), 1.3 * hollow)
    }

    /// Water is pale over the shallows by a shore, and dark far from one.
    fn water_color(&self, point: Vec2) -> Vec3 {
        let (wet, openness) = self.wetness(point);
        let depth = openness.max(0.55 * wet.powi(4));
        let water = own_or(self.level.scenery.water, palette::WATER);
        (water * 1.9 + 0.05).lerp(water * 0.42, depth.sqrt().min(0.35) + 0.65 * depth)
    }

    /// Returns the share of water at a point, and its openness: 0 on a shore, and 1 where there is only water near.
    fn wetness(&self, point: Vec2) -> (f32, f32) {
        let wet = |at| self.share_round(at, |terrain, _| terrain == Terrain::Water);
        let here = wet(point);
        let farther_out: f32 = DIRECTIONS.iter().map(|it| wet(point + it.as_vec2())).sum();
        (here, (here * farther_out / 8.0).powi(2))
    }

    /// Returns the share of the cells that touch a point whose terrain and height pass a test.
    pub(super) fn share_round(&self, point: Vec2, test: impl Fn(Terrain, f32) -> bool) -> f32 {
        let columns = QUARTERS.map(|way| self.column(Cell::containing(point + way)));
        columns
            .into_iter()
            .filter(|&(terrain, height)| test(terrain, height))
            .count() as f32
            / 4.0
    }
}

fn own_or(own: Option<Rgb>, usual: Rgb) -> Vec3 {
    linear(own.unwrap_or(usual))
}
