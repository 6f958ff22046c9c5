//! Bakes the scenery's shadows into vertex colours, so that low quality has shadows too.

use bevy::prelude::*;

use super::models::ShadowProxy;

/// How far towards the sun to look for something that casts a shadow.
const REACH: f32 = 5.0;

/// A height map of whatever stands on each small square of an area.
pub(crate) struct Shade {
    to_sun: Vec3,
    area: Rect,
    square: f32,
    columns: usize,
    tops: Vec<f32>,
}

impl Shade {
    /// The area must reach this far past whatever is shaded.
    pub const MARGIN: f32 = REACH + 1.0;

    pub fn of_ground(to_sun: Vec3, area: Rect, square: f32, ground: impl Fn(Vec2) -> f32) -> Self {
        let size = (area.size() / square).ceil().as_uvec2();
        let centre =
            |i: u32| area.min + (UVec2::new(i % size.x, i / size.x).as_vec2() + 0.5) * square;
        Self {
            to_sun,
            area,
            square,
            columns: size.x as usize,
            tops: (0..size.element_product())
                .map(|i| ground(centre(i)))
                .collect(),
        }
    }

    pub fn add(&mut self, proxy: ShadowProxy, place: Transform) {
        let (foot, top) = (
            proxy.foot_radius * place.scale.x,
            (proxy.top_radius * place.scale.x).max(self.square * 0.75),
        );
        let foot = foot.max(top);
        let steps = (foot / self.square).ceil() as i32;
        for (x, y) in (-steps..=steps).flat_map(|x| (-steps..=steps).map(move |y| (x, y))) {
            let square = ((place.translation.xz() - self.area.min) / self.square).floor()
                + Vec2::new(x as f32, y as f32);
            let offset = self.area.min + (square + 0.5) * self.square - place.translation.xz();
            let share = ((foot - offset.length()) / (foot - top).max(0.001)).min(1.0);
            if let Some(index) = self
                .index(place.translation.xz() + offset)
                .filter(|_| share >= 0.0)
            {
                self.tops[index] = self.tops[index]
                    .max(place.translation.y + share * proxy.height * place.scale.y);
            }
        }
    }

    /// Returns 0 in full shadow and 1 in the open. Anything within `own_radius` is taken to be the
    /// lit object itself.
    pub fn sunlight(&self, point: Vec3, own_radius: f32) -> f32 {
        // Vertices are farther apart than a thin shadow is wide, so each one also samples to its
        // sides.
        let aside = self.to_sun.cross(Vec3::Y).normalize_or_zero() * self.square * 0.7;
        [-aside, Vec3::ZERO, aside]
            .map(|offset| self.along_one_ray(point + offset, own_radius))
            .iter()
            .sum::<f32>()
            / 3.0
    }

    pub fn blocks(&self, from: Vec3, direction: Vec3) -> bool {
        let mut ray =
            (2..(REACH / self.square) as u32).map(|i| from + direction * i as f32 * self.square);
        ray.any(|at| {
            self.index(at.xz())
                .is_some_and(|square| self.tops[square] > at.y)
        })
    }

    fn along_one_ray(&self, point: Vec3, own_radius: f32) -> f32 {
        let steps = (1..)
            .map(|i| own_radius + i as f32 * self.square)
            .take_while(|&along| along < REACH);
        let ray = steps.map(|along| point + self.to_sun * along);
        let sunk = ray
            .filter_map(|at| Some(self.tops[self.index(at.xz())?] - at.y))
            .fold(f32::MIN, f32::max);
        (0.6 - sunk * 5.0).clamp(0.0, 1.0)
    }

    fn index(&self, point: Vec2) -> Option<usize> {
        let at = ((point - self.area.min) / self.square).floor();
        let index = at.y as usize * self.columns + at.x as usize;
        (at.min_element() >= 0.0 && (at.x as usize) < self.columns && index < self.tops.len())
            .then_some(index)
    }
}
